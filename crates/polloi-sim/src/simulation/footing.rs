//! The stages that hold agents to what legs can do.

use glam::{Vec3, Vec3Swizzles};
use polloi_motion::{Motion, Outset, Sample, State, facing};
use polloi_nav::Steps;
use polloi_shot::treads_met;
use polloi_steer::Walker;
use rayon::prelude::*;

use super::{Simulation, TASK, metres};

/// The part of its speed, seen from above, that one keeps on stairs.
const PACE_ON_STAIRS: f32 = 0.5;
/// Seconds before the first step at which it begins to slow.
const APPROACH: f32 = 0.5;
/// The most treads that one passes in a second, from so many metres before the first.
const TREADS_A_SECOND: f32 = 2.4;
const FIRST_STEP: f32 = 0.6;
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

/// Slows one who is at a point, and says whether a flight is in its way.
fn slow_for_stairs(steps: &Steps, at: Vec3, walker: &mut Walker, step: f32) -> bool {
    let ahead = (walker.velocity * APPROACH).extend(0.0).xzy();
    if steps.are_stairs(at) || steps.are_stairs(at + ahead) {
        walker.speed *= PACE_ON_STAIRS;
    }
    let (way, speed) = walker.velocity.normalize_and_length();
    let flight = |lead: f32| {
        let [edge, going] = steps.flight(at + ahead * lead, way).filter(|_| speed > 0.0)?;
        Some([edge + speed * APPROACH * lead, going])
    };
    let Some([edge, going]) = flight(0.0).or_else(|| flight(1.0)) else { return false };
    let (room, pace) = ((edge - FIRST_STEP).max(0.0), TREADS_A_SECOND * going);
    let most = (pace * pace + 2.0 * BRAKING * room).sqrt();
    walker.speed = walker.speed.min(most);
    walker.top_speed = walker.top_speed.min(most.max(speed - 1.5 * BRAKING * step));
    true
}

impl Simulation<'_> {
    /// Each who is on stairs, or about to be, slows down. It gives those who are near any.
    pub fn climb(&mut self) -> Vec<(usize, Outset)> {
        let (steps, step) = (self.ground.steps(), self.shot.timing.step as f32);
        if steps.is_empty() {
            return Vec::new();
        }
        let state = (&mut self.walkers, &self.samples, &self.motions).into_par_iter();
        let slow = |(agent, (walker, sample, motion)): (usize, (&mut Walker, &Sample, &Motion))| {
            let walks = sample.state() != State::Absent && self.shot.walks(agent);
            let is_near = walks && slow_for_stairs(steps, metres(sample.root), walker, step);
            is_near.then_some((agent, Outset { sample: *sample, motion: *motion }))
        };
        state.enumerate().with_min_len(TASK).filter_map(slow).collect()
    }

    /// Each of those who are near stairs suits the stride that it has just taken to the treads.
    pub fn tread(&mut self, near: &[(usize, Outset)]) {
        let met = |(agent, outset): &(usize, Outset)| {
            treads_met(&self.ground, outset.sample.root, self.samples[*agent].root)
        };
        let met: Vec<_> = near.par_iter().with_min_len(TASK).map(met).collect();
        for (&(agent, ref outset), treads) in near.iter().zip(met) {
            let (Some(treads), traits) = (treads, self.traits[agent]) else { continue };
            let playback = self.behaviour.as_ref().map_or(1.0, |own| own.acts[agent].playback());
            let ladder = self.libraries[traits.character as usize].ladder(traits.style);
            let gait = (&mut self.samples[agent], &mut self.motions[agent]);
            ladder.tread_stairs(outset, treads, self.shot.timing.step as f32 * playback, gait);
        }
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
