//! A cache node's stack of layers.
//!
//! A layer node holds the text of a layer file, so that Maya's own undo and saving cover it. Its pins
//! are the locators below its transform, and join that text as it is read.

mod files;
pub(crate) mod written;

use std::path::PathBuf;

use glam::DVec3;
use polloi_crowd::Layer;
use polloi_job::{Place, Result};
use polloi_shot::settings::{Data, LayerSettings, Value};
use polloi_shot::{Space, Units};

pub(crate) use self::files::write;
pub use self::files::{of_scene, write_of_scene};
use crate::node::{Node, ancestors, world_matrix};
use crate::nodes::{CACHE, LAYER, PIN};
use crate::shot::scene_file;
use crate::solver;
use crate::views::Stamp;

/// All that a scene says of one layer.
#[derive(Clone, PartialEq)]
pub(crate) struct Source {
    /// Its shape.
    pub node: String,
    edits: String,
    file: Option<Stamp>,
    scene_file: PathBuf,
    pub pins: Vec<Pin>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Pin {
    node: String,
    agent: String,
    frame: f64,
    /// In metres, with Y up.
    at: DVec3,
}

/// A cache's layers, lowest first.
pub(crate) fn stack<'a>(cache: &Node<'a>) -> Result<Vec<Node<'a>>> {
    cache.linked("layers", &LAYER)
}

/// Those of a cache's layers that are not muted.
pub(crate) fn sources(cache: &Node) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for layer in stack(cache)? {
        if !layer.flag("mute")? {
            sources.push(Source::of(&layer, cache)?);
        }
    }
    Ok(sources)
}

/// The layer that a node is, or that a pin is under.
pub(crate) fn layer_of<'a>(node: &Node<'a>) -> Result<Option<Node<'a>>> {
    ancestors(&node.path)
        .find_map(|path| Node::at(node.scene, &LAYER, path).transpose())
        .transpose()
}

/// The cache that a layer or a pin edits.
pub(crate) fn cache_of<'a>(node: &Node<'a>) -> Result<Option<Node<'a>>> {
    let Some(layer) = layer_of(node)? else { return Ok(None) };
    for cache in Node::all(node.scene, &CACHE)? {
        if cache.sources("layers")?.contains(&layer.path) {
            return Ok(Some(cache));
        }
    }
    Ok(None)
}

/// A layer's pins, muted or not.
pub(crate) fn pins<'a>(layer: &Node<'a>) -> Result<Vec<Node<'a>>> {
    let mut pins = Vec::new();
    for pin in Node::all(layer.scene, &PIN)? {
        if ancestors(&pin.path).any(|path| path == layer.transform())
            && layer_of(&pin)?.is_some_and(|nearest| nearest.path == layer.path)
        {
            pins.push(pin);
        }
    }
    Ok(pins)
}

impl Source {
    pub fn of(layer: &Node, cache: &Node) -> Result<Self> {
        let (setup, mut placed) = (layer.scene.setup()?, Vec::new());
        for pin in pins(layer)? {
            if pin.flag("mute")? {
                continue;
            }
            // A saved scene does not say which axis is up.
            let up = match setup.up {
                Some(up) => up,
                None => space_of(cache)?.up,
            };
            let (agent, frame) = (pin.text("agent")?, pin.number("frame")?);
            let at = world_matrix(pin.scene, &pin.path, Some(frame))?.w_axis.truncate();
            let at = Space { units: Units::Centimetres, up }.point_in(at);
            placed.push(Pin { node: pin.path, agent, frame, at });
        }
        Ok(Self {
            node: layer.path.clone(),
            edits: layer.text("edits")?,
            file: Stamp::of(layer, "file", &setup)?,
            scene_file: scene_file(&setup),
            pins: placed,
        })
    }

    /// Its edits, without its locators.
    pub fn written(&self) -> Result<Layer> {
        let path = self.file.as_ref().map_or(&self.scene_file, |file| &file.path);
        if !self.edits.trim().is_empty() {
            let place = Place::named(&format!("{}.edits", self.node));
            let written = polloi_io::settings::parse(&self.edits, &place)?;
            return Ok(Layer { path: path.clone(), written });
        }
        match self.file {
            Some(_) => {
                polloi_io::layer::read(path).map_err(|own| own.at(&Place::named(&self.node)))
            }
            None => Ok(Layer::new(path)),
        }
    }

    /// Its edits and its pins, on a shot that was written in `space`.
    pub fn layer(&self, space: Space) -> Result<Layer> {
        let mut layer = self.written()?;
        if self.pins.is_empty() {
            return Ok(layer);
        }
        let (settings, space) = LayerSettings::read(&layer.written, space)?;
        if settings.drag.is_empty() {
            let agents = self.pins.iter().map(|pin| pin.agent.clone());
            layer.add("drag", vec![("agents", written::texts(agents, &Place::named(&self.node)))]);
        }
        let drag = layer.edits().into_iter().find(|edit| edit.0 == "drag").map(|edit| edit.2);
        let mut pins = match drag.and_then(|drag| drag.get("pins")).cloned() {
            Some(Value { data: Data::List(pins), .. }) => pins,
            other => Vec::from_iter(other),
        };
        pins.extend(self.pins.iter().map(|pin| pin.settings(space)));
        layer.set("drag", 0, "pins", Some(Data::List(pins)));
        Ok(layer)
    }
}

impl Pin {
    fn settings(&self, space: Space) -> Value {
        let place = Place::named(&self.node);
        // Rounded as a shot's lengths are, so that a saved scene gives the same crowd.
        let at = space.point_out(self.at).map(|own| crate::shot::rounded_length(own, space));
        let entries = [
            ("agent", Data::Text(self.agent.clone())),
            ("frame", Data::Number(self.frame)),
            ("at", written::numbers(&at.to_array(), &place)),
        ];
        let entry = |(key, data): (&str, Data)| (key.into(), Value { data, place: place.clone() });
        Value { data: Data::Table(entries.map(entry).into()), place }
    }
}

/// The units and up axis of a cache node's shot, without opening it.
fn space_of(cache: &Node) -> Result<Space> {
    match solver::of(cache)? {
        Some(solver) => solver::space(&solver),
        None => {
            let file =
                polloi_io::paths::beside(&scene_file(&cache.scene.setup()?), &cache.text("file")?);
            Ok(polloi_cache::Cache::open(&file)?.shot().space)
        }
    }
}
