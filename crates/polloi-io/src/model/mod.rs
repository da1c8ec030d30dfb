//! Reads a rig, a mesh or an animation from any format into a [`Model`].

mod deformers;
pub(crate) mod parts;
#[cfg(test)]
pub(crate) mod tests;

use std::path::Path;

use polloi_job::{Error, Job, Place, Result, nearest};
use polloi_motion::model::{Model, Take, Transform};

pub use self::deformers::Deformer;
use crate::{bvh, fbx, gltf};

/// The suffixes of the files that [`read`] takes.
pub const SUFFIXES: [&str; 5] = ["bvh", "fbx", "glb", "gltf", "obj"];

/// Reads a file by its suffix. The model has at least one node, its indices are in range and its
/// numbers are finite. Each take has at least one frame, and a name of its own.
pub fn read(path: &Path, job: &mut Job) -> Result<Model> {
    let mut warnings = Vec::new();
    let model = load(path, &mut warnings, job)?;
    warnings.iter().for_each(|warning| job.warn(warning));
    Ok(model)
}

/// As [`read`], for a file whose meshes are not used, and so are not warned about.
pub(crate) fn read_for_takes(path: &Path, job: &mut Job) -> Result<Model> {
    load(path, &mut Vec::new(), job)
}

fn load(path: &Path, mesh_warnings: &mut Vec<Error>, job: &mut Job) -> Result<Model> {
    let suffix = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let file = Place::file(path);
    let mut model = match suffix.as_str() {
        "bvh" => bvh::read(path, job),
        "fbx" => fbx::read(path, mesh_warnings),
        "glb" | "gltf" => gltf::read(path, mesh_warnings),
        "obj" => fbx::read_obj(path, mesh_warnings),
        _ => Err(file
            .error("this is not a kind of file that holds a rig, a mesh or a clip")
            .help(format!("export it as one of .{}", SUFFIXES.join(", .")))),
    }?;
    if model.nodes.is_empty() {
        return Err(file
            .error("the file has no joints or meshes")
            .help("select the rig, and export it again"));
    }
    if let Some(what) = not_finite(&model) {
        return Err(file
            .error(format!("{what} has a number that is not finite"))
            .help("mend it where the file was made, and export it again"));
    }
    if let Some(node) = model.nodes.iter().find(|node| node.name.contains('\u{fffd}')) {
        let message = format!("the name `{}` has lost a letter that is not UTF-8", node.name);
        job.warn(&file.error(message).help("save the file with the encoding UTF-8"));
    }
    crate::udim::settle(&mut model, &file, mesh_warnings);
    let names = parts::distinct(model.takes.iter().map(|take| take.name.clone()));
    std::iter::zip(&mut model.takes, names).for_each(|(take, name)| take.name = name);
    Ok(model)
}

/// The take with this name. Case, and any `Armature|` before a name, need only be given where they
/// tell takes apart. The error lists the takes, and has no place yet.
pub fn find_take<'a>(model: &'a Model, name: &str) -> Result<&'a Take> {
    let is_like = |take: &&Take| {
        let last = take.name.rsplit('|').next().unwrap_or_default();
        take.name.eq_ignore_ascii_case(name) || last.eq_ignore_ascii_case(name)
    };
    let mut alike = model.takes.iter().filter(is_like);
    let only = alike.next().filter(|_| alike.next().is_none());
    model.takes.iter().find(|take| take.name == name).or(only).ok_or_else(|| {
        let names: Vec<&str> = model.takes.iter().map(|take| take.name.as_str()).collect();
        let guess = nearest(name, &names).map(|meant| format!("did you mean `{meant}`? "));
        Error::new(format!("the file has no take `{name}`")).help(match names[..] {
            [] => "it has no animation: export it again with some".into(),
            _ => format!("{}its takes are `{}`", guess.unwrap_or_default(), names.join("`, `")),
        })
    })
}

/// The first thing with a NaN or an infinity in it.
fn not_finite(model: &Model) -> Option<String> {
    let is_bad = |own: &Transform| {
        !(own.translation.is_finite() && own.rotation.is_finite() && own.scale.is_finite())
    };
    let mut placed = std::iter::zip(&model.nodes, model.at_rest());
    if let Some((node, _)) = placed.find(|(node, world)| is_bad(&node.rest) || !world.is_finite()) {
        return Some(format!("the node `{}`", node.name));
    }
    for take in &model.takes {
        if let Some(at) = take.locals.iter().position(is_bad) {
            let (frame, node) = (at / model.nodes.len(), &model.nodes[at % model.nodes.len()]);
            return Some(format!("`{}` on frame {frame} of the take `{}`", node.name, take.name));
        }
    }
    let mesh = model.meshes.iter().find(|mesh| {
        mesh.points.iter().any(|point| !point.is_finite())
            || mesh.uvs.iter().any(|uv| !uv.is_finite())
            || mesh.binds.iter().any(|(_, bind)| !bind.is_finite())
            || mesh.influences.iter().flatten().any(|(_, weight)| !weight.is_finite())
    });
    let paint = model.paints.iter().find(|paint| !paint.color.is_finite());
    mesh.map(|mesh| format!("the mesh `{}`", mesh.name))
        .or(paint.map(|paint| format!("the material `{}`", paint.name)))
}
