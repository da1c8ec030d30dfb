//! Seats a biped on a creature, which makes one character of the two.

use glam::{Quat, Vec3};

use super::{creature, name_apart};
use crate::capture::Fault;
use crate::capture::landmarks::named;
use crate::mannequin::{self, ARMS, LEGS, for_side};
use crate::puppet::{Build, Link, Puppet, Turn};
use crate::{ActionClip, Character, Cover, Play, Skeleton};

/// The least and greatest angle, in radians, by which a rider's thighs are spread.
const STRADDLE: [f32; 2] = [0.45, 1.0];

/// The middle of a mount's back: the top of its skin, halfway between its feet.
fn back(mount: &Character) -> Vec3 {
    let (height, points) =
        (mount.height(), mount.wardrobe.vertices().map(|vertex| vertex.position));
    let feet = points.filter(|point| point.y < 0.05 * height).map(|point| point.z);
    let (rear, front) =
        feet.fold((f32::MAX, f32::MIN), |(rear, front), at| (rear.min(at), front.max(at)));
    let along = if rear <= front { rear + 0.58 * (front - rear) } else { 0.0 };
    let body = mount.wardrobe.body(&mount.wardrobe.usual(), 0);
    let crossing = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|at| body.vertices[at as usize].position - Vec3::Z * along);
        let weights = Vec3::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
        let weights = weights / weights.element_sum();
        weights.cmpge(Vec3::splat(-1e-4)).all().then(|| weights.dot(Vec3::new(a.y, b.y, c.y)))
    };
    Vec3::new(
        0.0,
        body.triangles.iter().filter_map(crossing).reduce(f32::max).unwrap_or(height),
        along,
    )
}

/// How far a mount's side stands out beside a seat. A plain mesh may have no vertex near it, so
/// edges are followed to where they come nearest.
fn flank(mount: &Character, seat: Vec3) -> f32 {
    let body = mount.wardrobe.body(&mount.wardrobe.usual(), 0);
    let edges = body.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let nearest = edges.map(|ends| {
        let [from, to] = ends.map(|at| body.vertices[at as usize].position - seat);
        let part = if from.z == to.z { 0.0 } else { from.z / (from.z - to.z) };
        from.lerp(to, part.clamp(0.0, 1.0))
    });
    nearest.filter(|at| at.z.abs() < 0.3 && at.y > -0.5).map(|at| at.x).fold(0.0, f32::max)
}

/// Astride, with the hands at the reins.
fn straddle(spread: f32) -> Vec<Quat> {
    let mut pose = vec![Quat::IDENTITY; mannequin::JOINTS];
    let (pitch, yaw, roll) = (Quat::from_rotation_x, Quat::from_rotation_y, Quat::from_rotation_z);
    mannequin::bend_trunk(&mut pose, [pitch(0.0), pitch(0.08), pitch(0.0)]);
    for (side, (leg, [collar, upper, fore, _])) in LEGS.into_iter().zip(ARMS).enumerate() {
        let left = [
            (leg.hip, pitch(-0.75) * roll(spread)),
            (leg.knee, pitch(0.95) * roll(-0.6 * spread)),
            (leg.ankle, pitch(-0.25)),
            (collar, mannequin::shrug(0.3)),
            (upper, pitch(-0.35) * roll(0.25) * yaw(-0.35) * roll(-1.45)),
            (fore, yaw(-1.15)),
        ];
        left.into_iter().for_each(|(joint, rotation)| pose[joint] = for_side(side, rotation));
    }
    pose
}

/// The mannequin as its own performer.
pub(crate) fn unrigged(rider: &Character) -> Puppet {
    let link = |(joint, own): (usize, &crate::Joint)| {
        let turn = Turn::Follows { joints: [joint as u8; 2], weight: 0.0, fix: Quat::IDENTITY };
        Link { joint, leader: own.parent, offset: own.offset, turn }
    };
    Puppet {
        performer: rider.skeleton.clone(),
        rig: rider.rig.clone(),
        stature: 1.0,
        links: rider.skeleton.joints.iter().enumerate().map(link).collect(),
        build: Build::Biped { hips: 0, offset: Vec3::ZERO },
    }
}

/// The joint that the skin nearest to a point mostly follows.
fn joint_under(mount: &Character, point: Vec3) -> usize {
    let gap = |vertex: &&crate::Vertex| vertex.position.distance(point);
    mount
        .wardrobe
        .vertices()
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .map_or(0, |own| own.joints[0].into())
}

/// Puts `rider` on `mount`, `offset` metres from the middle of its back, and gives the joint that
/// carries it. With no `joint`, that is the one under the seat.
pub fn seat(
    mount: &mut Character,
    rider: Character,
    joint: Option<&str>,
    offset: Vec3,
) -> Result<usize, Fault> {
    let (seat, first) = (back(mount) + offset, mount.skeleton.joints.len());
    let saddle = match joint {
        None => joint_under(mount, seat),
        Some(name) => {
            mount.skeleton.find(name).or_else(|| named(&mount.skeleton, name)).ok_or_else(|| {
                Fault::new(
                    format!("the mount has no joint `{name}`"),
                    "`polloi info` on its rig lists them",
                )
            })?
        }
    };
    let width = flank(mount, seat);
    let riding = rider.puppet.clone().unwrap_or_else(|| unrigged(&rider));
    let (
        Some(Puppet {
            performer,
            rig,
            links,
            build: Build::Creature { saddle: free @ None, .. },
            ..
        }),
        Build::Biped { hips, .. },
    ) = (&mut mount.puppet, riding.build)
    else {
        return Err(Fault::new(
            "a rider must be a biped, and its mount must not be one",
            "put `[rider]` in the mount's character file, and name a person as its `character`",
        ));
    };
    if first + rider.skeleton.joints.len() > u16::MAX.into() {
        return Err(Fault::new("the mount and its rider have too many joints", "use lighter rigs"));
    }

    let (rest, under) = (rider.skeleton.rest_positions(), mount.skeleton.rest_positions()[saddle]);
    let sockets = rider.rig.legs.map(|leg| rest[leg.hip]);
    let shift = seat + Vec3::Y * 0.09 * riding.stature - sockets[0].midpoint(sockets[1]);
    for link in &riding.links {
        let (leader, offset) = match link.leader.filter(|_| link.joint != hips) {
            Some(leader) => (first + leader, link.offset),
            None => (saddle, rest[link.joint] + shift - under),
        };
        links.push(Link { joint: first + link.joint, leader: Some(leader), offset, ..*link });
    }
    graft(&mut mount.skeleton, &rider.skeleton, saddle, shift - under);
    mount.attachments.graft(rider.attachments, first);
    mount.wardrobe.graft(rider.wardrobe, first, shift);

    let spread =
        libm::asinf(((width - sockets[0].x) / (0.43 * riding.stature) + 0.15).clamp(0.0, 1.0));
    let astride = straddle(spread.clamp(STRADDLE[0], STRADDLE[1]));
    let ride = rider.actions.iter().find(|clip| clip.action == "ride").cloned();
    let ride =
        ride.unwrap_or_else(|| creature::held("straddle", "ride", Play::Loop, 1.0, &astride));
    let fits = |clip: &ActionClip| {
        clip.play != Play::Hold
            && !clip.entry.tags.iter().any(|tag| tag == "foot")
            && !["ride", "get_up", "sit", "stand_up", "sit_down", "wave", "start", "stop", "turn"]
                .contains(&&clip.action[..])
    };
    let actions: Vec<ActionClip> =
        std::iter::once(ride).chain(rider.actions.into_iter().filter(fits)).collect();
    for clip in &mut mount.actions {
        if actions.iter().any(|own| own.action == clip.action) {
            clip.action.insert_str(0, "mount_");
        }
    }
    (*performer, *rig, *free) = (riding.performer, riding.rig, Some((saddle, mount.actions.len())));
    mount.actions.extend(actions.into_iter().map(|mut clip| {
        clip.own.iter_mut().for_each(|track| track.joint += first);
        ActionClip { cover: Cover::Upper, travel: Vec::new(), ..clip }
    }));
    Ok(saddle)
}

/// Hangs a rider's joints from the saddle. `shift` is from that joint to the rider's origin.
fn graft(mount: &mut Skeleton, rider: &Skeleton, saddle: usize, shift: Vec3) {
    let first = mount.joints.len();
    mount.joints.extend(rider.joints.iter().cloned().map(|mut joint| {
        if joint.parent.is_none() {
            joint.offset += shift;
        }
        joint.parent = Some(joint.parent.map_or(saddle, |parent| first + parent));
        joint
    }));
    name_apart(mount);
}
