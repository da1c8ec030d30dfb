//! A time between two samples of a track, and the root there.

use std::f64::consts::TAU;

use glam::Vec3;

use crate::curve::{Linear, hermite};
use crate::gait::foot_phase;
use crate::sample::{CYCLE, METRE, RUNG, TURN};
use crate::scale::Scale;
use crate::{Act, Root, Sample, State, Track};

pub(crate) struct Moment {
    /// The step of `now`.
    pub index: usize,
    pub before: Sample,
    pub now: Sample,
    pub next: Sample,
    /// Those of `now` and `next`.
    pub acts: [Act; 2],
    /// The playback speed from `before` to `now`, and from `now` to `next`.
    pub playback: [f32; 2],
    /// Whether a cut is coming, so that `next` is only where the agent was heading.
    pub ends: bool,
    /// Seconds between samples.
    pub step: f32,
    pub part: f32,
    pub scale: Scale,
}

/// How far a root has moved `part` of the way through a step, from its travel in the last step and
/// in this one. Both are in units of which `metre` make a metre.
#[inline(always)]
pub(crate) fn moved([last, coming]: [Vec3; 2], metre: f32, part: f32) -> Vec3 {
    // Rounding a sharp change in full would swing wide into neighbours, and overshoot the speed.
    let rounded = (last - coming).clamp_length_max((0.14 * coming.length()).min(0.02 * metre));
    hermite(Vec3::ZERO, coming + rounded, coming, coming, part)
}

/// The same for anything else, on a cubic that needs no later sample and has no corners.
#[inline(always)]
pub(crate) fn changed<V: Linear>([last, coming]: [V; 2], part: f32) -> V {
    hermite(last * 0.0, last, coming, coming, part)
}

impl Moment {
    #[inline(always)]
    pub fn at(track: &(impl Track + ?Sized), step: f64, time: f64) -> Self {
        let position = (time / step).max(0.0);
        let index = (position + 1e-6) as usize;
        let (now, acts) = (track.sample(index), [track.act(index), track.act(index + 1)]);
        let joins = |at: &usize| track.act(*at).cuts() == acts[0].cuts();
        let before = index.checked_sub(1).filter(joins).map(|at| track.sample(at));
        // A cache need not hold where the absent are, but for the step in which they leave.
        let before = before.filter(|before| before.state() != State::Absent);
        let ends = acts[0].cuts() != acts[1].cuts();
        let [last, coming] = [acts[0].playback(), acts[1].playback()];
        let (next, playback) = match (ends, before) {
            _ if now.state() == State::Absent => (now, [last; 2]),
            (false, Some(_)) => (track.sample(index + 1), [last, coming]),
            (false, None) => (track.sample(index + 1), [coming; 2]),
            (true, _) => (now.before(&before.unwrap_or(now)), [last; 2]),
        };
        let before = before.unwrap_or_else(|| now.before(&next));
        let part = (position - index as f64).max(0.0) as f32;
        let (step, scale) = (step as f32, Scale::ONE);
        Self { index, before, now, next, acts, playback, ends, step, part, scale }
    }

    /// The change since `now`.
    pub fn change<V: Linear>(&self, between: impl Fn(&Sample, &Sample) -> V) -> V {
        changed([between(&self.before, &self.now), between(&self.now, &self.next)], self.part)
    }

    /// The place on the ladder.
    #[inline]
    pub fn rung(&self) -> f32 {
        let climbed = self.change(|from, to| (to.rung - from.rung) as f32);
        ((self.now.rung as f32 + climbed) / RUNG as f32).max(0.0)
    }

    #[inline(always)]
    pub fn root(&self) -> Root {
        let travel = [self.now.root - self.before.root, self.next.root - self.now.root];
        let moved = moved(travel.map(|travel| travel.as_vec3()), METRE, self.part);
        let turned = self.change(|from, to| (to.heading - from.heading) as f32);
        Root {
            position: (self.now.root.as_dvec3() + moved.as_dvec3()) / f64::from(METRE),
            heading: (f64::from(self.now.heading) + f64::from(turned)) / f64::from(TURN) * TAU,
            state: self.now.state(),
            action: self.acts[0].playing_until(&self.acts[1], self.step, self.part),
            cuts: self.acts[0].cuts(),
        }
    }

    /// Cycles since a foot's last landing before `now`. Past 1, it has landed again.
    #[inline]
    pub fn foot_phase(&self, side: usize, part: f32) -> f32 {
        let [last, coming] = [self.now.phase - self.before.phase, self.next.phase - self.now.phase]
            .map(|advance| advance as f32);
        // The cadence changes with no corner, unless rounding it would run the stride backwards.
        let advance = hermite(0.0, last.min(2.0 * coming), coming, coming, part);
        (foot_phase(self.now.phase, side) as f32 + advance) / CYCLE as f32
    }
}
