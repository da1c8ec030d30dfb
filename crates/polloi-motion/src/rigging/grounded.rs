//! The mannequin's falls and get-ups for a rig. Only rotations are carried to a rig, so its hands rest on the
//! ground only if the clips are made on a performer with its own trunk and arms.

use glam::{Quat, Vec3};

use super::biped::{Biped, skin_of};
use crate::capture::landmarks::{CHEST, ELBOW, HEAD, HIP, SHOULDER, WRIST};
use crate::curve::smoothstep;
use crate::mannequin::{self, ARMS, Flesh, LEGS, NECK, SPINE, outwards};
use crate::puppet::Turn;
use crate::{Character, OwnTrack, Placed, Skeleton, Solid};

/// The part of its box that a round belly fills.
const BELLY: f32 = 0.85;
/// The parts of a get-up between which the fingers relax again.
const RELAXING: [f32; 2] = [0.55, 0.8];

pub(super) fn add_clips(biped: &Biped, character: &mut Character) {
    let (rest, stature) = (character.skeleton.rest_positions(), character.stature());
    let mut shaped = character.performer();
    let sockets = HIP.map(|hip| rest[biped.landmarks.joints[hip]]);
    let hips = sockets[0].midpoint(sockets[1]) / stature
        - Vec3::Y * shaped.skeleton.joints[LEGS[0].hip].offset.y;
    let from_hips = |point: Vec3| point / stature - hips;
    reshape(&mut shaped.skeleton, |landmark| from_hips(rest[biped.landmarks.joints[landmark]]));
    let (flesh, fingers) = (flesh(biped, character, from_hips), open_fingers(character));
    mannequin::add_grounded(&mut character.actions, &shaped, flesh);
    let get_ups = character.actions.iter_mut().filter(|clip| clip.action == "get_up");
    get_ups.for_each(|clip| clip.own.clone_from(&fingers));
}

/// Gives a performer a rig's trunk and arms. `place` is that of a landmark, from the hips.
fn reshape(skeleton: &mut Skeleton, place: impl Fn(usize) -> Vec3) {
    let (usual, joints) = (skeleton.rest_positions(), &mut skeleton.joints);
    let shoulder = place(SHOULDER[0]).max(Vec3::new(0.05, 0.1, f32::MIN));
    let taller = shoulder.y / (usual[ARMS[0][1]].y - usual[0].y);
    SPINE.iter().for_each(|&joint| joints[joint].offset *= taller);
    let chest = (usual[SPINE[2]] - usual[0]) * taller;
    for (joint, part) in [(NECK[0], 0.6), (NECK[1], 0.2), (mannequin::HEAD, 0.2)] {
        joints[joint].offset = (place(HEAD) - chest) * part;
    }
    for (side, [collar, upper, fore, hand]) in ARMS.into_iter().enumerate() {
        let out = Vec3::new(outwards(side), 1.0, 1.0);
        joints[collar].offset.y *= taller;
        joints[upper].offset = shoulder * out - chest - joints[collar].offset;
        for (joint, from, to) in [(fore, SHOULDER, ELBOW), (hand, ELBOW, WRIST)] {
            let length = place(from[side]).distance(place(to[side])).max(0.05);
            joints[joint].offset = Vec3::X * out * length;
        }
    }
}

fn flesh(biped: &Biped, character: &Character, from_hips: impl Fn(Vec3) -> Vec3) -> Flesh {
    let (skeleton, wardrobe, at) =
        (&character.skeleton, &character.wardrobe, biped.landmarks.joints);
    let rest = skeleton.rest_positions();
    let from = |joint: usize, point: Vec3| from_hips(point) - from_hips(rest[joint]);

    let flat = Quat::from_rotation_z(Flesh::TILT) * biped.fixes[WRIST[0]];
    let hand = skin_of(wardrobe, |joint| skeleton.is_within(joint, at[WRIST[0]]));
    let below = hand.iter().map(|&point| -(flat * from(at[WRIST[0]], point)).y).fold(0.0, f32::max);

    let is_belly = |joint: usize| joint != at[CHEST] && skeleton.is_within(at[CHEST], joint);
    let belly = skin_of(wardrobe, is_belly).into_iter().map(|point| from_hips(point) * BELLY);
    let head = wardrobe.vertices().filter(|own| skeleton.is_within(own.joints[0].into(), at[HEAD]));
    let head = head.map(|own| from(at[HEAD], own.position));
    let [belly, head] =
        [Vec::from_iter(belly.chain([Vec3::ZERO])), head.chain([Vec3::ZERO]).collect()];
    let upright = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    Flesh {
        palm: (0.85 * below).clamp(Flesh::MANNEQUIN.palm, 0.4),
        hand: hand
            .iter()
            .map(|&point| from(at[WRIST[0]], point).length())
            .fold(Flesh::MANNEQUIN.hand, f32::max),
        spread: biped.spread,
        solids: Some([
            Solid::block(&belly, Quat::IDENTITY, 0.0),
            Solid::capsule(&head, upright, 0.0),
        ]),
    }
}

/// Tracks that hold the fingers straight for as long as a hand may be on the ground.
fn open_fingers(character: &Character) -> Vec<OwnTrack> {
    let links = character.puppet.iter().flat_map(|puppet| &puppet.links);
    let tracks = links.filter_map(|link| {
        let Turn::Own(curled) = link.turn else { return None };
        let key = |key: u8| {
            let relaxed = (f32::from(key) / 20.0 - RELAXING[0]) / (RELAXING[1] - RELAXING[0]);
            let rotation = Quat::IDENTITY.slerp(curled, smoothstep(relaxed));
            Placed { position: Vec3::ZERO, rotation }
        };
        (curled != Quat::IDENTITY)
            .then(|| OwnTrack::new(link.joint, &Vec::from_iter((0..=20).map(key))))
    });
    tracks.collect()
}
