//! What the readers of several formats make in the same way, and the limits on it.

use std::collections::HashSet;
use std::path::Path;

use glam::{DAffine3, Vec3};
use polloi_job::{Error, Place, Result};
use polloi_motion::model::{Node, Paint, Texture, Transform};

use crate::file;
use crate::paths::in_any_case;

pub const EXPORT_AGAIN: &str = "export or copy the file again";
/// The most transforms in all the takes of a file: 1.3 GB.
pub const MOST_TRANSFORMS: usize = 1 << 25;
/// The most triangles, and the most points, in all the meshes of a file.
pub const MOST_TRIANGLES: usize = 1 << 23;
/// The most nodes in a file.
pub const MOST_NODES: usize = 100_000;
/// The most nodes in a chain of parents.
pub const DEEPEST: usize = 1000;
pub const FLATTEN: &str = "export only the rig, with fewer levels";

pub fn too_deep() -> String {
    format!("the hierarchy is deeper than the limit of {DEEPEST}")
}

/// Refuses too many nodes, or too many levels. Each comes after its parent.
pub fn check_hierarchy(nodes: &[Node]) -> Result<()> {
    if nodes.len() > MOST_NODES {
        let message = format!("the file has more than the limit of {MOST_NODES} nodes");
        return Err(Error::new(message).help("export only the rig"));
    }
    let mut depths = Vec::with_capacity(nodes.len());
    nodes.iter().for_each(|node| depths.push(1 + node.parent.map_or(0, |parent| depths[parent])));
    if depths.into_iter().any(|depth: usize| depth > DEEPEST) {
        return Err(Error::new(too_deep()).help(FLATTEN));
    }
    Ok(())
}

/// How much of a file's allowance is used. A small file can ask for any number of frames, or for
/// any number of copies of a mesh.
#[derive(Default)]
pub struct Budget {
    transforms: f64,
    triangles: usize,
}

impl Budget {
    pub fn take(&mut self, name: &str, frames: f64, nodes: usize) -> Result<usize> {
        self.transforms += frames * nodes.max(1) as f64;
        if (0.0..=MOST_TRANSFORMS as f64).contains(&self.transforms) {
            return Ok(frames as usize);
        }
        Err(Error::new(format!(
            "the take `{name}` has {frames:.0} frames of {nodes} nodes, and the limit on frames \
             times nodes in one file is {MOST_TRANSFORMS}"
        ))
        .help("export a shorter range, or fewer takes in each file"))
    }

    pub fn mesh(&mut self, name: &str, triangles: usize, points: usize) -> Result<()> {
        self.triangles = self.triangles.saturating_add(triangles.max(points));
        if self.triangles <= MOST_TRIANGLES {
            return Ok(());
        }
        let limit = format!("the limit of {MOST_TRIANGLES} triangles or points");
        Err(Error::new(format!("the mesh `{name}` takes the file over {limit}"))
            .help("export a lighter version for crowds"))
    }
}

/// The names, with `_2`, `_3` and so on after any that is already taken.
pub fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let names: Vec<String> = names.collect();
    let (given, mut taken): (HashSet<&String>, _) = (names.iter().collect(), HashSet::new());
    let mut counts = std::collections::HashMap::new();
    let free = |name: &String| {
        let count = counts.entry(name.clone()).or_insert(1_usize);
        let mut own = name.clone();
        while (*count > 1 && given.contains(&own)) || !taken.insert(own.clone()) {
            *count += 1;
            own = format!("{name}_{count}");
        }
        own
    };
    names.iter().map(free).collect()
}

/// A point's four strongest influences, strongest first. Their weights sum to 1, or to 0.
pub fn strongest(influences: &mut Vec<(u16, f32)>) -> [(u16, f32); 4] {
    influences.retain(|(_, weight)| *weight > 0.0 || weight.is_nan());
    influences.sort_by_key(|(bind, _)| *bind);
    influences.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
        next.0 == kept.0
    });
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let sum: f32 = influences.iter().take(4).map(|(_, weight)| weight).sum();
    std::array::from_fn(|at| influences.get(at).map_or((0, 0.0), |own| (own.0, own.1 / sum)))
}

/// The nearest transform to a matrix: any shear is lost.
pub fn decompose(matrix: DAffine3) -> Transform {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = Some(rotation.normalize().as_quat()).filter(|own| own.is_finite());
    // A matrix that flattens everything has no rotation to find.
    let rotation = rotation.unwrap_or_default();
    Transform { translation: translation.as_vec3(), rotation, scale: scale.as_vec3() }
}

/// The index of the material for triangles that have none, which is added when first needed.
pub fn plain_paint(paints: &mut Vec<Paint>) -> u32 {
    let plain = Paint { name: "default".into(), color: Vec3::splat(0.5), texture: None };
    let index = paints.iter().rposition(|paint| *paint == plain).unwrap_or_else(|| {
        paints.push(plain);
        paints.len() - 1
    });
    index as u32
}

/// What follows the last separator of a path from any system.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// Whether a path names a network address, or a share that Windows would connect to.
pub fn is_remote(path: &str) -> bool {
    path.contains("://") || path.replace('\\', "/").starts_with("//")
}

/// The picture that `model` names by any of `written`. Those are often paths on another machine,
/// so it is also looked for by name, in the folders that tools put textures in.
pub fn texture(model: &Path, written: &[&str], warnings: &mut Vec<Error>) -> Texture {
    let folder = model.parent().unwrap_or(Path::new(""));
    let first = written.iter().copied().find(|path| !path.is_empty()).unwrap_or_default();
    let name = file_name(first);
    let local = written.iter().filter(|path| !is_remote(path));
    let exact = local.map(|path| folder.join(path.replace('\\', "/")));
    let usual = ["", "textures", "Textures", "sourceimages", "../textures", "../sourceimages"];
    let usual = usual.iter().map(|own| folder.join(own)).chain([model.with_extension("fbm")]);
    let mapped = written.iter().filter_map(|path| crate::path_map::mapped(path));
    let paths = mapped.chain(exact).chain(usual.map(|own| own.join(name)));
    let read = |path: std::path::PathBuf| {
        let set = crate::udim::read(&path).or_else(|| crate::udim::read_around(&path));
        set.map(|set| set.bytes).or_else(|| file::read_plain(&path).ok())
    };
    let bytes = paths.map(in_any_case).find_map(read).unwrap_or_else(|| {
        let missing =
            format!("cannot find the texture `{first}`, so its material is a plain colour");
        warnings.push(Place::file(model).error(missing).help("put the picture beside this file"));
        Vec::new()
    });
    Texture { name: name.into(), bytes }
}

/// The kind of a PNG or JPEG, which are the pictures that glTF can hold.
pub fn media_type(picture: &[u8]) -> Option<&'static str> {
    match picture {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, ..] => Some("image/jpeg"),
        _ => None,
    }
}

/// A name with the suffix that a picture's first bytes call for.
pub fn picture_name(name: &str, bytes: &[u8]) -> String {
    let suffixes: &[&str] = match media_type(bytes) {
        Some("image/png") => &[".png"],
        Some(_) => &[".jpg", ".jpeg"],
        None => return name.into(),
    };
    let has_one = suffixes.iter().any(|suffix| name.to_lowercase().ends_with(suffix));
    format!("{name}{}", if has_one { "" } else { suffixes[0] })
}
