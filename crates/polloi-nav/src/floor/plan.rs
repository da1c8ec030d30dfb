//! Points in plan as whole numbers, so that every test on them is exact.

use glam::{DVec2, IVec2, Vec2};

use crate::plane::{hull_of_sorted, on_segment};

/// What points are rounded to.
#[derive(Clone, Copy, Default)]
pub(super) struct Lattice {
    /// In metres.
    pub unit: f64,
}

impl Lattice {
    /// As fine as an `f32` is at `reach` metres from the origin, but no coarser than 0.25 mm.
    pub fn new(reach: f32) -> Self {
        let reach = reach.max(8.0) + 1.0;
        Self { unit: f64::from(reach.next_up() - reach).min(1.0 / 4096.0) }
    }

    /// How far the floor keeps from a face that stands in the way, in metres. It gives a wall of one
    /// face a thickness, and seals the cracks between faces.
    pub fn skin(self) -> f64 {
        (8.0 * self.unit).max(1e-3)
    }

    /// How far apart two points may be that are meant to be one, in units.
    pub fn rounding(self) -> f64 {
        (1e-4 / self.unit).max(2.5)
    }

    pub fn snap(self, at: DVec2) -> IVec2 {
        // The limit is what polygon operations take, and is beyond the edge of the world.
        (at / self.unit).round().clamp(DVec2::splat(-5e8), DVec2::splat(5e8)).as_ivec2()
    }

    pub fn metres(self, at: IVec2) -> Vec2 {
        (at.as_dvec2() * self.unit).as_vec2()
    }
}

/// Twice a triangle's area, which is positive in the order of a face's corners.
pub(super) fn turn(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    let (one, other) = (b - a, c - a);
    i64::from(one.x) * i64::from(other.y) - i64::from(one.y) * i64::from(other.x)
}

/// Whether a point is strictly within the circle through a face's corners.
pub(super) fn in_circle(corners: [IVec2; 3], at: IVec2) -> bool {
    let terms = (0..3).map(|index| {
        let [x, y] = (corners[index] - at).to_array().map(i128::from);
        (x * x + y * y) * i128::from(turn(at, corners[(index + 1) % 3], corners[(index + 2) % 3]))
    });
    terms.sum::<i128>() > 0
}

/// The centre and radius of the largest circle in a triangle.
pub(super) fn incircle([a, b, c]: [DVec2; 3]) -> (DVec2, f64) {
    let sides = [b.distance(c), c.distance(a), a.distance(b)];
    let perimeter: f64 = sides.iter().sum();
    let centre = (a * sides[0] + b * sides[1] + c * sides[2]) / perimeter;
    (centre, (b - a).perp_dot(c - a).abs() / perimeter)
}

/// The convex hull, exactly.
pub(super) fn hull(mut points: Vec<IVec2>) -> Vec<IVec2> {
    points.sort_unstable_by_key(|at| at.to_array());
    hull_of_sorted(points, |a, b, c| turn(a, b, c) <= 0)
}

/// Whether two triangles of either winding reach into each other by more than `depth`.
pub(super) fn overlap(one: [DVec2; 3], other: [DVec2; 3], depth: f64) -> bool {
    let reaches = |[a, b, c]: [DVec2; 3], other: [DVec2; 3]| {
        let sign = (b - a).perp_dot(c - a).signum();
        [(a, b - a), (b, c - b), (c, a - c)].into_iter().all(|(from, along)| {
            other.into_iter().any(|at| {
                let inside = sign * along.perp_dot(at - from);
                inside > 0.0 && inside * inside > depth * depth * along.length_squared()
            })
        })
    };
    reaches(one, other) && reaches(other, one)
}

/// Whether a point is in or on a triangle of either winding. None slips between two that share a side.
#[inline]
pub(super) fn holds(corners: [DVec2; 3], at: DVec2) -> bool {
    let [a, b, c] = corners.map(|corner| corner - at);
    let sides = glam::dvec3(a.perp_dot(b), b.perp_dot(c), c.perp_dot(a));
    (sides.min_element() >= 0.0) != (sides.max_element() <= 0.0)
}

/// The point of a triangle that is nearest to another.
#[inline]
pub(super) fn in_triangle(corners @ [a, b, c]: [DVec2; 3], at: DVec2) -> DVec2 {
    if holds(corners, at) {
        return at;
    }
    let nearer =
        |a: DVec2, b: DVec2| if b.distance_squared(at) < a.distance_squared(at) { b } else { a };
    nearer(nearer(on_segment(a, b, at), on_segment(b, c, at)), on_segment(c, a, at))
}
