//! Finding the faults of a crowd.

mod report;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use polloi_check::{Check, LimitSettings, MOST_FAULTS};
pub use polloi_check::{Kind as FaultKind, Tally};
use polloi_crowd::Selection;
use polloi_job::{Error, Job, Output, Place, Result};
use polloi_preview::{MOST_PICTURES, fault_page};
use polloi_shot::Space;
use polloi_shot::settings::{Data, Value};
pub use report::{Fault, Report};

use crate::Crowd;

/// What to check, and how strictly.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// `None` is every frame.
    pub frames: Option<RangeInclusive<i32>>,
    /// A TOML file of limits.
    pub limits_file: Option<PathBuf>,
    /// Limits by name, such as `("pop", 150.0)`. They win over the file's.
    pub limits: Vec<(String, f64)>,
    /// How many of the largest faults to list. All are counted.
    pub most: usize,
    /// Reports to write: a page with pictures (`.html`), or JSON (`.json`).
    pub files: Vec<PathBuf>,
    /// How many of the listed faults have a picture on a page.
    pub pictures: usize,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            frames: None,
            limits_file: None,
            limits: Vec::new(),
            most: MOST_FAULTS,
            files: Vec::new(),
            pictures: MOST_PICTURES,
        }
    }
}

impl CheckOptions {
    fn limits(&self) -> Result<LimitSettings> {
        let place = Place::named("the limits");
        let mut table = match &self.limits_file {
            Some(file) => polloi_io::settings::read(file)?,
            None => Value { data: Data::Table(Vec::new()), place: place.clone() },
        };
        if let Data::Table(entries) = &mut table.data {
            for (name, number) in &self.limits {
                entries.retain(|(own, _)| own != name);
                let value = Value { data: Data::Number(*number), place: place.clone() };
                entries.push((name.clone(), value));
            }
        }
        LimitSettings::from_table(&table, Space::default())
    }
}

impl Crowd {
    /// Finds sliding feet, pops, overlaps, bodies in walls or the ground, stuck and spinning agents,
    /// and twins. A fault is not an error: see [`Report::passes`].
    pub fn check(&self, options: &CheckOptions, job: &mut Job) -> Result<Report> {
        let pages = options.files.iter().map(|file| is_page(file)).collect::<Result<Vec<_>>>()?;
        let check = Check {
            frames: Selection::new(&self.0, Some(&[]), options.frames.clone())?.frames,
            limits: options.limits()?,
            most: options.most,
            ..Check::of(&self.0)
        };
        let findings = polloi_check::check(&self.0, &check, job)?;
        let report = Report::new(self, check, findings)?;
        for (file, is_page) in options.files.iter().zip(pages) {
            if is_page {
                fault_page(&self.0, &report.check, &report.findings, options.pictures, file, job)?;
            } else {
                Output::save(file, (report.to_json() + "\n").as_bytes())?;
            }
        }
        Ok(report)
    }
}

/// True for a page, and false for JSON.
fn is_page(file: &Path) -> Result<bool> {
    match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "html" | "htm" => Ok(true),
        "json" => Ok(false),
        _ => Err(Error::new(format!("cannot write a report to {}", file.display()))
            .help("end the name in `.html` or `.json`")),
    }
}
