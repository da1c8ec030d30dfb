//! Tests of the whole crate: a walker is led along a scripted path, and its joints are measured.

mod captures;
mod walking;

use glam::{IVec3, Quat, Vec2, Vec3};

use crate::{Library, METRE, Placed, State, Walk, facing};

const STEP: f32 = 0.1;
/// Frames a second.
const RATE: usize = 120;

/// A path over a plane that rises along Z.
#[derive(Clone, Copy, Debug)]
struct Path<'a> {
    /// Seconds, and the velocity to tend to in them. The first is also the velocity at the start.
    legs: &'a [(f32, [f32; 2])],
    heading: f32,
    slope: f32,
    /// Whether it is moved against its will.
    pushed: bool,
}

struct Frame {
    /// In the world.
    joints: Vec<Placed>,
    planted: [bool; 2],
    heading: f32,
    state: State,
}

impl<'a> Path<'a> {
    fn of(legs: &'a [(f32, [f32; 2])]) -> Self {
        Self { legs, heading: 0.0, slope: 0.0, pushed: false }
    }

    fn film(&self, library: &Library, style: u32, phase: f32) -> Vec<Frame> {
        let ladder = library.ladder(style);
        let (mut at, mut velocity) = (Vec2::ZERO, Vec2::from(self.legs[0].1));
        let (mut sample, mut motion) = ladder.start(IVec3::ZERO, self.heading, velocity, phase);
        let mut track = vec![sample];
        for &(seconds, wanted) in self.legs {
            let way = if self.pushed { Vec2::ZERO } else { Vec2::from(wanted).normalize_or_zero() };
            for _ in 0..(seconds / STEP).round() as usize {
                // As in a simulation: one who faces the wrong way turns before it speeds up.
                let aligned = (0.45 + facing(sample.heading).dot(way)).clamp(0.05, 1.0);
                let wanted = Vec2::from(wanted) * if self.pushed { 1.0 } else { aligned };
                velocity = velocity.lerp(wanted, STEP / 0.5);
                at += velocity * STEP;
                let root = (Vec3::new(at.x, at.y * self.slope, at.y) * METRE).round().as_ivec3();
                let stride = crate::Stride {
                    ladder,
                    sample: &mut sample,
                    motion: &mut motion,
                    root,
                    wanted: way,
                    turn: None,
                    playback: 1.0,
                };
                crate::follow_roots(&mut [stride], STEP);
                track.push(sample);
            }
        }
        let walk = Walk { library, style, track: &track[..], step: STEP.into() };
        let frame = |frame: usize| {
            let pose = walk.pose(frame as f64 / RATE as f64, |point| point.z * self.slope);
            let heading = pose.root.heading as f32;
            let position = pose.root.position.as_vec3();
            let root = Placed { position, rotation: Quat::from_rotation_y(heading) };
            let mut joints = Vec::new();
            library.character().skeleton.place(pose.hips, &pose.rotations, &mut joints);
            joints.iter_mut().for_each(|joint| *joint = root.then(*joint));
            Frame { joints, planted: pose.planted, heading, state: pose.root.state }
        };
        (0..((track.len() - 2) as f32 * STEP * RATE as f32) as usize).map(frame).collect()
    }
}

fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().inspect(|value| assert!(value.is_finite())).fold(f32::MIN, f32::max)
}

fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    -most(values.into_iter().map(|value| -value))
}
