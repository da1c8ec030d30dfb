//! Which nodes are joined for an agent of any radius, without a search.
//!
//! Kruskal's algorithm joins the nodes by ever narrower edges. What is joined at any width is then
//! one run of a single order of the nodes.

use std::ops::Range;

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::CorridorMap;
use super::cells::{Girth, Spot};
use super::graph::Graph;

/// How many nodes of the order share a bounding rectangle.
const BLOCK: usize = 32;

pub(super) struct Reach {
    /// The node that each was joined to, and the room by which, or a negative one.
    links: Vec<(u32, f32)>,
    order: Vec<u32>,
    /// Where each node is in the order, which is before all that were joined to it.
    positions: Vec<u32>,
    /// The edges at each position, which are those that are widest at its node.
    edges: Vec<(u32, u32)>,
    blocks: Vec<[DVec2; 2]>,
}

fn widest(graph: &Graph, edge: u32) -> u32 {
    let [start, end] = graph.discs(edge);
    graph.edge(edge).nodes[usize::from(end.room > start.room)]
}

impl Reach {
    pub fn new(graph: &Graph) -> Self {
        let neck = |edge| graph.discs(edge).map(|disc| (disc.room as f32).max(0.0));
        let key =
            |edge| u64::from(neck(edge)[0].min(neck(edge)[1]).to_bits()) << 32 | u64::from(edge);
        let mut keys: Vec<u64> = graph.present().map(key).collect();
        keys.sort_unstable();
        let count = graph.nodes.len();
        let mut reach = Self {
            links: vec![(0, -1.0); count],
            order: vec![0; count],
            positions: vec![0; count],
            edges: Vec::new(),
            blocks: Vec::new(),
        };
        let (mut sizes, mut joined) = (vec![1; count], Vec::with_capacity(count));
        for key in keys.into_iter().rev() {
            let roots = graph.edge(key as u32).nodes.map(|node| reach.root(node, 0.0) as usize);
            let larger = usize::from(sizes[roots[1]] > sizes[roots[0]]);
            let (large, small) = (roots[larger], roots[1 - larger]);
            if large != small {
                reach.links[small] = (large as u32, f32::from_bits((key >> 32) as u32));
                reach.positions[small] = sizes[large];
                sizes[large] += sizes[small];
                joined.push(small);
            }
        }
        let mut used = 0;
        for root in (0..count).filter(|&node| reach.links[node].1 < 0.0) {
            (reach.positions[root], used) = (used, used + sizes[root]);
        }
        for node in joined.into_iter().rev() {
            reach.positions[node] += reach.positions[reach.links[node].0 as usize];
        }
        (0..count).for_each(|node| reach.order[reach.positions[node] as usize] = node as u32);
        reach.blocks = vec![[DVec2::MAX, DVec2::MIN]; count.div_ceil(BLOCK)];
        for edge in graph.present() {
            let position = reach.positions[widest(graph, edge) as usize];
            let ([low, high], block) =
                (graph.bounds(edge), &mut reach.blocks[position as usize / BLOCK]);
            *block = [block[0].min(low), block[1].max(high)];
            reach.edges.push((position, edge));
        }
        reach.edges.sort_unstable();
        reach
    }

    fn root(&self, mut node: u32, room: f32) -> u32 {
        while self.links[node as usize].1 >= room {
            node = self.links[node as usize].0;
        }
        node
    }

    /// A node that is the same for all the spots that an agent can get between.
    pub fn region(&self, graph: &Graph, spot: &Spot, girth: Girth) -> u32 {
        self.root(widest(graph, spot.edge), girth.needed)
    }

    /// The positions of a region's nodes, or of all.
    fn run(&self, region: Option<u32>, girth: Girth) -> Range<usize> {
        let Some(region) = region else { return 0..self.order.len() };
        let first = self.positions[region as usize] as usize;
        let is_in = |&node: &u32| self.root(node, girth.needed) == region;
        first..first + self.order[first..].partition_point(is_in)
    }
}

impl CorridorMap {
    pub(super) fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| Reach::new(&self.graph))
    }

    /// The spot of a region, or of any, that is nearest to a point in space.
    pub(super) fn nearest_spot(
        &self,
        point: Vec3,
        region: Option<u32>,
        girth: Girth,
    ) -> Option<Spot> {
        let (reach, at) = (self.reach(), point.xz().as_dvec2());
        let run = reach.run(region, girth);
        let gap = |[low, high]: [DVec2; 2]| at.max(low).min(high).distance_squared(at);
        let blocks = run.start / BLOCK..run.end.div_ceil(BLOCK);
        let first =
            blocks.clone().min_by(|&a, &b| gap(reach.blocks[a]).total_cmp(&gap(reach.blocks[b])));
        let (mut least, mut nearest) = ((f64::MAX, [[0.0; 2]; 4]), None);
        for block in first.into_iter().chain(blocks.filter(|&block| Some(block) != first)) {
            if gap(reach.blocks[block]) > least.0 {
                continue;
            }
            let [start, end] = [run.start.max(block * BLOCK), run.end.min((block + 1) * BLOCK)]
                .map(|position| reach.edges.partition_point(|edge| (edge.0 as usize) < position));
            for &(_, edge) in &reach.edges[start..end] {
                let spot = (gap(self.graph.bounds(edge)) <= least.0)
                    .then(|| self.graph.spot(edge, at, girth));
                let Some(spot) =
                    spot.flatten().filter(|spot| spot.at.distance_squared(at) <= least.0)
                else {
                    continue;
                };
                let own = self.graph.edge(edge);
                let rise = f64::from(self.floor.point(self.place(own.id, spot.at)).y - point.y);
                // An edge's number depends on the order of updates, so ties go by where it is.
                let [start, end] = self.graph.discs(edge).map(|disc| disc.centre);
                let whereabouts =
                    [start, end, own.sites[0].from, own.sites[1].from].map(Into::into);
                let key = (spot.at.distance_squared(at) + rise * rise, whereabouts);
                if key < least {
                    (least, nearest) = (key, Some(spot));
                }
            }
        }
        nearest
    }
}
