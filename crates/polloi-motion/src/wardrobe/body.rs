//! A skinned mesh.

use std::collections::BTreeMap;

use glam::{Affine3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::packing::Packed;
use crate::Placed;

/// A skinned mesh in the rest pose. A vertex is split where its UVs are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Packed", try_from = "Packed")]
pub struct Body {
    /// The vertices.
    pub vertices: Vec<Vertex>,
    /// One for each vertex, with V upwards. Empty if it has none.
    pub uvs: Vec<Vec2>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, an index into [`crate::Wardrobe::materials`].
    pub materials: Vec<u16>,
}

/// A skinned vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In the character's space.
    pub position: Vec3,
    /// The joints that move it.
    pub joints: [u16; 4],
    /// Their weights, which sum to 1. Any that are 0 come last.
    pub weights: [f32; 4],
}

impl Body {
    /// Fills `points` with the vertices as `places` move them from the `rest` positions.
    pub fn skin(&self, rest: &[Vec3], places: &[Placed], points: &mut Vec<Vec3>) {
        let matrices: Vec<Affine3> = std::iter::zip(rest, places)
            .map(|(&rest, place)| {
                Affine3::from_rotation_translation(place.rotation, place.point(-rest))
            })
            .collect();
        self.skin_by(&matrices, points);
    }

    /// Fills `points` with the vertices as a matrix for each joint moves them.
    pub fn skin_by(&self, matrices: &[Affine3], points: &mut Vec<Vec3>) {
        points.clear();
        points.extend(self.vertices.iter().map(|vertex| {
            let influences = std::iter::zip(vertex.joints, vertex.weights)
                .take_while(|(_, weight)| *weight > 0.0);
            influences
                .map(|(joint, weight)| {
                    matrices[usize::from(joint)].transform_point3(vertex.position) * weight
                })
                .sum::<Vec3>()
        }));
    }

    /// Adds another mesh. If only one of them has UVs, the other's are zero.
    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len();
        self.vertices.extend(&other.vertices);
        if !(self.uvs.is_empty() && other.uvs.is_empty()) {
            self.uvs.resize(first, Vec2::ZERO);
            self.uvs.extend(&other.uvs);
            self.uvs.resize(self.vertices.len(), Vec2::ZERO);
        }
        self.triangles.extend(other.triangles.iter().map(|own| own.map(|at| at + first as u32)));
        self.materials.extend(&other.materials);
    }

    /// For each vertex, the first that is in the same place.
    pub fn welds(&self) -> Vec<u32> {
        let mut firsts = BTreeMap::new();
        let first = |(vertex, index): (&Vertex, u32)| {
            // Adding zero makes the two zeros one.
            *firsts.entry((vertex.position + 0.0).to_array().map(f32::to_bits)).or_insert(index)
        };
        self.vertices.iter().zip(0..).map(first).collect()
    }

    /// Each vertex's normal, smooth across the seams of the UVs.
    pub fn normals(&self) -> Vec<Vec3> {
        let (welds, mut sums) = (self.welds(), vec![Vec3::ZERO; self.vertices.len()]);
        for triangle in &self.triangles {
            let corners = triangle.map(|at| self.vertices[at as usize].position);
            for (index, &vertex) in triangle.iter().enumerate() {
                let [to, from] = [1, 2].map(|next| corners[(index + next) % 3] - corners[index]);
                // Weighting by angle makes a normal the same however its faces are split.
                if let Some(normal) = to.cross(from).try_normalize() {
                    sums[welds[vertex as usize] as usize] += normal * to.angle_between(from);
                }
            }
        }
        welds.iter().map(|&first| sums[first as usize].normalize_or(Vec3::Y)).collect()
    }

    pub(super) fn is_sound(&self, joints: usize, materials: usize) -> bool {
        self.materials.len() == self.triangles.len()
            && [0, self.vertices.len()].contains(&self.uvs.len())
            && self.materials.iter().all(|&at| usize::from(at) < materials)
            && self.triangles.iter().flatten().all(|&at| (at as usize) < self.vertices.len())
            && self.vertices.iter().flat_map(|own| own.joints).all(|at| usize::from(at) < joints)
    }
}
