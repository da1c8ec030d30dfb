//! How a rig spells each joint's motion.

use glam::{Quat, Vec3};

use super::RotateOrder;
use crate::{Character, Skeleton};

/// A joint of the rig that is keyed. Axes are those that it has at rest, in the skeleton's space.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The character's joint that it follows.
    pub joint: usize,
    /// The index of an earlier link. One with none hangs from the agent's root.
    pub parent: Option<usize>,
    /// The axes along which it is translated.
    pub along: Quat,
    /// The axes that its rotation starts from.
    pub from: Quat,
    /// The axes that its rotation ends at. If they are `from`, its rotation is zero at rest.
    pub to: Quat,
    /// With none, the safest for the character's clips.
    pub order: Option<RotateOrder>,
}

impl Link {
    /// Each joint of a skeleton, with its own axes as its joint orient.
    pub(super) fn all(skeleton: &Skeleton) -> Vec<Self> {
        let joints = &skeleton.joints;
        let link = |joint: usize| {
            let (parent, axes) = (joints[joint].parent, joints[joint].axes);
            let along = parent.map_or(Quat::IDENTITY, |parent| joints[parent].axes);
            Self { joint, parent, along, from: axes, to: axes, order: None }
        };
        (0..joints.len()).map(link).collect()
    }

    /// What its rotation channels hold, given its turn from rest in its parent's space.
    pub(super) fn spell(&self, rotation: Quat) -> Quat {
        self.from.inverse() * rotation * self.to
    }

    pub(super) fn rotate_order(&self, character: &Character) -> RotateOrder {
        if let Some(order) = self.order {
            return order;
        }
        // Legs are posed by IK, so their clips say nothing. They swing about X, twist about Y and
        // hardly spread; a knee is a hinge about X.
        for leg in super::legs(character) {
            if [leg.hip, leg.ankle].contains(&self.joint) {
                return self.nearest(RotateOrder::Yzx);
            } else if leg.knee == self.joint {
                return self.nearest(RotateOrder::Xyz);
            }
        }
        let count = character.skeleton.joints.len();
        let clips = character.clips.iter();
        let keys = clips.flat_map(|clip| clip.rotations.iter().skip(self.joint).step_by(count));
        let keys = keys.map(|&rotation| self.spell(rotation));
        let acted = character.actions.iter().flat_map(|clip| clip.rotations_of(self.joint));
        let acted = acted.map(|rotation| self.spell(rotation));
        // The gait is most of any shot, so its order stands unless an action comes near to locking it.
        let order = RotateOrder::safest(keys.clone());
        if order.risk(acted.clone()) < 1.35 {
            order
        } else {
            RotateOrder::safest(keys.chain(acted))
        }
    }

    /// The order about its own axes that is most like `wanted` about the skeleton's.
    fn nearest(&self, wanted: RotateOrder) -> RotateOrder {
        let likeness = |order: &RotateOrder| -> f32 {
            let pairs = std::iter::zip(order.axes(), wanted.axes());
            pairs.map(|(own, wanted)| (self.from * Vec3::AXES[own])[wanted].abs()).sum()
        };
        let orders = RotateOrder::ALL.into_iter();
        orders.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(wanted)
    }
}
