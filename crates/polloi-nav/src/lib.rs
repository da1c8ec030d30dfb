//! The ground: how high it is, where its walls are, what shapes take up of it, and lines over it.
//!
//! Points are in metres from the shot's origin, with Y up. A plane vector's `y` is the world's Z.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod barriers;
mod corridor;
mod faces;
mod floor;
mod flow;
mod following;
mod footprint;
mod grid;
mod ground;
mod hull;
mod limits;
mod line;
mod plane;
mod polygon;
mod polyhedron;
mod regions;
mod seams;
mod sight;
mod solids;
mod spline;
mod steps;
mod storeys;
mod surface;
#[cfg(test)]
mod tests;
mod town;
mod volume;
mod walls;

pub use corridor::{Change, CorridorMap, Edge, Lane, NearestWall, Query, Route, Search, Waypoint};
pub use floor::{Face, Floor, Place, Side, Storeys, WALL, Walked};
pub use flow::{Course, Field, Lattice, Passer, Prospect};
pub use following::{Bearing, Following, Milestone, borrowed, milestones, walkable};
pub use footprint::Footprint;
pub use grid::RectangleIndex;
pub use ground::{Ground, Unwalkable};
pub use hull::Hull;
pub use limits::Limits;
pub use line::{Line, Probe, Station};
pub use polygon::{contains, triangulate, triangulate_faces};
pub use polyhedron::{Polyhedron, nearest_on};
pub use regions::{Costs, Net, Regions};
pub use sight::Screens;
pub use solids::{Solids, shell_of};
pub use spline::smooth;
pub use steps::Steps;
pub use surface::{HeightMap, Mesh, Surface};
pub use town::{Dice, Town};
pub use volume::{Interior, Primitive, Volume};
pub use walls::WallIndex;
