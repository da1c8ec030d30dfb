//! Walls: the edges where the ground ends, and faces too steep to walk on.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::grid::Grid;
use crate::limits::SLACK;
use crate::seams::GAP;
use crate::steps::LEAST_RISE;
use crate::{Ground, Limits};

/// How high the ground's edge counts as a wall, in metres.
const FENCE: f32 = 1.0;

/// A wall that rises from a line.
#[derive(Clone, Copy)]
pub(crate) struct Wall {
    pub ends: [Vec3; 2],
    pub rise: f32,
    /// The way through it, for one who stands right on its line.
    pub outwards: Vec2,
    /// Whether its line is the ground's edge, and not the foot of a steep face.
    pub is_edge: bool,
}

impl Wall {
    pub fn of_edge(ends: [Vec3; 2], outwards: Vec2) -> Self {
        Self { ends, rise: FENCE, outwards, is_edge: true }
    }

    /// The wall along a steep face's widest edge, unless the face is low enough to step over.
    pub fn of_steep_face(&[a, b, c]: &[Vec3; 3]) -> Option<Self> {
        let width = |[from, to]: &[Vec3; 2]| from.xz().distance(to.xz());
        let widest =
            [[a, b], [b, c], [c, a]].into_iter().max_by(|a, b| width(a).total_cmp(&width(b)))?;
        let (low, high) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        (width(&widest) > 1e-4).then_some(Self {
            ends: widest.map(|end| end.with_y(low)),
            rise: high - low,
            outwards: (widest[1] - widest[0]).xz().perp().normalize_or_zero(),
            is_edge: false,
        })
    }

    #[inline]
    fn nearest_point(&self, at: Vec3) -> Vec3 {
        let [from, to] = self.ends;
        let along = (to - from).xz();
        let part = (at - from).xz().dot(along) / along.length_squared().max(1e-12);
        from + (to - from) * part.clamp(0.0, 1.0)
    }
}

/// A key that is the same for equal points.
pub(crate) fn name(point: Vec3) -> [u32; 3] {
    (point + 0.0).to_array().map(f32::to_bits)
}

/// The height of the ground that carries on from a point of an edge, across at most a gap.
fn carries_on(ground: &Ground, at: Vec3, outwards: Vec2) -> Option<f32> {
    let beyond = at + Vec3::new(outwards.x, 0.0, outwards.y) * GAP;
    ground.nearest(beyond).filter(|height| (height - at.y).abs() <= ground.limits().step + SLACK)
}

/// Adds a wall along each stretch of an open edge where no other ground carries on, and a step along
/// each where lower ground does.
pub(crate) fn fence(
    ground: &Ground,
    edge: [Vec3; 2],
    outwards: Vec2,
    walls: &mut Vec<Wall>,
    steps: &mut Vec<[Vec3; 2]>,
) {
    let mut is_open = false;
    let add = |ends: [Vec3; 2]| {
        is_open = ends == edge;
        // Anything shorter is the mouth of a seam between two pieces that both carry on.
        if is_open || ends[0].distance(ends[1]) > 2.0 * GAP {
            walls.push(Wall::of_edge(ends, outwards));
        }
    };
    stretches(edge, 0.1, |at| carries_on(ground, at, outwards).is_none(), add);
    let across = Vec3::new(outwards.x, 0.0, outwards.y) * GAP;
    let steps_down = |at: Vec3| {
        let beyond = ground.footing(at + across);
        let is_on_top = || ground.footing(at - across).is_some_and(|own| own < at.y + LEAST_RISE);
        let rises = LEAST_RISE..ground.limits().step + SLACK;
        beyond.is_some_and(|height| rises.contains(&(at.y - height))) && is_on_top()
    };
    if !is_open {
        stretches(edge, 0.6, steps_down, |ends| steps.push(ends));
    }
}

/// Finds each stretch of an edge along which something holds, by trying it every `spacing` metres.
pub(crate) fn stretches(
    [from, to]: [Vec3; 2],
    spacing: f32,
    holds: impl Fn(Vec3) -> bool,
    mut found: impl FnMut([Vec3; 2]),
) {
    let holds = |part: f32| holds(from.lerp(to, part));
    let probes = (from.distance(to) / spacing).clamp(1.0, 1e4) as usize;
    let probe = |index: usize| (index as f32 + 0.5) / probes as f32;
    let mut start = holds(probe(0)).then_some(from);
    for index in 1..probes {
        if holds(probe(index)) == start.is_some() {
            continue;
        }
        let (mut before, mut after) = (probe(index - 1), probe(index));
        for _ in 0..10 {
            let middle = 0.5 * (before + after);
            *if holds(middle) == start.is_some() { &mut before } else { &mut after } = middle;
        }
        match start.take() {
            Some(start) => found([start, from.lerp(to, after)]),
            None => start = Some(from.lerp(to, before)),
        }
    }
    if let Some(start) = start {
        found([start, to]);
    }
}

/// Walls, indexed for searches up to a fixed reach.
#[derive(Default)]
pub struct WallIndex {
    pub(crate) walls: Vec<Wall>,
    reach: f32,
    /// How far above or below one a wall may start, and still be on one's own storey.
    storey: f32,
    /// The height of every wall, where all have the same.
    pub level: Option<f32>,
    grid: Grid,
}

impl WallIndex {
    pub(crate) fn new(walls: Vec<Wall>, reach: f32, limits: Limits) -> Self {
        let outlines: Vec<[Vec2; 2]> = walls.iter().map(|wall| wall.ends.map(Vec3::xz)).collect();
        let storey = (1.1 * limits.step).max(0.5 * limits.headroom).min(0.9 * limits.headroom);
        let mut heights = walls.iter().flat_map(|wall| wall.ends.map(|end| end.y));
        Self {
            level: heights.next().filter(|&first| heights.all(|height| height == first)),
            grid: Grid::new(&outlines, reach, (4 * walls.len()).max(1 << 16)),
            walls,
            reach,
            storey,
        }
    }

    /// Whether there is no wall at all.
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    /// True only where no wall of any storey is within reach. It is much quicker than a search.
    #[inline]
    pub fn is_open(&self, at: Vec2) -> bool {
        self.grid.near(at).is_empty()
    }

    #[inline]
    fn around(&self, at: Vec3) -> impl Iterator<Item = (&Wall, Vec3)> {
        let walls = self.grid.near(at.xz()).iter().map(|&index| &self.walls[index as usize]);
        walls.map(move |wall| (wall, wall.nearest_point(at) - at))
    }

    /// The height of the ground's edges near a point. The nearest counts most by far, and the rest
    /// are blended in so that there is no jump between two.
    pub(crate) fn edge_height(&self, at: Vec3) -> Option<f32> {
        let (mut rise, mut total) = (0.0, 0.0);
        for (_, offset) in self.around(at).filter(|(wall, _)| wall.is_edge) {
            let squared = f64::from(offset.xz().length_squared()) + 1e-10;
            let weight = f64::from((self.reach - offset.length()).max(0.0)) / (squared * squared);
            rise += weight * f64::from(offset.y);
            total += weight;
        }
        (total > 0.0).then(|| at.y + (rise / total) as f32)
    }

    /// For a point within reach of one who stands at `from`: the unit way out of the nearest wall,
    /// and how far the point is from it, which is negative inside.
    pub fn clearance(&self, from: Vec3, at: Vec2) -> Option<(Vec2, f32)> {
        // The far side of a thin wall is no way out.
        let is_seen = |(wall, offset): &(&Wall, Vec3)| {
            let behind = -offset.xz().dot(wall.outwards);
            let beside = offset.xz().perp_dot(wall.outwards).abs();
            // The top of a low wall has edges too.
            let rise = self.storey.min(0.35 + 0.5 * offset.xz().length());
            offset.y.abs() < rise && (behind <= 0.0 || beside > 0.1)
        };
        let ways = self.around(from).filter(is_seen).map(|(wall, _)| {
            let offset = at - wall.nearest_point(at.extend(0.0).xzy()).xz();
            let (depth, distance) = (offset.dot(wall.outwards), offset.length());
            let gap = if depth > 0.0 { -distance } else { distance };
            let away = if distance > 1e-4 { offset / gap } else { -wall.outwards };
            // Of two that meet at the nearest corner, the one that it faces says which side it is on.
            (distance - 1e-3 * depth.abs(), (away, gap))
        });
        ways.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, way)| way)
    }

    /// Up to `MOST` walls in the way of one who stands at `at`, nearest first, as a unit direction
    /// and a distance. A wall that faces away, or lies wholly behind a nearer one, is left out.
    #[inline]
    pub fn near<const MOST: usize>(
        &self,
        at: Vec3,
    ) -> impl Iterator<Item = (Vec2, f32)> + use<MOST> {
        let mut found = [(Vec2::ZERO, 0.0); MOST];
        // One bit for each of the first walls, which is cleared when it is ruled out for good.
        let (walls, mut open, mut count) = (self.grid.near(at.xz()), u64::MAX, 0);
        open >>= 64 - walls.len().clamp(1, 64);
        while count < MOST && !walls.is_empty() {
            let hidden = |wall: &Wall| {
                found[..count].iter().any(|&(towards, distance): &(Vec2, f32)| {
                    wall.ends.iter().all(|&end| (end - at).xz().dot(towards) > distance - 2e-3)
                })
            };
            let mut nearest = (self.reach * self.reach, None);
            let bits = std::iter::successors(Some(open), |bits| Some(bits & bits.wrapping_sub(1)));
            let first =
                bits.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize);
            for index in first.chain(64..walls.len()) {
                let wall = &self.walls[walls[index] as usize];
                let offset = wall.nearest_point(at) - at;
                let squared = offset.xz().length_squared();
                let blocks = (offset.y.abs() < self.storey)
                    & (offset.xz().dot(wall.outwards) > -5e-4)
                    & (squared < self.reach * self.reach);
                if !blocks || hidden(wall) {
                    open &= !1_u64.unbounded_shl(index as u32);
                } else if squared < nearest.0 {
                    let offset = if squared > 1e-6 { offset.xz() } else { wall.outwards * 1e-6 };
                    nearest = (squared, Some((offset, index)));
                }
            }
            let Some((offset, index)) = nearest.1 else { break };
            open &= !1_u64.unbounded_shl(index as u32);
            found[count] = offset.normalize_and_length();
            count += 1;
        }
        found.into_iter().take(count)
    }
}
