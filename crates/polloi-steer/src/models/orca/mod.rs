//! Velocity obstacles: van den Berg, Guy, Lin and Manocha, "Reciprocal n-body collision
//! avoidance", 2011. One walker is in each lane.

mod program;
#[cfg(test)]
pub(super) mod reference;

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use self::program::{Plane, Planes};
use super::{Models, Movement};
use crate::lanes::{Floats, Mask, Vectors, gather, load, splat, store};
use crate::neighbours::{NEAREST, Neighbours};
use crate::pedestrian::{Proposals, impatience, lane_count};
use crate::rows::{BLOCK, Rows, TASK};
use crate::{InstructionSet, MOST_WALLS, Walker, Wall, Walls};

/// Seconds ahead within which a collision with a neighbour counts, and one with a wall.
const HORIZON: f32 = 2.0;
const WALL_HORIZON: f32 = 0.5;
/// Seconds over which two who overlap part.
const PARTING: f32 = 0.4;
/// Seconds that a walker takes to follow its wish, so that legs can keep up.
const LAG: f32 = 0.25;
/// How far to the right one who is hindered leans its wish, which breaks a symmetric stand-off.
const LEAN: f32 = 0.1;
/// A distance or a speed at which nothing matters.
const FAR: f32 = 1e6;

pub(crate) struct Orca<'a> {
    pub models: &'a Models,
    pub rows: &'a Rows,
    pub neighbours: &'a Neighbours,
    pub walkers: &'a [Walker],
    pub walls: &'a dyn Walls,
    pub step: f32,
}

/// The walkers in one vector.
struct Own<S: Simd> {
    first_slot: usize,
    position: Vectors<S>,
    velocity: Vectors<S>,
    radius: Floats<S>,
    /// Moves by this model.
    is_orca: Mask<S>,
    /// Leaves half of each avoidance to a neighbour who will take it.
    is_reciprocal: Mask<S>,
}

impl Orca<'_> {
    /// Replaces the proposals of those who move by this model.
    pub fn propose(&self, instructions: InstructionSet, proposals: &mut [Proposals]) {
        proposals.par_chunks_mut(TASK).enumerate().for_each(|(task, proposals)| {
            dispatch!(instructions.level, simd => {
                let mut planes = Planes::new(simd);
                for (proposals, block) in proposals.iter_mut().zip(task * TASK..) {
                    for lane in (0..BLOCK).step_by(lane_count(simd)) {
                        self.propose_lanes(simd, [block, lane], &mut planes, proposals);
                    }
                }
            });
        });
    }

    #[inline(always)]
    fn propose_lanes<S: Simd>(
        &self,
        simd: S,
        [index, lane]: [usize; 2],
        planes: &mut Planes<S>,
        out: &mut Proposals,
    ) {
        let (block, first_slot) = (&self.rows.blocks[index], index * BLOCK + lane);
        let [is_orca, is_reciprocal] = self.members(first_slot, Floats::<S>::LEN);
        if is_orca == 0 {
            return;
        }
        let own = Own {
            first_slot,
            position: Vectors::load(simd, &block.position, lane),
            velocity: Vectors::load(simd, &block.velocity, lane),
            radius: load(simd, &block.radius, lane),
            is_orca: Mask::<S>::from_bitmask(simd, is_orca),
            is_reciprocal: Mask::<S>::from_bitmask(simd, is_reciprocal),
        };
        let clearance = self.add_walls(simd, &own, planes);
        self.add_neighbours(simd, &own, planes);

        let (direction, speed) =
            (Vectors::load(simd, &block.direction, lane), load(simd, &block.speed, lane));
        let (walking, top_speed) = (speed.simd_gt(0.0), load(simd, &block.top_speed, lane));
        let mut wanted = direction * speed;
        for at in lanes_of((own.is_orca & !walking).to_bitmask()) {
            (wanted.x[at], wanted.z[at]) =
                self.walkers[self.agent(first_slot + at)].wanted().into();
        }
        let easing = splat(simd, self.step / (self.step + LAG));
        let mut velocity = own.velocity + (wanted - own.velocity) * easing;
        let hindered = own.is_orca & planes.forbid(simd, velocity);
        if hindered.any_true() {
            let leaning = velocity + direction.right() * (speed * LEAN);
            let solved = planes.solve(simd, hindered, leaning, top_speed);
            velocity = Vectors::select(hindered, solved, velocity);
        }
        let velocity = velocity.at_most(top_speed);

        let progress = own.velocity.dot(direction);
        let before = load(simd, &block.impatience, lane);
        let [x, z] = &mut out.velocity;
        for (value, field) in [
            (velocity.x, x),
            (velocity.z, z),
            (impatience(simd, [before, progress], walking, self.step), &mut out.impatience),
            (clearance, &mut out.clearance),
        ] {
            store::<S>(own.is_orca.select(value, load(simd, field, lane)), field, lane);
        }
    }

    #[inline(always)]
    fn agent(&self, slot: usize) -> usize {
        self.rows.agent_in(slot).expect("padding moves by no model")
    }

    /// A bit for each of `width` slots that moves by this model, and for each that is reciprocal.
    #[inline(always)]
    fn members(&self, first_slot: usize, width: usize) -> [u64; 2] {
        let present = self.rows.keys().len().saturating_sub(first_slot).min(width);
        let bits = |movement: &Movement, lanes: u64| match *movement {
            Movement::Orca { reciprocal } => [lanes, if reciprocal { lanes } else { 0 }],
            _ => [0, 0],
        };
        if let Some(movement) = self.models.only() {
            return bits(movement, (1 << present) - 1);
        }
        (0..present).fold([0, 0], |all, at| {
            let own = bits(self.models.of(self.agent(first_slot + at)), 1 << at);
            [all[0] | own[0], all[1] | own[1]]
        })
    }

    /// Starts the planes afresh with the walls', and returns the distance to the nearest.
    #[inline(always)]
    fn add_walls<S: Simd>(&self, simd: S, own: &Own<S>, planes: &mut Planes<S>) -> Floats<S> {
        let mut walls = [(Vectors::zero(simd), splat(simd, FAR)); MOST_WALLS];
        let (mut found, mut most) = ([Wall::default(); MOST_WALLS], 0);
        for at in lanes_of(own.is_orca.to_bitmask()) {
            let slot = own.first_slot + at;
            let [x, z, ..] = self.rows.records[slot];
            let count = self.walls.near(self.agent(slot), Vec2::new(x, z), &mut found);
            most = most.max(count);
            for ((towards, distance), wall) in walls.iter_mut().zip(&found[..count]) {
                (towards.x[at], towards.z[at]) = wall.towards.into();
                distance[at] = wall.distance;
            }
        }
        planes.clear();
        for &(normal, distance) in &walls[..most] {
            let limit = (distance - own.radius).max(0.0) / WALL_HORIZON;
            planes.push_firm(Plane { normal, limit });
        }
        walls[0].1
    }

    #[inline(always)]
    fn add_neighbours<S: Simd>(&self, simd: S, own: &Own<S>, planes: &mut Planes<S>) {
        let own_slots = S::u32s::from_fn(simd, |at| (own.first_slot + at) as u32);
        let lists: &[_; NEAREST] = &self.neighbours.blocks[own.first_slot / BLOCK];
        for list in lists {
            let list = &list[own.first_slot % BLOCK..][..Floats::<S>::LEN];
            let slots = S::u32s::from_slice(simd, list);
            let exists = slots.simd_ne(own_slots);
            if !exists.any_true() {
                break;
            }
            let [x, z, velocity_x, velocity_z, _, _, speed, radius] =
                gather(simd, &self.rows.records, list);
            let mut offset = Vectors { x, z } - own.position;
            // Two on the very same point part along X, in slot order.
            let parting = slots.simd_lt(own_slots).select(splat(simd, -1e-3), splat(simd, 1e-3));
            offset.x = offset.dot(offset).simd_lt(1e-12).select(parting, offset.x);

            // An unyielding neighbour's speed is infinite.
            let mut gives_way = speed.abs().simd_lt(FAR);
            if self.models.has_heedless {
                gives_way &= Mask::<S>::from_bitmask(simd, self.giving_way(list));
            }
            let share = (own.is_reciprocal & gives_way).select(splat(simd, 0.5), splat(simd, 1.0));
            let closing = own.velocity - Vectors { x: velocity_x, z: velocity_z };
            let (normal, depth) = obstacle(simd, offset, closing, own.radius + radius);
            let limit = normal.dot(own.velocity) - share * depth;
            planes.push(Plane { normal, limit: exists.select(limit, splat(simd, FAR)) });
        }
    }

    /// A bit for each slot whose model takes its half of avoiding others.
    fn giving_way(&self, slots: &[u32]) -> u64 {
        let agents = slots.iter().map(|&slot| self.rows.agent_in(slot as usize));
        let gives_way = agents.map(|agent| agent.is_some_and(|it| self.models.of(it).gives_way()));
        gives_way.zip(0..).map(|(own, at)| u64::from(own) << at).sum()
    }
}

/// The way into a neighbour's obstacle from its nearest edge, and how deep `closing` is in it.
#[inline(always)]
fn obstacle<S: Simd>(
    simd: S,
    offset: Vectors<S>,
    closing: Vectors<S>,
    bodies: Floats<S>,
) -> (Vectors<S>, Floats<S>) {
    let (distance, one) = (offset.length(), splat(simd, 1.0));
    let nearness = one / distance;
    let (towards, sine) = (offset * nearness, bodies * nearness);
    let from_cap = closing - offset * splat(simd, 1.0 / HORIZON);
    let (along, squared) = (from_cap.dot(towards), from_cap.dot(from_cap));
    let at_cap = along.simd_lt(0.0) & (along * along).simd_gt(sine * sine * squared);
    // The cap needs one root and the legs another, so each lane takes only its own.
    let root = at_cap.select(squared, one - sine * sine).max(1e-30).sqrt();
    let cosine = towards.cross(from_cap).simd_ge(0.0).select(-root, root);
    let leg = towards * sine + towards.right() * cosine;
    let normal = Vectors::select(at_cap, from_cap * (-one / root), leg);
    let depth = at_cap.select(bodies * (1.0 / HORIZON) - root, closing.dot(leg));
    let overlaps = distance.simd_le(bodies);
    let parting = towards.dot(closing) + (bodies - distance) * (1.0 / PARTING);
    (Vectors::select(overlaps, towards, normal), overlaps.select(parting, depth))
}

/// The lanes whose bits are set.
#[inline(always)]
fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}
