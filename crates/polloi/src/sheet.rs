//! Contact sheets of characters.

use std::path::Path;

use polloi_job::{Job, Place, Result};

/// What a contact sheet of clips shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SheetOptions {
    /// Which clips, or by default all: patterns with commas between. Each is a part of a name, in
    /// which `*` is any text, or the whole of an action, a group or a tag.
    pub clips: Option<String>,
    /// The width and height of one pose, in pixels.
    pub size: Option<[u32; 2]>,
}

/// Whether [`contact_sheet`] takes a file, going by its suffix.
pub(crate) fn has_contact_sheet(file: &Path) -> bool {
    let suffix = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    suffix == "toml" || polloi_io::model::SUFFIXES.contains(&suffix.as_str())
}

/// Draws a `.png` with a row of poses for each clip of a character file, with contacts and important
/// frames marked. An FBX, glTF, BVH or OBJ file shows its rest pose and its takes, as it has them.
pub fn contact_sheet(
    file: &Path,
    output: &Path,
    options: &SheetOptions,
    job: &mut Job,
) -> Result<()> {
    let options = polloi_preview::SheetOptions { clips: options.clips.clone(), size: options.size };
    if !file.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("toml")) {
        return polloi_preview::write_model(
            &polloi_io::model::read(file, job)?,
            &options,
            output,
            job,
        );
    }
    if !polloi_io::character::is_character(&polloi_io::settings::read(file)?) {
        let error = Place::file(file).error("this is not a character, so it has no clips to draw");
        return Err(error.help("to see a shot, `polloi simulate` it and preview the cache"));
    }
    polloi_preview::write_character(polloi_io::character::read(file, job)?.0, &options, output, job)
}
