//! What each node shows, made again only when something that it depends on has changed.

mod caches;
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
use crate::node::{Node, world_matrix};
use crate::scene::Setup;
use crate::viewport::Playback;
use caches::Stamp;
pub(crate) use caches::other_rate;
pub(crate) use navigation::shown;

/// What is kept between redraws. No lock is held while Maya is called, which may redraw.
pub(crate) struct Views {
    pool: Pool,
    views: Mutex<HashMap<u64, View>>,
    caches: Mutex<Vec<(Stamp, Arc<Crowd>)>>,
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
        let (views, caches, stages) = Default::default();
        Ok(Self { pool: Pool::new(None)?, views, caches, stages })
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
        let mut batches = vec![locator::batch(node, matrix, up)?];
        outcome = outcome.and_then(|()| {
            match (node.kind.word, &solver, inputs.files.first()) {
                (_, Some(solver), _) => batches.push(self.starts(node, solver, &setup)?),
                ("ground", _, Some(file)) if node.source("mesh")?.is_none() => {
                    let picture = polloi_io::height_map::read(&file.path);
                    let picture = picture.map_err(|error| error.at(&node.place_of("heightMap")))?;
                    batches.push(locator::height_map(node, &picture, matrix, up)?);
                }
                ("road" | "path", ..) => batches.push(way::batch(node, up)?),
                ("field", ..) => batches.push(field::batch(node, matrix, up)?),
                ("cache", _, Some(_)) => {
                    batches.extend(self.agents(view, node, eye)?);
                    let playing = view.playback.as_ref();
                    if let Some((crowd, _)) = playing {
                        batches.extend(navigation::batches(&mut view.navigation, node, crowd)?);
                    }
                    playing.and_then(|own| other_rate(node, &own.0, &setup)).map_or(Ok(()), Err)?;
                }
                _ => (view.playback, view.navigation) = (None, None),
            }
            Ok(())
        });
        (view.inputs, view.drawing) = (inputs, Arc::new(Drawing { batches }));
        outcome.map(|()| true)
    }

    fn agents(&self, view: &mut View, node: &Node, eye: DVec3) -> Result<Vec<Batch>> {
        let (kept, crowd) = (view.playback.take(), self.crowd(node)?);
        let kept = kept.filter(|kept| Arc::ptr_eq(&kept.0, &crowd));
        view.navigation.take_if(|_| kept.is_none());
        let (_, playback) =
            view.playback.insert(kept.unwrap_or_else(|| (crowd.clone(), Playback::new(crowd))));
        Ok(self.showing(node, eye, |show, pool| playback.draw(show, pool))?.batches)
    }
}
