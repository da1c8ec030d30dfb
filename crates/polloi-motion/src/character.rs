//! A character as plain data: its skeleton, its wardrobe and its clips.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Action, ActionClip, Clip, Puppet, Wardrobe};

/// Everything needed to pose and draw one kind of agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    /// The joints. The first is the hips, or a root that they hang from.
    pub skeleton: Skeleton,
    /// Which joint does what.
    pub rig: Rig,
    /// Its meshes and materials, and how they vary.
    pub wardrobe: Wardrobe,
    /// Its props and chains.
    pub attachments: crate::Attachments,
    /// How a studio's rig follows the clips, which are made for [`Self::performer`]. The mannequin
    /// has none.
    pub puppet: Option<Puppet>,
    /// At least an idle and a walk.
    pub clips: Vec<Clip>,
    /// What plays over the gait. A cache keeps these in a section of their own.
    #[serde(skip)]
    pub actions: Vec<ActionClip>,
    /// Its rag-doll, unless that is left to be fitted. A cache keeps these in a section of their own.
    #[serde(skip)]
    pub physique: Option<crate::Physique>,
}

/// Joints, each after its parent. At rest no joint is rotated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skeleton {
    /// The joints.
    pub joints: Vec<Joint>,
}

/// One joint of a skeleton.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// Its name.
    pub name: String,
    /// The index of its parent. One with none hangs from the agent's root.
    pub parent: Option<usize>,
    /// Its place at rest, in its parent's space.
    pub offset: Vec3,
    /// The rig's own orientation of it at rest, in the skeleton's space. Only exports use it.
    pub axes: Quat,
    /// Whether a pose may move it from its offset.
    pub slides: bool,
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placed {
    /// The position.
    pub position: Vec3,
    /// The rotation.
    pub rotation: Quat,
}

/// The joints that posing steers itself, and the shape of the sole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// The legs, which hang straight down from the hips at rest.
    pub legs: [Leg; 2],
    /// The joint at which the body leans and twists.
    pub waist: usize,
    /// The joint that looks into a turn.
    pub head: usize,
    /// Where the heel meets the ground, from the ankle at rest.
    pub heel: Vec3,
    /// From the ball of the foot to its tip.
    pub toe_length: f32,
    /// How far the trunk's joints stay above the ground in one who lies down.
    pub girth: f32,
}

/// The indices of one leg's joints.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    /// The top of the thigh.
    pub hip: usize,
    /// The knee.
    pub knee: usize,
    /// The ankle.
    pub ankle: usize,
    /// The ball of the foot.
    pub ball: usize,
}

impl Joint {
    /// One that only turns, and has the skeleton's axes.
    pub fn new(name: impl Into<String>, parent: Option<usize>, offset: Vec3) -> Self {
        Self { name: name.into(), parent, offset, axes: Quat::IDENTITY, slides: false }
    }
}

impl Placed {
    /// A child's place in this one's parent space.
    #[inline]
    pub fn then(&self, child: Placed) -> Self {
        Self { position: self.point(child.position), rotation: self.rotation * child.rotation }
    }

    /// The parent space, in this one's own.
    #[inline]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: rotation * -self.position, rotation }
    }

    /// A point of this one's own space, in its parent space.
    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }
}

impl Skeleton {
    /// The joint with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    /// A joint, its parent, and so on to its root.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&at| self.joints[at].parent)
    }

    /// Whether `joint` is `top`, or hangs from it.
    pub fn is_within(&self, joint: usize, top: usize) -> bool {
        self.lineage(joint).any(|at| at == top)
    }

    /// The lowest joint that two are both within.
    pub(crate) fn fork(&self, [one, other]: [usize; 2]) -> Option<usize> {
        self.lineage(one).find(|&at| self.is_within(other, at))
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.joints.iter().enumerate().all(|(index, joint)| {
            joint.parent < Some(index) && joint.offset.is_finite() && joint.axes.is_normalized()
        })
    }

    /// Turns each joint's place in its parent's space into its place in the skeleton's space.
    pub fn resolve(&self, places: &mut [Placed]) {
        for (index, joint) in self.joints.iter().enumerate() {
            if let Some(parent) = joint.parent {
                places[index] = places[parent].then(places[index]);
            }
        }
    }

    /// Fills `places` with the joints of a pose, in the skeleton's space. `shifts` are as in
    /// [`crate::Pose::shifts`].
    pub fn place(&self, hips: Vec3, rotations: &[Quat], shifts: &[Vec3], places: &mut Vec<Placed>) {
        places.clear();
        places.reserve(self.joints.len());
        for (index, (joint, &rotation)) in self.joints.iter().zip(rotations).enumerate() {
            let offset = shifts.get(index).map_or(joint.offset, |&shift| joint.offset + shift);
            let own = Placed { position: if index == 0 { hips } else { offset }, rotation };
            places.push(joint.parent.map_or(own, |parent| places[parent].then(own)));
        }
    }

    /// A joint's place in its parent's space, given as a pose has it, with the rig's own axes.
    pub fn oriented(&self, joint: usize, position: Vec3, rotation: Quat) -> Placed {
        let joint = &self.joints[joint];
        let back = joint.parent.map_or(Quat::IDENTITY, |parent| self.joints[parent].axes.inverse());
        Placed { position: back * position, rotation: back * rotation * joint.axes }
    }

    /// Where each joint is at rest, in the skeleton's space.
    pub fn rest_positions(&self) -> Vec<Vec3> {
        let mut places = Vec::new();
        self.place(
            self.joints[0].offset,
            &vec![Quat::IDENTITY; self.joints.len()],
            &[],
            &mut places,
        );
        places.iter().map(|place| place.position).collect()
    }
}

impl Rig {
    pub(crate) fn is_sound(&self, joints: usize) -> bool {
        let steered = self.legs.iter().flat_map(|leg| [leg.hip, leg.knee, leg.ankle, leg.ball]);
        steered.chain([self.waist, self.head]).all(|joint| joint < joints)
    }
}

impl Character {
    /// The plainest level of detail that strays by no more than `tolerance` metres.
    pub fn body_within(&self, tolerance: f32) -> usize {
        self.wardrobe.errors.iter().rposition(|&error| error <= tolerance).unwrap_or(0)
    }

    /// From hip to ankle, with the knee straight.
    pub fn leg_length(&self) -> f32 {
        if let Some(puppet) = &self.puppet {
            return crate::mannequin::LEG * puppet.stature;
        }
        let (leg, joints) = (self.rig.legs[0], &self.skeleton.joints);
        joints[leg.knee].offset.length() + joints[leg.ankle].offset.length()
    }

    /// From the ground to the top of its tallest piece, at rest.
    pub fn height(&self) -> f32 {
        self.wardrobe.vertices().map(|vertex| vertex.position.y).fold(0.01, f32::max)
    }

    /// Whether every index and length is usable, as one read from a file may not be.
    pub fn is_sound(&self) -> bool {
        let joints = self.skeleton.joints.len();
        let performing = self.puppet.as_ref().map_or(joints, |own| own.performer.joints.len());
        let has = |action| self.clips.iter().any(|clip| clip.action == action);
        self.skeleton.is_sound()
            && self.rig.is_sound(joints)
            && self.puppet.as_ref().is_none_or(|puppet| puppet.is_sound(self))
            && self.wardrobe.is_sound(joints)
            && self.attachments.is_sound(&self.skeleton)
            && self.clips.iter().all(|clip| clip.is_sound(performing))
            && self.actions.iter().all(|clip| clip.is_sound(performing))
            && self.physique.as_ref().is_none_or(|physique| physique.is_sound(joints))
            && has(Action::Idle)
            && has(Action::Walk)
    }
}
