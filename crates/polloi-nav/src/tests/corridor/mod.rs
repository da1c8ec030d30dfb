//! The corridor map, on seeded random floors, against checks that share no code with it.

mod cases;
mod flat;
mod reference;
mod storeys;

use std::sync::Arc;

use glam::{DVec2, Vec2, vec3};

use super::rectangle;
use crate::{CorridorMap, Dice, Floor, Lane, Place, Query, Route, Search};

const SIZE: f64 = 30.0;
const ANY_HEIGHT: [f32; 2] = [f32::MIN, f32::MAX];

/// The seeds to try. Set `POLLOI_SEEDS` for a longer hunt.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("POLLOI_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(usual)
}

fn point(dice: &mut Dice) -> DVec2 {
    DVec2::new(dice.between(0.0, SIZE), dice.between(0.0, SIZE))
}

/// A convex block. Its kind goes by the seed: askew, on a lattice, a diamond on a lattice, or round.
fn block(dice: &mut Dice, seed: u64) -> Vec<DVec2> {
    let (at, size) = (point(dice), point(dice) / 10.0 + 0.2);
    let ([x, z], [width, depth]) = (at.round().into(), size.ceil().into());
    let ring = |count: u32, turn: f64| {
        let angles =
            (0..count).map(move |k| turn + std::f64::consts::TAU * f64::from(k) / f64::from(count));
        angles.map(DVec2::from_angle)
    };
    match seed % 4 {
        0 => ring(3 + (at.x * 9.0) as u32 % 3, at.y).map(|way| at + way * size).collect(),
        1 => rectangle(x, z, x + width, z + depth),
        2 => {
            [(x - width, z), (x, z - depth), (x + width, z), (x, z + depth)].map(DVec2::from).into()
        }
        _ => ring(12, 0.0).map(|way| at.round() + way * 0.5 * width).collect(),
    }
}

fn map_of(holes: &[Vec<DVec2>]) -> CorridorMap {
    CorridorMap::new(Arc::new(Floor::flat(&rectangle(0.0, 0.0, SIZE, SIZE), holes)))
}

fn insert(map: &mut CorridorMap, id: usize, outline: &[DVec2]) {
    let outline: Vec<Vec2> = outline.iter().map(|at| at.as_vec2()).collect();
    map.insert(id as u32, &outline, ANY_HEIGHT);
}

fn place(map: &CorridorMap, at: DVec2) -> Option<Place> {
    map.floor().locate(vec3(at.x as f32, 0.0, at.y as f32))
}

fn route(map: &CorridorMap, query: &Query) -> Route {
    map.route(&mut Search::default(), query, |_| 1.0)
}

fn between(map: &CorridorMap, from: (f64, f64), to: (f64, f64), radius: f32) -> Query {
    Query::shortest(place(map, from.into()).unwrap(), place(map, to.into()).unwrap(), radius)
}

/// A query with any radius, clearance and side.
fn any_query(dice: &mut Dice, from: Place, to: Place) -> Query {
    let sides = [Lane::Any, Lane::Any, Lane::Any, Lane::Left, Lane::Middle, Lane::Right];
    Query {
        radius: dice.between(-0.2, 1.2).max(0.0) as f32,
        clearance: dice.between(-1.0, 1.0).max(0.0) as f32,
        side: sides[dice.between(0.0, 6.0) as usize],
        from,
        to,
    }
}
