//! Simulates a cache's shot again, to look inside one step.

use std::ops::RangeInclusive;

use glam::Vec2;
use polloi_brain::{Intent, Trace};
use polloi_cache::{Cache, state_hash};
use polloi_job::{Error, Job, Result};
use polloi_shot::settings::MOST_AGENTS;
use polloi_shot::{Agent, Goal, Shot};
use polloi_steer::InstructionSet;

use crate::{Itinerary, Simulation};

const TASK: &str = "replaying";

/// What a cache does not keep of one agent's step.
#[derive(Default)]
pub(crate) struct Replayed {
    pub traced: Option<(Trace, Intent)>,
    /// The velocity that steering was asked for.
    pub wanted: Vec2,
    pub dealings: crate::composite::Dealings,
    /// The route that it followed.
    pub itinerary: Option<Itinerary>,
}

/// Watches the step from `watched` to the next.
pub(crate) fn replay(
    cache: &Cache,
    agent: usize,
    watched: usize,
    job: &mut Job,
) -> Result<Replayed> {
    let mut replayed = Replayed::default();
    replay_with(cache, watched..=watched, job, |simulation, _| {
        replayed.traced = simulation.trace(agent);
        simulation.step()?;
        replayed.dealings = simulation.dealings(agent);
        (replayed.wanted, replayed.itinerary) =
            (simulation.wanted(agent), simulation.itinerary(agent));
        Ok(())
    })?;
    Ok(replayed)
}

/// Has `take` take each watched step, and checks every chunk as far as the one with the last.
pub(crate) fn replay_with(
    cache: &Cache,
    watched: RangeInclusive<usize>,
    job: &mut Job,
    mut take: impl FnMut(&mut Simulation, usize) -> Result<()> + Send,
) -> Result<()> {
    if !can_be_simulated(cache.shot()) {
        let error = cache.place().error("the cache is damaged: its shot cannot be simulated");
        return Err(error.help("simulate the shot again"));
    }
    let mut hashes = Vec::new();
    for hash in cache.state_hashes() {
        hashes.push(hash?);
        if hashes[hashes.len() - 1].0 > *watched.end() {
            break;
        }
    }
    let preroll = cache.shot().timing.preroll as usize;
    let total = preroll + hashes.last().map_or(0, |&(last, _)| last);
    job.progress(TASK, 0, total)?;
    let mut simulation = job.run(|| Simulation::new(cache.shot(), InstructionSet::best()))?;
    let mut done = 0;
    for (last, hash) in hashes {
        while done < preroll + last {
            job.run(|| match done.checked_sub(preroll).filter(|step| watched.contains(step)) {
                Some(step) => take(&mut simulation, step),
                None => simulation.step(),
            })?;
            done += 1;
            job.progress(TASK, done, total)?;
        }
        if state_hash(&simulation.state()) != hash {
            return Err(departure(cache, last));
        }
    }
    Ok(())
}

/// Opening a cache checks only what posing relies on. These limits are looser than a shot file's.
fn can_be_simulated(shot: &Shot) -> bool {
    let is_sound = |agent: &Agent| {
        (1e-3..100.0).contains(&agent.radius)
            && (0.0..100.0).contains(&agent.speed)
            && agent.heading.is_finite()
            && !matches!(agent.goal, Goal::Spot(spot) if spot as usize >= shot.spots.len())
    };
    (1e-3..1.0).contains(&shot.timing.step)
        && shot.agents.len() <= MOST_AGENTS
        && shot.agents.iter().all(is_sound)
}

fn departure(cache: &Cache, step: usize) -> Error {
    let (timing, theirs, ours) = (cache.shot().timing, cache.engine(), env!("CARGO_PKG_VERSION"));
    let frames = (step as f64 * timing.step * timing.fps) as i32;
    let frame = timing.first.saturating_add(frames).min(timing.last);
    let source = if theirs == ours {
        format!("another build of version {ours}")
    } else {
        format!("version {theirs}, and this is {ours}")
    };
    let message = format!(
        "the replay differs from the cache by frame {frame}, so the cache came from another \
         version of Polloi: {source}"
    );
    cache.place().error(message).help("simulate the shot again, and explain the new cache")
}
