//! An open cache, and what can be made from it.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use polloi_crowd::{Actor, Bake, Selection};
use polloi_io::tracks::Rows;
use polloi_job::{Error, Job, Result};
use polloi_motion::State;
use polloi_preview::Shown;
use polloi_usd::UsdOptions;

use crate::Explanation;

/// An open cache.
#[derive(Clone)]
pub struct Crowd(pub(crate) polloi_crowd::Crowd);

/// One joint of a posed agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint<'a> {
    /// Its name in the character.
    pub name: &'a str,
    /// Where it is, in the shot's units and axes.
    pub position: [f64; 3],
}

/// What to export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExportOptions {
    /// `None` is every frame.
    pub frames: Option<RangeInclusive<i32>>,
    /// Agents' numbers. `None` is everybody.
    pub agents: Option<Vec<RangeInclusive<usize>>>,
    /// Of those agents, only this many who come nearest to each camera.
    pub nearest: Option<usize>,
    /// The most that any joint may be off on screen, in `.ma`, `.usda` and `.glb`. 0 keeps
    /// every frame.
    pub lod_pixels: f64,
    /// Whether `.ma`, `.usda` and `.glb` have meshes as well as joints.
    pub bodies: bool,
    /// Whether `.csv` has a row for each joint, and not for each agent.
    pub joints: bool,
    /// The brains' variables for which `.csv` has columns, and which USD's instancers have even if
    /// they change. They are named in any case.
    pub variables: Vec<String>,
    /// Whether `.csv` has a row for each footfall, blow, impact, death and fall instead.
    pub events: bool,
    /// What only `.usda` has.
    pub usd: UsdOptions,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            frames: None,
            agents: None,
            nearest: None,
            lod_pixels: 1.0,
            bodies: true,
            joints: false,
            variables: Vec::new(),
            events: false,
            usd: UsdOptions::default(),
        }
    }
}

/// What an export holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// How many agents.
    pub agents: usize,
    /// For Maya keys, how many there are at each distance from the camera.
    pub keys: Vec<KeyBand>,
    /// False for a part of a USD stage in whose frames no clip starts.
    pub(crate) is_written: bool,
}

/// The keys of the agents whose nearest approach to the camera is in one range.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyBand {
    /// The range.
    pub metres: Range<f64>,
    /// How many agents.
    pub agents: usize,
    /// Their keys, all together.
    pub keys: u64,
}

/// Where a preview is seen from.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Viewpoint {
    /// Each of the crowd's cameras.
    #[default]
    Camera,
    /// Straight above.
    Top,
    /// Close to one agent.
    Follow {
        /// Its number.
        agent: usize,
        /// In degrees: 0 sees its front, and 90 its left side.
        angle: f64,
    },
}

/// What to draw.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PreviewOptions {
    /// Where from.
    pub viewpoint: Viewpoint,
    /// `None` is the middle frame for a picture, and all for a movie. A picture of several frames
    /// is a contact sheet.
    pub frames: Option<RangeInclusive<i32>>,
    /// The width and height of a frame in pixels.
    pub size: Option<[u32; 2]>,
    /// Whether to draw the corridor map.
    pub map: bool,
    /// Whether to draw agents' routes, for which the shot is simulated again.
    pub routes: bool,
    /// Whether to draw the regions.
    pub regions: bool,
    /// The highest storey to draw, counted from 0. `None` draws all.
    pub storey: Option<usize>,
}

impl Crowd {
    /// Opens a cache.
    pub fn open(path: &Path) -> Result<Self> {
        polloi_crowd::Crowd::open(path).map(Self)
    }

    /// How many agents it has. They are numbered from 0.
    pub fn agent_count(&self) -> usize {
        self.0.shot().agents.len()
    }

    /// Its frames.
    pub fn frames(&self) -> RangeInclusive<i32> {
        self.0.shot().timing.frames()
    }

    /// The number of the agent that a number, or an identity such as `north/12`, means.
    pub fn agent(&self, name: &str) -> Result<usize> {
        self.0.shot().agent_named(name)
    }

    /// The numbers of all who are of the placement, or else the agent type or the team, with a name.
    pub fn placed(&self, name: &str) -> Result<Vec<usize>> {
        self.0.shot().placed(name, (0..self.agent_count()).collect())
    }

    /// What an agent is doing on a frame, or `None` if it is not in the shot then: its brain's
    /// state, or else the action that plays, or else `idle`, `walk` or `run`.
    pub fn state(&self, agent: usize, frame: i32) -> Result<Option<&str>> {
        let actor = self.actor(agent, frame.into())?;
        let (root, conduct) =
            (actor.root(frame.into()), self.0.conduct(&[agent], frame..=frame, &[])?);
        Ok((root.state != State::Absent).then(|| conduct.state(0, frame.into(), &actor, &root)))
    }

    /// One of an agent's variables on a frame, or `None` if it is not in the shot then.
    pub fn variable(&self, agent: usize, frame: i32, name: &str) -> Result<Option<f32>> {
        let root = self.actor(agent, frame.into())?.root(frame.into());
        let conduct = self.0.conduct(&[agent], frame..=frame, &[self.0.variable_named(name)?])?;
        Ok(conduct.variables(0, frame.into()).next().filter(|_| root.state != State::Absent))
    }

    /// Why an agent did what it did on a frame. It simulates the shot again as far as that.
    pub fn explain(&self, agent: usize, frame: i32, job: &mut Job) -> Result<Explanation> {
        polloi_sim::explain(self.0.cache(), agent, frame.saturating_sub(self.0.frame_offset()), job)
            .map(Explanation)
    }

    fn actor(&self, agent: usize, frame: f64) -> Result<Actor<'_>> {
        if !frame.is_finite() {
            return Err(Error::new(format!("there is no frame {frame}")));
        }
        let frames = frame.floor() as i32..=frame.ceil() as i32;
        let frames = Selection::new(&self.0, Some(&[agent..=agent]), Some(frames))?.frames;
        Ok(self.0.actors(&[agent], frames)?.remove(0))
    }

    /// An agent's joints on a frame or sub-frame, or `None` if it is not in the shot then.
    pub fn joints(&self, agent: usize, frame: f64) -> Result<Option<Vec<Joint<'_>>>> {
        let (shot, actor) = (self.0.shot(), self.actor(agent, frame)?);
        let pose = actor.pose(frame);
        let names = actor.character().skeleton.joints.iter().map(|joint| joint.name.as_str());
        let points = actor
            .joints(&pose)
            .into_iter()
            .map(|point| shot.space.point_out(point + shot.origin).into());
        Ok((pose.root.state != State::Absent)
            .then(|| names.zip(points).map(|(name, position)| Joint { name, position }).collect()))
    }

    /// Writes Maya keys (`.ma`), USD (`.usda`), glTF (`.glb`), one agent's motion (`.bvh`), a
    /// table (`.csv`) or trajectories for PedPy (`.txt`), by the path's suffix.
    pub fn export(&self, path: &Path, options: &ExportOptions, job: &mut Job) -> Result<Exported> {
        let suffix = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !["ma", "usda", "glb", "bvh", "csv", "txt"].contains(&suffix.as_str()) {
            return Err(Error::new(format!("cannot export to {}", path.display()))
                .help("end the name in `.ma`, `.usda`, `.glb`, `.bvh`, `.csv` or `.txt`"));
        }
        if options.joints && suffix != "csv" {
            return Err(Error::new(format!("{} cannot have a row for each joint", path.display()))
                .help("end the name in `.csv`, or leave out `--joints`"));
        }
        if !options.variables.is_empty() && (options.joints || !["csv", "usda"].contains(&&*suffix))
        {
            let error = Error::new(format!("{} cannot have variables", path.display()));
            return Err(error.help(
                "they are columns of a `.csv` without `--joints`, or primvars of a `.usda`",
            ));
        }
        if options.events && (suffix != "csv" || options.joints || !options.variables.is_empty()) {
            let error = Error::new(format!("{} cannot have events", path.display()));
            return Err(error.help("they are a `.csv` of their own, without joints or variables"));
        }
        if options.usd != UsdOptions::default() && suffix != "usda" {
            let error = Error::new(format!("{} cannot have the options of USD", path.display()));
            return Err(error.help("clips, parts, sub-frames, instancing, culling, looks and deformed meshes need `.usda`"));
        }
        if !(0.0..=1e4).contains(&options.lod_pixels) {
            return Err(Error::new(format!(
                "the level of detail is {} pixels",
                options.lod_pixels
            ))
            .help("use from 0 to 10000"));
        }
        self.0.warn_if_partial(job);
        let mut selection =
            Selection::new(&self.0, options.agents.as_deref(), options.frames.clone())?;
        if let Some(count) = options.nearest {
            job.run(|| selection.keep_nearest(&self.0, count, self.0.cameras()))?;
        }
        let mut exported =
            Exported { agents: selection.agents.len(), keys: Vec::new(), is_written: true };
        let bake = Bake { selection, lod_pixels: options.lod_pixels, bodies: options.bodies };
        match suffix.as_str() {
            "ma" => {
                let bands = polloi_maya::export(&self.0, &bake, path, job)?.by_distance.into_iter();
                exported.keys = bands
                    .map(|band| KeyBand {
                        metres: band.from..band.to,
                        agents: band.agents,
                        keys: band.keys,
                    })
                    .collect();
            }
            "usda" => {
                let mut usd = options.usd.clone();
                usd.variables.clone_from(&options.variables);
                let agents = polloi_usd::export(&self.0, &bake, &usd, path, job)?;
                (exported.agents, exported.is_written) = (agents.unwrap_or(0), agents.is_some());
            }
            "glb" => polloi_io::glb::export(&self.0, &bake, path, job)?,
            "bvh" => polloi_io::bvh::export(&self.0, &bake.selection, path, job)?,
            "csv" if options.events => {
                polloi_io::events::export(&self.0, &bake.selection, path, job)?
            }
            "txt" => polloi_io::tracks::export(&self.0, &bake.selection, Rows::PedPy, path, job)?,
            _ => {
                let rows =
                    if options.joints { Rows::Joints } else { Rows::Agents(&options.variables) };
                polloi_io::tracks::export(&self.0, &bake.selection, rows, path, job)?;
            }
        }
        Ok(exported)
    }

    /// Draws a picture (`.png`) or a movie (`.gif`, or `.mp4` where ffmpeg is installed). Returns
    /// the files: with several cameras, `shot.png` becomes `shot.wide.png` and so on.
    pub fn preview(
        &self,
        path: &Path,
        options: &PreviewOptions,
        job: &mut Job,
    ) -> Result<Vec<PathBuf>> {
        let viewpoint = match options.viewpoint {
            Viewpoint::Camera => polloi_preview::Viewpoint::Camera,
            Viewpoint::Top => polloi_preview::Viewpoint::Top,
            Viewpoint::Follow { agent, angle } => {
                polloi_preview::Viewpoint::Follow { agent, degrees: angle }
            }
        };
        let options = polloi_preview::Options {
            viewpoint,
            frames: options.frames.clone(),
            size: options.size,
            shown: Shown { map: options.map, routes: options.routes, regions: options.regions },
            storey: options.storey,
        };
        polloi_preview::write(&self.0, &options, path, job)
    }
}
