//! A character as a chain of channels, each of which slides or turns everything below it.

use std::ops::Range;

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{Link, RotateOrder, flesh};
use crate::{Action, Character, Placed, Pose, Skeleton};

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
    /// Its link, which for [`Layout::new`] is its joint. `None` is the agent's own transform.
    pub link: Option<usize>,
    /// What it does.
    pub kind: Kind,
    /// 0, 1 or 2 for X, Y or Z.
    pub axis: usize,
    /// Its mean over the character's walks, at which it is held while nobody could tell.
    pub(super) usual: f32,
    /// A fixed turn that comes before it, such as a joint orient.
    pub(super) before: Option<Mat3>,
}

/// A point whose error is bounded: the root, a joint, or a tip of an end joint or a prop.
#[derive(Clone)]
pub(super) struct Node {
    pub parent: usize,
    /// From its parent at rest, with the skeleton's axes.
    pub rest: Vec3,
    /// The same with its parent's own axes, or zero if it slides.
    pub offset: Vec3,
    pub channels: Range<usize>,
    /// Every node below it.
    pub below: Vec<usize>,
    /// The farthest that a node below it can be, but for what slides.
    pub reach: f32,
    /// The foot that it is part of.
    pub foot: Option<usize>,
}

/// The root's three translations and its heading come first among the channels.
pub(super) const ROOT_CHANNELS: usize = 4;

/// What key reduction needs to know of a character.
#[derive(Clone)]
pub struct Layout {
    /// The root, then the links, then the tips.
    pub(super) nodes: Vec<Node>,
    channels: Vec<Channel>,
    pub(super) links: Vec<Link>,
    orders: Vec<RotateOrder>,
    /// The character's, if a link has another parent than its joint has.
    pub(super) rearranged: Option<Skeleton>,
}

impl Layout {
    /// Studies a character. Nothing here depends on a shot, so every export of it agrees.
    pub fn new(character: &Character) -> Self {
        Self::on_rig(character, Link::all(&character.skeleton))
    }

    /// Studies a character that is to be keyed on a rig with these joints.
    pub fn on_rig(character: &Character, links: Vec<Link>) -> Self {
        let sampled = character.sampled();
        let character = sampled.as_ref().unwrap_or(character);
        let (skeleton, rest) = (&character.skeleton, character.skeleton.rest_positions());
        let orders = links.iter().map(|link| link.rotate_order(character)).collect();
        let (nodes, channels) = (Vec::new(), Vec::new());
        let mut layout = Self { nodes, channels, links, orders, rearranged: None };
        let heading = (Kind::Rotate, 1, 0.0, Quat::IDENTITY);
        layout.add(0, Vec3::ZERO, slides(Vec3::ZERO, Quat::IDENTITY).into_iter().chain([heading]));

        let walks = || character.clips.iter().filter(|clip| clip.action == Action::Walk);
        for (index, link) in layout.links.clone().into_iter().enumerate() {
            let (joint, order) = (&skeleton.joints[link.joint], layout.orders[index]);
            let above = link.parent.map(|parent| layout.links[parent].joint);
            let (parent, count) = (link.parent.map_or(0, |parent| parent + 1), rest.len());
            let keys =
                walks().flat_map(|clip| clip.rotations.iter().skip(link.joint).step_by(count));
            let usual = mean(keys.map(|&rotation| order.angles(link.spell(rotation)).into()));
            let turns = |start: Quat| {
                let before = [start.inverse() * link.from, Quat::IDENTITY, Quat::IDENTITY];
                [0, 1, 2].map(|at| (Kind::Rotate, order.axes()[at], usual[at], before[at]))
            };
            let mut offset = joint.offset;
            if above != joint.parent {
                layout.rearranged.get_or_insert_with(|| skeleton.clone());
                offset = rest[link.joint] - above.map_or(Vec3::ZERO, |above| rest[above]);
            } else if link.joint == 0 {
                offset = mean(walks().flat_map(|clip| clip.hips.iter().copied()));
            }
            let start = layout.axes(parent);
            if link.joint == 0 || joint.slides || above != joint.parent {
                let slides = slides(link.along.inverse() * offset, start.inverse() * link.along);
                layout.add(parent, offset, slides.into_iter().chain(turns(link.along)));
            } else {
                layout.add(parent, offset, turns(start));
            }
        }
        layout.add_flesh(character, &rest);
        layout
    }

    /// The same with another rotate order for each link that these poses would bring near gimbal
    /// lock, as a rag-doll's may any. Those that a rig has fixed are kept.
    pub fn suited_to(&self, poses: impl Iterator<Item = Pose>) -> Self {
        let mut rotations = vec![Vec::new(); self.links.len()];
        for pose in poses {
            for ((own, link), local) in
                rotations.iter_mut().zip(&self.links).zip(self.locals(&pose))
            {
                own.push(link.spell(local.rotation));
            }
        }
        let mut layout = self.clone();
        for (index, first) in self.rotations().enumerate() {
            let (old, channels) = (self.orders[index], &mut layout.channels[first..first + 3]);
            let order =
                self.links[index].order.unwrap_or_else(|| old.unless_it_locks(&rotations[index]));
            if order != old {
                let turn = |own: &Channel| Quat::from_axis_angle(Vec3::AXES[own.axis], own.usual);
                let usual = order.angles(channels.iter().map(turn).product());
                for (at, channel) in channels.iter_mut().enumerate() {
                    (channel.axis, channel.usual) = (order.axes()[at], usual[at]);
                }
                layout.orders[index] = order;
            }
        }
        layout
    }

    /// Every channel, with those of one link together.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// A link's rotate order.
    pub fn order(&self, link: usize) -> RotateOrder {
        self.orders[link]
    }

    /// The first of each link's three rotation channels.
    pub(super) fn rotations(&self) -> impl Iterator<Item = usize> {
        self.nodes[1..=self.links.len()].iter().map(|node| node.channels.end - 3)
    }

    /// Each link's place in its parent's space, with the skeleton's axes.
    pub(super) fn locals(&self, pose: &Pose) -> impl Iterator<Item = Placed> {
        let mut places = Vec::new();
        if let Some(skeleton) = &self.rearranged {
            skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        }
        self.links.iter().zip(&self.nodes[1..]).map(move |(link, node)| {
            let Some(&own) = places.get(link.joint) else {
                let position = super::position(pose, link.joint, node.rest);
                return Placed { position, rotation: pose.rotations[link.joint] };
            };
            let Some(above) = link.parent.map(|at| places[self.links[at].joint]) else {
                return own;
            };
            let back = above.rotation.inverse();
            Placed {
                position: back * (own.position - above.position),
                rotation: back * own.rotation,
            }
        })
    }

    /// Each channel's value in a pose, with the root measured from `position` and `heading`. All
    /// lengths are before the agent's size, even the root's.
    pub(super) fn values(&self, pose: &Pose, position: DVec3, heading: f64) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.channels.len());
        values.extend(((pose.root.position - position).as_vec3() / pose.size).to_array());
        values.push((pose.root.heading - heading) as f32);
        for (index, (link, local)) in self.links.iter().zip(self.locals(pose)).enumerate() {
            if self.nodes[index + 1].slides() {
                values.extend((link.along.inverse() * local.position).to_array());
            }
            values.extend(self.orders[index].angles(link.spell(local.rotation)));
        }
        values
    }

    /// The axes that a node leaves its children in, at rest.
    fn axes(&self, node: usize) -> Quat {
        node.checked_sub(1).map_or(Quat::IDENTITY, |link| self.links[link].to)
    }

    /// Adds the tips of end joints and of props, and marks the feet.
    fn add_flesh(&mut self, character: &Character, rest: &[Vec3]) {
        let joints: Vec<usize> = self.links.iter().map(|link| link.joint).collect();
        let node_of = |joint: usize| joints.iter().position(|&own| own == joint).map(|at| at + 1);
        let tips = flesh::tips(character, rest);
        for (node, &joint) in (1..).zip(&joints) {
            if self.nodes[node].below.is_empty() {
                self.add(node, tips[joint], []);
            }
        }
        for (joint, corners) in flesh::corners(character, rest) {
            for (node, corner) in node_of(joint).into_iter().cycle().zip(corners) {
                self.add(node, corner, []);
            }
        }
        for (side, leg) in super::legs(character).enumerate() {
            let Some(ankle) = node_of(leg.ankle) else { continue };
            for node in self.nodes[ankle].below.clone().into_iter().chain([ankle]) {
                self.nodes[node].foot = Some(side);
            }
        }
    }

    fn add(&mut self, parent: usize, rest: Vec3, channels: impl IntoIterator<Item = Wanted>) {
        let (index, first) = (self.nodes.len(), self.channels.len());
        let link = index.checked_sub(1);
        self.channels.extend(channels.into_iter().map(|(kind, axis, usual, before)| {
            let before = (before.xyz().length() > 1e-7).then(|| Mat3::from_quat(before));
            Channel { link, kind, axis, usual, before }
        }));
        let (offset, channels) = (self.axes(parent).inverse() * rest, first..self.channels.len());
        let below = Vec::new();
        let mut node = Node { parent, rest, offset, channels, below, reach: 0.0, foot: None };
        if node.slides() {
            node.offset = Vec3::ZERO;
        }
        self.nodes.push(node);
        let (mut at, mut reach) = (index, 0.0);
        while at > 0 {
            reach += self.nodes[at].offset.length();
            at = self.nodes[at].parent;
            self.nodes[at].below.push(index);
            self.nodes[at].reach = self.nodes[at].reach.max(reach);
        }
    }
}

impl Node {
    /// Whether it has three channels of translation.
    pub fn slides(&self) -> bool {
        self.channels.len() > 3
    }
}

/// A channel's kind, axis and usual value, and the fixed turn that comes before it.
type Wanted = (Kind, usize, f32, Quat);

fn slides(usual: Vec3, before: Quat) -> [Wanted; 3] {
    let before = [before, Quat::IDENTITY, Quat::IDENTITY];
    [0, 1, 2].map(|axis| (Kind::Translate, axis, usual[axis], before[axis]))
}

/// In double precision, so that the mean of a constant is that constant.
fn mean(values: impl Iterator<Item = Vec3>) -> Vec3 {
    let add = |(sum, count), value: Vec3| (sum + value.as_dvec3(), count + 1.0);
    let (sum, count): (DVec3, f64) = values.fold((DVec3::ZERO, 0.0), add);
    (sum / count.max(1.0)).as_vec3()
}
