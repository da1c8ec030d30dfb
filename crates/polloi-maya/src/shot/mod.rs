//! From a scene to a Shot, by way of the settings that a shot file would have.

mod behaviour;
pub(crate) mod camera;
mod cast;
mod doubts;
mod dynamics;
mod entries;
mod field;
pub(crate) mod file;
mod geometry;
mod ground;
mod labels;
mod moving;
mod placement;
mod preview;
mod region;
mod samples;
mod way;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use polloi_io::assignment::Assignment;
use polloi_io::shot::Files;
use polloi_job::{Error, Job, Place, Result};
use polloi_motion::Character;
use polloi_shot::settings::{Data, ShotSettings, Value};
use polloi_shot::{Assets, Faces, Picture, Shot, Table};

use crate::node::Node;
use crate::nodes::{
    ATTRIBUTE, BOUND, EMITTER, FIELD, FORCE, GROUND, NodeType, PATH, PLACEMENT, REGION, ROAD,
    SHAPE, SOLVER,
};
use crate::scene::{Scene, Setup};
use crate::solver;
pub(crate) use behaviour::linked_master;
use cast::Cast;
use doubts::{aimless, moving_ground, strays};
pub(crate) use entries::rounded_length;
use entries::{Entries, Ruler, rounded};
pub(crate) use geometry::polyline;
pub(crate) use labels::{Numbers, listed, name};
pub(crate) use moving::{rotation, spot_scale};
pub(crate) use placement::rectangle;
pub(crate) use preview::{stage, starts};
pub(crate) use way::{curve_of, widths_of};

/// The solver's settings that decide what can be walked on.
const LIMITS: [&str; 3] = ["max_slope", "step_height", "headroom"];

/// All that a solver's shot takes from its scene.
pub(crate) struct Reading {
    settings: Value,
    held: Held,
    /// What files are relative to.
    scene_file: PathBuf,
    warnings: Vec<Error>,
}

/// What the scene holds where a shot file would name a file, by the path of the node that uses it.
#[derive(Default)]
struct Held {
    meshes: BTreeMap<String, Faces>,
    tables: BTreeMap<String, Table>,
}

/// A scene's file, or where an untitled one counts as being.
pub(crate) fn scene_file(setup: &Setup) -> PathBuf {
    let untitled = || setup.project.clone().unwrap_or_default().join("untitled");
    setup.file.clone().unwrap_or_else(untitled)
}

/// Whether a `brain` names a preset, and not a file.
pub(crate) fn is_preset(brain: &str) -> bool {
    polloi_brain::preset(brain).is_some()
}

impl Reading {
    pub fn new(solver: &Node) -> Result<Self> {
        let (scene, setup) = (solver.scene, solver.scene.setup()?);
        let (space, first) = (solver::space(solver)?, solver.number("frames")?);
        let ruler = Ruler { space, frame: Some(first) };
        let mut top = Entries::new(solver, ruler);
        top.put_numbers("format", &[polloi_shot::settings::SHOT_FORMAT as f64]);
        top.put_numbers("fps", &[rounded(setup.fps, 6)]);
        top.copy(&["frames", "seed", "step", "preroll", "units", "up"])?;
        let timing = polloi_shot::resolve_timing(&ShotSettings::read(&top.clone().finish())?)?;
        let frames = samples::frames(timing).map_err(|own| own.at(&solver.place_of("frames")))?;

        top.copy(&LIMITS)?;
        top.copy(&["cast", "script", "on_start", "on_step", "on_end"])?;
        put_keeping(&mut top)?;

        let (mut held, mut warnings) = (Held::default(), Vec::new());
        if setup.up.is_some_and(|up| up != space.up) {
            let warning = solver.place_of("up").error("the solver's up axis is not Maya's");
            warnings.push(warning.help("change one of them"));
        }
        warnings.extend(strays(scene)?);
        let grounds = enabled(solver, &GROUND, ruler)?;
        for mesh in grounds.iter().filter_map(|ground| ground.source("mesh").transpose()) {
            warnings.extend(moving_ground(scene, &mesh?, &frames)?);
        }
        let grounds = grounds.iter().map(|node| ground::settings(node, ruler, &mut held));
        top.put("ground", Data::List(grounds.collect::<Result<_>>()?));
        put_named(&mut top, &REGION, region::settings)?;
        let placements =
            [enabled(solver, &PLACEMENT, ruler)?, enabled(solver, &EMITTER, ruler)?].concat();
        if placements.is_empty() {
            warnings.push(solver.place().error("the shot has no agents").help("add a placement"));
        }
        warnings.extend(aimless(solver, &placements)?);
        let (cast, mut clashes) = (Cast::new(solver, &placements, ruler)?, Vec::new());
        cast.put_agents(&mut top, &frames, &mut held, &mut warnings)?;
        cast.put_spots(&mut top, &frames, &mut clashes)?;
        put_set(&mut top, &frames, &mut held, &mut warnings, &mut clashes)?;
        put_named(&mut top, &FIELD, |own| field::settings(own, &frames))?;
        put_named(&mut top, &FORCE, |own| dynamics::force(own, &frames))?;
        // Numbers matter only to rules.
        if cast.thinks()? {
            warnings.extend(clashes);
        }
        if let Some(path) = solver.source("camera")? {
            top.put("camera", camera::settings(scene, &path, ruler, &frames)?.data);
        }
        Ok(Self { settings: top.finish(), held, scene_file: scene_file(&setup), warnings })
    }

    /// The same, with some settings in place of the scene's.
    pub fn changed(mut self, changes: &[Assignment]) -> Result<Self> {
        changes.iter().try_for_each(|change| change.apply(&mut self.settings)).map(|()| self)
    }

    /// Reads the files that the scene names, and places the agents. `seed` overrides the solver's.
    pub fn resolve(&self, seed: Option<u64>, job: &mut Job) -> Result<Shot> {
        self.warnings.iter().for_each(|warning| job.warn(warning));
        let mut settings = ShotSettings::read(&self.settings)?;
        settings.seed = seed.unwrap_or(settings.seed);
        polloi_shot::resolve(&settings, &mut self.held.or_files(&self.scene_file, job))
    }
}

/// Adds who replays and who is left out, unless everybody is simulated.
fn put_keeping(top: &mut Entries) -> Result<()> {
    top.copy(&["replay"])?;
    let (text, place) = (top.node.text("resimulate")?, top.node.place_of("resimulate"));
    if listed(&text).next().is_some() {
        let name = |name: &str| Value { data: Data::Text(name.into()), place: place.clone() };
        top.put_from("resimulate", "resimulate", Data::List(listed(&text).map(name).collect()));
    }
    if top.numbers("percentage")?[0] < 100.0 { top.copy(&["percentage"]) } else { Ok(()) }
}

/// Adds a table for each of the solver's enabled nodes of a kind that has names.
fn put_named(
    top: &mut Entries,
    kind: &'static NodeType,
    table: impl Fn(Entries) -> Result<Value>,
) -> Result<()> {
    let (nodes, ruler) = (enabled(top.node, kind, top.ruler)?, top.ruler);
    let tables = nodes.iter().map(|node| table(labels::named(node, &nodes, ruler)?));
    top.put(kind.word, Data::List(tables.collect::<Result<_>>()?));
    Ok(())
}

/// Adds the shapes, and what only rules perceive, to the solver's settings.
fn put_set(
    top: &mut Entries,
    frames: &[f64],
    held: &mut Held,
    warnings: &mut Vec<Error>,
    clashes: &mut Vec<Error>,
) -> Result<()> {
    for kind in [&*SHAPE, &BOUND, &ROAD, &PATH] {
        let fill = |entries: &mut Entries| match kind.word {
            "shape" => moving::shape(entries, frames, held, warnings),
            "bound" => moving::bound(entries, frames, warnings),
            _ => way::settings(entries, frames),
        };
        top.put(
            kind.word,
            labels::tables(&solver::members(top.node, kind)?, top.ruler, clashes, fill)?,
        );
    }
    let (nodes, ruler) = (solver::members(top.node, &ATTRIBUTE)?, top.ruler);
    let attribute = |node| {
        let mut entries = labels::named(node, &nodes, ruler)?;
        moving::attribute(&mut entries, frames).map(|()| entries.finish())
    };
    top.put("attribute", Data::List(nodes.iter().map(attribute).collect::<Result<_>>()?));
    Ok(())
}

/// Reads every solver's shot, for the sake of what that asks of the scene.
pub(crate) fn read_all(scene: &dyn Scene) -> Result<()> {
    // A shot that cannot be read fails in the same way on the farm, and must not hide the others.
    Node::all(scene, &SOLVER)?.iter().for_each(|solver| drop(Reading::new(solver)));
    let caches = Node::all(scene, &crate::nodes::CACHE)?;
    caches.iter().for_each(|cache| drop(crate::layers::sources(cache)));
    Ok(())
}

fn enabled<'a>(solver: &Node<'a>, kind: &'static NodeType, ruler: Ruler) -> Result<Vec<Node<'a>>> {
    let mut nodes = Vec::new();
    for node in solver::members(solver, kind)? {
        if Entries::new(&node, ruler).flag("enable")? {
            nodes.push(node);
        }
    }
    Ok(nodes)
}

impl Held {
    fn or_files<'a, 'b>(&'a self, scene: &'a Path, job: &'a mut Job<'b>) -> Sources<'a, 'b> {
        Sources { held: self, files: Files::beside(scene, job) }
    }
}

struct Sources<'a, 'b> {
    held: &'a Held,
    files: Files<'a, 'b>,
}

impl Assets for Sources<'_, '_> {
    fn mesh(&mut self, name: &str) -> Result<Faces> {
        self.held.meshes.get(name).cloned().map_or_else(|| self.files.mesh(name), Ok)
    }

    fn height_map(&mut self, name: &str) -> Result<Picture> {
        self.files.height_map(name)
    }

    fn table(&mut self, name: &str) -> Result<Table> {
        self.held.tables.get(name).cloned().map_or_else(|| self.files.table(name), Ok)
    }

    fn character(&mut self, name: &str) -> Result<Character> {
        self.files.character(name)
    }

    fn brain(&mut self, name: &str) -> Result<(Place, String)> {
        self.files.brain(name)
    }

    fn script(&mut self, name: &str) -> Result<(PathBuf, String)> {
        self.files.script(name)
    }

    fn cast(&mut self, name: &str) -> Result<polloi_shot::CastTable> {
        self.files.cast(name)
    }

    fn approved(&mut self, name: &str) -> Result<polloi_shot::Approved> {
        self.files.approved(name)
    }

    fn warn(&mut self, warning: Error) {
        self.files.warn(warning);
    }
}
