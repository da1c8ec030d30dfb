//! The plan cut along every line where walking may end, and what can be stood on in each cell.
//!
//! These are Recast's spans, in the triangles of an exact arrangement in place of a grid's squares.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2, Vec2, Vec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::clip::ClipRule;
use i_overlay::string::overlay::StringOverlay;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::WALL;
use super::blocks::Blocks;
use super::fabric::Fabric;
use super::plan::{Lattice, incircle};
use super::sheets::Sheets;
use super::weld::weld;
use crate::limits::SLACK;
use crate::shell_of;

/// A triangle for each place that can be stood on in each cell, joined where a walker can cross.
pub(super) struct Spans {
    pub fabric: Fabric,
    /// Each triangle's stack.
    pub stack_of: Vec<u32>,
    /// Sheets with no headroom between them, of which the highest is stood on.
    pub stacks: Vec<Vec<u32>>,
}

/// A triangle of the plan.
struct Cell {
    corners: [IVec2; 3],
    /// For each side, the cell's side beyond it, and whether a cut runs between.
    across: [Option<(usize, bool)>; 3],
}

impl Spans {
    /// The point of a span that is over a point in plan.
    pub fn point(&self, sheets: &Sheets, span: u32, at: Vec2) -> Vec3 {
        let height = sheets.top(&self.stacks[self.stack_of[span as usize] as usize], at);
        Vec3::new(at.x, height.unwrap_or_default(), at.y)
    }

    pub fn new(sheets: &Sheets, blocks: &Blocks, cuts: &[[IVec2; 2]], lattice: Lattice) -> Self {
        let cells = cells_between(&weld(cuts, lattice));
        let mut numbers = BTreeMap::new();
        let mut stacks = Vec::new();
        let (regions, probes) = regions(&cells);
        let standing = probes.into_iter().map(|probe| {
            let found = probe.map(|(at, _)| standing(sheets, blocks, at * lattice.unit));
            let own = found.into_iter().flatten().map(|stack| {
                *numbers.entry(stack).or_insert_with_key(|stack| {
                    stacks.push(stack.clone());
                    stacks.len() as u32 - 1
                })
            });
            own.collect()
        });
        let standing: Vec<Vec<u32>> = standing.collect();

        let (mut starts, mut stack_of, mut corners) = (vec![0], Vec::new(), Vec::new());
        for (cell, &region) in cells.iter().zip(&regions) {
            stack_of.extend(&standing[region]);
            corners.extend(standing[region].iter().flat_map(|_| cell.corners));
            starts.push(stack_of.len());
        }
        let mut twins = vec![WALL; corners.len()];
        for (index, cell) in cells.iter().enumerate() {
            for (side, across) in cell.across.into_iter().enumerate() {
                let Some((beyond, _)) = across.filter(|own| own.0 / 3 > index) else { continue };
                let middle =
                    lattice.metres((cell.corners[side] + cell.corners[(side + 1) % 3]) / 2);
                let height = |span: usize| sheets.top(&stacks[stack_of[span] as usize], middle);
                let within_a_step = |one: usize, other: usize| {
                    let rise = height(one).zip(height(other)).map(|(a, b)| (a - b).abs());
                    rise.is_some_and(|rise| rise <= sheets.limits.step + 2.0 * SLACK)
                };
                for one in starts[index]..starts[index + 1] {
                    let others = starts[beyond / 3]..starts[beyond / 3 + 1];
                    let mut free = others.filter(|other| twins[3 * other + beyond % 3] == WALL);
                    let same = free.clone().find(|&other| stack_of[other] == stack_of[one]);
                    if let Some(other) = same.or_else(|| free.find(|&own| within_a_step(one, own)))
                    {
                        twins[3 * one + side] = (3 * other + beyond % 3) as u32;
                        twins[3 * other + beyond % 3] = (3 * one + side) as u32;
                    }
                }
            }
        }
        Self { fabric: Fabric::new(&corners, twins), stack_of, stacks }
    }
}

/// The stacks that can be stood on at a point.
fn standing(sheets: &Sheets, blocks: &Blocks, at: DVec2) -> Vec<Vec<u32>> {
    let over = sheets.over(at);
    let stacks = over.chunk_by(|a, b| a.0 - b.0 < sheets.limits.headroom - 2.0 * SLACK);
    let open = stacks.filter(|stack| {
        let mut tops = stack.iter().take_while(|own| stack[0].0 - own.0 < 2.0 * SLACK);
        tops.all(|&(_, sheet)| !blocks.cover(sheet, at))
    });
    let sheets = open.map(|stack| {
        // Only the highest flat sheet can be on top anywhere.
        let is_flat = |sheet: u32| sheets.levels[sheet as usize].is_some();
        let all = stack.iter().map(|own| own.1);
        let flat = all.clone().find(|&sheet| is_flat(sheet));
        let mut own: Vec<u32> = all.filter(|&sheet| !is_flat(sheet)).chain(flat).collect();
        own.sort_unstable();
        own.dedup();
        own
    });
    sheets.collect()
}

/// Splits cuts where they cross, and triangulates between them.
fn cells_between(cuts: &[Vec<IVec2>]) -> Vec<Cell> {
    let mut overlay = StringOverlay::<i32>::new(cuts.len());
    for ends in cuts.iter().flat_map(|cut| cut.windows(2)) {
        overlay.add_string_line([ends[0], ends[1]].map(|at| IntPoint::new(at.x, at.y)));
    }
    let all = ClipRule { invert: true, boundary_included: true };
    let paths = overlay.clip_string_lines(FillRule::NonZero, all);
    let mut points: Vec<_> = paths.iter().flatten().map(|at| (at.x, at.y)).collect();
    points.sort_unstable();
    points.dedup();
    let number = |at: IntPoint<i32>| points.partition_point(|&other| other < (at.x, at.y));
    let lines = paths.iter().flat_map(|path| path.windows(2));
    let lines = lines.map(|ends| [number(ends[0].min(ends[1])), number(ends[0].max(ends[1]))]);
    let mut lines: Vec<_> = lines.collect();
    lines.sort_unstable();
    lines.dedup();
    // With a frame, slivers along the hull are part of all that is outside, and not judged alone.
    let reach = points.iter().map(|&(x, y)| x.abs().max(y.abs())).max().unwrap_or(0) * 2 + 1;
    let frame = [(-reach, -reach), (reach, -reach), (reach, reach), (-reach, reach)];
    let points = points
        .iter()
        .chain(&frame)
        .map(|&(x, y)| Point2::new(f64::from(x), f64::from(y)))
        .collect();
    let Ok(mesh) = ConstrainedDelaunayTriangulation::<_>::try_bulk_load_cdt(points, lines, |_| {})
    else {
        return Vec::new();
    };

    let mut sides = vec![None; mesh.num_directed_edges()];
    for (side, edge) in mesh.inner_faces().flat_map(|face| face.adjacent_edges()).enumerate() {
        sides[edge.index()] = Some(side);
    }
    let cells = mesh.inner_faces().map(|face| face.adjacent_edges()).map(|edges| Cell {
        corners: edges
            .map(|edge| edge.from().position())
            .map(|at| IVec2::new(at.x as i32, at.y as i32)),
        across: edges.map(|edge| Some((sides[edge.rev().index()]?, edge.is_constraint_edge()))),
    });
    cells.collect()
}

/// For each cell, the one that stands for all that no cut parts from it. And for those, the middle
/// of the widest of them all, where rounding is least likely to mislead, and the room in it.
fn regions(cells: &[Cell]) -> (Vec<usize>, Vec<Option<(DVec2, f64)>>) {
    let mut parents: Vec<usize> = (0..cells.len()).collect();
    for (index, cell) in cells.iter().enumerate() {
        for (beyond, _) in cell.across.into_iter().flatten().filter(|&(_, is_cut)| !is_cut) {
            let region = shell_of(&mut parents, beyond / 3);
            parents[region] = shell_of(&mut parents, index);
        }
    }
    let regions: Vec<_> = (0..cells.len()).map(|cell| shell_of(&mut parents, cell)).collect();
    let mut probes: Vec<Option<(DVec2, f64)>> = vec![None; cells.len()];
    for (cell, &region) in cells.iter().zip(&regions) {
        let corners = cell.corners.map(|corner| corner.as_dvec2());
        let (_, room) = incircle(corners);
        if probes[region].is_none_or(|(_, most)| room > most) {
            probes[region] = Some((corners.iter().sum::<DVec2>() / 3.0, room));
        }
    }
    (regions, probes)
}
