//! Who comes into a shot and when, how fast they may leave, and by which exit.

use serde::{Deserialize, Serialize};

use crate::{Keyed, Random, Shot};

/// The emitters, the exits that have a rate, and the goals that are tags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    /// In the order of their placements.
    pub emitters: Vec<Emitter>,
    /// In the order of their spots.
    pub exits: Vec<Exit>,
    /// Each distinct tag and way of choosing.
    pub choices: Vec<Choice>,
    /// Each agent whose goal is a tag, in order, and an index into `choices`. The agent's own goal
    /// is the spot that it would choose as the crow flies.
    pub choosers: Vec<[u32; 2]>,
}

/// A placement whose agents are absent until they are due.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitter {
    /// An index into [`Shot::placements`].
    pub placement: usize,
    /// The step at which each of its agents is due, in order. It is negative in the preroll.
    pub due: Vec<i32>,
}

/// A spot that lets only so many out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exit {
    /// An index into [`Shot::spots`].
    pub spot: usize,
    /// Agents a second. At 0 it is closed.
    pub rate: Keyed<f64>,
}

/// How an agent chooses among the spots with a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choose {
    /// The nearest.
    Nearest,
    /// Any, each as likely.
    Random,
}

/// The spots with a tag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// Indices into [`Shot::spots`], and at least one.
    pub spots: Vec<u32>,
    /// How one of them is chosen.
    pub choose: Choose,
}

impl Choice {
    /// The spot that an agent with these `random` numbers chooses, unless none is open.
    pub fn pick(
        &self,
        mut random: Random,
        is_open: impl Fn(u32) -> bool,
        mut distance: impl FnMut(u32) -> f64,
    ) -> Option<u32> {
        // The closed draw too, so that closing one changes nobody's order of the rest.
        let drawn = self.spots.iter().map(|&spot| (spot, random.between(0.0, 1.0)));
        let ranked =
            drawn.filter(|&(spot, _)| is_open(spot)).map(|(spot, draw)| match self.choose {
                Choose::Nearest => (spot, distance(spot)),
                Choose::Random => (spot, draw),
            });
        ranked.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(spot, _)| spot)
    }
}

impl Traffic {
    /// Whether the shot has none of these things.
    pub fn is_empty(&self) -> bool {
        self.emitters.is_empty() && self.exits.is_empty() && self.choosers.is_empty()
    }

    /// Whether a spot is anything but an exit that is closed at this time.
    pub fn is_open(&self, spot: u32, time: f64) -> bool {
        let exit = self.exits.binary_search_by_key(&(spot as usize), |exit| exit.spot).ok();
        exit.is_none_or(|exit| self.exits[exit].rate.at(time) > 0.0)
    }
}

impl Shot {
    /// The step at which an emitter's agent is due. A placement's is there from the start.
    pub fn due(&self, agent: usize) -> Option<i32> {
        self.emitter_of(agent)?.due.get(agent - self.placement_of(agent).first).copied()
    }

    /// The emitter that an agent comes from, if any.
    fn emitter_of(&self, agent: usize) -> Option<&Emitter> {
        let (emitters, placement) = (&self.traffic.emitters, self.agents[agent].placement as usize);
        emitters.binary_search_by_key(&placement, |own| own.placement).ok().map(|at| &emitters[at])
    }

    pub(crate) fn traffic_is_sound(&self) -> bool {
        let Traffic { emitters, exits, choices, choosers } = &self.traffic;
        let emits = |own: &Emitter| {
            let first = self.placements.get(own.placement).map(|placement| placement.first);
            let agents = first.and_then(|first| self.agents.get(first..)?.get(..own.due.len()));
            own.due.is_sorted()
                && agents
                    .is_some_and(|all| all.iter().all(|it| it.placement as usize == own.placement))
        };
        let lets_out = |own: &Exit| {
            own.spot < self.spots.len()
                && !own.rate.0.is_empty()
                && own.rate.0.iter().all(|key| (0.0..1e7).contains(&key.1))
        };
        let has_spots = |own: &Choice| {
            !own.spots.is_empty() && own.spots.iter().all(|&it| (it as usize) < self.spots.len())
        };
        emitters.is_sorted_by(|a, b| a.placement < b.placement)
            && emitters.iter().all(emits)
            && exits.is_sorted_by(|a, b| a.spot < b.spot)
            && exits.iter().all(lets_out)
            && choices.iter().all(has_spots)
            && choosers.is_sorted_by(|a, b| a[0] < b[0])
            && choosers.iter().all(|&[agent, choice]| {
                (agent as usize) < self.agents.len() && (choice as usize) < choices.len()
            })
    }
}
