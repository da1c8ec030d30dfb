//! A character as a rag-doll: rigid parts on its own skeleton, with masses and joint limits.
//!
//! Lengths are those of an agent of size 1. No joint is rotated at rest, so a joint's space is then
//! the skeleton's, moved to the joint.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Library, Placed};

/// The parts that a character falls in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Physique {
    /// At least one. The first is the root, and each other comes after its parent.
    pub parts: Vec<Part>,
    /// Every joint that is not a part's, each after any of these that leads it.
    pub followers: Vec<Follower>,
}

/// A rigid piece of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// What the character file calls it: `left_shin` on a biped, and its joint's name otherwise.
    pub name: String,
    /// The joint that it moves as, and at which it is tied to its parent.
    pub joint: usize,
    /// An index into [`Physique::parts`]. Only the first has none.
    pub parent: Option<usize>,
    /// In its joint's space.
    pub solid: Solid,
    /// Kilograms.
    pub mass: f32,
    /// How far it turns against its parent. Those of the root mean nothing.
    pub limits: Limits,
}

/// The shape of a part.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Solid {
    /// All that is within a radius of a line.
    Capsule {
        /// The line's ends, which may be the same.
        ends: [Vec3; 2],
        /// The radius.
        radius: f32,
    },
    /// A box.
    Box {
        /// Its middle.
        centre: Vec3,
        /// From its own axes to the joint's.
        rotation: Quat,
        /// Half its size, on its own axes.
        half: Vec3,
    },
}

/// The range of a joint. With the parent part turned by `p` and the part by `q`, the joint's turn is
/// `(p * frames[0]).inverse() * q * frames[1]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// The joint's axes in the parent part's space, and in the part's own. X runs along the bone. The
    /// two meet near the middle of the range, which is seldom the rest pose.
    pub frames: [Quat; 2],
    /// The least and greatest turn about X, Y and Z, in radians. A hinge turns about Z alone, and has
    /// zeros for the others.
    pub ranges: [[f32; 2]; 3],
}

/// A joint that physics does not move. It keeps the place that an animated pose gives it in its
/// leader's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Follower {
    /// The joint.
    pub joint: usize,
    /// Its parent, unless the rig hangs it from a control. What has no part above it, such as a root
    /// on the floor, has the first part's joint.
    pub leader: usize,
}

/// How one who lies gets up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GetUp {
    /// An index into [`crate::Character::actions`].
    pub clip: usize,
    /// The X and Z of the root as the clip starts, which lay its first frame over the body.
    pub position: glam::Vec2,
    /// The root's heading then.
    pub heading: f32,
}

impl Library {
    /// The character's rag-doll.
    pub fn physique(&self) -> &Physique {
        self.physique.get_or_init(Physique::default)
    }

    /// The `get_up` clip that best fits an agent of some size who lies with each part's joint at
    /// `parts`. Those and the answer are in any one space whose Y is up.
    pub fn get_up_for(&self, _parts: &[Placed], _size: f32) -> Option<GetUp> {
        None
    }

    /// Replaces all that plays with one clip, at its first frame and with no fade.
    pub fn start_get_up(&self, _act: &mut crate::Act, _clip: usize) {}
}
