//! An open cache: its shot, and where its records are.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use polloi_job::{Place, Result};
use polloi_shot::{Amendment, Shot};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::channel::BLOCK;
use crate::chunk::Chunk;
use crate::format::{
    AMENDMENTS, CHUNK, END, HEADER, LOG, PREAMBLE, SIGNATURE, VERSION, decode, read_header,
};
use crate::log::Changes;
use crate::reader::Decoded;
use crate::source::{Entry, Extent, Source};

/// The most steps that a chunk may say it has.
const MOST_STEPS: usize = 4096;

/// An open cache. What it gives is of the file as it was opened, or else an error.
pub struct Cache {
    pub(crate) source: Source,
    engine: String,
    /// With its amendments.
    shot: Shot,
    /// Without them, if it has any.
    outset: Option<Shot>,
    /// How many agents it began with, and the first step at which any joined.
    pub(crate) joined: (usize, i64),
    logs: Vec<Extent>,
    chunks: Vec<Chunk>,
    digest: u64,
    pub(crate) recent: Mutex<VecDeque<Kept>>,
}

/// A decoded block, under its chunk's first step and its own number.
type Kept = ((usize, usize), Arc<Decoded>);

/// The first record, the engine's version and the shot.
pub(crate) fn header(source: &Source) -> Result<(Entry, String, Shot)> {
    let start = source.read(0..PREAMBLE.min(source.length()))?;
    let Some(&version) = start.strip_prefix(SIGNATURE).and_then(|rest| rest.first_chunk()) else {
        let error = source.place.error("this is not a Polloi cache");
        return Err(error.help("make one with `polloi simulate SHOT -o CACHE`"));
    };
    let version = u32::from_le_bytes(version);
    if version != VERSION {
        let message =
            format!("the cache has format {version}, and this Polloi reads format {VERSION}");
        return Err(source.place.error(message).help("use a newer Polloi"));
    }
    let entry = source.entry(PREAMBLE)?;
    let body = source.checked(&entry.body)?.filter(|_| entry.tag == *HEADER);
    let read = body.and_then(|body| read_header(&body)).filter(|(_, shot)| shot.is_sound());
    let (engine, shot) = read.ok_or_else(|| source.damaged("its shot fails its check"))?;
    Ok((entry, engine, shot))
}

/// The steps that a chunk says it has, before its checksum is checked.
fn steps_of(source: &Source, chunk: &Entry) -> Result<Option<Range<usize>>> {
    let Range { start, end } = chunk.body.bytes;
    let opening = source.read(start..end.min(start + 2 * (1 + size_of::<u64>() as u64)))?;
    let numbers = decode::<(usize, usize)>(&opening).map(|own| own.0);
    let numbers = numbers.filter(|(_, count)| (1..=MOST_STEPS).contains(count));
    Ok(numbers.map(|(first, count)| first..first.saturating_add(count)))
}

impl Cache {
    /// Opens a cache. A chunk's checksum is checked when the chunk is first read.
    pub fn open(path: &Path) -> Result<Self> {
        let source = Source::open(path)?;
        let (header, engine, mut shot) = header(&source)?;
        crate::approved::locate(&mut shot, path);
        let mut cache = Self {
            source,
            engine,
            joined: (shot.agents.len(), i64::MAX),
            shot,
            outset: None,
            logs: Vec::new(),
            chunks: Vec::new(),
            digest: header.body.hash,
            recent: Mutex::default(),
        };
        cache.list_records(header.bytes().end)?;
        // Otherwise its records might be of two files.
        cache.source.check_unchanged().map(|()| cache)
    }

    fn list_records(&mut self, mut offset: u64) -> Result<()> {
        loop {
            let entry = self.source.entry(offset)?;
            offset = entry.bytes().end;
            self.digest = xxh3_64_with_seed(&entry.body.hash.to_le_bytes(), self.digest);
            let done = self.chunks.last().map_or(0, |last| last.steps.end);
            match &entry.tag {
                CHUNK => match steps_of(&self.source, &entry)? {
                    Some(steps) if steps.start == done => {
                        self.chunks.push(Chunk::new(entry, steps))
                    }
                    _ => break,
                },
                LOG => self.logs.push(entry.body),
                AMENDMENTS => self.amend(&entry.body)?,
                END => match self.source.checked(&entry.body)? {
                    Some(_) if done == self.shot.timing.steps() => return Ok(()),
                    _ => break,
                },
                // No tag is zeros, and a copy that was cut off may end in gigabytes of them.
                [0, 0, 0, 0] => break,
                _ => {}
            }
        }
        Err(self.source.damaged("its steps do not add up"))
    }

    fn amend(&mut self, body: &Extent) -> Result<()> {
        let all: Option<Vec<(i64, Amendment)>> =
            self.source.checked(body)?.and_then(|bytes| Some(decode(&bytes)?.0));
        self.outset.get_or_insert_with(|| self.shot.clone());
        let amend = |(step, own): &(i64, Amendment)| {
            if matches!(own, Amendment::Join { .. }) {
                self.joined.1 = self.joined.1.min(*step);
            }
            self.shot.amend(*step, own)
        };
        if all.is_some_and(|all| all.iter().all(amend)) {
            return Ok(());
        }
        Err(self.source.damaged("what was added to its shot fails its check"))
    }

    /// The shot that was simulated, with the agents who were added and the shapes as they were moved.
    pub fn shot(&self) -> &Shot {
        &self.shot
    }

    /// The shot as it began.
    pub fn outset(&self) -> Cow<'_, Shot> {
        Cow::Borrowed(self.outset.as_ref().unwrap_or(&self.shot))
    }

    /// Whether a program changed anything between steps.
    pub fn has_changes(&self) -> bool {
        !self.logs.is_empty()
    }

    /// Those changes.
    pub fn changes(&self) -> Changes<'_> {
        Changes::of(self.logs.iter().map(|own| self.source.checked(own).ok().flatten()))
    }

    /// How many agents a chunk codes for a block. Once any have joined, every block is coded as full.
    pub(crate) fn coded(&self, chunk: &Chunk, block: usize) -> usize {
        match self.joined.0.saturating_sub(block * BLOCK) {
            agents @ 1..BLOCK if (chunk.steps.start as i64) < self.joined.1 => agents,
            _ => BLOCK,
        }
    }

    /// The version of Polloi that wrote it.
    pub fn engine(&self) -> &str {
        &self.engine
    }

    /// The file, for errors about it.
    pub fn place(&self) -> &Place {
        &self.source.place
    }

    /// The file's length.
    pub fn byte_count(&self) -> usize {
        self.source.length() as usize
    }

    /// A hash of the checksums of all its records.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// Checks every chunk's checksum.
    pub fn verify(&self) -> Result<()> {
        self.chunks.iter().try_for_each(|chunk| self.layout(chunk).map(drop))
    }

    /// The [`crate::state_hash`] after each step that ends a chunk and has one, in order.
    pub fn state_hashes(&self) -> impl Iterator<Item = Result<(usize, u64)>> {
        let hash = |chunk: &Chunk| Ok((chunk.steps.end - 1, self.layout(chunk)?.state_hash));
        let was_ended_early =
            |step: usize| self.outset.is_some() && step + 1 < self.shot.timing.steps();
        let hashes = self.chunks.iter().map(hash);
        hashes.filter(move |own| !matches!(*own, Ok((step, 0)) if was_ended_early(step)))
    }

    /// The chunks that hold any of these steps.
    pub(crate) fn chunks_over(&self, steps: &Range<usize>) -> impl Iterator<Item = &Chunk> {
        let first = self.chunks.partition_point(|chunk| chunk.steps.end <= steps.start);
        self.chunks[first..].iter().take_while(|chunk| chunk.steps.start < steps.end)
    }

    /// The chunk that holds a step, which must exist.
    pub(crate) fn chunk_at(&self, step: usize) -> &Chunk {
        &self.chunks[self.chunks.partition_point(|chunk| chunk.steps.end <= step)]
    }
}
