//! Sorting keys again, when most have kept their row and about their place in it.

use std::ops::Range;

use rayon::prelude::*;

use crate::rows::{key, row_of};

/// About how many keys one thread takes at a time.
const PIECE: usize = 1024;

/// Whole rows of the last order.
#[derive(Default)]
struct Piece {
    slots: Range<usize>,
    /// The least key that belongs to it.
    least: u64,
    /// Those who are still in their row, and those who are not. Both are sorted.
    stayed: Vec<u64>,
    moved: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Resorting {
    pieces: Vec<Piece>,
    moved: Vec<u64>,
}

impl Resorting {
    /// Replaces each of some keys, whose rows are in order, by what it has `become`, and sorts them.
    pub fn sort(&mut self, keys: &mut [u64], becomes: impl Fn(u64) -> u64 + Sync) {
        let (mut start, mut count) = (0, 0);
        while start < keys.len() {
            let last = row_of(keys[(start + PIECE).min(keys.len()) - 1]);
            let end = start + keys[start..].partition_point(|&own| row_of(own) <= last);
            if count == self.pieces.len() {
                self.pieces.push(Piece::default());
            }
            let piece = &mut self.pieces[count];
            piece.least = if start == 0 { 0 } else { key(row_of(keys[start]), 0) };
            (piece.slots, start, count) = (start..end, end, count + 1);
        }
        self.pieces.truncate(count);
        self.pieces.par_iter_mut().for_each(|own| own.part(&keys[own.slots.clone()], &becomes));

        self.moved.clear();
        self.pieces.iter().for_each(|piece| self.moved.extend_from_slice(&piece.moved));
        // This sort merges the runs that it finds.
        self.moved.sort();
        let (mut keys, mut moved) = (keys, &self.moved[..]);
        let mut merges = Vec::with_capacity(count);
        for piece in self.pieces.iter().rev() {
            let (arrived, out);
            (moved, arrived) = moved.split_at(moved.partition_point(|&own| own < piece.least));
            (keys, out) = keys.split_at_mut(keys.len() - piece.stayed.len() - arrived.len());
            merges.push((&piece.stayed[..], arrived, out));
        }
        merges.reverse();
        merges.into_par_iter().for_each(|(stayed, arrived, out)| merge(stayed, arrived, out));
    }
}

impl Piece {
    fn part(&mut self, keys: &[u64], becomes: impl Fn(u64) -> u64) {
        self.stayed.clear();
        self.stayed.extend(keys.iter().copied().map(becomes));
        self.moved.resize(keys.len(), 0);
        let mut stayed = 0;
        for (index, &before) in keys.iter().enumerate() {
            // Writing to both spares a branch that cannot be foreseen.
            let after = self.stayed[index];
            (self.stayed[stayed], self.moved[index - stayed]) = (after, after);
            stayed += usize::from(row_of(after) == row_of(before));
        }
        self.stayed.truncate(stayed);
        self.moved.truncate(keys.len() - stayed);
        sort_nearly_sorted(&mut self.stayed);
        self.moved.sort_unstable();
    }
}

/// By insertion, until that proves to be slow.
fn sort_nearly_sorted(keys: &mut [u64]) {
    let mut moves = 0;
    for index in 1..keys.len() {
        let (own, mut at) = (keys[index], index);
        while at > 0 && keys[at - 1] > own {
            (keys[at], at) = (keys[at - 1], at - 1);
        }
        (keys[at], moves) = (own, moves + index - at);
        if moves > 8 * keys.len() {
            return keys.sort_unstable();
        }
    }
}

fn merge(many: &[u64], few: &[u64], out: &mut [u64]) {
    let (mut left, mut right) = (0, 0);
    while left < many.len() && right < few.len() {
        out[left + right] = many[left].min(few[right]);
        let is_left = many[left] < few[right];
        (left, right) = (left + usize::from(is_left), right + usize::from(!is_left));
    }
    out[left + right..many.len() + right].copy_from_slice(&many[left..]);
    out[many.len() + right..].copy_from_slice(&few[right..]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::column_of;

    #[test]
    fn keys_come_out_sorted_however_far_they_move() {
        let (mut keys, mut resorting) = (Vec::from_iter(0..6000), Resorting::default());
        for (step, (rows, columns)) in
            [(90, 900), (0, 1), (1, 2), (0, 400), (40, 0), (1, 1)].into_iter().enumerate()
        {
            let becomes = |own: u64| {
                let noise = (own ^ step as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33;
                let by = |most: i32, bits: u64| bits as i32 % (2 * most + 1) - most;
                let row = (row_of(own) + by(rows, noise)).max(0);
                key(row, (column_of(own) + by(columns, noise >> 9)).max(0)) | (own % key(0, 1))
            };
            let mut expected = Vec::from_iter(keys.iter().copied().map(becomes));
            expected.sort_unstable();
            resorting.sort(&mut keys, becomes);
            assert_eq!(keys, expected);
        }
    }
}
