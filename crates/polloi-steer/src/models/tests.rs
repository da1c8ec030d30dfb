//! Each model on two walkers, where what it should do can be worked out, and ORCA's kernel
//! against its reference.

use glam::{Vec2, vec2};

use super::orca::reference::Orca;
use super::{Around, Model, Models, Movement, Neighbour, Particles, SocialForce};
use crate::rows::BLOCK;
use crate::tests::Room;
use crate::{Course, InstructionSet, MARKS, Steering, Walker, Wall};

fn walker(velocity: Vec2) -> Walker {
    let (direction, speed) = (velocity.normalize_or_zero(), velocity.length());
    Walker { velocity, direction, speed, radius: 0.25, top_speed: 3.0, ..Walker::default() }
}

fn among(model: &dyn Model, velocity: Vec2, others: &[(Vec2, Vec2)], walls: &[Wall]) -> Vec2 {
    let seen = |&(offset, velocity): &(Vec2, Vec2)| {
        let walks = velocity != Vec2::ZERO;
        Neighbour { offset, velocity, radius: 0.25, walks, gives_way: true }
    };
    let neighbours = Vec::from_iter(others.iter().map(seen));
    model.propose(&walker(velocity), &Around { neighbours: &neighbours, walls, step: 0.1 })
}

/// How near two come within ORCA's horizon.
fn closest(offset: Vec2, closing: Vec2) -> f32 {
    let time = (offset.dot(closing) / closing.length_squared()).clamp(0.0, 2.0);
    offset.distance(closing * time)
}

#[test]
fn orca_clears_a_collision_by_halves_or_alone() {
    let mut collisions = 0;
    for case in 0..400 {
        let number = case as f32;
        let offset = Vec2::from_angle(0.7 * libm::sinf(number)) * (0.6 + number / 170.0);
        let (own, other) = (Vec2::X * 1.3, Vec2::from_angle(number * 2.4) * 1.1);
        collisions += usize::from(closest(offset, own - other) < 0.45);
        let half = Orca { reciprocal: true };
        let closing = among(&half, own, &[(offset, other)], &[])
            - among(&half, other, &[(-offset, own)], &[]);
        assert!(closest(offset, closing) > 0.499, "{case}");
        let alone = among(&Orca { reciprocal: false }, own, &[(offset, other)], &[]);
        assert!(closest(offset, alone - other) > 0.499, "{case}");
    }
    assert!(collisions > 50, "{collisions}");
}

#[test]
fn orca_in_a_crush_gives_up_its_neighbours_before_a_wall() {
    let wall = Wall { towards: -Vec2::X, distance: 0.25 };
    let charge = [(vec2(0.5, 0.0), vec2(-2.0, 0.0))];
    let velocity = among(&Orca { reciprocal: false }, Vec2::Y, &charge, &[wall]);
    assert!(velocity.x.abs() < 0.02 && velocity.y > 0.5, "{velocity}");
}

#[test]
fn the_social_force_falls_with_distance_and_is_weaker_from_behind() {
    let push = |offset| among(&SocialForce, Vec2::X, &[(offset, Vec2::X)], &[]).x - 1.0;
    let (near, far, behind) = (push(Vec2::X * 0.6), push(Vec2::X * 0.9), push(Vec2::X * -0.6));
    assert!(near < 0.0 && (near / far - std::f32::consts::E).abs() < 0.01, "{near} {far}");
    assert!((behind / near + 0.3).abs() < 0.01, "{behind}");
}

/// What each who is present proposes and is allowed, where agents take `kinds` by turns.
fn proposed(
    set: InstructionSet,
    (room, walkers): (&Room, &[Walker]),
    kinds: Vec<Movement>,
) -> Vec<[Vec2; 3]> {
    let of_agents = (0..walkers.len()).map(|agent| (agent % kinds.len()) as u32).collect();
    let mut steering =
        Steering::new(set, 0.1, 0.25, 1.9).with_models(Models::new(kinds, of_agents));
    steering.steer_around(walkers, &[Course { agent: 7, marks: [Vec2::ZERO; MARKS] }], room);
    let present = (0..walkers.len()).filter(|&agent| walkers[agent].radius > 0.0);
    let outcome = |agent: usize| {
        let slot = steering.rows.slot_of(agent);
        let block = &steering.proposals[slot / BLOCK];
        let (own, clearance) = (block.get(slot % BLOCK), block.clearance[slot % BLOCK]);
        [own.velocity, steering.steered(agent).velocity, vec2(own.impatience, clearance)]
    };
    present.map(outcome).collect()
}

/// Crowds of one kind of ORCA, of both, and of both among other models.
fn mixtures(orca: fn(bool) -> Movement) -> [Vec<Movement>; 3] {
    let particles = Movement::Plain(Box::new(Particles));
    let mixed = vec![orca(true), Movement::Pedestrian, orca(false), particles];
    [vec![orca(true)], vec![orca(true), orca(false)], mixed]
}

fn kernel(reciprocal: bool) -> Movement {
    Movement::Orca { reciprocal }
}

#[test]
fn orca_matches_the_model_written_plainly_from_open_ground_to_a_crush() {
    let set = InstructionSet::best();
    for room in [Room(90.0), Room(25.0), Room(10.0)] {
        let mut walkers = room.strewn(601);
        walkers[11].position = walkers[12].position;
        walkers[13].direction = Vec2::ZERO;
        let plain = mixtures(|reciprocal| Movement::Plain(Box::new(Orca { reciprocal })));
        for (kinds, plain) in mixtures(kernel).into_iter().zip(plain) {
            let [found, plain] = [kinds, plain].map(|own| proposed(set, (&room, &walkers), own));
            for (found, plain) in found.iter().zip(&plain) {
                assert!(found[0].distance(plain[0]) < 2e-3, "{found:?} {plain:?}");
                assert_eq!(found[2], plain[2]);
            }
        }
    }
}

#[test]
fn orca_gives_the_same_bits_on_every_instruction_set() {
    let room = Room(35.0);
    let walkers = room.strewn(2003);
    let bits = |set: InstructionSet| {
        let all = mixtures(kernel).map(|kinds| proposed(set, (&room, &walkers), kinds)).concat();
        bytemuck::cast_slice::<_, u32>(&all).to_vec()
    };
    let results = Vec::from_iter(InstructionSet::available().into_iter().map(bits));
    assert!(results.iter().all(|result| *result == results[0]));
}
