//! Reads each character that a shot names once.

use std::sync::LazyLock;

use polloi_job::Result;
use polloi_motion::{Character, mannequin, rigging};

use super::Assets;
use crate::settings::{ShotSettings, Source};
use crate::{FISH, Shot};

/// The mannequin, which is built once.
pub fn built_in_mannequin() -> &'static Character {
    static MANNEQUIN: LazyLock<Character> = LazyLock::new(mannequin::character);
    &MANNEQUIN
}

#[derive(Default)]
pub(super) struct Characters {
    /// Empty for the mannequin.
    files: Vec<String>,
    /// None for the mannequin, which another thread may still be building.
    all: Vec<Option<Character>>,
}

impl Characters {
    /// The index of the character in a file, or of the mannequin for an empty name.
    pub fn read(&mut self, file: &str, source: &Source, assets: &mut dyn Assets) -> Result<usize> {
        if let Some(index) = self.files.iter().position(|own| own == file) {
            return Ok(index);
        }
        self.all.push(match file {
            "" => None,
            FISH => Some(rigging::fish()),
            _ => Some(assets.character(file).map_err(|error| error.at(source.of("character")))?),
        });
        self.files.push(file.into());
        Ok(self.files.len() - 1)
    }

    pub fn finish(self) -> Vec<Character> {
        let or_mannequin = |own: Option<_>| own.unwrap_or_else(|| built_in_mannequin().clone());
        self.all.into_iter().map(or_mannequin).collect()
    }
}

/// Warns of each placement whose colour has nothing to tint.
pub(super) fn check_tints(settings: &ShotSettings, shot: &Shot, assets: &mut dyn Assets) {
    for (own, placement) in settings.placement.iter().zip(&shot.placements) {
        let kind = &shot.agent_types[placement.agent_type];
        if own.color.is_some() && shot.characters[kind.character].wardrobe.tinted.is_none() {
            let unseen = format!("no part of a `{}` takes this `color`", kind.name);
            let help =
                "in its character file, name a material as `tint`, or meshes as `tint_pieces`";
            assets.warn(own.source.of("color").error(unseen).help(help));
        }
    }
}
