//! One agent of a simulation.

use std::ffi::c_char;

use polloi::{NewAgent, RouteQuery};

use crate::outcome::{PolloiStatus, guard};
use crate::pointers::{Array, Out, Text, Triple};
use crate::simulation::{PolloiPoint, PolloiSimulation};

/// One joint of a posed agent, in the shot's units and axes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PolloiJoint {
    /// Where it is.
    pub position: [f64; 3],
    /// The quaternion that turns its own axes to the world's: x, y, z and w.
    pub rotation: [f64; 4],
}

/// Adds an agent with the settings of the placement or the agent type that `like` names, on the
/// nearest ground straight above or below a point. Its number is never given to another.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_add(
    simulation: PolloiSimulation,
    like: Text,
    position: Triple,
    agent: Out<usize>,
) -> PolloiStatus {
    guard(|| {
        let (give, new) = (agent.writer("agent")?, NewAgent::at(position.get("position")?));
        give(simulation.get()?.add_agents(like.get("like")?, &[new])?.start);
        Ok(())
    })
}

/// Takes an agent out of the shot for good.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_remove(simulation: PolloiSimulation, agent: usize) -> PolloiStatus {
    guard(|| Ok(simulation.get()?.remove_agents(&[agent])?))
}

/// Reads an agent's "speed", "radius" or "heading", or one of its brain's variables.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_get(
    simulation: PolloiSimulation,
    agent: usize,
    parameter: Text,
    value: Out<f64>,
) -> PolloiStatus {
    guard(|| {
        let (simulation, agents) = (simulation.get()?, Some(&[agent][..]));
        let values = match parameter.get("parameter")? {
            "speed" => simulation.speeds(agents),
            "radius" => simulation.radii(agents),
            "heading" => simulation.headings(agents),
            name => simulation.variable(name, agents),
        };
        value.writer("value")?(values?[0]);
        Ok(())
    })
}

/// Sets one of those.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_set(
    simulation: PolloiSimulation,
    agent: usize,
    parameter: Text,
    value: f64,
) -> PolloiStatus {
    guard(|| {
        let (simulation, agents) = (simulation.get()?, Some(&[agent][..]));
        Ok(match parameter.get("parameter")? {
            "speed" => simulation.set_speeds(agents, &[value]),
            "radius" => simulation.set_radii(agents, &[value]),
            "heading" => simulation.set_headings(agents, &[value]),
            name => simulation.set_variable(name, agents, &[value]),
        }?)
    })
}

/// Puts an agent elsewhere. That is a cut: nothing is interpolated across it.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_set_position(
    simulation: PolloiSimulation,
    agent: usize,
    position: Triple,
) -> PolloiStatus {
    guard(|| Ok(simulation.get()?.set_positions(Some(&[agent]), &[position.get("position")?])?))
}

/// Sends an agent to a point, by the way that it finds.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_set_goal(
    simulation: PolloiSimulation,
    agent: usize,
    goal: Triple,
) -> PolloiStatus {
    guard(|| Ok(simulation.get()?.set_goals(Some(&[agent]), &[goal.get("goal")?])?))
}

/// Gives the corners of the route for an agent's radius, from where it is to a goal, and
/// sends it to that goal. Where there is no route, `count` is 0 and its goal stays as it was.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_plan_route(
    simulation: PolloiSimulation,
    agent: usize,
    goal: Triple,
    points: Array<PolloiPoint>,
    capacity: usize,
    count: Out<usize>,
) -> PolloiStatus {
    guard(|| {
        let (simulation, agents, goal) = (simulation.get()?, Some(&[agent][..]), goal.get("goal")?);
        let mut query = RouteQuery::new(simulation.positions(agents)?[0], goal);
        query.radius = Some(simulation.radii(agents)?[0]);
        let corners =
            simulation.routes(&[query])?.remove(0).map_or(Vec::new(), |route| route.points);
        points.fill("points", capacity, count, &PolloiPoint::all(&corners))?;
        Ok(if corners.is_empty() { Ok(()) } else { simulation.set_goals(agents, &[goal]) }?)
    })
}

/// An agent's joints now, parents first.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_pose(
    simulation: PolloiSimulation,
    agent: usize,
    joints: Array<PolloiJoint>,
    capacity: usize,
    count: Out<usize>,
) -> PolloiStatus {
    guard(|| {
        let pose = simulation.get()?.poses(Some(&[agent]))?.remove(0).into_iter();
        let pose = pose.map(|own| PolloiJoint { position: own.position, rotation: own.rotation });
        joints.fill("joints", capacity, count, &Vec::from_iter(pose))
    })
}

/// The name of one of those joints. `count` includes the zero that ends it.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_agent_joint_name(
    simulation: PolloiSimulation,
    agent: usize,
    joint: usize,
    name: Array<c_char>,
    capacity: usize,
    count: Out<usize>,
) -> PolloiStatus {
    guard(|| name.fill_with_name(capacity, count, &simulation.get()?.joint_names(agent)?, joint))
}
