//! Where those who replay will be over the next few seconds.

use std::collections::VecDeque;

use glam::{Vec2, Vec3Swizzles};
use polloi_cache::{BLOCK, Cache, Cursor, Detail, Lane};
use polloi_job::Result;
use polloi_motion::{State, Track};
use polloi_steer::{MARK_SECONDS, MARKS, Walker};
use rayon::prelude::*;

use crate::simulation::metres;

/// One who goes further than this between two marks, in metres, has been put elsewhere.
const JUMP: f32 = 4.0;

/// A cursor for each of a cache's blocks that any of some agents is in.
pub(super) struct Cursors(Vec<Option<Cursor>>);

pub(super) struct Future {
    cursors: Cursors,
    /// The step of the first of `places`.
    first: usize,
    /// At each step, each agent's place, which is not a number while it is absent.
    places: VecDeque<Vec<Vec2>>,
    /// The steps from now to each mark.
    leads: [i64; MARKS],
}

impl Cursors {
    pub fn new(cache: &Cache, agents: &[usize]) -> Self {
        let mut is_needed = vec![false; cache.shot().agents.len().div_ceil(BLOCK)];
        agents.iter().for_each(|agent| is_needed[agent / BLOCK] = true);
        let cursors = Cursor::all(cache).into_iter().zip(is_needed);
        Self(cursors.map(|(cursor, is_needed)| is_needed.then_some(cursor)).collect())
    }

    /// Holds any step of the cache, and the next if there is one.
    pub fn seek(&mut self, cache: &Cache, step: usize, detail: Detail) -> Result<()> {
        let step = step.min(cache.shot().timing.steps() - 2);
        self.0.par_iter_mut().flatten().try_for_each(|own| own.seek_step(cache, step, detail))
    }

    pub fn lane(&self, agent: usize) -> Lane<'_> {
        self.0[agent / BLOCK].as_ref().expect("its block is needed").lane(agent)
    }
}

impl Future {
    pub fn new(cache: &Cache, agents: &[usize]) -> Self {
        let steps = f64::from(MARK_SECONDS) / cache.shot().timing.step;
        let leads = std::array::from_fn(|mark| (mark as f64 * steps).round() as i64);
        Self { cursors: Cursors::new(cache, agents), first: 0, places: VecDeque::new(), leads }
    }

    pub fn move_to(&mut self, cache: &Cache, agents: &[usize], step: usize) -> Result<()> {
        let past = step.checked_sub(self.first).unwrap_or(usize::MAX);
        self.places.drain(..past.min(self.places.len()));
        self.first = step;
        let end = (step + self.leads[MARKS - 1] as usize + 1).min(cache.shot().timing.steps());
        for step in step + self.places.len()..end {
            self.cursors.seek(cache, step, Detail::Roots)?;
            let place = |&agent: &usize| {
                let sample = self.cursors.lane(agent).sample(step);
                if sample.state() == State::Absent { Vec2::NAN } else { metres(sample.root).xz() }
            };
            self.places.push_back(agents.iter().map(place).collect());
        }
        Ok(())
    }

    /// The marks of the agent at a place among those. Where the cache has none, it goes straight on.
    pub fn marks(&self, place: usize, now: i64, walker: &Walker) -> [Vec2; MARKS] {
        let (mut marks, mut stride) = ([walker.position; MARKS], walker.velocity * MARK_SECONDS);
        for mark in 1..MARKS {
            let nth = usize::try_from(now + self.leads[mark] - self.first as i64).ok();
            let known = nth.and_then(|nth| Some(self.places.get(nth)?[place] - marks[mark - 1]));
            stride = known.filter(|own| own.length() < JUMP).unwrap_or(stride);
            marks[mark] = marks[mark - 1] + stride;
        }
        marks
    }
}
