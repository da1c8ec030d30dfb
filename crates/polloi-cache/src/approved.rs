//! A cache that another replays agents from: how it is named, found again and kept safe.

use std::path::{Component, Path, PathBuf};

use polloi_job::{Error, Output, Place, Result, create_parent};
use polloi_motion::Character;
use polloi_shot::{Approved, Replay, Shot};

use crate::Cache;
use crate::format::{decode, encode};

/// Reads what a shot needs to know of the cache that it replays.
pub fn approved(path: &Path) -> Result<Approved> {
    let cache = Cache::open(path)?;
    let path = path.canonicalize().map_err(|cause| Error::reading(path, &cause))?;
    Ok(Approved { path, hash: cache.scan(|_| Ok(()))?, shot: cache.shot().clone(), stored })
}

fn stored(character: &Character) -> Option<Character> {
    let bytes = encode(&(character, &character.actions, &character.physique));
    let ((own, actions, physique), _): ((Character, _, _), _) = decode(&bytes)?;
    Some(Character { actions, physique, ..own })
}

impl Cache {
    /// Gives all of the file to `take` a piece at a time, and returns its hash.
    fn scan(&self, take: impl FnMut(&[u8]) -> Result<()>) -> Result<u64> {
        let hash = self.source.scan(0..self.source.length(), take)?;
        self.source.check_unchanged().map(|()| hash)
    }

    /// Opens the cache that a shot replays, if it is still the same.
    pub fn replayed(replay: &Replay) -> Result<Self> {
        let place = Place::file(&replay.path);
        if !replay.path.exists() {
            let error = place.error("the cache that some agents replay from is missing");
            return Err(error.help("put it back: two such caches must be moved together"));
        }
        let cache = Self::open(&replay.path)?;
        if cache.scan(|_| Ok(()))? != replay.hash {
            let error = place.error("the cache that some agents replay from has changed");
            return Err(error.help("put the earlier one back, or simulate the shot again"));
        }
        cache.verify().map(|()| cache)
    }
}

/// Finds the cache that is replayed by the shot of the one at `path`.
pub(crate) fn locate(shot: &mut Shot, path: &Path) {
    if let Some(replay) = &mut shot.replay {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        replay.path = path.with_file_name("").join(&replay.file);
    }
}

/// The same replay, as a cache at `destination` names it. If that would replace the cache that it
/// replays, it names a copy, which this makes.
pub fn replay_from(destination: &Path, replay: &Replay) -> Result<Replay> {
    crate::destination::check(destination)?;
    let failed = |cause: std::io::Error| Error::writing(destination, &cause);
    let folder = create_parent(destination)?.canonicalize().map_err(failed)?;
    let mut path = replay.path.clone();
    if destination.canonicalize().is_ok_and(|own| own == path) {
        path.set_extension(format!("approved-{:08x}.polloi", replay.hash >> 32));
        if Cache::replayed(&Replay { path: path.clone(), ..replay.clone() }).is_err() {
            let (original, mut copy) = (Cache::replayed(replay)?, Output::create(&path)?);
            original.scan(|piece| copy.append(piece))?;
            copy.finish()?;
        }
    }
    Ok(Replay { file: way(&folder, &path), path, ..replay.clone() })
}

/// From a folder to a file, with forward slashes. There is no relative way to another drive.
fn way(folder: &Path, file: &Path) -> String {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_string_lossy().into_owned();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way = PathBuf::from_iter(up.chain(file.components().skip(shared)));
    Vec::from_iter(way.iter().map(|part| part.to_string_lossy())).join("/")
}
