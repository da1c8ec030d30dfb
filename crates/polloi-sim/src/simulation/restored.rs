//! What is asked of a state that was read from a file, before anything is made from it.

use super::Simulation;

/// No root is further than this from the origin along the ground, in a sample's units.
const FURTHEST: u32 = 1 << 30;

impl Simulation<'_> {
    /// Whether its agents are in the world, and name only those spots and agents that exist.
    pub(super) fn is_in_range(&self) -> bool {
        let mut coordinates = self.samples.iter().flat_map(|own| [own.root.x, own.root.z]);
        let mut chosen = self.traffic.iter().flat_map(|own| own.chosen());
        coordinates.all(|own| own.unsigned_abs() <= FURTHEST)
            && chosen.all(|(_, spot)| spot == u32::MAX || (spot as usize) < self.shot.spots.len())
            && self.behaviour.iter().all(|own| own.is_in_range())
    }

    /// Whether it is so many steps from the first frame.
    pub(crate) fn is_at(&self, step: i64) -> bool {
        self.now == step
    }
}
