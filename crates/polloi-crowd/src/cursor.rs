//! Plays one block of a crowd's agents, as its layers have them.

use std::ops::Range;

use polloi_cache::{BLOCK, Detail, Stretch};
use polloi_job::Result;
use polloi_motion::{Act, Sample, Tilt, Track, Tumble};

use crate::Crowd;

/// The steps of an edited track that are read at once.
const WINDOW: usize = 16;

/// A place in one block of the crowd that it was made for.
pub struct Cursor {
    agents: Range<usize>,
    /// None where the cache's own tracks serve nobody.
    cached: Option<polloi_cache::Cursor>,
    /// For each agent. Empty in a block that no layer touches.
    shown: Vec<Shown>,
    /// Those whose tracks are edited, and the steps that are held of them.
    edited: (Vec<usize>, Range<usize>),
}

struct Shown {
    track: Option<Stretch>,
    is_hidden: bool,
}

/// One agent's samples at the steps that a cursor holds.
pub enum Lane<'a> {
    /// As they were simulated.
    Cached(polloi_cache::Lane<'a>),
    /// As layers have them.
    Edited(&'a Stretch),
    /// One who is not seen on the cursor's frame.
    Hidden,
}

macro_rules! of_lane {
    ($name:ident, $kind:ty) => {
        #[inline]
        fn $name(&self, step: usize) -> $kind {
            match self {
                Self::Cached(lane) => lane.$name(step),
                Self::Edited(track) => track.$name(step),
                Self::Hidden => Default::default(),
            }
        }
    };
}

impl Track for Lane<'_> {
    of_lane!(sample, Sample);
    of_lane!(act, Act);
    of_lane!(tilt, Tilt);
    of_lane!(tumbles, &[Tumble]);
}

impl Lane<'_> {
    /// A copy of steps that the cursor holds.
    pub fn stretch(&self, steps: Range<usize>) -> Stretch {
        match self {
            Self::Cached(lane) => lane.stretch(steps),
            Self::Edited(track) => track.part(steps),
            Self::Hidden => {
                let samples = vec![Sample::default(); steps.len()];
                Stretch { first_step: steps.start, samples, ..Stretch::default() }
            }
        }
    }
}

impl Cursor {
    /// A cursor for each block of a crowd, in order.
    pub fn all(crowd: &Crowd) -> Vec<Self> {
        let count = crowd.shot().agents.len();
        let mut cached = polloi_cache::Cursor::all(crowd.cache()).into_iter();
        let cursor = |first: usize| {
            let agents = first..count.min(first + BLOCK);
            let seen = || agents.clone().filter(|&agent| !crowd.is_hidden(agent));
            let edited = Vec::from_iter(seen().filter(|&agent| crowd.is_edited(agent)));
            let is_touched = agents.clone().any(|agent| crowd.plans.of(agent).is_some());
            let shown = agents.clone().filter(|_| is_touched);
            Self {
                cached: cached.next().filter(|_| edited.len() < seen().count()),
                shown: shown.map(|_| Shown { track: None, is_hidden: true }).collect(),
                edited: (edited, 0..0),
                agents,
            }
        };
        (0..count).step_by(BLOCK).map(cursor).collect()
    }

    /// The numbers of its agents.
    pub fn agents(&self) -> Range<usize> {
        self.agents.clone()
    }

    /// The track of one of its agents.
    #[inline]
    pub fn lane(&self, agent: usize) -> Lane<'_> {
        match (self.shown.get(agent - self.agents.start), &self.cached) {
            (Some(Shown { is_hidden: true, .. }), _) => Lane::Hidden,
            (Some(Shown { track: Some(track), .. }), _) => Lane::Edited(track),
            (_, Some(cached)) => Lane::Cached(cached.lane(agent)),
            (_, None) => Lane::Hidden,
        }
    }

    /// Moves to the steps around a frame or sub-frame, which must be in the shot.
    pub fn seek(&mut self, crowd: &Crowd, frame: f64, detail: Detail) -> Result<()> {
        let timing = &crowd.shot().timing;
        if let Some(cached) = &mut self.cached {
            let renumbered = crowd.cache().shot().timing.first - timing.first;
            cached.seek(crowd.cache(), frame + f64::from(renumbered), detail)?;
        }
        let ((edited, held), step) = (&mut self.edited, timing.step_at(frame));
        let first = step.saturating_sub(1);
        if !edited.is_empty() && (first < held.start || held.end < step + 2) {
            let steps = first..timing.steps().min(first + WINDOW);
            for (agent, track) in edited.iter().zip(crowd.tracks(edited, steps.clone())?) {
                self.shown[agent - self.agents.start].track = Some(track);
            }
            *held = steps;
        }
        for (shown, agent) in self.shown.iter_mut().zip(self.agents.clone()) {
            let plan = crowd.plans.of(agent);
            shown.is_hidden = plan.is_some_and(|plan| plan.hides(timing.seconds(frame)));
        }
        Ok(())
    }
}
