//! Decodes chosen agents over a run of steps.

use std::ops::Range;
use std::sync::Arc;

use polloi_job::Result;
use polloi_motion::{Act, Sample, Tilt, Tumble};

use crate::channel::{BLOCK, CHANNELS};
use crate::chunk::Chunk;
use crate::column::Column;
use crate::conduct::{ACT, Acts, BRAIN_STATE, VARIABLES, tilt_channel};
use crate::tilts::Tilts;
use crate::tumbles::Tumbles;
use crate::{Cache, Stretch, Values};

/// Decoded blocks kept for the next reader: two chunks of 32,000 agents. That is about 85 MB, or
/// three times as much in a shot with behaviour.
const KEPT_BLOCKS: usize = 256;

/// One block in one chunk, one step after another.
pub(crate) struct Decoded {
    samples: Vec<Sample>,
    acts: Vec<Act>,
    tilts: Vec<Tilt>,
    /// For each step, unless the block has none.
    tumbles: Vec<Tumbles>,
}

impl Stretch {
    /// Adds steps from a block that its agent had yet to join.
    fn extend_absent(&mut self, steps: usize, block: &Decoded) {
        let length = self.samples.len() + steps;
        self.samples.resize(length, Sample::default());
        self.acts.resize(if block.acts.is_empty() { 0 } else { length }, Act::default());
        self.tilts.resize(if block.tilts.is_empty() { 0 } else { length }, Tilt::default());
    }
}

impl Cache {
    /// The tracks of `agents` over `steps`, both of which must exist. Agents in order read fastest.
    pub fn read(&self, agents: &[usize], steps: Range<usize>) -> Result<Vec<Stretch>> {
        let empty = |_| Stretch {
            first_step: steps.start,
            samples: Vec::with_capacity(steps.len()),
            acts: Vec::new(),
            tilts: Vec::new(),
            tumbles: Vec::new(),
        };
        let mut tracks: Vec<Stretch> = agents.iter().map(empty).collect();
        for chunk in self.chunks_over(&steps) {
            let mut tracks = tracks.iter_mut();
            let wanted = steps.start.max(chunk.steps.start)..steps.end.min(chunk.steps.end);
            for together in agents.chunk_by(|a, b| a / BLOCK == b / BLOCK) {
                let block = self.block(chunk, together[0] / BLOCK)?;
                let width = block.samples.len() / chunk.steps.len();
                for (agent, track) in together.iter().zip(&mut tracks) {
                    if agent % BLOCK >= width {
                        track.extend_absent(wanted.len(), &block);
                        continue;
                    }
                    let place = |step: usize| (step - chunk.steps.start) * width + agent % BLOCK;
                    let places = wanted.clone().map(place);
                    track.samples.extend(places.clone().map(|at| block.samples[at]));
                    track.tilts.extend(places.clone().map_while(|at| block.tilts.get(at)));
                    track.acts.extend(places.map_while(|at| block.acts.get(at)));
                    let tumbles = chunk.steps.clone().zip(&block.tumbles);
                    for (step, all) in tumbles.filter(|(step, _)| wanted.contains(step)) {
                        track.keep_tumbles(step, &all.0, *agent);
                    }
                }
            }
        }
        Ok(tracks)
    }

    /// The free shapes through each of the steps that lead to `steps`, which must exist.
    pub fn free(&self, steps: Range<usize>) -> Result<Vec<Arc<Vec<Tumble>>>> {
        let (mut found, shapes) = (Vec::new(), 0..self.shot().shapes.len());
        for chunk in self.chunks_over(&steps) {
            let streams = &self.layout(chunk)?.streams;
            let stream = self.stream(chunk, &streams[streams.len() - 1][0])?;
            let all = Tumbles::decode(&stream, chunk.steps.len(), &shapes);
            let mut all = all.ok_or_else(|| self.damaged_chunk(chunk))?;
            all.resize(chunk.steps.len(), Tumbles::default());
            let wanted = chunk.steps.clone().zip(all).filter(|(step, _)| steps.contains(step));
            found.extend(wanted.map(|(_, own)| own.0));
        }
        Ok(found)
    }

    /// The states of the brains of `agents` over `steps`, both of which must exist.
    pub fn states(&self, agents: &[usize], steps: Range<usize>) -> Result<Values<Option<&str>>> {
        let behaviour = &self.shot().behaviour;
        if behaviour.is_empty() {
            return Ok(Values { values: vec![None; agents.len() * steps.len()], steps });
        }
        self.values(BRAIN_STATE, agents, steps, |number| match number.checked_sub(1) {
            Some(index) => behaviour.states.get(index as usize).map(|name| Some(name.as_str())),
            None => Some(None),
        })
    }

    /// The same as indices into [`polloi_shot::Behaviour::states`], or `u32::MAX` for none, in a
    /// shot with behaviour.
    pub fn state_numbers(&self, agents: &[usize], steps: Range<usize>) -> Result<Values<u32>> {
        self.values(BRAIN_STATE, agents, steps, |number| Some(number.wrapping_sub(1)))
    }

    /// One of [`polloi_shot::Behaviour::variables`] for `agents` over `steps`. All must exist.
    pub fn variable(
        &self,
        index: usize,
        agents: &[usize],
        steps: Range<usize>,
    ) -> Result<Values<f32>> {
        self.values(VARIABLES + index, agents, steps, |bits| Some(f32::from_bits(bits)))
    }

    /// Reads a channel that has one number. `meaning` gives `None` for one that it cannot have.
    fn values<T: Copy + Default>(
        &self,
        channel: usize,
        agents: &[usize],
        steps: Range<usize>,
        meaning: impl Fn(u32) -> Option<T>,
    ) -> Result<Values<T>> {
        let mut values = vec![T::default(); agents.len() * steps.len()];
        for chunk in self.chunks_over(&steps) {
            let (damaged, mut first) = (|| self.damaged_chunk(chunk), 0);
            for together in agents.chunk_by(|a, b| a / BLOCK == b / BLOCK) {
                let (block, mut column) = (together[0] / BLOCK, Column::default());
                let mut stream =
                    &self.stream(chunk, &self.layout(chunk)?.streams[channel][block])?[..];
                let is_blank = stream.is_empty();
                for step in chunk.steps.start..chunk.steps.end.min(steps.end) {
                    if !is_blank {
                        column
                            .advance(self.coded(chunk, block), &mut stream)
                            .ok_or_else(damaged)?;
                    }
                    let Some(nth) = step.checked_sub(steps.start) else { continue };
                    for (place, agent) in (first..).zip(together) {
                        values[place * steps.len() + nth] =
                            meaning(column.0[agent % BLOCK] as u32).ok_or_else(damaged)?;
                    }
                }
                first += together.len();
            }
        }
        Ok(Values { steps, values })
    }

    fn block(&self, chunk: &Chunk, block: usize) -> Result<Arc<Decoded>> {
        let key = (chunk.steps.start, block);
        if let Some((_, decoded)) = self.recent.lock().iter().find(|(own, _)| *own == key) {
            return Ok(decoded.clone());
        }
        let (agents, streams) = (self.coded(chunk, block), &self.layout(chunk)?.streams);
        let stream = |channel: usize| self.stream(chunk, &streams[channel][block]);
        let damaged = || self.damaged_chunk(chunk);
        let mut samples = vec![Sample::default(); agents * chunk.steps.len()];
        for (index, channel) in CHANNELS.iter().enumerate() {
            channel.decode(&stream(index)?, agents, &mut samples).ok_or_else(damaged)?;
        }
        let mut acts = Vec::new();
        if self.shot().has_acts() {
            acts.resize(samples.len(), Act::default());
            Acts::decode(&stream(ACT)?, agents, &mut acts).ok_or_else(damaged)?;
        }
        let mut tilts = Vec::new();
        if let Some(channel) = tilt_channel(self.shot()) {
            tilts.resize(samples.len(), Tilt::default());
            Tilts::decode(&stream(channel)?, agents, &mut tilts).ok_or_else(damaged)?;
        }
        let owners = block * BLOCK..block * BLOCK + agents;
        let tumbles = Tumbles::decode(&stream(streams.len() - 2)?, chunk.steps.len(), &owners);
        let tumbles = tumbles.ok_or_else(damaged)?;
        let (decoded, mut recent) =
            (Arc::new(Decoded { samples, acts, tilts, tumbles }), self.recent.lock());
        recent.truncate(KEPT_BLOCKS - 1);
        recent.push_front((key, decoded.clone()));
        Ok(decoded)
    }
}
