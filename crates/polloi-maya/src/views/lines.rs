//! The lines of locators. Each is drawn with Y up, in centimetres.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Mat3, Vec3, vec3};
use polloi_nav::Polyhedron;

use crate::drawing::Geometry;

/// Straight pieces in a circle.
pub(super) const PIECES: usize = 32;

#[derive(Default)]
pub(super) struct Lines(Geometry);

impl Lines {
    pub fn strip(mut self, points: impl IntoIterator<Item = Vec3>) -> Self {
        let start = self.0.positions.len() as u32;
        self.0.positions.extend(points);
        let ends = start + 1..self.0.positions.len() as u32;
        self.0.indices.extend(ends.flat_map(|end| [end - 1, end]));
        self
    }

    pub fn outline(self, corners: &[Vec3]) -> Self {
        self.strip(corners.iter().chain(corners.first()).copied())
    }

    /// The circle through `centre` plus each of two vectors at right angles.
    pub fn circle(self, centre: Vec3, [one, other]: [Vec3; 2], pieces: usize) -> Self {
        self.strip((0..=pieces).map(|piece| {
            let (sine, cosine) = libm::sincosf(TAU * piece as f32 / pieces as f32);
            centre + one * cosine + other * sine
        }))
    }

    fn ring(self, radius: f32) -> Self {
        self.circle(Vec3::ZERO, [Vec3::X * radius, Vec3::Z * radius], PIECES)
    }

    /// An arrow along the ground, the way that agents face.
    pub fn arrow(self, length: f32) -> Self {
        let head = [vec3(-0.2, 0.0, 0.7), Vec3::Z, vec3(0.2, 0.0, 0.7)];
        self.strip([Vec3::ZERO, Vec3::Z * length]).strip(head.map(|point| point * length))
    }

    fn person(self, at: Vec3, height: f32) -> Self {
        let point = |(x, y): (f32, f32)| at + vec3(x, y, 0.0) * height;
        self.strip([(-0.12, 0.0), (0.0, 0.5), (0.12, 0.0)].map(point))
            .strip([(0.0, 0.5), (0.0, 0.86)].map(point))
            .strip([(-0.2, 0.5), (0.0, 0.8), (0.2, 0.5)].map(point))
            .circle(point((0.0, 0.93)), [Vec3::X, Vec3::Y].map(|axis| axis * 0.07 * height), 12)
    }

    pub fn finish(self) -> Arc<Geometry> {
        self.0.finish()
    }
}

/// Three people in a ring.
pub(super) fn solver() -> Lines {
    let add = |lines: Lines, x: f32| lines.person(Vec3::X * x, 60.0);
    [-30.0, 0.0, 30.0].into_iter().fold(Lines::default().ring(60.0), add)
}

pub(super) fn agent_type(radius: f32) -> Lines {
    Lines::default().ring(radius).person(Vec3::ZERO, 175.0)
}

/// One agent of a placement, to be scaled along the ground by its radius in centimetres.
pub(super) fn start() -> Lines {
    let lines = Lines::default().circle(Vec3::ZERO, [Vec3::X, Vec3::Z], 8);
    lines.strip([Vec3::Y * 175.0, Vec3::ZERO, Vec3::Z * 2.0])
}

/// Somebody in a door.
pub(super) fn doorway() -> Lines {
    let frame = [(-50.0, 0.0), (-50.0, 210.0), (50.0, 210.0), (50.0, 0.0)];
    Lines::default().strip(frame.map(|(x, y)| vec3(x, y, 0.0))).person(Vec3::ZERO, 175.0)
}

/// A patch of slanting lines.
pub(super) fn hatching() -> Lines {
    [-40.0, 0.0, 40.0].into_iter().fold(Lines::default(), |lines, at| {
        lines.strip([vec3(at - 25.0, 0.0, -40.0), vec3(at + 25.0, 0.0, 40.0)])
    })
}

/// A patch of grid.
pub(super) fn ground() -> Lines {
    [-50.0, 0.0, 50.0].into_iter().fold(Lines::default(), |lines, at| {
        let ends = [vec3(at, 0.0, -75.0), vec3(at, 0.0, 75.0)];
        lines.strip(ends).strip(ends.map(|end| vec3(end.z, 0.0, end.x)))
    })
}

/// A flag in a ring, which an exit has two of.
pub(super) fn spot(radius: f32, is_exit: bool) -> Lines {
    let flag = [Vec3::ZERO, Vec3::Y * 220.0, vec3(70.0, 195.0, 0.0), Vec3::Y * 170.0];
    let lines = Lines::default().ring(radius).strip(flag);
    if is_exit { lines.ring(0.85 * radius) } else { lines }
}

pub(super) fn cuboid(size: Vec3) -> Lines {
    let square = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    let [low, high] = [-0.5, 0.5].map(|y| square.map(|(x, z)| vec3(x, y, z) * size));
    let lines = Lines::default().outline(&low).outline(&high);
    std::iter::zip(low, high).fold(lines, |lines, (from, to)| lines.strip([from, to]))
}

pub(super) fn sphere(radius: f32) -> Lines {
    let axes = Mat3::IDENTITY * radius;
    let circle =
        |lines: Lines, at| lines.circle(Vec3::ZERO, [axes.col(at), axes.col((at + 1) % 3)], PIECES);
    (0..3).fold(Lines::default(), circle)
}

/// `length` is from tip to tip.
pub(super) fn capsule(radius: f32, length: f32) -> Lines {
    let (end, mut lines) = (Vec3::Y * (0.5 * length - radius).max(0.0), Lines::default());
    for (side, across) in [(1.0, Vec3::X), (-1.0, Vec3::Z)] {
        lines = lines.circle(end * side, [Vec3::X * radius, Vec3::Z * radius], PIECES);
        let half = (0..=PIECES / 2).map(|piece| {
            let (sine, cosine) = libm::sincosf(TAU * piece as f32 / PIECES as f32);
            end + (across * cosine + Vec3::Y * sine) * radius
        });
        lines = lines.outline(&Vec::from_iter(half.clone().chain(half.map(|point| -point))));
    }
    lines
}

/// Of a solid in metres.
pub(super) fn hull(solid: &Polyhedron) -> Lines {
    let point = |corner: u32| solid.points()[corner as usize] * crate::CENTIMETRES as f32;
    solid.edges().iter().fold(Lines::default(), |lines, edge| lines.strip(edge.map(point)))
}

/// How far a force reaches, with rays for a blast and arrows for a wind.
pub(super) fn force(radius: f32, is_blast: bool) -> Lines {
    let lines = if radius > 0.0 { sphere(radius) } else { Lines::default() };
    if !is_blast {
        let gust = |lines: Lines, x| lines.strip([vec3(x, 0.0, 0.0), vec3(x, 0.0, 120.0)]);
        return [-60.0, 60.0].into_iter().fold(lines.arrow(200.0), gust);
    }
    let ways = (0..27).map(|at| vec3((at % 3) as f32, (at / 3 % 3) as f32, (at / 9) as f32) - 1.0);
    let ways = ways.filter_map(Vec3::try_normalize);
    ways.fold(lines, |lines, way| lines.strip([way * 25.0, way * 80.0]))
}

/// A signpost, by which a road, a path or a field is picked up.
pub(super) fn way() -> Lines {
    let sign = [(0.0, 100.0), (45.0, 100.0), (60.0, 88.0), (45.0, 76.0), (0.0, 76.0)];
    Lines::default().strip([Vec3::ZERO].into_iter().chain(sign.map(|(z, y)| vec3(0.0, y, z))))
}

/// A graph.
pub(super) fn attribute() -> Lines {
    let point = |(x, y)| vec3(x, y, 0.0);
    let curve = [(0.0, 10.0), (25.0, 15.0), (45.0, 60.0), (70.0, 65.0)];
    Lines::default()
        .strip([(0.0, 80.0), (0.0, 0.0), (80.0, 0.0)].map(point))
        .strip(curve.map(point))
}

/// A pointer over an agent's head.
pub(super) fn agent_override() -> Lines {
    let pointer =
        |across: Vec3| [Vec3::Y * 200.0, Vec3::Y * 240.0 + across, Vec3::Y * 240.0 - across];
    Lines::default().ring(40.0).outline(&pointer(Vec3::X * 18.0)).outline(&pointer(Vec3::Z * 18.0))
}

/// A pin that stands taller than a person, so that it can be picked up in a crowd.
pub(super) fn pin() -> Lines {
    let head = |lines: Lines, across: Vec3| {
        lines.circle(Vec3::Y * 235.0, [across * 15.0, Vec3::Y * 15.0], 12)
    };
    let lines = Lines::default().ring(30.0).strip([Vec3::ZERO, Vec3::Y * 220.0]);
    [Vec3::X, Vec3::Z].into_iter().fold(lines, head)
}

/// A play button.
pub(super) fn cache() -> Lines {
    let corners = [vec3(-20.0, 0.0, -25.0), vec3(30.0, 0.0, 0.0), vec3(-20.0, 0.0, 25.0)];
    Lines::default().ring(45.0).outline(&corners)
}
