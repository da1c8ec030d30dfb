//! The true heights of the floor, whose faces may each span hills or a flight of stairs.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{DVec2, Vec2};

use super::cells::Spans;
use super::fabric::Fabric;
use super::plan::{Lattice, in_triangle, incircle, overlap};
use super::sheets::Sheets;
use crate::grid::Grid;

/// How many spans are tried in looking for the one beside a face's corner.
const MOST_TRIED: usize = 256;

/// What a face lies on.
enum Footing {
    Level(f32),
    Stack(u32),
    /// Sorted.
    Spans(Vec<u32>),
}

#[derive(Default)]
pub(super) struct Relief {
    sheets: Sheets,
    stacks: Vec<Vec<u32>>,
    /// Each span's corners and stack.
    spans: Vec<([Vec2; 3], u32)>,
    grid: Grid,
    /// Each face's.
    footings: Vec<Footing>,
}

impl Relief {
    /// For the triangles of `coarse` in order, which is the spans' fabric less some points.
    pub fn new(sheets: Sheets, spans: Spans, coarse: &Fabric, lattice: Lattice) -> Self {
        let Spans { fabric: fine, stack_of, stacks } = spans;
        let level = |stack: u32| match stacks[stack as usize][..] {
            [sheet] => sheets.levels[sheet as usize],
            _ => None,
        };
        let footings = coarse.triangles().map(|face| {
            let under = spans_under(coarse, face, &fine, 1.5 * lattice.skin() / lattice.unit);
            let mut stacks = under.iter().map(|&span| stack_of[span as usize]);
            let first = stack_of[under[0] as usize];
            match level(first) {
                Some(height) if stacks.clone().all(|own| level(own) == Some(height)) => {
                    Footing::Level(height)
                }
                _ if stacks.all(|own| own == first) => Footing::Stack(first),
                _ => Footing::Spans(under),
            }
        });
        let footings: Vec<_> = footings.collect();
        let is_mixed = footings.iter().any(|footing| matches!(footing, Footing::Spans(_)));
        let kept = fine.triangles().filter(|_| is_mixed);
        let outlines: Vec<_> =
            kept.map(|span| fine.corners(span).map(|at| lattice.metres(at))).collect();
        let grid = Grid::new(&outlines, 4e-3, 2 * outlines.len() + 64);
        Self { sheets, stacks, spans: outlines.into_iter().zip(stack_of).collect(), grid, footings }
    }

    pub fn is_level(&self, face: u32) -> bool {
        matches!(self.footings[face as usize], Footing::Level(_))
    }

    /// The height at a point of a face. There may be none at a point that is not in it.
    #[inline]
    pub fn height(&self, face: u32, at: Vec2) -> Option<f32> {
        let (stack, at) = match &self.footings[face as usize] {
            Footing::Level(height) => return Some(*height),
            Footing::Stack(stack) => (*stack, at),
            Footing::Spans(under) => {
                let near = self.grid.near(at).iter().filter(|own| under.binary_search(own).is_ok());
                self.nearest(near, at).or_else(|| self.nearest(under.iter(), at))?
            }
        };
        self.sheets.top(&self.stacks[stack as usize], at)
    }

    /// The stack and the nearest point of whichever span is nearest.
    fn nearest<'a>(&self, spans: impl Iterator<Item = &'a u32>, at: Vec2) -> Option<(u32, Vec2)> {
        let found = spans.map(|&span| self.spans[span as usize]).map(|(corners, stack)| {
            (stack, in_triangle(corners.map(|own| own.as_dvec2()), at.as_dvec2()).as_vec2())
        });
        found.min_by(|a, b| a.1.distance_squared(at).total_cmp(&b.1.distance_squared(at)))
    }
}

/// The spans that a face lies on, in order. Its walls may be up to `margin` from theirs, so only
/// what is further inside it is sure to be on its own storey.
fn spans_under(coarse: &Fabric, face: u32, fine: &Fabric, margin: f64) -> Vec<u32> {
    let sides = 3 * face..3 * face + 3;
    if sides.clone().all(|side| coarse.start(side) == fine.start(side)) {
        return vec![face];
    }
    let outline = |fabric: &Fabric, own: u32| fabric.corners(own).map(|at| at.as_dvec2());
    let (centre, radius) = incircle(outline(coarse, face));
    let inner = |at: DVec2| at.lerp(centre, (margin / radius).min(0.5));

    // The fan round a spiral's axis spans storeys, but is never the smallest.
    let fans = sides.map(|side| (fine.fan(coarse.start(side)), coarse.at(side).as_dvec2()));
    let (fan, corner) = fans.min_by_key(|own| own.0.len()).unwrap_or_default();
    let start = inner(corner);
    let ranked = |span: u32| {
        Reverse((in_triangle(outline(fine, span), start).distance(start).to_bits(), span))
    };
    let mut ahead: BinaryHeap<_> = fan.iter().map(|side| ranked(side / 3)).collect();
    let (mut tried, mut best) = (BTreeSet::new(), (u64::MAX, face));
    while let Some(Reverse(own)) = ahead.pop().filter(|_| best.0 > 0 && tried.len() < MOST_TRIED) {
        if tried.insert(own.1) {
            best = best.min(own);
            ahead.extend(fine.neighbours(own.1).map(ranked));
        }
    }

    let inside = outline(coarse, face).map(inner);
    let (mut under, mut waiting) = (BTreeSet::from([best.1]), vec![best.1]);
    while let Some(span) = waiting.pop() {
        let beside = fine.neighbours(span).filter(|&own| overlap(inside, outline(fine, own), 0.0));
        waiting.extend(beside.filter(|&own| under.insert(own)));
    }
    under.into_iter().collect()
}
