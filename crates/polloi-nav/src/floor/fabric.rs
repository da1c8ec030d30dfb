//! Joined triangles that may pass over each other, and taking points out of them.
//!
//! A library's triangulation lies in one plane, and so cannot run from storey to storey.

use glam::IVec2;

use super::WALL;
use super::plan::{in_circle, turn};
use crate::plane::next;

const GONE: u32 = u32::MAX;

/// Triangle `t` has the sides `3t`, `3t + 1` and `3t + 2`.
#[derive(Clone, Default)]
pub(super) struct Fabric {
    pub points: Vec<IVec2>,
    /// The point that each side starts from.
    pub starts: Vec<u32>,
    /// The side that runs the other way along each, or [`WALL`].
    pub twins: Vec<u32>,
    /// A side that starts from each point.
    spokes: Vec<u32>,
}

fn previous(side: u32) -> u32 {
    next(next(side))
}

impl Fabric {
    /// Gives each fan of corners a point of its own.
    pub fn new(corners: &[IVec2], twins: Vec<u32>) -> Self {
        let mut fabric = Self { starts: vec![GONE; twins.len()], twins, ..Self::default() };
        for (side, &at) in corners.iter().enumerate() {
            if fabric.starts[side] == GONE {
                let point = fabric.points.len() as u32;
                fabric.points.push(at);
                fabric.spokes.push(side as u32);
                fabric.fan(point).into_iter().for_each(|side| fabric.starts[side as usize] = point);
            }
        }
        fabric
    }

    /// The triangles that have not been taken out.
    pub fn triangles(&self) -> impl Iterator<Item = u32> + use<'_> {
        (0..self.starts.len() as u32 / 3).filter(|&own| self.start(3 * own) != GONE)
    }

    pub fn start(&self, side: u32) -> u32 {
        self.starts[side as usize]
    }

    pub fn twin(&self, side: u32) -> u32 {
        self.twins[side as usize]
    }

    pub fn at(&self, side: u32) -> IVec2 {
        self.points[self.start(side) as usize]
    }

    pub fn corners(&self, triangle: u32) -> [IVec2; 3] {
        [0, 1, 2].map(|side| self.at(3 * triangle + side))
    }

    pub fn neighbours(&self, triangle: u32) -> impl Iterator<Item = u32> + use<> {
        let twins = [0, 1, 2].map(|side| self.twin(3 * triangle + side));
        twins.into_iter().filter(|&twin| twin != WALL).map(|twin| twin / 3)
    }

    /// The sides that start from a point, in turn, from its wall if it has one.
    pub fn fan(&self, point: u32) -> Vec<u32> {
        let spoke = self.spokes[point as usize];
        let mut first = spoke;
        while self.twin(first) != WALL && next(self.twin(first)) != spoke {
            first = next(self.twin(first));
        }
        let turned = |&side: &u32| {
            Some(self.twin(previous(side))).filter(|&own| own != WALL && own != first)
        };
        std::iter::successors(Some(first), turned).collect()
    }

    /// The points along each ring of walls.
    pub fn rings(&self) -> Vec<Vec<u32>> {
        let mut is_done = vec![false; self.points.len()];
        let mut rings = Vec::new();
        for mut side in self.triangles().flat_map(|own| 3 * own..3 * own + 3) {
            let mut ring = Vec::new();
            while self.twin(side) == WALL
                && !std::mem::replace(&mut is_done[self.start(side) as usize], true)
            {
                ring.push(self.start(side));
                side = next(side);
                while self.twin(side) != WALL {
                    side = next(self.twin(side));
                }
            }
            rings.extend((!ring.is_empty()).then_some(ring));
        }
        rings
    }

    /// Takes out a triangle, which must go with all that are joined to it.
    pub fn discard(&mut self, triangle: u32) {
        self.starts[3 * triangle as usize..][..3].fill(GONE);
    }

    /// Takes out a point and fills its place by clipping ears. At a wall, the two sides there become
    /// one. It changes nothing, and is false, where a triangle would turn over.
    pub fn remove(&mut self, point: u32) -> bool {
        let fan = self.fan(point);
        let is_open = self.twin(fan[0]) == WALL;
        let mut rim: Vec<_> =
            fan.iter().map(|&own| (self.start(next(own)), self.twin(next(own)))).collect();
        rim.extend(is_open.then(|| (self.start(previous(fan[fan.len() - 1])), WALL)));
        if let [(from, twin), (to, _)] = rim[..] {
            if twin != WALL {
                self.twins[twin as usize] = WALL;
                (self.spokes[to as usize], self.spokes[from as usize]) = (twin, next(twin));
                self.discard(fan[0] / 3);
            }
            return twin != WALL;
        }
        let corners = rim.iter().map(|&(own, _)| self.points[own as usize]).collect();
        let Some(ears) = ears(self.points[point as usize], corners, is_open) else { return false };
        fan.iter().for_each(|side| self.discard(side / 3));
        let mut made = Vec::new();
        for (first, triangle) in ears.into_iter().zip(fan.iter().map(|side| side / 3)) {
            let [a, b, c] = [0, 1, 2].map(|step| (first + step) % rim.len());
            let closing = if rim.len() == 3 { rim[c].1 } else { WALL };
            self.set(triangle, [rim[a], rim[b], (rim[c].0, closing)]);
            rim[a].1 = 3 * triangle + 2;
            rim.remove(b);
            made.extend(3 * triangle..3 * triangle + 3);
        }
        self.flip(made);
        true
    }

    /// Flips sides, from these on, until each is Delaunay (Lawson 1977).
    pub fn flip(&mut self, mut sides: Vec<u32>) {
        while let Some(side) = sides.pop() {
            let twin = self.twin(side);
            if twin == WALL || !in_circle(self.corners(side / 3), self.at(previous(twin))) {
                continue;
            }
            let round = [next(side), previous(side), next(twin), previous(twin)];
            let [a, b, c, d] = round.map(|side| (self.start(side), self.twin(side)));
            let (one, other) = (side / 3, twin / 3);
            self.set(one, [b, c, (d.0, WALL)]);
            self.set(other, [d, a, (b.0, 3 * one + 2)]);
            sides.extend([3 * one, 3 * one + 1, 3 * other, 3 * other + 1]);
        }
    }

    /// Writes a triangle, as the start and the twin of each side.
    fn set(&mut self, triangle: u32, sides: [(u32, u32); 3]) {
        for ((start, twin), side) in sides.into_iter().zip(3 * triangle..) {
            (self.starts[side as usize], self.twins[side as usize]) = (start, twin);
            self.spokes[start as usize] = side;
            if twin != WALL {
                self.twins[twin as usize] = side;
            }
        }
    }
}

/// The first corner of each ear in turn, among those then left, of a rim that `hub` sees all of.
fn ears(hub: IVec2, mut rim: Vec<IVec2>, is_open: bool) -> Option<Vec<usize>> {
    let (mut ears, mut last) = (Vec::new(), 0);
    while rim.len() > 2 {
        let count = if is_open { rim.len() - 2 } else { rim.len() };
        last = (0..count).map(|step| (last + step) % count).find(|first| {
            let [a, b, c] = [0, 1, 2].map(|step| rim[(first + step) % rim.len()]);
            turn(a, b, c) > 0 && (rim.len() == 3 || turn(hub, a, c) >= 0)
        })?;
        ears.push(last);
        rim.remove((last + 1) % rim.len());
        last += 1;
    }
    Some(ears)
}
