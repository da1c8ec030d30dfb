//! The named channels of a sample, each coded as what a prediction from earlier steps missed.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i32x4, i32x8, prelude::*};
use polloi_motion::Sample;

use crate::packing::{GROUP, Run, pack, pack_padded, unpack};

/// Agents are coded in blocks of this many, and a block is read without the others.
pub const BLOCK: usize = 256;

const FIELDS: usize = size_of::<Sample>() / 4;

#[derive(Clone, Copy, PartialEq)]
enum Coding {
    /// Expected to change as it did in the last step.
    Smooth,
    /// Expected to stay.
    Steady,
    /// Expected to stay, and only those who change are stored.
    Sparse,
}

pub(crate) struct Channel {
    pub name: &'static str,
    /// Its numbers in a [`Sample`].
    fields: Range<usize>,
    coding: Coding,
    /// Whether [`crate::Detail::Roots`] reads it.
    pub is_of_the_root: bool,
}

pub(crate) const CHANNELS: [Channel; 6] = [
    Channel { name: "root", fields: 0..4, coding: Coding::Smooth, is_of_the_root: true },
    Channel { name: "phase", fields: 4..5, coding: Coding::Smooth, is_of_the_root: true },
    Channel { name: "blend", fields: 5..6, coding: Coding::Steady, is_of_the_root: false },
    Channel { name: "state", fields: 6..7, coding: Coding::Sparse, is_of_the_root: true },
    Channel { name: "left_foot", fields: 7..10, coding: Coding::Sparse, is_of_the_root: false },
    Channel { name: "right_foot", fields: 10..13, coding: Coding::Sparse, is_of_the_root: false },
];

/// One group of agents' last values and last changes, field by field.
#[derive(Clone, Default)]
pub(crate) struct History {
    values: [[i32; GROUP]; FIELDS],
    changes: [[i32; GROUP]; FIELDS],
}

/// The history of each group of a block.
pub(crate) type Histories = [History; BLOCK / GROUP];

impl History {
    /// Remembers a field's values, and leaves in their place what the prediction missed.
    #[inline(always)]
    fn subtract<S: Simd>(
        &mut self,
        simd: S,
        field: usize,
        values: &mut [i32; GROUP],
        smooth: bool,
    ) {
        less_last(simd, values, &mut self.values[field]);
        if smooth {
            less_last(simd, values, &mut self.changes[field]);
        }
    }
}

/// Takes the last numbers from these, which become the last.
#[inline(always)]
fn less_last<S: Simd>(simd: S, numbers: &mut [i32; GROUP], last: &mut [i32; GROUP]) {
    for (own, last) in numbers.as_chunks_mut::<8>().0.iter_mut().zip(last.as_chunks_mut::<8>().0) {
        let [now, before] = [i32x8::from_slice(simd, own), i32x8::from_slice(simd, last)];
        now.store_slice(last);
        (now - before).store_slice(own);
    }
}

/// Codes one block's steps within one chunk.
#[derive(Clone, Default)]
pub(crate) struct Encoder {
    groups: Histories,
    started: bool,
    pub streams: [Vec<u8>; CHANNELS.len()],
}

impl Encoder {
    /// Forgets the past, for a new chunk.
    pub fn restart(&mut self) {
        (self.groups, self.started) = Default::default();
        self.streams.iter_mut().for_each(Vec::clear);
    }

    pub fn push(&mut self, samples: &[Sample]) {
        // Whole numbers come out the same on any instructions.
        dispatch!(Level::new(), simd => {
            for (group, samples) in samples.chunks(GROUP).enumerate() {
                self.push_group(simd, group, bytemuck::cast_slice(samples));
            }
        });
        self.started = true;
    }

    #[inline(always)]
    fn push_group<S: Simd>(&mut self, simd: S, group: usize, samples: &[[i32; FIELDS]]) {
        let (history, mut values) = (&mut self.groups[group], [[0; GROUP]; FIELDS]);
        if let Some(whole) = samples.first_chunk() {
            transpose(simd, whole, &mut values);
        } else {
            for (field, values) in values.iter_mut().enumerate() {
                values.iter_mut().zip(samples).for_each(|(value, sample)| *value = sample[field]);
            }
        }
        for (channel, stream) in CHANNELS.iter().zip(&mut self.streams) {
            let smooth = self.started && channel.coding == Coding::Smooth;
            for field in channel.fields.clone() {
                history.subtract(simd, field, &mut values[field], smooth);
            }
            match (channel.coding, &values[channel.fields.clone()]) {
                (Coding::Sparse, &[x, z, heading]) => pack_changed(&[x, z, heading], stream),
                (Coding::Sparse, misses) => pack_changed(&[misses[0]], stream),
                (_, misses) => {
                    for misses in misses {
                        pack_padded(misses, samples.len(), stream);
                    }
                }
            }
        }
    }
}

/// From a group's samples to an array for each field, four by four.
#[inline(always)]
fn transpose<S: Simd>(
    simd: S,
    samples: &[[i32; FIELDS]; GROUP],
    fields: &mut [[i32; GROUP]; FIELDS],
) {
    for (index, four) in samples.as_chunks::<4>().0.iter().enumerate() {
        for first in [0, 4, 8] {
            let mut rows = [i32x4::splat(simd, 0); 4];
            for (row, sample) in rows.iter_mut().zip(four) {
                *row = i32x4::from_slice(simd, &sample[first..first + 4]);
            }
            let ((a, b), (c, d)) = (rows[0].interleave(rows[2]), rows[1].interleave(rows[3]));
            let ((a, c), (b, d)) = (a.interleave(c), b.interleave(d));
            for (column, field) in [a, c, b, d].iter().zip(&mut fields[first..]) {
                column.store_slice(&mut field[4 * index..][..4]);
            }
        }
    }
    for (last, sample) in fields[FIELDS - 1].iter_mut().zip(samples) {
        *last = sample[FIELDS - 1];
    }
}

fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let lane = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        lane
    })
}

/// Writes a mask of those for whom any field is not zero, and then each field of only those.
#[inline(always)]
pub(crate) fn pack_changed<const COUNT: usize>(
    fields: &[[i32; GROUP]; COUNT],
    stream: &mut Vec<u8>,
) {
    let mut mask = 0_u32;
    for lane in 0..GROUP {
        mask |= u32::from(fields.iter().fold(0, |any, own| any | own[lane]) != 0) << lane;
    }
    stream.extend_from_slice(&mask.to_le_bytes());
    let count = mask.count_ones() as usize;
    match count {
        0 => (),
        // Taking eight whatever the count spares a loop whose end cannot be foreseen.
        1..=8 => {
            let mut changed = [[0; 8]; COUNT];
            for index in 0..8 {
                let (lane, kept) = (mask.trailing_zeros() as usize % GROUP, -i32::from(mask != 0));
                for (changed, misses) in changed.iter_mut().zip(fields) {
                    changed[index] = misses[lane] & kept;
                }
                mask &= mask.wrapping_sub(1);
            }
            for changed in &changed {
                pack_padded(changed, count, stream);
            }
        }
        _ => {
            for misses in fields {
                let mut changed = [0; GROUP];
                changed
                    .iter_mut()
                    .zip(lanes_of(mask))
                    .for_each(|(kept, lane)| *kept = misses[lane]);
                pack(&changed[..count], stream);
            }
        }
    }
}

impl Channel {
    /// Fills this channel's fields of `samples`, which hold `agents` for one step after another.
    /// They start as zeros, which is what an empty stream means.
    pub fn decode(&self, mut stream: &[u8], agents: usize, samples: &mut [Sample]) -> Option<()> {
        if stream.is_empty() {
            return Some(());
        }
        let mut histories = Histories::default();
        for (step, samples) in samples.chunks_mut(agents).enumerate() {
            self.advance(&mut stream, step, agents, &mut histories)?;
            self.fill(&histories, samples);
        }
        stream.is_empty().then_some(())
    }

    /// Reads the next step into this channel's fields of `histories`, and moves `stream` past it.
    /// `step` counts from the start of the chunk.
    pub fn advance(
        &self,
        stream: &mut &[u8],
        step: usize,
        agents: usize,
        histories: &mut Histories,
    ) -> Option<()> {
        let mut misses = [0; GROUP];
        // Those beyond `agents` too, who may be in a later chunk and not in this one.
        for history in histories.iter_mut().filter(|_| step == 0) {
            history.values[self.fields.clone()].fill([0; GROUP]);
            history.changes[self.fields.clone()].fill([0; GROUP]);
        }
        for (history, first) in histories.iter_mut().zip((0..agents).step_by(GROUP)) {
            let values = &mut history.values[self.fields.clone()];
            let changes = &mut history.changes[self.fields.clone()];
            if self.coding == Coding::Sparse {
                let mask = u32::from_le_bytes(stream.split_off(..4)?.try_into().ok()?);
                match values {
                    _ if mask == 0 => (),
                    [x, z, heading] => add_changed(stream, mask, [x, z, heading])?,
                    _ => values.iter_mut().try_for_each(|own| add_changed(stream, mask, [own]))?,
                }
                continue;
            }
            for (values, changes) in values.iter_mut().zip(changes) {
                unpack(stream, &mut misses[..GROUP.min(agents - first)])?;
                if step > 0 && self.coding == Coding::Smooth {
                    add(changes, &misses);
                    add(values, changes);
                } else {
                    add(values, &misses);
                }
            }
        }
        Some(())
    }

    /// Copies this channel's fields, as they were last read, to one step's samples.
    pub fn fill(&self, histories: &Histories, samples: &mut [Sample]) {
        let samples = bytemuck::cast_slice_mut::<_, [i32; FIELDS]>(samples);
        for (history, samples) in histories.iter().zip(samples.chunks_mut(GROUP)) {
            for field in self.fields.clone() {
                let values = &history.values[field];
                samples.iter_mut().zip(values).for_each(|(sample, value)| sample[field] = *value);
            }
        }
    }
}

/// Reads what [`pack_changed`] wrote after the mask. One loop serves all the fields, since the
/// processor cannot foresee how many agents have changed.
#[inline]
pub(crate) fn add_changed<const COUNT: usize>(
    stream: &mut &[u8],
    mask: u32,
    mut fields: [&mut [i32; GROUP]; COUNT],
) -> Option<()> {
    let mut runs = [Run::default(); COUNT];
    for run in &mut runs {
        *run = Run::take(stream, mask.count_ones() as usize)?;
    }
    for (index, lane) in lanes_of(mask).enumerate() {
        for (values, run) in fields.iter_mut().zip(&runs) {
            values[lane] = values[lane].wrapping_add(run.number(index));
        }
    }
    Some(())
}

#[inline]
fn add(sums: &mut [i32; GROUP], terms: &[i32; GROUP]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
}
