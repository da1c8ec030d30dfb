//! A doll's joints: their limits, and the muscles that act on them.

use glam::{Quat, Vec3};
use rapier3d::dynamics::{GenericJoint, JointAxesMask, JointAxis, MotorModel};
use rapier3d::math::Pose;
use serde::{Deserialize, Serialize};

use crate::{Body, Build, GRAVITY, Limits, Place};

const TURNS: [JointAxis; 3] = [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];
/// A braced limb springs back at this rate, in radians a second.
const BRACED: f32 = 14.0;
/// The share of its speed that a limp limb loses in a second, as a rate.
const FLESH: f32 = 4.0;
/// How fast a joint that starts out of its range is brought into it, in radians a second.
const RETURN: f32 = 2.5;
/// How far the solver may leave a joint past its range, in radians.
const GIVE: f32 = 0.03;

/// What is worked out for a part when its body is made.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Link {
    /// Its joint, in its parent's space.
    pub anchor: Vec3,
    /// Its centre of mass, and how far it reaches from there.
    pub centre: Vec3,
    pub radius: f32,
    /// Two points in it: the nearest to its joint, and one at its far end.
    pub ends: [Vec3; 2],
    /// The inertia about its joint of all that hangs from it, in kilogram square metres.
    load: f32,
    /// Those of its limits, widened to hold a first pose that was outside them.
    ranges: [[f32; 2]; 3],
}

impl Link {
    pub fn all(build: &Build, pose: &[Place]) -> Vec<Self> {
        let mut links: Vec<Self> = Vec::with_capacity(pose.len());
        for (part, place) in build.parts.iter().zip(pose) {
            let (solid, centre) = (&part.solid, part.solid.centre());
            let above = part.parent.map_or(*place, |parent| pose[parent]);
            let angles = angles(part.limits.turn(above.rotation, place.rotation));
            let ranges = [0, 1, 2].map(|axis| {
                let [low, high] = part.limits.ranges[axis];
                [low.min(angles[axis]), high.max(angles[axis])]
            });
            let radius = solid.shape.compute_local_aabb().half_extents().max_element();
            let ends = [solid.nearest(Vec3::ZERO), solid.nearest(centre * 2.0)];
            let anchor = above.own(place.position);
            links.push(Self { anchor, centre, radius, ends, load: 0.0, ranges });
        }
        for (index, part) in build.parts.iter().enumerate() {
            let (centre, radius) = (pose[index].point(links[index].centre), links[index].radius);
            for joint in std::iter::successors(Some(index), |&at| build.parts[at].parent) {
                let arm = centre.distance_squared(pose[joint].position);
                links[joint].load += part.mass * (arm + 0.4 * radius * radius);
            }
        }
        // A neck or an ankle is far stronger than what hangs from it needs.
        let least = links[0].load / 200.0;
        links.iter_mut().for_each(|link| link.load = link.load.max(least));
        links
    }

    /// Brings its ranges nearer to its limits.
    pub fn tighten(&mut self, limits: &Limits, seconds: f32) {
        for (own, [low, high]) in self.ranges.iter_mut().zip(limits.ranges) {
            *own = [(own[0] + RETURN * seconds).min(low), (own[1] - RETURN * seconds).max(high)];
        }
    }

    /// The nearest turn to one that is in its range.
    pub fn allowed(&self, turn: Quat) -> Quat {
        let angles = angles(turn);
        let held = [0, 1, 2].map(|axis| {
            let [low, high] = self.ranges[axis];
            angles[axis].max(low - GIVE).min(high + GIVE)
        });
        if held == angles {
            return turn;
        }
        let [x, y, z] = held.map(|angle| libm::tanf(angle.clamp(-3.1, 3.1) / 2.0));
        Quat::from_xyzw(x, y, z, 1.0).normalize()
    }
}

impl Limits {
    /// The joint's turn, given the parent's rotation and the part's.
    pub(crate) fn turn(&self, parent: Quat, own: Quat) -> Quat {
        let turn = ((parent * self.frames[0]).inverse() * own * self.frames[1]).normalize();
        if turn.w < 0.0 { -turn } else { turn }
    }

    /// The part's rotation, given the parent's and the joint's turn.
    pub(crate) fn rotation(&self, parent: Quat, turn: Quat) -> Quat {
        (parent * self.frames[0] * turn * self.frames[1].inverse()).normalize()
    }
}

/// The twist of a turn about each axis, which is what rapier limits.
pub(crate) fn angles(turn: Quat) -> [f32; 3] {
    [turn.x, turn.y, turn.z].map(|part| 2.0 * libm::atan2f(part, turn.w))
}

/// The muscles' target, if it is a sound pose of the body.
fn target(body: &Body) -> Option<&[Place]> {
    let target = &body.muscles.target[..];
    (target.len() == body.pose.len() && target.iter().all(|at| at.is_finite())).then_some(target)
}

/// Each part's joint with its parent: the parent, the part and the joint.
pub(crate) fn joints(body: &Body) -> impl Iterator<Item = (usize, usize, GenericJoint)> {
    let target = target(body);
    let tone = if target.is_some() { body.muscles.tone.clamp(0.0, 1.0) } else { 0.0 };
    body.build.parts.iter().enumerate().filter_map(move |(index, part)| {
        let (parent, link, limits) = (part.parent?, &body.links[index], &part.limits);
        let wanted = target.map_or(Quat::IDENTITY, |target| {
            link.allowed(limits.turn(target[parent].rotation, target[index].rotation))
        });
        let mut joint = GenericJoint::new(JointAxesMask::LIN_AXES);
        joint.set_local_frame1(Pose::from_parts(link.anchor, limits.frames[0]));
        joint.set_local_frame2(Pose::from_rotation(limits.frames[1]));
        let stiffness = tone * BRACED * BRACED * link.load;
        let damping = (FLESH + tone.sqrt() * BRACED) * link.load;
        for ((axis, range), wanted) in TURNS.into_iter().zip(link.ranges).zip(wanted.to_array()) {
            if range == [0.0; 2] {
                joint.lock_axes(axis.into());
                continue;
            }
            // Rapier's motors measure an angle in this way.
            let angle = 2.0 * libm::asinf(wanted.clamp(-1.0, 1.0));
            joint.set_limits(axis, range).set_motor_model(axis, MotorModel::ForceBased);
            joint.set_motor(axis, angle, 0.0, stiffness, damping);
        }
        Some((parent, index, joint))
    })
}

/// What holds the first part at its target, as a joint from a fixed body at the world's origin.
/// It stands for the legs, so it is no stronger than they are.
pub(crate) fn balance(body: &Body) -> Option<GenericJoint> {
    let share = body.muscles.balance.min(1.0);
    let wanted = target(body).filter(|_| share > 0.0)?[0];
    let (mass, velocity) = (body.build.mass() * share, body.muscles.velocity);
    let inertia = body.links[0].load * share;
    let mut joint = GenericJoint::new(JointAxesMask::empty());
    joint.set_local_frame1(Pose::from_translation(wanted.position));
    joint.set_local_frame2(Pose::from_rotation(wanted.rotation.inverse()));
    // Each axis, its speed, its stiffness and damping, and the most that it gives, for a unit of mass.
    let springs = [
        (JointAxis::LinX, velocity.x, mass, [25.0, 8.0, 0.5 * GRAVITY]),
        (JointAxis::LinY, velocity.y, mass, [500.0, 40.0, 1.5 * GRAVITY]),
        (JointAxis::LinZ, velocity.z, mass, [25.0, 8.0, 0.5 * GRAVITY]),
    ];
    let turns = TURNS.map(|axis| (axis, 0.0, inertia, [200.0, 20.0, 40.0]));
    for (axis, speed, unit, [stiffness, damping, most]) in springs.into_iter().chain(turns) {
        joint.set_motor_model(axis, MotorModel::ForceBased).set_motor_max_force(axis, most * unit);
        joint.set_motor(axis, 0.0, speed, stiffness * unit, damping * unit);
    }
    Some(joint)
}
