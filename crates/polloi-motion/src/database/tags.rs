//! The groups and tags that a clip has without being told.

use glam::{Vec3, Vec3Swizzles};

use crate::mannequin::{ARMS, HEAD, LEGS};
use crate::{ActionClip, Character, Play};

/// A clip has at most one tag of each of these sets, and lists them in this order.
const OPPOSITES: [&[&str]; 5] = [
    &["idle", "walk", "run"],
    &["upper", "lower"],
    &["hand", "foot"],
    &["left", "right", "forward", "backward"],
    &["straight", "hook"],
];
/// Seconds before a blow over which the limb's approach is measured.
const APPROACH: f32 = 0.1;
/// The least cosine between a straight blow's approach and the way to where it lands.
const STRAIGHT: f32 = 0.8;
/// The least that an ankle that kicks is above the other, in metres.
const KICK_HEIGHT: f32 = 0.3;

/// The group of a clip that is given none.
pub(super) fn usual_group(action: &str) -> &str {
    match action {
        "idle" | "walk" | "run" | "start" | "stop" | "turn" => "locomotion",
        "attack" | "guard" | "hit" => "fight",
        "fall" | "get_up" => "fall",
        "cheer" => "bravo",
        own => own,
    }
}

/// The `given` tags, and those `detected` that none of them contradicts.
pub(super) fn merged(detected: &[&str], given: &[String]) -> Vec<String> {
    let set = |tag: &str| OPPOSITES.iter().position(|set| set.contains(&tag));
    let stands = |tag: &&&str| given.iter().all(|own| set(own) != set(tag));
    let mut tags: Vec<String> = Vec::new();
    for tag in detected.iter().filter(stands).copied().chain(given.iter().map(String::as_str)) {
        tags.extend((!tags.iter().any(|own| own == tag)).then(|| tag.to_owned()));
    }
    tags.sort_by_key(|tag| set(tag).unwrap_or(OPPOSITES.len()));
    tags
}

/// Which limb strikes and how, or which way a fall goes. `performer` has the mannequin's joints.
pub(super) fn detect(performer: &Character, clip: &ActionClip) -> Vec<&'static str> {
    let joints = |time: f32| -> Vec<Vec3> {
        let last = (clip.keys.len() - 1) as f32;
        let key = &clip.keys[((time / clip.duration).clamp(0.0, 1.0) * last).round() as usize];
        let (rotations, mut places) = (Vec::from_iter(key.rotations()), Vec::new());
        performer.skeleton.place(key.hips, &rotations, &[], &mut places);
        places.iter().map(|place| place.position).collect()
    };
    let [start, end] = [0.0, clip.duration].map(joints);
    if clip.play == Play::Hold && end[HEAD].y < 0.5 * start[HEAD].y {
        let way = end[HEAD] - start[0];
        return vec![match way.x.abs() > way.z.abs() {
            true => ["right", "left"][usize::from(way.x > 0.0)],
            false => ["backward", "forward"][usize::from(way.z > 0.0)],
        }];
    }
    clip.blow.map_or(Vec::new(), |blow| strike(&joints(blow - APPROACH), &joints(blow)))
}

/// From the joints a moment before a blow, and as it lands.
fn strike(before: &[Vec3], landed: &[Vec3]) -> Vec<&'static str> {
    let reach = |tip: usize| (landed[tip] - landed[0]).xz().length();
    let vigour = |tip: usize| reach(tip) + 0.5 * landed[tip].distance(before[tip]);
    let feet = LEGS.map(|leg| leg.ankle);
    let standing = landed[feet[0]].y.min(landed[feet[1]].y);
    let kicks = |tip: usize| landed[tip].y - standing > KICK_HEIGHT && reach(tip) > 0.45;
    let is_kick = feet.into_iter().any(kicks);
    let (tips, scores) = match is_kick {
        true => (feet, feet.map(|tip| f32::from(kicks(tip)) * vigour(tip))),
        false => (ARMS.map(|arm| arm[3]), ARMS.map(|arm| vigour(arm[3]))),
    };
    let side = usize::from(scores[1] > scores[0]);
    // Every kick rises to its mark, so only a hand's rise or fall makes a hook.
    let approach =
        (landed[tips[side]] - before[tips[side]]) * Vec3::new(1.0, f32::from(!is_kick), 1.0);
    let outwards = (landed[tips[side]] - before[0]).with_y(0.0).normalize_or_zero();
    let is_hook = approach.normalize_or_zero().dot(outwards) < STRAIGHT;
    let choices = [usize::from(is_kick), usize::from(is_kick), side, usize::from(is_hook)];
    OPPOSITES[1..].iter().zip(choices).map(|(set, choice)| set[choice]).collect()
}
