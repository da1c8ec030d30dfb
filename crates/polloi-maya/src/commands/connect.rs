//! `polloiConnect`, and what a placement makes of other nodes.

use std::collections::HashSet;

use polloi_job::{Error, Place, Result};

use super::{Call, Reply};
use crate::attribute::Kind;
use crate::edit::Value;
use crate::making::{choose, output};
use crate::node::{Node, shape};
use crate::nodes::{
    AGENT_TYPE, FIELD, GROUND, NodeType, OVERRIDE, PATH, REGION, ROAD, SHAPE, SOLVER, SPOT,
};
use crate::scene::Scene;
use crate::shot::{linked_master, polyline};

const MOST_INSTANCES: usize = 10_000;
/// The types of Maya's curves.
pub(super) const CURVES: &[&str] = &["nurbsCurve", "bezierCurve"];

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let (own, others) = call.sorted_objects()?;
    let of_kind = |kind: &'static NodeType| own.iter().filter(move |node| node.kind.id == kind.id);
    if call.has("route") {
        return route(call, &own, &others);
    }
    if let [master, followers @ ..] = &own[..]
        && !followers.is_empty()
        && others.is_empty()
        && !call.has("layout")
        && own.iter().all(|node| node.kind.has("master"))
    {
        followers.iter().try_for_each(|follower| follow(call, follower, master))?;
        return Ok(Reply::Texts(followers.iter().map(|node| node.path.clone()).collect()));
    }
    let mut changed = Vec::new();
    let (cameras, others) = split(call.scene, &others, &["camera"])?;
    if let Some(camera) = cameras.last() {
        let solver = call.solver()?;
        attach(call, camera, &solver, "camera")?;
        changed.push(solver.path);
    }
    for placement in own.iter().filter(|node| node.kind.has_agents()) {
        if furnish(call, placement, &own, &others)? {
            changed.push(placement.path.clone());
        }
    }
    if let Some(mesh) = split(call.scene, &others, &["mesh"])?.0.last() {
        for ground in of_kind(&GROUND) {
            attach(call, mesh, ground, "mesh")?;
            changed.push(ground.path.clone());
        }
        for shape in of_kind(&SHAPE) {
            attach(call, mesh, shape, "mesh")?;
            choose(call.edit, &SHAPE, &shape.path, "form", "hull")?;
            changed.push(shape.path.clone());
        }
    }
    if let Some(curve) = split(call.scene, &others, CURVES)?.0.last() {
        for way in of_kind(&ROAD).chain(of_kind(&PATH)).chain(of_kind(&REGION)) {
            attach(call, curve, way, "curve")?;
            changed.push(way.path.clone());
        }
        for field in of_kind(&FIELD) {
            attach(call, curve, field, "curve")?;
            choose(call.edit, &FIELD, &field.path, "kind", "curve")?;
            changed.push(field.path.clone());
        }
    }
    if let Some(spot) = of_kind(&SPOT).next_back() {
        for node in of_kind(&OVERRIDE) {
            aim(call, node, &spot.path)?;
            changed.push(node.path.clone());
        }
    }
    if let Some(solver) = of_kind(&SOLVER).next_back() {
        for node in
            own.iter().filter(|node| node.kind.id != SOLVER.id && !node.kind.edits_a_cache())
        {
            detach(call, node, solver)?;
            attach(call, &node.path, solver, node.kind.word)?;
            changed.push(solver.path.clone());
        }
    }
    changed.sort();
    changed.dedup();
    if changed.is_empty() {
        let help = "select placements with an agent type, a spot or what they stand on; a master \
                    and then its followers; a ground or a shape with a mesh; a road with a curve; or a camera";
        return Err(Error::new("there is nothing here to connect").help(help));
    }
    Ok(Reply::Texts(changed))
}

/// Makes the curve among `others` the route of the placements and emitters among `own`.
fn route(call: &mut Call, own: &[Node], others: &[String]) -> Result<Reply> {
    let groups: Vec<&Node> = own.iter().filter(|node| node.kind.has_agents()).collect();
    let curves = split(call.scene, others, CURVES)?.0;
    let ([curve], [_, ..]) = (&curves[..], &groups[..]) else {
        let error = Error::new("a route takes one curve, and somebody to follow it");
        return Err(error.help("select a curve with placements or emitters"));
    };
    groups.iter().try_for_each(|group| attach(call, curve, group, "route"))?;
    Ok(Reply::Texts(groups.iter().map(|group| group.path.clone()).collect()))
}

/// Makes a spot a node's goal, in place of any tag.
pub(super) fn aim(call: &mut Call, node: &Node, spot: &str) -> Result<()> {
    if !node.text("goalTag")?.is_empty() {
        call.edit.set(&node.path, &node.kind.attribute("goalTag").short, Value::Text(""))?;
    }
    attach(call, spot, node, "goal")
}

/// Gives a placement or an override a master. One that is its own is led by its first agent.
fn follow(call: &mut Call, follower: &Node, master: &Node) -> Result<()> {
    let (mut chain, mut next) = (vec![follower.clone()], Some(master.clone()));
    while let Some(node) = next.take_if(|node| chain.iter().all(|own| own.path != node.path)) {
        next = linked_master(&node)?;
        chain.push(node);
    }
    if chain.len() > 1 && next.is_some_and(|node| node.path == follower.path) {
        let names: Vec<&str> = chain.iter().chain([follower]).map(Node::transform).collect();
        let message = format!("masters would go round in a cycle: `{}`", names.join("` follows `"));
        return Err(follower
            .place_of("master")
            .error(message)
            .help("take the master from one of them"));
    }
    attach(call, &master.path, follower, "master")
}

/// Takes a node from every solver but one.
fn detach(call: &mut Call, node: &Node, keeper: &Node) -> Result<()> {
    let attribute = SOLVER.attribute(node.kind.word);
    for solver in Node::all(call.scene, &SOLVER)?.iter().filter(|own| own.path != keeper.path) {
        let sources = call.scene.sources(&solver.path, attribute)?;
        for source in sources.iter().filter(|source| source.node == node.path) {
            call.edit.disconnect(&solver.path, &attribute.plug(source.index))?;
        }
    }
    Ok(())
}

/// The shapes of these types among some nodes, and the nodes that have none.
pub(super) fn split(
    scene: &dyn Scene,
    nodes: &[String],
    kinds: &[&str],
) -> Result<(Vec<String>, Vec<String>)> {
    let (mut shapes, mut rest) = (Vec::new(), Vec::new());
    for node in nodes {
        match kinds.iter().find_map(|kind| shape(scene, node, kind).transpose()).transpose()? {
            Some(shape) => shapes.push(shape),
            None => rest.push(node.clone()),
        }
    }
    Ok((shapes, rest))
}

/// Connects one instance of a node into an attribute, unless it is there already.
pub(super) fn attach(call: &mut Call, source: &str, node: &Node, attribute: &str) -> Result<()> {
    attach_all(call, &[source.into()], node, attribute)
}

fn attach_all(call: &mut Call, sources: &[String], node: &Node, attribute: &str) -> Result<()> {
    let attribute = node.kind.attribute(attribute);
    let earlier = call.scene.sources(&node.path, attribute)?;
    let next = earlier.last().filter(|_| attribute.many).map_or(0, |source| source.index + 1);
    let mut seen: HashSet<&String> = earlier.iter().map(|source| &source.node).collect();
    let mut waiting: Vec<_> = sources.iter().filter(|path| seen.insert(path)).zip(next..).collect();
    // An instance's number is found by trying each in turn. A message is of them all.
    for instance in 0..=MOST_INSTANCES {
        for (source, index) in &waiting {
            let (from, to) = (output(attribute.kind, instance), attribute.plug(*index));
            call.edit.connect((source, &from), (&node.path, &to))?;
        }
        if attribute.kind == Kind::Link {
            return Ok(());
        }
        let found = call.scene.sources(&node.path, attribute)?;
        let found: HashSet<_> = found.iter().map(|source| (&source.node, source.index)).collect();
        waiting.retain(|own| !found.contains(own));
        if waiting.is_empty() {
            return Ok(());
        }
    }
    let error = Place::named(waiting[0].0).error("this has too many instances to connect");
    Err(error.help("convert it to an object of its own"))
}

/// Gives a placement or an emitter the agent type and spot among `own`, and the layout that suits
/// `others`. Returns whether there was any.
pub(super) fn furnish(
    call: &mut Call,
    placement: &Node,
    own: &[Node],
    others: &[String],
) -> Result<bool> {
    let [agent_type, spot] =
        [&*AGENT_TYPE, &SPOT].map(|kind| own.iter().rfind(|node| node.kind.id == kind.id));
    agent_type.map_or(Ok(()), |node| attach(call, &node.path, placement, "agentType"))?;
    spot.map_or(Ok(()), |node| aim(call, placement, &node.path))?;
    let is_changed = agent_type.or(spot).is_some();
    let mut transforms = Vec::new();
    for node in others.iter().filter(|node| node.starts_with('|')) {
        if shape(call.scene, node, "camera")?.is_none() {
            transforms.push(node.clone());
        }
    }
    let only = |kinds| -> Result<Option<String>> {
        let (mut shapes, rest) = split(call.scene, &transforms, kinds)?;
        Ok(shapes.pop().filter(|_| shapes.is_empty() && rest.is_empty()))
    };
    let (curve, mesh) = (only(CURVES)?, only(&["mesh"])?);
    let particles = only(&["particle", "nParticle"])?;
    let layout = match (call.text("layout"), &curve) {
        (Some(layout), _) => layout,
        (None, Some(curve)) => {
            let line = polyline(call.scene, curve, None)?;
            if line[0].abs_diff_eq(line[line.len() - 1], 1e-3) { "area" } else { "curve" }
        }
        // An emitter makes nothing of other objects, such as a ground that is still selected.
        _ if !placement.kind.has("mesh") => return Ok(is_changed),
        _ if mesh.is_some() && placement.choice("layout")? == "shells" => "shells",
        _ if mesh.is_some() => "mesh",
        _ if particles.is_some() => "particles",
        _ if !transforms.is_empty() => "transforms",
        _ => return Ok(is_changed),
    };
    choose(call.edit, placement.kind, &placement.path, "layout", layout)?;
    let (attribute, source) = match layout {
        _ if transforms.is_empty() => return Ok(true),
        "area" | "curve" => ("curve", curve),
        "mesh" | "shells" => ("mesh", mesh),
        "particles" => ("particles", particles),
        "transforms" => {
            return attach_all(call, &transforms, placement, "transforms").map(|()| true);
        }
        _ => return Ok(true),
    };
    let source = source.ok_or_else(|| {
        let message = format!("the layout `{layout}` takes one node with a {attribute}");
        Place::named(&transforms[0]).error(message).help("select one, or choose another layout")
    })?;
    attach(call, &source, placement, attribute).map(|()| true)
}
