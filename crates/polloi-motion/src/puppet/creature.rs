//! The pose of one who plays its own clips: how it stands on the ground, and how its rider sits.

use glam::{Quat, Vec2, Vec3};

use super::{Build, Puppet};
use crate::curve::smoothstep;
use crate::gait::to_world;
use crate::mannequin::{LEGS, SPINE};
use crate::moment::Moment;
use crate::{Library, Placed, Playing, Pose, Root, Track, Walk};

/// The steepest slope that a body tilts to. Any more is a step or an edge.
const STEEPEST: f32 = 0.7;
/// The part of a saddle's rocking that reaches its rider.
const ROCKING: f32 = 0.25;

/// How a rider leans, when the saddle has turned from its rest. It stays upright as the back rocks,
/// and goes with a mount that falls.
pub(super) fn sway(saddle: Quat) -> Quat {
    let tipped = smoothstep(((saddle * Vec3::X).y.abs() - 0.2) / 0.5)
        .max(0.5 * smoothstep((0.95 - (saddle * Vec3::Y).y) / 0.3));
    Quat::IDENTITY.lerp(saddle, ROCKING + (1.0 - ROCKING) * tipped)
}

impl<T: Track + ?Sized> Walk<'_, T> {
    /// The rider's pose, the tilt of the body, and how far it stands on the ground, from 0 to 1.
    /// `base` is half its width and length.
    pub(super) fn creature(
        &self,
        puppet: &Puppet,
        base: Vec2,
        moment: &Moment,
        time: f64,
        ground: &dyn Fn(Vec3) -> f32,
    ) -> (Pose, Placed, f32) {
        let root = moment.root();
        let (sine, cosine) = libm::sincos(root.heading);
        let (ahead, origin) = (Vec2::new(sine as f32, cosine as f32), root.position.as_vec3());
        let mut body = Placed::default();
        let standing = match self.tilt(time) {
            Some(_) => 0.0,
            None => 1.0 - smoothstep((origin.y - ground(origin)).abs() / 0.3),
        };
        if base != Vec2::ZERO && standing > 0.0 {
            let fall = |own: Vec2| {
                let way = to_world(ahead, own * base * self.size);
                let way = Vec3::new(way.x, 0.0, way.y);
                (ground(origin - way) - ground(origin + way)) / (2.0 * way.length())
            };
            let fall = Vec2::from(Vec2::AXES.map(fall)).clamp_length_max(STEEPEST) * standing;
            let normal = Vec3::new(fall.x, 1.0, fall.y).normalize_or(Vec3::Y);
            body.rotation = Quat::from_rotation_arc(Vec3::Y, normal);
        }
        let clock = time + f64::from(self.style % 1000);
        let rider = self.library.riding(puppet, root, clock, self.library.layers(moment));
        (Pose { size: moment.scale.length, ..rider }, body, standing)
    }
}

impl Library {
    /// The performer in the saddle, with its own actions played above its hips.
    pub(super) fn riding(
        &self,
        puppet: &Puppet,
        root: Root,
        clock: f64,
        layers: impl Iterator<Item = (Option<Playing>, f32)>,
    ) -> Pose {
        let Build::Creature { saddle: Some((_, ride)), .. } = puppet.build else {
            return Pose::empty(root);
        };
        let actions = &self.performer().actions;
        let time = actions.get(ride).map_or(0.0, |clip| clock % f64::from(clip.duration)) as f32;
        let Some(seated) = self.performed_action(Playing { clip: ride, time }) else {
            return Pose::empty(root);
        };
        let mut rotations = seated.rotations.clone();
        for (playing, weight) in layers {
            // The rider's clips come after the one that it sits in, and the mount's before.
            let own =
                playing.filter(|own| own.clip > ride).and_then(|own| self.performed_action(own));
            let own = &own.as_ref().unwrap_or(&seated).rotations;
            for joint in 1..LEGS[0].hip {
                let mut wanted = own[joint];
                if joint == SPINE[0] {
                    // The pelvis is held by the saddle, so the waist makes some of its turn.
                    wanted =
                        Quat::IDENTITY.lerp(seated.rotations[0].inverse() * own[0], 0.6) * wanted;
                }
                rotations[joint] = rotations[joint].lerp(wanted, weight);
            }
        }
        Pose { rotations, ..Pose::empty(root) }
    }
}
