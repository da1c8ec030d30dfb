//! Telling storeys apart. Two walkers meet only if their feet are near enough in height, so those
//! on one staircase or hillside do, and those on a gallery and in the hall below do not.

use std::ops::{Range, RangeInclusive};

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::counterflow::CELL;
use crate::rows::{Rows, floor};

/// How high everybody stands.
#[derive(Default)]
pub(crate) struct Storeys {
    /// By agent. Empty while all are on one storey, and then nothing here costs anything.
    pub of_agents: Vec<f32>,
    /// By slot, padded to whole blocks.
    pub heights: Vec<f32>,
    /// Two whose heights differ by this much do not meet.
    pub apart: f32,
}

impl Storeys {
    #[inline(always)]
    pub fn are_several(&self) -> bool {
        !self.of_agents.is_empty()
    }

    fn thickness(&self) -> f32 {
        if self.are_several() { self.apart } else { f32::INFINITY }
    }

    /// Whether those in two slots are on one storey.
    #[inline(always)]
    pub fn meet(&self, slot: usize, other: usize) -> bool {
        !self.are_several() || (self.heights[slot] - self.heights[other]).abs() < self.apart
    }
}

/// The walkers at about one height around a node of the counterflow grid.
struct Layer {
    /// That of the first who was added.
    height: f32,
    /// Density and the two parts of its direction, for each square metre.
    flow: Vec3,
    next: u32,
}

const NONE: u32 = u32::MAX;

/// A line of the counterflow grid, with a list of layers at each node.
#[derive(Default)]
struct Line {
    first: i32,
    heads: Vec<u32>,
    layers: Vec<Layer>,
}

/// The counterflow grid, for a crowd on several storeys or far apart. A line spans only those near it.
#[derive(Default)]
pub(crate) struct LayeredFlow {
    first: i32,
    lines: Vec<Line>,
    apart: f32,
}

impl LayeredFlow {
    pub fn rebuild(&mut self, rows: &Rows) {
        let (near, far) = rows.depths().unwrap_or_default();
        let first = floor(near / CELL);
        (self.first, self.apart) = (first, rows.storeys.thickness());
        self.lines.resize_with((floor(far / CELL) - first + 2) as usize, Line::default);
        let lines = self.lines.par_iter_mut().enumerate();
        lines.for_each(|(index, line)| line.rebuild(rows, (first + index as i32) as f32 * CELL));
    }

    /// The density and its direction at a point, on the storey of one who stands at `height`.
    #[inline(never)]
    pub fn at(&self, point: Vec2, height: f32) -> Vec3 {
        let (x, z) = (point.x / CELL, point.y / CELL);
        let mut sum = Vec3::ZERO;
        for (line, share) in around(z) {
            let Some(line) = self.lines.get(line.wrapping_sub(self.first) as usize) else {
                continue;
            };
            for (column, part) in around(x) {
                let head = line.heads.get(column.wrapping_sub(line.first) as usize);
                let mut index = head.copied().unwrap_or(NONE);
                while let Some(layer) = line.layers.get(index as usize) {
                    if (layer.height - height).abs() < self.apart {
                        sum += layer.flow * (share * part);
                    }
                    index = layer.next;
                }
            }
        }
        sum
    }
}

/// The columns that a line needs for the walkers near it, who are in some slots.
fn columns(rows: &Rows, slots: Range<usize>) -> RangeInclusive<i32> {
    let (records, [low, high]) = (&rows.records[slots.clone()], rows.extent(slots));
    let middle = records.get(records.len() / 2).map_or(0.0, |record| record[0]);
    // A line so sparse that it needs more nodes than this has no crowd to form lanes in.
    let (centre, most) = (floor(middle / CELL), 32 * records.len() as i32 + 1024);
    floor(low / CELL).clamp(centre - most, centre)..=floor(high / CELL).clamp(centre, centre + most)
}

/// The nodes on either side of a place along the grid, and the share of each.
fn around(place: f32) -> [(i32, f32); 2] {
    let part = place - floor(place) as f32;
    [(floor(place), 1.0 - part), (floor(place).wrapping_add(1), part)]
}

impl Line {
    fn rebuild(&mut self, rows: &Rows, depth: f32) {
        let slots = rows.between(depth - CELL, depth + CELL);
        let (records, columns) = (&rows.records[slots.clone()], columns(rows, slots.clone()));
        let heights = slots.map(|slot| rows.storeys.heights.get(slot).copied().unwrap_or(0.0));
        self.first = *columns.start();
        self.layers.clear();
        self.heads.clear();
        self.heads.resize((columns.end() - self.first + 2) as usize, NONE);
        for (&[x, z, _, _, ahead_x, ahead_z, speed, _], height) in records.iter().zip(heights) {
            let nearness = 1.0 - (z - depth).abs() / CELL;
            if speed > 0.0 && nearness > 0.0 && columns.contains(&floor(x / CELL)) {
                let flow = Vec3::new(1.0, ahead_x, ahead_z) * (nearness / (CELL * CELL));
                for (column, part) in around(x / CELL) {
                    self.layer(column, height, 0.5 * rows.storeys.thickness()).flow += flow * part;
                }
            }
        }
    }

    /// A node's layer within `thickness` of a height, which is new if there was none.
    fn layer(&mut self, column: i32, height: f32, thickness: f32) -> &mut Layer {
        let head = &mut self.heads[(column - self.first) as usize];
        let mut index = *head;
        while index != NONE && (self.layers[index as usize].height - height).abs() >= thickness {
            index = self.layers[index as usize].next;
        }
        if index == NONE {
            index = self.layers.len() as u32;
            self.layers.push(Layer { height, flow: Vec3::ZERO, next: *head });
            *head = index;
        }
        &mut self.layers[index as usize]
    }
}
