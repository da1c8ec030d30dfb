//! The stages in which fields and proxies change what agents want.

use super::Simulation;
use crate::composite::{Company, Dealings};
use crate::models;

impl Simulation<'_> {
    /// Fields carry those who are particles.
    pub fn carry(&mut self) {
        let Some(currents) = &mut self.currents else { return };
        currents.move_to(self.now as f64 * self.shot.timing.step);
        let company = (&self.samples[..], self.behaviour.as_mut());
        models::carry(self.shot, currents, company, &mut self.walkers);
    }

    /// Each keeps out of the proxies of others.
    pub fn give_way(&mut self) {
        let spots = if self.composites.is_some() { self.spots() } else { return };
        let Some(composites) = &mut self.composites else { return };
        let (samples, behaviour) = (&self.samples, self.behaviour.as_ref());
        let company = Company { samples, spots: &spots, behaviour, now: self.now };
        composites.give_way(company, &mut self.walkers);
    }

    /// What proxies did about an agent in the last step.
    pub(crate) fn dealings(&self, agent: usize) -> Dealings {
        self.composites.as_ref().map(|own| own.dealings(agent)).unwrap_or_default()
    }
}
