//! A scene's layers for those who have no Maya.

use std::path::{Path, PathBuf};

use polloi_crowd::Layer;
use polloi_io::paths::find;
use polloi_io::writing::identifiers;
use polloi_job::{Error, Job, Output, Result};
use polloi_shot::settings::{Data, Value};

use super::{sources, space_of, stack};
use crate::ascii::SavedScene;
use crate::farm::in_file;
use crate::node::{Node, leaf, parent};
use crate::nodes::{CACHE, SOLVER};
use crate::scene::Scene;

/// The settings that name files.
const FILES: [&str; 3] = ["mesh", "height_map", "cache"];

/// The layers of a saved scene that are not muted, lowest first: those of a solver's cache, or with
/// no `solver`, of the only cache that has any.
pub fn of_scene(path: &Path, solver: Option<&str>, job: &mut Job) -> Result<Vec<Layer>> {
    let scene = SavedScene::open(path)?;
    scene.warnings().iter().for_each(|warning| job.warn(warning));
    let read = || {
        let Some(cache) = edited_cache(&scene, solver)? else { return Ok(Vec::new()) };
        let space = space_of(&cache)?;
        sources(&cache)?.iter().map(|source| source.layer(space)).collect()
    };
    read().map_err(|error| in_file(error, path))
}

/// Writes [`of_scene`] into a folder, and returns the files in order.
pub fn write_of_scene(path: &Path, solver: Option<&str>, folder: &Path) -> Result<Vec<PathBuf>> {
    let scene = SavedScene::open(path)?;
    let written = edited_cache(&scene, solver)
        .and_then(|cache| cache.map_or(Ok(Vec::new()), |cache| write(&cache, folder)));
    written.map_err(|error| in_file(error, path))
}

fn edited_cache<'a>(scene: &'a dyn Scene, solver: Option<&str>) -> Result<Option<Node<'a>>> {
    let caches = match solver {
        Some(name) => Node::named(scene, &SOLVER, name)?.linked("cache", &CACHE)?,
        None => Node::all(scene, &CACHE)?,
    };
    let mut edited = Vec::new();
    for cache in caches {
        if !stack(&cache)?.is_empty() {
            edited.push(cache);
        }
    }
    if edited.len() > 1 {
        let error = Error::new(format!("{} of the scene's caches have layers", edited.len()));
        let error = edited.iter().fold(error, |error, cache| error.at(&cache.place()));
        return Err(error.help("in Maya, write those of one with `polloiLayer -write`"));
    }
    Ok(edited.pop())
}

/// Writes a cache's layers that are not muted into a folder, and returns the files in order.
pub(crate) fn write(cache: &Node, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut outputs = Vec::new();
    for (source, number) in sources(cache)?.iter().zip(1..) {
        let mut layer = source.layer(space_of(cache)?)?;
        make_absolute(&mut layer.written, &layer.path);
        let name = identifiers([leaf(parent(&source.node))]).remove(0);
        let path = folder.join(format!("layer.{number:02}.{name}.toml"));
        let mut output = Output::create(&path)?;
        output.append(polloi_io::layer::text(&layer))?;
        outputs.push((output, path));
    }
    // Nothing takes its place until everything has been written.
    outputs.into_iter().map(|(output, path)| output.finish().map(|()| path)).collect()
}

fn make_absolute(value: &mut Value, file: &Path) {
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(|item| make_absolute(item, file)),
        Data::Table(entries) => {
            for (key, value) in entries {
                match &mut value.data {
                    Data::Text(name) if FILES.contains(&key.as_str()) => {
                        let path = find(file, name);
                        *name = std::path::absolute(&path).unwrap_or(path).to_string_lossy().into();
                    }
                    // Its keys are a character's own names.
                    _ if key == "looks" => {}
                    _ => make_absolute(value, file),
                }
            }
        }
        _ => {}
    }
}
