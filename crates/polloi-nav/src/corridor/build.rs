//! The medial axis of a bare floor.
//!
//! It starts as the dual of the walls' Delaunay triangulation, which is the Voronoi diagram of
//! their ends, with an edge running far out through each wall. Then each wall is carved in. What a
//! wall displaces is found by following edges from its own, so it is never on another storey.

use glam::DVec2;

use super::carve::{Intruder, Piece, Stretch, carve};
use super::delaunay::{Delaunay, area, shuffled};
use super::graph::{Graph, NONE, Node};
use super::site::{Disc, Site, Spoke};
use crate::plane::next;
use crate::{Floor, Place};

/// How far an edge runs out through a wall, in metres.
const FAR: f64 = 1e9;
/// Less than any length that matters, and more than rounding, in metres.
const TIE: f64 = 1e-9;

pub(super) fn medial_axis(floor: &Floor) -> Graph {
    let mesh = Delaunay::new(floor);
    let (mut graph, mut walls) = (Graph::default(), Vec::new());
    let mut nodes = vec![NONE; floor.faces.len()];
    for side in mesh.sides().filter(|side| side % 3 == 0) {
        nodes[side as usize / 3] = graph.add_node(circumcircle(mesh.triangle(side)));
    }
    let slot = |side: u32| (nodes[side as usize / 3], side as usize % 3);
    for side in mesh.sides() {
        let (twin, [from, to, _]) = (mesh.twins[side as usize], mesh.triangle(side));
        let points = [next(side), side].map(|side| mesh.starts[side as usize]);
        let sites = [Site::corner(to, points[0]), Site::corner(from, points[1])];
        if twin == NONE {
            let wall = Site::wall(from, to, points[1]);
            let centre = graph.node(slot(side).0).disc.centre - wall.normal * FAR;
            let far = graph.add_node(Disc { centre, room: centre.distance(from) });
            graph.join([slot(side), (far, 0)], sites, 0);
            walls.push((wall, far));
        } else if side < twin {
            graph.join([slot(side), slot(twin)], sites, 0);
        }
    }
    let mut marks = Vec::new();
    for (wall, far) in shuffled(walls.len()).map(|index| walls[index]) {
        let stretches = displaced(&graph, &wall, far, &mut marks);
        carve(&mut graph, &stretches, &wall);
    }
    for edge in graph.present().collect::<Vec<_>>() {
        graph.split_at_neck(edge);
    }
    (0..graph.edges.len() as u32).for_each(|edge| dissolve_if_empty(&mut graph, edge));
    renumbered(&graph)
}

fn circumcircle([a, b, c]: [DVec2; 3]) -> Disc {
    let (one, other) = (b - a, c - a);
    let scaled = (one * other.length_squared() - other * one.length_squared()).perp();
    let offset = scaled / (2.0 * area([a, b, c])).max(scaled.length() / FAR).max(1e-300);
    Disc { centre: a + offset, room: offset.length() }
}

impl Site {
    fn ends_at(&self, site: &Site) -> bool {
        site.is_corner() && (site.from == self.from || site.from == self.to)
    }
}

impl Intruder for Site {
    fn touch(&self, spoke: Spoke) -> f64 {
        if spoke.foot == self.from || spoke.foot == self.to { 0.0 } else { self.touch(spoke) }
    }

    fn divide(&self, site: &Site, _: [Spoke; 2], pieces: &mut Vec<Piece>) {
        pieces.push(Piece { facing: (!self.ends_at(site)).then_some(*self), end: Disc::default() });
    }
}

/// The tree of stretches whose discs a wall enters, from the node at the far end of its own edge.
fn displaced(graph: &Graph, wall: &Site, far: u32, marks: &mut Vec<f64>) -> Vec<Stretch> {
    let along = -wall.normal.perp();
    let own = graph.node(far).halves[0];
    let mut found = vec![(own, None)];
    let mut waiting: Vec<u32> = graph.onward(own).into();
    while let Some(half) = waiting.pop() {
        // Only rounding can lead back to an edge, and that walk must end.
        if half == NONE
            || found.iter().any(|&(at, cut)| at == half || at == half ^ 1 && cut.is_none())
        {
            continue;
        }
        let (curve, onward) = (graph.curve(half / 2), graph.onward(half));
        // A disc through one of the wall's ends is entered just when its centre is abreast.
        let at_end = graph.edge(half / 2).sites.iter().any(|site| wall.ends_at(site));
        let enters = |Disc { centre, room }: Disc, by: f64| {
            along.dot(centre - wall.from) > by
                && along.dot(wall.to - centre) > by
                && (at_end || wall.normal.dot(centre - wall.from) < room - by)
        };
        let abreast = [wall.from, wall.to].map(|end| curve.past(end, along));
        curve.divide(abreast.into_iter().chain((!at_end).then(|| curve.touches(wall))), marks);
        if half % 2 == 1 {
            marks.reverse();
        }
        let is_free = |pair: &&[f64]| {
            (pair[1] - pair[0]).abs() > TIE && !enters(curve.disc(0.5 * (pair[0] + pair[1])), 0.0)
        };
        let head = graph.node(graph.tail(half ^ 1)).disc;
        let cut = marks.windows(2).find(is_free).map(|pair| curve.disc(pair[0]));
        let is_met = found.iter().any(|&(at, _)| at == half ^ 1 || onward.contains(&at));
        let cut = cut.or((onward[0] == NONE || is_met || !enters(head, TIE)).then_some(head));
        found.push((half, cut));
        if cut.is_none() {
            waiting.extend(onward);
        }
    }
    found.sort_unstable_by_key(|&(half, _)| half);
    let stretch = |(half, cut): (u32, _)| Stretch {
        edge: half / 2,
        cuts: if half % 2 == 0 { [None, cut] } else { [cut, None] },
    };
    found.into_iter().map(stretch).collect()
}

/// Removes an edge of no length, unless both its ends are forks.
fn dissolve_if_empty(graph: &mut Graph, edge: u32) {
    if graph.edge(edge).nodes[0] == NONE {
        return;
    }
    let [start, end] = graph.discs(edge);
    for half in [2 * edge, 2 * edge + 1] {
        let ([onward, fork], (node, slot)) = (graph.onward(half), graph.slot(half));
        if start.centre.distance(end.centre) < 10.0 * TIE
            && onward != NONE
            && fork == NONE
            && graph.tail(onward ^ 1) != node
        {
            graph.nodes[node as usize].halves[slot] = onward;
            graph.edges[onward as usize / 2].nodes[onward as usize % 2] = node;
            return graph.remove_edge(edge);
        }
    }
}

/// A copy with no gaps, in which edges that follow each other are neighbours in memory.
fn renumbered(graph: &Graph) -> Graph {
    let mut copy = Graph::default();
    let (mut numbers, mut done) = (vec![NONE; graph.nodes.len()], vec![false; graph.edges.len()]);
    let mut waiting: Vec<u32> = graph.present().map(|edge| 2 * edge).collect();
    while let Some(half) = waiting.pop() {
        if half == NONE || std::mem::replace(&mut done[half as usize / 2], true) {
            continue;
        }
        let sites = graph.edge(half / 2).sites;
        let ends = [half & !1, half | 1].map(|half| {
            let (node, slot) = graph.slot(half);
            if numbers[node as usize] == NONE {
                numbers[node as usize] = copy.add_node(graph.node(node).disc);
            }
            (numbers[node as usize], slot)
        });
        copy.join(ends, sites, copy.edges.len() as u32);
        waiting.extend(graph.onward(half));
    }
    copy.reserved = [copy.nodes.len() as u32, copy.edges.len() as u32];
    copy
}

/// The face under each node, found by walking out from its nearest wall.
pub(super) fn faces_under(graph: &Graph, floor: &Floor) -> Vec<u32> {
    let mut beside = vec![0; floor.points.len()];
    for (own, face) in floor.faces.iter().zip(0..) {
        own.corners.iter().for_each(|&point| beside[point as usize] = face);
    }
    for wall in floor.walls() {
        beside[floor.faces[wall.face as usize].corners[wall.index] as usize] = wall.face;
    }
    let face = |node: &Node| {
        let site = graph.edge(node.leaving().next()? / 2).sites[0];
        let foot = site.foot(node.disc.centre).as_vec2();
        let from = Place { face: beside[site.point as usize], at: foot };
        Some(floor.walk(from, node.disc.centre.as_vec2()).place.face)
    };
    graph.nodes.iter().map(|node| face(node).unwrap_or(0)).collect()
}
