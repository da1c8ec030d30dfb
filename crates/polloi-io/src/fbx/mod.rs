//! Reads FBX, and OBJ with its UVs and materials, through ufbx.

mod meshes;
mod nodes;
#[cfg(test)]
mod tests;

use std::path::Path;

use glam::{DAffine3, DVec3, Vec3};
use polloi_job::{Error, Place, Result};
use polloi_motion::model::Model;
use ufbx::{CoordinateAxis, ErrorType, FileFormat, IndexErrorHandling, LoadOpts, Scene, SceneRoot};

use self::nodes::Tree;
use crate::model::parts::{self, Budget, EXPORT_AGAIN};
use crate::{file, obj, paths, text};

/// The most bytes that ufbx may allocate, for its work and again for its result.
const MOST_MEMORY: usize = 1 << 31;

pub fn read(path: &Path, warnings: &mut Vec<Error>) -> Result<Model> {
    let options = LoadOpts {
        file_format: FileFormat::Fbx,
        index_error_handling: IndexErrorHandling::AbortLoading,
        ..LoadOpts::default()
    };
    let mut bytes = file::read_plain(path)?;
    if !bytes.starts_with(b"Kaydara FBX Binary") {
        bytes = text::decode(&bytes).into_owned().into_bytes();
    }
    let scene = load(&bytes, options, path)?;
    if is_cut_short(&bytes, &scene) {
        return Err(Place::file(path).error("the file is cut short").help(EXPORT_AGAIN));
    }
    let up = match scene.settings.axes.up {
        CoordinateAxis::PositiveX => Some(Vec3::X),
        CoordinateAxis::NegativeX => Some(Vec3::NEG_X),
        CoordinateAxis::PositiveY => Some(Vec3::Y),
        CoordinateAxis::NegativeY => Some(Vec3::NEG_Y),
        CoordinateAxis::PositiveZ => Some(Vec3::Z),
        CoordinateAxis::NegativeZ => Some(Vec3::NEG_Z),
        CoordinateAxis::Unknown => None,
    };
    let metres = Some(scene.settings.unit_meters).filter(|own| (1e-9..1e9).contains(own));
    Ok(Model { up, metres, ..convert(&scene, path, warnings)? })
}

pub fn read_obj(path: &Path, warnings: &mut Vec<Error>) -> Result<Model> {
    // Parsing it here names the line of a fault, which ufbx does not.
    let standard = |text: &str| obj::parse(text, &Place::file(path)).map(|_| obj::standard(text));
    let text = text::with_numbers(path, standard)?;
    let named = text.lines().find_map(|line| line.strip_prefix("mtllib"));
    let named = named.map(|name| name.trim().trim_matches('"'));
    let beside = named.into_iter().filter(|name| !parts::is_remote(name));
    let beside = beside.chain(named.map(parts::file_name)).map(|name| paths::find(path, name));
    let mut libraries = beside.chain([path.with_extension("mtl")]);
    let library = libraries.find_map(|own| file::read_plain(&own).ok()).unwrap_or_default();
    if let Some(name) = named.filter(|_| library.is_empty()) {
        let missing = format!("cannot find `{name}`, so the materials are grey");
        warnings.push(Place::file(path).error(missing).help("put it beside this file"));
    }
    let options = LoadOpts {
        file_format: FileFormat::Obj,
        // Some faces may have UVs and others none. The indices of points have been checked.
        index_error_handling: IndexErrorHandling::NoIndex,
        obj_mtl_data: standard_library(&text::decode(&library)).into_bytes().into(),
        ..LoadOpts::default()
    };
    let scene = load(text.as_bytes(), options, path)?;
    convert(&scene, path, warnings)
}

/// The statements of a `.mtl` file that are read, as the format spells them.
fn standard_library(text: &str) -> String {
    let standard = |line: &str| {
        let (keyword, rest) = line.trim().split_once(char::is_whitespace)?;
        let mut known = ["newmtl", "Kd", "map_Kd"].into_iter();
        Some(match known.find(|own| own.eq_ignore_ascii_case(keyword))? {
            "Kd" => format!("Kd {}\n", rest.replace(',', ".")),
            keyword => format!("{keyword} {}\n", rest.trim().trim_matches('"')),
        })
    };
    text.lines().filter_map(standard).collect()
}

fn load(bytes: &[u8], mut options: LoadOpts, path: &Path) -> Result<SceneRoot> {
    options.temp_allocator.memory_limit = MOST_MEMORY;
    options.result_allocator.memory_limit = MOST_MEMORY;
    options.node_depth_limit = parts::DEEPEST as u32;
    options.use_blender_pbr_material = true;
    ufbx::load_memory(bytes, options).map_err(|cause| {
        let (message, help) = match cause.type_ {
            ErrorType::EmptyFile | ErrorType::TruncatedFile => {
                ("the file is cut short".into(), EXPORT_AGAIN)
            }
            ErrorType::MemoryLimit => {
                ("the file needs more than 2 GB to read".into(), "export less in each file")
            }
            ErrorType::NodeDepthLimit => (parts::too_deep(), parts::FLATTEN),
            _ => (
                format!(
                    "the file is damaged, or is not what its suffix says: {}",
                    cause.description
                ),
                EXPORT_AGAIN,
            ),
        };
        Place::file(path).error(message).help(help)
    })
}

/// ufbx takes a text file that stops anywhere, and any file that stops between two sections.
fn is_cut_short(bytes: &[u8], scene: &Scene) -> bool {
    let mut lines = bytes.rsplit(|byte| b"\r\n\0".contains(byte)).map(<[u8]>::trim_ascii);
    let last = lines.find(|line| !line.is_empty() && !line.starts_with(b";")).unwrap_or_default();
    (scene.metadata.ascii && !last.ends_with(b"}"))
        || (scene.nodes.len() > 1 && scene.connections_src.is_empty())
}

fn convert(scene: &Scene, path: &Path, warnings: &mut Vec<Error>) -> Result<Model> {
    let placed = |error: Error| error.at(&Place::file(path));
    let (tree, mut budget) = (Tree::new(scene), Budget::default());
    let mut model = Model { nodes: tree.nodes(), ..Model::default() };
    parts::check_hierarchy(&model.nodes).map_err(placed)?;
    model.paints = meshes::paints(scene, path, warnings);
    meshes::add(&mut model, &tree, &mut budget).map_err(placed)?;
    warnings.extend(meshes::unplayed(&model, &tree, path));
    for stack in &scene.anim_stacks {
        let take = tree.take(stack, scene.settings.frames_per_second, &mut budget);
        model.takes.extend(take.map_err(placed)?);
    }
    Ok(model)
}

fn vector(own: ufbx::Vec3) -> DVec3 {
    DVec3::new(own.x, own.y, own.z)
}

fn matrix(own: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        own.m00, own.m10, own.m20, own.m01, own.m11, own.m21, own.m02, own.m12, own.m22, own.m03,
        own.m13, own.m23,
    ])
}
