//! Looks, and characters that are published again.

use std::path::Path;

use polloi_job::Result;

use crate::{Crowd, Shot};

impl Shot {
    /// Fails, naming each, unless every texture of its characters was found, and any look file
    /// fits them and has every file that it names.
    pub fn check_looks(&self, look: Option<&Path>) -> Result<()> {
        polloi_io::look::check(&self.0, look)
    }
}

impl Crowd {
    /// As [`Shot::check_looks`].
    pub fn check_looks(&self, look: Option<&Path>) -> Result<()> {
        polloi_io::look::check(self.0.shot(), look)
    }
}
