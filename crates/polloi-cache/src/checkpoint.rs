//! The side file from which a killed run carries on.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::format::{Record, decode, encode, state_hash};

const TAG: &[u8; 4] = b"SAVE";

/// How much of the unfinished cache a saved state goes with.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub steps: usize,
    pub length: u64,
    /// What a script saved.
    pub script: Option<Vec<u8>>,
    /// The lengths of the parts of the state, by which its hash is made.
    pub parts: Vec<usize>,
}

impl Checkpoint {
    /// Replaces the file in one move. It is not synced: a reader checks it, and the cache, first.
    pub fn save(&self, path: &Path, state: &[&[u8]]) -> std::io::Result<()> {
        let next = path.with_added_extension("next");
        let write = || {
            let mut file = BufWriter::new(File::create(&next)?);
            Record::write(&mut file, TAG, &[&[&encode(self)[..]], state].concat())?;
            file.flush()
        };
        let saved = write().and_then(|()| std::fs::rename(&next, path));
        saved.inspect_err(|_| drop(std::fs::remove_file(&next)))
    }

    /// The [`state_hash`] of its state, unless that has another length.
    pub fn hash(&self, mut state: &[u8]) -> Option<u64> {
        let parts = self.parts.iter().map(|&length| state.split_off(..length));
        let parts: Vec<&[u8]> = parts.collect::<Option<_>>()?;
        state.is_empty().then(|| state_hash(&parts))
    }

    /// The checkpoint and the simulation's state, if the file is there and whole.
    pub fn load(path: &Path) -> Option<(Self, Vec<u8>)> {
        let bytes = std::fs::read(path).ok()?;
        let record = Record::take(&mut &bytes[..])
            .filter(|record| record.tag == TAG && record.is_whole())?;
        decode(record.body).map(|(checkpoint, state)| (checkpoint, state.to_vec()))
    }

    pub fn remove(path: &Path) {
        for file in [path.into(), path.with_added_extension("next")] {
            // Most often there is none, and one that stays is checked before it is used.
            let _ = std::fs::remove_file::<std::path::PathBuf>(file);
        }
    }
}
