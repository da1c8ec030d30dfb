//! Finds the files of a UDIM set.

use std::ops::Range;
use std::path::{Path, PathBuf};

use polloi_job::{Error, Place};
use polloi_motion::model::{Model, Texture};
use polloi_motion::udim::{FIRST_TILE, UDIM, tile_at};

use crate::file::read_plain;

/// Where `<UDIM>` is in a name, in any case.
pub fn token(name: &str) -> Option<Range<usize>> {
    name.to_ascii_uppercase().find(UDIM).map(|start| start..start + UDIM.len())
}

/// The number of the tile that four digits name.
fn tile(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|&number| digits.len() == 4 && number >= FIRST_TILE)
}

/// Where the number is in a name such as `skin.1001.png`. Exporters name a set by one of its tiles.
fn number(name: &str) -> Option<Range<usize>> {
    let stem = name.rsplit_once('.')?.0;
    let digits = stem.rsplit_once(['.', '_'])?.1;
    tile(digits).filter(|&own| own <= 1100).map(|_| stem.len() - 4..stem.len())
}

/// The files whose names have a tile's number at `place`, in order.
fn siblings(path: &Path, place: impl Fn(&str) -> Option<Range<usize>>) -> Vec<(u32, PathBuf)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(place) = place(&name) else { return Vec::new() };
    let folder = path.parent().filter(|own| !own.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let numbered = |entry: std::fs::DirEntry| {
        let own = entry.file_name().into_string().ok()?;
        let digits = own.strip_prefix(&name[..place.start])?.strip_suffix(&name[place.end..])?;
        Some((tile(digits)?, entry.path()))
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<(u32, PathBuf)> = entries.filter_map(numbered).collect();
    found.sort();
    found
}

/// Whether a file exists, or any tile does if its name has `<UDIM>`.
pub fn exists(path: &Path) -> bool {
    path.is_file() || !siblings(path, token).is_empty()
}

/// The set that a path with `<UDIM>` in its name means, unless none of it can be read.
pub fn read(path: &Path) -> Option<Texture> {
    gather(path, siblings(path, token))
}

/// The set that a file may be a tile of, under that file's name until [`settle`].
pub(crate) fn read_around(path: &Path) -> Option<Texture> {
    gather(path, Some(siblings(path, number)).filter(|tiles| tiles.len() > 1)?)
}

fn gather(path: &Path, files: Vec<(u32, PathBuf)>) -> Option<Texture> {
    let tiles = files.iter().filter_map(|(tile, file)| Some((*tile, read_plain(file).ok()?)));
    let name = path.file_name()?.to_string_lossy().into_owned();
    Some(Texture::tiled(name, &Vec::from_iter(tiles))).filter(Texture::is_tiled)
}

/// Lets the UVs say whether numbered files are tiles, or only pictures with like names, and warns of
/// tiles that the UVs need and a set lacks.
pub(crate) fn settle(model: &mut Model, file: &Place, warnings: &mut Vec<Error>) {
    for (index, paint) in model.paints.iter_mut().enumerate() {
        let Some(texture) = paint.texture.as_mut().filter(|own| own.is_tiled()) else { continue };
        let mut used = std::collections::BTreeSet::new();
        for mesh in model.meshes.iter().filter(|mesh| !mesh.uvs.is_empty()) {
            let own =
                mesh.triangles.iter().zip(&mesh.paints).filter(|own| *own.1 as usize == index);
            let middle =
                |corners: &[u32; 3]| corners.iter().map(|&at| mesh.uvs[at as usize] / 3.0).sum();
            used.extend(own.map(|(corners, _)| tile_at(middle(corners))));
        }
        let files = texture.files();
        let has = |tile: Option<u32>| files.iter().find(|own| own.0 == tile);
        let lacking: Vec<String> =
            used.iter().filter(|&&own| has(Some(own)).is_none()).map(u32::to_string).collect();
        match number(&texture.name) {
            Some(place) if used.iter().all(|&own| own == FIRST_TILE) => {
                let own = has(tile(&texture.name[place])).map(|own| own.1.to_vec());
                texture.bytes = own.unwrap_or_default();
                continue;
            }
            Some(place) => texture.name.replace_range(place, UDIM),
            None => {}
        }
        if !lacking.is_empty() {
            let message =
                format!("the texture `{}` lacks tile {}", texture.name, lacking.join(", "));
            warnings
                .push(file.error(message).help("put every tile that the UVs use in one folder"));
        }
    }
}
