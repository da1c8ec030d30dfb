//! Changes to a track after it was simulated: putting it elsewhere, reading it between its steps,
//! and making its gait again.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, IVec2, IVec3, Vec2, Vec3Swizzles};

use crate::moment::Moment;
use crate::sample::{METRE, RADIAN, TURN};
use crate::{
    Act, Ladder, Library, Motion, Outset, Sample, State, Stride, Stroke, Track, Treads,
    follow_roots,
};

/// A turn about the up axis and a move, in metres from the shot's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carry {
    /// The point that it turns about.
    pub from: DVec3,
    /// Where that goes.
    pub to: DVec3,
    /// To the left, in the units of a sample's heading.
    pub turn: i32,
    /// The same.
    pub rotation: DQuat,
}

/// One agent whose gait is to be made again.
pub struct Walker<'a> {
    /// Its character.
    pub library: &'a Library,
    /// As [`crate::Walk::style`].
    pub style: u32,
    /// As [`crate::Walk::size`].
    pub size: f32,
    /// Whether it flies or swims.
    pub flies: bool,
    /// Its whole track. Roots and headings are kept, as is who is absent.
    pub samples: &'a mut [Sample],
    /// Empty, or one for each sample.
    pub acts: &'a [Act],
    /// The samples before this are left as they are.
    pub from: usize,
    /// Empty, or for each sample any stairs that it is on.
    pub stairs: Vec<Option<Treads>>,
}

impl Carry {
    /// Turns by `radians` about `from`, and takes that `to` another place.
    pub fn new(from: DVec3, to: DVec3, radians: f64) -> Self {
        let turn = (radians / TAU * f64::from(TURN)).round() as i32;
        let rotation = DQuat::from_rotation_y(f64::from(turn) / f64::from(TURN) * TAU);
        Self { from, to, turn, rotation }
    }

    /// Where a point goes.
    pub fn point(&self, point: DVec3) -> DVec3 {
        self.to + self.rotation * (point - self.from)
    }

    /// The same in the units of a sample.
    pub fn place(&self, place: IVec3) -> IVec3 {
        let metre = f64::from(METRE);
        (self.point(place.as_dvec3() / metre) * metre).round().as_ivec3()
    }
}

impl Ladder {
    /// A sample put elsewhere in the same stride, with its footprints.
    pub fn carried(&self, size: f32, sample: &Sample, carry: &Carry) -> Sample {
        let heading = sample.heading.wrapping_add(carry.turn);
        let mut moved = Sample { root: carry.place(sample.root), heading, ..*sample };
        let place = |at: IVec2| carry.place(IVec3::new(at.x, 0, at.y)).xz();
        if let Some(legged) = &self.legged {
            legged.carry(self, self.scale(size).length, (sample, &mut moved), place);
        } else {
            for foot in &mut moved.feet {
                (foot.at, foot.heading) = (place(foot.at), foot.heading.wrapping_add(carry.turn));
            }
        }
        moved
    }
}

impl Sample {
    /// A track's sample at a step, with the root and the heading that it has `part` of a step on.
    pub fn between(track: &(impl Track + ?Sized), step: usize, part: f32) -> Self {
        if part == 0.0 {
            return track.sample(step);
        }
        let moment = Moment::at(track, 1.0, step as f64 + f64::from(part));
        let root = moment.root();
        Self {
            root: (root.position * f64::from(METRE)).round().as_ivec3(),
            heading: (root.heading / TAU * f64::from(TURN)).round() as i32,
            ..moment.now
        }
    }
}

impl Walker<'_> {
    /// Makes each one's gait follow its roots and headings, as a simulation with `step` seconds
    /// between samples would have. What one gets does not depend on who else is given.
    pub fn walk_again(all: &mut [Self], step: f32) {
        let mut motions = vec![Motion::default(); all.len()];
        let first = all.iter().map(|own| own.from).min().unwrap_or(0);
        let mut wanted = Vec::new();
        for now in first..all.iter().map(|own| own.samples.len()).max().unwrap_or(0) {
            let mut strides = Vec::with_capacity(all.len());
            wanted.clear();
            for (index, (own, motion)) in all.iter_mut().zip(&mut motions).enumerate() {
                if !(own.from..own.samples.len()).contains(&now) {
                    continue;
                }
                if !own.joins(now) {
                    if own.samples[now].state() != State::Absent {
                        *motion = own.start(now, step);
                    }
                    continue;
                }
                if now == own.from {
                    *motion = own.motion_at(now - 1, step);
                }
                let (goal, playback) = (own.samples[now], own.act(now).playback());
                wanted.push((
                    index,
                    goal,
                    Outset { sample: own.samples[now - 1], motion: *motion },
                ));
                own.samples[now] = own.samples[now - 1];
                let sample = &mut own.samples[now];
                let turn = goal.heading.wrapping_sub(sample.heading) as f32 / RADIAN;
                if own.flies {
                    let speed = (goal.root - sample.root).as_vec3().length() / (METRE * step);
                    let style = (own.style, own.size, own.library.lowest_aloft(own.style));
                    own.library.stroke(
                        style,
                        Stroke { root: goal.root, turn, speed, step },
                        sample,
                    );
                } else {
                    let (ladder, turn) = (own.library.ladder(own.style), Some(turn / step));
                    let (root, wanted) = (goal.root, Vec2::ZERO);
                    strides.push(Stride { ladder, sample, motion, root, wanted, turn, playback });
                }
            }
            follow_roots(&mut strides, step);
            for &(index, goal, ref outset) in &wanted {
                let own = &mut all[index];
                let seconds = step * own.act(now).playback();
                let sample = &mut own.samples[now];
                if let Some(&Some(treads)) = own.stairs.get(now) {
                    let ladder = own.library.ladder(own.style);
                    ladder.tread_stairs(outset, treads, seconds, (sample, &mut motions[index]));
                }
                sample.heading = goal.heading;
                if goal.state() == State::Absent {
                    sample.state = goal.state;
                }
            }
        }
    }

    fn act(&self, step: usize) -> Act {
        self.acts.get(step).copied().unwrap_or_default()
    }

    /// Whether it comes to a step from the one before, and is not put there.
    fn joins(&self, step: usize) -> bool {
        (1..self.samples.len()).contains(&step)
            && self.samples[step - 1].state() != State::Absent
            && self.act(step - 1).cuts() == self.act(step).cuts()
    }

    /// Starts it in its stride.
    fn start(&mut self, now: usize, step: f32) -> Motion {
        let sample = self.samples[now];
        let next = if self.joins(now + 1) { self.samples[now + 1] } else { sample };
        let seconds = step * self.act(now + 1).playback().max(0.1);
        let velocity = (next.root - sample.root).xz().as_vec2() / (METRE * seconds);
        let (heading, phase) = (sample.heading as f32 / RADIAN, sample.part_of_cycle());
        let ladder = self.library.ladder(self.style);
        let (started, motion) =
            ladder.start_sized(self.size, sample.root, heading, velocity, phase);
        if !self.flies {
            self.samples[now] = Sample { heading: sample.heading, ..started };
        }
        motion
    }

    /// How it came to a step that is kept.
    fn motion_at(&self, now: usize, step: f32) -> Motion {
        let (ladder, sample) = (self.library.ladder(self.style), &self.samples[now]);
        let before = match self.joins(now) {
            true => self.samples[now - 1],
            false => sample.before(&self.samples[now + 1]),
        };
        let playback = self.act(now).playback();
        Motion::played(ladder, &before, sample, step, playback, ladder.scale(self.size))
    }
}
