//! Capsules and hulls, against points on their surfaces.

use glam::{Mat3, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::{Hull, Polyhedron, Primitive, Volume};

/// Spread evenly over the unit sphere.
fn sphere(count: usize) -> impl Iterator<Item = Vec3> + Clone {
    (0..count).map(move |index| {
        let height = 1.0 - (2 * index + 1) as f32 / count as f32;
        let round = Vec2::from_angle(2.399_963 * index as f32) * (1.0 - height * height).sqrt();
        vec3(round.x, height, round.y)
    })
}

/// Each primitive in several poses, with points all over it.
fn samples() -> Vec<(Volume, Vec<Vec3>)> {
    let balls = (-20..=20).flat_map(|step| {
        sphere(300).map(move |at| at.with_y(0.3 * at.y + 0.7 * step as f32 / 20.0))
    });
    let lumps = Vec::from_iter(sphere(14).map(|at| at + Vec3::X * at.y * at.y));
    let solid = Polyhedron::around(&lumps).unwrap();
    let faces = solid.triangles().iter().flat_map(|own| {
        let [a, b, c] = own.map(|corner| solid.corners()[corner as usize]);
        (0..961).map(move |at| a.lerp(b, (at / 31) as f32 / 30.0).lerp(c, (at % 31) as f32 / 30.0))
    });
    let kinds = [
        (Primitive::Capsule(0.7), Vec::from_iter(balls)),
        (Primitive::Faceted(solid.clone()), faces.collect()),
    ];
    let mut all = Vec::new();
    for (primitive, points) in kinds {
        for (tilt, width) in [(0.0, 0.45), (0.7, 0.45), (1.3, -0.7), (90_f32.to_radians(), 0.45)] {
            let turn = Mat3::from_quat(Quat::from_rotation_y(0.5) * Quat::from_rotation_x(tilt));
            let axes = turn * Mat3::from_diagonal(vec3(width, 1.5, 0.45));
            let centre = vec3(1.0, 1.9, -2.0);
            let placed = points.iter().map(|&at| centre + axes * at).collect();
            all.push((Volume { primitive: primitive.clone(), centre, axes }, placed));
        }
    }
    all
}

#[test]
fn a_footprint_fits_what_is_between_ankle_and_crown() {
    for (volume, points) in samples() {
        let footprint = volume.footprint(0.0, 1.8).unwrap();
        let within = Vec::from_iter(points.iter().filter(|at| (0.1..=1.8).contains(&at.y)));
        for way in (0..17).map(|turn| Vec2::from_angle(0.37 * turn as f32)) {
            let reach = within.iter().map(|at| way.dot(at.xz())).fold(f32::MIN, f32::max);
            let spare = footprint.extent(Vec2::ZERO, way) - reach;
            assert!((-0.01..0.1).contains(&spare), "{spare} for {:?}", volume.axes);
        }
        let beyond = |at: &Vec3| (*at - volume.centre).abs() - volume.half_size();
        assert!(points.iter().all(|at| beyond(at).max_element() < 1e-4));
        let spread = |at: &Vec3| at.xz().distance(volume.centre.xz());
        assert!(points.iter().all(|at| spread(at) < volume.plan_radius() + 1e-4));
    }
}

#[test]
fn clearance_is_the_distance_and_lines_meet_only_what_is_nearer() {
    for (volume, points) in samples() {
        let (hull, interior) = (Hull::new(&volume).unwrap(), volume.interior().unwrap());
        assert!(hull.clearance(volume.centre).1 < -0.1);
        for at in sphere(12).map(|way| volume.centre + 2.0 * way) {
            let (normal, clearance) = hull.clearance(at);
            let nearest = points.iter().map(|own| own.distance(at)).fold(f32::MAX, f32::min);
            assert!((nearest - clearance).abs() < 0.02, "{nearest} and {clearance}");
            assert!(!interior.meets(at, at - normal * (clearance - 0.02)));
            assert!(interior.meets(at, (at - normal * clearance).lerp(volume.centre, 0.05)));
        }
    }
}

#[test]
fn a_hull_keeps_only_corners_and_no_more_than_it_may() {
    let lattice = (0..125).map(|at| vec3((at % 5) as f32, (at / 5 % 5) as f32, (at / 25) as f32));
    let cube = Polyhedron::around(&Vec::from_iter(lattice.clone().chain(lattice))).unwrap();
    assert_eq!((cube.extent(), cube.edges().len()), ((Vec3::splat(2.0), Vec3::splat(2.0)), 12));
    let ball = Polyhedron::around(&Vec::from_iter(sphere(5000))).unwrap();
    assert_eq!((ball.points().len(), ball.triangles().len()), (128, 252));
    let reach = |way: Vec3| ball.points().iter().map(|at| at.dot(way)).fold(0.0, f32::max);
    assert!(sphere(500).all(|way| reach(way) > 0.96));
    assert_eq!(Polyhedron::try_from(Vec::from(ball.clone())), Ok(ball));
}

#[test]
fn points_in_a_plane_or_on_a_line_have_no_hull() {
    let turn = Quat::from_rotation_x(0.4);
    let disc = Vec::from_iter(sphere(50).map(|at| turn * at.with_y(0.0)));
    let line = Vec::from_iter((0..9).map(|at| Vec3::splat(at as f32)));
    let broken = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO, Vec3::NAN];
    for points in [&disc[..], &line, &[Vec3::ONE; 5], &[], &broken] {
        assert_eq!(Polyhedron::around(points), None);
    }
}
