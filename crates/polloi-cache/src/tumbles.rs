//! The channels of what physics moves. A step lists only the bodies whose record has changed, so
//! one who sleeps costs nothing after a chunk's first step.

use std::ops::Range;
use std::sync::Arc;

use polloi_motion::Tumble;

use crate::format::{decode, encode};
use crate::packing::{pack, unpack};

/// The channel of rag-dolls and props, which has a stream for each block, and that of free shapes,
/// which has one. A chunk in which all of a channel's streams are empty leaves it out.
pub(crate) const NAMES: [&str; 2] = ["ragdoll", "free"];
/// Numbers in a packed run.
const RUN: usize = 16;

/// A body's [`Tumble::order`], the numbers in each of its keys, and its keys: 0 if it has gone.
type Entry = ((u32, u32), u32, u32);

/// The bodies of one stream at one step, in order.
#[derive(Clone, Default)]
pub(crate) struct Tumbles(pub Arc<Vec<Tumble>>);

/// Codes one stream within one chunk.
#[derive(Clone, Default)]
pub(crate) struct Encoder {
    last: Vec<Tumble>,
    bytes: Vec<u8>,
    has_any: bool,
}

/// What one body's next key is expected to be.
struct Forecast {
    last: Vec<i32>,
    /// From the key before it.
    change: Vec<i32>,
    /// A record's first key is at the same time as the last of the record before it.
    is_first: bool,
}

impl Forecast {
    fn after(earlier: &[Tumble], order: (u32, u32), width: usize) -> Self {
        let earlier = find(earlier, order).filter(|own| own.width() == width);
        let mut keys = earlier.into_iter().flat_map(|own| own.numbers().rchunks(width));
        let last = keys.next().map_or(vec![0; width], <[i32]>::to_vec);
        let before = keys.next().unwrap_or(&last);
        let change = last.iter().zip(before).map(|(to, from)| to.wrapping_sub(*from)).collect();
        Self { last, change, is_first: true }
    }

    fn expected(&self) -> impl Iterator<Item = i32> {
        let share = i32::from(!self.is_first);
        self.last.iter().zip(&self.change).map(move |(last, by)| last.wrapping_add(by * share))
    }

    fn learn(&mut self, key: &[i32]) {
        let is_first = std::mem::take(&mut self.is_first);
        for ((last, change), &number) in self.last.iter_mut().zip(&mut self.change).zip(key) {
            if !is_first {
                *change = number.wrapping_sub(*last);
            }
            *last = number;
        }
    }
}

fn find(all: &[Tumble], order: (u32, u32)) -> Option<&Tumble> {
    all.binary_search_by_key(&order, Tumble::order).ok().map(|at| &all[at])
}

impl Encoder {
    /// Adds the `nth` step of a chunk.
    pub fn push(&mut self, tumbles: &[Tumble], nth: usize) {
        if nth == 0 {
            *self = Self::default();
        }
        if self.bytes.is_empty() {
            // A block that began within the chunk had none until now.
            self.bytes.resize(nth, 0);
        }
        if tumbles == self.last {
            return self.bytes.push(0);
        }
        let tumbles = Vec::from_iter(tumbles.iter().filter(|own| own.is_sound()).cloned());
        let changed = tumbles.iter().filter(|own| find(&self.last, own.order()) != Some(own));
        let gone = self.last.iter().filter(|own| find(&tumbles, own.order()).is_none());
        let entry = |own: &Tumble| {
            (own.order(), own.width() as u32, (own.numbers().len() / own.width()) as u32)
        };
        let mut entries: Vec<Entry> = changed.clone().map(entry).collect();
        entries.extend(gone.map(|own| (own.order(), 0, 0)));
        entries.sort_unstable();
        self.bytes.extend(encode(&entries));
        for tumble in changed {
            let mut forecast = Forecast::after(&self.last, tumble.order(), tumble.width());
            for key in tumble.numbers().chunks(tumble.width()) {
                let misses = key.iter().zip(forecast.expected());
                let misses = Vec::from_iter(misses.map(|(own, guess)| own.wrapping_sub(guess)));
                misses.chunks(RUN).for_each(|run| pack(run, &mut self.bytes));
                forecast.learn(key);
            }
        }
        (self.last, self.has_any) = (tumbles, true);
    }

    /// What this chunk has so far.
    pub fn stream(&self) -> &[u8] {
        if self.has_any { &self.bytes } else { &[] }
    }
}

impl Tumbles {
    /// Reads the next step, and moves `stream` past it. `step` counts from the start of the chunk,
    /// and each body must belong to one of the `owners`.
    pub fn advance(
        &mut self,
        stream: &mut &[u8],
        step: usize,
        owners: &Range<usize>,
    ) -> Option<()> {
        if step == 0 && !self.0.is_empty() {
            *self = Self::default();
        }
        let entries: Vec<Entry>;
        (entries, *stream) = decode(stream)?;
        if entries.is_empty() {
            return Some(());
        }
        let is_owned = |entry: &Entry| owners.contains(&(entry.0.0 as usize));
        if !(entries.is_sorted_by(|a, b| a.0 < b.0) && entries.iter().all(is_owned)) {
            return None;
        }
        let is_listed = |order| entries.binary_search_by_key(&order, |entry| entry.0).is_ok();
        let mut next = Vec::from_iter(self.0.iter().filter(|own| !is_listed(own.order())).cloned());
        for &(order, width, keys) in entries.iter().filter(|entry| entry.2 > 0) {
            // Each run takes a byte at least, which bounds what a damaged count can ask for.
            let (count, runs) = (width as usize, u64::from(width).div_ceil(RUN as u64));
            if count == 0 || runs * u64::from(keys) > stream.len() as u64 {
                return None;
            }
            let mut forecast = Forecast::after(&self.0, order, count);
            let mut numbers = vec![0; count * keys as usize];
            for key in numbers.chunks_mut(count) {
                key.chunks_mut(RUN).try_for_each(|run| unpack(stream, run))?;
                let guesses = key.iter_mut().zip(forecast.expected());
                guesses.for_each(|(own, guess)| *own = own.wrapping_add(guess));
                forecast.learn(key);
            }
            next.push(Tumble::from_numbers(order, width, numbers)?);
        }
        next.sort_unstable_by_key(Tumble::order);
        self.0 = Arc::new(next);
        Some(())
    }

    /// Each of a chunk's steps, or none if the stream is empty.
    pub fn decode(mut stream: &[u8], steps: usize, owners: &Range<usize>) -> Option<Vec<Self>> {
        let (mut last, steps) = (Self::default(), if stream.is_empty() { 0 } else { steps });
        let next = |step: usize| last.advance(&mut stream, step, owners).map(|()| last.clone());
        (0..steps).map(next).collect::<Option<_>>().filter(|_| stream.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tumble(owner: u32, keys: &[i32]) -> Tumble {
        let numbers = keys.iter().flat_map(|&key| (1..=21).map(move |at| key.wrapping_mul(at)));
        Tumble::from_numbers((owner, 0), 21, numbers.collect()).unwrap()
    }

    fn coded(steps: &[Vec<Tumble>]) -> Vec<u8> {
        let mut encoder = Encoder::default();
        steps.iter().enumerate().for_each(|(nth, step)| encoder.push(step, nth));
        encoder.stream().to_vec()
    }

    fn busy() -> Vec<Vec<Tumble>> {
        vec![
            vec![],
            vec![tumble(3, &[5, 7, 9])],
            vec![tumble(1, &[i32::MIN, i32::MAX]), tumble(3, &[9, 11, 14])],
            vec![tumble(1, &[i32::MAX]), tumble(3, &[9, 11, 14])],
            vec![tumble(1, &[i32::MAX]), tumble(2, &[0])],
            vec![],
        ]
    }

    #[test]
    fn bodies_that_come_change_and_go_are_read_back() {
        let read = Tumbles::decode(&coded(&busy()), 6, &(0..4)).unwrap();
        assert_eq!(Vec::from_iter(read.iter().map(|step| step.0.to_vec())), busy());
    }

    #[test]
    fn sleepers_share_a_byte_a_step_and_nobody_costs_nothing() {
        let lying = vec![tumble(0, &[5]), tumble(1, &[6])];
        assert_eq!(coded(&vec![lying.clone(); 25]).len(), coded(&[lying]).len() + 24);
        assert!(coded(&vec![Vec::new(); 25]).is_empty());
    }

    #[test]
    fn a_damaged_stream_is_refused_or_gives_whole_keys() {
        let bytes = coded(&busy());
        assert!(Tumbles::decode(&bytes, 6, &(0..3)).is_none());
        for at in 0..bytes.len() {
            assert!(at == 0 || Tumbles::decode(&bytes[..at], 6, &(0..4)).is_none());
            for value in [0, 1, 33, 250, 252, 253, 255] {
                let mut damaged = bytes.clone();
                damaged[at] = value;
                let read = Tumbles::decode(&damaged, 6, &(0..4)).unwrap_or_default();
                assert!(read.iter().all(|step| step.0.iter().all(Tumble::is_sound)));
            }
        }
    }
}
