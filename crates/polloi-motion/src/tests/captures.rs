//! The mannequin is captured as other tools would save it, and must come back as it was.

use glam::{Quat, Vec2, Vec3};

use super::acting::{clips, skin};
use super::stage::{Cue, GUARD, STAND, Stage};
use super::{Frame, Path, RATE, least, most, slide};
use crate::capture::{Capture, Fault, Findings, Overrides, to_action, to_clip};
use crate::rigging::Rigged;
use crate::{Action, Clip, Library, Placed, Play, Skeleton, mannequin};

/// How a capture differs from the mannequin.
#[derive(Clone, Copy)]
struct Studio {
    units_a_metre: f32,
    turn: Quat,
    /// Scales everything above the hips.
    trunk: f32,
    /// Whether each joint has axes of its own.
    odd_axes: bool,
    on_the_spot: bool,
    /// Keeps one frame in this many.
    spacing: usize,
}

const PLAIN: Studio = Studio {
    units_a_metre: 1.0,
    turn: Quat::IDENTITY,
    trunk: 1.0,
    odd_axes: false,
    on_the_spot: false,
    spacing: 1,
};

fn film(speed: f32) -> Vec<Frame> {
    Path::of(&[(5.0, [0.0, speed])]).film(&Library::new(mannequin::character()), 126, 0.3)
}

impl Studio {
    fn capture(&self, film: &[Frame]) -> Capture {
        let skeleton: Skeleton = mannequin::character().skeleton;
        let mut locals = Vec::new();
        let pace = (film[film.len() - 1].joints[0].position - film[0].joints[0].position).z
            / (film.len() - 1) as f32;
        for (index, frame) in film.iter().enumerate().step_by(self.spacing) {
            let world = |joint: usize| {
                let (hips, place) = (frame.joints[0].position, frame.joints[joint]);
                let scale = if joint < mannequin::LEGS[0].hip { self.trunk } else { 1.0 };
                let belt = Vec3::Z * if self.on_the_spot { pace * index as f32 } else { 0.0 };
                let odd = if self.odd_axes { joint as f32 } else { 0.0 };
                let position = hips + (place.position - hips) * scale - belt;
                let axes = Quat::from_rotation_z(odd) * Quat::from_rotation_x(2.0 * odd);
                (self.turn * position * self.units_a_metre, self.turn * place.rotation * axes)
            };
            locals.extend(skeleton.joints.iter().enumerate().map(|(index, joint)| {
                let (origin, axes) = joint.parent.map_or((Vec3::ZERO, Quat::IDENTITY), world);
                let (position, rotation) = world(index);
                let inverse = axes.inverse();
                Placed { position: inverse * (position - origin), rotation: inverse * rotation }
            }));
        }
        Capture::new(skeleton, self.spacing as f64 / RATE as f64, locals)
    }
}

fn convert(capture: &Capture, overrides: &Overrides) -> Result<(Clip, Findings), Fault> {
    to_clip(capture, "take", None, overrides, &mannequin::character())
}

/// The furthest that any joint strays from the film when the clip plays at its speed, in metres.
fn miss(clip: Clip, speed: f32) -> f32 {
    let mut character = mannequin::character();
    character.clips.retain(|own| own.action == Action::Idle);
    assert!(clip.is_sound(23));
    character.clips.push(clip);
    let played = Path::of(&[(3.0, [0.0, speed])]).film(&Library::new(character), 126, 0.3);
    let from_hips =
        |frame: &Frame, at: usize| frame.joints[at].position - frame.joints[0].position.with_y(0.0);
    let pairs = std::iter::zip(film(speed), played);
    most(pairs.map(|(a, b)| most((0..23).map(|at| from_hips(&a, at).distance(from_hips(&b, at))))))
}

#[test]
fn a_walk_and_a_run_come_back_whatever_the_units_axes_and_proportions() {
    let turn = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2) * Quat::from_rotation_y(2.0);
    let odd = Studio { units_a_metre: 100.0, turn, trunk: 0.85, odd_axes: true, ..PLAIN };
    for (speed, action) in [(1.3, Action::Walk), (4.0, Action::Run)] {
        for (studio, unit, up) in [(PLAIN, 1.0, Vec3::Y), (odd, 0.01, Vec3::Z)] {
            let (clip, found) =
                convert(&studio.capture(&film(speed)), &Overrides::default()).unwrap();
            assert_eq!(
                (found.action, found.performer.metres_a_unit, found.performer.up),
                (action, unit, up)
            );
            assert!((found.speed / speed - 1.0).abs() < 0.01 && !found.performer.leading_t_pose);
            let miss = miss(clip, speed);
            assert!(miss < 0.06 * speed, "{action:?} strays by {miss} m");
        }
    }
}

#[test]
fn a_single_cycle_on_the_spot_gets_its_speed_from_its_feet() {
    for (speed, frames) in [(1.3, 133), (4.0, 85)] {
        let studio = Studio { on_the_spot: true, spacing: 4, ..PLAIN };
        let capture = studio.capture(&film(speed)[..frames]);
        let found = convert(&capture, &Overrides::default()).unwrap().1;
        assert!((found.speed / speed - 1.0).abs() < 0.05, "{found:?}");
    }
}

#[test]
fn one_who_stands_is_an_idle_even_for_a_single_frame() {
    for frames in [1, 2, 480] {
        let capture = PLAIN.capture(&film(0.0)[..frames]);
        let (clip, found) = convert(&capture, &Overrides::default()).unwrap();
        assert_eq!((clip.action, found.contacts), (Action::Idle, [None; 2]));
        assert!(clip.hips.iter().all(|hips| (hips.y - 0.985).abs() < 0.01));
        let as_walk = Some(Action::Walk);
        let fault = to_clip(&capture, "", as_walk, &Overrides::default(), &mannequin::character());
        assert!(fault.unwrap_err().message.contains("no whole cycle of a walk"));
    }
}

#[test]
fn a_leading_reference_pose_is_left_out() {
    let mut film = film(1.3);
    let rest = mannequin::character().skeleton.rest_positions();
    film[0].joints =
        rest.iter().map(|&position| Placed { position, ..Placed::default() }).collect();
    let found = convert(&PLAIN.capture(&film), &Overrides::default()).unwrap().1;
    assert!(found.performer.leading_t_pose && found.cycle[0] > 0);
}

#[test]
fn names_match_after_any_prefix_and_a_missing_one_says_how_to_map_it() {
    let mut capture = PLAIN.capture(&film(1.3));
    for joint in &mut capture.skeleton.joints {
        joint.name = format!("mixamorig:{}", joint.name.replace("LeftFoot", "paw").to_uppercase());
    }
    let by_shape = convert(&capture, &Overrides::default()).unwrap().1;
    assert!(by_shape.performer.joints.contains(&("LeftFoot".into(), "mixamorig:PAW".into())));
    // With one shin twice as long, the legs are not twins.
    let paw = capture.skeleton.find("mixamorig:PAW").unwrap();
    capture.skeleton.joints[paw].offset *= 2.0;
    let fault = convert(&capture, &Overrides::default()).unwrap_err();
    assert!(fault.help.contains("joints = { LeftFoot = \"...\" }"), "{fault:?}");
    let joints = vec![("LeftFoot".into(), "paw".into())];
    let found = convert(&capture, &Overrides { joints, ..Overrides::default() }).unwrap().1;
    assert!(found.performer.joints.contains(&("LeftFoot".into(), "mixamorig:PAW".into())));
}

#[test]
fn overrides_are_obeyed() {
    let capture = PLAIN.capture(&film(1.3));
    let (_, detected) = convert(&capture, &Overrides::default()).unwrap();
    let earlier = |frames: [usize; 2]| frames.map(|frame| frame - 2);
    let overrides = Overrides {
        metres_a_unit: Some(2.0),
        speed: Some(3.0),
        cycle: Some(earlier(detected.cycle)),
        contacts: detected.contacts.map(|frames| frames.map(earlier)),
        ..Overrides::default()
    };
    let (clip, found) = convert(&capture, &overrides).unwrap();
    assert_eq!((Some(found.cycle), found.contacts), (overrides.cycle, overrides.contacts));
    assert!((clip.speed - 1.5).abs() < 1e-3 && (found.speed - 3.0).abs() < 1e-3);
}

#[test]
fn an_override_that_cannot_hold_is_a_fault() {
    let none = Overrides::default;
    let pair = |ours: &str, theirs: &str| vec![(ours.into(), theirs.into())];
    let faults = [
        (Overrides { frames: Some([0, 9999]), ..none() }, "`frames = [0, 9999]`"),
        (Overrides { cycle: Some([50, 10]), ..none() }, "`loop = [50, 10]`"),
        (Overrides { cycle: Some([10, 10]), ..none() }, "no whole cycle"),
        (Overrides { cycle: Some([0, 131]), frames: Some([5, 300]), ..none() }, "`loop"),
        (Overrides { contacts: [Some([7, 7]), None], ..none() }, "do not land in turn"),
        (Overrides { speed: Some(f32::NAN), ..none() }, "`speed`"),
        (Overrides { speed: Some(500.0), ..none() }, "travels at"),
        (Overrides { up: Some(Vec3::ZERO), ..none() }, "`up`"),
        (Overrides { joints: pair("Tail", "Hips"), ..none() }, "`Tail`"),
        (Overrides { joints: pair("Head", "Tail"), ..none() }, "`Tail`"),
    ];
    let (capture, onto) = (PLAIN.capture(&film(1.3)), mannequin::character());
    for (overrides, cause) in faults {
        let fault = to_clip(&capture, "", Some(Action::Walk), &overrides, &onto).unwrap_err();
        assert!(fault.message.contains(cause), "{fault:?}");
    }
}

#[test]
fn a_wrong_loop_or_joint_is_a_fault_and_not_an_idle() {
    let cycle = |frames| Overrides { cycle: Some(frames), ..Overrides::default() };
    let joints = |pairs: &[(&str, &str)]| Overrides {
        joints: pairs.iter().map(|&(ours, theirs)| (ours.into(), theirs.into())).collect(),
        ..Overrides::default()
    };
    let faults = [
        (cycle([10, 10]), "`loop = [10, 10]` is too short"),
        (cycle([10, 30]), "too short"),
        (cycle([10, 75]), "not one whole cycle"),
        (cycle([10, 400]), "not one whole cycle"),
        (joints(&[("LeftFoot", "RightFoot")]), "both `LeftFoot` and `RightFoot`"),
        (joints(&[("LeftLeg", "Hips")]), "both `Hips` and `LeftLeg`"),
        (joints(&[("LeftLeg", "Spine")]), "`Spine`, for `LeftLeg`, does not hang"),
        (joints(&[("LeftFoot", "RightFoot"), ("RightFoot", "LeftFoot")]), "does not hang"),
        (joints(&[("LeftArm", "LeftForeArm"), ("LeftForeArm", "LeftArm")]), "does not hang"),
    ];
    let capture = PLAIN.capture(&film(1.3));
    for (overrides, cause) in faults {
        let fault = convert(&capture, &overrides).unwrap_err();
        assert!(fault.message.contains(cause), "{fault:?}");
    }
}

#[test]
fn a_loop_may_be_a_rest_or_a_pose_that_is_asked_for() {
    let cycle = |frames| Overrides { cycle: Some(frames), ..Overrides::default() };
    let (standing, walking) = (PLAIN.capture(&film(0.0)), PLAIN.capture(&film(1.3)));
    assert_eq!(convert(&standing, &cycle([10, 400])).unwrap().0.action, Action::Idle);
    let held = to_clip(&walking, "", Some(Action::Idle), &cycle([10, 10]), &mannequin::character());
    assert_eq!(held.unwrap().1.cycle, [10, 10]);
}

/// One of the mannequin's own clips, from its start until the gait would take over.
fn performed(library: &Library, index: usize) -> Vec<Frame> {
    let clip = &library.character().actions[index];
    let (mut stage, cue) = (Stage::standing(library), Cue { asked: Some(&clip.action), ..STAND });
    let cue = if clip.play == Play::Loop { cue } else { GUARD };
    let film = stage.play(0.5, GUARD).start(index).play(5.0, cue).film();
    let (lead, seconds) =
        if clip.play == Play::Loop { (2 * RATE, 3.0) } else { (RATE / 2, clip.duration) };
    film.into_iter().skip(lead).take((seconds * RATE as f32) as usize).collect()
}

#[test]
fn an_action_comes_back_planted_with_its_blow_and_its_travel() {
    let library = Library::new(mannequin::character());
    let turn = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2) * Quat::from_rotation_y(2.0);
    let studio = Studio { units_a_metre: 100.0, turn, odd_axes: true, spacing: 2, ..PLAIN };
    for (index, own) in clips(&library, "") {
        let (film, mut character) = (performed(&library, index), mannequin::character());
        let capture = studio.capture(&film);
        let (clip, found) =
            to_action(&capture, "", &own.action, &Overrides::default(), &character).unwrap();
        assert_eq!((clip.play, clip.travel.is_empty()), (own.play, own.travel.is_empty()));
        let blows = [found.blow.map(|frame| frame as f32 / 60.0), own.blow];
        assert!((blows[0].unwrap_or(9.0) - blows[1].unwrap_or(9.0)).abs() < 0.06, "{blows:?}");

        character.actions[index] = clip;
        let again = Library::new(character);
        let played = performed(&again, index);
        let lowest =
            least(played.iter().step_by(4).flat_map(|frame| skin(&again, frame)).map(|at| at.y));
        assert!(
            slide(&played) < 0.04 && lowest > -0.03,
            "{}: {} {lowest}",
            own.name,
            slide(&played)
        );
        if own.play != Play::Loop {
            // It may face another way, since it aims its blow.
            let shape = |frame: &Frame, at: usize| {
                let place = frame.joints[at].position;
                Vec2::new(place.with_y(0.0).length(), place.y)
            };
            let pairs = film.iter().zip(&played).skip(RATE / 3);
            let miss = most(
                pairs.flat_map(|(a, b)| (0..23).map(|at| shape(a, at).distance(shape(b, at)))),
            );
            assert!(miss < 0.15, "{} strays by {miss}", own.name);
        }
    }
}

#[test]
fn an_action_obeys_its_settings_and_refuses_those_of_a_walk() {
    let onto = mannequin::character();
    let capture = PLAIN.capture(&performed(&Library::new(onto.clone()), 1));
    let convert = |overrides: Overrides| to_action(&capture, "", "wave", &overrides, &onto);
    let given =
        Overrides { frames: Some([12, 100]), play: Some(Play::Hold), ..Overrides::default() };
    let (clip, found) = convert(Overrides { blow: Some(72), ..given.clone() }).unwrap();
    assert_eq!((clip.play, found.frames, found.blow), (Play::Hold, [12, 100], Some(72)));
    assert!((clip.blow.unwrap() - 0.5).abs() < 1e-4);
    for play in Play::ALL {
        let single = Overrides { frames: Some([5, 5]), play: Some(play), ..Overrides::default() };
        assert!(convert(single).is_ok());
    }

    let fault = |overrides: Overrides| convert(overrides).unwrap_err().message;
    assert!(fault(Overrides { blow: Some(3), ..given.clone() }).contains("`blow = 3`"));
    assert!(fault(Overrides { speed: Some(1.0), ..given.clone() }).contains("`speed`"));
    assert!(fault(Overrides { cycle: Some([20, 80]), ..given.clone() }).contains("`loop`"));
    assert!(to_clip(&capture, "", None, &given, &onto).unwrap_err().message.contains("`play`"));
}

#[test]
fn a_blow_and_a_seat_are_known_by_their_motion_whatever_the_action_is_called() {
    let (library, onto) = (Library::new(mannequin::character()), mannequin::character());
    for (index, own) in clips(&library, "").into_iter().filter(|own| own.1.play != Play::Loop) {
        let capture = Studio { spacing: 4, ..PLAIN }.capture(&performed(&library, index));
        let name = if own.blow.is_some() { "dodge" } else { "deed" };
        let clip = to_action(&capture, "", name, &Overrides::default(), &onto).unwrap().0;
        let found = (clip.blow.is_some(), clip.travel.is_empty());
        assert_eq!(found, (own.blow.is_some(), own.travel.is_empty()), "{}", own.name);
    }
}

#[test]
fn a_start_a_stop_and_a_turn_are_known_by_their_motion() {
    let (library, rigged) = (Library::new(mannequin::character()), Rigged::mannequin());
    let (stand, ahead) = ([0.0; 2], [0.0, 1.3]);
    for (from, to, wanted) in [
        (stand, ahead, "start"),
        (ahead, stand, "stop"),
        (ahead, [1.3, 0.0], "turn"),
        (ahead, ahead, "walk"),
    ] {
        let film = Path::of(&[(1.0, from), (2.5, to)]).film(&library, 126, 0.3);
        let capture = Studio { spacing: 4, ..PLAIN }.capture(&film);
        assert_eq!(rigged.guess(&capture, &Overrides::default()).unwrap(), Some(wanted));
    }
}
