//! A cache with its layers, of which only those that have changed are made again.

use std::sync::Arc;

use polloi_crowd::Crowd;
use polloi_job::{Error, Job, Observer, Result};

use super::Views;
use crate::layers::{self, Source};
use crate::node::Node;

/// What is kept of one cache node's layers.
pub(super) struct Edited {
    node: String,
    simulated: Arc<Crowd>,
    sources: Vec<Source>,
    /// With the last layers that were sound.
    pub crowd: Arc<Crowd>,
    /// Kept, so that a bad layer is not tried again on every frame.
    fault: Option<Error>,
}

/// Keeps a job's warnings.
pub(crate) struct Collector<'a>(pub &'a mut Vec<Error>);

impl Observer for Collector<'_> {
    fn warning(&mut self, warning: &Error) {
        self.0.push(warning.clone());
    }
}

/// A crowd with some layers in place of its own. It starts from the first edit that differs.
pub(crate) fn with_layers(crowd: &Crowd, sources: &[Source], job: &mut Job) -> Result<Crowd> {
    let layers = sources.iter().map(|source| source.layer(crowd.shot().space));
    polloi_io::layer::apply(crowd, &layers.collect::<Result<Vec<_>>>()?, job)
}

impl Views {
    /// A cache node's cache, with its layers.
    pub fn crowd(&self, node: &Node) -> Result<Arc<Crowd>> {
        let (crowd, fault) = self.last_sound(node)?;
        fault.map_or(Ok(crowd), Err)
    }

    /// The same, or else with the last layers that were sound, and what is wrong with these.
    pub(super) fn last_sound(&self, node: &Node) -> Result<(Arc<Crowd>, Option<Error>)> {
        let (simulated, sources) = (self.simulated(node)?, layers::sources(node)?);
        let mut all = self.edited.lock();
        let kept = all.iter().position(|own| own.node == node.path).map(|at| all.swap_remove(at));
        all.retain(|own| Arc::strong_count(&own.crowd) > 1);
        if sources.is_empty() {
            return Ok((simulated, None));
        }
        let kept = kept.filter(|own| Arc::ptr_eq(&own.simulated, &simulated));
        let mut own = kept.unwrap_or_else(|| Edited {
            node: node.path.clone(),
            crowd: Arc::new(Crowd::clone(&simulated)),
            simulated,
            sources: Vec::new(),
            fault: None,
        });
        if own.sources != sources {
            let mut warnings = self.warnings.lock();
            let mut job = Job::new(None, Collector(&mut warnings))?;
            let crowd = with_layers(&own.crowd, &sources, &mut job);
            own.fault = crowd.map(|crowd| own.crowd = Arc::new(crowd)).err();
            own.sources = sources;
        }
        let outcome = (own.crowd.clone(), own.fault.clone());
        all.push(own);
        Ok(outcome)
    }

    /// Warns if a cache's layers cannot be made, as after a new simulation.
    pub fn warn_of_layers(&self, node: &Node, job: &mut Job) {
        if node.sources("layers").is_ok_and(|layers| !layers.is_empty())
            && let Err(fault) = self.crowd(node)
        {
            job.warn(&fault);
        }
    }

    /// What layers have warned of since this was last asked.
    pub fn take_warnings(&self) -> Vec<Error> {
        std::mem::take(&mut self.warnings.lock())
    }
}
