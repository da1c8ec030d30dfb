//! A four-legged animal whose own walk slides, and whose feet must not.

use std::f32::consts::TAU;

use glam::{Affine3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::rigs::{add, take};
use super::stage::{Cue, STAND, Stage};
use super::{Frame, RATE, least, most};
use crate::capture::Overrides;
use crate::model::Model;
use crate::rigging::{RigOverrides, Rigged};
use crate::{Action, Library, database};

/// Each leg's X and Z, and the phase at which it lands.
const LEGS: [[f32; 3]; 4] =
    [[0.2, -0.5, 0.0], [0.2, 0.5, 0.25], [-0.2, -0.5, 0.5], [-0.2, 0.5, 0.75]];
const BONE: f32 = 0.5;
const HIP: f32 = 0.85;

/// Its hooves go back and forth as a sine does, so they keep pace with the ground only on average.
pub(super) fn animal() -> Library {
    let mut model = Model::default();
    let at = |x, y, z| Affine3::from_translation(Vec3::new(x, y, z));
    add(&mut model, "body", None, at(0.0, HIP, 0.0));
    for (leg, [x, z, _]) in LEGS.into_iter().enumerate() {
        let bent = (BONE * BONE - 0.25 * HIP * HIP).sqrt();
        let hip = add(&mut model, &format!("a{leg}"), Some(0), at(x, HIP, z));
        let knee = add(&mut model, &format!("b{leg}"), Some(hip), at(x, 0.5 * HIP, z + bent));
        add(&mut model, &format!("c{leg}"), Some(knee), at(x, 0.0, z));
    }
    let walk = take(&model, |node, part, local| {
        let Some(node) = node.checked_sub(1) else { return };
        let (sine, cosine) = libm::sincosf(TAU * (part - LEGS[node / 3][2]));
        let hoof = Vec2::new(0.25 * cosine, HIP - 0.15 * sine.min(0.0) * sine.min(0.0));
        let bend = libm::acosf(0.5 * hoof.length() / BONE) - libm::acosf(0.5 * HIP / BONE);
        let turns = [-libm::atan2f(hoof.x, hoof.y) - bend, 2.0 * bend, 0.0];
        local.rotation = Quat::from_rotation_x(turns[node % 3]);
    });
    let given = RigOverrides { is_biped: Some(false), ..RigOverrides::default() };
    let rigged = Rigged::new(&model, &given).unwrap().0;
    let clips = [(take(&model, |_, _, _| {}), Action::Idle), (walk, Action::Walk)];
    let clip = |(capture, action): &(_, Action)| {
        rigged.gait(capture, action.name(), Some(*action), &Overrides::default()).unwrap().0
    };
    let clips = clips.iter().map(clip).collect();
    let mut character = rigged.finish(clips, Vec::new());
    database::describe(&mut character, &[]);
    Library::new(character)
}

fn hoof(frame: &Frame, leg: usize) -> Vec3 {
    frame.joints[3 * leg + 3].position
}

/// Checks that each hoof is on the ground and still for half of the time, and never in the ground.
#[track_caller]
fn check(stage: &Stage) -> Vec<Frame> {
    let film = stage.film();
    for leg in 0..4 {
        let height = |own: &Frame| hoof(own, leg).y - (stage.ground)(hoof(own, leg).xz());
        let speed =
            |pair: &[Frame]| hoof(&pair[0], leg).distance(hoof(&pair[1], leg)) * RATE as f32;
        let held = film.windows(2).filter(|pair| height(&pair[0]) < 0.006 && speed(pair) < 0.03);
        let (held, lowest) =
            (held.count() as f32 / film.len() as f32, least(film.iter().map(height)));
        let fastest = most(film.windows(2).map(speed));
        assert!(
            held > 0.5 && lowest > -0.005 && fastest < 8.0,
            "{leg}: {held}, {lowest}, {fastest}"
        );
    }
    film
}

#[test]
fn hooves_stay_put_at_any_speed_and_on_slopes_and_bumps() {
    let library = animal();
    let grounds: [fn(Vec2) -> f32; 3] =
        [|_| 0.0, |at| 0.25 * at.y + 0.1 * at.x, |at| 0.04 * libm::sinf(3.0 * at.y)];
    for (speed, ground) in [0.3, 1.0, 1.6].into_iter().flat_map(|at| grounds.map(|own| (at, own))) {
        let cue = Cue { velocity: Vec2::Y * speed, ..STAND };
        check(Stage::new(&library, 126, cue.velocity, ground).play(4.0, cue));
    }
}

#[test]
fn it_steps_round_on_the_spot_and_comes_to_rest_with_its_feet_under_it() {
    let library = animal();
    let [turning, walking] =
        [Cue { turn: Some(0.7), ..STAND }, Cue { velocity: Vec2::Y * 0.6, ..STAND }];
    for (cue, size) in [(turning, 1.0), (walking, 1.0), (walking, 1.3)] {
        let mut stage = Stage::standing(&library).sized(size);
        let film = check(stage.play(3.0, cue).play(4.0, Cue { turn: Some(0.0), ..STAND }));
        for (leg, [x, z, _]) in LEGS.into_iter().enumerate() {
            assert!(most(film.iter().map(|own| hoof(own, leg).y)) > 0.04);
            let home = stage.in_world(Vec2::new(x, z) * size);
            let last = film[film.len() - RATE..].iter().map(|own| hoof(own, leg));
            assert!(most(last.map(|at| at.distance(Vec3::new(home.x, 0.0, home.y)))) < 0.01);
        }
    }
}

#[test]
fn the_hind_feet_give_a_walk_its_contacts() {
    let library = animal();
    let entry = &library.character().clips[1].entry;
    let down = |part: f32| [0, 1].map(|side| entry.is_planted(side, part));
    assert_eq!([down(0.25), down(0.75)], [[true, false], [false, true]]);
}
