//! A whole file's bytes, up to a limit on its size.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use polloi_job::{Error, Place, Result};

/// The most bytes in a file whose kind has no limit of its own.
pub const MOST_BYTES: u64 = 1 << 31;
/// The most bytes from a pipe or a device, which has no size to refuse it by and may never end.
const MOST_STREAMED: u64 = 1 << 28;

/// Reads a file of up to `most` bytes. One that is larger is refused unread.
pub fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let failed = |cause| unreadable(path, &cause);
    let file = File::open(path).map_err(failed)?;
    let about = file.metadata().map_err(failed)?;
    let most = if about.is_file() { most } else { most.min(MOST_STREAMED) };
    let too_large = || {
        let message = format!("the file is larger than the limit of {} MB", most >> 20);
        Place::file(path).error(message).help("check that it is the right file, or split it")
    };
    if about.len() > most {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    // Growing by doubling would take twice the limit before a stream reached it.
    let room = if about.is_file() { about.len() } else { most + 1 };
    bytes.try_reserve_exact(room as usize).map_err(|cause| failed(cause.into()))?;
    if file.take(most + 1).read_to_end(&mut bytes).map_err(failed)? as u64 > most {
        return Err(too_large());
    }
    if bytes.starts_with(b"version https://git-lfs") {
        let error = Place::file(path).error("this is a Git LFS pointer, and not the file itself");
        return Err(error.help("run `git lfs pull`"));
    }
    Ok(bytes)
}

/// As [`read`], for a path that may not be a pipe, since opening one waits for its writer.
pub(crate) fn read_plain(path: &Path) -> Result<Vec<u8>> {
    if !path.metadata().map_err(|cause| unreadable(path, &cause))?.is_file() {
        return Err(unreadable(path, &io::Error::other("it is not a plain file")));
    }
    read(path, MOST_BYTES)
}

/// Why a file cannot be read.
pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> Error {
    let error = Error::reading(path, cause);
    if cause.kind() == ErrorKind::NotFound && crate::paths::is_foreign(&path.to_string_lossy()) {
        return error.help(
            "that is a Windows drive or share: write the path relative to the file that names it, \
             or say where it is here with `--path-mapping`",
        );
    }
    error
}
