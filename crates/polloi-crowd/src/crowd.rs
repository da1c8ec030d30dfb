//! Posing the agents of a cache.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec3, Vec2, Vec3};
use polloi_cache::{Cache, Stretch};
use polloi_job::Result;
use polloi_motion::{Character, Library, Pose, Root, State, Track, Tumbling, Walk};
use polloi_nav::Ground;
use polloi_shot::{Fixtures, Shot};

use crate::layers::{Made, Plan, Plans};
use crate::{Cursor, NamedCamera};

/// How far down the ground is taken to be, in metres, for one who flies where there is none.
const ABYSS: f32 = 1000.0;

/// An open cache with its layers, ready to pose. Any number of threads may share it, and a copy
/// costs little.
#[derive(Clone)]
pub struct Crowd {
    pub(crate) cache: Arc<Cache>,
    /// In place of the cache's, once anything in it has been changed.
    pub(crate) shot: Option<Arc<Shot>>,
    pub(crate) ground: Arc<Ground>,
    /// That of the cache, which those stand on whom no layer has given another.
    pub(crate) first_ground: Arc<Ground>,
    pub(crate) fixtures: Arc<Fixtures>,
    pub(crate) libraries: Vec<Arc<Library>>,
    pub(crate) plans: Plans,
    /// Its layers' edits, in order.
    pub(crate) history: Arc<[Made]>,
    pub(crate) cameras: Vec<NamedCamera>,
}

/// One agent over a range of frames. A frame outside that range gives the nearest within it.
pub struct Actor<'a> {
    crowd: &'a Crowd,
    /// The agent's number.
    pub number: usize,
    frames: (f64, f64),
    /// The seconds between which it is in the shot, as far as its track shows.
    presence: [f64; 2],
    style: u32,
    size: f32,
    track: Stretch,
    plan: Option<&'a Plan>,
}

impl Crowd {
    /// Opens a cache.
    pub fn open(path: &Path) -> Result<Self> {
        let cache = Cache::open(path)?;
        let libraries = cache.shot().characters.iter().cloned().map(Library::new);
        let ground = Arc::new(Ground::new(&cache.shot().ground, cache.shot().navigation.limits));
        Ok(Self {
            shot: None,
            first_ground: ground.clone(),
            ground,
            libraries: libraries.map(Arc::new).collect(),
            fixtures: Arc::new(Fixtures::new(cache.shot())),
            plans: Plans::default(),
            history: Arc::default(),
            cameras: vec![NamedCamera::of(cache.shot())],
            cache: Arc::new(cache),
        })
    }

    /// The file. What is read from it has no layers.
    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// The shot that was simulated, with the agents, looks and ground that layers give it.
    #[inline]
    pub fn shot(&self) -> &Shot {
        self.shot.as_deref().unwrap_or(self.cache.shot())
    }

    pub(crate) fn shot_mut(&mut self) -> &mut Shot {
        Arc::make_mut(self.shot.get_or_insert_with(|| Arc::new(self.cache.shot().clone())))
    }

    /// The cameras that outputs are made for, of which there is at least one.
    pub fn cameras(&self) -> &[NamedCamera] {
        &self.cameras
    }

    /// Has outputs made for these cameras, unless there are none.
    pub fn set_cameras(&mut self, cameras: Vec<NamedCamera>) {
        if !cameras.is_empty() {
            self.cameras = cameras;
        }
    }

    /// Adds to the number of every frame. Seconds and steps stay as they are.
    pub fn renumber(&mut self, offset: i32) -> Result<()> {
        if offset != 0 {
            self.shot_mut().timing = self.shot().timing.renumbered(offset)?;
        }
        Ok(())
    }

    /// The ground, from the shot's origin.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The ground that an agent stands on. It is a part of that, where a layer has settled some.
    #[inline]
    pub fn ground_of(&self, agent: usize) -> &Ground {
        self.plans.of(agent).map_or(&self.first_ground, |plan| &plan.ground)
    }

    /// The height that an agent stands on near a point. A seat has a level floor of its own, and
    /// one who flies or swims has whatever is below it.
    pub fn foothold(&self, agent: usize, near: Vec3) -> f32 {
        if self.shot().placement_of(agent).seats {
            return self.shot().agents[agent].position.y as f32 / polloi_motion::METRE;
        }
        if self.shot().flocking_of(agent).is_some() {
            return self.ground_of(agent).below(near).unwrap_or(near.y - ABYSS);
        }
        self.ground_of(agent).foothold(near)
    }

    /// The library of one of the shot's characters.
    pub fn library(&self, character: usize) -> &Library {
        &self.libraries[character]
    }

    /// One of a cursor's agents, on the frame to which the cursor last moved in whole detail.
    pub fn actor_at(&self, cursor: &Cursor, number: usize, frame: f64) -> Actor<'_> {
        let step = self.shot().timing.step_at(frame);
        let track = cursor.lane(number).stretch(step.saturating_sub(1)..step + 2);
        self.actor(number, (frame, frame), track)
    }

    fn actor(&self, number: usize, frames: (f64, f64), track: Stretch) -> Actor<'_> {
        let seconds = |steps: [usize; 2]| steps.map(|own| own as f64 * self.shot().timing.step);
        let presence = track.presence().map_or([0.0, f64::MAX], seconds);
        let (style, plan) = (self.shot().style(number), self.plans.of(number));
        let size = self.shot().size(number);
        Actor { crowd: self, number, frames, presence, style, size, track, plan }
    }

    /// Reads agents, who must exist, over those of `frames` that are in the shot.
    ///
    /// It works on the calling thread, and holds 52 bytes for each agent and step. Agents are
    /// stored in blocks of [`crate::BLOCK`], so neighbouring numbers are cheapest read together.
    pub fn actors(&self, agents: &[usize], frames: RangeInclusive<i32>) -> Result<Vec<Actor<'_>>> {
        let timing = self.shot().timing;
        let within = |frame: &i32| f64::from(*frame.clamp(&timing.first, &timing.last));
        let frames = (within(frames.start()), within(frames.end()));
        let steps = timing.step_at(frames.0).saturating_sub(1)..timing.step_at(frames.1) + 2;
        let tracks = self.tracks(agents, steps)?;
        let actor = |(&number, track)| self.actor(number, frames, track);
        Ok(agents.iter().zip(tracks).map(actor).collect())
    }
}

impl<'a> Actor<'a> {
    /// The agent's character.
    pub fn character(&self) -> &'a Character {
        self.library().character()
    }

    /// Where the agent is on a frame or sub-frame. One who has left stays where it left, and one
    /// who is yet to come stands where it comes in.
    pub fn root(&self, frame: f64) -> Root {
        self.unless_unseen(self.walk().root(self.seconds(frame)), frame)
    }

    /// The ground straight under the root, from the shot's origin. The root itself glides over
    /// creases, so that the body does not jolt.
    pub fn ground_under(&self, root: &Root) -> DVec3 {
        root.position.with_y(self.crowd.foothold(self.number, root.position.as_vec3()).into())
    }

    /// Radians by which its nose is raised and its left side lowered, if it flies or swims.
    pub fn tilt(&self, frame: f64) -> Option<Vec2> {
        self.walk().tilt(self.seconds(frame))
    }

    /// Where its rag-doll's first part is, from the shot's origin, while that has most of its pose.
    pub fn limp(&self, frame: f64) -> Option<DVec3> {
        let doll = Tumbling::doll(&self.track, self.crowd.shot().timing.step, self.seconds(frame));
        doll.filter(Tumbling::prevails).map(|doll| doll.position())
    }

    /// Whether its rag-doll has any share of its pose.
    pub fn has_doll(&self, frame: f64) -> bool {
        Tumbling::doll(&self.track, self.crowd.shot().timing.step, self.seconds(frame)).is_some()
    }

    /// Its part of a stride since its left foot landed.
    pub fn phase(&self, frame: f64) -> f32 {
        let step = self.crowd.shot().timing.step;
        polloi_motion::Glance::at(&self.track, step, self.seconds(frame)).phase
    }

    /// Whether physics moves it, or a prop of its, on any of its frames.
    pub fn is_ever_limp(&self) -> bool {
        self.track.has_tumbles()
    }

    /// The agent's pose on a frame or sub-frame.
    pub fn pose(&self, frame: f64) -> Pose {
        let (walk, time) = (self.walk(), self.seconds(frame));
        let mut pose = if self.crowd.shot().is_on_foot(self.number) {
            let (set, root) = (self.crowd.ground_of(self.number), walk.root(time).position);
            self.crowd.fixtures.around(set, root.as_vec3(), |nearby| {
                walk.pose_among(time, |near| set.foothold(near), nearby)
            })
        } else {
            walk.pose(time, |near| self.crowd.foothold(self.number, near))
        };
        if let Some(plan) = self.plan {
            let limp = Tumbling::doll(&self.track, walk.step, time).map_or(0.0, |own| own.weight());
            let dropped = self.track.act((time / walk.step + 1e-6) as usize + 1).dropped_props();
            plan.bend(self.character(), &mut pose, time, 1.0 - limp, dropped);
        }
        Pose { root: self.unless_unseen(pose.root, frame), ..pose }
    }

    /// Where each joint of a pose is, from the shot's origin.
    pub fn joints(&self, pose: &Pose) -> Vec<DVec3> {
        let (mut places, turn) = (Vec::new(), DQuat::from_rotation_y(pose.root.heading));
        self.character().skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let offsets = places.iter().map(|place| turn * (place.position * pose.size).as_dvec3());
        offsets.map(|offset| pose.root.position + offset).collect()
    }

    /// The seconds at which feet are planted in the step after a sample, each with its joint.
    pub(crate) fn landings(&self, step: usize) -> Vec<(f64, usize)> {
        self.walk().landings(step, |near| self.crowd.foothold(self.number, near))
    }

    /// Those of these frames that are nearest to when it passes an important frame of a clip.
    pub(crate) fn important_frames(&self, frames: RangeInclusive<i32>) -> Vec<i32> {
        let [from, to] = [frames.start(), frames.end()].map(|&frame| self.seconds(frame.into()));
        let start = self.clock((*frames.start()).into());
        let frame = |time: f64| ((time - start) * self.crowd.shot().timing.fps).round() as i32;
        let times = self.walk().important_times(from, to).into_iter();
        times.map(|time| frames.start() + frame(time)).collect()
    }

    /// The time to pose it at. It holds still outside its presence, so that nothing streaks.
    fn seconds(&self, frame: f64) -> f64 {
        self.clock(frame).clamp(self.presence[0], self.presence[1])
    }

    fn unless_unseen(&self, root: Root, frame: f64) -> Root {
        let step = self.crowd.shot().timing.step;
        let is_to_come = self.clock(frame) + 1e-6 * step < self.presence[0];
        let is_hidden = self.plan.is_some_and(|plan| plan.hides(self.clock(frame)));
        if is_to_come || is_hidden { Root { state: State::Absent, ..root } } else { root }
    }

    fn clock(&self, frame: f64) -> f64 {
        self.crowd.shot().timing.seconds(frame.clamp(self.frames.0, self.frames.1))
    }

    fn library(&self) -> &'a Library {
        &self.crowd.libraries[self.crowd.shot().character_of(self.number)]
    }

    fn walk(&self) -> Walk<'_, Stretch> {
        Walk {
            library: self.library(),
            style: self.style,
            size: self.size,
            track: &self.track,
            step: self.crowd.shot().timing.step,
        }
    }
}
