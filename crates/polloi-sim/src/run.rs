//! Simulates a whole shot into a cache.

use std::path::Path;

use polloi_cache::Writer;
use polloi_job::{Job, Place, Result};
use polloi_shot::Shot;
use polloi_steer::InstructionSet;

use crate::Simulation;

/// How to simulate. Neither choice changes the result.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The vector instructions to use.
    pub instructions: InstructionSet,
    /// Whether to carry on from an interrupted run of the same shot.
    pub resume: bool,
}

/// Simulates `shot` into the cache at `path`. Until that is done, an earlier cache stays whole.
pub fn simulate(shot: &Shot, path: &Path, options: Options, job: &mut Job) -> Result<()> {
    // A shot that cannot be simulated leaves no file behind.
    shot.check_supported(&shot.program()?)?;
    let start = || {
        rayon::join(
            || Writer::create(path, shot, options.resume),
            || Simulation::new(shot, options.instructions),
        )
    };
    let (writer, simulation) = job.run(start);
    let ((mut writer, resumed), mut simulation) = (writer?, simulation?);
    let (timing, mut done) = (shot.timing, 0);
    if let Some(resumed) = resumed {
        if !simulation.restore(&resumed.state) {
            let error = Place::file(path).error("the checkpoint is from another build of Polloi");
            return Err(error.help("run again without `--resume`"));
        }
        writer.recall(simulation.samples());
        done = resumed.steps;
        let frame = timing.first + ((done - 1) as f64 * timing.step * timing.fps) as i32;
        job.note(&format!("resumed at frame {frame}"));
    } else if options.resume {
        job.note("no checkpoint of this shot to resume from, so starting at the beginning");
    }

    let preroll = if done == 0 { timing.preroll as usize } else { 0 };
    let total = preroll + timing.steps();
    for step in 0..preroll {
        job.progress("simulating", step, total)?;
        job.run(|| simulation.step())?;
    }
    for step in done..timing.steps() {
        job.progress("simulating", preroll + step, total)?;
        job.run(|| {
            if step > 0 {
                simulation.step()?;
            }
            writer.push(simulation.recorded(), &simulation.state())
        })?;
    }
    job.progress("simulating", total, total)?;
    simulation.warnings().iter().for_each(|warning| job.warn(warning));
    writer.finish()
}
