//! A character as a chain of channels, each of which slides or turns everything below it.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::RotateOrder;
use crate::{Action, Character, Pose};

/// What a channel does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Slides along its axis, in metres.
    Translate,
    /// Turns about its axis, in radians.
    Rotate,
}

/// One number that can be keyed.
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    /// Its joint, or `None` for the agent's own transform.
    pub joint: Option<usize>,
    /// What it does.
    pub kind: Kind,
    /// 0, 1 or 2 for X, Y or Z.
    pub axis: usize,
    /// Its mean over the character's walks, at which it is held while nobody could tell.
    pub(super) usual: f32,
}

/// A point whose error is bounded: the root, a joint, or the tip of the flesh on an end joint.
pub(super) struct Node {
    pub parent: usize,
    pub offset: Vec3,
    pub channels: Range<usize>,
    /// Every node below it.
    pub below: Vec<usize>,
    /// The farthest that a node below it can be.
    pub reach: f32,
    /// The foot that it is part of.
    pub foot: Option<usize>,
}

/// The root's three translations and its heading come first among the channels.
pub(super) const ROOT_CHANNELS: usize = 4;

/// What key reduction needs to know of a character.
pub struct Layout {
    /// The root, then the joints, then the tips.
    pub(super) nodes: Vec<Node>,
    channels: Vec<Channel>,
    orders: Vec<RotateOrder>,
}

impl Layout {
    /// Studies a character. Nothing here depends on a shot, so every export of it agrees.
    pub fn new(character: &Character) -> Self {
        let joints = &character.skeleton.joints;
        let orders = (0..joints.len()).map(|joint| rotate_order(character, joint)).collect();
        let mut layout = Self { nodes: Vec::new(), channels: Vec::new(), orders };
        let slides = |usual: Vec3| [0, 1, 2].map(|axis| (Kind::Translate, axis, usual[axis]));
        let heading = (Kind::Rotate, 1, 0.0);
        layout.add(0, Vec3::ZERO, slides(Vec3::ZERO).into_iter().chain([heading]));

        let walks = || character.clips.iter().filter(|clip| clip.action == Action::Walk);
        for (index, joint) in joints.iter().enumerate() {
            let order = layout.orders[index];
            let keys =
                walks().flat_map(|clip| clip.rotations.iter().skip(index).step_by(joints.len()));
            let usual = mean(keys.map(|&rotation| order.angles(rotation).into()));
            let turns = [0, 1, 2].map(|at| (Kind::Rotate, order.axes()[at], usual[at]));
            if index == 0 {
                let hips = mean(walks().flat_map(|clip| clip.hips.iter().copied()));
                layout.add(0, Vec3::ZERO, slides(hips).into_iter().chain(turns));
            } else {
                layout.add(joint.parent.map_or(0, |parent| parent + 1), joint.offset, turns);
            }
        }
        for (index, rest) in character.skeleton.rest_positions().into_iter().enumerate() {
            if layout.nodes[index + 1].below.is_empty() {
                layout.add(index + 1, tip(character, index, rest), []);
            }
        }
        for (side, leg) in character.rig.legs.iter().enumerate() {
            for node in layout.nodes[leg.ankle + 1].below.clone().into_iter().chain([leg.ankle + 1])
            {
                layout.nodes[node].foot = Some(side);
            }
        }
        layout
    }

    /// Every channel, with those of one joint together.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// A joint's rotate order.
    pub fn order(&self, joint: usize) -> RotateOrder {
        self.orders[joint]
    }

    /// The farthest from the hips that any joint or tip can be.
    pub fn reach(&self) -> f32 {
        self.nodes[1].reach
    }

    /// The first of each joint's three rotation channels.
    pub(super) fn rotations(&self) -> impl Iterator<Item = usize> {
        self.nodes[1..=self.orders.len()].iter().map(|node| node.channels.end - 3)
    }

    /// Each channel's value in a pose, with the root measured from `position` and `heading`.
    pub(super) fn values(&self, pose: &Pose, position: DVec3, heading: f64) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.channels.len());
        values.extend((pose.root.position - position).as_vec3().to_array());
        values.push((pose.root.heading - heading) as f32);
        values.extend(pose.hips.to_array());
        for (order, &rotation) in self.orders.iter().zip(&pose.rotations) {
            values.extend(order.angles(rotation));
        }
        values
    }

    fn add(
        &mut self,
        parent: usize,
        offset: Vec3,
        channels: impl IntoIterator<Item = (Kind, usize, f32)>,
    ) {
        let (index, first) = (self.nodes.len(), self.channels.len());
        let joint = index.checked_sub(1);
        let channel = |(kind, axis, usual)| Channel { joint, kind, axis, usual };
        self.channels.extend(channels.into_iter().map(channel));
        let channels = first..self.channels.len();
        self.nodes.push(Node {
            parent,
            offset,
            channels,
            below: Vec::new(),
            reach: 0.0,
            foot: None,
        });
        let (mut at, mut reach) = (index, 0.0);
        while at > 0 {
            reach += self.nodes[at].offset.length();
            at = self.nodes[at].parent;
            self.nodes[at].below.push(index);
            self.nodes[at].reach = self.nodes[at].reach.max(reach);
        }
    }
}

fn rotate_order(character: &Character, joint: usize) -> RotateOrder {
    // Legs are posed by IK, so their clips say nothing. They swing about X, twist about Y and
    // hardly spread; a knee is a hinge about X.
    if character.rig.legs.iter().any(|leg| [leg.hip, leg.ankle].contains(&joint)) {
        return RotateOrder::Yzx;
    }
    let count = character.skeleton.joints.len();
    let keys =
        character.clips.iter().flat_map(|clip| clip.rotations.iter().skip(joint).step_by(count));
    let acted = character.actions.iter().flat_map(|clip| clip.rotations_of(joint));
    // The gait is most of any shot, so its order stands unless an action comes near to locking it.
    let order = RotateOrder::safest(keys.clone().copied());
    if order.risk(acted.clone()) < 1.35 {
        order
    } else {
        RotateOrder::safest(keys.copied().chain(acted))
    }
}

/// The farthest vertex that mostly follows a joint, from that joint.
fn tip(character: &Character, joint: usize, rest: Vec3) -> Vec3 {
    let vertices = character.wardrobe.vertices();
    let own = vertices.filter(|vertex| {
        std::iter::zip(vertex.joints, vertex.weights)
            .any(|(index, weight)| usize::from(index) == joint && weight >= 0.5)
    });
    own.map(|vertex| vertex.position - rest)
        .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
        .unwrap_or(Vec3::ZERO)
}

fn mean(values: impl Iterator<Item = Vec3>) -> Vec3 {
    let (sum, count) =
        values.fold((Vec3::ZERO, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}
