//! Going to a goal, and staying there.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use polloi_motion::{METRE, Sample, facing};
use polloi_nav::{Ground, Limits};
use polloi_shot::{Goal, Shot};
use polloi_steer::Walker;
use rayon::prelude::*;

use crate::navigation::Lead;

/// Nearer to its goal than this, in metres, an agent stands and only drifts the rest of the way.
const ARRIVED: f32 = 0.25;
/// One who stands sets off again when it has been pushed this much further away, in metres.
const DISPLACED: f32 = 0.6;
/// Seconds that steering takes to follow a change of speed, and seconds of braking beyond that.
pub(crate) const LAG: f32 = 0.4;
const BRAKING: f32 = 0.5;
/// Seconds of being held up in a gathering after which an agent stays where it is.
const PATIENCE: f32 = 0.8;

/// How much faster than its pace an agent may go to get out of the way.
const HURRY: f32 = 1.05;

/// The speed that one of this pace never exceeds. Even the slowest can step aside as it stands.
pub(crate) fn top_speed(pace: f32) -> f32 {
    (HURRY * pace).max(0.4)
}

/// One who faces the wrong way turns before it speeds up.
#[inline]
pub(crate) fn pace_when_facing(pace: f32, ahead: Vec2, direction: Vec2) -> f32 {
    pace * (0.45 + ahead.dot(direction)).clamp(0.05, 1.0)
}

/// The radius of a circle that is wide enough for one and so many others of its radius.
#[inline]
pub(crate) fn gathering(others: u32, radius: f32) -> f32 {
    if others == 0 { 0.0 } else { (radius + 0.17) * ((others as f32).sqrt() + 1.0) }
}

/// Where an agent is going at one step.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub at: IVec3,
    pub radius: f32,
    pub is_exit: bool,
    /// Whether it is a spot with no ground under it, whose height is as it was written.
    floats: bool,
}

/// What an agent remembers of its way to the goal.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Errand {
    /// Within this of the goal is near enough, when others want the same place.
    gathering: f32,
    /// Seconds held up within the gathering. Infinite once the agent stands.
    waited: f32,
}

/// Every spot's target at a time, on the nearest ground straight above or below it. A closed exit
/// is a place to gather at.
pub(crate) fn spot_targets(shot: &Shot, ground: &Ground, time: f64) -> Vec<Target> {
    let target = |(number, spot): (u32, &polloi_shot::Spot)| {
        let at = spot.at.at(time);
        let height = ground.nearest(at.as_vec3());
        Target {
            at: (at.with_y(height.map_or(at.y, f64::from)) * f64::from(METRE)).round().as_ivec3(),
            radius: spot.radius.at(time) as f32,
            is_exit: spot.remove && shot.traffic.is_open(number, time),
            floats: height.is_none(),
        }
    };
    (0..).zip(&shot.spots).map(target).collect()
}

impl Target {
    #[inline]
    pub fn of(agent: &polloi_shot::Agent, spots: &[Self]) -> Self {
        match agent.goal {
            Goal::Stay => Self::point(agent.position, 0.0),
            Goal::Point(at) => Self::point(at, 0.0),
            Goal::Spot(spot) => spots[spot as usize],
        }
    }

    #[inline]
    pub fn point(at: IVec3, radius: f32) -> Self {
        Self { at, radius, is_exit: false, floats: false }
    }

    /// A point that rules gave, which may be anywhere.
    #[inline]
    pub fn given(at: Vec3, radius: f32) -> Self {
        let most = IVec3::splat(1 << 29);
        Self::point((at * METRE).as_ivec3().clamp(-most, most), radius)
    }

    #[inline]
    pub fn offset(&self, from: IVec3) -> Vec2 {
        (self.at - from).xz().as_vec2() * (1.0 / METRE)
    }

    /// From an agent to as far as it means to walk in a straight line.
    #[inline]
    pub fn ahead(&self, from: IVec3, lead: Option<Lead>) -> Vec2 {
        lead.map_or_else(|| self.offset(from), |lead| lead.direction * lead.straight)
    }

    /// Whether a step from `from` to `to` touches this exit. A small one cannot be stepped over.
    #[inline]
    pub fn is_left_by(&self, from: IVec3, to: IVec3, ground: &Ground) -> bool {
        self.is_exit && {
            let (offset, step) = (self.offset(from), self.offset(from) - self.offset(to));
            let nearest =
                step * (offset.dot(step) / step.length_squared().max(1e-12)).clamp(0.0, 1.0);
            nearest.distance(offset) <= self.radius.max(ARRIVED) && self.shares_storey(to, ground)
        }
    }

    /// Heights alone cannot tell, as a wide exit on a hill spans more than a storey.
    #[cold]
    fn shares_storey(&self, root: IVec3, ground: &Ground) -> bool {
        let (own, root) = (self.at.as_vec3() / METRE, root.as_vec3() / METRE);
        let Limits { slope, headroom, .. } = ground.limits();
        let climb = headroom + slope * own.xz().distance(root.xz());
        let storey = ground.nearest(root.with_y(own.y));
        (self.floats || (own.y - root.y).abs() < climb)
            && storey.is_none_or(|height| (height - root.y).abs() < headroom)
    }
}

impl Errand {
    /// Everybody's errand. Those who share a goal get a gathering that is wide enough for all.
    pub fn all(shot: &Shot) -> Vec<Self> {
        let mut errands = vec![Self::default(); shot.agents.len()];
        Self::gather(&mut errands, &shot.agents, |agent| !shot.is_left_out(agent));
        errands
    }

    /// Sizes the gatherings for the goals of the agents who count.
    pub fn gather(
        errands: &mut [Self],
        agents: &[polloi_shot::Agent],
        counts: impl Fn(usize) -> bool,
    ) {
        // No point in the world has the least height, so that stands for a spot.
        let place = |agent: &polloi_shot::Agent| match agent.goal {
            Goal::Stay => agent.position,
            Goal::Point(at) => at,
            Goal::Spot(spot) => IVec3::new(spot as i32, i32::MIN, 0),
        };
        let key = |number: usize| {
            let [x, y, z] = place(&agents[number]).to_array().map(|own| u128::from(own as u32));
            z << 96 | x << 64 | y << 32 | number as u128
        };
        let mut keys = Vec::from_iter((0..agents.len()).filter(|&own| counts(own)).map(key));
        keys.par_sort_unstable();
        for sharing in keys.chunk_by(|one, other| one >> 32 == other >> 32) {
            for number in sharing.iter().map(|&key| key as u32 as usize) {
                errands[number].share(sharing.len() as u32 - 1, agents[number].radius);
            }
        }
    }

    /// Makes its gathering wide enough for so many others of this radius.
    #[inline]
    pub fn share(&mut self, others: u32, radius: f32) {
        self.gathering = gathering(others, radius);
    }

    /// Sets what a walker wants for the next step.
    #[inline(always)]
    pub fn follow(
        &mut self,
        (target, lead): (Target, Option<Lead>),
        sample: &Sample,
        pace: f32,
        step: f32,
        walker: &mut Walker,
    ) {
        let (direction, distance) = match lead {
            Some(lead) => (lead.direction, lead.remaining),
            None => {
                let offset = target.offset(sample.root);
                let distance = offset.length_squared().sqrt();
                (offset * (1.0 / distance.max(1e-6)), distance)
            }
        };
        let closing = walker.velocity.dot(direction);
        let near_enough = self.gathering.max(target.radius);
        // One who is within its exit and has not left is on another storey, and waits there.
        let leaving = target.is_exit && distance > target.radius.max(ARRIVED);
        if leaving {
            self.waited = 0.0;
        } else {
            self.waited =
                match self.waited {
                    _ if distance < ARRIVED && closing < 0.3 => f32::INFINITY,
                    f32::INFINITY if distance < target.radius.max(self.gathering + DISPLACED) => {
                        f32::INFINITY
                    }
                    waited if distance < near_enough && closing < 0.25 * pace => {
                        if waited < PATIENCE { waited + step } else { f32::INFINITY }
                    }
                    _ => 0.0,
                };
        }
        walker.goal_distance = distance;
        if self.waited == f32::INFINITY || pace == 0.0 {
            // A critically damped spring back to its place, if it has one to itself.
            let pull =
                if near_enough == 0.0 { (1.5 * (distance - 0.03)).clamp(0.0, 1.0) } else { 0.0 };
            (walker.direction, walker.speed) = (Vec2::ZERO, 0.0);
            walker.drift = direction * pull - walker.velocity * 2.0;
            walker.top_speed = top_speed(pace);
            return;
        }
        let braking = if leaving { pace } else { (distance - closing * LAG) / BRAKING };
        (walker.direction, walker.drift) = (direction, Vec2::ZERO);
        walker.speed =
            pace_when_facing(pace, facing(sample.heading), direction).min(braking.max(0.1));
        walker.top_speed = HURRY * pace;
    }
}
