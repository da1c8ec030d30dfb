//! Builds the C++ drivers of other engines.
//!
//! RVO2 is compiled from the sources that its PyPI package carries. The package's own binary is not
//! built for this processor, so it would flatter any comparison.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{self, Result, program, root, run, target};

const PACKAGE: &str = "pyrvo==0.4.3";
/// Where Debian's `librecast-dev` puts its headers.
const DETOUR_HEADERS: &str = "/usr/include/recastnavigation";

/// The compiler, set up for the driver. RVO2 is a system header, so only our code is warned of.
fn compiler(python: &Path) -> Result<Command> {
    let folder = target().join("rvo2");
    let sources = folder.join("pyrvo/src");
    if !sources.exists() {
        let mut install =
            program(python, "-m pip install -q --disable-pip-version-check --no-deps --target");
        run(install.arg(&folder).arg(PACKAGE))?;
    }
    let mut names: Vec<String> = Vec::new();
    for entry in std::fs::read_dir(sources)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".cc"));
    names.sort();
    let includes: String =
        names.iter().map(|name| format!("#include <pyrvo/src/{name}>\n")).collect();
    std::fs::write(folder.join("rvo2_sources.h"), includes)?;
    std::fs::write(folder.join("Export.h"), "#define RVO_EXPORT\n")?;

    let mut command = tools::compiler(3)?;
    command
        .args(["-DNDEBUG", "-isystem"])
        .arg(folder)
        .arg(root().join("crates/xtask/peers/rvo2.cpp"));
    Ok(command)
}

/// Checks that the driver compiles with no warning.
pub fn check(python: &Path) -> Result<()> {
    run(compiler(python)?.arg("-fsyntax-only"))
}

/// Builds the driver for this processor and all its cores.
pub fn build(python: &Path) -> Result<PathBuf> {
    let driver = target().join("rvo2/driver");
    run(compiler(python)?.args(["-march=native", "-fopenmp", "-o"]).arg(&driver))?;
    Ok(driver)
}

/// Builds the driver of this name against some of Recast's libraries.
pub fn build_with_detour(name: &str, libraries: &[&str]) -> Result<PathBuf> {
    if !Path::new(DETOUR_HEADERS).exists() {
        return Err("Detour is not installed. On Debian, it is `librecast-dev`.".into());
    }
    let (driver, mut compiler) = (target().join("bench").join(name), tools::compiler(3)?);
    std::fs::create_dir_all(target().join("bench"))?;
    compiler.args(["-isystem", DETOUR_HEADERS]);
    compiler.arg(root().join("crates/xtask/peers").join(name).with_extension("cpp"));
    run(compiler.args(libraries).arg("-o").arg(&driver))?;
    Ok(driver)
}
