//! A rig's meshes, their UVs and their weights.

use std::collections::HashMap;

use glam::{Affine3, DMat4, Vec2};
use polloi_io::model::Deformer;
use polloi_job::{Job, Place, Result};
use polloi_motion::model::Mesh;

use crate::attribute::{Attribute, Kind};
use crate::node::{bare, parent};
use crate::scene::{Scene, Source};

/// Where a deformer, a group's parts and a modelling step take their mesh from.
const INPUTS: [&str; 3] = ["input[0].inputGeometry", "inputGeometry", "inputPolymesh"];
/// The most nodes between a mesh and its skin cluster. It also ends a cycle.
const HISTORY: usize = 256;

/// A skin cluster.
pub(super) struct Skin {
    cluster: String,
    influences: Vec<Source>,
}

impl Skin {
    /// The last in a mesh's history.
    pub fn of(scene: &dyn Scene, shape: &str) -> Result<Option<Self>> {
        for cluster in history(scene, shape) {
            if scene.kind(&cluster)? == "skinCluster" {
                let matrices = Attribute::new("matrix", "ma", Kind::Matrix).many();
                let mut influences = scene.sources(&cluster, &matrices)?;
                influences.retain(|source| source.node.starts_with('|'));
                return Ok((!influences.is_empty()).then_some(Self { cluster, influences }));
            }
        }
        Ok(None)
    }

    /// The transforms that move it.
    pub fn influences(&self) -> impl Iterator<Item = &str> {
        self.influences.iter().map(|source| source.node.as_str())
    }

    /// For each of those, the matrix from the world to its own space when it was bound.
    pub fn unbinds(&self, scene: &dyn Scene) -> Result<Vec<DMat4>> {
        let plugs = self.influences.iter().map(|own| format!("bindPreMatrix[{}]", own.index));
        plugs.map(|plug| scene.matrix(&self.cluster, &plug)).collect()
    }

    /// The four strongest of a point's weights, by their place among the influences.
    fn strongest(&self, weights: &[(u32, f64)]) -> [(u16, f32); 4] {
        let place = |index: u32| self.influences.iter().position(|own| own.index == index);
        let known = weights.iter().filter_map(|own| Some((place(own.0)? as u16, own.1 as f32)));
        let mut all: Vec<(u16, f32)> = known.filter(|own| own.1 > 0.0).collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f32 = all.iter().take(4).map(|own| own.1).sum();
        std::array::from_fn(|at| all.get(at).map_or((0, 0.0), |own| (own.0, own.1 / total)))
    }
}

/// The nodes that make a mesh, the last first.
fn history(scene: &dyn Scene, shape: &str) -> Vec<String> {
    let input = |node: &str, plug: &str| {
        Some(scene.sources(node, &Attribute::new(plug, plug, Kind::Mesh)).ok()?.pop()?.node)
    };
    let earlier = |node: &String| INPUTS.iter().find_map(|plug| input(node, plug));
    std::iter::successors(input(shape, "inMesh"), earlier).take(HISTORY).collect()
}

/// Warns of what moves a mesh, other than a linear skin.
pub(super) fn warn_of_deformers(scene: &dyn Scene, shape: &str, job: &mut Job) -> Result<()> {
    let method = Attribute::new("skinningMethod", "skm", Kind::Whole);
    for node in history(scene, shape) {
        let deformer = match scene.kind(&node)?.as_str() {
            "blendShape" => Deformer::BlendShapes,
            "skinCluster" if scene.numbers(&node, &method, &[])?[0] > 0.0 => {
                Deformer::DualQuaternions
            }
            _ => continue,
        };
        if let Some(warning) = deformer.warning(&[bare(parent(shape))], &Place::named(&node)) {
            job.warn(&warning);
        }
    }
    Ok(())
}

/// A mesh with no name or node yet. Its paints index `groups`, the shading groups found so far.
pub(super) fn read(
    scene: &dyn Scene,
    shape: &str,
    skin: Option<&Skin>,
    joints: &[String],
    groups: &mut Vec<Option<String>>,
) -> Result<Mesh> {
    let (mut faces, surface) = (scene.mesh(shape, None)?, scene.surface(shape)?);
    let (mut mesh, mut influences) = (Mesh::default(), Vec::new());
    if let Some(skin) = skin {
        let binding = scene.binding(&skin.cluster)?;
        if binding.points.len() != faces.points.len() {
            let error = Place::named(shape).error("this was modelled after it was bound");
            return Err(error.help("use Edit > Delete by Type > Non-Deformer History"));
        }
        faces.points = binding.points;
        influences = binding.weights.iter().map(|weights| skin.strongest(weights)).collect();
        let placed = scene.matrix(&skin.cluster, "geomMatrix")?;
        for (influence, unbind) in skin.influences().zip(skin.unbinds(scene)?) {
            let joint = joints.iter().position(|joint| joint == influence).unwrap_or(0);
            mesh.binds.push((joint, Affine3::from_mat4((unbind * placed).as_mat4())));
        }
    }
    let mut numbers = HashMap::new();
    for (index, face) in faces.faces.iter().enumerate() {
        let uvs = surface.corners.get(index).map_or(&[][..], Vec::as_slice);
        let mut number = |corner: usize| {
            let (point, uv) = (face[corner] as usize, uvs.get(corner).copied());
            *numbers.entry((point, uv)).or_insert_with(|| {
                mesh.points.push(faces.points[point].as_vec3());
                mesh.influences.extend(influences.get(point));
                if !surface.uvs.is_empty() {
                    mesh.uvs.push(uv.map_or(Vec2::ZERO, |at| surface.uvs[at as usize]));
                }
                mesh.points.len() as u32 - 1
            })
        };
        let group = surface.groups.get(index).cloned().flatten();
        let paint = groups.iter().position(|known| *known == group).unwrap_or_else(|| {
            groups.push(group);
            groups.len() - 1
        });
        for corner in 2..face.len() {
            mesh.triangles.push([0, corner - 1, corner].map(&mut number));
            mesh.paints.push(paint as u32);
        }
    }
    Ok(mesh)
}
