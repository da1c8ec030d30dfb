//! Flow fields: the quickest way to one goal from everywhere, through the crowd as it is now.
//!
//! As in Continuum Crowds (Treuille, Cooper and Popović, 2006), a metre costs its discomfort plus
//! the time that the crowd there takes from a walker. A field also knows the way on empty ground,
//! and so how much is to be gained by leaving it.

mod crowding;
mod descent;
mod lattice;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use crowding::Passer;
use descent::{Descent, Step};
pub use lattice::Lattice;

use crate::{CorridorMap, Place};

/// What a metre costs beyond its price, for a body that touches a wall.
const SCRAPING: f32 = 0.3;
/// The gap to a wall at which that has fallen to nothing, in metres.
const BERTH: f32 = 0.5;
/// A smaller delay is none.
const SLIGHT: f32 = 0.02;
/// How many steps of its way one who is near a wall looks along.
const LOOKS: usize = 3;

/// The ways to one goal.
pub struct Field {
    lattice: Arc<Lattice>,
    goal: Vec2,
    /// The nodes from which the way is straight.
    seeds: Vec<u32>,
    /// The cost of a metre at each node, on empty ground.
    prices: Vec<f32>,
    empty: Descent,
    empty_lengths: Vec<f32>,
    delays: Vec<f32>,
    /// None while nobody is in the way.
    crowded: Option<Crowded>,
}

struct Crowded {
    descent: Descent,
    lengths: Vec<f32>,
    /// What the ways of empty ground cost now.
    unswerving: Vec<f32>,
}

/// What a field offers at one place. Costs are in metres of plain, empty ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prospect {
    /// The length of the way on empty ground.
    pub length: f32,
    /// What the crowd adds to the cost of that way.
    pub delay: f32,
    /// How much of that the field's way saves.
    pub gain: f32,
}

/// Which way a field leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    /// The unit direction to walk in.
    pub direction: Vec2,
    /// Metres for which that is the way.
    pub straight: f32,
    /// Metres to the goal.
    pub remaining: f32,
}

impl Field {
    /// The field on empty ground. Within `near` metres of the goal, and in sight of it, the way is
    /// straight. `price` is the cost of a metre at a place.
    pub fn new(
        map: &CorridorMap,
        lattice: Arc<Lattice>,
        (goal, near): (Place, f32),
        price: impl Fn(Place) -> f32,
    ) -> Self {
        let near = near.max(2.0 * lattice.reach());
        let radius = (0.98 * lattice.radius).min(0.9 * map.wall_distance(goal));
        let seeds = lattice.nodes.iter().zip(0..).filter(|(node, _)| {
            node.place.at.distance(goal.at) < near
                && lattice::leads_to(map.floor(), goal, node)
                && map.is_clear(goal, node.place, radius)
        });
        let seeds: Vec<u32> = seeds.map(|(_, number)| number).collect();
        let prices = lattice.nodes.iter().map(|node| {
            price(node.place) + SCRAPING * (1.0 - (node.room - lattice.radius) / BERTH).max(0.0)
        });
        let prices: Vec<f32> = prices.collect();
        let empty = Descent::new(&lattice, goal.at, &seeds, &prices);
        let (empty_lengths, delays) = (empty.total(|_| 1.0), vec![0.0; prices.len()]);
        Self { lattice, goal: goal.at, seeds, prices, empty, empty_lengths, delays, crowded: None }
    }

    /// What it is solved on.
    pub fn lattice(&self) -> &Arc<Lattice> {
        &self.lattice
    }

    /// Takes the delays a share of the way to those that this crowd makes, and solves again.
    pub fn refresh(&mut self, passers: impl Iterator<Item = Passer>, share: f32) {
        let now = crowding::delays(&self.lattice, passers, |node| self.empty.direction(node));
        for (delay, now) in self.delays.iter_mut().zip(now) {
            *delay += share * (now - *delay);
            *delay *= f32::from(*delay >= SLIGHT);
        }
        self.seeds.iter().for_each(|&seed| self.delays[seed as usize] = 0.0);
        self.solve();
    }

    /// All that it remembers of the crowd.
    pub fn delays(&self) -> &[f32] {
        &self.delays
    }

    /// Goes back to earlier [`Self::delays`]. Those of another lattice are ignored.
    pub fn restore(&mut self, delays: &[f32]) {
        if delays.len() == self.delays.len() {
            self.delays.copy_from_slice(delays);
            self.solve();
        }
    }

    fn solve(&mut self) {
        self.crowded = self.delays.iter().any(|&delay| delay > 0.0).then(|| {
            let prices: Vec<f32> =
                self.prices.iter().zip(&self.delays).map(|(a, b)| a + b).collect();
            let descent = Descent::new(&self.lattice, self.goal, &self.seeds, &prices);
            let unswerving = self.empty.total(|node| prices[node]);
            Crowded { lengths: descent.total(|_| 1.0), descent, unswerving }
        });
    }

    /// None where it has no way to the goal, or nobody is in the way anywhere.
    pub fn prospect(&self, map: &CorridorMap, point: Vec3) -> Option<Prospect> {
        let (crowded, node) = self.node_at(map, point)?;
        let node = node as usize;
        Some(Prospect {
            length: self.empty_lengths[node],
            delay: crowded.unswerving[node] - self.empty.costs[node],
            gain: crowded.unswerving[node] - crowded.descent.costs[node],
        })
    }

    /// The way through the crowd from a point, wherever there is a [`Self::prospect`].
    pub fn course(&self, map: &CorridorMap, point: Vec3) -> Option<Course> {
        let (Crowded { descent, lengths, .. }, node) = self.node_at(map, point)?;
        let (lattice, at) = (&*self.lattice, point.xz());
        let (own, offset) = (descent.direction(node), at - lattice.at(node));
        let (remaining, straight) = (lengths[node as usize] - own.dot(offset), lattice.reach());
        // Where two ways part, the mean of their directions would follow neither.
        let near = lattice.ring(node).iter().map(|link| link.to).chain([node]);
        let pulls = near.filter(|&other| descent.direction(other).dot(own) > 0.5).map(|other| {
            descent.direction(other) * (straight - lattice.at(other).distance(at)).max(0.0)
        });
        let direction = pulls.sum::<Vec2>().try_normalize()?;
        if lattice.nodes[node as usize].room > offset.length() + straight + lattice.radius {
            return Some(Course { direction, straight, remaining });
        }
        let place = map.floor().locate(point)?;
        let is_clear = |to: &Vec2| {
            let walked = map.floor().walk(place, *to);
            walked.wall.is_none() && map.is_clear(place, walked.place, 0.85 * lattice.radius)
        };
        let mut aims = [lattice.at(node); LOOKS + 1];
        let mut next = node;
        for aim in &mut aims[1..] {
            next = descent.steps[next as usize].between[0];
            *aim = lattice.at(next);
        }
        let ahead = at + direction * straight;
        let aim = aims.into_iter().chain([ahead]).rev().find(is_clear).unwrap_or(aims[0]);
        Some(Course {
            direction: (aim - at).normalize_or(own),
            straight: at.distance(aim),
            remaining,
        })
    }

    /// The corners of that way, to draw.
    pub fn way(&self, map: &CorridorMap, point: Vec3) -> Option<Vec<Vec3>> {
        let (Crowded { descent, .. }, mut node) = self.node_at(map, point)?;
        let (lattice, mut corners) = (&*self.lattice, Vec::new());
        // Where the way is beside the node, since it seldom passes through one.
        let mut beside = Vec2::ZERO;
        loop {
            let Step { between, offset, .. } = descent.steps[node as usize];
            let (end, height) =
                (lattice.at(node) + beside + offset, lattice.nodes[node as usize].height);
            if between[0] == node {
                corners.push(Vec3::new(self.goal.x, height, self.goal.y));
                return Some(corners);
            }
            let [one, other] = between.map(|own| lattice.at(own).distance(end));
            node = between[usize::from(other < one)];
            let own = &lattice.nodes[node as usize];
            beside = (end - own.place.at)
                .clamp_length_max((own.room - lattice.radius).min(lattice.pitch));
            let at = own.place.at + beside;
            corners.push(Vec3::new(at.x, own.height, at.y));
        }
    }

    fn node_at(&self, map: &CorridorMap, point: Vec3) -> Option<(&Crowded, u32)> {
        let crowded = self.crowded.as_ref()?;
        let node = self.lattice.node_at(map, point)?;
        self.empty_lengths[node as usize].is_finite().then_some((crowded, node))
    }
}
