//! A shot that is simulated one step at a time.

mod agents;
mod script;

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use polloi_job::{Error, Job, Place, Pool, Result};
use polloi_sim::{Resumption, Stepper};
pub use script::{Call, Script};

use crate::{Shot, SimulateOptions};

const TASK: &str = "simulating";
/// The most steps of a simulation with no cache, after which the counts of strides could overflow.
const MOST_STEPS: i64 = 1_000_000;

/// A shot that is simulated one step at a time, and can be read and changed between the steps.
///
/// Lengths are in the shot's units and axes, and angles in degrees. With no changes its cache has
/// the bytes of [`Shot::simulate`]. Changes show in the cache from the step at which they are made,
/// and are logged there, so it can be explained as any other.
///
/// It is a handle: a clone is the same simulation, and any thread may use it.
///
/// ```no_run
/// use polloi::{Job, NewAgent, Shot, Silent, SimulateOptions, Simulation};
///
/// # fn main() -> polloi::Result<()> {
/// let job = &mut Job::new(None, Silent)?;
/// let shot = Shot::read("plaza/shot.toml".as_ref(), None, job)?;
/// let cache = Some("plaza.polloi".as_ref());
/// let simulation = Simulation::new(&shot, cache, &SimulateOptions::default(), None, job)?;
///
/// let stranger = simulation.add_agents("walker", &[NewAgent::at([2.0, 0.0, 5.0])])?.start;
/// while simulation.step()? && simulation.frame() < 100.0 {
///     let leader = simulation.positions(Some(&[0]))?;
///     simulation.set_goals(Some(&[stranger]), &leader)?;
/// }
/// simulation.remove_agents(&[stranger])?;
/// simulation.finish(job)
/// # }
/// ```
#[derive(Clone)]
pub struct Simulation(Arc<Shared>);

struct Shared {
    pool: Arc<Pool>,
    /// Never held while a script runs.
    run: Mutex<Run>,
    /// Held throughout a step, whether or not there is a script.
    script: Mutex<Scripted>,
}

type Scripted = Option<Box<dyn Script>>;

struct Run {
    stepper: Stepper<'static>,
    /// Why it can no longer be stepped or changed.
    ended: Option<&'static str>,
}

impl Simulation {
    /// Starts a shot, and simulates its preroll. It keeps the job's threads.
    ///
    /// With a `cache`, every step is written beside that path until [`Self::finish`]. A run that
    /// resumes starts at the step after its checkpoint. A shot that has Python needs a `script`.
    pub fn new(
        shot: &Shot,
        cache: Option<&Path>,
        options: &SimulateOptions,
        script: Option<Box<dyn Script>>,
        job: &mut Job,
    ) -> Result<Self> {
        if script.is_none() {
            polloi_sim::check_unscripted(&shot.0)?;
        }
        let (shot, engine) = (Cow::Owned(shot.0.clone()), options.for_the_engine()?);
        let pool = job.pool();
        let (stepper, resumed) = pool.run(|| Stepper::new(shot, cache, engine, pool.clone()))?;
        let note = stepper.note_on_resuming(resumed.is_some());
        let (run, script) = (Mutex::new(Run { stepper, ended: None }), Mutex::new(script));
        let simulation = Self(Arc::new(Shared { pool, run, script }));
        simulation.drive(|script| {
            match resumed.zip(cache) {
                Some((resumed, cache)) => simulation.resume(script, resumed, cache)?,
                None => simulation.hook(script, &[], |own| own.on_start(&simulation))?,
            }
            if options.resume {
                job.note(&note);
            }
            while simulation.lock().stepper.now() < 0 {
                simulation.report(job)?;
                simulation.advance(script)?;
            }
            Ok(())
        })?;
        Ok(simulation)
    }

    fn resume(&self, script: &mut Scripted, resumed: Resumption, cache: &Path) -> Result<()> {
        let refuse = |why: &str| {
            let error = Place::file(cache).error(format!("cannot resume: {why}"));
            Err(error.help("run again without `--resume`"))
        };
        match (script.as_mut(), resumed.script) {
            (Some(script), Some(state)) => script.restore(&state)?,
            (Some(_), None) => return refuse("the checkpoint does not have the script's state"),
            (None, Some(_)) => return refuse("the interrupted run had a script"),
            (None, None) => {}
        }
        self.take_step(script, None)
    }

    /// Takes one step, and gives whether the shot has more. One with a cache stops at its end, and
    /// one with none can go on past its last frame.
    ///
    /// After an error it cannot go on, and an earlier cache is as it was.
    pub fn step(&self) -> Result<bool> {
        self.drive(|script| {
            match self.read(|own| Ok((own.is_done() && own.has_cache(), own.now())))? {
                (true, _) => Ok(()),
                (_, MOST_STEPS..) => {
                    Err(Error::new(format!("a simulation has at most {MOST_STEPS} steps"))
                        .help("start another, or lengthen `step`"))
                }
                _ => self.advance(script),
            }
        })?;
        Ok(!self.is_done())
    }

    /// Simulates what is left of the shot, and puts the cache in its place. It can still be read.
    ///
    /// If the job's observer stops it, it can be stepped or finished later.
    pub fn finish(&self, job: &mut Job) -> Result<()> {
        while !self.is_done() {
            self.report(job)?;
            self.step()?;
        }
        self.report(job)?;
        self.drive(|script| {
            self.hook(script, &[], |own| own.on_end(self))?;
            let warnings = self.write_on_the_pool(|own| own.finish())?;
            warnings.iter().for_each(|warning| job.warn(warning));
            self.lock().ended = Some("it is finished");
            Ok(())
        })
    }

    /// Ends it with no new cache. What was written is left for a run that resumes, as it is when
    /// the last handle is dropped.
    pub fn abandon(&self) {
        self.end("it was abandoned");
        if let Ok(mut script) = self.0.script.try_lock() {
            *script = None;
        }
    }

    /// Whether it has passed the shot's last frame.
    pub fn is_done(&self) -> bool {
        self.lock().stepper.is_done()
    }

    /// The frame of this step, which may be between two.
    pub fn frame(&self) -> f64 {
        self.lock().stepper.frame()
    }

    /// Seconds since the first frame, which are negative in the preroll.
    pub fn time(&self) -> f64 {
        let run = self.lock();
        run.stepper.now() as f64 * run.stepper.shot().timing.step
    }

    /// How many numbers have been given, to those who are present or not. They count from 0.
    pub fn agent_count(&self) -> usize {
        self.lock().stepper.shot().agents.len()
    }

    /// The numbers of those who are in the shot.
    pub fn present(&self) -> Vec<usize> {
        self.read(|own| Ok(own.present())).unwrap_or_default()
    }

    /// Those of them who are of the placement, or else the agent type or the team, with a name.
    pub fn placed(&self, name: &str) -> Result<Vec<usize>> {
        self.read(|own| own.placed(name))
    }

    /// The number of the agent that a number, or an identity such as `north/12`, means.
    pub fn agent(&self, name: &str) -> Result<usize> {
        self.read(|own| own.shot().agent_named(name))
    }

    /// An agent's identity. Of those who are added like `north` from number 200 on, the first is
    /// `north@200/0`.
    pub fn identity(&self, agent: usize) -> Result<String> {
        self.read(|own| Ok(own.shot().identity(own.shot().agent_named(&agent.to_string())?)))
    }

    /// The variables of the shot's brains.
    pub fn variables(&self) -> Vec<String> {
        self.lock().stepper.shot().behaviour.variables.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Run> {
        self.0.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lock_unless_broken(&self) -> Result<MutexGuard<'_, Run>> {
        let error = |_| Error::new("the simulation was stopped by a fault in Polloi");
        self.0.run.lock().map_err(error)
    }

    fn read<T>(&self, read: impl FnOnce(&mut Stepper<'static>) -> Result<T>) -> Result<T> {
        read(&mut self.lock_unless_broken()?.stepper)
    }

    fn write<T>(&self, write: impl FnOnce(&mut Stepper<'static>) -> Result<T>) -> Result<T> {
        let mut run = self.lock_unless_broken()?;
        match run.ended {
            None => write(&mut run.stepper),
            Some(why) => Err(Error::new(format!("the simulation cannot go on: {why}"))
                .help("start another from the shot")),
        }
    }

    fn write_on_the_pool<T: Send>(
        &self,
        write: impl FnOnce(&mut Stepper<'static>) -> Result<T> + Send,
    ) -> Result<T> {
        self.write(|own| self.0.pool.run(|| write(own)))
    }

    fn end(&self, why: &'static str) {
        let mut run = self.lock();
        run.stepper.abandon();
        run.ended.get_or_insert(why);
    }

    fn report(&self, job: &mut Job) -> Result<()> {
        let [done, total] = self.lock().stepper.progress();
        job.progress(TASK, done.min(total), total)
    }

    /// Runs what only one caller may at a time. Its error ends the simulation.
    fn drive(&self, work: impl FnOnce(&mut Scripted) -> Result<()>) -> Result<()> {
        let mut script = self.0.script.try_lock().map_err(|fault| match fault {
            TryLockError::WouldBlock => Error::new("the simulation is in the middle of a step")
                .help("do not step or finish it from its own script, or from two threads"),
            TryLockError::Poisoned(_) => Error::new("the simulation was stopped by a panic"),
        })?;
        let outcome = self.write(|_| Ok(())).and_then(|()| work(&mut script));
        if outcome.is_err() {
            self.end("it was stopped by an error");
        }
        // A script may hold a handle, which would keep both for ever.
        if self.lock().ended.is_some() {
            *script = None;
        }
        outcome
    }

    /// Calls the script, if there is one. Its error is told the `rules` and the frame.
    fn hook(
        &self,
        script: &mut Scripted,
        rules: &[String],
        call: impl FnOnce(&mut dyn Script) -> Result<()>,
    ) -> Result<()> {
        script.as_deref_mut().map_or(Ok(()), |own| call(own as &mut dyn Script)).map_err(|error| {
            let frame = format!("on frame {}", self.frame().floor());
            let parts = Vec::from_iter(rules.iter().cloned().chain([frame]));
            error.at(&Place::named(&parts.join(", ")))
        })
    }

    fn advance(&self, script: &mut Scripted) -> Result<()> {
        let mut saved = None;
        if script.is_some() {
            for call in self.write(|own| Ok(own.questions()))? {
                self.hook(script, &call.rules, |own| {
                    let numbers = own.ask(self, &Call::of(&call))?;
                    self.write(|own| own.answer(&call, &numbers))
                })?;
            }
            if self.read(|own| Ok(own.wants_checkpoint()))? {
                self.hook(script, &[], |own| own.save().map(|state| saved = state))?;
            }
        }
        self.take_step(script, saved)
    }

    fn take_step(&self, script: &mut Scripted, saved: Option<Vec<u8>>) -> Result<()> {
        self.write_on_the_pool(|own| own.step(saved))?;
        if script.is_some() {
            for call in self.write(|own| Ok(own.calls()))? {
                self.hook(script, &call.rules, |own| own.act(self, &Call::of(&call)))?;
            }
        }
        self.hook(script, &[], |own| own.on_step(self))
    }
}
