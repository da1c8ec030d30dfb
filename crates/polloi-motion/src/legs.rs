//! Fits the legs between the hips and the feet when the clips' own fit no longer holds: on a
//! slope, in a turn, or in a longer stride.
//!
//! A leg that is too short gives way as a person's does. The heel lifts first, then a swinging foot
//! draws in, and only then do the hips sink.

use glam::{Quat, Vec3, Vec3Swizzles};

use crate::curve::{lerp, smooth_max, smoothstep};
use crate::foot::{self, Foot, Limb};
use crate::mannequin::outwards;
use crate::{Character, Placed};

/// The part of its full length past which a leg starts to give way. The knee is bent by 14°.
const EASY_REACH: f32 = 0.993;
/// The pitch, in radians, beyond which a heel does not lift to lengthen the leg.
const STEEPEST_HEEL: f32 = 1.3;
/// The distance at which one ankle passes the other, in metres.
const CLEARANCE: f32 = 0.1;
/// The furthest that a foot goes out of its way to pass, in metres.
const WIDEST_DETOUR: f32 = 0.2;

/// Moves the hips and the feet until the legs can join them. `stir` runs from 0 for one who stands
/// still to 1 for one who steps.
pub(crate) fn fit(character: &Character, hips: &mut Placed, feet: &mut [Foot; 2], stir: f32) {
    let (joints, legs) = (&character.skeleton.joints, character.rig.legs);
    let length = character.leg_length();
    let sockets = legs.map(|leg| hips.point(joints[leg.hip].offset));

    for (side, foot) in feet.iter_mut().enumerate() {
        lift_heel(foot, sockets[side], joints[legs[side].ball].offset, EASY_REACH * length, stir);
        draw_in(foot, sockets[side], EASY_REACH * length);
    }
    let spans = [0, 1].map(|side| sockets[side] - feet[side].ankle.position);
    hips.position.y -= crouch(spans, 0.999 * length, stir);
}

/// Keeps the feet from going through each other.
pub(crate) fn part(feet: &mut [Foot; 2]) {
    let ankles = feet.each_ref().map(|foot| foot.ankle.position);
    for (side, foot) in feet.iter_mut().enumerate() {
        pass(foot, ankles[1 - side], outwards(side));
    }
}

/// How far the hips must sink for the legs to reach feet that cannot give way.
pub(crate) fn shortfall(character: &Character, hips: Placed, feet: &[Limb; 2], stir: f32) -> f32 {
    let socket = |side: usize| character.skeleton.joints[character.rig.legs[side].hip].offset;
    let spans = [0, 1].map(|side| hips.point(socket(side)) - feet[side].ankle.position);
    crouch(spans, 0.999 * character.leg_length(), stir)
}

/// Sets the legs' rotations.
#[inline]
pub(crate) fn reach(character: &Character, hips: Placed, feet: &[Limb; 2], rotations: &mut [Quat]) {
    for (leg, foot) in std::iter::zip(character.rig.legs, feet) {
        foot::reach(&character.skeleton, leg, hips, foot, rotations);
    }
}

/// Takes a swinging foot round the other, and not through it.
fn pass(foot: &mut Foot, other: Vec3, outwards: f32) {
    let apart = foot.ankle.position - other;
    let abreast = 1.0 - smoothstep((apart.z.abs() - 0.1) / 0.65);
    let lacking = smooth_max(CLEARANCE - apart.x * outwards, 0.0, 0.02);
    let lacking = -smooth_max(-lacking, -WIDEST_DETOUR, 0.05);
    foot.ankle.position.x += outwards * lacking * abreast * foot.freedom;
}

/// Rolls a trailing foot further over its ball, which stays where it is.
fn lift_heel(foot: &mut Foot, socket: Vec3, ball: Vec3, reach: f32, stir: f32) {
    let span = socket - foot.ankle.position;
    let trailing = smoothstep((span.z + 0.05) / 0.4) * smoothstep(1.0 + foot.pitch / 0.05);
    let wanted = smooth_max(span.length() - reach, 0.0, 0.015) / ball.length() * trailing * stir;
    let room = smooth_max(STEEPEST_HEEL - foot.pitch, 0.0, 0.15);
    if wanted > 0.0 && room > 0.0 {
        let lift = wanted * room / libm::hypotf(wanted, room);
        let pivot = foot.ankle.point(ball);
        foot.ankle.rotation *= Quat::from_rotation_x(lift);
        foot.ankle.position = pivot - foot.ankle.rotation * ball;
        (foot.pitch, foot.toes) = (foot.pitch + lift, foot.toes - lift);
    }
}

/// Brings a swinging foot within reach.
fn draw_in(foot: &mut Foot, socket: Vec3, reach: f32) {
    let (way, distance) = (socket - foot.ankle.position).normalize_and_length();
    foot.ankle.position += way * smooth_max(distance - reach, 0.0, 0.05) * foot.slack;
}

/// How far the hips must sink for both legs to span from ankle to socket. Rounding the limit keeps
/// knees from snapping straight; one who stands needs almost none, and would look bent with it.
fn crouch(spans: [Vec3; 2], length: f32, stir: f32) -> f32 {
    let [left, right] = spans.map(|span| {
        // A foot left further away than any stride drags, which shows less than a lunge.
        let upright = (length * length - span.xz().length_squared()).max(0.0).sqrt();
        span.y - smooth_max(upright, 0.75 * length, 0.04)
    });
    // The further the legs are spread, the faster they come to their limit.
    let spread: f32 = spans.iter().map(|span| span.xz().length_squared()).sum();
    let rounding = lerp(0.003, 0.008 + 0.08 * spread, stir);
    smooth_max(smooth_max(left, right, rounding), 0.0, rounding).min(0.4 * length)
}
