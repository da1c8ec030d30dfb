//! Which way an agent faces, and how fast it turns.

use glam::Vec2;

use crate::curve::greater;
use crate::sample::{RADIAN, TURN};

/// Radians a second.
const FASTEST_TURN: f32 = 3.4;

/// The unit direction of a sample's heading, to within a few parts in a million.
#[inline(always)]
pub fn facing(heading: i32) -> Vec2 {
    let quarter = heading.wrapping_add(TURN / 8) >> 14;
    let angle = heading.wrapping_sub(quarter << 14) as f32 / RADIAN;
    let squared = angle * angle;
    let sine =
        angle * (1.0 + squared * (-0.166_666_5 + squared * (0.008_332_2 - squared * 0.000_195_2)));
    let cosine = 1.0 + squared * (-0.499_999 + squared * (0.041_656 - squared * 0.001_359_4));
    let (x, z) = if quarter & 1 == 0 { (sine, cosine) } else { (cosine, -sine) };
    Vec2::new(x, z) * if quarter & 2 == 0 { 1.0 } else { -1.0 }
}

/// A vector of the agent's own space (left, ahead), in the world.
#[inline]
pub fn to_world(ahead: Vec2, own: Vec2) -> Vec2 {
    Vec2::new(ahead.y, -ahead.x) * own.x + ahead * own.y
}

/// A vector of the world, in the agent's own space (left, ahead).
#[inline]
pub(crate) fn to_own(ahead: Vec2, world: Vec2) -> Vec2 {
    Vec2::new(world.perp_dot(ahead), world.dot(ahead))
}

/// Turns towards the way that the agent moves and wants to go, both in its own space.
#[inline(always)]
pub(super) fn turn_rate(velocity: Vec2, wanted: Vec2, before: f32, step: f32) -> f32 {
    let aim = velocity + wanted * 0.6;
    let length = aim.length_squared().sqrt();
    // One who stands is nudged aside without turning.
    let resolve = if wanted.length_squared() == 0.0 { (length - 0.4) * 2.0 } else { length * 2.0 };
    let sine = aim.x / greater(length, 1e-6);
    let error = if aim.y >= 0.0 { sine } else { 1.0_f32.copysign(sine + 0.1 * before) };
    let target = (4.0 * error * resolve.clamp(0.0, 1.0)).clamp(-FASTEST_TURN, FASTEST_TURN);
    before + (target - before) * (step / (step + 0.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facing_agrees_with_sine_and_cosine_all_the_way_round() {
        for heading in (-2 * TURN..2 * TURN).step_by(97) {
            let (sine, cosine) =
                libm::sincos(f64::from(heading) / f64::from(TURN) * std::f64::consts::TAU);
            assert!(facing(heading).as_dvec2().distance(glam::DVec2::new(sine, cosine)) < 5e-6);
        }
    }
}
