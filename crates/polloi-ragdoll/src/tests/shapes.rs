//! Dolls against keyed shapes.

use std::f32::consts::FRAC_PI_2;

use super::*;

/// Three who stand in the way of a bar 9 m long, which makes a quarter turn in some frames at 24 a
/// second, and comes round again on those who lie.
fn swept(scenery: Scenery, height: f32, frames: f32) {
    let mut world = World::new(scenery);
    for (agent, x) in [1.5, 2.8, 4.2].into_iter().enumerate() {
        add_human(&mut world, Id::Agent(agent as u32), vec3(x, 0.0, -0.6), 0.6);
    }
    let bar = |tick: usize| {
        let places = [tick, tick + 1].map(|tick| Place {
            position: Vec3::Y * height,
            rotation: Quat::from_rotation_y(FRAC_PI_2 * tick as f32 * TICK * 24.0 / frames),
        });
        vec![Mover::new(SHAPE, 0, Solid::cuboid(vec3(4.5, 0.15, 0.15)), places)]
    };
    let worst = run(&mut world, 220, bar);
    worst.check();
}

#[test]
fn a_turning_bar_at_any_height_and_speed_puts_no_limb_in_the_floor() {
    for (height, frames) in [(1.0, 32.0), (0.5, 16.0), (0.3, 32.0), (0.3, 8.0), (0.15, 3.0)] {
        swept(floor(), height, frames);
    }
}

#[test]
fn a_low_bar_puts_no_limb_through_triangles() {
    let far = [vec3(-300.0, 0.0, -300.0), vec3(0.0, 0.0, 400.0), vec3(300.0, 0.0, -300.0)];
    swept(Scenery::new(None, [far]), 0.3, 12.0);
}

#[test]
fn a_press_does_not_drive_a_lying_doll_into_the_ground() {
    for scenery in [floor(), Scenery::new(None, tiles(|_, _| 0.0))] {
        let mut world = World::new(scenery);
        add_human(&mut world, DOLL, Vec3::ZERO, 0.3).push(1, Vec3::Z * 100.0);
        let press = Solid::cuboid(vec3(3.0, 0.5, 3.0));
        run(&mut world, 120, |tick| vec![passing(&press, Vec3::Y * 3.0, Vec3::Y * -1.5, tick)])
            .check();
    }
}

#[test]
fn every_kind_of_shape_strikes_with_its_true_speed() {
    let wedge = [vec3(-1.0, -0.5, 0.3), vec3(1.0, -0.5, 0.3), vec3(0.0, 1.0, 0.3), Vec3::NEG_Z];
    let solids = [
        Solid::cuboid(Vec3::splat(0.3)),
        Solid::sphere(0.3),
        Solid::capsule([Vec3::NEG_X, Vec3::X], 0.3),
        Solid::hull(&wedge).unwrap(),
    ];
    for solid in solids {
        let mut world = World::new(floor());
        add_human(&mut world, DOLL, Vec3::ZERO, 1.0);
        let shape = |tick| [passing(&solid, vec3(0.0, 1.25, -0.8), Vec3::Z * 8.0, tick)];
        let strikes: Vec<_> = (0..12).flat_map(|at| world.step(TICK, &shape(at)).strikes).collect();
        let first = strikes.iter().find(|strike| strike.struck == DOLL).unwrap();
        assert!(
            first.by == SHAPE && first.part < 2 && (first.speed - 8.0).abs() < 0.5,
            "{first:?}"
        );
        assert!(doll(&world).velocities()[1].linear.z > 5.0);
    }
}

#[test]
fn a_thin_shape_passes_through_nobody_however_fast() {
    let rod = Solid::capsule([Vec3::NEG_X, Vec3::X], 0.02);
    for speed in [15.0, 60.0, 200.0] {
        let mut world = World::new(floor());
        add_human(&mut world, DOLL, Vec3::ZERO, 1.0);
        let shape = |tick| passing(&rod, vec3(0.0, 1.2, -0.9), Vec3::Z * speed, tick);
        let chest = doll(&world).movers(0.0).nth(1).unwrap();
        let foreseen = (0..6).find_map(|tick| shape(tick).strikes(&chest, TICK)).unwrap();
        assert!((foreseen.speed / speed - 1.0).abs() < 0.05, "{foreseen:?}");
        run(&mut world, 12, |tick| vec![shape(tick)]).check();
        assert!(doll(&world).pose()[1].position.z > 1.0, "{speed} m/s");
    }
}

#[test]
fn a_shape_that_swells_throws_a_doll_as_fast_as_it_grows() {
    let mut world = World::new(floor());
    add_human(&mut world, DOLL, Vec3::ZERO, 1.0);
    run(&mut world, 20, |tick| {
        let scales = [tick, tick + 1].map(|tick| Vec3::splat(8.0 * TICK * tick as f32));
        let places = [Place::at(vec3(0.0, 1.0, -1.5)); 2];
        vec![Mover { scales, ..Mover::new(SHAPE, 0, Solid::sphere(1.0), places) }]
    })
    .check();
    let speed = doll(&world).velocities()[0].linear.z;
    assert!((6.0..11.0).contains(&speed), "{speed}");
}

#[test]
fn a_shape_scaled_to_nothing_is_ignored() {
    let after = |scale: Option<Vec3>| {
        let mut world = World::new(floor());
        add_human(&mut world, DOLL, Vec3::ZERO, 1.0);
        let shape = |tick| passing(&Solid::cuboid(Vec3::ONE), Vec3::Z * -2.0, Vec3::Z * 9.0, tick);
        let scaled = |tick| scale.map(|scale| Mover { scales: [scale; 2], ..shape(tick) });
        run(&mut world, 15, |tick| scaled(tick).into_iter().collect());
        world.save()
    };
    for nothing in [Vec3::ZERO, vec3(1.0, 0.0, 1.0), Vec3::NAN] {
        assert!(after(Some(nothing)) == after(None));
    }
    assert!(after(Some(vec3(1.0, 2.0, -1.0))) != after(None));
}

#[test]
fn a_doll_that_starts_inside_a_shape_does_not_explode() {
    for half in [Vec3::splat(2.0), vec3(2.0, 0.15, 0.15)] {
        let mut world = World::new(floor());
        add_human(&mut world, DOLL, Vec3::ZERO, 0.5);
        let shape = |tick| vec![passing(&Solid::cuboid(half), Vec3::Y, Vec3::X * 0.2, tick)];
        let worst = run(&mut world, 90, shape);
        worst.check();
        assert!(worst.speed < 8.0, "{worst:?}");
    }
}

#[test]
fn a_flat_mesh_has_a_hull_and_no_points_have_none() {
    assert!(Solid::hull(&[Vec3::ZERO, Vec3::X, Vec3::Z, vec3(1.0, 0.0, 1.0)]).is_some());
    assert!(Solid::hull(&[]).is_none() && Solid::hull(&[Vec3::NAN; 4]).is_none());
}
