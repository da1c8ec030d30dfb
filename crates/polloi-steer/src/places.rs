//! Where those of each row stand, laid out for a vector to slide along with no test for the ends.

use std::ops::Range;

use rayon::prelude::*;

use crate::rows::{BLOCK, Record, row_of};

/// So many who are far off stand before and after each row.
const GUARDS: usize = BLOCK + 4;
const FAR: f32 = 1e12;
/// Places that one thread fills at a time.
const PIECE: usize = 4096;

/// A row that anybody is in.
#[derive(Clone, Copy)]
struct Start {
    row: i32,
    slot: usize,
}

#[derive(Default)]
pub(crate) struct Places {
    /// In order, between two empty rows at each end.
    starts: Vec<Start>,
    pub x: Vec<f32>,
    pub z: Vec<f32>,
    /// Only of use on several storeys.
    pub heights: Vec<f32>,
}

/// The slots of a row, and what to add to one for its index among the places.
#[derive(Clone, Default)]
pub(crate) struct Row {
    pub slots: Range<usize>,
    pub offset: usize,
}

impl Places {
    pub fn rebuild(&mut self, keys: &[u64], records: &[Record], heights: &[f32]) {
        self.starts.clear();
        self.starts.extend([Start { row: i32::MIN, slot: 0 }; 2]);
        let mut slot = 0;
        while let Some(row) = keys.get(slot).copied().map(row_of) {
            self.starts.push(Start { row, slot });
            slot += keys[slot..].partition_point(|&own| row_of(own) == row);
        }
        self.starts.extend([Start { row: i32::MAX, slot }; 3]);
        let mut arrays = [&mut self.x, &mut self.z, &mut self.heights].map(std::mem::take);
        let rows = Vec::from_iter((0..self.starts.len() - 1).map(|nth| self.nth(nth)));
        let [x, z, own_heights] = arrays.each_mut().map(|own| {
            own.resize(keys.len() + 2 * GUARDS * rows.len(), 0.0);
            own.par_chunks_mut(PIECE)
        });
        (x, z, own_heights).into_par_iter().enumerate().for_each(|(piece, (x, z, own_heights))| {
            let (first, end) = (piece * PIECE, piece * PIECE + x.len());
            let local = |place: usize| place.clamp(first, end) - first;
            let from = rows.partition_point(|row| row.slots.end + row.offset + GUARDS <= first);
            for row in rows[from..].iter().take_while(|row| row.first() - GUARDS < end) {
                let (start, stop) = (row.first(), row.first() + row.slots.len());
                x[local(start - GUARDS)..local(start)].fill(-FAR);
                x[local(stop)..local(stop + GUARDS)].fill(FAR);
                let (places, slot) = (local(start)..local(stop), start.max(first) - row.offset);
                let records = records.get(slot..).unwrap_or_default();
                for ((x, z), record) in
                    x[places.clone()].iter_mut().zip(&mut z[places.clone()]).zip(records)
                {
                    (*x, *z) = (record[0], record[1]);
                }
                let heights = heights.get(slot..).unwrap_or_default();
                own_heights[places].iter_mut().zip(heights).for_each(|(own, its)| *own = *its);
            }
        });
        [self.x, self.z, self.heights] = arrays;
    }

    fn nth(&self, nth: usize) -> Row {
        Row {
            slots: self.starts[nth].slot..self.starts[nth + 1].slot,
            offset: (2 * nth + 1) * GUARDS,
        }
    }

    fn before(&self, row: i32) -> usize {
        self.starts.partition_point(|own| own.row < row)
    }

    pub fn row(&self, row: i32) -> Row {
        let nth = self.before(row);
        self.nth(if self.starts[nth].row == row { nth } else { 1 })
    }

    /// The slots of some rows.
    pub fn slots(&self, rows: Range<i32>) -> Range<usize> {
        self.starts[self.before(rows.start)].slot..self.starts[self.before(rows.end)].slot
    }

    /// The first and last slot of each row that starts among some slots.
    pub fn ends(&self, slots: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
        let from = self.starts.partition_point(|own| own.slot < slots.start).max(2);
        let rows = self.starts[from..].windows(2).take_while(move |own| own[0].slot < slots.end);
        rows.map(|own| [own[0].slot, own[1].slot - 1])
    }
}

impl Row {
    /// The index of its first place.
    #[inline(always)]
    pub fn first(&self) -> usize {
        self.slots.start + self.offset
    }
}
