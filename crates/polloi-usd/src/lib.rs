//! A crowd as a USD stage: skeletons for near agents, shared poses for far ones, and value clips.
//!
//! The text is written directly, a batch of agents or a run of frames at a time. `docs/usd.md`
//! describes the stage and the method.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod character;
mod clips;
mod deformed;
mod far;
mod folder;
mod layer;
mod materials;
mod near;
mod options;
mod plan;
mod primvars;
mod rounding;
mod set;
mod stage;
mod survey;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use polloi_crowd::{BLOCK, Bake, Baker, Crowd, Take};
use polloi_io::look::{self, Rebinding};
use polloi_job::{Claim, Job, Result};
use polloi_motion::keys::Reach;
use polloi_shot::Shot;
use rayon::prelude::*;

pub use options::{CLIP_FRAMES, UsdOptions, UsdPart};

/// The most frames, summed over its agents, that a batch holds.
const BATCH_FRAMES: usize = 1 << 16;
/// The most frames, summed over the agents, that go in one file unless that is asked for.
const ONE_FILE: usize = 1_000_000;

/// An export under way.
struct Export<'a> {
    crowd: &'a Crowd,
    shot: &'a Shot,
    bake: &'a Bake,
    baker: Baker<'a>,
    options: &'a UsdOptions,
    /// The first and last that are exported.
    frames: [i32; 2],
    /// For each character.
    reaches: Vec<Reach>,
    look: Option<Rebinding>,
    /// The indices of those that instancers have even if they change.
    variables: BTreeSet<usize>,
}

/// Bakes a crowd to a `.usda` file, and returns how many agents the stage has. A part in whose
/// frames no clip starts writes nothing, and returns `None`.
pub fn export(
    crowd: &Crowd,
    bake: &Bake,
    options: &UsdOptions,
    path: &Path,
    job: &mut Job,
) -> Result<Option<usize>> {
    options.check()?;
    options.check_looks(bake.bodies)?;
    if bake.bodies {
        look::check(crowd.shot(), options.look.as_deref())?;
    }
    let look = options.look.as_ref().map(|file| look::read(file, crowd.shot())).transpose()?;
    let variables = options.variables.iter().map(|name| crowd.variable_named(name));
    let variables = variables.collect::<Result<_>>()?;
    let (shot, baker) = (crowd.shot(), Baker::new(crowd, bake)?);
    let reaches = shot.characters.iter().map(Reach::new).collect();
    let frames = bake.selection.frames.clone().into_inner().into();
    let export = Export { crowd, shot, bake, baker, options, frames, reaches, look, variables };
    // What puts a stage in use clears other versions away, and another run's must not be among them.
    let is_last = matches!(options.part, None | Some(UsdPart::Top));
    let _claim = is_last.then(|| Claim::new(path)).transpose()?;
    let count = bake.selection.frames.clone().count();
    let is_large = count > CLIP_FRAMES as usize && count * bake.selection.agents.len() > ONE_FILE;
    let usual = if is_large || options.part.is_some() { CLIP_FRAMES } else { 0 };
    let agents = match options.clip_frames.unwrap_or(usual) {
        _ if options.deform => deformed::write(&export, path, job)?,
        0 => stage::write_whole(&export, path, job)?,
        length => return clips::write(&export, length, path, job),
    };
    // One file has taken the place of any stage that had clips.
    folder::Folder::beside(path).clear(None, job);
    Ok(Some(agents))
}

impl Export<'_> {
    fn is_exact(&self) -> bool {
        self.bake.lod_pixels == 0.0
    }

    /// The exported frames and one more on each side, which an open shutter reaches.
    fn shutter_frames(&self) -> RangeInclusive<i32> {
        self.frames[0] - 1..=self.frames[1] + 1
    }

    /// Calls `work` with each batch of the agents, read over these frames.
    fn batches(
        &self,
        agents: &[usize],
        frames: RangeInclusive<i32>,
        task: &str,
        job: &mut Job,
        mut work: impl FnMut(&[Take], &Job) -> Result<()>,
    ) -> Result<()> {
        let samples = frames.clone().count() * self.options.sub_frames as usize;
        let size = (BATCH_FRAMES / samples).clamp(1, BLOCK);
        for (index, batch) in agents.chunks(size).enumerate() {
            job.progress(task, index * size, agents.len())?;
            let actors = self.crowd.actors(batch, frames.clone())?;
            work(&Vec::from_iter(actors.iter().map(|actor| self.baker.take(actor))), job)?;
        }
        job.progress(task, agents.len(), agents.len())
    }

    /// Calls `bake` for each agent on the job's threads, and `write` with the results in order.
    fn each<T: Send>(
        &self,
        agents: &[usize],
        frames: RangeInclusive<i32>,
        task: &str,
        job: &mut Job,
        bake: impl Fn(&Take) -> T + Sync,
        mut write: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.batches(agents, frames, task, job, |takes, job| {
            let baked: Vec<T> = job.run(|| takes.par_iter().map(&bake).collect());
            baked.into_iter().try_for_each(&mut write)
        })
    }
}
