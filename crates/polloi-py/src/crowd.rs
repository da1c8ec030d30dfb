//! An open cache.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use numpy::IntoPyArray;
use polloi::{CheckOptions, DensityOptions, ExportOptions, FlowOptions, PreviewOptions, Viewpoint};
use pyo3::prelude::*;

use crate::call::{Watcher, released};
use crate::simulation::Array;

/// The first and the last, or `None` for all.
type Frames = Option<(i32, i32)>;
type Size = Option<[u32; 2]>;
/// Positions, headings, the names of states, each state's place among those, and variables.
type Tracks<'py> =
    (Array<'py, f64>, Array<'py, f64>, Vec<String>, Array<'py, u32>, Vec<Array<'py, f32>>);
/// The joints' names, and the numbers of their positions and rotations.
type Poses<'py> = (Vec<String>, Array<'py, f64>, Array<'py, f32>);

/// For each event its kind, shape, joint and clip, and then its frame, time, agent, other agent or
/// -1, position, heading and strength.
type Events<'py> = (Vec<[String; 4]>, Array<'py, f64>);

#[pyclass(frozen, module = "polloi._polloi")]
pub struct Crowd(polloi::Crowd);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Export {
    frames: Frames,
    agents: Option<Vec<usize>>,
    nearest: Option<usize>,
    lod_pixels: f64,
    bodies: bool,
    joints: bool,
    variables: Vec<String>,
    events: bool,
    clip_frames: Option<u32>,
    sub_frames: u32,
    instancing: bool,
    cull: Option<f64>,
    part: Option<String>,
    look: Option<PathBuf>,
    deform: bool,
    ease_frames: u32,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Preview {
    frames: Frames,
    size: Size,
    top: bool,
    follow: Option<usize>,
    angle: f64,
    /// The map, the routes and the regions.
    show: [bool; 3],
    storey: Option<usize>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Flow {
    frames: Frames,
    size: Size,
    lines: Vec<(String, [[f64; 3]; 2])>,
    interval: Option<f64>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Check {
    frames: Frames,
    limits_file: Option<PathBuf>,
    limits: Vec<(String, f64)>,
    most: usize,
    files: Vec<PathBuf>,
    pictures: usize,
}

fn range(frames: Frames) -> Option<RangeInclusive<i32>> {
    frames.map(|(first, last)| first..=last)
}

#[pymethods]
impl Crowd {
    #[staticmethod]
    fn open(python: Python, cache: PathBuf, layers: Vec<PathBuf>, job: Watcher) -> PyResult<Self> {
        job.run(python, |job| polloi::Crowd::open_with_layers(&cache, &layers, job)).map(Self)
    }

    fn framed(
        &self,
        python: Python,
        cameras: Vec<PathBuf>,
        frame_offset: i32,
        job: Watcher,
    ) -> PyResult<Self> {
        let mut framing = polloi::Framing::default();
        (framing.cameras, framing.frame_offset) = (cameras, frame_offset);
        job.run(python, |job| self.0.clone().framed(&framing, job)).map(Self)
    }

    fn with_handles(
        &self,
        python: Python,
        frames: Frames,
        handles: u32,
        job: Watcher,
    ) -> PyResult<(i32, i32)> {
        job.run(python, |job| Ok(self.0.with_handles(range(frames), handles, job)?.into_inner()))
    }

    /// How many agents, the first and last frames, the frame rate, and the variables.
    fn facts(&self) -> (usize, (i32, i32), f64, Vec<String>) {
        let own = &self.0;
        (own.agent_count(), own.frames().into_inner(), own.fps(), own.variables().to_vec())
    }

    fn agent(&self, python: Python, name: &str) -> PyResult<usize> {
        released(python, || self.0.agent(name))
    }

    fn placed(&self, python: Python, name: &str) -> PyResult<Vec<usize>> {
        released(python, || self.0.placed(name))
    }

    fn identity(&self, python: Python, agent: usize) -> PyResult<String> {
        released(python, || self.0.identity(agent))
    }

    fn tracks<'py>(
        &self,
        python: Python<'py>,
        agents: Vec<usize>,
        frames: Vec<f64>,
        variables: Vec<String>,
        job: Watcher,
    ) -> PyResult<Tracks<'py>> {
        let variables: Vec<&str> = variables.iter().map(String::as_str).collect();
        let (mut names, mut places) = (Vec::new(), BTreeMap::new());
        let (tracks, states) = job.run(python, |job| {
            let tracks = self.0.tracks(&agents, &frames, &variables, job)?;
            let mut states: Vec<u32> = Vec::with_capacity(tracks.states.len());
            for &state in &tracks.states {
                states.push(*places.entry(state).or_insert_with(|| {
                    names.push(state.unwrap_or_default().to_owned());
                    names.len() as u32 - 1
                }));
            }
            Ok((tracks, states))
        })?;
        Ok((
            tracks.positions.into_flattened().into_pyarray(python),
            tracks.headings.into_pyarray(python),
            names,
            states.into_pyarray(python),
            tracks.variables.into_iter().map(|own| own.into_pyarray(python)).collect(),
        ))
    }

    fn poses<'py>(
        &self,
        python: Python<'py>,
        agents: Vec<usize>,
        frames: Vec<f64>,
        job: Watcher,
    ) -> PyResult<Poses<'py>> {
        let poses = job.run(python, |job| self.0.poses(&agents, &frames, job))?;
        Ok((
            poses.joints.into_iter().map(String::from).collect(),
            poses.positions.into_flattened().into_pyarray(python),
            poses.rotations.into_flattened().into_pyarray(python),
        ))
    }

    fn with_character(
        &self,
        python: Python,
        file: PathBuf,
        who: Option<String>,
        job: Watcher,
    ) -> PyResult<Self> {
        job.run(python, |job| self.0.with_character(&file, who.as_deref(), job)).map(Self)
    }

    fn events<'py>(
        &self,
        python: Python<'py>,
        agents: Option<Vec<usize>>,
        frames: Frames,
        job: Watcher,
    ) -> PyResult<Events<'py>> {
        let events = job.run(python, |job| self.0.events(agents.as_deref(), range(frames), job))?;
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        for own in events {
            let ([x, y, z], other) = (own.position, own.other.map_or(-1.0, |own| own as f64));
            words.push(
                [own.kind.name(), own.shape.unwrap_or_default(), own.joint, own.clip]
                    .map(String::from),
            );
            numbers.extend([
                own.frame,
                own.time,
                own.agent as f64,
                other,
                x,
                y,
                z,
                own.heading,
                own.strength,
            ]);
        }
        Ok((words, numbers.into_pyarray(python)))
    }

    fn export(
        &self,
        python: Python,
        file: PathBuf,
        wishes: Export,
        job: Watcher,
    ) -> PyResult<usize> {
        let mut options = ExportOptions::default();
        (options.frames, options.nearest) = (range(wishes.frames), wishes.nearest);
        options.agents = wishes.agents.map(|all| all.into_iter().map(|own| own..=own).collect());
        (options.lod_pixels, options.bodies) = (wishes.lod_pixels, wishes.bodies);
        (options.joints, options.variables) = (wishes.joints, wishes.variables);
        (options.events, options.usd.look) = (wishes.events, wishes.look);
        (options.usd.deform, options.usd.ease_frames) = (wishes.deform, wishes.ease_frames);
        (options.usd.clip_frames, options.usd.sub_frames) = (wishes.clip_frames, wishes.sub_frames);
        (options.usd.instancing, options.usd.cull) = (wishes.instancing, wishes.cull);
        job.run(python, |job| {
            let part =
                wishes.part.map(|part| part.parse::<polloi::UsdPart>().map_err(polloi::Error::new));
            options.usd.part = part.transpose()?;
            Ok(self.0.export(&file, &options, job)?.agents)
        })
    }

    fn preview(
        &self,
        python: Python,
        file: PathBuf,
        wishes: Preview,
        job: Watcher,
    ) -> PyResult<Vec<PathBuf>> {
        let mut options = PreviewOptions::default();
        (options.frames, options.size) = (range(wishes.frames), wishes.size);
        [options.map, options.routes, options.regions] = wishes.show;
        options.storey = wishes.storey;
        options.viewpoint = match wishes.follow {
            Some(agent) => Viewpoint::Follow { agent, angle: wishes.angle },
            None if wishes.top => Viewpoint::Top,
            None => Viewpoint::Camera,
        };
        job.run(python, |job| self.0.preview(&file, &options, job))
    }

    fn render(
        &self,
        python: Python,
        file: PathBuf,
        wishes: crate::farm::Render,
        job: Watcher,
    ) -> PyResult<Vec<PathBuf>> {
        job.run(python, |job| self.0.render(&file, &wishes.options(), job))
    }

    fn plot_density(
        &self,
        python: Python,
        file: PathBuf,
        frames: Frames,
        size: Size,
        cell: Option<f64>,
        job: Watcher,
    ) -> PyResult<()> {
        let mut options = DensityOptions::default();
        (options.frames, options.size, options.cell) = (range(frames), size, cell);
        job.run(python, |job| self.0.plot_density(&file, &options, job))
    }

    fn plot_flow(&self, python: Python, file: PathBuf, wishes: Flow, job: Watcher) -> PyResult<()> {
        let mut options = FlowOptions::default();
        (options.frames, options.size) = (range(wishes.frames), wishes.size);
        (options.lines, options.interval) = (wishes.lines, wishes.interval);
        job.run(python, |job| self.0.plot_flow(&file, &options, job))
    }

    /// The look-alike pairs before and after.
    fn cast(&self, python: Python, file: PathBuf, job: Watcher) -> PyResult<(u64, u64)> {
        job.run(python, |job| self.0.cast(&file, job).map(|own| (own.before, own.after)))
    }

    /// As text and as JSON.
    fn check(&self, python: Python, wishes: Check, job: Watcher) -> PyResult<(String, String)> {
        let mut options = CheckOptions::default();
        (options.frames, options.most) = (range(wishes.frames), wishes.most);
        (options.limits_file, options.limits) = (wishes.limits_file, wishes.limits);
        (options.files, options.pictures) = (wishes.files, wishes.pictures);
        job.run(python, |job| {
            self.0.check(&options, job).map(|own| (own.to_string(), own.to_json()))
        })
    }

    /// As text and as JSON.
    fn explain(
        &self,
        python: Python,
        agent: usize,
        frame: i32,
        job: Watcher,
    ) -> PyResult<(String, String)> {
        job.run(python, |job| {
            self.0.explain(agent, frame, job).map(|own| (own.to_string(), own.to_json()))
        })
    }
}
