//! Which samples a triangle covers. Two that share an edge leave no gap and cover no sample twice.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::{DVec2, DVec3, DVec4, Vec3, Vec3Swizzles};

use crate::lens::NEAR;

/// A projected point, as [`crate::lens::Lens::project`] gives it, and a value to interpolate.
pub type Corner = (Vec3, Vec3);

/// Some whole rows of the grid. Samples are indexed from the first of them.
#[derive(Clone)]
pub struct Window {
    pub width: usize,
    pub rows: Range<usize>,
}

impl Window {
    /// Calls `visit` with the index, the reciprocal depth and the value of each covered sample.
    #[inline]
    pub fn triangle(&self, corners: [Corner; 3], mut visit: impl FnMut(usize, f32, Vec3)) {
        let corners = corners.map(|(point, value)| (point.as_dvec3(), value));
        let near = f64::from(NEAR);
        if corners.iter().all(|corner| corner.0.z >= near) {
            return self.fill(corners, &mut visit);
        }
        let mut kept = Vec::new();
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
            if from.0.z >= near {
                kept.push(from);
            }
            if (from.0.z >= near) != (to.0.z >= near) {
                // Always from the front, so that both triangles of an edge cut it at one point.
                let (front, back) = if from.0.z >= near { (from, to) } else { (to, from) };
                let part = (front.0.z - near) / (front.0.z - back.0.z);
                kept.push((front.0.lerp(back.0, part), front.1.lerp(back.1, part as f32)));
            }
        }
        for last in 2..kept.len() {
            self.fill([kept[0], kept[last - 1], kept[last]], &mut visit);
        }
    }

    /// Calls `visit` with the index of each sample within `radius` samples of a projected point.
    pub fn disc(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(usize)) {
        let (centre, radius) = ((centre.xy() / centre.z).as_dvec2(), f64::from(radius));
        for row in covered(centre.y - radius, centre.y + radius, &self.rows) {
            let rise = row as f64 + 0.5 - centre.y;
            let half = (radius * radius - rise * rise).max(0.0).sqrt();
            for column in covered(centre.x - half, centre.x + half, &(0..self.width)) {
                visit((row - self.rows.start) * self.width + column);
            }
        }
    }

    /// The first column and row at or past a projected point that is in front of the eye, as a
    /// triangle with that corner has them, and the reciprocal of its depth.
    #[inline]
    pub fn first_past(&self, point: Vec3) -> ([i32; 2], f32) {
        let nearness = f64::from(point.z).recip();
        let place = point.xy().as_dvec2() * nearness;
        let first = [first_from(place.x, &(0..self.width)), first_from(place.y, &self.rows)];
        (first, nearness as f32)
    }

    /// In double precision, since a clipped corner can be millions of samples off the grid.
    #[inline]
    fn fill(&self, corners: [(DVec3, Vec3); 3], visit: &mut impl FnMut(usize, f32, Vec3)) {
        // Over the grid it is the value and 1, each divided by depth, that vary linearly.
        let mut corners: [(DVec2, DVec4); 3] = corners.map(|(point, value)| {
            let nearness = point.z.recip();
            (point.xy() * nearness, value.as_dvec3().extend(1.0) * nearness)
        });
        for (first, second) in [(0, 1), (1, 2), (0, 1)] {
            if corners[first].0.y > corners[second].0.y {
                corners.swap(first, second);
            }
        }
        let [(top, at_top), (middle, at_middle), (bottom, at_bottom)] = corners;
        let rows = covered(top.y, bottom.y, &self.rows);
        let (short, long) = (middle - top, bottom - top);
        let area = short.perp_dot(long);
        if rows.is_empty() || area == 0.0 {
            return;
        }
        let by_area = area.recip();
        let (by_short, by_long) = ((at_middle - at_top) * by_area, (at_bottom - at_top) * by_area);
        let across = by_short * long.y - by_long * short.y;
        let down = by_long * short.x - by_short * long.x;
        for row in rows {
            let y = f64::from(row as i32) + 0.5;
            let cross =
                |from: DVec2, to: DVec2| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            let one = cross(top, bottom);
            let (from, to) = select_unpredictable(y < middle.y, (top, middle), (middle, bottom));
            let [one, other] = [one, cross(from, to)].map(|x| first_from(x, &(0..self.width)));
            let (start, first) =
                (at_top + down * (y - top.y), (row - self.rows.start) * self.width);
            for column in one.min(other)..one.max(other) {
                let here = (start + across * (f64::from(column) + 0.5 - top.x)).as_vec4();
                visit(first + column as usize, here.w, here.truncate() * here.w.recip());
            }
        }
    }
}

/// Whether a triangle of projected points is anticlockwise to the eye, even one partly behind it.
#[inline]
pub fn faces_eye([a, b, c]: [Vec3; 3]) -> bool {
    (b - a).cross(c - a).dot(a) < 0.0
}

/// The samples of `within` whose centres are at or past `from` and before `to`.
#[inline]
fn covered(from: f64, to: f64, within: &Range<usize>) -> Range<usize> {
    first_from(from, within) as usize..first_from(to, within) as usize
}

/// The first sample whose centre is at or past an edge, kept within a range or at its end.
#[inline]
fn first_from(edge: f64, within: &Range<usize>) -> i32 {
    /// Adding this leaves the nearest whole number in the low bits. `ceil` is a library call on the
    /// baseline instruction set.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let (edge, start, end) =
        (edge - 0.5, f64::from(within.start as i32), f64::from(within.end as i32));
    let edge = if edge > start { edge } else { start };
    let edge = if edge < end { edge } else { end };
    let nearest = (edge + WHOLE).to_bits() as i32;
    nearest + i32::from(f64::from(nearest) < edge)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    const GRID: Window = Window { width: 8, rows: 0..8 };

    fn corner(column: f32, row: f32, depth: f32) -> Corner {
        (vec3(column, row, 1.0) * depth, Vec3::splat(depth))
    }

    fn coverage(window: &Window, triangles: &[[Corner; 3]]) -> Vec<u32> {
        let mut counts = vec![0; window.width * window.rows.len()];
        for &triangle in triangles {
            window.triangle(triangle, |index, _, _| counts[index] += 1);
        }
        counts
    }

    #[test]
    fn a_fan_whose_edges_cross_sample_centres_covers_each_sample_once() {
        let rim = [(-3.5, -3.5), (4.5, -9.0), (12.5, -3.5), (20.0, 4.5), (9.3, 30.1), (-7.0, 8.7)];
        let rim = rim.map(|(column, row)| corner(column, row, 2.0));
        let fan: Vec<_> =
            (0..6).map(|at| [corner(4.5, 4.5, 1.0), rim[at], rim[(at + 1) % 6]]).collect();
        assert_eq!(coverage(&GRID, &fan), [1; 64]);
    }

    #[test]
    fn bands_cover_what_the_whole_grid_does() {
        let triangle = [[corner(0.2, 0.7, 1.0), corner(7.9, 2.2, 3.0), corner(3.0, 7.6, 2.0)]];
        let bands = [0..3, 3..8].map(|rows| coverage(&Window { width: 8, rows }, &triangle));
        assert_eq!(bands.concat(), coverage(&GRID, &triangle));
        assert!(bands.iter().all(|band| band.contains(&1)));
    }

    #[test]
    fn values_are_interpolated_in_perspective() {
        let mut visits = 0;
        let triangle = [corner(0.0, 0.0, 1.0), corner(8.0, 0.0, 9.0), corner(0.0, 8.0, 4.0)];
        GRID.triangle(triangle, |_, nearness, depth| {
            assert!((depth.x * nearness - 1.0).abs() < 1e-5);
            visits += 1;
        });
        assert_eq!(visits, 28);
    }

    #[test]
    fn a_floor_that_passes_behind_the_eye_fills_only_the_rows_below_the_horizon() {
        let floor = |x: f32, z: f32| (vec3(4.0 * (x + z), 4.0 * (1.0 + z), z), Vec3::ZERO);
        let [a, b, c, d] =
            [(-99.0, -99.0), (99.0, -99.0), (99.0, 99.0), (-99.0, 99.0)].map(|(x, z)| floor(x, z));
        assert_eq!(coverage(&GRID, &[[a, b, c], [a, c, d]]), [[0; 32], [1; 32]].concat());
    }

    #[test]
    fn a_triangle_behind_the_eye_or_with_no_area_covers_nothing() {
        let behind = [corner(0.0, 0.0, -1.0), corner(8.0, 0.0, -1.0), corner(0.0, 8.0, -1.0)];
        let line = [0.5, 3.5, 7.5].map(|along| corner(along, along, 1.0));
        assert_eq!(coverage(&GRID, &[behind, line]), [0; 64]);
    }

    #[test]
    fn anticlockwise_on_the_screen_faces_the_eye() {
        let [a, b, c] = [(0.0, 8.0), (8.0, 8.0), (4.0, 0.0)].map(|(x, y)| corner(x, y, 2.0).0);
        assert!(faces_eye([a, b, c]) && !faces_eye([a, c, b]));
    }
}
