//! The pose that a falling body's muscles make for. One that only held its last would land like a plank.

use glam::Quat;
use polloi_motion::{Library, Playing};
use polloi_ragdoll::Place;

/// Keys in a second of a clip.
const RATE: f32 = 15.0;
/// How many times faster than its clip a body goes through a fall, since it does nothing to slow it.
const HASTE: f32 = 1.7;
/// Seconds by which the target trails the clip, so that it leaves the pose at the blow smoothly.
const LAG: f32 = 0.08;

/// A character's `fall` clips. Each key has every part's rotation, against the first part's.
pub(super) struct Flailing(Vec<Vec<Vec<Quat>>>);

impl Flailing {
    pub fn new(library: &Library) -> Self {
        let (character, parts) = (library.character(), &library.physique().parts);
        let key = |clip: usize, key: usize| {
            let pose = library.action_pose(Playing { clip, time: key as f32 / RATE })?;
            let joints = pose.in_the_world(&character.skeleton);
            let back = joints[parts[0].joint].rotation.inverse();
            Some(Vec::from_iter(parts.iter().map(|part| back * joints[part.joint].rotation)))
        };
        let falls = character.actions.iter().enumerate().filter(|own| own.1.action == "fall");
        let clips = falls.filter_map(|(clip, own)| {
            (0..=(own.duration * RATE) as usize).map(|at| key(clip, at)).collect()
        });
        Self(clips.collect())
    }

    /// Moves a target on by some seconds, `age` seconds into a fall. `style` chooses the clip.
    pub fn lead(&self, target: &mut [Place], style: u32, age: f32, seconds: f32) {
        let Some(keys) = self.0.get(style as usize % self.0.len().max(1)) else { return };
        let key = &keys[((age * HASTE * RATE) as usize).min(keys.len() - 1)];
        let (first, share) = (target[0].rotation, seconds / (seconds + LAG));
        for (place, &own) in target.iter_mut().zip(key).skip(1) {
            place.rotation = place.rotation.lerp(first * own, share);
        }
    }
}
