//! The agents that a placement shows.

use glam::{DMat4, DQuat, DVec3};
use polloi_job::{Job, Result, Silent};
use polloi_shot::Stage;

use super::locator::{CONTENTS, upright, wire};
use super::{Inputs, Views, lines};
use crate::drawing::Batch;
use crate::node::{Node, world_matrix};
use crate::nodes::{AGENT_TYPE, BOUND, GROUND, PATH, SPOT};
use crate::scene::Setup;
use crate::{CENTIMETRES, shot, solver};

/// A solver's ground, and what it was made from.
pub(super) struct Prepared {
    inputs: Inputs,
    stage: Result<Stage>,
}

/// The solver of a placement that shows its agents: one that is selected, or not yet simulated.
pub(super) fn solver_to_show<'a>(node: &Node<'a>) -> Result<Option<Node<'a>>> {
    let Some(solver) = solver::of(node)?.filter(|_| node.flag("enable") == Ok(true)) else {
        return Ok(None);
    };
    if solver.source("cache")?.is_none() {
        return Ok(Some(solver));
    }
    let mut own = vec![node.path.clone()];
    for attribute in ["curve", "mesh", "particles"] {
        own.extend(node.source(attribute)?);
    }
    let holds = |selected: &String| {
        own.iter().any(|path| {
            path.strip_prefix(selected).is_some_and(|rest| rest.is_empty() || rest.starts_with('|'))
        })
    };
    Ok(node.scene.selection()?.iter().any(holds).then_some(solver))
}

fn ground_inputs(solver: &Node, setup: &Setup) -> Result<Inputs> {
    let mut inputs = Inputs::default();
    inputs.add(solver, setup)?;
    solver::members(solver, &GROUND)?.iter().try_for_each(|ground| inputs.add(ground, setup))?;
    Ok(inputs)
}

/// Adds what a placement's agents depend on, beyond its attributes.
pub(super) fn inputs(node: &Node, solver: &Node, setup: &Setup, inputs: &mut Inputs) -> Result<()> {
    inputs.extend(ground_inputs(solver, setup)?);
    for kind in
        solver::members(solver, &AGENT_TYPE)?.iter().chain(&node.linked("agentType", &AGENT_TYPE)?)
    {
        inputs.add(kind, setup)?;
    }
    if let Some(particles) = node.source("particles")? {
        inputs.numbers.extend(world_matrix(node.scene, &particles, None)?.to_cols_array());
    }
    if node.kind.has("volume") && !node.text("volume")?.is_empty() {
        for volume in [solver::members(solver, &BOUND)?, solver::members(solver, &PATH)?].concat() {
            inputs.add(&volume, setup)?;
        }
    }
    // They face where their goal starts, so playing a keyed spot need not place them again.
    if setup.frame == solver.number("frames")? {
        let has_tag = !node.text("goalTag")?.is_empty();
        let goals =
            if has_tag { solver::members(solver, &SPOT) } else { node.linked("goal", &SPOT) };
        for goal in goals? {
            inputs.numbers.extend(world_matrix(node.scene, &goal.path, None)?.w_axis.to_array());
        }
    }
    Ok(())
}

impl Views {
    pub(super) fn starts(&self, node: &Node, solver: &Node, setup: &Setup) -> Result<Batch> {
        // Warnings wait for the simulation: a drag would bring one on every redraw.
        let (job, inputs) = (&mut Job::new(Some(1), Silent)?, ground_inputs(solver, setup)?);
        let kept = self.stages.lock().remove(&solver.path).filter(|kept| kept.inputs == inputs);
        let prepared = kept.unwrap_or_else(|| Prepared { inputs, stage: shot::stage(solver, job) });
        let stage = prepared.stage.as_ref().map_err(Clone::clone);
        let starts = stage.and_then(|stage| shot::starts(node, solver, stage, job));
        self.stages.lock().insert(solver.path.clone(), prepared);

        let axes = upright(solver::space(solver)?.up);
        let instance = |(at, heading, radius): (DVec3, f32, f32)| {
            let (radius, turn) =
                (f64::from(radius) * CENTIMETRES, DQuat::from_rotation_y(heading.into()));
            axes * DMat4::from_scale_rotation_translation(
                DVec3::new(radius, 1.0, radius),
                turn,
                at * CENTIMETRES,
            )
        };
        Ok(wire(CONTENTS, lines::start().finish(), starts?.into_iter().map(instance).collect()))
    }
}
