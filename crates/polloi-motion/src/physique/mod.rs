//! A character as a rag-doll: rigid parts on its own skeleton, with masses and joint limits.
//!
//! Lengths are those of an agent of size 1. No joint is rotated at rest, so a joint's space is then
//! the skeleton's, moved to the joint.

mod biped;
mod creature;
mod fitting;
mod limits;
mod rising;
mod solid;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::rising::GetUp;
use crate::{Character, Library};

/// The parts that a character falls in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Physique {
    /// At least one. The first is the root, and each other comes after its parent.
    pub parts: Vec<Part>,
    /// The other joints, each after any of these that leads it. A biped's root on the floor is not
    /// among them: it stays where an animated pose has it, and the hips slide from there.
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
    /// two meet where a hinge is straight, and near the middle of any other's range.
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
    /// Its parent, unless the rig hangs it from a control, or it has no part above it.
    pub leader: usize,
}

impl Physique {
    /// Kilograms.
    pub fn mass(&self) -> f32 {
        self.parts.iter().map(|part| part.mass).sum()
    }

    pub(crate) fn is_sound(&self, joints: usize) -> bool {
        let part_is_sound = |(index, part): (usize, &Part)| {
            part.joint < joints
                && part.parent.map_or(index == 0, |parent| parent < index)
                && (1e-9..1e12).contains(&part.mass)
                && part.solid.is_sound()
                && part.limits.is_sound()
        };
        !self.parts.is_empty()
            && self.parts.iter().enumerate().all(part_is_sound)
            && self.followers.iter().all(|own| own.joint < joints && own.leader < joints)
    }
}

impl Character {
    /// The rag-doll that it was given, or else the one that fits it.
    pub fn physique(&self) -> Physique {
        self.physique.clone().unwrap_or_else(|| Physique::fit(self, &[]))
    }
}

impl Library {
    /// The character's rag-doll.
    pub fn physique(&self) -> &Physique {
        self.physique.get_or_init(|| self.character().physique())
    }
}
