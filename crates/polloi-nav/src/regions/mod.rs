//! Parts of the ground that cost more or less to walk on than the rest.

mod net;

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

pub use net::Net;

use crate::grid::Grid;
use crate::{Ground, RectangleIndex, contains};

/// Ground within this of a region's height, in metres, is surely the ground that it lies on.
const LEVEL: f32 = 0.5;
/// The most borders that one line is cut at.
const MOST_CUTS: usize = 32;

/// Outlines on the ground. Where they overlap, the last counts.
pub struct Regions {
    ground: Arc<Ground>,
    /// Each outline, and the height that the ground under it is nearest.
    areas: Vec<(Vec<DVec2>, f32)>,
    index: RectangleIndex,
    borders: Vec<[Vec2; 2]>,
    grid: Grid,
}

/// What the regions cost one kind of walker, where plain ground costs 1.
#[derive(Clone, Copy)]
pub struct Costs<'a> {
    /// Where they are.
    pub regions: &'a Regions,
    /// For a metre in each.
    pub each: &'a [f32],
}

impl Regions {
    /// Indexes outlines, each with its height.
    pub fn new<'a>(ground: Arc<Ground>, areas: impl Iterator<Item = (&'a [Vec2], f32)>) -> Self {
        let (mut own, mut bounds, mut borders) = (Vec::new(), Vec::new(), Vec::new());
        for (outline, height) in areas {
            let corners = || outline.iter().copied();
            bounds
                .push([corners().fold(Vec2::MAX, Vec2::min), corners().fold(Vec2::MIN, Vec2::max)]);
            borders.extend(corners().zip(corners().cycle().skip(1)).map(<[Vec2; 2]>::from));
            own.push((corners().map(|at| at.as_dvec2()).collect(), height));
        }
        let grid = Grid::new(&borders, 1e-2, (4 * borders.len()).max(1024));
        Self { ground, areas: own, index: RectangleIndex::new(bounds), borders, grid }
    }

    /// The region that a point of the ground is in.
    pub fn at(&self, point: Vec3) -> Option<usize> {
        let holds = |&region: &usize| {
            let (outline, height) = &self.areas[region];
            contains(outline, point.xz().as_dvec2())
                && ((point.y - height).abs() < LEVEL
                    || self.ground.nearest(point) == self.ground.nearest(point.with_y(*height)))
        };
        self.index.holding(point.xz()).filter(holds).last()
    }

    /// The pieces that borders cut a line into: the shares at which each starts and ends, and its
    /// region.
    fn pieces(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = ([f32; 2], Option<usize>)> {
        let (mut cuts, mut count) = ([1.0_f32; MOST_CUTS + 2], 1);
        cuts[0] = 0.0;
        let way = (to - from).xz();
        for [one, other] in self.grid.along(from.xz(), to.xz()).map(|at| self.borders[at]) {
            let (offset, along) = (one - from.xz(), other - one);
            let [own, theirs] =
                [along, way].map(|line| offset.perp_dot(line) / way.perp_dot(along));
            let crosses = own > 0.0 && own < 1.0 && (0.0..=1.0).contains(&theirs);
            if crosses && count <= MOST_CUTS && !cuts[..count].contains(&own) {
                (cuts[count], count) = (own, count + 1);
            }
        }
        cuts[..count].sort_unstable_by(f32::total_cmp);
        (0..count).map(move |at| {
            ([cuts[at], cuts[at + 1]], self.at(from.lerp(to, cuts[at].midpoint(cuts[at + 1]))))
        })
    }
}

impl Costs<'_> {
    fn of(&self, region: Option<usize>) -> f32 {
        region.map_or(1.0, |region| self.each[region])
    }

    /// The cost of a metre at a point of the ground.
    pub fn at(&self, point: Vec3) -> f32 {
        self.of(self.regions.at(point))
    }

    /// The least that a metre costs anywhere.
    pub fn least(&self) -> f32 {
        self.each.iter().copied().fold(1.0, f32::min)
    }

    /// The cost of a straight walk.
    pub fn along(&self, from: Vec3, to: Vec3) -> f32 {
        let pieces = self.regions.pieces(from, to);
        let mean: f32 = pieces.map(|([start, end], own)| (end - start) * self.of(own)).sum();
        mean * from.xz().distance(to.xz())
    }

    /// The share of a straight walk that is done before the ground gets dearer than at its start.
    pub fn until_dearer(&self, from: Vec3, to: Vec3) -> f32 {
        let own = self.at(from);
        let dearer = self.regions.pieces(from, to).find(|&(_, region)| self.of(region) > own);
        dearer.map_or(1.0, |([start, _], _)| start)
    }
}
