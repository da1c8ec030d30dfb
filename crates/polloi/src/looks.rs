//! Looks, and characters that are published again.

use std::path::Path;

use polloi_job::{Job, Result};

use crate::{Crowd, Shot};

impl Shot {
    /// Fails, naming each, unless every texture of its characters was found, and any look file
    /// fits them and has every file that it names.
    pub fn check_looks(&self, look: Option<&Path>) -> Result<()> {
        polloi_io::look::check(&self.0, look)
    }
}

impl Crowd {
    /// The same crowd with the meshes, materials and variety of a character file or a rig, whose
    /// skeleton must be the cache's. `who` is an agent type, a placement or a team, and may be
    /// `None` where everybody has one character.
    pub fn with_character(&self, file: &Path, who: Option<&str>, job: &mut Job) -> Result<Self> {
        let mut crowd = self.0.clone();
        polloi_io::publish::republish(&mut crowd, who, file, job).map(|()| Self(crowd))
    }

    /// As [`Shot::check_looks`].
    pub fn check_looks(&self, look: Option<&Path>) -> Result<()> {
        polloi_io::look::check(self.0.shot(), look)
    }
}
