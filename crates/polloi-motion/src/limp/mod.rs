//! What physics moved, as a track records it, and the pose that comes of that.

mod bones;
mod clearing;
mod tumble;

use std::f64::consts::TAU;

use glam::{Quat, Vec3};

pub(crate) use self::bones::Bones;
pub use self::tumble::{Sway, Tumble, Tumbling};
use crate::curve::lerp;
use crate::{Library, Placed, Pose, Skeleton};

impl Library {
    /// Gives an animated pose over to a rag-doll, by the rag-doll's weight. One that was recorded
    /// for another body changes nothing.
    pub(crate) fn go_limp(&self, pose: &mut Pose, doll: &Tumbling, ground: &dyn Fn(Vec3) -> f32) {
        let (skeleton, weight) = (&self.character().skeleton, doll.weight());
        if weight == 0.0 || doll.parts() != self.physique().parts.len() {
            return;
        }
        let (bones, mut animated) = (self.bones.get_or_init(|| Bones::of(self)), Vec::new());
        skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut animated);
        let (first, back) = (pose.in_own_space(doll), pose.unturned());
        let rotation = |part: usize| back * doll.rotation(part);
        let rigid = bones.rigid(&animated, first.position, rotation, doll.slack());
        let mut places = bones.supple(&rigid, doll.slack());
        if weight < 1.0 {
            places = bones.mixed(&animated, &places, weight);
        }

        let (origin, turn) = (pose.root.position.as_vec3(), back.inverse());
        let floor = |own: Vec3| (ground(origin + turn * own * pose.size) - origin.y) / pose.size;
        let expected = |joint: usize, point: Vec3| {
            lerp(animated[joint].point(point).y, rigid[joint].point(point).y, weight)
        };
        bones.clear_the_ground(&mut places, &expected, &floor);
        pose.set_places(skeleton, &places);
        pose.planted = [false; 2];
    }
}

impl Pose {
    /// Each joint in the world's axes, from the shot's origin, at the agent's size.
    pub fn in_the_world(&self, skeleton: &Skeleton) -> Vec<Placed> {
        let (position, rotation) = (self.root.position.as_vec3(), self.unturned().inverse());
        let (root, mut places) = (Placed { position, rotation }, Vec::new());
        skeleton.place(self.hips, &self.rotations, &self.shifts, &mut places);
        for place in &mut places {
            *place = root.then(Placed { position: place.position * self.size, ..*place });
        }
        places
    }

    /// Where a free body or a rag-doll's first part is, in the agent's space and before its size.
    pub(crate) fn in_own_space(&self, body: &Tumbling) -> Placed {
        let (back, offset) = (self.unturned(), (body.position() - self.root.position).as_vec3());
        Placed { position: back * offset / self.size, rotation: back * body.rotation(0) }
    }

    fn unturned(&self) -> Quat {
        Quat::from_rotation_y(-(self.root.heading % TAU) as f32)
    }

    /// The reverse of [`Skeleton::place`]. A joint that does not slide keeps its offset.
    fn set_places(&mut self, skeleton: &Skeleton, places: &[Placed]) {
        self.hips = places[0].position;
        for (index, (joint, &place)) in skeleton.joints.iter().zip(places).enumerate() {
            let local = joint.parent.map_or(place, |parent| places[parent].inverse().then(place));
            self.rotations[index] = local.rotation.normalize();
            if joint.slides {
                self.shifts.resize(places.len(), Vec3::ZERO);
                self.shifts[index] = local.position - joint.offset;
            }
        }
    }
}
