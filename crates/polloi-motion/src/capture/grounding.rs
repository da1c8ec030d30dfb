//! An action's figures as poses of the mannequin, on the ground and with planted feet held still.

use glam::{Quat, Vec3};

use super::feet::{Flat, raise};
use super::landmarks::{ANKLE, HIP, KNEE};
use super::take::Figure;
use super::upper_body;
use crate::action::{SKULL, clearing};
use crate::curve::{lerp, smoothstep};
use crate::foot::Limb;
use crate::mannequin::{ARMS, Flesh, HEAD, NECK};
use crate::{ActionKey, Character, Placed, legs};

/// A foot is planted when its sole is this low, in metres, and its ball this slow, in metres a
/// second.
const CONTACT: [f32; 2] = [0.04, 0.3];
/// A foot that creeps further than this, in metres, is meant to slide.
const MOST_CREEP: f32 = 0.08;
/// The least height of the middle of the head, and of an elbow or a wrist, in metres.
const CLEARANCES: [f32; 2] = [0.11, 0.05];

/// A key for each of the figures, which are `spacing` seconds apart.
pub(super) fn keys(
    figures: &[Figure],
    spacing: f32,
    has_toes: bool,
    is_kin: bool,
    onto: &Character,
) -> Vec<ActionKey> {
    let flats = [0, 1].map(|side| Flat::of(&flattest(figures, side), side, has_toes));
    let raise = raise(&flats, onto);
    let feet = [0, 1].map(|side| {
        let foot = |figure: &Figure| foot(figure, side, flats[side].rotation(figure), raise, onto);
        pinned(figures.iter().map(foot).collect(), spacing, onto)
    });
    let key = |(key, (position, mut pose)): (usize, (Vec3, Vec<Quat>))| {
        let (mut hips, feet) =
            (Placed { position, rotation: pose[0] }, [feet[0][key], feet[1][key]]);
        hips.position.y -= legs::shortfall(onto, hips, &feet, 0.5);
        for _ in 0..4 {
            legs::reach(onto, hips, &feet, &mut pose);
            lift_ends(hips.position, &mut pose, onto);
            hips.position.y += clearing(onto, hips.position, &pose, &|_| 0.0);
        }
        legs::reach(onto, hips, &feet, &mut pose);
        ActionKey::new(hips.position, &pose, feet.map(|foot| foot.planted))
    };
    upper_body::acting(figures, raise, is_kin, onto).into_iter().enumerate().map(key).collect()
}

/// The figures in which a foot is likeliest to be flat: low, and under an upright shin.
fn flattest(figures: &[Figure], side: usize) -> Vec<Figure> {
    let doubt = |figure: &Figure| {
        let (ankle, knee) = (figure.at(ANKLE[side]), figure.at(KNEE[side]));
        ankle.y + (0.35 - (knee.y - ankle.y)).max(0.0)
    };
    let least = figures.iter().map(doubt).fold(f32::MAX, f32::min);
    figures.iter().filter(|figure| doubt(figure) <= least + 0.015).copied().collect()
}

fn ball(foot: &Limb, onto: &Character) -> Vec3 {
    foot.ankle.point(onto.skeleton.joints[onto.rig.legs[0].ball].offset)
}

/// The height of the lowest point of a sole.
fn lowest(foot: &Limb, onto: &Character) -> f32 {
    let ball =
        ball(foot, onto).y + onto.rig.heel.y - onto.skeleton.joints[onto.rig.legs[0].ball].offset.y;
    let toes = foot.ankle.rotation * Quat::from_rotation_x(foot.toes) * Vec3::Z;
    foot.ankle.point(onto.rig.heel).y.min(ball + (toes.y * onto.rig.toe_length).min(0.0))
}

fn foot(figure: &Figure, side: usize, rotation: Quat, raise: f32, onto: &Character) -> Limb {
    let [hip, knee, ankle] = [HIP, KNEE, ANKLE].map(|pair| figure.at(pair[side]));
    let ankle_place = Placed { position: ankle + Vec3::Y * raise, rotation: rotation.normalize() };
    // A straight leg does not show its hinge, so then the foot does.
    let hinge =
        ((knee - hip).cross(ankle - knee) + rotation * Vec3::X * 0.08).normalize_or(Vec3::X);
    let mut foot = Limb { ankle: ankle_place, hinge, toes: 0.0, planted: false };
    let pitch = libm::asinf((rotation * Vec3::NEG_Z).y.clamp(0.0, 0.85));
    let pressed = smoothstep((0.12 - ball(&foot, onto).y) / 0.08);
    foot.toes = -pitch * pressed * smoothstep(1.0 + 2.0 * (rotation * Vec3::Y).y);
    foot
}

/// Holds a foot still and on the ground through each contact, and spreads the change between them.
fn pinned(mut feet: Vec<Limb>, spacing: f32, onto: &Character) -> Vec<Limb> {
    let (balls, last) =
        (feet.iter().map(|foot| ball(foot, onto)).collect::<Vec<_>>(), feet.len() - 1);
    let is_down = |key: usize| {
        let moved = balls[(key + 1).min(last)].distance(balls[key.saturating_sub(1)]);
        lowest(&feet[key], onto) < CONTACT[0] && moved < 2.0 * spacing * CONTACT[1]
    };
    let keys: Vec<usize> = (0..=last).collect();
    let mut shifts: Vec<(usize, Vec3)> = Vec::new();
    for span in keys.chunk_by(|&a, &b| is_down(a) && is_down(b)).filter(|span| span.len() > 2) {
        let mean = span.iter().map(|&key| balls[key]).sum::<Vec3>() / span.len() as f32;
        let shift = |&key: &usize| (key, (mean - balls[key]).with_y(-lowest(&feet[key], onto)));
        if span.iter().all(|key| shift(key).1.with_y(0.0).length() < MOST_CREEP) {
            shifts.extend(span.iter().map(shift));
        }
    }
    for (key, foot) in feet.iter_mut().enumerate() {
        let after = shifts.partition_point(|shift| shift.0 < key);
        let (before, after) =
            (after.checked_sub(1).map(|at| shifts[at]), shifts.get(after).copied());
        if let (Some(before), Some(after)) = (before.or(after), after.or(before)) {
            let part = (key as f32 - before.0 as f32) / (after.0 - before.0).max(1) as f32;
            foot.ankle.position += lerp(before.1, after.1, smoothstep(part));
            foot.planted = after.0 == key;
        }
        foot.ankle.position.y -= lowest(foot, onto).min(0.0);
    }
    feet
}

/// Swings the head and the arms up out of the ground, since the actor's were of another size.
fn lift_ends(hips: Vec3, pose: &mut [Quat], onto: &Character) {
    let arms = ARMS.into_iter().flat_map(|[_, upper, fore, hand]| {
        [fore, hand].map(|end| (upper, end, Vec3::ZERO, CLEARANCES[1]))
    });
    let mut places = Vec::new();
    for (joint, end, point, clearance) in arms.chain([(NECK[0], HEAD, SKULL, CLEARANCES[0])]) {
        onto.skeleton.place(hips, pose, &[], &mut places);
        let pivot = places[joint];
        let (way, length) = (places[end].point(point) - pivot.position).normalize_and_length();
        let rise = ((clearance - pivot.position.y) / length).min(0.7);
        if way.y < rise {
            let level = way.with_y(0.0).normalize_or(Vec3::Z) * (1.0 - rise * rise).sqrt();
            let [from, to] = [way, level.with_y(rise)].map(|way| pivot.rotation.inverse() * way);
            pose[joint] *= Quat::from_rotation_arc(from.normalize(), to.normalize());
        }
    }
    for (side, [.., hand]) in ARMS.into_iter().enumerate() {
        pose[hand] *= Flesh::MANNEQUIN.off_the_ground(places[hand], side);
    }
}
