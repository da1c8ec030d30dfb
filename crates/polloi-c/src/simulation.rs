//! A simulation.

use std::path::Path;

use polloi::{Error, Job, Settings, Shot, ShotFile, SimulateOptions, Simulation};

use crate::handles::Handles;
use crate::outcome::{Outcome, PolloiStatus, guard, job};
use crate::pointers::{Array, Out, Text, Triple};

/// Frames a second, in a simulation that is made from a mesh.
const FPS: f64 = 24.0;

static SIMULATIONS: Handles<Simulation> = Handles::new("simulation");

/// A shot that is being simulated.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PolloiSimulation {
    /// Means nothing outside the library. 0 is no simulation.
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

impl PolloiSimulation {
    pub(crate) fn get(self) -> Outcome<Simulation> {
        SIMULATIONS.get(self.handle)
    }
}

fn start(
    (cache, threads, simulation): (Text, usize, Out<PolloiSimulation>),
    shot: impl FnOnce(&mut Job) -> polloi::Result<Shot>,
) -> Outcome {
    let (give, cache, job) =
        (simulation.writer("simulation")?, cache.optional("cache")?, &mut job(threads)?);
    let (shot, options) = (shot(job)?, SimulateOptions::default());
    let simulation = Simulation::new(&shot, cache.map(Path::new), &options, None, job)?;
    give(PolloiSimulation { handle: SIMULATIONS.add(simulation) });
    Ok(())
}

/// Starts a shot file or a Maya ASCII scene, at its first frame. Every step is written to `cache`,
/// unless that is null. With 0 `threads` it uses every core.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_simulation_open(
    shot: Text,
    cache: Text,
    threads: usize,
    simulation: Out<PolloiSimulation>,
) -> PolloiStatus {
    guard(|| {
        let path = shot.path("shot")?;
        start((cache, threads, simulation), |job| Shot::read(path, None, job))
    })
}

/// The same from the ground alone: a mesh file in metres with Y up. The shot lasts so many
/// `seconds` at 24 frames a second, has nobody in it, and has the agent type "walker".
#[unsafe(no_mangle)]
pub extern "C" fn polloi_simulation_from_mesh(
    mesh: Text,
    seconds: f64,
    cache: Text,
    threads: usize,
    simulation: Out<PolloiSimulation>,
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
        start((cache, threads, simulation), |job| file.resolve(job))
    })
}

/// Takes one step, and says whether the shot has more. A simulation with a cache stops at its
/// end, and one with none can go on.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_simulation_step(
    simulation: PolloiSimulation,
    has_more: Out<bool>,
) -> PolloiStatus {
    guard(|| {
        has_more.writer("has_more")?(simulation.get()?.step()?);
        Ok(())
    })
}

/// The frame of this step, which may be between two.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_simulation_frame(
    simulation: PolloiSimulation,
    frame: Out<f64>,
) -> PolloiStatus {
    guard(|| {
        frame.writer("frame")?(simulation.get()?.frame());
        Ok(())
    })
}

/// Where everybody is, in the order of their numbers. One who is not in the shot is at NaN.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_simulation_positions(
    simulation: PolloiSimulation,
    points: Array<PolloiPoint>,
    capacity: usize,
    count: Out<usize>,
) -> PolloiStatus {
    guard(|| {
        points.fill(
            "points",
            capacity,
            count,
            &PolloiPoint::all(&simulation.get()?.positions(None)?),
        )
    })
}

/// Moves a shape over the coming step: its centre to `at`, and its turns to `rotate`, in degrees.
/// Either may be null, and is then left as it is.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_simulation_move_shape(
    simulation: PolloiSimulation,
    name: Text,
    at: Triple,
    rotate: Triple,
) -> PolloiStatus {
    guard(|| {
        Ok(simulation.get()?.move_shape(name.get("name")?, at.optional(), rotate.optional())?)
    })
}

/// Simulates what is left of the shot, and puts the cache in its place. The simulation can still
/// be read, and must still be closed.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_simulation_finish(simulation: PolloiSimulation) -> PolloiStatus {
    guard(|| Ok(simulation.get()?.finish(&mut job(1)?)?))
}

/// Frees a simulation and ends its threads. If it was not finished, an earlier cache is as it was.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_simulation_close(simulation: PolloiSimulation) -> PolloiStatus {
    guard(|| SIMULATIONS.take(simulation.handle).map(|simulation| simulation.abandon()))
}
