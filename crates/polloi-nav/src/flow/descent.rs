//! The cheapest way from every node to a goal, by fast marching (Tsitsiklis, 1995; Sethian, 1996).
//!
//! A way leaves a node for any point on the line between two neighbours, so it is not held to the
//! directions of the grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::lattice::Lattice;

/// The first piece of the way from a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    /// It ends between these, and no nearer to the second. At the goal, both are the node itself.
    pub between: [u32; 2],
    /// How far towards the second.
    share: f32,
    /// From the node to where it ends.
    pub offset: Vec2,
}

/// The ways to one goal.
#[derive(Default)]
pub(super) struct Descent {
    /// The nodes that have a way, each after those that its way passes.
    order: Vec<u32>,
    pub steps: Vec<Step>,
    /// Infinite where there is no way.
    pub costs: Vec<f32>,
}

impl Descent {
    /// `seeds` go straight to the goal. `price` is the cost of a metre at each node.
    pub fn new(lattice: &Lattice, goal: Vec2, seeds: &[u32], price: &[f32]) -> Self {
        let count = lattice.node_count();
        let (mut steps, mut costs) = (vec![Step::default(); count], vec![f32::INFINITY; count]);
        let (mut order, mut is_final) = (Vec::with_capacity(count), vec![false; count]);
        // A cost is never negative, so its bits sort as it does. Ties go by node.
        let entry =
            |cost: f32, node: u32| Reverse(u64::from(cost.to_bits()) << 32 | u64::from(node));
        let mut front = BinaryHeap::new();
        for &seed in seeds {
            let offset = goal - lattice.at(seed);
            steps[seed as usize] = Step { between: [seed; 2], share: 0.0, offset };
            costs[seed as usize] = offset.length() * price[seed as usize];
            front.push(entry(costs[seed as usize], seed));
        }
        while let Some(Reverse(key)) = front.pop() {
            let done = key as u32;
            if std::mem::replace(&mut is_final[done as usize], true) {
                continue;
            }
            order.push(done);
            for link in lattice.ring(done) {
                let (node, back) = (link.to as usize, usize::from(link.back));
                if is_final[node] || costs[node].is_finite() && steps[node].between[0] == link.to {
                    continue;
                }
                let (ring, at) = (lattice.ring(link.to), lattice.at(link.to));
                let end = |own: u32| (own, lattice.at(own) - at, costs[own as usize]);
                let (_, offset, cost) = end(done);
                let mut best = (
                    cost + offset.length() * price[node],
                    Step { between: [done; 2], share: 0.0, offset },
                );
                let before = ring[back.checked_sub(1).unwrap_or(ring.len() - 1)];
                let after = ring[if back + 1 == ring.len() { 0 } else { back + 1 }];
                for (other, closes) in [(before.to, before.closes), (after.to, ring[back].closes)] {
                    if closes && is_final[other as usize] {
                        let found = between([end(done), end(other)], price[node]);
                        best = found.filter(|own| own.0 < best.0).unwrap_or(best);
                    }
                }
                if best.0 < costs[node] {
                    (costs[node], steps[node]) = best;
                    front.push(entry(best.0, link.to));
                }
            }
        }
        Self { order, steps, costs }
    }

    /// What each node's way would cost at other prices, or infinity if it has none.
    pub fn total(&self, price: impl Fn(usize) -> f32) -> Vec<f32> {
        let mut totals = vec![f32::INFINITY; self.steps.len()];
        for node in self.order.iter().map(|&node| node as usize) {
            let Step { between, share, offset } = self.steps[node];
            totals[node] = 0.0;
            let [one, other] = between.map(|end| totals[end as usize]);
            totals[node] = one + share * (other - one) + offset.length() * price(node);
        }
        totals
    }

    /// The unit direction of the way from a node, or zero if it has none.
    #[inline]
    pub fn direction(&self, node: u32) -> Vec2 {
        self.steps[node as usize].offset.normalize_or_zero()
    }
}

/// The cheapest way that passes strictly between two neighbours, each with its offset and cost.
#[inline]
fn between(ends: [(u32, Vec2, f32); 2], price: f32) -> Option<(f32, Step)> {
    let [(one, start, cost), (other, end, last)] = ends;
    let (along, rise) = (end - start, last - cost);
    let squared = along.length_squared();
    let slack = price * price * squared - rise * rise;
    if slack <= 0.0 {
        return None;
    }
    let share = -(start.dot(along) + rise * start.perp_dot(along).abs() / slack.sqrt()) / squared;
    (share > 0.0 && share < 1.0).then(|| {
        let offset = start + along * share;
        let step = match share {
            ..0.5 => Step { between: [one, other], share, offset },
            _ => Step { between: [other, one], share: 1.0 - share, offset },
        };
        (cost + share * rise + price * offset.length(), step)
    })
}
