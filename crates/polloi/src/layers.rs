//! Edits on top of a cache.

use std::path::Path;

use polloi_job::{Job, Place, Result};

use crate::Crowd;

/// Whether a file is a Maya scene, which may hold layers.
pub(crate) fn is_scene(file: &Path) -> bool {
    file.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("ma"))
}

impl Crowd {
    /// Opens a cache with layer files on top of it, each over those before. The cache is not
    /// changed. Agents whom a layer names and the cache lacks are a warning to the job's observer.
    /// A Maya scene, `.ma`, stands for the layers that are in it.
    pub fn open_with_layers(
        path: &Path,
        layers: &[impl AsRef<Path>],
        job: &mut Job,
    ) -> Result<Self> {
        let crowd = polloi_crowd::Crowd::open(path)?;
        let mut all = Vec::new();
        for file in layers.iter().map(AsRef::as_ref) {
            if !is_scene(file) {
                all.push(polloi_io::layer::read(file)?);
                continue;
            }
            let stack = polloi_maya::layers::of_scene(file, None, job)?;
            if stack.is_empty() {
                let warning = Place::file(file).error("this scene has no layer that is not muted");
                job.warn(&warning.help("save it again after editing the crowd"));
            }
            all.extend(stack);
        }
        polloi_io::layer::apply(&crowd, &all, job).map(Self)
    }
}
