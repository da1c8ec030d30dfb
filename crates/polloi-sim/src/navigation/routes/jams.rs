//! Leaving a jammed route for a longer one.
//!
//! A metre costs an agent more where those on it make little headway. Summed along a route, that is
//! the time that the queues ahead will take, and it leaves out those who wait behind.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3, Vec3Swizzles};
use polloi_nav::Milestone;
use polloi_shot::{Purpose, Shot};
use rayon::prelude::*;

use super::atlas::Atlas;
use super::follower::{Follower, Need, Walk, leg};
use super::planning::Plan;
use crate::navigation::Travellers;
use crate::simulation::{TASK, metres};

/// The side of the cubes in which headway is measured, in metres.
const CELL: f32 = 1.5;
/// Seconds between looks at the jams, and how many looks pass between one agent's turns.
const LOOK: f64 = 1.0;
const TURNS: i64 = 5;
/// How far a look takes an agent's slowness to that of the moment.
const UPTAKE: f32 = 0.4;
/// The share of its pace that one loses among those who stand, and at the most.
const AMONG_STANDERS: f32 = 0.7;
const SLOWEST: f32 = 0.95;
/// Metres that another route must save, besides a share from the keenest agent's to the most
/// stubborn's. If all were alike, all would rush to the other door at once.
const WORTHWHILE: (f32, [f64; 2]) = (3.0, [0.1, 0.45]);
/// Seconds for which an agent keeps to a route that it has changed to. Both this and what it must
/// save double with each change, until it has been free of jams for a while.
const LOYALTY: f64 = 15.0;

/// What an agent remembers of jams.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Temper {
    /// The share of its pace that it has lately lost.
    slowness: f32,
    changes: u32,
    /// The looks that must pass before it may change again.
    bound: u32,
}

/// The jams of one step.
struct Jams {
    /// In order, each cube and the metres that a metre in it takes longer.
    cells: Vec<([i32; 3], f32)>,
    /// For each edge of the map, the mean of that over its floor. A queue at one end of a long edge
    /// must not make all of it dear.
    edges: Vec<f32>,
}

fn cell(point: Vec3) -> [i32; 3] {
    // Floors tend to lie at round heights, and must not lie between two cubes.
    IVec3::into(((point + Vec3::Y * 0.7) / CELL).floor().as_ivec3())
}

/// How many a shot needs: none where nobody avoids jams.
pub(super) fn tempers(shot: &Shot) -> usize {
    let minds = shot.navigation.preferences.iter().any(|liked| liked.avoid_jams > 0.0);
    if minds { shot.agents.len() } else { 0 }
}

impl Jams {
    fn new(atlas: &Atlas, travellers: Travellers, tempers: &[Temper]) -> Self {
        let Travellers { samples, walkers, .. } = travellers;
        let present = (0..samples.len()).filter(|&agent| walkers[agent].radius > 0.0);
        let mut agents: Vec<_> =
            present.map(|own| (cell(metres(samples[own].root)), own)).collect();
        agents.sort_unstable();
        let map = atlas.corridors();
        let (mut cells, mut edges) = (Vec::new(), vec![0.0_f32; map.edge_count()]);
        for those in agents.chunk_by(|a, b| a.0 == b.0).filter(|those| those.len() > 1) {
            let sum = |of: &dyn Fn(usize) -> f32| those.iter().map(|own| of(own.1)).sum::<f32>();
            let slowness = sum(&|agent| tempers[agent].slowness) / those.len() as f32;
            // One or two are walked round, and four people of the usual width fill the cube.
            let crowding =
                ((4.0 * sum(&|agent| walkers[agent].radius) - 1.0) / 3.0).clamp(0.0, 1.0);
            let delay = crowding * slowness / (1.0 - slowness);
            if delay > 0.2 {
                cells.push((those[0].0, delay));
                let places =
                    those.iter().filter_map(|own| atlas.place(metres(samples[own.1].root)));
                let taken = CELL * CELL / those.len() as f32;
                for wall in places.filter_map(|place| map.nearest_wall(place)) {
                    edges[wall.edge as usize] += delay * taken / map.area(wall.edge).max(taken);
                }
            }
        }
        Self { cells, edges }
    }

    /// What a way costs an agent with no jam on it, and what the jams add, in metres.
    fn price(&self, walk: &Walk, ahead: impl Iterator<Item = Vec3>) -> [f32; 2] {
        let (taste, mut from, mut sums) = (walk.taste(), walk.at, [0.0; 2]);
        for to in ahead {
            let length = from.xz().distance(to.xz());
            let pieces = (2.0 * length / CELL).ceil();
            let delays = (0..pieces as usize).filter_map(|piece| {
                let own = cell(from.lerp(to, (piece as f32 + 0.5) / pieces));
                let found = self.cells.binary_search_by_key(&own, |cell| cell.0).ok()?;
                Some(self.cells[found].1 * length / pieces)
            });
            sums[0] += taste.costs.map_or(length, |costs| costs.along(from, to));
            sums[1] += taste.liked.avoid_jams * delays.sum::<f32>();
            from = to;
        }
        sums
    }

    /// A route that saves an agent enough of what its own will cost. `Err` if that has no jam.
    fn better(
        &self,
        (walk, ahead): (&Walk, &[Milestone]),
        share: f32,
    ) -> Result<Option<(Need, Plan)>, ()> {
        let (atlas, taste, target) = (walk.atlas, walk.taste(), &walk.journey.target);
        let point = |own: &Milestone| atlas.corridors().floor().point(own.place());
        let [length, delay] = self.price(walk, ahead.iter().map(point).chain([metres(target.at)]));
        if delay < WORTHWHILE.0 {
            return Err(());
        }
        let other = || {
            let here = atlas.place(walk.at)?;
            let (goal, is_on_floor) = atlas.goal(target, walk.at)?;
            let need = Need { ends: [here, goal], leg: leg::ROUTED, is_on_floor };
            let cost = |edge: u32| 1.0 + taste.liked.avoid_jams * self.edges[edge as usize];
            let plan = Plan::new((walk, &need), Some(&cost));
            let price: f32 = self.price(walk, plan.path.iter().map(point)).iter().sum();
            (plan.reaches && price < length + delay * (1.0 - share) - WORTHWHILE.0)
                .then_some((need, plan))
        };
        Ok(other())
    }
}

/// The routes that agents change to in this step. Those who are `replanned` have just been given
/// the shortest, which may be the very one that they had left.
pub(super) fn review<'a>(
    (atlas, travellers): (&'a Atlas, Travellers<'a>),
    (followers, milestones): (&[Follower], &[Milestone]),
    tempers: &mut [Temper],
    replanned: impl Iterator<Item = usize>,
) -> Vec<(Walk<'a>, Need, Plan)> {
    let Travellers { shot, walkers, now, .. } = travellers;
    let period = ((LOOK / shot.timing.step).round() as i64).max(1);
    let replanned = replanned.filter(|&agent| tempers[agent].changes > 0);
    let mut due: Vec<(usize, bool)> = replanned.map(|agent| (agent, false)).collect();
    if now.rem_euclid(period) == 0 {
        (&mut *tempers, walkers).into_par_iter().with_min_len(TASK).for_each(|(own, walker)| {
            let headway = walker.velocity.dot(walker.direction) / walker.speed.max(1e-3);
            let slowness = if walker.speed > 0.0 { 1.0 - headway } else { AMONG_STANDERS };
            own.slowness += UPTAKE * (slowness.clamp(0.0, SLOWEST) - own.slowness);
            own.slowness *= f32::from(own.slowness > 1e-3);
            own.bound = own.bound.saturating_sub(1);
        });
        let first = (now / period).rem_euclid(TURNS) as usize;
        let turn = (first..tempers.len())
            .step_by(TURNS as usize)
            .filter(|&agent| tempers[agent].bound == 0 && shot.preferences(agent).avoid_jams > 0.0);
        due.extend(turn.map(|agent| (agent, true)));
        due.sort_unstable();
        due.dedup_by_key(|own| own.0);
    }
    due.retain(|own| matches!(followers[own.0].leg, leg::STRAIGHT | leg::ROUTED));
    if due.is_empty() {
        return Vec::new();
    }
    let jams = Jams::new(atlas, travellers, tempers);
    let outcomes = due.par_iter().map(|&(agent, is_change)| {
        let walk = Walk::new(atlas, travellers, agent, travellers.journey(agent).ok_or(())?);
        let own = &followers[agent];
        let ahead = own.path(milestones).get(own.bearing.reference as usize + 1..).unwrap_or(&[]);
        let [keenest, most_stubborn] = WORTHWHILE.1;
        let share = shot.random(agent, Purpose::Jams).between(keenest, most_stubborn) as f32;
        let share = if is_change { share * (1 << tempers[agent].changes) as f32 } else { 0.0 };
        Ok(jams.better((&walk, ahead), share)?.map(|(need, plan)| (walk, need, plan)))
    });
    let outcomes: Vec<Result<_, ()>> = outcomes.collect();
    let changes = due.into_iter().zip(outcomes).filter_map(|((agent, is_change), outcome)| {
        let own = &mut tempers[agent];
        match outcome {
            Ok(Some(_)) if is_change => {
                own.bound = (LOYALTY / LOOK) as u32 * (1 << own.changes);
                own.changes = (own.changes + 1).min(4);
            }
            Err(()) if is_change && followers[agent].leg == leg::STRAIGHT => own.changes = 0,
            _ => {}
        }
        outcome.ok()?
    });
    changes.collect()
}
