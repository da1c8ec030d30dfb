//! A clip's tracks for the joints of a rig that the performer does not lead.

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::Placed;
use crate::curve::{Linear, along};

/// The least movement that is kept, in metres or as a part of a quaternion.
const STILL: f32 = 5e-4;

/// One joint's motion over a clip. Keys are evenly spaced, and include both ends even in a loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnTrack {
    /// An index into the skeleton that is shown.
    pub(crate) joint: usize,
    /// In its parent's space, each on the same side as the one before. One key is held.
    rotations: Vec<Vec4>,
    /// Additions to its offset. One key is held.
    shifts: Vec<Vec3>,
}

fn sample<T: Linear>(keys: &[T], part: f32) -> T {
    if keys.len() == 1 { keys[0] } else { along(keys, part) }
}

impl OwnTrack {
    /// Each key has a shift as its position. There is at least one.
    pub(crate) fn new(joint: usize, keys: &[Placed]) -> Self {
        let align = |before: &mut Vec4, key: &Placed| {
            *before = Vec4::from(key.rotation) * before.dot(key.rotation.into()).signum();
            Some(*before)
        };
        let mut rotations: Vec<Vec4> = keys.iter().scan(Vec4::W, align).collect();
        let mut shifts: Vec<Vec3> = keys.iter().map(|key| key.position).collect();
        if rotations.iter().all(|own| own.distance(rotations[0]) < STILL) {
            rotations.truncate(1);
        }
        if shifts.iter().all(|own| own.length() < STILL) {
            shifts = vec![Vec3::ZERO];
        }
        if shifts.iter().all(|own| own.distance(shifts[0]) < STILL) {
            shifts.truncate(1);
        }
        Self { joint, rotations, shifts }
    }

    pub(crate) fn key_count(&self) -> usize {
        self.rotations.len().max(self.shifts.len())
    }

    pub(crate) fn slides(&self) -> bool {
        self.shifts != [Vec3::ZERO]
    }

    /// Its shift and rotation, `part` of the way from the first key to the last.
    #[inline]
    pub(crate) fn at(&self, part: f32) -> Placed {
        let rotation = Quat::from_vec4(sample(&self.rotations, part).normalize_or(Vec4::W));
        Placed { position: sample(&self.shifts, part), rotation }
    }

    pub(crate) fn is_sound(&self, joints: usize) -> bool {
        self.joint < joints
            && !self.rotations.is_empty()
            && !self.shifts.is_empty()
            && self.rotations.iter().all(|own| own.is_finite())
            && self.shifts.iter().all(|own| own.is_finite())
    }
}
