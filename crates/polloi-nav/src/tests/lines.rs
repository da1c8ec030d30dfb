//! Nearest points and lines of sight, against searches of everything.

use glam::{DVec3, Mat3, Quat, Vec3, Vec3Swizzles, dvec3, vec3};

use super::{floor, ground_of, rectangle};
use crate::{Line, Mesh, Primitive, Probe, Screens, Surface, Volume, smooth};

/// Points spread evenly through a box about the origin, by Roberts's sequence.
fn spread(count: u32, half: Vec3) -> impl Iterator<Item = Vec3> {
    let step = dvec3(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902);
    (1..=count).map(move |index| ((step * f64::from(index)).fract() * 2.0 - 1.0).as_vec3() * half)
}

fn from_above(at: Vec3) -> Probe {
    Probe { at, height: 0.0, weight: 0.0 }
}

#[test]
fn the_nearest_point_of_a_tangle_is_that_of_a_full_search() {
    let points: Vec<DVec3> = spread(14, vec3(30.0, 6.0, 30.0)).map(|at| at.as_dvec3()).collect();
    let points = smooth(&points);
    let fine = points
        .windows(2)
        .flat_map(|ends| (0..=40).map(|at| ends[0].lerp(ends[1], at as f32 / 40.0)));
    let (fine, line): (Vec<_>, _) = (fine.collect(), Line::new(points));
    for at in spread(400, vec3(45.0, 8.0, 45.0)) {
        for probe in [from_above(at), Probe { at, height: 1.75, weight: 1.0 }] {
            let axes = vec3(1.0, probe.weight, 1.0);
            let distance = |point: Vec3| ((probe.level_with(point.y) - point) * axes).length();
            let least = fine.iter().map(|&point| distance(point)).fold(f32::MAX, f32::min);
            let found = distance(line.nearest(probe).at);
            assert!((found - least).abs() < 0.03, "{probe:?}: {found} and {least}");
        }
    }
}

#[test]
fn the_tangent_has_no_jump_inside_a_bend_or_over_a_seam() {
    let square = [(8.0, 0.0), (0.0, 8.0), (-8.0, 0.0), (0.0, -8.0), (8.0, 0.0)];
    let line = Line::new(smooth(&square.map(|(x, z)| dvec3(x, 0.0, z))));
    for radius in [6.7, 7.5, 12.0] {
        let tangent = |step: i32| {
            let station = line
                .nearest(from_above(Quat::from_rotation_y(step as f32 * 2e-4) * Vec3::X * radius));
            assert_eq!(station.beyond, 0.0);
            station.tangent
        };
        let jump = (-50..31_500).map(|step| tangent(step).distance(tangent(step + 1)));
        let jump = jump.fold(0.0, f32::max);
        assert!(jump < 2e-3, "{jump} at a radius of {radius}");
    }
}

#[test]
fn an_open_line_says_how_far_past_its_ends_a_point_is() {
    let line = Line::new(smooth(&[DVec3::ZERO, DVec3::Z * 10.0]));
    let beyond = |z| line.nearest(from_above(vec3(1.0, 0.0, z))).beyond;
    assert_eq!([-2.0, 0.0, 7.0, 10.0, 13.0].map(beyond), [-2.0, 0.0, 0.0, 0.0, 3.0]);
    assert!(line.at(0.25).at.abs_diff_eq(Vec3::Z * 2.5, 1e-5));
    let point = Line::new(vec![Vec3::ONE]).nearest(from_above(Vec3::ZERO));
    assert_eq!((point.at, point.tangent), (Vec3::ONE, Vec3::ZERO));
}

#[test]
fn the_index_of_screens_misses_none() {
    let hole = |at: Vec3| {
        let at = at.xz().as_dvec2();
        rectangle(at.x, at.y, at.x + 1.5, at.y + 0.7)
    };
    let holes: Vec<_> = spread(60, Vec3::splat(35.0)).map(hole).collect();
    let ground = ground_of(&[floor(&rectangle(-40.0, -40.0, 40.0, 40.0), &holes, 0.0)]);
    let (screens, mut hidden) = (Screens::new(&ground), 0);
    for (from, reach) in
        spread(3000, Vec3::splat(44.0)).zip(spread(3500, Vec3::splat(25.0)).skip(500))
    {
        let from = from.with_y(1.6);
        for to in
            [reach.yxx(), reach.with_x(0.0), reach.with_z(0.0)].map(|to| from + to.with_y(0.0))
        {
            assert_eq!(screens.hide(from, to), screens.hide_without_index(from, to), "{from} {to}");
            hidden += usize::from(screens.hide(from, to));
        }
    }
    assert!((2000..7000).contains(&hidden), "{hidden}");
}

#[test]
fn a_block_hides_only_if_it_reaches_the_eyes() {
    let hides = |height: f32, eyes: f32| {
        let corner =
            |at: u32| vec3((at & 1) as f32, (at >> 2) as f32 * height, (at >> 1 & 1) as f32);
        let quads = [[0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6], [4, 5, 7, 6]];
        let triangles = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        let block = Surface::Mesh(Mesh { points: (0..8).map(corner).collect(), triangles });
        let ground = ground_of(&[floor(&rectangle(-9.0, -9.0, 9.0, 9.0), &[], 0.0), block]);
        Screens::new(&ground).hide(vec3(-3.0, eyes, 0.5), vec3(3.0, eyes, 0.5))
    };
    assert_eq!([hides(0.9, 1.6), hides(2.0, 1.6), hides(0.9, 0.5)], [false, true, true]);
}

#[test]
fn a_line_meets_a_volume_where_some_point_of_it_is_inside() {
    let turn = Mat3::from_quat(Quat::from_rotation_y(0.5) * Quat::from_rotation_x(0.9));
    let axes = turn * Mat3::from_diagonal(vec3(2.0, 0.5, 1.0));
    for primitive in [Primitive::Cube, Primitive::Ball] {
        let interior =
            Volume { primitive: primitive.clone(), centre: Vec3::X, axes }.interior().unwrap();
        let mut met = 0;
        for (from, to) in
            spread(300, Vec3::splat(3.0)).zip(spread(900, Vec3::splat(3.0)).step_by(3))
        {
            let depth = |step: i32| {
                let local = axes.inverse() * (from.lerp(to, step as f32 / 500.0) - Vec3::X);
                if primitive == Primitive::Cube {
                    local.abs().max_element()
                } else {
                    local.length()
                }
            };
            let least = (0..=500).map(depth).fold(f32::MAX, f32::min);
            assert!((least - 1.0).abs() < 0.02 || interior.meets(from, to) == (least < 1.0));
            met += usize::from(least < 1.0);
        }
        assert!((20..280).contains(&met));
    }
}
