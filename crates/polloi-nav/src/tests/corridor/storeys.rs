//! Floors over each other, joined by ramps.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::reference::foot;
use super::*;
use crate::tests::ground_of;
use crate::{Mesh, Surface};

/// Three storeys of 8 by 8 tiles, 2 m square, of which some are missing. Each ramp leaves one
/// storey's edge, turns on a landing, and comes back to the next.
fn building(dice: &mut Dice) -> CorridorMap {
    let mut mesh = Mesh { points: Vec::new(), triangles: Vec::new() };
    let mut tile = |[x, z]: [f32; 2], [width, depth]: [f32; 2], [near, far]: [f32; 2]| {
        let first = mesh.points.len() as u32;
        let corners =
            [(0.0, near, 0.0), (0.0, near, depth), (width, far, depth), (width, far, 0.0)];
        mesh.points.extend(corners.map(|corner| Vec3::from(corner) + vec3(x, 0.0, z)));
        mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|face| face.map(|at| first + at)));
    };
    for height in [0.0, 4.0, 8.0] {
        for (column, row) in (0..64).map(|index| (index % 8, index / 8)) {
            if column == 7 || dice.between(0.0, 1.0) < 0.8 {
                tile([2.0 * column as f32, 2.0 * row as f32], [2.0; 2], [height; 2]);
            }
        }
        if height < 8.0 {
            tile([16.0, 2.0], [6.0, 2.0], [height, height + 2.0]);
            (1..4).for_each(|row| tile([22.0, 2.0 * row as f32], [2.0; 2], [height + 2.0; 2]));
            tile([16.0, 6.0], [6.0, 2.0], [height + 4.0, height + 2.0]);
        }
    }
    CorridorMap::new(Arc::new(Floor::new(&ground_of(&[Surface::Mesh(mesh)]))))
}

fn any_place(floor: &Floor, dice: &mut Dice) -> Place {
    let point = || Vec3::from([24.0, 9.0, 16.0].map(|most| dice.between(0.0, most) as f32));
    std::iter::repeat_with(point).find_map(|point| floor.locate(point)).unwrap()
}

/// How far it is to the nearest wall that a straight walk gets to.
fn room(floor: &Floor, from: Place) -> f32 {
    let distances = floor.walls().filter_map(|wall| {
        let ends = floor.ends(wall).map(|end| end.xz().as_dvec2());
        let at = foot(ends, from.at.as_dvec2()).as_vec2();
        let reached = floor.point(floor.walk(from, at).place);
        let is_there = reached.distance(floor.point(Place { face: wall.face, at })) < 0.3;
        is_there.then(|| at.distance(from.at))
    });
    distances.fold(f32::MAX, f32::min)
}

/// Whether steps of half a metre, each with room, lead from one place to within a step of another.
fn can_walk(floor: &Floor, from: Place, to: Place, radius: f32) -> bool {
    let (mut waiting, mut seen) = (vec![(from, IVec2::ZERO)], std::collections::BTreeSet::new());
    while let Some((place, steps)) = waiting.pop() {
        let point = floor.point(place);
        if !seen.insert((steps.to_array(), point.y.round() as i32))
            || room(floor, place) < radius + 0.26
        {
            continue;
        }
        if point.distance(floor.point(to)) < 0.5 && room(floor, to) > radius + 0.26 {
            return true;
        }
        for steps in [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|way| steps + way) {
            waiting.push((floor.walk(place, from.at + 0.5 * steps.as_vec2()).place, steps));
        }
    }
    false
}

#[test]
fn only_walls_of_a_places_own_storey_are_near_it() {
    for seed in seeds(4) {
        let mut dice = Dice(seed);
        let map = building(&mut dice);
        for place in (0..150).map(|_| any_place(map.floor(), &mut dice)) {
            let found = map.nearest_wall(place).unwrap().distance;
            assert!((found - room(map.floor(), place)).abs() < 1e-3, "{seed} {place:?} {found}");
        }
    }
}

#[test]
fn a_route_between_storeys_can_be_walked_and_is_found_if_any_can() {
    let mut climbs = 0;
    for seed in seeds(4) {
        let mut dice = Dice(seed);
        let map = building(&mut dice);
        let floor = map.floor();
        for _ in 0..15 {
            let [from, to] = [0, 1].map(|_| any_place(floor, &mut dice));
            let query = any_query(&mut dice, from, to);
            let radius = query.radius.min(room(floor, from)).min(room(floor, to));
            let found = route(&map, &Query { radius, ..query });
            assert!(found.reaches || !can_walk(floor, from, to, radius), "{seed} {query:?}");
            let mut place = from;
            for point in &found.points {
                let start = place.at;
                for part in 1..=4 {
                    let walked = floor.walk(place, start.lerp(point.place.at, part as f32 / 4.0));
                    place = walked.place;
                    assert!(
                        walked.wall.is_none() && room(floor, place) > radius - 2e-3,
                        "{seed} {query:?}"
                    );
                }
                assert!(
                    floor.point(place).distance(floor.point(point.place)) < 0.1,
                    "{seed} {query:?}"
                );
            }
            let way = floor.point(to) - floor.point(from);
            assert!(!found.reaches || found.length >= way.length() - 1e-4);
            climbs += u32::from(found.reaches && way.y.abs() > 3.0);
        }
    }
    assert!(climbs > 10, "{climbs}");
}

#[test]
fn an_obstacle_blocks_only_the_storeys_that_it_spans() {
    let mut map = building(&mut Dice(0));
    let on = |height: f32, z: f32| map.floor().locate(vec3(15.0, height, z)).unwrap();
    let ways = [0.0, 4.0, 8.0].map(|height| (on(height, 9.0), on(height, 15.0)));
    let bar = [(-1.0, 12.0), (17.0, 12.0), (17.0, 13.0), (-1.0, 13.0)].map(Vec2::from);
    for (heights, open) in [([2.0, 5.0], [true, false, true]), ([-1.0, 5.0], [false, false, true])]
    {
        map.insert(0, &bar, heights);
        assert_eq!(
            ways.map(|(from, to)| route(&map, &Query::shortest(from, to, 0.2)).reaches),
            open
        );
        assert_eq!(ways.map(|(from, to)| map.is_clear(from, to, 0.2)), open);
    }
    assert!(!map.is_clear(ways[2].0, ways[1].0, 0.2));
}
