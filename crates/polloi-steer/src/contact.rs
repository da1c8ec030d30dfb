//! The hard pass: whatever was proposed, bodies do not sink into each other or into walls.
//!
//! Two neighbours split the gap between them by what both propose. A vector of walkers is first
//! screened for anybody close enough to matter; the few who are solve a small linear program.

use bytemuck::Zeroable;
use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use crate::lanes::{Floats, Vectors, gather, load, splat};
use crate::neighbours::{NEAREST, Neighbours};
use crate::pedestrian::{Proposals, lane_count};
use crate::rows::{BLOCK, Rows, TASK};
use crate::{InstructionSet, MOST_WALLS, Wall, Walls};

/// The part of a radius that never gives.
pub const CORE: f32 = 0.92;

pub(crate) struct Contact<'a> {
    pub rows: &'a Rows,
    pub neighbours: &'a Neighbours,
    pub proposals: &'a [Proposals],
    pub walls: &'a dyn Walls,
    pub step: f32,
}

impl Contact<'_> {
    pub fn resolve(&self, instructions: InstructionSet, allowed: &mut Vec<Proposals>) {
        allowed.resize(self.proposals.len(), Proposals::zeroed());
        allowed.par_chunks_mut(TASK).enumerate().for_each(|(task, allowed)| {
            for (allowed, block) in allowed.iter_mut().zip(task * TASK..) {
                *allowed = self.proposals[block];
                let mut pressed = dispatch!(instructions.level, simd => {
                    let mut pressed = 0;
                    for lane in (0..BLOCK).step_by(lane_count(simd)) {
                        pressed |= self.pressed(simd, block, lane) << lane;
                    }
                    pressed
                });
                while pressed != 0 {
                    let lane = pressed.trailing_zeros() as usize;
                    pressed &= pressed - 1;
                    let velocity = self.allowed(block * BLOCK + lane);
                    (allowed.velocity[0][lane], allowed.velocity[1][lane]) = velocity.into();
                }
            }
        });
    }

    /// A bit for each lane whose proposal may break a limit. It errs towards yes.
    #[inline(always)]
    fn pressed<S: Simd>(&self, simd: S, block: usize, lane: usize) -> u64 {
        let (own, proposals) = (&self.rows.blocks[block], &self.proposals[block]);
        let position = Vectors::load(simd, &own.position, lane);
        let core = load(simd, &own.radius, lane) * CORE;
        let travel = Vectors::load(simd, &proposals.velocity, lane) * splat(simd, self.step);
        let mut pressed =
            (travel.length() + core + 1e-3).simd_gt(load(simd, &proposals.clearance, lane));
        let own_slots = S::u32s::from_fn(simd, |at| (block * BLOCK + lane + at) as u32);
        let out_of_touch = core
            + travel.length()
            + (self.rows.largest_radius + self.rows.top_speed * self.step + 0.01);
        for slots in &self.neighbours.blocks[block] {
            let slots = &slots[lane..lane + Floats::<S>::LEN];
            let exists = S::u32s::from_slice(simd, slots).simd_ne(own_slots);
            let [x, z, .., radius] = gather(simd, &self.rows.records, slots);
            let offset = Vectors { x, z } - position;
            let distance = offset.length();
            // Neighbours come nearest first, so the rest are out of touch too.
            if !(exists & distance.simd_lt(out_of_touch)).any_true() {
                break;
            }
            let mut theirs = Vectors::zero(simd);
            for (at, &slot) in slots.iter().enumerate() {
                (theirs.x[at], theirs.z[at]) = (self.proposed(slot as usize) * self.step).into();
            }
            // Both sides of each limit are multiplied by the step and the distance.
            let gap = (distance - core - radius * CORE - 1e-3) * distance;
            let (approach, retreat) = (offset.dot(travel), offset.dot(theirs));
            pressed |= exists & (approach - retreat.min(0.0)).simd_ge(gap);
        }
        pressed.to_bitmask()
    }

    #[inline(always)]
    fn proposed(&self, slot: usize) -> Vec2 {
        let [x, z] = &self.proposals[slot / BLOCK].velocity;
        Vec2::new(x[slot % BLOCK], z[slot % BLOCK])
    }

    /// The allowed velocity nearest to one slot's proposal.
    fn allowed(&self, slot: usize) -> Vec2 {
        let (proposed, mut limits) = (self.proposed(slot), Limits::default());
        let yields = |_: &usize| !self.rows.is_unyielding(slot);
        let Some(agent) = self.rows.agent_in(slot).filter(yields) else { return proposed };
        let [x, z, .., radius] = self.rows.records[slot];
        if self.proposals[slot / BLOCK].clearance[slot % BLOCK] <= self.rows.reach {
            let mut walls = [Wall::default(); MOST_WALLS];
            let count = self.walls.near(agent, Vec2::new(x, z), &mut walls);
            for wall in &walls[..count] {
                limits.push(wall.towards, (wall.distance - CORE * radius).max(0.0) / self.step);
            }
        }
        for slots in &self.neighbours.blocks[slot / BLOCK] {
            let other = slots[slot % BLOCK] as usize;
            let [other_x, other_z, .., other_radius] = self.rows.records[other];
            let offset = Vec2::new(other_x - x, other_z - z);
            let distance = offset.length();
            if distance > 1e-6 {
                let towards = offset / distance;
                let room = (distance - CORE * (radius + other_radius)).max(0.0) / self.step;
                if self.rows.is_unyielding(other) {
                    limits.push(towards, room + towards.dot(self.proposed(other)));
                    continue;
                }
                let share = 0.5 * (room + towards.dot(proposed + self.proposed(other)));
                limits.push(towards, share.clamp(0.0, room));
            }
        }
        limits.nearest_to(proposed).unwrap_or_else(|| limits.cornered(proposed))
    }
}

/// Half-planes `normal · velocity ≤ limit`. Only an unyielding neighbour's rules out standing still.
#[derive(Default)]
struct Limits {
    count: usize,
    planes: [(Vec2, f32); NEAREST + MOST_WALLS],
}

impl Limits {
    fn push(&mut self, normal: Vec2, limit: f32) {
        self.planes[self.count] = (normal, limit);
        self.count += 1;
    }

    /// For one who has no room to get out of the way of the unyielding: it gives what it can.
    #[cold]
    fn cornered(mut self, wanted: Vec2) -> Vec2 {
        let eased = (0..3).find_map(|_| {
            self.planes.iter_mut().filter(|own| own.1 < 0.0).for_each(|own| own.1 *= 0.5);
            self.nearest_to(wanted)
        });
        eased.unwrap_or(Vec2::ZERO)
    }

    /// Seidel's incremental method: a plane that the best so far breaks holds the new best.
    fn nearest_to(&self, wanted: Vec2) -> Option<Vec2> {
        let mut best = wanted;
        for (index, &(normal, limit)) in self.planes[..self.count].iter().enumerate() {
            if normal.dot(best) <= limit {
                continue;
            }
            let (foot, along) = (normal * limit, normal.perp());
            let (mut low, mut high) = (f32::MIN, f32::MAX);
            for &(earlier, earlier_limit) in &self.planes[..index] {
                let (rate, slack) = (earlier.dot(along), earlier_limit - earlier.dot(foot));
                if rate > 1e-5 {
                    high = high.min(slack / rate);
                } else if rate < -1e-5 {
                    low = low.max(slack / rate);
                }
            }
            if low > high + 1e-5 {
                return None;
            }
            best = foot + along * along.dot(wanted).max(low).min(high);
        }
        Some(best)
    }
}
