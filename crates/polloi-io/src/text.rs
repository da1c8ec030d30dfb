//! Text as people save it: in any common encoding, with any line endings.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use polloi_job::{Error, Result};

/// A file's text with `\n` line endings and no byte-order mark.
pub fn read(path: &Path) -> Result<String> {
    Ok(decode(&std::fs::read(path).map_err(|cause| Error::reading(path, &cause))?))
}

/// As [`read`], for a file that is in memory.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let unmarked = match bytes {
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, _, ..] => UTF_16BE,
        _ if Encoding::utf8_valid_up_to(bytes) == bytes.len() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte-order mark overrides the guess.
    let text = unmarked.decode(bytes).0;
    let text = text.trim_end_matches(['\0', '\x1a']);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}
