//! Keeping twins apart.

use std::path::Path;

use polloi_job::{Job, Result};

use crate::Crowd;

/// The pairs of look-alikes who are close together on screen, summed over moments of the shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LookAlikes {
    /// In the cache.
    pub before: u64,
    /// With the cast.
    pub after: u64,
    /// How many moments were looked at.
    pub moments: usize,
}

impl Crowd {
    /// Writes a cast file that puts look-alikes far apart in each of its cameras, and out of step. A
    /// shot that names it as its `cast` keeps those looks in every later simulation.
    pub fn cast(&self, path: &Path, job: &mut Job) -> Result<LookAlikes> {
        polloi_io::cast::check_destination(path)?;
        let polloi_crowd::Cast { parts, before, after, moments } =
            polloi_crowd::cast(&self.0, job)?;
        polloi_io::cast::write(self.0.shot(), &parts, path)?;
        Ok(LookAlikes { before, after, moments })
    }
}
