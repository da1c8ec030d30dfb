//! Time and memory for a much larger crowd, and for a much longer shot.

use std::process::Stdio;
use std::time::{Duration, Instant};

use super::report::{Report, grouped};
use super::scene::{self, Scene};
use super::{ROUNDS, build_command};
use crate::tools::Result;

const FPS: usize = 24;
const FRAMES: usize = 240;
/// How many times the usual crowd and the usual length.
const LARGER: usize = 40;
const LONGER: usize = 20;

struct Run {
    agents: usize,
    frames: usize,
    seconds: f64,
    /// None where the system has no `/proc`.
    peak_bytes: Option<f64>,
}

impl Run {
    /// The command, on every core.
    fn of(scene: &Scene, frames: usize) -> Result<Self> {
        let shot = scene.shot(FPS, frames)?;
        let began = Instant::now();
        let mut command = scene::simulate(&shot).stdout(Stdio::null()).spawn()?;
        let (status, mut peak_bytes) = (format!("/proc/{}/status", command.id()), None);
        let (outcome, seconds) = std::thread::scope(|scope| {
            let ended = scope.spawn(|| (command.wait(), began.elapsed().as_secs_f64()));
            while !ended.is_finished() {
                peak_bytes = peak(&status).or(peak_bytes);
                std::thread::sleep(Duration::from_millis(10));
            }
            ended.join().expect("waiting does not panic")
        });
        if !outcome?.success() {
            return Err("simulate failed".into());
        }
        std::fs::remove_file(scene::cache_of(&shot))?;
        Ok(Self { agents: scene.agents, frames, seconds, peak_bytes })
    }

    /// Seconds for each agent and frame.
    fn cost(&self) -> f64 {
        self.seconds / (self.agents * self.frames) as f64
    }
}

/// The most memory that a process has so far had resident.
fn peak(status: &str) -> Option<f64> {
    let status = std::fs::read_to_string(status).ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0)
}

pub fn run(scene: &Scene, report: &mut Report) -> Result<()> {
    build_command()?;
    let large = Scene::write(LARGER * scene.agents)?;
    // The usual shot runs before and after each of the others, so that drift falls on all alike.
    let (mut usual, mut others) = (Vec::new(), Vec::new());
    for other in [Some((&large, FRAMES)), Some((scene, LONGER * FRAMES)), None] {
        for _ in 0..ROUNDS {
            usual.push(Run::of(scene, FRAMES)?);
        }
        others.extend(other.map(|(scene, frames)| Run::of(scene, frames)).transpose()?);
    }
    std::fs::remove_file(large.table())?;
    usual.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let count = usual.len();
    let usual = &usual[count / 2];

    let row = |run: &Run| {
        vec![
            grouped(run.agents as f64),
            grouped(run.frames as f64),
            format!("{:.2}", run.seconds),
            format!("{:.2}", run.cost() / usual.cost()),
            run.peak_bytes.map_or("not measured".into(), |bytes| grouped(bytes / 1e6)),
        ]
    };
    report.paragraph(&format!(
        "## Larger and longer\n\nThe whole command on every core, at {FPS} fps. The first row is the median of {count} runs."
    ));
    report.table(
        &["Agents", "Frames", "Seconds", "Cost for each agent and frame", "Peak MB"],
        &Vec::from_iter(std::iter::once(usual).chain(&others).map(row)),
    );
    Ok(())
}
