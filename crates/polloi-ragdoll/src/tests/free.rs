//! Free bodies.

use super::*;
use crate::Velocity;

fn ball(scenery: Scenery, at: Vec3, linear: Vec3) -> World {
    let mut world = World::new(scenery);
    let build = Build::free(Solid::sphere(0.11), 0.43, 0.7, 0.6);
    world.add(SHAPE, build, &[Place::at(at)], &[Velocity { linear, angular: Vec3::ZERO }]);
    world
}

fn path(world: &mut World, ticks: usize) -> Vec<Vec3> {
    let next = |_| {
        world.step(TICK, &[]);
        world.body(SHAPE).unwrap().pose()[0].position
    };
    (0..ticks).map(next).collect()
}

#[test]
fn a_ball_bounces_to_the_square_of_its_bounce_and_then_sleeps() {
    for scenery in [floor(), Scenery::new(None, tiles(|_, _| 0.0))] {
        let mut world = ball(scenery, vec3(0.1, 2.11, 0.2), Vec3::ZERO);
        let peak = path(&mut world, 360)[45..90].iter().map(|at| at.y).fold(0.0, f32::max) - 0.11;
        assert!((peak - 2.0 * 0.49).abs() < 0.06, "{peak}");
        assert!(world.bodies()[0].is_asleep());
    }
}

#[test]
fn a_ball_that_slides_comes_to_roll_at_five_sevenths_of_its_speed() {
    for scenery in [floor(), Scenery::new(None, tiles(|_, _| 0.0))] {
        let mut world = ball(scenery, vec3(-8.0, 0.11, 0.2), Vec3::X * 7.0);
        let highest = path(&mut world, 60).iter().map(|at| at.y).fold(0.0, f32::max);
        let Velocity { linear, angular } = world.bodies()[0].velocities()[0];
        assert!(highest < 0.12, "it hops to {highest}");
        assert!((4.5..5.0).contains(&linear.x), "{linear}");
        assert!((angular.z * 0.11 + linear.x).abs() < 0.1, "{angular}");
    }
}

#[test]
fn a_ball_rolls_down_a_slope_and_stops_on_the_level() {
    let slope = Scenery::new(None, tiles(|x, _| (-x - 7.0).max(0.0) * 0.1));
    let mut world = ball(slope, vec3(-9.0, 0.32, 0.2), Vec3::ZERO);
    let end = path(&mut world, 720)[719];
    assert!((-6.0..3.0).contains(&end.x) && world.bodies()[0].is_asleep(), "{end}");
}

#[test]
fn a_fast_ball_comes_back_off_a_thin_wall() {
    let wall = [vec3(-9.0, 0.0, 5.0), vec3(9.0, 0.0, 5.0), vec3(0.0, 30.0, 5.0)];
    let mut world = ball(Scenery::new(Some(0.0), [wall]), Vec3::Y * 2.0, Vec3::Z * 90.0);
    let path = path(&mut world, 12);
    assert!(path.iter().all(|at| at.z < 5.0) && path[11].z < 0.0, "{path:?}");
}

#[test]
fn one_who_walks_into_a_sleeping_ball_kicks_it() {
    let mut world = ball(floor(), Vec3::Y * 0.11, Vec3::ZERO);
    path(&mut world, 40);
    assert!(world.bodies()[0].is_asleep());
    let shin = Solid::capsule([Vec3::ZERO, Vec3::Y * 0.4], 0.05);
    let walk = |tick| Mover { id: DOLL, ..passing(&shin, Vec3::NEG_Z, Vec3::Z * 2.0, tick) };
    run(&mut world, 40, |tick| vec![walk(tick)]);
    assert!(world.bodies()[0].velocities()[0].linear.z > 2.0);
}

#[test]
fn a_thin_blade_comes_to_rest_on_a_shape_or_on_triangles() {
    let corners = [(0.0, 0.04, 0.0), (0.0, -0.04, 0.0), (0.01, 0.0, 0.8), (-0.01, 0.0, 0.8)];
    let blade = Build::free(Solid::hull(&corners.map(Vec3::from)).unwrap(), 2.0, 0.2, 0.6);
    let table = passing(&Solid::cuboid(vec3(4.0, 0.15, 4.0)), Vec3::Y * 0.15, Vec3::ZERO, 0);
    let sets = [(floor(), vec![table]), (Scenery::new(None, tiles(|_, _| 0.3)), Vec::new())];
    for (scenery, movers) in sets {
        for tilt in [0.2, 0.7, 1.3, 2.5] {
            let (mut world, id) = (World::new(scenery.clone()), Id::Shape(1));
            let rotation = Quat::from_scaled_axis(vec3(tilt, 0.4, tilt - 1.0));
            world.add(id, blade.clone(), &[Place { position: Vec3::Y * 1.2, rotation }], &[]);
            run(&mut world, 330, |_| movers.clone());
            let body = world.body(id).unwrap();
            let lowest = blade.parts[0].solid.lowest(body.pose()[0]);
            assert!(body.is_asleep() && (lowest - 0.3).abs() < 0.01, "{tilt}: {lowest}");
        }
    }
}
