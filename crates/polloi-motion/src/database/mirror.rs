//! Doubles clips, with left and right swapped.
//!
//! No joint is rotated at rest, so a rotation mirrors in its parent's space as it does in the world.

use glam::{Quat, Vec2, Vec3};

use super::{ClipId, Entry};
use crate::{
    Action, ActionClip, ActionKey, Character, Clip, FootTrack, OwnTrack, Placed, Skeleton, SwingKey,
};

const FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);
/// How far a joint may be from where its twin's reflection is, as a part of the skeleton's size.
const NEAR: f32 = 0.01;

/// Adds the mirror image of each clip that is `wanted`, after all those of its kind.
pub fn mirror(character: &mut Character, wanted: impl Fn(ClipId) -> bool) {
    let performer = character.puppet.as_ref().map_or(&character.skeleton, |own| &own.performer);
    let mirror = Mirror {
        performing: twins(performer),
        shown: twins(&character.skeleton),
        has_steps: !character.is_creature(),
    };
    let gaits = character.clips.iter().enumerate().filter(|own| wanted(ClipId::Gait(own.0)));
    let gaits: Vec<Clip> = gaits.map(|own| mirror.gait(own.1)).collect();
    let all = &character.actions;
    let answer = |clip: &ActionClip| {
        let name = clip.reaction.as_ref()?;
        all.iter().position(|own| own.name.eq_ignore_ascii_case(name))
    };
    // A pair is mirrored together.
    let chosen = Vec::from_iter((0..all.len()).filter(|&at| wanted(ClipId::Action(at))));
    let answers = Vec::from_iter(chosen.iter().filter_map(|&at| answer(&all[at])));
    let actions = (0..all.len()).filter(|at| chosen.contains(at) || answers.contains(at));
    let mut actions = Vec::from_iter(actions.map(|at| mirror.action(&all[at])));
    let known = Vec::from_iter(all.iter().chain(&actions).map(|clip| clip.action.clone()));
    for clip in &mut actions {
        clip.reaction = match (answer(clip), clip.reaction.take()) {
            (Some(at), _) => Some(format!("{} mirrored", all[at].name)),
            (None, name) => name.map(|name| {
                let other = swapped(&name.to_ascii_lowercase());
                let original = name.strip_suffix(" mirrored").map(str::to_owned);
                original.or(known.contains(&other).then_some(other)).unwrap_or(name)
            }),
        };
    }
    let tracks = gaits.iter().flat_map(|clip| &clip.own);
    for track in tracks.chain(actions.iter().flat_map(|clip| &clip.own)) {
        character.skeleton.joints[track.joint].slides |= track.joint > 0 && track.slides();
    }
    character.clips.extend(gaits);
    character.actions.extend(actions);
}

/// For each joint, the one on the other side: by name, or else by place. One with none has itself.
pub(super) fn twins(skeleton: &Skeleton) -> Vec<usize> {
    let (joints, rest) = (&skeleton.joints, skeleton.rest_positions());
    let near = NEAR * 2.0 * rest.iter().map(|at| at.distance(rest[0])).fold(0.0, f32::max);
    let mut twins: Vec<usize> = (0..joints.len()).collect();
    for (joint, own) in joints.iter().enumerate() {
        let parent = own.parent.map(|parent| twins[parent]);
        // Two joints under one parent that are both on the middle line are not a pair.
        let is_sided = parent != own.parent || (rest[joint].x - rest[0].x).abs() > near;
        let others =
            (joint + 1..joints.len()).filter(|&at| twins[at] == at && joints[at].parent == parent);
        let named = others.clone().find(|&at| differ_by_side(&own.name, &joints[at].name));
        let gap = |at: usize| (rest[at] - rest[0]).distance((rest[joint] - rest[0]) * FLIP);
        let placed = others
            .filter(|&at| is_sided && gap(at) < near)
            .min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        if let Some(twin) = named.or(placed).filter(|_| twins[joint] == joint) {
            twins.swap(joint, twin);
        }
    }
    twins
}

/// Whether two names are the same but for one `left` and `right`, or one `l` and `r`.
fn differ_by_side(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(str::to_ascii_lowercase);
    [("left", "right"), ("right", "left"), ("l", "r"), ("r", "l")].into_iter().any(|(from, to)| {
        let swapped = |at: usize| [&one[..at], to, &one[at + from.len()..]].concat();
        one.match_indices(from).any(|(at, _)| swapped(at) == other)
    })
}

/// The name of an action or a tag, with `left` and `right` swapped among its words.
fn swapped(name: &str) -> String {
    let words = name.split('_').map(|word| match word {
        "left" => "right",
        "right" => "left",
        other => other,
    });
    words.collect::<Vec<_>>().join("_")
}

fn reflected(rotation: Quat) -> Quat {
    Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

struct Mirror {
    /// The [`twins`] of the performer's joints, and of those that are shown.
    performing: Vec<usize>,
    shown: Vec<usize>,
    /// Whether a walk starts as its left foot lands.
    has_steps: bool,
}

impl Mirror {
    fn gait(&self, clip: &Clip) -> Clip {
        let is_late = self.has_steps && clip.action != Action::Idle;
        let (keys, joints) = (clip.hips.len(), self.performing.len());
        let sources = (0..keys).map(|key| (key + usize::from(is_late) * keys / 2) % keys);
        let pose = |key: usize| self.performing.iter().map(move |twin| key * joints + twin);
        let foot = |own: &FootTrack| FootTrack {
            home: own.home * Vec2::new(-1.0, 1.0),
            toe_out: -own.toe_out,
            swing: own.swing.iter().map(|&key| SwingKey { sway: -key.sway, ..key }).collect(),
            ..own.clone()
        };
        Clip {
            name: format!("{} mirrored", clip.name),
            hips: sources.clone().map(|key| clip.hips[key] * FLIP).collect(),
            rotations: sources.flat_map(pose).map(|at| reflected(clip.rotations[at])).collect(),
            feet: [1, 0].map(|side| foot(&clip.feet[side])),
            own: self.tracks(&clip.own, is_late),
            entry: entry(&clip.entry, is_late),
            ..clip.clone()
        }
    }

    fn action(&self, clip: &ActionClip) -> ActionClip {
        let turn = |[x, y, z, w]: [i16; 4]| [x, y.saturating_neg(), z.saturating_neg(), w];
        let key = |key: &ActionKey| ActionKey {
            hips: key.hips * FLIP,
            rotations: self.performing.iter().map(|&twin| turn(key.rotations[twin])).collect(),
            planted: [key.planted[1], key.planted[0]],
        };
        ActionClip {
            name: format!("{} mirrored", clip.name),
            action: swapped(&clip.action),
            travel: clip.travel.iter().map(|root| root * Vec3::new(-1.0, 1.0, -1.0)).collect(),
            keys: clip.keys.iter().map(key).collect(),
            own: self.tracks(&clip.own, false),
            entry: entry(&clip.entry, false),
            ..clip.clone()
        }
    }

    fn tracks(&self, tracks: &[OwnTrack], is_late: bool) -> Vec<OwnTrack> {
        let track = |track: &OwnTrack| {
            let last = track.key_count().max(2) - 1;
            let key = |key: usize| {
                let own = track.at(delayed(key as f32 / last as f32, is_late));
                Placed { position: own.position * FLIP, rotation: reflected(own.rotation) }
            };
            OwnTrack::new(self.shown[track.joint], &Vec::from_iter((0..=last).map(key)))
        };
        tracks.iter().map(track).collect()
    }
}

/// A part of a clip, half a cycle on if its mirror image starts that late.
fn delayed(part: f32, is_late: bool) -> f32 {
    if is_late { (part + 0.5).fract() } else { part }
}

fn entry(own: &Entry, is_late: bool) -> Entry {
    let mut entry = Entry { is_mirrored: !own.is_mirrored, ..own.clone() };
    entry.tags = own.tags.iter().map(|tag| swapped(tag)).collect();
    entry.group = swapped(&own.group);
    entry.contacts.reverse();
    for mark in entry.contacts.iter_mut().flatten().flatten().chain(&mut entry.important) {
        mark.part = delayed(mark.part, is_late);
    }
    entry
}
