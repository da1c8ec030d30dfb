//! Steps of a battle of 25,000 in mid-fight, beside those of the same crowd with no brains.

use std::path::Path;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};

use polloi_cache::Writer;
use polloi_job::{Job, Silent};
use polloi_shot::Shot;
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

const AGENTS: usize = 25_000;
/// Steps before any is timed, and steps in one timing.
const LEAD_IN: usize = 150;
const STEPS: u32 = 10;
/// Turns that each crowd takes for the printed table.
const TURNS: usize = 21;
const STAGES: [&str; 9] =
    ["sense", "decide", "follow", "avoid", "advance", "act", "settle", "whole step", "with cache"];

/// Pairs of armies that start 8 m apart. With no brains they walk through each other.
fn shot(folder: &Path, fronts: usize, fights: bool) -> Shot {
    let mut text = String::from("frames = [1, 100000]\n[[agent_type]]\nname = \"soldier\"\n");
    text += if fights { "brain = \"fight\"\n" } else { "" };
    for (front, (team, side)) in
        (0..fronts).flat_map(|front| [("red", -1), ("blue", 1)].map(|army| (front, army)))
    {
        let (count, z) = (AGENTS / fronts / 2, 60 * front as i32 + 4 * side);
        text += &format!(
            "[[placement]]\ntype = \"soldier\"\nformation = \"staggered\"\ncount = {count}\n\
             columns = 250\nspacing = 1.3\njitter = 0.3\nat = [0, 0, {z}]\nheading = {}\n",
            90 + 90 * side
        );
        text += &match fights {
            true => format!("team = \"{team}\"\n"),
            false => format!("goal_offset = [0, 0, {}]\n", -100 * side),
        };
    }
    std::fs::write(folder.join("shot.toml"), text).unwrap();
    let job = &mut Job::new(None, Silent).unwrap();
    polloi_io::shot::read(&folder.join("shot.toml"), None, job).unwrap()
}

/// A simulation that is timed again and again from one moment.
struct Trial<'a> {
    simulation: Simulation<'a>,
    saved: Vec<u8>,
    writer: Writer,
}

impl<'a> Trial<'a> {
    fn new(shot: &'a Shot, cache: &Path) -> Self {
        let mut simulation = Simulation::new(shot, InstructionSet::best()).unwrap();
        (0..LEAD_IN).for_each(|_| simulation.step().unwrap());
        let (writer, _) = Writer::create(cache, shot, false).unwrap();
        Self { saved: simulation.state().concat(), simulation, writer }
    }

    /// The mean time of a step, alone and with writing it to the cache.
    fn steps(&mut self) -> [Duration; 2] {
        assert!(self.simulation.restore(&self.saved));
        let (began, mut stepping) = (Instant::now(), Duration::ZERO);
        for _ in 0..STEPS {
            let began = Instant::now();
            self.simulation.step().unwrap();
            stepping += began.elapsed();
            self.writer.push(self.simulation.recorded(), &self.simulation.state()).unwrap();
        }
        [stepping / STEPS, began.elapsed() / STEPS]
    }

    /// A time for each of [`STAGES`].
    fn stages(&mut self) -> Vec<Duration> {
        let whole = self.steps();
        let stages: [fn(&mut Simulation<'a>); 7] = [
            Simulation::sense,
            Simulation::decide,
            Simulation::follow,
            Simulation::avoid,
            Simulation::advance,
            Simulation::act,
            |simulation| simulation.settle().unwrap(),
        ];
        let time = |stage: fn(&mut Simulation<'a>)| {
            let began = Instant::now();
            stage(&mut self.simulation);
            began.elapsed()
        };
        stages.map(time).into_iter().chain(whole).collect()
    }
}

/// The two crowds take turns, so that whatever else the machine does slows both.
fn compare(shot: &Shot, trials: &mut [Trial; 2]) {
    let states = trials[1].simulation.recorded().states;
    for (name, state) in shot.behaviour.states.iter().zip(0..) {
        println!("{name:>12} {:6}", states.iter().filter(|&&own| own == state).count());
    }
    let turns = Vec::from_iter((0..TURNS).map(|_| trials.each_mut().map(Trial::stages)));
    println!("{:>12} {:>10} {:>10}", "median ms", "no brains", "battle");
    for (stage, name) in STAGES.iter().enumerate() {
        let [plain, battle] = [0, 1].map(|crowd| {
            let mut times = Vec::from_iter(turns.iter().map(|turn| turn[crowd][stage]));
            times.select_nth_unstable(TURNS / 2).1.as_secs_f64() * 1e3
        });
        print!("{name:>12} {plain:10.2} {battle:10.2}");
        match stage < STAGES.len() - 2 {
            true => println!(),
            false => println!("   {:.2} of the steps a second", plain / battle),
        }
    }
}

fn battle(criterion: &mut Criterion) {
    for (name, fronts) in [("one front", 1), ("ten fronts", 10)] {
        let folder = tempfile::tempdir().unwrap();
        let shots = [false, true].map(|fights| shot(folder.path(), fronts, fights));
        let mut trials = [0, 1]
            .map(|crowd| Trial::new(&shots[crowd], &folder.path().join(format!("{crowd}.polloi"))));
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(AGENTS as u64));
        for (name, trial) in ["no brains", "battle"].into_iter().zip(&mut trials) {
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|count| (0..count).map(|_| trial.steps()[0]).sum())
            });
        }
        group.finish();
        compare(&shots[1], &mut trials);
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = battle
}
criterion_main!(benches);
