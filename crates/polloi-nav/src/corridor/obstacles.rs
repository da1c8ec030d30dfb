//! Inserting and removing obstacles.
//!
//! The map is always what the bare floor's becomes when the obstacles are carved in by rising `id`.
//! Each can alter only what stands in for the bare edges whose discs it enters, so two that share
//! none of those do not depend on their order. An update puts those edges back, and carves again.

use std::collections::BTreeSet;

use glam::Vec2;

use super::carve::carve;
use super::convex::Convex;
use super::site::Disc;
use super::{Change, CorridorMap};

pub(super) struct Obstacle {
    outline: Convex,
    /// The bare edges whose discs it enters, in rising order.
    edges: Vec<u32>,
}

/// What has become of a bare edge that obstacles bear on.
#[derive(Clone, Default)]
pub(super) struct Displaced {
    pub obstacles: Vec<u32>,
    /// The edges that stand in for it, which may be itself or none.
    pub edges: Vec<u32>,
}

impl CorridorMap {
    /// Adds the hull of an outline as an obstacle, in place of any with the same `id`. It may
    /// overlap walls and others. It blocks the storeys where the floor under it is within
    /// `heights`: for a solid, from a headroom below its base to a step below its top.
    pub fn insert(&mut self, id: u32, outline: &[Vec2], heights: [f32; 2]) -> Change {
        let mut change = self.remove(id);
        let Some(outline) = Convex::around(outline, id) else { return change };
        let edges = self.entered(&outline, heights);
        let mut is_last = true;
        for &edge in &edges {
            let displaced = &mut self.displaced[edge as usize];
            if displaced.obstacles.is_empty() {
                displaced.edges = vec![edge];
            }
            is_last &= displaced.obstacles.iter().all(|&other| other < id);
            displaced.obstacles.push(id);
        }
        self.obstacles.insert(id, Obstacle { outline, edges: edges.clone() });
        if is_last {
            self.carve_in(id);
            self.refresh(&edges);
        } else {
            self.carve_again(&edges);
        }
        change.edges.extend(edges);
        change.edges.sort_unstable();
        change.edges.dedup();
        change
    }

    /// Takes an obstacle away, if it is there.
    pub fn remove(&mut self, id: u32) -> Change {
        let Some(Obstacle { edges, .. }) = self.obstacles.remove(&id) else {
            return Change::default();
        };
        for &edge in &edges {
            self.displaced[edge as usize].obstacles.retain(|&other| other != id);
        }
        self.carve_again(&edges);
        Change { edges }
    }

    /// The bare edges whose discs an outline enters, on the storeys that it blocks.
    fn entered(&self, outline: &Convex, [lowest, highest]: [f32; 2]) -> Vec<u32> {
        let [low, high] = outline.bounds.map(|corner| corner.as_vec2());
        let near: BTreeSet<u32> = self.cells.within(low, high).map(|cell| cell / 2).collect();
        let is_blocked = |&edge: &u32| {
            let curve = self.bare.curve(edge);
            outline.spans(&curve).iter().any(|[start, end]| {
                let at = outline.nearest(curve.disc(0.5 * (start + end)).centre);
                (lowest..=highest).contains(&self.floor.point(self.place(edge, at)).y)
            })
        };
        let seeds = near.into_iter().filter(is_blocked).collect();
        let nearly = |disc: &Disc| outline.enters(&Disc { room: disc.room + 1e-6, ..*disc });
        let mut edges = self.bare.flood(seeds, nearly);
        edges.sort_unstable();
        edges
    }

    /// Puts back some bare edges and all that obstacles link to them, and carves those in again.
    fn carve_again(&mut self, first: &[u32]) {
        let (mut edges, mut obstacles) = (BTreeSet::new(), BTreeSet::new());
        let mut waiting = first.to_vec();
        while let Some(edge) = waiting.pop() {
            if edges.insert(edge) {
                let own = self.displaced[edge as usize].obstacles.iter();
                let new = own.filter(|&&id| obstacles.insert(id));
                waiting.extend(new.flat_map(|id| &self.obstacles[id].edges));
            }
        }
        let edges: Vec<u32> = edges.into_iter().collect();
        for &edge in &edges {
            let displaced = &mut self.displaced[edge as usize];
            for other in std::mem::replace(&mut displaced.edges, vec![edge]) {
                let nodes = self.graph.edge(other).nodes;
                nodes.into_iter().for_each(|node| self.graph.remove_node(node));
                self.graph.remove_edge(other);
            }
            self.graph.edges[edge as usize] = *self.bare.edge(edge);
            for half in [2 * edge, 2 * edge + 1] {
                let (node, slot) = self.bare.slot(half);
                self.graph.nodes[node as usize].halves[slot] = half;
            }
        }
        obstacles.into_iter().for_each(|id| self.carve_in(id));
        self.refresh(&edges);
    }

    fn carve_in(&mut self, id: u32) {
        let (Obstacle { outline, edges }, graph) = (&self.obstacles[&id], &mut self.graph);
        let is_displaced = |node: u32| {
            let may_go = |half: u32| edges.binary_search(&graph.edge(half / 2).id).is_ok();
            outline.enters(&graph.node(node).disc) && graph.node(node).leaving().all(may_go)
        };
        let mut stretches = Vec::new();
        for &bare in edges {
            self.displaced[bare as usize].edges.retain(|&edge| {
                let [low, high] = graph.bounds(edge);
                if low.cmpgt(outline.bounds[1]).any() || high.cmplt(outline.bounds[0]).any() {
                    return true;
                }
                let (nodes, before) = (graph.edge(edge).nodes.map(is_displaced), stretches.len());
                stretches.extend(outline.stretches(edge, &graph.curve(edge), nodes));
                stretches.len() == before
            });
        }
        for edge in carve(graph, &stretches, outline) {
            let own = &mut self.displaced[graph.edge(edge).id as usize].edges;
            own.push(edge);
            own.extend(graph.split_at_neck(edge));
        }
    }

    /// Brings what searches read up to date with the edges that stand in for some bare ones.
    fn refresh(&mut self, bare: &[u32]) {
        for &edge in bare.iter().flat_map(|&edge| &self.displaced[edge as usize].edges) {
            for node in self.graph.edge(edge).nodes {
                let leaving = self.graph.node(node).leaving();
                leaving.for_each(|half| self.steps.refresh(&self.graph, half ^ 1));
            }
        }
        self.reach.take();
    }
}
