//! A changed character file in place of a cache's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use polloi_crowd::Crowd;
use polloi_job::{Job, Place, Result};

/// Reads `WHO=FILE` or `FILE`, where the file is named from a folder.
pub fn assignment<'a>(text: &'a str, folder: &Path) -> (Option<&'a str>, PathBuf) {
    match text.split_once('=').filter(|_| !folder.join(text).is_file()) {
        Some((who, file)) => (Some(who), folder.join(file)),
        None => (None, folder.join(text)),
    }
}

/// Dresses the character of an agent type, a placement or a team, or the only one, as a file says.
pub fn republish(crowd: &mut Crowd, who: Option<&str>, file: &Path, job: &mut Job) -> Result<()> {
    let (shot, place) = (crowd.shot(), Place::file(file));
    let everybody = Vec::from_iter(0..shot.agents.len());
    let agents = match who {
        Some(name) => shot.placed(name, everybody)?,
        None => everybody,
    };
    let characters = BTreeSet::from_iter(agents.into_iter().map(|agent| shot.character_of(agent)));
    if characters.len() > 1 && who.is_none() {
        let names =
            Vec::from_iter(shot.agent_types.iter().map(|own| own.name.as_str())).join("`, `");
        let error = place
            .error(format!("the cache has {} characters, and this could be any", characters.len()));
        return Err(error.help(format!(
            "say whose it is, as in `WHO=FILE`, with a placement or one of `{names}`"
        )));
    }
    let (changed, _) = crate::character::read(file, job)?;
    for character in characters {
        if crowd.shot().characters[character].wardrobe.size != changed.wardrobe.size {
            let warning = place.error("agents keep the `size` that they were simulated with");
            job.warn(&warning.help("simulate again, or scale them in a layer"));
        }
        crowd.republish(character, &changed).map_err(|error| error.at(&place))?;
    }
    Ok(())
}
