//! `polloi plot`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::{DensityOptions, FlowOptions, Job, Result};
use clap::{Args, Subcommand};
use polloi_crowd::range;

use super::arguments::size;
use super::layers::Layers;
use super::terminal::say;

#[derive(Subcommand)]
pub enum Plot {
    /// Map the mean number of people on each square metre of each storey
    #[command(
        after_help = "Example:\n  polloi plot density crowd.polloi -o density.png --cell 0.5"
    )]
    Density {
        #[command(flatten)]
        files: Files,
        /// The side of a cell, in the shot's units [default: a metre]
        #[arg(long, value_name = "LENGTH")]
        cell: Option<f64>,
    },
    /// Chart how many people leave by each exit and cross each line, over time
    #[command(after_help = "Examples:\n  polloi plot flow crowd.polloi -o exits.png\n  \
        polloi plot flow crowd.polloi -o door.csv --line door=4,0,10,6,0,10")]
    Flow {
        #[command(flatten)]
        files: Files,
        /// A line to count people at: its name, and its two ends on the ground. May be repeated
        #[arg(long = "line", value_name = "NAME=X,Y,Z,X,Y,Z", value_parser = line)]
        lines: Vec<(String, [[f64; 3]; 2])>,
        /// The seconds that are counted together [default: about a fortieth of all, and 1 or more]
        #[arg(long, value_name = "SECONDS")]
        interval: Option<f64>,
    },
}

#[derive(Args)]
pub struct Files {
    /// The cache to read
    cache: PathBuf,
    /// The picture (.png) or the table (.csv) to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Only these frames
    #[arg(long, value_name = "A-B", value_parser = range::<i32>, allow_hyphen_values = true)]
    frames: Option<RangeInclusive<i32>>,
    /// The size of a picture in pixels [default: 1280x800]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    layers: Layers,
}

impl Plot {
    pub fn write(self, job: &mut Job) -> Result<()> {
        let (Self::Density { files, .. } | Self::Flow { files, .. }) = &self;
        let (crowd, frames) = (files.layers.open(&files.cache, job)?, files.frames.clone());
        match &self {
            Self::Density { cell, .. } => {
                let options = DensityOptions { frames, size: files.size, cell: *cell };
                crowd.plot_density(&files.output, &options, job)?;
            }
            Self::Flow { lines, interval, .. } => {
                let options = FlowOptions {
                    frames,
                    size: files.size,
                    lines: lines.clone(),
                    interval: *interval,
                };
                crowd.plot_flow(&files.output, &options, job)?;
            }
        }
        say(format_args!("Wrote {}.", files.output.display()));
        Ok(())
    }
}

fn line(text: &str) -> std::result::Result<(String, [[f64; 3]; 2]), &'static str> {
    let read = || {
        let (name, numbers) = text.rsplit_once('=')?;
        let numbers = numbers.split(',').map(|own| own.trim().parse().ok());
        let [a, b, c, x, y, z] = numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()?;
        Some((name.to_owned(), [[a, b, c], [x, y, z]]))
    };
    read().ok_or("write a name and two points, such as door=4,0,10,6,0,10")
}
