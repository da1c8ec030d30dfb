//! Making room in the graph for a new wall or obstacle.
//!
//! The stretches whose discs it enters are cut out. Each wall that they ran along gets new edges,
//! between itself and the intruder. How they join follows from the order of the edges round the
//! old nodes alone, so rounding can shift a node but cannot tear the graph.

use super::graph::{Graph, NONE};
use super::site::{Disc, Site, Spoke};

/// The slots of a new node: for what is left of an old edge, and for the new edges.
const REMAINING: usize = 0;
const ARRIVING: usize = 1;
const LEAVING: usize = 2;

/// A part of an edge whose discs are entered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub edge: u32,
    /// Where it begins and ends. With none, it takes in the edge's node.
    pub cuts: [Option<Disc>; 2],
}

/// A part of a site that faces one site of the intruder, or none where it is covered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub facing: Option<Site>,
    /// The last piece's is not read.
    pub end: Disc,
}

pub(super) trait Intruder {
    /// How large a disc grows along a spoke before it touches.
    fn touch(&self, spoke: Spoke) -> f64;

    /// Divides the part of a site between two spokes, which has the floor away from its `perp`.
    fn divide(&self, site: &Site, spokes: [Spoke; 2], pieces: &mut Vec<Piece>);
}

/// One side of a stretch, walked with its site on the `perp` side.
struct Flank {
    site: Site,
    id: u32,
    /// The disc that it starts from.
    start: Disc,
    is_cut: bool,
    /// The new node that it starts from, once there is one.
    node: u32,
    before: Option<usize>,
    after: Option<usize>,
}

/// Replaces stretches, which are grouped by edge and in order along it. Gives the new edges.
pub(super) fn carve(
    graph: &mut Graph,
    stretches: &[Stretch],
    intruder: &impl Intruder,
) -> Vec<u32> {
    let mut flanks = flanks(graph, stretches);
    let mut added = keep_the_rest(graph, stretches, &flanks);
    let continues = |a: &Flank, b: &Flank| a.site == b.site && a.id == b.id;
    let mut pieces = Vec::new();
    for first in 0..flanks.len() {
        if flanks[first].before.is_some_and(|before| continues(&flanks[before], &flanks[first])) {
            continue;
        }
        let mut last = first;
        while let Some(after) =
            flanks[last].after.filter(|&at| continues(&flanks[last], &flanks[at]))
        {
            last = after;
        }
        let Flank { site, id, .. } = flanks[first];
        let beyond = flanks[last].after.unwrap_or(last ^ 1);
        pieces.clear();
        let spokes = [first, beyond].map(|flank| site.spoke(flanks[flank].start.centre));
        intruder.divide(&site, spokes, &mut pieces);
        let mut tail = NONE;
        for (index, piece) in pieces.iter().enumerate() {
            let mut joint = |graph: &mut _, flank| joint(graph, &mut flanks, flank, intruder);
            let is_last = index + 1 == pieces.len();
            let Some(facing) = piece.facing else {
                tail = if is_last { NONE } else { graph.add_node(piece.end) };
                continue;
            };
            if index == 0 {
                tail = joint(graph, first);
            }
            let head = if is_last { joint(graph, beyond) } else { graph.add_node(piece.end) };
            added.push(graph.join([(tail, LEAVING), (head, ARRIVING)], [site, facing], id));
            tail = head;
        }
    }
    for same in stretches.chunk_by(|a, b| a.edge == b.edge) {
        let ends = [same[0].cuts[0], same[same.len() - 1].cuts[1]];
        for (node, cut) in graph.edge(same[0].edge).nodes.into_iter().zip(ends) {
            if cut.is_none() {
                graph.remove_node(node);
            }
        }
        graph.remove_edge(same[0].edge);
    }
    added
}

/// Two for each stretch, with a node added at each cut.
fn flanks(graph: &mut Graph, stretches: &[Stretch]) -> Vec<Flank> {
    let (mut flanks, mut uncut) = (Vec::with_capacity(2 * stretches.len()), Vec::new());
    for stretch in stretches {
        let (own, discs) = (*graph.edge(stretch.edge), graph.discs(stretch.edge));
        for (side, cut) in stretch.cuts.into_iter().enumerate() {
            if cut.is_none() {
                uncut.push((2 * stretch.edge + side as u32, flanks.len()));
            }
            flanks.push(Flank {
                site: own.sites[side],
                id: own.id,
                start: cut.unwrap_or(discs[side]),
                is_cut: cut.is_some(),
                node: cut.map_or(NONE, |disc| graph.add_node(disc)),
                before: None,
                after: None,
            });
        }
    }
    uncut.sort_unstable();
    for &(back, flank) in &uncut {
        let onward = Some(graph.onward(back ^ 1)[0]).filter(|&half| half != NONE).unwrap_or(back);
        if let Ok(found) = uncut.binary_search_by_key(&onward, |&(half, _)| half) {
            flanks[flank ^ 1].after = Some(uncut[found].1);
            flanks[uncut[found].1].before = Some(flank ^ 1);
        }
    }
    flanks
}

/// Adds edges for what is left of the old ones.
fn keep_the_rest(graph: &mut Graph, stretches: &[Stretch], flanks: &[Flank]) -> Vec<u32> {
    let (mut added, mut flanks) = (Vec::new(), flanks.chunks(2));
    for same in stretches.chunk_by(|a, b| a.edge == b.edge) {
        let (edge, own) = (same[0].edge, *graph.edge(same[0].edge));
        let mut tail = Some(graph.slot(2 * edge));
        for ends in flanks.by_ref().take(same.len()) {
            let [head, next] =
                [0, 1].map(|at| ends[at].is_cut.then_some((ends[at].node, REMAINING)));
            added.extend(tail.zip(head).map(|ends| graph.join(ends.into(), own.sites, own.id)));
            tail = next;
        }
        let head = graph.slot(2 * edge + 1);
        added.extend(tail.map(|tail| graph.join([tail, head], own.sites, own.id)));
    }
    added
}

/// The node where a flank's new edges start.
fn joint(graph: &mut Graph, flanks: &mut [Flank], flank: usize, intruder: &impl Intruder) -> u32 {
    let Flank { site, start, node, before, .. } = flanks[flank];
    if node == NONE {
        let other = before.map_or(site, |before| flanks[before].site);
        let spoke = if other.is_corner() { other } else { site }.spoke(start.centre);
        let room = intruder.touch(spoke).min(start.room).max(0.0);
        flanks[flank].node = graph.add_node(spoke.disc(room));
    }
    flanks[flank].node
}
