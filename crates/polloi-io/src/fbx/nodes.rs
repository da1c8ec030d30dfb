//! FBX's nodes and takes, as transforms that simply multiply down the tree.

use glam::{DAffine3, DQuat, DVec3};
use polloi_job::Result;
use polloi_motion::model::{Node, Take, Transform};
use ufbx::{AnimStack, InheritMode, Scene};

use super::vector;
use crate::model::parts::{self, Budget};

/// A scene's nodes but for its root, each after its parent.
pub struct Tree<'a> {
    pub nodes: Vec<&'a ufbx::Node>,
    /// Where each of the scene's nodes is in `nodes`.
    places: Vec<Option<usize>>,
}

/// One node in the world.
#[derive(Clone, Copy)]
struct World {
    /// As FBX has it.
    exact: DAffine3,
    /// Without its own scale.
    unscaled: DAffine3,
    /// The scale that it hands down.
    scale: DVec3,
    /// As the plain transforms have it.
    plain: DAffine3,
}

const ROOT: World = World {
    exact: DAffine3::IDENTITY,
    unscaled: DAffine3::IDENTITY,
    scale: DVec3::ONE,
    plain: DAffine3::IDENTITY,
};

impl<'a> Tree<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut tree = Self { nodes: Vec::new(), places: vec![None; scene.nodes.len()] };
        let children = |node: &'a ufbx::Node| node.children.iter().rev().map(|child| &**child);
        let mut waiting: Vec<_> = children(&scene.root_node).collect();
        while let Some(node) = waiting.pop() {
            tree.places[node.element.typed_id as usize] = Some(tree.nodes.len());
            tree.nodes.push(node);
            waiting.extend(children(node));
        }
        tree
    }

    pub fn place(&self, node: Option<&ufbx::Ref<ufbx::Node>>) -> Option<usize> {
        self.places[node?.element.typed_id as usize]
    }

    pub fn nodes(&self) -> Vec<Node> {
        let rests = self.locals(|node| node.local_transform);
        let node = |(index, (node, rest)): (usize, (&&ufbx::Node, _))| Node {
            name: match &*node.element.name {
                "" => format!("node{index}"),
                name => name.into(),
            },
            parent: self.place(node.parent.as_ref()),
            rest,
            is_joint: node.bone.is_some(),
        };
        self.nodes.iter().zip(rests).enumerate().map(node).collect()
    }

    /// A stack over its own span, or `None` if it has no keys.
    pub fn take(&self, stack: &AnimStack, rate: f64, budget: &mut Budget) -> Result<Option<Take>> {
        let values = stack.layers.iter().flat_map(|layer| layer.anim_values.iter());
        let curves = values.flat_map(|value| value.curves.iter().flatten());
        let spans = curves
            .filter_map(|own| Some((own.keyframes.first()?.time, own.keyframes.last()?.time)));
        let Some(keyed) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Ok(None);
        };
        let (start, end) = match (stack.time_begin, stack.time_end) {
            (start, end) if start < end => (start, end),
            _ => keyed,
        };
        let rate = if (1.0..=10_000.0).contains(&rate) { rate } else { 30.0 };
        let name = stack.element.name.to_string();
        let frames = ((end - start) * rate).round().max(0.0) + 1.0;
        let mut locals = Vec::new();
        for frame in 0..budget.take(&name, frames, self.nodes.len())? {
            let time = start + frame as f64 / rate;
            locals.extend(self.locals(|node| ufbx::evaluate_transform(&stack.anim, node, time)));
        }
        Ok(Some(Take { name, frame_time: rate.recip(), locals }))
    }

    /// An FBX node may ignore its parent's scale, as Maya's joints do, or take it along its own
    /// axes. Such a node gets the plain transform that puts it in the same place.
    fn locals(&self, local: impl Fn(&ufbx::Node) -> ufbx::Transform) -> Vec<Transform> {
        let (mut worlds, mut locals) = (Vec::<World>::new(), Vec::new());
        for node in &self.nodes {
            let above = |other: Option<_>| {
                self.place(other).and_then(|at| worlds.get(at)).copied().unwrap_or(ROOT)
            };
            let (parent, own) = (above(node.parent.as_ref()), local(node));
            let rotation =
                DQuat::from_xyzw(own.rotation.x, own.rotation.y, own.rotation.z, own.rotation.w);
            let (translation, scale) = (vector(own.translation), vector(own.scale));
            let (base, moved, handed) = match node.inherit_mode {
                InheritMode::Normal => (parent.exact, translation, scale),
                _ => {
                    let inherited = above(node.inherit_scale_node.as_ref()).scale;
                    (parent.unscaled, translation * parent.scale, scale * inherited)
                }
            };
            let unscaled = base * DAffine3::from_rotation_translation(rotation, moved);
            let exact = unscaled * DAffine3::from_scale(handed);
            let mut kept = Transform {
                translation: translation.as_vec3(),
                rotation: rotation.as_quat(),
                scale: scale.as_vec3(),
            };
            let mut plain = parent.plain
                * DAffine3::from_rotation_translation(rotation, translation)
                * DAffine3::from_scale(scale);
            if !plain.abs_diff_eq(exact, 1e-9) && parent.plain.matrix3.determinant() != 0.0 {
                kept = parts::decompose(parent.plain.inverse() * exact);
                plain = parent.plain * kept.matrix().as_daffine3();
            }
            worlds.push(World { exact, unscaled, scale: handed, plain });
            locals.push(kept);
        }
        locals
    }
}
