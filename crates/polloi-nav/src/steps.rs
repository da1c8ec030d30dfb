//! Where the ground rises by a step: kerbs and stairs.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::grid::Grid;

/// How near to a step, in metres, a walker's feet and hips begin to heed it.
const REACH: f32 = 1.6;
/// How near to two steps, in metres, a walker is on stairs.
const FLIGHT: f32 = 0.5;
/// The shortest and the longest treads that take a step each, in metres.
const SHORTEST_TREAD: f32 = 0.18;
const LONGEST_TREAD: f32 = 0.65;
/// The least rise that is a step, in metres.
pub(crate) const LEAST_RISE: f32 = 0.04;

/// The upper edges of a ground's steps.
#[derive(Default)]
pub struct Steps {
    edges: Vec<[Vec3; 2]>,
    grid: Grid,
}

impl Steps {
    pub(crate) fn new(edges: Vec<[Vec3; 2]>) -> Self {
        let outlines: Vec<_> = edges.iter().map(|ends| ends.map(Vec3::xz)).collect();
        Self { grid: Grid::new(&outlines, REACH, (4 * edges.len()).max(1 << 12)), edges }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    /// Whether any is within a stride of one who stands at a point.
    #[inline]
    pub fn are_near(&self, at: Vec3) -> bool {
        self.within(at, REACH).next().is_some()
    }

    /// Whether one who stands at a point is on a flight of them, and not at a single kerb.
    #[inline]
    pub fn are_stairs(&self, at: Vec3) -> bool {
        let mut heights = self.within(at, FLIGHT);
        heights
            .next()
            .is_some_and(|first| heights.any(|own| (own - first).abs() > 2.0 * LEAST_RISE))
    }

    /// For one who goes a unit way from a point: the metres to the next edge of a flight, and from
    /// that edge to its neighbour. A single kerb is no flight.
    pub fn flight(&self, at: Vec3, way: Vec2) -> Option<[f32; 2]> {
        let crossed = self.grid.near(at.xz()).iter().filter_map(|&index| {
            let [from, to] = self.edges[index as usize].map(|end| end - at);
            let [one, other] = [from, to].map(|end| way.perp_dot(end.xz()));
            (one * other <= 0.0 && one != other).then(|| {
                let point = from.lerp(to, one / (one - other));
                (point.xz().dot(way), point.y)
            })
        });
        let crossed =
            crossed.filter(|&(far, rise)| far.abs() < REACH && rise.abs() < FLIGHT + far.abs());
        let (ahead, rise) =
            crossed.clone().filter(|own| own.0 > 0.0).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let others = crossed.filter(|own| (own.1 - rise).abs() > 2.0 * LEAST_RISE);
        let going = others.map(|own| (own.0 - ahead).abs()).reduce(f32::min)?;
        (SHORTEST_TREAD..LONGEST_TREAD).contains(&going).then_some([ahead, going])
    }

    /// The height of each that is within `reach` in plan, and as much above or below.
    #[inline]
    fn within(&self, at: Vec3, reach: f32) -> impl Iterator<Item = f32> {
        self.grid.near(at.xz()).iter().filter_map(move |&index| {
            let [from, to] = self.edges[index as usize];
            let along = (to - from).xz();
            let part = (at - from).xz().dot(along) / along.length_squared().max(1e-12);
            let offset = from.lerp(to, part.clamp(0.0, 1.0)) - at;
            (offset.xz().length_squared() < reach * reach && offset.y.abs() < reach)
                .then_some(offset.y)
        })
    }
}
