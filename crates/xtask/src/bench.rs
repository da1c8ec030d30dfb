//! The whole `simulate` command against RVO2's bare stepping, and a Python hook against none, each
//! taking turns in one run.

use std::fmt::Write;
use std::time::Instant;

use crate::tools::{self, Result, cargo, program, read, target};
use crate::{peer, release};

const AGENTS: usize = 25_000;
const STEPS: usize = 120;
const ROUNDS: usize = 5;

pub fn run() -> Result<()> {
    let peer = peer::build(&tools::python()?)?;
    tools::run(&mut cargo("build --release --locked"))?;
    let folder = target().join("bench");
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("blocks.csv"), opposing_blocks()?)?;
    let shot = format!(
        "fps = 10\nframes = [0, {STEPS}]\nagent_type = [{{ name = 'walker' }}]\n\
         placement = [{{ type = 'walker', points = 'blocks.csv' }}]\n"
    );
    std::fs::write(folder.join("blocks.toml"), shot)?;

    println!(
        "\n{AGENTS} agents, {STEPS} steps, medians of {ROUNDS} rounds; rates in thousands of agent-steps a second\n"
    );
    println!(
        "| Threads | RVO2 | Polloi | Ratio | Least to greatest ratio |\n|---|---|---|---|---|"
    );
    let mut counts = vec![1, std::thread::available_parallelism()?.get()];
    counts.dedup();
    for threads in counts {
        let mut rounds: Vec<(f64, f64)> = Vec::new();
        for _ in 0..ROUNDS {
            let mut theirs = program(&peer, &format!("blocks.csv {STEPS}"));
            let theirs =
                read(theirs.current_dir(&folder).env("OMP_NUM_THREADS", threads.to_string()))?;
            let mut ours = program(
                target().join("release/polloi"),
                "simulate blocks.toml -o blocks.polloi --threads",
            );
            let began = Instant::now();
            read(ours.arg(threads.to_string()).current_dir(&folder))?;
            rounds.push((theirs.trim().parse()?, began.elapsed().as_secs_f64()));
        }
        let sorted = |figure: fn(&(f64, f64)) -> f64| {
            let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures
        };
        let [theirs, ours] = [sorted(|round| round.0), sorted(|round| round.1)]
            .map(|seconds| (AGENTS * STEPS) as f64 / 1e3 / seconds[ROUNDS / 2]);
        let ratios = sorted(|round| round.0 / round.1);
        let (least, median, greatest) = (ratios[0], ratios[ROUNDS / 2], ratios[ROUNDS - 1]);
        println!(
            "| {threads} | {theirs:.0} | {ours:.0} | {median:.1} | {least:.1} to {greatest:.1} |"
        );
    }
    let bytes = folder.join("blocks.polloi").metadata()?.len();
    println!(
        "\nThe cache takes {:.1} bytes an agent-frame.",
        bytes as f64 / (AGENTS * (STEPS + 1)) as f64
    );
    Ok(())
}

/// The same crowd from the wheel, with a hook and without.
pub fn hooks() -> Result<()> {
    let (python, folder) = (tools::python()?, target().join("bench"));
    let (wheel, package) = (release::wheel(&python)?, folder.join("python"));
    let mut install = release::pip(&python, "install -q --no-deps --upgrade --target");
    tools::run(install.arg(&package).arg(wheel))?;
    std::fs::write(folder.join("blocks.csv"), opposing_blocks()?)?;
    let mut bench = program(&python, "");
    bench.arg(tools::root().join("crates/polloi-py/benches/hooks.py"));
    tools::run(bench.current_dir(folder).env("PYTHONPATH", package))
}

/// Two square blocks at one person a square metre, 5 m apart, that swap places.
fn opposing_blocks() -> Result<String> {
    let side = (AGENTS / 2).isqrt() + 1;
    let mut state = 1_u64;
    let mut nudge = || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((state >> 40) as f64 / f64::from(1 << 24) - 0.5) * 0.2
    };
    let mut table = String::from("x,y,z,goal_x,goal_y,goal_z\n");
    for facing in [-1.0, 1.0] {
        for index in 0..AGENTS / 2 {
            let (x, z) = (
                (index % side) as f64 + nudge(),
                -facing * ((index / side) as f64 + 2.5 + nudge()),
            );
            writeln!(table, "{x},0,{z},{x},0,{}", z + facing * (side + 4) as f64)?;
        }
    }
    Ok(table)
}
