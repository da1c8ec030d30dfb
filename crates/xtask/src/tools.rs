//! Running other programs from the repository's root, and installing the Python ones.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is two folders down")
}

pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A program with arguments that are split at spaces.
pub fn program(name: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(name);
    command.args(arguments.split_whitespace()).current_dir(root());
    command
}

pub fn cargo(arguments: &str) -> Command {
    program(std::env::var_os("CARGO").unwrap_or("cargo".into()), arguments)
}

/// Builds the command, and the libraries that other languages load, for the tests.
pub fn build_libraries() -> Result<()> {
    // Asking for examples gives dependencies the features that they have in `cargo test`.
    run(&mut cargo("build --workspace --locked --lib --bin polloi --examples"))
}

/// The C++17 compiler, with warnings as errors.
pub fn compiler(optimisation: u32) -> Result<Command> {
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").target(env!("TARGET")).host(env!("TARGET"));
    build.opt_level(optimisation).debug(false).pic(false).cargo_metadata(false);
    build.warnings(true).extra_warnings(true).warnings_into_errors(true);
    Ok(build.try_get_compiler()?.to_command())
}

/// Runs a command, showing it and what it prints.
pub fn run(command: &mut Command) -> Result<()> {
    let words: Vec<_> = command.get_args().map(OsStr::to_string_lossy).collect();
    let name = Path::new(command.get_program()).file_name().unwrap_or_default();
    eprintln!("\n$ {} {}", name.display(), words.join(" "));
    read(command.stdout(Stdio::inherit()).stderr(Stdio::inherit())).map(drop)
}

/// Runs a command quietly, and returns what it printed.
pub fn read(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().map_err(|cause| format!("cannot run {name}: {cause}"))?;
    if !output.status.success() {
        return Err(format!("{name} failed\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Installs the Khronos glTF validator under `target`. Without npm, the tests that use it skip.
pub fn gltf_validator() -> Result<()> {
    let folder = target().join("node");
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    if folder.join("node_modules/gltf-validator").exists() || read(&mut program(npm, "-v")).is_err()
    {
        return Ok(());
    }
    let install = "install --silent --no-audit --no-fund gltf-validator@2.0.0-dev.3.10 --prefix";
    run(program(npm, install).arg(folder))
}

/// The interpreter of an environment under `target` that has the tests' requirements.
pub fn python() -> Result<PathBuf> {
    environment("python", "tests/requirements.txt")
}

/// The same with JuPedSim, and what draws the validation's plots.
pub fn validation_python() -> Result<PathBuf> {
    environment("validation-python", "validation/requirements.txt")
}

/// The interpreter of the environment of this name under `target`, with a file's requirements.
pub fn environment(name: &str, requirements: &str) -> Result<PathBuf> {
    let folder = target().join(name);
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (wanted, installed) =
        (std::fs::read(root().join(requirements))?, folder.join("installed.txt"));
    if !python.exists() || std::fs::read(&installed).ok().as_ref() != Some(&wanted) {
        run(program(if cfg!(windows) { "python" } else { "python3" }, "-m venv --clear")
            .arg(&folder))
        .map_err(|error| {
            format!("{error}\nthe checks need Python 3.10 or later, with its venv module")
        })?;
        run(program(&python, "-m pip install -q --disable-pip-version-check -r").arg(requirements))?;
        std::fs::write(installed, wanted)?;
    }
    Ok(python)
}
