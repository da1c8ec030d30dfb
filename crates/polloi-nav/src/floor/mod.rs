//! All that is walkable, as one coarse triangulation in plan over every storey.

mod places;
mod storeys;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

pub use places::{Place, Side, Walked};
pub use storeys::Storeys;

use crate::grid::Grid;
use crate::{Ground, shell_of, triangulate};

/// What is across a side of a [`Face`] where the floor ends.
pub const WALL: u32 = u32::MAX;
/// How far an endless ground's floor reaches from the origin, in metres.
const ENDLESS: f32 = 1e4;

/// One triangle of a [`Floor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    /// Indices of points, in the order that gives a positive `perp_dot` in X and Z.
    pub corners: [u32; 3],
    /// The face beyond the side from `corners[i]` to `corners[(i + 1) % 3]`, or [`WALL`].
    pub across: [u32; 3],
    /// No two faces of one layer overlap in plan.
    pub layer: u32,
}

/// A manifold triangulation of the walkable ground. The faces round a point are one fan, so where
/// two walls only touch, each side has a point of its own.
#[derive(Default)]
pub struct Floor {
    /// The faces' corners.
    pub points: Vec<Vec3>,
    /// The triangles.
    pub faces: Vec<Face>,
    grid: Grid,
}

impl Floor {
    /// Finds what is walkable.
    pub fn new(ground: &Ground) -> Self {
        if ground.is_endless() {
            return Self::rectangle(Vec2::splat(-ENDLESS), Vec2::splat(ENDLESS));
        }
        let mut points = ground.triangles.as_flattened().to_vec();
        points.sort_by_key(|&point| crate::walls::name(point));
        points.dedup();
        let index = |at| {
            let name = crate::walls::name;
            points.partition_point(|&point| name(point) < name(at)) as u32
        };
        let faces: Vec<_> = ground.triangles.iter().map(|face| (face.map(index), 0)).collect();
        Self::joined(&points, &faces)
    }

    /// An outline less its holes, at height 0. They may wind either way, and touch or cross.
    pub fn flat(outline: &[DVec2], holes: &[Vec<DVec2>]) -> Self {
        let (points, triangles) = triangulate(outline, holes);
        let points: Vec<_> =
            points.iter().map(|at| Vec3::new(at.x as f32, 0.0, at.y as f32)).collect();
        let faces: Vec<_> = triangles.into_iter().map(|corners| (corners, 0)).collect();
        Self::joined(&points, &faces)
    }

    /// A rectangle at height 0, to stand for an endless ground.
    pub fn rectangle(min: Vec2, max: Vec2) -> Self {
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        Self::flat(&corners.map(|corner| corner.as_dvec2()), &[])
    }

    /// Joins triangles, each with its layer, wherever two share a side.
    fn joined(points: &[Vec3], triangles: &[([u32; 3], u32)]) -> Self {
        let face = |&([a, b, c], layer): &([u32; 3], u32)| {
            let [p, q, r] = [a, b, c].map(|at| points[at as usize].xz().as_dvec2());
            let corners = if (q - p).perp_dot(r - p) < 0.0 { [a, c, b] } else { [a, b, c] };
            Face { corners, across: [WALL; 3], layer }
        };
        let mut faces: Vec<Face> = triangles.iter().map(face).collect();
        let mut sides = Vec::with_capacity(3 * faces.len());
        for (index, face) in faces.iter().enumerate() {
            for side in 0..3 {
                let (from, to) = (face.corners[side], face.corners[(side + 1) % 3]);
                sides.push(([from.min(to), from.max(to)], from < to, index, side));
            }
        }
        sides.sort_unstable();
        let mut fans: Vec<usize> = (0..3 * faces.len()).collect();
        for same in sides.chunk_by(|a, b| a.0 == b.0) {
            if let &[(_, false, one, near), (_, true, other, far)] = same {
                faces[one].across[near] = other as u32;
                faces[other].across[far] = one as u32;
                for (own, theirs) in [(near, (far + 1) % 3), ((near + 1) % 3, far)] {
                    let fan = shell_of(&mut fans, 3 * one + own);
                    fans[fan] = shell_of(&mut fans, 3 * other + theirs);
                }
            }
        }
        let (mut numbers, mut own) = (vec![u32::MAX; fans.len()], Vec::new());
        for (index, corner) in faces.iter_mut().flat_map(|face| &mut face.corners).enumerate() {
            let number = &mut numbers[shell_of(&mut fans, index)];
            if *number == u32::MAX {
                *number = own.len() as u32;
                own.push(points[*corner as usize]);
            }
            *corner = *number;
        }
        let outlines: Vec<_> =
            faces.iter().map(|face| face.corners.map(|at| own[at as usize].xz())).collect();
        Self { grid: Grid::new(&outlines, 1e-3, 2 * outlines.len() + 64), points: own, faces }
    }

    /// A face's corners.
    #[inline]
    pub fn corners(&self, face: u32) -> [Vec3; 3] {
        self.faces[face as usize].corners.map(|corner| self.points[corner as usize])
    }

    /// The ends of a side. Its face is towards the `perp` of the way from the first to the second.
    #[inline]
    pub fn ends(&self, Side { face, index }: Side) -> [Vec3; 2] {
        let corners = self.corners(face);
        [corners[index], corners[(index + 1) % 3]]
    }

    /// Every side that is a wall.
    pub fn walls(&self) -> impl Iterator<Item = Side> {
        self.faces.iter().zip(0..).flat_map(|(own, face)| {
            (0..3).filter(|&index| own.across[index] == WALL).map(move |index| Side { face, index })
        })
    }
}
