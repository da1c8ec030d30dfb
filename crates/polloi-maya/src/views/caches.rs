//! Open caches, and the agents that a cache node shows.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use glam::DVec3;
use polloi_crowd::Crowd;
use polloi_job::{Error, Pool, Result};

use super::{Inputs, Views};
use crate::node::Node;
use crate::numbering;
use crate::scene::Setup;
use crate::shot::scene_file;
use crate::viewport::{Aim, Playback, Show};

/// Tells a file from one that has taken its place.
#[derive(Clone, PartialEq)]
pub(crate) struct Stamp {
    pub path: PathBuf,
    state: Option<(u64, Option<SystemTime>)>,
}

impl Stamp {
    /// Of the file that an attribute names, if it names one.
    pub fn of(node: &Node, attribute: &str, setup: &Setup) -> Result<Option<Self>> {
        let name = node.text(attribute)?;
        Ok((!name.is_empty()).then(|| {
            let path = polloi_io::paths::beside(&scene_file(setup), &name);
            Self {
                state: path.metadata().ok().map(|file| (file.len(), file.modified().ok())),
                path,
            }
        }))
    }
}

/// A warning if a cache plays at another speed than it was simulated at.
pub(crate) fn other_rate(node: &Node, crowd: &Crowd, setup: &Setup) -> Option<Error> {
    let fps = crowd.shot().timing.fps;
    ((fps / setup.fps - 1.0).abs() > 1e-4).then(|| {
        let message =
            format!("the cache has {fps} frames a second, and the scene {:.3}", setup.fps);
        node.place().error(message).help("frame numbers are kept; simulate again to keep the speed")
    })
}

impl Views {
    /// A cache node's cache, without its layers.
    pub fn simulated(&self, node: &Node) -> Result<Arc<Crowd>> {
        let place = node.place_of("file");
        let stamp = Stamp::of(node, "file", &node.scene.setup()?)?;
        let stamp = stamp
            .ok_or_else(|| place.error("no cache is named").help("simulate, or choose one"))?;
        let mut caches = self.caches.lock();
        // Of those that no node shows, only the last is kept, for the next command.
        caches.retain(|(own, crowd)| *own == stamp || Arc::strong_count(crowd) > 1);
        if let Some((_, crowd)) = caches.iter().find(|(own, _)| *own == stamp) {
            return Ok(crowd.clone());
        }
        let crowd = Arc::new(Crowd::open(&stamp.path).map_err(|error| error.at(&place))?);
        caches.push((stamp, crowd.clone()));
        Ok(crowd)
    }

    /// Lets go of a file that is about to be replaced.
    pub fn close(&self, path: &Path) {
        let is_it = |stamp: &Stamp| stamp.path == path;
        self.caches.lock().retain(|(stamp, _)| !is_it(stamp));
        // A layer may have merged it.
        self.edited.lock().clear();
        self.views.lock().retain(|_, view| !view.inputs.files.iter().any(is_it));
    }

    /// The agents of a cache node that are aimed at.
    pub fn pick(&self, node: &Node, eye: DVec3, aim: &Aim) -> Result<Vec<usize>> {
        let mut playback = Playback::new(self.last_sound(node)?.0);
        self.showing(node, eye, |show, pool| playback.pick(show, aim, pool))
    }

    pub(super) fn showing<T>(
        &self,
        node: &Node,
        eye: DVec3,
        work: impl FnOnce(&Show, &Pool) -> Result<T>,
    ) -> Result<T> {
        let picked = numbering::of(node, "picked")?;
        let hidden =
            if hides_baked(node)? { numbering::of(node, "bakedAgents")? } else { Vec::new() };
        let show = Show {
            frame: node.number("time")?,
            up: node.scene.setup()?.up.unwrap_or_default(),
            eye,
            posed: node.number("posed")? as usize,
            skinned: node.number("skinned")? as usize,
            picked: &picked,
            hidden: &hidden,
        };
        work(&show, &self.pool).map_err(|error| error.at(&node.place()))
    }
}

/// Whether a bake is to stand in for its agents, and its group has not been deleted.
fn hides_baked(node: &Node) -> Result<bool> {
    if !node.flag("hideBaked")? || node.text("bakedAgents")?.is_empty() {
        return Ok(false);
    }
    Ok(node.source("bakedGroup")?.is_some())
}

/// Adds what a cache node's agents depend on, beyond its attributes.
pub(super) fn inputs(node: &Node, eye: DVec3, inputs: &mut Inputs) -> Result<()> {
    inputs.numbers.extend(eye.to_array());
    inputs.layers = crate::layers::sources(node)?;
    inputs.numbers.extend([node.number("time")?, hides_baked(node)?.into()]);
    Ok(())
}
