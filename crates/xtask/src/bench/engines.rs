//! Polloi beside other engines, all taking turns on one scene.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use super::report::{Figures, Report, grouped, median, threads};
use super::scene::{self, Scene};
use super::{AGENTS, ROUNDS, STEPS, build_command, plot, thread_counts};
use crate::peer;
use crate::tools::{self, Result, cargo, program, read, root, target};

/// For the engines that are slow.
const FEW_STEPS: usize = 30;
/// More would overflow DetourCrowd's grid.
const MOST_FOR_DETOUR: usize = 30_000;
/// Places among the engines.
const RVO2: usize = 2;
const COMMAND: usize = 0;

struct Engine {
    name: &'static str,
    steps: usize,
    is_parallel: bool,
    /// Takes a table and a count of steps, and prints seconds and the mean metres walked. None is
    /// the `simulate` command.
    driver: Option<Command>,
    /// For each count of threads, each round's agent-steps a second.
    rates: Vec<Vec<f64>>,
    walked: f64,
}

impl Engine {
    fn new(name: &'static str, steps: usize, is_parallel: bool, driver: Option<Command>) -> Self {
        Self { name, steps, is_parallel, driver, rates: Vec::new(), walked: 0.0 }
    }

    fn seconds(&mut self, shot: &Path, threads: usize) -> Result<f64> {
        let threads = threads.to_string();
        let Some(driver) = &mut self.driver else {
            let began = Instant::now();
            read(scene::simulate(shot).args(["--threads", &threads]))?;
            return Ok(began.elapsed().as_secs_f64());
        };
        let text =
            read(driver.env("OMP_NUM_THREADS", &threads).env("RAYON_NUM_THREADS", &threads))?;
        let (seconds, walked) = text.trim().split_once(' ').ok_or("a driver prints two figures")?;
        self.walked = walked.parse()?;
        Ok(seconds.parse()?)
    }
}

pub fn run(scene: &Scene, report: &mut Report) -> Result<()> {
    let (mut engines, counts) = (build(scene, report)?, thread_counts()?);
    let shot = scene.shot(10, STEPS)?;
    for round in 1..=ROUNDS {
        eprintln!("Round {round} of {ROUNDS}");
        for (index, &threads) in counts.iter().enumerate() {
            for engine in engines.iter_mut().filter(|own| own.is_parallel || threads == 1) {
                let rate = (scene.agents * engine.steps) as f64 / engine.seconds(&shot, threads)?;
                engine.rates.resize(engine.rates.len().max(index + 1), Vec::new());
                engine.rates[index].push(rate);
            }
        }
    }
    engines[COMMAND].walked = walked(scene, &shot)?;

    let agents = grouped(scene.agents as f64);
    report.paragraph(&format!(
        "## Against other engines\n\n{agents} agents. Thousands of agent-steps a second, as medians of {ROUNDS} rounds:"
    ));
    tabulate_rates(&engines, &counts, report);
    report.paragraph("Ratios within a round: the median, and the least to the greatest.");
    tabulate_ratios(&engines, &counts, report);
    let bytes = scene::cache_of(&shot).metadata()?.len() as f64;
    let each = bytes / (scene.agents * (STEPS + 1)) as f64;
    report.paragraph(&format!("The cache takes {each:.1} bytes for each agent and frame."));

    let bars = |engine: &Engine| {
        let rates = engine.rates.iter().zip(&engines[RVO2].rates);
        let bar = |(own, theirs): (&Vec<f64>, &Vec<f64>)| plot::Bar {
            rate: median(own),
            ratio: Figures::ratios(own, theirs).median(),
        };
        (engine.name, Vec::from_iter(rates.map(bar)))
    };
    let picture = plot::draw(&agents, &counts, &Vec::from_iter(engines.iter().map(bars)));
    let folder = if scene.agents == AGENTS { root().join("docs/images") } else { scene::folder() };
    std::fs::write(folder.join("speed.svg"), picture)?;
    eprintln!("\nWrote {}.", folder.join("speed.svg").display());
    Ok(())
}

/// The engines that this machine can run.
fn build(scene: &Scene, report: &mut Report) -> Result<Vec<Engine>> {
    build_command()?;
    let orca = "bench --locked --package polloi-steer --bench orca";
    tools::run(cargo(orca).arg("--no-run"))?;
    let rvo2 = program(peer::build(&tools::python()?)?, "");
    let mut engines = vec![
        Engine::new("Polloi, the whole command", STEPS, true, None),
        Engine::new("Polloi, orca alone", STEPS, true, Some(cargo(&format!("{orca} --")))),
        Engine::new("RVO2", STEPS, true, Some(rvo2)),
    ];
    for (name, steps, is_parallel, driver) in [
        ("dodgy", STEPS, true, dodgy()),
        ("JuPedSim", FEW_STEPS, false, jupedsim()),
        ("DetourCrowd", FEW_STEPS, false, detour_crowd(scene)),
    ] {
        match driver {
            Ok(driver) => engines.push(Engine::new(name, steps, is_parallel, Some(driver))),
            Err(error) => report.paragraph(&format!("{name} is skipped: {error}")),
        }
    }
    for Engine { driver, steps, .. } in &mut engines {
        if let Some(driver) = driver {
            driver.arg(scene.table()).arg(steps.to_string());
        }
    }
    Ok(engines)
}

fn dodgy() -> Result<Command> {
    let mut build =
        cargo("build --release --locked --manifest-path crates/xtask/peers/dodgy/Cargo.toml");
    let folder = target().join("dodgy");
    tools::run(build.arg("--target-dir").arg(&folder).env("RUSTFLAGS", "-Ctarget-cpu=native"))?;
    Ok(program(folder.join("release/dodgy-driver"), ""))
}

fn jupedsim() -> Result<Command> {
    Ok(program(tools::validation_python()?, "crates/xtask/peers/collision_free.py"))
}

fn detour_crowd(scene: &Scene) -> Result<Command> {
    if scene.agents > MOST_FOR_DETOUR {
        return Err(format!("its grid holds no more than {MOST_FOR_DETOUR} agents").into());
    }
    Ok(program(peer::build_with_detour("detour_crowd", &["-lDetourCrowd", "-lDetour"])?, ""))
}

/// The mean metres between the starts and the last frame of the shot's cache.
fn walked(scene: &Scene, shot: &Path) -> Result<f64> {
    let ends = scene::folder().join("ends.csv");
    let mut export =
        program(target().join("release/polloi"), &format!("export --frames {STEPS}-{STEPS}"));
    read(export.arg(scene::cache_of(shot)).arg("-o").arg(&ends))?;
    let points = |table: &Path, x: usize| -> Result<Vec<[f64; 2]>> {
        let point = |line: &str| -> Result<[f64; 2]> {
            let cells = Vec::from_iter(line.split(','));
            Ok([cells[x].parse()?, cells[x + 2].parse()?])
        };
        std::fs::read_to_string(table)?.lines().skip(1).map(point).collect()
    };
    let pairs = points(&scene.table(), 0)?.into_iter().zip(points(&ends, 2)?);
    let apart = pairs.map(|([a, b], [c, d])| ((a - c) * (a - c) + (b - d) * (b - d)).sqrt());
    Ok(apart.sum::<f64>() / scene.agents as f64)
}

fn tabulate_rates(engines: &[Engine], counts: &[usize], report: &mut Report) {
    let mut header = ["Engine", "Steps", "Metres walked"].map(String::from).to_vec();
    header.extend(counts.iter().map(|&count| threads(count)));
    let row = |own: &Engine| {
        let mut row = vec![own.name.into(), own.steps.to_string(), format!("{:.1}", own.walked)];
        row.extend(own.rates.iter().map(|rates| grouped(median(rates) / 1e3)));
        row.resize(header.len(), String::new());
        row
    };
    report.table(&header, &Vec::from_iter(engines.iter().map(row)));
}

fn tabulate_ratios(engines: &[Engine], counts: &[usize], report: &mut Report) {
    let mut header = vec![String::from("Engine")];
    header.extend(counts.iter().map(|&count| format!("Times RVO2, {}", threads(count))));
    header.extend(counts[1..].iter().map(|&count| format!("{} over 1", threads(count))));
    let row = |(index, own): (usize, &Engine)| {
        let mut row = vec![own.name.into()];
        let against = own.rates.iter().zip(&engines[RVO2].rates).filter(|_| index != RVO2);
        row.extend(against.map(|(own, theirs)| Figures::ratios(own, theirs).with_range()));
        row.resize(1 + counts.len(), String::new());
        let more = own.rates[1..].iter();
        row.extend(more.map(|more| Figures::ratios(more, &own.rates[0]).with_range()));
        row.resize(header.len(), String::new());
        row
    };
    report.table(&header, &Vec::from_iter(engines.iter().enumerate().map(row)));
}
