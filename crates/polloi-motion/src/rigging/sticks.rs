//! A plain body for a skeleton that has no mesh.

use glam::Vec3;

use crate::{Body, Material, Skeleton, Vertex, Wardrobe};

/// A stick for each bone below the joint `top`, and a block for any `head`.
pub(super) fn wardrobe(skeleton: &Skeleton, top: usize, head: Option<usize>) -> Wardrobe {
    let rest = skeleton.rest_positions();
    let span = rest.iter().map(|at| at.distance(rest[top])).fold(0.01, f32::max);
    let mut body = Body::default();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        if let Some(parent) = joint.parent.filter(|&at| skeleton.is_within(at, top)) {
            let radius = (0.3 * joint.offset.length()).min(0.05 * span);
            stick(&mut body, parent, [rest[parent], rest[index]], radius);
        }
    }
    if let Some(head) = head {
        stick(&mut body, head, [rest[head] + Vec3::Y * 0.2 * span, rest[head]], 0.11 * span);
    }
    body.materials = vec![0; body.triangles.len()];
    let mut wardrobe = Wardrobe { tinted: Some(0), ..Wardrobe::default() };
    wardrobe.materials.push(Material::plain("sticks", Vec3::new(0.8, 0.7, 0.55)));
    wardrobe.add_piece("sticks", None, body, skeleton);
    wardrobe
}

/// Adds four sides that taper from one end to the other.
fn stick(body: &mut Body, joint: usize, [from, to]: [Vec3; 2], radius: f32) {
    let Some(way) = (to - from).try_normalize() else { return };
    let (across, deep) = way.any_orthonormal_pair();
    let first = body.vertices.len() as u32;
    body.vertices.extend([(from, radius), (to, 0.7 * radius)].into_iter().flat_map(
        |(end, radius)| {
            [across, deep, -across, -deep].map(|out| Vertex {
                position: end + out * radius,
                joints: [joint as u16, 0, 0, 0],
                weights: [1.0, 0.0, 0.0, 0.0],
            })
        },
    ));
    let sides = (0..4).flat_map(|side| {
        let next = (side + 1) % 4;
        [[side, next, next + 4], [side, next + 4, side + 4]]
    });
    let triangles = sides.chain([[0, 2, 1], [0, 3, 2], [4, 5, 6], [4, 6, 7]]);
    body.triangles.extend(triangles.map(|corners| corners.map(|at| first + at)));
}
