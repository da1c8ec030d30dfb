//! The set as triangles, for what falls on it and against it.

use glam::Vec3;

use crate::Ground;
use crate::walls::stretches;

/// How high the end of all ground is walled, in metres, so that nothing is thrown over.
const HIGHEST: f32 = 100.0;
/// How far beyond an edge other ground is looked for, and how often along it, in metres.
const BEYOND: f32 = 0.05;
const SPACING: f32 = 0.5;

impl Ground {
    /// Every face, and a wall on each edge unless it drops to other ground. An endless floor has none.
    pub fn barriers(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let maps = self.maps.iter().flat_map(|(map, _)| map.halves().map(|half| map.corners(half)));
        let faces = self.paved_faces().iter().chain(&self.steep).copied();
        faces.chain(maps).chain(self.fences())
    }

    fn fences(&self) -> Vec<[Vec3; 3]> {
        let mut faces = Vec::new();
        for wall in self.edges.walls.iter().filter(|wall| wall.is_edge) {
            let outwards = Vec3::new(wall.outwards.x, 0.0, wall.outwards.y) * BEYOND;
            let is_closed = |at: Vec3| self.is_over_nothing(at + outwards);
            stretches(wall.ends, SPACING, is_closed, |[from, to]| {
                // It must not stand in the way of a storey that passes over it.
                let ceiling = |at: Vec3| self.above(at + outwards).map_or(HIGHEST, |y| y - at.y);
                let places = [0.1, 0.5, 0.9].map(|part| from.lerp(to, part));
                let up = Vec3::Y * places.map(ceiling).into_iter().fold(HIGHEST, f32::min);
                faces.extend([[from, to, to + up], [from, to + up, from + up]]);
            });
        }
        faces
    }

    /// A height map's cliff is not ground, but there is something to fall down.
    fn is_over_nothing(&self, at: Vec3) -> bool {
        self.below(at).is_none() && self.maps.iter().all(|(map, _)| map.height(at).is_none())
    }
}
