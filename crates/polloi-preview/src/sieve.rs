//! Finding the few triangles of a mesh that are worth drawing.
//!
//! Most of a crowd's triangles face away, fall between the samples, or are behind somebody else.

use glam::Vec3;

use crate::lens::NEAR;
use crate::raster::{Window, faces_eye};

/// Makes a reciprocal depth no less than any that rounding gives within its triangle.
const LEEWAY: f32 = 1.0001;

/// Room to work in, which is kept from one mesh to the next.
#[derive(Default)]
pub struct Sieve {
    corners: Vec<Bounds>,
    kept: Vec<usize>,
}

/// The samples between some points, and the greatest reciprocal of those points' depths.
#[derive(Clone, Copy)]
struct Bounds {
    /// The first column and row.
    from: [i32; 2],
    /// Those past the last.
    to: [i32; 2],
    nearness: f32,
}

impl Sieve {
    /// The indices of the triangles of projected points that may change a sample, in order.
    /// `matters` says whether a sample could be changed by something with this reciprocal depth.
    /// Only an open mesh is seen from behind.
    #[inline]
    pub fn sift(
        &mut self,
        window: &Window,
        (points, triangles): (&[Vec3], &[[u32; 3]]),
        is_open: bool,
        matters: impl Fn(usize, f32) -> bool,
    ) -> &[usize] {
        self.corners.clear();
        self.corners.extend(points.iter().map(|&point| Bounds::of(window, point)));
        let whole = self.corners.iter().copied().reduce(Bounds::with);
        if !whole.is_some_and(|own| own.any(window, &matters)) {
            return &[];
        }
        let bounds = |triangle: usize| {
            let [a, b, c] = triangles[triangle];
            self.corners[a as usize].with(self.corners[b as usize]).with(self.corners[c as usize])
        };
        self.kept.clear();
        self.kept.extend(0..triangles.len());
        retain(&mut self.kept, |own| !bounds(own).is_empty());
        if !is_open {
            retain(&mut self.kept, |own| {
                let [a, b, c] = triangles[own];
                faces_eye([points[a as usize], points[b as usize], points[c as usize]])
            });
        }
        retain(&mut self.kept, |own| bounds(own).any(window, &matters));
        &self.kept
    }
}

impl Bounds {
    #[inline]
    fn of(window: &Window, point: Vec3) -> Self {
        if point.z < NEAR {
            // What is left of its triangles after clipping may be anywhere.
            let (width, rows) = (window.width as i32, &window.rows);
            let (from, to) = ([0, rows.start as i32], [width, rows.end as i32]);
            return Self { from, to, nearness: f32::INFINITY };
        }
        let (first, nearness) = window.first_past(point);
        Self { from: first, to: first, nearness: LEEWAY * nearness }
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        Self {
            from: [self.from[0].min(other.from[0]), self.from[1].min(other.from[1])],
            to: [self.to[0].max(other.to[0]), self.to[1].max(other.to[1])],
            nearness: if self.nearness > other.nearness { self.nearness } else { other.nearness },
        }
    }

    #[inline]
    fn is_empty(self) -> bool {
        (self.from[0] == self.to[0]) | (self.from[1] == self.to[1])
    }

    #[inline]
    fn any(self, window: &Window, matters: impl Fn(usize, f32) -> bool) -> bool {
        (self.from[1]..self.to[1]).any(|row| {
            let first = (row as usize - window.rows.start) * window.width;
            (self.from[0]..self.to[0]).any(|column| matters(first + column as usize, self.nearness))
        })
    }
}

/// `Vec::retain` with no branch, since which are kept cannot be predicted.
#[inline]
fn retain(all: &mut Vec<usize>, is_kept: impl Fn(usize) -> bool) {
    let mut count = 0;
    for at in 0..all.len() {
        let own = all[at];
        all[count] = own;
        count += usize::from(is_kept(own));
    }
    all.truncate(count);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sifting_drops_most_small_triangles_and_none_that_shows() {
        let (window, mut seed) = (Window { width: 16, rows: 4..12 }, 1_u32);
        let mut random = |most: f32| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 16) as f32 / 65536.0 * most
        };
        let mut points = Vec::new();
        for _ in 0..2000 {
            let [column, row, depth] = [16.0, 16.0, 4.0].map(&mut random);
            points.extend([(); 3].map(|()| {
                // Whole and half samples put corners on the samples' centres.
                let [across, down] = [column, row].map(|at| (2.0 * at + random(4.0)).floor() / 2.0);
                Vec3::new(across, down, 1.0) * (depth + random(0.3) - 0.2)
            }));
        }
        let triangles = Vec::from_iter((0..2000).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]));
        let matters = |index: usize, nearness: f32| nearness > (index % 16) as f32 / 8.0;
        let mut sieve = Sieve::default();
        for is_open in [false, true] {
            let kept = sieve.sift(&window, (&points, &triangles), is_open, matters);
            let shows = |&at: &usize| {
                let (corners, mut shows) = (triangles[at].map(|own| points[own as usize]), false);
                window.triangle(corners.map(|own| (own, Vec3::ZERO)), |index, nearness, _| {
                    shows |= matters(index, nearness);
                });
                shows && (is_open || faces_eye(corners))
            };
            let shown = Vec::from_iter((0..triangles.len()).filter(shows));
            assert!(shown.len() > 30 && shown.iter().all(|own| kept.contains(own)));
            assert!(kept.len() < triangles.len() / 3, "{} are kept", kept.len());
        }
    }
}
