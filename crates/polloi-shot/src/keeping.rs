//! Who is not simulated: those who replay from an earlier cache, and those whom a quick look leaves out.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Shot;

/// The cache that approved agents stream from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replay {
    /// In a cache, the way to it from that cache's folder. Otherwise the same as `path`.
    pub file: String,
    /// Where it is on this machine. A cache does not keep this.
    #[serde(skip)]
    pub path: PathBuf,
    /// Of all its bytes.
    pub hash: u64,
    /// For each agent, its number in that cache if it replays.
    pub sources: Vec<Option<u32>>,
}

/// The part of a shot that is simulated for a quick look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Partial {
    /// Of each placement and emitter, above 0 and under 100.
    pub percentage: f64,
    /// For each agent, whether it is absent throughout.
    pub left_out: Vec<bool>,
}

impl Shot {
    /// Whether an agent does what it did in an earlier cache.
    #[inline]
    pub fn is_replayed(&self, agent: usize) -> bool {
        self.replay.as_ref().is_some_and(|own| own.sources.get(agent).is_some_and(Option::is_some))
    }

    /// Whether an agent is simulated on foot: it neither replays, nor flies or swims.
    #[inline]
    pub fn walks(&self, agent: usize) -> bool {
        self.flocking_of(agent).is_none() && !self.is_replayed(agent)
    }

    /// Whether a percentage leaves an agent out of the whole shot.
    #[inline]
    pub fn is_left_out(&self, agent: usize) -> bool {
        self.partial.as_ref().is_some_and(|own| own.left_out.get(agent) == Some(&true))
    }

    /// How many agents replay, and how many are left out.
    pub fn unsimulated(&self) -> [usize; 2] {
        [Self::is_replayed, Self::is_left_out]
            .map(|is_one| (0..self.agents.len()).filter(|&agent| is_one(self, agent)).count())
    }

    pub(crate) fn keeping_is_sound(&self) -> bool {
        let agents = self.agents.len();
        self.replay.iter().all(|own| own.sources.len() <= agents)
            && self.partial.iter().all(|own| own.left_out.len() <= agents)
            && self.partial.iter().all(|own| (0.0..100.0).contains(&own.percentage))
    }
}
