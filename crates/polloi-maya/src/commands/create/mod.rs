//! `polloiCreate`: a node that is ready to use, with whatever it needs.

mod perceived;
mod solids;

use std::collections::BTreeSet;

use glam::DVec3;
use polloi_job::{Error, Result, one_of};
use polloi_shot::{Space, Units, Up};

use super::connect::{CURVES, aim, attach, furnish, split};
use super::{Call, Reply};
use crate::CENTIMETRES;
use crate::edit::{Under, Value};
use crate::making::{Made, shape_name};
use crate::node::Node;
use crate::nodes::{self, AGENT_TYPE, CACHE, GROUND, NodeType, REGION, SOLVER, SPOT, UNNUMBERED};
use crate::scene::{Scene, Setup};
use crate::shot::Numbers;
use crate::solver;

/// The side of the plane that a ground with no mesh gets, in centimetres.
const PLANE: f64 = 10_000.0;
/// How far ahead of the origin a new spot is, in centimetres: clear of a new placement.
const AHEAD: f64 = 2000.0;

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let kind = node_type(call.text("type").unwrap_or_default())?;
    if call.has("layout") && !kind.has_agents() {
        return Err(Error::new(format!("a {} has no `layout`", kind.name)).help("leave it out"));
    }
    if call.has("form") && !kind.has("form") {
        return Err(Error::new(format!("a {} has no `form`", kind.name)).help("leave it out"));
    }
    if call.has("plug") && kind.id != nodes::ATTRIBUTE.id {
        return Err(Error::new(format!("a {} has no `plug`", kind.name)).help("leave it out"));
    }
    let file = match (kind.file(), call.file()?) {
        (_, None) => None,
        (Some(attribute), Some(file)) => Some((&attribute.long, file)),
        _ => return Err(Error::new(format!("a {} has no file", kind.name)).help("leave it out")),
    };
    let name = call.text("name");
    let made = match kind.word {
        "solver" => vec![new_solver(call, name)?],
        "cache" => vec![new_cache(call, name)?],
        _ => members(call, kind)?,
    };
    if let Some((attribute, file)) = file {
        made[0].set_text(call.edit, attribute, &file.to_string_lossy())?;
        if kind.id == CACHE.id {
            call.views.crowd(&node(call.scene, &made[0]))?;
        }
    }
    let transforms: Vec<String> = made.iter().map(|made| made.transform.clone()).collect();
    call.edit.select(&transforms)?;
    Ok(Reply::Texts(made.into_iter().flat_map(|made| [made.transform, made.shape]).collect()))
}

pub(super) fn node_type(word: &str) -> Result<&'static NodeType> {
    nodes::creatable().find(|kind| kind.word == word).ok_or_else(|| {
        let error = Error::new(format!("`{word}` is not a type of node"));
        error.help(one_of(word, &Vec::from_iter(nodes::creatable().map(|kind| kind.word))))
    })
}

fn node<'a>(scene: &'a dyn Scene, made: &Made) -> Node<'a> {
    Node { scene, kind: made.kind, path: made.shape.clone() }
}

/// A solver with the scene's frames, units and up axis.
fn new_solver(call: &mut Call, name: Option<&str>) -> Result<Made> {
    adopt_strays(call)?;
    let (setup, made) = (call.scene.setup()?, Made::new(call.edit, &SOLVER, name, Under::World)?);
    made.set(call.edit, "frames", &[setup.frames[0].floor(), setup.frames[1].ceil()])?;
    made.choose_as(call.edit, "units", &units_of(&setup))?;
    made.choose_as(call.edit, "up", &setup.up.unwrap_or_default())?;
    Ok(made)
}

/// The unit that a scene shows, or metres if a shot cannot have that.
pub(super) fn units_of(setup: &Setup) -> Units {
    let units = [Units::Centimetres, Units::Millimetres, Units::Inches, Units::Feet, Units::Yards];
    let is_shown = |units: &Units| (units.metres() * CENTIMETRES - setup.centimetres).abs() < 1e-6;
    units.into_iter().find(is_shown).unwrap_or_default()
}

/// Connects the nodes that the only solver has by default, which a second would leave with none.
pub(super) fn adopt_strays(call: &mut Call) -> Result<()> {
    if let [solver] = &Node::all(call.scene, &SOLVER)?[..] {
        for kind in nodes::members() {
            for member in solver::members(solver, kind)? {
                attach(call, &member.path, solver, kind.word)?;
            }
        }
    }
    Ok(())
}

/// A cache node that follows the scene's time.
pub(super) fn new_cache(call: &mut Call, name: Option<&str>) -> Result<Made> {
    let made = Made::new(call.edit, &CACHE, name, Under::World)?;
    call.edit.connect(("time1", "o"), (&made.shape, &CACHE.attribute("time").short))?;
    Ok(made)
}

/// Nodes of a solver, which is made if the scene has none.
fn members(call: &mut Call, kind: &'static NodeType) -> Result<Vec<Made>> {
    let (own, others) = call.sorted_objects()?;
    let solver = if call.scene.nodes(SOLVER.name)?.is_empty() && !call.has("solver") {
        node(call.scene, &new_solver(call, None)?)
    } else {
        call.solver()?
    };
    let maker = &mut Maker { call, solver, taken: None };
    match kind.word {
        "placement" | "emitter" => Ok(vec![maker.placement(kind, &own, &others)?]),
        "region" => maker.regions(&others),
        "ground" => maker.grounds(&others),
        "spot" => Ok(vec![maker.spot(&own)?]),
        "shape" | "bound" => maker.solids(kind, &others),
        "road" | "path" => maker.ways(kind, &others),
        "field" => Ok(vec![maker.field(&others)?]),
        "force" => Ok(vec![maker.force()?]),
        "attribute" => Ok(vec![maker.attribute()?]),
        "override" => Ok(vec![maker.agent_override()?]),
        _ => Ok(vec![maker.member(kind, Under::World)?]),
    }
}

/// The meshes among some nodes and below them.
fn meshes_under(scene: &dyn Scene, nodes: &[String]) -> Result<Vec<String>> {
    let (mut waiting, mut meshes) = (Vec::from_iter(nodes.iter().rev().cloned()), Vec::new());
    while let Some(path) = waiting.pop() {
        if scene.kind(&path)? == "mesh" {
            meshes.push(path);
        } else if path.starts_with('|') {
            waiting.extend(scene.children(&path)?.into_iter().rev());
        }
    }
    Ok(meshes)
}

struct Maker<'a, 'b, 'c> {
    call: &'a mut Call<'b, 'c>,
    solver: Node<'b>,
    /// The numbers that nodes of the type being made have, once they have been read.
    taken: Option<BTreeSet<usize>>,
}

impl Maker<'_, '_, '_> {
    fn member(&mut self, kind: &'static NodeType, under: Under) -> Result<Made> {
        let is_asked_for = self.call.text("type") == Some(kind.word);
        let name = self.call.text("name").filter(|_| is_asked_for);
        self.named(kind, name, under)
    }

    fn named(&mut self, kind: &'static NodeType, name: Option<&str>, under: Under) -> Result<Made> {
        let number = kind.has("number").then(|| self.free_number(kind)).transpose()?;
        let made = Made::new(self.call.edit, kind, name, under)?;
        if let Some(number) = number {
            made.set(self.call.edit, "number", &[number as f64])?;
        }
        attach(self.call, &made.shape, &self.solver, kind.word)?;
        Ok(made)
    }

    /// Takes the lowest number that is free. Nodes that have none keep their places as theirs.
    fn free_number(&mut self, kind: &'static NodeType) -> Result<usize> {
        if self.taken.is_none() {
            let nodes = solver::members(&self.solver, kind)?;
            let numbers = Numbers::of(&nodes, None)?.all;
            for (node, &number) in nodes.iter().zip(&numbers) {
                if node.number("number")? == f64::from(UNNUMBERED) {
                    let plug = &kind.attribute("number").short;
                    self.call.edit.set(&node.path, plug, Value::Wholes(&[number as i32]))?;
                }
            }
            self.taken = Some(numbers.into_iter().collect());
        }
        let taken = self.taken.get_or_insert_default();
        Ok((0..).find(|&number| taken.insert(number)).expect("some number is free"))
    }

    /// From Y up to the solver's axes.
    fn axes(&self) -> Result<Space> {
        Ok(Space { units: Units::Metres, ..solver::space(&self.solver)? })
    }

    /// Moves a transform to a point that is given with Y up.
    fn put(&mut self, transform: &str, at: DVec3) -> Result<()> {
        let at = self.axes()?.point_out(at);
        self.call.edit.set(transform, "t", Value::Lengths(&at.to_array()))
    }

    fn placement(
        &mut self,
        kind: &'static NodeType,
        own: &[Node],
        others: &[String],
    ) -> Result<Made> {
        let agent_type = match solver::members(&self.solver, &AGENT_TYPE)?.pop() {
            Some(newest) => newest.path,
            None => self.member(&AGENT_TYPE, Under::World)?.shape,
        };
        let made = self.member(kind, Under::World)?;
        made.link(self.call.edit, "agentType", &agent_type)?;
        if self.call.has("file") && kind.has("points") {
            made.choose(self.call.edit, "layout", "table")?;
        }
        furnish(self.call, &node(self.call.scene, &made), own, others)?;
        Ok(made)
    }

    fn grounds(&mut self, objects: &[String]) -> Result<Vec<Made>> {
        if self.call.has("file") {
            return Ok(vec![self.member(&GROUND, Under::World)?]);
        }
        let scene = self.call.scene;
        let mut meshes = meshes_under(scene, objects)?;
        if meshes.is_empty() && !self.call.arguments.objects.is_empty() && !objects.is_empty() {
            return Err(polloi_job::Place::named(&objects[0]).error("this has no mesh to walk on"));
        }
        if meshes.is_empty() {
            meshes.push(self.plane()?);
        }
        let ground = |mesh: String| {
            let made = self.member(&GROUND, Under::World)?;
            attach(self.call, &mesh, &node(scene, &made), "mesh").map(|()| made)
        };
        meshes.into_iter().map(ground).collect()
    }

    /// A region within each curve among some objects, or else one rectangle.
    fn regions(&mut self, objects: &[String]) -> Result<Vec<Made>> {
        let (scene, mut all) = (self.call.scene, Vec::new());
        for curve in split(scene, objects, CURVES)?.0 {
            let made = self.member(&REGION, Under::World)?;
            attach(self.call, &curve, &node(scene, &made), "curve")?;
            all.push(made);
        }
        if all.is_empty() {
            all.push(self.member(&REGION, Under::World)?);
        }
        Ok(all)
    }

    fn plane(&mut self) -> Result<String> {
        let is_z_up = solver::space(&self.solver)?.up == Up::Z;
        let edit = &mut *self.call.edit;
        let transform = edit.create("transform", "groundPlane1", Under::World)?;
        let mesh = edit.create("mesh", &shape_name(&transform), Under::Parent(&transform))?;
        let history = edit.create("polyPlane", "polyPlane1", Under::Nothing)?;
        edit.set(&history, "w", Value::Lengths(&[PLANE]))?;
        edit.set(&history, "h", Value::Lengths(&[PLANE]))?;
        if is_z_up {
            edit.set(&history, "ax", Value::Lengths(&[0.0, 0.0, 1.0]))?;
        }
        edit.connect((&history, "out"), (&mesh, "i"))?;
        edit.append((&mesh, "iog[0]"), ("initialShadingGroup", "dsm"))?;
        Ok(mesh)
    }

    /// A spot, as the goal of the placements and overrides among `own`, or else of the placements
    /// that have none.
    fn spot(&mut self, own: &[Node]) -> Result<Made> {
        let made = self.member(&SPOT, Under::World)?;
        self.put(&made.transform, DVec3::Z * AHEAD)?;
        let mut placements: Vec<Node> =
            own.iter().filter(|node| node.kind.has("goal")).cloned().collect();
        if placements.is_empty() && !self.call.has("alone") {
            for placement in solver::groups(&self.solver)? {
                if !solver::has_goal(&placement)? {
                    placements.push(placement);
                }
            }
        }
        placements.iter().try_for_each(|own| aim(self.call, own, &made.shape))?;
        Ok(made)
    }
}
