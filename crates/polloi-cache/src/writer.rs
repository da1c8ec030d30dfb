//! Writes a cache as the simulation goes, beside any earlier one, and replaces that at the end.

use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use polloi_job::{Error, Result, create_parent};
use polloi_motion::Sample;
use polloi_shot::{Amendment, Shot};
use rayon::prelude::*;

use crate::block::Block;
use crate::channel::BLOCK;
use crate::checkpoint::Checkpoint;
use crate::conduct::{Step, channel_names};
use crate::format::{AMENDMENTS, CHUNK, Contents, END, LOG, Record, encode, state_hash};
use crate::hits::{self, Hit};
use crate::log::{self, Change};
use crate::tumbles;
use crate::unfinished::{self, Resumed};

/// Steps in a chunk.
const CHUNK_STEPS: usize = 25;
/// Seconds of the shot between checkpoints, unless one chunk is longer.
const CHECKPOINT_SECONDS: f64 = 5.0;

/// A cache being written.
pub struct Writer {
    destination: PathBuf,
    file: BufWriter<File>,
    channels: Vec<String>,
    blocks: Vec<Block>,
    free: tumbles::Encoder,
    /// Those since the last chunk, each after its step.
    hits: Vec<(usize, Hit)>,
    /// The changes since the last chunk.
    log: log::Encoder,
    /// All that has been added to the shot, each after its step.
    amendments: Vec<(i64, Amendment)>,
    has_joiners: bool,
    /// What a script saved for the next checkpoint.
    script: Option<Vec<u8>>,
    /// Steps so far, and how many of them are in finished chunks.
    steps: usize,
    written: usize,
    total: usize,
    steps_a_checkpoint: usize,
    /// Sends finished chunks to the disk while the next are simulated, so that the end is quick.
    syncing: Option<JoinHandle<std::io::Result<()>>>,
    /// Why a chunk could not be written. The file has a gap there, and must never be finished.
    failure: Option<Error>,
}

impl Writer {
    /// Starts a cache. With `resume` it carries on from an interrupted run of the same shot, if
    /// one reached a checkpoint.
    pub fn create(
        destination: &Path,
        shot: &Shot,
        resume: bool,
    ) -> Result<(Self, Option<Resumed>)> {
        crate::destination::check(destination)?;
        create_parent(destination)?;
        let failed = |cause: std::io::Error| Error::writing(destination, &cause);
        let (file, resumed) = unfinished::begin(destination, shot, resume)?;
        let steps = resumed.as_ref().map_or(0, |resumed| resumed.steps);
        let chunks = (CHECKPOINT_SECONDS / (CHUNK_STEPS as f64 * shot.timing.step) + 1e-6) as usize;
        let writer = Self {
            // A program that steps a shot may change its folder before the end.
            destination: std::path::absolute(destination).map_err(failed)?,
            file: BufWriter::with_capacity(1 << 18, file),
            channels: channel_names(shot),
            blocks: vec![Block::new(shot, false); shot.agents.len().div_ceil(BLOCK)],
            free: tumbles::Encoder::default(),
            hits: Vec::new(),
            log: log::Encoder::default(),
            amendments: Vec::new(),
            has_joiners: false,
            script: None,
            steps,
            written: steps,
            total: shot.timing.steps(),
            steps_a_checkpoint: chunks.max(1) * CHUNK_STEPS,
            syncing: None,
            failure: None,
        };
        Ok((writer, resumed))
    }

    /// After resuming, takes everybody as they were at the last step that is in the cache.
    pub fn recall(&mut self, samples: &[Sample]) {
        self.blocks.iter_mut().zip(samples.chunks(BLOCK)).for_each(|(own, its)| own.recall(its));
    }

    /// Logs a change that was made at a step which is yet to be pushed, and that left `shot`.
    pub fn log(&mut self, step: i64, change: &Change, shot: &Shot) -> Result<()> {
        self.log_only(step, change);
        self.heed(step, change, shot)
    }

    /// Logs a change without heeding it, which is enough for one that amends nothing.
    pub fn log_only(&mut self, step: i64, change: &Change) {
        self.log.push(step, change);
    }

    /// Makes room for what a change adds, without logging it: after resuming, it is logged already.
    pub fn heed(&mut self, step: i64, change: &Change, shot: &Shot) -> Result<()> {
        let Change::Amend(amendment) = change else { return Ok(()) };
        self.amendments.push((step, amendment.clone()));
        let joins = matches!(amendment, Amendment::Join { .. });
        if (joins && !self.has_joiners) || *amendment == Amendment::Cuts {
            if self.steps > self.written {
                self.end_chunk(None)?;
            }
            (self.channels, self.has_joiners) = (channel_names(shot), self.has_joiners || joins);
            self.blocks.iter_mut().for_each(|block| block.refit(shot, self.has_joiners));
        }
        self.blocks.resize_with(shot.agents.len().div_ceil(BLOCK), || Block::new(shot, true));
        Ok(())
    }

    /// Whether a step, counted from the first frame, is the next to be pushed.
    pub fn awaits(&self, step: i64) -> bool {
        step == self.steps as i64
    }

    /// Whether the next push ends a chunk, and so reads its `state`.
    pub fn wants_state(&self) -> bool {
        (self.steps + 1).is_multiple_of(CHUNK_STEPS) || self.steps + 1 == self.total
    }

    /// Whether the next push writes a checkpoint.
    pub fn wants_checkpoint(&self) -> bool {
        (self.steps + 1).is_multiple_of(self.steps_a_checkpoint) && self.steps + 1 < self.total
    }

    /// Takes a script's state for that checkpoint.
    pub fn keep_script(&mut self, state: Option<Vec<u8>>) {
        self.script = state;
    }

    /// Adds the next step, on the current thread pool. `state` is all of the simulation's.
    pub fn push(&mut self, step: Step, state: &[&[u8]]) -> Result<()> {
        let (blocks, nth) = (self.blocks.par_iter_mut().enumerate(), self.steps - self.written);
        blocks.for_each(|(number, block)| block.push(&step, number, nth));
        self.free.push(step.free, nth);
        self.hits.extend(step.hits.iter().map(|&hit| (self.steps, hit)));
        let ends_chunk = self.wants_state();
        self.steps += 1;
        if ends_chunk {
            self.end_chunk(Some(state))?;
        }
        Ok(())
    }

    /// There is no `state` for a chunk that is ended early, as its last step is gone.
    fn end_chunk(&mut self, state: Option<&[&[u8]]>) -> Result<()> {
        self.check()?;
        let written = self.write_chunk(state);
        self.failure = written.err().map(|cause| Error::writing(&self.destination, &cause));
        self.check()
    }

    /// Fails if any chunk could not be written.
    pub fn check(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn write_chunk(&mut self, state: Option<&[&[u8]]>) -> std::io::Result<()> {
        let log = std::mem::take(&mut self.log).bytes;
        if !log.is_empty() {
            Record::write(&mut self.file, LOG, &[&log])?;
        }
        let struck = (!self.hits.is_empty()).then(|| encode(&std::mem::take(&mut self.hits)));
        let streams = |channel: usize| self.blocks.iter().map(move |block| block.stream(channel));
        let named = self.channels.iter().enumerate();
        let mut channels: Vec<(&str, Vec<&[u8]>)> =
            named.map(|(at, name)| (name.as_str(), streams(at).collect())).collect();
        let dolls = self.blocks.iter().map(|block| block.tumbles.stream()).collect();
        let physical = tumbles::NAMES.into_iter().zip([dolls, vec![self.free.stream()]]);
        channels.extend(physical.filter(|(_, streams)| streams.iter().any(|own| !own.is_empty())));
        channels.extend(struck.as_deref().map(|stream| (hits::NAME, vec![stream])));
        let lengths = |streams: &[&[u8]]| streams.iter().map(|own| own.len()).collect();
        let contents = encode(&Contents {
            first_step: self.written,
            steps: self.steps - self.written,
            state_hash: state.map_or(0, state_hash),
            channels: channels.iter().map(|(name, own)| (name.to_string(), lengths(own))).collect(),
        });
        let parts: Vec<&[u8]> = std::iter::once(&contents[..])
            .chain(channels.into_iter().flat_map(|(_, streams)| streams))
            .collect();
        Record::write(&mut self.file, CHUNK, &parts)?;
        self.written = self.steps;
        let is_due = self.steps.is_multiple_of(self.steps_a_checkpoint) && self.steps < self.total;
        if let Some(state) = state.filter(|_| is_due) {
            // Asking for the position flushes the chunk first.
            let length = self.file.stream_position()?;
            let parts = state.iter().map(|part| part.len()).collect();
            Checkpoint { steps: self.steps, length, script: self.script.take(), parts }
                .save(&unfinished::checkpoint(&self.destination), state)?;
        }
        if self.steps < self.total && self.syncing.as_ref().is_none_or(JoinHandle::is_finished) {
            self.await_sync()?;
            let file = self.file.get_ref().try_clone()?;
            self.syncing = Some(std::thread::Builder::new().spawn(move || file.sync_data())?);
        }
        Ok(())
    }

    fn await_sync(&mut self) -> std::io::Result<()> {
        self.syncing.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }

    /// Ends the file and puts it in its destination's place.
    pub fn finish(mut self) -> Result<()> {
        self.check()?;
        let amendments = (!self.amendments.is_empty()).then(|| encode(&self.amendments));
        (amendments.iter())
            .try_for_each(|body| Record::write(&mut self.file, AMENDMENTS, &[body]))
            .and_then(|()| Record::write(&mut self.file, END, &[&encode(&self.written)]))
            .and_then(|()| self.file.flush())
            .and_then(|()| self.await_sync())
            .and_then(|()| self.file.get_ref().sync_data())
            .map_err(|cause| Error::writing(&self.destination, &cause))?;
        unfinished::end(self.file.get_ref(), &self.destination)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // The thread holds the file's lock, and must not outlive a plug-in that is unloaded.
        let _ = self.await_sync();
        unfinished::abandon(self.file.get_ref(), &self.destination);
    }
}
