//! The Explicit Corridor Map: the floor's medial axis with its nearest obstacle points, which
//! answers for every radius (Geraerts, 2010; van Toll, Cook and Geraerts, 2011 and 2012).

mod build;
mod carve;
mod cells;
mod convex;
mod curve;
mod delaunay;
mod graph;
mod obstacles;
mod portals;
mod reach;
mod route;
mod search;
mod site;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, Vec2};

pub use route::{Change, Edge, Lane, NearestWall, Query, Route, Waypoint};
pub use search::Search;

use crate::grid::Grid;
use crate::{Floor, Place};
use cells::{Girth, Spot};
use graph::Graph;
use obstacles::{Displaced, Obstacle};
use portals::Corridor;
use reach::Reach;
use search::{Errand, Steps};
use site::Disc;

/// The ways over a floor and round the obstacles on it. All that it answers depends only on the
/// floor and on the obstacles that are there now.
pub struct CorridorMap {
    floor: Arc<Floor>,
    is_layered: bool,
    /// The medial axis with no obstacles.
    bare: Graph,
    /// The floor's face under each bare node.
    faces: Vec<u32>,
    /// The two cells of each bare edge.
    cells: Grid,
    obstacles: BTreeMap<u32, Obstacle>,
    /// One for each bare edge.
    displaced: Vec<Displaced>,
    /// The medial axis as it is now.
    graph: Graph,
    steps: Steps,
    /// Worked out by the first route after a change.
    reach: OnceLock<Reach>,
}

impl CorridorMap {
    /// Maps a floor, with no obstacles.
    pub fn new(floor: Arc<Floor>) -> Self {
        let bare = build::medial_axis(&floor);
        let halves = 0..2 * bare.edges.len() as u32;
        let mut steps = Steps::default();
        halves.clone().for_each(|half| steps.refresh(&bare, half));
        let cell = |half: u32| bare.cell(half / 2, half as usize % 2).map(|at| at.as_vec2());
        let cells: Vec<_> = halves.map(cell).collect();
        Self {
            is_layered: floor.faces.iter().any(|face| face.layer != floor.faces[0].layer),
            faces: build::faces_under(&bare, &floor),
            cells: Grid::new(&cells, 2e-3, 2 * cells.len() + 16),
            obstacles: BTreeMap::new(),
            displaced: vec![Displaced::default(); bare.edges.len()],
            graph: bare.clone(),
            reach: OnceLock::new(),
            floor,
            bare,
            steps,
        }
    }

    /// The floor that it maps.
    pub fn floor(&self) -> &Arc<Floor> {
        &self.floor
    }

    /// One more than the greatest `id` that an edge can have.
    pub fn edge_count(&self) -> usize {
        self.bare.edges.len()
    }

    /// The square metres of bare floor that are nearest to an edge, by its `id`.
    pub fn area(&self, id: u32) -> f32 {
        let area = |[a, b, c, d]: [DVec2; 4]| 0.5 * (c - a).perp_dot(d - b).abs();
        (area(self.bare.cell(id, 0)) + area(self.bare.cell(id, 1))) as f32
    }

    /// The medial axis, by rising `id`.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        let edges = (0..self.edge_count() as u32).flat_map(|id| self.standing_in(&id).to_vec());
        edges.map(|edge| {
            let (own, discs) = (self.graph.edge(edge), self.graph.discs(edge));
            Edge {
                id: own.id,
                ends: discs.map(|disc| self.place(own.id, disc.centre)),
                rooms: discs.map(|disc| disc.room as f32),
                nearest: discs.map(|disc| own.sites.map(|site| site.foot(disc.centre).as_vec2())),
            }
        })
    }

    /// The edges that there are now in place of a bare one.
    fn standing_in<'a>(&'a self, bare: &'a u32) -> &'a [u32] {
        let displaced = &self.displaced[*bare as usize];
        if displaced.obstacles.is_empty() { std::slice::from_ref(bare) } else { &displaced.edges }
    }

    /// Finds a route. `cost` gives what a metre beside an edge costs, by its `id`: 1 or more.
    ///
    /// An end may be nearer to a wall than the radius, if the agent fits within its own width of
    /// it. A start inside an obstacle leaves by the nearest way.
    pub fn route(&self, search: &mut Search, query: &Query, cost: impl Fn(u32) -> f32) -> Route {
        let (girth, [from, to]) = (Girth::new(query.radius), [query.from, query.to]);
        let is_close = |spot: &Spot, place: Place| {
            spot.at.distance(place.at.as_dvec2()) <= 2.0 * girth.kept + 0.01
        };
        let own = self.edge_at(from);
        let start = match own {
            Some(edge) => self.spot_near(from, edge, girth),
            None => self.nearest_spot(self.floor.point(from), None, girth),
        };
        let Some(start) = start else {
            let point = Waypoint { place: from, middle: from.at, room: 0.0 };
            return Route { points: vec![point], ..Route::default() };
        };
        let region = |spot: &Spot| self.region(spot.edge, girth);
        let goal = self.edge_at(to).and_then(|edge| self.spot_near(to, edge, girth));
        let goal = goal.filter(|goal| is_close(goal, to) && region(goal) == region(&start));
        let nearest = || self.nearest_spot(self.floor.point(to), Some(start.edge), girth);
        let ends = [start, goal.or_else(nearest).unwrap_or(start)];

        search.choose(&Errand { steps: &self.steps, ends, girth, cost });
        let clearance = f64::from(query.clearance.max(0.0));
        let portals = &mut search.portals;
        let mut corridor = Corridor { ends, girth, clearance, lane: query.side, portals };
        let portals = corridor.lay(&self.graph, &search.halves);
        let bends = portals::pull(ends[0].at, portals, ends[1].at);

        let id = |edge: u32| self.graph.edge(edge).id;
        let mut points = Vec::with_capacity(bends.len() + 4);
        points.push(waypoint(from, start.disc));
        self.extend(&mut points, start.at, start.disc, id(start.edge));
        for (at, portal) in bends {
            self.extend(&mut points, at, portals[portal].disc, portals[portal].id);
        }
        self.extend(&mut points, ends[1].at, ends[1].disc, id(ends[1].edge));
        if goal.is_some() {
            let has_more = points.len() > 1;
            points.pop_if(|last| has_more && last.place.at == to.at);
            points.push(waypoint(to, ends[1].disc));
        }
        let mut edges: Vec<u32> = search.halves.iter().map(|half| id(half / 2)).collect();
        edges.dedup();
        let lines = points.windows(2).map(|pair| pair[0].place.at.distance(pair[1].place.at));
        let rise = self.floor.point(points[points.len() - 1].place).y - self.floor.point(from).y;
        let length = Vec2::new(lines.sum(), rise).length();
        let reaches = goal.is_some() && (own.is_none() || is_close(&start, from));
        Route { points, edges, length, reaches }
    }

    /// Adds a point that a disc of a bare edge holds, unless the route is there already.
    fn extend(&self, points: &mut Vec<Waypoint>, at: DVec2, disc: Disc, edge: u32) {
        if points.last().is_none_or(|last| last.place.at != at.as_vec2()) {
            points.push(waypoint(self.place(edge, at), disc));
        }
    }
}

fn waypoint(place: Place, disc: Disc) -> Waypoint {
    Waypoint { place, middle: disc.centre.as_vec2(), room: disc.room as f32 }
}
