//! Reads a scene saved as Maya ASCII, with no Maya.
//!
//! An answer is Maya's own or it is an error: nothing is guessed. What only Maya can evaluate is
//! stored in the file by [`store_samples`].

mod channel;
mod encoding;
mod graph;
mod history;
mod keys;
mod outline;
mod polygons;
mod primitives;
mod read;
mod references;
mod samples;
mod schema;
mod syntax;
mod tangents;
#[cfg(test)]
mod tests;
mod transform;
mod units;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::{DMat4, DVec3};
use polloi_job::{Error, Place, Result};
use polloi_shot::Faces;

use self::graph::{Graph, SAVE_OR_EXPORT, index, names};
pub use self::outline::Joint;
pub use self::samples::store_samples;
use self::samples::{Question, Samples, Storable};
use self::transform::Placer;
use crate::attribute::{Attribute, Kind};
use crate::scene::{Nurbs, Scene, Setup, Source};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The first two numbers of a version. The third never adds a node or an attribute.
fn release(version: &str) -> Vec<u32> {
    version.split('.').take(2).map_while(|own| own.parse().ok()).collect()
}

/// A `.ma` file. Where Maya has a current frame, it has the one that it was saved on.
pub struct SavedScene {
    path: PathBuf,
    graph: Graph,
    samples: Option<Samples>,
    warnings: Vec<Error>,
}

impl SavedScene {
    /// Reads a file's nodes and connections. Values are read when they are asked for.
    pub fn open(path: &Path) -> Result<Self> {
        let mut scene = Self::without_samples(path)?;
        scene.samples = Samples::read(&mut scene.graph, path, &mut scene.warnings);
        let graph = &scene.graph;
        if let Some(theirs) = graph.plugin.as_ref().filter(|own| release(own) > release(VERSION)) {
            let message = format!(
                "the scene is from Polloi {theirs}, and whatever that adds to {VERSION} is left out"
            );
            scene.warnings.push(graph.place.error(message).help("use a newer Polloi"));
        }
        let mut loaded = graph.references.iter().filter(|reference| reference.loaded);
        if let Some(first) = loaded.next().filter(|_| scene.samples.is_none() || graph.stale) {
            let files = match loaded.count() {
                0 => format!("the reference {} was", first.file),
                more => format!("the references {} and {more} more were", first.file),
            };
            let warning = graph.place.error(format!("{files} not searched for Polloi nodes"));
            scene.warnings.push(warning.help(SAVE_OR_EXPORT));
        }
        Ok(scene)
    }

    fn without_samples(path: &Path) -> Result<Self> {
        let graph = read::graph(encoding::read(path)?, Place::file(path))?;
        Ok(Self { path: path.into(), graph, samples: None, warnings: Vec::new() })
    }

    /// What may make its answers incomplete or out of date.
    pub fn warnings(&self) -> Vec<Error> {
        self.warnings.clone()
    }

    /// An answer for each of `frames`, or for the current one: stored, or else evaluated.
    fn answers<T: Storable>(
        &self,
        (question, frames): (Question, &[f64]),
        evaluate: impl FnOnce(&[f64]) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let evaluate = || match frames {
            [] => evaluate(&[self.graph.frame]),
            frames => evaluate(frames),
        };
        match self.samples.as_ref().and_then(|all| all.recall(&self.graph, question, frames)) {
            // The file's own refusal says more of the cause.
            Some(Err(stale)) if self.graph.stale => evaluate().and(Err(stale)),
            Some(stored) => stored,
            None => evaluate(),
        }
    }

    fn answer<T: Storable>(
        &self,
        (question, frame): (Question, Option<f64>),
        evaluate: impl FnOnce(&Graph, f64) -> Result<T>,
    ) -> Result<T> {
        let evaluate = |frames: &[f64]| Ok(vec![evaluate(&self.graph, frames[0])?]);
        Ok(self.answers((question, frame.as_slice()), evaluate)?.swap_remove(0))
    }

    /// Whether an attribute of a referenced node, which has no samples, is newer than the Polloi
    /// that saved the scene. That one asked about all that it knew, so this has its default.
    fn is_newer(&self, node: &str, attribute: &Attribute) -> bool {
        self.has_samples()
            && self.graph.path(node).is_err()
            && self.samples.as_ref().is_some_and(|samples| samples.mention(node))
            && crate::nodes::all().iter().any(|kind| kind.attributes.contains(attribute))
    }

    fn placed(&self, node: &str, frames: &[f64], placer: &mut Placer) -> Result<Vec<DMat4>> {
        self.answers((["matrix", node, ""], frames), |_| {
            Ok(placer.world(&self.graph.path(node)?.0)?.to_vec())
        })
    }
}

impl Scene for SavedScene {
    fn setup(&self) -> Result<Setup> {
        Ok(Setup {
            file: Some(self.path.clone()),
            project: None,
            centimetres: self.graph.units.centimetres,
            up: None,
            fps: self.graph.units.fps,
            frames: self.graph.frames,
            frame: self.graph.frame,
        })
    }

    fn nodes(&self, kind: &str) -> Result<Vec<String>> {
        self.answer((["nodes", kind, ""], None), |graph, _| {
            let mut found = Vec::new();
            for node in (1..graph.nodes.len()).filter(|&node| graph.nodes[node].kind == kind) {
                found.extend(graph.instances(node)?.iter().map(|path| graph.full_name(path)));
            }
            Ok(found)
        })
    }

    fn find(&self, name: &str) -> Result<Vec<String>> {
        self.answer((["find", name, ""], None), |graph, _| {
            let mut paths = graph.paths(name)?;
            paths
                .retain(|path| path.last().is_some_and(|&node| !graph.nodes[node].kind.is_empty()));
            if paths.is_empty() {
                graph.check_not_referenced(name)?;
            }
            Ok(paths.iter().map(|path| graph.full_name(path)).collect())
        })
    }

    fn kind(&self, node: &str) -> Result<String> {
        self.answer((["kind", node, ""], None), |graph, _| {
            Ok(graph.nodes[graph.path(node)?.1].kind.clone())
        })
    }

    fn children(&self, node: &str) -> Result<Vec<String>> {
        self.answer((["children", node, ""], None), |graph, frame| {
            let (path, node) = graph.path(node)?;
            if graph.nodes[node].adopts {
                return Err(graph.only_maya(node, "has a child inside a reference"));
            }
            let is_intermediate = Attribute::new("intermediateObject", "io", Kind::Flag);
            let mut children = Vec::new();
            for &child in &graph.nodes[node].children {
                graph.check_present(child)?;
                if !graph.nodes[child].underworld
                    && graph.value(child, &is_intermediate, frame)? == 0.0
                {
                    children.push(graph.full_name(&[&path[..], &[child]].concat()));
                }
            }
            Ok(children)
        })
    }

    fn selection(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn sources(&self, node: &str, attribute: &Attribute) -> Result<Vec<Source>> {
        self.answer((["sources", node, &attribute.short], None), |graph, _| {
            if self.is_newer(node, attribute) {
                return Ok(Vec::new());
            }
            let (node, mut sources) = (graph.path(node)?.1, BTreeMap::new());
            for input in graph.nodes[node].inputs_within(names(attribute, None)) {
                if matches!(&*graph.nodes[input.from].kind, "" | "reference") {
                    return Err(graph.driven(node, &attribute.long, input.from));
                }
                sources.insert(
                    index(&input.plug).unwrap_or(0),
                    graph.full_name(&graph.source(input)?),
                );
            }
            Ok(sources.into_iter().map(|(index, node)| Source { index, node }).collect())
        })
    }

    fn numbers(&self, node: &str, attribute: &Attribute, frames: &[f64]) -> Result<Vec<f64>> {
        if attribute.kind == Kind::Revision {
            return Ok(vec![0.0; frames.len().max(1)]);
        }
        let evaluate = |frames: &[f64]| {
            if self.is_newer(node, attribute) {
                return Ok(vec![attribute.default.clone(); frames.len()]);
            }
            let numbers = self.graph.numbers(self.graph.path(node)?.1, attribute, frames)?;
            Ok(numbers.chunks(attribute.parts.len().max(1)).map(Vec::from).collect())
        };
        Ok(self.answers((["numbers", node, &attribute.short], frames), evaluate)?.concat())
    }

    fn text(&self, node: &str, attribute: &Attribute) -> Result<String> {
        self.answer((["text", node, &attribute.short], None), |graph, _| {
            if self.is_newer(node, attribute) {
                return Ok(String::new());
            }
            graph.text(graph.path(node)?.1, attribute)
        })
    }

    fn world_matrices(&self, node: &str, frames: &[f64]) -> Result<Vec<DMat4>> {
        let now = [self.graph.frame];
        self.placed(
            node,
            frames,
            &mut Placer::new(&self.graph, if frames.is_empty() { &now } else { frames }),
        )
    }

    fn mesh(&self, node: &str, frame: Option<f64>) -> Result<Faces> {
        self.answer((["mesh", node, ""], frame), |graph, frame| {
            graph.mesh(graph.path(node)?.1, frame)
        })
    }

    fn curve(&self, node: &str, frame: Option<f64>) -> Result<Nurbs> {
        self.answer((["curve", node, ""], frame), |graph, frame| {
            graph.curve(graph.path(node)?.1, frame)
        })
    }

    fn particles(&self, node: &str) -> Result<Vec<DVec3>> {
        self.answer((["particles", node, ""], None), |graph, _| {
            graph.particles(graph.path(node)?.1)
        })
    }
}
