//! A plain body for a skeleton that has no mesh.

use glam::Vec3;

use crate::{Body, Material, Skeleton, Vertex, Wardrobe};

/// A four-sided stick for each bone below `top`, which is a joint's index.
pub(super) fn wardrobe(skeleton: &Skeleton, top: usize) -> Wardrobe {
    let rest = skeleton.rest_positions();
    let span = rest.iter().map(|at| at.distance(rest[top])).fold(0.01, f32::max);
    let mut body = Body::default();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let Some(parent) = joint.parent.filter(|&at| skeleton.is_within(at, top)) else { continue };
        let Some(way) = joint.offset.try_normalize() else { continue };
        let radius = (0.25 * joint.offset.length()).min(0.04 * span);
        let (across, deep) = way.any_orthonormal_pair();
        let ring = [across, deep, -across, -deep].map(|out| out * radius);
        let ends = [(rest[parent], 1.0), (rest[index], 0.7)];
        let first = body.vertices.len() as u32;
        body.vertices.extend(ends.into_iter().flat_map(|(end, taper)| {
            ring.map(|out| Vertex {
                position: end + out * taper,
                joints: [parent as u16, 0, 0, 0],
                weights: [1.0, 0.0, 0.0, 0.0],
            })
        }));
        let sides = (0..4).flat_map(|side| {
            let next = (side + 1) % 4;
            [[side, next, next + 4], [side, next + 4, side + 4]]
        });
        let triangles = sides.chain([[0, 2, 1], [0, 3, 2], [4, 5, 6], [4, 6, 7]]);
        body.triangles.extend(triangles.map(|corners| corners.map(|at| first + at)));
    }
    body.materials = vec![0; body.triangles.len()];
    let mut wardrobe = Wardrobe { tinted: Some(0), ..Wardrobe::default() };
    wardrobe.materials.push(Material::plain("sticks", Vec3::new(0.8, 0.7, 0.55)));
    wardrobe.add_piece("sticks", None, body, skeleton);
    wardrobe
}
