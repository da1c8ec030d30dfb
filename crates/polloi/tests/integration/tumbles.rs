//! What physics recorded reaches every output. The records here are made by hand, so that a body
//! turns through any gimbal lock.

use std::sync::Arc;

use glam::{DVec3, IVec3, Quat, Vec3, dvec3};
use polloi_cache::{Cursor, Detail, Step, Writer};
use polloi_crowd::Crowd;
use polloi_job::Pool;
use polloi_maya::viewport::{Aim, Playback, Show};
use polloi_motion::keys::{Kind, Layout};
use polloi_motion::{Library, METRE, Sample, Sway, Track, Tumble};
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

use crate::stage::{Stage, WALKER, area};
use crate::viewport::{SHOW, all_but, in_world, vertices};

const AGENTS: usize = 300;
const FALLERS: [usize; 3] = [0, 255, 256];
/// The steps at which they are thrown, and at which they come to rest.
const THROWN: usize = 5;
const ASLEEP: usize = 30;
const SUB_STEPS: usize = 6;

/// The record of the step that leads to `step`: head over heels, two metres up, and then lying.
fn tumble(library: &Library, agent: usize, root: IVec3, step: usize) -> Tumble {
    let mut tumble = Tumble::of(agent);
    let keys = if step > ASLEEP { 0 } else { SUB_STEPS };
    for key in 0..=keys {
        let steps = (step - 1 - THROWN) as f32 + key as f32 / SUB_STEPS as f32;
        let part = (steps / (ASLEEP - THROWN) as f32).min(1.0);
        // Facing ahead it locks the usual order of BVH, and facing sideways that of Maya.
        let turn = Quat::from_rotation_x(7.84 * part) * Quat::from_rotation_y(0.1);
        let turn = if agent == 0 { turn } else { Quat::from_rotation_y(1.48) * turn };
        let height = 0.99 - 0.85 * part + 8.0 * part * (1.0 - part);
        let rotations = library.physique().parts.iter().map(|_| turn);
        tumble.push(root.as_vec3() / METRE + Vec3::Y * height, rotations, Sway::WHOLE);
    }
    tumble
}

fn forge(stage: &Stage, fallers: &[usize]) -> (Arc<Crowd>, Vec<Sample>) {
    let crowd = area("all", AGENTS, 0, "heading = 0");
    let shot = stage.resolve(&format!("fps = 20\nframes = [1, 150]\n{WALKER}{crowd}"));
    let (path, library) = (stage.path("crowd.polloi"), Library::new(shot.characters[0].clone()));
    let (mut writer, _) = Writer::create(&path, &shot, false).unwrap();
    let samples = Simulation::new(&shot, InstructionSet::best()).unwrap().samples().to_vec();
    for step in 0..shot.timing.steps() {
        let fallen = fallers.iter().filter(|_| step > THROWN);
        let tumbles =
            Vec::from_iter(fallen.map(|&at| tumble(&library, at, samples[at].root, step)));
        writer.push(Step { samples: &samples, tumbles: &tumbles, ..Step::default() }, &[]).unwrap();
    }
    writer.finish().unwrap();
    (Arc::new(Crowd::open(&path).unwrap()), samples)
}

#[test]
fn any_step_of_a_fall_is_read_alone_and_only_those_who_move_cost_bytes() {
    let stage = Stage::new();
    let plain = forge(&stage, &[]).0.cache().byte_count();
    let (crowd, samples) = forge(&stage, &FALLERS);
    let (cache, mut cursors) = (crowd.cache(), Cursor::all(crowd.cache()));
    for step in [40, 6, 5, 24, 25, 26, 30, 31, 49, 50, 7, 74] {
        for agent in [0, 1, 255, 256, 299] {
            let is_limp = FALLERS.contains(&agent) && step > THROWN;
            let own = is_limp.then(|| tumble(crowd.library(0), agent, samples[agent].root, step));
            let cursor = &mut cursors[agent / 256];
            cursor.seek(cache, 2.0 * step as f64 - 0.5, Detail::Roots).unwrap();
            assert_eq!(cursor.lane(agent).tumbles(step), own.as_slice());
            assert_eq!(
                cache.read(&[agent], step..step + 1).unwrap()[0].tumbles(step),
                own.as_slice()
            );
        }
    }
    // Unpacked, a key takes 260 bytes, and there are 150 of them and 45 steps asleep.
    let each = (cache.byte_count() - plain) / FALLERS.len();
    assert!((1000..150 * 260 / 4).contains(&each), "{each}");
    let states = stage.tracks();
    let states = [(1, 0), (12, 0), (12, 1), (150, 256)].map(|(at, own)| &states[&at][&own].state);
    assert_eq!(states, ["idle", "ragdoll", "idle", "ragdoll"]);
}

#[test]
fn a_tumble_through_gimbal_lock_bakes_with_no_flip() {
    let stage = Stage::new();
    let (crowd, _) = forge(&stage, &FALLERS);
    let selection = polloi_crowd::Selection::new(&crowd, Some(&[0..=0, 255..=255]), None).unwrap();
    let bake = polloi_crowd::Bake { selection, lod_pixels: 0.0, bodies: false };
    let baker = polloi_crowd::Baker::new(&crowd, &bake).unwrap();
    let fastest = |layout: &Layout, take: &polloi_crowd::Take| {
        let span = polloi_motion::keys::Span { shot: 1..=150, kept: 13..=150, exact: true };
        let curves = layout.channels().iter().zip(layout.curves(take, &span));
        let turns = curves.filter(|(channel, _)| channel.kind == Kind::Rotate);
        let rate = |pair: &[(i32, f64)]| (pair[1].1 - pair[0].1) / f64::from(pair[1].0 - pair[0].0);
        let rates = turns.flat_map(|(_, curve)| Vec::from_iter(curve.windows(2).map(rate)));
        rates.map(f64::abs).fold(0.0, f64::max)
    };
    let (job, mut rates) =
        (&mut polloi_job::Job::new(Some(1), polloi_job::Silent).unwrap(), vec![]);
    let both =
        |take: &polloi_crowd::Take| [baker.layout(0), take.layout()].map(|own| fastest(own, take));
    let keep = |own| {
        rates.push(own);
        Ok(())
    };
    baker.each(job, "", both, keep).unwrap();
    // The body turns by 0.157 a frame, and the character's own orders would lock.
    assert!(
        rates.iter().any(|own| own[0] > 0.6) && rates.iter().all(|own| own[1] < 0.2),
        "{rates:?}"
    );

    for agent in [0, 255] {
        stage.run(&format!("export crowd.polloi -o a.bvh --agents {agent} --frames 13-70"));
        let text = String::from_utf8(stage.read("a.bvh")).unwrap();
        let numbers =
            |row: &str| Vec::from_iter(row.split(' ').map(|own| own.parse::<f64>().unwrap()));
        let rows = Vec::from_iter(text.lines().rev().take(58).map(numbers));
        let changes =
            rows.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| a - b));
        assert!(changes.map(f64::abs).fold(0.0, f64::max) < 11.0);

        let read = stage.run("info a.bvh --json --frame 20");
        let read: serde_json::Value = serde_json::from_str(&read).unwrap();
        let actor = crowd.actors(&[agent], 33..=33).unwrap().remove(0);
        for (joint, exact) in
            actor.character().skeleton.joints.iter().zip(actor.joints(&actor.pose(33.0)))
        {
            let own =
                read["joints"].as_array().unwrap().iter().find(|own| own["name"] == joint.name);
            let place: DVec3 = serde_json::from_value(own.unwrap()["position"].clone()).unwrap();
            assert!(place.distance(exact + crowd.shot().origin) < 1e-3);
        }
    }
}

#[test]
fn the_viewport_shows_and_picks_a_thrown_body_where_it_is_near_or_far() {
    let stage = Stage::new();
    let (crowd, _) = forge(&stage, &FALLERS);
    let (mut playback, pool) = (Playback::new(crowd.clone()), Pool::new(Some(1)).unwrap());
    let hidden = all_but(255);
    for frame in [20.5, 36.0, 140.0] {
        let actor = crowd.actors(&[255], 1..=150).unwrap().remove(0);
        let joints = actor.joints(&actor.pose(frame));
        let [hips, head, knee] = [0, 6, 16].map(|joint| in_world(&crowd, joints[joint]));
        for (posed, skinned, centimetres) in [(1, 1, 16.0), (1, 0, 16.0), (0, 0, 30.0)] {
            let show = Show { frame, posed, skinned, hidden: &hidden, eye: DVec3::ZERO, ..SHOW };
            let points = vertices(&playback.draw(&show, &pool).unwrap());
            for joint in [hips, head, knee] {
                let nearest = points.iter().map(|at| at.distance(joint)).fold(f64::MAX, f64::min);
                assert!(nearest < centimetres, "{frame} {posed} {skinned}: {nearest}");
            }
            let aim = Aim::Ray { from: hips + dvec3(900.0, 0.0, 0.0), along: DVec3::NEG_X };
            assert_eq!(playback.pick(&show, &aim, &pool).unwrap(), [255]);
        }
    }
}

#[test]
fn a_record_of_any_numbers_is_drawn_and_exported_without_a_panic() {
    let stage = Stage::new();
    let shot = stage.resolve(&format!("frames = [1, 9]\n{WALKER}{}", area("all", 4, 0, "")));
    let parts = Library::new(shot.characters[0].clone()).physique().parts.len() as u32;
    let (mut writer, _) = Writer::create(&stage.path("crowd.polloi"), &shot, false).unwrap();
    let samples = Simulation::new(&shot, InstructionSet::best()).unwrap().samples().to_vec();
    for step in 0..shot.timing.steps() {
        let wild = |(order, parts): ((u32, u32), u32)| {
            let number = |at: u32| [i32::MIN, 0, i32::MAX, 700, 0][(at as usize * step / 2) % 5];
            Tumble::from_numbers(order, 5 + 4 * parts, (0..10 + 8 * parts).map(number).collect())
                .unwrap()
        };
        let tumbles = &[((0, 0), parts), ((1, 0), 2), ((1, 9), 1), ((3, 0), parts + 1)].map(wild);
        writer.push(Step { samples: &samples, tumbles, ..Step::default() }, &[]).unwrap();
    }
    writer.finish().unwrap();
    for output in ["a.csv --joints", "a.ma", "a.usda", "a.glb", "a.bvh --agents 0"] {
        stage.run(&format!("export crowd.polloi -o {output}"));
    }
    assert!(!String::from_utf8(stage.read("a.csv")).unwrap().contains("NaN"));
    stage.run("preview crowd.polloi -o a.png --size 64x64 --frame 5");
    let mut playback = Playback::new(Arc::new(Crowd::open(&stage.path("crowd.polloi")).unwrap()));
    for posed in [0, 4] {
        playback.draw(&Show { frame: 5.5, posed, ..SHOW }, &Pool::new(Some(1)).unwrap()).unwrap();
    }
}

#[test]
fn a_prop_goes_with_a_tumbling_hand_until_it_has_a_record_of_its_own() {
    let stage = Stage::new();
    stage.write("sword.obj", "v 0 .04 0\nv 0 -.04 0\nv 0 0 .8\nf 1 2 3\n");
    stage.write(
        "own.toml",
        "[[prop]]\nname = \"sword\"\nfile = \"sword.obj\"\njoint = \"RightHand\"\n",
    );
    let (kind, crowd) =
        ("character = \"own.toml\"\nsize = 1.2\n", area("all", 1, 0, "heading = 70"));
    let shot = stage.resolve(&format!("fps = 10\nframes = [1, 20]\n{WALKER}{kind}{crowd}"));
    let (path, library) = (stage.path("crowd.polloi"), Library::new(shot.characters[0].clone()));
    let (mut writer, _) = Writer::create(&path, &shot, false).unwrap();
    let samples = Simulation::new(&shot, InstructionSet::best()).unwrap().samples().to_vec();
    let (mut dropped, lying) = (Tumble::of_prop(0, 0), Vec3::new(3.0, 0.1, -2.0));
    dropped.push(lying, [Quat::from_rotation_z(1.0)], Sway::WHOLE);
    for step in 0..shot.timing.steps() {
        let doll = (step > THROWN).then(|| tumble(&library, 0, samples[0].root, step));
        let tumbles = Vec::from_iter(doll.into_iter().chain((step > 15).then(|| dropped.clone())));
        writer.push(Step { samples: &samples, tumbles: &tumbles, ..Step::default() }, &[]).unwrap();
    }
    writer.finish().unwrap();

    let (crowd, character) = (Crowd::open(&path).unwrap(), library.character());
    let actor = crowd.actors(&[0], 1..=20).unwrap().remove(0);
    let (hand, prop) =
        (character.skeleton.find("RightHand").unwrap(), character.attachments.props[0].joint);
    let [standing, thrown, parted] =
        [2.0, 12.5, 18.5].map(|at| actor.pose(at).in_the_world(&character.skeleton));
    let [before, after] = [&standing, &thrown].map(|own| own[hand].inverse().then(own[prop]));
    assert!(thrown[hand].position.y > 2.0 && before.position.distance(after.position) < 1e-4);
    assert!(before.rotation.angle_between(after.rotation) < 2e-3);
    assert!(parted[prop].position.distance(lying) < 2e-4);
    assert!(parted[prop].rotation.angle_between(Quat::from_rotation_z(1.0)) < 2e-3);
}

#[test]
fn a_free_shape_is_drawn_and_keyed_where_its_record_has_it() {
    let stage = Stage::new();
    let ball = "[[shape]]\nname = \"a ball\"\nsphere = 0.4\nat = [-6, 2, -3]\nfree = true\n";
    let shot =
        stage.resolve(&format!("frames = [1, 150]\n{WALKER}{}{ball}", area("all", 1, 0, "")));
    let (mut writer, _) = Writer::create(&stage.path("crowd.polloi"), &shot, false).unwrap();
    let samples = Simulation::new(&shot, InstructionSet::best()).unwrap().samples().to_vec();
    let rolled = |seconds: f64| seconds.min(4.0) as f32;
    let mut free = [Tumble::of(0)];
    for step in 0..shot.timing.steps() {
        let along = rolled(step as f64 * shot.timing.step);
        free[0].hold();
        free[0].push(
            Vec3::new(along, 0.4, 0.0),
            [Quat::from_rotation_z(-along / 0.4)],
            Sway::WHOLE,
        );
        writer.push(Step { samples: &samples, free: &free, ..Step::default() }, &[]).unwrap();
    }
    writer.finish().unwrap();

    let crowd = Arc::new(Crowd::open(&stage.path("crowd.polloi")).unwrap());
    let centre = |frame: f64| dvec3(rolled(shot.timing.seconds(frame)).into(), 0.4, 0.0);
    let keys = crowd.free_shapes(20..=150).unwrap().remove(0).keys;
    assert!(keys.iter().all(|(at, pose)| pose.position.distance(centre((*at).into())) < 2e-4));
    assert_eq!(
        Vec::from_iter(keys.iter().map(|key| key.0)),
        Vec::from_iter((20..=97).chain([150]))
    );
    let (mut playback, pool) = (Playback::new(crowd.clone()), Pool::new(Some(1)).unwrap());
    for frame in [1.0, 60.5, 140.0] {
        let drawing = playback.draw(&Show { frame, hidden: &[0..=0], ..SHOW }, &pool).unwrap();
        let (points, centre) = (vertices(&drawing), in_world(&crowd, centre(frame)));
        assert!(
            points.len() > 99 && points.iter().all(|at| (at.distance(centre) - 40.0).abs() < 0.05)
        );
    }
}
