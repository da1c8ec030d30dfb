//! How a studio's rig is moved.
//!
//! The gait, actions and IK know one topology, the mannequin's. They pose a *performer*, which has
//! the rig's legs scaled to the length of the mannequin's. Each joint of the rig then follows a
//! joint of the performer, or plays its own tracks. All of a creature's joints play their own.

mod carry;
mod creature;
mod ladder;
mod tracks;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::tracks::OwnTrack;
use crate::{Character, Rig, Skeleton, mannequin};

/// The performer of a character that is not the mannequin, and how its joints follow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Puppet {
    pub(crate) performer: Skeleton,
    pub(crate) rig: Rig,
    /// The rig's size over the performer's.
    pub(crate) stature: f32,
    /// One for each joint of the rig, each after its leader's.
    pub(crate) links: Vec<Link>,
    pub(crate) build: Build,
}

/// What kind of body a rig is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Build {
    /// The performer walks for it.
    Biped {
        /// The joint that goes where the performer's hips do.
        hips: usize,
        /// That joint at rest, from the performer's hips at the rig's size.
        offset: Vec3,
    },
    /// It plays its own clips. The performer is its rider, if it has one.
    Creature {
        /// Half its width and its length, over which the slope is measured. Zero for a ball.
        base: glam::Vec2,
        /// The joint that a rider sits on, and the action whose loop it sits in.
        saddle: Option<(usize, usize)>,
    },
}

/// How one joint is placed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub joint: usize,
    /// What it hangs from. That is its parent, unless the rig hangs it from a control.
    pub leader: Option<usize>,
    /// From the leader, at rest.
    pub offset: Vec3,
    pub turn: Turn,
}

/// Where a joint's rotation comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Turn {
    /// A clip's own track, or else this rotation in its leader's space.
    Own(Quat),
    /// The performer, in the skeleton's space.
    Follows {
        joints: [u8; 2],
        /// That of the second.
        weight: f32,
        /// From the rig's rest pose to the performer's.
        fix: Quat,
    },
    /// It keeps its rest rotation and its offset in the skeleton's space, however its leader turns.
    Never,
}

impl Puppet {
    pub(crate) fn is_sound(&self, character: &Character) -> bool {
        let (joints, performing) = (character.skeleton.joints.len(), self.performer.joints.len());
        let turn_is_sound = |turn: Turn| match turn {
            Turn::Own(rotation) => rotation.is_normalized(),
            Turn::Never => true,
            Turn::Follows { joints, weight, fix } => {
                joints.iter().all(|&at| usize::from(at) < performing)
                    && (0.0..=1.0).contains(&weight)
                    && fix.is_normalized()
            }
        };
        let link_is_sound = |link: &Link| {
            link.joint < joints
                && link.leader < Some(joints)
                && link.offset.is_finite()
                && turn_is_sound(link.turn)
        };
        let gaits = character.clips.iter().flat_map(|clip| &clip.own);
        let mut tracks = gaits.chain(character.actions.iter().flat_map(|clip| &clip.own));
        performing == mannequin::JOINTS
            && self.performer.is_sound()
            && self.rig.is_sound(performing)
            && (1e-3..1e3).contains(&self.stature)
            && self.links.iter().all(link_is_sound)
            && tracks.all(|track| track.is_sound(joints))
            && match self.build {
                Build::Biped { hips, offset } => hips < joints && offset.is_finite(),
                Build::Creature { base, saddle } => {
                    base.is_finite() && saddle.is_none_or(|(joint, _)| joint < joints)
                }
            }
    }
}

impl Character {
    /// Its size over that of the performer whom its clips are made for. Their lengths and speeds
    /// are this many times greater on it.
    pub fn stature(&self) -> f32 {
        self.puppet.as_ref().map_or(1.0, |puppet| puppet.stature)
    }

    /// Whether it has no biped's gait, and plays its own clips: an animal or a rigid mesh.
    pub fn is_creature(&self) -> bool {
        self.puppet.as_ref().is_some_and(|puppet| matches!(puppet.build, Build::Creature { .. }))
    }

    /// Whether it carries a rider, who sits in one of its actions.
    pub(crate) fn has_rider(&self) -> bool {
        let build = self.puppet.as_ref().map(|puppet| puppet.build);
        matches!(build, Some(Build::Creature { saddle: Some(_), .. }))
    }

    /// The joint that carries its body, which in a rig need not be the first.
    pub fn hips(&self) -> usize {
        match self.puppet.as_ref().map(|puppet| puppet.build) {
            Some(Build::Biped { hips, .. }) => hips,
            _ => 0,
        }
    }

    /// What carries a joint that the performer does not turn, such as a prop's.
    pub fn carrier(&self, joint: usize) -> Option<usize> {
        let mut links = self.puppet.iter().flat_map(|puppet| &puppet.links);
        links.find(|link| link.joint == joint && matches!(link.turn, Turn::Own(_)))?.leader
    }

    /// The joint of a biped's rig that follows one of the performer's hands.
    pub(crate) fn hand(&self, side: usize) -> Option<usize> {
        let hand = [mannequin::ARMS[side][3] as u8; 2];
        let is_hand =
            |link: &&Link| matches!(link.turn, Turn::Follows { joints, .. } if joints == hand);
        Some(self.puppet.as_ref()?.links.iter().find(is_hand)?.joint)
    }

    /// The character as its clips know it, with the performer's skeleton and nothing to wear.
    pub fn performer(&self) -> Self {
        let (skeleton, rig) = match &self.puppet {
            Some(puppet) => (puppet.performer.clone(), puppet.rig.clone()),
            None => (self.skeleton.clone(), self.rig.clone()),
        };
        Self {
            skeleton,
            rig,
            puppet: None,
            physique: None,
            attachments: Default::default(),
            wardrobe: Default::default(),
            ..self.clone()
        }
    }
}
