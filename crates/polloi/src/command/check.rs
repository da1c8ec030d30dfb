//! `polloi check`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use polloi_crowd::range;

use super::framing::FramingArguments;
use super::layers::Layers;
use super::terminal::say;
use crate::{CheckOptions, Error, Job, Result};

#[derive(Args)]
#[command(after_help = "It exits 1 if any fault is larger than a pixel on screen.\n\n\
    Examples:\n  polloi check crowd.polloi -o faults.html\n  \
    polloi check crowd.polloi --json --limit pop=150 --limit pixels=2")]
pub struct Check {
    /// The cache to read
    cache: PathBuf,
    /// Write a page with a picture of each fault (.html), or JSON (.json). May be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Print JSON, and not a summary
    #[arg(long)]
    json: bool,
    /// Only these frames
    #[arg(long, value_name = "A-B", value_parser = range::<i32>, allow_hyphen_values = true)]
    frames: Option<RangeInclusive<i32>>,
    #[command(flatten)]
    layers: Layers,
    #[command(flatten)]
    framing: FramingArguments,
    /// A TOML file of limits
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
    /// One limit, which wins over the file's: pixels, slide, pop, impact, overlap, depth, stuck, spin,
    /// twins, twin_distance, twin_colors or twin_phase. May be repeated
    #[arg(long, value_name = "NAME=NUMBER", value_parser = limit)]
    limit: Vec<(String, f64)>,
    /// How many of the largest faults to list. All are counted
    #[arg(long, value_name = "N", default_value_t = CheckOptions::default().most)]
    most: usize,
    /// How many of those have a picture on the page
    #[arg(long, value_name = "N", default_value_t = CheckOptions::default().pictures)]
    pictures: usize,
}

impl Check {
    pub fn obey(self, job: &mut Job) -> Result<()> {
        let crowd = self.framing.apply(self.layers.open(&self.cache, job)?, job)?;
        let frames = self.framing.frames(&crowd, self.frames, job)?;
        let Self { limits: limits_file, limit: limits, most, output: files, pictures, .. } = self;
        let options = CheckOptions { frames, limits_file, limits, most, files, pictures };
        let report = crowd.check(&options, job)?;
        say(if self.json { report.to_json() } else { report.to_string() }.trim_end());
        for file in options.files.iter().filter(|_| !self.json) {
            say(format_args!("Wrote {}.", file.display()));
        }
        if report.passes() {
            return Ok(());
        }
        Err(Error::new(format!("{} fails its check", self.cache.display())))
    }
}

fn limit(text: &str) -> std::result::Result<(String, f64), &'static str> {
    let read = || {
        let (name, number) = text.split_once('=')?;
        Some((name.trim().to_owned(), number.trim().parse().ok()?))
    };
    read().ok_or("write a name and a number, such as pop=150")
}
