//! What is suspect in a scene, and does not stop its simulation.

use polloi_job::{Error, Place, Result};

use crate::node::{Node, world_matrix};
use crate::nodes::{
    ATTRIBUTE, BOUND, EMITTER, FIELD, FORCE, GROUND, OVERRIDE, PATH, PLACEMENT, REGION, ROAD,
    SHAPE, SPOT,
};
use crate::scene::Scene;
use crate::solver;

/// A warning for each node that is in no solver's shot.
pub(super) fn strays(scene: &dyn Scene) -> Result<Vec<Error>> {
    let mut warnings = Vec::new();
    let set = [&*GROUND, &REGION, &SHAPE, &BOUND, &ROAD, &PATH, &FIELD, &FORCE, &ATTRIBUTE];
    for kind in [&*PLACEMENT, &EMITTER, &OVERRIDE].into_iter().chain(set) {
        for node in Node::all(scene, kind)? {
            if solver::of(&node)?.is_none() {
                let warning = node.place().error("this node belongs to none of the solvers");
                warnings.push(warning.help("select it with one, and click Connect"));
            }
        }
    }
    Ok(warnings)
}

pub(super) fn moving_ground(
    scene: &dyn Scene,
    mesh: &str,
    frames: &[f64],
) -> Result<Option<Error>> {
    let start = world_matrix(scene, mesh, Some(frames[0]))?;
    let later =
        scene.world_matrices(mesh, &[frames[frames.len() / 2], frames[frames.len() - 1]])?;
    Ok(later.iter().any(|matrix| !matrix.abs_diff_eq(start, 1e-3)).then(|| {
        let message = "this ground moves, and is simulated as it is on the first frame";
        Place::named(mesh).error(message).help("use a shape for what moves")
    }))
}

/// A warning for each placement that seems to be a duplicate which has lost its goal.
pub(super) fn aimless(solver: &Node, placements: &[Node]) -> Result<Vec<Error>> {
    let connected = [solver.sources(PLACEMENT.word)?, solver.sources(EMITTER.word)?].concat();
    let mut warnings = Vec::new();
    for node in placements.iter().filter(|node| !connected.contains(&node.path)) {
        if !solver::has_goal(node)? && !solver::members(solver, &SPOT)?.is_empty() {
            let message = format!("this {} has no goal, as a duplicate has none", node.kind.word);
            let warning = node.place().error(message);
            warnings
                .push(warning.help("select it with a spot, or with the solver, and click Connect"));
        }
    }
    Ok(warnings)
}
