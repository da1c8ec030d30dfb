//! How many people go which way, anywhere on the ground.
//!
//! Each walker adds 1 and its direction to the four nearest nodes of a grid. Every line of nodes
//! is summed by one thread in slot order, so the sums do not depend on the thread count.

use std::ops::RangeInclusive;

use fearless_simd::{dispatch, f32x4, prelude::*};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::InstructionSet;
use crate::lanes::{Floats, Vectors, gather_fours, splat};
use crate::pedestrian::constants::CROSSING;
use crate::rows::{BLOCK, Record, Rows, floor};
use crate::storeys::LayeredFlow;

/// Metres between nodes.
pub(crate) const CELL: f32 = 2.0;

/// Density and the two parts of its direction, for each square metre, and a spare lane.
type Node = [f32; 4];

/// One line of nodes, spanning only the walkers near it.
///
/// It starts with one empty node and ends with two. Any reading off either end is clamped to the
/// last pair, and so needs no branch.
#[derive(Default)]
struct Line {
    first: i32,
    nodes: Vec<Node>,
}

/// Lines that start and end with empty ones, as a line does with nodes.
#[derive(Default)]
pub(crate) struct Counterflow {
    first: i32,
    lines: Vec<Line>,
    /// Takes the place of the lines while the crowd is on several storeys.
    layered: LayeredFlow,
}

/// The counterflow as the walkers in one vector see it.
#[derive(Clone, Copy)]
pub(crate) struct Flow<'a> {
    grid: &'a Counterflow,
    /// From the first lane on. Empty on one storey.
    heights: &'a [f32],
}

/// The item at `index` and the next, or else the last two.
#[inline(always)]
fn pair<T>(items: &[T], first: i32, index: i32) -> &[T] {
    let at = (index.wrapping_sub(first) as u32 as usize).min(items.len() - 2);
    &items[at..at + 2]
}

impl Counterflow {
    pub fn rebuild(&mut self, instructions: InstructionSet, rows: &Rows) {
        if rows.storeys.are_several() {
            return self.layered.rebuild(rows);
        }
        let (near, far) = rows.depths().unwrap_or_default();
        self.first = floor(near / CELL) - 1;
        self.lines.resize_with((floor(far / CELL) - self.first + 4) as usize, Line::default);
        let first = self.first;
        self.lines.par_iter_mut().enumerate().for_each(|(index, line)| {
            let depth = (first + index as i32) as f32 * CELL;
            let records = &rows.records[rows.between(depth - CELL, depth + CELL)];
            dispatch!(instructions.level, simd => line.rebuild(simd, depth, records));
        });
    }

    #[inline(always)]
    pub fn seen_from<'a>(&'a self, rows: &'a Rows, first_slot: usize) -> Flow<'a> {
        Flow { grid: self, heights: rows.storeys.heights.get(first_slot..).unwrap_or_default() }
    }
}

/// People a square metre, summed over some points, as one who goes in some direction sees them.
pub(crate) struct Traffic<S: Simd> {
    /// Those who come the other way.
    pub against: Floats<S>,
    /// Those who cross to its right, less those who cross to its left.
    pub across: Floats<S>,
    /// Those who go its way, less those who come the other way.
    pub along: Floats<S>,
}

impl Flow<'_> {
    #[inline(always)]
    pub fn sum<S: Simd>(
        &self,
        simd: S,
        points: &[Vectors<S>],
        direction: Vectors<S>,
    ) -> Traffic<S> {
        let mut sums = [[0.0; 4]; BLOCK];
        if self.heights.is_empty() {
            self.add(simd, points, &mut sums);
        } else {
            self.add_on_storeys(points, &mut sums);
        }
        let [density, x, z, _] = gather_fours(simd, |lane| &sums[lane]);
        let (along, across) = (direction.dot(Vectors { x, z }), direction.cross(Vectors { x, z }));
        let against = ((density - along - across.abs() * CROSSING) * 0.5).max(0.0);
        Traffic { against, across, along }
    }

    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, points: &[Vectors<S>], sums: &mut [Node; BLOCK]) {
        let (grid, one) = (self.grid, splat(simd, 1.0));
        for at in points {
            let (x, z) = (at.x * (1.0 / CELL), at.z * (1.0 / CELL));
            let (column, line): (S::i32s, S::i32s) = (x.floor().to_int(), z.floor().to_int());
            let (right, far) = (x - x.floor(), z - z.floor());
            let (left, near) = (one - right, one - far);
            let shares = [[near * left, near * right], [far * left, far * right]];
            for (lane, sum) in sums.iter_mut().enumerate().take(Floats::<S>::LEN) {
                let mut total = f32x4::load_array(simd, *sum);
                for (own, shares) in pair(&grid.lines, grid.first, line[lane]).iter().zip(&shares) {
                    let nodes = pair(&own.nodes, own.first, column[lane]);
                    total += f32x4::load_array(simd, nodes[0]) * shares[0][lane]
                        + f32x4::load_array(simd, nodes[1]) * shares[1][lane];
                }
                *sum = total.to_array();
            }
        }
    }

    #[inline(always)]
    fn add_on_storeys<S: Simd>(&self, points: &[Vectors<S>], sums: &mut [Node; BLOCK]) {
        for (lane, &height) in self.heights[..Floats::<S>::LEN].iter().enumerate() {
            let flows = points.iter().map(|at| Vec2::new(at.x[lane], at.z[lane]));
            let sum: Vec3 = flows.map(|at| self.grid.layered.at(at, height)).sum();
            sums[lane] = [sum.x, sum.y, sum.z, 0.0];
        }
    }
}

/// The columns that a line needs for the walkers near it.
#[inline(always)]
pub(crate) fn columns(records: &[Record]) -> RangeInclusive<i32> {
    let middle = records.get(records.len() / 2).map_or(0.0, |record| record[0]);
    let (low, high) = records.iter().fold((middle, middle), |(low, high), [x, ..]| {
        (if *x < low { *x } else { low }, if *x > high { *x } else { high })
    });
    // A line so sparse that it needs more nodes than this has no crowd to form lanes in.
    let (centre, most) = (floor(middle / CELL), 32 * records.len() as i32 + 1024);
    floor(low / CELL).max(centre - most)..=floor(high / CELL).min(centre + most)
}

impl Line {
    #[inline(always)]
    fn rebuild<S: Simd>(&mut self, simd: S, depth: f32, records: &[Record]) {
        let columns = columns(records);
        self.first = columns.start() - 1;
        self.nodes.clear();
        self.nodes.resize((columns.end() - self.first + 4) as usize, [0.0; 4]);
        for &[x, z, _, _, ahead_x, ahead_z, speed, _] in records {
            let nearness = 1.0 - (z - depth).abs() * (1.0 / CELL);
            let weight =
                if (speed > 0.0) & (nearness > 0.0) { nearness / (CELL * CELL) } else { 0.0 };
            let column = (x * (1.0 / CELL)).floor();
            if !columns.contains(&(column as i32)) {
                continue;
            }
            let (part, at) = (x * (1.0 / CELL) - column, (column as i32 - self.first) as usize);
            let share = f32x4::load_array(simd, [1.0, ahead_x, ahead_z, 0.0]) * weight;
            for (node, part) in self.nodes[at..at + 2].iter_mut().zip([1.0 - part, part]) {
                *node = (f32x4::load_array(simd, *node) + share * part).to_array();
            }
        }
    }
}
