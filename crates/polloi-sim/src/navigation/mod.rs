//! Finding the way to goals. `docs/navigation.md` describes each part.
//!
//! The plan stage gives a [`Lead`] to each agent that cannot go straight to where it is going.

mod changes;
mod flows;
mod map;
mod routes;
mod saved;
mod trips;

use std::sync::Arc;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use polloi_job::Error;
use polloi_motion::{Sample, State};
use polloi_nav::{CorridorMap, Ground};
use polloi_shot::{Agent, Goal, Shot};
use polloi_steer::{Steering, Walker};

use changes::Fit;
use flows::{Flows, Ways};
pub use map::MapOverTime;
pub use routes::Itinerary;
use routes::Routes;
pub(crate) use routes::may_need_routes;
pub(crate) use saved::take;
pub(crate) use trips::Surveyor;
pub use trips::{Trip, Way, ways};

use crate::Kind;
use crate::behaviour::Behaviour;
use crate::errand::Target;
use crate::simulation::metres;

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
    /// Whether it is the goal that the agent was placed with, to which any drawn route leads.
    pub is_own: bool,
}

impl Travellers<'_> {
    /// None for one who is absent, flies, replays, or is going nowhere.
    #[inline]
    pub fn journey(&self, agent: usize) -> Option<Journey> {
        if self.samples[agent].state() == State::Absent || !self.shot.walks(agent) {
            return None;
        }
        let own = &self.agents[agent];
        let own = (own.goal != Goal::Stay).then(|| Journey {
            target: Target::of(own, self.spots),
            goal: own.goal,
            is_own: true,
        });
        self.behaviour.map_or(own, |behaviour| behaviour.journey(agent, own, self.spots))
    }
}

/// Everybody's way.
pub(crate) struct Navigation {
    /// None where nobody can need a route.
    routes: Option<Routes>,
    /// None where no goal can have a crowd.
    flows: Option<Flows>,
    /// The map that fields are made on where there are no routes.
    open_map: Option<CorridorMap>,
    /// Made anew in each step. Empty where everybody goes straight.
    leads: Vec<Option<Lead>>,
    fit: Fit,
}

impl Navigation {
    pub fn new(shot: &Shot, ground: &Arc<Ground>) -> Self {
        let routes = Routes::new(shot, ground);
        let flows = Flows::new(shot).filter(|_| !ground.floor().faces.is_empty());
        let open_map = (routes.is_none() && flows.is_some())
            .then(|| CorridorMap::new(map::floor(shot, ground, &[])));
        let count = if routes.is_some() || flows.is_some() { shot.agents.len() } else { 0 };
        Self { routes, flows, open_map, leads: vec![None; count], fit: Fit::new(shot) }
    }

    /// Whether everybody goes straight, whatever happens.
    pub fn is_idle(&self) -> bool {
        self.leads.is_empty()
    }

    /// Gives a lead to each who needs one.
    pub fn plan(&mut self, travellers: Travellers) {
        self.leads.fill(None);
        self.move_to(travellers.shot, travellers.now);
        let routes = self.routes.as_ref();
        if let Some((flows, map)) =
            self.flows.as_mut().zip(routes.map(Routes::map).or(self.open_map.as_ref()))
        {
            flows.plan(travellers, Ways { map, routes }, &mut self.leads);
        }
        if let Some(routes) = &mut self.routes {
            routes.plan(travellers, &mut self.leads);
        }
    }

    /// Each notes who walks beside it, once steering has found its neighbours.
    pub fn spread(&mut self, steering: &Steering, agents: (&[Sample], &[Walker]), now: i64) {
        if let Some(routes) = &mut self.routes {
            routes.spread(steering, agents, now);
        }
    }

    /// None for one who goes straight.
    #[inline]
    pub fn lead(&self, agent: usize) -> Option<Lead> {
        *self.leads.get(agent)?
    }

    /// Whether one who is within an exit is so only through a wall, or has a drawn route to finish.
    pub fn is_short_of(&self, agent: usize, root: IVec3, exit: &Target) -> bool {
        let far = 1.5 * exit.radius + 1.0;
        if self.flows.as_ref().is_some_and(|flows| flows.leads(agent)) {
            return self.lead(agent).is_some_and(|lead| lead.remaining > far);
        }
        self.routes.as_ref().is_some_and(|own| own.is_beyond(agent, metres(root).xz(), far))
    }

    /// Brings the map to a step, for what is asked before the plan stage.
    pub fn move_to(&mut self, shot: &Shot, now: i64) {
        self.routes.iter_mut().for_each(|routes| routes.move_to(shot, now));
    }

    /// The length of an agent's shortest way from a point to a target. None if there is none.
    pub fn distance(&self, shot: &Shot, agent: usize, from: Vec3, to: &Target) -> Option<f32> {
        match self.routes.as_ref().filter(|_| shot.preferences(agent).navigate) {
            Some(routes) => routes.distance(shot.agents[agent].radius, from, to),
            None => Some(from.distance(metres(to.at))),
        }
    }

    /// The map as the last step had it. None where nobody can need a route.
    pub fn map(&self) -> Option<&CorridorMap> {
        self.routes.as_ref().map(Routes::map)
    }

    /// What is left of the route of an agent at a point. None if it has none.
    pub fn itinerary(&self, shot: &Shot, agent: usize, at: Vec3) -> Option<Itinerary> {
        self.routes.as_ref()?.itinerary(shot, agent, at)
    }

    /// What leads an agent, and the corners that are ahead of it. None if it goes nowhere.
    pub fn way(&self, travellers: Travellers, agent: usize) -> Option<(Kind, Vec<Vec3>)> {
        let (target, map) =
            (travellers.journey(agent)?.target, self.map().or(self.open_map.as_ref()));
        let flows = self.flows.as_ref().zip(map);
        if let Some(corners) = flows.and_then(|(flows, map)| flows.way(travellers, map, agent)) {
            return Some((Kind::Flowing, corners));
        }
        let at = metres(travellers.samples[agent].root);
        Some(self.itinerary(travellers.shot, agent, at).map_or_else(
            || (Kind::Planned, vec![metres(target.at)]),
            |Itinerary { points, reaches, is_drawn, .. }| {
                let kind = if is_drawn { Kind::Drawn } else { Kind::Planned };
                (if reaches { kind } else { Kind::Thwarted }, points[1..].to_vec())
            },
        ))
    }

    /// One for each goal that some have found no way to.
    pub fn warnings(&self, shot: &Shot) -> Vec<Error> {
        self.routes.as_ref().map_or(Vec::new(), |routes| routes.warnings(shot))
    }

    /// Its part of [`crate::Simulation::state`], which has no fixed size.
    pub fn state(&self) -> Vec<&[u8]> {
        let flows = self.flows.iter().flat_map(Flows::state);
        self.routes.iter().flat_map(Routes::state).chain(flows).collect()
    }

    /// Takes that from the front of a state. None if it is not there.
    pub fn restore(&mut self, state: &mut &[u8]) -> Option<()> {
        self.routes.iter_mut().try_for_each(|routes| routes.restore(state))?;
        self.flows.iter_mut().try_for_each(|flows| flows.restore(state))
    }
}
