//! The flags by which an output matches the edit.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;

use crate::{Crowd, Framing, Job, Result};

#[derive(Args)]
pub struct FramingArguments {
    /// In place of the shot's camera: a .toml with a [camera], SCENE.ma:NAME, or `shot` for the
    /// cache's own. Repeat it for several
    #[arg(long = "camera", value_name = "FILE")]
    pub cameras: Vec<PathBuf>,
    /// This many more frames on both sides of the chosen ones, as far as they were simulated
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub handles: u32,
    /// Add this to every frame's number. Frames are then chosen by their new numbers
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub frame_offset: i32,
}

impl FramingArguments {
    /// The crowd, with these cameras and frame numbers. Any layers are already on it.
    pub fn apply(&self, crowd: Crowd, job: &mut Job) -> Result<Crowd> {
        let framing = Framing { cameras: self.cameras.clone(), frame_offset: self.frame_offset };
        crowd.framed(&framing, job)
    }

    /// The chosen frames of that crowd, with their handles.
    pub fn frames(
        &self,
        crowd: &Crowd,
        chosen: Option<RangeInclusive<i32>>,
        job: &mut Job,
    ) -> Result<Option<RangeInclusive<i32>>> {
        if self.handles == 0 {
            return Ok(chosen);
        }
        crowd.with_handles(chosen, self.handles, job).map(Some)
    }
}
