//! The log of what programs changed between steps, from which a replay makes the same changes.

use std::collections::BTreeMap;

use polloi_shot::Amendment;
use polloi_shot::settings::MOST_AGENTS;
use serde::{Deserialize, Serialize};

use crate::format::{LOG, Record, decode, encode};
use crate::packing::{GROUP, pack, unpack};

/// What a program did between two steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// It changed the shot.
    Amend(Amendment),
    /// It set one thing for some agents.
    Set {
        /// What.
        setting: Setting,
        /// For whom.
        #[serde(skip)]
        agents: Vec<u32>,
        /// [`Setting::width`] for each of them.
        #[serde(skip)]
        numbers: Vec<i32>,
    },
}

/// What can be set. Points and headings are in the units of a sample, and all else that is not an
/// index is the bits of an `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Setting {
    /// Where it is.
    Position,
    /// The way that it faces.
    Heading,
    /// The point that it goes to.
    Goal,
    /// The index of the spot that it goes to.
    Spot,
    /// It has no goal, and stands at a point.
    Stand,
    /// The speed that it prefers.
    Speed,
    /// Its radius.
    Radius,
    /// The variable with this index.
    Variable(usize),
    /// What the `python:` function with this index gave for it.
    Answer(usize),
    /// It leaves the shot.
    Removal,
}

impl Setting {
    /// How many numbers it takes.
    pub fn width(self) -> usize {
        match self {
            Self::Removal => 0,
            Self::Position | Self::Goal | Self::Stand => 3,
            _ => 1,
        }
    }
}

/// The numbers that each setting last had in one record, from which its next are predicted.
#[derive(Default)]
struct Earlier(BTreeMap<Setting, Vec<i32>>);

impl Earlier {
    /// Nothing, unless the last change had as many numbers.
    fn of(&mut self, setting: Setting, length: usize) -> &mut Vec<i32> {
        let numbers = self.0.entry(setting).or_default();
        if numbers.len() != length {
            numbers.clear();
        }
        numbers
    }
}

/// Codes the changes of one chunk.
#[derive(Default)]
pub(crate) struct Encoder {
    pub bytes: Vec<u8>,
    earlier: Earlier,
}

impl Encoder {
    pub fn push(&mut self, step: i64, change: &Change) {
        self.bytes.extend(encode(&(step, change)));
        let Change::Set { setting, agents, numbers } = change else { return };
        self.bytes.extend(encode(&agents.len()));
        let (mut run, mut next) = ([0; GROUP], 0_u32);
        for agents in agents.chunks(GROUP) {
            for (gap, &agent) in run.iter_mut().zip(agents) {
                (*gap, next) = (agent.wrapping_sub(next) as i32, agent.wrapping_add(1));
            }
            pack(&run[..agents.len()], &mut self.bytes);
        }
        let (width, earlier) = (setting.width(), self.earlier.of(*setting, numbers.len()));
        if earlier.is_empty() {
            let lead = width.min(numbers.len());
            earlier.resize(lead, 0);
            earlier.extend_from_slice(&numbers[..numbers.len() - lead]);
        }
        for (numbers, expected) in numbers.chunks(GROUP).zip(earlier.chunks_mut(GROUP)) {
            for ((miss, number), expected) in run.iter_mut().zip(numbers).zip(expected) {
                (*miss, *expected) = (number.wrapping_sub(*expected), *number);
            }
            pack(&run[..numbers.len()], &mut self.bytes);
        }
    }
}

/// Each change among some records, after the step at which it was made. `None` is damage.
pub struct Changes<'a> {
    bodies: Box<dyn Iterator<Item = Option<Vec<u8>>> + Send + 'a>,
    body: Vec<u8>,
    /// How many of its bytes have been decoded.
    used: usize,
    earlier: Earlier,
}

fn runs(body: &mut &[u8], count: usize) -> Option<Vec<i32>> {
    // Each run takes a byte at least, which bounds what a damaged count can ask for.
    let mut numbers = (count.div_ceil(GROUP) <= body.len()).then(|| vec![0; count])?;
    numbers.chunks_mut(GROUP).try_for_each(|run| unpack(body, run))?;
    Some(numbers)
}

impl<'a> Changes<'a> {
    /// Those of records that lie end to end.
    pub fn among(mut records: &'a [u8]) -> Self {
        let logs = std::iter::from_fn(move || Record::take(&mut records));
        let logs = logs.filter(|record| record.tag == LOG);
        Self::of(logs.map(|record| record.is_whole().then(|| record.body.to_vec())))
    }

    pub(crate) fn of(bodies: impl Iterator<Item = Option<Vec<u8>>> + Send + 'a) -> Self {
        Self { bodies: Box::new(bodies), body: Vec::new(), used: 0, earlier: Earlier::default() }
    }

    fn take(&mut self) -> Option<(i64, Change)> {
        let ((step, mut change), mut body) = decode(&self.body[self.used..])?;
        if let Change::Set { setting, agents, numbers } = &mut change {
            let count: usize;
            (count, body) = decode(body).filter(|own| own.0 <= MOST_AGENTS)?;
            let mut last = u32::MAX;
            agents.extend(runs(&mut body, count)?.into_iter().map(|gap| {
                last = last.wrapping_add(1).wrapping_add(gap as u32);
                last
            }));
            let width = setting.width();
            *numbers = runs(&mut body, count * width)?;
            let earlier = self.earlier.of(*setting, numbers.len());
            for at in 0..numbers.len() {
                let beside = || at.checked_sub(width).map_or(0, |at| numbers[at]);
                let expected = earlier.get(at).copied().unwrap_or_else(beside);
                numbers[at] = numbers[at].wrapping_add(expected);
            }
            earlier.clone_from(numbers);
        }
        self.used = self.body.len() - body.len();
        Some((step, change))
    }
}

impl Iterator for Changes<'_> {
    type Item = Option<(i64, Change)>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.used == self.body.len() {
            let Some(body) = self.bodies.next()? else { return Some(None) };
            (self.body, self.used, self.earlier) = (body, 0, Earlier::default());
        }
        let change = self.take();
        if change.is_none() {
            self.used = self.body.len();
        }
        Some(change)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(setting: Setting, agents: &[u32], number: impl Fn(i32) -> i32) -> Change {
        let numbers = (0..(agents.len() * setting.width()) as i32).map(number).collect();
        Change::Set { setting, agents: agents.into(), numbers }
    }

    fn record(body: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        Record::write(&mut bytes, LOG, &[body]).unwrap();
        bytes
    }

    #[test]
    fn any_changes_come_back_and_a_repeated_one_is_small() {
        let (all, noise) = (Vec::from_iter(0..1000), |at: i32| at.wrapping_mul(0x5bd1_e995));
        let changes = [
            set(Setting::Position, &[7, 3, 999_999], noise),
            Change::Amend(Amendment::Cuts),
            set(Setting::Removal, &[5], noise),
            set(Setting::Position, &all, noise),
            set(Setting::Variable(2), &all, |_| i32::MIN),
            set(Setting::Position, &all, |at| noise(at).wrapping_add(1)),
        ];
        let (mut encoder, mut length) = (Encoder::default(), 0);
        for (step, change) in (-2..).zip(&changes) {
            length = encoder.bytes.len();
            encoder.push(step, change);
        }
        assert!(encoder.bytes.len() - length < 1000, "under a byte for each agent");
        let read: Option<Vec<_>> = Changes::among(&record(&encoder.bytes)).collect();
        assert_eq!(read, Some((-2..).zip(changes).collect()));
        let cut_short = record(&encoder.bytes[..encoder.bytes.len() - 1]);
        assert_eq!(Changes::among(&cut_short).last(), Some(None));
    }
}
