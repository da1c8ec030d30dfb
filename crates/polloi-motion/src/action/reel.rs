//! An action's clip, made ready to play: a spline for each joint, and for each foot.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::curve::{Linear, along, around};
use crate::foot::{Limb, Sole};
use crate::{Action, ActionClip, Character, Placed, Play};

/// A clip that starts with a foot this near to where the idle has it, in metres, leaves the foot on
/// its footprint. Otherwise the foot steps into the clip's stance.
const AT_HOME: f32 = 0.15;

pub(super) struct Reel {
    loops: bool,
    hips: Vec<Vec3>,
    /// For each joint.
    rotations: Vec<Vec<Vec4>>,
    feet: [FootReel; 2],
}

struct FootReel {
    positions: Vec<Vec3>,
    rotations: Vec<Vec4>,
    hinges: Vec<Vec3>,
    planted: Vec<bool>,
    ball: usize,
    /// The flat ankle in the clip that stands for the one on the gait's footprint.
    home: Placed,
}

/// Quaternions, each on the same side as the one before.
fn unbroken(rotations: impl Iterator<Item = Quat>) -> Vec<Vec4> {
    let align = |before: &mut Vec4, rotation: Quat| {
        *before = Vec4::from(rotation) * before.dot(rotation.into()).signum();
        Some(*before)
    };
    rotations.scan(Vec4::W, align).collect()
}

impl Reel {
    pub fn of(character: &Character, clip: &ActionClip) -> Self {
        let skeleton = &character.skeleton;
        let poses: Vec<Vec<Quat>> = clip.keys.iter().map(|key| key.rotations().collect()).collect();
        let places: Vec<Vec<Placed>> = std::iter::zip(&clip.keys, &poses)
            .map(|(key, pose)| {
                let mut places = Vec::new();
                skeleton.place(key.hips, pose, &[], &mut places);
                places
            })
            .collect();
        let foot = |side: usize| {
            let leg = character.rig.legs[side];
            FootReel {
                positions: places.iter().map(|key| key[leg.ankle].position).collect(),
                rotations: unbroken(places.iter().map(|key| key[leg.ankle].rotation)),
                hinges: places.iter().map(|key| key[leg.hip].rotation * Vec3::X).collect(),
                planted: clip.keys.iter().map(|key| key.planted[side]).collect(),
                ball: leg.ball,
                home: home(character, side, places[0][leg.ankle]),
            }
        };
        let joint = |joint: usize| unbroken(poses.iter().map(|pose| pose[joint]));
        Self {
            loops: clip.play == Play::Loop,
            hips: clip.keys.iter().map(|key| key.hips).collect(),
            rotations: (0..skeleton.joints.len()).map(joint).collect(),
            feet: [0, 1].map(foot),
        }
    }

    #[inline]
    fn sample<T: Linear>(&self, keys: &[T], part: f32) -> T {
        if self.loops { around(&keys[..keys.len() - 1], part) } else { along(keys, part) }
    }

    #[inline]
    fn turn(&self, keys: &[Vec4], part: f32) -> Quat {
        Quat::from_vec4(self.sample(keys, part).normalize_or(Vec4::W))
    }

    #[inline]
    pub fn rotation(&self, joint: usize, part: f32) -> Quat {
        self.turn(&self.rotations[joint], part)
    }

    pub fn hips(&self, part: f32) -> Placed {
        Placed { position: self.sample(&self.hips, part), rotation: self.rotation(0, part) }
    }

    pub fn foot(&self, side: usize, part: f32) -> Limb {
        let (foot, last) = (&self.feet[side], self.hips.len() - 1);
        let key = ((part * last as f32) as usize).min(last - 1);
        let toes = self.rotation(foot.ball, part);
        Limb {
            ankle: Placed {
                position: self.sample(&foot.positions, part),
                rotation: self.turn(&foot.rotations, part),
            },
            hinge: self.sample(&foot.hinges, part),
            toes: 2.0 * libm::asinf((toes.x * toes.w.signum()).clamp(-1.0, 1.0)),
            planted: foot.planted[key] && foot.planted[key + 1],
        }
    }

    pub fn home(&self, side: usize) -> Placed {
        self.feet[side].home
    }
}

fn home(character: &Character, side: usize, first: Placed) -> Placed {
    let across = first.rotation * Vec3::X;
    let own = (first.position.xz(), libm::atan2f(-across.z, across.x));
    let idle = character.clips.iter().find(|clip| clip.action == Action::Idle);
    let idle = idle.map(|clip| (clip.feet[side].home, clip.feet[side].toe_out));
    let (at, heading): (Vec2, f32) =
        idle.filter(|idle| idle.0.distance(own.0) > AT_HOME).unwrap_or(own);
    let height = Sole::of(&character.skeleton, &character.rig).ankle.y;
    Placed { position: Vec3::new(at.x, height, at.y), rotation: Quat::from_rotation_y(heading) }
}
