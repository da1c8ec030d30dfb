//! A memory-mapped cache: its shot, and where its chunks and their streams are.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use memmap2::Mmap;
use parking_lot::Mutex;
use polloi_job::{Error, Place, Result};
use polloi_shot::{Amendment, Shot};

use crate::channel::BLOCK;
use crate::conduct::{ACT, VARIABLES, channel_names};
use crate::format::{
    AMENDMENTS, CHUNK, Contents, END, HEADER, LOG, Record, SIGNATURE, VERSION, decode, read_header,
};
use crate::log::Changes;
use crate::reader::Decoded;
use crate::tumbles;

/// An open cache.
pub struct Cache {
    place: Place,
    bytes: Mmap,
    engine: String,
    /// With its amendments.
    shot: Shot,
    is_amended: bool,
    /// How many agents it began with, and the first step at which any joined.
    joined: (usize, i64),
    has_changes: bool,
    chunks: Vec<Chunk>,
    pub(crate) recent: Mutex<VecDeque<Kept>>,
}

/// A decoded block, under its chunk's first step and its own number.
type Kept = ((usize, usize), Arc<Decoded>);

pub(crate) struct Chunk {
    /// Where its record starts in the file.
    offset: usize,
    pub steps: Range<usize>,
    /// Where each known channel's stream is for each block, once the checksum has passed. Those of
    /// [`tumbles::NAMES`] are last.
    streams: OnceLock<Option<Vec<Vec<Range<usize>>>>>,
}

#[expect(unsafe_code, reason = "memory mapping")]
pub(crate) fn map(file: &File) -> std::io::Result<Mmap> {
    // SAFETY: Polloi never changes a finished cache in place, but renames a new file over it, and
    // an unfinished one is mapped only by the run that holds its lock.
    unsafe { Mmap::map(file) }
}

fn damaged(place: &Place, how: &str) -> Error {
    place
        .error(format!("the cache is damaged: {how}"))
        .help("copy it again, or simulate the shot again")
}

impl Cache {
    /// Opens a cache. A chunk's checksum is checked when the chunk is first read.
    pub fn open(path: &Path) -> Result<Self> {
        let place = Place::file(path);
        let bytes =
            File::open(path).and_then(|file| map(&file)).map_err(|e| Error::reading(path, &e))?;
        let Some((version, mut rest)) =
            bytes.strip_prefix(SIGNATURE).and_then(|rest| rest.split_first_chunk())
        else {
            return Err(place
                .error("this is not a Polloi cache")
                .help("make one with `polloi simulate SHOT -o CACHE`"));
        };
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            let message =
                format!("the cache has format {version}, and this Polloi reads format {VERSION}");
            return Err(place.error(message).help("use a newer Polloi"));
        }
        let cut_short = || damaged(&place, "it is cut short");
        let header = Some(Record::take(&mut rest).ok_or_else(cut_short)?)
            .filter(|r| r.tag == HEADER && r.is_whole());
        let header =
            header.and_then(|record| read_header(record.body)).filter(|(_, shot)| shot.is_sound());
        let (engine, mut shot) =
            header.ok_or_else(|| damaged(&place, "its shot fails its check"))?;
        crate::approved::locate(&mut shot, path);

        let (mut chunks, mut steps) = (Vec::new(), 0);
        let (mut joined, mut is_amended, mut has_changes) =
            ((shot.agents.len(), i64::MAX), false, false);
        let out_of_order = || damaged(&place, "its steps do not add up");
        loop {
            let offset = bytes.len() - rest.len();
            let record = Record::take(&mut rest).ok_or_else(cut_short)?;
            if record.tag == CHUNK {
                let ((first, count), _): ((usize, usize), _) =
                    decode(record.body).ok_or_else(out_of_order)?;
                if first != steps || !(1..=4096).contains(&count) {
                    return Err(out_of_order());
                }
                steps += count;
                chunks.push(Chunk { offset, steps: first..steps, streams: OnceLock::new() });
            } else if record.tag == LOG {
                has_changes = true;
            } else if record.tag == AMENDMENTS {
                let all: Option<(Vec<(i64, Amendment)>, _)> =
                    record.is_whole().then(|| decode(record.body)).flatten();
                let amend = |(step, own): &(i64, Amendment)| {
                    if matches!(own, Amendment::Join { .. }) {
                        joined.1 = joined.1.min(*step);
                    }
                    shot.amend(*step, own)
                };
                is_amended = all.is_some_and(|(all, _)| all.iter().all(amend));
                if !is_amended {
                    return Err(damaged(&place, "what was added to its shot fails its check"));
                }
            } else if record.tag == END {
                if !record.is_whole() || steps != shot.timing.steps() {
                    return Err(out_of_order());
                }
                break;
            }
        }
        Ok(Self {
            place,
            bytes,
            engine,
            shot,
            is_amended,
            joined,
            has_changes,
            chunks,
            recent: Mutex::default(),
        })
    }

    /// The shot that was simulated, with the agents who were added and the shapes as they were moved.
    pub fn shot(&self) -> &Shot {
        &self.shot
    }

    /// The shot as it began.
    pub fn outset(&self) -> Cow<'_, Shot> {
        let header = || read_header(Record::take(&mut self.records())?.body);
        let begun = self.is_amended.then(header).flatten();
        begun.map_or(Cow::Borrowed(&self.shot), |(_, shot)| {
            Cow::Owned(Shot { replay: self.shot.replay.clone(), ..shot })
        })
    }

    /// Whether a program changed anything between steps.
    pub fn has_changes(&self) -> bool {
        self.has_changes
    }

    /// Those changes.
    pub fn changes(&self) -> Changes<'_> {
        Changes::among(if self.has_changes { self.records() } else { &[] })
    }

    fn records(&self) -> &[u8] {
        &self.bytes[SIGNATURE.len() + size_of_val(&VERSION)..]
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
        &self.place
    }

    /// The file's length.
    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    /// A hash of the whole file.
    pub fn digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.bytes)
    }

    /// Checks every chunk's checksum.
    pub fn verify(&self) -> Result<()> {
        self.chunks.iter().try_for_each(|chunk| self.streams(chunk).map(drop))
    }

    /// The [`crate::state_hash`] after each step that ends a chunk and has one, in order.
    pub fn state_hashes(&self) -> impl Iterator<Item = Result<(usize, u64)>> {
        let hashes = self.chunks.iter().map(|chunk| {
            let (contents, _) = self.contents(chunk).ok_or_else(|| self.damaged_chunk(chunk))?;
            Ok((chunk.steps.end - 1, contents.state_hash))
        });
        let was_ended_early = |step: usize| self.is_amended && step + 1 < self.shot.timing.steps();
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

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn contents(&self, chunk: &Chunk) -> Option<(Contents, &[u8])> {
        decode(Record::take(&mut &self.bytes[chunk.offset..]).filter(Record::is_whole)?.body)
    }

    pub(crate) fn streams<'a>(&self, chunk: &'a Chunk) -> Result<&'a [Vec<Range<usize>>]> {
        let locate = || {
            let ((contents, mut rest), mut found) = (self.contents(chunk)?, BTreeMap::new());
            for (name, lengths) in contents.channels {
                let next = |length| {
                    let start =
                        rest.split_off(..length)?.as_ptr().addr() - self.bytes.as_ptr().addr();
                    Some(start..start + length)
                };
                found.insert(name, lengths.into_iter().map(next).collect::<Option<Vec<_>>>()?);
            }
            let blocks = self.shot.agents.len().div_ceil(BLOCK);
            // Blocks that nobody had yet joined are left out, as acts are before the first cut.
            let least = self.joined.0.div_ceil(BLOCK);
            let mut take = |name: &str, may_lack: bool, [least, most]: [usize; 2]| {
                let mut streams =
                    found.remove(name).or_else(|| may_lack.then(|| vec![0..0; most]))?;
                (least..=most).contains(&streams.len()).then_some(())?;
                streams.resize(most, 0..0);
                Some(streams)
            };
            let mut all = Vec::new();
            for (at, name) in channel_names(&self.shot).iter().enumerate() {
                let may_lack = self.shot.has_cuts && (ACT..VARIABLES).contains(&at);
                all.push(take(name, may_lack, [least, blocks])?);
            }
            for (name, counts) in tumbles::NAMES.into_iter().zip([[least, blocks], [1, 1]]) {
                all.push(take(name, true, counts)?);
            }
            Some(all)
        };
        chunk.streams.get_or_init(locate).as_deref().ok_or_else(|| self.damaged_chunk(chunk))
    }

    pub(crate) fn damaged_chunk(&self, chunk: &Chunk) -> Error {
        let timing = &self.shot.timing;
        let frame = |step: usize| {
            (timing.first + (step as f64 * timing.step * timing.fps) as i32).min(timing.last)
        };
        let (from, to) = (frame(chunk.steps.start), frame(chunk.steps.end));
        damaged(
            &self.place,
            &format!("frames {from} to {to}, at byte {}, fail their check", chunk.offset),
        )
    }
}
