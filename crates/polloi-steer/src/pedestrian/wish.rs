//! The velocity that a walker would like, given the flow and the people ahead.
//!
//! A heading is written as a `turn`: the direction wanted plus `turn` times its right.

use fearless_simd::prelude::*;

use super::constants::*;
use super::{FAR, NearWalls, Other, Own};
use crate::counterflow::Flow;
use crate::lanes::{Floats, Vectors, splat};

pub(super) struct Surroundings<'a, S: Simd> {
    pub others: &'a [Other<S>],
    pub walls: &'a NearWalls<S>,
    pub flow: Flow<'a>,
}

/// Impatience grows over about five seconds of making less than 0.12 m/s.
#[inline(always)]
pub(crate) fn impatience<S: Simd>(
    simd: S,
    [before, progress]: [Floats<S>; 2],
    walking: S::mask32s,
    step: f32,
) -> Floats<S> {
    let held_up = (splat(simd, 1.0) - progress / 0.12).max(0.0).min(1.0);
    let after = before + (held_up - before) * (step / 5.0);
    // Dropping the tail keeps it from decaying into the slow subnormal numbers.
    (walking & after.simd_gt(1e-6)).select(after, splat(simd, 0.0))
}

#[inline(always)]
pub(super) fn velocity<S: Simd>(
    simd: S,
    own: &Own<S>,
    around: &Surroundings<S>,
    impatience: Floats<S>,
    goal_distance: Floats<S>,
) -> Vectors<S> {
    let (one, ahead) = (splat(simd, 1.0), Ahead::of(simd, own, around.others));
    let crowding = ((ahead.crowd - ROOMY) * SLOWING).max(0.0).min(1.0);
    let mut turn = join_a_lane(simd, own, around) + ahead.turn;

    // In a dense crowd it goes with the stream, until it is held up.
    let across = own.direction.cross(ahead.stream) / (ahead.stream.length() + 0.1);
    let density = ((ahead.crowd - STREAMS_FROM) * STREAMS_RISE).max(0.0).min(1.0);
    turn += across * density * (one - impatience) * own.streams * STREAMS;

    let urge = (impatience * 2.0 - 1.0).max(0.0);
    if urge.simd_gt(0.0).any_true() {
        let far_ahead = own.position + own.direction * splat(simd, 8.0);
        let blocked = (around.flow.sum(simd, &[far_ahead], own.direction).against * 2.0).min(1.0);
        turn += (splat(simd, 1.5) - turn) * urge * blocked;
    }

    turn *= (goal_distance * (1.0 / 3.0)).min(1.0);
    let speed = own.speed * (one - crowding).max(SLOWEST) * (one - ahead.pressing.min(1.0));
    ((own.direction + own.direction.right() * turn) * speed).at_most(own.speed)
}

/// Turns to the side with less counterflow, to the right when they are alike, and behind those who
/// cross. Among counterflow it also leaves a side that its own crowd fills, or one wide lane would
/// shut the others out.
#[inline(always)]
fn join_a_lane<S: Simd>(simd: S, own: &Own<S>, around: &Surroundings<S>) -> Floats<S> {
    let right = own.direction.right();
    let (mut room_left, mut room_right) = (splat(simd, FAR), splat(simd, FAR));
    for &(towards, distance) in &around.walls.walls[..around.walls.count] {
        let side = towards.dot(right);
        room_right = side.simd_gt(1e-3).select(room_right.min(distance / side), room_right);
        room_left = side.simd_lt(-1e-3).select(room_left.min(-distance / side), room_left);
    }
    let (to_left, to_right) = (right * -room_left.min(ASIDE), right * room_right.min(ASIDE));
    let mut points = [[own.position; 3]; 2];
    for (index, distance) in [0.0, LOOK, 2.0 * LOOK].into_iter().enumerate() {
        let ahead = own.position + own.direction * splat(simd, distance);
        (points[0][index], points[1][index]) = (ahead + to_left, ahead + to_right);
    }
    let left = around.flow.sum(simd, &points[0], own.direction);
    let right = around.flow.sum(simd, &points[1], own.direction);
    let against = left.against + right.against;
    let turn = (left.against - right.against) * LANES + against * KEEP_RIGHT
        - (left.across + right.across) * PASS_BEHIND
        + (left.along - right.along) * (against * OPPOSED).min(1.0) * FANNING;
    let room = turn.simd_gt(0.0).select(room_right, room_left);
    turn.max(-SHARPEST).min(SHARPEST) * ((room - NO_ROOM) * (1.0 / ROOM_FADE)).max(0.0).min(1.0)
}

/// What a walker makes of those in the disc just ahead of it.
struct Ahead<S: Simd> {
    /// How many they are. One at the middle counts 1, and one at the rim nothing.
    crowd: Floats<S>,
    /// The velocities of the fellows among them, summed with the same weights.
    stream: Vectors<S>,
    /// Away from slower fellows, and round the back of strangers.
    turn: Floats<S>,
    /// From 1 up, it presses so hard on somebody who goes first that it stops.
    pressing: Floats<S>,
}

impl<S: Simd> Ahead<S> {
    #[inline(always)]
    fn of(simd: S, own: &Own<S>, others: &[Other<S>]) -> Self {
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        let mut sum = Self { crowd: zero, stream: Vectors::zero(simd), turn: zero, pressing: zero };
        for other in others {
            let (ahead, aside) =
                (other.offset.dot(own.direction), own.direction.cross(other.offset));
            let (beyond, fellow) = (ahead - DISC_AHEAD, other.fellow);
            let inside = one - (beyond * beyond + aside * aside) * (1.0 / (DISC * DISC));
            let weight = inside.max(0.0) * (other.lead * LEAD_COUNTS).max(0.0).min(1.0);
            let of_fellow = fellow.select(weight, zero);
            sum.crowd += other.stranger.select(weight * STRANGER, of_fellow);
            sum.stream = sum.stream + other.velocity * of_fellow;

            let depth = own.radius + other.radius + TOUCHING - other.distance;
            sum.pressing = sum.pressing.max(depth.max(0.0) * other.yielding * PRESSING);

            let nearness = (one - ahead * (1.0 / 2.5)).max(0.0);
            let push = (own.speed - other.speed).max(0.0) * nearness * OVERTAKING;
            let in_the_way = fellow & ahead.simd_gt(0.0) & aside.abs().simd_lt(0.6);
            sum.turn += in_the_way.select(aside.simd_gt(0.0).select(-push, push), zero);

            let sidestep = aside * SIDESTEP + own.direction.cross(other.velocity) * CUT_BEHIND;
            sum.turn -= other.stranger.select(inside.max(0.0) * sidestep, zero);
        }
        sum
    }
}
