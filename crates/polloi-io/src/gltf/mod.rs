//! Reads glTF 2.0, as `.gltf` or `.glb`.

mod buffers;
mod document;
mod meshes;
mod takes;
#[cfg(test)]
mod tests;

use std::path::Path;

use glam::{DAffine3, DMat4, Quat, Vec3, Vec4};
use polloi_job::{Error, Place, Result};
use polloi_motion::model::{Model, Node, Transform};

use self::buffers::Buffers;
use self::document::Document;
use crate::model::Deformer;
use crate::model::parts::{self, Budget, EXPORT_AGAIN};

/// Required extensions that start with one of these are read, or change nothing that is.
const HARMLESS: [&str; 6] = [
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "KHR_animation_pointer",
];

pub fn read(path: &Path, warnings: &mut Vec<Error>) -> Result<Model> {
    let bytes = crate::file::read_plain(path)?;
    parse(&bytes, path, warnings).map_err(|error| error.at(&Place::file(path)))
}

fn corrupt(message: String) -> Error {
    Error::new(message).help(EXPORT_AGAIN)
}

/// What an index in the file refers to.
fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    let missing = || corrupt(format!("the file refers to {kind} {index}, and has {}", items.len()));
    items.get(index).ok_or_else(missing)
}

fn name_or(name: Option<&String>, kind: &str, index: usize) -> String {
    name.filter(|name| !name.is_empty()).cloned().unwrap_or_else(|| format!("{kind}{index}"))
}

fn parse(bytes: &[u8], path: &Path, warnings: &mut Vec<Error>) -> Result<Model> {
    let (json, binary) = buffers::chunks(bytes)?;
    let document: Document = serde_json::from_str(&crate::text::decode(json))
        .map_err(|cause| Error::new(format!("this is not glTF 2.0: {cause}")).help(EXPORT_AGAIN))?;
    if !document.asset.version.starts_with('2') {
        return Err(
            Error::new("the file does not say that it is glTF 2").help("export it as glTF 2.0")
        );
    }
    let is_unread = |name: &&String| !HARMLESS.iter().any(|start| name.starts_with(start));
    if let Some(name) = document.extensions_required.iter().find(is_unread) {
        return Err(Error::new(format!(
            "the file needs the extension `{name}`, which cannot be read"
        ))
        .help("export it again without that; Draco and meshopt are under Compression"));
    }
    let buffers = Buffers::load(&document, binary, path)?;
    let (nodes, places) = nodes(&document)?;
    parts::check_hierarchy(&nodes)?;
    let paints = meshes::paints(&buffers, path, warnings)?;
    let mut model =
        Model { nodes, paints, metres: Some(1.0), up: Some(Vec3::Y), ..Model::default() };
    let mut budget = Budget::default();
    meshes::add(&mut model, &buffers, &places, &mut budget)?;
    let morphs = |node: &document::Node| {
        let mesh = node.mesh.and_then(|mesh| document.meshes.get(mesh));
        mesh.is_some_and(|mesh| mesh.primitives.iter().any(|own| !own.targets.is_empty()))
    };
    let morphed = std::iter::zip(&document.nodes, &places).filter(|own| morphs(own.0));
    let names = Vec::from_iter(morphed.map(|own| model.nodes[*own.1].name.as_str()));
    warnings.extend(Deformer::BlendShapes.warning(&names, &Place::file(path)));
    for (index, animation) in document.animations.iter().enumerate() {
        let name = name_or(animation.name.as_ref(), "take", index);
        let take = takes::sample(name, animation, &model.nodes, &buffers, &places, &mut budget)?;
        model.takes.extend(take);
    }
    Ok(model)
}

/// The nodes, each after its parent, and where each of the file's is among them.
fn nodes(document: &Document) -> Result<(Vec<Node>, Vec<usize>)> {
    let count = document.nodes.len();
    let name = |index: usize| name_or(document.nodes[index].name.as_ref(), "node", index);
    let mut parents = vec![None; count];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            item(&document.nodes, child, "node")?;
            if parents[child].replace(parent).is_some() {
                return Err(corrupt(format!("the node `{}` has two parents", name(child))));
            }
        }
    }
    let mut waiting: Vec<usize> = (0..count).rev().filter(|&at| parents[at].is_none()).collect();
    let (mut nodes, mut places) = (Vec::new(), vec![usize::MAX; count]);
    while let Some(index) = waiting.pop() {
        let node = &document.nodes[index];
        places[index] = nodes.len();
        nodes.push(Node {
            name: name(index),
            parent: parents[index].map(|parent| places[parent]),
            rest: rest(node),
            // glTF knows a joint only by its skin, so Polloi marks those that it writes.
            is_joint: node.extras["joint"] == true,
        });
        waiting.extend(node.children.iter().rev());
    }
    if let Some(lost) = places.iter().position(|&place| place == usize::MAX) {
        return Err(corrupt(format!("the parents of the node `{}` form a cycle", name(lost))));
    }
    for &joint in document.skins.iter().flat_map(|skin| &skin.joints) {
        nodes[*item(&places, joint, "node")?].is_joint = true;
    }
    Ok((nodes, places))
}

fn rest(node: &document::Node) -> Transform {
    match node.matrix {
        Some(matrix) => parts::decompose(DAffine3::from_mat4(DMat4::from_cols_array(&matrix))),
        None => Transform {
            translation: node.translation.into(),
            rotation: node.rotation.map_or(Quat::IDENTITY, |own| rotation(own.into())),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    }
}

/// Files round their quaternions, and some hold zeros.
fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}
