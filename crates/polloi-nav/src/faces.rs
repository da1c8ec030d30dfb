//! A volume's surface as triangles, to draw or to export.

use std::f32::consts::PI;

use glam::{Mat3, Vec2, Vec3};

use crate::{Primitive, Volume};

/// Rows of a ball's triangles from pole to pole. It has twice as many round its waist.
const ROWS: usize = 16;

/// A point, and the surface's normal there.
type Corner = (Vec3, Vec3);

impl Volume {
    /// Its triangles, anticlockwise from outside. Each corner has its unit normal.
    pub fn faces(&self) -> Vec<[(Vec3, Vec3); 3]> {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        // The inverse transpose but for its scale, which serves for a shape that is flat as well.
        let for_normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let placed = |(point, normal): Corner| {
            (self.centre + self.axes * point, (for_normals * normal).normalize_or(Vec3::Y))
        };
        let quads = match &self.primitive {
            Primitive::Cube => cube(),
            Primitive::Ball => rounded(0.0),
            Primitive::Capsule(straight) => rounded(*straight),
            Primitive::Faceted(solid) => {
                let is_mirrored = self.axes.determinant() < 0.0;
                let face = |&[a, b, c]: &[u32; 3]| {
                    let [a, b, c] = if is_mirrored { [a, c, b] } else { [a, b, c] }
                        .map(|at| self.centre + self.axes * solid.corners()[at as usize]);
                    let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
                    [a, b, c].map(|point| (point, normal))
                };
                return solid.triangles().iter().map(face).collect();
            }
        };
        let halves = |[a, b, c, d]: [Corner; 4]| [[a, b, c], [a, c, d]].map(|own| own.map(placed));
        quads.into_iter().flat_map(halves).collect()
    }
}

fn cube() -> Vec<[Corner; 4]> {
    let side = |(axis, side): (usize, f32)| {
        let [out, a, b] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
        let (out, a) = (out * side, a * side);
        [-a - b, a - b, a + b, b - a].map(|corner| (out + corner, out))
    };
    (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).map(side).collect()
}

/// A ball, with a tube between its halves that takes up the share `straight`.
fn rounded(straight: f32) -> Vec<[Corner; 4]> {
    let (tube, cap) = (usize::from(straight > 0.0), Vec3::ONE.with_y(1.0 - straight));
    let point = |(row, column): (usize, usize)| {
        let (row, end) = if row > ROWS / 2 { (row - tube, -straight) } else { (row, straight) };
        let [down, round] = [row, column].map(|at| Vec2::from_angle(PI * at as f32 / ROWS as f32));
        let point = Vec3::new(round.y * down.y, down.x, round.x * down.y);
        (point * cap + Vec3::Y * end, point / cap)
    };
    let quad = |(row, column): (usize, usize)| {
        let next = (column + 1) % (2 * ROWS);
        [(row, column), (row + 1, column), (row + 1, next), (row, next)].map(point)
    };
    (0..ROWS + tube).flat_map(|row| (0..2 * ROWS).map(move |at| (row, at))).map(quad).collect()
}
