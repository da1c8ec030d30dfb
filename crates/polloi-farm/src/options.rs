//! What a job is to make.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use polloi_job::{Error, Result};
use polloi_usd::UsdOptions;
use serde::{Deserialize, Serialize};

/// The pixels that a picture may have each way.
const SIDES: RangeInclusive<u32> = 16..=16_384;
const SAMPLES: RangeInclusive<u32> = 1..=65_536;
const CHUNKS: RangeInclusive<u32> = 1..=100_000;

/// How finely Cycles renders.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Quality {
    /// The width and height in pixels. `None` is the camera's.
    pub size: Option<[u32; 2]>,
    /// The most samples for a pixel.
    pub samples: u32,
}

impl Default for Quality {
    fn default() -> Self {
        Self { size: None, samples: 32 }
    }
}

impl Quality {
    /// Refuses what cannot be rendered.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        let mut sides = self.size.into_iter().flatten();
        sides.try_for_each(|side| within("a side of the picture", side, SIDES))?;
        within("the number of samples", self.samples, SAMPLES)
    }
}

/// What a farm is to make of a shot. Those that an export also has mean the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FarmOptions {
    /// The solver to simulate, in a scene that has several.
    pub solver: Option<String>,
    /// Settings in place of the shot's, such as `placement.red.count=200`.
    pub set: Vec<String>,
    /// Settings with several values, such as `seed=1,2,3`. Each combination is made.
    pub wedges: Vec<String>,
    /// The frames to export and render. `None` is all.
    pub frames: Option<RangeInclusive<i32>>,
    /// How many more on both sides.
    pub handles: u32,
    /// How many frames one task exports or renders.
    pub chunk: u32,
    /// Edit layers, in order.
    pub layers: Vec<PathBuf>,
    /// In place of the shot's camera.
    pub cameras: Vec<PathBuf>,
    /// Added to the number of every frame.
    pub frame_offset: i32,
    /// A file that binds other materials.
    pub look: Option<PathBuf>,
    /// The most that any joint may be off on screen.
    pub lod_pixels: f64,
    /// How many times in a frame a skeleton may be keyed.
    pub sub_frames: u32,
    /// Leaves out those who never come within this distance of a camera's view.
    pub cull: Option<f64>,
    /// `None` ends the job with the USD.
    pub render: Option<Quality>,
}

impl Default for FarmOptions {
    fn default() -> Self {
        Self {
            solver: None,
            set: Vec::new(),
            wedges: Vec::new(),
            frames: None,
            handles: 0,
            chunk: polloi_usd::CLIP_FRAMES,
            layers: Vec::new(),
            cameras: Vec::new(),
            frame_offset: 0,
            look: None,
            lod_pixels: 1.0,
            sub_frames: 1,
            cull: None,
            render: Some(Quality::default()),
        }
    }
}

impl FarmOptions {
    /// How the whole stage is written: with a value clip for each chunk.
    #[doc(hidden)]
    pub fn usd(&self) -> UsdOptions {
        let mut usd = UsdOptions::default();
        (usd.clip_frames, usd.sub_frames, usd.cull) =
            (Some(self.chunk), self.sub_frames, self.cull);
        usd.look.clone_from(&self.look);
        usd
    }

    /// Refuses now what a task would refuse hours later.
    pub(crate) fn check(&self) -> Result<()> {
        within("the number of frames in a chunk", self.chunk, CHUNKS)?;
        within("the level of detail", self.lod_pixels, 0.0..=1e4)?;
        self.usd().check()?;
        self.render.as_ref().map_or(Ok(()), Quality::check)
    }

    /// Every file that it names.
    pub(crate) fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let cameras = self.cameras.iter_mut().filter(|own| own.as_os_str() != "shot");
        self.layers.iter_mut().chain(cameras).chain(&mut self.look)
    }
}

fn within<T: PartialOrd + std::fmt::Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let help = format!("use from {} to {}", range.start(), range.end());
    Err(Error::new(format!("{name} is {value}")).help(help))
}
