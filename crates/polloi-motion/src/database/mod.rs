//! What is known of each clip: its group and tags, its speed, its contacts and its important frames.
//!
//! The scheme is that of section 4.2 of ETRI's paper on its crowd system. `docs/motion-library.md`
//! describes what is detected.

mod describe;
mod important;
mod mirror;
pub mod notation;
mod passing;
mod poses;
mod tags;
#[cfg(test)]
mod tests;
mod timing;

use serde::{Deserialize, Serialize};

pub use describe::{Given, describe};
pub use mirror::mirror;
pub use timing::Timing;

use crate::Character;

/// One clip's entry in the database.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// One word in lower case. It is empty until the clip has been described.
    pub group: String,
    /// Words in lower case.
    pub tags: Vec<String>,
    /// How fast its performer travels, or 0.
    pub speed: f32,
    /// Where each foot lands and lifts. In a loop a contact can span the end, and so lift first.
    pub contacts: [Vec<[Mark; 2]>; 2],
    /// The frames that a bake prefers, in order.
    pub important: Vec<Mark>,
    /// Whether it is another clip with left and right swapped.
    pub is_mirrored: bool,
}

/// One frame of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The frame of its file, from 0. A built-in clip has 30 a second.
    pub frame: u32,
    /// How far through the clip that plays, from 0 to 1.
    pub part: f32,
}

/// Any one of a character's clips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipId {
    /// An index into [`Character::clips`].
    Gait(usize),
    /// An index into [`Character::actions`].
    Action(usize),
}

/// What clips of both kinds have.
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    /// Which it is.
    pub id: ClipId,
    /// For people to know it by.
    pub name: &'a str,
    /// What it is for.
    pub action: &'a str,
    /// In seconds.
    pub duration: f32,
    /// Whether its end leads back to its start.
    pub loops: bool,
    /// How far through it a blow lands.
    pub blow: Option<f32>,
    /// The rest.
    pub entry: &'a Entry,
}

impl Entry {
    /// Whether a foot is on the ground, `part` of the way through the clip.
    pub fn is_planted(&self, side: usize, part: f32) -> bool {
        self.contacts[side].iter().any(|[lands, lifts]| match lands.part <= lifts.part {
            true => (lands.part..=lifts.part).contains(&part),
            false => part >= lands.part || part <= lifts.part,
        })
    }

    pub(crate) fn is_sound(&self) -> bool {
        let mut marks = self.contacts.iter().flatten().flatten().chain(&self.important);
        self.speed.is_finite() && marks.all(|mark| (0.0..=1.0).contains(&mark.part))
    }
}

impl Character {
    /// Its idles, walks and runs, and then its actions.
    pub fn listings(&self) -> impl Iterator<Item = Listing<'_>> {
        let gaits = self.clips.iter().enumerate().map(|(index, clip)| Listing {
            id: ClipId::Gait(index),
            name: &clip.name,
            action: clip.action.name(),
            duration: clip.duration,
            loops: true,
            blow: None,
            entry: &clip.entry,
        });
        gaits.chain(self.actions.iter().enumerate().map(|(index, clip)| Listing {
            id: ClipId::Action(index),
            name: &clip.name,
            action: &clip.action,
            duration: clip.duration,
            loops: clip.play == crate::Play::Loop,
            blow: clip.blow.map(|time| time / clip.duration),
            entry: &clip.entry,
        }))
    }

    fn entry_mut(&mut self, id: ClipId) -> &mut Entry {
        match id {
            ClipId::Gait(index) => &mut self.clips[index].entry,
            ClipId::Action(index) => &mut self.actions[index].entry,
        }
    }
}

/// Whether a rule can spell this as the name of an action, a group or a tag.
pub fn is_word(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}
