//! Each kernel against its plain reference, on every instruction set that this machine has.

use glam::Vec2;

use crate::lanes::{Vectors, splat};
use crate::rows::BLOCK;
use crate::{InstructionSet, MOST_WALLS, Steering, Walker, Wall, Walls, reference};

const STEP: f32 = 0.1;

/// The four walls of a square room, centred on the origin.
pub struct Room(pub f32);

impl Walls for Room {
    fn near(&self, _: usize, position: Vec2, found: &mut [Wall; MOST_WALLS]) -> usize {
        *found = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
            .map(|towards| Wall { towards, distance: self.0 / 2.0 - towards.dot(position) });
        found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        found.partition_point(|wall| wall.distance < 3.0)
    }
}

impl Room {
    fn around(&self, walker: &Walker) -> Vec<Wall> {
        let mut found = [Wall::default(); MOST_WALLS];
        let count = self.near(0, walker.position, &mut found);
        found[..count].to_vec()
    }

    /// Walkers of every kind, strewn about. Some overlap, some stand and some are absent.
    pub fn strewn(&self, count: usize) -> Vec<Walker> {
        let mut state = 0x2545_f491_4f6c_dd1d_u64;
        let mut random = move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 40) as f32 / (1 << 24) as f32
        };
        let walker = |index: usize| {
            let walks = f32::from(!index.is_multiple_of(5));
            Walker {
                position: (Vec2::new(random(), random()) - 0.5) * self.0 * 0.99,
                velocity: Vec2::from_angle(random() * 6.3) * random() * 1.4,
                direction: Vec2::from_angle(random() * 6.3) * walks,
                speed: (0.8 + random()) * walks,
                radius: if index % 17 == 3 { 0.0 } else { 0.15 + 0.1 * random() },
                drift: Vec2::new(random(), random()) * 0.2,
                top_speed: 1.9,
                goal_distance: random() * 10.0,
                impatience: random(),
                streams: (index % 3) as f32,
            }
        };
        (0..count).map(walker).collect()
    }
}

/// Runs `check` on a steered crowd and its walkers in slot order, for each instruction set.
fn on_every_set(room: &Room, count: usize, check: impl Fn(&Steering, &[Walker])) {
    let walkers = room.strewn(count);
    for set in InstructionSet::available() {
        let mut steering = Steering::new(set, STEP, 0.25, 1.9);
        steering.steer(&walkers, room);
        let agents = (0..).map_while(|slot| steering.rows.agent_in(slot));
        check(&steering, &agents.map(|agent| walkers[agent]).collect::<Vec<_>>());
    }
}

fn check_neighbours(steering: &Steering, sorted: &[Walker]) {
    for slot in (0..sorted.len()).step_by(1 + sorted.len() / 500) {
        let lists = steering.neighbours.blocks[slot / BLOCK].iter();
        let found: Vec<_> =
            lists.map(|l| l[slot % BLOCK] as usize).filter(|&n| n != slot).collect();
        assert_eq!(found, reference::neighbours(sorted, slot, 3.0));
    }
}

#[test]
fn the_sort_keeps_exactly_those_present() {
    let room = Room(30.0);
    let walkers = room.strewn(500);
    on_every_set(&room, 500, |steering, sorted| {
        let present = walkers.iter().enumerate().filter(|(_, walker)| walker.radius > 0.0);
        assert_eq!(sorted.len(), present.clone().count());
        present
            .for_each(|(agent, walker)| assert_eq!(sorted[steering.rows.slot_of(agent)], *walker));
    });
}

#[test]
fn neighbours_match_a_search_of_everybody_at_any_density() {
    for (side, count) in [(20.0, 480), (150.0, 480), (5.0, 1), (5.0, 7), (5.0, 0), (90.0, 9000)] {
        on_every_set(&Room(side), count, check_neighbours);
    }
}

#[test]
fn neighbours_hold_in_a_crush_too_large_for_the_vector_kernel() {
    on_every_set(&Room(3.0), 5000, check_neighbours);
}

#[test]
fn counterflow_matches_a_sum_over_everybody() {
    let room = Room(25.0);
    on_every_set(&room, 400, |steering, sorted| {
        for probe in Room(36.0).strewn(300) {
            let direction = probe.direction.normalize_or(Vec2::X);
            let found = fearless_simd::dispatch!(steering.instructions.level, simd => {
                let [at, direction] = [probe.position, direction].map(|own| Vectors { x: splat(simd, own.x), z: splat(simd, own.y) });
                let traffic = steering.counterflow.seen_from(&steering.rows, 0).sum(simd, &[at], direction);
                [traffic.against[3], traffic.across[3], traffic.along[3]]
            });
            let plain = reference::counterflow(sorted, &[probe.position], direction);
            assert!(found.iter().zip(plain).all(|(found, plain)| (found - plain).abs() < 1e-5));
        }
    });
}

#[test]
fn one_who_is_kilometres_off_changes_nobody_else() {
    let (room, set) = (Room(25.0), InstructionSet::best());
    let mut walkers = room.strewn(400);
    let [mut together, mut apart] = [(); 2].map(|()| Steering::new(set, STEP, 0.25, 1.9));
    together.steer(&walkers, &());
    walkers.push(Walker { position: Vec2::new(-9e3, 7e3), ..walkers[1] });
    apart.steer(&walkers, &());
    for agent in (0..400).filter(|&agent| walkers[agent].radius > 0.0) {
        let [one, other] = [&together, &apart].map(|own| own.steered(agent).velocity);
        assert!(one.distance(other) < 1e-3, "{one} {other}");
    }
}

#[test]
fn neighbours_hold_far_from_the_origin_as_a_crowd_bunches_and_thins() {
    for set in InstructionSet::available() {
        let (mut walkers, mut steering) =
            (Room(40.0).strewn(1500), Steering::new(set, STEP, 0.25, 1.9));
        for (scale, shift) in [
            ([1.0, 1.0], 0.0),
            ([0.3, 1.0], 0.0),
            ([3.0, 0.05], 0.0),
            ([0.02, 90.0], 0.0),
            ([40.0, 0.3], 9e4),
        ] {
            for walker in &mut walkers {
                let uneven = walker
                    .position
                    .with_x(walker.position.x * (1.0 + 0.4 * (walker.position.y % 3.0)));
                walker.position = uneven * Vec2::from(scale) + shift;
            }
            steering.steer(&walkers, &());
            let agents = (0..).map_while(|slot| steering.rows.agent_in(slot));
            check_neighbours(&steering, &Vec::from_iter(agents.map(|agent| walkers[agent])));
        }
    }
}

#[test]
fn proposals_match_the_model_written_plainly() {
    let room = Room(18.0);
    on_every_set(&room, 400, |steering, sorted| {
        for (slot, walker) in sorted.iter().enumerate() {
            let found = steering.proposals[slot / BLOCK].get(slot % BLOCK);
            let plain = reference::propose(sorted, slot, &room.around(walker), STEP);
            assert!(found.velocity.distance(plain.velocity) < 1e-3, "{found:?} {plain:?}");
            assert!((found.impatience - plain.impatience).abs() < 1e-5);
        }
    });
}

#[test]
fn the_hard_pass_matches_trying_every_corner() {
    let room = Room(14.0);
    on_every_set(&room, 400, |steering, sorted| {
        let proposed = |slot: usize| steering.proposals[slot / BLOCK].get(slot % BLOCK).velocity;
        let proposed: Vec<Vec2> = (0..sorted.len()).map(proposed).collect();
        let mut cut_back = 0;
        for (slot, walker) in sorted.iter().enumerate() {
            let found = steering.allowed[slot / BLOCK].get(slot % BLOCK).velocity;
            let plain = reference::allow(sorted, &proposed, slot, &room.around(walker), STEP);
            assert!(found.distance(plain) < 1e-3, "{found} {plain}");
            cut_back += usize::from(found != proposed[slot]);
        }
        assert!(cut_back > 30, "the scene must press people together");
    });
}

/// Everybody's velocity, where agents stand at these heights and only some are present.
fn on_storeys(
    set: InstructionSet,
    (room, count): (&Room, usize),
    height: fn(usize, Vec2) -> f32,
    present: impl Fn(usize) -> bool,
) -> (Steering, Vec<(usize, Vec2)>) {
    let mut walkers = room.strewn(count);
    (0..count).filter(|&agent| !present(agent)).for_each(|agent| walkers[agent].radius = 0.0);
    let mut steering = Steering::new(set, STEP, 0.25, 1.9);
    steering.set_heights(count, 1.7, |agent| height(agent, walkers[agent].position));
    steering.steer(&walkers, room);
    let agents = (0..count).filter(|&agent| walkers[agent].radius > 0.0);
    let velocities = agents.map(|agent| (agent, steering.steered(agent).velocity)).collect();
    (steering, velocities)
}

#[test]
fn each_storey_moves_as_if_it_were_alone() {
    for set in InstructionSet::available() {
        let scene = (&Room(18.0), 900);
        let (_, together) = on_storeys(set, scene, |agent, _| (agent % 3) as f32 * 2.5, |_| true);
        let (_, merged) = on_storeys(set, scene, |_, _| 0.0, |_| true);
        let differ = |(a, b): &(&(usize, Vec2), &(usize, Vec2))| a.1.distance(b.1) > 1e-3;
        assert!(together.iter().zip(&merged).filter(differ).count() > 700);
        for storey in 0..3 {
            let (_, alone) = on_storeys(set, scene, |_, _| 0.0, |agent| agent % 3 == storey);
            let own = together.iter().filter(|(agent, _)| agent % 3 == storey);
            assert_eq!(own.zip(&alone).find(differ), None);
        }
    }
}

#[test]
fn those_on_one_staircase_meet_and_a_crush_keeps_to_its_storey() {
    let (set, all) = (InstructionSet::best(), |_| true);
    let (level, _) = on_storeys(set, (&Room(14.0), 400), |_, _| 0.0, all);
    let (stairs, _) = on_storeys(set, (&Room(14.0), 400), |_, at| 0.55 * at.x, all);
    assert!(stairs.rows.storeys.are_several() && !level.rows.storeys.are_several());
    assert!(stairs.neighbours.blocks == level.neighbours.blocks);

    let (crush, present) = on_storeys(set, (&Room(3.0), 5000), |a, _| (a % 2) as f32 * 3.0, all);
    for (agent, _) in present {
        let slot = crush.rows.slot_of(agent);
        for list in &crush.neighbours.blocks[slot / BLOCK] {
            let other = crush.rows.agent_in(list[slot % BLOCK] as usize).unwrap();
            assert!(other != agent && other % 2 == agent % 2);
        }
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let room = Room(40.0);
    let walkers = room.strewn(3000);
    let bits = |set: InstructionSet| {
        let mut steering = Steering::new(set, STEP, 0.25, 1.9);
        steering.steer(&walkers, &room);
        let present = (0..walkers.len()).filter(|&agent| walkers[agent].radius > 0.0);
        let steered = present.map(|agent| steering.steered(agent));
        steered.map(|s| [s.velocity.x, s.velocity.y, s.impatience].map(f32::to_bits)).collect()
    };
    let results: Vec<Vec<[u32; 3]>> = InstructionSet::available().into_iter().map(bits).collect();
    assert!(results.iter().all(|result| *result == results[0]));
}
