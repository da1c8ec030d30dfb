//! Streams the agents who replay from an earlier cache. See `docs/keeping.md`.

mod future;
mod hits;

use std::ops::Range;

use glam::{IVec3, Vec3};
use polloi_cache::{Cache, Detail, Hit, Lane, Values};
use polloi_job::Result;
use polloi_motion::{Sample, State, Track, Tumble};
use polloi_shot::Shot;
use polloi_steer::{Course, Walker};
use rayon::prelude::*;

use self::future::{Cursors, Future};
use crate::simulation::metres;

/// Seconds before it comes in for which others make room for an agent.
const NOTICE: f64 = 1.5;
/// Steps of states and variables that are read at a time: those of a chunk.
const WINDOW: usize = 25;

/// What is held of the cache. It all follows from the step, so none is in a simulation's state.
pub(crate) struct Recording {
    cache: Cache,
    /// Those who replay, in order. The next two lists go with this one.
    pub agents: Vec<usize>,
    /// Their numbers in the cache.
    sources: Vec<usize>,
    entrances: Vec<Option<Entrance>>,
    cursors: Cursors,
    future: Future,
    hits: Vec<(usize, Hit)>,
    /// The shot's index of each of the cache's states.
    states: Vec<u32>,
    /// The shot's index and the cache's, of each variable that an agent has for itself in both.
    columns: Vec<[usize; 2]>,
    /// The step that was last moved to.
    held: Option<usize>,
    memories: Memories,
    /// Their rag-dolls and dropped props, in order.
    pub tumbles: Vec<Tumble>,
    /// Theirs and the simulation's own together, for the new cache.
    pub all_tumbles: Vec<Tumble>,
    pub all_hits: Vec<Hit>,
}

/// When and how an agent first appears.
#[derive(Clone, Copy)]
struct Entrance {
    step: usize,
    root: IVec3,
    /// In its first step.
    travel: IVec3,
}

/// Brains' states and variables over some steps, one agent after another.
#[derive(Default)]
struct Memories {
    steps: Range<usize>,
    states: Vec<u32>,
    variables: Vec<Values<f32>>,
}

/// How far an agent goes in the step after this one, unless it is put elsewhere.
fn travel(lane: &Lane, step: usize) -> IVec3 {
    let is_cut = lane.act(step).cuts() != lane.act(step + 1).cuts();
    if is_cut {
        IVec3::ZERO
    } else {
        lane.sample(step + 1).root.wrapping_sub(lane.sample(step).root)
    }
}

impl Recording {
    /// None where nobody replays. `is_shared` says which of the shot's variables are everybody's.
    pub fn new(shot: &Shot, is_shared: impl Fn(usize) -> bool) -> Result<Option<Self>> {
        let Some(replay) = &shot.replay else { return Ok(None) };
        let cache = Cache::replayed(replay)?;
        let pairs = replay.sources.iter().enumerate();
        let pairs = pairs.filter_map(|(agent, source)| Some((agent, (*source)? as usize)));
        let (agents, sources): (Vec<_>, Vec<_>) = pairs.unzip();
        let (own, theirs) = (&shot.behaviour, cache.shot());
        if sources.iter().any(|&source| source >= theirs.agents.len())
            || shot.timing.steps() > theirs.timing.steps()
        {
            let error = cache.place().error("this cache lacks agents or frames that are to replay");
            return Err(error.help("simulate the shot again"));
        }
        let find = |names: &[String], name: &String| {
            names.iter().position(|own| own.eq_ignore_ascii_case(name))
        };
        let state = |name| find(&own.states, name).map_or(u32::MAX, |index| index as u32);
        let columns = own.variables.iter().enumerate().filter(|own| !is_shared(own.0));
        let columns = columns
            .filter_map(|(column, name)| Some([column, find(&theirs.behaviour.variables, name)?]));
        let mut recording = Self {
            entrances: vec![None; agents.len()],
            cursors: Cursors::new(&cache, &sources),
            future: Future::new(&cache, &sources),
            hits: hits::kept(&cache, shot, [&agents, &sources])?,
            all_hits: Vec::new(),
            states: theirs.behaviour.states.iter().map(state).collect(),
            columns: columns.collect(),
            held: None,
            memories: Memories::default(),
            tumbles: Vec::new(),
            all_tumbles: Vec::new(),
            agents,
            sources,
            cache,
        };
        recording.find_entrances().map(|()| Some(recording))
    }

    fn find_entrances(&mut self) -> Result<()> {
        let has_emitters = !self.cache.shot().traffic.emitters.is_empty();
        for step in 0..if has_emitters { self.last() } else { 1 } {
            self.cursors.seek(&self.cache, step, Detail::Roots)?;
            for place in 0..self.agents.len() {
                let lane = self.lane(place);
                let sample = lane.sample(step);
                if self.entrances[place].is_none() && sample.state() != State::Absent {
                    let travel = travel(&lane, step);
                    self.entrances[place] = Some(Entrance { step, root: sample.root, travel });
                }
            }
        }
        Ok(())
    }

    fn last(&self) -> usize {
        self.cache.shot().timing.steps() - 1
    }

    /// The cache's step that shows a step of the simulation.
    pub fn step(&self, now: i64) -> usize {
        (now.max(0) as usize).min(self.last())
    }

    /// Reads all that is needed of a step, and the samples of the next.
    pub fn move_to(&mut self, now: i64) -> Result<()> {
        let step = self.step(now);
        if self.held.replace(step) == Some(step) {
            return Ok(());
        }
        self.cursors.seek(&self.cache, step, Detail::Whole)?;
        self.future.move_to(&self.cache, &self.sources, step)?;
        let tumbles = self.agents.iter().enumerate().flat_map(|(place, &agent)| {
            Vec::from_iter(self.lane(place).tumbles(step).iter().map(|own| own.given_to(agent)))
        });
        self.tumbles = tumbles.collect();
        if self.memories.steps.contains(&step) || self.columns.len() + self.states.len() == 0 {
            return Ok(());
        }
        let first = step / WINDOW * WINDOW;
        let (steps, cache) = (first..(first + WINDOW).min(self.last() + 1), &self.cache);
        let states = cache.state_numbers(&self.sources, steps.clone())?;
        let each = (0..self.agents.len()).flat_map(|at| steps.clone().map(move |step| (at, step)));
        let own = |(place, step)| self.states.get(states.at(place, step) as usize).copied();
        let read = |own: &[usize; 2]| cache.variable(own[1], &self.sources, steps.clone());
        self.memories = Memories {
            states: each.map(|at| own(at).unwrap_or(u32::MAX)).collect(),
            variables: self.columns.par_iter().map(read).collect::<Result<_>>()?,
            steps,
        };
        Ok(())
    }

    /// The track of the agent at a place among [`Self::agents`], around the step that was moved to.
    pub fn lane(&self, place: usize) -> Lane<'_> {
        self.cursors.lane(self.sources[place])
    }

    /// Where each who is in the way of walkers is going.
    pub fn courses(&self, now: i64, walkers: &[Walker]) -> Vec<Course> {
        let solid = self.agents.iter().enumerate().filter(|own| walkers[*own.1].radius > 0.0);
        let marks = |place: usize, agent: usize| self.future.marks(place, now, &walkers[agent]);
        solid.map(|(place, &agent)| Course { agent, marks: marks(place, agent) }).collect()
    }

    /// Lists the simulation's rag-dolls and hits with those of the step that was moved to.
    pub fn list<'a>(&mut self, tumbles: &[Tumble], hits: impl Iterator<Item = &'a Hit>) {
        self.all_tumbles = [tumbles, &self.tumbles].concat();
        self.all_tumbles.sort_by_key(Tumble::order);
        let first = self.hits.partition_point(|own| Some(own.0) < self.held);
        let kept = self.hits[first..].iter().take_while(|own| Some(own.0) == self.held);
        let is_simulated = |hit: &Hit| self.agents.binary_search(&(hit.agent as usize)).is_err();
        self.all_hits = hits.copied().filter(is_simulated).chain(kept.map(|own| own.1)).collect();
    }

    /// Its brain's state, and each of its variables after the shot's index of that.
    pub fn memory(&self, place: usize, step: usize) -> (u32, impl Iterator<Item = (usize, f32)>) {
        let Memories { steps, states, variables } = &self.memories;
        let state = states.get(place * steps.len() + step - steps.start).copied();
        let values = self.columns.iter().zip(variables);
        (state.unwrap_or(u32::MAX), values.map(move |(own, all)| (own[0], all.at(place, step))))
    }

    /// Its sample, and the metres that it is about to go if others must heed it. A cache has
    /// nothing before an entrance, so the agent is taken to have come straight there.
    pub fn outlook(&self, place: usize, now: i64) -> (Sample, Option<Vec3>) {
        let (lane, step) = (self.lane(place), self.step(now));
        let sample = lane.sample(step);
        let is_present = sample.state() != State::Absent;
        let Some(entrance) = self.entrances[place].filter(|own| now < own.step as i64) else {
            let travel = if step < self.last() { travel(&lane, step) } else { IVec3::ZERO };
            return (sample, is_present.then(|| metres(travel)));
        };
        let notice = (NOTICE / self.cache.shot().timing.step).ceil() as i64;
        let early = entrance.step as i64 - now;
        let back = entrance.travel.with_y(0).wrapping_mul(IVec3::splat(early.min(notice) as i32));
        let travel = if early <= notice { metres(entrance.travel) } else { Vec3::ZERO };
        let root = entrance.root.wrapping_sub(back);
        (Sample { root, ..sample }, (is_present || early <= notice).then_some(travel))
    }
}
