//! The arms of a keyed action.

use glam::{Mat3, Quat, Vec3};

use super::{ARMS, Flesh, for_side, outwards};
use crate::curve::{smooth_max, smoothstep};
use crate::{Character, Placed, Skeleton};

/// The least height of a wrist that is not leant on.
const CLEARANCE: f32 = 0.06;

/// Where a hand goes.
pub(super) struct Aim {
    /// From the shoulder.
    pub wrist: Vec3,
    /// The way that the elbow points.
    pub pole: Vec3,
    /// The wrist's place and the hand's rotation, were it led by a place alone.
    pub palm: Placed,
    /// How far it is so led, and how far it lies flat.
    pub weights: [f32; 2],
    pub flesh: Flesh,
}

/// The width of a skeleton's shoulders, their height over its hips, and the length of its arms, each
/// over the mannequin's.
pub(super) fn proportions(skeleton: &Skeleton) -> [f32; 3] {
    let [own, usual] = [skeleton, &super::skeleton()].map(|skeleton| {
        let rest = skeleton.rest_positions();
        let [_, shoulder, _, wrist] = ARMS[0].map(|joint| rest[joint]);
        Vec3::new(shoulder.x, shoulder.y - rest[0].y, wrist.x - shoulder.x)
    });
    (own / usual).into()
}

/// Swings an arm out by some radians, as far as it hangs.
pub(crate) fn spread_arm(pose: &mut [Quat], side: usize, spread: f32) {
    let upper = ARMS[side][1];
    let hanging = smoothstep(-(pose[upper] * Vec3::X * outwards(side)).y);
    pose[upper] = for_side(side, Quat::from_rotation_z(spread * hanging)) * pose[upper];
}

/// Two-bone IK: puts the wrist where it is aimed, with the elbow towards a pole.
pub(super) fn reach(
    character: &Character,
    side: usize,
    chest: Placed,
    aim: &Aim,
    rotations: &mut [Quat],
) {
    let ([collar, upper, fore, hand], &Aim { mut wrist, pole, palm, weights, flesh }) =
        (ARMS[side], aim);
    let offset = |joint: usize| character.skeleton.joints[joint].offset;
    let roughly =
        wrist.lerp(palm.position - chest.point(offset(collar) + offset(upper)), weights[0]);
    let [_, up, ahead] =
        (chest.rotation.inverse() * roughly / 0.5).clamp_length_max(1.2).to_array();
    let shrug = Quat::from_rotation_y(-0.2 * ahead)
        * Quat::from_rotation_z(0.45 * smooth_max(up, 0.0, 0.5) - 0.12);
    rotations[collar] = for_side(side, shrug);
    let base = chest.then(Placed { position: offset(collar), rotation: rotations[collar] });
    let shoulder = base.point(offset(upper));
    wrist.y = smooth_max(wrist.y, CLEARANCE + flesh.thicker() - shoulder.y, 0.03);
    wrist = wrist.lerp(palm.position - shoulder, weights[0]);

    // The rest is worked out for a left arm.
    let flip = Vec3::new(outwards(side), 1.0, 1.0);
    let [wrist, pole] = [wrist, pole].map(|way| base.rotation.inverse() * way * flip);
    let [long, short] = [fore, hand].map(|joint| offset(joint).length());
    let (way, length) = wrist.normalize_and_length();
    let length = -smooth_max(-length, -0.99 * (long + short), 0.03);
    let angle = |a: f32, b: f32, opposite: f32| {
        libm::acosf(((a * a + b * b - opposite * opposite) / (2.0 * a * b)).clamp(-1.0, 1.0))
    };
    let inside = -pole.reject_from_normalized(way).normalize();
    let aimed = Quat::from_mat3(&Mat3::from_cols(way, inside.cross(way), inside));
    let bend = std::f32::consts::PI - angle(long, short, length);
    rotations[upper] = for_side(side, aimed * Quat::from_rotation_y(angle(long, length, short)));
    rotations[fore] = for_side(side, Quat::from_rotation_y(-bend));
    // The mannequin has no fingers to close, so a curled wrist stands for a fist.
    let curl = -0.3 * smoothstep((shoulder.y - 0.3) / 0.6);
    rotations[hand] = for_side(side, Quat::from_rotation_z(curl));

    let link = |joint: usize| Placed { position: offset(joint), rotation: rotations[joint] };
    let wrist = base.then(link(upper)).then(link(fore)).then(link(hand));
    let flat = rotations[hand] * wrist.rotation.inverse() * palm.rotation;
    let laid = rotations[hand].slerp(flat, weights[1]);
    let rotation = wrist.rotation * rotations[hand].inverse() * laid;
    rotations[hand] = laid * flesh.off_the_ground(Placed { rotation, ..wrist }, side);
}
