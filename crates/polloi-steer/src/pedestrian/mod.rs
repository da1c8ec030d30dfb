//! The pedestrian model: each walker forms a wish from the flow around it, then softens that wish
//! against its neighbours and the walls. `docs/movement.md` gives the formulas.

pub(crate) mod constants;
mod solve;
mod wish;

use bytemuck::Zeroable;
use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use self::constants::*;
pub(crate) use self::wish::impatience;
use crate::counterflow::Counterflow;
use crate::lanes::{Floats, Mask, Vectors, gather, load, splat, store};
use crate::neighbours::{NEAREST, Neighbours};
use crate::rows::{BLOCK, Rows, TASK};
use crate::{InstructionSet, MOST_WALLS, Steered, Wall, Walls};

/// A distance at which nothing matters.
const FAR: f32 = 1e6;

/// The outcome for a block of slots.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Proposals {
    pub velocity: [[f32; BLOCK]; 2],
    pub impatience: [f32; BLOCK],
    /// The distance to the nearest wall, which spares most walkers a second search.
    pub clearance: [f32; BLOCK],
}

impl Proposals {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Steered {
        // Adding zero turns -0 into 0: instruction sets differ in which of them `min` returns.
        let velocity = Vec2::new(self.velocity[0][lane], self.velocity[1][lane]) + 0.0;
        Steered { velocity, impatience: self.impatience[lane] + 0.0 }
    }
}

pub(crate) struct Pedestrians<'a> {
    pub rows: &'a Rows,
    pub neighbours: &'a Neighbours,
    pub counterflow: &'a Counterflow,
    pub walls: &'a dyn Walls,
    pub step: f32,
}

/// The walkers in one vector.
struct Own<S: Simd> {
    position: Vectors<S>,
    velocity: Vectors<S>,
    direction: Vectors<S>,
    speed: Floats<S>,
    radius: Floats<S>,
    streams: Floats<S>,
    /// That of the last step.
    impatience: Floats<S>,
    walking: Mask<S>,
}

/// One neighbour of each lane.
#[derive(Clone, Copy)]
struct Other<S: Simd> {
    offset: Vectors<S>,
    velocity: Vectors<S>,
    direction: Vectors<S>,
    speed: Floats<S>,
    radius: Floats<S>,
    exists: Mask<S>,
    /// Exists, and means to walk.
    walks: Mask<S>,
    distance: Floats<S>,
    /// One over `distance`.
    nearness: Floats<S>,
    /// Walks much the same way.
    fellow: Mask<S>,
    /// Walks another way.
    stranger: Mask<S>,
    /// From -2 to 2, and positive where it is the nearer of the two to where their ways meet. The
    /// other finds the same with the opposite sign, so they agree on who goes first.
    lead: Floats<S>,
    /// What this lane takes of avoiding it, beyond half.
    yielding: Floats<S>,
    /// Leaves all of the avoiding to this lane.
    unyielding: Mask<S>,
}

impl<S: Simd> Other<S> {
    #[inline(always)]
    fn nobody(simd: S) -> Self {
        let (zero, no) = (splat(simd, 0.0), Mask::<S>::splat(simd, false));
        Self {
            offset: Vectors::zero(simd),
            velocity: Vectors::zero(simd),
            direction: Vectors::zero(simd),
            speed: zero,
            radius: zero,
            exists: no,
            walks: no,
            distance: zero,
            nearness: zero,
            fellow: no,
            stranger: no,
            lead: zero,
            yielding: zero,
            unyielding: no,
        }
    }

    /// Works out how it stands to the walker, from what was read of it and its distance.
    #[inline(always)]
    fn relate_to(&mut self, simd: S, own: &Own<S>) {
        let (walks, zero) = (self.exists & self.speed.simd_gt(0.0), splat(simd, 0.0));
        let both = walks & own.walking;
        let lead = self.offset.dot(own.direction + self.direction) * self.nearness;
        (self.walks, self.lead) = (walks, both.select(lead, zero));
        self.fellow = walks & own.direction.dot(self.direction).simd_ge(FELLOW);
        self.stranger = both & !self.fellow;
        // The fellow behind gives way, so they merge by turns. Once any two are held up the least
        // lead decides it, or those who are level would wedge in a door.
        let merging = self.fellow.select(splat(simd, YIELDING), zero);
        let yielding = self.lead * (own.impatience * DECIDING + merging);
        self.yielding = yielding.max(-MOST_YIELDED).min(MOST_YIELDED);
        self.unyielding = self.speed.abs().simd_gt(FAR);
    }
}

/// The walls of each lane. Lanes with fewer than `count` have the rest [`FAR`] away.
struct NearWalls<S: Simd> {
    count: usize,
    walls: [(Vectors<S>, Floats<S>); MOST_WALLS],
}

impl Pedestrians<'_> {
    pub fn propose(&self, instructions: InstructionSet, proposals: &mut Vec<Proposals>) {
        proposals.resize(self.rows.blocks.len(), Proposals::zeroed());
        proposals.par_chunks_mut(TASK).enumerate().for_each(|(task, proposals)| {
            dispatch!(instructions.level, simd => {
                let mut scratch = ([Other::nobody(simd); NEAREST], solve::Scratch::new(simd));
                for (proposals, block) in proposals.iter_mut().zip(task * TASK..) {
                    for lane in (0..BLOCK).step_by(lane_count(simd)) {
                        self.propose_lanes(simd, [block, lane], &mut scratch, proposals);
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
        (others, scratch): &mut ([Other<S>; NEAREST], solve::Scratch<S>),
        out: &mut Proposals,
    ) {
        let block = &self.rows.blocks[index];
        let speed = load(simd, &block.speed, lane);
        let own = Own {
            position: Vectors::load(simd, &block.position, lane),
            velocity: Vectors::load(simd, &block.velocity, lane),
            direction: Vectors::load(simd, &block.direction, lane),
            speed,
            radius: load(simd, &block.radius, lane),
            streams: load(simd, &block.streams, lane),
            impatience: load(simd, &block.impatience, lane),
            walking: speed.simd_gt(0.0),
        };
        // Three short passes overlap their waits for memory and for roots, as one long one cannot.
        for (rank, other) in others.iter_mut().enumerate() {
            self.find(simd, &own, [index, lane, rank], other);
        }
        for other in others.iter_mut() {
            other.distance = other.offset.length();
            other.nearness = splat(simd, 1.0) / other.distance;
        }
        for other in others.iter_mut() {
            other.relate_to(simd, &own);
        }
        let walls = self.near_walls(simd, index * BLOCK + lane);

        let progress = own.velocity.dot(own.direction);
        let impatience = impatience(simd, [own.impatience, progress], own.walking, self.step);
        let goal_distance = load(simd, &block.goal_distance, lane);
        let flow = self.counterflow.seen_from(self.rows, index * BLOCK + lane);
        let surroundings = wish::Surroundings { others, walls: &walls, flow };
        let mut wish = Vectors::load(simd, &block.drift, lane);
        if own.walking.any_true() {
            let walk = wish::velocity(simd, &own, &surroundings, impatience, goal_distance);
            wish = Vectors::select(own.walking, walk, wish);
        }
        let velocity = solve::soften(simd, &own, wish, (others, &walls), self.step, scratch)
            .at_most(load(simd, &block.top_speed, lane));

        store::<S>(velocity.x, &mut out.velocity[0], lane);
        store::<S>(velocity.z, &mut out.velocity[1], lane);
        store::<S>(impatience, &mut out.impatience, lane);
        store::<S>(walls.walls[0].1, &mut out.clearance, lane);
    }

    /// Reads what is known of each lane's neighbour of a rank.
    #[inline(always)]
    fn find<S: Simd>(
        &self,
        simd: S,
        own: &Own<S>,
        [block, lane, rank]: [usize; 3],
        other: &mut Other<S>,
    ) {
        let slots = &self.neighbours.blocks[block][rank][lane..lane + Floats::<S>::LEN];
        let [x, z, velocity_x, velocity_z, ahead_x, ahead_z, speed, radius] =
            gather(simd, &self.rows.records, slots);
        let own_slots = S::u32s::from_fn(simd, |at| (block * BLOCK + lane + at) as u32);
        let slots = S::u32s::from_slice(simd, slots);
        let exists = slots.simd_ne(own_slots);
        let mut offset = Vectors { x, z } - own.position;
        // Two on the very same point part along X, in slot order.
        let parting = slots.simd_lt(own_slots).select(splat(simd, -1e-3), splat(simd, 1e-3));
        offset.x = offset.dot(offset).simd_lt(1e-12).select(parting, offset.x);
        (other.offset, other.exists, other.speed, other.radius) = (offset, exists, speed, radius);
        other.velocity = Vectors { x: velocity_x, z: velocity_z };
        other.direction = Vectors { x: ahead_x, z: ahead_z };
    }

    #[inline(always)]
    fn near_walls<S: Simd>(&self, simd: S, first_slot: usize) -> NearWalls<S> {
        let none = (Vectors::zero(simd), splat(simd, FAR));
        let mut near = NearWalls { count: 0, walls: [none; MOST_WALLS] };
        if self.walls.are_none() {
            return near;
        }
        let mut found = [Wall::default(); MOST_WALLS];
        for lane in 0..Floats::<S>::LEN {
            let Some(agent) = self.rows.agent_in(first_slot + lane) else { break };
            let [x, z, ..] = self.rows.records[first_slot + lane];
            let count = self.walls.near(agent, Vec2::new(x, z), &mut found);
            near.count = near.count.max(count);
            for ((towards, distance), wall) in near.walls.iter_mut().zip(&found[..count]) {
                (towards.x[lane], towards.z[lane]) = wall.towards.into();
                distance[lane] = wall.distance;
            }
        }
        near
    }
}

#[inline(always)]
pub(crate) fn lane_count<S: Simd>(_: S) -> usize {
    Floats::<S>::LEN
}
