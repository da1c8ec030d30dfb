//! Rendered frames, and jobs for a farm.

use std::path::PathBuf;

use polloi::{FarmOptions, Quality, RenderOptions};
use pyo3::prelude::*;

use crate::call::{Watcher, released};

/// The first and the last.
type Frames = Option<(i32, i32)>;
/// The size of a picture, and its samples.
type Fineness = (Option<[u32; 2]>, u32);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Render {
    frames: Frames,
    quality: Fineness,
    lod_pixels: f64,
    look: Option<PathBuf>,
    usd: Option<PathBuf>,
    blender: Option<PathBuf>,
}

impl Render {
    pub fn options(self) -> RenderOptions {
        let mut options = RenderOptions::default();
        options.frames = self.frames.map(|(first, last)| first..=last);
        (options.quality, options.lod_pixels) = (quality(self.quality), self.lod_pixels);
        (options.look, options.usd, options.blender) = (self.look, self.usd, self.blender);
        options
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Farm {
    solver: Option<String>,
    set: Vec<String>,
    wedges: Vec<String>,
    frames: Frames,
    handles: u32,
    chunk: u32,
    layers: Vec<PathBuf>,
    cameras: Vec<PathBuf>,
    frame_offset: i32,
    look: Option<PathBuf>,
    lod_pixels: f64,
    sub_frames: u32,
    cull: Option<f64>,
    render: Option<Fineness>,
}

fn quality(fineness: Fineness) -> Quality {
    let mut quality = Quality::default();
    (quality.size, quality.samples) = fineness;
    quality
}

/// Writes a job, and returns its template.
#[pyfunction]
pub fn farm(
    python: Python,
    shot: PathBuf,
    folder: PathBuf,
    wishes: Farm,
    job: Watcher,
) -> PyResult<PathBuf> {
    let mut options = FarmOptions::default();
    (options.solver, options.set, options.wedges) = (wishes.solver, wishes.set, wishes.wedges);
    options.frames = wishes.frames.map(|(first, last)| first..=last);
    (options.handles, options.chunk) = (wishes.handles, wishes.chunk);
    (options.layers, options.cameras, options.look) = (wishes.layers, wishes.cameras, wishes.look);
    (options.frame_offset, options.lod_pixels) = (wishes.frame_offset, wishes.lod_pixels);
    (options.sub_frames, options.cull) = (wishes.sub_frames, wishes.cull);
    options.render = wishes.render.map(quality);
    job.run(python, |job| polloi::farm(&shot, &folder, &options, job))
}

/// Follows a file's path mapping rules.
#[pyfunction]
pub fn map_paths(python: Python, rules: PathBuf) -> PyResult<()> {
    released(python, || polloi::map_paths(&rules))
}
