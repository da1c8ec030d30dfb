//! A cache's file, read by position. It is not mapped into memory, as a map kills its process when
//! another program cuts the file short.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use polloi_job::{Error, Place, Result};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// The most bytes that are held while a long run of them is gone through.
const PIECE: u64 = 1 << 18;
/// The bytes of a record's tag and length, and those of its checksum.
const HEAD: u64 = 12;
const TAIL: u64 = 8;

/// An open file, which any number of threads may read.
pub(crate) struct Source {
    file: File,
    path: PathBuf,
    pub place: Place,
    /// Its length and its time of change, as it was opened.
    stamp: (u64, Option<SystemTime>),
}

/// Some bytes of the file, and the hash that they must have.
#[derive(Clone, Default)]
pub(crate) struct Extent {
    pub bytes: Range<u64>,
    pub hash: u64,
}

/// Where a record is.
pub(crate) struct Entry {
    pub tag: [u8; 4],
    pub body: Extent,
}

impl Entry {
    /// From its tag to the end of its checksum.
    pub fn bytes(&self) -> Range<u64> {
        self.body.bytes.start - HEAD..self.body.bytes.end + TAIL
    }
}

fn stamp(file: &File) -> std::io::Result<(u64, Option<SystemTime>)> {
    file.metadata().map(|own| (own.len(), own.modified().ok()))
}

#[cfg(unix)]
fn fill(file: &File, bytes: &mut [u8], offset: u64) -> std::io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
fn fill(file: &File, mut bytes: &mut [u8], mut offset: u64) -> std::io::Result<()> {
    while !bytes.is_empty() {
        match std::os::windows::fs::FileExt::seek_read(file, bytes, offset)? {
            0 => return Err(ErrorKind::UnexpectedEof.into()),
            count => (bytes, offset) = (&mut bytes[count..], offset + count as u64),
        }
    }
    Ok(())
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        Self::of(File::open(path), path)
    }

    pub fn of(file: std::io::Result<File>, path: &Path) -> Result<Self> {
        let opened = file.and_then(|file| Ok((stamp(&file)?, file)));
        let (stamp, file) = opened.map_err(|cause| Error::reading(path, &cause))?;
        Ok(Self { file, path: path.into(), place: Place::file(path), stamp })
    }

    pub fn length(&self) -> u64 {
        self.stamp.0
    }

    /// Fails if the file has been written to since it was opened.
    pub fn check_unchanged(&self) -> Result<()> {
        if stamp(&self.file).is_ok_and(|now| now != self.stamp) {
            let error = self.place.error("the cache was overwritten while it was open");
            return Err(error.help("open it again, once it is written"));
        }
        Ok(())
    }

    pub fn damaged(&self, how: &str) -> Error {
        self.check_unchanged().err().unwrap_or_else(|| {
            let error = self.place.error(format!("the cache is damaged: {how}"));
            error.help("copy it again, or simulate the shot again")
        })
    }

    /// These bytes, unchecked.
    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_into(range, &mut bytes).map(|()| bytes)
    }

    fn read_into(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<()> {
        let cut_short = || self.damaged("it is cut short");
        if range.end > self.length() {
            return Err(cut_short());
        }
        let length = (range.end - range.start) as usize;
        // A damaged length may claim all of a file that is larger than memory.
        let room = bytes.try_reserve_exact(length.saturating_sub(bytes.len()));
        room.map_err(|_| self.damaged("a part of it is too large for memory"))?;
        bytes.resize(length, 0);
        fill(&self.file, bytes, range.start).map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof => cut_short(),
            _ => Error::reading(&self.path, &cause),
        })
    }

    /// Its bytes, or `None` if they fail their check.
    pub fn checked(&self, extent: &Extent) -> Result<Option<Vec<u8>>> {
        let bytes = self.read(extent.bytes.clone())?;
        Ok((xxh3_64(&bytes) == extent.hash).then_some(bytes))
    }

    /// Gives these bytes to `take` a piece at a time, and returns their hash.
    pub fn scan(
        &self,
        range: Range<u64>,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<u64> {
        let (mut piece, mut hash) = (Vec::new(), Xxh3Default::new());
        for start in range.clone().step_by(PIECE as usize) {
            self.read_into(start..range.end.min(start + PIECE), &mut piece)?;
            hash.update(&piece);
            take(&piece)?;
        }
        Ok(hash.digest())
    }

    /// The record that starts at an offset. Its body is neither read nor checked.
    pub fn entry(&self, offset: u64) -> Result<Entry> {
        let number = |bytes: &[u8]| u64::from_le_bytes(std::array::from_fn(|at| bytes[at]));
        let (head, start) = (self.read(offset..offset + HEAD)?, offset + HEAD);
        let end = start + number(&head[4..]).min(self.length());
        let body = Extent { bytes: start..end, hash: number(&self.read(end..end + TAIL)?) };
        Ok(Entry { tag: std::array::from_fn(|at| head[at]), body })
    }
}
