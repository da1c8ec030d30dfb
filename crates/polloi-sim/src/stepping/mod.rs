//! Takes a shot one step at a time, with changes between the steps, and writes its cache.
//!
//! A step is recorded only as the next is taken, so the cache shows it with its changes made.

mod amending;
mod engine;
mod reading;
mod writing;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

pub use amending::NewAgent;
pub(crate) use engine::Engine;
use polloi_cache::{Change, Changes, Resumed, Writer};
use polloi_job::{Error, Place, Pool, Result};
use polloi_shot::Shot;
pub use reading::{JointPose, Quantity};

use crate::navigation::Surveyor;
use crate::{Options, Simulation};

/// A shot being simulated. Lengths are in the shot's units and axes, and angles in degrees.
///
/// What makes it, steps it, adds agents, finds ways or poses uses the current thread pool.
pub struct Stepper<'a> {
    engine: Engine<'a>,
    /// None where there is no cache, or no longer one to write.
    writer: Option<Writer>,
    surveyor: Surveyor,
    /// For checking large writes. Small ones are quicker without it.
    pool: Arc<Pool>,
    /// Why the cache could not be written, after which nothing more can be.
    failure: Option<Error>,
}

/// What a checkpoint had besides the simulation. Its step is in the cache, and cannot be changed.
pub struct Resumption {
    /// What a script saved.
    pub script: Option<Vec<u8>>,
    /// Whether a program had changed the run.
    pub has_changes: bool,
}

impl<'a> Stepper<'a> {
    /// The shot at the start of its preroll, or where it is resumed.
    pub fn new(
        mut shot: Cow<'a, Shot>,
        cache: Option<&Path>,
        options: Options,
        pool: Arc<Pool>,
    ) -> Result<(Self, Option<Resumption>)> {
        // A shot that cannot be simulated leaves no file behind.
        shot.check_supported(&shot.program()?)?;
        if let Some((path, replay)) = cache.zip(shot.replay.as_ref()) {
            shot.to_mut().replay = Some(polloi_cache::replay_from(path, replay)?);
        }
        let (writer, simulation) = rayon::join(
            || cache.map(|path| Writer::create(path, &shot, options.resume)).transpose(),
            || Engine::start(&shot, options.instructions),
        );
        let ((writer, resumed), simulation) = (writer?.unzip(), simulation?);
        let engine = Engine::of(shot, simulation);
        let mut stepper =
            Self { engine, writer, surveyor: Surveyor::default(), pool, failure: None };
        let Some((path, resumed)) = cache.zip(resumed.flatten()) else {
            return Ok((stepper, None));
        };
        stepper.resume(&resumed).ok_or_else(|| {
            let error = Place::file(path).error("the checkpoint is from another build of Polloi");
            error.help("run again without `--resume`")
        })?;
        let resumption =
            Resumption { script: resumed.script, has_changes: !resumed.log.is_empty() };
        Ok((stepper, Some(resumption)))
    }

    fn resume(&mut self, resumed: &Resumed) -> Option<()> {
        let (engine, writer) = (&mut self.engine, self.writer.as_mut()?);
        let last = resumed.steps as i64 - 1;
        let pass_to = |engine: &mut Engine, step: i64| {
            while engine.now() < step.min(last) {
                let pass = |simulation: &mut Simulation| {
                    simulation.pass();
                    Ok(())
                };
                engine.advance(pass).ok()?;
            }
            (engine.now() == step).then_some(())
        };
        for logged in Changes::among(&resumed.log) {
            let (step, change) = logged?;
            pass_to(engine, step)?;
            engine.apply(&change).then_some(())?;
            writer.heed(step, &change, engine.shot()).ok()?;
        }
        pass_to(engine, last)?;
        engine.with(|simulation| {
            let is_restored = simulation.restore(&resumed.state) && simulation.is_at(last);
            is_restored.then(|| writer.recall(simulation.samples()))
        })
    }

    /// The shot, as it has been changed.
    pub fn shot(&self) -> &Shot {
        self.engine.shot()
    }

    /// Steps since the first frame: negative during the preroll.
    pub fn now(&self) -> i64 {
        self.engine.now()
    }

    /// The frame of this step, which may be between two.
    pub fn frame(&self) -> f64 {
        let timing = self.shot().timing;
        f64::from(timing.first) + (self.now() as f64 * timing.step * timing.fps * 1e6).round() / 1e6
    }

    /// The steps that have been taken, and those that the shot needs.
    pub fn progress(&self) -> [usize; 2] {
        let (preroll, steps) = (self.shot().timing.preroll as usize, self.shot().timing.steps());
        [(self.now() + preroll as i64) as usize, preroll + steps - 1]
    }

    /// Whether every frame has a step after it.
    pub fn is_done(&self) -> bool {
        let [done, total] = self.progress();
        done >= total
    }

    /// Whether it is writing a cache.
    pub fn has_cache(&self) -> bool {
        self.writer.is_some()
    }

    /// Whether a checkpoint will be written as the next step is taken.
    pub fn wants_checkpoint(&self) -> bool {
        self.writer.as_ref().is_some_and(|own| own.awaits(self.now()) && own.wants_checkpoint())
    }

    /// Records this step and takes the next. `script` is kept if [`Self::wants_checkpoint`].
    pub fn step(&mut self, script: Option<Vec<u8>>) -> Result<()> {
        self.record(script)?;
        self.engine.advance(|simulation| simulation.step())
    }

    fn record(&mut self, script: Option<Vec<u8>>) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.writer.as_ref().map_or(Ok(()), Writer::check)?;
        let now = self.now();
        let Some(writer) = self.writer.as_mut().filter(|own| own.awaits(now)) else {
            return Ok(());
        };
        writer.keep_script(script);
        self.engine.with(|simulation| {
            let state = if writer.wants_state() { simulation.state() } else { Vec::new() };
            writer.push(simulation.recorded(), &state)
        })
    }

    /// Records the last step, once [`Self::is_done`], and puts the cache in its place. It gives one
    /// warning for each goal that some found no way to.
    pub fn finish(&mut self) -> Result<Vec<Error>> {
        self.record(None)?;
        self.writer.take().map_or(Ok(()), Writer::finish)?;
        Ok(self.engine.with(|simulation| simulation.warnings()))
    }

    /// Stops writing. An earlier cache stays whole, and what was written is left for resuming.
    pub fn abandon(&mut self) {
        self.writer = None;
    }

    /// Makes and logs a change that has been checked.
    fn commit(&mut self, change: Change) -> Result<()> {
        if !self.engine.apply(&change) {
            return Err(Error::new("this change does not fit the shot"));
        }
        let (now, shot) = (self.engine.now(), self.engine.shot());
        let logged = self.writer.as_mut().map_or(Ok(()), |writer| writer.log(now, &change, shot));
        logged.inspect_err(|error| (self.writer, self.failure) = (None, Some(error.clone())))
    }
}
