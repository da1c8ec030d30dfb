//! Where pieces of ground end, and the strips that join those that nearly meet.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::grid::Grid;
use crate::shell_of;
use crate::walls::name;

/// Pieces of ground closer than this, in metres, are joined: 2 cm, and some for rounding.
pub(crate) const GAP: f32 = 0.0205;
/// The same within one flat piece, where anything wider is a wall that was drawn thin.
const SLIT: f32 = 0.0051;
/// How far a strip laps over the ground on each side, in metres.
const LAP: f32 = 1e-3;
/// The cosine of the greatest angle between two edges that make a seam.
const PARALLEL: f32 = 0.95;

/// One side of a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Border {
    /// In an order that is the same for every triangle that has them.
    pub ends: [Vec3; 2],
    /// Whether the triangle is towards the `perp` of the way from the first end to the second.
    pub is_left: bool,
    pub triangle: usize,
}

/// Every side of every triangle, with those that have the same ends together.
pub(crate) fn borders(triangles: &[[Vec3; 3]]) -> Vec<Border> {
    let mut borders = Vec::with_capacity(3 * triangles.len());
    for (triangle, &[a, b, c]) in triangles.iter().enumerate() {
        for (from, to, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
            let ends = if name(from) < name(to) { [from, to] } else { [to, from] };
            let [from, to, opposite] = [ends[0], ends[1], opposite].map(|at| at.xz().as_dvec2());
            let is_left = (to - from).perp_dot(opposite - from) > 0.0;
            borders.push(Border { ends, is_left, triangle });
        }
    }
    borders.sort_unstable_by_key(|border| (border.ends.map(name), border.triangle));
    borders
}

/// An edge with ground on one side only.
#[derive(Clone, Copy)]
pub(crate) struct OpenEdge {
    pub ends: [Vec3; 2],
    /// The direction that leads off the ground.
    pub outwards: Vec2,
    /// The same for the edges of faces that are joined to each other.
    pub piece: usize,
    /// How wide a gap is closed between this and another edge of its own piece.
    pub own_gap: f32,
}

/// The edges that have triangles on one side only. A face that is there twice is still open.
pub(crate) fn open_edges(triangles: &[[Vec3; 3]]) -> Vec<OpenEdge> {
    let mut pieces: Vec<usize> = (0..triangles.len()).collect();
    let mut open = Vec::new();
    for same in borders(triangles).chunk_by(|a, b| a.ends == b.ends) {
        match same.iter().find(|other| other.is_left != same[0].is_left) {
            Some(other) => {
                let piece = shell_of(&mut pieces, other.triangle);
                pieces[piece] = shell_of(&mut pieces, same[0].triangle);
            }
            None => open.push(same[0]),
        }
    }
    let mut gaps = vec![SLIT; triangles.len()];
    for (index, [a, b, c]) in triangles.iter().enumerate() {
        if a.y != b.y || a.y != c.y {
            gaps[shell_of(&mut pieces, index)] = GAP;
        }
    }
    let edges = open.into_iter().map(|Border { ends, is_left, triangle }| {
        let left = (ends[1] - ends[0]).xz().perp().normalize_or_zero();
        let piece = shell_of(&mut pieces, triangle);
        OpenEdge { ends, outwards: if is_left { -left } else { left }, piece, own_gap: gaps[piece] }
    });
    edges.collect()
}

/// Ground that covers a seam.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    /// At each end, the corner on one side of the seam and the corner on the other.
    ends: [[Vec3; 2]; 2],
    /// How wide the seam is at most, in metres.
    pub gap: f32,
}

impl Strip {
    /// A level one that laps over a rectangle, at the height of its first corner.
    pub fn over(low: Vec3, high: Vec2) -> Self {
        let corner = |x: f32, z: f32| Vec3::new(x, low.y, z);
        let ends =
            [low.x - LAP, high.x + LAP].map(|x| [corner(x, low.z - LAP), corner(x, high.y + LAP)]);
        Self { ends, gap: GAP }
    }

    pub fn triangles(&self) -> [[Vec3; 3]; 2] {
        let [[a, b], [d, c]] = self.ends;
        [[a, b, c], [a, c, d]]
    }

    /// Over the stretch where two edges face each other across at most a gap and a step.
    fn between(one: &OpenEdge, other: &OpenEdge, step: f32) -> Option<Self> {
        if one.outwards.dot(other.outwards) > -PARALLEL {
            return None;
        }
        let [from, to] = one.ends.map(|end| end.as_dvec3());
        let (along, length) = (to - from).xz().normalize_and_length();
        let across = along.perp() * along.perp_dot(one.outwards.as_dvec2()).signum();
        // The other's ends, as how far along this edge, above it, and out from it they are.
        let [start, end] = other.ends.map(|end| {
            let offset = end.as_dvec3() - from;
            let far = offset.xz().dot(along);
            glam::dvec3(far, offset.y - (to.y - from.y) * far / length, offset.xz().dot(across))
        });
        let within = |parts: [f64; 2], axis: usize, low: f64, high: f64| {
            let change = end[axis] - start[axis];
            if change == 0.0 {
                return (low..=high).contains(&start[axis]).then_some(parts);
            }
            let [a, b] = [low, high].map(|limit| (limit - start[axis]) / change);
            let parts = [parts[0].max(a.min(b)), parts[1].min(a.max(b))];
            (parts[0] < parts[1]).then_some(parts)
        };
        let is_own = one.piece == other.piece;
        let gap = if is_own { one.own_gap } else { GAP };
        let beside = within([0.0, 1.0], 0, 0.0, length)?;
        let near = within(beside, 2, -f64::from(LAP), gap.into())?;
        // A piece's edges close in on each other at each of its sharp corners, which must stay.
        if is_own && near != beside {
            return None;
        }
        let step = f64::from(step + LAP);
        let [first, last] = within(near, 1, -step, step)?.map(|part| start.lerp(end, part));
        let is_flush = one.ends.iter().all(|a| other.ends.iter().any(|b| a.xz() == b.xz()));
        if (last.x - first.x).abs() < 1e-4 || is_flush && first.y == last.y {
            return None;
        }
        // Rounding leaves specks where seams meet, unless they are exact.
        let lap = f64::from(LAP);
        let overrun = if first.z == 0.0 && last.z == 0.0 { 0.0 } else { 0.5 * lap };
        let overrun = overrun * (last.x - first.x).signum();
        let ends = [(first, -overrun), (last, overrun)].map(|(at, overrun)| {
            let middle = from.lerp(to, (at.x + overrun) / length) + glam::DVec3::Y * (0.5 * at.y);
            let out = glam::dvec3(across.x, 0.0, across.y);
            [at.z.min(0.0) - lap, at.z.max(0.0) + lap].map(|far| (middle + out * far).as_vec3())
        });
        Some(Self { ends, gap: first.z.max(last.z) as f32 })
    }
}

/// A strip over each seam, and a patch wherever an open one ends with ground all round it.
pub(crate) fn strips(
    edges: &[OpenEdge],
    step: f32,
    has_ground: impl Fn(Vec3) -> bool,
) -> Vec<Strip> {
    let outlines: Vec<_> = edges.iter().map(|edge| edge.ends.map(Vec3::xz)).collect();
    let pairs = Grid::new(&outlines, GAP, 2 * edges.len() + 64).pairs(&outlines);
    let strips: Vec<Strip> =
        pairs.filter_map(|(a, b)| Strip::between(&edges[a], &edges[b], step)).collect();
    let open = strips.iter().filter(|strip| strip.gap > 0.25 * LAP);
    let ends = open.flat_map(|own| own.ends.map(|end| (end, own.gap)));
    let patches = ends.filter_map(|([left, right], gap)| {
        let (middle, across) =
            (left.midpoint(right), (right - left).with_y(0.0).normalize_or_zero());
        let along = across.cross(Vec3::Y);
        let square = |half: f32| {
            [-along, along].map(|end| [-across, across].map(|side| middle + (end + side) * half))
        };
        let is_inland = square(2.0 * GAP).as_flattened().iter().all(|&corner| has_ground(corner));
        is_inland.then(|| Strip { ends: square(1.25 * GAP), gap })
    });
    strips.iter().copied().chain(patches).collect()
}
