//! Routes over a shot's ground.

use std::path::Path;

use glam::DVec3;
use polloi_job::{Job, Place, Result};
use polloi_shot::Space;
use polloi_sim::{Trip, Way};

use crate::Shot;

/// A request for a route, in the shot's units and axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RouteQuery {
    /// It goes to the nearest ground straight above or below it.
    pub start: [f64; 3],
    /// Likewise.
    pub goal: [f64; 3],
    /// What the route keeps from walls, which may be 0. `None` is the first agent's radius.
    pub radius: Option<f64>,
}

impl RouteQuery {
    /// For the radius of the shot's first agent.
    pub fn new(start: [f64; 3], goal: [f64; 3]) -> Self {
        Self { start, goal, radius: None }
    }
}

/// The shortest path within the chosen corridor that keeps a radius from the walls, in the shot's
/// units and axes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Its corners, on the ground, from the start to the goal.
    pub points: Vec<[f64; 3]>,
    /// The sum of the lines between them.
    pub length: f64,
}

impl Shot {
    /// Each query's route, or `None` where there is none. The shapes that are at rest on the first
    /// frame are in the way. Each call maps the ground, so ask many at once.
    pub fn routes(&self, queries: &[RouteQuery], job: &mut Job) -> Result<Vec<Option<Route>>> {
        routes_in(self.0.space, trips(queries), |trips| polloi_sim::ways(&self.0, trips, job))
    }

    /// The same for each row of a table that has the columns of a placement's `points`.
    pub fn routes_in_table(&self, table: &Path, job: &mut Job) -> Result<Vec<Option<Route>>> {
        let table = polloi_io::table::read(table, job)?;
        let trips = table.rows.iter().map(|row| {
            let source = table.place.line(row.line);
            let goal = row.goal.ok_or_else(|| {
                source.error("this query has no goal").help("give `goal_x`, `goal_y` and `goal_z`")
            })?;
            Ok(Trip { ends: [row.position, goal], radius: row.radius, source })
        });
        let trips = trips.collect::<Result<_>>()?;
        routes_in(self.0.space, trips, |trips| polloi_sim::ways(&self.0, trips, job))
    }
}

pub(crate) fn trips(queries: &[RouteQuery]) -> Vec<Trip> {
    let trips = queries.iter().enumerate().map(|(index, query)| {
        let ends = [query.start, query.goal].map(DVec3::from);
        Trip { ends, radius: query.radius, source: Place::named(&format!("query {index}")) }
    });
    trips.collect()
}

/// Has `find` find the ways of trips that are still in a shot's units and axes.
pub(crate) fn routes_in(
    space: Space,
    mut trips: Vec<Trip>,
    find: impl FnOnce(&[Trip]) -> Result<Vec<Option<Way>>>,
) -> Result<Vec<Option<Route>>> {
    let metres = space.units.metres();
    for trip in &mut trips {
        trip.ends = trip.ends.map(|end| space.point_in(end));
        trip.radius = trip.radius.map(|radius| radius * metres);
    }
    let route = |way: Way| Route {
        points: way.points.iter().map(|&point| space.point_out(point).into()).collect(),
        length: way.length / metres,
    };
    Ok(find(&trips)?.into_iter().map(|way| way.map(route)).collect())
}
