//! The velocity that a walker would like, given the flow and the people ahead.
//!
//! A heading is written as a `turn`: the direction wanted plus `turn` times its right.

use fearless_simd::prelude::*;

use super::{FAR, NearWalls, Other, Own};
use crate::counterflow::Flow;
use crate::lanes::{Floats, Vectors, splat};

/// Cosine and sine of 19.3°, the angle at which a walker looks for a gap on either side.
const GLANCE: (f32, f32) = (0.943_8, 0.330_5);

pub(super) struct Surroundings<'a, S: Simd> {
    pub others: &'a [Other<S>],
    pub walls: &'a NearWalls<S>,
    pub flow: Flow<'a>,
}

/// Impatience grows over about five seconds of making less than 0.12 m/s.
#[inline(always)]
pub(super) fn impatience<S: Simd>(
    simd: S,
    own: &Own<S>,
    before: Floats<S>,
    step: f32,
) -> Floats<S> {
    let held_up = (splat(simd, 1.0) - own.velocity.dot(own.direction) / 0.12).max(0.0).min(1.0);
    let after = before + (held_up - before) * (step / 5.0);
    // Dropping the tail keeps it from decaying into the slow subnormal numbers.
    (own.walking & after.simd_gt(1e-6)).select(after, splat(simd, 0.0))
}

#[inline(always)]
pub(super) fn velocity<S: Simd>(
    simd: S,
    own: &Own<S>,
    around: &Surroundings<S>,
    impatience: Floats<S>,
    goal_distance: Floats<S>,
) -> Vectors<S> {
    let mut turn = join_a_lane(simd, own, around);

    let ahead = heading(simd, own, turn);
    let (along, aside) = (ahead * splat(simd, GLANCE.0), ahead.right() * splat(simd, GLANCE.1));
    let gap_right = free_speed(simd, own, around.others, along + aside);
    let gap_left = free_speed(simd, own, around.others, along - aside);
    turn += (gap_right - gap_left) * 0.4;

    turn += overtake(simd, own, around.others);

    let urge = (impatience * 2.0 - 1.0).max(0.0);
    if urge.simd_gt(0.0).any_true() {
        let far_ahead = own.position + own.direction * splat(simd, 8.0);
        let blocked =
            (around.flow.against(simd, &[(far_ahead, 1.0)], own.direction) * 2.0).min(1.0);
        turn += (splat(simd, 1.5) - turn) * urge * blocked;
    }

    turn *= (goal_distance / 3.0).min(1.0);
    let speed = free_speed(simd, own, around.others, heading(simd, own, turn));
    ((own.direction + own.direction.right() * turn) * speed).at_most(own.speed)
}

#[inline(always)]
fn heading<S: Simd>(simd: S, own: &Own<S>, turn: Floats<S>) -> Vectors<S> {
    (own.direction + own.direction.right() * turn) * (splat(simd, 1.0) / (turn * turn + 1.0).sqrt())
}

/// Turns towards the side with less counterflow, and to the right when they are alike.
#[inline(always)]
fn join_a_lane<S: Simd>(simd: S, own: &Own<S>, around: &Surroundings<S>) -> Floats<S> {
    let right = own.direction.right();
    let (mut room_left, mut room_right) = (splat(simd, FAR), splat(simd, FAR));
    for &(towards, distance) in &around.walls.walls[..around.walls.count] {
        let side = towards.dot(right);
        room_right = side.simd_gt(1e-3).select(room_right.min(distance / side), room_right);
        room_left = side.simd_lt(-1e-3).select(room_left.min(-distance / side), room_left);
    }
    let (to_left, to_right) = (right * -room_left.min(1.5), right * room_right.min(1.5));
    let mut points = [(own.position, 0.0); 6];
    for (points, distance) in points.chunks_exact_mut(2).zip([2.0, 4.0, 6.0]) {
        let ahead = own.position + own.direction * splat(simd, distance);
        // The mean of 6 times the difference and 0.1 times the sum.
        (points[0], points[1]) = ((ahead + to_left, 6.1 / 3.0), (ahead + to_right, -5.9 / 3.0));
    }
    let turn = around.flow.against(simd, &points, own.direction).max(-1.2).min(1.2);
    turn * (turn.simd_gt(0.0).select(room_right, room_left) - 1.5).max(0.0).min(1.0)
}

/// The speed that keeps 0.8 s behind the nearest fellow along `heading`.
#[inline(always)]
fn free_speed<S: Simd>(
    simd: S,
    own: &Own<S>,
    others: &[Other<S>],
    heading: Vectors<S>,
) -> Floats<S> {
    let mut nearest = splat(simd, FAR);
    for other in others {
        let in_the_way =
            other.offset.dot(heading).simd_gt(0.0) & other.offset.cross(heading).abs().simd_lt(0.4);
        nearest = nearest.min(in_the_way.select(other.fellow_distance, splat(simd, FAR)));
    }
    ((nearest.sqrt() - 0.3) * (1.0 / 0.8)).max(0.15).min(own.speed)
}

/// Turns away from slower fellows just ahead.
#[inline(always)]
fn overtake<S: Simd>(simd: S, own: &Own<S>, others: &[Other<S>]) -> Floats<S> {
    let mut turn = splat(simd, 0.0);
    for other in others {
        let (ahead, aside) = (other.offset.dot(own.direction), own.direction.cross(other.offset));
        let nearness = (splat(simd, 1.0) - ahead * (1.0 / 2.5)).max(0.0);
        let push = (own.speed - other.speed).max(0.0) * nearness * 0.3;
        let in_the_way = other.fellow & ahead.simd_gt(0.0) & aside.abs().simd_lt(0.6);
        turn += in_the_way.select(aside.simd_gt(0.0).select(-push, push), splat(simd, 0.0));
    }
    turn
}
