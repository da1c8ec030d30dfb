//! The mannequin's actions, as they play: what they reach, and what an animator would reject.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::stage::{Cue, GUARD, STAND, Stage};
use super::{Frame, RATE, jolts, least, most, slide};
use crate::mannequin::{self, ARMS, HEAD, LEGS, SPINE};
use crate::{Act, ActionClip, Library, Play};

fn library() -> Library {
    Library::new(mannequin::character())
}

/// An action's clips, or with no name all that one who stands can start.
pub(super) fn clips<'a>(library: &'a Library, action: &str) -> Vec<(usize, &'a ActionClip)> {
    let all = library.character().actions.iter().enumerate();
    all.filter(|(_, clip)| clip.action == action || (action.is_empty() && clip.action != "get_up"))
        .collect()
}

fn asking(action: &str) -> Cue<'_> {
    Cue { asked: Some(action), ..STAND }
}

pub(super) fn skin(library: &Library, frame: &Frame) -> Vec<Vec3> {
    let (character, mut points) = (library.character(), Vec::new());
    character.wardrobe.body(&character.wardrobe.usual(), 0).skin(
        &character.skeleton.rest_positions(),
        &frame.joints,
        &mut points,
    );
    points
}

/// How far the nearest hand or elbow is from the spine, which is 0.11 m deep.
pub(super) fn elbow_room(frame: &Frame) -> f32 {
    let trunk = [0, SPINE[0], SPINE[1], SPINE[2], HEAD].map(|at| frame.joints[at].position);
    let arms = ARMS.into_iter().flat_map(|arm| [arm[2], arm[3]]);
    least(arms.flat_map(|at| trunk.map(|joint| joint.distance(frame.joints[at].position))))
}

#[test]
fn every_clip_is_clean_from_the_guard_and_from_standing() {
    let library = library();
    assert!(library.character().is_sound());
    for ((index, clip), before) in
        clips(&library, "").into_iter().flat_map(|at| [(at, GUARD), (at, STAND)])
    {
        let cue = if clip.play == Play::Loop { asking(&clip.action) } else { before };
        let mut stage = Stage::standing(&library);
        let film = stage.play(1.0, before).start(index).play(2.5, cue).play(0.6, before).film();
        let (name, strike) = (&clip.name, 1.0 + clip.blow.unwrap_or(0.1));
        for (time, jolt) in jolts(&film) {
            let limit = if (time - strike).abs() < 0.25 { 200.0 } else { 120.0 };
            assert!(jolt < limit, "{name} jolts by {jolt} at {time}");
        }
        assert!(slide(&film) < 0.012, "{name} slides by {}", slide(&film));
        for frame in film.iter().step_by(3) {
            let lowest = least(skin(&library, frame).iter().map(|point| point.y));
            assert!(lowest > -0.01, "{name} sinks by {lowest}");
            assert!(elbow_room(frame) > 0.15, "{name} has an arm in its body");
            let bend = |upper: usize, lower: usize| {
                let [upper, lower] = [upper, lower].map(|at| frame.joints[at].rotation);
                let turn = upper.inverse() * lower;
                turn.xyz() * turn.w.signum()
            };
            assert!(LEGS.iter().all(|leg| bend(leg.hip, leg.knee).x > 0.0), "{name}'s knee");
            assert!(bend(ARMS[0][1], ARMS[0][2]).y < 0.0 && bend(ARMS[1][1], ARMS[1][2]).y > 0.0);
        }
    }
}

#[test]
fn a_blow_reaches_the_chest_as_the_step_that_reports_it_ends() {
    let library = library();
    assert!(clips(&library, "attack").len() >= 3);
    for (index, clip) in clips(&library, "attack") {
        let mut stage = Stage::standing(&library);
        stage.play(1.0, GUARD).start(index).play(2.0, GUARD);
        let blows: Vec<usize> = (0..30).filter(|&step| stage.progress[step].blow).collect();
        assert_eq!(blows.len(), 1);
        let tip = |early: f64| {
            let points = skin(&library, &stage.frame(0.1 * (blows[0] + 1) as f64 - early));
            points.into_iter().max_by(|a, b| a.z.total_cmp(&b.z)).unwrap()
        };
        // The chest of one who stands 0.95 m away starts 0.12 m nearer.
        let off = (tip(0.0) - Vec3::new(0.0, 1.3, 0.89)).abs();
        assert!(off.cmplt(Vec3::new(0.12, 0.12, 0.06)).all(), "{}: {}", clip.name, tip(0.0));
        assert!(tip(0.1).z < 0.8, "{} arrives early", clip.name);
    }
}

#[test]
fn a_recoil_shows_within_a_tenth_of_a_second() {
    let library = library();
    for (index, clip) in clips(&library, "hit") {
        let mut stage = Stage::standing(&library);
        stage.play(1.0, GUARD).start(index).play(1.0, GUARD);
        let [before, after] = [1.0, 1.1].map(|time| stage.frame(time).joints[HEAD].position);
        assert!(before.z - after.z > 0.05, "{}", clip.name);
    }
}

#[test]
fn a_fall_ends_flat_on_any_ground_where_it_said_it_would() {
    let library = library();
    let grounds: [fn(Vec2) -> f32; 4] = [
        |_| 0.0,
        |at| 0.3 * at.y,
        |at| -0.25 * at.x - 0.2 * at.y,
        |at| 0.08 * libm::sinf(2.0 * at.x) * libm::cosf(2.0 * at.y) + 0.05 * libm::sinf(2.0 * at.y),
    ];
    for ((index, clip), ground) in
        clips(&library, "fall").into_iter().flat_map(|at| grounds.map(|on| (at, on)))
    {
        let mut stage = Stage::new(&library, 5, Vec2::ZERO, ground);
        let foretold = library.lying(stage.play(1.0, GUARD).start(index).act()).unwrap();
        let foretold = foretold.map(|end| stage.in_world(end));
        let film = stage.play(3.0, GUARD).film();
        let (last, name) = (&film[film.len() - 1].joints, &clip.name);
        let height = |point: Vec3| point.y - ground(point.xz());
        let lowest =
            least(film.iter().flat_map(|frame| &frame.joints).map(|at| height(at.position)));
        let highest = most(last.iter().map(|joint| height(joint.position)));
        assert!(lowest > 0.005 && highest < 0.27, "{name} lies from {lowest} to {highest}");
        for (time, jolt) in jolts(&film) {
            assert!(jolt < 120.0, "{name} jolts by {jolt} at {time}");
        }

        let feet = last[LEGS[0].ankle].position.midpoint(last[LEGS[1].ankle].position);
        let told = library.lying(stage.act()).unwrap().map(|end| stage.in_world(end));
        for (end, at) in [last[HEAD].position, feet].into_iter().enumerate() {
            assert!(
                foretold[end].distance(at.xz()) < 0.1 && told[end].distance(foretold[end]) < 0.01
            );
        }
        assert!(stage.in_world(Vec2::ZERO).distance(last[0].position.xz()) < 0.06, "{name}");
        assert_eq!(library.playing(stage.act()), library.action("FALL"));
    }
}

#[test]
fn the_guard_and_a_recoil_leave_the_feet_to_the_gait() {
    let library = library();
    let winded = clips(&library, "hit").into_iter().find(|at| at.1.name == "winded").unwrap().0;
    let film = |acts: bool| {
        let mut stage = Stage::standing(&library);
        let cue = if acts { GUARD } else { STAND };
        stage.play(1.5, Cue { velocity: Vec2::new(0.2, 0.5), ..cue });
        if acts {
            stage.start(winded);
        }
        stage.play(1.5, Cue { velocity: Vec2::new(-0.3, 0.0), turn: Some(1.0), ..cue }).film()
    };
    let (acting, plain) = (film(true), film(false));
    for (frame, (acting, plain)) in acting.iter().zip(&plain).enumerate() {
        let apart = |at: usize| acting.joints[at].position.distance(plain.joints[at].position);
        assert!(most(LEGS.map(|leg| apart(leg.ankle))) < 0.002, "frame {frame}");
        assert!(frame < RATE || apart(ARMS[0][3]) > 0.1);
    }
    assert!((acting[acting.len() - 1].heading - acting[3 * RATE / 2].heading - 1.4).abs() < 0.02);
}

#[test]
fn nothing_pops_however_often_it_is_interrupted() {
    let library = library();
    let standing: Vec<usize> =
        clips(&library, "").iter().filter(|at| at.1.play != Play::Hold).map(|at| at.0).collect();
    for (gap, playback) in [(0.1, 1.0), (0.2, 1.0), (0.5, 1.0), (0.1, 0.3)] {
        let mut stage = Stage::standing(&library);
        for turn in 0..40 {
            let clip = standing[(turn * turn + turn / 3) % standing.len()];
            stage.play(gap, Cue { playback, ..GUARD }).start(clip);
        }
        for step in 1..stage.track.len() - 1 {
            let [before, after] =
                [-1e-4, 1e-4].map(|by| stage.frame(0.1 * step as f64 + by).joints);
            let leap = most(before.iter().zip(after).map(|(a, b)| a.position.distance(b.position)));
            assert!(leap < 0.003, "{leap} at step {step}, every {gap} s");
        }
        let fastest = most(stage.film().windows(2).flat_map(|pair| {
            (0..23).map(|at| pair[0].joints[at].position.distance(pair[1].joints[at].position))
        }));
        assert!(fastest * (RATE as f32) < 14.0, "{fastest} in a frame, every {gap} s");
    }
}

#[test]
fn clips_vary_and_end_as_they_are_meant_to() {
    let library = library();
    let mut stage = Stage::standing(&library);
    stage.play(20.0, asking("attack"));
    let begun = stage.track.iter().filter(|at| at.1.layers[0].age == 1000);
    let begun: Vec<usize> = begun.map(|at| at.1.playing().unwrap().clip).collect();
    assert!(begun.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(clips(&library, "attack").iter().all(|at| begun.contains(&at.0)));

    stage.play(3.0, asking("cheer"));
    assert_eq!(library.playing(stage.act()), library.action("cheer"));
    assert_eq!(stage.progress[stage.progress.len() - 1].holds_still, 1.0);
    assert_eq!(stage.play(1.0, GUARD).progress.last().unwrap().holds_still, 0.0);
    assert_eq!(Act { recent: 0, ..*stage.play(0.5, STAND).act() }, Act::default());
    assert_eq!((library.action("walk"), library.lying(stage.act())), (None, None));

    let mut times: Vec<f32> = (0..20)
        .map(|style| Stage::new(&library, style, Vec2::ZERO, |_| 0.0))
        .map(|mut stage| stage.play(1.0, GUARD).act().playing().unwrap().time)
        .collect();
    times.sort_by(f32::total_cmp);
    assert!(times.windows(2).all(|pair| pair[0] < pair[1]) && times[19] - times[0] > 0.8);
}

#[test]
fn the_pose_with_no_track_is_the_one_that_a_glance_names() {
    let library = library();
    for (index, clip) in clips(&library, "") {
        let mut stage = Stage::standing(&library);
        stage.play(0.5, STAND).start(index).play(1.0, asking(&clip.action));
        let time = if clip.play == Play::Once { 0.93 } else { 1.23 };
        let playing = crate::Glance::at(&stage.track[..], 0.1, time).root.action.unwrap();
        let places =
            [library.action_pose(playing).unwrap(), stage.walk().pose(time, |_| 0.0)].map(|pose| {
                let mut places = Vec::new();
                library.character().skeleton.place(
                    pose.hips,
                    &pose.rotations,
                    &pose.shifts,
                    &mut places,
                );
                places
            });
        let apart = most((0..23).map(|at| places[0][at].position.distance(places[1][at].position)));
        assert!(playing.clip == index && apart < 0.06, "{}: {apart}", clip.name);
    }
}

#[test]
fn a_damaged_act_poses_without_a_panic() {
    let library = library();
    let mut stage = Stage::standing(&library);
    stage.play(0.3, STAND);
    for value in [i32::MIN, -7, 3, 9, 4000, i32::MAX] {
        bytemuck::cast_slice_mut::<Act, i32>(std::slice::from_mut(&mut stage.track[1].1))
            .fill(value);
        assert!(
            [0.05, 0.15].iter().all(|&time| stage.frame(time).joints[HEAD].position.is_finite())
        );
    }
}
