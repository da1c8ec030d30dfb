//! Caches and checkpoints that are changed at random, with their checksums made right again, give a
//! result or an error and never a panic.
//!
//! `POLLOI_FUZZ=0-9999` chooses the rounds. A round's number is its seed.

mod bytes;
mod checkpoints;
mod values;

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use polloi::{
    CheckOptions, Crowd, ExportOptions, Job, NewAgent, PreviewOptions, Result, Shot, Silent,
    SimulateOptions, Simulation, Viewpoint,
};
use polloi_crowd::{Cursor, Detail};
use polloi_maya::viewport::{Playback, Show};
use polloi_shot::{Purpose, Random};

use crate::keeping::pageant;
use crate::stage::{Stage, WALKER, area};
use crate::viewport::SHOW;

/// The choices of one round.
struct Dice(Random);

impl Dice {
    fn new(round: usize) -> Self {
        Self(Random::new(1, round, Purpose::Edit))
    }

    fn below(&mut self, count: usize) -> usize {
        (self.0.bits() % count.max(1) as u64) as usize
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }
}

fn rounds(usual: usize) -> RangeInclusive<usize> {
    let chosen = std::env::var("POLLOI_FUZZ").map(|own| polloi_crowd::range(&own).unwrap());
    chosen.unwrap_or(0..=usual - 1)
}

/// Plays every round, and lists those that panic.
fn play(rounds: RangeInclusive<usize>, mut round: impl FnMut(usize)) {
    let panics = |&number: &usize| catch_unwind(AssertUnwindSafe(|| round(number))).is_err();
    let failed = Vec::from_iter(rounds.filter(panics));
    assert!(failed.is_empty(), "rounds {failed:?}");
}

fn job() -> Job<'static> {
    Job::new(Some(1), Silent).unwrap()
}

/// Steps `shot.toml` into a cache that has every kind of record.
fn stepped(stage: &Stage, name: &str) {
    let (job, cache) = (&mut job(), stage.path(name));
    let shot = Shot::read(&stage.path("shot.toml"), None, job).unwrap();
    let own = Simulation::new(&shot, Some(&cache), &SimulateOptions::default(), None, job).unwrap();
    (0..9).for_each(|_| drop(own.step()));
    own.add_agents("walker", &[NewAgent::at([14.0, 0.0, 3.0])]).unwrap();
    own.set_positions(Some(&[0]), &[[12.0, 0.0, 1.0]]).unwrap();
    own.move_shape("ram", None, Some([0.0, 9.0, 0.0])).unwrap();
    while own.step().unwrap() {}
    own.finish(job).unwrap();
}

/// Caches that have every section and channel between them.
fn originals(stage: &Stage) -> Vec<(Vec<u8>, polloi_shot::Shot)> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    stage.write("walk.bvh", crate::motion::synthetic_walk());
    stage.write("hill.obj", "v -9 0 -9\nv -9 1 19\nv 29 2 19\nv 29 0 -9\nf 1 2 3 4\n");
    let rigged = "[[ground]]\nmesh = 'hill.obj'\n".to_owned() + WALKER + "character = 'walk.bvh'\n";
    let walkers = area("a", 2, 0, "goal_offset = [0, 0, 5]");
    stage.simulate(&format!("frames = [1, 12]\n{rigged}{walkers}"));
    stage.write("shot.toml", pageant("", 2, 0, "Glad").replace("[1, 170]", "[1, 70]"));
    stepped(stage, "stepped.polloi");
    let kept =
        ["ways", "brains", "falls"].map(|own| fixtures.join(format!("format-1-{own}.polloi")));
    let paths =
        kept.into_iter().chain(["crowd.polloi", "stepped.polloi"].map(|own| stage.path(own)));
    let read = |path: std::path::PathBuf| {
        let outset = polloi_cache::Cache::open(&path).unwrap().outset().into_owned();
        (std::fs::read(path).unwrap(), outset)
    };
    paths.map(read).collect()
}

/// Poses a cache in each way that there is, and makes one output of it.
fn use_up(stage: &Stage, dice: &mut Dice, job: &mut Job) -> Result<()> {
    let inner = polloi_crowd::Crowd::open(&stage.path("forged.polloi"))?;
    let (timing, agents) = (inner.shot().timing, Vec::from_iter(0..inner.shot().agents.len()));
    let frame = timing.first + dice.below((timing.last - timing.first) as usize + 1) as i32;
    inner.cache().changes().for_each(drop);
    for mut cursor in Cursor::all(&inner) {
        cursor.seek(&inner, frame.into(), Detail::Whole)?;
    }
    for actor in inner.actors(&agents, timing.frames())? {
        timing.frames().step_by(3).for_each(|at| drop(actor.joints(&actor.pose(at.into()))));
    }
    let crowd = Crowd::open(&stage.path("forged.polloi"))?;
    crowd.info(Some(frame))?.to_json();
    let (mut export, mut preview, mut check) =
        <(ExportOptions, PreviewOptions, CheckOptions)>::default();
    let frames = Some(frame..=timing.last.min(frame + 2));
    (export.frames, check.frames) = (frames.clone(), frames);
    (preview.frames, preview.size) = (Some(frame..=frame), Some([32, 32]));
    let uses =
        "a.ma a.usda a.glb a.bvh a.csv events.csv a.png map.png check cast explain layer maya";
    let (agent, chosen) = (dice.below(agents.len()), dice.pick(&Vec::from_iter(uses.split(' '))));
    println!("for {chosen}");
    match chosen {
        "maya" => {
            let show = Show { frame: frame.into(), ..SHOW };
            Playback::new(Arc::new(inner)).draw(&show, &job.pool()).map(drop)
        }
        "cast" => crowd.cast(&stage.path("cast.csv"), job).map(drop),
        "explain" => crowd.explain(agent, frame, job).map(drop),
        "check" => crowd.check(&check, job).map(drop),
        "layer" => {
            let layer = [stage.path("layer.toml")];
            let edited = Crowd::open_with_layers(&stage.path("forged.polloi"), &layer, job)?;
            edited.export(&stage.path("a.csv"), &export, job).map(drop)
        }
        "a.png" => crowd.preview(&stage.path("a.png"), &preview, job).map(drop),
        "map.png" => {
            (preview.viewpoint, preview.map, preview.routes) = (Viewpoint::Top, true, true);
            crowd.preview(&stage.path("a.png"), &preview, job).map(drop)
        }
        file => {
            export.events = file == "events.csv";
            export.agents = Some(vec![agent..=agent]).filter(|_| !file.ends_with("csv"));
            crowd.export(&stage.path(file), &export, job).map(drop)
        }
    }
}

#[test]
fn a_forged_cache_is_used_or_refused() {
    let (stage, job, mut tally) = (Stage::new(), &mut job(), [0, 0]);
    let originals = originals(&stage);
    stage.write("layer.toml", "retime = [{ delay = 3 }]\nmove = [{ by = [1, 0, 0] }]");
    play(rounds(45), |round| {
        let dice = &mut Dice::new(round);
        let (file, shot) = &originals[dice.below(originals.len())];
        let (forged, how) = match dice.below(3) {
            0 => bytes::forge(file, dice),
            _ => values::forge(file, shot, dice),
        };
        println!("round {round}: {how}");
        stage.write("forged.polloi", forged);
        tally[usize::from(use_up(&stage, dice, job).is_ok())] += 1;
    });
    println!("{} were refused, and {} used", tally[0], tally[1]);
    assert!(rounds(45).count() < 45 || !tally.contains(&0));
}
