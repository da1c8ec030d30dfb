//! Codes all the channels of one block of agents, or nothing while none of them is in the shot.

use std::borrow::Cow;

use polloi_motion::{Sample, State, Tumble};
use polloi_shot::Shot;

use crate::channel::{BLOCK, Encoder};
use crate::conduct::{self, ACT, Step, tilt_channel};
use crate::tilts::Tilts;
use crate::tumbles;

#[derive(Clone)]
pub(crate) struct Block {
    samples: Encoder,
    /// Absent in a shot with no behaviour.
    conduct: Option<Box<conduct::Encoder>>,
    /// Their channel, their last step and their stream. Absent in a shot with no flocks.
    tilts: Option<Box<(usize, Tilts, Vec<u8>)>>,
    pub tumbles: tumbles::Encoder,
    /// Whether it is coded as full, so that agents can join it within a chunk.
    is_whole: bool,
    /// Whether anybody was present at the last step, and so may be leaving at this one.
    was_occupied: bool,
    /// Whether anything has been coded in this chunk.
    has_begun: bool,
}

fn is_occupied(samples: &[Sample]) -> bool {
    samples.iter().any(|sample| sample.state() != State::Absent)
}

impl Block {
    pub fn new(shot: &Shot, is_whole: bool) -> Self {
        let conduct = shot.has_acts().then_some(&shot.behaviour);
        let conduct = conduct.map(|own| Box::new(conduct::Encoder::new(own.variables.len())));
        let tilts = tilt_channel(shot).map(|at| Box::new((at, Tilts::default(), Vec::new())));
        let (samples, tumbles) = Default::default();
        Self { samples, conduct, tilts, tumbles, is_whole, was_occupied: false, has_begun: false }
    }

    /// Changes what it codes, between chunks.
    pub fn refit(&mut self, shot: &Shot, is_whole: bool) {
        *self = Self { was_occupied: self.was_occupied, ..Self::new(shot, is_whole) };
    }

    pub fn recall(&mut self, samples: &[Sample]) {
        self.was_occupied = is_occupied(samples);
    }

    /// Adds the `nth` step of a chunk, as the block with this `number`.
    pub fn push(&mut self, step: &Step, number: usize, nth: usize) {
        if nth == 0 && std::mem::take(&mut self.has_begun) {
            self.samples.restart();
            self.conduct.iter_mut().for_each(|conduct| conduct.restart());
            self.tilts.iter_mut().for_each(|own| (own.1, own.2) = Default::default());
        }
        let before = |block: usize| move |own: &Tumble| own.owner() < block * BLOCK;
        let [from, to] = [number, number + 1].map(|at| step.tumbles.partition_point(before(at)));
        self.tumbles.push(&step.tumbles[from..to], nth);
        let samples = step.samples.chunks(BLOCK).nth(number).unwrap_or_default();
        let is_occupied = is_occupied(samples);
        if !self.has_begun && (is_occupied || self.was_occupied) {
            self.has_begun = true;
            // The steps that were put off are coded as this one, which makes them cheapest.
            let absent = |sample: &Sample| Sample { state: State::Absent as i32, ..*sample };
            let waiting: Vec<Sample> = samples.iter().filter(|_| nth > 0).map(absent).collect();
            (0..nth).for_each(|_| self.code(&waiting, step, number));
        }
        if self.has_begun {
            self.code(samples, step, number);
        }
        self.was_occupied = is_occupied;
    }

    fn code(&mut self, samples: &[Sample], step: &Step, number: usize) {
        let mut samples = Cow::Borrowed(samples);
        if self.is_whole && samples.len() < BLOCK {
            samples.to_mut().resize(BLOCK, Sample::default());
        }
        self.samples.push(&samples);
        self.conduct.iter_mut().for_each(|conduct| conduct.push(step, number, samples.len()));
        if let Some((_, tilts, stream)) = self.tilts.as_deref_mut() {
            tilts.push(samples.len(), &step.tilts[number * BLOCK..], stream);
        }
    }

    /// What this chunk has of a channel.
    pub fn stream(&self, channel: usize) -> &[u8] {
        match (&self.conduct, self.tilts.as_deref()) {
            (_, Some((own, _, stream))) if channel == *own => stream,
            (Some(conduct), _) if channel >= ACT => &conduct.streams[channel - ACT],
            _ => &self.samples.streams[channel],
        }
    }
}
