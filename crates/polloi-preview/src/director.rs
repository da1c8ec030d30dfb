//! Where the eye is on each frame.

use std::ops::RangeInclusive;

use glam::{DQuat, DVec3, Vec3Swizzles};
use polloi_crowd::{Actor, BLOCK, Crowd};
use polloi_job::{Error, Result};
use polloi_motion::State;
use polloi_shot::{Camera, FILM_WIDTH, View};
use rayon::prelude::*;

use crate::Viewpoint;
use crate::light::Light;
use crate::terrain::{Cover, Face};

/// How far off a followed agent is seen from, in its own heights.
const FOLLOW_DISTANCE: f64 = 2.6;
/// The seconds either side of a frame over which a following camera evens out turns.
const STEADYING: f64 = 1.0;

/// Chooses the views of a preview.
pub struct Director<'a> {
    crowd: &'a Crowd,
    pub size: [u32; 2],
    plan: Plan<'a>,
    /// The frame whose view the sun is placed for.
    key_frame: i32,
}

enum Plan<'a> {
    Camera(&'a Camera),
    Top(View),
    Follow { actor: Actor<'a>, height: f64, angle: f64, acts: bool },
    CloseUp { subject: Subject, bearing: f64 },
}

/// How one frame is seen.
pub struct Setup {
    pub frame: f64,
    pub view: View,
    /// Whether agents too small to see are drawn as dots.
    pub markers: bool,
    subject: Option<Subject>,
}

/// The followed agent, whom nothing may hide.
#[derive(Clone, Copy)]
pub struct Subject {
    /// Its number twice, or those of a pair.
    pub numbers: [usize; 2],
    pub base: DVec3,
    pub height: f64,
    /// Whether it plays an action on any of the frames.
    pub acts: bool,
}

impl<'a> Director<'a> {
    /// The frames, and any followed agent, must exist.
    pub fn new(
        crowd: &'a Crowd,
        (viewpoint, camera): (Viewpoint, &'a Camera),
        frames: &RangeInclusive<i32>,
        size: [u32; 2],
    ) -> Result<Self> {
        let timing = crowd.shot().timing;
        let (plan, key_frame) = match viewpoint {
            Viewpoint::Camera => (Plan::Camera(camera), timing.first.midpoint(timing.last)),
            Viewpoint::Top => (Plan::Top(from_above(crowd, frames, size)?), timing.first),
            Viewpoint::Follow { agent, degrees } => {
                (Plan::follow(crowd, agent, degrees, frames)?, *frames.start())
            }
        };
        Ok(Self { crowd, size, plan, key_frame })
    }

    /// One still view of a subject, from a bearing in radians.
    pub fn close_up(crowd: &'a Crowd, subject: Subject, bearing: f64, size: [u32; 2]) -> Self {
        let key_frame = crowd.shot().timing.first;
        Self { crowd, size, plan: Plan::CloseUp { subject, bearing }, key_frame }
    }

    pub fn light(&self) -> Light {
        Light::new(&self.setup(self.key_frame).view, !matches!(self.plan, Plan::Top(_)))
    }

    pub fn setup(&self, frame: i32) -> Setup {
        let (shot, frame) = (self.crowd.shot(), f64::from(frame));
        let (view, subject) = match self.plan {
            Plan::Camera(camera) => (camera.view(shot.timing.seconds(frame)), None),
            Plan::Top(view) => (view, None),
            Plan::CloseUp { subject, bearing } => (self.beside(&subject, bearing), Some(subject)),
            Plan::Follow { ref actor, height, angle, acts } => {
                let base = actor.root(frame).position;
                let subject = Subject { numbers: [actor.number; 2], base, height, acts };
                let bearing = steady_heading(actor, frame, shot.timing.fps) + angle;
                (self.beside(&subject, bearing), Some(subject))
            }
        };
        let markers = matches!(self.plan, Plan::Top(_));
        Setup { frame, view: View { resolution: self.size, ..view }, markers, subject }
    }

    /// A view of the whole body, from high enough to see its feet over the ground between.
    fn beside(&self, subject: &Subject, bearing: f64) -> View {
        let (base, height) = (subject.base, subject.height);
        let (outwards, distance) =
            (DQuat::from_rotation_y(bearing) * DVec3::Z, FOLLOW_DISTANCE * height);
        let slopes = (3..=12).filter_map(|twelfth| {
            let run = distance * f64::from(twelfth) / 12.0;
            let ground = self.crowd.ground().nearest((base + outwards * run).as_vec3())?;
            Some((f64::from(ground) - base.y) / run)
        });
        let rise = (slopes.fold(0.0, f64::max).min(1.0) + 0.3) * distance;
        let eye = base + outwards * distance + DVec3::Y * rise;
        // Wide enough for a running stride and tall enough for the whole body, or else for one who
        // lies down and one who raises both arms.
        let (middle, wide, tall) =
            if subject.acts { (0.55, 1.4, 1.55) } else { (0.48, 0.86, 1.25) };
        let target = base + DVec3::Y * middle * height;
        let aspect = f64::from(self.size[0]) / f64::from(self.size[1]);
        let width = height * (tall * aspect).max(wide);
        View::looking(eye, target, FILM_WIDTH * eye.distance(target) / width, self.size)
    }
}

impl<'a> Plan<'a> {
    fn follow(
        crowd: &'a Crowd,
        agent: usize,
        degrees: f64,
        frames: &RangeInclusive<i32>,
    ) -> Result<Self> {
        if !degrees.is_finite() {
            return Err(Error::new(format!("cannot look from an angle of {degrees}"))
                .help("give degrees: 0 is from the front, and 90 from the agent's left"));
        }
        let reach = (STEADYING * crowd.shot().timing.fps).ceil() as i32;
        let around = frames.start().saturating_sub(reach)..=frames.end().saturating_add(reach);
        let actor = crowd.actors(&[agent], around)?.remove(0);
        if frames.clone().all(|frame| actor.root(frame.into()).state == State::Absent) {
            let message = format!("agent {agent} is not in the shot on frame {}", frames.start());
            return Err(Error::new(message).help("choose another frame, or another agent"));
        }
        let height = f64::from(actor.character().height() * crowd.shot().size(actor.number));
        let acts = frames.clone().any(|frame| actor.root(frame.into()).action.is_some());
        Ok(Self::Follow { actor, height, angle: degrees.to_radians(), acts })
    }
}

impl Setup {
    /// Whether an agent at `position` would stand in front of the followed one.
    pub fn is_in_the_way(&self, agent: usize, position: DVec3) -> bool {
        self.subject.as_ref().is_some_and(|subject| {
            let sight = (subject.base - self.view.position).xz();
            let other = (position - self.view.position).xz();
            let part = other.dot(sight) / sight.length_squared();
            let aside = other.perp_dot(sight).abs() / sight.length();
            !subject.numbers.contains(&agent)
                && part < 1.03
                && aside < subject.height * (0.3 + 0.35 * part)
        })
    }

    /// Whether the camera follows somebody else.
    pub fn is_background(&self, agent: usize) -> bool {
        self.subject.as_ref().is_some_and(|subject| !subject.numbers.contains(&agent))
    }

    /// Whether a wall or a roof would hide the followed agent.
    pub fn is_blocked_by(&self, face: &Face) -> bool {
        // Faces taken out of a round shape would show as slits in it.
        let is_round = face.cover == Cover::Shape && face.normals[0] != face.normals[2];
        self.subject.as_ref().filter(|_| !is_round).is_some_and(|subject| {
            [0.25, 0.5, 0.75, 1.0].into_iter().any(|part| {
                let point = subject.base + DVec3::Y * part * subject.height;
                face.blocks(self.view.position.as_vec3(), point.as_vec3())
            })
        })
    }
}

/// The mean heading about a frame, weighted towards it.
fn steady_heading(actor: &Actor, frame: f64, fps: f64) -> f64 {
    let taps = (-15..=15).map(|tap| f64::from(tap) / 16.0);
    let now = actor.root(frame);
    let heading = |tap: f64| {
        let then = actor.root(frame + tap * STEADYING * fps);
        if then.cuts == now.cuts { then.heading } else { now.heading }
    };
    taps.map(|tap| heading(tap) * (1.0 - tap.abs()) / 16.0).sum()
}

/// One view that holds everybody, and the roads and paths, on all of `frames`. It is from so high
/// that it is nearly a map.
fn from_above(crowd: &Crowd, frames: &RangeInclusive<i32>, size: [u32; 2]) -> Result<View> {
    let shot = crowd.shot();
    let looks = frames.clone().step_by((shot.timing.fps / 2.0).ceil() as usize);
    let looks: Vec<i32> = looks.chain([*frames.end()]).collect();
    let nothing = (DVec3::MAX, DVec3::MIN);
    let join = |a: (DVec3, DVec3), b: (DVec3, DVec3)| (a.0.min(b.0), a.1.max(b.1));
    let bounds_of = |agents: &[usize]| {
        let mut bounds = nothing;
        for looks in looks.chunks(32) {
            for actor in crowd.actors(agents, looks[0]..=looks[looks.len() - 1])? {
                // One who has left stays where it left, which keeps the exit in view.
                let places = looks.iter().map(|&frame| actor.root(frame.into()).position);
                bounds = places.map(|place| (place, place)).fold(bounds, join);
            }
        }
        Ok(bounds)
    };
    let agents: Vec<usize> = (0..shot.agents.len()).collect();
    let bounds = agents.par_chunks(BLOCK).map(bounds_of).collect::<Result<Vec<_>>>()?;
    let ways = shot.roads.iter().chain(&shot.paths).flat_map(|way| {
        let times = [*frames.start(), *frames.end()].map(|frame| shot.timing.seconds(frame.into()));
        times.map(|time| way.bounds(time))
    });
    let (low, high) = bounds.into_iter().chain(ways).reduce(join).unwrap_or_default();

    let (extent, aspect) = ((high - low) * 1.06 + 5.0, f64::from(size[0]) / f64::from(size[1]));
    let width = extent.x.max(extent.z * aspect);
    let distance = 4.0 * width.max(extent.z);
    let centre = low.midpoint(high).with_y(high.y);
    Ok(View::looking(centre + DVec3::Y * distance, centre, FILM_WIDTH * distance / width, size))
}
