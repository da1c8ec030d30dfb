//! Turns the head, the neck and a little of the chest to look at something.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec3Swizzles};

use super::act::SECOND;
use crate::curve::{hermite, smoothstep};
use crate::moment::Moment;
use crate::sample::whole;
use crate::{Act, Library};

/// Units in 1, and in 1 a second.
const UNIT: f32 = 10_000.0;
const RATE: f32 = 2_000.0;
/// Radians that one looks to the side, down and up at most.
const WIDEST: f32 = 1.4;
const STEEPEST: [f32; 2] = [-0.8, 0.9];
/// Radians to the side between which one gives up on what has gone behind it.
const BEHIND: [f32; 2] = [2.0, 2.6];
/// The natural frequency of the spring that turns the head, in radians a second.
const KEENNESS: f32 = 8.0;
/// The part of the turn that each joint has made, from the head down.
const SHARES: [f32; 5] = [1.0, 0.64, 0.42, 0.22, 0.09];

/// Radians to the left and upwards in the agent's own space, and how much of the head they have
/// from its clips. Each is a value and its rate, and all zeros is looking at nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Gaze([[i16; 2]; 3]);

impl Gaze {
    fn unpack(&self) -> [Vec3; 2] {
        [(0, UNIT), (1, RATE)]
            .map(|(at, unit)| Vec3::from(self.0.map(|own| f32::from(own[at]))) / unit)
    }
}

impl Act {
    /// Looks `part` of the way from where it does to where another does.
    pub(super) fn look_towards(&mut self, other: &Self, part: f32) {
        let numbers = self.gaze.0.as_flattened_mut().iter_mut();
        for (own, &other) in numbers.zip(other.gaze.0.as_flattened()) {
            *own = whole(f32::from(*own) + (f32::from(other) - f32::from(*own)) * part) as i16;
        }
    }

    /// Looks on from where it did a step `before`, in place of where it does now. With no `way` the
    /// head goes back to that. False once it has.
    pub fn look_instead(&mut self, before: &Self, way: Option<Vec3>, step: f32) -> bool {
        let ([own, _], kept) = (self.gaze.unpack(), self.gaze);
        let turn = Quat::from_rotation_y(own.x / own.z) * Quat::from_rotation_x(-own.y / own.z);
        self.gaze = before.gaze;
        self.look(way.or((own.z > 0.5).then(|| turn * Vec3::Z)), step);
        let is_back = way.is_none() && self.gaze.unpack()[0].distance(own) < 0.01;
        if is_back {
            self.gaze = kept;
        }
        !is_back
    }

    /// Turns the head for one step, after [`Library::advance`]. `way` is from the eyes to what they
    /// look at: left, up and ahead. With none the head goes back to its clips.
    #[inline]
    pub fn look(&mut self, way: Option<Vec3>, step: f32) {
        if way.is_some() || self.gaze != Gaze::default() {
            self.follow(way.filter(|way| way.is_finite()), self.elapsed(step) as f32 / SECOND);
        }
    }

    fn follow(&mut self, way: Option<Vec3>, seconds: f32) {
        let wanted = way.map_or(Vec3::ZERO, |way| {
            let (yaw, pitch) = (libm::atan2f(way.x, way.z), libm::atan2f(way.y, way.xz().length()));
            let heed = smoothstep((BEHIND[1] - yaw.abs()) / (BEHIND[1] - BEHIND[0]));
            Vec3::new(yaw.clamp(-WIDEST, WIDEST), pitch.clamp(STEEPEST[0], STEEPEST[1]), 1.0) * heed
        });
        // A critically damped spring, solved exactly.
        let [now, rate] = self.gaze.unpack();
        let (miss, decay) = (now - wanted, libm::expf(-KEENNESS * seconds));
        let drift = (rate + miss * KEENNESS) * seconds;
        let (next, rate) = (wanted + (miss + drift) * decay, (rate - drift * KEENNESS) * decay);
        let pack = |at: usize| [next[at] * UNIT, rate[at] * RATE].map(|own| whole(own) as i16);
        let is_over = wanted == Vec3::ZERO && next.length() + 0.1 * rate.length() < 2e-3;
        self.gaze = if is_over { Gaze::default() } else { Gaze([0, 1, 2].map(pack)) };
    }
}

impl Library {
    /// Turns a finished pose of the performer to where it looks.
    #[inline]
    pub(crate) fn turn_head(&self, moment: &Moment, rotations: &mut [Quat]) {
        if moment.acts.iter().any(|act| act.gaze != Gaze::default()) {
            let seconds = moment.acts[1].elapsed(moment.step) as f32 / SECOND;
            let [[from, leaving], [to, arriving]] = moment.acts.map(|act| act.gaze.unpack());
            self.aim(
                hermite(from, leaving * seconds, to, arriving * seconds, moment.part),
                rotations,
            );
        }
    }

    fn aim(&self, gaze: Vec3, rotations: &mut [Quat]) {
        let character = self.performer();
        let spine: Vec<usize> = character.skeleton.lineage(character.rig.head).collect();
        let world =
            |from: usize| spine[from..].iter().fold(Quat::IDENTITY, |own, &at| rotations[at] * own);
        let turns = SHARES.len().min(spine.len() - 1);
        let (ahead, waist) = (world(0) * Vec3::Z, world(turns));
        let angle = |sine: f32| libm::asinf(sine.clamp(-0.98, 0.98));
        let (yaw, pitch) = (angle(ahead.x), angle(ahead.y));
        // A trunk that its clip has twisted one way cannot look as far the other.
        let twist = yaw - angle((waist * Vec3::Z).x);
        let room = [(-WIDEST - 0.1 - twist).min(0.0), (WIDEST + 0.1 - twist).max(0.0)];
        let across = (gaze.x - gaze.z * yaw).max(room[0]).min(room[1]);
        let up = gaze.y - gaze.z * pitch;
        let upright = smoothstep(((waist * Vec3::Y).y - 0.3) / 0.4);
        let (mut before, mut after) = (waist, waist);
        for (&joint, share) in spine[..turns].iter().zip(SHARES).rev() {
            let share = share * upright;
            before *= rotations[joint];
            let turned = Quat::from_rotation_y(yaw + across * share)
                * Quat::from_rotation_x(-up * share * share)
                * Quat::from_rotation_y(-yaw)
                * before;
            (rotations[joint], after) = ((after.inverse() * turned).normalize(), turned);
        }
    }
}
