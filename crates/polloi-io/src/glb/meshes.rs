//! Meshes, materials and pictures, each written once however many nodes use it.

use std::collections::HashMap;

use glam::{Affine3, Mat4, Vec3};
use polloi_motion::model::{Mesh, Texture};
use serde_json::{Value, json};

use super::document::{Document, INDICES, INTEGER, SHORT, VERTICES};
use crate::model::parts::{media_type, strongest};

/// The accessors of a mesh, which any number of sets of materials can share.
pub struct Geometry {
    name: String,
    attributes: Value,
    /// Each paint that it uses, and the accessor of its triangles.
    parts: Vec<(usize, usize)>,
}

/// The objects that have been written, by their text.
#[derive(Default)]
pub struct Shared(HashMap<String, usize>);

impl Shared {
    fn push(&mut self, document: &mut Document, list: &'static str, item: &Value) -> usize {
        *self.0.entry(item.to_string()).or_insert_with(|| document.push(list, item))
    }

    /// A matt material. Its colour is linear, and multiplies any texture.
    pub fn material(
        &mut self,
        document: &mut Document,
        name: &str,
        color: Vec3,
        texture: Option<usize>,
    ) -> usize {
        let color = color.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0);
        let mut surface =
            json!({"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0.8});
        if let Some(texture) = texture {
            surface["baseColorTexture"] = json!({"index": texture});
        }
        self.push(document, "materials", &json!({"name": name, "pbrMetallicRoughness": surface}))
    }

    /// A mesh in which `paint` gives the name, colour and texture of each of the geometry's paints.
    pub fn mesh<'a>(
        &mut self,
        document: &mut Document,
        geometry: &Geometry,
        paint: impl Fn(usize) -> (&'a str, Vec3, Option<usize>),
    ) -> usize {
        let has_uvs = geometry.textured().next().is_some();
        let primitive = |&(index, indices): &(usize, usize)| {
            let (name, color, texture) = paint(index);
            let material = self.material(document, name, color, texture.filter(|_| has_uvs));
            json!({"attributes": geometry.attributes, "indices": indices, "material": material})
        };
        let primitives: Vec<Value> = geometry.parts.iter().map(primitive).collect();
        self.push(document, "meshes", &json!({"name": geometry.name, "primitives": primitives}))
    }
}

impl Geometry {
    /// The paints on which a texture would show: all that it uses, if it has UVs.
    pub fn textured(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().map(|part| part.0).filter(|_| self.attributes.get("TEXCOORD_0").is_some())
    }

    /// Writes a mesh that has triangles. Without `normals` it is shaded flat.
    pub fn write(document: &mut Document, mesh: &Mesh, normals: &[Vec3]) -> Self {
        let mut attributes = json!({});
        for (name, vectors) in [("POSITION", &mesh.points[..]), ("NORMAL", normals)] {
            if !vectors.is_empty() {
                let vectors: Vec<_> = vectors.iter().map(Vec3::to_array).collect();
                attributes[name] = document.floats(&vectors, Some(VERTICES)).into();
            }
        }
        if !mesh.uvs.is_empty() {
            let uvs: Vec<_> = mesh.uvs.iter().map(|uv| [uv.x, 1.0 - uv.y]).collect();
            attributes["TEXCOORD_0"] = document.floats(&uvs, Some(VERTICES)).into();
        }
        if !mesh.influences.is_empty() {
            // The validator wants no joint twice, and weights that sum to 1 within a few bits.
            let kept: Vec<_> =
                mesh.influences.iter().map(|own| strongest(&mut own.to_vec())).collect();
            let joints = kept.iter().flatten().flat_map(|(joint, _)| joint.to_le_bytes());
            let view = document.view(joints, Some(VERTICES));
            let accessor = json!({"bufferView": view, "componentType": SHORT, "count": kept.len(), "type": "VEC4"});
            attributes["JOINTS_0"] = document.push("accessors", &accessor).into();
            let weights: Vec<_> = kept.iter().map(|own| own.map(|(_, weight)| weight)).collect();
            attributes["WEIGHTS_0"] = document.floats(&weights, Some(VERTICES)).into();
        }
        let mut groups = std::collections::BTreeMap::<u32, Vec<u32>>::new();
        for (triangle, &paint) in std::iter::zip(&mesh.triangles, &mesh.paints) {
            groups.entry(paint).or_default().extend(triangle);
        }
        let part = |(paint, corners): (u32, Vec<u32>)| {
            let view =
                document.view(corners.iter().flat_map(|own| own.to_le_bytes()), Some(INDICES));
            let accessor = json!({"bufferView": view, "componentType": INTEGER, "count": corners.len(), "type": "SCALAR"});
            (paint as usize, document.push("accessors", &accessor))
        };
        Self { name: mesh.name.clone(), attributes, parts: groups.into_iter().map(part).collect() }
    }
}

/// Embeds a picture, unless it is of a kind that glTF cannot hold.
pub fn texture(document: &mut Document, texture: &Texture) -> Option<usize> {
    let kind = media_type(&texture.bytes)?;
    let view = document.view(texture.bytes.iter().copied(), None);
    let image = document
        .push("images", &json!({"name": texture.name, "mimeType": kind, "bufferView": view}));
    Some(document.push("textures", &json!({"source": image})))
}

/// The accessor of a skin's matrices from the mesh's space to each joint's.
pub fn inverse_binds(document: &mut Document, binds: impl Iterator<Item = Affine3>) -> usize {
    let matrices: Vec<_> = binds.map(|bind| Mat4::from(bind).to_cols_array()).collect();
    document.floats(&matrices, None)
}
