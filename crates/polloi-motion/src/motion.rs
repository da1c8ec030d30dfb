//! How an agent moves in a step, and where that puts its next footprints.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::gait::{facing, foot_phase, to_own, to_world};
use crate::mannequin::outwards;
use crate::sample::{CYCLE, METRE, RADIAN, RUNG, whole};
use crate::scale::Scale;
use crate::{Footprint, Ladder, Sample};

/// The playback speed below which a gait is frozen.
pub(crate) const STILLEST: f32 = 0.02;
/// The least room between the feet, from side to side, in metres.
const NARROWEST: f32 = 0.11;
/// The most radians by which a footprint anticipates a turn.
const FURTHEST_TWIST: f32 = 0.5;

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
    #[inline]
    pub(crate) fn between(before: &Sample, after: &Sample, step: f32, scale: Scale) -> Self {
        Self {
            scale,
            velocity: (after.root - before.root).xz().as_vec2()
                * (1.0 / (METRE * scale.length * step)),
            turn_rate: (after.heading - before.heading) as f32 * (1.0 / (RADIAN * step)),
            cadence: (after.phase - before.phase) as f32 * (1.0 / (CYCLE as f32 * step)),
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
        let tread = ladder.tread(now.rung as f32 / RUNG as f32);
        let cadence = self.cadence.max(0.7 * tread.cadence);
        let cycles_to_go = 1.0 - foot_phase(now.phase, side) as f32 / CYCLE as f32 - cycles_ago;
        let until_mid_stance = (cycles_to_go + 0.5 * tread.duty[side]) / cadence;
        let turn = (self.turn_rate * until_mid_stance).clamp(-FURTHEST_TWIST, FURTHEST_TWIST);
        // The path bends less than the body turns, since turning on the spot bends nothing.
        let travel = (self.velocity - self.velocity.perp() * (0.25 * turn)) * until_mid_stance;
        let heading = now.heading + whole(turn * RADIAN);
        let ahead = facing(heading);
        // Stepping sideways widens the stance, so that the feet do not cross.
        let wider = (0.25 * to_own(ahead, self.velocity).x.abs() / cadence).min(0.12);
        let home = tread.home[side] + Vec2::X * (wider * outwards(side));
        let mut offset = travel + to_world(ahead, home);
        if cycles_ago == 0.0 && cycles_to_go <= 0.5 {
            // The other foot is down. Only a long step may cross in front of it.
            let other =
                (now.feet[1 - side].at - now.root.xz()).as_vec2() / (METRE * self.scale.length);
            let apart = to_own(ahead, offset - other);
            let lacking = (NARROWEST - apart.x * outwards(side)).clamp(0.0, 0.3);
            let abreast = ((0.8 - apart.y.abs()) * 2.5).clamp(0.0, 1.0);
            offset += to_world(ahead, Vec2::X * (outwards(side) * lacking * abreast));
        }
        let offset = offset * (METRE * self.scale.length);
        Footprint {
            at: now.root.xz() + IVec2::new(whole(offset.x), whole(offset.y)),
            heading: heading + whole(tread.toe_out[side] * RADIAN),
        }
    }
}
