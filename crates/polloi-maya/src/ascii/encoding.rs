//! A scene's bytes as text. Maya writes in the code page of the machine, and names it in a comment.

use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_1252};
use polloi_job::{Place, Result};

/// Scenes hold all their geometry, and so are larger than any other file.
const MOST_BYTES: u64 = 1 << 33;

/// Decodes before anything is parsed, since a Japanese letter can end in the byte of a backslash.
pub(super) fn read(path: &Path) -> Result<String> {
    let bytes = polloi_io::file::read(path, MOST_BYTES)?;
    if bytes.starts_with(b"FOR4") || bytes.starts_with(b"FOR8") {
        return Err(Place::file(path)
            .error("this is a Maya binary scene, which only Maya can read")
            .help("save it as Maya ASCII (`.ma`) with the plug-in loaded, or export a shot file"));
    }
    // An editor that converts a file to UTF-8 leaves the comment as it was.
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|fault| declared(fault.as_bytes()).decode(fault.as_bytes()).0.into_owned());
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    polloi_io::text::check_is_plain(&text, &Place::file(path))?;
    Ok(text)
}

fn declared(bytes: &[u8]) -> &'static Encoding {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]);
    let label = match head.lines().find_map(|line| line.strip_prefix("//Codeset:")).map(str::trim) {
        Some("932") => "shift_jis".into(),
        Some("936") => "gbk".into(),
        Some("949") => "euc-kr".into(),
        Some("950") => "big5".into(),
        Some("65001") => "utf-8".into(),
        Some(page) if page.parse::<u16>().is_ok() => format!("windows-{page}"),
        other => other.unwrap_or_default().into(),
    };
    Encoding::for_label(label.as_bytes())
        .filter(|encoding| encoding.is_ascii_compatible())
        .unwrap_or(WINDOWS_1252)
}
