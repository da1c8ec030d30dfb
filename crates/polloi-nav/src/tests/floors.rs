//! The floors of sets as they are modelled.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::sets::{Set, area, checked, joins, reached};
use super::{floor, rectangle};
use crate::{Floor, Ground, HeightMap, Limits, Surface, Unwalkable};

fn yard() -> Set {
    Set::default().ramp([-10.0, 0.0, -10.0], [10.0, 0.0, 10.0]).clone()
}

/// Where a straight walk ends.
fn walked(ground: &Ground, from: [f32; 3], to: [f32; 2]) -> Vec3 {
    let floor = ground.floor();
    floor.point(floor.walk(floor.locate(from.into()).unwrap(), to.into()).place)
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.distance(expected.into()) < 5e-3, "{found}");
}

fn corners(floor: &Floor) -> Vec<[f32; 2]> {
    let mut corners: Vec<_> = floor.points.iter().map(|at| at.xz().to_array()).collect();
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    corners
}

#[test]
fn a_polygon_keeps_its_corners_in_either_winding_and_loses_repeated_and_collinear_points() {
    let outline =
        [[0., 0.], [4., 0.], [4., 0.], [9., 0.], [9., 7.], [4.5, 1.25], [0., 7.], [0., 3.]];
    let mut outline = outline.map(DVec2::from);
    for _ in 0..2 {
        let floor = Floor::flat(&outline, &[]);
        assert_eq!(corners(&floor), [[0., 0.], [0., 7.], [4.5, 1.25], [9., 0.], [9., 7.]]);
        outline.reverse();
    }
}

#[test]
fn holes_that_touch_leave_no_way_between_and_a_thin_one_is_a_wall() {
    let holes =
        [rectangle(0., 4., 5., 5.), rectangle(5., 5., 10., 6.), rectangle(2., 1., 2.01, 3.)];
    let ground = checked(&[floor(&rectangle(0., 0., 10., 10.), &holes, 0.0)], Limits::default());
    assert!(!joins(&ground, [1.0, 0.0, 1.0], [1.0, 0.0, 9.0]));
    assert_near(walked(&ground, [1.0, 0.0, 2.0], [9.0, 2.0]), [2.0, 0.0, 2.0]);
}

#[test]
fn polygons_that_touch_or_overlap_are_one_floor() {
    let outlines =
        [rectangle(0., 0., 4., 4.), rectangle(4., 1., 8., 2.), rectangle(7., 0., 9., 2.)];
    let ground = checked(&outlines.map(|own| floor(&own, &[], 0.0)), Limits::default());
    let expected = [[0, 0], [0, 4], [4, 0], [4, 1], [4, 2], [4, 4], [7, 0], [7, 1], [9, 0], [9, 2]];
    assert_eq!(corners(ground.floor()), expected.map(|own| own.map(|at| at as f32)));
}

#[test]
fn a_walk_may_run_along_a_wall_and_graze_a_corner() {
    let floor = Floor::flat(
        &rectangle(0., 0., 9., 9.),
        &[rectangle(2., 2., 4., 4.), rectangle(5., 4., 7., 6.)],
    );
    let gets = |from: Vec2, to| {
        floor.walk(floor.locate(vec3(from.x, 0.0, from.y)).unwrap(), to).wall.is_none()
    };
    for (one, other) in [((1., 4.), (8., 4.)), ((2., 2.), (4., 2.)), ((1., 3.), (3., 1.))] {
        assert!(gets(one.into(), other.into()) && gets(other.into(), one.into()));
    }
    assert!(!gets(vec2(1.0, 1.0), vec2(4.5, 4.5)) && !gets(vec2(2.0, 2.0), vec2(4.0, 4.0)));
    assert_eq!(floor.nearest(vec3(2.5, 1.0, 3.0)).unwrap().at, vec2(2.0, 3.0));
}

#[test]
fn a_wall_of_one_quad_parts_a_floor_whether_it_stands_on_it_or_pierces_it() {
    for (foot, top, parts) in
        [(0., 2., true), (-1., 0.5, true), (1., 1.1, true), (0., 0.3, false), (1.8, 3., false)]
    {
        let ground = yard().wall([-11.0, foot, -12.0], [11.0, top, 10.0]).ground();
        assert_eq!(joins(&ground, [-5.0, 0.0, 5.0], [5.0, 0.0, -5.0]), !parts, "{foot} {top}");
    }
}

#[test]
fn a_wall_that_stands_on_a_seam_parts_the_floor() {
    for gap in [0.0, 1e-5, 0.003, 0.015] {
        let mut set = Set::default();
        set.ramp([0.0, 0.0, 0.0], [4.0, 0.0, 4.0]).ramp([4.0 + gap, 0.0, 1.0], [8.0, 0.0, 5.0]);
        assert!(joins(&set.ground(), [1.0, 0.0, 2.0], [7.0, 0.0, 2.0]));
        set.wall([4.0 + gap / 2.0, 0.0, 0.0], [4.0 + gap / 2.0, 2.0, 5.0]);
        assert!(!joins(&set.ground(), [1.0, 0.0, 2.0], [7.0, 0.0, 2.0]), "{gap}");
    }
}

#[test]
fn a_box_has_four_corners_and_no_floor_inside() {
    for height in [1.0, 3.0] {
        let mut set = yard();
        set.0.extend(
            Set::default().block([-1., 0., -2.], [1., height, 2.]).turned(0.4, Vec3::ZERO).0,
        );
        let ground = set.ground();
        let (floor, around) = (ground.floor(), reached(ground.floor(), [9.0, 0.0, 9.0]));
        assert!((area(floor, around.iter().copied()) - 392.0).abs() < 0.02);
        assert_eq!(floor.points.len(), 12);
        assert_near(floor.point(floor.locate(Vec3::ZERO).unwrap()), [0.0, height, 0.0]);
    }
}

#[test]
fn a_ramp_is_joined_at_its_foot_and_passed_under_where_there_is_headroom() {
    let ground = yard().ramp([0.0, 0.0, -1.0], [8.0, 4.0, 1.0]).ground();
    assert_near(walked(&ground, [-5.0, 0.0, 0.0], [9.0, 0.0]), [8.0, 4.0, 0.0]);
    assert_near(walked(&ground, [9.0, 0.0, 0.0], [-5.0, 0.0]), [3.4, 0.0, 0.0]);
    assert_near(walked(&ground, [0.6, 0.0, 5.0], [0.6, 0.0]), [0.6, 0.3, 0.0]);
    assert_near(walked(&ground, [0.8, 0.0, 5.0], [0.8, 0.0]), [0.8, 0.0, 1.0]);
    assert_near(walked(&ground, [3.5, 0.0, 5.0], [3.5, -5.0]), [3.5, 0.0, -5.0]);
    let walls = ground.walls(2.0);
    assert!(walls.near::<4>(vec3(3.6, 1.8, 0.0)).all(|(towards, _)| towards.x.abs() < 1e-3));
}

#[test]
fn stairs_are_climbed_however_they_are_modelled() {
    let treads: [fn(&mut Set, f32, f32); 5] = [
        |set, x, y| _ = set.ramp([x, y, -1.0], [x + 0.28, y, 1.0]),
        |set, x, y| _ = set.ramp([x, y, -1.0], [x + 0.27, y, 1.0]),
        |set, x, y| {
            _ = set.ramp([x, y, -1.], [x + 0.28, y, 1.]).wall([x, y - 0.18, -1.], [x, y, 1.])
        },
        |set, x, y| _ = set.block([x - 0.03, y - 0.05, -1.0], [x + 0.28, y, 1.0]),
        |set, x, y| _ = set.block([x, 0.0, -1.0], [x + 0.28, y, 1.0]),
    ];
    for (tread, angle) in treads.into_iter().flat_map(|tread| [(tread, 0.0), (tread, 0.7)]) {
        let mut set = yard();
        (0..16).for_each(|own| tread(&mut set, 0.28 * own as f32, 0.18 * (own + 1) as f32));
        set.block([4.48, 2.86, -3.0], [9.0, 3.06, 3.0]);
        let turned = |x: f32, y: f32, z: f32| glam::Quat::from_rotation_y(angle) * vec3(x, y, z);
        let ground = set.turned(angle, Vec3::ZERO).ground();
        let walls = ground.walls(0.4);
        for x in (0..40).map(|index| 0.125 + 0.14 * index as f32) {
            let expected = turned(x, (0.18 * ((x + 0.03) / 0.28).ceil()).min(3.06), 0.5);
            let end = walked(&ground, turned(-2.0, 0.0, 0.5).into(), expected.xz().into());
            assert!(end.xz() == expected.xz() && (end.y - expected.y).abs() < 0.19, "{end}");
            assert!((ground.step_to(end - Vec3::Y * 0.5, 0.5).unwrap() - end.y).abs() < 1e-3);
            assert_eq!(walls.near::<1>(end).count(), 0, "{end}");
            assert!(ground.steps().are_stairs(end) || x > 4.5, "{end}");
        }
        assert!(!ground.steps().are_near(turned(4.0, 0.0, 0.0)));
        assert!(joins(&ground, turned(7.0, 0.0, 0.0).into(), turned(7.0, 3.06, 0.0).into()));
    }
}

#[test]
fn a_spiral_ramp_of_three_turns_has_a_floor_on_each() {
    for inner in [0.0, 1.0] {
        let on = |index: u32, radius: f32| {
            let at = Vec2::from_angle((index % 24) as f32 * std::f32::consts::TAU / 24.0) * radius;
            vec3(at.x, index as f32 * 0.125, at.y)
        };
        let mut set = yard();
        for own in 0..72 {
            let tread = [on(own, inner), on(own, 4.0), on(own + 1, 4.0), on(own + 1, inner)];
            set.quad(if inner > 0.0 { tread } else { tread.map(|at| at.with_y(tread[0].y)) });
        }
        let ground = set.ground();
        let floor = ground.floor();
        let mut place = floor.locate(vec3(3.0, 0.0, -0.5)).unwrap();
        for own in 0..71 {
            let next = on(own, 3.0).lerp(on(own + 1, 3.0), 0.4);
            place = floor.walk(place, next.xz()).place;
            assert!(floor.point(place).distance(next) < 0.1, "{next}");
            assert_eq!(floor.locate(next).map(|found| found.face), Some(place.face));
        }
    }
}

#[test]
fn headroom_is_measured_from_the_top_of_a_slab() {
    for (headroom, passes) in [(1.7, false), (1.6, true)] {
        let mut set = Set::default();
        set.block([0.0, -0.2, 0.0], [9.0, 0.0, 2.0]).block([4.0, 1.6, -1.0], [5.0, 2.0, 3.0]);
        let ground = checked(&[set.surface()], Limits { headroom, ..Limits::default() });
        assert_eq!(joins(&ground, [1.0, 0.0, 1.0], [8.0, 0.0, 1.0]), passes);
    }
}

#[test]
fn a_kerb_with_a_bevel_is_a_step_until_it_is_too_high() {
    for (rise, passes) in [(0.3, true), (0.5, false)] {
        let mut set = Set::default();
        set.ramp([0.0, 0.0, 0.0], [4.0, 0.0, 4.0]).ramp([4.0, 0.0, 0.0], [4.1, rise, 4.0]);
        let ground = set.ramp([4.1, rise, 0.0], [8.0, rise, 4.0]).ground();
        assert_eq!(joins(&ground, [1.0, 0.0, 1.0], [7.0, rise, 1.0]), passes);
    }
}

#[test]
fn a_bridge_crosses_a_height_maps_gorge() {
    let height =
        |index: u32| if (9..12).contains(&(index % 21)) { -6.0 } else { 0.1 * (index / 21) as f32 };
    let map = HeightMap {
        corner: Vec2::ZERO,
        cell: Vec2::ONE,
        columns: 21,
        heights: (0..441).map(height).collect(),
    };
    let mut surfaces = vec![Surface::HeightMap(map)];
    let (near, far) = ([2.0, 1.0, 10.0], [18.0, 1.0, 10.0]);
    let ground = checked(&surfaces, Limits::default());
    assert!(!joins(&ground, near, far) && ground.floor().faces.len() == 6);
    surfaces.push(Set::default().block([7.0, 0.5, 9.0], [13.0, 1.1, 11.0]).surface());
    let ground = checked(&surfaces, Limits::default());
    assert_near(walked(&ground, near, [18.0, 10.0]), far);
    assert_near(walked(&ground, [10.0, -6.0, 1.0], [10.0, 19.0]), [10.0, -6.0, 19.0]);
}

#[test]
fn a_set_with_nothing_walkable_says_why() {
    let steep = Set::default().ramp([0.0, 0.0, 0.0], [2.0, 6.0, 2.0]).ground();
    assert_eq!(steep.unwalkable(), Some(Unwalkable::Slope(3.0)));
    let mut tent = Set::default();
    tent.ramp([0.0, 0.0, 0.0], [0.6, 0.0, 2.0]);
    tent.ramp([-0.3, 0.0, 0.0], [0.3, 1.5, 2.0]).ramp([0.3, 1.5, 0.0], [0.9, 0.0, 2.0]);
    assert_eq!(tent.ground().unwalkable(), Some(Unwalkable::Headroom));
    assert_eq!(Set(vec![[Vec3::ZERO; 3]]).ground().unwalkable(), Some(Unwalkable::Area));
    assert_eq!(yard().ground().unwalkable(), None);
}
