//! Props that are dropped: what a track keeps of that, and their fall to the ground.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Mat3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::curve::{slerp, smoothstep};
use crate::gait::to_world;
use crate::moment::Moment;
use crate::sample::{TURN, whole};
use crate::{Act, Character, METRE, Placed, Pose, Sample, Skeleton, Tumbling, facing};

/// The most props that one character can drop.
pub const MOST_PROPS: usize = 16;
/// Seconds from the hand to the ground.
const FALL: f32 = 0.5;
/// Milliseconds after which a drop's age stops counting, so that a cache stores no more changes.
const SETTLED: i32 = 3000;

/// A piece of the wardrobe that can be dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prop {
    /// What rules call it.
    pub name: String,
    /// The joint of its own, which slides.
    pub joint: usize,
    /// Its middle, from that joint at rest.
    middle: Vec3,
    /// From rest to lying on its flattest side.
    lying: Quat,
    /// How high its middle then is.
    height: f32,
}

/// One occasion on which an agent let go of props.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Dropped {
    /// A bit for each prop in the low half, and the agent's heading in the high half.
    props: i32,
    /// In milliseconds.
    age: i32,
    /// The place that they fall beside, in the units of a sample.
    at: IVec3,
}

impl Prop {
    /// `points` are its vertices, from its joint at rest.
    pub(super) fn new(name: &str, joint: usize, points: &[Vec3]) -> Self {
        let middle = points.iter().sum::<Vec3>() / points.len().max(1) as f32;
        let offsets = || points.iter().map(|&point| point - middle);
        let spread: Mat3 =
            offsets().map(|at| Mat3::from_cols(at * at.x, at * at.y, at * at.z)).sum();
        // Squaring the inertia over and over leaves only the axis about which it is greatest.
        let trace = |of: Mat3| (of.x_axis.x + of.y_axis.y + of.z_axis.z).max(1e-20);
        let mut inertia = Mat3::IDENTITY - spread / trace(spread);
        (0..16).for_each(|_| inertia = inertia * inertia / trace(inertia * inertia));
        let axes = [inertia.x_axis, inertia.z_axis];
        let longer = |a: Vec3, b: Vec3| if b.length() > a.length() { b } else { a };
        let up = axes.into_iter().fold(inertia.y_axis, longer).normalize_or(Vec3::Y);
        let height = offsets().map(|at| -at.dot(up)).fold(0.0, f32::max);
        let lying = Quat::from_rotation_arc(up, Vec3::Y).normalize();
        Self { name: name.into(), joint, middle, lying, height }
    }

    pub(super) fn is_sound(&self, skeleton: &Skeleton) -> bool {
        skeleton.joints.get(self.joint).is_some_and(|joint| joint.slides)
            && self.middle.extend(self.height).is_finite()
            && self.lying.is_normalized()
    }

    /// Takes it from where the pose has it to where physics had it, by the body's weight.
    pub(super) fn follow(&self, skeleton: &Skeleton, body: &Tumbling, pose: &mut Pose) {
        let mut places = Vec::new();
        skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let (from, to, weight) = (places[self.joint], pose.in_own_space(body), body.weight());
        let rotation = slerp(from.rotation, to.rotation, weight).normalize();
        let position = from.position.lerp(to.position, weight);
        self.put(skeleton, &places, Placed { position, rotation }, pose);
    }

    /// Moves its joint to a place in the agent's space, where the pose's joints are at `places`.
    fn put(&self, skeleton: &Skeleton, places: &[Placed], place: Placed, pose: &mut Pose) {
        let joint = &skeleton.joints[self.joint];
        let local = joint.parent.map_or(place, |parent| places[parent].inverse().then(place));
        pose.shifts.resize(skeleton.joints.len(), Vec3::ZERO);
        pose.rotations[self.joint] = local.rotation;
        pose.shifts[self.joint] = local.position - joint.offset;
    }

    /// Its middle and its rotation once it has fallen, in the agent's space. It is on the `side`
    /// of the agent that held it.
    fn at_rest(
        &self,
        drop: &Dropped,
        side: f32,
        pose: &Pose,
        ground: &dyn Fn(Vec3) -> f32,
    ) -> Placed {
        let hash = (drop.at.x ^ drop.at.z.rotate_left(11) ^ self.joint as i32) as u32;
        let [turn, out, ahead, _] =
            hash.wrapping_mul(0x9e37_79b1).to_be_bytes().map(|byte| f32::from(byte) / 256.0);
        let own = Vec2::new(side * (0.45 + 0.2 * out), 0.2 + 0.3 * ahead) * pose.size;
        let offset = to_world(facing(drop.props >> 16), own);
        let near = drop.at.as_vec3() / METRE + Vec3::new(offset.x, 0.0, offset.y);
        let rise =
            |way: Vec3| (ground(near + 0.25 * way) - ground(near - 0.25 * way)).clamp(-0.3, 0.3);
        let up = Vec3::new(-rise(Vec3::X), 0.5, -rise(Vec3::Z)).normalize();
        let middle = near.with_y(ground(near)) + up * (self.height * pose.size);
        let back = Quat::from_rotation_y(-(pose.root.heading % std::f64::consts::TAU) as f32);
        let spun = Quat::from_rotation_y(turn * std::f32::consts::TAU);
        Placed {
            position: back * (middle.as_dvec3() - pose.root.position).as_vec3() / pose.size,
            rotation: back * Quat::from_rotation_arc(Vec3::Y, up) * spun * self.lying,
        }
    }
}

impl Act {
    /// Lets go of those of `props` that the agent still holds, as the step from `sample` begins.
    /// Call it before [`crate::Library::advance`]. A third occasion is ignored.
    pub fn drop_props(&mut self, props: u16, sample: &Sample, velocity: Vec2) {
        let held = props & !self.dropped_props();
        if let Some(free) = self.dropped.iter_mut().find(|drop| held != 0 && drop.props == 0) {
            let thrown = velocity * (0.6 * FALL * METRE);
            *free = Dropped {
                props: i32::from(held) | sample.heading.rem_euclid(TURN) << 16,
                age: 0,
                at: sample.root + IVec3::new(whole(thrown.x), 0, whole(thrown.y)),
            };
        }
    }

    /// A bit for each prop that the agent has let go of.
    #[inline]
    pub fn dropped_props(&self) -> u16 {
        self.dropped.iter().fold(0, |all, drop| all | drop.props as u16)
    }

    /// Puts what was dropped elsewhere. `place` takes which occasion it was and its place, and
    /// gives the new place and the turn, in the units of a sample.
    pub fn carry_drops(&mut self, mut place: impl FnMut(usize, IVec3) -> (IVec3, i32)) {
        for (index, drop) in self.dropped.iter_mut().enumerate().filter(|own| own.1.props != 0) {
            let (at, turn) = place(index, drop.at);
            (drop.at, drop.props) = (at, drop.props.wrapping_add(turn << 16));
        }
    }

    /// Takes what was dropped back by some seconds.
    pub(crate) fn rewind_drops(&mut self, seconds: f32) {
        for drop in self.dropped.iter_mut().filter(|drop| drop.props != 0 && drop.age < SETTLED) {
            drop.age = (drop.age - whole(seconds * 1e3)).max(0);
        }
    }

    #[inline]
    pub(crate) fn age_drops(&mut self, step: f32) {
        for drop in self.dropped.iter_mut().filter(|drop| drop.props != 0) {
            drop.age = (drop.age + whole(step * 1e3)).min(SETTLED);
        }
    }
}

/// Takes dropped props from where the pose holds them. Gives each one's joint, and how far it has
/// settled from 0 to 1.
pub(super) fn let_fall(
    character: &Character,
    moment: &Moment,
    pose: &mut Pose,
    ground: &dyn Fn(Vec3) -> f32,
) -> Vec<(usize, f32)> {
    let (skeleton, mut loose, mut places) = (&character.skeleton, Vec::new(), Vec::new());
    for drop in moment.acts[1].dropped.iter().filter(|drop| drop.props != 0) {
        skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let seconds = drop.age as f32 / 1e3 - (1.0 - moment.part) * moment.step;
        let part = (seconds / FALL).clamp(0.0, 1.0);
        let props = character.attachments.props.iter().enumerate();
        for (_, prop) in props.filter(|(index, _)| drop.props >> index & 1 == 1) {
            let (joint, held) = (&skeleton.joints[prop.joint], places[prop.joint]);
            let rest = prop.at_rest(drop, joint.offset.x.signum(), pose, ground);
            let (from, eased) = (held.point(prop.middle), smoothstep(part));
            let middle = from + (rest.position - from) * Vec3::new(eased, part * part, eased);
            let rotation = slerp(held.rotation, rest.rotation, eased).normalize();
            let place = Placed { position: middle - rotation * prop.middle, rotation };
            prop.put(skeleton, &places, place, pose);
            loose.push((prop.joint, eased));
        }
    }
    loose
}
