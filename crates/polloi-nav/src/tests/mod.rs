//! Heights and walls on small sets.

mod corridor;
mod floors;
mod lines;
mod random_floors;
mod sets;
mod volumes;

use glam::{DVec2, DVec3, Vec2, Vec3, vec3};

use crate::polygon::triangulate_face;
use crate::{Ground, HeightMap, Limits, Mesh, Solids, Surface, triangulate};

fn ground_of(surfaces: &[Surface]) -> Ground {
    Ground::new(surfaces, Limits::default())
}

fn rectangle(left: f64, top: f64, right: f64, bottom: f64) -> Vec<DVec2> {
    [[left, top], [right, top], [right, bottom], [left, bottom]].map(DVec2::from).into()
}

fn floor(outline: &[DVec2], holes: &[Vec<DVec2>], height: f32) -> Surface {
    let (points, triangles) = triangulate(outline, holes);
    let points = points.iter().map(|at| vec3(at.x as f32, height, at.y as f32)).collect();
    Surface::Mesh(Mesh { points, triangles })
}

fn wall_distances(ground: &Ground, at: Vec3) -> Vec<f32> {
    ground
        .walls(3.0)
        .near::<4>(at)
        .map(|(_, distance)| (distance * 100.0).round() / 100.0)
        .collect()
}

#[test]
fn a_hole_has_no_ground_and_its_edge_is_a_wall() {
    let holes = [rectangle(8.0, 8.0, 12.0, 12.0), rectangle(11.0, 11.0, 14.0, 14.0)];
    let ground = ground_of(&[floor(&rectangle(0.0, 0.0, 20.0, 20.0), &holes, 2.0)]);
    assert_eq!(ground.nearest(vec3(5.0, 0.0, 5.0)), Some(2.0));
    assert_eq!(ground.nearest(vec3(11.5, 0.0, 11.5)), None);
    assert_eq!(wall_distances(&ground, vec3(7.0, 2.0, 10.0)), [1.0]);
    assert_eq!(wall_distances(&ground, vec3(1.0, 2.0, 0.5)), [0.5, 1.0]);
    assert_eq!(wall_distances(&ground, vec3(0.0, 2.0, 10.0)), [0.0]);
    assert_eq!(ground.foothold(vec3(8.2, 2.1, 10.0)), 2.0);
}

#[test]
fn two_floors_that_meet_have_a_door_between_them() {
    let hall = floor(&rectangle(0.0, 0.0, 20.0, 20.0), &[], 0.0);
    let passage = floor(&rectangle(20.005, 9.0, 30.0, 11.0), &[], 0.1);
    let ground = ground_of(&[hall, passage]);
    assert_eq!(wall_distances(&ground, vec3(20.0, 0.0, 10.0)), [1.0, 1.0]);
    assert_eq!(wall_distances(&ground, vec3(19.5, 0.0, 5.0)), [0.5]);
}

#[test]
fn each_storey_has_its_own_height_and_walls() {
    let below = floor(&rectangle(0.0, 0.0, 30.0, 30.0), &[], 0.0);
    let ground = ground_of(&[below, floor(&rectangle(10.0, 10.0, 20.0, 20.0), &[], 3.0)]);
    assert_eq!(ground.footing(vec3(15.0, 0.1, 15.0)), Some(0.0));
    assert_eq!(ground.footing(vec3(15.0, 2.9, 15.0)), Some(3.0));
    assert_eq!(wall_distances(&ground, vec3(11.0, 0.0, 15.0)), [0.0; 0]);
    assert_eq!(wall_distances(&ground, vec3(11.0, 3.0, 15.0)), [1.0]);
}

#[test]
fn an_upright_face_is_a_wall_unless_it_is_a_low_step() {
    for (height, expected) in [(2.0, vec![1.0]), (0.2, vec![])] {
        let points = vec![vec3(10.0, 0.0, 5.0), vec3(10.0, 0.0, 15.0), vec3(10.0, height, 15.0)];
        let face = Surface::Mesh(Mesh { points, triangles: vec![[0, 1, 2]] });
        let ground = ground_of(&[floor(&rectangle(0.0, 0.0, 20.0, 20.0), &[], 0.0), face]);
        assert_eq!(wall_distances(&ground, vec3(9.0, 0.0, 10.0)), expected);
    }
}

#[test]
fn a_height_map_agrees_with_its_own_triangles() {
    let heights = (0..20).map(|index| (index * 7 % 5) as f32 * 0.3).collect();
    let map =
        HeightMap { corner: Vec2::new(-4.0, 1.0), cell: Vec2::new(2.0, 3.0), columns: 5, heights };
    let map = Surface::HeightMap(map);
    let (mesh, map) = (ground_of(&[Surface::Mesh(map.to_mesh())]), ground_of(&[map]));
    for index in 0..100 {
        let at = vec3((index % 10) as f32 * 0.83 - 3.9, 0.0, (index / 10) as f32 * 0.97 + 1.1);
        assert!((map.nearest(at).unwrap() - mesh.nearest(at).unwrap()).abs() < 1e-5);
    }
    assert_eq!(map.nearest(vec3(4.1, 0.0, 2.0)), None);
    assert_eq!(wall_distances(&map, vec3(3.5, 0.6, 5.5)), [0.5]);
}

#[test]
fn a_concave_face_keeps_its_area() {
    let corners = [[4, 0], [4, 1], [1, 1], [1, 4], [0, 4], [0, 0]];
    let corners = corners.map(|[x, z]| DVec3::new(x.into(), 0.0, z.into()));
    let area =
        |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]).length();
    assert_eq!(triangulate_face(&corners).into_iter().map(area).sum::<f64>() / 2.0, 7.0);
}

#[test]
fn a_height_maps_cliff_is_a_wall_and_not_ground() {
    let heights = (0..121).map(|index| if index % 11 > 5 { 6.0 } else { 0.0 }).collect();
    let map =
        Surface::HeightMap(HeightMap { corner: Vec2::ZERO, cell: Vec2::ONE, columns: 11, heights });
    let ground = ground_of(std::slice::from_ref(&map));
    assert_eq!(ground.nearest(vec3(5.5, 3.0, 5.2)), None);
    assert_eq!(wall_distances(&ground, vec3(4.0, 0.0, 5.5)), [1.0]);
    assert_eq!(wall_distances(&ground, vec3(6.5, 6.0, 5.5)), [0.5]);
    assert_eq!(ground.foothold(vec3(5.8, 6.0, 5.5)), 6.0);

    let ledge = ground_of(&[map, floor(&rectangle(-5.0, 0.0, 10.0, 10.0), &[], 3.0)]);
    assert_eq!(wall_distances(&ledge, vec3(4.0, 3.0, 5.0)), [1.56], "a step up the cliff");
}

#[test]
fn a_foot_finds_a_continuous_height_among_a_maps_steep_triangles() {
    let heights = (0..400).map(|index| (index * index * 7 % 23) as f32 * 0.05).collect();
    let map = HeightMap { corner: Vec2::ZERO, cell: Vec2::new(0.4, 0.5), columns: 20, heights };
    let map = Surface::HeightMap(map);
    let (mesh, map) = (ground_of(&[Surface::Mesh(map.to_mesh())]), ground_of(&[map]));
    let path = (0..6000).map(|at| vec3(0.5 + at as f32 * 1e-3, 0.5, 0.7 + at as f32 * 1.1e-3));
    assert!(path.clone().any(|at| map.nearest(at).is_none()));
    assert!(path.clone().all(|at| (map.foothold(at) - mesh.foothold(at)).abs() < 0.05));
    let heights: Vec<f32> = path.map(|at| map.foothold(at)).collect();
    let jump = heights.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max);
    assert!(jump < 0.04, "{jump}");
}

#[test]
fn seams_between_tiles_are_ground_and_a_wider_gap_is_not() {
    let tiles = |gap: f64, stagger: f64| {
        let outlines = [
            rectangle(-9.0, -9.0, 0.0, 0.0),
            rectangle(gap, -9.0, 9.0, 0.0),
            rectangle(-9.0, gap, stagger, 9.0),
            rectangle(stagger + gap, gap, 9.0, 9.0),
        ];
        let mut floors = outlines.map(|outline| floor(&outline, &[], 4.0)).to_vec();
        floors.push(floor(&rectangle(-9.0, -9.0, 9.0, 9.0), &[], 0.0));
        ground_of(&floors)
    };
    for (gap, stagger) in [(0.002, 0.0), (0.01, 0.0), (0.02, 0.0), (0.02, 1.04)] {
        let (ground, middle) = (tiles(gap, stagger), gap as f32 / 2.0);
        for along in (-800..800).map(|at| at as f32 * 0.01) {
            assert_eq!(ground.footing(vec3(along, 4.0, middle)), Some(4.0), "{gap} {along}");
            assert_eq!(ground.footing(vec3(middle, 4.0, along)), Some(4.0), "{gap} {along}");
        }
        assert_eq!(wall_distances(&ground, vec3(0.5, 4.0, 0.5)), [0.0; 0]);
    }
    assert_eq!(tiles(0.05, 0.0).footing(vec3(0.01, 4.0, 3.0)), Some(0.0));
}

#[test]
fn a_box_on_a_floor_is_solid_and_a_room_or_a_bridge_is_not() {
    let [top, bottom, sides @ ..] =
        [[2, 3, 7, 6], [0, 1, 5, 4], [0, 1, 3, 2], [4, 5, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let encloses = |quads: &[[u32; 4]], lift: f32, on_a_floor: bool| {
        let corner = |at: u32| vec3((at & 1) as f32, (at >> 1 & 1) as f32, (at >> 2) as f32);
        let points = (0..8).map(|at| corner(at) * 4.0 + Vec3::Y * lift).collect();
        let triangles = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        let mut set = vec![Surface::Mesh(Mesh { points, triangles })];
        set.extend(on_a_floor.then(|| floor(&rectangle(-9.0, -9.0, 9.0, 9.0), &[], 0.0)));
        Solids::new(&set).enclose(&ground_of(&set), vec3(2.0, 0.0, 2.0))
    };
    let whole = [&[top, bottom], &sides[..]].concat();
    assert!(encloses(&whole, 0.0, true) && encloses(&whole, -1.0, true));
    assert!(encloses(&[&[top], &sides[..]].concat(), 0.0, true), "with no bottom");
    assert!(!encloses(&whole[..5], 0.0, true), "with a side open");
    assert!(!encloses(&whole, 2.5, true), "overhead");
    assert!(!encloses(&whole, 0.0, false), "a room");
}
