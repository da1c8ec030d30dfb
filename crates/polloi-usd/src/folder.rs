//! The folder beside a stage with value clips.
//!
//! It has a subfolder for each version, named by a hash of all that the version is made from. A new
//! version is written beside the old, and is in use only once the stage's own file names it.

use std::fs;
use std::path::{Path, PathBuf};

use polloi_job::{Error, Job};
use xxhash_rust::xxh3::xxh3_64;

pub struct Folder {
    /// Plain enough for an asset's path.
    name: String,
    path: PathBuf,
}

impl Folder {
    /// `shots/army_usd` for `shots/army.usda`.
    pub fn beside(stage: &Path) -> Self {
        let stem = stage.file_stem().unwrap_or_default();
        let is_plain = |letter: char| letter.is_alphanumeric() || "-._ ".contains(letter);
        let mut name = stem.to_string_lossy().replace(|letter| !is_plain(letter), "_");
        if *stem != *name {
            // Two stages must not share a folder, or each would clear the other's away.
            name += &format!("_{:08x}", xxh3_64(stem.as_encoded_bytes()) as u32);
        }
        name += "_usd";
        Self { path: stage.with_file_name(&name), name }
    }

    pub fn path(&self, version: u64) -> PathBuf {
        self.path.join(format!("{version:016x}"))
    }

    /// A version's path from the stage.
    pub fn relative(&self, version: u64) -> String {
        format!("./{}/{version:016x}", self.name)
    }

    /// Removes every version but one, and then the folder if it is empty. Other files are left.
    pub fn clear(&self, kept: Option<u64>, job: &mut Job) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let version = u64::from_str_radix(&entry.file_name().to_string_lossy(), 16).ok();
            let is_stale =
                version != kept && version.is_some_and(|own| self.path(own) == entry.path());
            if is_stale && let Err(cause) = fs::remove_dir_all(entry.path()) {
                let message = format!("cannot remove {}: {cause}", entry.path().display());
                job.warn(&Error::new(message).help("nothing uses it, so it may be deleted"));
            }
        }
        fs::remove_dir(&self.path).ok();
    }

    /// Removes a version that was not finished.
    pub fn abandon(&self, version: u64) {
        fs::remove_dir_all(self.path(version)).ok();
        fs::remove_dir(&self.path).ok();
    }
}
