//! Routes that are asked for by themselves, and that no agent follows.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use polloi_job::{Job, Place as Source, Result};
use polloi_nav::{CorridorMap, Floor, Ground, Place, Query, Search};
use polloi_shot::{Shot, WORLD_RADIUS};

use super::map::{Map, corridor_map, floor};

/// The radius where neither a trip nor an agent gives one, in metres.
const RADIUS: f32 = 0.25;
/// How far off the floor's edge an end may be, beyond the radius, in metres.
const OVERHANG: f32 = 0.05;
/// How often the ground under a path is looked at, and how far from it the path may be, in metres.
/// That is more than a stair's rise, so a flight counts as its slope.
const STRIDE: f32 = 0.5;
const SAG: f32 = 0.25;

/// A request for a route, in the world's metres with Y up.
pub struct Trip {
    /// The start and the goal.
    pub ends: [DVec3; 2],
    /// With none, that of the shot's first agent.
    pub radius: Option<f64>,
    /// Where it was asked.
    pub source: Source,
}

/// The shortest path of a trip's corridor, laid on the ground, in the world's metres with Y up.
pub struct Way {
    /// Its corners, from the start to the goal.
    pub points: Vec<DVec3>,
    /// The sum of the lines between them.
    pub length: f64,
}

/// The way of each trip that has one, among the shapes that are at rest on the first frame.
pub fn ways(shot: &Shot, trips: &[Trip], job: &mut Job) -> Result<Vec<Option<Way>>> {
    let ends = trips.iter().map(|trip| checked(shot, trip)).collect::<Result<Vec<_>>>()?;
    let (ways, astray) = ways_on(&corridor_map(shot, ends.as_flattened()), shot, trips, ends);
    if let Some(first) = astray.first() {
        let others = match astray.len() {
            1 => String::new(),
            count => format!(", the first of {count}"),
        };
        let message = format!("this route{others} has an end off the ground or inside a shape");
        job.warn(&first.error(message).help("move it, and check the shot's `units` and `up`"));
    }
    Ok(ways)
}

/// Finds ways while a shot runs. Its map is its own, so asking changes no result.
#[derive(Default)]
pub(crate) struct Surveyor(Option<Map>);

impl Surveyor {
    /// The way of each trip that has one, among the shapes that are at rest at a step.
    pub fn ways(
        &mut self,
        shot: &Shot,
        ground: &Arc<Ground>,
        now: i64,
        trips: &[Trip],
    ) -> Result<Vec<Option<Way>>> {
        let ends = trips.iter().map(|trip| checked(shot, trip)).collect::<Result<Vec<_>>>()?;
        let points = ends.as_flattened();
        self.0.take_if(|map| points.iter().any(|at| map.is_unmapped(at.xz())));
        let map = self
            .0
            .get_or_insert_with(|| Map::new(shot, ground.clone(), floor(shot, ground, points)));
        map.move_to(shot, now);
        Ok(ways_on(&map.corridors, shot, trips, ends).0)
    }

    /// Notes that a shape is about to move.
    pub fn unfix(&mut self, shot: &Shot, shape: usize) {
        self.0.take_if(|map| map.ground.is_endless() && shot.shapes[shape].is_fixed());
    }
}

/// Each trip's way, and the sources of those that have an end where nobody can stand.
fn ways_on<'a>(
    map: &CorridorMap,
    shot: &Shot,
    trips: &'a [Trip],
    ends: Vec<[Vec3; 2]>,
) -> (Vec<Option<Way>>, Vec<&'a Source>) {
    let mut search = Search::default();
    let usual = shot.agents.first().map_or(RADIUS, |agent| agent.radius);
    let (mut ways, mut astray) = (Vec::with_capacity(trips.len()), Vec::new());
    for (trip, ends) in trips.iter().zip(ends) {
        let radius = trip.radius.map_or(usual, |radius| radius as f32);
        let [Some(from), Some(to)] = ends.map(|end| standing(map, end, radius)) else {
            astray.push(&trip.source);
            ways.push(None);
            continue;
        };
        let route = map.route(&mut search, &Query::shortest(from, to, radius), |_| 1.0);
        ways.push(route.reaches.then(|| {
            let mut points = vec![map.floor().point(from)];
            for pair in route.points.windows(2) {
                drape(map.floor(), [pair[0].place, pair[1].place], &mut points);
            }
            let points: Vec<_> = points.iter().map(|at| at.as_dvec3() + shot.origin).collect();
            Way { length: points.windows(2).map(|pair| pair[0].distance(pair[1])).sum(), points }
        }));
    }
    (ways, astray)
}

/// A trip's ends from the shot's origin, if its numbers make sense.
fn checked(shot: &Shot, trip: &Trip) -> Result<[Vec3; 2]> {
    if trip.radius.is_some_and(|radius| !(0.0..=WORLD_RADIUS).contains(&radius)) {
        return Err(trip
            .source
            .error("`radius` is out of range")
            .help("use 0 or more, up to 50 km"));
    }
    let ends = trip.ends.map(|end| end - shot.origin);
    if !ends.iter().all(|end| end.is_finite() && end.xz().abs().max_element() <= WORLD_RADIUS) {
        let error =
            trip.source.error("an end of this route is over 50 km from the first placement");
        return Err(error.help("move it, and check the shot's `units`"));
    }
    Ok(ends.map(|end| end.with_y(end.y.clamp(-WORLD_RADIUS, WORLD_RADIUS)).as_vec3()))
}

/// The ground straight above or below a point, or else its edge close by, if no shape is on it.
fn standing(map: &CorridorMap, point: Vec3, radius: f32) -> Option<Place> {
    let is_close = |place: &Place| place.at.distance(point.xz()) <= radius + OVERHANG;
    let place =
        map.floor().locate(point).or_else(|| map.floor().nearest(point).filter(is_close))?;
    map.nearest_wall(place).map(|_| place)
}

/// Adds the end of a straight line, after the points at which the ground under it rises or falls.
fn drape(floor: &Floor, [from, to]: [Place; 2], points: &mut Vec<Vec3>) {
    let strides = ((from.at.distance(to.at) / STRIDE) as usize).clamp(1, 2048);
    let (mut place, mut profile) = (from, vec![floor.point(from)]);
    for stride in 1..strides {
        let walked = floor.walk(place, from.at.lerp(to.at, stride as f32 / strides as f32));
        if walked.wall.is_none() {
            place = walked.place;
            profile.push(floor.point(place));
        }
    }
    profile.push(floor.point(to));
    // Douglas and Peucker's simplification, by height alone.
    let mut spans = vec![(0, profile.len() - 1)];
    while let Some((first, last)) = spans.pop() {
        let (start, end) = (profile[first], profile[last]);
        let sag = |&index: &usize| {
            let part = start.xz().distance(profile[index].xz()) / start.xz().distance(end.xz());
            (profile[index].y - start.lerp(end, part).y).abs()
        };
        match (first + 1..last).max_by(|a, b| sag(a).total_cmp(&sag(b))) {
            Some(worst) if sag(&worst) > SAG => spans.extend([(worst, last), (first, worst)]),
            _ => points.push(end),
        }
    }
}
