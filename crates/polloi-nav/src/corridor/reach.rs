//! Which nodes are joined for an agent of any radius, and how near it can get to a point, without a
//! search.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::CorridorMap;
use super::cells::{Girth, Spot};
use super::graph::Graph;

/// A region that a flood crosses in so many steps is looked through whole.
const SMALL_REGION: usize = 128;

/// The nodes as Kruskal's algorithm joins them, by ever narrower edges. Each has the node that it
/// was joined to and the room by which, or a negative room.
pub(super) struct Reach(Vec<(u32, f32)>);

impl Reach {
    pub fn new(graph: &Graph) -> Self {
        let key = |edge| {
            let [start, end] = graph.discs(edge).map(|disc| (disc.room as f32).abs());
            u64::from(start.min(end).to_bits()) << 32 | u64::from(edge)
        };
        let mut keys: Vec<u64> = graph.present().map(key).collect();
        keys.sort_unstable();
        let mut reach = Self(vec![(0, -1.0); graph.nodes.len()]);
        let mut sizes = vec![1_u32; graph.nodes.len()];
        for key in keys.into_iter().rev() {
            let roots = graph.edge(key as u32).nodes.map(|node| reach.root(node, 0.0) as usize);
            let larger = usize::from(sizes[roots[1]] > sizes[roots[0]]);
            let (large, small) = (roots[larger], roots[1 - larger]);
            if large != small {
                reach.0[small] = (large as u32, f32::from_bits((key >> 32) as u32));
                sizes[large] += sizes[small];
            }
        }
        reach
    }

    fn root(&self, mut node: u32, room: f32) -> u32 {
        while self.0[node as usize].1 >= room {
            node = self.0[node as usize].0;
        }
        node
    }
}

impl CorridorMap {
    /// A node that is the same for all the edges that an agent can get between.
    pub(super) fn region(&self, edge: u32, girth: Girth) -> u32 {
        let [start, end] = self.graph.discs(edge);
        let widest = self.graph.edge(edge).nodes[usize::from(end.room > start.room)];
        self.reach.get_or_init(|| Reach::new(&self.graph)).root(widest, girth.needed)
    }

    /// The spot that is nearest to a point in space, of all or of those that an edge leads to.
    pub(super) fn nearest_spot(
        &self,
        point: Vec3,
        from: Option<u32>,
        girth: Girth,
    ) -> Option<Spot> {
        let (at, region) = (point.xz(), from.map(|edge| self.region(edge, girth)));
        let mut nearest = Nearest { map: self, point, girth, least: None, spot: None };
        if let Some(edge) = from {
            let mut steps = 0;
            let edges = self.graph.flood(vec![edge], |disc| {
                steps += 1;
                steps < SMALL_REGION && girth.passes(disc)
            });
            if steps < SMALL_REGION {
                edges.into_iter().for_each(|edge| nearest.consider(edge));
                return nearest.spot;
            }
        }
        let is_reached = |edge: &&u32| region.is_none_or(|own| self.region(**edge, girth) == own);
        let mut reach = 1.0;
        while nearest.least.is_none_or(|least| least.0 > f64::from(reach * reach)) && reach < 1e6 {
            reach = nearest.least.map_or(4.0 * reach, |least| least.0.sqrt() as f32 + 0.01);
            let mut near: Vec<_> =
                self.cells.within(at - reach, at + reach).map(|at| at / 2).collect();
            near.sort_unstable();
            near.dedup();
            // What stands in for an edge need not lie in that edge's cells.
            if near.iter().any(|&edge| !self.displaced[edge as usize].obstacles.is_empty()) {
                let window = [at - reach, at + reach].map(|corner| corner.as_dvec2());
                near = self
                    .bare
                    .flood(near, |disc| disc.power(disc.centre.clamp(window[0], window[1])) < 0.0);
            }
            let edges = near.iter().flat_map(|bare| self.standing_in(bare));
            edges.filter(is_reached).for_each(|&edge| nearest.consider(edge));
        }
        nearest.spot
    }
}

/// The best spot so far.
struct Nearest<'a> {
    map: &'a CorridorMap,
    point: Vec3,
    girth: Girth,
    /// Its distance squared. An edge's number depends on the order of updates, so ties go by where
    /// the edge is.
    least: Option<(f64, [[f64; 2]; 4])>,
    spot: Option<Spot>,
}

impl Nearest<'_> {
    fn consider(&mut self, edge: u32) {
        let (graph, at) = (&self.map.graph, self.point.xz().as_dvec2());
        let least = self.least.map_or(f64::MAX, |least| least.0);
        let is_near = |other: DVec2| other.distance_squared(at) <= least;
        let [low, high] = graph.bounds(edge);
        let spot = is_near(at.max(low).min(high)).then(|| graph.spot(edge, at, self.girth));
        let Some(spot) = spot.flatten().filter(|spot| is_near(spot.at)) else { return };
        let (own, [start, end]) = (graph.edge(edge), graph.discs(edge));
        let height = self.map.floor.point(self.map.place(own.id, spot.at)).y;
        let rise = f64::from(height - self.point.y);
        let whereabouts = [start.centre, end.centre, own.sites[0].from, own.sites[1].from];
        let key = (spot.at.distance_squared(at) + rise * rise, whereabouts.map(Into::into));
        if self.least.is_none_or(|least| key < least) {
            (self.least, self.spot) = (Some(key), Some(spot));
        }
    }
}
