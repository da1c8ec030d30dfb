//! A shot's shapes as triangles to draw, and their shadows.

use std::f32::consts::PI;

use glam::{Mat3, Vec3};
use polloi_crowd::Crowd;
use polloi_job::Result;
use polloi_nav::{Primitive, Volume};

use crate::terrain::{Cover, Face};

/// Rows of a ball's triangles from pole to pole. It has twice as many round its waist.
const ROWS: usize = 16;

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
        add_faces(&volume, &mut faces);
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

fn add_faces(volume: &Volume, faces: &mut Vec<Face>) {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = volume.axes;
    // The inverse transpose but for its scale, which serves for a shape that is flat as well.
    let for_normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    // Corners and normals of the primitive, anticlockwise from outside.
    let mut quad = |quad: [(Vec3, Vec3); 4]| {
        faces.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| Face {
            corners: triangle.map(|at| volume.centre + volume.axes * quad[at].0),
            normals: triangle.map(|at| (for_normals * quad[at].1).normalize_or(Vec3::Y)),
            cover: Cover::Shape,
        }));
    };
    match &volume.primitive {
        Primitive::Cube => {
            for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let [out, a, b] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
                let (out, a) = (out * side, a * side);
                quad([-a - b, a - b, a + b, b - a].map(|corner| (out + corner, out)));
            }
        }
        Primitive::Ball => rounded(0.0, quad),
        Primitive::Capsule(straight) => rounded(*straight, quad),
        Primitive::Faceted(solid) => {
            let is_mirrored = volume.axes.determinant() < 0.0;
            faces.extend(solid.triangles().iter().map(|&[a, b, c]| {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] }
                    .map(|at| volume.centre + volume.axes * solid.corners()[at as usize]);
                let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
                Face { corners, normals: [normal.normalize_or(Vec3::Y); 3], cover: Cover::Shape }
            }));
        }
    }
}

/// The quads of a ball, with a tube between its halves that takes up the share `straight`.
fn rounded(straight: f32, mut quad: impl FnMut([(Vec3, Vec3); 4])) {
    let (tube, cap) = (usize::from(straight > 0.0), Vec3::ONE.with_y(1.0 - straight));
    let point = |(row, column): (usize, usize)| {
        let (row, end) = if row > ROWS / 2 { (row - tube, -straight) } else { (row, straight) };
        let [(width, height), (x, z)] =
            [row, column].map(|part| libm::sincosf(PI * part as f32 / ROWS as f32));
        let point = Vec3::new(x * width, height, z * width);
        (point * cap + Vec3::Y * end, point / cap)
    };
    for (row, column) in (0..ROWS + tube).flat_map(|row| (0..2 * ROWS).map(move |at| (row, at))) {
        let next = (column + 1) % (2 * ROWS);
        quad([(row, column), (row + 1, column), (row + 1, next), (row, next)].map(point));
    }
}
