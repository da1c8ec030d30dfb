//! `polloiPin`.

use glam::DVec3;
use polloi_crowd::{Crowd, Selection};
use polloi_job::{Error, Job, Result, Silent};
use polloi_motion::State;
use polloi_shot::settings::LayerSettings;
use polloi_shot::{Space, Units};

use super::{apply, chosen, new_layer, open, store, target};
use crate::commands::Takes::{Number, Text, Whole};
use crate::commands::table::{CACHE, flag};
use crate::commands::{Call, Flag, Reply};
use crate::edit::{Under, Value};
use crate::layers::{self, Source, written};
use crate::making::Made;
use crate::node::{Node, world_matrix};
use crate::nodes::PIN;
use crate::views::with_layers;

pub(in crate::commands) const FLAGS: &[Flag] = &[
    flag("agents", "a", &[Text], "The group. With none, the picked agents, or else `agent` alone."),
    flag("agent", "ag", &[Text], "Who is pinned. With none, the one in the middle of the group."),
    flag("frame", "fr", &[Whole], "With none, the one that the cache shows."),
    flag(
        "point",
        "pt",
        &[Number; 3],
        "In world space and the scene's units. With none, where the agent is.",
    ),
    flag(
        "layer",
        "l",
        &[Text],
        "With none, the highest that drags this group or this one agent, or else a new one.",
    ),
    CACHE,
];

pub(in crate::commands) fn run(call: &mut Call) -> Result<Reply> {
    let (cache, layer) = target(call)?;
    let crowd = call.views.crowd(&cache)?;
    let (shot, setup) = (crowd.shot(), call.scene.setup()?);
    let [frame] =
        call.numbers("frame").map_or_else(|| cache.number("time").map(|own| [own]), Ok)?;
    let frame = frame.round() as i32;
    let named = call.text("agent").map(|name| shot.agent_named(name)).transpose();
    let named = named.map_err(|error| error.at(&cache.place()))?;
    let group = match named {
        Some(agent) if !call.has("agents") => {
            let picked = crate::numbering::picked(&cache, shot.agents.len())?;
            if picked.contains(&agent) { picked.into_iter().collect() } else { vec![agent] }
        }
        _ => chosen(call, &cache, &crowd)?,
    };
    let agent = match named {
        Some(agent) if !group.contains(&agent) => {
            let error = Error::new(format!("`{}` is not in the group", shot.identity(agent)));
            return Err(error.help("add it to `agents`, or pin another"));
        }
        Some(agent) => agent,
        None => middle(&standing(&crowd, &group, frame)?),
    };

    let layer = match layer {
        Some(layer) => layer,
        None => match dragging(&cache, &crowd, &group)? {
            Some(layer) => layer,
            None => new_layer(call, &cache, "dragLayer1")?,
        },
    };
    let mut own = open(call, &layer, &cache)?;
    let holds = match LayerSettings::read(&own.written, shot.space)?.0.drag.first() {
        Some(drag) => drag.hold.clone(),
        None => {
            own.add("drag", vec![("agents", written::agents(shot, &group))]);
            vec![shot.timing.first]
        }
    };
    // A hold would contradict the pin as soon as it was moved.
    let holds = Vec::from_iter(holds.into_iter().filter(|&hold| hold != frame).map(f64::from));
    own.set("drag", 0, "hold", Some(written::numbers(&holds, &layer.place())));

    let at = match call.numbers::<3>("point") {
        Some(point) => DVec3::from(point) * setup.centimetres,
        None => {
            // Layers above this one move the agent on from where it is pinned.
            let mut sources = layers::sources(&cache)?;
            let own = sources.iter().position(|source| source.node == layer.path);
            sources.truncate(own.map_or(usize::MAX, |at| at + 1));
            let below = with_layers(&crowd, &sources, &mut Job::new(None, Silent)?)?;
            let there = below.shot().agent_named(&shot.identity(agent));
            let there = there.map_err(|error| error.at(&layer.place()))?;
            let axes = Space { units: Units::Centimetres, up: setup.up.unwrap_or_default() };
            axes.point_out(standing(&below, &[there], frame)?[0].1 + shot.origin)
        }
    };
    store(call, &layer, &own, shot.space)?;
    let at =
        world_matrix(call.scene, &layer.path, Some(frame.into()))?.inverse().transform_point3(at);
    if !at.is_finite() {
        let error = layer.place().error("the pin cannot be placed");
        return Err(error.help("give a finite `point`, and do not scale the layer to nothing"));
    }
    let name = format!("{}_pin1", shot.identity(agent).replace(':', "_"));
    let made = Made::new(call.edit, &PIN, Some(&name), Under::Parent(layer.transform()))?;
    call.edit.set(&made.transform, "t", Value::Lengths(&at.to_array()))?;
    made.set_text(call.edit, "agent", &shot.identity(agent))?;
    made.set(call.edit, "frame", &[frame.into()])?;
    apply(call, &cache)?;
    call.edit.select(std::slice::from_ref(&made.transform))?;
    Ok(Reply::Texts(vec![made.transform, made.shape, layer.path]))
}

/// Those of some agents who are in the shot on a frame, and where. There is at least one.
fn standing(crowd: &Crowd, agents: &[usize], frame: i32) -> Result<Vec<(usize, DVec3)>> {
    let frames = Selection::new(crowd, Some(&[]), Some(frame..=frame))?.frames;
    let actors = crowd.actors(agents, frames)?;
    let roots = actors.iter().map(|actor| (actor.number, actor.root(frame.into())));
    let present = roots.filter(|own| own.1.state != State::Absent);
    match Vec::from_iter(present.map(|(agent, root)| (agent, root.position))) {
        none if none.is_empty() => {
            let error = Error::new(format!("nobody to pin is in the shot on frame {frame}"));
            Err(error.help("choose another frame, or other agents"))
        }
        some => Ok(some),
    }
}

fn middle(group: &[(usize, DVec3)]) -> usize {
    let mean = group.iter().map(|own| own.1).sum::<DVec3>() / group.len() as f64;
    let nearest = group.iter().min_by(|a, b| a.1.distance(mean).total_cmp(&b.1.distance(mean)));
    nearest.map_or(0, |own| own.0)
}

/// The highest layer whose first drag is of just this group, or has its only agent.
fn dragging<'a>(cache: &Node<'a>, crowd: &Crowd, group: &[usize]) -> Result<Option<Node<'a>>> {
    let mut job = Job::new(None, Silent)?;
    for layer in layers::stack(cache)?.into_iter().rev() {
        if layer.flag("mute")? {
            continue;
        }
        let own = Source::of(&layer, cache)?.written()?;
        let settings = LayerSettings::read(&own.written, crowd.shot().space)?.0;
        let Some(drag) = settings.drag.first().filter(|drag| !drag.mute && !settings.mute) else {
            continue;
        };
        let dragged = crowd.choose(&drag.who(), &mut job)?;
        if dragged == group || matches!(group, [agent] if dragged.contains(agent)) {
            return Ok(Some(layer));
        }
    }
    Ok(None)
}
