//! The ground as triangles to draw, with a rim under each open edge so that holes read as holes.

use glam::Vec3;
use polloi_nav::{Mesh, Surface};

/// How far a rim hangs below its edge, and the backdrop below the lowest ground, in metres.
const RIM: f32 = 0.45;

/// What a sample sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Sky,
    /// The dark plane that shows through holes and beyond edges.
    Backdrop,
    Grass,
    Paving,
    Rim,
    Shape,
    Body,
}

/// One triangle of ground or of a shape, seen from either side.
pub struct Face {
    /// From the shot's origin.
    pub corners: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub cover: Cover,
}

/// Everything in a shot that stands still.
pub struct Terrain {
    pub faces: Vec<Face>,
    /// The height and cover of the endless plane under the faces.
    pub plane: (f32, Cover),
}

impl Terrain {
    /// Height maps are smooth and grassy. Other ground is faceted and paved.
    pub fn new(surfaces: &[Surface]) -> Self {
        let meshes: Vec<Mesh> = surfaces.iter().map(Surface::to_mesh).collect();
        let heights = meshes.iter().flat_map(|mesh| &mesh.points).map(|point| point.y);
        let Some(lowest) = heights.reduce(f32::min) else {
            return Self { faces: Vec::new(), plane: (0.0, Cover::Paving) };
        };
        let (mut faces, mut normals) = (Vec::new(), Vec::new());
        for (surface, mesh) in surfaces.iter().zip(&meshes) {
            let hilly = matches!(surface, Surface::HeightMap(_));
            smooth_normals(&mesh.points, &mesh.triangles, &mut normals);
            faces.extend(mesh.triangles.iter().map(|triangle| {
                let corners = triangle.map(|at| mesh.points[at as usize]);
                if hilly {
                    let normals = triangle.map(|at| normals[at as usize]);
                    Face { corners, normals, cover: Cover::Grass }
                } else {
                    Face::flat(corners, Cover::Paving)
                }
            }));
            for [from, to] in open_edges(mesh) {
                // A mesh may be a bridge or an upper floor, with more to see beneath it.
                // Once for each end: optimised, Rust 1.95 lowers a point twice when a closure that
                // calls `with_y` is given it twice.
                let [under_from, under_to] = [from, to]
                    .map(|top| Vec3::new(top.x, if hilly { lowest } else { top.y } - RIM, top.z));
                faces.push(Face::flat([from, to, under_to], Cover::Rim));
                faces.push(Face::flat([from, under_to, under_from], Cover::Rim));
            }
        }
        Self { faces, plane: (lowest - RIM, Cover::Backdrop) }
    }
}

impl Face {
    fn flat(corners: [Vec3; 3], cover: Cover) -> Self {
        let [a, b, c] = corners;
        Self { corners, normals: [(b - a).cross(c - a).normalize_or(Vec3::Y); 3], cover }
    }

    /// Whether it lies across the line between two points (Möller and Trumbore, 1997).
    pub fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        let [a, b, c] = self.corners;
        let (line, start) = (to - from, from - a);
        let (first, second) = (line.cross(c - a), start.cross(b - a));
        let parts = Vec3::new(start.dot(first), line.dot(second), (c - a).dot(second));
        let parts = parts / (b - a).dot(first);
        parts.cmpge(Vec3::ZERO).all() && parts.x + parts.y <= 1.0 && parts.z <= 1.0
    }
}

/// Fills `normals` with the mean, by area, of the triangles round each point.
pub fn smooth_normals(points: &[Vec3], triangles: &[[u32; 3]], normals: &mut Vec<Vec3>) {
    summed_normals(points, triangles, normals);
    normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
}

/// The same directions, at any length.
pub fn summed_normals(points: &[Vec3], triangles: &[[u32; 3]], normals: &mut Vec<Vec3>) {
    normals.clear();
    normals.resize(points.len(), Vec3::ZERO);
    for triangle in triangles {
        let [a, b, c] = triangle.map(|at| points[at as usize]);
        let normal = (b - a).cross(c - a);
        triangle.iter().for_each(|&at| normals[at as usize] += normal);
    }
}

/// The edges of one triangle only, matched by position, since a mesh may repeat its points. The
/// top of a wall is left out: a rim would lie in the wall's own plane.
fn open_edges(mesh: &Mesh) -> Vec<[Vec3; 2]> {
    let mut edges = Vec::with_capacity(3 * mesh.triangles.len());
    for triangle in &mesh.triangles {
        let corners = triangle.map(|at| mesh.points[at as usize]);
        let upright = Face::flat(corners, Cover::Rim).normals[0].y.abs() < 0.1;
        let [a, b, c] = corners.map(|corner| corner.to_array().map(f32::to_bits));
        edges.extend([(a, b), (b, c), (c, a)].map(|(a, b)| ([a.min(b), a.max(b)], upright)));
    }
    edges.sort_unstable();
    let open = edges.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() == 1 && !same[0].1);
    open.map(|same| same[0].0.map(|bits| Vec3::from(bits.map(f32::from_bits)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_of_unshared_points_has_a_rim_on_its_four_sides_only() {
        let points = vec![Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
        let square = Mesh { points, triangles: vec![[0, 1, 2], [3, 4, 5]] };
        let terrain = Terrain::new(&[Surface::Mesh(square)]);
        assert_eq!(terrain.faces.iter().filter(|face| face.cover == Cover::Rim).count(), 8);
        let mut corners = terrain.faces.iter().flat_map(|face| face.corners);
        assert!(corners.all(|corner| corner.y == 0.0 || corner.y == -RIM));
        assert_eq!(terrain.plane, (-RIM, Cover::Backdrop));
    }

    #[test]
    fn a_face_blocks_only_the_lines_that_pass_through_it() {
        let face = Face::flat([Vec3::ZERO, Vec3::X, Vec3::Y], Cover::Paving);
        let blocks = |x, end| face.blocks(Vec3::new(x, 0.2, -1.0), Vec3::new(x, 0.2, end));
        assert!(blocks(0.2, 1.0) && !blocks(0.9, 1.0) && !blocks(0.2, -0.1));
    }
}
