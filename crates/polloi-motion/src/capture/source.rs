//! A take of any file, as a capture.

use glam::{Affine3, Quat, Vec3};

use super::Capture;
use crate::model::{Model, Take};
use crate::{Joint, Placed, Skeleton};

/// A place without its scale.
pub(crate) fn unscaled(matrix: &Affine3) -> Placed {
    let (_, rotation, position) = matrix.to_scale_rotation_translation();
    let rotation =
        glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
    Placed { position, rotation }
}

/// The nodes that make a model's skeleton: its joints, and whatever lies between two of them. A
/// model with no joints has those of its nodes that move, and all below them.
pub(crate) fn joint_nodes(model: &Model) -> Vec<usize> {
    let count = model.nodes.len();
    let mut marked: Vec<bool> = model.nodes.iter().map(|node| node.is_joint).collect();
    let is_jointed = marked.contains(&true);
    for take in model.takes.iter().filter(|_| !is_jointed) {
        for (index, local) in take.locals.iter().enumerate() {
            marked[index % count] |= *local != take.locals[index % count];
        }
    }
    let (mut below, mut above) = (marked.clone(), marked);
    for (index, node) in model.nodes.iter().enumerate() {
        below[index] |= node.parent.is_some_and(|parent| below[parent]);
    }
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            above[parent] |= above[index];
        }
    }
    (0..count).filter(|&node| below[node] && (above[node] || !is_jointed)).collect()
}

/// The skeleton of some nodes, which are in order. `places` has the matrix of every node at rest.
pub(crate) fn skeleton_of(model: &Model, nodes: &[usize], places: &[Affine3]) -> Skeleton {
    let joint = |&node: &usize| {
        let parent = model.nodes[node].parent.and_then(|own| nodes.binary_search(&own).ok());
        let from = parent.map_or(Vec3::ZERO, |parent| places[nodes[parent]].translation);
        let Placed { position, rotation } = unscaled(&places[node]);
        Joint { axes: rotation, ..Joint::new(&model.nodes[node].name, parent, position - from) }
    };
    Skeleton { joints: nodes.iter().map(joint).collect() }
}

impl Capture {
    /// One of a model's takes. Scale is folded into the joints' places.
    pub fn of(model: &Model, take: &Take) -> Self {
        let nodes = joint_nodes(model);
        let skeleton = skeleton_of(model, &nodes, &model.at_rest());
        let mut locals = Vec::with_capacity(nodes.len() * model.frame_count(take));
        for frame in 0..model.frame_count(take) {
            let matrices = model.at(take, frame);
            let places: Vec<Placed> = nodes.iter().map(|&node| unscaled(&matrices[node])).collect();
            locals.extend(skeleton.joints.iter().zip(&places).map(|(joint, &place)| {
                joint.parent.map_or(place, |parent| places[parent].inverse().then(place))
            }));
        }
        Self::new(skeleton, take.frame_time, locals)
    }

    /// A joint in its parent's space, at any time from the first frame to the last.
    pub(crate) fn local(&self, joint: usize, frame: f32) -> Placed {
        let (joints, last) = (self.skeleton.joints.len(), self.frame_count() - 1);
        let [from, to] =
            [0, 1].map(|next| self.locals[(frame as usize + next).min(last) * joints + joint]);
        Placed {
            position: from.position.lerp(to.position, frame.fract()),
            rotation: from.rotation.lerp(to.rotation, frame.fract()),
        }
    }
}
