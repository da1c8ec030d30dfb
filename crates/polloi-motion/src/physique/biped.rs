//! A person's fifteen parts. Their axes and ranges are written for the performer's left side, and
//! carried to a rig as its poses are, so they hold however the rig rests.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};

use super::fitting::Anatomy;
use super::solid::thickness;
use super::{Limits, Part, Solid};
use crate::Character;
use crate::mannequin::{ARMS, HEAD, HIPS, LEGS, NECK, SPINE, for_side, outwards};
use crate::puppet::Turn;

/// Kilograms over the square of the height, in an adult of middling build.
const MASS_INDEX: f32 = 23.5;
/// How far up from the hip sockets to the shoulders the trunk bends.
const WAIST: f32 = 0.48;
/// A trunk is round, so its box is this part of its width, its height and its depth.
const TRUNK: Vec3 = Vec3::new(0.86, 0.94, 0.94);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Pelvis,
    Chest,
    Head,
    UpperArm,
    Forearm,
    Hand,
    Thigh,
    Shin,
    Foot,
}

/// A part's name, its share of the mass, and the degrees that it turns each way about its joint's X,
/// Y and Z. A hinge bends from straight to its Z.
const KINDS: [(Kind, &str, f32, [f32; 3]); 9] = [
    (Kind::Pelvis, "pelvis", 0.27, [10.0, 15.0, 20.0]),
    (Kind::Chest, "chest", 0.22, [30.0, 25.0, 35.0]),
    (Kind::Head, "head", 0.08, [65.0, 35.0, 45.0]),
    (Kind::UpperArm, "upper_arm", 0.028, [70.0, 90.0, 85.0]),
    (Kind::Forearm, "forearm", 0.017, [0.0, 0.0, 145.0]),
    (Kind::Hand, "hand", 0.008, [45.0, 60.0, 25.0]),
    (Kind::Thigh, "thigh", 0.1, [35.0, 35.0, 75.0]),
    (Kind::Shin, "shin", 0.047, [0.0, 0.0, 145.0]),
    (Kind::Foot, "foot", 0.015, [20.0, 20.0, 40.0]),
];

impl Kind {
    fn is_paired(self) -> bool {
        !matches!(self, Self::Pelvis | Self::Chest | Self::Head)
    }

    fn is_in_a_leg(self) -> bool {
        matches!(self, Self::Thigh | Self::Shin | Self::Foot)
    }

    /// X runs along the bone, and a turn about Z bends the joint.
    fn axes(self, side: usize) -> Quat {
        let (along, hinge) = match self {
            Self::Pelvis | Self::Chest | Self::Head => (Vec3::Y, Vec3::X),
            Self::UpperArm | Self::Forearm | Self::Hand => (Vec3::X, Vec3::NEG_Y),
            Self::Thigh | Self::Shin | Self::Foot => (Vec3::NEG_Y, Vec3::X),
        };
        let left = Quat::from_mat3(&Mat3::from_cols(along, hinge.cross(along), hinge));
        for_side(side, left) * Quat::from_rotation_y(PI * side as f32)
    }

    /// From the T-pose to the middle of the range.
    fn middle(self) -> Quat {
        match self {
            Self::Chest | Self::Foot => Quat::from_rotation_x(0.2),
            Self::Head => Quat::from_rotation_x(0.05),
            Self::UpperArm => {
                Quat::from_rotation_arc(Vec3::X, Vec3::new(0.75, -0.45, 0.5).normalize())
            }
            Self::Thigh => Quat::from_rotation_x(-0.85) * Quat::from_rotation_z(0.2),
            Self::Pelvis | Self::Forearm | Self::Hand | Self::Shin => Quat::IDENTITY,
        }
    }
}

/// A joint of the character that follows the performer.
#[derive(Clone, Copy)]
struct Tied {
    joint: usize,
    /// The two joints of the performer that it turns between.
    leading: [usize; 2],
    /// From its space to theirs.
    fix: Quat,
}

fn tied(character: &Character) -> Vec<Tied> {
    let Some(puppet) = &character.puppet else {
        let own = |joint: usize| Tied { joint, leading: [joint; 2], fix: Quat::IDENTITY };
        return (0..character.skeleton.joints.len()).map(own).collect();
    };
    let links = puppet.links.iter().filter_map(|link| match link.turn {
        Turn::Follows { joints, fix, .. } => {
            Some(Tied { joint: link.joint, leading: joints.map(usize::from), fix })
        }
        _ => None,
    });
    links.collect()
}

/// The joint that carries a biped or a rider.
pub(super) fn pelvis(character: &Character) -> Option<usize> {
    tied(character).iter().find(|own| own.leading == [HIPS; 2]).map(|own| own.joint)
}

/// A part that has its joint.
#[derive(Clone, Copy)]
struct Planned {
    row: usize,
    side: usize,
    tied: Tied,
}

impl Planned {
    fn kind(&self) -> Kind {
        KINDS[self.row].0
    }

    fn name(&self, rides: bool) -> String {
        let side = if self.kind().is_paired() { ["left_", "right_"][self.side] } else { "" };
        format!("{}{side}{}", if rides { "rider_" } else { "" }, KINDS[self.row].1)
    }

    /// The joint's axes, in its own space.
    fn axes(&self) -> Quat {
        (self.tied.fix.inverse() * self.kind().axes(self.side)).normalize()
    }

    /// `fix` is that of its parent.
    fn limits(&self, fix: Quat) -> Limits {
        let (kind, _, _, degrees) = KINDS[self.row];
        let middle = for_side(self.side, kind.middle()) * kind.axes(self.side);
        let mut ranges = degrees.map(|each| [0.0 - each.to_radians(), each.to_radians()]);
        if matches!(kind, Kind::Forearm | Kind::Shin) {
            ranges[2][0] = 0.0;
        }
        Limits { frames: [(fix.inverse() * middle).normalize(), self.axes()], ranges }
    }
}

/// Every part that the skeleton has a joint for, each after any that it hangs from.
fn plan(anatomy: &Anatomy) -> Vec<Planned> {
    let tied = tied(anatomy.character);
    let following = |joint: usize| tied.iter().find(|own| own.leading == [joint; 2]).copied();
    let height = |own: Option<Tied>| own.map_or(0.0, |own| anatomy.rest[own.joint].y);
    let [low, high] = [LEGS[0].hip, ARMS[0][1]].map(|joint| height(following(joint)));
    let gap = |own: &&Tied| (height(Some(**own)) - low - WAIST * (high - low)).abs();
    let spine = tied.iter().filter(|own| SPINE.contains(&own.leading[1]));
    let chest = spine.min_by(|a, b| gap(a).total_cmp(&gap(b))).copied();
    let neck = tied.iter().find(|own| [NECK[0], NECK[1], HEAD].contains(&own.leading[1])).copied();

    let mut planned: Vec<Planned> = Vec::new();
    for (row, (kind, ..)) in KINDS.into_iter().enumerate() {
        for side in 0..1 + usize::from(kind.is_paired()) {
            let found = match kind {
                Kind::Pelvis => following(HIPS),
                Kind::Chest => chest,
                Kind::Head => neck,
                Kind::UpperArm => following(ARMS[side][1]),
                Kind::Forearm => following(ARMS[side][2]),
                Kind::Hand => following(ARMS[side][3]),
                Kind::Thigh => following(LEGS[side].hip),
                Kind::Shin => following(LEGS[side].knee),
                Kind::Foot => following(LEGS[side].ankle),
            };
            planned.extend(found.map(|tied| Planned { row, side, tied }));
        }
    }
    planned
}

/// The solid of `planned[index]`. `joints` are those of every planned part.
fn solid(anatomy: &Anatomy, planned: &[Planned], joints: &[usize], index: usize) -> Solid {
    let (character, own) = (anatomy.character, planned[index]);
    let (kind, rest, back) = (own.kind(), &anatomy.rest, own.tied.fix.inverse().normalize());
    let stature = character.stature();
    let [mut points, rigid] = anatomy.flesh(index, joints);
    // A helmet is a part of the head, but a sword is no part of the hand.
    if points.is_empty() || kind == Kind::Head {
        points.extend(rigid);
    }
    let is_child = |&&joint: &&usize| {
        anatomy.leaders[joint].and_then(|leader| anatomy.owner(leader, joints)) == Some(index)
    };
    let sockets = Vec::from_iter(
        joints.iter().filter(is_child).map(|&at| anatomy.seen(joints[index], at, rest[at])),
    );
    // Where the skin says nothing, the mannequin's measures do.
    let usual = match kind {
        Kind::Head => Vec3::Y * 0.27,
        Kind::Hand => Vec3::X * 0.16 * outwards(own.side),
        Kind::Foot => Vec3::new(0.0, -0.08, 0.2),
        _ => Vec3::ZERO,
    };
    if points.is_empty() {
        points.extend([Vec3::ZERO, back * usual * stature]);
    }
    let limb = |mut points: Vec<Vec3>, most: f32| {
        let radius = thickness(&points, own.axes(), f32::MAX).min(most).max(0.03 * stature);
        // Its ends are round the joints, so that a bent knee or elbow is covered.
        let overlap = own.axes() * Vec3::X * 0.5 * radius;
        points.extend(sockets.iter().map(|&socket| socket + overlap).chain([-overlap]));
        Solid::rod(&points, own.axes(), radius)
    };
    match kind {
        Kind::Pelvis | Kind::Chest => {
            points.extend(sockets.iter().map(|socket| socket.with_x(0.0)).chain([Vec3::ZERO]));
            let mut solid = Solid::block(&points, Quat::IDENTITY, 0.06 * stature);
            if let Solid::Box { half, .. } = &mut solid {
                *half *= TRUNK;
            }
            solid
        }
        Kind::Head => Solid::capsule(&points, own.axes(), 0.07 * stature),
        Kind::Hand => Solid::block(&points, back, 0.02 * stature),
        Kind::Foot => Solid::block(&points, back, 0.03 * stature),
        Kind::UpperArm | Kind::Forearm => limb(points, f32::MAX),
        // The two legs must not start inside each other.
        Kind::Thigh | Kind::Shin => {
            limb(points, 0.97 * (rest[joints[index]] - rest[joints[0]]).x.abs())
        }
    }
}

/// Adds a biped's parts, or a rider's to those of its mount. A rider's legs keep their grip.
pub(super) fn add_parts(anatomy: &Anatomy, omitted: &[String], parts: &mut Vec<Part>) {
    let (all, rides) = (plan(anatomy), !parts.is_empty());
    let is_kept =
        |own: &&Planned| own.kind() == Kind::Pelvis || !omitted.contains(&own.name(rides));
    let planned = Vec::from_iter(all.iter().filter(is_kept).copied());
    let joints = Vec::from_iter(planned.iter().map(|own| own.tied.joint));
    let solids = Vec::from_iter((0..planned.len()).map(|at| solid(anatomy, &planned, &joints, at)));
    let heights = std::iter::zip(&joints, &solids).flat_map(|(&joint, solid)| {
        [Vec3::Y, Vec3::NEG_Y].map(|way| anatomy.rest[joint].y + solid.furthest(way).y)
    });
    let height = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
    let whole: f32 = all.iter().map(|own| KINDS[own.row].2).sum();

    for (own, solid) in planned.iter().zip(solids) {
        if rides && own.kind().is_in_a_leg() {
            continue;
        }
        let (joint, before) = (own.tied.joint, Vec::from_iter(parts.iter().map(|part| part.joint)));
        let parent = anatomy.owner(joint, &before).or((!before.is_empty()).then_some(0));
        let above = all.iter().find(|other| Some(other.tied.joint) == parent.map(|at| before[at]));
        let mut limits = own.limits(above.map_or(Quat::IDENTITY, |above| above.tied.fix));
        if let Some(parent) = parent {
            for [parent, own] in anatomy.turns([before[parent], joint]) {
                limits.widen(limits.angles(parent, own), 0.0);
            }
        }
        parts.push(Part { name: own.name(rides), joint, parent, solid, mass: 0.0, limits });
    }
    let joints = Vec::from_iter(parts.iter().map(|part| part.joint));
    for own in &all {
        let owner = anatomy.owner(own.tied.joint, &joints).unwrap_or(0);
        parts[owner].mass += MASS_INDEX * height * height * KINDS[own.row].2 / whole;
    }
}
