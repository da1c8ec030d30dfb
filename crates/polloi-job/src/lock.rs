//! Locks by which runs tell whether another is still going. They end with their process, however
//! that ends.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::output::hidden_prefix;
use crate::{Error, Result, create_parent};

/// Whether a path still names an open file.
pub fn is_at(file: &File, path: &Path) -> bool {
    let handles = (file.try_clone().and_then(Handle::from_file), Handle::from_path(path));
    matches!(handles, (Ok(open), Ok(named)) if open == named)
}

/// Opens or makes the file at `path`, and locks it for the run that writes `destination`.
pub fn hold(path: &Path, destination: &Path) -> Result<File> {
    let options = File::options().read(true).write(true).create(true).truncate(false).clone();
    // The last holder may move the file between the opening and the locking.
    for _ in 0..4 {
        let file = options.open(path).map_err(|cause| Error::writing(destination, &cause))?;
        // Some network file systems have no locks, and that must not stop a farm.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            break;
        }
        if is_at(&file, path) {
            return Ok(file);
        }
    }
    Err(Error::new(format!("another run is writing {}", destination.display()))
        .help("wait for it, or write to another file"))
}

/// Keeps other runs from an output that is several files, until it is dropped.
pub struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    /// It is an error if another run has the claim.
    pub fn new(destination: &Path) -> Result<Self> {
        let name = hidden_prefix(destination) + "claim.partial";
        let path = create_parent(destination)?.join(name);
        Ok(Self { _lock: hold(&path, destination)?, path })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // One that stays is taken over by the next run.
        let _ = std::fs::remove_file(&self.path);
    }
}
