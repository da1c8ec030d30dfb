//! The mannequin's hips, spine, head and arms, following a cycle's figures.

use glam::{Mat3, Quat, Vec3};

use super::cycle::calibration;
use super::landmarks::{CHEST, ELBOW, HEAD, HIP, HIPS, SHOULDER, WRIST};
use super::take::Figure;
use crate::mannequin::{self, ARMS, for_side, outwards};
use crate::{Character, Placed};

/// The half width and depth, in metres, that a hand keeps out of around the mannequin's pelvis.
const PELVIS: [f32; 2] = [0.215, 0.17];

/// The hips' positions and every joint's rotations, as a [`crate::Clip`] holds them. `raise` is
/// added to the figures' heights.
pub(super) fn keys(
    figures: &[Figure],
    speed: f32,
    raise: f32,
    is_kin: bool,
    onto: &Character,
) -> (Vec<Vec3>, Vec<Quat>) {
    if is_kin {
        let (hips, poses): (_, Vec<_>) = figures.iter().map(|own| exact(own, raise, onto)).unzip();
        return (hips, poses.concat());
    }
    // Skeletons differ in how far behind the hip joints they put the shoulders, by as much as 12°.
    // So a stoop is kept, but a backward lean is taken for the skeleton's and removed.
    let mean: Vec3 = figures.iter().map(spine).sum();
    let least_lean = (0.03 * speed).min(0.14);
    let upright = Quat::from_rotation_x((least_lean - libm::atan2f(mean.z, mean.y)).max(0.0));
    let trunk = |pair: [usize; 2]| {
        move |key: usize| frame(figures[key].across(pair), upright * spine(&figures[key]))
    };
    let pelvis = following(figures, HIPS, trunk(HIP));
    let chest = following(figures, CHEST, trunk(SHOULDER));
    let head = following(figures, HEAD, |_| Quat::from_rotation_x(0.04));
    let (hips, mut poses) = poses(figures, [&pelvis, &chest, &head], raise, onto);
    (0..2).for_each(|side| clear_pelvis(side, onto, &mut poses));
    (hips, poses.concat())
}

/// The same for an action, in which the body may be any way up: the hips and rotations of each key.
pub(super) fn acting(
    figures: &[Figure],
    raise: f32,
    is_kin: bool,
    onto: &Character,
) -> Vec<(Vec3, Vec<Quat>)> {
    if is_kin {
        return figures.iter().map(|figure| exact(figure, raise, onto)).collect();
    }
    // As in a walk, but only one who never leans forwards is taken to have a leaning skeleton.
    let lean = |figure: &Figure| libm::atan2f(spine(figure).dot(figure.ahead()), spine(figure).y);
    let backwards = -figures.iter().map(lean).fold(f32::MIN, f32::max);
    let upright = Quat::from_rotation_x(backwards.clamp(0.0, 0.2));
    let trunk = |pair: [usize; 2]| {
        move |key: usize| frame(figures[key].across(pair), spine(&figures[key])) * upright
    };
    let pelvis = following(figures, HIPS, trunk(HIP));
    let chest = following(figures, CHEST, trunk(SHOULDER));
    let head = following(figures, HEAD, |key| chest[key]);
    let (hips, poses) = poses(figures, [&pelvis, &chest, &head], raise, onto);
    hips.into_iter().zip(poses).collect()
}

/// The hips and rotations of a figure whose own rotations are the performer's.
fn exact(figure: &Figure, raise: f32, onto: &Character) -> (Vec3, Vec<Quat>) {
    let (turn, joints) =
        (|landmark: usize| figure.0[landmark].rotation.normalize(), &onto.skeleton.joints);
    let mut pose = vec![Quat::IDENTITY; joints.len()];
    mannequin::bend_trunk(&mut pose, [HIPS, CHEST, HEAD].map(turn));
    for (side, [_, upper, fore, hand]) in ARMS.into_iter().enumerate() {
        let turns = [CHEST, SHOULDER[side], ELBOW[side], WRIST[side]].map(turn);
        for (joint, pair) in [upper, fore, hand].into_iter().zip(turns.windows(2)) {
            pose[joint] = pair[0].inverse() * pair[1];
        }
    }
    let above_legs = Vec3::Y * -joints[onto.rig.legs[0].hip].offset.y;
    (figure.between(HIP) + pose[0] * above_legs + Vec3::Y * raise, pose)
}

fn spine(figure: &Figure) -> Vec3 {
    figure.between(SHOULDER) - figure.between(HIP)
}

fn poses(
    figures: &[Figure],
    [pelvis, chest, head]: [&[Quat]; 3],
    raise: f32,
    onto: &Character,
) -> (Vec<Vec3>, Vec<Vec<Quat>>) {
    let joints = &onto.skeleton.joints;
    let mut poses = vec![vec![Quat::IDENTITY; joints.len()]; figures.len()];
    for (key, pose) in poses.iter_mut().enumerate() {
        mannequin::bend_trunk(pose, [pelvis[key], chest[key], head[key]]);
    }
    (0..2).for_each(|side| arm(figures, side, chest, &mut poses));
    let above_legs = Vec3::Y * -joints[onto.rig.legs[0].hip].offset.y;
    let hips = std::iter::zip(figures, pelvis)
        .map(|(figure, &pelvis)| figure.between(HIP) + pelvis * above_legs + Vec3::Y * raise);
    (hips.collect(), poses)
}

/// The rotation whose X is along `x` and whose Y is nearest to `y`.
fn frame(x: Vec3, y: Vec3) -> Quat {
    let x = x.normalize_or(Vec3::X);
    let y = y.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

/// Rotations that turn as a landmark does, and agree with `wanted` on average.
fn following(figures: &[Figure], landmark: usize, wanted: impl Fn(usize) -> Quat) -> Vec<Quat> {
    let captured = figures.iter().map(|figure| figure.0[landmark].rotation);
    let constant = calibration(captured.clone().zip((0..figures.len()).map(wanted)));
    captured.map(|rotation| (rotation * constant).normalize()).collect()
}

fn arm(figures: &[Figure], side: usize, chest: &[Quat], poses: &mut [Vec<Quat>]) {
    // Both bones, along the mannequin's +X.
    let bones = |figure: &Figure| {
        let [shoulder, elbow, wrist] = [SHOULDER, ELBOW, WRIST].map(|pair| figure.at(pair[side]));
        [elbow - shoulder, wrist - elbow].map(|bone| (bone * outwards(side)).normalize_or(Vec3::X))
    };
    // A straight arm does not show its hinge, so the hinge is found once, in the upper arm's own
    // space. The small bias bends an arm that is always straight forwards.
    let hinge = |figure: &Figure| {
        let [upper, fore] = bones(figure);
        let hinge = fore.cross(upper) * outwards(side) + Vec3::X * (0.02 * outwards(side));
        figure.0[SHOULDER[side]].rotation.inverse() * hinge
    };
    let hinge: Vec3 = figures.iter().map(hinge).sum();
    let aim = |figure: &Figure| {
        let [upper, fore] = bones(figure);
        let aimed = frame(upper, figure.0[SHOULDER[side]].rotation * hinge);
        [aimed, Quat::from_rotation_arc(upper, fore) * aimed]
    };
    let aimed: Vec<[Quat; 2]> = figures.iter().map(aim).collect();
    let hands = following(figures, WRIST[side], |key| aimed[key][1]);

    let [collar, upper, fore, hand] = ARMS[side];
    for (key, pose) in poses.iter_mut().enumerate() {
        let forwards = (chest[key].inverse() * bones(&figures[key])[0]).z * outwards(side);
        pose[collar] = for_side(side, mannequin::shrug(forwards));
        pose[upper] = ((chest[key] * pose[collar]).inverse() * aimed[key][0]).normalize();
        pose[fore] = (aimed[key][0].inverse() * aimed[key][1]).normalize();
        // Wrists are the noisiest part of a capture.
        pose[hand] = Quat::IDENTITY.lerp(aimed[key][1].inverse() * hands[key], 0.5);
    }
}

/// Lifts an arm sideways, by one angle throughout, until its hand misses the pelvis. An actor with
/// broader shoulders or narrower hips than the mannequin's would put the hand through it.
fn clear_pelvis(side: usize, onto: &Character, poses: &mut [Vec<Quat>]) {
    let [_, upper, _, hand] = ARMS[side];
    let mut places: Vec<Placed> = Vec::new();
    let mut touches = |pose: &Vec<Quat>| {
        onto.skeleton.place(Vec3::ZERO, pose, &[], &mut places);
        [0.0, 0.12].into_iter().any(|along| {
            let point = pose[0].inverse() * places[hand].point(Vec3::X * along * outwards(side));
            glam::Vec2::new(point.x / PELVIS[0], point.z / PELVIS[1]).length() < 1.0
        })
    };
    let degree = Quat::from_rotation_z(outwards(side).to_radians());
    for _ in 0..20 {
        if !poses.iter().any(&mut touches) {
            break;
        }
        poses.iter_mut().for_each(|pose| pose[upper] = degree * pose[upper]);
    }
}
