//! The ways that some of a cache's agents meant to go, at each step.

use std::ops::RangeInclusive;

use glam::Vec3;
use polloi_cache::Cache;
use polloi_job::{Job, Result};

use crate::replay::replay_with;

/// What leads an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A route of its own, or the straight line.
    Planned,
    /// A curve that was drawn for it.
    Drawn,
    /// A flow field.
    Flowing,
    /// A route that ends short of its goal.
    Thwarted,
}

/// What leads an agent, and the corners that are ahead of it.
type Way = Option<(Kind, Vec<Vec3>)>;

/// For each of some agents, the steps at which its way changes.
#[derive(Default)]
pub struct Itineraries(Vec<(usize, Vec<(usize, Way)>)>);

impl Itineraries {
    /// Simulates a cache's shot again, as far as the last of these steps. The agents must exist.
    pub fn replay(
        cache: &Cache,
        agents: &[usize],
        steps: RangeInclusive<usize>,
        job: &mut Job,
    ) -> Result<Self> {
        let mut all = Self(agents.iter().map(|&agent| (agent, Vec::new())).collect());
        replay_with(cache, steps, job, |simulation, step| {
            simulation.step()?;
            for ((_, changes), way) in all.0.iter_mut().zip(simulation.ways(agents)) {
                if changes.last().is_none_or(|last| last.1 != way) {
                    changes.push((step, way));
                }
            }
            Ok(())
        })?;
        Ok(all)
    }

    /// Each who is going somewhere at a step, with the corners ahead of it, from the shot's origin.
    pub fn at(&self, step: usize) -> impl Iterator<Item = (usize, Kind, &[Vec3])> {
        self.0.iter().filter_map(move |(agent, changes)| {
            let last = changes.partition_point(|own| own.0 <= step).checked_sub(1)?;
            let (kind, corners) = changes[last].1.as_ref()?;
            Some((*agent, *kind, &corners[..]))
        })
    }
}
