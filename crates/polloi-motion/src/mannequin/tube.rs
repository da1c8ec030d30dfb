//! Tubes lofted through elliptical rings, at three levels of detail.

use std::f32::consts::TAU;

use glam::Vec3;

use super::colors::Fabric;
use crate::{Body, Vertex};

/// For each level: the sides of a tube, and how far it strays from the finest, in metres.
pub(super) const LEVELS: [(usize, f32); 3] = [(14, 0.0), (7, 0.02), (4, 0.06)];

/// One ring of a tube: the coarsest level that keeps it; its place along the tube; its centre and
/// radii across the tube; two joints and the weight of the second; and the material that follows.
pub(super) type Ring = (usize, f32, [f32; 2], [f32; 2], (usize, usize, f32), Fabric);

/// The axis along a tube and the two across it.
pub(super) type Axes = [Vec3; 3];
pub(super) const UPRIGHT: Axes = [Vec3::Y, Vec3::X, Vec3::Z];
pub(super) const SIDEWAYS: Axes = [Vec3::X, Vec3::Y, Vec3::Z];
pub(super) const FORWARDS: Axes = [Vec3::Z, Vec3::X, Vec3::Y];

/// Adds a closed tube. A `mirror` of -1 puts it on the right side.
pub(super) fn loft(body: &mut Body, level: usize, rings: &[Ring], axes: Axes, mirror: f32) {
    let finest = rings;
    let rings: Vec<&Ring> = rings.iter().filter(|ring| ring.0 >= level).collect();
    let (sides, first) = (LEVELS[level].0, body.vertices.len());
    let [along, across, deep] = axes.map(|axis| axis * Vec3::new(mirror, 1.0, 1.0));
    // A polygon of few sides swells, so that it looks as wide as the ellipse that it stands for.
    let swell = 1.0 + 2.0 / (sides * sides) as f32;
    for &&(_, place, centre, radii, (joint, other, weight), _) in &rings {
        body.vertices.extend((0..sides).map(|side| {
            let (sine, cosine) = libm::sincosf(TAU * (side as f32 + 0.5) / sides as f32);
            let position = along * place
                + across * (centre[0] + radii[0] * swell * sine)
                + deep * (centre[1] + radii[1] * swell * cosine);
            let other = if weight > 0.0 { other } else { 0 };
            Vertex {
                position: position.with_y(position.y.max(0.0)),
                joints: [joint as u16, other as u16, 0, 0],
                weights: [1.0 - weight, weight, 0.0, 0.0],
            }
        }));
    }
    let flipped = deep.cross(across).dot(along) < 0.0;
    let mut add = |corners: [(usize, usize); 3], material: Fabric| {
        let [a, b, c] = corners.map(|(ring, side)| (first + ring * sides + side % sides) as u32);
        body.triangles.push(if flipped { [a, c, b] } else { [a, b, c] });
        body.materials.push(material as u16);
    };
    let Some(last) = rings.len().checked_sub(1) else { return };
    for (ring, side) in (0..last).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        // A span that skips rings looks like the finest body at its middle.
        let middle = rings[ring].1.midpoint(rings[ring + 1].1);
        let material = finest[finest.partition_point(|ring| ring.1 <= middle) - 1].5;
        add([(ring, side), (ring, side + 1), (ring + 1, side + 1)], material);
        add([(ring, side), (ring + 1, side + 1), (ring + 1, side)], material);
    }
    for side in 2..sides {
        add([(0, 0), (0, side), (0, side - 1)], rings[0].5);
        add([(last, 0), (last, side - 1), (last, side)], rings[last].5);
    }
}
