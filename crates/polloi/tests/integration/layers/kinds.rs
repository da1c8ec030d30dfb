//! Each kind of edit.

use glam::{DQuat, DVec3, Vec3Swizzles};
use polloi_crowd::Crowd;
use polloi_motion::State;

use super::{FPS, WALKERS, actor, apart, assert_planted, film, layered, root};
use crate::stage::Stage;

fn walkers() -> Stage {
    let stage = Stage::new();
    stage.simulate(WALKERS);
    stage
}

fn playing(crowd: &Crowd, agent: usize, frame: i32) -> &str {
    let actor = actor(crowd, agent);
    let action = actor.root(frame.into()).action;
    action.map_or("", |own| &actor.character().actions[own.clip].action)
}

#[test]
fn moves_turns_and_copies_keep_every_stride_and_change_nobody_else() {
    let stage = walkers();
    let [plain, edited] = layered(
        &stage,
        "move = [{ agents = [0], by = [-3, 0, 1] }]
        turn = [{ agents = ['north/1'], degrees = 90, about = [1, 0, 2] }]
        duplicate = [{ agents = [2, 6], name = 'copy', by = [0, 0, -5] }]",
    );
    let about = DVec3::new(1.0, 0.0, 2.0);
    let turned = |at: DVec3| about + DQuat::from_rotation_y(90_f64.to_radians()) * (at - about);
    assert!(
        apart(&film(&plain, 0), |at| at + DVec3::new(-3.0, 0.0, 1.0), &film(&edited, 0)) < 1e-3
    );
    assert!(apart(&film(&plain, 1), turned, &film(&edited, 1)) < 2e-3);
    assert!(apart(&film(&plain, 2), |at| at - 5.0 * DVec3::Z, &film(&edited, 8)) < 1e-3);
    assert!((2..8).all(|agent| film(&plain, agent) == film(&edited, agent)));
    let shot = edited.shot();
    assert_eq!([8, 9].map(|it| shot.identity(it)), ["copy.north/0", "copy.idlers/0"]);
    assert_ne!(shot.look(8), shot.look(2));
}

#[test]
fn the_retimed_and_the_scaled_keep_their_paths_and_step_to_suit() {
    let stage = walkers();
    let [plain, edited] = layered(
        &stage,
        "retime = [{ agents = [0], delay = 31 }, { agents = [1], speed = 0.5 },
            { agents = [2], keys = [[1, 1], [49, 49], [73, 97]] }, { agents = [3], delay = -40 }]
        scale = [{ agents = [4], by = 1.5 }, { agents = [5, 6], by = 0.6 }]",
    );
    let same =
        |agent, old, new| root(&plain, agent, old).distance(root(&edited, agent, new)) < 0.01;
    assert!(same(0, 1, 5) && same(0, 69, 100) && same(1, 51, 101) && same(2, 61, 73));
    assert!(same(3, 90, 50) && same(4, 100, 100) && same(5, 100, 100));
    assert_eq!(film(&plain, 2)[..24], film(&edited, 2)[..24]);
    let height = |crowd| film(crowd, 6)[50].iter().map(|at| at.y).fold(0.0, f64::max);
    assert!((height(&edited) / height(&plain) - 0.6).abs() < 0.02);
    assert_planted(&edited);
}

#[test]
fn the_settled_and_the_moved_follow_new_ground() {
    let stage = walkers();
    stage.write("ramp.obj", "v -9 0 -10\nv 9 0 -10\nv 9 10 40\nv -9 10 40\nf 1 2 3 4\n");
    stage.write("ramp.toml", "settle = [{ ground = [{ mesh = 'ramp.obj' }] }]");
    let [plain, edited] =
        layered(&stage, "settle = [{ placement = 'north', ground = [{ mesh = 'ramp.obj' }] }]");
    let at = root(&edited, 0, 100);
    assert!((at.y - 0.2 * (at.z + 10.0)).abs() < 0.005 && at.xz() == root(&plain, 0, 100).xz());
    assert_eq!(film(&plain, 6), film(&edited, 6));
    assert_planted(&edited);

    stage.write("move.toml", "move = [{ by = [0, 0, 10] }]");
    stage.run(
        "export crowd.polloi -o a.csv --agents 1 --frames 9 --layer ramp.toml --layer move.toml",
    );
    let table = String::from_utf8(stage.read("a.csv")).unwrap();
    let cells = Vec::from_iter(
        table.lines().nth(1).unwrap().split(',').take(5).map(|own| own.parse::<f64>().unwrap()),
    );
    assert!((cells[3] - 0.2 * (cells[4] + 10.0)).abs() < 0.005 && cells[4] > 8.0, "{table}");
}

#[test]
fn an_action_holds_up_a_walker_and_a_later_layer_can_swap_it() {
    let stage = walkers();
    let cheer = "action = [{ agents = [0, 6], to = 'cheer', frames = [25, 72] },
        { agents = [1], to = 'fall', frames = [25, 145] }, { agents = [2], to = 'fall', frames = [2, 9] }]";
    let [plain, edited] = layered(&stage, cheer);
    assert_eq!([20, 50, 120].map(|frame| playing(&edited, 0, frame)), ["", "cheer", ""]);
    assert_eq!(film(&plain, 0)[..20], film(&edited, 0)[..20]);
    let (late, onwards) = (
        root(&plain, 0, 140) - root(&edited, 0, 140),
        root(&edited, 0, 140) - root(&edited, 0, 116),
    );
    assert!(late.x.abs() < 0.01 && late.z > 1.5 && onwards.z > 1.2, "{late} {onwards}");
    assert!(film(&edited, 1)[140].iter().all(|joint| joint.y < 0.5));
    assert_eq!([20, 60].map(|frame| playing(&edited, 2, frame)), ["fall", "get_up"]);
    assert_planted(&edited);

    stage.write("swap.toml", "action = [{ from = 'cheer', to = 'attack' }]");
    let said =
        stage.run("info crowd.polloi --frame 50 --json --layer layer.toml --layer swap.toml");
    assert!(said.contains("\"attack\": 2") && !said.contains("\"cheer\": "), "{said}");
}

#[test]
fn heads_turn_joints_bend_and_colours_change_above_feet_that_do_not() {
    let stage = walkers();
    let [plain, edited] = layered(
        &stage,
        "look_at = [{ agents = [0], at = [30, 1.6, 30], frames = [25, 72] }]
        joint = [{ agents = [1], name = 'LeftArm', rotate = [0, 0, 120], frames = [49, 72] }]
        looks = [{ agents = [2], colors = { shirt = '#ff0000' } }]",
    );
    let skeleton = &plain.shot().characters[0].skeleton;
    let [head, hand, foot] =
        ["Head", "LeftHand", "LeftFoot"].map(|name| skeleton.find(name).unwrap());
    let gaze = actor(&edited, 0).pose(60.0).in_the_world(skeleton)[head].rotation * glam::Vec3::Z;
    let way = (DVec3::new(30.0, 1.6, 30.0) - root(&edited, 0, 60)).xz().normalize();
    assert!(gaze.xz().as_dvec2().dot(way) > 0.99, "{gaze} {way}");
    assert!(film(&edited, 1)[60][hand].y > film(&plain, 1)[60][hand].y + 0.5);
    for agent in [0, 1] {
        let [old, new] = [&plain, &edited].map(|own| film(own, agent));
        assert!(old[..20] == new[..20] && old[110..] == new[110..]);
        assert!(old.iter().zip(&new).all(|(old, new)| old[foot] == new[foot]));
    }
    let shirt = plain.shot().characters[0].wardrobe.tinted.unwrap();
    let color = edited.shot().look(2).colors[shirt];
    assert!(color.x > 0.3 && color.y == 0.0 && edited.shot().look(3) == plain.shot().look(3));
}

#[test]
fn a_rag_doll_goes_with_its_agent() {
    let stage = Stage::new();
    stage.simulate(
        "frames = [1, 97]
        agent_type = [{ name = 'walker', ragdoll = true }]
        placement = [{ type = 'walker', count = 1, formation = 'grid', at = [0, 0, 0] }]
        shape = [{ name = 'bar', box = [3, 0.3, 0.3], avoid = false, keys = [{ frame = 1, at = [0, 1, -3] },
            { frame = 25, at = [0, 1, 1] }, { frame = 30, at = [0, 9, 1] }] }]",
    );
    let [plain, edited] = layered(
        &stage,
        "duplicate = [{ name = 'late' }, { name = 'giant', agents = [0] }]
        retime = [{ placement = 'late', delay = 17 }]
        scale = [{ placement = 'giant', by = 2 }]
        turn = [{ agents = [0], degrees = 180, about = [2, 0, 0] }]",
    );
    let (old, late) = (film(&plain, 0), film(&edited, 1));
    assert!(actor(&plain, 0).limp(40.0).is_some() && old[60][0].y < 0.4);
    assert!(apart(&old, |at| DVec3::new(4.0 - at.x, at.y, -at.z), &film(&edited, 0)) < 5e-3);
    assert!(apart(&old[30..60], |at| at, &late[47..77]) < 0.04);
    let giant = film(&edited, 2);
    assert!((giant[60][0].y / old[60][0].y - 2.0).abs() < 0.1);
    let leap = |own: &[Vec<DVec3>]| apart(own, |at| at, &own[1..]) * FPS;
    assert!(leap(&late) < 1.5 * leap(&old), "{} {}", leap(&late), leap(&old));
}

#[test]
fn seats_fish_and_those_who_come_and_go_are_edited_too() {
    let stage = Stage::new();
    stage.simulate(
        "frames = [1, 145]
        agent_type = [{ name = 'walker' }, { name = 'fish', movement = 'flock' }]
        spot = [{ name = 'door', at = [0, 0, 3], radius = 0.5, remove = true }]
        placement = [
            { name = 'row', type = 'walker', count = 1, seats = true, curve = [[9, 2, 0], [9, 2, 4]] },
            { name = 'shoal', type = 'fish', count = 1, formation = 'grid', at = [20, 5, 0] },
            { name = 'leaver', type = 'walker', count = 1, formation = 'grid', at = [0, 0, 0], goal = 'door' }]",
    );
    let [plain, moved] = layered(&stage, "move = [{ by = [1, 2, 3] }]");
    for (agent, up) in [2.0, 2.0, 0.0].into_iter().enumerate() {
        let by = DVec3::new(1.0, up, 3.0);
        assert!(apart(&film(&plain, agent)[..30], |at| at + by, &film(&moved, agent)) < 1e-3);
    }
    let [_, late] = layered(&stage, "retime = [{ delay = 24 }]");
    let leaves =
        |crowd| (1..146).find(|&at| actor(crowd, 2).root(at.into()).state == State::Absent);
    assert_eq!(leaves(&late).unwrap(), leaves(&plain).unwrap() + 24);
    assert!(root(&plain, 1, 100).distance(root(&late, 1, 124)) < 0.01);
    assert_eq!(playing(&late, 0, 10), "sit");
    assert_ne!(film(&late, 0)[2], film(&late, 0)[8]);
}
