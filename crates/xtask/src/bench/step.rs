//! Where the command's time goes, and how much of it is serial. The `step` bench does the timing,
//! in a process of its own each time, so that it starts as cold as the command does.

use std::path::Path;

use super::report::{Figures, Report, median, threads};
use super::scene::Scene;
use super::{ROUNDS, STEPS, thread_counts};
use crate::tools::{self, Result, cargo, read};

const BENCH: &str = "bench --locked --package polloi --bench step";
/// What the bench calls the phase that takes the steps.
const STEPPING: &str = "Stepping";
/// Begins the name of a part of the stage above it.
const PART: char = '–';

/// Named times in seconds, with one from each round.
#[derive(Clone, Default)]
struct Times(Vec<(String, Vec<f64>)>);

impl Times {
    fn add_round(&mut self, what: &str, shot: &Path, threads: usize) -> Result<()> {
        let mut bench = cargo(BENCH);
        bench.args(["--", what]).arg(shot).env("RAYON_NUM_THREADS", threads.to_string());
        for (index, line) in read(&mut bench)?.lines().enumerate() {
            let (name, seconds) = line.split_once('\t').ok_or("a line has a name and a time")?;
            if index == self.0.len() {
                self.0.push((name.into(), Vec::new()));
            }
            self.0[index].1.push(seconds.parse()?);
        }
        Ok(())
    }

    /// Each round's sum of the times whose names are `chosen`.
    fn sum(&self, chosen: impl Fn(&str) -> bool) -> Vec<f64> {
        let rows = self.0.iter().filter(|(name, _)| chosen(name));
        (0..ROUNDS).map(|round| rows.clone().map(|(_, times)| times[round]).sum()).collect()
    }

    fn total(&self) -> Vec<f64> {
        self.sum(|name| !name.starts_with(PART))
    }
}

pub fn run(scene: &Scene, report: &mut Report) -> Result<()> {
    tools::run(cargo(BENCH).arg("--no-run"))?;
    let (shot, counts) = (scene.shot(10, STEPS)?, thread_counts()?);
    let [mut stages, mut phases] = [(); 2].map(|()| vec![Times::default(); counts.len()]);
    let mut serial = Times::default();
    for round in 1..=ROUNDS {
        eprintln!("Round {round} of {ROUNDS}");
        for (index, &threads) in counts.iter().enumerate() {
            stages[index].add_round("stages", &shot, threads)?;
            phases[index].add_round("phases", &shot, threads)?;
        }
        serial.add_round("serial", &shot, 1)?;
    }
    report.paragraph(&format!(
        "## Where the time goes\n\nThe mean of {STEPS} steps, as medians of {ROUNDS} rounds:"
    ));
    tabulate("Stage", &stages, &counts, 2, report);
    report.paragraph("The whole command:");
    tabulate("Phase", &phases, &counts, 0, report);
    tabulate_serial(&serial, &phases, report);
    Ok(())
}

/// A column of milliseconds and one of shares for each count of threads.
fn tabulate(title: &str, all: &[Times], counts: &[usize], decimals: usize, report: &mut Report) {
    let mut header = vec![title.to_string()];
    header.extend(counts.iter().flat_map(|&own| [format!("{}, ms", threads(own)), "Share".into()]));
    let row = |name: &str, of: &dyn Fn(&Times) -> Vec<f64>| {
        let cells = all.iter().flat_map(|times| {
            let share = Figures::ratios(&of(times), &times.total()).median();
            [format!("{:.decimals$}", 1e3 * median(&of(times))), format!("{:.0}%", 1e2 * share)]
        });
        Vec::from_iter(std::iter::once(name.to_string()).chain(cells))
    };
    let names = all[0].0.iter().map(|(name, _)| name);
    let mut rows = Vec::from_iter(names.map(|name| row(name, &|own| own.sum(|it| it == name))));
    rows.push(row("In all", &Times::total));
    report.table(&header, &rows);
}

fn tabulate_serial(serial: &Times, phases: &[Times], report: &mut Report) {
    let [(_, outside), (_, whole)] = &serial.0[..] else {
        return report
            .paragraph("The serial share is skipped: it needs Linux's times for each thread.");
    };
    let of_step = Figures::ratios(outside, whole).median();
    let stepping = |times: &Times| times.sum(|name| name == STEPPING);
    let in_steps = Figures::ratios(&stepping(&phases[0]), &phases[0].total()).median();
    let row = |name: &str, share: f64, of: &dyn Fn(&Times) -> Vec<f64>| {
        let gain = phases.get(1).map(|two| Figures::ratios(&of(&phases[0]), &of(two)));
        let implied = gain.as_ref().map(|own| format!("{:.0}%", 1e2 * (2.0 / own.median() - 1.0)));
        vec![
            name.into(),
            format!("{:.1}%", 1e2 * share),
            format!("{:.0}", 1.0 / (share + (1.0 - share) / 32.0)),
            gain.map(|own| own.with_range()).unwrap_or_default(),
            implied.unwrap_or_default(),
        ]
    };
    report.table(
        &[
            "",
            "Serial",
            "Most that 32 threads could gain",
            "2 threads over 1",
            "Serial, judged by that",
        ],
        &[
            row("A step, with its cache", of_step, &stepping),
            row("The whole command", 1.0 - in_steps * (1.0 - of_step), &Times::total),
        ],
    );
}
