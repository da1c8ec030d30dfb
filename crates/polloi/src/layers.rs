//! Edits on top of a cache.

use std::path::Path;

use polloi_job::{Job, Result};

use crate::Crowd;

impl Crowd {
    /// Opens a cache with layer files on top of it, each over those before. The cache is not
    /// changed. Agents whom a layer names and the cache lacks are a warning to the job's observer.
    pub fn open_with_layers(
        path: &Path,
        layers: &[impl AsRef<Path>],
        job: &mut Job,
    ) -> Result<Self> {
        let crowd = polloi_crowd::Crowd::open(path)?;
        let layers = layers.iter().map(|file| polloi_io::layer::read(file.as_ref()));
        polloi_io::layer::apply(&crowd, &layers.collect::<Result<Vec<_>>>()?, job).map(Self)
    }
}
