//! How many people go which way, anywhere on the ground.
//!
//! Each walker adds 1 and its direction to the four nearest nodes of a grid. Every line of nodes
//! is summed by one thread in slot order, so the sums do not depend on the thread count.

use fearless_simd::{dispatch, f32x4, prelude::*};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::InstructionSet;
use crate::lanes::{Floats, Vectors, gather_fours, load, scatter_fours, splat};
use crate::pedestrian::constants::CROSSING;
use crate::rows::{BLOCK, Rows, floor};
use crate::storeys::LayeredFlow;

/// Metres between nodes.
pub(crate) const CELL: f32 = 2.0;

/// Density and the two parts of its direction, for each square metre, and a spare lane.
type Node = [f32; 4];

/// Lines of nodes that cover the crowd.
///
/// It has one empty node before each line and two after, and as many empty lines. Any reading
/// beyond it is clamped to the last pair, and so needs no branch.
#[derive(Default)]
pub(crate) struct Counterflow {
    /// The column and the line of the first node, and how many there are of each.
    first: [i32; 2],
    counts: [usize; 2],
    nodes: Vec<Node>,
    /// Takes the place of the nodes while the crowd is on several storeys, or far apart.
    layered: LayeredFlow,
}

/// The counterflow as the walkers in one vector see it.
#[derive(Clone, Copy)]
pub(crate) struct Flow<'a> {
    grid: &'a Counterflow,
    /// From the first lane on.
    heights: &'a [f32],
}

impl Counterflow {
    pub fn rebuild(&mut self, instructions: InstructionSet, rows: &Rows) {
        let (near, far) = rows.depths().unwrap_or_default();
        let bounds = [rows.extent(0..rows.keys().len()), [near, far]];
        self.first = bounds.map(|[low, _]| floor(low / CELL) - 1);
        self.counts =
            bounds.map(|[low, high]| (floor(high / CELL) - floor(low / CELL) + 5) as usize);
        let ([columns, lines], first) = (self.counts, self.first);
        if rows.storeys.are_several() || columns * lines > 16 * rows.keys().len() + (1 << 16) {
            self.nodes.clear();
            return self.layered.rebuild(rows);
        }
        self.nodes.resize(columns * lines, [0.0; 4]);
        self.nodes.par_chunks_mut(columns).enumerate().with_min_len(4).for_each(|(line, nodes)| {
            let depth = (first[1] + line as i32) as f32 * CELL;
            dispatch!(instructions.level, simd => sum_line(simd, rows, depth, first[0], nodes));
        });
    }

    #[inline(always)]
    pub fn seen_from<'a>(&'a self, rows: &'a Rows, first_slot: usize) -> Flow<'a> {
        let heights = rows.storeys.heights.get(first_slot..).filter(|own| !own.is_empty());
        Flow { grid: self, heights: heights.unwrap_or(&[0.0; BLOCK]) }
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
    pub fn sum<S: Simd, const POINTS: usize>(
        &self,
        simd: S,
        points: &[Vectors<S>; POINTS],
        direction: Vectors<S>,
    ) -> Traffic<S> {
        let mut sums = [[0.0; 4]; BLOCK];
        if self.grid.nodes.is_empty() {
            self.add_on_storeys(points, &mut sums);
        } else {
            self.add(simd, points, &mut sums);
        }
        let [density, x, z, _] = gather_fours(simd, |lane| &sums[lane]);
        let (along, across) = (direction.dot(Vectors { x, z }), direction.cross(Vectors { x, z }));
        let against = ((density - along - across.abs() * CROSSING) * 0.5).max(0.0);
        Traffic { against, across, along }
    }

    #[inline(always)]
    fn add<S: Simd, const POINTS: usize>(
        &self,
        simd: S,
        points: &[Vectors<S>; POINTS],
        sums: &mut [Node; BLOCK],
    ) {
        let (Counterflow { first, counts, nodes, .. }, one) = (self.grid, splat(simd, 1.0));
        let mut readings = [(S::u32s::splat(simd, 0), [[one; 2]; 2]); POINTS];
        for (reading, at) in readings.iter_mut().zip(points) {
            let (x, z) = (at.x * (1.0 / CELL), at.z * (1.0 / CELL));
            let (column, line): (S::i32s, S::i32s) = (x.floor().to_int(), z.floor().to_int());
            let column = (column - first[0]).bitcast::<S::u32s>().min(counts[0] as u32 - 2);
            let line = (line - first[1]).bitcast::<S::u32s>().min(counts[1] as u32 - 2);
            let (right, far) = (x - x.floor(), z - z.floor());
            let (left, near) = (one - right, one - far);
            let shares = [[near * left, near * right], [far * left, far * right]];
            *reading = (line * counts[0] as u32 + column, shares);
        }
        // Four slices of one length need one check of an index.
        let length = nodes.len() - counts[0] - 1;
        let corners = [
            [&nodes[..length], &nodes[1..][..length]],
            [&nodes[counts[0]..][..length], &nodes[counts[0] + 1..][..length]],
        ];
        for (lane, sum) in sums.iter_mut().enumerate().take(Floats::<S>::LEN) {
            let mut total = f32x4::splat(simd, 0.0);
            for (index, shares) in &readings {
                for ([left, right], shares) in corners.iter().zip(shares) {
                    total += f32x4::load_array(simd, left[index[lane] as usize]) * shares[0][lane]
                        + f32x4::load_array(simd, right[index[lane] as usize]) * shares[1][lane];
                }
            }
            *sum = total.to_array();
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

/// Sums the line of nodes at a depth, which starts at the column `first`.
#[inline(always)]
fn sum_line<S: Simd>(simd: S, rows: &Rows, depth: f32, first: i32, nodes: &mut [Node]) {
    let (slots, width) = (rows.between(depth - CELL, depth + CELL), Floats::<S>::LEN);
    nodes.fill([0.0; 4]);
    let (one, lanes) = (splat(simd, 1.0), S::i32s::from_fn(simd, |lane| lane as i32));
    for base in (slots.start / width * width..slots.end).step_by(width) {
        let (block, lane) = (&rows.blocks[base / BLOCK], base % BLOCK);
        let (at, own) = (Vectors::load(simd, &block.position, lane), lanes + base as i32);
        let (nearness, x) = (one - (at.z - depth).abs() * (1.0 / CELL), at.x * (1.0 / CELL));
        let (column, part): (S::i32s, _) = (x.floor().to_int(), x - x.floor());
        let counts = (own.simd_ge(slots.start as i32) & own.simd_lt(slots.end as i32))
            & (column.simd_gt(first) & column.simd_lt(first + nodes.len() as i32 - 3))
            & (load(simd, &block.speed, lane).simd_gt(0.0) & nearness.simd_gt(0.0));
        let weight = nearness * (1.0 / (CELL * CELL));
        let ahead = Vectors::load(simd, &block.direction, lane) * weight;
        let mut shares = [[[0.0; 4]; BLOCK]; 2];
        for (shares, part) in shares.iter_mut().zip([one - part, part]) {
            let node = [weight * part, ahead.x * part, ahead.z * part, splat(simd, 0.0)];
            scatter_fours::<S>(simd, node, shares);
        }
        let (mut counts, at) = (counts.to_bitmask(), column - first);
        while counts != 0 {
            let lane = counts.trailing_zeros() as usize % width;
            counts &= counts - 1;
            for (node, shares) in nodes[at[lane] as usize..][..2].iter_mut().zip(&shares) {
                *node = (f32x4::load_array(simd, *node) + f32x4::load_array(simd, shares[lane]))
                    .to_array();
            }
        }
    }
}
