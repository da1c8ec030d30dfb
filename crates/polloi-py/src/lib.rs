//! The native part of the `polloi` Python package: flat arrays and plain arguments, under the
//! classes in `python/polloi`. `_polloi.pyi` declares it.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod call;
mod crowd;
mod farm;
mod script;
mod shot;
mod simulation;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::call::{Watcher, released};

/// Obeys a command line, and returns its exit status.
#[pyfunction]
fn main(python: Python, words: Vec<OsString>) -> PyResult<u8> {
    released(python, || Ok(polloi::command::main(words, &script::simulate)))
}

/// Describes a file, as JSON.
#[pyfunction]
fn info(
    python: Python,
    file: PathBuf,
    take: Option<String>,
    frame: Option<i32>,
    job: Watcher,
) -> PyResult<String> {
    job.run(python, |job| Ok(polloi::info(&file, take.as_deref(), frame, job)?.to_json()))
}

/// Checks a file.
#[pyfunction]
fn lint(python: Python, file: PathBuf, job: Watcher) -> PyResult<()> {
    job.run(python, |job| polloi::lint(&file, job))
}

/// Each example's name and summary.
#[pyfunction]
fn examples() -> Vec<(&'static str, &'static str)> {
    polloi::Example::all().iter().map(|own| (own.name(), own.summary())).collect()
}

/// Writes an example's files, and returns its shot's path.
#[pyfunction]
fn new(python: Python, example: String, folder: PathBuf) -> PyResult<PathBuf> {
    released(python, || polloi::Example::named(&example)?.write(&folder))
}

#[pymodule]
fn _polloi(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(info, module)?)?;
    module.add_function(wrap_pyfunction!(lint, module)?)?;
    module.add_function(wrap_pyfunction!(examples, module)?)?;
    module.add_function(wrap_pyfunction!(new, module)?)?;
    module.add_function(wrap_pyfunction!(farm::farm, module)?)?;
    module.add_function(wrap_pyfunction!(farm::map_paths, module)?)?;
    module.add_function(wrap_pyfunction!(shot::load, module)?)?;
    module.add_function(wrap_pyfunction!(shot::save, module)?)?;
    module.add_class::<shot::Shot>()?;
    module.add_class::<simulation::Simulation>()?;
    module.add_class::<crowd::Crowd>()
}
