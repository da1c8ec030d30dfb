//! What users stored opens whole, and a later format is refused. The files of `tests/fixtures` never
//! change once their format is released: `docs/compatibility.md` has the rules.
//!
//! Nothing here needs a simulation to come out as it once did.

mod caches;
mod growth;
mod texts;
mod writing;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::stage::Stage;

/// Each cache, and the flags with which its `.csv` was exported.
const CACHES: [(&str, &str); 6] = [
    ("format-1", ""),
    ("format-1-brains", "--variables energy,score"),
    ("format-1-ways", ""),
    ("format-1-falls", "--joints"),
    ("format-1-replay", ""),
    ("format-1-edits", "--variables seen,greetings"),
];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A scratch folder with a copy of every fixture.
pub fn stage() -> Stage {
    let stage = Stage::new();
    for file in fixture("").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), stage.path("").join(file.file_name())).unwrap();
    }
    stage
}

fn info(stage: &Stage, arguments: &str) -> Value {
    stage.run(&format!("info {arguments} --json")).parse().unwrap()
}

fn text(stage: &Stage, name: &str) -> String {
    String::from_utf8(stage.read(name)).unwrap()
}
