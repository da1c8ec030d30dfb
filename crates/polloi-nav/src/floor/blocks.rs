//! The parts of each sheet that have something over them: too high to step on, too low to pass under.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::plan::{Lattice, hull, overlap, turn};
use super::sheets::{Sheets, bounds, on_plane, plan};
use super::weld::weld;
use crate::grid::Grid;
use crate::limits::SLACK;

/// Convex pieces in plan, each with the sheet that it rules out.
pub(super) struct Blocks {
    pieces: Vec<(u32, Vec<IVec2>)>,
    /// A rectangle round each piece.
    outlines: Vec<[Vec2; 4]>,
    grid: Grid,
    lattice: Lattice,
    /// The least and greatest height over the ground at which a face is in the way.
    band: [f32; 2],
}

/// A face, and its sheet unless it is too steep to have one.
type Part = ([Vec3; 3], Option<u32>);

impl Blocks {
    pub fn new(sheets: &Sheets, steep: &[[Vec3; 3]], lattice: Lattice) -> Self {
        let limits = sheets.limits;
        let band = [limits.step.min(0.9 * limits.headroom) + SLACK, limits.headroom - SLACK];
        let mut blocks =
            Self { pieces: Vec::new(), outlines: Vec::new(), grid: Grid::default(), lattice, band };
        let level =
            sheets.triangles.iter().zip(&sheets.sheets).map(|(&face, &own)| (face, Some(own)));
        let is_one_level = sheets.maps.is_empty() && {
            let heights = || sheets.triangles.iter().flatten().map(|at| at.y);
            heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min) < band[0]
        };
        let mut near = Vec::new();
        for over in level.filter(|_| !is_one_level).chain(steep.iter().map(|&face| (face, None))) {
            let [low, high] = bounds(over.0).map(Vec3::xz);
            near.clear();
            let others = sheets.grid.within(low, high).map(|index| index as usize);
            near.extend(others.filter(|&index| Some(sheets.sheets[index]) != over.1));
            near.sort_unstable();
            near.dedup();
            for &index in &near {
                blocks.add((sheets.triangles[index], Some(sheets.sheets[index])), over);
            }
            blocks.add_maps(sheets, 0, over);
        }
        for (map, sheet) in sheets.maps.iter().zip(0..).take(sheets.maps.len().saturating_sub(1)) {
            for half in map.halves() {
                let own = (!map.is_steep(half, limits.slope)).then_some(sheet);
                blocks.add_maps(sheets, sheet + 1, (map.corners(half), own));
            }
        }
        blocks.grid = Grid::new(&blocks.outlines, 2e-3, 2 * blocks.pieces.len() + 64);
        blocks
    }

    /// Sets a face against the maps from `first` on, both as what is over and as what is under.
    fn add_maps(&mut self, sheets: &Sheets, first: u32, part: Part) {
        let [low, high] = bounds(part.0).map(Vec3::xz);
        for (map, sheet) in sheets.maps.iter().zip(0..).skip(first as usize) {
            for half in map.halves_within(low, high) {
                let own = (!map.is_steep(half, sheets.limits.slope)).then_some(sheet);
                self.add((map.corners(half), own), part);
                self.add(part, (map.corners(half), own));
            }
        }
    }

    fn add(&mut self, (under, sheet): Part, (over, its_sheet): Part) {
        let Some(sheet) = sheet else { return };
        let ([low, high], [its_low, its_high]) = (bounds(under), bounds(over));
        if its_high.y - low.y < self.band[0]
            || its_low.y - high.y > self.band[1]
            || its_low.xz().cmpgt(high.xz()).any()
            || its_high.xz().cmplt(low.xz()).any()
            || its_sheet.is_some() && !overlap(plan(under), plan(over), 2.0 * self.lattice.unit)
        {
            return;
        }
        let raised = |at: DVec3| at.with_y(at.y - on_plane(under, at.xz()));
        let mut piece: Vec<DVec3> = over.iter().map(|at| raised(at.as_dvec3())).collect();
        clip(&mut piece, |at| at.y - f64::from(self.band[0]));
        clip(&mut piece, |at| f64::from(self.band[1]) - at.y);
        let [a, b, c] = plan(under);
        let sign = (b - a).perp_dot(c - a).signum();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let inwards = (to - from).perp().normalize_or_zero() * sign;
            clip(&mut piece, |at| inwards.dot(at.xz() - from) + 1e-9);
        }
        if piece.is_empty() {
            return;
        }
        // A square that lies along a wall leaves its corners sharp. A top's lies within that.
        let [a, b, c] = over.map(|corner| corner.as_dvec3());
        let along = (b - a).cross(c - a).xz().perp().try_normalize().unwrap_or(DVec2::X);
        let skin = self.lattice.skin() * if its_sheet.is_some() { 0.5 } else { 1.0 };
        let square = [DVec2::ONE, DVec2::ONE.perp(), DVec2::NEG_ONE, DVec2::NEG_ONE.perp()];
        let grown =
            piece.iter().flat_map(|at| square.map(|own| at.xz() + along.rotate(own) * skin));
        self.pieces.push((sheet, hull(grown.clone().map(|at| self.lattice.snap(at)).collect())));

        let turned = grown.map(|at| DVec2::new(along.dot(at), along.perp_dot(at)));
        let (low, high) =
            (turned.clone().fold(DVec2::MAX, DVec2::min), turned.fold(DVec2::MIN, DVec2::max));
        let corners = [low, low.with_x(high.x), high, low.with_y(high.y)];
        self.outlines.push(corners.map(|corner| along.rotate(corner).as_vec2()));
    }

    /// Whether a sheet is ruled out at a point.
    pub fn cover(&self, sheet: u32, at: DVec2) -> bool {
        let point = self.lattice.snap(at);
        let mut near =
            self.grid.near(at.as_vec2()).iter().map(|&index| &self.pieces[index as usize]);
        near.any(|(own, piece)| {
            *own == sheet && sides(piece).all(|[from, to]| turn(from, to, point) >= 0)
        })
    }

    /// The edges of all that is ruled out of each sheet.
    pub fn edges(&self) -> Vec<[IVec2; 2]> {
        let mut pieces: Vec<_> = self.pieces.iter().collect();
        pieces.sort_by_key(|piece| piece.0);
        let mut edges = Vec::new();
        for same in pieces.chunk_by(|a, b| a.0 == b.0) {
            let rings = same.iter().map(|own| &own.1);
            let lines: Vec<_> = rings.clone().flat_map(|ring| sides(ring)).collect();
            let mut paths = weld(&lines, self.lattice).into_iter();
            let rings = rings.map(|ring| {
                let points =
                    paths.by_ref().take(ring.len()).flat_map(|path| path.into_iter().skip(1));
                points.map(|at| IntPoint::new(at.x, at.y)).collect()
            });
            let rings: Vec<Vec<IntPoint<i32>>> = rings.collect();
            let union = Overlay::from_subj(&rings).overlay(OverlayRule::Subject, FillRule::NonZero);
            let lines = union.iter().flatten().flat_map(|ring| sides(ring));
            edges.extend(lines.map(|ends| ends.map(|at| IVec2::new(at.x, at.y))));
        }
        edges
    }
}

fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Keeps the part of a convex polygon where a linear function is not negative.
fn clip(polygon: &mut Vec<DVec3>, inside: impl Fn(DVec3) -> f64) {
    let count = polygon.len();
    for index in 0..count {
        let (from, to) = (polygon[index], polygon[(index + 1) % count]);
        let (near, far) = (inside(from), inside(to));
        if near >= 0.0 {
            polygon.push(from);
        }
        if near * far < 0.0 {
            polygon.push(from.lerp(to, near / (near - far)));
        }
    }
    polygon.drain(..count);
}
