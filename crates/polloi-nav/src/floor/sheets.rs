//! The ground as sheets: joined faces that have one height at each point in plan.

use std::collections::VecDeque;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::plan::{holds, in_triangle, overlap};
use crate::grid::Grid;
use crate::seams::{Border, Strip, borders};
use crate::walls::name;
use crate::{Ground, HeightMap, Limits};

/// A sheet keeps this far in plan from itself at another height, in metres.
const APART: f32 = 4e-3;
/// Heights that differ by less than this, in metres, are one surface.
const FLUSH: f64 = 0.02;
const NONE: u32 = u32::MAX;

/// Each height map is a sheet, and they come first.
#[derive(Default)]
pub(super) struct Sheets {
    pub maps: Vec<HeightMap>,
    pub triangles: Vec<[Vec3; 3]>,
    /// Each triangle's.
    pub sheets: Vec<u32>,
    /// The height of each sheet that is flat.
    pub levels: Vec<Option<f32>>,
    pub grid: Grid,
    pub limits: Limits,
}

/// A side of a sheet, and whether it is as the set has it, and not of a strip over a seam.
pub(super) type Outline = ([Vec2; 2], bool);

impl Sheets {
    pub fn new(ground: &Ground, patches: &[Strip]) -> (Self, Vec<Outline>) {
        let mut triangles = ground.level_faces().to_vec();
        triangles.iter_mut().for_each(|corners| corners.sort_unstable_by_key(|&at| name(at)));
        triangles.sort_unstable_by_key(|corners| corners.map(name));
        triangles.dedup();
        let (borders, count) = (borders(&triangles), triangles.len());
        let mut joins = Vec::new();
        for same in borders.chunk_by(|a, b| a.ends == b.ends) {
            for one in same {
                let others = same.iter().filter(|other| other.is_left != one.is_left).take(4);
                joins.extend(others.map(|other| (one.triangle, other.triangle)));
            }
        }
        joins.sort_unstable();
        triangles.extend(ground.strips.iter().chain(patches).flat_map(Strip::triangles));

        let outlines: Vec<_> = triangles.iter().map(|face| face.map(Vec3::xz)).collect();
        let mut own = Self {
            maps: ground.maps.iter().map(|(map, _)| map.clone()).collect(),
            sheets: vec![NONE; triangles.len()],
            levels: vec![None; ground.maps.len()],
            grid: Grid::new(&outlines, APART, 2 * outlines.len() + 64),
            triangles,
            limits: ground.limits(),
        };
        for seed in 0..count {
            if own.sheets[seed] == NONE {
                own.spread(seed, &joins);
            }
        }

        let mut outlines = Vec::new();
        for same in borders.chunk_by(|a, b| a.ends == b.ends) {
            let is_open = |one: &Border| {
                let mut opposite = same.iter().filter(|other| other.is_left != one.is_left);
                opposite.all(|other| own.sheets[other.triangle] != own.sheets[one.triangle])
            };
            outlines.extend(same.iter().any(is_open).then(|| (same[0].ends.map(Vec3::xz), true)));
        }
        for (map, has_cliffs) in &ground.maps {
            let edges = map.open_edges(*has_cliffs, own.limits.slope);
            outlines.extend(edges.iter().map(|(ends, _)| (ends.map(Vec3::xz), true)));
        }
        for first in (count..own.triangles.len()).step_by(2) {
            let ([a, b, c], d) = (own.triangles[first], own.triangles[first + 1][2]);
            own.sheets[first..first + 2].fill(own.levels.len() as u32);
            own.levels.push([b, c, d].iter().all(|other| other.y == a.y).then_some(a.y));
            let sides = [[a, b], [b, c], [c, d], [d, a]];
            outlines.extend(sides.map(|ends| (ends.map(Vec3::xz), false)));
        }
        (own, outlines)
    }

    /// Starts a sheet, and adds all the faces that join it and do not come over or under it.
    fn spread(&mut self, seed: usize, joins: &[(usize, usize)]) {
        let sheet = self.levels.len() as u32;
        let mut level = Some(self.triangles[seed][0].y);
        let (mut waiting, mut near) = (VecDeque::from([seed]), Vec::new());
        while let Some(index) = waiting.pop_front() {
            if self.sheets[index] != NONE {
                continue;
            }
            let face = self.triangles[index];
            let still_level = level.filter(|&height| face.iter().all(|at| at.y == height));
            if still_level.is_none() {
                let [low, high] = bounds(face);
                near.clear();
                let others = self.grid.within(low.xz(), high.xz());
                near.extend(others.filter(|&other| self.sheets[other as usize] == sheet));
                near.sort_unstable();
                near.dedup();
                if near.iter().any(|&other| clash(face, self.triangles[other as usize])) {
                    continue;
                }
            }
            (self.sheets[index], level) = (sheet, still_level);
            let first = joins.partition_point(|join| join.0 < index);
            let own = joins[first..].iter().take_while(|join| join.0 == index);
            waiting.extend(own.map(|join| join.1));
        }
        self.levels.push(level);
    }

    /// The height of each sheet over a point, from the highest down.
    pub fn over(&self, at: DVec2) -> Vec<(f32, u32)> {
        let faces = self.grid.near(at.as_vec2()).iter().filter_map(|&index| {
            let face = self.triangles[index as usize];
            holds(plan(face), at).then(|| (on_plane(face, at) as f32, self.sheets[index as usize]))
        });
        let maps = self.maps.iter().zip(0..).filter_map(|(map, sheet)| {
            let (height, half) = map.height(Vec3::new(at.x as f32, 0.0, at.y as f32))?;
            (!map.is_steep(half, self.limits.slope)).then_some((height, sheet))
        });
        let mut found: Vec<_> = faces.chain(maps).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        found
    }

    /// The highest of some sheets, at a point that is on them or within a rounding of their edge.
    pub fn top(&self, sheets: &[u32], at: Vec2) -> Option<f32> {
        sheets.iter().filter_map(|&sheet| self.height(sheet, at)).reduce(f32::max)
    }

    fn height(&self, sheet: u32, at: Vec2) -> Option<f32> {
        if let Some(map) = self.maps.get(sheet as usize) {
            return Some(map.height_near(at));
        }
        self.levels[sheet as usize].or_else(|| {
            let (near, at) = (self.grid.near(at).iter(), at.as_dvec2());
            let faces = near.filter(|&&index| self.sheets[index as usize] == sheet).map(|&index| {
                let face = self.triangles[index as usize];
                (face, in_triangle(plan(face), at))
            });
            let (face, nearest) = faces
                .min_by(|a, b| a.1.distance_squared(at).total_cmp(&b.1.distance_squared(at)))?;
            Some(on_plane(face, nearest) as f32)
        })
    }
}

/// Whether two faces have different heights somewhere that they meet in plan.
fn clash(one: [Vec3; 3], other: [Vec3; 3]) -> bool {
    let is_off =
        |face, at: Vec3| (on_plane(face, at.xz().as_dvec2()) - f64::from(at.y)).abs() > FLUSH;
    let touches = |face: [Vec3; 3], corners: [Vec3; 3]| {
        let [low, high] = bounds(face).map(Vec3::xz);
        corners.into_iter().any(|corner| {
            let at = corner.xz();
            at.clamp(low - APART, high + APART) == at
                && !face.contains(&corner)
                && in_triangle(plan(face), at.as_dvec2()).distance(at.as_dvec2()) < APART.into()
                && is_off(face, corner)
        })
    };
    touches(one, other)
        || touches(other, one)
        || overlap(plan(one), plan(other), 1e-4) && other.into_iter().any(|at| is_off(one, at))
}

#[inline]
pub(super) fn plan(face: [Vec3; 3]) -> [DVec2; 3] {
    face.map(|corner| corner.xz().as_dvec2())
}

pub(super) fn bounds([a, b, c]: [Vec3; 3]) -> [Vec3; 2] {
    [a.min(b).min(c), a.max(b).max(c)]
}

/// The height of a face's plane.
pub(super) fn on_plane(face: [Vec3; 3], at: DVec2) -> f64 {
    let [a, b, c] = face.map(|corner| corner.as_dvec3());
    let normal = (b - a).cross(c - a);
    if normal.y == 0.0 { a.y } else { a.y - normal.xz().dot(at - a.xz()) / normal.y }
}
