//! Those who fly or swim: how they tilt, and how their clips keep pace.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Quat, Vec2, Vec3};

use crate::capture::names::mentions;
use crate::moment::changed;
use crate::sample::{CYCLE, RADIAN, RUNG, TURN, whole};
use crate::{Library, Pose, Sample, State, Track};

/// The part of a clip's own speed at which it plays for one who hovers.
const TREADING: f32 = 0.5;
/// Seconds over which one clip gives way to another.
const CHANGE: f32 = 0.2;

/// How one who flies or swims leans at one step, in the units of a sample's heading. All zeros is
/// one who stands on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Tilt {
    /// A whole turn more than the angle by which its nose is raised.
    pitch: i32,
    /// The angle by which its left side is lowered.
    bank: i32,
}

impl Tilt {
    /// From radians of pitch and of bank.
    pub fn new(pitch: f32, bank: f32) -> Self {
        Self { pitch: TURN + whole(pitch * RADIAN), bank: whole(bank * RADIAN) }
    }

    /// Radians of pitch and of bank, unless it stands on the ground.
    #[inline]
    pub fn angles(self) -> Option<Vec2> {
        let pitch = self.pitch.wrapping_sub(TURN);
        (self.pitch != 0).then(|| Vec2::new(pitch as f32, self.bank as f32) / RADIAN)
    }

    /// [`Self::angles`] `time` seconds after a track's first sample, with `step` between samples.
    #[inline]
    pub fn at(track: &(impl Track + ?Sized), step: f64, time: f64) -> Option<Vec2> {
        let position = (time / step).max(0.0);
        let index = (position + 1e-6) as usize;
        let now = track.tilt(index).angles()?;
        let next = track.tilt(index + 1).angles().unwrap_or(now);
        let before = index.checked_sub(1).filter(|&at| track.sample(at).state() != State::Absent);
        let before = before.and_then(|at| track.tilt(at).angles()).unwrap_or(2.0 * now - next);
        Some(now + changed([now - before, next - now], (position - index as f64).max(0.0) as f32))
    }

    /// What [`Self::angles`] do to a body, in the space of its heading.
    #[inline]
    pub fn rotation(angles: Vec2) -> Quat {
        Quat::from_rotation_x(-angles.x) * Quat::from_rotation_z(-angles.y)
    }
}

/// One step of one who flies or swims.
pub struct Stroke {
    /// The new place of its middle.
    pub root: IVec3,
    /// Radians that it turns to the left.
    pub turn: f32,
    /// Through the air or the water.
    pub speed: f32,
    /// Seconds that it takes.
    pub step: f32,
}

impl Library {
    /// The middle of its body at rest, which is where the root of one who flies or swims is.
    pub fn middle(&self) -> Vec3 {
        *self.middle.get_or_init(|| {
            let points = || self.character().wardrobe.vertices().map(|vertex| vertex.position);
            points().fold(Vec3::MAX, Vec3::min).midpoint(points().fold(Vec3::MIN, Vec3::max))
        })
    }

    /// The lowest rung that an agent plays off the ground, so that a bird does not walk there.
    pub fn lowest_aloft(&self, style: u32) -> u32 {
        let words = ["fly", "flying", "flap", "flapping", "swim", "swimming"];
        let clips = self.ladder(style).rungs.iter().map(|rung| &self.character().clips[rung.0]);
        1 + clips.skip(1).position(|clip| mentions(&clip.name, &words)).unwrap_or(0) as u32
    }

    /// Takes a creature's sample a step on. `lowest` is its [`Self::lowest_aloft`].
    pub fn stroke(&self, (style, size, lowest): (u32, f32, u32), own: Stroke, sample: &mut Sample) {
        let (ladder, lowest) = (self.ladder(style), lowest as f32);
        let scale = ladder.scale(size);
        let speed = own.speed / (scale.length * scale.clock);
        let rung = (sample.rung as f32 / RUNG as f32).max(lowest);
        let wanted = ladder.rung_for(speed).max(lowest);
        let rung = rung + (wanted - rung) * (own.step / (own.step + CHANGE));
        let slowest = TREADING * self.character().clips[ladder.rungs[lowest as usize].0].speed;
        let cycles = ladder.keeping_pace(rung, speed.max(slowest)) * own.step * scale.clock;
        sample.root = own.root;
        sample.heading += whole(own.turn * RADIAN);
        sample.phase += whole(cycles * CYCLE as f32);
        sample.rung = whole(rung * RUNG as f32);
        sample.state = ladder.state(sample.rung) as i32;
    }

    /// A pose with its middle on its root, and tilted about that.
    pub(crate) fn aloft(&self, mut pose: Pose, angles: Vec2) -> Pose {
        let (tilt, middle) = (Tilt::rotation(angles), self.middle());
        let joints = self.character().skeleton.joints.iter().enumerate();
        for (index, joint) in joints.filter(|(_, joint)| joint.parent.is_none()) {
            pose.rotations[index] = tilt * pose.rotations[index];
            if index == 0 {
                pose.hips = tilt * (pose.hips - middle);
            } else if let Some(shift) = pose.shifts.get_mut(index) {
                *shift = tilt * (joint.offset + *shift - middle) - joint.offset;
            }
        }
        pose
    }
}
