//! The stage of a shot with flocks.

use super::Simulation;
use crate::flock::Scene;

impl Simulation<'_> {
    /// Puts those who fly or swim into their stroke, from the `first` agent on.
    pub(super) fn take_off(&mut self, first: usize) {
        let Some(flocks) = &mut self.flocks else { return };
        flocks.take_off(
            first,
            (&self.libraries, &self.traits),
            &mut self.samples,
            &mut self.walkers,
        );
    }

    /// Those who fly or swim make their whole step, and are hidden from the walkers' stages.
    pub fn fly(&mut self) {
        let loose = self.loose();
        let Some(flocks) = &mut self.flocks else { return };
        let scene = Scene {
            agents: &self.agents,
            libraries: &self.libraries,
            traits: &self.traits,
            behaviour: self.behaviour.as_ref(),
            loose: &loose,
            time: self.now as f64 * self.shot.timing.step,
        };
        flocks.step(scene, &mut self.samples, &mut self.walkers);
    }
}
