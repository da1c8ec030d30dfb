use glam::{DVec2, dvec2, vec2, vec3};

use super::*;
use crate::Floor;

fn rectangle([left, near, right, far]: [f64; 4]) -> Vec<DVec2> {
    vec![dvec2(left, near), dvec2(right, near), dvec2(right, far), dvec2(left, far)]
}

/// A room of 40 m each way, less some rectangles.
fn room(holes: &[[f64; 4]]) -> CorridorMap {
    let holes: Vec<_> = holes.iter().copied().map(rectangle).collect();
    CorridorMap::new(Arc::new(Floor::flat(&rectangle([0.0, 0.0, 40.0, 40.0]), &holes)))
}

/// On a grid of about 2 m, which is much coarser than any door.
fn field(map: &CorridorMap, goal: Vec2, radius: f32, price: impl Fn(Place) -> f32) -> Field {
    let lattice = Lattice::new(map, [Vec2::ZERO, Vec2::splat(40.0)], radius, 400);
    let goal = map.floor().locate(vec3(goal.x, 0.0, goal.y)).unwrap();
    Field::new(map, Arc::new(lattice), (goal, 0.0), price)
}

/// Four people a square metre, in a square of 6 m, who all want to go along +Z.
fn crowd(field: &mut Field, map: &CorridorMap, corner: Vec2, velocity: Vec2, shares_goal: bool) {
    let points = (0..144).map(|at| corner + 0.5 * vec2((at % 12) as f32, (at / 12) as f32));
    let nodes = points.filter_map(|at| field.lattice.node_at(map, vec3(at.x, 0.0, at.y)));
    let passer = |node| Passer { node, radius: 0.25, velocity, direction: Vec2::Y, shares_goal };
    let passers: Vec<_> = nodes.map(passer).collect();
    field.refresh(passers.into_iter(), 1.0);
}

/// Follows a field to within 2 m of its goal, and checks that no step meets a wall.
fn follow(field: &Field, map: &CorridorMap, from: Vec2) -> Vec<Vec2> {
    let (mut place, mut path) = (map.floor().locate(vec3(from.x, 0.0, from.y)).unwrap(), vec![]);
    while place.at.distance(field.goal) > 2.0 {
        let course = field.course(map, map.floor().point(place)).unwrap();
        place = map.floor().walk(place, place.at + 0.1 * course.direction).place;
        assert!(map.wall_distance(place) > 0.2 && path.len() < 2000, "{from} at {}", place.at);
        path.push(place.at);
    }
    path
}

#[test]
fn ways_over_open_ground_are_straight_at_any_angle_to_the_grid() {
    let (map, goal) = (room(&[]), vec2(4.3, 5.1));
    let mut field = field(&map, goal, 0.25, |_| 1.0);
    crowd(&mut field, &map, vec2(1.0, 33.5), Vec2::ZERO, false);
    for degrees in (0..=60).step_by(5) {
        let way = Vec2::from_angle((degrees as f32).to_radians());
        let path = follow(&field, &map, goal + 30.0 * way);
        let stray = path.iter().map(|at| way.perp_dot(*at - goal).abs()).fold(0.0, f32::max);
        assert!(stray < 0.5 && path.len() <= 283, "{degrees}: {stray} m, {} steps", path.len());
    }
}

#[test]
fn a_door_in_a_thin_wall_is_found_wherever_it_is_and_only_by_those_who_fit() {
    for left in [10.0, 10.45, 10.9, 11.35, 11.8] {
        let map = room(&[[-1.0, 20.7, left, 20.75], [left + 0.7, 20.7, 41.0, 20.75]]);
        let (goal, start) = (vec2(30.0, 23.0), vec3(30.0, 0.0, 19.0));
        let [thin, wide] = [0.25, 0.4].map(|radius| {
            let mut field = field(&map, goal, radius, |_| 1.0);
            crowd(&mut field, &map, vec2(1.0, 33.0), Vec2::ZERO, false);
            field
        });
        let (length, shortest) = (thin.prospect(&map, start).unwrap().length, 2.0 * (29.3 - left));
        assert!((1.0..1.15).contains(&(length / shortest as f32)), "{left}: {length}");
        follow(&thin, &map, start.xz());
        assert_eq!(wide.prospect(&map, start), None);
    }
}

#[test]
fn an_obstacle_and_a_dear_region_are_walked_round() {
    let (mut map, goal, start) = (room(&[]), vec2(20.0, 35.0), vec2(20.0, 5.0));
    let is_dear = |at: Vec2| (at - vec2(19.0, 20.0)).abs().max_element() < 5.0;
    let mut dear = field(&map, goal, 0.25, |place| if is_dear(place.at) { 5.0 } else { 1.0 });
    crowd(&mut dear, &map, vec2(1.0, 33.0), Vec2::ZERO, false);
    assert!(follow(&dear, &map, start).iter().any(|at| at.x > 23.0));

    let outline = rectangle([5.0, 20.0, 25.0, 20.2]);
    map.insert(0, &outline.iter().map(|at| at.as_vec2()).collect::<Vec<_>>(), [-1.0, 1.0]);
    let mut barred = field(&map, goal, 0.25, |_| 1.0);
    crowd(&mut barred, &map, vec2(1.0, 33.0), Vec2::ZERO, false);
    assert!(follow(&barred, &map, start).iter().any(|at| at.x > 25.0));
}

#[test]
fn a_jam_and_an_oncoming_crowd_are_worth_going_round_but_a_marching_column_is_not() {
    let map = room(&[]);
    let gain = |velocity: Vec2, shares_goal: bool| {
        let mut field = field(&map, vec2(20.0, 38.0), 0.25, |_| 1.0);
        crowd(&mut field, &map, vec2(17.0, 17.0), velocity, shares_goal);
        field.prospect(&map, vec3(20.0, 0.0, 5.0)).map_or(0.0, |prospect| prospect.gain)
    };
    assert_eq!([gain(0.7 * Vec2::Y, true), gain(0.7 * Vec2::Y, false)], [0.0; 2]);
    assert!(gain(0.1 * Vec2::Y, true) > 10.0 && gain(-Vec2::Y, false) > 10.0);
}
