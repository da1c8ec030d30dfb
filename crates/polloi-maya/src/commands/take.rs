//! `polloiTake`.

use std::path::Path;

use polloi_io::paths::beside;
use polloi_job::{Error, Place, Result};

use super::connect::attach;
use super::create::new_cache;
use super::table::flag;
use super::{Call, Flag, Reply, Takes as Given};
use crate::edit::Value;
use crate::node::Node;
use crate::nodes::CACHE;
use crate::shot::scene_file;
use crate::takes::{Take, Takes};

pub(super) const FLAGS: &[Flag] = &[
    flag("show", "sh", &[Given::Whole], "Brings this take back. Its layers stay as they are."),
    flag("note", "nt", &[Given::Whole, Given::Text], "Gives this take a note."),
    super::table::SOLVER,
];

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let solver = call.solver()?;
    let mut takes = Takes::of(&solver)?;
    if let Some(([number], note)) = call.numbers("note").zip(call.text("note")) {
        numbered(&mut takes, number)?.note = note.into();
        takes.record(call.edit)?;
    }
    if let Some([number]) = call.numbers("show") {
        let file = numbered(&mut takes, number)?.file.clone();
        let cache = show(call, &solver, &file)?;
        call.views.simulated(&cache)?;
        call.views.warn_of_layers(&cache, call.job);
    }
    let scene = scene_file(&call.scene.setup()?);
    let shown = solver.linked("cache", &CACHE)?.pop().map(|cache| cache.text("file"));
    let shown = shown.transpose()?.and_then(|name| takes.in_file(&beside(&scene, &name)));
    let row = |(number, take): (u32, Take)| {
        let state = match take.file.is_file() {
            true if shown == Some(number) => "shown",
            true => "kept",
            false => "missing",
        };
        [number.to_string(), state.into(), take.file.display().to_string(), take.summary, take.note]
    };
    Ok(Reply::Texts(takes.by_number.into_iter().flat_map(row).collect()))
}

fn numbered(takes: &mut Takes, number: f64) -> Result<&mut Take> {
    let help = match takes.by_number.last_key_value() {
        Some((last, _)) => format!("the last is take {last}"),
        None => "simulate first".into(),
    };
    let found = takes.by_number.get_mut(&(number as u32)).filter(|_| number >= 0.0);
    found.ok_or_else(|| Error::new(format!("there is no take {number}")).help(help))
}

/// Plays a file on a solver's cache node, which is made if it has none.
pub(super) fn show<'a>(call: &mut Call<'a, '_>, solver: &Node, file: &Path) -> Result<Node<'a>> {
    let path = match solver.linked("cache", &CACHE)?.pop() {
        Some(cache) => {
            if let Some(group) = cache.source("bakedGroup")? {
                let warning = Place::named(&group).error("this bake is of the simulation before");
                call.job.warn(&warning.help("bake again to replace it"));
            }
            cache.path
        }
        None => new_cache(call, None)?.shape,
    };
    attach(call, &path, solver, "cache")?;
    call.edit.set(&path, &CACHE.attribute("file").short, Value::Text(&file.to_string_lossy()))?;
    // A bake of the earlier cache stands in for nobody in this one.
    call.edit.set(&path, &CACHE.attribute("bakedAgents").short, Value::Text(""))?;
    Ok(Node { scene: call.scene, kind: &CACHE, path })
}
