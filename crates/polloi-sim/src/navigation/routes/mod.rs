//! Everybody's route: who needs one, planning it, and following it.

mod atlas;
mod backing;
mod changes;
mod follower;
mod jams;
mod planning;
mod spreading;
mod survey;

use std::sync::Arc;

use bytemuck::{bytes_of, cast_slice};
use glam::{Vec2, Vec3Swizzles};
use polloi_nav::{CorridorMap, Ground, Milestone};
use polloi_shot::{Goal, Shot};
use rayon::prelude::*;

use super::map::Change;
use super::saved::{take, take_into};
use super::{Journey, Lead, Travellers};
use crate::simulation::{TASK, metres};
use atlas::Atlas;
pub(crate) use atlas::may_need_routes;
use follower::{Follower, Need, Walk, leg};
use jams::{Temper, review, tempers};
use planning::{Plan, plan_all};
pub use survey::Itinerary;

/// Seconds between an agent's turns for the checks that nobody makes in every step.
const PERIOD: f32 = 0.5;
/// The fewest milestones that are worth sweeping for those that nobody uses.
const FEW: u64 = 1 << 12;
/// What [`Routes::missed`] has for a goal that was reached, and for one that is not a spot.
const NOTHING: u32 = u32::MAX;
const POINT: u32 = u32::MAX - 1;

pub(super) struct Routes {
    atlas: Atlas,
    step: f32,
    /// [`PERIOD`], in steps.
    period: u32,

    followers: Vec<Follower>,
    /// For each agent, the spot that it last found no way to.
    missed: Vec<u32>,
    /// Empty where nobody avoids jams.
    tempers: Vec<Temper>,
    /// Everybody's own routes, end to end, among those that have been given up.
    milestones: Vec<Milestone>,
    /// How many milestones there are, and at how many they are next swept.
    counts: [u64; 2],
}

fn name(goal: Goal) -> u32 {
    match goal {
        Goal::Stay => NOTHING,
        Goal::Point(_) => POINT,
        Goal::Spot(spot) => spot,
    }
}

impl Routes {
    /// None where nobody can need a route.
    pub fn new(shot: &Shot, ground: &Arc<Ground>) -> Option<Self> {
        let (atlas, step) = (Atlas::new(shot, ground)?, shot.timing.step as f32);
        let mut routes = Self {
            atlas,
            step,
            period: ((PERIOD / step).round() as u32).max(1),
            followers: Vec::new(),
            missed: Vec::new(),
            tempers: Vec::new(),
            milestones: Vec::new(),
            counts: [0, FEW],
        };
        routes.grow(shot);
        Some(routes)
    }

    pub fn move_to(&mut self, shot: &Shot, now: i64) {
        self.atlas.move_to(shot, now);
    }

    /// Gives a lead to each who has none and cannot go straight.
    pub fn plan(&mut self, travellers: Travellers, leads: &mut [Option<Lead>]) {
        self.atlas.move_to(travellers.shot, travellers.now);
        if !self.atlas.map.changes.is_empty() {
            self.notice_changes(travellers);
        }
        let Self { atlas, followers, missed, milestones, tempers, period, .. } = self;
        let (atlas, period) = (&*atlas, *period);
        let turn = travellers.now.rem_euclid(period.into()) as u32;
        let state = (&mut *followers, &mut *leads, &mut *missed).into_par_iter().enumerate();
        let needs = state.with_min_len(TASK / 4).filter_map(|(agent, (own, lead, missed))| {
            if own.leg == leg::UNGUIDED {
                return None;
            }
            let Some(journey) = travellers.journey(agent).filter(|_| lead.is_none()) else {
                (own.leg, own.count) = (leg::NONE, 0);
                if let (Some(lead), Some(direction)) = (lead, own.backing.direction()) {
                    lead.direction = direction;
                }
                return None;
            };
            let at = metres(travellers.samples[agent].root).xz();
            let is_due = (agent as u32 + turn).is_multiple_of(period);
            if !own.is_content(at, &journey, is_due.then(|| &travellers.walkers[agent])) {
                let walk = Walk::new(atlas, travellers, agent, journey);
                if let Some(need) = own.think(&walk, milestones) {
                    return Some((walk, need));
                }
                if own.leg == leg::STRAIGHT && *missed == name(journey.goal) {
                    *missed = NOTHING;
                }
            }
            *lead = own.lead(at);
            None
        });
        let needs: Vec<(Walk, Need)> = needs.collect();
        let plans = plan_all(&needs).into_iter().map(|(at, plan)| (needs[at].0, needs[at].1, plan));
        adopt(plans.collect(), (followers, missed, milestones), leads);
        if !tempers.is_empty() {
            let replanned = needs.iter().map(|(walk, _)| walk.agent);
            let plans = review((atlas, travellers), (followers, milestones), tempers, replanned);
            adopt(plans, (followers, missed, milestones), leads);
        }
        self.sweep();
    }

    /// Marks those whom a shape has cut off, and those to whom it may have opened a better way.
    fn notice_changes(&mut self, travellers: Travellers) {
        let (changes, milestones) = (&self.atlas.map.changes, &self.milestones);
        self.followers.par_iter_mut().enumerate().with_min_len(TASK).for_each(|(agent, own)| {
            let at = metres(travellers.samples[agent].root).xz();
            let keep = self.atlas.taste(travellers.shot, agent).keep() + own.berth.abs();
            let ahead = own.path(milestones).iter().skip(own.bearing.attraction.ceil() as usize);
            let corners = [at, own.bearing.aim].into_iter().chain(ahead.map(|own| own.at));
            let bears = |Change { footprint, closes }: &Change| {
                let distance = |at: Vec2| footprint.clearance(at).1;
                if !closes {
                    let through = distance(at) + distance(metres(own.target).xz());
                    return own.leg != leg::STRAIGHT
                        && (own.reaches == 0 || through < own.remaining(at));
                }
                corners.clone().zip(corners.clone().skip(1)).any(|(from, to)| {
                    let (direction, length) = (to - from).normalize_and_length();
                    distance(from) < keep || footprint.hit(from, direction, length, keep).is_some()
                })
            };
            match own.leg {
                // Its marks were on the drawn route as it was before.
                leg::DRAWN => own.leg = leg::NONE,
                leg::STRAIGHT..=leg::JOINING => own.is_stale |= u8::from(changes.iter().any(bears)),
                _ => {}
            }
        });
    }

    /// Drops the routes that have been given up, once they may be half of all.
    fn sweep(&mut self) {
        if self.milestones.len() as u64 > self.counts[1] {
            let mut kept = Vec::with_capacity(self.milestones.len());
            for own in &mut self.followers {
                let first = kept.len() as u32;
                kept.extend_from_slice(own.path(&self.milestones));
                own.first = first;
            }
            self.counts[1] = (2 * kept.len() as u64).max(FEW + self.followers.len() as u64);
            self.milestones = kept;
        }
        self.counts[0] = self.milestones.len() as u64;
    }

    /// Whether an agent has far to go yet, however near its target is as the crow flies.
    pub fn is_beyond(&self, agent: usize, at: Vec2, distance: f32) -> bool {
        self.followers[agent].lead(at).is_some_and(|lead| lead.remaining > distance)
    }

    pub fn map(&self) -> &CorridorMap {
        self.atlas.corridors()
    }

    pub fn state(&self) -> [&[u8]; 5] {
        let Self { counts, followers, missed, tempers, milestones, .. } = self;
        [
            bytes_of(counts),
            cast_slice(followers),
            cast_slice(missed),
            cast_slice(tempers),
            cast_slice(milestones),
        ]
    }

    pub fn restore(&mut self, state: &mut &[u8]) -> Option<()> {
        take_into(state, &mut self.counts)?;
        take_into(state, &mut self.followers)?;
        take_into(state, &mut self.missed)?;
        take_into(state, &mut self.tempers)?;
        self.milestones = take(state, self.counts[0] as usize)?;
        let end = |own: &Follower| u64::from(own.first) + u64::from(own.count);
        self.followers.iter().all(|own| end(own) <= self.counts[0]).then_some(())
    }
}

impl<'a> Walk<'a> {
    fn new(atlas: &'a Atlas, travellers: Travellers<'a>, agent: usize, journey: Journey) -> Self {
        Self {
            atlas,
            shot: travellers.shot,
            agent,
            at: metres(travellers.samples[agent].root),
            speed: travellers.walkers[agent].velocity.length(),
            journey,
        }
    }
}

/// Sets agents off on their new routes.
fn adopt(
    plans: Vec<(Walk, Need, Plan)>,
    (followers, missed, milestones): (&mut [Follower], &mut [u32], &mut Vec<Milestone>),
    leads: &mut [Option<Lead>],
) {
    let taken = plans.par_iter().with_min_len(64).map(|(walk, need, plan)| {
        let mut own = followers[walk.agent];
        own.take_route(walk, need, &plan.path, plan.reaches);
        (own, verdict(walk, need, plan))
    });
    let taken: Vec<_> = taken.collect();
    for ((Walk { agent, at, .. }, _, plan), (own, verdict)) in plans.into_iter().zip(taken) {
        followers[agent] = Follower { first: milestones.len() as u32, ..own };
        milestones.extend(plan.path);
        leads[agent] = own.lead(at.xz());
        match verdict {
            Some((goal, false)) => missed[agent] = goal,
            Some((goal, true)) if missed[agent] == goal => missed[agent] = NOTHING,
            _ => {}
        }
    }
}

/// The goal that a plan is for, and whether it gets near enough to that. None if it is for nothing
/// that could be named, or for something with no ground under it, which has had its warning.
fn verdict(walk: &Walk, need: &Need, plan: &Plan) -> Option<(u32, bool)> {
    let Journey { target, goal, .. } = walk.journey;
    if need.leg != leg::ROUTED || goal == Goal::Stay {
        return None;
    }
    let end = walk.atlas.corridors().floor().point(plan.path.last()?.place());
    let is_near = end.distance(metres(target.at)) < target.radius + walk.taste().keep() + 0.1;
    let is_grounded = walk.atlas.map.ground.nearest(metres(target.at)).is_some();
    is_grounded.then_some((name(goal), is_near || (plan.reaches && need.is_on_floor)))
}
