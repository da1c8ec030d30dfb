//! The rest of the simulation, as behaviour sees it.

use polloi_motion::{Library, Sample};

use crate::simulation::Traits;
use crate::traffic::Roster;

/// What the simulation has of everybody, for these stages to read.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub libraries: &'a [Library],
    pub traits: &'a [Traits],
    /// The shot's, with the goals that they have now.
    pub agents: &'a [polloi_shot::Agent],
    pub roster: &'a Roster,
    pub samples: &'a [Sample],
    /// Steps since the first frame.
    pub now: i64,
}

impl Scene<'_> {
    #[inline]
    pub(super) fn library(&self, agent: usize) -> &Library {
        &self.libraries[self.traits[agent].character as usize]
    }

    /// What the lengths of an agent's actions are multiplied by.
    #[inline]
    pub(super) fn scale(&self, agent: usize) -> f32 {
        self.library(agent).scale(self.traits[agent].size)
    }

    /// A number that chooses an agent's clip in this step.
    #[inline]
    pub(super) fn random(&self, agent: usize) -> u32 {
        let mixed = (self.traits[agent].style ^ self.now as u32).wrapping_mul(0x85eb_ca6b);
        mixed ^ (mixed >> 15)
    }
}
