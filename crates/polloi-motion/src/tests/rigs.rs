//! Models that are made here, as studios' files have them, and how they move as characters.

use std::f32::consts::TAU;

use glam::{Affine3, Quat, Vec2, Vec3};

use super::stage::{Cue, STAND, Stage};
use super::{Frame, RATE, least, most};
use crate::capture::{Capture, Overrides};
use crate::mannequin::{self, ARMS, LEGS};
use crate::model::{Mesh, Model, Node, Take, Transform};
use crate::rigging::{self, RigOverrides, Rigged};
use crate::{Action, Character, Library};

const WALK: Cue = Cue { velocity: Vec2::new(0.0, 1.3), ..STAND };

/// Adds a joint at a place in the world.
pub(super) fn add(model: &mut Model, name: &str, parent: Option<usize>, world: Affine3) -> usize {
    let above = parent.map_or(Affine3::IDENTITY, |parent| model.at_rest()[parent]);
    let (scale, rotation, translation) = (above.inverse() * world).to_scale_rotation_translation();
    let rest = Transform { translation, rotation, scale };
    model.nodes.push(Node { name: name.into(), parent, rest, is_joint: true });
    model.nodes.len() - 1
}

/// The mannequin's skeleton in centimetres with Z up, in an A-pose with bent knees, with any axes,
/// under a scaled root. Its left foot hangs from that root, and its right hand has a finger.
fn awkward(name: impl Fn(usize, &str) -> String) -> Model {
    let (skeleton, mut places) = (mannequin::skeleton(), Vec::new());
    let mut pose = vec![Quat::IDENTITY; mannequin::JOINTS];
    for side in 0..2 {
        pose[ARMS[side][1]] = mannequin::for_side(side, Quat::from_rotation_z(-0.8));
        for (joint, pitch) in
            [(LEGS[side].hip, -0.2), (LEGS[side].knee, 0.4), (LEGS[side].ankle, -0.2)]
        {
            pose[joint] = Quat::from_rotation_x(pitch);
        }
    }
    skeleton.place(Vec3::Y, &pose, &[], &mut places);
    let place = |at: Vec3, seed: usize| {
        let axes = Quat::from_scaled_axis(Vec3::new(1.0, 0.7, -0.4) * seed as f32);
        Affine3::from_scale_rotation_translation(
            Vec3::splat(2.5),
            axes,
            Vec3::new(at.z, at.x, at.y) * 100.0,
        )
    };
    let mut model = Model::default();
    add(&mut model, "root", None, place(Vec3::ZERO, 40));
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let is_loose = name(index, &joint.name).ends_with("LeftFoot");
        let parent = joint.parent.filter(|_| !is_loose).map_or(0, |parent| parent + 1);
        add(
            &mut model,
            &name(index, &joint.name),
            Some(parent),
            place(places[index].position, index),
        );
    }
    let hand = places[ARMS[1][3]];
    add(&mut model, "digit", Some(ARMS[1][3] + 1), place(hand.point(Vec3::NEG_X * 0.1), 50));
    model
}

pub(super) fn named() -> Model {
    awkward(|_, name| format!("studio:{name}"))
}

pub(super) fn rigged(model: &Model) -> Rigged {
    Rigged::new(model, &RigOverrides::default()).unwrap().0
}

/// A second of motion, from each node's change at each part of it.
pub(super) fn take(model: &Model, change: impl Fn(usize, f32, &mut Transform)) -> Capture {
    let locals =
        (0..=30).flat_map(|frame| model.nodes.iter().enumerate().map(move |own| (frame, own)));
    let locals = locals.map(|(frame, (index, node))| {
        let mut local = node.rest;
        change(index, frame as f32 / 30.0, &mut local);
        local
    });
    Capture::of(
        model,
        &Take { name: "take".into(), frame_time: 1.0 / 30.0, locals: locals.collect() },
    )
}

fn library(character: Character) -> Library {
    assert!(character.is_sound());
    Library::new(character)
}

fn film(library: &Library, cue: Cue, ground: fn(Vec2) -> f32) -> Vec<Frame> {
    Stage::new(library, 126, cue.velocity, ground).play(2.0, cue).film()
}

#[test]
fn a_rig_walks_as_the_mannequin_does_whatever_its_units_axes_rest_pose_and_names() {
    let slope = |at: Vec2| 0.2 * at.y;
    let wanted = film(&Library::new(mannequin::character()), WALK, slope);
    for model in [named(), awkward(|index, _| format!("bone{index}"))] {
        let rigged = rigged(&model);
        let found = rigged.findings.clone().unwrap();
        assert_eq!((found.metres_a_unit, found.up, found.facing), (0.01, Vec3::Z, Vec3::X));
        let own = film(&library(rigged.character), WALK, slope);
        let misses = std::iter::zip(&wanted, &own).flat_map(|(wanted, own)| {
            std::iter::zip(&wanted.joints, &own.joints[1..])
                .map(|(a, b)| a.position.distance(b.position))
        });
        let miss = most(misses);
        assert!(miss < 0.02, "{miss}");
    }
}

#[test]
fn a_take_of_the_rigs_own_skeleton_keeps_its_wrist_and_its_fingers() {
    let (model, hand) = (named(), ARMS[1][3] + 1);
    let (rigged, finger) = (rigged(&model), model.nodes.len() - 1);
    let capture = take(&model, |node, _, local| {
        if [hand, finger].contains(&node) {
            local.rotation *= Quat::from_rotation_y(0.9);
        }
    });
    let clip = rigged.action(&capture, "grip", "grip", &Overrides::default()).unwrap().0;
    let library = library(rigged.finish(Vec::new(), vec![clip]));
    let pose = library.action_pose(crate::Playing { clip: 0, time: 0.5 }).unwrap();
    for joint in [hand, finger] {
        let axes = library.character().skeleton.joints[joint].axes;
        let spelt = axes.inverse() * pose.rotations[joint] * axes;
        assert!(spelt.angle_between(Quat::from_rotation_y(0.9)) < 0.01, "{joint}");
    }
}

#[test]
fn a_control_outside_the_body_goes_with_its_joint_and_is_not_swung_round_it() {
    let mut model = named();
    let [knee, toes] = [LEGS[0].knee + 1, LEGS[0].ball + 1];
    let controls =
        [(knee, "kneeCtrl", 30.0), (toes, "toe_IK", 15.0)].map(|(joint, name, ahead)| {
            let place = model.at_rest()[joint].translation + Vec3::X * ahead;
            (joint, add(&mut model, name, Some(0), Affine3::from_translation(place)))
        });
    let film = film(&library(rigged(&model).character), WALK, |_| 0.0);
    for (joint, control) in controls {
        let offset = |own: &Frame| own.joints[control].position - own.joints[joint].position;
        assert!(most(film.iter().map(|own| offset(own).distance(offset(&film[0])))) < 1e-3);
        assert!(most(film.iter().map(|own| own.joints[control].rotation.xyz().length())) < 1e-3);
    }
}

#[test]
fn a_biped_of_twice_a_persons_height_is_scaled_down_with_a_warning_unless_its_units_are_given() {
    let read = |metres: f64, given: RigOverrides| {
        let (rigged, warnings) =
            Rigged::new(&Model { metres: Some(metres), ..named() }, &given).unwrap();
        (rigged.findings.unwrap().height, warnings.concat())
    };
    let (height, said) = read(0.022, RigOverrides::default());
    assert!((height - 1.8).abs() < 1e-3 && said.contains("made 1.80 m"), "{height}: {said}");
    let given = RigOverrides { metres_a_unit: Some(0.022), ..RigOverrides::default() };
    for ((height, said), least) in
        [(read(0.022, given), 3.3), (read(0.013, Default::default()), 2.0)]
    {
        assert!(height > least && !said.contains("made"), "{height}: {said}");
    }
}

/// A box that is a metre high, wide and long.
fn block() -> Mesh {
    let corner =
        |at: u32| Vec3::new((at & 1) as f32 - 0.5, (at >> 1 & 1) as f32, (at >> 2) as f32 - 0.5);
    let triangles = vec![[2, 6, 7], [2, 7, 3], [0, 1, 5], [0, 5, 4]];
    Mesh {
        name: "block".into(),
        points: (0..8).map(corner).collect(),
        triangles,
        ..Mesh::default()
    }
}

/// A body on one foot, which goes back at 0.8 m/s for half of its second on the ground.
fn hopper() -> Character {
    let mut model = Model { meshes: vec![block()], ..Model::default() };
    add(&mut model, "body", None, Affine3::IDENTITY);
    add(&mut model, "hoof", Some(0), Affine3::IDENTITY);
    let walk = take(&model, |node, part, local| {
        let lift = (-libm::sinf(TAU * part)).max(0.0);
        local.translation += Vec3::new(0.0, 0.2 * lift, 0.8 * (part - 0.5).abs()) * node as f32;
    });
    let rigged = rigged(&model);
    let (clip, found) = rigged.gait(&walk, "walk", None, &Overrides::default()).unwrap();
    assert!(found.action == Action::Walk && (found.speed - 0.8).abs() < 0.01, "{found:?}");
    rigged.finish(vec![clip], Vec::new())
}

#[test]
fn a_creatures_cadence_keeps_its_foot_still_at_any_speed_and_it_tilts_to_a_slope() {
    let library = library(hopper());
    for speed in [0.3, 0.8, 2.5] {
        let film = film(&library, Cue { velocity: Vec2::Y * speed, ..STAND }, |_| 0.0);
        let steps = film.windows(2).map(|pair| [0, 1].map(|at| pair[at].joints[1].position));
        let mut slips: Vec<f32> = steps
            .filter(|own| own[0].y.abs() < 1e-4)
            .map(|own| own[0].distance(own[1]) * RATE as f32)
            .collect();
        slips.sort_by(f32::total_cmp);
        assert!(slips[slips.len() / 2] < 0.02 * speed, "{speed}: {slips:?}");
    }
    let ahead = film(&library, WALK, |at| 0.3 * at.y)[50].joints[0].rotation * Vec3::Z;
    assert!((ahead.y / ahead.z - 0.3).abs() < 1e-3, "{ahead}");
}

#[test]
fn a_clip_of_another_skeleton_is_refused_by_a_creature() {
    let mut model = Model { meshes: vec![block()], ..Model::default() };
    add(&mut model, "shell", None, Affine3::IDENTITY);
    let fault = rigged(&model).gait(&take(&named(), |_, _, _| {}), "", None, &Overrides::default());
    assert!(fault.unwrap_err().message.contains("`shell`"));
}

#[test]
fn a_ball_rolls_without_slipping() {
    let node =
        Node { name: "ball".into(), parent: None, rest: Transform::IDENTITY, is_joint: false };
    let model = Model { nodes: vec![node], meshes: vec![block()], ..Model::default() };
    let given = RigOverrides { rolls: true, height: Some(0.4), ..RigOverrides::default() };
    let library = library(Rigged::new(&model, &given).unwrap().0.finish(Vec::new(), Vec::new()));
    let film = film(&library, WALK, |_| 0.0);
    let slips = film.windows(2).map(|pair| {
        let [from, to] = [0, 1].map(|at| pair[at].joints[0]);
        let touching = from.position.with_y(0.0);
        to.point(from.inverse().point(touching)).distance(touching) * RATE as f32
    });
    assert!(most(slips) < 0.1);
}

#[test]
fn a_rider_sits_astride_and_cheers_as_its_mount_goes_on() {
    let mut mount = hopper();
    rigging::seat(&mut mount, mannequin::character(), None, Vec3::ZERO).unwrap();
    let library = library(mount);
    let joint = |name| library.character().skeleton.find(name).unwrap();
    let [riding, cheering] =
        [None, Some("cheer")].map(|asked| film(&library, Cue { asked, ..WALK }, |_| 0.0));
    let heights = |film: &[Frame], name| -> Vec<f32> {
        film.iter().map(|own| own.joints[joint(name)].position.y).collect()
    };
    let hands =
        |film: &[Frame]| most(["LeftHand", "RightHand"].map(|name| most(heights(film, name))));
    assert!(hands(&riding) < 1.5 && hands(&cheering) > 1.7);
    assert!(least(heights(&cheering, "Hips")) > 1.0 && most(heights(&cheering, "LeftFoot")) < 0.7);
    let hooves = std::iter::zip(heights(&riding, "hoof"), heights(&cheering, "hoof"));
    assert!(most(hooves.map(|(own, other)| (own - other).abs())) < 1e-5);
    let knees = ["LeftLeg", "RightLeg"].map(|name| riding[0].joints[joint(name)].position.x);
    assert!(knees[0] > 0.3, "{knees:?}");
    let has = |name| library.character().actions.iter().any(|clip| clip.name == name);
    assert!(has("cross") && !has("front kick"));

    assert!(rigging::seat(&mut mannequin::character(), hopper(), None, Vec3::ZERO).is_err());
}
