//! Measures of a crowd, as a chart or a table: where it is dense, and how fast it flows.

mod chart;
mod density;
mod flow;
mod strides;

use std::ops::RangeInclusive;
use std::path::Path;

use glam::DVec3;
use polloi_crowd::{Crowd, Selection};
use polloi_job::{Error, Job, Output, Result};

use density::Density;
use flow::Flow;
pub(crate) use strides::steps;

/// The least width and height that leave a chart room among its labels.
const LEAST_SIZE: [u32; 2] = [640, 400];

/// What is measured.
#[derive(Clone, Debug)]
pub enum Plot {
    /// The mean number of people on each square metre of each storey.
    Density {
        /// The side of a cell in metres: 1 by default.
        cell: Option<f64>,
    },
    /// People a second through each line and out of each exit, over time.
    Flow {
        /// Where people are counted, besides the exits.
        gates: Vec<Gate>,
        /// The seconds that are counted together. The default suits the frames.
        interval: Option<f64>,
    },
}

/// A line across the floor, at which people are counted.
#[derive(Clone, Debug)]
pub struct Gate {
    /// What the legend calls it.
    pub name: String,
    /// In the world, in metres with Y up. Their height chooses the storey.
    pub ends: [DVec3; 2],
}

impl Plot {
    /// Measures these frames, or all, into a `.png` of a size or a `.csv`.
    pub fn write(
        &self,
        crowd: &Crowd,
        frames: Option<RangeInclusive<i32>>,
        size: Option<[u32; 2]>,
        path: &Path,
        job: &mut Job,
    ) -> Result<()> {
        let suffix = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let size = match (suffix.as_str(), size) {
            ("png", size) => Some(checked(size.unwrap_or([1280, 800]))?),
            ("csv", None) => None,
            ("csv", Some(_)) => {
                return Err(Error::new("a table has no size").help("leave the size out"));
            }
            _ => {
                let error = Error::new(format!("cannot plot to {}", path.display()));
                return Err(error.help("end the name in `.png` or `.csv`"));
            }
        };
        let frames = Selection::new(crowd, Some(&[]), frames)?.frames;
        match self {
            Self::Density { cell } => {
                let density = Density::measure(crowd, frames, *cell, job)?;
                match size {
                    Some(size) => density.draw(size).save(path),
                    None => save(density.rows(), path),
                }
            }
            Self::Flow { gates, interval } => {
                let flow = Flow::measure(crowd, frames, gates, *interval, job)?;
                match size {
                    Some(size) => flow.draw(size).save(path),
                    None => save(flow.rows(), path),
                }
            }
        }
    }
}

fn checked(size: [u32; 2]) -> Result<[u32; 2]> {
    let [width, height] = LEAST_SIZE;
    if size[0] < width || size[1] < height {
        let message = format!("a plot does not fit in {}x{} pixels", size[0], size[1]);
        return Err(Error::new(message).help(format!("give at least {width}x{height}")));
    }
    crate::checked(size)
}

fn save<const COLUMNS: usize>(
    mut rows: impl Iterator<Item = [String; COLUMNS]>,
    path: &Path,
) -> Result<()> {
    let mut output = Output::create(path)?;
    let mut table = csv::Writer::from_writer(output.stream());
    let written =
        rows.try_for_each(|row| table.write_record(row)).and_then(|()| Ok(table.flush()?));
    drop(table);
    written.map_err(|cause| Error::writing(path, &cause))?;
    output.finish()
}

/// A number with four decimals at most, and no trailing zeros.
fn number(value: f64) -> String {
    // Adding zero drops the sign of a negative zero.
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}
