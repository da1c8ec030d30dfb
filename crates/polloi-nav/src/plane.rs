//! Plane geometry that the floor and the corridor map share.

use glam::DVec2;

/// The point of a segment that is nearest to another.
#[inline]
pub(crate) fn on_segment(from: DVec2, to: DVec2, at: DVec2) -> DVec2 {
    let along = to - from;
    from + along * (along.dot(at - from) / along.length_squared().max(1e-300)).clamp(0.0, 1.0)
}

/// The next side of the same triangle, where triangle n has the sides from 3n.
#[inline]
pub(crate) fn next(side: u32) -> u32 {
    if side % 3 == 2 { side - 2 } else { side + 1 }
}

/// The convex hull of points in order of x and then y, by Andrew's monotone chain. `is_inner` says
/// whether the second of three points is no corner.
pub(crate) fn hull_of_sorted<Point: Copy>(
    mut points: Vec<Point>,
    is_inner: impl Fn(Point, Point, Point) -> bool,
) -> Vec<Point> {
    let mut chain = Vec::new();
    for _ in 0..2 {
        let kept = chain.len();
        for &point in &points {
            while matches!(chain[kept..], [.., before, last] if is_inner(before, last, point)) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        points.reverse();
    }
    chain
}
