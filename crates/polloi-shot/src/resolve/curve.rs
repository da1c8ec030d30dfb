//! A line that agents stand along.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3, Vec3Swizzles};

use super::region::Facet;

/// Points closer than this from above, in metres, are the same point.
const SAME: f64 = 1e-4;
/// The most that one triangle of a rounded corner turns, in radians.
const BLADE: f64 = 0.3;

/// Straight pieces, of which there is at least one and none is upright.
pub(super) struct Curve {
    points: Vec<DVec3>,
    /// The length up to each point.
    lengths: Vec<f64>,
    closed: bool,
}

impl Curve {
    /// None if it has no length from above.
    pub fn new(points: &[DVec3]) -> Option<Self> {
        let mut points = points.to_vec();
        points.dedup_by(|a, b| a.xz().distance(b.xz()) < SAME);
        let mut lengths = vec![0.0];
        for (piece, ends) in points.windows(2).enumerate() {
            lengths.push(lengths[piece] + ends[0].distance(ends[1]));
        }
        let closed = points.len() > 2 && points[0].distance(points[points.len() - 1]) < 10.0 * SAME;
        (points.len() > 1).then_some(Self { points, lengths, closed })
    }

    fn pieces(&self) -> usize {
        self.points.len() - 1
    }

    /// The level unit direction of a piece.
    fn direction(&self, piece: usize) -> DVec3 {
        (self.points[piece + 1] - self.points[piece]).with_y(0.0).normalize()
    }

    fn heading(&self, piece: usize) -> f64 {
        let direction = self.direction(piece);
        libm::atan2(direction.x, direction.z)
    }

    /// Evenly spaced points from its start, each with the heading along it.
    pub fn places(&self, count: usize) -> impl Iterator<Item = (DVec3, f64)> {
        let gaps = if self.closed { count } else { count.max(2) - 1 };
        (0..count).map(move |index| self.place(self.length() * index as f64 / gaps as f64))
    }

    pub fn length(&self) -> f64 {
        self.lengths[self.pieces()]
    }

    /// The point this far along it, and the heading there.
    pub fn place(&self, along: f64) -> (DVec3, f64) {
        let after = self.lengths.partition_point(|&length| length <= along + 1e-9);
        let piece = after.min(self.pieces()) - 1;
        let (start, end) = (self.lengths[piece], self.lengths[piece + 1]);
        let part = (along - start) / (end - start);
        (self.points[piece].lerp(self.points[piece + 1], part), self.heading(piece))
    }

    /// Evenly spaced points on rows that step away to its right, each with the heading to its left.
    /// Half a space is left at each end, so that stands can meet.
    pub fn tiers(&self, count: usize, rows: usize, [tread, rise]: [f64; 2]) -> Vec<(DVec3, f64)> {
        let mitre = |point: usize| {
            let (piece, half) = (point.min(self.pieces() - 1), self.turn(point) / 2.0);
            let turn = DQuat::from_rotation_y(if piece == point { -half } else { half });
            turn * self.direction(piece).cross(DVec3::Y) / libm::cos(half).max(0.2)
        };
        let row = |row: usize| {
            let moved = |(index, &point): (usize, &DVec3)| {
                point + (mitre(index) * tread + DVec3::Y * rise) * row as f64
            };
            Self::new(&self.points.iter().enumerate().map(moved).collect::<Vec<_>>())
        };
        let rows: Vec<Self> = (0..rows).filter_map(row).collect();
        let (mut places, mut left) = (Vec::new(), rows.iter().map(Self::length).sum::<f64>());
        for row in &rows {
            let share = (row.length() / left).min(1.0);
            let own = ((count - places.len()) as f64 * share).round() as usize;
            let along = (0..own).map(|index| row.length() * (index as f64 + 0.5) / own as f64);
            places.extend(along.map(|at| row.place(at)).map(|(at, way)| (at, way + FRAC_PI_2)));
            left -= row.length();
        }
        places
    }

    /// The turn to the left at the start of a piece, or at the end of the last.
    fn turn(&self, point: usize) -> f64 {
        let pieces = self.pieces();
        if !self.closed && (point == 0 || point == pieces) {
            return 0.0;
        }
        let (from, to) =
            (self.direction((point + pieces - 1) % pieces), self.direction(point % pieces));
        libm::atan2(from.cross(to).y, from.dot(to))
    }

    /// Triangles that cover a band along it, measured from `origin`. Its ends are square. A bend
    /// is mitred inside and rounded outside, so that it is no denser than a straight.
    pub fn band(&self, width: f64, origin: DVec3) -> Vec<Facet> {
        let mut facets = Vec::new();
        for piece in 0..self.pieces() {
            let (from, to) = (self.points[piece] - origin, self.points[piece + 1] - origin);
            let (heading, turns) =
                (Some(self.heading(piece)), [piece, piece + 1].map(|at| self.turn(at)));
            let mut add = |corners| facets.push(Facet { corners, paint: [1.0; 3], heading });
            for side in [1.0, -1.0] {
                let out = DVec3::Y.cross(self.direction(piece)) * (side * width / 2.0);
                let mitres = turns.map(|turn| {
                    width / 2.0 * libm::tan((side * turn).max(0.0) / 2.0)
                        / from.xz().distance(to.xz())
                });
                let [start, end] = mitres.map(|part| part / (mitres[0] + mitres[1]).max(1.0));
                let (near, far) = (from.lerp(to, start) + out, to.lerp(from, end) + out);
                add([from, to, far]);
                add([from, far, near]);
                let blades = (-side * turns[1] / BLADE).ceil();
                let rim = |blade: usize| {
                    to + DQuat::from_rotation_y(turns[1] * blade as f64 / blades) * out
                };
                (0..blades as usize).for_each(|blade| add([to, rim(blade), rim(blade + 1)]));
            }
        }
        facets
    }
}
