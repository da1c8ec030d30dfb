//! The cheapest way across regions.
//!
//! Such a way bends only at a border or at the corner of a wall. So points along the borders and
//! off the corners are each linked to the nearest that they see in every direction, as in the
//! pathnet of Mata and Mitchell (1997), and that graph is searched.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Costs;
use crate::{CorridorMap, Place};

/// Metres between the points of a border, unless that would make more than so many.
const SPACING: f32 = 1.0;
const MOST_POINTS: usize = 3000;
/// Metres that a point leaves between a body and a border, or up to twice that for a clearance.
const KERB: f32 = 0.2;
const CONES: usize = 16;
/// How many of the nearest points in a cone are tried.
const TRIES: usize = 3;

#[derive(Clone, Copy)]
struct Node {
    place: Place,
    point: Vec3,
}

/// The ways across regions for one kind of walker.
pub struct Net {
    nodes: Vec<Node>,
    /// For each node, those that it sees, and the cost to each.
    links: Vec<Vec<(u32, f32)>>,
    radius: f32,
}

/// Which sixteenth of a turn a direction is in. They are numbered in no useful order.
fn cone(way: Vec2) -> usize {
    const EIGHTH: f32 = std::f32::consts::SQRT_2 - 1.0;
    let size = way.abs();
    let is_oblique = size.min_element() > EIGHTH * size.max_element();
    [way.x < 0.0, way.y < 0.0, size.x < size.y, is_oblique]
        .into_iter()
        .fold(0, |bits, bit| 2 * bits + usize::from(bit))
}

/// Points just on the cheaper side of every border.
fn kerbs(map: &CorridorMap, costs: Costs, margin: f32) -> Vec<Place> {
    let total: f32 = costs.regions.borders.iter().map(|[from, to]| from.distance(*to)).sum();
    let (spacing, mut places) = (SPACING.max(total / MOST_POINTS as f32), Vec::new());
    for (outline, height) in &costs.regions.areas {
        let mut add = |at: Vec2, across: Vec2| {
            let sides = [at + across, at - across].map(|at| {
                let place = map.floor().locate(Vec3::new(at.x, *height, at.y))?;
                Some((place, costs.at(map.floor().point(place))))
            });
            if let [Some(one), Some(other)] = sides
                && one.1 != other.1
            {
                places.push(if one.1 < other.1 { one.0 } else { other.0 });
            }
        };
        let corner = |at: usize| outline[at % outline.len()].as_vec2();
        let mut gone = spacing;
        for [before, from, to] in (0..outline.len()).map(|at| [at, at + 1, at + 2].map(corner)) {
            let (along, length) = (to - from).normalize_and_length();
            let earlier = (from - before).normalize_or(along);
            if gone >= spacing || along.dot(earlier) < 0.9 {
                let mitre = (along + earlier).perp() / (1.0 + along.dot(earlier)).max(0.5);
                add(from, mitre * margin);
                gone = 0.0;
            }
            gone += length;
            let pieces = (length / spacing).round();
            for piece in 1..pieces as usize {
                add(from.lerp(to, piece as f32 / pieces), along.perp() * margin);
            }
        }
    }
    places
}

/// Points off the corners of walls, of which those nearest the regions are kept.
fn corners(map: &CorridorMap, costs: Costs, margin: f32) -> Vec<Place> {
    let floor = map.floor();
    let mut arriving = vec![Vec2::ZERO; floor.points.len()];
    let way = |[from, to]: [Vec3; 2]| (to - from).xz().normalize_or_zero();
    for side in floor.walls() {
        let end = floor.faces[side.face as usize].corners[(side.index + 1) % 3];
        arriving[end as usize] = way(floor.ends(side));
    }
    let off = floor.walls().filter_map(|side| {
        let before = arriving[floor.faces[side.face as usize].corners[side.index] as usize];
        let (corner, after) = (floor.ends(side)[0].xz(), way(floor.ends(side)));
        let mitre =
            (before - after).normalize_or_zero() / (0.5 + 0.5 * before.dot(after)).max(0.4).sqrt();
        let start = Place { face: side.face, at: corner };
        (before.perp_dot(after) < -0.02).then(|| floor.walk(start, corner + mitre * margin).place)
    });
    let mut places: Vec<Place> = off.collect();
    if places.len() > MOST_POINTS {
        let borders = &costs.regions.borders;
        places.sort_by_cached_key(|place| {
            borders.iter().map(|[end, _]| end.distance_squared(place.at).to_bits()).min()
        });
        places.truncate(MOST_POINTS);
    }
    places
}

impl Net {
    /// For walkers no wider than `radius`, on a map that has no obstacle yet.
    pub fn new(map: &CorridorMap, costs: Costs, radius: f32, clearance: f32) -> Self {
        let places = [
            kerbs(map, costs, radius + KERB.max(clearance.min(2.0 * KERB))),
            corners(map, costs, radius + clearance + 0.02),
        ];
        let places = places.into_iter().flatten();
        let fits = places.filter(|&place| map.wall_distance(place) >= radius);
        let nodes = fits.map(|place| Node { place, point: map.floor().point(place) }).collect();
        let mut net = Self { nodes, links: Vec::new(), radius };
        let mut links = vec![Vec::new(); net.nodes.len()];
        for (&node, own) in net.nodes.iter().zip(0..) {
            for (other, cost) in net.seen_from(map, costs, node) {
                links[own as usize].push((other, cost));
                links[other as usize].push((own, cost));
            }
        }
        for own in &mut links {
            own.sort_by_key(|link| link.0);
            own.dedup_by_key(|link| link.0);
        }
        net.links = links;
        net
    }

    /// The nearest node that is in sight in each cone, and the cost to it.
    fn seen_from(&self, map: &CorridorMap, costs: Costs, from: Node) -> Vec<(u32, f32)> {
        let mut nearest = [[(f32::MAX, 0); TRIES]; CONES];
        for (node, number) in self.nodes.iter().zip(0..) {
            let offset = node.point - from.point;
            let (own, squared) = (&mut nearest[cone(offset.xz())], offset.length_squared());
            if squared > 1e-6 && squared < own[TRIES - 1].0 {
                own[TRIES - 1] = (squared, number);
                own.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let sees = |&(squared, number): &(f32, u32)| {
            squared < f32::MAX
                && map.is_clear(from.place, self.nodes[number as usize].place, self.radius)
        };
        let seen = nearest.into_iter().filter_map(|own| own.into_iter().find(sees));
        seen.map(|(_, to)| (to, costs.along(from.point, self.nodes[to as usize].point))).collect()
    }

    /// The cheapest way between the ends of a route, which is no dearer than that route. The route
    /// joins the graph, and so takes it through narrow doors and round obstacles.
    pub fn cheapen(
        &self,
        (map, has_obstacles): (&CorridorMap, bool),
        costs: Costs,
        route: &[Place],
        keep: f32,
    ) -> Vec<Place> {
        let node = |&place: &Place| Node { place, point: map.floor().point(place) };
        let (own, first): (Vec<Node>, _) = (route.iter().map(node).collect(), self.nodes.len());
        let node = |at: usize| if at < first { self.nodes[at] } else { own[at - first] };
        let (mut joins, mut joined) = (Vec::new(), Vec3::INFINITY);
        for (at, from) in own.iter().enumerate() {
            let number = (first + at) as u32;
            if let Some(next) = own.get(at + 1) {
                joins.push((number, (number + 1, costs.along(from.point, next.point))));
            }
            if at + 1 == own.len() || from.point.distance(joined) > 2.0 * SPACING {
                let seen = self.seen_from(map, costs, *from).into_iter();
                joins.extend(
                    seen.flat_map(|(to, cost)| [(number, (to, cost)), (to, (number, cost))]),
                );
                joined = from.point;
            }
        }
        joins.sort_by_key(|join| join.0);

        let (goal, least) = (first + own.len() - 1, costs.least());
        let mut best = vec![(f32::MAX, usize::MAX); goal + 1];
        best[first].0 = 0.0;
        let guess = |at: usize, cost: f32| {
            (cost + least * node(at).place.at.distance(node(goal).place.at)).to_bits()
        };
        let mut open = BinaryHeap::from([Reverse((guess(first, 0.0), first))]);
        while let Some(Reverse((rank, at))) = open.pop().filter(|next| next.0.1 != goal) {
            let so_far = best[at].0;
            if rank > guess(at, so_far) {
                continue;
            }
            let start = joins.partition_point(|join| (join.0 as usize) < at);
            let extra = joins[start..].iter().take_while(|join| join.0 as usize == at);
            for &(to, cost) in
                self.links.get(at).into_iter().flatten().chain(extra.map(|own| &own.1))
            {
                let (to, cost) = (to as usize, so_far + cost);
                let is_open = || {
                    at.max(to) >= first
                        || !has_obstacles
                        || map.is_clear(node(at).place, node(to).place, self.radius)
                };
                if cost < best[to].0 && is_open() {
                    best[to] = (cost, at);
                    open.push(Reverse((guess(to, cost), to)));
                }
            }
        }
        let back = std::iter::successors(Some(goal), |&at| (at != first).then_some(best[at].1));
        let mut way: Vec<_> = back.map(|at| (node(at), best[at].0)).collect();
        way.reverse();
        pulled(map, costs, &way, keep)
    }
}

/// A way, given with the cost up to each node, less the nodes that a straight line does as well as.
fn pulled(map: &CorridorMap, costs: Costs, way: &[(Node, f32)], keep: f32) -> Vec<Place> {
    let (mut places, mut kept) = (vec![way[0].0.place], way[0]);
    for pair in way[1..].windows(2) {
        let (next, cost) = pair[1];
        let serves = costs.along(kept.0.point, next.point) <= cost - kept.1 + 1e-2
            && map.is_clear(kept.0.place, next.place, keep);
        if !serves {
            places.push(pair[0].0.place);
            kept = pair[0];
        }
    }
    places.extend(way[1..].last().map(|(node, _)| node.place));
    places
}
