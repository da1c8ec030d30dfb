//! Whether any ground lies over other ground.

use glam::{Vec3, Vec3Swizzles};

use crate::{Ground, Surface};

/// Metres between the points at which a face's sides are tried.
const SPACING: f32 = 1.0;
/// The most points tried on one side.
const MOST: usize = 256;

impl Ground {
    /// Whether the ground, which was made of these surfaces, has room anywhere to walk under itself.
    pub fn has_storeys(&self, surfaces: &[Surface]) -> bool {
        let apart = self.limits().headroom;
        let is_stacked = |at: Vec3| {
            let lowest = self.above(at.with_y(f32::MIN));
            lowest.is_some_and(|lowest| self.above(at.with_y(lowest + apart)).is_some())
        };
        // Where two faces overlap in plan, a side of one passes over the other.
        let is_over = |[a, b, c]: [Vec3; 3]| {
            let centre = (a + b + c) / 3.0;
            let along = |(from, to): (Vec3, Vec3)| {
                let count = ((from.xz().distance(to.xz()) / SPACING) as usize).min(MOST);
                (0..count).map(move |index| from.lerp(to, (index as f32 + 0.5) / count as f32))
            };
            let mut sides = [(a, b), (b, c), (c, a)].into_iter().flat_map(along);
            is_stacked(centre) || sides.any(|at| is_stacked(at.move_towards(centre, 0.05)))
        };
        let maps = surfaces.iter().filter(|surface| matches!(surface, Surface::HeightMap(_)));
        maps.count() > 1 || surfaces.iter().flat_map(Surface::mesh_faces).any(is_over)
    }
}
