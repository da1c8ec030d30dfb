//! What is suspect in a scene, and does not stop its simulation.

use polloi_job::{Error, Place, Result};

use crate::node::{Node, world_matrix};
use crate::nodes::{ATTRIBUTE, BOUND, GROUND, OVERRIDE, PATH, PLACEMENT, ROAD, SHAPE, SPOT};
use crate::scene::Scene;
use crate::solver;

/// A warning for each node that is in no solver's shot.
pub(super) fn strays(scene: &dyn Scene) -> Result<Vec<Error>> {
    let mut warnings = Vec::new();
    for kind in [&*PLACEMENT, &GROUND, &SHAPE, &BOUND, &ROAD, &PATH, &ATTRIBUTE, &OVERRIDE] {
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
    let (connected, mut warnings) = (solver.sources(PLACEMENT.word)?, Vec::new());
    for node in placements.iter().filter(|node| !connected.contains(&node.path)) {
        let has_goal = node.source("goal")?.is_some() || node.numbers("goalOffset")? != [0.0; 3];
        if !has_goal && !solver::members(solver, &SPOT)?.is_empty() {
            let warning = node.place().error("this placement has no goal, as a duplicate has none");
            warnings
                .push(warning.help("select it with a spot, or with the solver, and click Connect"));
        }
    }
    Ok(warnings)
}
