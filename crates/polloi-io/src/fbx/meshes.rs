//! FBX's meshes, skins and materials.

use std::collections::HashMap;
use std::path::Path;

use glam::{Vec2, Vec3};
use polloi_job::{Error, Place, Result};
use polloi_motion::model::{Mesh, Model, Paint, Texture};
use ufbx::{Scene, SkinningMethod};

use super::nodes::Tree;
use super::{matrix, vector};
use crate::model::Deformer;
use crate::model::parts::{self, Budget};

/// Every material, in the order of the file.
pub fn paints(scene: &Scene, path: &Path, warnings: &mut Vec<Error>) -> Vec<Paint> {
    let mut pictures = HashMap::new();
    let paint = |material: &ufbx::Material| {
        let maps = [&material.pbr.base_color, &material.fbx.diffuse_color];
        let file = maps.iter().find_map(|map| map.texture.as_ref()?.file_textures.first());
        let texture = file.filter(|file| file.has_file || !file.content.is_empty()).map(|file| {
            pictures.entry(file.file_index).or_insert_with(|| picture(file, path, warnings)).clone()
        });
        // In FBX a texture replaces the colour, which is often left black.
        let value = maps.iter().find(|map| map.has_value).map(|map| map.value_vec4);
        let value = value.map(|own| Vec3::new(own.x as f32, own.y as f32, own.z as f32));
        let color = match &texture {
            Some(texture) if !texture.bytes.is_empty() => Vec3::ONE,
            Some(_) => value.filter(|&own| own != Vec3::ZERO).unwrap_or(Vec3::splat(0.5)),
            None => value.unwrap_or(Vec3::splat(0.5)),
        };
        Paint { name: material.element.name.to_string(), color, texture }
    };
    (&scene.materials).into_iter().map(paint).collect()
}

fn picture(file: &ufbx::Texture, path: &Path, warnings: &mut Vec<Error>) -> Texture {
    let written: [&str; 3] = [&file.relative_filename, &file.absolute_filename, &file.filename];
    if file.content.is_empty() {
        return parts::texture(path, &written, warnings);
    }
    let name = written.into_iter().map(parts::file_name).find(|name| !name.is_empty());
    let name = parts::picture_name(name.unwrap_or("image"), &file.content);
    Texture { name, bytes: file.content.to_vec() }
}

/// Adds a mesh for each node that has faces. One that is hidden and not skinned is a helper or the
/// target of a blend shape, and is left out.
pub fn add(model: &mut Model, tree: &Tree, budget: &mut Budget) -> Result<()> {
    for (index, node) in tree.nodes.iter().enumerate() {
        let Some(source) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) else {
            continue;
        };
        if !node.visible && source.skin_deformers.is_empty() {
            continue;
        }
        let mut mesh =
            Mesh { name: model.nodes[index].name.clone(), node: index, ..Mesh::default() };
        budget.mesh(&mesh.name, source.num_triangles, source.num_vertices)?;
        let vertices = triangulate(&mut mesh, node, source, &mut model.paints);
        bind(&mut mesh, source, &vertices, tree)?;
        mesh.binds.iter().for_each(|(joint, _)| model.nodes[*joint].is_joint = true);
        model.meshes.push(mesh);
    }
    Ok(())
}

/// Warnings about what moves the model's meshes, other than a linear skin.
pub fn unplayed(model: &Model, tree: &Tree, path: &Path) -> impl Iterator<Item = Error> {
    let is_dual = |skin: &ufbx::SkinDeformer| {
        use SkinningMethod::{BlendedDqLinear, DualQuaternion};
        matches!(skin.skinning_method, DualQuaternion | BlendedDqLinear)
    };
    let warning = |deformer: Deformer| {
        let has_it = |mesh: &&Mesh| {
            tree.nodes[mesh.node].mesh.as_ref().is_some_and(|source| match deformer {
                Deformer::BlendShapes => !source.blend_deformers.is_empty(),
                Deformer::DualQuaternions => source.skin_deformers.iter().any(|own| is_dual(own)),
            })
        };
        let names = Vec::from_iter(model.meshes.iter().filter(has_it).map(|own| &own.name[..]));
        deformer.warning(&names, &Place::file(path))
    };
    [Deformer::BlendShapes, Deformer::DualQuaternions].map(warning).into_iter().flatten()
}

/// Fills in the points and triangles, and returns the file's vertex for each point.
fn triangulate(
    mesh: &mut Mesh,
    node: &ufbx::Node,
    source: &ufbx::Mesh,
    paints: &mut Vec<Paint>,
) -> Vec<usize> {
    let geometry = matrix(&node.geometry_to_node);
    let is_mirrored = geometry.matrix3.determinant() < 0.0;
    let (mut known, mut vertices, mut corners) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, &face) in source.faces.iter().enumerate() {
        let count = ufbx::triangulate_face_vec(&mut corners, source, face) as usize;
        for triangle in &corners.as_chunks::<3>().0[..count] {
            let [a, b, c] = triangle.map(|corner| {
                let vertex = source.vertex_indices[corner as usize] as usize;
                let uv = source.vertex_uv.indices.get(corner as usize);
                let uv = uv.and_then(|&at| source.vertex_uv.values.get(at as usize));
                let uv = uv.map_or(Vec2::ZERO, |uv| Vec2::new(uv.x as f32, uv.y as f32));
                *known.entry((vertex, uv.to_array().map(f32::to_bits))).or_insert_with(|| {
                    let point = source.vertices.get(vertex).copied().unwrap_or_default();
                    mesh.points.push(geometry.transform_point3(vector(point)).as_vec3());
                    mesh.uvs.extend(source.vertex_uv.exists.then_some(uv));
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
            });
            mesh.triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
        }
        let slot = source.face_material.get(index).map_or(0, |&slot| slot as usize);
        let material = node.materials.get(slot).map(|material| material.element.typed_id);
        mesh.paints
            .resize(mesh.triangles.len(), material.unwrap_or_else(|| parts::plain_paint(paints)));
    }
    vertices
}

fn bind(mesh: &mut Mesh, source: &ufbx::Mesh, vertices: &[usize], tree: &Tree) -> Result<()> {
    let mut influences = vec![Vec::new(); source.num_vertices];
    for cluster in source.skin_deformers.iter().flat_map(|skin| skin.clusters.iter()) {
        let Some(joint) = tree.place(cluster.bone_node.as_ref()) else { continue };
        let bind = u16::try_from(mesh.binds.len()).map_err(|_| {
            Error::new(format!("the mesh `{}` has more than 65536 joints", mesh.name))
                .help("export a lighter version for crowds")
        })?;
        mesh.binds.push((joint, matrix(&cluster.mesh_node_to_bone).as_affine3()));
        for (&vertex, &weight) in std::iter::zip(&cluster.vertices, &cluster.weights) {
            // Exporters keep the weights of vertices that were deleted after binding.
            if let Some(own) = influences.get_mut(vertex as usize) {
                own.push((bind, weight as f32));
            }
        }
    }
    if !mesh.binds.is_empty() {
        let kept: Vec<_> = influences.iter_mut().map(parts::strongest).collect();
        mesh.influences =
            vertices.iter().map(|&at| kept.get(at).copied().unwrap_or_default()).collect();
    }
    Ok(())
}
