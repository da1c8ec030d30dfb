//! From any triangles to a floor.

use std::cell::LazyCell;
use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::blocks::Blocks;
use super::cells::Spans;
use super::coarsen::{coarsen, drop_islands};
use super::fabric::Fabric;
use super::plan::{Lattice, overlap, turn};
use super::relief::Relief;
use super::sheets::{Sheets, bounds};
use super::{Face, Floor, WALL};
use crate::grid::Grid;
use crate::seams::{GAP, Strip};
use crate::{Ground, Solids};

const NONE: u32 = u32::MAX;

pub(super) fn floor(ground: &Ground) -> Floor {
    patched(ground, &[])
}

/// A patch over each hole that is no larger than a seam is wide. Seams leave them where they meet.
fn specks(spans: &Spans, sheets: &Sheets, lattice: Lattice) -> Vec<Strip> {
    let fabric = &spans.fabric;
    let patches = fabric.rings().into_iter().filter_map(|ring| {
        let points: Vec<_> = ring.iter().map(|&point| fabric.points[point as usize]).collect();
        let low = lattice.metres(points.iter().copied().reduce(IVec2::min)?);
        let high = lattice.metres(points.iter().copied().reduce(IVec2::max)?);
        let area = || points.windows(2).map(|side| turn(points[0], side[0], side[1])).sum::<i64>();
        ((high - low).max_element() < 1.5 * GAP && area() <= 0).then(|| {
            let own = spans.point(sheets, fabric.fan(ring[0])[0] / 3, lattice.metres(points[0]));
            Strip::over(Vec3::new(low.x, own.y, low.y), high)
        })
    });
    patches.collect()
}

fn patched(ground: &Ground, patches: &[Strip]) -> Floor {
    let (sheets, outlines) = Sheets::new(ground, patches);
    let corners = outlines.iter().flat_map(|(ends, _)| ends);
    let lattice = Lattice::new(corners.map(|at| at.abs().max_element()).fold(0.0, f32::max));
    let snapped = |ends: &[Vec2; 2]| ends.map(|end| lattice.snap(end.as_dvec2()));
    let blocks = Blocks::new(&sheets, &ground.steep, lattice);
    let cuts: Vec<_> =
        outlines.iter().map(|(ends, _)| snapped(ends)).chain(blocks.edges()).collect();
    let spans = Spans::new(&sheets, &blocks, &cuts, lattice);
    if patches.is_empty() {
        let patches = specks(&spans, &sheets, lattice);
        if !patches.is_empty() {
            return patched(ground, &patches);
        }
    }

    let mut coarse = spans.fabric.clone();
    let middle = |span: u32| {
        let at = spans.fabric.corners(span).map(|at| lattice.metres(at)).iter().sum::<Vec2>() / 3.0;
        spans.point(&sheets, span, at)
    };
    let solids = LazyCell::new(|| Solids::of([ground.level_faces(), &ground.steep].concat()));
    let is_in_solid = |at| !ground.steep.is_empty() && solids.enclose(ground, at);
    drop_islands(&mut coarse, lattice, middle, is_in_solid);
    let exact = outlines.iter().filter(|outline| outline.1).flat_map(|(ends, _)| snapped(ends));
    let mut exact: Vec<_> = exact.map(|at| at.to_array()).collect();
    exact.sort_unstable();
    coarsen(&mut coarse, lattice, &exact);

    let is_stacked = sheets.levels.len() > 1;
    let mut floor = numbered(&coarse, |point| {
        let side = spans.fabric.fan(point)[0];
        spans.point(&sheets, side / 3, lattice.metres(spans.fabric.at(side)))
    });
    floor.relief = Relief::new(sheets, spans, &coarse, lattice);
    if is_stacked {
        floor.share_into_layers(lattice.skin());
    }
    floor
}

fn numbered(fabric: &Fabric, in_space: impl Fn(u32) -> Vec3) -> Floor {
    let mut face_of = vec![NONE; fabric.starts.len() / 3];
    fabric.triangles().zip(0..).for_each(|(own, face)| face_of[own as usize] = face);
    let (mut numbers, mut points) = (vec![NONE; fabric.points.len()], Vec::new());
    let faces = fabric.triangles().map(|triangle| {
        let sides = [0, 1, 2].map(|side| 3 * triangle + side);
        let corners = sides.map(|side| {
            let number = &mut numbers[fabric.start(side) as usize];
            if *number == NONE {
                *number = points.len() as u32;
                points.push(in_space(fabric.start(side)));
            }
            *number
        });
        let beyond = |twin: u32| if twin == WALL { WALL } else { face_of[twin as usize / 3] };
        Face { corners, across: sides.map(|side| beyond(fabric.twin(side))), layer: 0 }
    });
    let faces: Vec<Face> = faces.collect();
    let outlines: Vec<_> =
        faces.iter().map(|face| face.corners.map(|at| points[at as usize].xz())).collect();
    Floor {
        grid: Grid::new(&outlines, 1e-3, 2 * outlines.len() + 64),
        points,
        faces,
        relief: Relief::default(),
    }
}

impl Floor {
    /// Each layer spreads from the lowest faces that are left, as far as it can without reaching
    /// over itself by more than `depth`.
    fn share_into_layers(&mut self, depth: f64) {
        let mut left: Vec<u32> = (0..self.faces.len() as u32).collect();
        let top = |face: u32| bounds(self.corners(face))[1].y;
        left.sort_by(|&a, &b| top(a).total_cmp(&top(b)));
        let (mut layers, mut tried_in) = (vec![NONE; left.len()], vec![NONE; left.len()]);
        let mut layer = 0;
        while !left.is_empty() {
            let mut waiting = VecDeque::from(left.clone());
            while let Some(face) = waiting.pop_front() {
                if layers[face as usize] != NONE
                    || std::mem::replace(&mut tried_in[face as usize], layer) == layer
                {
                    continue;
                }
                let (own, [low, high]) = (self.outline(face), bounds(self.corners(face)));
                let near = self.grid.within(low.xz(), high.xz());
                let mut placed = near.filter(|&other| layers[other as usize] == layer);
                if !placed.any(|other| overlap(own, self.outline(other), depth)) {
                    layers[face as usize] = layer;
                    let across = self.faces[face as usize].across.into_iter();
                    across.filter(|&own| own != WALL).for_each(|own| waiting.push_front(own));
                }
            }
            left.retain(|&face| layers[face as usize] == NONE);
            layer += 1;
        }
        self.faces.iter_mut().zip(layers).for_each(|(face, layer)| face.layer = layer);
    }
}
