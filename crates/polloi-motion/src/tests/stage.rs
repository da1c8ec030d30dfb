//! An agent that is directed step by step, as a simulation with brains would.

use glam::{IVec3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Frame, RATE, STEP};
use crate::gait::to_world;
use crate::sample::RADIAN;
use crate::{Act, Library, METRE, Motion, Placed, Progress, Sample, Stride, Walk, facing};

/// What an agent is told for a while.
#[derive(Clone, Copy)]
pub(crate) struct Cue<'a> {
    pub asked: Option<&'a str>,
    pub velocity: Vec2,
    pub turn: Option<f32>,
    pub playback: f32,
    pub upper: bool,
    pub look: Option<Vec3>,
}

pub(crate) const STAND: Cue =
    Cue { asked: None, velocity: Vec2::ZERO, turn: None, playback: 1.0, upper: false, look: None };
pub(crate) const GUARD: Cue = Cue { asked: Some("guard"), ..STAND };

pub(crate) struct Stage<'a> {
    pub library: &'a Library,
    pub track: Vec<(Sample, Act)>,
    pub progress: Vec<Progress>,
    pub ground: fn(Vec2) -> f32,
    pub style: u32,
    size: f32,
    motion: Motion,
    at: Vec2,
}

impl<'a> Stage<'a> {
    pub fn new(library: &'a Library, style: u32, velocity: Vec2, ground: fn(Vec2) -> f32) -> Self {
        let (sample, motion) = library.ladder(style).start(IVec3::ZERO, 0.0, velocity, 0.3);
        let track = vec![(sample, Act::default())];
        Self {
            library,
            track,
            progress: Vec::new(),
            ground,
            style,
            size: 1.0,
            motion,
            at: Vec2::ZERO,
        }
    }

    /// Starts it again, standing, at another size.
    pub fn sized(mut self, size: f32) -> Self {
        let ladder = self.library.ladder(self.style);
        (self.track[0].0, self.motion) =
            ladder.start_sized(size, IVec3::ZERO, 0.0, Vec2::ZERO, 0.3);
        Self { size, ..self }
    }

    pub fn standing(library: &'a Library) -> Self {
        Self::new(library, 126, Vec2::ZERO, |_| 0.0)
    }

    pub fn act(&mut self) -> &mut Act {
        &mut self.track.last_mut().unwrap().1
    }

    /// Starts one particular clip, as the last step ends.
    pub fn start(&mut self, clip: usize) -> &mut Self {
        let (library, before) = (self.library, Act { recent: 0, ..*self.act() });
        let action = library.action(&library.character().actions[clip].action).unwrap();
        let mut tries = (0..).map(|random| {
            let mut act = before;
            library.start(&mut act, action, random);
            act
        });
        *self.act() = tries.find(|act| act.playing().unwrap().clip == clip).unwrap();
        self
    }

    fn root(&self) -> IVec3 {
        (Vec3::new(self.at.x, (self.ground)(self.at), self.at.y) * METRE).round().as_ivec3()
    }

    pub fn play(&mut self, seconds: f32, cue: Cue) -> &mut Self {
        let asked = cue.asked.map(|name| self.library.action(name).unwrap());
        for _ in 0..(seconds / STEP).round() as usize {
            let (mut sample, mut act) = self.track[self.track.len() - 1];
            let random = self.style.wrapping_mul(1000).wrapping_add(self.track.len() as u32);
            self.library.confine(&mut act, asked, cue.upper, random);
            let progress = self.library.advance(&mut act, asked, random, cue.playback, STEP);
            act.look(cue.look, STEP);
            self.at += cue.velocity * (cue.playback * STEP)
                + to_world(facing(sample.heading), progress.travel * self.library.scale(self.size));
            let stride = Stride {
                ladder: self.library.ladder(self.style),
                root: self.root(),
                sample: &mut sample,
                motion: &mut self.motion,
                wanted: Vec2::ZERO,
                turn: if progress.carries { Some(progress.turn / STEP) } else { cue.turn },
                playback: act.playback(),
            };
            crate::follow_roots(&mut [stride], STEP);
            self.track.push((sample, act));
            self.progress.push(progress);
        }
        self
    }

    /// Ends the last step somewhere else.
    pub fn put(&mut self, at: Vec2, heading: f32, velocity: Vec2) -> &mut Self {
        self.at = at;
        let started = self.library.ladder(self.style).start(self.root(), heading, velocity, 0.7);
        (self.track.last_mut().unwrap().0, self.motion) = started;
        self.act().cut();
        self
    }

    /// Where a point of the root's own space is now.
    pub fn in_world(&self, own: Vec2) -> Vec2 {
        let heading = self.track[self.track.len() - 1].0.heading as f32 / RADIAN;
        self.at + to_world(Vec2::from(libm::sincosf(heading)), own)
    }

    pub fn walk(&self) -> Walk<'_, [(Sample, Act)]> {
        Walk {
            library: self.library,
            style: self.style,
            size: self.size,
            track: &self.track[..],
            step: 0.1,
        }
    }

    pub fn frame(&self, time: f64) -> Frame {
        let pose = self.walk().pose(time, |point| (self.ground)(point.xz()));
        let heading = pose.root.heading as f32;
        let position = pose.root.position.as_vec3();
        let root = Placed { position, rotation: Quat::from_rotation_y(heading) };
        let mut joints = Vec::new();
        self.library.character().skeleton.place(
            pose.hips,
            &pose.rotations,
            &pose.shifts,
            &mut joints,
        );
        joints.iter_mut().for_each(|joint| joint.position *= pose.size);
        joints.iter_mut().for_each(|joint| *joint = root.then(*joint));
        Frame { joints, planted: pose.planted, heading, state: pose.root.state }
    }

    pub fn film(&self) -> Vec<Frame> {
        let frames = (self.track.len() - 2) * RATE / 10;
        (0..frames).map(|frame| self.frame(frame as f64 / RATE as f64)).collect()
    }
}
