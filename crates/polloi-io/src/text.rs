//! Text as people save it: in any common encoding, with any line endings.

use std::path::Path;
use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use polloi_job::{Place, Result};

use crate::file;

/// Lines of title that may come before a file's first line proper.
pub(crate) const TITLE_LINES: usize = 50;

/// How the files start that spreadsheets and word processors save unless they are told otherwise.
const NOT_TEXT: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "a workbook, a document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel or Word file"),
    (b"{\\rtf", "rich text"),
    (b"\xff\xfe\0\0", "UTF-32"),
    (b"\0\0\xfe\xff", "UTF-32"),
];

/// A file's text with `\n` line endings and no byte-order mark.
pub fn read(path: &Path) -> Result<String> {
    read_up_to(path, file::MOST_BYTES)
}

/// As [`read`], for a kind of file that may have no more than `most` bytes.
pub(crate) fn read_up_to(path: &Path, most: u64) -> Result<String> {
    let bytes = file::read(path, most)?;
    match NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
        None => Ok(decode(&bytes)),
        Some((_, kind)) => Err(Place::file(path)
            .error(format!("this is {kind}, and not plain text"))
            .help("save it as plain text in UTF-8, or a table as CSV")),
    }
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
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a']);
    let text: String = match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into(),
    };
    // Files that are joined keep each its own mark.
    if text.contains('\u{feff}') { text.replace("\n\u{feff}", "\n") } else { text }
}

/// A number that may have the decimal comma of its machine's language, or a typeset minus.
pub(crate) fn number<T: FromStr>(word: &str) -> Option<T> {
    word.parse().or_else(|_| word.replace(',', ".").replace('\u{2212}', "-").parse()).ok()
}

/// The start of a word, which may be anything, to show in an error.
pub(crate) fn excerpt(word: &str) -> String {
    let shown = |letter: char| match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    word.chars().take(40).map(shown).collect()
}
