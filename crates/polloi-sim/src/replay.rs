//! Simulates a cache's shot again, to look inside one step.

use std::ops::RangeInclusive;

use glam::Vec2;
use polloi_brain::{Intent, Trace};
use polloi_cache::{Cache, state_hash};
use polloi_job::{Error, Job, Result};
use polloi_shot::settings::MOST_AGENTS;
use polloi_shot::{Goal, Shot};
use polloi_steer::InstructionSet;

use crate::stepping::Engine;
use crate::{Itinerary, Simulation};

const TASK: &str = "replaying";

/// What a cache does not keep of one agent's step.
#[derive(Default)]
pub(crate) struct Replayed {
    pub traced: Option<(Trace, Intent)>,
    /// The velocity that steering was asked for.
    pub wanted: Vec2,
    pub dealings: crate::composite::Dealings,
    /// What its rules were told had met it.
    pub collisions: Vec<polloi_brain::Collision>,
    /// The route that it followed.
    pub itinerary: Option<Itinerary>,
    /// The goal that it had.
    pub goal: Option<Goal>,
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
        replayed.goal = simulation.agents().get(agent).map(|own| own.goal);
        if replayed.goal.is_none() {
            return Err(damage(cache, "its log of changes lacks this agent"));
        }
        replayed.collisions = simulation.collisions(agent);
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
    let shot = cache.outset();
    if !can_be_simulated(&shot) {
        return Err(damage(cache, "its shot cannot be simulated"));
    }
    let mut hashes = Vec::new();
    for hash in cache.state_hashes() {
        hashes.push(hash?);
        if hashes[hashes.len() - 1].0 > *watched.end() {
            break;
        }
    }
    let preroll = i64::from(shot.timing.preroll);
    let total = preroll as usize + hashes.last().map_or(0, |&(last, _)| last);
    job.progress(TASK, 0, total)?;
    let started = job.run(|| Engine::start(&shot, InstructionSet::best()))?;
    let (mut engine, mut changes) = (Engine::of(shot, started), cache.changes().peekable());
    let mut hashes = hashes.into_iter().peekable();
    while let Some(&(last, hash)) = hashes.peek() {
        let now = engine.now();
        while let Some(logged) = changes.next_if(|own| own.as_ref().is_none_or(|own| own.0 <= now))
        {
            if !logged
                .is_some_and(|(step, change)| step == now && job.run(|| engine.apply(&change)))
            {
                return Err(damage(cache, "its log of changes fails its check"));
            }
        }
        if now == last as i64 {
            if engine.with(|simulation| state_hash(&simulation.state())) != hash {
                return Err(departure(cache, last));
            }
            hashes.next();
        }
        if hashes.peek().is_some() {
            let watched = usize::try_from(now).ok().filter(|step| watched.contains(step));
            job.run(|| {
                engine.advance(|simulation| match watched {
                    Some(step) => take(simulation, step),
                    None => simulation.step(),
                })
            })?;
            job.progress(TASK, (preroll + engine.now()) as usize, total)?;
        }
    }
    Ok(())
}

/// Opening a cache checks only what posing relies on.
fn can_be_simulated(shot: &Shot) -> bool {
    (1e-3..1.0).contains(&shot.timing.step)
        && shot.agents.len() <= MOST_AGENTS
        && shot.agents.iter().all(|agent| agent.is_sound(shot.spots.len()))
}

fn damage(cache: &Cache, how: &str) -> Error {
    cache.place().error(format!("the cache is damaged: {how}")).help("simulate the shot again")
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
