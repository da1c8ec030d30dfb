//! Textures that are a picture for each square of UV space.
//!
//! The bytes of one are [`MARK`], and then each tile's number, its length and its file. Both
//! numbers are 32 bits, lowest first.

use glam::Vec2;

use crate::model::Texture;

/// What stands for a tile's number in the name of a set.
pub const UDIM: &str = "<UDIM>";
/// The tile of UVs from 0 to 1.
pub const FIRST_TILE: u32 = 1001;
const MARK: &[u8] = b"UDIM";

/// The number of the tile that has a UV. A row has ten.
pub fn tile_at(uv: Vec2) -> u32 {
    FIRST_TILE + (uv.x as u32).min(9) + 10 * (uv.y as u32).min(899)
}

impl Texture {
    /// A set of tiles, each a file after its number. With none it counts as not found.
    pub fn tiled(name: String, tiles: &[(u32, Vec<u8>)]) -> Self {
        let mut bytes = if tiles.is_empty() { Vec::new() } else { MARK.to_vec() };
        for (number, file) in tiles {
            bytes.extend([*number, file.len() as u32].map(u32::to_le_bytes).as_flattened());
            bytes.extend(file);
        }
        Self { name, bytes }
    }

    /// Whether it is a set of tiles.
    pub fn is_tiled(&self) -> bool {
        self.bytes.starts_with(MARK)
    }

    /// Each file after its tile's number. A single picture has no number.
    pub fn files(&self) -> Vec<(Option<u32>, &[u8])> {
        let Some(mut rest) = self.bytes.strip_prefix(MARK) else {
            return vec![(None, &self.bytes)];
        };
        let next = || {
            let mut number = || Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?));
            let (tile, length) = (number()?, number()?);
            Some((Some(tile), rest.split_off(..length as usize)?))
        };
        std::iter::from_fn(next).collect()
    }
}
