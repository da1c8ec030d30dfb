//! Reading every agent's root, step by step.

use std::ops::RangeInclusive;

use glam::Vec3;
use polloi_crowd::{Crowd, Cursor, Detail};
use polloi_job::{Job, Result};
use polloi_motion::{METRE, State, Track};
use rayon::prelude::*;

/// Blocks of agents that are read between reports of progress.
const BATCH: usize = 16;

/// One step of an agent who is in the shot as it starts. Points are from the shot's origin.
pub struct Stride {
    /// Counted from the first that is read.
    pub step: usize,
    pub from: Vec3,
    /// The same as `from` if the agent was put somewhere else, and did not walk there.
    pub to: Vec3,
    pub leaves: bool,
}

/// The steps that these frames fall in.
pub fn steps(crowd: &Crowd, frames: &RangeInclusive<i32>) -> RangeInclusive<usize> {
    let timing = crowd.shot().timing;
    timing.step_at((*frames.start()).into())..=timing.step_at((*frames.end()).into())
}

/// Adds each block's strides to a tally of its own, and gives the tallies to `merge` in order.
pub fn tally<Tally: Default + Send>(
    crowd: &Crowd,
    frames: &RangeInclusive<i32>,
    job: &mut Job,
    add: impl Fn(&mut Tally, Stride) + Sync,
    mut merge: impl FnMut(Tally),
) -> Result<()> {
    let (timing, steps) = (crowd.shot().timing, steps(crowd, frames));
    let read = |cursor: &mut Cursor| {
        let mut tally = Tally::default();
        for step in steps.clone() {
            let frame = f64::from(timing.first) + (step as f64 + 0.5) * timing.step * timing.fps;
            cursor.seek(crowd, frame, Detail::Roots)?;
            for lane in cursor.agents().map(|agent| cursor.lane(agent)) {
                let samples = [step, step + 1].map(|step| lane.sample(step));
                let [is_absent, leaves] = samples.map(|own| own.state() == State::Absent);
                let [from, to] = samples.map(|own| own.root.as_vec3() / METRE);
                // Once all of its block have left, a cache may not keep where an agent did.
                let is_lost = leaves && to == Vec3::ZERO;
                let is_cut = lane.act(step).cuts() != lane.act(step + 1).cuts();
                let to = if is_lost || is_cut { from } else { to };
                if !is_absent {
                    add(&mut tally, Stride { step: step - steps.start(), from, to, leaves });
                }
            }
        }
        Ok(tally)
    };
    let mut cursors = Cursor::all(crowd);
    let total = cursors.len().div_ceil(BATCH);
    for (done, batch) in cursors.chunks_mut(BATCH).enumerate() {
        let tallies = job.run(|| batch.par_iter_mut().map(&read).collect::<Result<Vec<_>>>())?;
        tallies.into_iter().for_each(&mut merge);
        job.progress("measuring", done + 1, total)?;
    }
    Ok(())
}
