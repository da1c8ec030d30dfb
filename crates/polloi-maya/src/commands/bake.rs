//! `polloiBake`, and the flags that it shares with `polloiExport`.

use std::collections::HashSet;
use std::path::PathBuf;

use polloi_crowd::{Bake, Crowd, Selection};
use polloi_io::paths::beside;
use polloi_job::{Error, Place, Result};

use super::framing::{self, Use};
use super::{Call, Reply};
use crate::bake::{into_scene, namespace, onto_rigs};
use crate::edit::Value;
use crate::node::Node;
use crate::nodes::CACHE;
use crate::numbering;
use crate::shot::scene_file;

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let cache = call.cache()?;
    if call.has("remove") {
        forget_last(call, &cache)?;
        call.edit.set(&cache.path, &CACHE.attribute("bakedAgents").short, Value::Text(""))?;
        return Ok(Reply::Text(String::new()));
    }
    let crowd = framing::crowd(call, &cache, Use::Scene)?;
    let (bake, setup) = (plan(call, &cache, &crowd)?, call.scene.setup()?);
    if bake.selection.agents.is_empty() {
        return Err(cache.place().error("there is nobody to bake"));
    }
    if let Some(warning) = crate::views::other_rate(&cache, &crowd, &setup) {
        call.job.warn(&warning);
    }
    let named = |name: &str| beside(&scene_file(&setup), name);
    let rig = rig_file(call)?;
    let file = named(&cache.text("file")?);
    forget_last(call, &cache)?;
    let up = setup.up.unwrap_or(crowd.shot().space.up);
    let baked = match rig {
        Some(rig) => onto_rigs((&crowd, &rig), &bake, up, (call.scene, call.edit), call.job)?,
        None => into_scene((&crowd, &file), &bake, up, (call.scene, call.edit), call.job)?,
    };

    for (record, nodes) in [("baked", &baked.nodes), ("bakedRigs", &baked.copies)] {
        for (node, index) in nodes.iter().zip(0..) {
            call.edit
                .connect((node, "msg"), (&cache.path, &CACHE.attribute(record).plug(index)))?;
        }
    }
    call.edit
        .connect((&baked.group, "msg"), (&cache.path, &CACHE.attribute("bakedGroup").short))?;
    let agents = numbering::write(&bake.selection.agents);
    call.edit.set(&cache.path, &CACHE.attribute("bakedAgents").short, Value::Text(&agents))?;
    call.job.note(&format!(
        "baked {} agents with {} keys",
        bake.selection.agents.len(),
        baked.report.keys
    ));
    Ok(Reply::Text(baked.group))
}

/// The scene of the flag `rigFile`.
pub(super) fn rig_file(call: &Call) -> Result<Option<PathBuf>> {
    let scene = scene_file(&call.scene.setup()?);
    match call.text("rigFile").filter(|name| !name.is_empty()).map(|name| beside(&scene, name)) {
        Some(rig) if !rig.is_file() => {
            let error = Error::new(format!("there is no file {}", rig.display()));
            Err(error.help("give the scene of the character's rig"))
        }
        rig => Ok(rig),
    }
}

/// What the flags ask to have baked.
pub(super) fn plan(call: &mut Call, cache: &Node, crowd: &Crowd) -> Result<Bake> {
    let agents = match (call.text("agents"), call.has("picked")) {
        (Some(_), true) => return Err(Error::new("give `agents` or `picked`, and not both")),
        (Some(text), false) => Some(numbering::read(text)?),
        (None, true) => match numbering::of(cache, "picked")? {
            picked if picked.is_empty() => {
                let error = cache.place().error("no agent is picked");
                return Err(error.help("click on some with the Pick tool"));
            }
            picked => Some(picked),
        },
        (None, false) => None,
    };
    let frames = call.numbers("frames").map(|[first, last]| first as i32..=last as i32);
    let handles = call.count("handles", 0)?.unwrap_or(0) as u32;
    let mut selection = crowd
        .with_handles(frames, handles, call.job)
        .and_then(|frames| Selection::new(crowd, agents.as_deref(), Some(frames)))
        .map_err(|error| error.at(&cache.place()))?;

    if let Some(count) = call.count("nearest", 1)? {
        call.job.run(|| selection.keep_nearest(crowd, count, crowd.cameras()))?;
    }
    let [lod_pixels] = call.numbers("lodPixels").unwrap_or([1.0]);
    Ok(Bake { selection, lod_pixels, bodies: call.numbers("bodies") != Some([0.0]) })
}

/// Deletes the last bake, or with `keep` lets go of it.
fn forget_last(call: &mut Call, cache: &Node) -> Result<()> {
    let records = ["baked", "bakedRigs"].map(|name| CACHE.attribute(name));
    let [last, copies] = records.map(|record| call.scene.sources(&cache.path, record));
    let (last, copies) = (last?, copies?);
    if call.has("keep") {
        for (record, sources) in records.into_iter().zip([last, copies]) {
            let mut plugs = sources.iter().map(|source| record.plug(source.index));
            plugs.try_for_each(|plug| call.edit.disconnect(&cache.path, &plug))?;
        }
        return Ok(());
    }
    let own: HashSet<&str> = last.iter().map(|source| source.node.as_str()).collect();
    let (dag, others): (Vec<&str>, Vec<&str>) =
        last.iter().map(|source| source.node.as_str()).partition(|node| node.starts_with('|'));
    for node in &dag {
        if let Some(child) =
            call.scene.children(node)?.iter().find(|child| !own.contains(child.as_str()))
        {
            let error =
                Place::named(child).error("this is under the last bake, and would be deleted");
            return Err(error.help("move it out, or bake with `keep`"));
        }
    }
    for space in copies.iter().filter_map(|copy| namespace(&copy.node)) {
        call.edit.remove_reference(space)?;
    }
    let tops = dag.iter().filter(|node| !own.contains(crate::node::parent(node)));
    tops.chain(&others).try_for_each(|node| call.edit.delete(node))
}
