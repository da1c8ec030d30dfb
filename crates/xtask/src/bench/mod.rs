//! `cargo xtask bench`: how fast `simulate` is, as Markdown tables and a plot from one run.

mod engines;
mod plot;
mod report;
mod scale;
mod scene;
mod step;

use self::report::Report;
use self::scene::Scene;
use crate::tools::{self, Result, cargo, program};
use crate::{release, routes};

const AGENTS: usize = 25_000;
const STEPS: usize = 120;
const ROUNDS: usize = 5;

type Part = fn(&Scene, &mut Report) -> Result<()>;

/// The parts by name. With none named, the first [`USUAL`] run.
const PARTS: [(&str, Part); 5] = [
    ("engines", engines::run),
    ("step", step::run),
    ("scale", scale::run),
    ("routes", |_, _| routes::run()),
    ("hooks", hooks),
];
const USUAL: usize = 3;

pub fn run(mut words: impl Iterator<Item = String>) -> Result<()> {
    let (mut parts, mut agents) = (Vec::new(), AGENTS);
    while let Some(word) = words.next() {
        if word == "--agents" {
            let count = words.next().and_then(|count| count.parse().ok());
            agents = count.filter(|&count| count >= 2).ok_or("`--agents` needs 2 or more")?;
            continue;
        }
        let names = PARTS.map(|part| part.0).join(", ");
        let part = PARTS.into_iter().find(|part| part.0 == word);
        parts.push(part.ok_or(format!("`{word}` is not a part: choose from {names}"))?);
    }
    if parts.is_empty() {
        parts.extend(&PARTS[..USUAL]);
    }
    let (scene, mut report) = (Scene::write(agents)?, Report::default());
    parts.iter().try_for_each(|(_, part)| part(&scene, &mut report))?;
    report.save()
}

fn build_command() -> Result<()> {
    tools::run(&mut cargo("build --release --locked"))
}

/// One thread, two, and every core, as far as the machine has them.
fn thread_counts() -> Result<Vec<usize>> {
    let cores = std::thread::available_parallelism()?.get();
    let mut counts = vec![1, cores.min(2), cores];
    counts.dedup();
    Ok(counts)
}

/// The same crowd from the wheel, with a hook and without.
fn hooks(_: &Scene, _: &mut Report) -> Result<()> {
    let (python, folder) = (tools::python()?, scene::folder());
    let (wheel, package) = (release::wheel(&python)?, folder.join("python"));
    let mut install = release::pip(&python, "install -q --no-deps --upgrade --target");
    tools::run(install.arg(&package).arg(wheel))?;
    std::fs::copy(Scene::write(AGENTS)?.table(), folder.join("blocks.csv"))?;
    let mut bench = program(&python, "");
    bench.arg(tools::root().join("crates/polloi-py/benches/hooks.py"));
    tools::run(bench.current_dir(folder).env("PYTHONPATH", package))
}
