//! Simulates a whole shot into a cache.

use std::borrow::Cow;
use std::path::Path;

use polloi_job::{Error, Job, Place, Result};
use polloi_shot::Shot;
use polloi_steer::InstructionSet;

use crate::Stepper;

/// How to simulate. Neither choice changes the result.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The vector instructions to use.
    pub instructions: InstructionSet,
    /// Whether to carry on from an interrupted run of the same shot.
    pub resume: bool,
}

/// Refuses a shot that has Python, where there is nothing to run it.
pub fn check_unscripted(shot: &Shot) -> Result<()> {
    let Some(script) = &shot.script else { return Ok(()) };
    Err(Error::new(format!(
        "the shot has the script {}, and this Polloi has no Python",
        script.name
    ))
    .help("`pip install` Polloi's wheel, and give the same arguments to `python -m polloi`"))
}

/// Simulates `shot` into the cache at `path`. Until that is done, an earlier cache stays whole.
pub fn simulate(shot: &Shot, path: &Path, options: Options, job: &mut Job) -> Result<()> {
    check_unscripted(shot)?;
    let pool = job.pool();
    let (mut stepper, resumed) =
        job.run(|| Stepper::new(Cow::Borrowed(shot), Some(path), options, pool))?;
    if resumed.as_ref().is_some_and(|own| own.has_changes) {
        let error = Place::file(path).error("the interrupted run was changed by a program");
        return Err(error.help("resume it from that program, or run again without `--resume`"));
    }
    if options.resume {
        job.note(&stepper.note_on_resuming(resumed.is_some()));
    }
    loop {
        let [done, total] = stepper.progress();
        job.progress("simulating", done, total)?;
        if stepper.is_done() {
            break;
        }
        job.run(|| stepper.step(None))?;
    }
    job.run(|| stepper.finish())?.iter().for_each(|warning| job.warn(warning));
    Ok(())
}

impl Stepper<'_> {
    /// What to tell one who asked to resume.
    pub fn note_on_resuming(&self, has_resumed: bool) -> String {
        match has_resumed {
            true => format!("resumed at frame {}", self.frame().floor()),
            false => {
                "no checkpoint of this shot to resume from, so starting at the beginning".into()
            }
        }
    }
}
