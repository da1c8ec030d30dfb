//! `polloi farm`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use polloi_crowd::range;

use super::arguments::not_negative;
use super::framing::FramingArguments;
use super::layers::Layers;
use super::render::QualityArguments;
use super::terminal::say;
use crate::{FarmOptions, Job, Result};

#[derive(Args)]
pub struct Farm {
    /// The shot file (.toml) or Maya ASCII scene (.ma)
    shot: PathBuf,
    /// The folder for the job, and by default for what it makes
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The solver to simulate, in a scene that has several
    #[arg(long, value_name = "NODE")]
    solver: Option<String>,
    /// Use this setting and not the shot's, such as placement.red.count=200. May be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Make the shot once with each value, such as seed=1,2,3. Repeat it for every combination
    #[arg(long = "wedge", value_name = "KEY=A,B")]
    wedges: Vec<String>,
    /// Export and render only these frames
    #[arg(long, value_name = "A-B", value_parser = range::<i32>, allow_hyphen_values = true)]
    frames: Option<RangeInclusive<i32>>,
    /// The frames that one task exports or renders
    #[arg(long, value_name = "N", default_value_t = FarmOptions::default().chunk)]
    chunk: u32,
    #[command(flatten)]
    layers: Layers,
    #[command(flatten)]
    framing: FramingArguments,
    /// Bind the materials of this look file
    #[arg(long, value_name = "FILE")]
    look: Option<PathBuf>,
    /// The most that a joint may be off on screen
    #[arg(long, value_name = "P", default_value_t = 1.0, value_parser = not_negative, allow_negative_numbers = true)]
    lod_pixels: f64,
    /// Samples in each frame, for motion blur, as in an export
    #[arg(long, value_name = "N", default_value_t = FarmOptions::default().sub_frames)]
    sub_frames: u32,
    /// Leave out agents who never come within this margin of the picture, as in an export
    #[arg(long, value_name = "MARGIN", value_parser = not_negative, allow_negative_numbers = true)]
    cull: Option<f64>,
    /// End the job with the USD
    #[arg(long, conflicts_with_all = ["size", "samples"])]
    no_render: bool,
    #[command(flatten)]
    quality: QualityArguments,
}

impl Farm {
    pub fn obey(self, job: &mut Job) -> Result<()> {
        let mut options = FarmOptions::default();
        (options.solver, options.set, options.wedges) = (self.solver, self.set, self.wedges);
        (options.frames, options.chunk) = (self.frames, self.chunk);
        FramingArguments {
            cameras: options.cameras,
            handles: options.handles,
            frame_offset: options.frame_offset,
        } = self.framing;
        (options.layers, options.look) = (self.layers.files, self.look);
        (options.lod_pixels, options.sub_frames) = (self.lod_pixels, self.sub_frames);
        options.cull = self.cull;
        options.render = (!self.no_render).then(|| self.quality.into());
        let template = crate::farm(&self.shot, &self.output, &options, job)?;
        say(format_args!("Wrote {}.", template.display()));
        say(
            "Submit its folder to a farm, or give it to `openjd run`, from `pip install openjd-cli`.",
        );
        Ok(())
    }
}
