//! Playback speed, cuts, and baking through both a cut and a fall.

use glam::{DVec3, Vec2, Vec3Swizzles};

use super::stage::{Cue, GUARD, STAND, Stage};
use super::{Frame, jolts, most, slide};
use crate::sample::CYCLE;
use crate::{Glance, Library, mannequin};

const WALK: Cue = Cue { velocity: Vec2::new(0.0, 1.3), ..STAND };

fn walker(library: &Library) -> Stage<'_> {
    Stage::new(library, 126, WALK.velocity, |_| 0.0)
}

fn apart(one: &Frame, other: &Frame) -> f32 {
    most(one.joints.iter().zip(&other.joints).map(|(a, b)| a.position.distance(b.position)))
}

#[test]
fn playback_scales_the_cadence_and_keeps_the_stride_and_the_feet() {
    let library = Library::new(mannequin::character());
    let mut normal = walker(&library);
    normal.play(12.0, WALK);
    let cycles = |stage: &Stage, steps: usize| {
        (stage.track[steps].0.phase - stage.track[0].0.phase) as f32 / CYCLE as f32
    };
    for playback in [0.25, 0.5, 2.0, 4.0, 10.0] {
        let mut stage = walker(&library);
        stage.play(10.0 / playback + 0.2, Cue { playback, ..WALK });
        let ratio = cycles(&stage, (100.0 / playback) as usize) / cycles(&normal, 100);
        assert!((ratio - 1.0).abs() < 0.01, "{ratio} at {playback}");
        let at = |frame: usize| stage.frame(frame as f64 / 120.0 / f64::from(playback));
        let film: Vec<Frame> = (0..1100).map(at).collect();
        let jolt = most(jolts(&film).map(|jolt| jolt.1));
        assert!(slide(&film) < 0.003 && jolt < 140.0, "{} and {jolt} at {playback}", slide(&film));
        let speed = Glance::at(&stage.track[..], 0.1, 0.55).speed;
        assert!((speed - 1.3).abs() < 0.01);
    }
}

#[test]
fn playback_scales_actions_and_the_idle() {
    let library = Library::new(mannequin::character());
    let stages = [1.0, 2.0, 0.5].map(|playback| {
        let (mut stage, cue) = (Stage::standing(&library), Cue { playback, ..STAND });
        stage.play(2.0 / playback, cue).start(2).play(3.0 / playback, cue);
        (stage, f64::from(playback))
    });
    for (time, (stage, playback)) in
        [1.3, 2.25, 2.5, 4.4].into_iter().flat_map(|time| stages.iter().map(move |at| (time, at)))
    {
        assert!(apart(&stage.frame(time / playback), &stages[0].0.frame(time)) < 0.002);
        assert_eq!(stage.progress.iter().filter(|step| step.blow).count(), 1);
    }
}

#[test]
fn a_playback_of_zero_freezes_and_thaws_without_a_pop() {
    let library = Library::new(mannequin::character());
    for (lead, cue) in (0..12).flat_map(|lead| [(lead, WALK), (lead, GUARD), (lead, STAND)]) {
        let mut stage = Stage::new(&library, 126, cue.velocity, |_| 0.0);
        stage
            .play(1.0 + 0.1 * lead as f32, cue)
            .play(1.0, Cue { playback: 0.0, ..cue })
            .play(1.0, cue);
        let frozen = 1.0 + 0.1 * f64::from(lead);
        assert!(apart(&stage.frame(frozen + 0.1), &stage.frame(frozen + 0.99)) < 1e-4);
        assert!(apart(&stage.frame(frozen), &stage.frame(frozen + 0.5)) < 0.02);
        let leap = most(stage.film().windows(2).map(|pair| apart(&pair[0], &pair[1])));
        assert!(leap < 0.06, "{leap}");
    }
}

#[test]
fn nothing_crosses_a_cut() {
    let library = Library::new(mannequin::character());
    let there = Vec2::new(40.0, -7.0);
    let east = Cue { velocity: Vec2::X * 1.3, ..STAND };
    for steps in 10..22 {
        let (seconds, cut) = (0.1 * steps as f32, 0.1 * f64::from(steps));
        let [mut stage, mut uncut, mut fresh] = [0; 3].map(|_| walker(&library));
        stage.play(seconds, WALK).put(there, 1.57, east.velocity).play(1.0, east);
        uncut.play(seconds + 0.2, WALK);
        fresh.put(there, 1.57, east.velocity).play(1.0, east);
        for by in [0.001, 0.03, 0.07, 0.099] {
            assert!(apart(&stage.frame(cut - by), &uncut.frame(cut - by)) < 0.005);
            assert!(apart(&stage.frame(cut + by), &fresh.frame(by)) < 1e-4);
            let [before, after] = [-by, by].map(|by| Glance::at(&stage.track[..], 0.1, cut + by));
            assert_eq!((before.root, after.root.cuts), (stage.walk().root(cut - by), 1));
            assert!(before.root.cuts == 0 && (before.speed - 1.3).abs() < 0.01);
        }
    }

    let mut stage = walker(&library);
    for step in 1..5 {
        stage.play(0.1, STAND).put(there * step as f32, 0.0, Vec2::ZERO);
    }
    let root = stage.walk().root(0.25).position;
    assert_eq!((root.xz().as_vec2(), root), (there * 2.0, DVec3::new(80.0, 0.0, -14.0)));
}
