//! A body made ready to draw: in centimetres, with normals, and with one swatch at each point.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3, Mat3, Vec3, Vec4};
use polloi_crowd::Shades;
use polloi_motion::{Body, Placed, Vertex};

use crate::drawing::Geometry;

/// One level of detail of a piece, at rest.
pub struct Surface {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
    /// For each texture, a colour for each point. Empty for one that it cannot have.
    pub shades: Shades,
    /// The points, in runs that have one swatch and the same weights.
    runs: Vec<Range<usize>>,
}

/// A vertex of a body. One where swatches meet is a point for each.
#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    pub normal: Vec3,
    pub swatch: usize,
    /// The first vertex of the body that is in its place.
    pub vertex: u32,
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

impl Surface {
    /// `swatches` has one for each triangle.
    pub fn new(body: &Body, swatches: &[usize], shades: &Shades) -> Self {
        let (normals, welds) = (body.normals(), body.welds());
        let faces = || std::iter::zip(&body.triangles, swatches.iter().copied());
        let mut corners: Vec<(usize, u32)> =
            faces().flat_map(|(triangle, swatch)| triangle.map(|at| (swatch, at))).collect();
        corners.sort_unstable();
        corners.dedup();
        let number = |corner| corners.partition_point(|other| *other < corner) as u32;
        let triangles: Vec<[u32; 3]> =
            faces().map(|(triangle, swatch)| triangle.map(|at| number((swatch, at)))).collect();
        let point = |&(swatch, vertex): &(usize, u32)| {
            let Vertex { position, joints, weights } = body.vertices[vertex as usize];
            let (normal, vertex) = (normals[vertex as usize], welds[vertex as usize]);
            Point { position: 100.0 * position, normal, swatch, vertex, joints, weights }
        };
        let points: Vec<Point> = corners.iter().map(point).collect();
        let at_points = |shades: &Vec<Vec3>| {
            let mut sums = vec![Vec4::ZERO; if shades.is_empty() { 0 } else { points.len() }];
            for (triangle, shade) in triangles.iter().zip(shades) {
                triangle.iter().for_each(|&at| sums[at as usize] += shade.extend(1.0));
            }
            sums.iter().map(|sum| sum.truncate() / sum.w).collect()
        };
        let shades = shades.iter().map(at_points).collect();
        let kind = |point: &Point| (point.swatch, point.joints, point.weights);
        let runs = points.chunk_by(|a, b| kind(a) == kind(b)).scan(0, |end, run| {
            *end += run.len();
            Some(*end - run.len()..*end)
        });
        Self { runs: runs.collect(), points, triangles, shades }
    }

    /// Runs of points of one swatch, in order, each with the way that the joints' [`matrices`] move it.
    #[inline]
    pub fn moves(&self, matrices: &[Affine3]) -> impl Iterator<Item = (Range<usize>, Affine3)> {
        self.runs.iter().map(move |run| {
            let (mut turn, mut offset) = (Mat3::ZERO, Vec3::ZERO);
            for (joint, weight) in self.points[run.start].influences() {
                turn += matrices[joint].matrix3 * weight;
                offset += matrices[joint].translation * weight;
            }
            (run.clone(), Affine3::from_mat3_translation(turn, offset))
        })
    }

    /// Each point's position and normal, as the joints move it. A normal may have any length.
    pub fn skin(&self, matrices: &[Affine3]) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.moves(matrices).flat_map(|(run, matrix)| {
            self.points[run].iter().map(move |point| {
                (matrix.transform_point3(point.position), matrix.transform_vector3(point.normal))
            })
        })
    }

    pub fn corners(&self, triangle: &[u32; 3]) -> [&Point; 3] {
        triangle.map(|at| &self.points[at as usize])
    }
}

/// The way that each joint moves points, from its place at rest to one that is already to size.
pub fn matrices(rest: &[Vec3], joints: &[Placed], size: f32) -> Vec<Affine3> {
    let matrix = |(rest, joint): (&Vec3, &Placed)| {
        let origin = joint.point(-size * *rest);
        Affine3::from_scale_rotation_translation(Vec3::splat(size), joint.rotation, origin)
    };
    rest.iter().zip(joints).map(matrix).collect()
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
