//! A shot's shapes as triangles to draw, and their shadows.

use glam::Vec3;
use polloi_crowd::Crowd;
use polloi_job::Result;

use crate::terrain::{Cover, Face};

/// A triangle of shadow on the level of the ground under its shape.
pub struct Shadow {
    /// From the shot's origin.
    pub corners: [Vec3; 3],
    /// How far from that level the ground may be, and still be shaded.
    pub reach: f32,
}

/// The shapes at a frame.
pub fn at(crowd: &Crowd, frame: i32, sun: Vec3) -> Result<(Vec<Face>, Vec<Shadow>)> {
    let (shot, mut faces, mut shadows) = (crowd.shot(), Vec::new(), Vec::new());
    for (shape, pose) in shot.shapes.iter().zip(crowd.shape_poses(frame.into())?) {
        let (volume, first) = (shape.volume_at(pose), faces.len());
        faces.extend(volume.faces().into_iter().map(|face| Face {
            corners: face.map(|corner| corner.0),
            normals: face.map(|corner| corner.1),
            cover: Cover::Shape,
        }));
        let half = volume.half_size();
        let Some(floor) = crowd.ground().nearest(volume.centre - Vec3::Y * half.y) else {
            continue;
        };
        let lit = faces[first..].iter().filter(|face| {
            face.normals.iter().any(|normal| normal.dot(sun) > 0.0)
                && face.corners.iter().any(|corner| corner.y > floor)
        });
        shadows.extend(lit.map(|face| Shadow {
            corners:
                face.corners.map(|at| (at - sun * ((at.y - floor).max(0.0) / sun.y)).with_y(floor)),
            reach: 1.0 + half.max_element(),
        }));
    }
    Ok((faces, shadows))
}
