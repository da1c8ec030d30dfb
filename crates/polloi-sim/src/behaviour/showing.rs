//! How one who replays appears to the rules and the feet of others.

use glam::{Vec2, Vec3Swizzles};
use polloi_motion::{Act, Library, Sample, State, facing, to_world};

use super::{Behaviour, flag};
use crate::simulation::metres;

/// What a cache has of an agent at one step, besides its sample.
pub(crate) struct Showing {
    pub act: Act,
    pub is_limp: bool,
    /// Those of its rag-doll, if that lies.
    pub doll_ends: Option<[Vec2; 2]>,
    pub is_still: bool,
}

impl Behaviour<'_> {
    /// Takes what an agent does from a cache. Returns whether it is down, and so an obstacle.
    pub fn show(
        &mut self,
        agent: usize,
        sample: &Sample,
        (library, size): (&Library, f32),
        Showing { act, is_limp, doll_ends, is_still }: Showing,
    ) -> bool {
        let (conduct, at, ahead) =
            (&mut self.conducts[agent], metres(sample.root), facing(sample.heading));
        let is_beaten = conduct.has(flag::COMBATANT) && self.minds.energy(agent) <= 0.0;
        let placed = |end: Vec2| at.xz() + to_world(ahead, end * library.scale(size));
        let lying = library.lying(&act).or(is_beaten.then(Default::default));
        let ends = doll_ends.or(lying.map(|ends| ends.map(placed)));
        let ends = ends.filter(|_| sample.state() != State::Absent);
        let was_down = conduct.has(flag::FALLEN);
        if !ends.is_some_and(|ends| was_down && self.fallen.has(agent, ends, at.y)) {
            if was_down {
                self.fallen.remove(agent);
            }
            if let Some(ends) = ends {
                conduct.lying = ends;
                self.fallen.add(agent, ends, at.y, self.bodies[agent].radius);
            }
        }
        conduct.put(flag::FALLEN, ends.is_some());
        conduct.put(flag::LIMP | flag::THROWN, is_limp);
        conduct.put(flag::AT_REST, is_limp && is_still);
        (conduct.aim, self.acts[agent]) = (ahead, act);
        if ends.is_some() || sample.state() == State::Absent {
            self.part(agent);
        }
        ends.is_some()
    }
}
