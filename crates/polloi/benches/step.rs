//! Times the parts of `simulate` on a shot, for `cargo xtask bench step`. It prints a name and
//! seconds on each line.

use std::borrow::Cow;
use std::path::Path;
use std::time::Instant;

use polloi::{Job, Silent};
use polloi_cache::Writer;
use polloi_shot::Shot;
use polloi_sim::{Options, Simulation, Stepper};
use polloi_steer::{InstructionSet, Steering};
use rayon::prelude::*;

/// Sums of seconds by name, in the order in which they were first timed.
#[derive(Default)]
struct Clock(Vec<(&'static str, f64)>);

impl Clock {
    fn time<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let outcome = work();
        let seconds = began.elapsed().as_secs_f64();
        match self.0.iter_mut().find(|own| own.0 == name) {
            Some(own) => own.1 += seconds,
            None => self.0.push((name, seconds)),
        }
        outcome
    }

    fn print_over(&self, count: usize) {
        self.0.iter().for_each(|(name, seconds)| println!("{name}\t{}", seconds / count as f64));
    }
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let [what, shot] = &arguments[..] else {
        return eprintln!("usage: step phases|stages|serial SHOT; or run `cargo xtask bench step`");
    };
    let (mut job, mut clock) = (Job::new(None, Silent).unwrap(), Clock::default());
    let cache = &Path::new(shot).with_extension("polloi");
    let read = || polloi_io::shot::read(Path::new(shot), None, &mut job).unwrap();
    let shot = &clock.time("Reading and placing", read);
    match what.as_str() {
        "phases" => phases(shot, cache, &job, clock),
        "stages" => job.run(|| stages(shot, cache)),
        _ => serial(shot, cache, &job),
    }
}

fn start<'a>(shot: &'a Shot, cache: &Path, job: &Job) -> Stepper<'a> {
    let (options, pool) =
        (Options { instructions: InstructionSet::best(), resume: false }, job.pool());
    job.run(|| Stepper::new(Cow::Borrowed(shot), Some(cache), options, pool)).unwrap().0
}

/// What the command does.
fn phases(shot: &Shot, cache: &Path, job: &Job, mut clock: Clock) {
    let mut stepper = clock.time("Setting off", || start(shot, cache, job));
    while !stepper.is_done() {
        clock.time("Stepping", || job.run(|| stepper.step(None)).unwrap());
    }
    clock.time("Closing the cache", || job.run(move || stepper.finish()).unwrap());
    clock.print_over(1);
}

/// The stages that a crowd with no brains, shapes or routes goes through.
fn stages(shot: &Shot, cache: &Path) {
    let mut simulation = Simulation::new(shot, InstructionSet::best()).unwrap();
    let mut writer = Writer::create(cache, shot, false).unwrap().0;
    // The parts of `avoid` are timed on a second steering, which sees the same walkers.
    let mut steering = Steering::new(InstructionSet::best(), 0.1, 0.25, 1.4);
    let (mut clock, steps) = (Clock::default(), shot.timing.steps());
    for _ in 0..steps {
        clock.time("follow", || simulation.follow());
        clock.time("avoid", || simulation.avoid());
        clock.time("– sort", || steering.sort(simulation.walkers()));
        clock.time("– neighbours", || steering.find_neighbours());
        clock.time("– counterflow", || steering.measure_counterflow());
        clock.time("– propose", || steering.propose(&()));
        clock.time("– keep apart", || steering.keep_apart(&()));
        clock.time("advance", || simulation.advance());
        clock.time("act", || simulation.act());
        clock.time("cache", || writer.push(simulation.recorded(), &simulation.state()).unwrap());
    }
    writer.finish().unwrap();
    clock.print_over(steps);
}

/// Steps from a thread that is in no pool. It sleeps through every parallel loop, so the processor
/// time that it uses is the serial part, and what it takes to sleep and wake.
fn serial(shot: &Shot, cache: &Path, job: &Job) {
    let mut stepper = start(shot, cache, job);
    let empty_loop = || (0..2).into_par_iter().for_each(drop);
    let Some([idle, idle_sleeps, _]) = cost(|| (0..2000).for_each(|_| empty_loop())) else {
        return;
    };
    let all_steps = || {
        while !stepper.is_done() {
            stepper.step(None).unwrap();
        }
    };
    let Some([own, sleeps, all]) = cost(all_steps) else { return };
    let waking = idle / idle_sleeps * sleeps;
    println!("serial\t{}\nwhole\t{}", own - waking, all - waking);
    stepper.finish().unwrap();
}

/// This thread's seconds on a processor and its turns there, and then every thread's seconds.
fn cost(work: impl FnOnce()) -> Option<[f64; 3]> {
    let of_thread = |folder: &Path| {
        let text = std::fs::read_to_string(folder.join("schedstat")).ok()?;
        let mut figures = text.split_whitespace().map(|figure| figure.parse::<f64>().ok());
        Some([figures.next()?? / 1e9, figures.nth(1)??])
    };
    let so_far = || {
        let threads = std::fs::read_dir("/proc/self/task").ok()?.flatten();
        let all = threads.filter_map(|own| of_thread(&own.path())).map(|own| own[0]).sum();
        of_thread(Path::new("/proc/thread-self")).map(|[seconds, turns]| [seconds, turns, all])
    };
    let before = so_far()?;
    work();
    so_far().map(|after| std::array::from_fn(|at| after[at] - before[at]))
}
