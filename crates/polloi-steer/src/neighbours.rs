//! The ten nearest to each walker.
//!
//! A vector holds walkers who are next to each other in a row. A vector of candidates slides along
//! each of the five rows around them, outwards from abreast, until it has passed all who could be
//! among any lane's nearest. Each goes through a min/max insertion network. A candidate's number
//! rides in the low bits of its squared distance, so ties go by slot.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x16};
use rayon::prelude::*;

use crate::InstructionSet;
use crate::lanes::{Floats, Mask, Vectors, splat};
use crate::places::{Places, Row};
use crate::rows::{BLOCK, Rows, TASK, column_of, row_of};

pub(crate) const NEAREST: usize = 10;
/// The low bits of a squared distance, which give way to the candidate's number.
const NUMBER: i32 = (1 << 12) - 1;
/// The rows that cover the reach, and which of them is a walker's own.
const ROWS: usize = 5;
const OWN: usize = 2;
/// The slots to either side of abreast that a row has numbers for.
const SWEEP: i32 = NUMBER / ROWS as i32 / 2;
/// How far to either side each row is read before anything is known of how near the nearest are.
const FIRST: [i32; ROWS] = [-1, 2, 3, 2, -1];
/// In metres: a column, within which slots are in no order, and more than rounding can add.
const DISORDER: f32 = 0.27;
const ROUNDING: f32 = 0.02;

/// For each rank, nearest first, the slot of each lane's neighbour. A lane's own slot means none.
pub(crate) type Lists = [[u32; BLOCK]; NEAREST];

#[derive(Default)]
pub(crate) struct Neighbours {
    pub blocks: Vec<Lists>,
}

impl Neighbours {
    pub fn rebuild(&mut self, instructions: InstructionSet, rows: &Rows) {
        self.blocks.resize(rows.blocks.len(), [[0; BLOCK]; NEAREST]);
        self.blocks.par_chunks_mut(TASK).enumerate().for_each(|(task, lists)| {
            dispatch!(instructions.level, simd => search(simd, rows, task * TASK, lists));
        });
    }
}

/// Squared distances as neighbours are ranked by them: to one part in two thousand.
#[inline(always)]
pub(crate) fn ranked(squared: f32) -> i32 {
    squared.to_bits() as i32 & !NUMBER
}

/// The rows around one, and the place in each that a search has come to.
#[derive(Default)]
struct Around {
    row: i32,
    rows: [Row; ROWS],
    abreast: [usize; ROWS],
}

impl Around {
    #[inline(never)]
    fn of(rows: &Rows, slot: usize) -> Self {
        let (row, x) = (row_of(rows.keys()[slot]), rows.records[slot][0]);
        let around: [_; ROWS] =
            std::array::from_fn(|at| rows.places.row(row + at as i32 - OWN as i32));
        let abreast = around.each_ref().map(|own| {
            let along = &rows.places.x[own.first()..][..own.slots.len()];
            own.first() + along.partition_point(|&other| other < x)
        });
        Self { row, rows: around, abreast }
    }

    /// Moves on to those who are about abreast of a slot. Only the speed depends on how nearly.
    #[inline(always)]
    fn move_to<S: Simd>(&mut self, simd: S, places: &Places, slot: usize) {
        self.abreast[OWN] = slot + self.rows[OWN].offset;
        let (x, width) = (places.x[self.abreast[OWN]], Floats::<S>::LEN);
        for row in [0, 1, 3, 4] {
            loop {
                let (near, far) = places.x[self.abreast[row]..][..2 * width].split_at(width);
                let near = Floats::<S>::from_slice(simd, near).simd_lt(x).to_bitmask();
                let far = Floats::<S>::from_slice(simd, far).simd_lt(x).to_bitmask();
                let passed = (near | far << width).trailing_ones() as usize;
                self.abreast[row] += passed;
                if passed < 2 * width {
                    break;
                }
            }
        }
    }
}

#[inline(always)]
fn search<S: Simd>(simd: S, rows: &Rows, first_block: usize, lists: &mut [Lists]) {
    let (width, keys) = (Floats::<S>::LEN, rows.keys());
    let mut around = Around::default();
    for (lists, block) in lists.iter_mut().zip(first_block..) {
        let own = u32x16::from_fn(simd, |lane| lane as u32) + (block * BLOCK) as u32;
        for list in lists.iter_mut() {
            own.store_slice(list);
        }
        for lane in (0..BLOCK).step_by(width) {
            let base = block * BLOCK + lane;
            let (mut start, end) = (base, keys.len().min(base + width));
            while start < end {
                if row_of(keys[start]) != around.row {
                    around = Around::of(rows, start);
                }
                let run = start..end.min(around.rows[OWN].slots.end);
                start = run.end;
                let middle = run.start + run.len() / 2;
                around.move_to(simd, &rows.places, middle);
                let mut search = Search::new(simd, rows, &around, base, &run, middle);
                if search.finish() {
                    search.write(&around, lists, lane);
                } else {
                    run.for_each(|slot| search_crush(rows, &around, slot, lists));
                }
            }
        }
    }
}

/// The search for those lanes of a vector that are in one row.
struct Search<'a, S: Simd> {
    simd: S,
    rows: &'a Rows,
    /// The place in each row that is abreast of the first lane.
    anchors: [usize; ROWS],
    searching: Mask<S>,
    position: Vectors<S>,
    /// Only on several storeys.
    height: Option<Floats<S>>,
    nobody: S::i32s,
    /// As ranked distance and number.
    nearest: [S::i32s; NEAREST],
}

impl<'a, S: Simd> Search<'a, S> {
    #[inline(always)]
    fn new(
        simd: S,
        rows: &'a Rows,
        around: &Around,
        base: usize,
        run: &Range<usize>,
        middle: usize,
    ) -> Self {
        let own = S::i32s::from_fn(simd, |lane| lane as i32) + base as i32;
        let nobody = S::i32s::splat(simd, ranked(rows.reach * rows.reach));
        let mut anchors = around.abreast;
        for anchor in &mut anchors {
            *anchor -= middle - base;
        }
        let height = match rows.storeys.are_several() {
            true => Some(vector(simd, &rows.storeys.heights, base)),
            false => None,
        };
        Self {
            simd,
            rows,
            anchors,
            searching: own.simd_ge(run.start as i32) & own.simd_lt(run.end as i32),
            position: Vectors::load(simd, &rows.blocks[base / BLOCK].position, base % BLOCK),
            height,
            nobody,
            nearest: [nobody; NEAREST],
        }
    }

    /// False if a row has more candidates than numbers.
    #[inline(always)]
    fn finish(&mut self) -> bool {
        for shift in 1..FIRST[OWN] + 1 {
            self.meet(OWN, -shift);
            self.meet(OWN, shift);
        }
        for shift in -FIRST[OWN - 1]..FIRST[OWN - 1] + 1 {
            self.meet(OWN - 1, shift);
            self.meet(OWN + 1, shift);
        }
        // Where the sweeps end is worked out ahead, so that they need not wait for the network.
        let halves = [self.half(OWN), self.half(OWN - 1), self.half(OWN + 1)];
        let inner = self.sweep(OWN, halves[0])
            & self.sweep(OWN - 1, halves[1])
            & self.sweep(OWN + 1, halves[2]);
        let halves = [self.half(OWN - 2), self.half(OWN + 2)];
        inner & self.sweep(OWN - 2, halves[0]) & self.sweep(OWN + 2, halves[1])
    }

    /// How far along a row somebody could still be among a lane's nearest. Where nobody could, it
    /// is so far below zero that no sweep starts.
    #[inline(always)]
    fn half(&self, row: usize) -> Floats<S> {
        let (depth, apart) = (self.position.z * self.rows.density, row as f32 - OWN as f32);
        let across = depth - depth.floor() - apart;
        let gap = ((across - 1.0).max(-across) * (1.0 / self.rows.density) - ROUNDING).max(0.0);
        let room = (self.nearest[NEAREST - 1] | NUMBER).bitcast::<Floats<S>>() * 1.001 - gap * gap;
        let half = room.max(0.0).sqrt() + DISORDER;
        (self.searching & room.simd_gt(0.0)).select(half, splat(self.simd, f32::MIN))
    }

    /// Meets all who are left to meet in a row.
    #[inline(always)]
    fn sweep(&mut self, row: usize, half: Floats<S>) -> bool {
        let (mut right, mut left) = (FIRST[row] + 1, (-FIRST[row] - 1).min(-1));
        while right <= SWEEP && self.x(row, right).simd_lt(self.position.x + half).any_true() {
            self.meet(row, right);
            right += 1;
        }
        while left >= -SWEEP && self.x(row, left).simd_gt(self.position.x - half).any_true() {
            self.meet(row, left);
            left -= 1;
        }
        right <= SWEEP && left >= -SWEEP
    }

    #[inline(always)]
    fn place(&self, row: usize, shift: i32) -> usize {
        self.anchors[row].wrapping_add_signed(shift as isize)
    }

    #[inline(always)]
    fn x(&self, row: usize, shift: i32) -> Floats<S> {
        vector(self.simd, &self.rows.places.x, self.place(row, shift))
    }

    /// Each lane meets the one who is `shift` places along a row from abreast of it.
    #[inline(always)]
    fn meet(&mut self, row: usize, shift: i32) {
        let (places, place) = (&self.rows.places, self.place(row, shift));
        let other = Vectors { x: self.x(row, shift), z: vector(self.simd, &places.z, place) };
        let apart = other - self.position;
        // No entry may be subnormal, as a host can have those read as zero.
        let squared = apart.dot(apart) + f32::MIN_POSITIVE;
        let mut entry = (squared.bitcast::<S::i32s>() & !NUMBER) | (number(row) + shift);
        if let Some(height) = self.height {
            let rise = height - vector(self.simd, &places.heights, place);
            entry = rise.abs().simd_lt(self.rows.storeys.apart).select(entry, self.nobody);
        }
        insert::<S>(&mut self.nearest, entry);
    }

    #[inline(always)]
    fn write(&self, around: &Around, lists: &mut Lists, lane: usize) {
        let mut firsts = [S::i32s::from_fn(self.simd, |lane| lane as i32); ROWS];
        for (row, first) in firsts.iter_mut().enumerate() {
            *first += self.anchors[row] as i32 - around.rows[row].offset as i32 - number(row);
        }
        for (list, &found) in lists.iter_mut().zip(&self.nearest) {
            let (own, mut first) = (found & NUMBER, firsts[0]);
            for (row, &later) in firsts.iter().enumerate().skip(1) {
                first = own.simd_ge(number(row) - SWEEP).select(later, first);
            }
            let list = &mut list[lane..][..Floats::<S>::LEN];
            let (slots, others) = ((own + first).bitcast(), S::u32s::from_slice(self.simd, list));
            (self.searching & found.simd_lt(self.nobody)).select(slots, others).store_slice(list);
        }
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, numbers: &[f32], first: usize) -> Floats<S> {
    Floats::<S>::from_slice(simd, &numbers[first..first + Floats::<S>::LEN])
}

/// The number of the candidate who is abreast in a row.
#[inline(always)]
const fn number(row: usize) -> i32 {
    row as i32 * (2 * SWEEP + 1) + SWEEP
}

/// Inserts into sorted places. No place waits on another, so they all run at once. Positive floats
/// are in the order of their bits, and comparing some as floats keeps more of a processor busy.
#[inline(always)]
fn insert<S: Simd>(nearest: &mut [S::i32s; NEAREST], entry: S::i32s) {
    for place in (1..NEAREST).rev() {
        let moved = nearest[place - 1].bitcast::<Floats<S>>().max(entry.bitcast::<Floats<S>>());
        nearest[place] = nearest[place].min(moved.bitcast::<S::i32s>());
    }
    nearest[0] = nearest[0].min(entry);
}

/// The same ranking for one walker among more candidates than the low bits can number.
#[cold]
fn search_crush(rows: &Rows, around: &Around, slot: usize, lists: &mut Lists) {
    let ([x, z, ..], column) = (rows.records[slot], column_of(rows.keys()[slot]));
    let within_reach = |Row { slots, .. }: &Row| {
        let (keys, reach) = (&rows.keys()[slots.clone()], rows.reach_in_columns());
        let from = |at: i32| slots.start + keys.partition_point(|&own| column_of(own) < at);
        from(column - reach)..from(column + reach)
    };
    let mut nearest = [(ranked(rows.reach * rows.reach), slot); NEAREST];
    let meets = |&other: &usize| other != slot && rows.storeys.meet(slot, other);
    for other in around.rows.iter().flat_map(within_reach).filter(meets) {
        let (dx, dz) = (rows.records[other][0] - x, rows.records[other][1] - z);
        let distance = ranked(dx * dx + dz * dz);
        if distance < nearest[NEAREST - 1].0 {
            let at = nearest.partition_point(|kept| kept.0 <= distance);
            nearest[at..].rotate_right(1);
            nearest[at] = (distance, other);
        }
    }
    for (list, (_, other)) in lists.iter_mut().zip(nearest) {
        list[slot % BLOCK] = other as u32;
    }
}
