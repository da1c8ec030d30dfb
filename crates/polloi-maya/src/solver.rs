//! Which nodes belong to a solver.

use polloi_job::{Error, Result};
use polloi_shot::settings::{Data, Field, ShotSettings, Value};
use polloi_shot::{Space, Units, Up};

use crate::node::Node;
use crate::nodes::{self, EMITTER, NodeType, PLACEMENT, SOLVER};
use crate::scene::Scene;

/// The scene's only solver.
pub(crate) fn only(scene: &dyn Scene) -> Result<Node<'_>> {
    let mut solvers = Node::all(scene, &SOLVER)?;
    match solvers.len() {
        1 => Ok(solvers.remove(0)),
        0 => Err(Error::new("the scene has no polloiSolver")
            .help("create a placement, from the Polloi shelf or with `polloiCreate`")),
        count => {
            let error = Error::new(format!("the scene has {count} solvers"));
            let error = solvers.iter().fold(error, |error, solver| error.at(&solver.place()));
            Err(error.help("name one with `solver`, or in Maya select it"))
        }
    }
}

/// A solver's nodes of one type, in the order of their connections. A scene's only solver also has
/// those that are not connected, as a duplicate is not.
pub(crate) fn members<'a>(solver: &Node<'a>, kind: &'static NodeType) -> Result<Vec<Node<'a>>> {
    let mut members = solver.linked(kind.word, kind)?;
    if solver.scene.nodes(SOLVER.name)?.len() == 1 {
        members.extend(Node::all(solver.scene, kind)?);
    }
    let mut seen = std::collections::BTreeSet::new();
    members.retain(|member| seen.insert(member.path.clone()));
    Ok(members)
}

/// A solver's placements, and then its emitters.
pub(crate) fn groups<'a>(solver: &Node<'a>) -> Result<Vec<Node<'a>>> {
    Ok([members(solver, &PLACEMENT)?, members(solver, &EMITTER)?].concat())
}

/// Whether a placement or an emitter has a goal of any kind.
pub(crate) fn has_goal(group: &Node) -> Result<bool> {
    Ok(group.source("goal")?.or(group.source("route")?).is_some()
        || !group.text("goalTag")?.trim().is_empty()
        || group.numbers("goalOffset")? != [0.0; 3])
}

/// The solver that a node is, or belongs to.
pub(crate) fn of<'a>(node: &Node<'a>) -> Result<Option<Node<'a>>> {
    if node.kind.id == SOLVER.id {
        return Ok(Some(node.clone()));
    }
    if node.kind.edits_a_cache() {
        return crate::layers::cache_of(node)?.map_or(Ok(None), |cache| of(&cache));
    }
    let mut solvers = Node::all(node.scene, &SOLVER)?;
    for solver in &solvers {
        if solver.sources(node.kind.word)?.contains(&node.path) {
            return Ok(Some(solver.clone()));
        }
    }
    // A cache that no solver wrote plays on its own.
    let is_adopted = solvers.len() == 1 && node.kind.id != nodes::CACHE.id;
    Ok(solvers.pop().filter(|_| is_adopted))
}

/// The units and up axis of a solver's shot.
pub(crate) fn space(solver: &Node) -> Result<Space> {
    fn read<T: Field>(solver: &Node, name: &str) -> Result<T> {
        let value = Value { data: Data::Text(solver.choice(name)?.into()), place: solver.place() };
        T::read(&value, ShotSettings::section().setting(name), Space::default())
    }
    Ok(Space { units: read::<Units>(solver, "units")?, up: read::<Up>(solver, "up")? })
}
