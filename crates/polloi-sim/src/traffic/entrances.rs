//! Lets in those who are due, where nobody and nothing is in their place.

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_motion::{Sample, State};
use polloi_nav::{RectangleIndex, Volume};
use polloi_shot::{Emitter, Occupancy, Shot};
use polloi_steer::Walker;

use super::{Roster, Traffic};
use crate::simulation::metres;

/// The gap that one who comes in has to everybody, in metres.
const GAP: f32 = 0.1;
/// It must still have that gap this many seconds on, so that nobody has to stop dead.
const FORESIGHT: f32 = 0.3;
/// No speed counts for more than this in that look ahead, in metres a second.
const FASTEST: f32 = 6.0;
/// Metres of height that must be clear of shapes.
const STATURE: f32 = 1.8;

pub(super) struct Entrances {
    /// Round each emitter, where somebody may be in the way.
    surroundings: RectangleIndex,
    largest_radius: f32,
    /// For each emitter, how many of its first agents are known to have come in.
    fronts: Vec<usize>,
}

impl Entrances {
    pub fn new(shot: &Shot) -> Self {
        let largest_radius = shot.agents.iter().map(|agent| agent.radius).fold(0.0, f32::max);
        let reach = 2.0 * (largest_radius + FASTEST * FORESIGHT) + GAP;
        let bounds = |emitter: &Emitter| {
            let agents = &shot.agents[shot.placements[emitter.placement].first..];
            let starts = agents[..emitter.due.len()].iter().map(|own| metres(own.position).xz());
            let around = starts.map(|at| [at - reach, at + reach]);
            around.reduce(|[low, high], own| [low.min(own[0]), high.max(own[1])])
        };
        let emitters = &shot.traffic.emitters;
        Self {
            surroundings: RectangleIndex::new(emitters.iter().filter_map(bounds).collect()),
            largest_radius,
            fronts: vec![0; emitters.len()],
        }
    }

    pub fn forget(&mut self) {
        self.fronts.fill(0);
    }
}

/// Where an agent is, and where it will be after [`FORESIGHT`].
fn places(sample: &Sample, velocity: Vec2) -> [Vec3; 2] {
    let (at, travel) = (metres(sample.root), velocity.clamp_length_max(FASTEST) * FORESIGHT);
    [at, at + Vec3::new(travel.x, 0.0, travel.y)]
}

impl Traffic<'_> {
    /// Notes as [`Self::entrants`] those who are due by the end of this step and have room. The
    /// longest overdue go first.
    pub fn admit(&mut self, now: i64, roster: &Roster, samples: &[Sample], walkers: &[Walker]) {
        self.entrants.clear();
        let (shot, due) = (self.shot, self.due(now + 1));
        if due.is_empty() {
            return;
        }
        let Entrances { surroundings, largest_radius, .. } = &self.entrances;
        let mut taken = [(); 2]
            .map(|()| Occupancy::new((*largest_radius).into(), shot.navigation.limits.headroom));
        let take = |taken: &mut [Occupancy; 2], agent: usize| {
            for (taken, at) in
                taken.iter_mut().zip(places(&samples[agent], walkers[agent].velocity))
            {
                taken.add(at, shot.agents[agent].radius);
            }
        };
        let is_near = |&agent: &usize| {
            samples[agent].state() != State::Absent
                && surroundings.holding(metres(samples[agent].root).xz()).next().is_some()
        };
        roster.agents().filter(is_near).for_each(|agent| take(&mut taken, agent));
        let time = now as f64 * shot.timing.step;
        let is_keyed = |shape| shot.dynamics.free_shape(shape).is_none_or(|own| time < own.release);
        let shapes = shot.shapes.iter().enumerate().filter(|own| is_keyed(own.0));
        let shapes: Vec<Volume> = shapes.map(|own| own.1.volume(time)).collect();
        let near_shapes =
            RectangleIndex::new(shapes.iter().map(|own| own.bounds(*largest_radius)).collect());
        for (_, agent) in due {
            let (places, radius) =
                (places(&samples[agent], walkers[agent].velocity), shot.agents[agent].radius);
            let touches = |shape: usize| {
                let footprint = shapes[shape].footprint(places[0].y, STATURE);
                footprint.is_some_and(|own| own.clearance(places[0].xz()).1 < radius)
            };
            if taken.iter().zip(places).all(|(taken, at)| taken.is_free(at, radius + GAP))
                && !near_shapes.holding(places[0].xz()).any(touches)
            {
                take(&mut taken, agent);
                self.passages[agent].is_to_come = 0;
                self.entrants.push(agent);
            }
        }
    }

    /// Those who are due by a step and have yet to come, each after the step at which it was due.
    fn due(&mut self, step: i64) -> Vec<(i32, usize)> {
        let mut due = Vec::new();
        for (emitter, front) in self.shot.traffic.emitters.iter().zip(&mut self.entrances.fronts) {
            let first = self.shot.placements[emitter.placement].first;
            let end = emitter.due.partition_point(|&due| i64::from(due) <= step);
            let is_to_come = |index: &usize| self.passages[first + index].is_to_come != 0;
            *front = (*front..end).find(is_to_come).unwrap_or(end);
            let waiting = (*front..end).filter(is_to_come);
            due.extend(waiting.map(|index| (emitter.due[index], first + index)));
        }
        due.sort_unstable();
        due
    }
}
