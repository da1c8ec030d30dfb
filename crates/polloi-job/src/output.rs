//! Files that appear whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Result};

/// The ends of the names of an unfinished file and of its lock.
const UNFINISHED: &str = ".partial";
const LOCK: &str = ".lock.partial";

/// A file being written beside its destination. Dropping it leaves the destination as it was.
pub struct Output {
    destination: PathBuf,
    file: BufWriter<File>,
    unfinished: TempPath,
    /// A file of its own, since on Windows and SMB a lock would keep ffmpeg out of the other.
    _lock: NamedTempFile,
}

impl Output {
    /// Starts the file, making its folder if need be, and removes what killed runs left of it.
    pub fn create(destination: &Path) -> Result<Self> {
        let (folder, prefix) = (create_parent(destination)?, hidden_prefix(destination));
        remove_abandoned(folder, &prefix);
        let start = || {
            let lock = new_lock(folder, &prefix)?;
            let path = locked_by(lock.path());
            let file = BufWriter::with_capacity(1 << 16, File::create_new(&path)?);
            let unfinished = TempPath::try_from_path(path)?;
            Ok(Self { destination: destination.into(), file, unfinished, _lock: lock })
        };
        start().map_err(|cause: std::io::Error| Error::writing(destination, &cause))
    }

    /// Writes a whole file at once.
    pub fn save(destination: &Path, bytes: &[u8]) -> Result<()> {
        let mut output = Self::create(destination)?;
        output.append(bytes)?;
        output.finish()
    }

    /// Adds to the file.
    pub fn append(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.file.write_all(bytes.as_ref()).map_err(|e| Error::writing(&self.destination, &e))
    }

    /// The file as a stream, for an encoder.
    pub fn stream(&mut self) -> &mut impl Write {
        &mut self.file
    }

    /// Where the unfinished file is, for another program to write to.
    pub fn unfinished_path(&self) -> &Path {
        &self.unfinished
    }

    /// Puts the file in its destination's place.
    pub fn finish(self) -> Result<()> {
        let failed = |cause: &dyn std::fmt::Display| Error::writing(&self.destination, cause);
        let file = self.file.into_inner().map_err(|e| failed(e.error()))?;
        file.sync_data().map_err(|e| failed(&e))?;
        drop(file);
        self.unfinished.persist(&self.destination).map_err(|e| failed(&e.error))
    }
}

/// How the names of a destination's unfinished files start. Its own may be too long to add to.
pub(crate) fn hidden_prefix(destination: &Path) -> String {
    let name = destination.file_name().unwrap_or_default();
    format!(".polloi-{:016x}-", xxh3_64(name.as_encoded_bytes()))
}

fn new_lock(folder: &Path, prefix: &str) -> std::io::Result<NamedTempFile> {
    loop {
        let mut builder = tempfile::Builder::new();
        let lock =
            builder.prefix(prefix).suffix(LOCK).make_in(folder, |path| File::create_new(path))?;
        // Another run may have taken it for abandoned. A file system with no locks is no obstacle.
        if !matches!(lock.as_file().try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(lock);
        }
    }
}

fn locked_by(lock: &Path) -> PathBuf {
    let name = lock.file_name().unwrap_or_default().to_string_lossy();
    lock.with_file_name(name.replace(LOCK, UNFINISHED))
}

/// Those of other destinations are left, since a farm's locks may not reach from host to host.
fn remove_abandoned(folder: &Path, prefix: &str) {
    let is_lock = |name: &str| name.starts_with(prefix) && name.ends_with(LOCK);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|own| own.file_name().to_str().is_some_and(is_lock)) {
        let lock = File::options().write(true).open(entry.path());
        if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
            // What cannot be removed does no harm.
            let _ = fs::remove_file(locked_by(&entry.path()));
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Makes the folder that a file is to go in, and returns it.
pub fn create_parent(file: &Path) -> Result<&Path> {
    // `Path` drops a last `/` or `/.`, so a folder that is not there yet shows only in the text.
    let text = file.as_os_str().as_encoded_bytes();
    let is_named = file.file_name().is_some_and(|name| text.ends_with(name.as_encoded_bytes()));
    if !is_named || file.is_dir() {
        return Err(Error::new(format!("{} is a folder", file.display())).help("name a file"));
    }
    let folder = file.parent().filter(|parent| !parent.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(|cause| Error::writing(file, &cause))?;
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_output_leaves_only_the_earlier_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.csv");
        Output::save(&path, b"earlier").unwrap();
        let mut output = Output::create(&path).unwrap();
        output.append(vec![b'x'; 1 << 20]).unwrap();
        drop(output);
        assert_eq!(std::fs::read(&path).unwrap(), b"earlier");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn of_two_at_once_the_last_to_finish_stands_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.csv");
        let mut both = [(); 2].map(|()| Output::create(&path).unwrap());
        for _ in 0..3 {
            both[0].append(vec![0; 1 << 16]).unwrap();
            both[1].append(vec![1; 1 << 16]).unwrap();
        }
        for (output, byte) in both.into_iter().zip(0..) {
            output.finish().unwrap();
            assert!(std::fs::read(&path).unwrap() == vec![byte; 3 << 16]);
        }
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
