//! Edit layers: what each edit does, that feet stay planted under it, and that nobody else changes.

mod files;
mod kinds;
mod misses;

use glam::DVec3;
use polloi_crowd::{Actor, Crowd, Cursor, Detail};
use polloi_job::{Job, Silent};
use polloi_motion::{Glance, State};

use crate::stage::Stage;

const FPS: f64 = 24.0;
/// Six who walk along +Z for 6 s, and two who stand.
const WALKERS: &str = r#"
frames = [1, 145]
agent_type = [{ name = "walker", speed = 1.3 }]
[[placement]]
name = "north"
type = "walker"
count = 6
formation = "grid"
at = [0, 0, 0]
columns = 6
spacing = 2
goal_offset = [0, 0, 30]
[[placement]]
name = "idlers"
type = "walker"
count = 2
formation = "grid"
at = [20, 0, 0]
spacing = 2
"#;

/// `crowd.polloi`, alone and with this as `layer.toml`.
fn layered(stage: &Stage, layer: &str) -> [Crowd; 2] {
    stage.write("layer.toml", layer);
    let (plain, job) = (Crowd::open(&stage.path("crowd.polloi")).unwrap(), &mut job());
    let layers = [polloi_io::layer::read(&stage.path("layer.toml")).unwrap()];
    let edited =
        polloi_io::layer::apply(&plain, &layers, job).unwrap_or_else(|own| panic!("{own}"));
    assert_cursors_agree(&edited);
    [plain, edited]
}

fn job() -> Job<'static> {
    Job::new(Some(1), Silent).unwrap()
}

fn actor(crowd: &Crowd, agent: usize) -> Actor<'_> {
    crowd.actors(&[agent], crowd.shot().timing.frames()).unwrap().remove(0)
}

/// Where an agent's root is in the world.
fn root(crowd: &Crowd, agent: usize, frame: i32) -> DVec3 {
    actor(crowd, agent).root(frame.into()).position + crowd.shot().origin
}

/// An agent's joints in the world, on each frame.
fn film(crowd: &Crowd, agent: usize) -> Vec<Vec<DVec3>> {
    let (actor, origin) = (actor(crowd, agent), crowd.shot().origin);
    let joints = |frame: i32| actor.joints(&actor.pose(frame.into()));
    let frames = crowd.shot().timing.frames();
    frames.map(|frame| joints(frame).iter().map(|own| own + origin).collect()).collect()
}

/// The greatest distance between a joint of one film, put elsewhere, and that of another.
fn apart(one: &[Vec<DVec3>], put: impl Fn(DVec3) -> DVec3, other: &[Vec<DVec3>]) -> f64 {
    let pairs = one.iter().flatten().zip(other.iter().flatten());
    pairs.map(|(&one, &other)| put(one).distance(other)).fold(0.0, f64::max)
}

/// The viewport reads through cursors and a farm reads a frame alone. Both must see the same.
fn assert_cursors_agree(crowd: &Crowd) {
    let (timing, mut cursors) = (crowd.shot().timing, Cursor::all(crowd));
    let actors = crowd.actors(&Vec::from_iter(0..crowd.shot().agents.len()), timing.frames());
    for frame in [timing.last, timing.first, (timing.first + timing.last) / 2] {
        cursors[0].seek(crowd, frame.into(), Detail::Whole).unwrap();
        for actor in actors.as_ref().unwrap() {
            let (pose, lane) = (actor.pose(frame.into()), cursors[0].lane(actor.number));
            let glance = Glance::at(&lane, timing.step, timing.seconds(frame.into()));
            assert_eq!(glance.root.state, pose.root.state);
            if pose.root.state != State::Absent {
                let alone = crowd.actors(&[actor.number], frame..=frame).unwrap().remove(0);
                let played = crowd.actor_at(&cursors[0], actor.number, frame.into());
                assert_eq!(alone.pose(frame.into()), pose, "{} on {frame}", actor.number);
                assert_eq!(played.pose(frame.into()), pose, "{} on {frame}", actor.number);
            }
        }
    }
}

/// That no foot slides, none is in the ground, and no joint pops, by the default limits.
fn assert_planted(crowd: &Crowd) {
    let found = polloi_check::check(crowd, &polloi_check::Check::of(crowd), &mut job()).unwrap();
    let faults =
        found.faults.iter().filter(|own| ["slide", "pop", "ground"].contains(&own.kind.name()));
    let faults =
        Vec::from_iter(faults.map(|own| (own.agent, own.frame, own.describe(crowd.shot()))));
    assert!(faults.is_empty(), "{faults:#?}");
}
