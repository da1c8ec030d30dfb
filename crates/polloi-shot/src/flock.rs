//! How each type of agent that flies or swims keeps company.

use serde::{Deserialize, Serialize};

use crate::Shot;

/// The `character` that is the built-in fish, and not a file.
pub const FISH: &str = "fish";

/// That of one agent type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flocking {
    /// How strongly it keeps its distance from its neighbours.
    pub separation: f32,
    /// How strongly it goes their way.
    pub alignment: f32,
    /// How strongly it keeps with them.
    pub cohesion: f32,
    /// How far away its neighbours may be.
    pub range: f32,
    /// Radians a second that it turns at most, unless it flees.
    pub turn_rate: f32,
    /// How far it leans into a turn, where 1 is as an aircraft does.
    pub banking: f32,
    /// What it stays in.
    pub inside: Option<Enclosure>,
    /// The index of the agent type that it flees.
    pub flees: Option<u32>,
    /// How near those come before it does.
    pub flee_range: f32,
    /// The index of the agent type that it chases.
    pub chases: Option<u32>,
}

/// A space that a flock starts or stays in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Enclosure {
    /// An index into [`Shot::bounds`].
    Bound(u32),
    /// An index into [`Shot::paths`].
    Path(u32),
}

impl Shot {
    /// How an agent flocks, if it flies or swims.
    #[inline]
    pub fn flocking_of(&self, agent: usize) -> Option<&Flocking> {
        if self.flocks.is_empty() {
            return None;
        }
        self.flocks[self.placement_of(agent).agent_type].as_ref()
    }

    pub(crate) fn flocks_are_sound(&self) -> bool {
        let types = self.agent_types.len();
        let is_sound = |own: &Flocking| {
            let weights = [own.separation, own.alignment, own.cohesion, own.banking];
            let sizes = [own.range, own.turn_rate, own.flee_range];
            weights.iter().all(|weight| (0.0..=10.0).contains(weight))
                && sizes.iter().all(|size| (1e-3..=1e4).contains(size))
                && [own.flees, own.chases].iter().flatten().all(|&kind| (kind as usize) < types)
                && own.inside.is_none_or(|inside| match inside {
                    Enclosure::Bound(index) => (index as usize) < self.bounds.len(),
                    Enclosure::Path(index) => (index as usize) < self.paths.len(),
                })
        };
        [0, types].contains(&self.flocks.len()) && self.flocks.iter().flatten().all(is_sound)
    }
}
