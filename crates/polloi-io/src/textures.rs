//! The pictures of a bake, as files in a folder beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use polloi_crowd::{Finish, Worn};
use polloi_job::{Output, Result};
use polloi_motion::udim::UDIM;
use polloi_shot::Shot;

use crate::writing::identifiers;

/// Where a bake's pictures are.
#[derive(Default)]
pub struct Textures {
    /// What [`Self::path`] starts with.
    pub folder: PathBuf,
    /// By character and texture.
    names: BTreeMap<(usize, usize), String>,
}

impl Textures {
    /// Writes those that are worn. For `shots/near.ma` they go in `shots/near_textures`, and
    /// [`Self::folder`] is `near_textures`. A name does not depend on who is baked.
    pub fn write(shot: &Shot, worn: &Worn, beside: &Path) -> Result<Self> {
        let stem = beside.file_stem().unwrap_or_default().to_string_lossy();
        // USD reads `@` and `[` in an asset's path as syntax, and Maya `<`, `#` and `$`.
        let is_plain = |letter: char| letter.is_alphanumeric() || "-.".contains(letter);
        let folder = PathBuf::from(stem.replace(|letter| !is_plain(letter), "_") + "_textures");
        let mut all = Vec::new();
        for (character, own) in shot.characters.iter().enumerate() {
            for (index, texture) in own.wardrobe.textures.iter().enumerate() {
                // Lower case, since some file systems tell no two cases apart.
                let name = texture.name.to_lowercase().replace("<udim>", "").replace("..", ".");
                let (stem, suffix) = name.rsplit_once('.').unwrap_or((&name, "png"));
                let suffix = suffix.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
                all.push(((character, index), stem.to_owned(), suffix, texture));
            }
        }
        let (stems, mut names) = (identifiers(all.iter().map(|own| &*own.1)), BTreeMap::new());
        for ((key, _, suffix, texture), stem) in all.iter().zip(stems) {
            if worn.finishes.iter().any(|own| (own.character, own.texture) == (key.0, Some(key.1)))
            {
                let name = match texture.is_tiled() {
                    true => format!("{stem}.{UDIM}.{suffix}"),
                    false => format!("{stem}.{suffix}"),
                };
                for (tile, bytes) in texture.files() {
                    let own = name.replace(UDIM, &tile.unwrap_or_default().to_string());
                    Output::save(&beside.with_file_name(&folder).join(own), bytes)?;
                }
                names.insert(*key, name);
            }
        }
        Ok(Self { folder, names })
    }

    /// The file of a finish's picture, with forward slashes. That of a set has `<UDIM>`.
    pub fn path(&self, finish: &Finish) -> Option<String> {
        self.file(finish.character, finish.texture?)
    }

    /// The same for one of a character's textures.
    pub fn file(&self, character: usize, texture: usize) -> Option<String> {
        let name = self.names.get(&(character, texture))?;
        Some(format!("{}/{name}", self.folder.to_string_lossy().replace('\\', "/")))
    }
}
