//! Who walks with whom: social groups, and formations that hold their ranks.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Shot;

/// The most members of a social group.
pub const LARGEST_GROUP: usize = 5;

/// Those who keep together. It is empty in a shot where each walks alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parties {
    /// The members of each social group, in order.
    pub groups: Vec<Range<u32>>,
    /// In the order of their placements.
    pub troops: Vec<Troop>,
}

/// A formation whose members keep the places in which they start, as seen from their leader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Troop {
    /// The agents of its placement.
    pub members: Range<u32>,
    /// One of them, or any other agent.
    pub leader: u32,
    /// The way that the formation faces as it starts.
    pub heading: f32,
}

impl Parties {
    /// Whether each walks alone.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.troops.is_empty()
    }

    /// The members of an agent's social group, or else itself alone.
    pub fn group_of(&self, agent: usize) -> Range<usize> {
        let next = self.groups.partition_point(|own| own.end as usize <= agent);
        let group = self.groups.get(next).map(|own| own.start as usize..own.end as usize);
        group.filter(|own| own.contains(&agent)).unwrap_or(agent..agent + 1)
    }

    /// The leader of an agent's formation, if it holds its ranks.
    pub fn leader_of(&self, agent: usize) -> Option<usize> {
        let next = self.troops.partition_point(|own| own.members.end as usize <= agent);
        let troop = self.troops.get(next).filter(|own| own.members.start as usize <= agent)?;
        Some(troop.leader as usize)
    }
}

impl Shot {
    pub(crate) fn parties_are_sound(&self) -> bool {
        let (Parties { groups, troops }, agents) = (&self.parties, self.agents.len());
        let exist = |own: &Range<u32>| !own.is_empty() && own.end as usize <= agents;
        groups.iter().all(|own| exist(own) && own.len() <= LARGEST_GROUP)
            && groups.is_sorted_by(|a, b| a.end <= b.start)
            && troops.iter().all(|own| exist(&own.members) && (own.leader as usize) < agents)
            && troops.iter().all(|own| own.heading.is_finite())
            && troops.is_sorted_by(|a, b| a.members.end <= b.members.start)
    }
}
