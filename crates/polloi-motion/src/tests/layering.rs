//! What plays over a walk: the upper body, the gaze, fades, and captured changes of pace.

use std::collections::BTreeSet;

use glam::{Quat, Vec2, Vec3};

use super::stage::{Cue, GUARD, STAND, Stage};
use super::{Frame, Path, RATE, jolts, least, most, slide};
use crate::mannequin::{self, ARMS, HEAD, LEGS, SPINE};
use crate::{ActionClip, ActionKey, Cover, Library, Placed, Play, Playing};

const WALK: Cue = Cue { velocity: Vec2::new(0.0, 1.3), ..STAND };

fn walking(library: &Library) -> Stage<'_> {
    Stage::new(library, 126, WALK.velocity, |_| 0.0)
}

fn worst_jolt(film: &[Frame]) -> f32 {
    most(jolts(film).map(|jolt| jolt.1))
}

fn furthest(one: &[Frame], other: &[Frame], joint: usize) -> f32 {
    let apart =
        |(a, b): (&Frame, &Frame)| a.joints[joint].position.distance(b.joints[joint].position);
    most(one.iter().zip(other).map(apart))
}

#[test]
fn any_action_on_the_upper_body_leaves_the_legs_and_the_travel_to_the_walk() {
    let library = Library::new(mannequin::character());
    let plain = walking(&library).play(6.0, WALK).film();
    for action in ["cheer", "attack", "fall", "guard"] {
        let (mut stage, cue) =
            (walking(&library), Cue { asked: Some(action), upper: true, ..WALK });
        let film = stage.play(1.0, WALK).play(2.5, cue).play(2.5, WALK).film();
        assert!(stage.progress.iter().all(|own| own.holds_still == 0.0 && !own.carries));
        for joint in [0, LEGS[0].knee, LEGS[1].ankle] {
            assert!(furthest(&film, &plain, joint) < 1e-3, "{action} moves joint {joint}");
        }
        assert!(furthest(&film, &plain, ARMS[1][3]) > 0.3, "{action}");
        assert!(worst_jolt(&film) < 200.0, "{action} jolts by {}", worst_jolt(&film));
        assert_eq!(stage.act().playing(), None, "{action}");
    }
}

#[test]
fn the_head_turns_to_what_it_looks_at_as_far_as_a_neck_goes_and_lets_go() {
    let library = Library::new(mannequin::character());
    for cue in [WALK, GUARD] {
        let start = || Stage::new(&library, 126, cue.velocity, |_| 0.0);
        let (plain, mut stage) = (start().play(9.0, cue).film(), start());
        let ways = [
            Vec3::new(1.0, 0.5, 1.0),
            Vec3::new(-1.0, -0.3, 1.0),
            Vec3::new(1.0, 0.0, -0.3),
            Vec3::NEG_Z,
        ];
        ways.iter().for_each(|&way| _ = stage.play(1.5, Cue { look: Some(way), ..cue }));
        let film = stage.play(1.0, Cue { look: Some(Vec3::X), ..cue }).play(2.0, cue).film();
        let ahead =
            |turn: usize, joint: usize| film[turn * RATE * 3 / 2].joints[joint].rotation * Vec3::Z;
        assert!(ahead(1, HEAD).angle_between(ways[0]) < 0.05, "{}", ahead(1, HEAD));
        assert!(ahead(2, HEAD).angle_between(ways[1]) < 0.05, "{}", ahead(2, HEAD));
        assert!((0.1..0.4).contains(&ahead(3, HEAD).z) && ahead(3, SPINE[2]).z > 0.8);
        assert!(ahead(4, HEAD).z > 0.97);
        assert!(worst_jolt(&film) < worst_jolt(&plain) + 20.0);
        assert_eq!(furthest(&film, &plain, LEGS[0].ankle), 0.0);
        assert_eq!(stage.act().gaze, Default::default());
    }
}

#[test]
fn a_loop_is_entered_near_the_present_pose_and_a_long_way_takes_a_longer_fade() {
    let library = Library::new(mannequin::character());
    let cheer = library.action("cheer").unwrap();
    let gap = |from: Playing, to: Playing| {
        let [from, to] = [from, to].map(|at| {
            let (pose, mut places) = (library.action_pose(at).unwrap(), Vec::new());
            library.character().skeleton.place(pose.hips, &pose.rotations, &[], &mut places);
            places
        });
        most(from.iter().zip(&to).map(|(a, b)| a.position.distance(b.position)))
    };
    let (mut chosen, mut by_chance, mut entries) = (0.0, 0.0, BTreeSet::new());
    for style in 0..40 {
        let mut stage = Stage::new(&library, style, Vec2::ZERO, |_| 0.0);
        let act = stage.play(1.5, Cue { asked: Some("cheer"), ..STAND }).act();
        assert!(act.layers[0].least_fade() > 0.35);
        entries.insert(act.layers[0].manner >> 8 & 0xff);
        let from = act.playing().unwrap();
        library.start(act, cheer, style);
        let to = act.playing().unwrap();
        chosen += gap(from, to);
        by_chance += gap(from, Playing { time: 0.37 * style as f32, ..to });
        let act = stage.play(1.5, GUARD).act();
        library.start(act, library.action("guard").unwrap(), style);
        assert!(act.layers[0].least_fade() < 0.2);
    }
    assert!(chosen < 0.9 * by_chance && entries.len() > 12, "{chosen} {by_chance} {entries:?}");
}

/// The mannequin's own way along a path as a clip, bent at the waist by `bend` of its time.
fn captured(action: &str, path: Path, bend: impl Fn(f32) -> Vec3) -> ActionClip {
    let character = mannequin::character();
    let film = path.film(&Library::new(character.clone()), 0, 0.3);
    let key = |(index, frame): (usize, &Frame)| {
        let local = |(joint, place): (&crate::Joint, &Placed)| {
            joint.parent.map_or(Quat::IDENTITY, |at| frame.joints[at].rotation.inverse())
                * place.rotation
        };
        let mut pose =
            Vec::from_iter(character.skeleton.joints.iter().zip(&frame.joints).map(local));
        pose[SPINE[0]] = Quat::from_scaled_axis(bend(index as f32 / 30.0)) * pose[SPINE[0]];
        ActionKey::new(frame.joints[0].position, &pose, frame.planted)
    };
    let keys = Vec::from_iter(film.iter().step_by(RATE / 30).enumerate().map(key));
    let (duration, action) = ((keys.len() - 1) as f32 / 30.0, action.into());
    ActionClip {
        action,
        play: Play::Once,
        cover: Cover::Whole,
        duration,
        keys,
        ..character.actions[0].clone()
    }
}

#[test]
fn captured_starts_stops_and_turns_show_while_the_pace_changes_and_keep_the_feet() {
    let (stand, go) = ((2.0, [0.0, 0.0]), (2.0, [0.0, 1.4]));
    let (left, right) = ((2.0, [1.4, 0.0]), (2.0, [-1.4, 0.0]));
    let during = |way: Vec3| move |time: f32| way * (0.3 * f32::from((1.9..2.8).contains(&time)));
    let mut character = mannequin::character();
    character.actions.extend([
        captured("start", Path::of(&[stand, go]), during(Vec3::X)),
        captured("stop", Path::of(&[go, stand]), during(Vec3::NEG_X)),
        captured("turn", Path::of(&[go, left]), during(Vec3::Y)),
    ]);
    let libraries = [mannequin::character(), character].map(Library::new);
    let cases = [
        ([stand, go], Vec3::X),
        ([go, stand], Vec3::NEG_X),
        ([go, left], Vec3::Y),
        ([go, right], Vec3::NEG_Y),
    ];
    for ((legs, way), style) in cases.into_iter().flat_map(|case| [(case, 7), (case, 126)]) {
        let [plain, film] = libraries.each_ref().map(|own| Path::of(&legs).film(own, style, 0.6));
        let waist =
            |frame: &Frame| frame.joints[0].rotation.inverse() * frame.joints[SPINE[0]].rotation;
        let bend =
            |(own, plain)| crate::curve::logarithm(waist(own) * waist(plain).inverse()).dot(way);
        let bends = Vec::from_iter(film.iter().zip(&plain).map(bend));
        assert!(most(bends.iter().copied()) > 0.1, "{way}: {}", most(bends.iter().copied()));
        assert!(least(bends[..3 * RATE / 2].iter().map(|own| -own.abs())) > -1e-3);
        assert!(bends[bends.len() - 1].abs() < 0.02);
        assert!(slide(&film) < 0.003 && worst_jolt(&film) < 140.0, "{way}: {}", worst_jolt(&film));
    }
}
