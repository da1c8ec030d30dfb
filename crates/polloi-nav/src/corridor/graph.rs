//! The medial axis as a graph that knows the order of the edges round each node.
//!
//! An edge has two halves, `2 * edge` from its first node to its second and `2 * edge + 1` back.

use glam::DVec2;

use super::curve::Curve;
use super::site::{Disc, Site};

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub disc: Disc,
    /// The halves that leave it, each turned towards the `perp` of the last, or `NONE`.
    pub halves: [u32; 3],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bisector {
    /// Where each half starts. Both are `NONE` once it is removed.
    pub nodes: [u32; 2],
    /// What each half has on its `perp` side.
    pub sites: [Site; 2],
    /// The edge of the bare floor whose discs hold all of its own.
    pub id: u32,
}

#[derive(Clone, Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Bisector>,
    /// The numbers of nodes and of edges below these are not used again.
    pub reserved: [u32; 2],
    spare_nodes: Vec<u32>,
    spare_edges: Vec<u32>,
}

impl Node {
    pub fn leaving(&self) -> impl Iterator<Item = u32> + use<> {
        self.halves.into_iter().filter(|&half| half != NONE)
    }
}

impl Graph {
    #[inline]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn edge(&self, edge: u32) -> &Bisector {
        &self.edges[edge as usize]
    }

    /// The node that a half starts from.
    #[inline]
    pub fn tail(&self, half: u32) -> u32 {
        self.edge(half / 2).nodes[half as usize % 2]
    }

    #[inline]
    pub fn discs(&self, edge: u32) -> [Disc; 2] {
        self.edge(edge).nodes.map(|node| self.node(node).disc)
    }

    pub fn curve(&self, edge: u32) -> Curve {
        Curve::new(&self.edge(edge).sites, self.discs(edge))
    }

    /// The edges that have not been removed.
    pub fn present(&self) -> impl Iterator<Item = u32> {
        (0..self.edges.len() as u32).filter(|&edge| self.edge(edge).nodes[0] != NONE)
    }

    /// The halves that carry on from one. The first has the same wall on its `perp` side.
    #[inline]
    pub fn onward(&self, half: u32) -> [u32; 2] {
        let halves = self.node(self.tail(half ^ 1)).halves;
        let back = halves.iter().position(|&other| other == half ^ 1).unwrap_or(0);
        match [halves[(back + 2) % 3], halves[(back + 1) % 3]] {
            [NONE, only] => [only, NONE],
            both => both,
        }
    }

    /// The floor that is nearer to either side of an edge than to any other: convex, with the
    /// inside towards the `perp` of each side. A parabola is taken as its chord.
    pub fn cell(&self, edge: u32, side: usize) -> [DVec2; 4] {
        let (discs, site) = (self.discs(edge), &self.edge(edge).sites[side]);
        let [start, end] = [discs[side].centre, discs[1 - side].centre];
        [start, end, site.foot(end), site.foot(start)]
    }

    /// The least and greatest corners of a rectangle round all of an edge's discs.
    pub fn bounds(&self, edge: u32) -> [DVec2; 2] {
        let [start, end] = self.discs(edge);
        let room = start.room.max(end.room) + 1e-6;
        [start.centre.min(end.centre) - room, start.centre.max(end.centre) + room]
    }

    /// The edges that are reached from some, through the nodes that are let pass. Meant for a few.
    pub fn flood(&self, mut edges: Vec<u32>, mut passes: impl FnMut(&Disc) -> bool) -> Vec<u32> {
        let mut seen: std::collections::BTreeSet<u32> = edges.iter().copied().collect();
        let mut next = 0;
        while let Some(&edge) = edges.get(next) {
            next += 1;
            let nodes = self.edge(edge).nodes.map(|node| self.node(node));
            let halves = nodes.iter().filter(|node| passes(&node.disc)).flat_map(|n| n.leaving());
            edges.extend(halves.map(|half| half / 2).filter(|&to| to != edge && seen.insert(to)));
        }
        edges
    }

    pub fn add_node(&mut self, disc: Disc) -> u32 {
        store(&mut self.nodes, &mut self.spare_nodes, Node { disc, halves: [NONE; 3] })
    }

    /// Adds an edge between two nodes, each given with the slot of its halves to fill.
    pub fn join(&mut self, ends: [(u32, usize); 2], sites: [Site; 2], id: u32) -> u32 {
        let own = Bisector { nodes: ends.map(|end| end.0), sites, id };
        let edge = store(&mut self.edges, &mut self.spare_edges, own);
        for ((node, slot), half) in ends.into_iter().zip(2 * edge..) {
            self.nodes[node as usize].halves[slot] = half;
        }
        edge
    }

    /// The node that a half starts from, and the slot that it has there.
    pub fn slot(&self, half: u32) -> (u32, usize) {
        let node = self.tail(half);
        (node, self.node(node).halves.iter().position(|&own| own == half).unwrap_or(0))
    }

    /// Puts a node where an edge is narrowest, so that only nodes can bar the way. Gives the edge
    /// that this adds.
    pub fn split_at_neck(&mut self, edge: u32) -> Option<u32> {
        let neck = self.curve(edge).neck()?;
        let (node, end, own) = (self.add_node(neck), self.slot(2 * edge + 1), *self.edge(edge));
        self.edges[edge as usize].nodes[1] = node;
        self.nodes[node as usize].halves[0] = 2 * edge + 1;
        Some(self.join([(node, 1), end], own.sites, own.id))
    }

    pub fn remove_edge(&mut self, edge: u32) {
        self.edges[edge as usize].nodes = [NONE; 2];
        if edge >= self.reserved[1] {
            self.spare_edges.push(edge);
        }
    }

    /// Frees a node's number, unless it is reserved or free already.
    pub fn remove_node(&mut self, node: u32) {
        let halves = &mut self.nodes[node as usize].halves;
        if node >= self.reserved[0] && std::mem::replace(halves, [NONE; 3]) != [NONE; 3] {
            self.spare_nodes.push(node);
        }
    }
}

fn store<Item>(items: &mut Vec<Item>, spare: &mut Vec<u32>, item: Item) -> u32 {
    let Some(index) = spare.pop() else {
        items.push(item);
        return items.len() as u32 - 1;
    };
    items[index as usize] = item;
    index
}
