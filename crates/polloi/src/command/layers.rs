//! The flag that puts layers on a cache.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::{Crowd, Job, Result};

#[derive(Args)]
pub struct Layers {
    /// A file of edits to make on top of the cache, or a Maya scene with layers. Repeat it to stack several, lowest first
    #[arg(long = "layer", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

impl Layers {
    /// A cache with these layers.
    pub fn open(&self, cache: &Path, job: &mut Job) -> Result<Crowd> {
        Crowd::open_with_layers(cache, &self.files, job)
    }
}
