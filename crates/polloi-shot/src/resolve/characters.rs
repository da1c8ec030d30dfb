//! Reads each character that a shot names once.

use polloi_job::Result;
use polloi_motion::{Character, mannequin};

use super::Assets;
use crate::settings::Source;

#[derive(Default)]
pub(super) struct Characters {
    /// Empty for the mannequin.
    files: Vec<String>,
    pub all: Vec<Character>,
}

impl Characters {
    /// The index of the character in a file, or of the mannequin for an empty name.
    pub fn read(&mut self, file: &str, source: &Source, assets: &mut dyn Assets) -> Result<usize> {
        if let Some(index) = self.files.iter().position(|own| own == file) {
            return Ok(index);
        }
        self.all.push(match file {
            "" => mannequin::character(),
            _ => assets.character(file).map_err(|error| error.at(source.of("character")))?,
        });
        self.files.push(file.into());
        Ok(self.files.len() - 1)
    }
}
