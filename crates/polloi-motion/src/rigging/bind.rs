//! The pose in which a model's skin was bound, which need not be the one that it was saved in.

use glam::{Affine3, Mat3, Quat, Vec3};

use crate::capture::source::unscaled;
use crate::model::Model;

/// The axis, either way along it, that is nearest to a direction.
pub(super) fn nearest_axis(way: Vec3) -> Vec3 {
    let axis = way.abs().max_position();
    Vec3::AXES[axis] * way[axis].signum()
}

/// Every node in the world, with each joint of a skin where that was bound.
pub(super) fn pose(model: &Model) -> Vec<Affine3> {
    let saved = model.at_rest();
    let mut bound: Vec<Option<Affine3>> = vec![None; saved.len()];
    let mut skins: Vec<_> = model.meshes.iter().filter(|mesh| !mesh.binds.is_empty()).collect();
    skins.sort_by_key(|mesh| std::cmp::Reverse(mesh.binds.len()));
    for mesh in skins {
        let binds = || mesh.binds.iter().filter(|bind| bind.1.inverse().is_finite());
        let known = binds().find_map(|(node, bind)| Some(bound[*node]? * *bind));
        let Some((top, bind)) = binds().min_by_key(|bind| bind.0) else { continue };
        let space = saved[*top] * *bind;
        let is_saved_bound =
            binds().all(|(node, bind)| is_alike(&(saved[*node] * *bind), &space, 0.02));
        let space = known.unwrap_or(match () {
            () if is_saved_bound => space,
            () if is_alike(&saved[mesh.node], &space, 0.7) => saved[mesh.node],
            () => squared(&space),
        });
        for (node, bind) in binds() {
            bound[*node].get_or_insert(space * bind.inverse());
        }
    }
    let mut places: Vec<Affine3> = Vec::with_capacity(saved.len());
    for (node, bound) in model.nodes.iter().zip(bound) {
        let parent = node.parent.map_or(Affine3::IDENTITY, |parent| places[parent]);
        places.push(bound.unwrap_or(parent * node.rest.matrix()));
    }
    places
}

/// Whether two matrices turn and scale alike, to within a part of their size.
fn is_alike(one: &Affine3, other: &Affine3, part: f32) -> bool {
    (0..3).all(|axis| {
        let [one, other] = [one, other].map(|own| own.matrix3.col(axis));
        one.distance(other) <= part * other.length()
    })
}

/// A mesh's space without the tilt that it takes from a posed joint.
fn squared(space: &Affine3) -> Affine3 {
    let rotation = unscaled(space).rotation;
    let up = nearest_axis(rotation * Vec3::Y);
    let left = nearest_axis((rotation * Vec3::X).reject_from_normalized(up));
    let square = Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up)));
    let untilted = Mat3::from_quat(square * rotation.inverse()) * space.matrix3;
    Affine3::from_mat3_translation(untilted, space.translation)
}
