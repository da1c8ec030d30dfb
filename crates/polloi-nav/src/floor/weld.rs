//! Makes lines that only rounding parts run through the same points.
//!
//! Otherwise they cross again and again, and what is between them is too thin to say what is in it.

use glam::IVec2;

use super::plan::Lattice;
use crate::grid::Grid;
use crate::plane::on_segment;

/// Each line as a path through all the ends of lines that it passes within a rounding of. Ends that
/// are that near each other become the first of them.
pub(super) fn weld(lines: &[[IVec2; 2]], lattice: Lattice) -> Vec<Vec<IVec2>> {
    let mut ends: Vec<_> = lines.iter().flatten().map(|at| at.to_array()).zip(0_u32..).collect();
    ends.sort_unstable();
    ends.dedup_by_key(|own| own.0);
    let mut order: Vec<usize> = (0..ends.len()).collect();
    order.sort_unstable_by_key(|&index| ends[index].1);
    let points: Vec<IVec2> = ends.iter().map(|own| own.0.into()).collect();
    let outlines: Vec<_> = points.iter().map(|&at| [lattice.metres(at)]).collect();
    let grid = Grid::new(&outlines, 2.0 * lattice.skin() as f32, 4 * points.len());
    let reach = lattice.rounding();

    let mut becomes = vec![usize::MAX; points.len()];
    for index in order {
        let near = grid.near(outlines[index][0]).iter().map(|&other| other as usize);
        let mut kept = near.filter(|&other| becomes[other] == other);
        let is_same = |&other: &usize| (points[other] - points[index]).as_dvec2().length() <= reach;
        becomes[index] = kept.find(is_same).unwrap_or(index);
    }
    let paths = lines.iter().map(|line| {
        let [from, to] =
            line.map(|end| points[becomes[ends.partition_point(|own| own.0 < end.to_array())]]);
        let (start, end) = (from.as_dvec2(), to.as_dvec2());
        let near = grid.along(lattice.metres(from), lattice.metres(to));
        let near = near.filter(|&index| becomes[index] == index).map(|index| points[index]);
        let mut path: Vec<_> = near
            .filter(|&at| at != from && at != to)
            .filter(|at| on_segment(start, end, at.as_dvec2()).distance(at.as_dvec2()) <= reach)
            .collect();
        let along = |at: &IVec2| (at.as_dvec2() - start).dot(end - start);
        path.sort_by(|a, b| along(a).total_cmp(&along(b)).then(a.to_array().cmp(&b.to_array())));
        path.insert(0, from);
        path.push(to);
        path.dedup();
        path
    });
    paths.collect()
}
