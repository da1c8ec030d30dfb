//! glTF's meshes, skins and materials.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use glam::{Affine2, Affine3, Mat4, Vec2, Vec3};
use polloi_job::{Error, Place, Result};
use polloi_motion::model::{Mesh, Model, Paint, Texture};

use super::buffers::{self, Buffers};
use super::document::{Document, Primitive, Skin};
use super::{corrupt, item, name_or};
use crate::model::parts::{self, Budget};

/// Every material, in the order of the file.
pub fn paints(buffers: &Buffers, path: &Path, warnings: &mut Vec<Error>) -> Result<Vec<Paint>> {
    let document = buffers.document;
    let mut pictures = vec![None; document.images.len()];
    let mut paints = Vec::new();
    for (index, material) in document.materials.iter().enumerate() {
        let (name, surface) =
            (name_or(material.name.as_ref(), "material", index), material.surface());
        let mut texture = None;
        if let Some(map) = &surface.base_color_texture {
            if let Some(image) = item(&document.textures, map.index, "texture")?.source {
                if item(&pictures, image, "image")?.is_none() {
                    pictures[image] = Some(picture(image, buffers, path, warnings)?);
                }
                buffers
                    .unpack(pictures[image].as_ref().map_or(0, |own: &Texture| own.bytes.len()))?;
                texture.clone_from(&pictures[image]);
            } else {
                let unread =
                    format!("the texture of `{name}` is compressed, so it is a plain colour");
                warnings
                    .push(Place::file(path).error(unread).help("export textures as PNG or JPEG"));
            }
        }
        let color = surface.base_color_factor.map_or(Vec3::ONE, |own| Vec3::from_slice(&own));
        paints.push(Paint { name, color, texture });
    }
    Ok(paints)
}

fn picture(
    index: usize,
    buffers: &Buffers,
    path: &Path,
    warnings: &mut Vec<Error>,
) -> Result<Texture> {
    let image = &buffers.document.images[index];
    let bytes = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => buffers.view(view)?.to_vec(),
        (Some(uri), None) => match buffers::inline(uri) {
            Some(bytes) => bytes?,
            None => return Ok(parts::texture(path, &[&buffers::path_of(uri), uri], warnings)),
        },
        (None, None) => return Err(corrupt(format!("image {index} has no contents"))),
    };
    let name = name_or(image.name.as_ref(), "image", index);
    Ok(Texture { name: parts::picture_name(parts::file_name(&name), &bytes), bytes })
}

/// Adds a mesh for each node that has triangles, unless it is only in another of the file's scenes.
pub fn add(
    model: &mut Model,
    buffers: &Buffers,
    places: &[usize],
    budget: &mut Budget,
) -> Result<()> {
    let document = buffers.document;
    let is_elsewhere = elsewhere(document);
    for (index, node) in document.nodes.iter().enumerate().filter(|(at, _)| !is_elsewhere[*at]) {
        let Some(source) = node.mesh else { continue };
        let (source, place) = (item(&document.meshes, source, "mesh")?, places[index]);
        if node.name.is_none() {
            model.nodes[place].name = name_or(source.name.as_ref(), "node", index);
        }
        let mut mesh =
            Mesh { name: model.nodes[place].name.clone(), node: place, ..Mesh::default() };
        if let Some(skin) = node.skin {
            mesh.binds = binds(item(&document.skins, skin, "skin")?, buffers, places)?;
        }
        let mut known = Vec::new();
        for primitive in &source.primitives {
            append(&mut mesh, primitive, &mut known, buffers, budget)?;
            let paint = match primitive.material {
                Some(material) => material as u32,
                None => parts::plain_paint(&mut model.paints),
            };
            mesh.paints.resize(mesh.triangles.len(), paint);
        }
        if !mesh.uvs.is_empty() {
            mesh.uvs.resize(mesh.points.len(), Vec2::ZERO);
        }
        if !mesh.triangles.is_empty() {
            model.meshes.push(mesh);
        }
    }
    Ok(())
}

/// For each node of a document that has no cycles, whether only scenes other than the default show it.
fn elsewhere(document: &Document) -> Vec<bool> {
    let mut flags = vec![false; document.nodes.len()];
    let shown = document.scenes.get(document.scene);
    let all = document.scenes.iter().flat_map(|scene| &scene.nodes).copied().collect();
    for (mut waiting, flag) in
        [(all, true), (shown.map_or(Vec::new(), |own| own.nodes.clone()), false)]
    {
        while let Some(node) = waiting.pop() {
            if flags.get(node) == Some(&!flag) {
                flags[node] = flag;
                waiting.extend(&document.nodes[node].children);
            }
        }
    }
    flags
}

fn binds(skin: &Skin, buffers: &Buffers, places: &[usize]) -> Result<Vec<(usize, Affine3)>> {
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => buffers.numbers(accessor, 16)?,
        None => Mat4::IDENTITY.to_cols_array().repeat(skin.joints.len()),
    };
    let (joints, found) = (skin.joints.len(), matrices.len() / 16);
    if found < joints {
        return Err(corrupt(format!("a skin has {joints} joints and {found} bind matrices")));
    }
    let matrices = matrices.chunks(16).map(|own| Affine3::from_mat4(Mat4::from_cols_slice(own)));
    Ok(skin.joints.iter().map(|&joint| places[joint]).zip(matrices).collect())
}

/// What a primitive's points are made from. Primitives often share them, and differ in their indices.
#[derive(Clone, Copy, PartialEq)]
struct Source<'a> {
    attributes: &'a BTreeMap<String, usize>,
    uv_set: usize,
    uv_placing: Affine2,
}

/// `known` has the range of the mesh's points that each earlier source gave.
fn append<'a>(
    mesh: &mut Mesh,
    primitive: &'a Primitive,
    known: &mut Vec<(Source<'a>, Range<u32>)>,
    buffers: &Buffers,
    budget: &mut Budget,
) -> Result<()> {
    let material = primitive.material.map(|own| item(&buffers.document.materials, own, "material"));
    let map = material.transpose()?.and_then(|own| own.surface().base_color_texture.as_ref());
    // Modes below 4 are points and lines.
    let mode @ 4..=6 = primitive.mode.unwrap_or(4) else { return Ok(()) };
    let uv_placing = map.map_or(Affine2::IDENTITY, |map| {
        let own = &map.extensions.transform;
        let scale = own.scale.map_or(Vec2::ONE, Vec2::from);
        Affine2::from_scale_angle_translation(scale, -own.rotation, own.offset.into())
    });
    let source = Source {
        attributes: &primitive.attributes,
        uv_set: map.map_or(0, |map| map.tex_coord),
        uv_placing,
    };
    let before = mesh.points.len();
    let points = match known.iter().find(|own| own.0 == source) {
        Some((_, points)) => points.clone(),
        None => {
            add_points(mesh, source, buffers)?;
            known.push((source, before as u32..mesh.points.len() as u32));
            before as u32..mesh.points.len() as u32
        }
    };
    let count = points.len() as u32;
    let corners: Vec<u32> = match primitive.indices {
        Some(accessor) => buffers.numbers(accessor, 1)?.iter().map(|&own| own as u32).collect(),
        None => (0..count).collect(),
    };
    if let Some(corner) = corners.iter().find(|&&corner| corner >= count) {
        return Err(corrupt(format!(
            "the mesh `{}` uses point {corner}, and has {count}",
            mesh.name
        )));
    }
    let triangles = triangles(&corners, mode);
    budget.mesh(&mesh.name, triangles.len(), mesh.points.len() - before)?;
    mesh.triangles.extend(triangles.iter().map(|own| own.map(|corner| corner + points.start)));
    Ok(())
}

fn add_points(mesh: &mut Mesh, source: Source, buffers: &Buffers) -> Result<()> {
    let fault = |what: String| corrupt(format!("the mesh `{}` {what}", mesh.name));
    let positions =
        source.attributes.get("POSITION").ok_or_else(|| fault("has no points".into()))?;
    let points = buffers.numbers(*positions, 3)?;
    let (start, count) = (mesh.points.len(), points.len() / 3);
    let attribute = |name: String, width: usize| {
        let Some(&accessor) = source.attributes.get(&name) else { return Ok(None) };
        match buffers.numbers(accessor, width)? {
            numbers if numbers.len() == count * width => Ok(Some(numbers)),
            numbers => {
                Err(fault(format!("has {} of `{name}` for {count} points", numbers.len() / width)))
            }
        }
    };
    mesh.points.extend(points.chunks(3).map(Vec3::from_slice));
    if let Some(uvs) = attribute(format!("TEXCOORD_{}", source.uv_set), 2)? {
        let uvs = uvs.chunks(2).map(|uv| source.uv_placing.transform_point2(Vec2::from_slice(uv)));
        mesh.uvs.resize(start, Vec2::ZERO);
        mesh.uvs.extend(uvs.map(|uv| Vec2::new(uv.x, 1.0 - uv.y)));
    }
    if mesh.binds.is_empty() {
        return Ok(());
    }
    let (mut sets, mut influences) = (Vec::new(), Vec::new());
    while let Some(joints) = attribute(format!("JOINTS_{}", sets.len()), 4)?
        && let Some(weights) = attribute(format!("WEIGHTS_{}", sets.len()), 4)?
    {
        sets.push((joints, weights));
    }
    for point in 0..count {
        influences.clear();
        for (joints, weights) in &sets {
            influences
                .extend((4 * point..4 * point + 4).map(|at| (joints[at] as u16, weights[at])));
        }
        let kept = parts::strongest(&mut influences);
        if let Some((joint, _)) = kept.iter().find(|own| usize::from(own.0) >= mesh.binds.len()) {
            return Err(fault(format!(
                "uses joint {joint} of a skin that has {}",
                mesh.binds.len()
            )));
        }
        mesh.influences.push(kept);
    }
    Ok(())
}

fn triangles(corners: &[u32], mode: u32) -> Vec<[u32; 3]> {
    let threes = corners.windows(3);
    let mut triangles: Vec<[u32; 3]> = match mode {
        5 => {
            threes.enumerate().map(|(at, own)| [own[0], own[1 + at % 2], own[2 - at % 2]]).collect()
        }
        6 => threes.map(|own| [own[1], own[2], corners[0]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    };
    // Strips are joined by triangles with no area.
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    triangles
}
