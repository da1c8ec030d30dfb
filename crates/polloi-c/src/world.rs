//! A simulation.

use std::path::Path;

use polloi::{Error, Job, Settings, Shot, ShotFile, SimulateOptions, Simulation};

use crate::handles::Handles;
use crate::outcome::{Outcome, PolloiStatus, guard, job};
use crate::pointers::{Array, Out, Text, Triple};

/// Frames a second, in a world that is made from a set.
const FPS: f64 = 24.0;

static WORLDS: Handles<Simulation> = Handles::new("world");

/// A shot that is being simulated.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PolloiWorld {
    /// Means nothing outside the library. 0 is no world.
    pub handle: u64,
}

/// A point, in the shot's units and axes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PolloiPoint {
    /// X, Y and Z.
    pub at: [f64; 3],
}

impl PolloiPoint {
    pub(crate) fn all(points: &[[f64; 3]]) -> Vec<Self> {
        points.iter().map(|&at| Self { at }).collect()
    }
}

impl PolloiWorld {
    pub(crate) fn get(self) -> Outcome<Simulation> {
        WORLDS.get(self.handle)
    }
}

fn start(
    (cache, threads, world): (Text, usize, Out<PolloiWorld>),
    shot: impl FnOnce(&mut Job) -> polloi::Result<Shot>,
) -> Outcome {
    let (give, cache, job) = (world.writer("world")?, cache.optional("cache")?, &mut job(threads)?);
    let (shot, options) = (shot(job)?, SimulateOptions::default());
    let simulation = Simulation::new(&shot, cache.map(Path::new), &options, None, job)?;
    give(PolloiWorld { handle: WORLDS.add(simulation) });
    Ok(())
}

/// Makes a world from a shot file or a Maya ASCII scene, at its first frame. Every step is written
/// to `cache`, unless that is null. With 0 `threads` it uses every core.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_world_open(
    shot: Text,
    cache: Text,
    threads: usize,
    world: Out<PolloiWorld>,
) -> PolloiStatus {
    guard(|| {
        let path = shot.path("shot")?;
        start((cache, threads, world), |job| Shot::read(path, None, job))
    })
}

/// The same from a set alone: a mesh file in metres with Y up. The shot lasts so many `seconds` at
/// 24 frames a second, has nobody in it, and has the agent type "walker".
#[unsafe(no_mangle)]
pub extern "C" fn polloi_world_from_set(
    mesh: Text,
    seconds: f64,
    cache: Text,
    threads: usize,
    world: Out<PolloiWorld>,
) -> PolloiStatus {
    guard(|| {
        if !(0.0..=86_400.0).contains(&seconds) {
            return Err(Error::new(format!("`seconds` is {seconds}"))
                .help("use up to a day")
                .into());
        }
        let mut file = ShotFile::default();
        file.settings.set("fps", FPS);
        file.settings.set("frames", [1.0, 1.0 + (seconds * FPS).ceil()]);
        file.settings.add("ground", Settings::new().with("mesh", mesh.get("mesh")?));
        file.settings.add("agent_type", Settings::new().with("name", "walker"));
        start((cache, threads, world), |job| file.resolve(job))
    })
}

/// Takes one step, and says whether the shot has more. A world with a cache stops at its end, and
/// one with none can go on.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_world_step(world: PolloiWorld, has_more: Out<bool>) -> PolloiStatus {
    guard(|| {
        has_more.writer("has_more")?(world.get()?.step()?);
        Ok(())
    })
}

/// The frame of this step, which may be between two.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_world_frame(world: PolloiWorld, frame: Out<f64>) -> PolloiStatus {
    guard(|| {
        frame.writer("frame")?(world.get()?.frame());
        Ok(())
    })
}

/// Where everybody is, in the order of their numbers. One who is not in the shot is at NaN.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_world_positions(
    world: PolloiWorld,
    points: Array<PolloiPoint>,
    capacity: usize,
    count: Out<usize>,
) -> PolloiStatus {
    guard(|| {
        points.fill("points", capacity, count, &PolloiPoint::all(&world.get()?.positions(None)?))
    })
}

/// Moves a shape over the coming step: its centre to `at`, and its turns to `rotate`, in degrees.
/// Either may be null, and is then left as it is.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_world_move_shape(
    world: PolloiWorld,
    name: Text,
    at: Triple,
    rotate: Triple,
) -> PolloiStatus {
    guard(|| Ok(world.get()?.move_shape(name.get("name")?, at.optional(), rotate.optional())?))
}

/// Simulates what is left of the shot, and puts the cache in its place. The world can still be
/// read, and must still be closed.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_world_finish(world: PolloiWorld) -> PolloiStatus {
    guard(|| Ok(world.get()?.finish(&mut job(1)?)?))
}

/// Frees a world and ends its threads. If it was not finished, an earlier cache is as it was.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_world_close(world: PolloiWorld) -> PolloiStatus {
    guard(|| WORLDS.take(world.handle).map(|simulation| simulation.abandon()))
}
