//! Takes out of the floor what nobody can use, and every point that is not the corner of a wall.

use glam::{DVec2, IVec2, Vec3};

use super::WALL;
use super::fabric::Fabric;
use super::plan::{Lattice, turn};
use crate::plane::{next, on_segment};

/// An island that is on average narrower than this, in metres, is only a crack between faces.
const NARROWEST: f64 = 0.01;
/// How many of an island's faces are tried, to tell whether it is inside a solid.
const TRIES: usize = 16;

/// Drops slivers, and islands that are wholly inside solids. `middle` is that of a triangle.
pub(super) fn drop_islands(
    fabric: &mut Fabric,
    lattice: Lattice,
    middle: impl Fn(u32) -> Vec3,
    is_in_solid: impl Fn(Vec3) -> bool,
) {
    let area = |fabric: &Fabric, triangle: u32| {
        let [a, b, c] = fabric.corners(triangle);
        turn(a, b, c) as f64 / 2.0
    };
    let mut is_seen = vec![false; fabric.starts.len() / 3];
    let mut islands = Vec::new();
    for seed in fabric.triangles() {
        let (mut island, mut waiting) = (Vec::new(), vec![seed]);
        while let Some(own) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[own as usize], true) {
                island.push(own);
                waiting.extend(fabric.neighbours(own));
            }
        }
        let size: f64 = island.iter().map(|&own| area(fabric, own)).sum();
        islands.extend((!island.is_empty()).then_some((island, size)));
    }
    let largest = islands.iter().map(|island| island.1).fold(0.0, f64::max);
    for (mut island, size) in islands {
        let walls = island.iter().flat_map(|own| 3 * own..3 * own + 3);
        let lengths = walls
            .filter(|&side| fabric.twin(side) == WALL)
            .map(|side| (fabric.at(next(side)) - fabric.at(side)).as_dvec2().length());
        let is_sliver = 2.0 * size / lengths.sum::<f64>() * lattice.unit < NARROWEST;
        island.sort_by(|&a, &b| area(fabric, b).total_cmp(&area(fabric, a)));
        // What encloses most of a set is its sky or its room.
        let is_hidden = || {
            size < 0.5 * largest && island.iter().take(TRIES).all(|&own| is_in_solid(middle(own)))
        };
        if is_sliver || is_hidden() {
            island.iter().for_each(|&own| fabric.discard(own));
        }
    }
}

/// Leaves only the walls' corners, in a Delaunay triangulation. Points that are `exact`, which is
/// sorted, go only if they are in line. Others may be off by less than a wall's skin.
pub(super) fn coarsen(fabric: &mut Fabric, lattice: Lattice, exact: &[[i32; 2]]) {
    let sides: Vec<u32> = fabric.triangles().flat_map(|own| 3 * own..3 * own + 3).collect();
    let mut is_spare = vec![false; fabric.points.len()];
    sides.iter().for_each(|&side| is_spare[fabric.start(side) as usize] = true);
    let (fine, rough) = (1.5 * lattice.rounding(), 0.9 * lattice.skin() / lattice.unit);
    for ring in fabric.rings() {
        let tolerance =
            |at: IVec2| if exact.binary_search(&at.to_array()).is_ok() { fine } else { rough };
        let points = ring.iter().map(|&point| fabric.points[point as usize]);
        let points: Vec<_> = points.map(|at| (at.as_dvec2(), tolerance(at))).collect();
        corners(&points).into_iter().for_each(|index| is_spare[ring[index] as usize] = false);
    }
    fabric.flip(sides);
    let mut spare: Vec<u32> =
        (0..is_spare.len() as u32).filter(|&own| is_spare[own as usize]).collect();
    // In a scattered order, no point gathers many sides.
    spare.sort_unstable_by_key(|point| point.wrapping_mul(0x9e37_79b9));
    for _ in 0..4 {
        spare.retain(|&point| !fabric.remove(point));
    }
}

/// Which points of a ring to keep, so that each of the others is within its own tolerance of what
/// is left (Douglas and Peucker 1973).
fn corners(ring: &[(DVec2, f64)]) -> Vec<usize> {
    let count = ring.len();
    let at = |index: usize| ring[index % count].0;
    let off = |from: usize, to: usize, own: usize| {
        on_segment(at(from), at(to), at(own)).distance(at(own))
    };
    let fits = |from: usize, to: usize| {
        (from + 1..to).all(|own| off(from, to, own) <= ring[own % count].1)
    };
    let furthest = |from: usize, to: usize| {
        (from + 1..to).max_by(|&a, &b| off(from, to, a).total_cmp(&off(from, to, b)))
    };
    let first = furthest(0, count).unwrap_or(0);
    let (mut kept, mut ahead) = (vec![first], vec![first + count]);
    while let (Some(&from), Some(&to)) = (kept.last(), ahead.last()) {
        match furthest(from, to).filter(|_| !fits(from, to)) {
            Some(between) => ahead.push(between),
            None => {
                // A split may have fallen in the middle of a straight wall.
                if matches!(kept[..], [.., before, _] if fits(before, to)) {
                    kept.pop();
                }
                kept.extend(ahead.pop());
            }
        }
    }
    kept.pop();
    if kept.len() < 3 { (0..count).collect() } else { kept.iter().map(|own| own % count).collect() }
}
