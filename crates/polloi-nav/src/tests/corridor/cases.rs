//! Floors whose answers are known.

use super::*;

/// A wall across the floor at z = 15, with doors 1 m wide at x = 5 and x = 25.
fn two_doors() -> CorridorMap {
    map_of(
        &[(0.0, 4.5), (5.5, 24.5), (25.5, 30.0)].map(|(from, to)| rectangle(from, 14.9, to, 15.1)),
    )
}

fn passes_far_door(route: &Route) -> bool {
    route.points.iter().any(|point| point.place.at.x > 24.0)
}

#[test]
fn a_crate_that_just_fills_a_doorway_closes_it_until_it_is_removed() {
    let mut map = two_doors();
    let query = between(&map, (5.0, 10.0), (5.0, 20.0), 0.0);
    let direct = route(&map, &query);
    assert_eq!((direct.length, direct.points.len()), (10.0, 2));
    insert(&mut map, 3, &rectangle(4.5, 14.9, 5.5, 15.1));
    assert!(passes_far_door(&route(&map, &query)));
    assert!(map.remove(3).affects(&direct.edges));
    assert_eq!(route(&map, &query), direct);
}

#[test]
fn an_exact_fit_passes_and_anything_wider_ends_as_near_as_it_can() {
    let map = two_doors();
    assert!(route(&map, &between(&map, (8.0, 10.0), (12.0, 20.0), 0.5)).reaches);
    let short = route(&map, &between(&map, (8.0, 10.0), (12.0, 20.0), 0.501));
    assert!(!short.reaches);
    assert!(short.points.last().unwrap().place.at.distance(Vec2::new(12.0, 14.39)) < 0.01);
}

#[test]
fn a_dear_edge_is_gone_round() {
    let map = two_doors();
    let door = map.nearest_wall(place(&map, DVec2::new(4.9, 15.0)).unwrap()).unwrap().edge;
    let query = between(&map, (5.0, 10.0), (5.0, 20.0), 0.25);
    let priced =
        |cost| map.route(&mut Search::default(), &query, |id| if id == door { cost } else { 1.0 });
    assert!(!passes_far_door(&priced(20.0)) && passes_far_door(&priced(2000.0)));
}

#[test]
fn a_route_keeps_its_side_and_its_clearance() {
    let map = map_of(&[rectangle(4.0, 5.0, 30.0, 25.0)]);
    let abreast = |from, to, side, clearance| {
        let found = route(&map, &Query { side, clearance, ..between(&map, from, to, 0.25) });
        let pairs = found.points.windows(2).map(|pair| (pair[0].place.at, pair[1].place.at));
        let (from, to) = pairs.into_iter().find(|(a, b)| (a.y < 15.0) != (b.y < 15.0)).unwrap();
        from.lerp(to, (15.0 - from.y) / (to.y - from.y)).x
    };
    let (south, north) = ((9.0, 2.0), (9.0, 28.0));
    assert!((abreast(south, north, Lane::Any, 0.0) - 3.75).abs() < 0.01);
    assert!((abreast(south, north, Lane::Any, 1.0) - 2.75).abs() < 0.01);
    assert!((abreast(south, north, Lane::Any, 9.0) - 2.0).abs() < 0.01);
    assert!((abreast(south, north, Lane::Middle, 0.0) - 2.0).abs() < 0.01);
    // One who faces +Z has +X on the left.
    assert!(abreast(south, north, Lane::Right, 0.0) < 1.3);
    assert!(abreast(north, south, Lane::Left, 0.0) < 1.3);
    assert!(abreast(south, north, Lane::Left, 0.0) > 3.0);
}

#[test]
fn a_start_inside_an_obstacle_leaves_by_the_nearest_way() {
    let mut map = map_of(&[]);
    insert(&mut map, 0, &rectangle(10.0, 10.0, 14.0, 14.0));
    let found = route(&map, &between(&map, (10.5, 12.0), (20.0, 12.0), 0.25));
    assert!(found.reaches && found.points[1].place.at.distance(Vec2::new(9.75, 12.0)) < 0.01);
    assert!(!route(&map, &between(&map, (20.0, 12.0), (12.0, 12.0), 0.25)).reaches);
}

#[test]
fn obstacles_with_no_area_or_no_end_are_survived() {
    let mut map = map_of(&[]);
    let query = between(&map, (5.0, 15.0), (25.0, 15.0), 0.5);
    map.insert(0, &[], ANY_HEIGHT);
    map.insert(0, &[Vec2::NAN, Vec2::INFINITY], ANY_HEIGHT);
    assert_eq!(route(&map, &query).length, 20.0);
    map.insert(0, &[Vec2::splat(15.0); 3], ANY_HEIGHT);
    assert!((route(&map, &query).length - 20.026).abs() < 0.005);
    map.insert(0, &[Vec2::new(15.0, -5.0), Vec2::new(15.0, 35.0)], ANY_HEIGHT);
    assert!(!route(&map, &query).reaches);
    insert(&mut map, 1, &rectangle(-1e6, -1e6, 1e6, 1e6));
    assert_eq!((map.edges().count(), route(&map, &query).points.len()), (0, 1));
    (0..2).for_each(|id| drop(map.remove(id)));
    assert_eq!(route(&map, &query).length, 20.0);
    assert_eq!(CorridorMap::new(Arc::default()).edges().count(), 0);
}

#[test]
fn a_crate_on_an_endless_ground_is_gone_round() {
    let mut map = CorridorMap::new(Arc::new(Floor::rectangle(Vec2::splat(-1e4), Vec2::splat(1e4))));
    insert(&mut map, 0, &rectangle(-1.0, -4.0, 1.0, 5.0));
    insert(&mut map, 1, &rectangle(6.0, -1.0, 7.0, 1.0));
    let found = route(&map, &between(&map, (-4.0, 0.0), (4.0, 0.0), 0.0));
    assert!((found.length - 12.0).abs() < 0.01, "{found:?}");
}

#[test]
fn thousands_of_short_walls_are_mapped() {
    let ring = |radius: f64| -> Vec<DVec2> {
        let turn = |step| f64::from(step) * std::f64::consts::TAU / 2000.0;
        (0..2000).map(|step| DVec2::from_angle(turn(step)) * radius).collect()
    };
    let map = CorridorMap::new(Arc::new(Floor::flat(&ring(20.0), &[ring(9.0)])));
    let found = route(&map, &between(&map, (-10.0, 0.0), (10.0, 0.0), 0.98));
    assert!((found.length - 31.4).abs() < 0.05, "{}", found.length);
    assert!(!route(&map, &between(&map, (-14.5, 0.0), (14.5, 0.0), 5.51)).reaches);
}
