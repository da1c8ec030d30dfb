//! Joints that follow through. Each link leans with the forces on it now, so that a pose needs no
//! history, and those further down feel the stride and the ripple later.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::curve::{lerp, smooth_max};
use crate::moment::Moment;
use crate::scale::Scale;
use crate::{Motion, Placed, Pose, Skeleton};

/// The pull of air that passes at a metre a second, as a part of gravity's.
const DRAG: f32 = 0.45;
/// Ripples a second, and how many fit along a chain.
const RIPPLES: [f32; 2] = [1.7, 1.1];
/// The height that a chain keeps above the agent's feet, in metres.
const CLEARANCE: f32 = 0.03;

/// A flag, a cape or a tail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    /// Each is the child of the one before.
    pub joints: Vec<usize>,
    /// From 0, which is limp, to 1, which does not bend.
    pub stiffness: f32,
    /// How hard gravity pulls it, against the air.
    pub weight: f32,
    /// How much it ripples.
    pub flutter: f32,
}

impl Chain {
    pub(super) fn is_sound(&self, skeleton: &Skeleton) -> bool {
        !self.joints.is_empty()
            && self.joints.iter().all(|&joint| joint < skeleton.joints.len())
            && (0.0..=1.0).contains(&self.stiffness)
            && [self.weight, self.flutter].iter().all(|own| (0.0..=100.0).contains(own))
    }

    /// Bends it by a `share` of what the forces would. `clock` is in seconds.
    pub(super) fn trail(
        &self,
        skeleton: &Skeleton,
        moment: &Moment,
        clock: f64,
        share: f32,
        pose: &mut Pose,
    ) {
        let [last, coming] = [(&moment.before, &moment.now), (&moment.now, &moment.next)]
            .map(|(from, to)| Motion::between(from, to, moment.step, Scale::ONE));
        let travel = lerp(last.velocity, coming.velocity, moment.part);
        let back = Quat::from_rotation_y(-(pose.root.heading % f64::from(TAU)) as f32);
        let velocity = back * Vec3::new(travel.x, 0.0, travel.y);
        let spin = Vec3::Y * lerp(last.turn_rate, coming.turn_rate, moment.part);
        let (stride, stir) = (moment.foot_phase(0, moment.part), travel.length().min(3.0) / 3.0);
        let ripple = (clock * f64::from(RIPPLES[0])).fract() as f32;

        let mut places = Vec::new();
        skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let first = self.joints[0];
        let mut parent = skeleton.joints[first].parent.map_or(Placed::default(), |at| places[at]);
        let mut position = places[first].position;
        for (index, &joint) in self.joints.iter().enumerate() {
            // The last joint's bone carries on as the one before it.
            let next = *self.joints.get(index + 1).unwrap_or(&joint);
            let bone = skeleton.joints[next].offset;
            let rotation = parent.rotation * pose.rotations[joint];
            let Some(held) = (rotation * bone).try_normalize() else {
                parent = Placed { position, rotation };
                continue;
            };
            let along = (index + 1) as f32 / self.joints.len() as f32;
            let wave = |cycles: f32| libm::sinf(TAU * cycles);
            let air = -DRAG * (velocity + spin.cross(position + rotation * bone));
            let bounce = 0.6 * stir * wave(2.0 * stride - 0.5 * along);
            let gust =
                self.flutter * along * (0.12 + 0.7 * stir) * wave(ripple - RIPPLES[1] * along);
            let across = rotation * bone.normalize().any_orthonormal_vector();
            let force = air - Vec3::Y * (self.weight * (1.0 + bounce))
                + (across + held.cross(across)) * gust;
            // A push along the link is left out, or the link would snap round as it buckled.
            let force = force - held * force.dot(held).min(0.0);
            let give = share * (1.0 - self.stiffness);
            let way = (held * (0.1 + 3.0 * self.stiffness) + force * give).normalize_or(held);
            let way = above_ground(way, (CLEARANCE - position.y) / bone.length(), share);
            let rotation = Quat::from_rotation_arc(held, way) * rotation;
            pose.rotations[joint] = (parent.rotation.inverse() * rotation).normalize();
            parent = Placed { position, rotation };
            position = parent.point(bone);
        }
    }
}

/// A unit way, turned up by a `share` of what it takes to rise by `least`.
fn above_ground(way: Vec3, least: f32, share: f32) -> Vec3 {
    let rise = lerp(way.y, smooth_max(way.y, least.min(0.9), 0.1).min(1.0), share);
    let level = way.xz() * ((1.0 - rise * rise).max(0.0).sqrt() / way.xz().length().max(0.05));
    Vec3::new(level.x, rise, level.y).normalize_or(way)
}
