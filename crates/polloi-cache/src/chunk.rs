//! Finds and checks the streams of a chunk, and reads them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use polloi_job::{Error, Result};
use xxhash_rust::xxh3::Xxh3Default;

use crate::channel::BLOCK;
use crate::conduct::{ACT, VARIABLES, channel_names};
use crate::format::{Contents, decode};
use crate::source::{Entry, Extent};
use crate::{Cache, hits, tumbles};

/// The bytes in which a chunk's contents are first looked for.
const OPENING: u64 = 1 << 12;

pub(crate) struct Chunk {
    entry: Entry,
    pub steps: Range<usize>,
    /// Known once the checksum has passed.
    layout: Mutex<Option<Arc<Layout>>>,
}

/// What a chunk has. Each stream's hash is taken as the chunk is checked, so that a stream can be
/// read alone later, whatever has become of the file.
pub(crate) struct Layout {
    pub state_hash: u64,
    /// Each known channel's stream for each block. Those of [`tumbles::NAMES`] are last.
    pub streams: Vec<Vec<Extent>>,
    pub hits: Extent,
}

impl Chunk {
    pub fn new(entry: Entry, steps: Range<usize>) -> Self {
        Self { entry, steps, layout: Mutex::default() }
    }
}

impl Cache {
    pub(crate) fn layout(&self, chunk: &Chunk) -> Result<Arc<Layout>> {
        // A failure is not kept, as that of a network may pass.
        let mut known = chunk.layout.lock();
        if let Some(layout) = &*known {
            return Ok(layout.clone());
        }
        let layout = self.survey(&chunk.entry.body)?.ok_or_else(|| self.damaged_chunk(chunk))?;
        Ok(known.insert(Arc::new(layout)).clone())
    }

    /// One of the streams in a chunk's layout.
    pub(crate) fn stream(&self, chunk: &Chunk, extent: &Extent) -> Result<Vec<u8>> {
        if extent.bytes.is_empty() {
            return Ok(Vec::new());
        }
        self.source.checked(extent)?.ok_or_else(|| self.damaged_chunk(chunk))
    }

    /// The contents that open a chunk, and their bytes.
    fn contents(&self, body: &Range<u64>) -> Result<Option<(Contents, Vec<u8>)>> {
        let mut length = OPENING;
        loop {
            let mut bytes = self.source.read(body.start..body.end.min(body.start + length))?;
            if let Some((contents, rest)) = decode(&bytes) {
                bytes.truncate(bytes.len() - rest.len());
                return Ok(Some((contents, bytes)));
            }
            if length >= body.end - body.start {
                return Ok(None);
            }
            length *= 8;
        }
    }

    /// Goes once through a chunk's bytes. `None` is damage.
    fn survey(&self, body: &Extent) -> Result<Option<Layout>> {
        let Some((contents, opening)) = self.contents(&body.bytes)? else { return Ok(None) };
        let (start, mut all) = (body.bytes.start + opening.len() as u64, Vec::new());
        let mut end = start;
        for &length in contents.channels.iter().flat_map(|own| &own.1) {
            let bytes = end..end.saturating_add(length as u64);
            end = bytes.end;
            all.push(Extent { bytes, hash: 0 });
        }
        let (mut whole, mut own) = (Xxh3Default::new(), Xxh3Default::new());
        whole.update(&opening);
        let (mut unread, mut at) = (all.iter_mut().peekable(), start);
        self.source.scan(start..body.bytes.end, |mut piece| {
            whole.update(piece);
            while let Some(stream) = unread.peek_mut() {
                let length = (stream.bytes.end - at).min(piece.len() as u64);
                own.update(piece.split_off(..length as usize).unwrap_or_default());
                at += length;
                if at < stream.bytes.end {
                    break;
                }
                stream.hash = own.digest();
                own.reset();
                unread.next();
            }
            Ok(())
        })?;
        let is_whole = whole.digest() == body.hash && end <= body.bytes.end;
        Ok(is_whole.then(|| self.arrange(contents, all)).flatten())
    }

    /// Sorts streams from the order of the file into that of the shot's channels.
    fn arrange(&self, contents: Contents, all: Vec<Extent>) -> Option<Layout> {
        let (shot, mut all) = (self.shot(), all.into_iter());
        let named = contents.channels.into_iter();
        let named = named.map(|(name, own)| (name, Vec::from_iter(all.by_ref().take(own.len()))));
        let mut found = BTreeMap::from_iter(named);
        // Blocks that nobody had yet joined are left out, as acts are before the first cut.
        let blocks = [self.joined.0, shot.agents.len()].map(|count| count.div_ceil(BLOCK));
        let mut take = |name: &str, may_lack: bool, [least, most]: [usize; 2]| {
            let mut streams =
                found.remove(name).or_else(|| may_lack.then(|| vec![Extent::default(); most]))?;
            (least..=most).contains(&streams.len()).then_some(())?;
            streams.resize(most, Extent::default());
            Some(streams)
        };
        let mut streams = Vec::new();
        for (at, name) in channel_names(shot).iter().enumerate() {
            streams.push(take(name, shot.has_cuts && (ACT..VARIABLES).contains(&at), blocks)?);
        }
        for (name, counts) in tumbles::NAMES.into_iter().zip([blocks, [1, 1]]) {
            streams.push(take(name, true, counts)?);
        }
        let hits = take(hits::NAME, true, [1, 1])?.pop()?;
        Some(Layout { state_hash: contents.state_hash, streams, hits })
    }

    pub(crate) fn damaged_chunk(&self, chunk: &Chunk) -> Error {
        let timing = &self.shot().timing;
        let frame = |step: usize| {
            let frames = (step as f64 * timing.step * timing.fps) as i32;
            timing.first.saturating_add(frames).min(timing.last)
        };
        let (from, to) = (frame(chunk.steps.start), frame(chunk.steps.end));
        let offset = chunk.entry.bytes().start;
        self.source.damaged(&format!("frames {from} to {to}, at byte {offset}, fail their check"))
    }
}
