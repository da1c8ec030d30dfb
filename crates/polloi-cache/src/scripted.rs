//! What a shot with Python needs: to be handed to the `polloi` package, and to be resumed only with
//! the script that it was begun with.

use std::path::Path;

use polloi_job::{Error, Place, Result};
use polloi_shot::Shot;

use crate::cache::header;
use crate::format::{
    ENGINE, HEADER, Record, SIGNATURE, VERSION, decode, encode, opening, read_header,
};
use crate::source::Source;

/// The first record. Its body is the same in every version: the engine's version, the format's,
/// and the script's path.
const HANDED: &[u8; 4] = b"HAND";
type Label = (String, u32, Option<String>);

/// A shot as bytes, for another build of this very version of Polloi.
pub fn shot_to_bytes(shot: &Shot) -> Vec<u8> {
    let path = shot.script.as_ref().and_then(|script| script.path.as_ref());
    let label: Label = (ENGINE.into(), VERSION, path.map(|path| path.to_string_lossy().into()));
    let mut bytes = Vec::new();
    Record::write(&mut bytes, HANDED, &[&encode(&label)]).expect("memory takes any write");
    [bytes, opening(shot)].concat()
}

/// The shot that [`shot_to_bytes`] was given.
pub fn shot_from_bytes(mut bytes: &[u8]) -> Result<Shot> {
    let label = Record::take(&mut bytes).filter(|own| own.tag == HANDED && own.is_whole());
    let Some(((engine, format, path), _)) = label.and_then(|own| decode::<Label>(own.body)) else {
        return Err(
            Error::new("these bytes are not a shot").help("give a shot, or its file's path")
        );
    };
    let help = "install the `polloi` wheel that was built with the plug-in";
    if (engine.as_str(), format) != (ENGINE, VERSION) {
        let message = format!("the shot is from Polloi {engine}, and the wheel is Polloi {ENGINE}");
        return Err(Error::new(message).help(help));
    }
    let unreadable =
        || Error::new("the shot is damaged, or from another build of Polloi").help(help);
    let mut shot = opened(bytes).filter(Shot::is_sound).ok_or_else(unreadable)?;
    shot.script.iter_mut().for_each(|script| script.path = path.as_ref().map(Into::into));
    shot.replay.iter_mut().for_each(|replay| replay.path = replay.file.clone().into());
    Ok(shot)
}

/// The shot at the start of a cache.
fn opened(bytes: &[u8]) -> Option<Shot> {
    let mut rest = bytes.strip_prefix(SIGNATURE)?.strip_prefix(&VERSION.to_le_bytes())?;
    let header = Record::take(&mut rest).filter(|own| own.tag == HEADER && own.is_whole())?;
    Some(read_header(header.body)?.1)
}

/// Refuses to resume an unfinished cache that was begun with another script.
pub(crate) fn check_script(unfinished: &Source, shot: &Shot, destination: &Path) -> Result<()> {
    let Some(script) = &shot.script else { return Ok(()) };
    match header(unfinished).ok().and_then(|(.., shot)| shot.script) {
        Some(before) if before.text != script.text => {
            let message = format!("cannot resume: {} has changed since the run began", script.name);
            let error = Place::file(destination).error(message);
            Err(error.help("put the script back as it was, or run again without `--resume`"))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shot_from_another_version_is_refused_by_its_label() {
        let (label, mut bytes): (Label, _) = (("0.0.7".into(), VERSION, None), Vec::new());
        Record::write(&mut bytes, HANDED, &[&encode(&label)]).unwrap();
        let said = shot_from_bytes(&bytes).unwrap_err().to_string();
        assert!(said.contains("from Polloi 0.0.7") && said.contains(ENGINE), "{said}");
    }
}
