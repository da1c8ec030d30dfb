//! What it costs to move a pin for 200 agents over 240 frames, in steps of 25,000 agents.

use std::time::Instant;

use polloi::{Job, Result, Shot, Silent, SimulateOptions, Simulation};
use polloi_crowd::{BLOCK, Crowd, Layer};
use polloi_shot::settings::Data;
use rayon::prelude::*;

const WALKERS: &str = "frames = [1, 240]\n[[agent_type]]\nname = \"walker\"\n";
const LARGE: &str = r#"
[[placement]]
type = "walker"
count = 25000
area = [[0, 0], [250, 0], [250, 200], [0, 200]]
goal_offset = [300, 0, 0]
"#;
const GROUP: &str = r#"
[[placement]]
name = "group"
type = "walker"
count = 200
area = [[0, 0], [20, 0], [20, 15], [0, 15]]
goal_offset = [0, 0, 30]
"#;
/// The group is dragged through these.
const STANDING: &str = r#"
[[placement]]
type = "walker"
count = 30
area = [[21, 5], [26, 5], [26, 25], [21, 25]]
"#;
/// The group is pressed against the wall at X = 23.
const WALLED: &str = "[[ground]]\npolygon = [[-5, -5], [23, -5], [23, 50], [-5, 50]]\n";
const CASES: [(&str, &str); 3] =
    [("in the open", ""), ("through 30 who stand", STANDING), ("against a wall", WALLED)];
const MOVES: usize = 40;

/// Milliseconds.
fn time(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let began = Instant::now();
    work().map(|()| began.elapsed().as_secs_f64() * 1e3)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Pins the group's leftmost agent `aside` metres from where it was, and makes every new gait.
fn drag(
    crowd: &mut Crowd,
    (agent, at): (usize, [f64; 3]),
    aside: f64,
    job: &mut Job,
) -> Result<()> {
    let mut layer = Layer::new("layer.toml".as_ref());
    let place = layer.written.place.clone();
    let value = |data| polloi_shot::settings::Value { data, place: place.clone() };
    let list = |all: &[f64]| Data::List(all.iter().map(|&own| value(Data::Number(own))).collect());
    let pin = [
        ("agent", Data::Number(agent as f64)),
        ("frame", Data::Number(120.0)),
        ("at", list(&[at[0] + aside, at[1], at[2]])),
    ];
    let pin = value(Data::Table(pin.map(|(key, data)| (key.into(), value(data))).into()));
    let placement = ("placement", Data::Text("group".into()));
    layer.add(
        "drag",
        vec![placement, ("pins", Data::List(vec![pin])), ("hold", list(&[1.0, 240.0]))],
    );
    *crowd = polloi_io::layer::apply(crowd, &[layer], job)?;
    let (group, steps) = (Vec::from_iter(0..200), 0..crowd.shot().timing.steps());
    let gait = |agents: &[usize]| crowd.tracks(agents, steps.clone()).map(drop);
    job.run(|| group.par_chunks(BLOCK).try_for_each(gait))
}

fn main() -> Result<()> {
    let (folder, job) = (tempfile::tempdir().unwrap(), &mut Job::new(None, Silent)?);
    let (path, cache) = (folder.path().join("shot.toml"), folder.path().join("crowd.polloi"));
    let start = |shot: String, cache: Option<&_>, job: &mut Job| {
        std::fs::write(&path, shot).unwrap();
        Simulation::new(
            &Shot::read(&path, None, job)?,
            cache,
            &SimulateOptions::default(),
            None,
            job,
        )
    };
    println!("{:>22} {:>12} {:>12} {:>12} {:>6}", "", "first solve", "a move", "a step", "steps");
    for (name, rest) in CASES {
        let small = start(format!("{WALKERS}{GROUP}{rest}"), Some(cache.as_path()), job)?;
        while !small.is_done() {
            small.step()?;
        }
        small.finish(job)?;
        let large = start(format!("{WALKERS}{LARGE}"), None, job)?;
        let mut crowd = Crowd::open(&cache)?;
        let actors = crowd.actors(&Vec::from_iter(0..200), 120..=120)?;
        let places =
            actors.iter().map(|own| (own.number, own.root(120.0).position + crowd.shot().origin));
        let (agent, at) = places.min_by(|a, b| a.1.x.total_cmp(&b.1.x)).unwrap();
        drop(actors);
        let first = time(|| drag(&mut crowd, (agent, at.into()), 2.0, job))?;
        // They take turns, so that whatever else the machine does slows them both.
        let (mut moves, mut steps) = (Vec::new(), Vec::new());
        for turn in 1..=MOVES {
            let aside = 2.0 + 2.0 * turn as f64 / MOVES as f64;
            moves.push(time(|| drag(&mut crowd, (agent, at.into()), aside, job))?);
            large.step()?;
            steps.push(time(|| large.step().map(drop))?);
        }
        let (moved, step) = (median(moves), median(steps));
        println!("{name:>22} {first:9.1} ms {moved:9.1} ms {step:9.1} ms {:6.1}", moved / step);
    }
    Ok(())
}
