//! The pose in which a model's skin was bound, which need not be the one that it was saved in.

use glam::{Affine3, Mat3, Quat, Vec3};

use crate::capture::landmarks::{ANKLE, COUNT, HEAD, HIP, KNEE};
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

/// Every node in the world, in the pose in which a biped with no skin stands straightest. Its file
/// may be saved in mid-leap, or with every bone along one axis. `nodes` are those of its landmarks.
pub(super) fn standing(model: &Model, nodes: &[usize; COUNT]) -> Vec<Affine3> {
    let straightness = |places: &Vec<Affine3>| {
        let at = |landmark: usize| places[nodes[landmark]].translation;
        let up = model.up.unwrap_or_else(|| nearest_axis(at(HEAD) - at(ANKLE[0])));
        let legs = [0, 1]
            .into_iter()
            .flat_map(|side| [(HIP[side], KNEE[side]), (KNEE[side], ANKLE[side])]);
        let bones = legs.chain([(HEAD, HIP[0]), (HEAD, HIP[1])]);
        bones.map(|(from, to)| (at(from) - at(to)).normalize_or_zero().dot(up)).sum::<f32>() / 6.0
    };
    let saved = model.at_rest();
    if straightness(&saved) > 0.93 {
        return saved;
    }
    let frames = model.takes.iter().flat_map(|take| {
        let count = model.frame_count(take);
        (0..count).step_by(count / 200 + 1).map(move |frame| model.at(take, frame))
    });
    frames
        .chain([saved])
        .max_by(|a, b| straightness(a).total_cmp(&straightness(b)))
        .unwrap_or_default()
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
