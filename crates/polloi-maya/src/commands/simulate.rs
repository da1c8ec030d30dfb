//! `polloiSimulate`.

use std::path::PathBuf;

use polloi_io::writing::identifiers;
use polloi_job::{Place, Result};
use polloi_sim::Options;
use polloi_steer::InstructionSet;

use super::connect::attach;
use super::create::new_cache;
use super::{Call, Reply};
use crate::edit::Value;
use crate::node::{Node, leaf};
use crate::nodes::CACHE;
use crate::shot::{Reading, scene_file};

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let solver = call.solver()?;
    let shot = Reading::new(&solver)?.resolve(None, call.job)?;
    let file = call.file()?.map_or_else(|| next_file(&solver), Ok)?;
    // Windows cannot replace a file that is mapped.
    call.views.close(&file);
    let options = Options { instructions: InstructionSet::best(), resume: false };
    let simulated = match shot.has_python() {
        true => super::handover::simulate(call, &shot, &file),
        false => polloi_sim::simulate(&shot, &file, options, call.job),
    };
    simulated.inspect_err(|_| polloi_cache::discard_unfinished(&file))?;

    let cache = match solver.linked("cache", &CACHE)?.pop() {
        Some(cache) => {
            if let Some(group) = cache.source("bakedGroup")? {
                let warning = Place::named(&group).error("this bake is of the simulation before");
                call.job.warn(&warning.help("bake again to replace it"));
            }
            cache.path
        }
        None => new_cache(call, None)?.shape,
    };
    attach(call, &cache, &solver, "cache")?;
    let name = file.to_string_lossy();
    call.edit.set(&cache, &CACHE.attribute("file").short, Value::Text(&name))?;
    // A bake of the earlier cache stands in for nobody in this one.
    call.edit.set(&cache, &CACHE.attribute("bakedAgents").short, Value::Text(""))?;
    call.job.note(&format!("simulated {} agents into {name}", shot.agents.len()));
    Ok(Reply::Text(cache))
}

/// A cache that is not there yet, so that undo can go back to the one before.
fn next_file(solver: &Node) -> Result<PathBuf> {
    let scene = scene_file(&solver.scene.setup()?);
    let stem = scene.file_stem().unwrap_or_default().to_string_lossy();
    let stem = format!("{stem}.{}.", identifiers([leaf(solver.transform())])[0]);
    let folder = scene.with_file_name("polloi");
    let folder = std::path::absolute(&folder).unwrap_or(folder);
    let number = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        name.strip_prefix(&stem)?.strip_suffix(".polloi")?.parse::<u32>().ok()
    };
    let last = folder.read_dir().into_iter().flatten().flatten().filter_map(number).max();
    Ok(folder.join(format!("{stem}{:03}.polloi", u64::from(last.unwrap_or(0)) + 1)))
}
