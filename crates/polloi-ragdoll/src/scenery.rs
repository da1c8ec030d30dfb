//! The ground and the walls.

use glam::Vec3;
use rapier3d::parry::query::Ray;
use rapier3d::parry::shape::SharedShape;

/// All that never moves. A clone shares it.
#[derive(Clone, Debug, Default)]
pub struct Scenery {
    /// The height of an endless floor.
    pub(crate) floor: Option<f32>,
    pub(crate) faces: Option<SharedShape>,
}

impl Scenery {
    /// An endless floor at some height, if there is one, and triangles that are solid from both sides.
    pub fn new(floor: Option<f32>, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let has_area = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).length_squared().is_normal();
        let corners: Vec<Vec3> = triangles.into_iter().filter(has_area).flatten().collect();
        let faces = (0..corners.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
        Self { floor, faces: SharedShape::trimesh(corners, faces).ok() }
    }

    /// Nothing that falls below this lands on anything. None if it is empty.
    pub(crate) fn bottom(&self) -> Option<f32> {
        let faces = self.faces.as_ref().map(|faces| faces.compute_local_aabb().mins.y);
        self.floor.into_iter().chain(faces).reduce(f32::min)
    }

    /// Where a line first crosses a triangle, and the normal on the side that it comes from.
    pub(crate) fn crossing(&self, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3)> {
        let faces = self.faces.as_ref().filter(|_| from != to)?;
        let ray = Ray::new(from, to - from);
        let hit = faces.cast_local_ray_and_get_normal(&ray, 1.0, false)?;
        let normal = if hit.normal.dot(ray.dir) > 0.0 { -hit.normal } else { hit.normal };
        Some((ray.point_at(hit.time_of_impact), normal))
    }

    /// The height of what is under a point, by no more than some metres.
    pub(crate) fn under(&self, point: Vec3, within: f32) -> Option<f32> {
        let face = self.crossing(point, point - Vec3::Y * within).map(|(at, _)| at.y);
        face.or(self.floor.filter(|floor| point.y - floor <= within))
    }
}
