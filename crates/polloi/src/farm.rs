//! Writing a farm's job, and doing its tasks.

use std::path::{Path, PathBuf};

use polloi_farm::{FarmOptions, Order, Step, Wedge};
use polloi_job::{Job, Result};

use crate::command::Simulator;
use crate::layers::is_scene;
use crate::{
    Crowd, ExportOptions, Framing, ReadOptions, RenderOptions, Shot, SimulateOptions, UsdPart,
};

/// Writes an Open Job Description job into a folder, and returns the path of its template.
///
/// It first reads every wedge of the shot and all else that the job names, and fails if anything
/// is missing, even a texture. A Maya scene's own layers go under any others.
pub fn farm(shot: &Path, folder: &Path, options: &FarmOptions, job: &mut Job) -> Result<PathBuf> {
    let mut options = options.clone();
    if is_scene(shot) && !options.layers.iter().any(|own| own == shot) {
        let own = polloi_maya::layers::write_of_scene(shot, options.solver.as_deref(), folder)?;
        options.layers.splice(..0, own);
    }
    Order::write(shot, folder, &options, &read, job)
}

fn read(order: &Order, wedge: &Wedge, job: &mut Job) -> Result<polloi_shot::Shot> {
    let set = wedge.settings.iter().map(ToString::to_string).collect();
    let options = ReadOptions { solver: order.options.solver.clone(), seed: None, set };
    let Shot(shot) = Shot::read_with(&order.shot, &options, job)?;
    for camera in &order.options.cameras {
        crate::framing::read(camera, &shot, shot.timing.first, job)?;
    }
    for file in &order.options.layers {
        let layers = match is_scene(file) {
            true => polloi_maya::layers::of_scene(file, None, job)?,
            false => vec![polloi_io::layer::read(file)?],
        };
        layers.iter().try_for_each(|layer| polloi_io::layer::check(layer, job))?;
    }
    Ok(shot)
}

/// One task of a job.
pub(crate) struct Task {
    pub order: Order,
    pub wedge: Wedge,
    pub step: Step,
    /// The first frame of its chunk. With `None`, it does them all.
    pub frame: Option<i32>,
    /// The job's output folder.
    pub output: PathBuf,
}

impl Task {
    /// Doing it again, after any failure, gives the same files.
    pub fn run(&self, simulator: Simulator, job: &mut Job) -> Result<()> {
        let (options, folder) = (&self.order.options, self.output.join(&self.wedge.name));
        let (cache, stage) = (folder.join("crowd.polloi"), folder.join("crowd.usda"));
        if self.step == Step::Simulate {
            // This machine may lack what the one that wrote the job had.
            let shot = Shot(self.order.shot_of(&self.wedge, &read, job)?);
            let resuming = SimulateOptions { resume: true, ..SimulateOptions::default() };
            return simulator(&shot, &cache, &resuming, job);
        }
        let (cameras, frame_offset) = (options.cameras.clone(), options.frame_offset);
        let crowd = Crowd::open_with_layers(&cache, &options.layers, job)?;
        let crowd = crowd.framed(&Framing { cameras, frame_offset }, job)?;
        let frames = crowd.with_handles(options.frames.clone(), options.handles, job)?;
        let chunk = self.frame.map_or(frames.clone(), |start| self.order.chunk(start, &frames));
        if chunk.is_empty() {
            job.note("this wedge has no frames in this chunk");
            return Ok(());
        }
        let part = match self.step {
            Step::Simulate | Step::Plan => UsdPart::Plan,
            Step::Export => UsdPart::Clips(chunk),
            Step::Assemble => UsdPart::Top,
            Step::Render => {
                let render = RenderOptions {
                    frames: Some(chunk),
                    quality: options.render.unwrap_or_default(),
                    usd: Some(stage),
                    ..RenderOptions::default()
                };
                return crowd.render(&folder.join("frames/crowd.####.png"), &render, job).map(drop);
            }
        };
        let mut export = ExportOptions {
            frames: Some(frames),
            lod_pixels: options.lod_pixels,
            usd: options.usd(),
            ..ExportOptions::default()
        };
        export.usd.part = Some(part);
        crowd.export(&stage, &export, job).map(drop)
    }
}
