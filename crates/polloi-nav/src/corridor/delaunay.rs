//! The constrained Delaunay triangulation of a floor's walls, over all its layers.
//!
//! It is reached by flips from the floor's own faces. A flip looks only at two faces that share a
//! side, so a storey never learns of one above it, and the predicates are exact.

use glam::{DVec2, Vec3Swizzles};
use robust::{Coord, incircle, orient2d};

use super::graph::NONE;
use crate::plane::next;
use crate::{Floor, WALL};

/// How far a corner is kept from a wall that it touches, in metres.
const HAIR: f64 = 1e-5;

/// Triangles as runs of three sides.
pub(super) struct Delaunay {
    points: Vec<DVec2>,
    /// The point that each side starts from, or `NONE` in a triangle that is gone.
    pub starts: Vec<u32>,
    /// The same side in the triangle beyond, or `NONE` at a wall.
    pub twins: Vec<u32>,
    /// A side that starts from each point.
    leaving: Vec<u32>,
    doubtful: Vec<u32>,
}

/// An order of the numbers below `count` in which neighbours are far apart.
pub(super) fn shuffled(count: usize) -> impl Iterator<Item = usize> {
    let bits = count.next_power_of_two().trailing_zeros().max(1);
    let reversed = (0..1usize << bits).map(move |at| at.reverse_bits() >> (usize::BITS - bits));
    reversed.filter(move |&index| index < count)
}

fn coordinates(at: DVec2) -> Coord<f64> {
    Coord { x: at.x, y: at.y }
}

/// Twice a triangle's area, with the exact sign.
pub(super) fn area(corners: [DVec2; 3]) -> f64 {
    let [a, b, c] = corners.map(coordinates);
    orient2d(a, b, c)
}

impl Delaunay {
    pub fn new(floor: &Floor) -> Self {
        let starts: Vec<u32> = floor.faces.iter().flat_map(|face| face.corners).collect();
        let twin = |side: u32| {
            let face = floor.faces[side as usize / 3].across[side as usize % 3];
            let mut sides = (face != WALL).then(|| 3 * face..3 * face + 3)?;
            sides.find(|&other| starts[other as usize] == starts[next(side) as usize])
        };
        let sides = 0..starts.len() as u32;
        let mut mesh = Self {
            points: floor.points.iter().map(|point| point.xz().as_dvec2()).collect(),
            twins: sides.clone().map(|side| twin(side).unwrap_or(NONE)).collect(),
            leaving: vec![NONE; floor.points.len()],
            doubtful: sides.clone().collect(),
            starts,
        };
        let mut on_wall = vec![false; floor.points.len()];
        for side in sides {
            let point = mesh.starts[side as usize] as usize;
            mesh.leaving[point] = side;
            on_wall[point] |= mesh.twins[side as usize] == NONE;
        }
        mesh.settle();
        for point in shuffled(on_wall.len()).filter(|&point| !on_wall[point]) {
            mesh.remove(point);
            mesh.settle();
        }
        mesh.part_touching();
        mesh
    }

    /// Where a side starts.
    pub fn start(&self, side: u32) -> DVec2 {
        self.points[self.starts[side as usize] as usize]
    }

    /// A side's ends, and the corner that faces it.
    pub fn triangle(&self, side: u32) -> [DVec2; 3] {
        [side, next(side), next(next(side))].map(|side| self.start(side))
    }

    /// The sides of the triangles that are left.
    pub fn sides(&self) -> impl Iterator<Item = u32> {
        (0..self.starts.len() as u32).filter(|&side| self.starts[side as usize] != NONE)
    }

    fn set(&mut self, side: u32, (start, twin): (u32, u32)) {
        (self.starts[side as usize], self.twins[side as usize]) = (start, twin);
        self.leaving[start as usize] = side;
        if twin != NONE {
            self.twins[twin as usize] = side;
        }
        self.doubtful.push(side);
    }

    fn get(&self, side: u32) -> (u32, u32) {
        (self.starts[side as usize], self.twins[side as usize])
    }

    fn flip(&mut self, side: u32) {
        let twin = self.twins[side as usize];
        let outer = [next(side), next(next(side)), next(twin), next(next(twin))];
        let old = outer.map(|side| self.get(side));
        self.set(side, (old[3].0, twin));
        self.set(twin, (old[1].0, side));
        (0..4).for_each(|index| self.set(outer[index], old[(index + 1) % 4]));
    }

    /// Lawson's flips, which also mend a triangle that rounding has flattened or turned over.
    fn settle(&mut self) {
        while let Some(side) = self.doubtful.pop() {
            let (start, twin) = self.get(side);
            if start == NONE || twin == NONE {
                continue;
            }
            let ([from, to, near], far) = (self.triangle(side), self.triangle(twin)[2]);
            let [a, b, c, d] = [from, to, near, far].map(coordinates);
            let is_flat = area([from, to, near]) <= 0.0 || area([to, from, far]) <= 0.0;
            if (is_flat || incircle(a, b, c, d) > 0.0)
                && area([from, far, near]) > 0.0
                && area([far, to, near]) > 0.0
            {
                self.flip(side);
            }
        }
    }

    /// Removes a point that is on no wall, by flipping its sides away until three are left.
    fn remove(&mut self, point: usize) {
        while self.leaving[point] != NONE {
            let first = self.leaving[point];
            let round = |&side: &u32| {
                Some(self.twins[next(next(side)) as usize]).filter(|&side| side != first)
            };
            let spokes: Vec<u32> = std::iter::successors(Some(first), round).collect();
            if let [one, two, three] = spokes[..] {
                let rims = [two, three].map(|spoke| self.get(next(spoke)));
                self.set(next(next(one)), rims[0]);
                self.set(one, rims[1]);
                self.set(next(one), self.get(next(one)));
                for face in [two / 3, three / 3] {
                    self.starts[3 * face as usize..][..3].fill(NONE);
                }
                return;
            }
            let flips = |spoke: u32, least: f64| {
                let [own, tip, after] = self.triangle(spoke);
                let before = self.triangle(self.twins[spoke as usize])[2];
                area([before, tip, after]) > 0.0 && area([own, before, after]) >= least
            };
            // The point may lie on the new side, as the flat triangle goes when the point does.
            let choose = |least| spokes.iter().copied().find(|&spoke| flips(spoke, least));
            let Some(spoke) = choose(f64::MIN_POSITIVE).or_else(|| choose(0.0)) else { return };
            self.flip(spoke);
        }
    }

    /// Moves each corner that lies on a wall a hair off it, so that the neck there has a shape.
    fn part_touching(&mut self) {
        for side in 0..self.starts.len() as u32 {
            if self.starts[side as usize] == NONE || self.twins[side as usize] != NONE {
                continue;
            }
            let [from, to, corner] = self.triangle(side);
            let normal = (to - from).perp().normalize_or_zero();
            let gap = normal.dot(corner - from);
            if gap < 0.5 * HAIR && (corner - from).dot(corner - to) < 0.0 {
                let point = self.starts[next(next(side)) as usize];
                self.points[point as usize] += normal * (HAIR - gap);
            }
        }
        self.doubtful = self.sides().collect();
        self.settle();
    }
}
