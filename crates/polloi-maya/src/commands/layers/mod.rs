//! The commands that edit a cache, and what they share.

pub(super) mod edit;
pub(super) mod hero;
pub(super) mod pin;
pub(super) mod stack;

use polloi_crowd::{Crowd, Layer};
use polloi_job::{Error, Place, Result};
use polloi_shot::Space;
use polloi_shot::settings::{Data, Field, LayerSettings, Value};

use super::connect::attach;
use super::table::flag;
use super::{Call, Flag, Takes};
use crate::edit::{self as scene_edit, Under};
use crate::layers::{self, Source};
use crate::making::Made;
use crate::node::Node;
use crate::nodes::LAYER;
use crate::{identities, numbering};

const AGENTS: Flag = flag("agents", "a", &[Takes::Text], "These, such as `1,5-9` or `north/12`.");

/// Makes an empty layer on top of a cache's others.
fn new_layer<'a>(call: &mut Call<'a, '_>, cache: &Node, name: &str) -> Result<Node<'a>> {
    let made = Made::new(call.edit, &LAYER, Some(name), Under::World)?;
    attach(call, &made.shape, cache, "layers")?;
    Ok(Node { scene: call.scene, kind: &LAYER, path: made.shape })
}

/// The cache to work on, and the layer of it that is named.
fn target<'a>(call: &Call<'a, '_>) -> Result<(Node<'a>, Option<Node<'a>>)> {
    let Some(name) = call.text("layer").filter(|name| !name.is_empty()) else {
        return Ok((call.cache()?, None));
    };
    let layer = Node::named(call.scene, &LAYER, name)?;
    let cache = match layers::cache_of(&layer)? {
        Some(cache) if !call.has("cache") => cache,
        _ => call.cache()?,
    };
    Ok((cache, Some(layer)))
}

/// A layer's edits, to be changed. One that has none yet takes the scene's units and up axis.
fn open(call: &Call, layer: &Node, cache: &Node) -> Result<Layer> {
    if !cache.sources("layers")?.contains(&layer.path) {
        let error = layer.place().error("this layer is not on the cache");
        return Err(error.help("put it there with `polloiLayer -position`"));
    }
    let mut own = Source::of(layer, cache)?.written()?;
    if layer.text("edits")?.trim().is_empty() && layer.text("file")?.is_empty() {
        let setup = call.scene.setup()?;
        let units = super::create::units_of(&setup);
        let words = [("units", units.show()), ("up", setup.up.unwrap_or_default().show())];
        if let Data::Table(entries) = &mut own.written.data {
            entries.extend(words.map(|(key, word)| {
                let data = Data::Text(word.unwrap_or_default().trim_matches('"').into());
                (key.into(), Value { data, place: layer.place() })
            }));
        }
    }
    Ok(own)
}

/// Keeps edits in a layer node. They are checked even if it is muted.
fn store(call: &mut Call, layer: &Node, own: &Layer, shot: Space) -> Result<()> {
    let text = polloi_io::layer::text(own);
    let written = polloi_io::settings::parse(&text, &layer.place_of("edits"))?;
    LayerSettings::read(&written, shot)?;
    call.edit.set(&layer.path, &LAYER.attribute("edits").short, scene_edit::Value::Text(&text))
}

/// Makes a cache's layers, so that a command which spoils them fails and is undone.
fn apply(call: &mut Call, cache: &Node) -> Result<()> {
    call.views.crowd(cache)?;
    warn_of_bake(call, cache)
}

fn warn_of_bake(call: &mut Call, cache: &Node) -> Result<()> {
    if let Some(group) = cache.source("bakedGroup")? {
        let warning = Place::named(&group).error("this bake is of the crowd before the edit");
        call.job.warn(&warning.help("bake again to replace it"));
    }
    Ok(())
}

/// Those of the flag `agents`, or else the picked ones, in order. There is at least one.
fn chosen(call: &Call, cache: &Node, crowd: &Crowd) -> Result<Vec<usize>> {
    let (agents, help) = match call.text("agents") {
        Some(_) if call.has("picked") => {
            return Err(Error::new("give `agents` or `picked`, and not both"));
        }
        Some(text) => (identities::in_shot(text, crowd.shot()), "name some in `agents`"),
        None => (
            numbering::picked(cache, crowd.shot().agents.len()),
            "click on some with the Pick tool",
        ),
    };
    match agents.map_err(|error| error.at(&cache.place()))? {
        agents if agents.is_empty() => Err(cache.place().error("no agent is picked").help(help)),
        agents => Ok(agents.into_iter().collect()),
    }
}

/// Refuses a flag that a task has no use for.
fn only(call: &Call, task: &str, details: &[&str]) -> Result<()> {
    let mut given = call.arguments.flags.iter().map(|flag| flag.0.as_str());
    match given.find(|flag| ![task, "cache"].contains(flag) && !details.contains(flag)) {
        Some(flag) => {
            Err(Error::new(format!("`{flag}` does not go with `{task}`")).help("leave it out"))
        }
        None => Ok(()),
    }
}
