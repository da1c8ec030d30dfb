//! Heights, over all of a shot's surfaces at once.

use std::cell::LazyCell;
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::grid::Grid;
use crate::limits::SLACK;
use crate::seams::{self, OpenEdge, Strip};
use crate::walls::{self, Wall, WallIndex, name};
use crate::{Floor, HeightMap, Limits, Steps, Surface};

/// How far from the ground a foot still finds the height of its edge, in metres.
const OVERHANG: f32 = 1.5;
/// A crack this narrow, in metres, needs no paving, as hardly a step lands in it.
const CRACK: f32 = 2e-4;
/// In square metres.
const STANDING_ROOM: f32 = 0.1;

/// Why a set has nothing to walk on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unwalkable {
    /// Every face is too steep. This is the rise over the run of the gentlest.
    Slope(f32),
    /// All that is level enough has something low over it.
    Headroom,
    /// Its level faces are too small to stand on, or it has no faces with an area.
    Area,
}

/// Surfaces made ready for queries. With none, it is an endless floor at height 0.
pub struct Ground {
    endless: bool,
    limits: Limits,
    /// Each map, and whether any of it is too steep to be ground.
    pub(crate) maps: Vec<(HeightMap, bool)>,
    /// The meshes' faces that are ground, and then the strips over open seams.
    triangles: Vec<[Vec3; 3]>,
    level_count: usize,
    /// The meshes' other faces.
    pub(crate) steep: Vec<[Vec3; 3]>,
    pub(crate) strips: Vec<Strip>,
    grid: Grid,
    /// The set's own edges and steep faces, for feet and eyes.
    pub(crate) edges: WallIndex,
    steps: Steps,
    floor: OnceLock<Arc<Floor>>,
    walls_in_a_stride: OnceLock<WallIndex>,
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
        let (triangles, mut steep) = sort_faces(surfaces, limits);
        let mut edges = seams::open_edges(&triangles);
        let mut ground = Self {
            endless: surfaces.is_empty(),
            limits,
            maps: maps.collect(),
            grid: index(&triangles),
            level_count: triangles.len(),
            triangles,
            steep: steep.clone(),
            strips: Vec::new(),
            edges: WallIndex::default(),
            steps: Steps::default(),
            floor: OnceLock::new(),
            walls_in_a_stride: OnceLock::new(),
        };

        for (index, (map, has_cliffs)) in ground.maps.iter().enumerate() {
            let (own, piece) =
                (map.open_edges(*has_cliffs, limits.slope), ground.level_count + index);
            edges.extend(own.into_iter().map(|(ends, outwards)| OpenEdge {
                ends,
                outwards,
                piece,
                own_gap: 0.0,
            }));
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
        let mut steps = Vec::new();
        for edge in &edges {
            walls::fence(&ground, edge.ends, edge.outwards, &mut walls, &mut steps);
        }
        ground.steps = Steps::new(steps);
        if ground.level_count > 0 || ground.maps.len() > 1 {
            let has_ground =
                |at: Vec3| ground.heights(at).any(|own| (own - at.y).abs() <= limits.step);
            ground.strips = seams::strips(&edges, limits.step, has_ground);
        }
        // With the gaps paved, no query pays for them.
        let open = ground.strips.iter().filter(|strip| strip.gap > CRACK);
        ground.triangles.extend(open.flat_map(Strip::triangles));
        if ground.triangles.len() > ground.level_count {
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

    /// All that can be walked on. It is made when first asked for.
    pub fn floor(&self) -> &Arc<Floor> {
        self.floor.get_or_init(|| Arc::new(Floor::new(self)))
    }

    /// Its kerbs and stairs.
    #[inline]
    pub fn steps(&self) -> &Steps {
        &self.steps
    }

    /// Why there is nothing to stand on, if there is not.
    pub fn unwalkable(&self) -> Option<Unwalkable> {
        if self.endless || self.has_open_face() || !self.floor().faces.is_empty() {
            return None;
        }
        let halves =
            self.maps.iter().flat_map(|(map, _)| map.halves().map(|half| map.corners(half)));
        let faces = halves.chain(self.level_faces().iter().chain(&self.steep).copied());
        let normals: Vec<_> = faces.map(|[a, b, c]| (b - a).cross(c - a).abs()).collect();
        let slope = |normal: &Vec3| normal.xz().length() / normal.y;
        let level = normals.iter().filter(|normal| slope(normal) <= self.limits.slope);
        let area: f32 = level.map(|normal| normal.y / 2.0).sum();
        let steep = normals.iter().map(slope).filter(|&slope| slope > self.limits.slope);
        Some(match steep.reduce(f32::min) {
            Some(_) if area >= STANDING_ROOM => Unwalkable::Headroom,
            Some(gentlest) => Unwalkable::Slope(gentlest),
            None => Unwalkable::Area,
        })
    }

    /// True only where something is walkable. It spares a shot in which nobody walks its floor.
    fn has_open_face(&self) -> bool {
        let is_broad =
            |&&[a, b, c]: &&[Vec3; 3]| (b - a).cross(c - a).y.abs() > 2.0 * STANDING_ROOM;
        self.level_faces().iter().filter(is_broad).take(16).any(|&[a, b, c]| {
            let at = (a + b + c) / 3.0;
            let knee = self.with_headroom(at).unwrap_or(at.y) + self.limits.step;
            self.steep.iter().all(|&[a, b, c]| {
                let (low, high) = (a.min(b).min(c), a.max(b).max(c));
                high.y < knee || at.clamp(low, high).xz() != at.xz()
            })
        })
    }

    /// The floor's walls, indexed for searches up to `reach` metres.
    pub fn walls(&self, reach: f32) -> WallIndex {
        let walls = if self.endless { Vec::new() } else { self.floor().fences() };
        WallIndex::new(walls, reach, self.limits)
    }

    /// As far from its root as a runner's next footprint may be, in metres.
    pub const STRIDE: f32 = 2.5;

    /// [`Self::walls`] within [`Self::STRIDE`].
    pub fn walls_in_a_stride(&self) -> &WallIndex {
        self.walls_in_a_stride.get_or_init(|| self.walls(Self::STRIDE))
    }

    pub(crate) fn level_faces(&self) -> &[[Vec3; 3]] {
        &self.triangles[..self.level_count]
    }

    /// Those, and the strips over open seams.
    pub(crate) fn paved_faces(&self) -> &[[Vec3; 3]] {
        &self.triangles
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

    /// The height of the next ground straight below a point.
    pub fn below(&self, at: Vec3) -> Option<f32> {
        let heights = self.heights(at).chain(self.endless.then_some(0.0));
        heights.filter(|&height| height <= at.y).max_by(f32::total_cmp)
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
        let limit = at.y + self.limits.step + SLACK;
        self.best(at, |height| if height <= limit { limit - height } else { 1e3 + height - limit })
    }

    /// [`Self::footing`] for one who has come `travel` metres on the level, and so may have passed
    /// several stairs. There is none beyond a drop.
    #[inline(always)]
    pub fn step_to(&self, at: Vec3, travel: f32) -> Option<f32> {
        if self.endless && at.y == 0.0 {
            return Some(0.0);
        }
        let Limits { slope, step, headroom } = self.limits;
        let climb = || (slope * travel).min(0.9 * headroom - step).max(0.0);
        let height = if self.endless { 0.0 } else { self.footing(at.with_y(at.y + climb()))? };
        ((height - at.y).abs() < step + slope.max(4.0) * travel).then_some(height)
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
        // Posing asks this a dozen times for each pose, and the search costs more than the answer.
        if let ([(map, false)], []) = (&self.maps[..], &self.triangles[..]) {
            return map.height(at).map(|(height, _)| height);
        }
        let mut best = None;
        self.heights(at).for_each(|height| {
            if best.is_none_or(|best| cost(height) < cost(best)) {
                best = Some(height);
            }
        });
        best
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

/// The meshes' faces that are ground, and the rest. A steep face is ground where it is the bevel of
/// a kerb or a step: it leans, is no higher than a step, and has ground at every corner.
fn sort_faces(surfaces: &[Surface], limits: Limits) -> (Vec<[Vec3; 3]>, Vec<[Vec3; 3]>) {
    let (mut steep, mut level): (Vec<_>, Vec<_>) =
        surfaces.iter().flat_map(Surface::mesh_faces).partition(|face| limits.is_steep(face));
    let corners = LazyCell::new(|| {
        let mut corners: Vec<_> = level.iter().flatten().map(|&corner| name(corner)).collect();
        corners.sort_unstable();
        corners
    });
    let is_bevel = |face: &mut [Vec3; 3]| {
        let [a, b, c] = *face;
        let length =
            [b - a, c - b, a - c].map(|side| side.xz().length()).into_iter().fold(0.0, f32::max);
        let width = (b - a).xz().perp_dot((c - a).xz()).abs() / length;
        let normal = (b - a).cross(c - a);
        width > 0.5 * seams::GAP
            && width * normal.xz().length() <= limits.step * normal.y.abs()
            && face.iter().all(|&corner| corners.binary_search(&name(corner)).is_ok())
    };
    let bevels: Vec<_> = steep.extract_if(.., is_bevel).collect();
    level.extend(bevels);
    (level, steep)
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
    let sum = weights.element_sum();
    // Most triangles that are tried are missed, and those need no division.
    let is_within = (weights * sum).min_element() > -1e-6 * sum * sum;
    is_within
        .then(|| (weights / sum).dot(Vec3::from(triangle.map(|corner| corner.y)).as_dvec3()) as f32)
}
