//! `polloi render`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use polloi_crowd::range;

use super::arguments::{not_negative, size};
use super::framing::FramingArguments;
use super::layers::Layers;
use super::terminal::say;
use crate::{Job, Quality, RenderOptions, Result};

#[derive(Args)]
pub struct Render {
    /// The cache to read
    cache: PathBuf,
    /// The picture to write: .png, .jpg or .exr. #### in its name is the frame's number
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// One frame [default: the middle one]
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "frames")]
    frame: Option<i32>,
    /// A picture for each of these frames
    #[arg(long, value_name = "A-B", value_parser = range::<i32>, allow_hyphen_values = true)]
    frames: Option<RangeInclusive<i32>>,
    #[command(flatten)]
    quality: QualityArguments,
    /// The most that a joint may be off in the picture
    #[arg(long, value_name = "P", default_value_t = 1.0, value_parser = not_negative, allow_negative_numbers = true)]
    lod_pixels: f64,
    #[command(flatten)]
    layers: Layers,
    /// Bind the materials of this look file
    #[arg(long, value_name = "FILE")]
    look: Option<PathBuf>,
    #[command(flatten)]
    framing: FramingArguments,
    #[command(flatten)]
    publishing: super::publish::Publishing,
    /// Render this export of the cache, and not a new one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["lod_pixels", "look", "characters"])]
    usd: Option<PathBuf>,
    /// Blender, or a Python that has bpy [default: POLLOI_BLENDER, or else one on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    blender: Option<PathBuf>,
}

#[derive(Args)]
pub struct QualityArguments {
    /// The size of a picture in pixels [default: the camera's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// The most samples that Cycles takes for a pixel
    #[arg(long, value_name = "N", default_value_t = Quality::default().samples)]
    samples: u32,
}

impl From<QualityArguments> for Quality {
    fn from(arguments: QualityArguments) -> Self {
        let mut quality = Self::default();
        (quality.size, quality.samples) = (arguments.size, arguments.samples);
        quality
    }
}

impl Render {
    pub fn obey(self, job: &mut Job) -> Result<()> {
        let crowd = self.framing.apply(self.layers.open(&self.cache, job)?, job)?;
        let crowd = self.publishing.apply(crowd, job)?;
        let middle = crowd.frames().start().midpoint(*crowd.frames().end());
        let frame = self.frame.unwrap_or(middle);
        let frames = self.framing.frames(&crowd, self.frames.or(Some(frame..=frame)), job)?;
        let Self { lod_pixels, look, usd, blender, .. } = self;
        let options =
            RenderOptions { frames, quality: self.quality.into(), lod_pixels, look, usd, blender };
        match &crowd.render(&self.output, &options, job)?[..] {
            [first, .., last] => {
                say(format_args!("Wrote {} to {}.", first.display(), last.display()));
            }
            files => files.iter().for_each(|file| say(format_args!("Wrote {}.", file.display()))),
        }
        Ok(())
    }
}
