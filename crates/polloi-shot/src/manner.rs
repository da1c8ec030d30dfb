//! How each type of agent moves among others: its model, and the proxies that it has.

use serde::{Deserialize, Serialize};

use crate::Shot;
use crate::settings::Movement;

/// The greatest strength of a proxy.
pub const STRONGEST_PROXY: f32 = 5.0;

/// That of one agent type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manner {
    /// Its model.
    pub movement: Movement,
    /// Whether, under `orca`, it leaves half of each avoidance to the other.
    pub reciprocal: bool,
    /// How much, as a pedestrian, it goes with the flow in a dense crowd.
    pub streams: f32,
    /// The strength of each [`polloi_brain::tree::Proxy`], where its rules do not give one.
    pub proxies: [f32; 4],
    /// Indices into [`Shot::spots`], of which it has priority at the nearest.
    pub contested: Vec<u32>,
    /// It heeds a proxy of a kind that it has itself only if the other's rank is higher.
    pub rank: i32,
}

impl Manner {
    /// That of a type which has none of these settings.
    pub const PLAIN: Self = Self {
        movement: Movement::Pedestrian,
        reciprocal: true,
        streams: 1.0,
        proxies: [0.0; 4],
        contested: Vec::new(),
        rank: 0,
    };
}

impl Shot {
    /// How an agent moves among others.
    pub fn manner_of(&self, agent: usize) -> &Manner {
        static PLAIN: Manner = Manner::PLAIN;
        self.manners.get(self.placement_of(agent).agent_type).unwrap_or(&PLAIN)
    }

    pub(crate) fn manners_are_sound(&self) -> bool {
        let is_sound = |own: &Manner| {
            own.proxies.iter().all(|strength| (0.0..=STRONGEST_PROXY).contains(strength))
                && (0.0..=5.0).contains(&own.streams)
                && own.contested.iter().all(|&spot| (spot as usize) < self.spots.len())
        };
        [0, self.agent_types.len()].contains(&self.manners.len())
            && self.manners.iter().all(is_sound)
            && self.fields.iter().all(crate::VectorField::is_sound)
    }
}
