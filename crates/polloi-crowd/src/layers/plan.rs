//! What layers do to each agent, and reading tracks through that.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use polloi_cache::{BLOCK, Cache, Stretch};
use polloi_job::Result;
use polloi_motion::{Act, Carry, Library, Sample, Treads, Walker};
use polloi_nav::Ground;
use polloi_shot::treads_met;

use super::acting::{Swap, Watch};
use super::footage::{Course, Footage};
use super::joints::Bend;
use crate::Crowd;

/// The most bytes of whole tracks that are kept for their next reader, in all crowds together.
const MOST_KEPT: usize = 256 << 20;
/// The most steps, summed over agents, of the whole tracks that one thread makes at a time.
const MOST_AT_ONCE: usize = 1 << 20;
static KEPT: AtomicUsize = AtomicUsize::new(0);

/// A plan for each agent whom an edit has named. Copies share the blocks that neither changes.
#[derive(Clone, Default)]
pub(crate) struct Plans(Vec<Arc<Vec<Option<Arc<Plan>>>>>);

/// Where one agent's track comes from, and what is done to it.
#[derive(Clone)]
pub(crate) struct Plan {
    /// A cache, and an agent's number in it.
    pub source: (Arc<Cache>, usize),
    /// The ground that it was simulated on.
    first_ground: Arc<Ground>,
    /// The ground that it stands on now.
    pub ground: Arc<Ground>,
    changes: Vec<(Body, Change)>,
    /// Seconds from and until which it is not seen.
    pub(super) hidden: Vec<[f64; 2]>,
    pub(super) bends: Vec<Arc<Bend>>,
    memory: Arc<Memory>,
}

/// An agent as it is once a change is made.
#[derive(Clone)]
pub(super) struct Body {
    pub library: Arc<Library>,
    pub style: u32,
    pub size: f32,
    pub ground: Arc<Ground>,
    pub is_seated: bool,
    pub flies: bool,
    /// Seconds between steps.
    pub step: f32,
}

impl Body {
    /// Any stairs that it is on at each of its samples. Empty where the ground has none.
    fn stairs(&self, samples: &[Sample]) -> Vec<Option<Treads>> {
        if self.ground.steps().is_empty() {
            return Vec::new();
        }
        let met = |step: &[Sample]| treads_met(&self.ground, step[0].root, step[1].root);
        std::iter::once(None).chain(samples.windows(2).map(met)).collect()
    }
}

#[derive(Clone)]
pub(super) enum Change {
    /// The only one that needs no other steps than those that are read.
    Carry(Carry),
    Follow(Arc<Course>),
    Warp(super::retiming::Warp),
    /// What its size was multiplied by.
    Resize(f32),
    Swap(Swap),
    Watch(Watch),
    /// Another's track from a step on, and whether the two have the same clips.
    Splice(Arc<Plan>, usize, bool),
}

/// A whole track, once it has been made and if there is room.
#[derive(Default)]
struct Memory(OnceLock<Arc<Footage>>);

impl Plans {
    #[inline]
    pub fn of(&self, agent: usize) -> Option<&Plan> {
        self.0.get(agent / BLOCK)?.get(agent % BLOCK)?.as_deref()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn slot(&mut self, agent: usize) -> &mut Option<Arc<Plan>> {
        self.0.resize_with(self.0.len().max(agent / BLOCK + 1), Arc::default);
        let block = Arc::make_mut(&mut self.0[agent / BLOCK]);
        block.resize(BLOCK, None);
        &mut block[agent % BLOCK]
    }
}

impl Plan {
    /// Whether it is hidden so many seconds into the shot.
    #[inline]
    pub fn hides(&self, seconds: f64) -> bool {
        self.hidden.iter().any(|&[from, until]| (from..until).contains(&seconds))
    }

    /// Adds those that it reads and that are not yet there.
    pub(super) fn add_caches<'a>(&'a self, all: &mut Vec<&'a Arc<Cache>>) {
        if !all.iter().any(|own| Arc::ptr_eq(own, &self.source.0)) {
            all.push(&self.source.0);
        }
        for (_, change) in &self.changes {
            if let Change::Splice(other, ..) = change {
                other.add_caches(all);
            }
        }
    }

    fn is_local(&self) -> bool {
        self.changes.iter().all(|(_, change)| matches!(change, Change::Carry(_)))
    }

    fn all_steps(&self) -> Range<usize> {
        0..self.source.0.shot().timing.steps()
    }

    /// Makes its changes, but for the gait.
    fn change(&self, track: Stretch) -> Result<Footage> {
        let step = self.source.0.shot().timing.step as f32;
        let mut footage = Footage::new(track, step, self.first_ground.clone());
        for (body, change) in &self.changes {
            match change {
                Change::Carry(carry) => footage.carry(body, |_, _| Some(*carry)),
                Change::Follow(course) => footage.follow(body, course),
                Change::Warp(warp) => footage.retime(body, &warp.times(body.step)),
                Change::Resize(factor) => footage.resize(body, *factor),
                Change::Swap(swap) => footage.swap(body, swap),
                Change::Watch(watch) => footage.watch(body, watch),
                Change::Splice(other, step, is_alike) => {
                    let track = other.source.0.read(&[other.source.1], other.all_steps())?;
                    let other = other.change(track.into_iter().next().unwrap_or_default())?;
                    footage.splice(other.track, *step, *is_alike);
                }
            }
        }
        Ok(footage)
    }
}

impl Memory {
    fn keep(&self, footage: &Arc<Footage>) {
        let bytes = bytes(footage);
        if KEPT.fetch_add(bytes, Relaxed) + bytes > MOST_KEPT
            || self.0.set(footage.clone()).is_err()
        {
            KEPT.fetch_sub(bytes, Relaxed);
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        KEPT.fetch_sub(self.0.get().map_or(0, |own| bytes(own)), Relaxed);
    }
}

fn bytes(Footage { track, origins, .. }: &Footage) -> usize {
    let tumbles = track.tumbles.iter().flatten().map(|own| size_of_val(own.numbers()));
    size_of_val::<[Sample]>(&track.samples)
        + size_of_val::<[Act]>(&track.acts)
        + size_of_val(&origins[..])
        + tumbles.sum::<usize>()
}

/// What each plan gives over at least `steps`.
fn footage(plans: &[&Plan], steps: &Range<usize>) -> Result<Vec<Arc<Footage>>> {
    let mut all = Vec::from_iter(plans.iter().map(|plan| plan.memory.0.get().cloned()));
    let mut lacking = Vec::from_iter((0..plans.len()).filter(|&at| all[at].is_none()));
    let kind = |&at: &usize| (Arc::as_ptr(&plans[at].source.0), plans[at].is_local());
    lacking.sort_by_key(|at| (kind(at), plans[*at].source.1));
    for group in lacking.chunk_by(|one, other| kind(one) == kind(other)) {
        let (first, agents) = (plans[group[0]], group.iter().map(|&at| plans[at].source.1));
        let steps = if first.is_local() { steps.clone() } else { first.all_steps() };
        let tracks = first.source.0.read(&Vec::from_iter(agents), steps)?;
        let made = group.iter().zip(tracks).map(|(&at, track)| plans[at].change(track));
        let mut made = made.collect::<Result<Vec<_>>>()?;
        let step = made[0].step;
        let walkers = made.iter_mut().zip(group).filter_map(|(own, &at)| {
            let (body, _) = plans[at].changes.last()?;
            let Body { style, size, flies, .. } = *body;
            let from = own.stale?;
            own.ease_into_falls(from, body.step);
            let (samples, acts) = (&mut own.track.samples[..], &own.track.acts[..]);
            let stairs = if flies { Vec::new() } else { body.stairs(samples) };
            Some(Walker { library: &body.library, style, size, flies, samples, acts, from, stairs })
        });
        Walker::walk_again(&mut Vec::from_iter(walkers), step);
        for (own, &at) in made.into_iter().map(Arc::new).zip(group) {
            if !first.is_local() {
                plans[at].memory.keep(&own);
            }
            all[at] = Some(own);
        }
    }
    Ok(all.into_iter().flatten().collect())
}

impl Crowd {
    /// Whether layers hide an agent for the whole shot.
    pub fn is_hidden(&self, agent: usize) -> bool {
        let timing = &self.shot().timing;
        self.is_hidden_over(agent, [0.0, timing.seconds(timing.last.into())])
    }

    /// Whether one edit hides an agent from one second of the shot to another.
    pub(super) fn is_hidden_over(&self, agent: usize, [start, end]: [f64; 2]) -> bool {
        let covers = |&[from, until]: &[f64; 2]| from <= start && end <= until;
        self.shot().is_left_out(agent)
            || self.plans.of(agent).is_some_and(|plan| plan.hidden.iter().any(covers))
    }

    /// The agent of this crowd's own cache whom an agent is, or is a copy of.
    pub(crate) fn original(&self, agent: usize) -> Option<usize> {
        let Some((cache, number)) = self.plans.of(agent).map(|plan| &plan.source) else {
            return Some(agent);
        };
        Arc::ptr_eq(cache, &self.cache).then_some(*number)
    }

    /// Whether an agent's track is other than the cache's own with its number.
    pub fn is_edited(&self, agent: usize) -> bool {
        let is_added = agent >= self.cache.shot().agents.len();
        self.plans.of(agent).is_some_and(|plan| is_added || !plan.changes.is_empty())
    }

    /// The tracks of `agents` over `steps`, both of which must exist. Hiding does not show in them.
    pub fn tracks(&self, agents: &[usize], steps: Range<usize>) -> Result<Vec<Stretch>> {
        if self.plans.is_empty() {
            return self.cache.read(agents, steps);
        }
        let (edited, plain): (Vec<_>, Vec<_>) = agents.iter().partition(|&&it| self.is_edited(it));
        let mut plain = self.cache.read(&plain, steps.clone())?.into_iter();
        let mut tracks = Vec::with_capacity(edited.len());
        for agents in edited.chunks(self.agents_at_once()) {
            let plans = Vec::from_iter(agents.iter().filter_map(|&agent| self.plans.of(agent)));
            tracks.extend(footage(&plans, &steps)?.iter().map(|own| own.track.part(steps.clone())));
        }
        let mut edited = tracks.into_iter();
        let next =
            |&agent: &usize| if self.is_edited(agent) { edited.next() } else { plain.next() };
        Ok(agents.iter().filter_map(next).collect())
    }

    /// For each agent, the step of its source that each of `steps` shows.
    pub(crate) fn origins(&self, agents: &[usize], steps: &Range<usize>) -> Result<Vec<Vec<f32>>> {
        let plan = |&agent: &usize| self.plans.of(agent).filter(|plan| !plan.is_local());
        let mut all = Vec::with_capacity(agents.len());
        for agents in agents.chunks(self.agents_at_once()) {
            let plans = Vec::from_iter(agents.iter().filter_map(plan));
            let mut made = footage(&plans, steps)?.into_iter();
            all.extend(agents.iter().map(|agent| match plan(agent).and_then(|_| made.next()) {
                Some(own) => own.origins[steps.clone()].to_vec(),
                None => steps.clone().map(|step| step as f32).collect(),
            }));
        }
        Ok(all)
    }

    fn agents_at_once(&self) -> usize {
        (MOST_AT_ONCE / self.shot().timing.steps()).clamp(1, BLOCK)
    }

    /// An agent's plan, or one that does nothing.
    pub(super) fn plan(&self, agent: usize) -> Plan {
        self.plans.of(agent).cloned().unwrap_or_else(|| Plan {
            source: (self.cache.clone(), agent),
            first_ground: self.first_ground.clone(),
            ground: self.first_ground.clone(),
            changes: Vec::new(),
            hidden: Vec::new(),
            bends: Vec::new(),
            memory: Arc::default(),
        })
    }

    pub(super) fn replan(&mut self, agent: usize, change: impl FnOnce(&mut Plan)) {
        let mut plan = self.plan(agent);
        change(&mut plan);
        *self.plans.slot(agent) = Some(Arc::new(plan));
    }

    /// Adds a change to an agent's track. Its size and its ground must be the new ones already.
    pub(super) fn change(&mut self, agent: usize, change: Change) {
        let shot = self.shot();
        let (library, step) = (&self.libraries[shot.character_of(agent)], shot.timing.step as f32);
        let (library, style, size) = (library.clone(), shot.style(agent), shot.size(agent));
        let (is_seated, flies) =
            (shot.placement_of(agent).seats, shot.flocking_of(agent).is_some());
        self.replan(agent, |plan| {
            let ground = plan.ground.clone();
            let body = Body { library, style, size, ground, is_seated, flies, step };
            plan.changes.push((body, change));
            plan.memory = Arc::default();
        });
    }

    /// Gives an agent a new path, and a gait that follows it.
    pub fn follow(&mut self, agent: usize, course: Course) {
        self.change(agent, Change::Follow(Arc::new(course)));
    }

    /// Gives an agent the track that another has now, from a step on.
    pub fn splice(&mut self, agent: usize, other: usize, step: usize) {
        let [own, theirs] = [agent, other].map(|it| &self.libraries[self.shot().character_of(it)]);
        let is_alike = Arc::ptr_eq(own, theirs);
        self.change(agent, Change::Splice(Arc::new(self.plan(other)), step, is_alike));
    }
}
