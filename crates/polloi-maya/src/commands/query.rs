//! `polloiQuery`.

use glam::DVec3;
use polloi_crowd::Selection;
use polloi_job::{Error, Job, Result};
use polloi_motion::State;
use polloi_shot::{Space, Units, Up};

use super::create::node_type;
use super::{Call, Reply};
use crate::node::Node;
use crate::nodes::{CACHE, PLACEMENT, SOLVER};
use crate::shot::{self, Reading};
use crate::views::Collector;
use crate::{CENTIMETRES, numbering, solver};

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let flags = call.arguments.flags.iter().map(|flag| flag.0.as_str());
    let [question] =
        flags.filter(|flag| !["solver", "cache"].contains(flag)).collect::<Vec<_>>()[..]
    else {
        return Err(Error::new("ask one question").help("give one flag, such as `agentCount`"));
    };
    match question {
        "version" => Ok(Reply::Text(env!("CARGO_PKG_VERSION").into())),
        "nodes" => nodes(call),
        "problems" => problems(call),
        "starts" => {
            let node =
                Node::named(call.scene, &PLACEMENT, call.text("starts").unwrap_or_default())?;
            let solver = solver::of(&node)?.map_or_else(|| call.solver(), Ok)?;
            let starts = shot::starts(&node, &solver, &shot::stage(&solver, call.job)?, call.job)?;
            points(call, starts.into_iter().map(|start| start.0), solver::space(&solver)?.up)
        }
        "cacheShape" => Ok(Reply::Text(call.cache()?.path)),
        "file" => Ok(Reply::Text(call.cache()?.text("file")?)),
        _ => of_cache(call, question),
    }
}

/// Points in metres with Y up, in the scene's units.
fn points(call: &Call, points: impl Iterator<Item = DVec3>, up: Up) -> Result<Reply> {
    let (axes, scale) =
        (Space { units: Units::Metres, up }, CENTIMETRES / call.scene.setup()?.centimetres);
    Ok(Reply::Numbers(
        points.flat_map(|point| (axes.point_out(point) * scale).to_array()).collect(),
    ))
}

fn nodes(call: &Call) -> Result<Reply> {
    let kind = node_type(call.text("nodes").unwrap_or_default())?;
    let is_whole_scene = kind.id == SOLVER.id || kind.id == CACHE.id && !call.has("solver");
    let nodes = if is_whole_scene || call.scene.nodes(SOLVER.name)?.is_empty() {
        Node::all(call.scene, kind)?
    } else if kind.id == CACHE.id {
        call.solver()?.linked("cache", kind)?
    } else {
        solver::members(&call.solver()?, kind)?
    };
    Ok(Reply::Texts(nodes.into_iter().map(|node| node.path).collect()))
}

fn problems(call: &Call) -> Result<Reply> {
    let mut found = Vec::new();
    let mut job = Job::new(Some(1), Collector(&mut found))?;
    let outcome = call.solver().and_then(|solver| Reading::new(&solver)?.resolve(None, &mut job));
    drop(job);
    let mut found = Vec::from_iter(found.iter().map(|warning| format!("warning: {warning}")));
    found.extend(outcome.err().map(|error| format!("error: {error}")));
    Ok(Reply::Texts(found))
}

fn of_cache(call: &Call, question: &str) -> Result<Reply> {
    let cache = call.cache()?;
    let crowd = call.views.crowd(&cache)?;
    let shot = crowd.shot();
    let [agent, frame] = match question {
        "agentCount" => return Ok(Reply::Whole(shot.agents.len() as i32)),
        "frames" => return Ok(Reply::Wholes(vec![shot.timing.first, shot.timing.last])),
        "picked" => {
            let agents = numbering::picked(&cache, shot.agents.len())?.into_iter();
            return Ok(Reply::Wholes(agents.map(|agent| agent as i32).collect()));
        }
        "joints" => call.numbers(question).unwrap_or_default(),
        _ => [call.numbers::<1>(question).unwrap_or_default()[0], shot.timing.first.into()],
    };
    if agent < 0.0 || !frame.is_finite() {
        return Err(cache.place().error(format!("there is no agent {agent} on frame {frame}")));
    }
    let (agent, frames) = (agent as usize, frame.floor() as i32..=frame.ceil() as i32);
    let chosen = Selection::new(&crowd, Some(&[agent..=agent]), Some(frames));
    let frames = chosen.map_err(|error| error.at(&cache.place()))?.frames;
    let actor = crowd.actors(&[agent], frames).map_err(|error| error.at(&cache.place()))?.remove(0);
    match question {
        "identity" => Ok(Reply::Text(shot.identity(agent))),
        "jointNames" => {
            let joints = &actor.character().skeleton.joints;
            Ok(Reply::Texts(joints.iter().map(|joint| joint.name.clone()).collect()))
        }
        _ => {
            let pose = actor.pose(frame);
            let joints =
                actor.joints(&pose).into_iter().filter(|_| pose.root.state != State::Absent);
            let up = call.scene.setup()?.up.unwrap_or(shot.space.up);
            points(call, joints.map(|joint| joint + shot.origin), up)
        }
    }
}
