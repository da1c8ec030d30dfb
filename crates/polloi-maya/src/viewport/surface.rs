//! A body made ready to draw: in centimetres, with normals, and with one material at each point.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3, Mat3, Vec3};
use polloi_motion::{Body, Placed, Vertex};

use crate::drawing::Geometry;

/// One level of detail of a character, at rest.
pub struct Surface {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
    /// Where each joint is.
    pub rest: Vec<Vec3>,
    /// The points, in runs that have one material and the same weights.
    runs: Vec<Range<usize>>,
}

/// A vertex of a body. One where materials meet is a point for each.
#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    pub normal: Vec3,
    pub material: u16,
    /// Its index in the body.
    pub vertex: u32,
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

impl Surface {
    pub fn new(body: &Body, rest: &[Vec3]) -> Self {
        let mut normals = vec![Vec3::ZERO; body.vertices.len()];
        for triangle in &body.triangles {
            let corners = triangle.map(|at| body.vertices[at as usize].position);
            for (index, &vertex) in triangle.iter().enumerate() {
                let [to, from] = [1, 2].map(|next| corners[(index + next) % 3] - corners[index]);
                // Weighting by angle makes a normal the same however its faces are split.
                if let Some(normal) = to.cross(from).try_normalize() {
                    normals[vertex as usize] += normal * to.angle_between(from);
                }
            }
        }
        let faces = || std::iter::zip(&body.triangles, body.materials.iter().copied());
        let mut corners: Vec<(u32, u16)> =
            faces().flat_map(|(triangle, material)| triangle.map(|at| (at, material))).collect();
        let order = |&(vertex, material): &(u32, u16)| (material, vertex);
        corners.sort_unstable_by_key(order);
        corners.dedup();
        let number = |corner| corners.partition_point(|other| order(other) < order(&corner)) as u32;
        let triangles =
            faces().map(|(triangle, material)| triangle.map(|at| number((at, material)))).collect();
        let point = |&(vertex, material): &(u32, u16)| {
            let Vertex { position, joints, weights } = body.vertices[vertex as usize];
            let normal = normals[vertex as usize].normalize_or(Vec3::Y);
            Point { position: 100.0 * position, normal, material, vertex, joints, weights }
        };
        let points: Vec<Point> = corners.iter().map(point).collect();
        let kind = |point: &Point| (point.material, point.joints, point.weights);
        let runs = points.chunk_by(|a, b| kind(a) == kind(b)).scan(0, |end, run| {
            *end += run.len();
            Some(*end - run.len()..*end)
        });
        let rest = rest.iter().map(|&joint| 100.0 * joint).collect();
        Self { runs: runs.collect(), points, triangles, rest }
    }

    /// Runs of points of one material, in order, each with the way that these joints move it.
    #[inline]
    pub fn moves(&self, joints: &[Placed]) -> impl Iterator<Item = (&[Point], Affine3)> {
        let matrix = |(rest, joint): (&Vec3, &Placed)| {
            Affine3::from_rotation_translation(joint.rotation, joint.point(-*rest))
        };
        let matrices: Vec<Affine3> = self.rest.iter().zip(joints).map(matrix).collect();
        self.runs.iter().map(move |run| {
            let (mut turn, mut offset) = (Mat3::ZERO, Vec3::ZERO);
            for (joint, weight) in self.points[run.start].influences() {
                turn += matrices[joint].matrix3 * weight;
                offset += matrices[joint].translation * weight;
            }
            (&self.points[run.clone()], Affine3::from_mat3_translation(turn, offset))
        })
    }

    /// Each point's position and normal, as these joints move it. A normal may be a little short.
    pub fn skin(&self, joints: &[Placed]) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.moves(joints).flat_map(|(points, matrix)| {
            points.iter().map(move |point| {
                (matrix.transform_point3(point.position), matrix.transform_vector3(point.normal))
            })
        })
    }

    pub fn corners(&self, triangle: &[u32; 3]) -> [&Point; 3] {
        triangle.map(|at| &self.points[at as usize])
    }
}

impl Point {
    /// Each joint that moves it, with its weight.
    #[inline]
    pub fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let all = self.joints.into_iter().map(usize::from).zip(self.weights);
        all.take_while(|(_, weight)| *weight > 0.0)
    }
}

/// Gathers triangles into a geometry with normals, sharing the vertices that are equal.
#[derive(Default)]
pub struct Builder {
    geometry: Geometry,
    numbers: HashMap<[[u32; 3]; 2], u32>,
}

impl Builder {
    /// Adds a triangle from its corners' positions and normals.
    pub fn add(&mut self, corners: [(Vec3, Vec3); 3]) {
        let Geometry { positions, normals, indices, .. } = &mut self.geometry;
        for (position, normal) in corners {
            let bits = [position, normal].map(|vector| vector.to_array().map(f32::to_bits));
            indices.push(*self.numbers.entry(bits).or_insert_with(|| {
                positions.push(position);
                normals.push(normal.normalize_or(Vec3::Y));
                positions.len() as u32 - 1
            }));
        }
    }

    pub fn finish(self) -> Arc<Geometry> {
        self.geometry.finish()
    }
}
