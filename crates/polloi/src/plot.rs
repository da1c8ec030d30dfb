//! Measuring a crowd: where it is dense, and how fast it flows.

use std::ops::RangeInclusive;
use std::path::Path;

use polloi_job::{Job, Result};
use polloi_preview::{Gate, Plot};

use crate::Crowd;

/// How to map density.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DensityOptions {
    /// The frames to take the mean of. `None` is all.
    pub frames: Option<RangeInclusive<i32>>,
    /// The side of a cell, in the shot's units. `None` is a metre.
    pub cell: Option<f64>,
    /// A picture's width and height in pixels.
    pub size: Option<[u32; 2]>,
}

/// How to plot flow.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FlowOptions {
    /// `None` is every frame.
    pub frames: Option<RangeInclusive<i32>>,
    /// Lines to count people at, besides the exits: each one's name, and its ends in the shot's
    /// units and axes. Their height chooses the storey.
    pub lines: Vec<(String, [[f64; 3]; 2])>,
    /// The seconds that are counted together. `None` suits the frames.
    pub interval: Option<f64>,
    /// A picture's width and height in pixels.
    pub size: Option<[u32; 2]>,
}

impl Crowd {
    /// Writes the mean number of people on each square metre, as a map (`.png`) or a table (`.csv`).
    pub fn plot_density(&self, path: &Path, options: &DensityOptions, job: &mut Job) -> Result<()> {
        let cell = options.cell.map(|cell| cell * self.0.shot().space.units.metres());
        Plot::Density { cell }.write(&self.0, options.frames.clone(), options.size, path, job)
    }

    /// Writes how many people cross each line and leave by each exit over time, as a chart (`.png`)
    /// or a table (`.csv`).
    pub fn plot_flow(&self, path: &Path, options: &FlowOptions, job: &mut Job) -> Result<()> {
        let gates = options.lines.iter().map(|(name, ends)| Gate {
            name: name.clone(),
            ends: ends.map(|end| self.0.shot().space.point_in(end.into())),
        });
        let plot = Plot::Flow { gates: gates.collect(), interval: options.interval };
        plot.write(&self.0, options.frames.clone(), options.size, path, job)
    }
}
