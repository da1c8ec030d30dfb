//! Reads a rig's own tracks out of a capture of the same skeleton.

use std::collections::BTreeMap;

use glam::{Affine3, Vec3};

use crate::capture::Capture;
use crate::capture::names::bare;
use crate::capture::source::unscaled;
use crate::{OwnTrack, Placed, Skeleton};

/// Keys a second, at most.
const KEY_RATE: f32 = 30.0;

/// A capture, with its joints matched to a rig's by name.
pub(super) struct Matched<'a> {
    pub skeleton: &'a Skeleton,
    pub capture: &'a Capture,
    /// For each of the rig's joints, the capture's. It has the same parent.
    pub joints: Vec<Option<usize>>,
    /// Metres in one of the capture's units.
    pub metres: f32,
    /// From the capture's world, in metres, to the character's space.
    world: Placed,
}

impl<'a> Matched<'a> {
    /// `space` is from the rig's file to the character's space.
    pub fn new(skeleton: &'a Skeleton, space: &Affine3, capture: &'a Capture) -> Self {
        let theirs = &capture.skeleton.joints;
        let names: BTreeMap<&str, usize> =
            theirs.iter().enumerate().rev().map(|(index, own)| (bare(&own.name), index)).collect();
        let find = |(index, joint): (usize, &crate::Joint)| {
            let is_twin = theirs.get(index).is_some_and(|own| own.name == joint.name);
            let found = if is_twin { index } else { *names.get(bare(&joint.name))? };
            let parent = joint.parent.map(|at| bare(&skeleton.joints[at].name));
            (parent == theirs[found].parent.map(|at| bare(&theirs[at].name))).then_some(found)
        };
        let joints: Vec<Option<usize>> = skeleton.joints.iter().enumerate().map(find).collect();
        // A bone may have been stretched when either file was saved, but not most of them.
        let bones = skeleton.joints.iter().zip(&joints).filter(|(joint, _)| joint.parent.is_some());
        let ratios = bones
            .filter_map(|(joint, &at)| Some(joint.offset.length() / theirs[at?].offset.length()));
        let mut ratios: Vec<f32> = ratios.filter(|ratio| ratio.is_normal()).collect();
        ratios.sort_by(f32::total_cmp);
        let metres = ratios.get(ratios.len() / 2).copied().unwrap_or(space.matrix3.x_axis.length());
        Self { skeleton, capture, joints, metres, world: unscaled(space) }
    }

    /// A joint's shift and rotation on a frame.
    pub fn key(&self, joint: usize, frame: f32) -> Placed {
        let (Some(theirs), own) = (self.joints[joint], &self.skeleton.joints[joint]) else {
            return Placed::default();
        };
        let Placed { position, rotation } = self.capture.local(theirs, frame);
        let axes =
            |at: usize| Placed { position: Vec3::ZERO, rotation: self.skeleton.joints[at].axes };
        let local = own
            .parent
            .map_or(self.world, axes)
            .then(Placed { position: position * self.metres, rotation });
        Placed {
            position: local.position - own.offset,
            rotation: (local.rotation * own.axes.inverse()).normalize(),
        }
    }

    /// Every joint in the character's space, on a frame.
    pub fn places(&self, frame: usize) -> Vec<Placed> {
        let place = |(index, joint): (usize, &crate::Joint)| {
            let key = self.key(index, frame as f32);
            Placed { position: joint.offset + key.position, ..key }
        };
        let mut places: Vec<Placed> = self.skeleton.joints.iter().enumerate().map(place).collect();
        self.skeleton.resolve(&mut places);
        places
    }

    /// The tracks of some joints over `seconds`. `key` gives a joint's key at a part of that time.
    pub fn tracks(
        &self,
        joints: impl Iterator<Item = usize>,
        seconds: f32,
        key: impl Fn(usize, f32) -> Placed,
    ) -> Vec<OwnTrack> {
        let rate = KEY_RATE.min((1.0 / self.capture.frame_time) as f32);
        let last = ((seconds * rate).round() as usize).clamp(1, 20_000);
        let track = |joint: usize| {
            let keys: Vec<Placed> =
                (0..=last).map(|at| key(joint, at as f32 / last as f32)).collect();
            OwnTrack::new(joint, &keys)
        };
        joints.filter(|&joint| self.joints[joint].is_some()).map(track).collect()
    }
}
