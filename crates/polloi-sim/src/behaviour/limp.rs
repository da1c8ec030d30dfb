//! What physics asks of an agent's behaviour, and tells it.

use glam::Vec2;
use polloi_brain::Collision;
use polloi_motion::{Sample, State};
use polloi_steer::Walker;

use super::{Behaviour, flag, mark};
use crate::simulation::metres;

/// Seconds in which one who gets up claims the room that it will stand in, so that whoever was
/// stepping over it has made way by then.
const CLAIMING: f32 = 1.5;

/// How far physics has an agent. One who lies does so between two `ends`, seen from above.
#[derive(Clone, Copy)]
pub(crate) enum Limpness {
    None,
    Staggering,
    Down { ends: [Vec2; 2], at_rest: bool },
    Rising { ends: [Vec2; 2] },
}

impl Behaviour<'_> {
    /// Those who are beaten and have no rag-doll, or whose rules enable or disable dynamics in this step.
    pub fn told_of_dynamics(&self) -> impl Iterator<Item = (usize, Option<bool>)> {
        let marked = self.marks.iter().enumerate().filter(|own| own.1 & mark::DYNAMIC != 0);
        marked.map(|(agent, _)| (agent, self.orders[agent].dynamics))
    }

    pub fn is_beaten(&self, agent: usize) -> bool {
        self.conducts[agent].has(flag::COMBATANT) && self.minds.energy(agent) <= 0.0
    }

    /// Whether it is down as a rag-doll, or is getting up from that.
    pub fn is_thrown(&self, agent: usize) -> bool {
        self.conducts[agent].has(flag::THROWN)
    }

    /// Gives rules the last step's collisions, in order of agent.
    pub fn feel(&mut self, collisions: Vec<Collision>) {
        self.collisions = collisions;
    }

    /// Makes an obstacle of one whom physics has down, and an agent again of one who is up.
    pub fn set_limpness(
        &mut self,
        agent: usize,
        sample: &Sample,
        limpness: Limpness,
        walker: &mut Walker,
    ) {
        let (ends, flags) = match limpness {
            Limpness::None => (None, 0),
            Limpness::Staggering => (None, flag::LIMP),
            Limpness::Down { ends, at_rest } => {
                (Some(ends), flag::LIMP | flag::THROWN | if at_rest { flag::AT_REST } else { 0 })
            }
            Limpness::Rising { ends } => (Some(ends), flag::THROWN),
        };
        let (conduct, radius) = (&mut self.conducts[agent], self.bodies[agent].radius);
        let (was_thrown, height) = (conduct.has(flag::THROWN), metres(sample.root).y);
        conduct.put(flag::LIMP | flag::THROWN | flag::AT_REST, false);
        conduct.put(flags, true);
        let lies_so = |ends| conduct.has(flag::FALLEN) && self.fallen.has(agent, ends, height);
        if ends.map_or(!was_thrown, lies_so) {
            return;
        }
        if conduct.has(flag::FALLEN) {
            self.fallen.remove(agent);
        }
        conduct.put(flag::FALLEN, ends.is_some());
        let stands = ends.is_none() && sample.state() != State::Absent;
        let grown = walker.radius + radius * self.shot.timing.step as f32 / CLAIMING;
        walker.radius = match limpness {
            Limpness::Rising { .. } => grown.min(radius),
            _ if stands => radius,
            _ => 0.0,
        };
        if let Some(ends) = ends {
            conduct.lying = ends;
            self.fallen.add(agent, ends, height, radius);
            self.part(agent);
        }
    }
}
