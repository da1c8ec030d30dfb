//! Tests of the whole crate: a walker is led along a scripted path, and its joints are measured.

mod acting;
mod animals;
mod captures;
mod layering;
mod limp;
mod physique;
mod rigs;
mod rising;
mod sizes;
pub(crate) mod stage;
mod timing;
mod walking;

use glam::{IVec3, Quat, Vec2, Vec3};

use crate::mannequin::LEGS;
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

pub(crate) struct Frame {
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
        let walk = Walk { library, style, size: 1.0, track: &track[..], step: STEP.into() };
        let frame = |frame: usize| {
            let pose = walk.pose(frame as f64 / RATE as f64, |point| point.z * self.slope);
            let heading = pose.root.heading as f32;
            let position = pose.root.position.as_vec3();
            let root = Placed { position, rotation: Quat::from_rotation_y(heading) };
            let mut joints = Vec::new();
            library.character().skeleton.place(
                pose.hips,
                &pose.rotations,
                &pose.shifts,
                &mut joints,
            );
            joints.iter_mut().for_each(|joint| *joint = root.then(*joint));
            Frame { joints, planted: pose.planted, heading, state: pose.root.state }
        };
        (0..((track.len() - 2) as f32 * STEP * RATE as f32) as usize).map(frame).collect()
    }
}

/// The heel and the ball of a foot.
fn sole(frame: &Frame, side: usize) -> [Vec3; 2] {
    let points = [Vec3::new(0.0, -0.08, -0.05), Vec3::new(0.0, -0.058, 0.135)];
    points.map(|point| frame.joints[LEGS[side].ankle].point(point))
}

/// The furthest that a planted foot slips over a whole stance.
fn slide(film: &[Frame]) -> f32 {
    most((0..2).flat_map(|side| {
        film.split(move |frame| !frame.planted[side]).map(move |stance| {
            let slip = |pair: &[Frame]| {
                let [from, to] = [0, 1].map(|at| sole(&pair[at], side));
                from[0].distance(to[0]).min(from[1].distance(to[1]))
            };
            stance.windows(2).map(slip).sum::<f32>()
        })
    }))
}

/// Times, and the greatest acceleration of any joint then, as a film at `fps` shows it.
fn jolts_at(film: &[Frame], fps: usize) -> impl Iterator<Item = (f32, f32)> {
    let gap = RATE / fps;
    film.windows(2 * gap + 1).enumerate().map(move |(start, span)| {
        let at = |frame: usize, joint: usize| span[frame].joints[joint].position;
        let bend = |joint| (at(0, joint) + at(2 * gap, joint) - 2.0 * at(gap, joint)).length();
        ((start + gap) as f32 / RATE as f32, most((0..23).map(bend)) * (fps * fps) as f32)
    })
}

fn jolts(film: &[Frame]) -> impl Iterator<Item = (f32, f32)> {
    jolts_at(film, 60)
}

fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().inspect(|value| assert!(value.is_finite())).fold(f32::MIN, f32::max)
}

fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    -most(values.into_iter().map(|value| -value))
}
