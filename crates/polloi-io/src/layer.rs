//! The layer file.

use std::path::Path;

use glam::DVec3;
use polloi_crowd::{Crowd, Layer};
use polloi_job::{Job, Output, Place, Result};
use polloi_nav::Surface;
use polloi_shot::settings::{
    CharacterSettings, Data, EDIT_KINDS, GroundSettings, LayerSettings, ShotSettings, Value,
};
use polloi_shot::{Space, resolve_ground};

use crate::shot::Files;

/// Whether a file's settings are a layer's, and not a shot's or a character's.
pub fn is_layer(table: &Value) -> bool {
    let others = [ShotSettings::section(), CharacterSettings::section()];
    let is_own = |name: &str| others.iter().flat_map(|own| &own.settings).all(|it| it.name != name);
    EDIT_KINDS.iter().chain(&["mute"]).any(|name| crate::settings::has(table, name) && is_own(name))
}

/// Reads a layer. Its settings are checked when it is applied.
pub fn read(path: &Path) -> Result<Layer> {
    if path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("polloi")) {
        let error = Place::file(path).error("this is a cache, and not a layer");
        return Err(error.help("give a `.toml` file of edits"));
    }
    Ok(Layer { path: path.into(), written: crate::settings::read(path)? })
}

/// A layer as the text of its file.
pub fn text(layer: &Layer) -> String {
    let mut written = layer.written.clone();
    if let Data::Table(entries) = &mut written.data {
        entries.sort_by_key(|(key, _)| EDIT_KINDS.iter().position(|kind| kind == key));
    }
    crate::shot_text::write(&written)
}

/// Writes a layer to its file.
pub fn write(layer: &Layer) -> Result<()> {
    Output::save(&layer.path, text(layer).as_bytes())
}

/// Checks all of a layer that can be checked without a cache, muted or not.
pub fn check(layer: &Layer, job: &mut Job) -> Result<()> {
    let (settings, space) = LayerSettings::read(&layer.written, Space::default())?;
    // Only a shot knows its units and its origin, so how far away the ground is cannot be judged.
    let space = Space { units: polloi_shot::Units::Millimetres, ..space };
    let meshes =
        settings.settle.iter().flat_map(|own| &own.ground).filter(|own| own.mesh.is_some());
    ground(&layer.path, &Vec::from_iter(meshes.cloned()), space, DVec3::ZERO, job).map(drop)
}

/// A crowd with these layers, in place of any that it has: see [`Crowd::with_layers`].
pub fn apply(crowd: &Crowd, layers: &[Layer], job: &mut Job) -> Result<Crowd> {
    crowd.with_layers(layers, ground, crate::paths::find, job)
}

fn ground(
    path: &Path,
    pieces: &[GroundSettings],
    space: Space,
    origin: DVec3,
    job: &mut Job,
) -> Result<Vec<Surface>> {
    resolve_ground(pieces, space, origin, &mut Files::beside(path, job))
}
