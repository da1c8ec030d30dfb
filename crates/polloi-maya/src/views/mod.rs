//! What each node shows, made again only when something that it depends on has changed.

mod caches;
mod edited;
mod field;
mod lines;
mod locator;
mod navigation;
mod starts;
mod way;

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use parking_lot::Mutex;
use polloi_crowd::Crowd;
use polloi_job::{Error, Pool, Result};

use crate::attribute::Kind;
use crate::drawing::{Batch, Drawing};
use crate::layers::Source;
use crate::node::{Node, world_matrix};
use crate::scene::Setup;
use crate::viewport::Playback;
pub(crate) use caches::{Stamp, other_rate};
pub(crate) use edited::{Collector, with_layers};
pub(crate) use navigation::shown;

/// What is kept between redraws. No lock is held while Maya is called, which may redraw.
pub(crate) struct Views {
    pool: Pool,
    views: Mutex<HashMap<u64, View>>,
    caches: Mutex<Vec<(Stamp, Arc<Crowd>)>>,
    edited: Mutex<Vec<edited::Edited>>,
    /// Those of layers, until they are reported.
    warnings: Mutex<Vec<Error>>,
    /// By the path of their solver.
    stages: Mutex<HashMap<String, starts::Prepared>>,
}

#[derive(Default)]
struct View {
    inputs: Inputs,
    drawing: Arc<Drawing>,
    playback: Option<(Arc<Crowd>, Playback)>,
    navigation: Option<navigation::Prepared>,
    /// Whether the last attempt failed, and so has been reported.
    is_faulty: bool,
}

/// Enough of the scene to tell whether a drawing is out of date.
#[derive(Default, PartialEq)]
struct Inputs {
    numbers: Vec<f64>,
    names: Vec<String>,
    files: Vec<Stamp>,
    layers: Vec<Source>,
}

impl Inputs {
    /// Adds a node's place, its revision, and what that does not follow: links and files.
    fn add(&mut self, node: &Node, setup: &Setup) -> Result<()> {
        self.names.push(node.path.clone());
        self.numbers.push(node.number("revision")?);
        self.numbers.extend(world_matrix(node.scene, &node.path, None)?.to_cols_array());
        for attribute in &node.kind.attributes {
            if attribute.kind == Kind::File {
                self.files.extend(Stamp::of(node, &attribute.long, setup)?);
            } else if attribute.kind.is_connection() && !attribute.many {
                self.names.push(node.source(&attribute.long)?.unwrap_or_default());
            }
        }
        Ok(())
    }

    fn extend(&mut self, other: Self) {
        self.numbers.extend(other.numbers);
        self.names.extend(other.names);
        self.files.extend(other.files);
    }
}

impl Views {
    pub fn new() -> Result<Self> {
        let (views, caches, edited, warnings, stages) = Default::default();
        Ok(Self { pool: Pool::new(None)?, views, caches, edited, warnings, stages })
    }

    /// What a node shows, and a fault if there was none the last time.
    pub fn draw(&self, key: u64, node: &Node, eye: DVec3) -> (Arc<Drawing>, Option<Error>) {
        let mut view = self.views.lock().remove(&key).unwrap_or_default();
        let fault = match self.update(&mut view, node, eye) {
            Ok(false) => None,
            Ok(true) => {
                view.is_faulty = false;
                None
            }
            Err(fault) => (!std::mem::replace(&mut view.is_faulty, true)).then_some(fault),
        };
        let drawing = view.drawing.clone();
        self.views.lock().insert(key, view);
        (drawing, fault)
    }

    pub fn forget(&self, key: u64) {
        let mut views = self.views.lock();
        views.remove(&key);
        if views.is_empty() {
            self.stages.lock().clear();
        }
        self.edited.lock().retain(|own| Arc::strong_count(&own.crowd) > 1);
        self.caches.lock().retain(|(_, crowd)| Arc::strong_count(crowd) > 1);
    }

    /// Returns whether anything changed. After an error the node still shows what it can.
    fn update(&self, view: &mut View, node: &Node, eye: DVec3) -> Result<bool> {
        let (setup, mut inputs) = (node.scene.setup()?, Inputs::default());
        let (up, mut solver) = (setup.up.unwrap_or_default(), None);
        inputs.add(node, &setup)?;
        inputs.numbers.extend([(up as u8).into(), setup.fps]);
        let mut outcome = match node.kind.word {
            "placement" => starts::solver_to_show(node).and_then(|own| {
                solver = own;
                solver
                    .iter()
                    .try_for_each(|solver| starts::inputs(node, solver, &setup, &mut inputs))
            }),
            "cache" => caches::inputs(node, eye, &mut inputs),
            _ => Ok(()),
        };
        if inputs == view.inputs {
            return Ok(false);
        }
        let matrix = world_matrix(node.scene, &node.path, None)?;
        let is_drawn = node.kind.word != "layer";
        let mut batches =
            Vec::from_iter(is_drawn.then(|| locator::batch(node, matrix, up)).transpose()?);
        outcome = outcome.and_then(|()| {
            match (node.kind.word, &solver, inputs.files.first()) {
                (_, Some(solver), _) => batches.push(self.starts(node, solver, &setup)?),
                ("ground", _, Some(file)) if node.source("mesh")?.is_none() => {
                    let picture = polloi_io::height_map::read(&file.path);
                    let picture = picture.map_err(|error| error.at(&node.place_of("heightMap")))?;
                    batches.push(locator::height_map(node, &picture, matrix, up)?);
                }
                ("road" | "path", ..) => batches.push(way::batch(node, up)?),
                ("pin", ..) if crate::layers::layer_of(node)?.is_none() => {
                    let error = node.place().error("this pin is under no layer, and does nothing");
                    return Err(error.help("parent it to a layer's transform"));
                }
                ("field", ..) => batches.push(field::batch(node, matrix, up)?),
                ("cache", _, Some(_)) => {
                    let (crowd, fault) = self.last_sound(node)?;
                    let mut faults = fault.into_iter().chain(self.take_warnings());
                    batches.extend(self.agents(view, node, crowd, eye)?);
                    let playing = view.playback.as_ref();
                    if let Some((crowd, _)) = playing {
                        batches.extend(navigation::batches(&mut view.navigation, node, crowd)?);
                    }
                    let rate = playing.and_then(|own| other_rate(node, &own.0, &setup));
                    faults.next().or(rate).map_or(Ok(()), Err)?;
                }
                _ => (view.playback, view.navigation) = (None, None),
            }
            Ok(())
        });
        (view.inputs, view.drawing) = (inputs, Arc::new(Drawing { batches }));
        outcome.map(|()| true)
    }

    fn agents(
        &self,
        view: &mut View,
        node: &Node,
        crowd: Arc<Crowd>,
        eye: DVec3,
    ) -> Result<Vec<Batch>> {
        let playback = match view.playback.take() {
            Some((old, playback)) if Arc::ptr_eq(&old, &crowd) => playback,
            Some((old, playback)) => {
                let is_same = std::ptr::eq(old.cache(), crowd.cache())
                    && std::ptr::eq(old.ground(), crowd.ground());
                view.navigation.take_if(|_| !is_same);
                playback.followed_by(crowd.clone())
            }
            None => {
                view.navigation = None;
                Playback::new(crowd.clone())
            }
        };
        let (_, playback) = view.playback.insert((crowd, playback));
        Ok(self.showing(node, eye, |show, pool| playback.draw(show, pool))?.batches)
    }
}
