//! An agent as an instance: where it is placed, and what each pose that it holds must match.
//!
//! Frames count from the shot's first. Hold `n` is centred on frame `n / HOLDS`, and on moment `2 n`.

use std::collections::VecDeque;
use std::ops::Range;

use glam::{DVec3, Mat3, Quat, Vec3};
use polloi_crowd::Take;
use polloi_motion::keys::{Blend, LANES, Performance, Placer, between, position};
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
    /// The last few whole frames that were posed, in order.
    recent: VecDeque<(i32, Pose)>,
    /// The moments that `placer` has, and where the instance is on each.
    placed: Range<i32>,
    placer: Placer<'a>,
    placements: Vec<(DVec3, Quat)>,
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

/// The pose that a bake with a key on every frame has at a moment, given the frames around it.
fn blend(frames: &VecDeque<(i32, Pose)>, moment: i32, origin: DVec3) -> Blend<'_> {
    let (frame, part) = (moment / (2 * HOLDS), moment % (2 * HOLDS));
    let [from, to] =
        [frame, frame + part.signum()].map(|own| &frames[(own - frames[0].0) as usize].1);
    Blend { from, to, part: f64::from(part) / f64::from(2 * HOLDS), origin }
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
        let (placer, placements) = (Placer::new(export.baker.layout(take.character)), Vec::new());
        Self {
            export,
            take,
            stations,
            recent,
            placed: 0..0,
            placer,
            placements,
            current: None,
            target,
        }
    }

    /// Whether the agent is in the shot on each frame.
    pub fn presence(&self) -> Vec<bool> {
        let frames = self.export.shot.timing.frames();
        frames.map(|frame| self.take.actor.root(frame.into()).state != State::Absent).collect()
    }

    pub fn target(&mut self, hold: i32) -> &Target {
        let before = self.current.replace(hold);
        if before == Some(hold) {
            return &self.target;
        }
        let (follows, mut moments) =
            (before == Some(hold - 1), std::mem::take(&mut self.target.moments));
        // Holds that come one after another are likely to go on, so those to come are placed too.
        let count = if follows { LANES as i32 } else { 3 };
        if follows {
            moments.swap(0, 2);
        } else {
            self.points(2 * hold - 1, count, &mut moments[0]);
        }
        let (origin, turn) = self.points(2 * hold, count, &mut moments[1]);
        self.points(2 * hold + 1, count, &mut moments[2]);
        let (size, hips) = (self.take.look.size, moments[1][0]);
        let mut farthest = [0.0_f32; 3];
        for ((start, middle), end) in moments[0].iter().zip(&moments[1]).zip(&moments[2]) {
            for (most, point) in farthest.iter_mut().zip([start, middle, end]) {
                let reach = point.distance_squared(hips);
                *most = if reach > *most { reach } else { *most };
            }
        }
        let radius = Vec3::from(farthest).max_element().sqrt();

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
        self.pose_frames(2 * hold..2 * hold + 1);
        let (origin, turn) = self.placement(2 * hold);
        let Blend { from, to, part, .. } = blend(&self.recent, self.in_shot(2 * hold), origin);
        let mut pose = if part == 0.0 { from.clone() } else { between(from, to, part) };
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

    /// Gives the joints and tips at a moment, in the instance's space, and returns where that is.
    /// If the moment has not been placed, `count` moments from there on are.
    fn points(&mut self, moment: i32, count: i32, points: &mut Vec<Vec3>) -> (DVec3, Quat) {
        if !self.placed.contains(&moment) {
            self.placed = moment..moment + count;
            self.pose_frames(self.placed.clone());
            self.placements = self.placed.clone().map(|own| self.placement(own)).collect();
            let (moments, recent) = (self.placed.clone().zip(&self.placements), &self.recent);
            let blends = moments.map(|(own, at)| blend(recent, self.in_shot(own), at.0));
            let blends = Vec::from_iter(blends);
            self.placer.place(&blends);
        }
        let lane = (moment - self.placed.start) as usize;
        let back = Mat3::from_quat(self.placements[lane].1.inverse()) / self.recent[0].1.size;
        points.clear();
        points.extend(self.placer.points(lane).map(|point| back * point));
        self.placements[lane]
    }

    /// Has the whole frames around these moments among the recent ones.
    fn pose_frames(&mut self, moments: Range<i32>) {
        let first = self.in_shot(moments.start) / (2 * HOLDS);
        let last = (self.in_shot(moments.end - 1) + 2 * HOLDS - 1) / (2 * HOLDS);
        self.recent.retain(|own| own.0 >= first);
        if self.recent.front().is_some_and(|own| own.0 > first) {
            self.recent.clear();
        }
        for frame in first + self.recent.len() as i32..=last {
            self.recent.push_back((frame, self.take.pose(self.export.shot.timing.first + frame)));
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
