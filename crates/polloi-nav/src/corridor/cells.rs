//! Finding a place's cell, and what that tells of the walls round it.

use glam::DVec2;

use super::graph::{Graph, NONE};
use super::site::{Disc, Site};
use super::{CorridorMap, NearestWall};
use crate::Place;
use crate::plane::on_segment;

/// How far outside a cell a point still counts as in it, in metres.
const BRIM: f64 = 1e-3;
/// How much nearer than its radius a line may pass to a wall, in metres.
const LEEWAY: f64 = 2e-3;

/// Where an agent fits, and the disc of the medial axis that holds it there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub edge: u32,
    /// The disc's t on the edge's curve.
    pub along: f64,
    pub disc: Disc,
    pub at: DVec2,
}

/// An agent's radius, and the allowances that go with it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Girth {
    pub radius: f64,
    /// The least room that lets it by. An exact fit does, and a gap of no width does not.
    pub needed: f32,
    /// What it keeps from walls, so that the chords by which it rounds a corner keep the radius.
    pub kept: f64,
}

impl Girth {
    pub fn new(radius: f32) -> Self {
        let radius = radius.max(0.0);
        let needed = (radius - 4e-4).max(1e-4);
        Self { radius: f64::from(radius), needed, kept: 1.02 * f64::from(radius) }
    }

    #[inline]
    pub fn passes(&self, disc: &Disc) -> bool {
        disc.room as f32 >= self.needed
    }
}

impl Graph {
    /// Whether the cell on one side of an edge holds a point.
    #[inline]
    fn holds(&self, edge: u32, side: usize, at: DVec2) -> bool {
        let (discs, site) = (self.discs(edge), &self.edge(edge).sites[side]);
        let (start, end) = (discs[side].centre - at, discs[1 - side].centre - at);
        let outwards =
            |centre| if site.is_corner() { site.from - at - centre } else { -site.normal };
        start.perp_dot(end) >= 0.0
            && end.perp_dot(outwards(end)) >= 0.0
            && start.perp_dot(outwards(start)) < 0.0
            && site.normal.dot(at - site.from) >= 0.0
            && start.distance_squared(end) > 1e-12
    }

    /// The square of how far a point is from that cell's outline.
    fn outside(&self, edge: u32, side: usize, at: DVec2) -> f64 {
        let corners = self.cell(edge, side);
        let feet = (0..4).map(|index| on_segment(corners[index], corners[(index + 1) % 4], at));
        feet.map(|foot| foot.distance_squared(at)).fold(f64::MAX, f64::min)
    }

    /// The nearest spot to a point, of those that an edge's discs hold.
    pub fn spot(&self, edge: u32, at: DVec2, girth: Girth) -> Option<Spot> {
        let (discs, sites) = (self.discs(edge), &self.edge(edge).sites);
        let wide = usize::from(discs[1].room > discs[0].room);
        if !girth.passes(&discs[wide]) {
            return None;
        }
        let curve = self.curve(edge);
        let mut span = curve.span;
        let least = girth.kept.max(f64::from(girth.needed));
        if !girth.passes(&discs[1 - wide]) {
            span[1 - wide] = curve.roots(curve.has_room(least)).next().unwrap_or(span[wide]);
        }
        let abreast = [0, 1].map(|side| {
            let spoke = sites[side].spoke(at);
            let room = sites[1 - side].touch(spoke).min(discs[wide].room).max(discs[1 - wide].room);
            curve.along(spoke.at(room)).max(span[0]).min(span[1])
        });
        let spots = abreast.into_iter().chain(span).map(|along| {
            let disc = curve.disc(along);
            let free = (disc.room - girth.kept).max(0.0);
            let (outwards, distance) = (at - disc.centre).normalize_and_length();
            let at = if distance <= free + 1e-9 { at } else { disc.centre + outwards * free };
            Spot { edge, along, disc, at }
        });
        let mut nearest: Option<Spot> = None;
        for spot in spots {
            if spot.at == at {
                return Some(spot);
            }
            let is_nearer =
                |own: &Spot| own.at.distance_squared(at) <= spot.at.distance_squared(at);
            nearest = nearest.filter(is_nearer).or(Some(spot));
        }
        nearest
    }
}

impl CorridorMap {
    /// The place of a point that one of a bare edge's discs holds.
    pub(super) fn place(&self, edge: u32, at: DVec2) -> Place {
        let discs = self.bare.discs(edge);
        let end = usize::from(discs[1].power(at) < discs[0].power(at));
        let face = self.faces[self.bare.edge(edge).nodes[end] as usize];
        let walked = self.floor.walk(Place { face, at: discs[end].centre.as_vec2() }, at.as_vec2());
        Place { at: at.as_vec2(), ..walked.place }
    }

    /// Whether two places at one point of the plan are on one storey.
    fn same_storey(&self, one: Place, other: Place) -> bool {
        let layer = |place: Place| self.floor.faces[place.face as usize].layer;
        layer(one) == layer(other)
            || (self.floor.point(one).y - self.floor.point(other).y).abs() < 0.5
    }

    /// The edge whose cell holds a place. Inside an obstacle there is none.
    pub(super) fn edge_at(&self, place: Place) -> Option<u32> {
        let at = place.at.as_dvec2();
        let outline = self
            .floor
            .corners(place.face)
            .map(|corner| DVec2::new(corner.x.into(), corner.z.into()));
        // On a wall of no thickness, this tells which side the place is on.
        let inwards = (outline.iter().sum::<DVec2>() / 3.0 - at).clamp_length_max(1e-5);
        let at = at + inwards;
        let is_here = |edge| !self.is_layered || self.same_storey(self.place(edge, at), place);
        let cells = self.cells.near(place.at).iter().map(|&cell| (cell / 2, cell as usize % 2));
        let bare = nearest_cell(&self.bare, cells, at, is_here)?;
        if self.displaced[bare as usize].obstacles.is_empty() {
            return Some(bare);
        }
        let holding = self.bare.flood(vec![bare], |disc| disc.power(at) < 1e-6);
        let edges = holding.iter().flat_map(|bare| self.standing_in(bare));
        let cells = edges.flat_map(|&edge| [(edge, 0), (edge, 1)]);
        nearest_cell(&self.graph, cells, at, |_| true)
    }

    /// The nearest spot to a place that it can get to, where there is one close by.
    pub(super) fn spot_near(&self, place: Place, edge: u32, girth: Girth) -> Option<Spot> {
        let at = place.at.as_dvec2();
        let own = self.graph.spot(edge, at, girth);
        if own.is_some_and(|spot| spot.at == at) {
            return own;
        }
        let reach = own.map_or(4.0 * girth.radius + 1.0, |spot| spot.at.distance(at));
        let is_near =
            |disc: &Disc| disc.room > 1e-4 && disc.centre.distance(at) - disc.room < reach;
        let edges = self.graph.flood(vec![edge], is_near);
        let spots = edges.into_iter().filter_map(|edge| self.graph.spot(edge, at, girth));
        let mut spots: Vec<Spot> = spots.collect();
        spots.sort_by(|a, b| a.at.distance_squared(at).total_cmp(&b.at.distance_squared(at)));
        spots.into_iter().find(|spot| spot.edge == edge || self.keeps(edge, [at, spot.at], 0.0))
    }

    /// The nearest point of a wall or an obstacle on a place's storey. There is none from inside an
    /// obstacle.
    pub fn nearest_wall(&self, place: Place) -> Option<NearestWall> {
        let (own, at) = (self.graph.edge(self.edge_at(place)?), place.at.as_dvec2());
        let [one, other] = own.sites.map(|site| site.foot(at));
        let foot = if one.distance_squared(at) <= other.distance_squared(at) { one } else { other };
        Some(NearestWall { at: foot.as_vec2(), distance: foot.distance(at) as f32, edge: own.id })
    }

    /// Whether a straight line leads from one place to another, and keeps `radius` from the walls
    /// and obstacles, or as much as one of its ends does.
    pub fn is_clear(&self, from: Place, to: Place, radius: f32) -> bool {
        let ends = [from.at.as_dvec2(), to.at.as_dvec2()];
        self.edge_at(from).is_some_and(|edge| self.keeps(edge, ends, radius.into()))
            && (!self.is_layered || self.same_storey(self.floor.walk(from, to.at).place, to))
    }

    /// Whether a line that starts in an edge's cell is clear, by the sites of the discs it enters.
    fn keeps(&self, edge: u32, ends: [DVec2; 2], radius: f64) -> bool {
        let mut waiting = Vec::with_capacity(16);
        let mut forks = Vec::with_capacity(16);
        waiting.extend([2 * edge, 2 * edge + 1]);
        while let Some(half) = waiting.pop() {
            let (discs, node) = (self.graph.discs(half / 2), self.graph.tail(half ^ 1));
            if self.graph.edge(half / 2).sites.iter().any(|site| bars(site, discs, ends, radius)) {
                return false;
            }
            let disc = self.graph.node(node).disc;
            if disc.power(on_segment(ends[0], ends[1], disc.centre)) <= 0.0 {
                let onward = self.graph.onward(half);
                if onward[1] != NONE {
                    if forks.contains(&node) {
                        continue;
                    }
                    forks.push(node);
                }
                waiting.extend(onward.iter().filter(|&&to| to != NONE && to / 2 != edge));
            }
        }
        true
    }
}

/// Whether a line crosses or comes too near the part of a site between two discs.
#[inline]
fn bars(site: &Site, discs: [Disc; 2], [from, to]: [DVec2; 2], radius: f64) -> bool {
    let [near, far] = [from, to].map(|end| site.normal.dot(end - site.from));
    if !site.is_corner() && near.min(far) >= radius - LEEWAY && near.min(far) >= 0.0 {
        return false;
    }
    let feet = discs.map(|disc| site.spoke(disc.centre).foot);
    let [one, other] = feet.map(|foot| (to - from).perp_dot(foot - from));
    if near > -BRIM && far < -BRIM && one.min(other) <= 1e-9 && one.max(other) >= -1e-9 {
        return true;
    }
    let gap = feet.map(|foot| on_segment(from, to, foot).distance(foot));
    let gap = gap[0].min(gap[1]) + LEEWAY;
    gap < radius && [from, to].iter().all(|&end| gap < site.foot(end).distance(end))
}

/// The first edge whose cell holds a point, or else the nearest that is within the brim.
fn nearest_cell(
    graph: &Graph,
    cells: impl Iterator<Item = (u32, usize)> + Clone,
    at: DVec2,
    is_here: impl Fn(u32) -> bool,
) -> Option<u32> {
    let holding = cells.clone().find(|&(edge, side)| graph.holds(edge, side, at) && is_here(edge));
    holding.map(|cell| cell.0).or_else(|| {
        let gaps = cells.map(|(edge, side)| (graph.outside(edge, side, at), edge));
        let near = gaps.filter(|&(gap, edge)| gap < BRIM * BRIM && is_here(edge));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|near| near.1)
    })
}
