//! What an animator would reject: sliding, sinking, crouching, pops and feet that collide.

use glam::{Vec2, Vec3};

use super::stage::{self, Cue, Stage};
use super::{Frame, Path, RATE, jolts_at, least, most, slide, sole};
use crate::mannequin::{self, LEGS};
use crate::{Library, State};

/// Films of each path. A slide can need one tempo, manner and phase together.
const STYLES: u32 = 32;
const STAND: [f32; 2] = [0.0, 0.0];
const WALK: [f32; 2] = [0.0, 1.3];

/// The knee's bend, in degrees.
fn bend(frame: &Frame, side: usize) -> f32 {
    let [hip, knee, ankle] =
        [LEGS[side].hip, LEGS[side].knee, LEGS[side].ankle].map(|at| frame.joints[at].position);
    (knee - hip).angle_between(ankle - knee).to_degrees()
}

/// The greatest acceleration of any joint, as a film at this rate shows it.
fn jolt(films: &[Vec<Frame>], fps: usize) -> f32 {
    most(films.iter().flat_map(|film| jolts_at(film, fps)).map(|jolt| jolt.1))
}

/// Films a path in every manner and from several phases, checks each film, and returns them.
#[track_caller]
fn check(path: Path) -> Vec<Vec<Frame>> {
    let library = Library::new(mannequin::character());
    let film = |at: u32| path.film(&library, at * 37, (at as f32 * 0.381).fract());
    // A runner starts in the stride of level ground, and takes a step to suit it to a slope.
    let fastest = most(path.legs.iter().map(|leg| Vec2::from(leg.1).length()));
    let settled = if fastest > 2.2 && path.slope != 0.0 { RATE / 2 } else { 0 };
    let films: Vec<_> = (0..STYLES).map(|at| film(at).split_off(settled)).collect();
    let height = |point: Vec3| point.y - path.slope * point.z;
    let frames = || films.iter().flatten();

    let slide = films.iter().map(|film| slide(film));
    let ankles = |frame: &Frame| LEGS.map(|leg| frame.joints[leg.ankle].position);
    let (slide, jolts) = (most(slide), [24, 60].map(|fps| jolt(&films, fps)));
    let lowest = least(frames().flat_map(|f| [sole(f, 0), sole(f, 1)].concat()).map(height));
    let hips = least(frames().map(|frame| height(frame.joints[0].position)));
    let nearest = least(frames().map(ankles).map(|[left, right]| left.distance(right)));
    let figures = format!("{slide} m, {jolts:?} m/s², {lowest} m, {hips} m, {nearest} m: {path:?}");

    assert!(slide < 0.003, "a planted foot slides: {figures}");
    let bounds = if fastest > 2.2 { [130.0, 210.0] } else { [100.0, 140.0] };
    assert!(jolts[0] < bounds[0] && jolts[1] < bounds[1], "a joint pops: {figures}");
    assert!(lowest > -0.002, "a sole is in the ground: {figures}");
    assert!(hips > 0.87 - 0.15 * path.slope.abs(), "it crouches: {figures}");
    assert!(nearest > 0.08, "the feet collide: {figures}");
    films
}

fn ends_standing(film: &[Frame]) -> bool {
    film[film.len() - RATE..].iter().all(|f| f.planted == [true; 2] && f.state == State::Idle)
}

#[test]
fn every_steady_speed_is_clean() {
    for speed in [0.1, 0.3, 0.7, 1.0, 1.6, 2.0, 2.2, 2.5, 3.3, 4.5, 6.0] {
        check(Path::of(&[(4.0, [0.0, speed])]));
    }
}

/// At a corner, the acceleration that is measured doubles with the rate.
#[test]
fn a_steady_stride_has_no_corners() {
    for speed in [0.7, 1.3, 1.9, 2.7, 4.0] {
        let films = check(Path::of(&[(2.0, [0.0, speed])]));
        let [coarse, fine] = [60, 120].map(|fps| jolt(&films, fps));
        assert!(coarse < 100.0 && fine < 1.3 * coarse, "{coarse} and {fine} m/s² at {speed} m/s");
    }
}

#[test]
fn it_runs_off_from_standing() {
    let films = check(Path::of(&[(0.5, STAND), (3.0, [0.0, 4.0])]));
    assert!(jolt(&films, 24) < 100.0 && jolt(&films, 60) < 140.0);
}

#[test]
fn a_walk_has_the_knee_and_bounce_of_a_person() {
    for film in check(Path::of(&[(4.0, WALK)])) {
        let heights = || film.iter().map(|frame| frame.joints[0].position.y);
        assert!((0.03..0.055).contains(&(most(heights()) - least(heights()))));
        assert!((58.0..72.0).contains(&most(film.iter().map(|frame| bend(frame, 0)))));
        let alone = film.iter().filter(|frame| frame.planted == [true, false]);
        assert!(least(alone.map(|frame| bend(frame, 0))) < 20.0);
        assert!(film.iter().all(|f| f.planted != [false; 2] && f.state == State::Walk));
    }
}

#[test]
fn one_who_stands_keeps_both_feet_down_and_its_knees_nearly_straight() {
    for film in check(Path::of(&[(13.0, STAND)])) {
        assert!(film.iter().all(|frame| frame.planted == [true; 2]));
        assert!(most(film.iter().map(|frame| bend(frame, 0).min(bend(frame, 1)))) < 15.0);
    }
}

#[test]
fn it_starts_and_comes_to_rest() {
    let films = check(Path::of(&[(1.0, STAND), (3.0, WALK), (5.0, STAND)]));
    assert!(films.iter().all(|film| ends_standing(film)));
}

#[test]
fn one_who_starts_facing_away_turns_round() {
    for heading in [1.5, -2.2, 3.1] {
        for film in check(Path { heading, ..Path::of(&[(0.5, STAND), (4.0, WALK)]) }) {
            assert!(libm::cosf(film[5 * RATE / 2].heading) > 0.99);
        }
    }
}

#[test]
fn it_turns_corners_and_doubles_back() {
    check(Path::of(&[(2.0, WALK), (2.0, [1.3, 0.0]), (3.0, [-1.3, 0.0])]));
    check(Path::of(&[(1.0, WALK), (0.5, [1.0, 0.5]), (0.5, [-1.0, 0.8]), (2.0, WALK)]));
    check(Path::of(&[(1.0, [0.0, 3.0]), (3.0, [3.0, 0.0])]));
}

#[test]
fn one_who_is_nudged_steps_aside_without_turning() {
    for push in [[0.5, 0.0], [-0.5, 0.0], [0.0, -0.5], [0.35, 0.35]] {
        let legs = [(0.5, STAND), (0.8, push), (5.0, STAND)];
        for film in check(Path { pushed: true, ..Path::of(&legs) }) {
            assert!(ends_standing(&film) && film.iter().all(|frame| frame.heading.abs() < 0.1));
        }
    }
}

#[test]
fn a_quick_sidestep_does_not_pop_the_hips() {
    let library = Library::new(mannequin::character());
    for (speed, style) in [1.1, -1.1, 0.8].into_iter().flat_map(|at| [(at, 37), (at, 126)]) {
        let mut stage = Stage::new(&library, style, Vec2::ZERO, |_| 0.0);
        let cue =
            |part: f32| Cue { velocity: Vec2::X * speed * part, turn: Some(0.0), ..stage::STAND };
        for part in [0.2, 0.4, 0.6, 0.8] {
            stage.play(0.1, cue(part));
        }
        let film = stage.play(3.0, cue(1.0)).film();
        let heights = Vec::from_iter(film.iter().map(|frame| frame.joints[0].position.y));
        let pop = |heights: &[f32]| {
            most(heights.windows(RATE / 5).map(|own| most(own.to_vec()) - least(own.to_vec())))
        };
        let [setting_off, steady] = [&heights[..], &heights[2 * RATE..]].map(pop);
        assert!(setting_off < 0.11 && steady < 0.06, "{setting_off} and {steady} m at {speed} m/s");
        assert!(slide(&film) < 0.003 && jolt(&[film], 24) < 110.0);
    }
}

#[test]
fn it_breaks_into_a_run_and_slows_to_a_walk() {
    for film in check(Path::of(&[(1.0, WALK), (3.0, [0.0, 3.5]), (3.0, WALK)])) {
        let mut states: Vec<State> = film.iter().map(|frame| frame.state).collect();
        states.dedup();
        assert_eq!(states, [State::Walk, State::Run, State::Walk]);
        assert!(film.iter().any(|frame| frame.planted == [false; 2]));
    }
}

#[test]
fn feet_lie_on_a_slope_going_up_down_and_across() {
    for slope in [0.3, -0.3] {
        check(Path { slope, ..Path::of(&[(3.0, WALK), (3.0, STAND)]) });
        check(Path { slope, ..Path::of(&[(4.0, [0.0, 3.0])]) });
        check(Path { slope, heading: 1.57, ..Path::of(&[(4.0, [1.3, 0.0])]) });
    }
}
