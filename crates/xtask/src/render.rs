//! Rendering with Cycles, whose `bpy` is too large to install for every run of the checks.

use crate::tools::{Result, build_libraries, environment, program, python, run, target};

pub fn check() -> Result<()> {
    let blender = match std::env::var_os("POLLOI_BLENDER") {
        Some(own) => own.into(),
        None => environment("cycles-python", "tests/cycles-requirements.txt").map_err(|error| {
            format!("{error}\nthis bpy needs Python 3.11; or else set POLLOI_BLENDER")
        })?,
    };
    let python = python()?;
    build_libraries()?;
    let command = target().join("debug/polloi").with_extension(std::env::consts::EXE_EXTENSION);
    run(program(python, "-m pytest -q -s tests/test_cycles.py")
        .env("POLLOI", command)
        .env("POLLOI_BLENDER", blender))
}
