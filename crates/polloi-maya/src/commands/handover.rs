//! Simulating a shot that has Python. The plug-in holds no interpreter, so it hands the shot to the
//! `polloi` wheel in Maya's, by way of `polloi/maya/_handover.py`.

use std::fmt::Write;
use std::path::Path;

use polloi_job::{Error, Output, Result};
use polloi_shot::Shot;

use super::Call;

/// Simulates into `file`. The wheel takes a few steps at a time, so that progress shows and Esc works.
pub(super) fn simulate(call: &mut Call, shot: &Shot, file: &Path) -> Result<()> {
    let scratch =
        tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
    let handed = scratch.path().join("shot");
    Output::save(&handed, &polloi_cache::shot_to_bytes(shot))?;
    let [handed, file] = [&handed, file].map(|path| literal(&path.to_string_lossy()));
    let (version, threads) = (literal(env!("CARGO_PKG_VERSION")), call.count("threads", 1)?);
    let threads = threads.map_or("None".into(), |count| count.to_string());
    let mut reply = ask(call, &format!("begin({version}, {handed}, {file}, {threads})"))?;

    let total = shot.timing.preroll as usize + shot.timing.steps();
    while let Ok(done) = reply.parse::<usize>() {
        if let Err(stopped) = call.job.progress("simulating", done.min(total), total) {
            return ask(call, "abandon()").and(Err(stopped));
        }
        reply = ask(call, "advance()")?;
    }
    if reply == "done" {
        return Ok(());
    }
    Err(Error::new(reply.strip_prefix("error: ").unwrap_or(&reply)))
}

fn ask(call: &mut Call, function: &str) -> Result<String> {
    let module = "__import__('importlib').import_module('polloi.maya._handover')";
    call.edit.python(&format!("{module}.{function}")).map_err(|error| {
        error.help("a shot with a `script` needs `polloi.maya`: install Polloi's module again")
    })
}

/// Any text as a Python string of ASCII.
fn literal(text: &str) -> String {
    let mut written = String::from("'");
    for letter in text.chars() {
        match letter.is_ascii_alphanumeric() || "/._-".contains(letter) {
            true => written.push(letter),
            false => write!(written, "\\U{:08x}", u32::from(letter)).expect("a string takes it"),
        }
    }
    written + "'"
}
