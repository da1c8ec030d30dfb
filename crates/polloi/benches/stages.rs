//! Each stage of a step, and each output, on two blocks of walkers who have just met.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use polloi::{ExportOptions, Job, PreviewOptions, Silent};
use polloi_shot::Shot;
use polloi_sim::{Options, Simulation};
use polloi_steer::{InstructionSet, Steering};

const AGENTS: u64 = 25_000;
const SHOT: &str = r#"
frames = [1, 120]
preroll = 6
agent_type = [{ name = "walker" }]
placement = [
    { type = "walker", formation = "grid", count = 12500, jitter = 0.1, at = [0, 0, 2.5], goal_offset = [0, 0, -116] },
    { type = "walker", formation = "grid", count = 12500, jitter = 0.1, at = [0, 0, -2.5], goal_offset = [0, 0, 116] },
]
camera = { at = [70, 6, 0], look_at = [0, 0, 0] }
"#;

fn shot(folder: &Path, job: &mut Job) -> Shot {
    std::fs::write(folder.join("shot.toml"), SHOT).unwrap();
    polloi_io::shot::read(&folder.join("shot.toml"), None, job).unwrap()
}

fn step(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let shot = shot(folder.path(), &mut Job::new(None, Silent).unwrap());
    let mut simulation = Simulation::new(&shot, InstructionSet::best()).unwrap();
    (0..shot.timing.preroll).for_each(|_| simulation.step().unwrap());
    let (saved, walkers) = (simulation.state().concat(), simulation.walkers().to_vec());
    let mut group = criterion.benchmark_group("step");
    group.throughput(Throughput::Elements(AGENTS));

    let stages = [Simulation::follow, Simulation::avoid, Simulation::advance, Simulation::act];
    for (index, name) in ["follow", "avoid", "advance", "act"].into_iter().enumerate() {
        let mut once = || {
            assert!(simulation.restore(&saved));
            stages[..index].iter().for_each(|stage| stage(&mut simulation));
            let began = Instant::now();
            stages[index](&mut simulation);
            began.elapsed()
        };
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|count| (0..count).map(|_| once()).sum())
        });
    }

    let mut steering = Steering::new(InstructionSet::best(), 0.1, 0.25, 1.4);
    steering.steer(&walkers, &());
    group.bench_function("avoid/sort", |bencher| bencher.iter(|| steering.sort(&walkers)));
    group.bench_function("avoid/neighbours", |bencher| bencher.iter(|| steering.find_neighbours()));
    group.bench_function("avoid/counterflow", |bencher| {
        bencher.iter(|| steering.measure_counterflow())
    });
    group.bench_function("avoid/propose", |bencher| bencher.iter(|| steering.propose(&())));
    group.bench_function("avoid/keep_apart", |bencher| bencher.iter(|| steering.keep_apart(&())));

    group.sample_size(10).bench_function("cache", |bencher| {
        bencher.iter_custom(|count| {
            assert!(simulation.restore(&saved));
            let (mut writer, _) =
                polloi_cache::Writer::create(&folder.path().join("a.polloi"), &shot, false)
                    .unwrap();
            let mut once = || {
                simulation.step().unwrap();
                let began = Instant::now();
                writer.push(simulation.recorded(), &simulation.state()).unwrap();
                began.elapsed()
            };
            (0..count).map(|_| once()).sum()
        });
    });
}

fn output(criterion: &mut Criterion) {
    let (folder, job) = (tempfile::tempdir().unwrap(), &mut Job::new(None, Silent).unwrap());
    let cache = folder.path().join("crowd.polloi");
    let options = Options { instructions: InstructionSet::best(), resume: false };
    polloi_sim::simulate(&shot(folder.path(), job), &cache, options, job).unwrap();
    let mut group = criterion.benchmark_group("output");
    group.sample_size(10);

    let (crowd, agents) = (polloi_crowd::Crowd::open(&cache).unwrap(), Vec::from_iter(0..1000));
    let actors = crowd.actors(&agents, 60..=61).unwrap();
    group.bench_function("pose 1000", |bencher| {
        bencher.iter(|| actors.iter().for_each(|actor| drop(black_box(actor.pose(60.5)))))
    });

    let (crowd, mut options) = (polloi::Crowd::open(&cache).unwrap(), ExportOptions::default());
    options.agents = Some(vec![0..=199]);
    for suffix in ["ma", "usda", "csv"] {
        let file = folder.path().join("crowd").with_extension(suffix);
        group.bench_function(format!("{suffix} 200"), |bencher| {
            bencher.iter(|| crowd.export(&file, &options, job).unwrap())
        });
    }
    let picture = folder.path().join("crowd.png");
    group.bench_function("png", |bencher| {
        bencher.iter(|| crowd.preview(&picture, &PreviewOptions::default(), job).unwrap())
    });
}

criterion_group! {
    name = stages;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = step, output
}
criterion_main!(stages);
