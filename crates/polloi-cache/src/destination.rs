//! Where a cache may be written.

use std::path::Path;

use polloi_job::{Error, Result};

/// Suffixes of other formats, which a cache must not pass for.
const OTHER_SUFFIXES: [&str; 17] = [
    "ma", "mb", "usd", "usda", "usdc", "usdz", "abc", "fbx", "glb", "gltf", "csv", "toml", "obj",
    "bvh", "png", "gif", "mp4",
];

/// Refuses a path where a cache would replace, or pass for, a file of another kind.
pub(crate) fn check(path: &Path) -> Result<()> {
    let suffix = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_taken = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if is_taken && suffix != "polloi" && !crate::is_cache(path) {
        let message = format!("{} is not a cache, and would be lost", path.display());
        return Err(
            Error::new(message).help("write the cache to another file, such as `crowd.polloi`")
        );
    }
    if OTHER_SUFFIXES.contains(&suffix.as_str()) {
        let message = format!("{} would be a cache, not a `.{suffix}` file", path.display());
        return Err(Error::new(message).help(
            "simulate to `crowd.polloi`, then use `polloi export` or `polloi preview` on it",
        ));
    }
    Ok(())
}
