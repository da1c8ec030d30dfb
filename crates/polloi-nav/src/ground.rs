//! Heights, over all of a shot's surfaces at once.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::grid::Grid;
use crate::walls::{self, Wall, WallIndex};
use crate::{HeightMap, Limits, Surface};

/// How far from the ground a foot still finds the height of its edge, in metres.
const OVERHANG: f32 = 1.5;

/// Surfaces made ready for queries. With none, it is an endless floor at height 0.
pub struct Ground {
    endless: bool,
    limits: Limits,
    /// Each map, and whether any of it is too steep to be ground.
    maps: Vec<(HeightMap, bool)>,
    pub(crate) triangles: Vec<[Vec3; 3]>,
    grid: Grid,
    pub(crate) edges: WallIndex,
}

impl Ground {
    /// Indexes the surfaces and finds their walls.
    pub fn new(surfaces: &[Surface], limits: Limits) -> Self {
        let maps = surfaces.iter().filter_map(|surface| match surface {
            Surface::HeightMap(map) => {
                Some((map.clone(), map.halves().any(|half| map.is_steep(half, limits.slope))))
            }
            Surface::Mesh(_) => None,
        });
        let (mut steep, triangles): (Vec<_>, Vec<_>) =
            surfaces.iter().flat_map(Surface::mesh_faces).partition(|face| limits.is_steep(face));
        let mut ground = Self {
            endless: surfaces.is_empty(),
            limits,
            maps: maps.collect(),
            grid: index(&triangles),
            triangles,
            edges: WallIndex::default(),
        };

        let mut edges = walls::open_edges(&ground.triangles);
        for (map, has_cliffs) in &ground.maps {
            edges.extend(map.open_edges(*has_cliffs, limits.slope));
            // A map's own edges fence its cliffs off, so only other ground needs them as walls.
            if *has_cliffs && surfaces.len() > 1 {
                let cliffs = map.halves().filter(|&half| map.is_steep(half, limits.slope));
                let cliffs = cliffs.map(|half| map.corners(half));
                steep.extend(
                    cliffs.filter(|&[a, b, c]| ground.nearest((a + b + c) / 3.0).is_some()),
                );
            }
        }
        let mut walls: Vec<Wall> = steep.iter().filter_map(Wall::of_steep_face).collect();
        let mut strips = Vec::new();
        for (edge, outwards) in edges {
            walls::fence(&ground, edge, outwards, &mut walls);
            walls::bridge(&ground, edge, outwards, &mut strips);
        }
        if !strips.is_empty() {
            ground.triangles.extend(strips);
            ground.grid = index(&ground.triangles);
        }
        ground.edges = WallIndex::new(walls, OVERHANG, limits);
        ground
    }

    /// What was taken to be walkable.
    #[inline]
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Whether it is a floor at height 0 with no edge.
    pub fn is_endless(&self) -> bool {
        self.endless
    }

    /// Whether there is anything to stand on.
    pub fn is_walkable(&self) -> bool {
        self.endless
            || !self.triangles.is_empty()
            || self
                .maps
                .iter()
                .any(|(map, _)| map.halves().any(|half| !map.is_steep(half, self.limits.slope)))
    }

    /// The walls, indexed for searches up to `reach` metres.
    pub fn walls(&self, reach: f32) -> WallIndex {
        self.edges.with_reach(reach)
    }

    /// The height of the nearest ground straight above or below a point.
    pub fn nearest(&self, at: Vec3) -> Option<f32> {
        self.best(at, |height| (height - at.y).abs())
    }

    /// [`Self::nearest`], or the ground on top of that where it leaves no room to stand up.
    pub fn with_headroom(&self, at: Vec3) -> Option<f32> {
        let above = |&height: &f32| {
            self.above(at.with_y(height)).filter(|top| top - height < self.limits.headroom)
        };
        std::iter::successors(self.nearest(at), above).last()
    }

    /// The height of the next ground straight above a point.
    pub fn above(&self, at: Vec3) -> Option<f32> {
        self.heights(at).filter(|&height| height > at.y).min_by(f32::total_cmp)
    }

    /// Whether one who stands at `feet` is on the same storey as a point of the ground. Heights
    /// alone cannot tell, as a hill spans more than a storey.
    #[inline]
    pub fn shares_storey(&self, point: Vec3, feet: Vec3) -> bool {
        let apart = (point.y - feet.y).abs();
        let is_own = |height: f32| (height - feet.y).abs() < self.limits.headroom;
        apart < self.limits.headroom
            || apart < self.limits.headroom + self.limits.slope * point.xz().distance(feet.xz())
                && self.nearest(feet.with_y(point.y)).is_none_or(is_own)
    }

    /// The height that one at `at` stands on: the highest within a step, or else the next above.
    #[inline]
    pub fn footing(&self, at: Vec3) -> Option<f32> {
        let limit = at.y + self.limits.step;
        self.best(at, |height| if height <= limit { limit - height } else { 1e3 + height - limit })
    }

    /// [`Self::footing`], carried on past the ground's edge for a foot that overhangs it.
    #[inline]
    pub fn foothold(&self, at: Vec3) -> f32 {
        let level = self.footing(at).filter(|height| (height - at.y).abs() < OVERHANG);
        level.or_else(|| self.edges.edge_height(at)).unwrap_or(at.y)
    }

    #[inline]
    fn best(&self, at: Vec3, cost: impl Fn(f32) -> f32) -> Option<f32> {
        if self.endless {
            return Some(0.0);
        }
        self.heights(at).min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
    }

    /// The height of every surface straight above or below a point.
    #[inline]
    pub(crate) fn heights(&self, at: Vec3) -> impl Iterator<Item = f32> {
        let triangles = self.grid.near(at.xz()).iter();
        let heights =
            triangles.filter_map(move |&index| height_in(&self.triangles[index as usize], at));
        heights.chain(self.maps.iter().filter_map(move |(map, has_cliffs)| {
            let (height, half) = map.height(at)?;
            (!(*has_cliffs && map.is_steep(half, self.limits.slope))).then_some(height)
        }))
    }
}

fn index(triangles: &[[Vec3; 3]]) -> Grid {
    let outlines: Vec<[Vec2; 3]> = triangles.iter().map(|face| face.map(Vec3::xz)).collect();
    Grid::new(&outlines, 1e-3, 2 * outlines.len() + 64)
}

/// In double precision, so that no point slips between two long triangles.
#[inline]
pub(crate) fn height_in(triangle: &[Vec3; 3], at: Vec3) -> Option<f32> {
    let [a, b, c] = triangle.map(|corner| corner.xz().as_dvec2() - at.xz().as_dvec2());
    let weights = glam::DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = weights / weights.element_sum();
    let heights = Vec3::from(triangle.map(|corner| corner.y)).as_dvec3();
    (weights.min_element() > -1e-6).then(|| weights.dot(heights) as f32)
}
