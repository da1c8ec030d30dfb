//! Text as people save it: UTF-8, or UTF-16 with a byte-order mark, with any line endings.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use encoding_rs::UTF_8;
use polloi_job::{Place, Result};

use crate::file;

/// Lines of title that may come before a file's first line proper.
pub(crate) const TITLE_LINES: usize = 50;

/// A file's text with `\n` line endings and no byte-order mark.
pub fn read(path: &Path) -> Result<String> {
    read_up_to(path, file::MOST_BYTES)
}

/// As [`read`], for a kind of file that may have no more than `most` bytes.
pub(crate) fn read_up_to(path: &Path, most: u64) -> Result<String> {
    let bytes = file::read(path, most)?;
    let (text, _, has_lost_letters) = UTF_8.decode(&bytes);
    let text = tidied(text);
    check_is_plain(&text, &Place::file(path))?;
    if has_lost_letters {
        let line = 1 + text.lines().take_while(|line| !line.contains('\u{fffd}')).count();
        let error = Place::file(path).line(line).error("this line has a letter that is not UTF-8");
        return Err(error.help("save the file with the encoding UTF-8"));
    }
    Ok(text.into_owned())
}

/// Gives `parse` the text of a file of numbers. Tools write its titles and notes in their machine's
/// code page, so a letter that is not UTF-8 is no error, and becomes U+FFFD.
pub(crate) fn with_numbers<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let bytes = file::read(path, file::MOST_BYTES)?;
    let text = decode(&bytes);
    check_is_plain(&text, &Place::file(path))?;
    parse(&text)
}

/// The text of such a file that is in memory.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    tidied(UTF_8.decode(bytes).0)
}

/// Files that are joined keep each its own byte-order mark, and old tools pad a file's end.
fn tidied(text: Cow<str>) -> Cow<str> {
    const ENDS: [char; 2] = ['\0', '\x1a'];
    if !(text.contains('\r') || text.contains('\u{feff}') || text.ends_with(ENDS)) {
        return text;
    }
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(ENDS);
    text.replace("\r\n", "\n").replace('\r', "\n").replace("\n\u{feff}", "\n").into()
}

/// Refuses what spreadsheets and word processors save unless they are told otherwise.
pub fn check_is_plain(text: &str, file: &Place) -> Result<()> {
    let message = if text.starts_with("{\\rtf") {
        "this is rich text, and not plain text"
    } else if text.as_bytes()[..text.len().min(4096)].contains(&0) {
        "this is not plain text: it may be a workbook, or UTF-16 with no byte-order mark"
    } else {
        return Ok(());
    };
    Err(file.error(message).help("save it as plain text in UTF-8, or a table as CSV"))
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
