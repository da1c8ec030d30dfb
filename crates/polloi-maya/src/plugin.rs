//! The loaded plug-in: all that the bridge calls.

use std::sync::Arc;

use polloi_job::{Job, Observer, Result};

use crate::commands::{self, Arguments, Call, Given, Reply};
use crate::drawing::{Drawing, Eye};
use crate::edit::Edit;
use crate::node::Node;
use crate::nodes::{self, SOLVER};
use crate::scene::Scene;
use crate::views::Views;
use crate::{ascii, shot};

/// The most threads that a command may ask for.
const MOST_THREADS: f64 = 1024.0;

/// What lasts from loading to unloading. Dropping it joins its threads and closes its caches.
///
/// It is called on Maya's main thread only, but a redraw may come while a command is under way.
pub struct Plugin {
    views: Views,
}

impl Plugin {
    /// Starts it.
    pub fn new() -> Result<Self> {
        Ok(Self { views: Views::new()? })
    }

    /// Runs a command. After an error the caller undoes whatever was changed.
    pub fn run(
        &self,
        command: &str,
        arguments: &Arguments,
        (scene, edit): (&dyn Scene, &mut dyn Edit),
        observer: impl Observer,
    ) -> Result<Reply> {
        let threads =
            match arguments.flags.iter().find(|flag| flag.0 == "threads").map(|flag| &flag.1[..]) {
                Some(&[Given::Number(count)]) if (1.0..=MOST_THREADS).contains(&count) => {
                    Some(count as usize)
                }
                Some(_) => {
                    let error = polloi_job::Error::new("`threads` is out of range");
                    return Err(error.help(format!("use from 1 to {MOST_THREADS}")));
                }
                None => None,
            };
        let job = &mut Job::new(threads, observer)?;
        let reply =
            commands::run(command, &mut Call { arguments, scene, edit, job, views: &self.views });
        self.views.take_warnings().iter().for_each(|warning| job.warn(warning));
        reply
    }

    /// What a node shows. It is the same `Arc` as long as nothing changes. `key` is the caller's own
    /// number for the node. A fault is reported once, as a warning.
    pub fn draw(
        &self,
        (key, path): (u64, &str),
        eye: &Eye,
        scene: &dyn Scene,
        mut observer: impl Observer,
    ) -> Arc<Drawing> {
        let Some(kind) = scene.kind(path).ok().and_then(|kind| nodes::named(&kind)) else {
            return Arc::default();
        };
        let (drawing, fault) =
            self.views.draw(key, &Node { scene, kind, path: path.into() }, eye.position);
        fault.inspect(|fault| observer.warning(fault));
        drawing
    }

    /// Lets go of what was kept to draw a node.
    pub fn forget(&self, key: u64) {
        self.views.forget(key);
    }

    /// Adds to a scene that has just been saved what only Maya can evaluate.
    pub fn saved(&self, scene: &dyn Scene) -> Result<()> {
        let is_ascii = |file: &std::path::PathBuf| {
            file.extension().is_some_and(|own| own.eq_ignore_ascii_case("ma"))
        };
        match scene.setup()?.file.filter(is_ascii) {
            Some(file) if !scene.nodes(SOLVER.name)?.is_empty() => {
                ascii::store_samples(scene, &file, &shot::read_all)
            }
            _ => Ok(()),
        }
    }
}
