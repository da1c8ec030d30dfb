//! The ten nearest to each walker.
//!
//! A vector holds walkers who are next to each other in a row. Everybody near any of them is a
//! candidate, and passes through a min/max insertion network that keeps each lane's nearest. The
//! candidate's number rides in the low bits of its squared distance, so ties go by slot.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use rayon::prelude::*;

use crate::InstructionSet;
use crate::lanes::{Floats, Vectors, splat};
use crate::rows::{BLOCK, Record, Rows, TASK, column_of, key, row_of};

pub(crate) const NEAREST: usize = 10;
/// The low bits of a squared distance, which give way to the candidate's number.
const NUMBER: i32 = (1 << 12) - 1;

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
            if rows.storeys.are_several() {
                dispatch!(instructions.level, simd => search::<_, true>(simd, rows, task * TASK, lists));
            } else {
                dispatch!(instructions.level, simd => search::<_, false>(simd, rows, task * TASK, lists));
            }
        });
    }
}

/// Squared distances as neighbours are ranked by them: to one part in two thousand.
#[inline(always)]
pub(crate) fn ranked(squared: f32) -> i32 {
    squared.to_bits() as i32 & !NUMBER
}

/// The slots within reach in five rows. They only ever move forward as a task goes on.
struct Windows([Range<usize>; 5]);

impl Windows {
    fn before(rows: &Rows, slot: usize) -> Self {
        let (keys, reach) = (rows.keys(), rows.reach_in_columns());
        Self(std::array::from_fn(|index| {
            let from = key(row_of(keys[slot]) + index as i32 - 2, column_of(keys[slot]) - reach);
            let start = keys.partition_point(|&other| other < from);
            start..start
        }))
    }

    /// Moves on to a run of slots in one row.
    #[inline(always)]
    fn cover(&mut self, keys: &[u64], run: &[u64], reach: i32) {
        let (first, last) = (run[0], run[run.len() - 1]);
        for (window, row) in self.0.iter_mut().zip(row_of(first) - 2..) {
            window.start = skip_below(keys, window.start, key(row, column_of(first) - reach));
            let end = window.end.max(window.start);
            window.end = skip_below(keys, end, key(row, column_of(last) + reach));
        }
    }
}

/// The first slot from `slot` whose key is not below `limit`. Counting has no branch to mispredict.
#[inline(always)]
fn skip_below(keys: &[u64], mut slot: usize, limit: u64) -> usize {
    while let Some(ahead) = keys[slot..].first_chunk::<16>() {
        let below = ahead.iter().filter(|&&key| key < limit).count();
        slot += below;
        if below < ahead.len() {
            return slot;
        }
    }
    slot + keys[slot..].iter().filter(|&&key| key < limit).count()
}

#[inline(always)]
fn search<S: Simd, const STOREYS: bool>(
    simd: S,
    rows: &Rows,
    first_block: usize,
    lists: &mut [Lists],
) {
    let (width, keys, reach) = (Floats::<S>::LEN, rows.keys(), rows.reach_in_columns());
    let mut windows = Windows::before(rows, first_block * BLOCK);
    let mut candidates = [0; NUMBER as usize + 1];
    for (lists, block) in lists.iter_mut().zip(first_block..) {
        *lists = [std::array::from_fn(|lane| (block * BLOCK + lane) as u32); NEAREST];
        for lane in (0..BLOCK).step_by(width) {
            let base = block * BLOCK + lane;
            let position = Vectors::load(simd, &rows.blocks[block].position, lane);
            let own = &keys[base.min(keys.len())..(base + width).min(keys.len())];
            let mut start = 0;
            for run in own.chunk_by(|&a, &b| row_of(a) == row_of(b)) {
                let lanes = start..start + run.len();
                start = lanes.end;
                windows.cover(keys, run, reach);
                if windows.0.iter().map(Range::len).sum::<usize>() > candidates.len() {
                    lanes.for_each(|at| search_crush(rows, &windows, base + at, lists));
                    continue;
                }
                let nearest =
                    rank::<S, STOREYS>(simd, rows, &windows, base, position, &mut candidates);
                let limit = ranked(rows.reach * rows.reach);
                for (list, found) in lists.iter_mut().zip(&nearest) {
                    let list = &mut list[lane..][lanes.clone()];
                    for (slot, &found) in list.iter_mut().zip(&found.as_slice()[lanes.clone()]) {
                        let candidate = candidates[(found & NUMBER) as usize];
                        *slot = if found < limit { candidate } else { *slot };
                    }
                }
            }
        }
    }
}

/// Each lane's nearest candidates, as ranked distance and number.
#[inline(always)]
fn rank<S: Simd, const STOREYS: bool>(
    simd: S,
    rows: &Rows,
    windows: &Windows,
    base: usize,
    position: Vectors<S>,
    candidates: &mut [u32],
) -> [S::i32s; NEAREST] {
    let nobody = S::i32s::splat(simd, ranked(rows.reach * rows.reach));
    let mut nearest = [nobody; NEAREST];
    let mut firsts = [0; 5];
    let mut count = 0;
    for (first, window) in firsts.iter_mut().zip(&windows.0) {
        *first = count;
        count += window.len();
        let numbered = candidates[*first..count].iter_mut().zip(window.start as u32..);
        numbered.for_each(|(candidate, slot)| *candidate = slot);
    }
    let own_numbers = S::i32s::from_fn(simd, |lane| {
        (base + lane + firsts[2]).wrapping_sub(windows.0[2].start) as i32
    });
    for row in [2, 1, 3] {
        let mut number = S::i32s::splat(simd, firsts[row] as i32);
        let mut slot = windows.0[row].start;
        #[expect(clippy::explicit_counter_loop, reason = "a vector has no range")]
        for record in &rows.records[windows.0[row].clone()] {
            let entry = entry(simd, record, position, number);
            let entry = on_storey::<S, STOREYS>(simd, rows, base, &mut slot, [entry, nobody]);
            let entry =
                if row == 2 { own_numbers.simd_eq(number).select(nobody, entry) } else { entry };
            insert::<S>(&mut nearest, entry);
            number += 1;
        }
    }
    // Few in the outer rows are among anybody's nearest, so they are sifted first, with no branch.
    let mut sifted = [nobody; 32];
    for row in [0, 4] {
        let mut number = S::i32s::splat(simd, firsts[row] as i32);
        let mut slot = windows.0[row].start;
        for records in rows.records[windows.0[row].clone()].chunks(sifted.len()) {
            let mut count = 0;
            for record in records {
                let entry = entry(simd, record, position, number);
                let entry = on_storey::<S, STOREYS>(simd, rows, base, &mut slot, [entry, nobody]);
                sifted[count % 32] = entry;
                count += usize::from(entry.simd_lt(nearest[NEAREST - 1]).any_true());
                number += 1;
            }
            for &entry in &sifted[..count] {
                insert::<S>(&mut nearest, entry);
            }
        }
    }
    nearest
}

#[inline(always)]
fn entry<S: Simd>(simd: S, record: &Record, position: Vectors<S>, number: S::i32s) -> S::i32s {
    let apart = Vectors { x: splat(simd, record[0]), z: splat(simd, record[1]) } - position;
    (apart.dot(apart).bitcast::<S::i32s>() & !NUMBER) | number
}

/// The entry of the candidate in `slot`, for the lanes from `base` that are on its storey. Moves
/// `slot` on to the next candidate.
#[inline(always)]
fn on_storey<S: Simd, const STOREYS: bool>(
    simd: S,
    rows: &Rows,
    base: usize,
    slot: &mut usize,
    [entry, nobody]: [S::i32s; 2],
) -> S::i32s {
    if !STOREYS {
        return entry;
    }
    let heights = &rows.storeys.heights;
    let own = Floats::<S>::from_slice(simd, &heights[base..base + Floats::<S>::LEN]);
    let rise = own - heights[*slot];
    *slot += 1;
    rise.abs().simd_lt(rows.storeys.apart).select(entry, nobody)
}

/// Inserts into sorted places. No place waits on another, so they all run at once.
#[inline(always)]
fn insert<S: Simd>(nearest: &mut [S::i32s; NEAREST], entry: S::i32s) {
    for place in (1..NEAREST).rev() {
        nearest[place] = nearest[place].min(nearest[place - 1].max(entry));
    }
    nearest[0] = nearest[0].min(entry);
}

/// The same ranking for one walker among more candidates than the low bits can number.
#[cold]
fn search_crush(rows: &Rows, windows: &Windows, slot: usize, lists: &mut Lists) {
    let [x, z, ..] = rows.records[slot];
    let mut nearest = [(ranked(rows.reach * rows.reach), slot); NEAREST];
    let meets = |&other: &usize| other != slot && rows.storeys.meet(slot, other);
    for other in windows.0.iter().cloned().flatten().filter(meets) {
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
