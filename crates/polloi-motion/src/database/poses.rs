//! The pose of one clip alone, with no track.

use glam::{DVec3, Quat, Vec2};

use super::ClipId;
use crate::curve::around;
use crate::footwork::Footwork;
use crate::{Action, Library, Placed, Playing, Pose, Root, State, legs};

impl Library {
    /// A clip's own pose on level ground, `part` of the way through it, with the root at the origin.
    pub fn clip_pose(&self, id: ClipId, part: f32) -> Option<Pose> {
        match id {
            ClipId::Action(clip) => {
                let time = part * self.character().actions.get(clip)?.duration;
                self.action_pose(Playing { clip, time })
            }
            ClipId::Gait(clip) => {
                let performed = self.performed_gait(clip, part.fract())?;
                Some(match &self.character().puppet {
                    Some(puppet) => self.carry_gait(puppet, clip, part, performed),
                    None => performed,
                })
            }
        }
    }

    /// The performer, going straight ahead at the clip's own speed.
    fn performed_gait(&self, index: usize, phase: f32) -> Option<Pose> {
        let (character, level) = (self.performer(), |_: Vec2| 0.0);
        let (clip, played) = (character.clips.get(index)?, self.rotations(index, phase));
        let mut rotations = vec![Quat::IDENTITY; character.skeleton.joints.len()];
        self.played.iter().for_each(|&joint| rotations[joint] = played(joint));

        let (stands, stride) = (clip.action == Action::Idle, clip.speed * clip.duration);
        let feet = [0, 1].map(|side| {
            let (track, footwork) = (&clip.feet[side], Footwork::new([clip; 2], 0.0, side));
            let phase = if stands { 0.0 } else { (phase + 0.5 * side as f32).fract() };
            let [from, to] = [0.0, 1.0].map(|cycles| {
                let ahead = stride * (cycles + 0.5 * track.duty - phase);
                self.sole.print(track.home + Vec2::Y * ahead, track.toe_out, &level)
            });
            if phase < track.duty {
                return (self.sole.planted(&from, footwork.pitch(phase / track.duty)), true);
            }
            let swung = (phase - track.duty) / (1.0 - track.duty);
            let (key, [lifting, landing]) = footwork.swing(swung, track.duty, 0.0);
            (self.sole.swinging([(&from, lifting), (&to, landing)], key, swung, |_, _| 0.0), false)
        });
        let (planted, mut feet) = (feet.each_ref().map(|foot| foot.1), feet.map(|foot| foot.0));
        let mut hips = Placed { position: around(&clip.hips, phase), rotation: rotations[0] };
        legs::part(&mut feet);
        legs::fit(character, &mut hips, &mut feet, f32::from(!stands));
        let feet = [0, 1].map(|side| feet[side].limb(planted[side]));
        legs::reach(character, hips, &feet, &mut rotations);

        let (position, state) = (DVec3::ZERO, State::Idle);
        let root = Root { position, heading: 0.0, state, action: None, cuts: 0 };
        Some(Pose { root, hips: hips.position, rotations, shifts: Vec::new(), size: 1.0, planted })
    }
}
