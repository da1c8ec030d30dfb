//! The stages of a shot in which something can fall.

use super::Simulation;
use crate::dynamics::{Agents, Loose, Scene};

/// What physics reads of a simulation, borrowed field by field.
macro_rules! scene {
    ($simulation:ident) => {
        Scene {
            shot: $simulation.shot,
            ground: &$simulation.ground,
            walls: &$simulation.walls,
            fixtures: &$simulation.fixtures,
            libraries: &$simulation.libraries,
            traits: &$simulation.traits,
            samples: &$simulation.samples,
            replayed: $simulation.recording.as_ref().map_or(&[][..], |own| &own.tumbles),
            now: $simulation.now,
        }
    };
}

impl Simulation<'_> {
    /// Notes how everybody stands, so that whoever is struck in this step can be posed within it.
    pub(super) fn remember(&mut self) {
        let Some(dynamics) = &mut self.dynamics else { return };
        dynamics.remember(&self.samples, self.behaviour.as_ref().map_or(&[], |own| &own.acts));
    }

    /// Those who have gone lose their bodies, and rules are told who was struck.
    pub(super) fn feel(&mut self) {
        let (Some(dynamics), Some(behaviour)) = (&mut self.dynamics, &mut self.behaviour) else {
            return;
        };
        behaviour.feel(dynamics.collisions(scene!(self)));
        dynamics.let_go(scene!(self), Agents { behaviour, walkers: &mut self.walkers });
    }

    /// The free shapes that physics has, as this step starts.
    pub(super) fn loose(&self) -> Vec<Loose> {
        let time = self.now as f64 * self.shot.timing.step;
        self.dynamics.as_ref().map_or_else(Vec::new, |own| own.loose(self.shot, &self.ground, time))
    }

    /// What met an agent in the last step.
    pub(crate) fn collisions(&self, agent: usize) -> Vec<polloi_brain::Collision> {
        let all = self.dynamics.iter().flat_map(|own| own.collisions(scene!(self)));
        all.filter(|own| own.agent as usize == agent).collect()
    }

    /// The root of each who is down follows its body.
    pub(super) fn drag_roots(&mut self) {
        if let (Some(dynamics), Some(behaviour)) = (&self.dynamics, &mut self.behaviour) {
            let agents = Agents { behaviour, walkers: &mut self.walkers };
            dynamics.drag_roots(scene!(self), agents, &mut self.roots);
        }
    }

    /// Shapes and bodies strike, rag-dolls fall and come to rest, and the fallen get up.
    pub fn collide(&mut self) {
        let Some(dynamics) = &mut self.dynamics else { return };
        let outcome = dynamics.collide(scene!(self), self.behaviour.as_ref());
        if let Some(behaviour) = &mut self.behaviour {
            behaviour.hits.extend(dynamics.hits(scene!(self)));
            let agents = Agents { behaviour, walkers: &mut self.walkers };
            dynamics.conclude(scene!(self), agents, &outcome);
        }
    }
}
