//! Finding the way to goals. `docs/navigation.md` describes each part.
//!
//! The plan stage gives a [`Lead`] to each agent that cannot go straight to where it is going.

use glam::Vec2;
use polloi_motion::{Sample, State};
use polloi_shot::{Agent, Goal, Shot};
use polloi_steer::Walker;

use crate::behaviour::Behaviour;
use crate::errand::Target;

/// What an errand follows in place of the straight line to its target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lead {
    /// The unit direction to walk in.
    pub direction: Vec2,
    /// Metres for which the way keeps to that direction.
    pub straight: f32,
    /// Metres to the end of the way.
    pub remaining: f32,
}

/// Everybody, as the plan stage reads them.
#[derive(Clone, Copy)]
pub(crate) struct Travellers<'a> {
    pub shot: &'a Shot,
    /// The shot's, with the goals that they have now.
    pub agents: &'a [Agent],
    pub samples: &'a [Sample],
    /// As the last step left them.
    pub walkers: &'a [Walker],
    pub spots: &'a [Target],
    pub behaviour: Option<&'a Behaviour<'a>>,
    /// Steps since the first frame.
    pub now: i64,
}

/// Where an agent is going in one step.
#[derive(Clone, Copy)]
pub(crate) struct Journey {
    pub target: Target,
    /// What that is: [`Goal::Stay`] for a person or a point that rules chose.
    pub goal: Goal,
}

impl Travellers<'_> {
    /// None for one who is absent, or is going nowhere.
    #[inline]
    pub fn journey(&self, agent: usize) -> Option<Journey> {
        if self.samples[agent].state() == State::Absent {
            return None;
        }
        let own = &self.agents[agent];
        let own = (own.goal != Goal::Stay)
            .then(|| Journey { target: Target::of(own, self.spots), goal: own.goal });
        self.behaviour.map_or(own, |behaviour| behaviour.journey(agent, own, self.spots))
    }
}

/// Everybody's way.
#[derive(Default)]
pub(crate) struct Navigation {
    /// Made anew in each step. Empty where everybody goes straight.
    leads: Vec<Option<Lead>>,
}

impl Navigation {
    /// Gives a lead to each who needs one.
    pub fn plan(&mut self, _: Travellers) {
        self.leads.fill(None);
    }

    /// None for one who goes straight.
    #[inline]
    pub fn lead(&self, agent: usize) -> Option<Lead> {
        *self.leads.get(agent)?
    }
}
