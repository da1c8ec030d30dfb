//! The file that a path means, when another file names it and any system may have written it.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// What TOML makes of a backslash before each of these letters, as in `"sets\new.obj"`.
const ESCAPES: [(char, &str); 6] =
    [('\u{8}', "/b"), ('\u{1b}', "/e"), ('\u{c}', "/f"), ('\n', "/n"), ('\r', "/r"), ('\t', "/t")];

/// Where `name` leads when `file` names it. Either kind of slash works on any system.
pub fn beside(file: &Path, name: &str) -> PathBuf {
    let folder = file.parent().unwrap_or(Path::new(""));
    let as_written = folder.join(name);
    let name = ESCAPES.iter().fold(name.to_owned(), |name, own| name.replace(own.0, own.1));
    crate::path_map::mapped(&name).unwrap_or_else(|| {
        if as_written.exists() { as_written } else { folder.join(name.replace('\\', "/")) }
    })
}

/// As [`beside`], for a file that is to be read, whose name may be in another letter case.
pub fn find(file: &Path, name: &str) -> PathBuf {
    let path = in_any_case(beside(file, name));
    // An error is to show such a path as it was written, and not under the file's folder.
    if is_foreign(name) && !path.exists() { name.into() } else { path }
}

/// The one file whose path differs from this only in letter case, if this is none itself.
pub(crate) fn in_any_case(path: PathBuf) -> PathBuf {
    let step = |folder: PathBuf, step: Component| {
        let next = folder.join(step);
        if next.exists() { Some(next) } else { only_one_like(&folder, step.as_os_str()) }
    };
    if path.exists() {
        return path;
    }
    path.components().try_fold(PathBuf::new(), step).unwrap_or(path)
}

fn only_one_like(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let names = folder.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
    let wanted = lower(name);
    let mut alike = names.filter(|own| lower(own) == wanted);
    alike.next().filter(|_| alike.next().is_none()).map(|own| folder.join(own))
}

/// Whether a path starts with a Windows drive or share, on a system that has neither.
pub(crate) fn is_foreign(path: &str) -> bool {
    let is_windows = match path.as_bytes() {
        [drive, b':', b'/' | b'\\' | 8..=27, ..] => drive.is_ascii_alphabetic(),
        [b'\\', ..] => true,
        _ => false,
    };
    is_windows && !cfg!(windows)
}
