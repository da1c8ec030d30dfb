//! What is decided over the whole shot, in a form that another task can read.
//!
//! The file has a record of each instance, then the [`Plan`], and then that plan's length and hash.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use glam::Vec3;
use polloi_job::{Error, Output, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Who is in a stage, and how.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    /// Those with skeletons of their own.
    pub near: Vec<usize>,
    /// One for each instancer.
    pub far: Vec<Roster>,
    /// A box round everything, in metres.
    pub bounds: [Vec3; 2],
}

/// The agents of one instancer.
#[derive(Default, Serialize, Deserialize)]
pub struct Roster {
    pub agents: Vec<usize>,
    /// Each one's place among the file's records.
    pub records: Vec<u32>,
    /// Whether any is ever absent.
    pub hides: bool,
    /// The decimals of a position.
    pub decimals: usize,
    /// How many metres any of them reaches from its position.
    pub radius: f32,
}

/// The file, open for reading.
pub struct Records {
    file: File,
    path: PathBuf,
}

impl Plan {
    pub fn agent_count(&self) -> usize {
        self.near.len() + self.far.iter().map(|roster| roster.agents.len()).sum::<usize>()
    }

    /// Ends a file that has the records.
    pub fn save(&self, mut records: Output) -> Result<()> {
        let bytes = bincode::serde::encode_to_vec(self, bincode::config::standard());
        let bytes = bytes.expect("plain data encodes");
        records.append(&bytes)?;
        records
            .append([bytes.len() as u64, xxh3_64(&bytes)].map(u64::to_le_bytes).as_flattened())?;
        records.finish()
    }

    /// `None` if there is no whole plan there.
    pub fn load(path: &Path) -> Option<(Self, Records)> {
        let records = Records { file: File::open(path).ok()?, path: path.into() };
        let (end, mut tail) = (records.file.metadata().ok()?.len().checked_sub(16)?, [[0; 8]; 2]);
        records.read(end, tail.as_flattened_mut()).ok()?;
        let [length, hash] = tail.map(u64::from_le_bytes);
        let (start, mut bytes) = (end.checked_sub(length)?, vec![0; length as usize]);
        records.read(start, &mut bytes).ok().filter(|()| xxh3_64(&bytes) == hash)?;
        let (plan, _) =
            bincode::serde::decode_from_slice(&bytes, bincode::config::standard()).ok()?;
        Some((plan, records))
    }
}

impl Records {
    /// Reads what has been written to an unfinished file, whose errors are put down to `path`.
    pub fn of(records: &mut Output, path: &Path) -> Result<Self> {
        let file = records.stream().flush().and_then(|()| File::open(records.unfinished_path()));
        Ok(Self { file: file.map_err(|cause| Error::writing(path, &cause))?, path: path.into() })
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let mut file = &self.file;
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(bytes));
        read.map_err(|cause| Error::reading(&self.path, &cause))
    }
}
