//! The files of a run that is under way, and what another run may make of them.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use polloi_job::{Error, Result, hold, is_at};
use polloi_shot::Shot;

use crate::checkpoint::Checkpoint;
use crate::format::{CHUNK, LOG, Record, decode, opening};
use crate::source::Source;

/// Where an interrupted run had got to.
pub struct Resumed {
    /// The steps that are already in the cache.
    pub steps: usize,
    /// The simulation's state after the last of them.
    pub state: Vec<u8>,
    /// What a script saved there.
    pub script: Option<Vec<u8>>,
    /// The records of its changes, for [`crate::Changes::among`].
    pub log: Vec<u8>,
}

fn partial(destination: &Path) -> PathBuf {
    destination.with_added_extension("partial")
}

pub(crate) fn checkpoint(destination: &Path) -> PathBuf {
    destination.with_added_extension("checkpoint")
}

/// Deletes what an interrupted run left for resuming, unless a run is still going.
pub fn discard_unfinished(destination: &Path) {
    let path = partial(destination);
    let file = File::options().write(true).open(&path);
    if file.as_ref().is_ok_and(|file| file.try_lock().is_ok() && is_at(file, &path)) {
        Checkpoint::remove(&checkpoint(destination));
        let _ = std::fs::remove_file(path);
    }
}

/// Locks the unfinished file, and leaves it ready for its next chunk.
pub(crate) fn begin(
    destination: &Path,
    shot: &Shot,
    resume: bool,
) -> Result<(File, Option<Resumed>)> {
    let failed = |cause: std::io::Error| Error::writing(destination, &cause);
    let (path, opening) = (partial(destination), opening(shot));
    let mut file = hold(&path, destination)?;
    if let Some((at, state)) = resume.then(|| Checkpoint::load(&checkpoint(destination))).flatten()
    {
        let source = Source::of(file.try_clone(), &path)?;
        crate::scripted::check_script(&source, shot, destination)?;
        if let Some(log) = log_up_to(&source, &opening, &at, &state) {
            file.set_len(at.length).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
            return Ok((file, Some(Resumed { steps: at.steps, state, script: at.script, log })));
        }
    }
    Checkpoint::remove(&checkpoint(destination));
    if file.metadata().map_err(failed)?.len() > 0 {
        // Where locks do not work, a run may still be writing it. That run must not share ours.
        std::fs::remove_file(&path).map_err(failed)?;
        drop(file);
        file = hold(&path, destination)?;
    }
    file.write_all(&opening).inspect_err(|_| abandon(&file, destination)).map_err(failed)?;
    Ok((file, None))
}

/// Puts the file in its destination's place.
pub(crate) fn end(file: &File, destination: &Path) -> Result<()> {
    let path = partial(destination);
    if !is_at(file, &path) {
        let message = format!("{} was removed or replaced while it was written", path.display());
        return Err(Error::new(message).help("simulate again, with one run to each file"));
    }
    std::fs::rename(path, destination).map_err(|cause| Error::writing(destination, &cause))?;
    Checkpoint::remove(&checkpoint(destination));
    Ok(())
}

/// Removes the file, unless it has been ended or there is a checkpoint to resume it from.
pub(crate) fn abandon(file: &File, destination: &Path) {
    let path = partial(destination);
    if is_at(file, &path) && !checkpoint(destination).exists() {
        let _ = std::fs::remove_file(path);
    }
}

/// The unfinished file's records of changes, if it is of this shot, is whole up to the checkpoint,
/// and ends there in the checkpoint's state.
fn log_up_to(source: &Source, opening: &[u8], at: &Checkpoint, state: &[u8]) -> Option<Vec<u8>> {
    let (mut offset, mut log, mut reached) = (opening.len() as u64, Vec::new(), None);
    (source.read(0..offset).ok()? == opening).then_some(())?;
    while offset < at.length {
        let entry = source.entry(offset).ok()?;
        let body = source.checked(&entry.body).ok()??;
        reached =
            decode::<(usize, usize, u64)>(&body).filter(|_| entry.tag == *CHUNK).map(|own| own.0);
        if entry.tag == *LOG {
            Record::write(&mut log, LOG, &[&body]).ok()?;
        }
        offset = entry.bytes().end;
    }
    let (first, count, hash) = reached.filter(|_| offset == at.length)?;
    (first.checked_add(count)? == at.steps && at.hash(state)? == hash).then_some(log)
}
