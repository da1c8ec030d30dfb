//! The groups and tags that a clip has without being told.

use glam::{Vec3, Vec3Swizzles};

use crate::curve::logarithm;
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
/// Seconds before a blow over which its hand is drawn back and swung.
const WIND_UP: f32 = 0.7;
/// From a wrist to the middle of what it might hold, in metres.
const BLADE: f32 = 0.4;
/// The most that two wrists on one weapon are apart, in metres. Retargeting parts them.
const TWO_HANDED: f32 = 0.75;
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

/// The side whose hand has the longer thing in it, by a clear margin.
pub(super) fn armed(character: &Character) -> Option<usize> {
    let (skeleton, rest) = (&character.skeleton, character.skeleton.rest_positions());
    let [left, right] = [0, 1].map(|side| {
        let Some(hand) = character.hand(side) else { return 0.0 };
        let held = character.wardrobe.pieces.iter();
        let held = held.filter(|piece| piece.joint.is_some_and(|at| skeleton.is_within(at, hand)));
        let vertices = held.flat_map(|piece| &piece.levels[0].vertices);
        vertices.map(|own| own.position.distance(rest[hand])).fold(0.0, f32::max)
    });
    [left > 1.1 * right, right > 1.1 * left].into_iter().position(|is_longer| is_longer)
}

/// Which limb strikes and how, or which way a fall goes. `performer` has the mannequin's joints.
pub(super) fn detect(
    performer: &Character,
    clip: &ActionClip,
    armed: Option<usize>,
) -> Vec<&'static str> {
    let places = |time: f32| {
        let last = (clip.keys.len() - 1) as f32;
        let key = &clip.keys[((time / clip.duration).clamp(0.0, 1.0) * last).round() as usize];
        let (rotations, mut places) = (Vec::from_iter(key.rotations()), Vec::new());
        performer.skeleton.place(key.hips, &rotations, &[], &mut places);
        places
    };
    let joints = |time: f32| Vec::from_iter(places(time).iter().map(|place| place.position));
    let [start, end] = [0.0, clip.duration].map(joints);
    if clip.play == Play::Hold && end[HEAD].y < 0.5 * start[HEAD].y {
        let way = end[HEAD] - start[0];
        return vec![match way.x.abs() > way.z.abs() {
            true => ["right", "left"][usize::from(way.x > 0.0)],
            false => ["backward", "forward"][usize::from(way.z > 0.0)],
        }];
    }
    let Some(blow) = clip.blow else { return Vec::new() };
    let wind_up = Vec::from_iter((0..=20).map(|at| places(blow - WIND_UP * at as f32 / 20.0)));
    let swings = ARMS.map(|[.., hand]| {
        let moves = wind_up.windows(2).map(|pair| {
            let [from, to] = [pair[0][hand], pair[1][hand]];
            let turn = logarithm(from.rotation.inverse() * to.rotation).length();
            from.position.distance(to.position) + BLADE * turn
        });
        moves.sum()
    });
    strike(&joints(blow - APPROACH), &joints(blow), swings, armed)
}

/// From the joints a moment before a blow, and as it lands. `swings` are the metres that a blade in
/// each hand has gone through the wind-up.
fn strike(
    before: &[Vec3],
    landed: &[Vec3],
    swings: [f32; 2],
    armed: Option<usize>,
) -> Vec<&'static str> {
    let reach = |tip: usize| (landed[tip] - landed[0]).xz().length();
    let vigour = |tip: usize| reach(tip) + 0.5 * landed[tip].distance(before[tip]);
    let feet = LEGS.map(|leg| leg.ankle);
    let standing = landed[feet[0]].y.min(landed[feet[1]].y);
    let kicks = |tip: usize| landed[tip].y - standing > KICK_HEIGHT && reach(tip) > 0.45;
    let is_kick = feet.into_iter().any(kicks);
    let (tips, scores) = match is_kick {
        true => (feet, feet.map(|tip| f32::from(kicks(tip)) * vigour(tip))),
        false => (ARMS.map(|arm| arm[3]), [0, 1].map(|at| vigour(ARMS[at][3]) + 0.5 * swings[at])),
    };
    // When both hands swing one weapon, the one that holds it is the side.
    let is_together = !is_kick && landed[tips[0]].distance(landed[tips[1]]) < TWO_HANDED;
    let holder = armed.filter(|&side| is_together && swings[side] > 0.5 * swings[1 - side]);
    let side = holder.unwrap_or(usize::from(scores[1] > scores[0]));
    // Every kick rises to its mark, so only a hand's rise or fall makes a hook.
    let approach =
        (landed[tips[side]] - before[tips[side]]) * Vec3::new(1.0, f32::from(!is_kick), 1.0);
    let outwards = (landed[tips[side]] - before[0]).with_y(0.0).normalize_or_zero();
    let is_hook = approach.normalize_or_zero().dot(outwards) < STRAIGHT;
    let choices = [usize::from(is_kick), usize::from(is_kick), side, usize::from(is_hook)];
    OPPOSITES[1..].iter().zip(choices).map(|(set, choice)| set[choice]).collect()
}
