//! The built-in character: 23 joints with HumanIK names, three bodies with clothes, and its own clips.
//!
//! It is 1.78 m tall, and rests in a T-pose with its palms down.

mod actions;
mod arms;
mod body;
mod clips;
mod clothes;
mod colors;
mod flesh;
mod score;
mod tube;

use glam::{Quat, Vec2, Vec3};

pub(crate) use self::actions::add_grounded;
pub(crate) use self::arms::spread_arm;
pub(crate) use self::flesh::Flesh;
use crate::{Character, Joint, Leg, Rig, Skeleton};

pub(crate) const HIPS: usize = 0;
pub(crate) const SPINE: [usize; 3] = [1, 2, 3];
pub(crate) const NECK: [usize; 2] = [4, 5];
pub(crate) const HEAD: usize = 6;
/// The collar bone, upper arm, forearm and hand of each side.
pub(crate) const ARMS: [[usize; 4]; 2] = [[7, 8, 9, 10], [11, 12, 13, 14]];
pub(crate) const LEGS: [Leg; 2] = [
    Leg { hip: 15, knee: 16, ankle: 17, ball: 18 },
    Leg { hip: 19, knee: 20, ankle: 21, ball: 22 },
];
pub(crate) const JOINTS: usize = 23;
/// From hip to ankle, in metres.
pub(crate) const LEG: f32 = 0.85;

/// The mannequin, with its built-in clips.
pub fn character() -> Character {
    let mut character = Character { wardrobe: body::wardrobe(), ..performer(skeleton(), rig()) };
    let mut actions = std::mem::take(&mut character.actions);
    add_grounded(&mut actions, &character, Flesh::MANNEQUIN);
    character.actions = actions;
    crate::database::describe(&mut character, &[]);
    character
}

/// The built-in clips but for falls and get-ups, on a skeleton that is the mannequin's but for its pelvis, knees and feet.
pub(crate) fn performer(skeleton: Skeleton, rig: Rig) -> Character {
    let (clips, wardrobe) = (clips::all(&skeleton, &rig), Default::default());
    let mut character = Character {
        wardrobe,
        clips,
        actions: vec![],
        skeleton,
        rig,
        attachments: Default::default(),
        puppet: None,
        physique: None,
    };
    character.actions = actions::upright(&character);
    character
}

/// How much further out a performer's feet stand than the mannequin's, and how much higher its
/// ankles are.
pub(crate) fn bulk(skeleton: &Skeleton, rig: &Rig) -> Vec2 {
    let wider = (skeleton.joints[rig.legs[0].hip].offset.x - 0.09).max(0.0);
    Vec2::new(0.9 * wider, self::rig().heel.y - rig.heel.y)
}

pub(crate) fn rig() -> Rig {
    let heel = Vec3::new(0.0, -0.08, -0.05);
    Rig { legs: LEGS, waist: SPINE[0], head: HEAD, heel, toe_length: 0.07, girth: 0.1 }
}

pub(crate) fn skeleton() -> Skeleton {
    let trunk = [
        ("Hips", [0.0, 0.99, 0.0]),
        ("Spine", [0.0, 0.09, 0.0]),
        ("Spine1", [0.0, 0.12, 0.0]),
        ("Spine2", [0.0, 0.13, 0.0]),
        ("Neck", [0.0, 0.17, -0.015]),
        ("Neck1", [0.0, 0.045, 0.008]),
        ("Head", [0.0, 0.045, 0.008]),
    ];
    let arm = [
        ("Shoulder", [0.03, 0.125, -0.005]),
        ("Arm", [0.155, -0.015, -0.005]),
        ("ForeArm", [0.29, 0.0, 0.0]),
        ("Hand", [0.255, 0.0, 0.0]),
    ];
    let leg = [
        ("UpLeg", [0.09, -0.06, 0.0]),
        ("Leg", [0.0, -0.43, 0.0]),
        ("Foot", [0.0, -0.42, 0.0]),
        ("ToeBase", [0.0, -0.058, 0.135]),
    ];
    let mut joints: Vec<Joint> = Vec::new();
    let mut chain = |side: &str, mut parent: Option<usize>, links: &[(&str, [f32; 3])]| {
        for &(name, [x, y, z]) in links {
            let offset = Vec3::new(if side == "Right" { 0.0 - x } else { x }, y, z);
            joints.push(Joint::new(format!("{side}{name}"), parent, offset));
            parent = Some(joints.len() - 1);
        }
    };
    chain("", None, &trunk);
    for (parent, limb) in [(SPINE[2], arm), (HIPS, leg)] {
        chain("Left", Some(parent), &limb);
        chain("Right", Some(parent), &limb);
    }
    Skeleton { joints }
}

/// Shares the bends between a pelvis, chest and head, all in the agent's space, among the joints.
pub(crate) fn bend_trunk(rotations: &mut [Quat], [pelvis, chest, head]: [Quat; 3]) {
    let third = |from: Quat, to: Quat| Quat::IDENTITY.slerp(from.inverse() * to, 1.0 / 3.0);
    rotations[HIPS] = pelvis;
    SPINE.iter().for_each(|&joint| rotations[joint] = third(pelvis, chest));
    [NECK[0], NECK[1], HEAD].iter().for_each(|&joint| rotations[joint] = third(chest, head));
}

/// The left collar bone, which follows an arm that hangs `forwards` radians ahead.
pub(crate) fn shrug(forwards: f32) -> Quat {
    Quat::from_rotation_y(-0.15 * forwards) * Quat::from_rotation_z(-0.12)
}

/// A rotation of the left side, for the given side.
pub(crate) fn for_side(side: usize, left: Quat) -> Quat {
    if side == 0 { left } else { Quat::from_xyzw(left.x, -left.y, -left.z, left.w) }
}

/// +1 for the left side and -1 for the right.
pub(crate) fn outwards(side: usize) -> f32 {
    1.0 - 2.0 * side as f32
}
