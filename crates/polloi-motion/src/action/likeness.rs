//! How near one pose is to another, which decides where a loop is entered and how long a fade lasts.

use glam::{Quat, Vec3};

use super::act::HEAD_START;
use crate::curve::lerp;
use crate::mannequin::{ARMS, HEAD, HIPS};
use crate::{Act, Action, ActionClip, ActionId, ActionKey, Character, Library, Placed, Play};

/// The joints that show a pose. Feet step from one to the next on their own.
const MARKS: [usize; 6] = [HIPS, HEAD, ARMS[0][2], ARMS[0][3], ARMS[1][2], ARMS[1][3]];
/// The places in a loop that are tried.
const ENTRIES: u32 = 16;
/// An entry is as good as the best if it is no more than this part and these metres further away.
const AS_GOOD: [f32; 2] = [1.15, 0.06];
/// Metres a second squared that a fade may ask of a joint.
const GENTLE: f32 = 24.0;
/// Seconds.
const LONGEST_FADE: f32 = 0.8;
/// A clip that fades in quicker than this, in seconds, is a recoil and cannot wait.
const RECOIL: f32 = 0.15;

/// Where the [`MARKS`] are, from the root.
type Outline = [Vec3; MARKS.len()];

/// An outline of the idle, and of each key of each action.
pub(super) struct Outlines {
    idle: Outline,
    keys: Vec<Vec<Outline>>,
}

fn apart(one: &Outline, other: &Outline) -> f32 {
    one.iter().zip(other).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

impl Outlines {
    pub fn of(character: &Character) -> Self {
        let joints = character.skeleton.joints.len();
        let outline = |root: Vec3, hips: Vec3, rotations: &[Quat]| {
            let (position, mut places) = (Vec3::new(root.x, 0.0, root.y), Vec::new());
            let back = Placed { position, rotation: Quat::from_rotation_y(root.z) }.inverse();
            character.skeleton.place(hips, rotations, &[], &mut places);
            MARKS.map(|joint| places.get(joint).map_or(hips, |place| back.point(place.position)))
        };
        let keys = |clip: &ActionClip| {
            let key = |(index, key): (usize, &ActionKey)| {
                let root = clip.travel.get(index).copied().unwrap_or_default();
                outline(root, key.hips, &Vec::from_iter(key.rotations()))
            };
            clip.keys.iter().enumerate().map(key).collect()
        };
        let idle = character.clips.iter().find(|clip| clip.action == Action::Idle);
        let idle = idle.map(|clip| outline(Vec3::ZERO, clip.hips[0], &clip.rotations[..joints]));
        Self { idle: idle.unwrap_or_default(), keys: character.actions.iter().map(keys).collect() }
    }

    fn at(&self, index: usize, clip: &ActionClip, time: f32) -> &Outline {
        let keys = &self.keys[index];
        &keys[(clip.part(time) * (keys.len() - 1) as f32 + 0.5) as usize]
    }
}

impl Library {
    /// What shows beneath the newest layer. The idle stands for any gait.
    fn beneath(&self, act: &Act) -> Outline {
        let outlines = &self.repertoire.outlines;
        let layers = act.layers[1..].iter().rev().filter(|layer| layer.clip != 0);
        layers.fold(outlines.idle, |under, layer| {
            let shown = self.clip_of(layer).zip(layer.playing(0.0));
            let own =
                shown.map_or(&outlines.idle, |(clip, at)| outlines.at(at.clip, clip, at.time));
            let [_, weight] = self.weights(layer, 0.0);
            std::array::from_fn(|mark| lerp(under[mark], own[mark], weight))
        })
    }

    /// If one who lies is to get up, the clip that starts most as it will lie.
    pub(super) fn way_up(&self, act: &Act, action: ActionId) -> Option<usize> {
        let rises = Some(self.whole_action(action)) == self.repertoire.postures.get_up;
        let keys = &self.repertoire.outlines.keys;
        let lies =
            keys[act.playing().filter(|_| rises && self.lying(act).is_some())?.clip].last()?;
        let gap = |clip: &usize| apart(lies, &keys[*clip][0]);
        self.repertoire.choices[action.0 as usize]
            .iter()
            .copied()
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// Suits a layer that has just been pushed to the pose that it follows.
    pub(super) fn ease_in(&self, act: &mut Act, random: u32) {
        let (present, outlines) = (self.beneath(act), &self.repertoire.outlines);
        let layer = &mut act.layers[0];
        let gap = match layer.index().zip(self.clip_of(layer)) {
            None => apart(&present, &outlines.idle),
            Some((index, clip)) if clip.play == Play::Loop => {
                // Each agent tries its own entries and draws among the best, or a crowd would be in step.
                let span = (clip.duration / HEAD_START).min(256.0) / ENTRIES as f32;
                let offset = f32::from((layer.manner >> 8) as u8) / 256.0;
                let entries: [(u8, f32); ENTRIES as usize] = std::array::from_fn(|entry| {
                    let start = ((entry as f32 + offset) * span) as u8;
                    (
                        start,
                        apart(&present, outlines.at(index, clip, f32::from(start) * HEAD_START)),
                    )
                });
                let best = entries.iter().map(|entry| entry.1).fold(f32::MAX, f32::min);
                let mut good =
                    entries.iter().filter(|entry| entry.1 <= best * AS_GOOD[0] + AS_GOOD[1]);
                let drawn = ((random.wrapping_mul(0x85eb_ca6b) >> 16) as usize
                    * good.clone().count())
                    >> 16;
                let (start, gap) = *good.nth(drawn).unwrap_or(&entries[0]);
                layer.manner = layer.manner & !0xff00 | i32::from(start) << 8;
                gap
            }
            Some((_, clip)) if clip.fade < RECOIL || clip.blow.is_some() => 0.0,
            Some((index, clip)) => apart(&present, outlines.at(index, clip, 0.0)),
        };
        // A smoothstep over d metres in t seconds starts at 6 d / t².
        let longest = match self.clip_of(layer) {
            Some(clip) if clip.play == Play::Once => LONGEST_FADE.min(0.4 * clip.duration),
            _ => LONGEST_FADE,
        };
        let fade = (100.0 * (6.0 * gap / GENTLE).sqrt().min(longest)) as i32;
        layer.manner = layer.manner & !0xff_0000 | fade.max(layer.manner >> 16 & 0xff) << 16;
    }
}
