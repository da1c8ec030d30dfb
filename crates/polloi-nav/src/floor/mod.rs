//! All that is walkable, as one coarse triangulation in plan over every storey.

mod blocks;
mod build;
mod cells;
mod coarsen;
mod fabric;
mod fences;
mod places;
mod plan;
mod relief;
mod sheets;
mod storeys;
mod weld;

use glam::{DVec2, Vec2, Vec3};

pub use places::{Place, Side, Walked};
pub use storeys::Storeys;

use crate::grid::Grid;
use crate::{Ground, Limits, Mesh, Surface, triangulate};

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
    /// The walls' corners. Between them, only [`Self::point`] has the true heights.
    pub points: Vec<Vec3>,
    /// The triangles.
    pub faces: Vec<Face>,
    grid: Grid,
    relief: relief::Relief,
}

impl Floor {
    /// Finds what is walkable. [`Ground::floor`] does so once, and keeps it.
    pub fn new(ground: &Ground) -> Self {
        if ground.is_endless() {
            return Self::rectangle(Vec2::splat(-ENDLESS), Vec2::splat(ENDLESS));
        }
        build::floor(ground)
    }

    /// An outline less its holes, at height 0. They may wind either way, and touch or cross.
    pub fn flat(outline: &[DVec2], holes: &[Vec<DVec2>]) -> Self {
        let (points, triangles) = triangulate(outline, holes);
        let points = points.iter().map(|at| Vec3::new(at.x as f32, 0.0, at.y as f32)).collect();
        Self::new(&Ground::new(&[Surface::Mesh(Mesh { points, triangles })], Limits::default()))
    }

    /// A rectangle at height 0, to stand for an endless ground.
    pub fn rectangle(min: Vec2, max: Vec2) -> Self {
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        Self::flat(&corners.map(|corner| corner.as_dvec2()), &[])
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
