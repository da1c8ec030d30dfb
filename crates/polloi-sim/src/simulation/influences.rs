//! The stages in which companions, fields and proxies change what agents want.

use super::Simulation;
use crate::composite::{Company, Dealings};
use crate::models;
use crate::parties::Everybody;

impl Simulation<'_> {
    /// Social groups and formations keep their shapes.
    pub fn keep_together(&mut self) {
        let spots = if self.parties.is_some() { self.spots() } else { return };
        let (Some(parties), shot) = (&mut self.parties, self.shot) else { return };
        let everybody = Everybody {
            agents: &self.agents,
            samples: &self.samples,
            spots: &spots,
            navigation: &self.navigation,
            behaviour: self.behaviour.as_ref(),
            step: shot.timing.step as f32,
        };
        parties.keep_together(everybody, self.now as f64 * shot.timing.step, &mut self.walkers);
        for agent in shot.parties.troops.iter().flat_map(|own| own.members.clone()) {
            let is_in_step = parties.wishes[agent as usize].is_some_and(|own| own.is_in_step);
            self.steering
                .set_model(agent as usize, models::number(shot, agent as usize, is_in_step));
        }
        if let Some(behaviour) = &mut self.behaviour {
            behaviour.carry_heedless(&self.walkers, |agent| parties.wishes[agent].is_some());
        }
    }

    /// Each social group notes how crowded it is.
    pub fn look_around(&mut self) {
        self.parties.iter_mut().for_each(|own| own.look_around(&self.steering, &self.walkers));
    }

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
