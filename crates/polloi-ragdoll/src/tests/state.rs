//! Determinism, saving, sleep and faults.

use super::*;
use crate::{Fault, Velocity, islands};

/// Two heaps of dolls, and a hull that falls on one.
fn heaps() -> World {
    let mut world = World::new(Scenery::new(None, tiles(|x, z| 0.1 * libm::sinf(x + z) - 0.1)));
    for agent in 0..6 {
        let feet = vec3((agent / 3) as f32 * 6.0, 0.0, (agent % 3) as f32 * 0.6);
        let push = Vec3::Z * (150.0 - 120.0 * (agent % 3) as f32);
        add_human(&mut world, Id::Agent(agent), feet, 0.5).push(1, push);
    }
    let rock = Solid::hull(&[Vec3::ZERO, Vec3::X * 0.4, Vec3::Y * 0.4, Vec3::Z * 0.4]).unwrap();
    world.add(SHAPE, Build::free(rock, 20.0, 0.2, 0.6), &[Place::at(Vec3::Y * 3.0)], &[]);
    world
}

#[test]
fn a_world_restored_in_mid_fall_goes_on_to_the_same_bits() {
    let mut world = heaps();
    run(&mut world, 23, alone);
    let (saved, mut other) = (world.save(), heaps());
    assert_eq!(other.restore(&mut &saved[..saved.len() / 2]), None);
    let mut bytes = &saved[..];
    assert!(other.restore(&mut bytes).is_some() && bytes.is_empty());
    run(&mut world, 40, alone);
    run(&mut other, 40, alone);
    assert!(world.save() == other.save() && world.save() != saved);
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let on = |threads: usize| {
        let mut world = heaps();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| run(&mut world, 50, alone));
        world.save()
    };
    assert!(on(1) == on(3));
}

#[test]
fn a_sleeper_is_in_no_island_and_keeps_its_bits() {
    let mut world = World::new(floor());
    add_human(&mut world, DOLL, Vec3::ZERO, 0.5).push(1, Vec3::Z * 120.0);
    run(&mut world, 270, alone);
    let pose = doll(&world).pose().to_vec();
    add_human(&mut world, Id::Agent(1), Vec3::X * 5.0, 0.5);
    world.body_mut(DOLL).unwrap().kick(|_, _| Vec3::X * 0.02);
    let islands = islands::find(&mut world.bodies().to_vec(), &[], TICK);
    assert!(islands.len() == 1 && islands[0].waking == [1] && islands[0].sleeping.is_empty());
    run(&mut world, 10, alone);
    assert_eq!(doll(&world).pose(), pose);
}

#[test]
fn a_body_that_is_no_number_or_flies_off_is_frozen_and_reported_once() {
    let mut world = World::new(Scenery::new(None, tiles(|_, _| 0.0)));
    add_human(&mut world, Id::Agent(0), Vec3::ZERO, 0.5).push(1, Vec3::NAN);
    add_human(&mut world, Id::Agent(1), Vec3::NAN, 0.5);
    add_human(&mut world, Id::Agent(2), vec3(30.0, -49.0, 0.0), 0.5);
    add_human(&mut world, Id::Agent(3), Vec3::X * 0.6, 0.5);
    let bolt = Velocity { linear: Vec3::X * 1e20, angular: Vec3::ZERO };
    world.add(SHAPE, Build::free(Solid::sphere(0.1), 1.0, 0.5, 0.5), &[Place::default()], &[bolt]);
    let frozen: Vec<_> = (0..60).flat_map(|_| world.step(TICK, &[]).frozen).collect();
    let expected = [
        (Id::Agent(0), Fault::NotANumber),
        (Id::Agent(1), Fault::NotANumber),
        (SHAPE, Fault::FlewOff),
        (Id::Agent(2), Fault::FlewOff),
    ];
    assert_eq!(frozen, expected);
    assert!(world.bodies().iter().flat_map(Body::pose).all(|place| place.is_finite()));
}
