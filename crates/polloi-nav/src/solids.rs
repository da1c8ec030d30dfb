//! The insides of closed shapes, where nobody may start.

use glam::{Vec3, Vec3Swizzles};

use crate::grid::Grid;
use crate::ground::height_in;
use crate::walls::name;
use crate::{Ground, Limits, Surface};

/// Keeps a round-numbered point off the edges of round-numbered faces, where it would count twice.
const NUDGE: Vec3 = Vec3::new(1.37e-3, 0.0, 0.59e-3);

/// A set's meshes as shells: faces that are joined by their edges.
#[derive(Default)]
pub struct Solids {
    /// Each face that is not upright, and its shell.
    faces: Vec<([Vec3; 3], usize)>,
    /// For each shell, the top of its highest opening.
    rims: Vec<f32>,
    grid: Grid,
}

impl Solids {
    /// Finds the shells.
    pub fn new(surfaces: &[Surface]) -> Self {
        let faces: Vec<[Vec3; 3]> = surfaces.iter().flat_map(Surface::mesh_faces).collect();
        let has_sides = faces.iter().any(|face| Limits::default().is_steep(face));
        if has_sides { Self::of(faces) } else { Self::default() }
    }

    pub(crate) fn of(faces: Vec<[Vec3; 3]>) -> Self {
        let mut edges = Vec::with_capacity(3 * faces.len());
        for (face, &[a, b, c]) in faces.iter().enumerate() {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let ends = [name(from).min(name(to)), name(from).max(name(to))];
                edges.push((ends, face, from.y.max(to.y)));
            }
        }
        edges.sort_unstable_by_key(|&(ends, face, _)| (ends, face));
        let mut parents: Vec<usize> = (0..faces.len()).collect();
        for pair in edges.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let shell = shell_of(&mut parents, pair[1].1);
            parents[shell] = shell_of(&mut parents, pair[0].1);
        }
        let mut rims = vec![f32::MIN; faces.len()];
        for same in edges.chunk_by(|a, b| a.0 == b.0) {
            if let &[(_, face, top)] = same {
                let rim = &mut rims[shell_of(&mut parents, face)];
                *rim = rim.max(top);
            }
        }
        let faces: Vec<_> = (faces.into_iter().enumerate())
            .filter(|&(_, [a, b, c])| (b - a).cross(c - a).y.abs() > 1e-10)
            .map(|(index, face)| (face, shell_of(&mut parents, index)))
            .collect();
        let outlines: Vec<_> = faces.iter().map(|(face, _)| face.map(Vec3::xz)).collect();
        Self { grid: Grid::new(&outlines, 1e-3, 2 * outlines.len() + 64), faces, rims }
    }

    /// Whether one who stands on the ground at `at` is inside a shell with no opening above a step.
    /// A shell that has the only floor there is a room, and not a solid.
    pub fn enclose(&self, ground: &Ground, at: Vec3) -> bool {
        let at = at + NUDGE;
        let crossings = self.grid.near(at.xz()).iter().filter_map(|&index| {
            let (face, shell) = &self.faces[index as usize];
            Some((*shell, height_in(face, at)?))
        });
        let knee = at.y + ground.limits().step;
        let underfoot = |height: &f32| (height - at.y).abs() <= ground.limits().step;
        crossings.clone().any(|(shell, height)| {
            let own = crossings.clone().filter(|other| other.0 == shell).map(|other| other.1);
            height > knee
                && self.rims[shell] <= knee
                && own.clone().filter(|&height| height > knee).count() % 2 == 1
                && own.filter(underfoot).count() < ground.heights(at).filter(underfoot).count()
        })
    }
}

/// The face or point that stands for another's shell, by union-find with path halving.
pub fn shell_of(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}
