//! Posing and checking whole crowds: how the time grows, and what a pose costs in each kind of shot.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use polloi::{Example, Job, Shot, Silent, SimulateOptions};
use polloi_check::Check;
use polloi_crowd::{BLOCK, Crowd};
use polloi_motion::State;
use rayon::prelude::*;

/// Agents and frames. The others have ten times as many of one as the first has.
const SIZES: [(usize, usize); 3] = [(1000, 24), (10_000, 24), (1000, 240)];
const EXAMPLES: [&str; 4] = ["avoidance", "battle", "station-ball", "evacuation"];
/// Turns that each shot takes.
const TURNS: usize = 7;

fn simulated(file: &Path, job: &mut Job) -> Crowd {
    let cache = file.with_extension("polloi");
    let shot = Shot::read(file, None, job).unwrap();
    shot.simulate(&cache, &SimulateOptions::default(), job).unwrap();
    Crowd::open(&cache).unwrap()
}

/// Walkers on the ground of the example `hills`, whose files are in `folder`.
fn marching(folder: &Path, (agents, frames): (usize, usize), job: &mut Job) -> Crowd {
    let text = format!(
        "frames = [1, {frames}]\n[[ground]]\nheight_map = \"hills.png\"\nsize = [576, 576]\n\
         relief = 26\n[[agent_type]]\nname = \"walker\"\nspeed = [1.1, 1.6]\n[[placement]]\n\
         type = \"walker\"\nformation = \"staggered\"\ncount = {agents}\ncolumns = 100\n\
         spacing = 1.5\nat = [0, 0, 0]\ngoal_offset = [0, 0, 100]\n"
    );
    let file = folder.join(format!("{agents}x{frames}.toml"));
    std::fs::write(&file, text).unwrap();
    simulated(&file, job)
}

/// Reads and poses everybody who is in the shot on every frame, and counts the poses.
fn pose(crowd: &Crowd) -> usize {
    let (agents, frames) =
        (Vec::from_iter(0..crowd.shot().agents.len()), crowd.shot().timing.frames());
    let block = |agents: &[usize]| {
        let actors = crowd.actors(agents, frames.clone()).unwrap();
        let poses = actors.par_iter().map(|actor| {
            let all = frames.clone().map(f64::from);
            let present = all.filter(|&frame| actor.root(frame).state != State::Absent);
            present.inspect(|&frame| drop(black_box(actor.pose(frame)))).count()
        });
        poses.sum::<usize>()
    };
    agents.par_chunks(BLOCK).map(block).sum()
}

/// The seconds that posing takes, and that checking does.
fn time(crowd: &Crowd, job: &mut Job) -> [f64; 2] {
    let began = Instant::now();
    job.run(|| pose(crowd));
    let posed = Instant::now();
    black_box(polloi_check::check(crowd, &Check::of(crowd), job).unwrap());
    [posed - began, posed.elapsed()].map(|own| own.as_secs_f64())
}

/// The medians of each. They take turns, so that whatever else the machine does slows them all.
fn medians(crowds: &[Crowd], job: &mut Job) -> Vec<[f64; 2]> {
    let mut turn = |_| Vec::from_iter(crowds.iter().map(|crowd| time(crowd, job)));
    let turns = Vec::from_iter((0..TURNS).map(&mut turn));
    let median = |crowd: usize, task: usize| {
        let mut times = Vec::from_iter(turns.iter().map(|turn| turn[crowd][task]));
        *times.select_nth_unstable_by(TURNS / 2, f64::total_cmp).1
    };
    (0..crowds.len()).map(|crowd| [0, 1].map(|task| median(crowd, task))).collect()
}

fn main() {
    let (folder, job) = (tempfile::tempdir().unwrap(), &mut Job::new(None, Silent).unwrap());
    let write =
        |name: &str| Example::named(name).unwrap().write(&folder.path().join(name)).unwrap();
    let hills = write("hills");
    let crowds = SIZES.map(|size| marching(hills.parent().unwrap(), size, job));
    let times = medians(&crowds, job);
    println!(
        "{:>7} {:>7} {:>9} {:>6} {:>9} {:>6}",
        "agents", "frames", "pose ms", "times", "check ms", "times"
    );
    for ((agents, frames), own) in SIZES.iter().zip(&times) {
        let [pose, check] = [0, 1]
            .map(|task| format!("{:9.1} {:6.1}", own[task] * 1e3, own[task] / times[0][task]));
        println!("{agents:7} {frames:7} {pose} {check}");
    }

    let (job, threads) = (&mut Job::new(Some(1), Silent).unwrap(), "on one thread");
    let crowds = EXAMPLES.map(|name| simulated(&write(name), job));
    println!("\n{threads:>14} {:>8} {:>9}", "pose µs", "check µs");
    for (name, crowd) in EXAMPLES.iter().zip(&crowds) {
        // The first poses find the walls, and fit the rag-doll.
        let poses = job.run(|| pose(crowd)) as f64;
        let [pose, check] = time(crowd, job).map(|seconds| seconds / poses * 1e6);
        println!("{name:>14} {pose:8.1} {check:9.1}");
    }
}
