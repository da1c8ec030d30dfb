//! How an agent moves in a step, and where that puts its next footprints.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::curve::{greater, lerp, lesser, within};
use crate::gait::{facing, foot_phase, to_own, to_world};
use crate::mannequin::outwards;
use crate::sample::{CYCLE, METRE, RADIAN, RUNG, whole_small};
use crate::scale::Scale;
use crate::{Footprint, Ladder, Sample};

/// The playback speed below which a gait is frozen.
pub(crate) const STILLEST: f32 = 0.02;
/// The least room between the feet, from side to side, in metres.
const NARROWEST: f32 = 0.11;
/// The most radians by which a footprint anticipates a turn.
const FURTHEST_TWIST: f32 = 0.5;
/// The shares that a footprint heeds: of the speed by which a root has fallen short of its blend, of
/// its speed sideways, and of that speed in a sidestep.
const HEEDED: [f32; 3] = [0.35, 0.5, 0.9];
/// The most metres a second that a foot carries on at. Above a walk, a blend may outpace its root for
/// good, since a run's clip is played slowly.
const MOST_IMPETUS: f32 = 2.2;

/// How an agent moved over its last step, by its own clock and at the performer's size.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Motion {
    pub(crate) velocity: Vec2,
    pub(crate) turn_rate: f32,
    /// Cycles a second.
    pub(crate) cadence: f32,
    pub(crate) scale: Scale,
}

impl Motion {
    #[inline(always)]
    pub(crate) fn between(before: &Sample, after: &Sample, step: f32, scale: Scale) -> Self {
        let gains = [after.heading - before.heading, after.phase - before.phase];
        Self::of((after.root - before.root).xz(), gains, step, scale)
    }

    /// From what a step added to a sample's root, heading and phase.
    #[inline(always)]
    pub(crate) fn of(moved: IVec2, [heading, phase]: [i32; 2], step: f32, scale: Scale) -> Self {
        Self {
            scale,
            velocity: moved.as_vec2() * (1.0 / (METRE * scale.length * step)),
            turn_rate: heading as f32 * (1.0 / (RADIAN * step)),
            cadence: phase as f32 * (1.0 / (CYCLE as f32 * step)),
        }
    }

    /// The same at any playback speed. One who is frozen keeps the air of going at its clips' pace.
    #[inline]
    pub(crate) fn played(
        ladder: &Ladder,
        before: &Sample,
        after: &Sample,
        step: f32,
        playback: f32,
        scale: Scale,
    ) -> Self {
        if playback >= STILLEST {
            return Self::between(before, after, step * playback * scale.clock, scale);
        }
        let tread = ladder.tread(after.rung as f32 / RUNG as f32);
        Self {
            velocity: facing(after.heading) * tread.speed,
            turn_rate: 0.0,
            cadence: tread.cadence,
            scale,
        }
    }

    /// Where a foot will next land if the agent carries on as it is, or has landed `cycles_ago`.
    #[inline]
    pub(crate) fn landing(
        &self,
        ladder: &Ladder,
        now: &Sample,
        side: usize,
        cycles_ago: f32,
    ) -> Footprint {
        Landing::of(self, ladder, now, side, cycles_ago).footprint().beside(now)
    }
}

impl Footprint {
    /// One that was given from a sample's root.
    #[inline(always)]
    pub(crate) fn beside(self, sample: &Sample) -> Self {
        Self { at: sample.root.xz() + self.at, ..self }
    }
}

/// All that a footprint depends on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Landing {
    velocity: Vec2,
    turn_rate: f32,
    cadence: f32,
    metre: f32,
    heading: i32,
    /// The foot's phase, which is past a cycle if it has landed, and which way is outwards for it.
    phase: i32,
    outwards: f32,
    /// The blend's speed and cadence, and the foot's duty, toes and home in it.
    usual_speed: f32,
    usual_cadence: f32,
    duty: f32,
    toe_out: f32,
    home: Vec2,
    /// From the root to the other foot.
    other: IVec2,
}

impl Landing {
    #[inline(always)]
    pub fn of(
        motion: &Motion,
        ladder: &Ladder,
        now: &Sample,
        side: usize,
        cycles_ago: f32,
    ) -> Self {
        let (lower, weight) = ladder.split(now.rung as f32 / RUNG as f32);
        let (slower, faster) = (&ladder.rungs[lower].1, &ladder.rungs[lower + 1].1);
        Self {
            velocity: motion.velocity,
            turn_rate: motion.turn_rate,
            cadence: motion.cadence,
            metre: METRE * motion.scale.length,
            heading: now.heading,
            phase: foot_phase(now.phase, side) + (cycles_ago * CYCLE as f32) as i32,
            outwards: outwards(side),
            usual_speed: lerp(slower.speed, faster.speed, weight),
            usual_cadence: lerp(slower.cadence, faster.cadence, weight),
            duty: lerp(slower.duty.as_ref()[side], faster.duty.as_ref()[side], weight),
            toe_out: lerp(slower.toe_out.as_ref()[side], faster.toe_out.as_ref()[side], weight),
            home: lerp(slower.home[side], faster.home[side], weight),
            other: now.feet[1 - side].at.wrapping_sub(now.root.xz()),
        }
    }

    /// The velocity that the legs expect. A root can be stopped or knocked aside within a step, and a
    /// swinging foot that followed all of that would snap. The blend lags, so the foot keeps
    /// partly to that.
    #[inline(always)]
    fn impetus(&self) -> Vec2 {
        let ahead = facing(self.heading);
        let own = to_own(ahead, self.velocity);
        let (onwards, back) = (greater(own.y, 0.0), lesser(own.y, 0.0));
        let checked = greater(lesser(self.usual_speed, MOST_IMPETUS) - onwards, 0.0);
        let forward = onwards + (1.0 - HEEDED[0]) * checked + back * greater(1.0 - checked, 0.0);
        // One whose blend is all idle is stepping sideways, and its feet must keep up.
        let heeded = lerp(HEEDED[2], HEEDED[1], within(100.0 * self.usual_speed, 0.0, 1.0));
        to_world(ahead, Vec2::new(heeded * own.x, forward))
    }

    /// From the root. It has no branch, so that the compiler vectorises a loop over many.
    #[inline(always)]
    pub fn footprint(&self) -> Footprint {
        let cadence = greater(self.cadence, 0.7 * self.usual_cadence);
        let cycles_to_go = 1.0 - self.phase as f32 / CYCLE as f32;
        let until_mid_stance = (cycles_to_go + 0.5 * self.duty) / cadence;
        let turn = within(self.turn_rate * until_mid_stance, -FURTHEST_TWIST, FURTHEST_TWIST);
        // The path bends less than the body turns, since turning on the spot bends nothing.
        let velocity = self.impetus();
        let travel = (velocity - velocity.perp() * (0.25 * turn)) * until_mid_stance;
        let heading = self.heading.wrapping_add(whole_small(turn * RADIAN));
        let ahead = facing(heading);
        // Stepping sideways widens the stance, so that the feet do not cross.
        let wider = lesser(0.25 * to_own(ahead, velocity).x.abs() / cadence, 0.12);
        let offset = travel + to_world(ahead, self.home + Vec2::X * (wider * self.outwards));

        // While the other foot is down, only a long step may cross in front of it.
        let apart = to_own(ahead, offset - self.other.as_vec2() / self.metre);
        let lacking = within(NARROWEST - apart.x * self.outwards, 0.0, 0.3);
        let abreast = within((0.8 - apart.y.abs()) * 2.5, 0.0, 1.0);
        let is_down = (self.phase < CYCLE) & (cycles_to_go <= 0.5);
        let aside = if is_down { self.outwards * lacking * abreast } else { 0.0 };
        let offset = (offset + to_world(ahead, Vec2::X * aside)) * self.metre;
        Footprint {
            at: IVec2::new(whole_small(offset.x), whole_small(offset.y)),
            heading: heading.wrapping_add(whole_small(self.toe_out * RADIAN)),
        }
    }
}
