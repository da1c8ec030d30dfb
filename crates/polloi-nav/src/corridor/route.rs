//! What is asked of the map, and what it answers.

use glam::Vec2;

use crate::Place;

/// The part of a passage that a route keeps to, as the one who walks it sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lane {
    /// Wherever is shortest.
    #[default]
    Any,
    /// The left quarter.
    Left,
    /// The medial axis.
    Middle,
    /// The right quarter.
    Right,
}

/// A request for a route. Lengths are in metres.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    /// The start.
    pub from: Place,
    /// The goal.
    pub to: Place,
    /// What the route always keeps from walls. It may be 0.
    pub radius: f32,
    /// What it keeps beyond the radius, where there is room.
    pub clearance: f32,
    /// The side that it keeps to.
    pub side: Lane,
}

impl Query {
    /// Asks for the shortest path that keeps a radius.
    pub fn shortest(from: Place, to: Place, radius: f32) -> Self {
        Self { from, to, radius, clearance: 0.0, side: Lane::Any }
    }
}

/// A corner of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// Where it is.
    pub place: Place,
    /// The point of the medial axis that is abreast of it.
    pub middle: Vec2,
    /// How far `middle` is from the walls: half of the passage's width there.
    pub room: f32,
}

/// A way over the floor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// Its corners, joined by straight lines. The first is the start.
    pub points: Vec<Waypoint>,
    /// The `id` of each edge that it follows, in order.
    pub edges: Vec<u32>,
    /// In metres, as if it rose or fell evenly from end to end.
    pub length: f32,
    /// Whether the agent fits all the way to the goal. If not, it ends as near as it can.
    pub reaches: bool,
}

/// The edges that inserting or removing an obstacle has changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// Their `id`s, in rising order.
    pub edges: Vec<u32>,
}

impl Change {
    /// Whether a route that follows these edges passes within sight of the obstacle.
    pub fn affects(&self, edges: &[u32]) -> bool {
        edges.iter().any(|edge| self.edges.binary_search(edge).is_ok())
    }
}

/// A piece of the medial axis: a line, or part of a parabola.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Below `CorridorMap::edge_count`, and the same whatever obstacles come and go: a piece that
    /// an obstacle makes has the number of the bare floor's edge that it displaces.
    pub id: u32,
    /// Its ends.
    pub ends: [Place; 2],
    /// How far each end is from the walls. In between, that only rises or only falls.
    pub rooms: [f32; 2],
    /// For each end, the nearest obstacle point on either side.
    pub nearest: [[Vec2; 2]; 2],
}

/// The nearest point of a wall or an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearestWall {
    /// Where it is.
    pub at: Vec2,
    /// How far it is.
    pub distance: f32,
    /// The `id` of the edge whose cell holds the place that was asked about.
    pub edge: u32,
}
