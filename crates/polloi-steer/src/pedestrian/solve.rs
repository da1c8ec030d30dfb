//! Softens a wish against half-planes of velocity, by weighted least squares.

use fearless_simd::prelude::*;

use super::constants::*;
use super::{FAR, NearWalls, Other, Own};
use crate::MOST_WALLS;
use crate::lanes::{Floats, Vectors, splat};
use crate::neighbours::NEAREST;

/// Asks that `normal · velocity ≤ limit`.
#[derive(Clone, Copy)]
struct Plane<S: Simd> {
    normal: Vectors<S>,
    limit: Floats<S>,
}

/// Room that is filled again for each vector, and so need be cleared only once.
pub(super) struct Scratch<S: Simd> {
    lengths: [Lengths<S>; NEAREST],
    collisions: [Plane<S>; NEAREST],
    spacings: [Plane<S>; NEAREST + MOST_WALLS],
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        let plane = Plane { normal: Vectors::zero(simd), limit: zero };
        let lengths = Lengths { radius: zero, tangent: zero, cap_distance: zero, inverse: zero };
        Self { lengths: [lengths; _], collisions: [plane; _], spacings: [plane; _] }
    }
}

#[inline(always)]
pub(super) fn soften<S: Simd>(
    simd: S,
    own: &Own<S>,
    wish: Vectors<S>,
    (others, walls): (&[Other<S>; NEAREST], &NearWalls<S>),
    step: f32,
    Scratch { lengths, collisions, spacings }: &mut Scratch<S>,
) -> Vectors<S> {
    let mut spaced = 0;
    // Roots and divisions are slow to answer, so they are all asked for before any is used.
    for (lengths, other) in lengths.iter_mut().zip(others) {
        *lengths = Lengths::of(simd, own, other);
    }
    for rank in 0..NEAREST {
        (collisions[rank], spacings[rank]) = planes(simd, own, &others[rank], &lengths[rank]);
    }
    // Neighbours come nearest first, so those who are too far to keep a distance from come last.
    for (spacing, count) in spacings[..NEAREST].iter().zip(1..) {
        spaced = if spacing.limit.simd_lt(FAR).any_true() { count } else { spaced };
    }
    for &(normal, distance) in &walls.walls[..walls.count] {
        // One who stands may stand against a wall.
        let gap = distance - own.walking.select(own.radius + WALL_COMFORT, own.radius);
        // One whose way only grazes a wall, as at a door's jamb, need not brake for it.
        let grazing = gap * (own.direction.cross(normal).abs() * GRAZING + 1.0);
        let limit = gap.max(grazing.min(own.direction.dot(normal) * own.speed));
        spacings[spaced] = Plane { normal, limit };
        spaced += 1;
    }

    let will = own.walking.select(splat(simd, 1.0), splat(simd, 0.3));
    let alert = (own.impatience * (1.0 / ALERT_BY)).min(1.0) * ALERT;
    let inertia = (splat(simd, 1.0) - alert) * (INERTIA / step);
    let (pull, total) = (wish * will + own.velocity * inertia, will + inertia);
    let mut velocity = pull * (splat(simd, 1.0) / total);
    for _ in 0..3 {
        let mut system = System { xx: total, xz: splat(simd, 0.0), zz: total, pull };
        system.add_violated(simd, collisions, COLLISION_WEIGHT, velocity);
        system.add_violated(simd, &spacings[..spaced], SPACING_WEIGHT, velocity);
        velocity = system.solve(simd);
    }
    velocity
}

/// The lengths in the velocity obstacle of one neighbour.
#[derive(Clone, Copy)]
struct Lengths<S: Simd> {
    /// How far apart the two mean to pass.
    radius: Floats<S>,
    /// From the obstacle's apex to where a leg touches the neighbour.
    tangent: Floats<S>,
    /// From the centre of the obstacle's cap to the closing velocity.
    cap_distance: Floats<S>,
    /// One over `cap_distance`.
    inverse: Floats<S>,
}

impl<S: Simd> Lengths<S> {
    #[inline(always)]
    fn of(simd: S, own: &Own<S>, other: &Other<S>) -> Self {
        let berth = other.fellow.select(splat(simd, BERTH), splat(simd, STRANGER_BERTH));
        let radius = apart(simd, own, other, berth).min(other.distance * 0.999);
        let tangent = (other.distance * other.distance - radius * radius).sqrt();
        let cap_distance = from_cap(simd, own, other).length().max(1e-6);
        Self { radius, tangent, cap_distance, inverse: splat(simd, 1.0) / cap_distance }
    }
}

/// The distance between the centres of two who leave a gap, which is `walking` if both walk.
#[inline(always)]
fn apart<S: Simd>(simd: S, own: &Own<S>, other: &Other<S>, walking: Floats<S>) -> Floats<S> {
    // Two who stand stay as close as they were put, so a tight formation does not swell.
    let standing = (own.walking | other.walks).select(splat(simd, BYSTANDER), splat(simd, 0.0));
    let gap = (own.walking & other.walks).select(walking, standing);
    own.radius + other.radius + gap
}

#[inline(always)]
fn from_cap<S: Simd>(simd: S, own: &Own<S>, other: &Other<S>) -> Vectors<S> {
    own.velocity - other.velocity - other.offset * splat(simd, 1.0 / HORIZON)
}

/// The plane that avoids a collision with a neighbour, and the one that keeps a distance from it.
#[inline(always)]
fn planes<S: Simd>(
    simd: S,
    own: &Own<S>,
    other: &Other<S>,
    lengths: &Lengths<S>,
) -> (Plane<S>, Plane<S>) {
    let Lengths { radius, tangent, cap_distance, inverse } = *lengths;
    let (far, nearness) = (splat(simd, FAR), other.nearness);
    let towards = other.offset * nearness;
    let closing = own.velocity - other.velocity;
    let uneven = own.walking.select(splat(simd, 0.2), splat(simd, 0.8));
    let share = (own.walking ^ other.walks).select(uneven, other.yielding + 0.5);
    let share = other.unyielding.select(splat(simd, 1.0), share);

    // ORCA: van den Berg, Guy, Lin and Manocha, "Reciprocal n-body collision avoidance", 2011.
    let from_cap = from_cap(simd, own, other);
    let (sine, cosine) = (radius * nearness, tangent * nearness);
    let on_cap = from_cap.dot(towards).simd_lt(-sine * cap_distance);
    let cosine = towards.cross(from_cap).simd_gt(0.0).select(-cosine, cosine);
    let leg = towards * sine + towards.right() * cosine;
    let normal = Vectors::select(on_cap, from_cap * -inverse, leg);
    let depth = on_cap.select(radius * (1.0 / HORIZON) - cap_distance, closing.dot(leg));
    let limit = normal.dot(own.velocity) - share * depth;
    // A plane that is scaled weighs more by the square.
    let heed = other.stranger.select(splat(simd, STRANGER_HEED), splat(simd, 1.0));
    let collision = Plane { normal: normal * heed, limit: other.exists.select(limit * heed, far) };

    // An overlap counts as 15 cm at most, so that those who start in one place step apart calmly.
    let gap = (other.distance - apart(simd, own, other, splat(simd, COMFORT))).max(-0.15);
    let limit = towards.dot(own.velocity) - share * (towards.dot(closing) - gap * (1.0 / CLOSING));
    let near = other.exists & gap.simd_lt(0.78);
    (collision, Plane { normal: towards, limit: near.select(limit, far) })
}

/// The normal equations: a symmetric 2×2 matrix, and the right-hand side.
struct System<S: Simd> {
    xx: Floats<S>,
    xz: Floats<S>,
    zz: Floats<S>,
    pull: Vectors<S>,
}

impl<S: Simd> System<S> {
    #[inline(always)]
    fn add_violated(&mut self, simd: S, planes: &[Plane<S>], weight: f32, velocity: Vectors<S>) {
        for &Plane { normal, limit } in planes {
            let violated = normal.dot(velocity).simd_gt(limit);
            let weighted = normal * violated.select(splat(simd, weight), splat(simd, 0.0));
            self.xx += weighted.x * normal.x;
            self.xz += weighted.x * normal.z;
            self.zz += weighted.z * normal.z;
            self.pull = self.pull + weighted * limit;
        }
    }

    #[inline(always)]
    fn solve(&self, simd: S) -> Vectors<S> {
        let x = self.zz * self.pull.x - self.xz * self.pull.z;
        let z = self.xx * self.pull.z - self.xz * self.pull.x;
        Vectors { x, z } * (splat(simd, 1.0) / (self.xx * self.zz - self.xz * self.xz))
    }
}
