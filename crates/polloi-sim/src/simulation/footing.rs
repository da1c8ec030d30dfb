//! The stages that hold agents to what legs can do.

use glam::Vec3Swizzles;
use polloi_motion::{State, facing};
use rayon::prelude::*;

use super::{Simulation, TASK, metres};

/// The part of its speed, seen from above, that one keeps on stairs.
const PACE_ON_STAIRS: f32 = 0.5;
/// Seconds before the first step at which it begins to slow.
const APPROACH: f32 = 0.5;
/// In metres a second: the least that is a run, the most that a runner goes before it has turned to
/// its way, and how much more once it has.
const RUN: f32 = 2.0;
const TURNING: [f32; 2] = [0.8, 0.4];
/// In metres a second squared: how fast it gathers speed from there, and sheds what goes sideways.
const GATHERING: f32 = 2.4;
const SHEDDING: f32 = 1.5;
/// Likewise, how hard it brakes for a wall; and the metres short of that at which it means to stop.
const BRAKING: f32 = 2.0;
const SHORT: f32 = 0.2;

impl Simulation<'_> {
    /// Each who is on stairs, or about to be, slows down.
    pub fn climb(&mut self) {
        let steps = self.ground.steps();
        if steps.is_empty() {
            return;
        }
        let state = (&mut self.walkers, &self.samples).into_par_iter().with_min_len(TASK);
        state.filter(|(_, sample)| sample.state() != State::Absent).for_each(|(walker, sample)| {
            let (at, ahead) = (metres(sample.root), (walker.velocity * APPROACH).extend(0.0).xzy());
            if steps.are_stairs(at) || steps.are_stairs(at + ahead) {
                walker.speed *= PACE_ON_STAIRS;
            }
        });
    }

    /// Each who runs gathers speed as legs can, only the way that it faces, and brakes for walls.
    /// Otherwise its feet would be flung. One whom rules send sideways or backwards is let be.
    pub fn keep_footing(&mut self) {
        let (step, behaviour) = (self.shot.timing.step as f32, self.behaviour.as_ref());
        if behaviour.is_none()
            && self.shapes.is_none()
            && self.currents.is_none()
            && self.largest[0] < RUN
        {
            return;
        }
        self.roster.for_each((&mut self.walkers, &self.samples), |(agent, (walker, sample))| {
            if walker.top_speed <= RUN || !self.shot.is_on_foot(agent) {
                return;
            }
            let (own, playback) = behaviour.map_or((glam::Vec2::ZERO, 1.0), |behaviour| {
                (behaviour.intent(agent).own, behaviour.acts[agent].playback().max(1.0))
            });
            if own.x.abs() > own.y {
                return;
            }
            let (ahead, gain) = (facing(sample.heading), step * playback * playback);
            let least = TURNING[0] + TURNING[1] * walker.direction.dot(ahead).max(0.0);
            let most = (least * playback)
                .max(walker.velocity.dot(ahead) + GATHERING * gain)
                .max(walker.velocity.length() - SHEDDING * gain);
            let way = walker.velocity.normalize_or_zero();
            let braked = self.walls.near::<2>(metres(sample.root)).map(|(towards, distance)| {
                let room = (distance - walker.radius - SHORT).max(0.0);
                let speed = (2.0 * BRAKING * room).sqrt() / way.dot(towards).max(1e-3);
                (speed.max(TURNING[0]) * playback)
                    .max(walker.velocity.length() - 2.0 * BRAKING * gain)
            });
            walker.top_speed = braked.fold(walker.top_speed.min(most), f32::min);
        });
    }
}
