//! A looping clip, in the form that blends and plants.
//!
//! The legs are not stored as rotations. Each foot has a track relative to its footprints, and IK
//! finds the leg. A planted foot therefore stays still under any blend, stride or turn.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// Keys in one cycle of a walk or a run.
pub(crate) const CYCLE_KEYS: usize = 32;
/// Keys in a foot's stance, and in its swing, both ends included.
pub(crate) const FOOT_KEYS: usize = 17;

/// What a clip is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Standing.
    Idle,
    /// One cycle, with a foot always on the ground.
    Walk,
    /// One cycle, with flight.
    Run,
}

impl Action {
    /// Every action.
    pub const ALL: [Self; 3] = [Self::Idle, Self::Walk, Self::Run];

    /// The word for it in files.
    pub fn name(self) -> &'static str {
        ["idle", "walk", "run"][self as usize]
    }
}

/// One loop on the spot. In a walk or run the left foot lands at phase 0 and the right at 0.5.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// For people to know it by.
    pub name: String,
    /// What it is for.
    pub action: Action,
    /// Seconds for one loop.
    pub duration: f32,
    /// How fast it travels.
    pub speed: f32,
    /// The hips' position at each evenly spaced key. The last key leads back to the first.
    pub hips: Vec<Vec3>,
    /// Every joint's rotation in its parent's space, one key after another.
    pub rotations: Vec<Quat>,
    /// The feet. An idle's tracks are the small steps that it takes to turn or give way.
    pub feet: [FootTrack; 2],
    /// The joints of a rig that play their own motion.
    pub own: Vec<crate::OwnTrack>,
    /// Its group, tags, contacts and important frames.
    pub entry: crate::database::Entry,
}

/// How one foot rolls over a footprint and swings to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FootTrack {
    /// The part of the cycle that it spends on the ground.
    pub duty: f32,
    /// Its footprint, from where the root is in the middle of the stance.
    pub home: Vec2,
    /// The footprint's heading, from the root's.
    pub toe_out: f32,
    /// Its pitch from landing to lifting. Positive lifts the heel, and negative the toes.
    pub stance: Vec<f32>,
    /// Its path from lifting to landing.
    pub swing: Vec<SwingKey>,
}

/// A moment of a swing, relative to the straight line between the ankle's two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SwingKey {
    /// From 0 to 1 along the line.
    pub progress: f32,
    /// Above the line.
    pub lift: f32,
    /// To the left of the line.
    pub sway: f32,
    /// As in [`FootTrack::stance`].
    pub pitch: f32,
}

impl SwingKey {
    fn from_vector(vector: glam::Vec4) -> Self {
        Self { progress: vector.x, lift: vector.y, sway: vector.z, pitch: vector.w }
    }

    fn vector(self) -> glam::Vec4 {
        glam::Vec4::new(self.progress, self.lift, self.sway, self.pitch)
    }
}

impl Add for SwingKey {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::from_vector(self.vector() + other.vector())
    }
}

impl Sub for SwingKey {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::from_vector(self.vector() - other.vector())
    }
}

impl Mul<f32> for SwingKey {
    type Output = Self;
    fn mul(self, scale: f32) -> Self {
        Self::from_vector(self.vector() * scale)
    }
}

impl FootTrack {
    /// The small flat step of one who stands.
    pub(crate) fn shuffle(home: Vec2, toe_out: f32) -> Self {
        let key = |index: usize| {
            let part = index as f32 / (FOOT_KEYS - 1) as f32;
            let arch = libm::sinf(std::f32::consts::PI * part);
            let progress = crate::curve::smoothstep(part);
            let pitch = 0.5 * arch * (1.0 - part) * (1.0 - part);
            SwingKey { progress, lift: 0.05 * arch * (0.5 + 0.5 * arch), sway: 0.0, pitch }
        };
        let swing = (0..FOOT_KEYS).map(key).collect();
        Self { duty: 0.6, home, toe_out, stance: vec![0.0; 2], swing }
    }
}

impl Clip {
    pub(crate) fn is_sound(&self, joints: usize) -> bool {
        let foot_is_sound = |foot: &FootTrack| foot.stance.len() > 1 && foot.swing.len() > 1;
        !self.hips.is_empty()
            && self.rotations.len() == self.hips.len() * joints
            && self.duration > 0.0
            && self.entry.is_sound()
            && self.feet.iter().all(foot_is_sound)
    }
}
