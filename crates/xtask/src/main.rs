//! Polloi's checks and benchmarks: run `cargo xtask`.

mod bench;
mod book;
mod gallery;
mod host;
mod licences;
mod peer;
mod release;
mod render;
mod routes;
mod tools;

use std::process::ExitCode;

use tools::{Result, cargo, program, python, run, target};

const USAGE: &str = "usage: cargo xtask TASK

  test           install what the checks need, and run them all
  host           build the stand-in Maya host, the plug-in for it, and the Python module
  bench [PART..] time `simulate`: beside other `engines`, by each stage of a `step`, and at `scale`
                 `routes` and `hooks` run only when named; `--agents N` changes the crowd
  release-check  install the wheel and the git URL afresh, and run the examples at full size
  render         install bpy, and measure frames from Cycles against previews
  validate       walk the measured scenes, and rewrite docs/validation.md
  book           build the manual in target/book, with mdBook
  gallery        draw the pictures of docs/gallery.md, or those of the examples named
  licences       check the dependencies' licences, and write LICENSE-THIRD-PARTY
  generate       rewrite the references, Python keywords and editor templates, and pin new names
  fixtures       write the caches of crates/polloi/tests/fixtures that are missing
                 `fixtures --overwrite` writes them all, which is only for an unreleased format";

fn main() -> ExitCode {
    let outcome = match std::env::args().nth(1).as_deref() {
        Some("test") => test(),
        Some("host") => python().and_then(|python| host::build(&python)),
        Some("bench") => bench::run(std::env::args().skip(2)),
        Some("release-check") => release::check(),
        Some("render") => render::check(),
        Some("validate") => validate(),
        Some("book") => book::build(),
        Some("book-pages") => book::preprocess(),
        Some("gallery") => gallery::draw(&Vec::from_iter(std::env::args().skip(2))),
        Some("licences") => licences::write_notices(),
        Some("generate") => generate(),
        Some("fixtures") => fixtures(std::env::args().nth(2).as_deref() == Some("--overwrite")),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn generate() -> Result<()> {
    // The C header is generated before it is pinned.
    for tests in ["generated::", "pinned::"] {
        run(cargo("test --workspace --test integration").arg(tests).env("POLLOI_GENERATE", "1"))?;
    }
    run(program(python()?, "-m pytest -q tests/test_pinned.py").env("POLLOI_GENERATE", "1"))
}

fn fixtures(overwrite: bool) -> Result<()> {
    let mut command = cargo("test --workspace --test integration stored::writing -- --ignored");
    run(command.env("POLLOI_FIXTURES", if overwrite { "all" } else { "missing" }))
}

fn validate() -> Result<()> {
    let python = tools::validation_python()?;
    run(&mut cargo("build --release --locked"))?;
    let command = target().join("release/polloi").with_extension(std::env::consts::EXE_EXTENSION);
    run(program(&python, "validation/validate.py").arg(command).arg(target().join("validation")))
}

fn test() -> Result<()> {
    if cargo("clippy --version").output().is_ok_and(|output| !output.status.success()) {
        run(&mut program("rustup", "component add clippy rustfmt"))?;
    }
    let python = python()?;
    run(&mut cargo("fmt --all --check"))?;
    licences::check()?;
    run(&mut program(&python, "-m ruff check"))?;
    run(&mut program(&python, "-m ruff format --check"))?;
    run(&mut program(&python, "-m mypy python install.py validation crates/polloi/blender"))?;
    run(&mut cargo("clippy --workspace --all-targets --locked -- -D warnings"))?;
    peer::check(&python)?;
    run(&mut cargo("test --workspace --locked"))?;
    tools::build_libraries()?;
    if cfg!(target_os = "linux") {
        host::build(&python)?;
    }
    tools::gltf_validator()?;
    let command = target().join("debug/polloi").with_extension(std::env::consts::EXE_EXTENSION);
    run(program(&python, "-m pytest -q -n auto --maxprocesses 4 --dist loadfile tests")
        .env("POLLOI", command))
}
