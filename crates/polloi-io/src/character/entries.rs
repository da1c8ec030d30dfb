//! What a `[[clip]]` says for the motion database.

use polloi_job::{Place, Result};
use polloi_motion::Character;
use polloi_motion::capture::{Fault, Findings, Overrides};
use polloi_motion::database::{self, ClipId, Given, Timing, notation};
use polloi_shot::settings::ClipSettings;

/// What is said of one clip.
#[derive(Clone, Default)]
pub(super) struct Said {
    given: Given,
    /// The action that its notation stands for.
    pub action: Option<String>,
    mirror: Option<bool>,
    /// Where its frames were written, and what they count from there.
    frames: Option<(Place, usize)>,
}

/// What was said of every clip so far.
#[derive(Default)]
pub(super) struct Entries {
    given: Vec<(ClipId, Given)>,
    mirrors: Vec<(ClipId, bool)>,
}

/// The setting `key` in lower case. It must be a word that a rule can spell.
pub(super) fn word(clip: &ClipSettings, key: &str, text: &str) -> Result<String> {
    if database::is_word(text) {
        return Ok(text.to_ascii_lowercase());
    }
    let verb = if key == "tags" { "has" } else { "is" };
    let error =
        clip.source.of(key).error(format!("`{key}` {verb} {text:?}, which is not one word"));
    Err(error.help("start with a letter, and use letters, digits and `_`, as in `\"get_up\"`"))
}

impl Said {
    /// The clip's own keys overrule its notation.
    pub fn of(clip: &ClipSettings) -> Result<Self> {
        let (mut said, place) =
            (Self { mirror: clip.mirror, ..Self::default() }, clip.source.of("notation"));
        if let Some(text) = &clip.notation {
            said.given = notation::read(text).map_err(|slip| {
                let [before, own] =
                    [0..slip.span.start, slip.span].map(|span| text[span].chars().count());
                place.error(slip.message).quote(text, before, own).help(slip.help)
            })?;
            (said.action, said.frames) =
                (said.given.action().map(Into::into), Some((place.clone(), 1)));
        }
        let given = &mut said.given;
        if let Some(group) = &clip.group {
            given.group = Some(word(clip, "group", group)?);
        }
        for tag in &clip.tags {
            given.tags.push(word(clip, "tags", tag)?);
        }
        if let Some(frames) = &clip.important_frames {
            given.important = Some(frames.clone());
            said.frames = Some((clip.source.of("important_frames").clone(), 0));
        }
        given.speed = given.speed.filter(|_| clip.speed.is_none());
        for (contacts, own) in
            given.contacts.iter_mut().zip([clip.left_contact, clip.right_contact])
        {
            contacts.take_if(|_| own.is_some());
        }
        Ok(said)
    }

    /// The overrides of a walk or a run. Its loop is from one landing of a foot to the next.
    pub fn for_gait(&self, overrides: &Overrides) -> Overrides {
        let Given { contacts, speed, .. } = &self.given;
        let cycle = contacts.iter().flatten().find_map(|own| Some([own[0][0], own.get(1)?[0]]));
        Overrides {
            speed: overrides.speed.or(*speed),
            cycle: overrides.cycle.or(cycle),
            contacts: [0, 1]
                .map(|side| overrides.contacts[side].or(contacts[side].as_ref().map(|own| own[0]))),
            ..overrides.clone()
        }
    }

    fn check(&self, given: &Given, frame_count: usize) -> std::result::Result<(), Fault> {
        let Some((place, base)) = &self.frames else { return Ok(()) };
        let placed = |fault: Fault| Fault { help: format!("{}, at {place}", fault.help), ..fault };
        given.check(frame_count, *base).map_err(placed)
    }
}

impl Entries {
    /// Notes a clip that was made from a file of `frame_count` frames.
    pub fn add(
        &mut self,
        id: ClipId,
        said: &Said,
        timing: Timing,
        frame_count: usize,
        gait: Option<&Findings>,
    ) -> std::result::Result<(), Fault> {
        let mut given = Given { timing: Some(timing), ..said.given.clone() };
        said.check(&given, frame_count)?;
        if let Some(found) = gait {
            given.speed = Some(found.speed);
            for (contacts, found) in given.contacts.iter_mut().zip(found.contacts) {
                *contacts = contacts.take().or(found.map(|own| vec![own]));
            }
        }
        self.given.push((id, given));
        self.mirrors.extend(said.mirror.map(|mirror| (id, mirror)));
        Ok(())
    }

    /// Describes every clip, and mirrors those that ask for it, or by default `all`.
    pub fn apply(&self, character: &mut Character, all: bool) {
        database::describe(character, &self.given);
        database::mirror(character, |id| {
            self.mirrors.iter().find(|own| own.0 == id).map_or(all, |own| own.1)
        });
    }
}
