//! Walkers sorted into rows across the ground, so that those near each other share a vector.
//!
//! A walker's place in that order is its *slot*. The order is by row, then along the row, then by
//! agent, so it depends on nothing but the positions.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;
use glam::Vec2;
use rayon::prelude::*;

use crate::Walker;
use crate::storeys::Storeys;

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

pub(crate) struct Rows {
    pub reach: f32,
    pub largest_radius: f32,
    pub top_speed: f32,
    /// Rows to a metre. Two rows on either side cover the reach.
    density: f32,
    /// Row, column and agent of each slot, with the absent last.
    keys: Vec<u64>,
    present: usize,
    slots: Vec<AtomicU32>,
    pub blocks: Vec<Block>,
    /// Padded with zeros to whole blocks.
    pub records: Vec<Record>,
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
            present: 0,
            slots: Vec::new(),
            blocks: Vec::new(),
            records: Vec::new(),
            storeys: Storeys::default(),
        }
    }

    pub fn attend_to(&mut self, count: usize, agents: impl Iterator<Item = usize>) {
        self.keys = agents.map(|agent| agent as u64).collect();
        self.slots.resize_with(count, AtomicU32::default);
    }

    pub fn rebuild(&mut self, walkers: &[Walker]) {
        if self.slots.len() != walkers.len() {
            self.attend_to(walkers.len(), 0..walkers.len());
        }
        // The last step's order is nearly right, which the sort and the memory both like.
        let density = self.density;
        self.keys.par_iter_mut().with_min_len(1024).for_each(|own| {
            let agent = agent_of(*own);
            let Walker { position, radius, .. } = walkers[agent];
            let place = key(cell(position.y * density), cell(position.x * COLUMNS));
            *own = if radius > 0.0 { place } else { ABSENT } | agent as u64;
        });
        self.keys.par_sort_unstable();
        self.present = self.keys.partition_point(|&key| key < ABSENT);
        self.fill_blocks(walkers);
        let Storeys { of_agents, heights, .. } = &mut self.storeys;
        heights.clear();
        if !of_agents.is_empty() {
            heights.extend(self.keys[..self.present].iter().map(|&key| of_agents[agent_of(key)]));
            heights.resize(self.records.len(), 0.0);
        }
    }

    fn fill_blocks(&mut self, walkers: &[Walker]) {
        let count = self.present.div_ceil(BLOCK);
        self.blocks.resize(count, Block::zeroed());
        self.records.resize(count * BLOCK, [0.0; 8]);
        let keys = self.keys[..self.present].par_chunks(BLOCK);
        let parts = (&mut self.blocks, self.records.par_chunks_mut(BLOCK), keys).into_par_iter();
        parts.enumerate().with_min_len(TASK).for_each(|(index, (block, records, keys))| {
            if keys.len() < BLOCK {
                *block = Block::zeroed();
                records.fill([0.0; 8]);
            }
            for (lane, (&key, record)) in keys.iter().zip(records).enumerate().take(BLOCK) {
                let walker = &walkers[agent_of(key)];
                self.slots[agent_of(key)].store((index * BLOCK + lane) as u32, Relaxed);
                record.copy_from_slice(&bytemuck::cast_ref::<_, [f32; 14]>(walker)[..8]);
                for axis in 0..2 {
                    block.position[axis][lane] = walker.position[axis];
                    block.velocity[axis][lane] = walker.velocity[axis];
                    block.direction[axis][lane] = walker.direction[axis];
                    block.drift[axis][lane] = walker.drift[axis];
                }
                // One who waits, with no direction, makes room as one who stands does.
                let speed = if walker.direction == Vec2::ZERO { 0.0 } else { walker.speed };
                (block.speed[lane], record[6]) = (speed, speed);
                block.radius[lane] = walker.radius;
                block.top_speed[lane] = walker.top_speed;
                block.goal_distance[lane] = walker.goal_distance;
                block.impatience[lane] = walker.impatience;
                block.streams[lane] = walker.streams;
            }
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
        let first_of = |row| self.keys().partition_point(|&other| other < key(row, 0));
        first_of(cell(near * self.density))..first_of(cell(far * self.density) + 1)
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
