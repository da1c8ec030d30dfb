//! What it adds to a step to read and write 25,000 agents, with the cache and its log written.

use std::time::Instant;

use polloi::{Job, Result, Shot, Silent, SimulateOptions, Simulation};

const SHOT: &str = r#"
frames = [1, 500]
[[agent_type]]
name = "walker"
RULES
[[placement]]
type = "walker"
count = 25000
area = [[0, 0], [250, 0], [250, 200], [0, 200]]
goal_offset = [300, 0, 0]
"#;
const RULES: &str = r#"rules = "remember heat = 0\nrule rest when heat > 1e6 then play idle""#;

type Hook = fn(&Simulation) -> Result<()>;

const HOOKS: [(&str, Hook); 6] = [
    ("nothing", |_| Ok(())),
    ("positions, unchanged", |own| own.set_positions(None, &own.positions(None)?)),
    ("positions to speeds", |own| {
        let positions = own.positions(None)?.into_iter();
        own.set_speeds(None, &Vec::from_iter(positions.map(|at| 1.0 + at[0] * 1e-3)))
    }),
    ("positions to a variable", |own| {
        let heat = Vec::from_iter(own.positions(None)?.into_iter().map(|at| at[0]));
        if own.variables().is_empty() { Ok(()) } else { own.set_variable("heat", None, &heat) }
    }),
    ("positions to goals", |own| {
        let mut points = own.positions(None)?;
        points.iter_mut().for_each(|at| at[0] += 100.0);
        own.set_goals(None, &points)
    }),
    ("positions, all moved", |own| {
        let mut points = own.positions(None)?;
        points.iter_mut().for_each(|at| at[2] += 0.01);
        own.set_positions(None, &points)
    }),
];

fn main() -> Result<()> {
    let (folder, job) = (tempfile::tempdir().unwrap(), &mut Job::new(None, Silent)?);
    let path = |name: &str| folder.path().join(name);
    for (title, rules) in [("with no brain", ""), ("with a brain", RULES)] {
        std::fs::write(path("shot.toml"), SHOT.replace("RULES", rules)).unwrap();
        let (shot, mut runs) = (Shot::read(&path("shot.toml"), None, job)?, Vec::new());
        for (name, _) in HOOKS {
            let options = SimulateOptions::default();
            runs.push((
                Simulation::new(&shot, Some(&path(name)), &options, None, job)?,
                Vec::new(),
            ));
        }
        // They take turns, so that whatever else the machine does slows them all.
        while !runs[0].0.is_done() {
            for ((simulation, times), (_, hook)) in runs.iter_mut().zip(HOOKS) {
                for _ in 0..10 {
                    let began = Instant::now();
                    hook(simulation)?;
                    simulation.step()?;
                    times.push(began.elapsed().as_secs_f64() * 1e3);
                }
            }
        }
        println!("{title:>24} {:>12} {:>7} {:>9}", "median step", "added", "cache");
        let mut plain = None;
        for ((simulation, mut times), (name, _)) in runs.into_iter().zip(HOOKS) {
            simulation.finish(job)?;
            times.sort_by(f64::total_cmp);
            let (time, bytes) = (times[times.len() / 2], path(name).metadata().unwrap().len());
            let added = 100.0 * (time / *plain.get_or_insert(time) - 1.0);
            println!("{name:>24} {time:9.2} ms {added:6.1}% {:6.1} MB", bytes as f64 / 1e6);
        }
    }
    Ok(())
}
