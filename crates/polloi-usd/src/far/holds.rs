//! An agent as an instance: where it is placed, and what each pose that it holds must match.
//!
//! Frames count from the shot's first. Hold `n` is centred on frame `n / HOLDS`.

use std::collections::VecDeque;

use glam::{DVec3, Quat, Vec3};
use polloi_crowd::Take;
use polloi_motion::keys::{Performance, between, position};
use polloi_motion::{Placed, Pose, Root, State, Tilt};

use super::{HOLDS, STRIDE};
use crate::Export;
use crate::layer::round;

/// Metres of error in each metre of reach, since USD holds an orientation in half precision.
const HALF_PRECISION: f32 = 0.005;

/// An instance on one of its keys, as it is written.
#[derive(Clone, Copy)]
pub struct Station {
    pub position: Vec3,
    /// `w, x, y, z`, in thousandths.
    pub orientation: [i16; 4],
}

/// What a pose must match to be held. Lengths are in the instance's space, before its size.
#[derive(Default)]
pub struct Target {
    /// The agent's joints and tips at the start, middle and end of the hold.
    moments: [Vec<Vec3>; 3],
    pub allowance: f32,
}

/// Works through one agent's holds.
pub struct Holds<'a> {
    export: &'a Export<'a>,
    take: &'a Take<'a>,
    stations: &'a [Station],
    /// The last few whole frames that were posed.
    recent: VecDeque<(i32, Pose)>,
    /// The hold that `target` is for.
    current: Option<i32>,
    target: Target,
}

/// An agent's keys over the whole shot, starting with one a stride before it.
pub fn stations(export: &Export, take: &Take, decimals: usize) -> Vec<Station> {
    let (timing, metres) = (export.shot.timing, export.shot.space.units.metres());
    let station = |key: i32| {
        let frame = timing.first + key * STRIDE;
        let within = frame.clamp(timing.first, timing.last);
        let mut root = take.actor.root(within.into());
        if frame != within {
            let before = take.actor.root((within + (within - frame).signum()).into());
            let frames = f64::from((within - frame).abs());
            root.position += (root.position - before.position) * frames;
            root.heading += (root.heading - before.heading) * frames;
        }
        let tilt = take.actor.tilt(within.into()).map_or(Quat::IDENTITY, Tilt::rotation);
        let turn = heading(&root) * tilt;
        Station {
            position: root.position.map(|own| round(own / metres, decimals) * metres).as_vec3(),
            orientation: [turn.w, turn.x, turn.y, turn.z].map(|own| (own * 1e3).round() as i16),
        }
    };
    (-1..=(timing.last - timing.first) / STRIDE + 1).map(station).collect()
}

/// It keeps its side from key to key, for a reader who blends the long way round.
fn heading(root: &Root) -> Quat {
    Quat::from_rotation_y((root.heading % (2.0 * std::f64::consts::TAU)) as f32)
}

impl Target {
    /// Whether a pose with these joints and tips will do.
    pub fn admits(&self, points: &[Vec3]) -> bool {
        let (most, [start, middle, end]) = (self.allowance * self.allowance, &self.moments);
        // Tips come last, and are the likeliest to be off.
        points.iter().enumerate().rev().all(|(at, point)| {
            [start, end, middle].iter().all(|own| own[at].distance_squared(*point) <= most)
        })
    }

    /// Whether it moves little enough for one pose to cover the hold.
    pub fn is_possible(&self) -> bool {
        self.allowance > 0.0 && self.admits(&self.moments[1])
    }
}

impl<'a> Holds<'a> {
    pub fn new(export: &'a Export, take: &'a Take, stations: &'a [Station]) -> Self {
        let (recent, target) = (VecDeque::new(), Target::default());
        Self { export, take, stations, recent, current: None, target }
    }

    /// Whether the agent is in the shot on each frame.
    pub fn presence(&self) -> Vec<bool> {
        let frames = self.export.shot.timing.frames();
        frames.map(|frame| self.take.actor.root(frame.into()).state != State::Absent).collect()
    }

    pub fn target(&mut self, hold: i32) -> &Target {
        let start = match self.current.replace(hold) {
            Some(before) if before + 1 == hold => std::mem::take(&mut self.target.moments[2]),
            _ => self.points(2 * hold - 1),
        };
        let moments = [start, self.points(2 * hold), self.points(2 * hold + 1)];
        let (size, hips) = (self.take.look.size, moments[1][0]);
        let reaches = moments.iter().flatten().map(|point| point.distance_squared(hips));
        let radius = reaches.fold(0.0, f32::max).sqrt();

        let (origin, turn) = self.placement(2 * hold);
        let centre = origin + (turn * hips * size).as_dvec3();
        let halves = (2 * hold - 1).div_euclid(HOLDS)..=(2 * hold + HOLDS) / HOLDS;
        let first = f64::from(self.export.shot.timing.first);
        let sights = halves.flat_map(|half| self.take.sights(first + f64::from(half) / 2.0));
        let allowances = sights.map(|own| own.allowance_around(own.to(centre), radius * size));
        let allowance = allowances.fold(f32::MAX, f32::min) / size - HALF_PRECISION * radius;
        self.target = Target { moments, allowance: allowance.max(0.0) };
        &self.target
    }

    /// The pose in the middle of a hold, in the instance's space.
    pub fn pose(&mut self, hold: i32) -> Pose {
        let (mut pose, (origin, turn)) = (self.blended(2 * hold), self.placement(2 * hold));
        let within = Placed {
            position: turn.inverse() * (pose.root.position - origin).as_vec3() / pose.size,
            rotation: turn.inverse() * heading(&pose.root),
        };
        let joints = self.take.actor.character().skeleton.joints.iter().enumerate();
        for (index, joint) in joints.filter(|own| own.1.parent.is_none()) {
            let moved = within.point(position(&pose, index, joint.offset));
            pose.rotations[index] = within.rotation * pose.rotations[index];
            if index == 0 {
                pose.hips = moved;
            } else {
                pose.shifts.resize(pose.rotations.len(), Vec3::ZERO);
                pose.shifts[index] = moved - joint.offset;
            }
        }
        let root = Root { position: DVec3::ZERO, heading: 0.0, ..pose.root };
        Pose { root, size: 1.0, ..pose }
    }

    /// The joints and tips in the instance's space, so many half holds into the shot.
    fn points(&mut self, moment: i32) -> Vec<Vec3> {
        let (pose, (origin, turn)) = (self.blended(moment), self.placement(moment));
        let mut points = self.export.baker.layout(self.take.character).points(&pose, origin);
        let back = glam::Mat3::from_quat(turn.inverse()) / pose.size;
        points.iter_mut().for_each(|point| *point = back * *point);
        points
    }

    /// The pose that a bake with a key on every frame has.
    fn blended(&mut self, moment: i32) -> Pose {
        let moment = self.in_shot(moment);
        let (frame, part) = (moment / (2 * HOLDS), moment % (2 * HOLDS));
        let frames = [frame, frame + part.signum()];
        for frame in frames {
            if self.recent.iter().all(|own| own.0 != frame) {
                self.recent.truncate(2);
                let pose = self.take.pose(self.export.shot.timing.first + frame);
                self.recent.push_front((frame, pose));
            }
        }
        let [from, to] = frames.map(|frame| {
            &self.recent.iter().find(|own| own.0 == frame).expect("holds go forwards").1
        });
        if part == 0 {
            from.clone()
        } else {
            between(from, to, f64::from(part) / f64::from(2 * HOLDS))
        }
    }

    /// Where USD puts the instance.
    fn placement(&self, moment: i32) -> (DVec3, Quat) {
        let (moment, stride) = (self.in_shot(moment), 2 * HOLDS * STRIDE);
        let (key, part) =
            ((moment / stride + 1) as usize, (moment % stride) as f32 / stride as f32);
        let [from, to] = [self.stations[key], self.stations[key + 1]];
        let [start, end] = [from, to].map(|own| {
            let [w, x, y, z] = own.orientation.map(f32::from);
            Quat::from_xyzw(x, y, z, w).normalize()
        });
        (from.position.lerp(to.position, part).as_dvec3(), start.slerp(end, part))
    }

    fn in_shot(&self, moment: i32) -> i32 {
        let timing = self.export.shot.timing;
        moment.clamp(0, (timing.last - timing.first) * 2 * HOLDS)
    }
}
