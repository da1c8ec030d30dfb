//! Walkers sorted into rows across the ground, so that those near each other share a vector.
//!
//! A walker's place in that order is its *slot*. The order is by row, then along the row, then by
//! agent, so it depends on nothing but the positions.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;
use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use crate::lanes::{Floats, Vectors, gather_fours, splat, store};
use crate::places::Places;
use crate::resorting::Resorting;
use crate::storeys::Storeys;
use crate::{InstructionSet, Walker};

/// Slots in a [`Block`]: the widest vector.
pub(crate) const BLOCK: usize = 16;
/// Blocks that one thread takes at a time.
pub(crate) const TASK: usize = 16;
pub(crate) const AGENT_BITS: u32 = 24;
const CELL_BITS: u32 = 20;
const MIDDLE: i32 = 1 << (CELL_BITS - 1);
/// Columns to a metre along a row.
const COLUMNS: f32 = 4.0;
const ABSENT: u64 = u64::MAX << AGENT_BITS;

/// Sixteen slots, as an array for each field of [`Walker`].
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Block {
    pub position: [[f32; BLOCK]; 2],
    pub velocity: [[f32; BLOCK]; 2],
    pub direction: [[f32; BLOCK]; 2],
    pub drift: [[f32; BLOCK]; 2],
    pub speed: [f32; BLOCK],
    pub radius: [f32; BLOCK],
    pub top_speed: [f32; BLOCK],
    pub goal_distance: [f32; BLOCK],
    pub impatience: [f32; BLOCK],
    pub streams: [f32; BLOCK],
}

/// What neighbours read of a slot: position, velocity, direction, speed and radius.
pub(crate) type Record = [f32; 8];

impl Block {
    /// Takes the walkers of up to a block of keys, and writes their records too.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        keys: &[u64],
        walkers: &[Walker],
        records: &mut [Record; BLOCK],
    ) {
        let mut own = [&[[0.0_f32; 2]; 7]; BLOCK];
        for ((own, record), &key) in own.iter_mut().zip(&mut *records).zip(keys) {
            let walker = &walkers[agent_of(key)];
            *own = bytemuck::cast_ref(walker);
            record.copy_from_slice(own[..4].as_flattened());
            // One who waits, with no direction, makes room as one who stands does.
            if walker.direction == Vec2::ZERO {
                record[6] = 0.0;
            }
        }
        records[keys.len()..].fill([0.0; 8]);
        for first in (0..BLOCK).step_by(Floats::<S>::LEN) {
            let four = |lane: usize, pair: usize| -> &[f32; 4] {
                &own[first + lane][pair..].as_flattened().as_chunks().0[0]
            };
            let [x, z, velocity_x, velocity_z] = gather_fours(simd, |lane| four(lane, 0));
            let [ahead_x, ahead_z, speed, radius] = gather_fours(simd, |lane| four(lane, 2));
            let [drift_x, drift_z, ..] = gather_fours(simd, |lane| four(lane, 4));
            let [top_speed, goal_distance, impatience, streams] =
                gather_fours(simd, |lane| four(lane, 5));
            let waits = ahead_x.simd_eq(0.0) & ahead_z.simd_eq(0.0);
            Vectors::<S> { x, z }.store(&mut self.position, first);
            Vectors::<S> { x: velocity_x, z: velocity_z }.store(&mut self.velocity, first);
            Vectors::<S> { x: ahead_x, z: ahead_z }.store(&mut self.direction, first);
            Vectors::<S> { x: drift_x, z: drift_z }.store(&mut self.drift, first);
            store::<S>(waits.select(splat(simd, 0.0), speed), &mut self.speed, first);
            store::<S>(radius, &mut self.radius, first);
            store::<S>(top_speed, &mut self.top_speed, first);
            store::<S>(goal_distance, &mut self.goal_distance, first);
            store::<S>(impatience, &mut self.impatience, first);
            store::<S>(streams, &mut self.streams, first);
        }
    }
}

pub(crate) struct Rows {
    pub reach: f32,
    pub largest_radius: f32,
    pub top_speed: f32,
    /// Rows to a metre. Two rows on either side cover the reach.
    pub density: f32,
    /// Row, column and agent of each slot, with the absent last.
    keys: Vec<u64>,
    resorting: Resorting,
    present: usize,
    slots: Vec<AtomicU32>,
    pub blocks: Vec<Block>,
    /// Padded with zeros to whole blocks.
    pub records: Vec<Record>,
    pub places: Places,
    pub storeys: Storeys,
}

impl Rows {
    pub fn new(reach: f32, largest_radius: f32, top_speed: f32) -> Self {
        Self {
            reach,
            largest_radius,
            top_speed,
            density: 1.99 / reach,
            keys: Vec::new(),
            resorting: Resorting::default(),
            present: 0,
            slots: Vec::new(),
            blocks: Vec::new(),
            records: Vec::new(),
            places: Places::default(),
            storeys: Storeys::default(),
        }
    }

    pub fn attend_to(&mut self, count: usize, agents: impl Iterator<Item = usize>) {
        self.keys = agents.map(|agent| agent as u64).collect();
        self.slots.resize_with(count, AtomicU32::default);
    }

    pub fn rebuild(&mut self, instructions: InstructionSet, walkers: &[Walker]) {
        if self.slots.len() != walkers.len() {
            self.attend_to(walkers.len(), 0..walkers.len());
        }
        let density = self.density;
        self.resorting.sort(&mut self.keys, |own| {
            let agent = agent_of(own);
            let Walker { position, radius, .. } = walkers[agent];
            let place = key(cell(position.y * density), cell(position.x * COLUMNS));
            (if radius > 0.0 { place } else { ABSENT }) | agent as u64
        });
        self.present = self.keys.partition_point(|&key| key < ABSENT);
        self.fill_blocks(instructions, walkers);
        let Storeys { of_agents, heights, .. } = &mut self.storeys;
        heights.clear();
        if !of_agents.is_empty() {
            heights.extend(self.keys[..self.present].iter().map(|&key| of_agents[agent_of(key)]));
            heights.resize(self.records.len(), 0.0);
        }
        self.places.rebuild(&self.keys[..self.present], &self.records, heights);
    }

    fn fill_blocks(&mut self, instructions: InstructionSet, walkers: &[Walker]) {
        let count = self.present.div_ceil(BLOCK);
        self.blocks.resize(count, Block::zeroed());
        self.records.resize(count * BLOCK, [0.0; 8]);
        let parts = (
            self.blocks.par_chunks_mut(TASK),
            self.records.as_chunks_mut::<BLOCK>().0.par_chunks_mut(TASK),
            self.keys[..self.present].par_chunks(TASK * BLOCK),
        );
        let (tasks, slots) = (parts.into_par_iter().enumerate(), &self.slots);
        tasks.for_each(|(task, (blocks, records, keys))| {
            for (&key, slot) in keys.iter().zip((task * TASK * BLOCK) as u32..) {
                slots[agent_of(key)].store(slot, Relaxed);
            }
            dispatch!(instructions.level, simd => {
                for (index, keys) in keys.chunks(BLOCK).enumerate() {
                    blocks[index].fill(simd, keys, walkers, &mut records[index]);
                }
            });
        });
    }

    /// Has others take all of avoiding one who is present. Its record has no room to spare, and only
    /// the sign of the speed there is read from now on, so that is made infinite.
    pub fn mark_unyielding(&mut self, agent: usize) {
        let slot = self.slot_of(agent);
        let speed = &mut self.records[slot][6];
        *speed = if *speed > 0.0 { f32::INFINITY } else { f32::NEG_INFINITY };
    }

    #[inline(always)]
    pub fn is_unyielding(&self, slot: usize) -> bool {
        self.records[slot][6].is_infinite()
    }

    /// The sort keys of those who are present.
    #[inline(always)]
    pub fn keys(&self) -> &[u64] {
        &self.keys[..self.present]
    }

    #[inline(always)]
    pub fn slot_of(&self, agent: usize) -> usize {
        self.slots[agent].load(Relaxed) as usize
    }

    /// The agent in a slot, or `None` for the last block's padding.
    #[inline(always)]
    pub fn agent_in(&self, slot: usize) -> Option<usize> {
        self.keys().get(slot).map(|&key| agent_of(key))
    }

    /// The reach, in whole columns.
    pub fn reach_in_columns(&self) -> i32 {
        (self.reach * COLUMNS).ceil() as i32 + 1
    }

    /// The slots of every row that touches the depths from `near` to `far`.
    pub fn between(&self, near: f32, far: f32) -> Range<usize> {
        self.places.slots(cell(near * self.density)..cell(far * self.density) + 1)
    }

    /// The least and greatest X that those in the slots of some whole rows may have.
    pub fn extent(&self, slots: Range<usize>) -> [f32; 2] {
        let (mut low, mut high) = (i32::MAX, i32::MIN);
        for [first, last] in self.places.ends(slots) {
            (low, high) =
                (low.min(column_of(self.keys[first])), high.max(column_of(self.keys[last]) + 1));
        }
        if low > high { [0.0; 2] } else { [low, high].map(|own| (own - MIDDLE) as f32 / COLUMNS) }
    }

    /// Depths that bound everybody.
    pub fn depths(&self) -> Option<(f32, f32)> {
        let depth = |key: u64, ahead: i32| (row_of(key) - MIDDLE + ahead) as f32 / self.density;
        Some((depth(*self.keys().first()?, 0), depth(*self.keys().last()?, 1)))
    }
}

/// Rounds down without a library call, which `floor` is on the baseline instruction set.
#[inline(always)]
pub(crate) fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.wrapping_sub(i32::from(whole as f32 > value))
}

/// A row or column, kept far enough from the ends of its bits that a reach can be added.
#[inline(always)]
fn cell(value: f32) -> i32 {
    floor(value).clamp(4096 - MIDDLE, MIDDLE - 4096) + MIDDLE
}

#[inline(always)]
pub(crate) fn key(row: i32, column: i32) -> u64 {
    ((row as u64) << CELL_BITS | column as u64) << AGENT_BITS
}

#[inline(always)]
pub(crate) fn row_of(key: u64) -> i32 {
    (key >> (AGENT_BITS + CELL_BITS)) as i32
}

#[inline(always)]
pub(crate) fn column_of(key: u64) -> i32 {
    (key >> AGENT_BITS) as i32 & ((1 << CELL_BITS) - 1)
}

#[inline(always)]
fn agent_of(key: u64) -> usize {
    (key & !ABSENT) as usize
}
