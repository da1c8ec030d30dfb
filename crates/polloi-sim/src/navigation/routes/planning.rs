//! Planning the routes that a step needs. Neighbours who go far the same way share one search.

use glam::IVec2;
use polloi_nav::{Milestone, borrowed, milestones};
use rayon::prelude::*;

use super::follower::{Need, Walk};

/// Those whose starts and whose goals are in the same squares of this side may share, in metres.
const SQUARE: f32 = 4.0;
/// They share only a way longer than this, which makes little of a few metres at either end.
const FAR: f32 = 30.0;

/// A route that has been planned.
pub(super) struct Plan {
    pub path: Vec<Milestone>,
    pub reaches: bool,
}

impl Plan {
    /// `cost` is that of a metre of an edge of the map.
    pub fn new((walk, need): (&Walk, &Need), cost: Option<&dyn Fn(u32) -> f32>) -> Self {
        let (atlas, taste) = (walk.atlas, walk.taste());
        let (corners, reaches) = match cost {
            None if walk.is_cheapest(need.ends) => {
                (need.ends.map(|end| atlas.corridors().waypoint(end)).to_vec(), true)
            }
            _ => atlas.route(taste, need.ends, cost),
        };
        let sizes = [taste.radius, taste.liked.clearance];
        Self { path: milestones(atlas.corridors(), &corners, sizes, taste.costs), reaches }
    }

    /// This plan for a neighbour who is no wider, if it serves.
    fn lent(&self, [owner, (walk, need)]: [&(Walk, Need); 2]) -> Option<Self> {
        let (map, radius) = (walk.atlas.corridors(), walk.taste().radius);
        let ends = match self.reaches {
            true if self.path[0].remaining > FAR => need.ends,
            false if owner.1.ends[1] == need.ends[1] && owner.0.taste().radius == radius => {
                [need.ends[0], self.path.last()?.place()]
            }
            _ => return None,
        };
        Some(Self { path: borrowed(map, &self.path, ends, radius)?, reaches: self.reaches })
    }
}

/// What those who may share a plan have in common.
fn likeness((walk, need): &(Walk, Need)) -> [i32; 7] {
    let [from, to]: [IVec2; 2] = need.ends.map(|end| (end.at / SQUARE).floor().as_ivec2());
    let kind = walk.shot.placement_of(walk.agent).agent_type as i32;
    // Squares on different storeys are told apart when the plan is lent.
    [to.x, to.y, from.x, from.y, kind, (walk.taste().radius * 20.0) as i32, walk.at.y as i32 / 2]
}

/// A plan for each need, each with the need's index, in an order that the needs alone decide.
pub(super) fn plan_all(needs: &[(Walk, Need)]) -> Vec<(usize, Plan)> {
    let widest_first = |need: &(Walk, Need)| !need.0.taste().radius.to_bits();
    let order = needs.iter().enumerate().map(|(at, own)| (likeness(own), widest_first(own), at));
    let mut order: Vec<_> = order.collect();
    order.sort_unstable();
    let groups = order.par_chunk_by(|a, b| a.0 == b.0).map(|group| {
        let (mut plans, mut owner): (Vec<(usize, Plan)>, usize) = (Vec::new(), 0);
        for &(.., index) in group {
            let own = &needs[index];
            let lent = plans.get(owner).and_then(|(at, plan)| plan.lent([&needs[*at], own]));
            let plan = lent.unwrap_or_else(|| {
                owner = plans.len();
                Plan::new((&own.0, &own.1), None)
            });
            plans.push((index, plan));
        }
        plans
    });
    groups.flatten_iter().collect()
}
