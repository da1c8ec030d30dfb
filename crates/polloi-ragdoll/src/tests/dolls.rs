//! Dolls against the ground, walls and each other.

use super::*;

#[test]
fn a_doll_that_is_pushed_over_comes_to_rest_on_a_floor_or_on_triangles() {
    for scenery in [floor(), Scenery::new(None, tiles(|_, _| 0.0))] {
        for push in [Vec3::X, Vec3::Z, Vec3::NEG_Z] {
            let mut world = World::new(scenery.clone());
            add_human(&mut world, DOLL, Vec3::ZERO, 0.6).push(1, push * 120.0);
            run(&mut world, 270, alone).check();
            let body = doll(&world);
            assert!(body.is_asleep(), "{push}: {} m/s", body.speed());
            assert!(body.bounds().high.y < 0.7, "{push}: {:?}", body.bounds());
        }
    }
}

#[test]
fn a_doll_that_stands_still_as_it_goes_limp_does_not_sleep_on_its_feet() {
    let mut world = World::new(floor());
    add_human(&mut world, DOLL, Vec3::ZERO, 0.5);
    run(&mut world, 240, alone).check();
    assert!(doll(&world).pose()[0].position.y < 0.45);
}

#[test]
fn muscles_hold_a_pose_that_a_limp_doll_loses() {
    let height = |tone: f32| {
        let mut world = World::new(floor());
        add_human(&mut world, DOLL, Vec3::ZERO, tone).push(0, Vec3::Z * 80.0);
        (0..90).for_each(|_| drop(world.step(TICK, &[])));
        let pose = doll(&world).pose();
        (1..pose.len()).map(|at| pose[at].rotation.angle_between(pose[0].rotation)).sum::<f32>()
    };
    let (braced, limp) = (height(1.0), height(0.0));
    assert!(braced < limp / 2.0, "{braced} against {limp} radians");
}

#[test]
fn a_light_blow_staggers_and_a_hard_one_throws() {
    let furthest = |impulse: f32| {
        let mut world = World::new(floor());
        let body = add_human(&mut world, DOLL, Vec3::ZERO, 1.0);
        body.muscles_mut().balance = 1.0;
        body.push(1, Vec3::NEG_Z * impulse);
        let chest = |_| {
            world.step(TICK, &[]);
            doll(&world).pose()[2].position.distance(vec3(0.0, 1.53, 0.0))
        };
        let strayed: Vec<f32> = (0..100).map(chest).collect();
        (strayed.iter().copied().fold(0.0, f32::max), strayed[99])
    };
    let (light, hard) = (furthest(50.0), furthest(400.0));
    assert!((0.06..0.4).contains(&light.0) && light.1 < 0.05, "{light:?}");
    assert!(hard.0 > 1.5, "{hard:?}");
}

#[test]
fn a_doll_takes_over_a_pose_outside_its_limits_with_no_pop() {
    let (build, mut pose) = human(Vec3::Y);
    pose[7].rotation = Quat::from_rotation_y(0.8) * Quat::from_rotation_x(0.3);
    let mut world = World::new(floor());
    world.add(DOLL, build, &pose, &[]);
    world.step(TICK, &[]);
    for (now, then) in doll(&world).pose().iter().zip(&pose) {
        assert!(now.rotation.angle_between(then.rotation) < 0.1);
        assert!(now.position.distance(then.position) < 0.01);
    }
    run(&mut world, 25, alone);
    run(&mut world, 60, alone).check();
}

#[test]
fn a_thrown_doll_is_stopped_by_a_thin_wall() {
    let corners = [(-9.0, 0.0), (9.0, 0.0), (0.0, 30.0)];
    let wall = corners.map(|(x, y)| vec3(x, y, 2.0));
    let mut world = World::new(Scenery::new(Some(0.0), [wall]));
    add_human(&mut world, DOLL, Vec3::ZERO, 0.3).kick(|_, _| Vec3::Z * 19.0);
    for _ in 0..90 {
        run(&mut world, 1, alone).check();
        assert!(doll(&world).pose().iter().all(|part| part.position.z < 2.01));
    }
}

#[test]
fn a_doll_that_starts_in_the_ground_does_not_explode() {
    for scenery in [floor(), Scenery::new(None, tiles(|_, _| 0.0))] {
        for depth in [0.06, 0.3, 0.9] {
            let mut world = World::new(scenery.clone());
            add_human(&mut world, DOLL, Vec3::NEG_Y * depth, 0.5);
            world.step(TICK, &[]);
            let worst = run(&mut world, 60, alone);
            worst.check();
            assert!(worst.speed < 8.0 && doll(&world).bounds().high.y < 1.9, "{depth}: {worst:?}");
        }
    }
}

#[test]
fn a_doll_lands_on_a_sleeper_and_wakes_it() {
    let mut world = World::new(floor());
    add_human(&mut world, DOLL, Vec3::ZERO, 0.5).push(1, Vec3::Z * 120.0);
    run(&mut world, 270, alone);
    assert!(doll(&world).is_asleep());
    let over = doll(&world).pose()[1].position + vec3(0.1, 1.0, 0.0);
    add_human(&mut world, Id::Agent(1), over, 0.5);
    let strikes: Vec<_> = (0..35).flat_map(|_| world.step(TICK, &[]).strikes).collect();
    assert!(strikes.iter().any(|one| one.struck == DOLL && one.speed > 3.0), "{strikes:?}");
    assert!(!doll(&world).is_asleep());
    run(&mut world, 120, alone).check();
}

#[test]
fn one_who_stands_stops_a_doll_and_is_told_of_the_blow() {
    let mut world = World::new(floor());
    add_human(&mut world, DOLL, Vec3::ZERO, 0.5).kick(|_, _| Vec3::Z * 4.0);
    let trunk = Solid::capsule([Vec3::ZERO, Vec3::Y * 1.5], 0.25);
    let standing = [Mover::new(Id::Agent(1), 3, trunk, [Place::at(Vec3::Z * 0.8); 2])];
    let strikes: Vec<_> = (0..20).flat_map(|_| world.step(TICK, &standing).strikes).collect();
    let blow = strikes.iter().find(|one| one.struck == Id::Agent(1)).unwrap();
    assert!(blow.by == DOLL && blow.part == 3 && blow.normal.z > 0.5, "{blow:?}");
    assert!(doll(&world).pose()[0].position.z < 0.7);
}
