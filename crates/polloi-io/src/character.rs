//! The character file, and the captures that it names.

use std::path::Path;

use glam::Vec3;
use polloi_job::{Job, Result};
use polloi_motion::capture::{ActionFindings, Fault, Findings, Overrides, to_action, to_clip};
use polloi_motion::{Action, Character, mannequin};
use polloi_shot::settings::{CharacterSettings, ClipSettings};
use polloi_shot::{Space, Up};

use crate::{bvh, settings};

/// What was found in a character's captures. Each list matches the start of the character's own.
#[derive(Default)]
pub struct Found {
    /// For its idles, walks and runs.
    pub clips: Vec<Findings>,
    /// For its actions.
    pub actions: Vec<ActionFindings>,
}

/// Reads a character, with what was found in each of its captures.
pub fn read(path: &Path, job: &mut Job) -> Result<(Character, Found)> {
    let own = CharacterSettings::from_table(&settings::read(path)?, Space::default())?;
    let mut character = mannequin::character();
    let (mut clips, mut actions, mut found) = (Vec::new(), Vec::new(), Found::default());
    for clip in &own.clip {
        let word = action_word(clip)?;
        let (file, place) = (settings::beside(path, &clip.file), clip.source.of("file"));
        let (capture, warnings) = bvh::read(&file).map_err(|error| error.at(place))?;
        warnings.iter().for_each(|warning| job.warn(warning));
        let (name, overrides) =
            (file.file_stem().unwrap_or_default().to_string_lossy(), overrides(clip));
        let error = |fault: Fault| {
            place.error(format!("in {}, {}", file.display(), fault.message)).help(fault.help)
        };
        let gait = Action::ALL.into_iter().find(|gait| word.as_deref() == Some(gait.name()));
        if let (Some(word), None) = (word, gait) {
            let made = to_action(&capture, &name, &word, &overrides, &character).map_err(error)?;
            actions.push(made.0);
            found.actions.push(made.1);
        } else {
            let made = to_clip(&capture, &name, gait, &overrides, &character).map_err(error)?;
            clips.push(made.0);
            found.clips.push(made.1);
        }
    }
    character.clips.retain(|built_in| clips.iter().all(|clip| clip.action != built_in.action));
    character.clips.splice(0..0, clips);
    character.actions.retain(|built_in| actions.iter().all(|clip| clip.action != built_in.action));
    character.actions.splice(0..0, actions);
    Ok((character, found))
}

/// A clip's `action` in lower case. It must be a word that a rule can spell.
fn action_word(clip: &ClipSettings) -> Result<Option<String>> {
    let Some(word) = &clip.action else { return Ok(None) };
    let is_word = word.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_word {
        return Ok(Some(word.to_ascii_lowercase()));
    }
    let error =
        clip.source.of("action").error(format!("`action` is {word:?}, which is not one word"));
    Err(error.help("start with a letter, and use letters, digits and `_`, as in `\"get_up\"`"))
}

fn overrides(clip: &ClipSettings) -> Overrides {
    Overrides {
        metres_a_unit: clip.units.map(|units| units.0 as f32),
        up: clip.up.map(|up| if up == Up::Y { Vec3::Y } else { Vec3::Z }),
        frames: clip.frames,
        cycle: clip.r#loop,
        speed: clip.speed.map(|speed| speed as f32),
        contacts: [clip.left_contact, clip.right_contact],
        joints: clip.joints.clone().unwrap_or_default().0,
        play: clip.play,
        blow: clip.blow,
    }
}
