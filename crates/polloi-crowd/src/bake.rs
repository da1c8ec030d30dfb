//! What every keyed export shares: the choice of detail, and agents baked in bounded batches.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use glam::{DVec3, Vec3};
use polloi_job::{Error, Job, Result};
use polloi_motion::keys::{Curve, Layout, Performance, Sight, Span};
use polloi_motion::{Look, Pose, State};
use polloi_nav::Mesh;
use polloi_shot::View;
use rayon::prelude::*;

use crate::{Actor, BLOCK, Crowd, NamedCamera, Outfit, Selection, Worn};

/// The most frames, summed over its agents, that a batch bakes. It bounds the text in memory.
const BATCH_FRAMES: usize = 1 << 16;
/// The most steps, summed over its agents, that a batch reads.
const BATCH_STEPS: usize = 1 << 21;

/// The ground's colour, in linear RGB.
pub const GROUND_COLOR: Vec3 = Vec3::new(0.2, 0.22, 0.16);

/// What to bake, and how finely.
#[derive(Clone, Debug)]
pub struct Bake {
    /// The agents and frames.
    pub selection: Selection,
    /// The most that any joint may be off on screen. 0 keeps every frame exact.
    pub lod_pixels: f64,
    /// Whether to write meshes: the skinned bodies and the ground.
    pub bodies: bool,
}

/// A bake under way.
pub struct Baker<'a> {
    crowd: &'a Crowd,
    agents: &'a [usize],
    span: Span,
    layouts: Vec<Layout>,
    /// For each camera: on each whole and half frame of the shot, or just once if it is still.
    sights: Vec<Vec<Sight>>,
}

/// One agent of a bake.
pub struct Take<'a> {
    baker: &'a Baker<'a>,
    /// The agent.
    pub actor: &'a Actor<'a>,
    /// Its index into the shot's characters.
    pub character: usize,
    /// How it looks.
    pub look: Look,
    own_layout: OnceLock<Option<Layout>>,
}

impl<'a> Baker<'a> {
    /// Checks the bound, and studies the characters and the cameras.
    pub fn new(crowd: &'a Crowd, bake: &'a Bake) -> Result<Self> {
        let (shot, pixels) = (crowd.shot(), bake.lod_pixels);
        if !(pixels.is_finite() && pixels >= 0.0) {
            let help = "give 0 to keep every frame exact, or a number of pixels such as 1";
            return Err(Error::new(format!("cannot bake to within {pixels} pixels")).help(help));
        }
        let sights = |NamedCamera { camera, .. }: &NamedCamera| {
            let moments = if camera.is_keyed() { 2 * shot.timing.frames().count() - 1 } else { 1 };
            let sight = |moment: usize| {
                let view = camera.view(moment as f64 / 2.0 / shot.timing.fps);
                let forward = view.rotation * DVec3::NEG_Z;
                Sight::new(view.position, forward, view.focal_pixels(), view.resolution, pixels)
            };
            (0..moments).map(sight).collect()
        };
        let kept = bake.selection.frames.clone();
        Ok(Self {
            crowd,
            agents: &bake.selection.agents,
            span: Span { shot: shot.timing.frames(), kept, exact: pixels == 0.0 },
            layouts: shot.characters.iter().map(Layout::new).collect(),
            sights: crowd.cameras().iter().map(sights).collect(),
        })
    }

    /// The channels and rotate orders of one of the shot's characters.
    pub fn layout(&self, character: usize) -> &Layout {
        &self.layouts[character]
    }

    /// Has a character keyed on another rig than its own.
    pub fn set_layout(&mut self, character: usize, layout: Layout) {
        self.layouts[character] = layout;
    }

    /// The meshes and materials that the agents need.
    pub fn worn(&self, job: &mut Job, task: &str) -> Result<Worn> {
        let mut worn = Worn::default();
        for agents in self.batches() {
            job.progress(task, 0, self.agents.len())?;
            for (outfit, look) in
                self.batch(job, agents, |take| (take.outfit(), take.look.clone()))?
            {
                worn.add(self.crowd.shot(), outfit, &look);
            }
        }
        Ok(worn)
    }

    /// The cameras that the bound holds for, of which there is at least one.
    pub fn cameras(&self) -> &'a [NamedCamera] {
        self.crowd.cameras()
    }

    /// Each camera's name in a file, and its view on each kept frame, or on the first alone if it
    /// is still.
    pub fn views(&self) -> Vec<(String, Vec<(i32, View)>)> {
        let timing = self.crowd.shot().timing;
        let views = |own: &NamedCamera| {
            let count = if own.camera.is_keyed() { usize::MAX } else { 1 };
            let view = |frame: i32| (frame, own.camera.view(timing.seconds(frame.into())));
            (own.node(self.cameras().len()), self.span.kept.clone().take(count).map(view).collect())
        };
        self.cameras().iter().map(views).collect()
    }

    /// Each piece of ground, with every triangle facing up and none that repeats a corner.
    pub fn ground(&self) -> impl Iterator<Item = Mesh> {
        self.crowd.shot().ground.iter().map(|surface| {
            let mut mesh = surface.to_mesh();
            mesh.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
            for triangle in &mut mesh.triangles {
                let [a, b, c] = triangle.map(|corner| mesh.points[corner as usize]);
                if (b - a).cross(c - a).y < 0.0 {
                    triangle.swap(1, 2);
                }
            }
            mesh
        })
    }

    /// Calls `bake` for each agent on the job's threads, and `write` with the results in order.
    pub fn each<T: Send>(
        &self,
        job: &mut Job,
        task: &str,
        bake: impl Fn(&Take) -> T + Sync,
        mut write: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut done = 0;
        job.progress(task, 0, self.agents.len())?;
        for agents in self.batches() {
            // Maya can take seconds over a batch, so each agent is a chance to stop.
            for agent in self.batch(job, agents, &bake)? {
                write(agent)?;
                done += 1;
                job.progress(task, done, self.agents.len())?;
            }
        }
        Ok(())
    }

    fn batches(&self) -> impl Iterator<Item = &[usize]> {
        let (frames, steps) = (self.span.kept.clone().count(), self.crowd.shot().timing.steps());
        self.agents.chunks((BATCH_FRAMES / frames).min(BATCH_STEPS / steps).clamp(1, BLOCK))
    }

    fn batch<T: Send>(
        &self,
        job: &mut Job,
        agents: &[usize],
        bake: impl Fn(&Take) -> T + Sync,
    ) -> Result<Vec<T>> {
        // Windows reach outside the kept frames, and a body is chosen for the whole shot.
        let actors = self.crowd.actors(agents, self.crowd.shot().timing.frames())?;
        Ok(job.run(|| actors.par_iter().map(|actor| bake(&self.take(actor))).collect()))
    }

    /// One agent. Its body is right only if the actor has the whole shot.
    pub fn take(&'a self, actor: &'a Actor) -> Take<'a> {
        let shot = self.crowd.shot();
        let (character, look) = (shot.character_of(actor.number), shot.look(actor.number));
        Take { baker: self, actor, character, look, own_layout: OnceLock::new() }
    }
}

impl Take<'_> {
    /// Its channels and rotate orders.
    pub fn layout(&self) -> &Layout {
        self.own_layout().unwrap_or(self.baker.layout(self.character))
    }

    /// Those of one who is ever a rag-doll, which suit its whole shot. Others have their character's.
    pub fn own_layout(&self) -> Option<&Layout> {
        let suited = || {
            let poses = self.baker.span.shot.clone().map(|frame| self.pose(frame));
            self.actor.is_ever_limp().then(|| self.baker.layout(self.character).suited_to(poses))
        };
        self.own_layout.get_or_init(suited).as_ref()
    }

    /// A reduced curve for each channel of [`Self::layout`].
    pub fn curves(&self) -> Vec<Curve> {
        self.layout().curves(self, &self.span())
    }

    /// Whole poses, on as few frames as the bound allows.
    pub fn poses(&self) -> Vec<(i32, Pose)> {
        self.baker.layout(self.character).poses(self, &self.span())
    }

    /// Whether the agent is in the shot: on the first kept frame, and wherever that changes.
    pub fn presence(&self) -> Vec<(i32, bool)> {
        let present = |frame: i32| (frame, self.actor.root(frame.into()).state != State::Absent);
        let mut changes: Vec<(i32, bool)> = self.baker.span.kept.clone().map(present).collect();
        changes.dedup_by_key(|change| change.1);
        changes
    }

    /// What it wears, at the level of detail that it needs.
    pub fn outfit(&self) -> Outfit {
        Outfit { character: self.character, pieces: self.look.pieces.clone(), level: self.level() }
    }

    /// The plainest level of detail that is within the bound throughout the shot, so that it
    /// does not change between ranges exported apart.
    fn level(&self) -> usize {
        if self.baker.span.exact {
            return 0;
        }
        self.actor.character().body_within(self.least_allowance() / self.look.size)
    }

    /// The fewest metres that the bound comes to at its hips, on any frame on which it is there.
    pub fn least_allowance(&self) -> f32 {
        let hips = self.actor.character().skeleton.joints[0].offset * self.look.size;
        let allowances = self.baker.span.shot.clone().map(f64::from).flat_map(|frame| {
            let root = self.actor.root(frame);
            let sights = self.sights(frame).filter(move |_| root.state != State::Absent);
            sights.map(move |sight| sight.allowance(sight.to(root.position) + hips))
        });
        allowances.fold(f32::MAX, f32::min)
    }

    /// The nearest that the agent's root comes to any camera on the kept frames, in metres.
    pub fn nearest(&self) -> f64 {
        let distances = self.baker.span.kept.clone().map(f64::from).flat_map(|frame| {
            let position = self.actor.root(frame).position;
            self.sights(frame).map(move |sight| sight.to(position).length())
        });
        distances.fold(f32::MAX, f32::min).into()
    }

    /// The frames that need keys: from the last before the agent comes to the first after it leaves.
    fn span(&self) -> Span {
        let (mut span, presence) = (self.baker.span.clone(), self.presence());
        if let [(_, false), (frame, true), ..] = presence[..] {
            span.kept = frame - 1..=*span.kept.end();
        }
        if let Some(&(frame, false)) = presence.last() {
            span.kept = *span.kept.start()..=frame;
        }
        span
    }
}

impl Performance for Take<'_> {
    fn pose(&self, frame: i32) -> Pose {
        self.actor.pose(frame.into())
    }

    fn important(&self, frames: RangeInclusive<i32>) -> Vec<i32> {
        self.actor.important_frames(frames)
    }

    fn sights(&self, frame: f64) -> impl Iterator<Item = Sight> {
        let moment = 2.0 * (frame - f64::from(*self.baker.span.shot.start()));
        self.baker.sights.iter().map(move |own| own[(moment as usize).min(own.len() - 1)])
    }
}
