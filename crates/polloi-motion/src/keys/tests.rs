//! Reduction of a made-up performance, checked by plain forward kinematics.

use std::ops::RangeInclusive;

use glam::{DVec3, Quat, Vec2, Vec3};

use super::poses::between;
use super::*;
use crate::tests::stage::{Cue, GUARD, STAND, Stage};
use crate::{Library, Placed, Root, State, mannequin};

const FOCAL_PIXELS: f64 = 1800.0;
const SHOT: RangeInclusive<i32> = 11..=290;

/// Sways every joint, circles, and cartwheels one arm through every Euler branch.
struct Dancer {
    distance: f64,
}

impl Performance for Dancer {
    fn pose(&self, frame: i32) -> Pose {
        let time = frame as f32 / 24.0;
        let sway = |seed: usize| 0.012 * (seed % 9) as f32 * libm::sinf(5.0 * time + seed as f32);
        let mut rotations: Vec<Quat> = (0..23)
            .map(|joint| Quat::from_scaled_axis([0, 1, 2].map(|at| sway(3 * joint + at)).into()))
            .collect();
        rotations[8] = Quat::from_rotation_z(0.9 * time) * Quat::from_rotation_y(0.53 * time);
        let position =
            DVec3::new(libm::sin(time.into()), 0.0, self.distance + libm::cos(time.into()));
        let root =
            Root { position, heading: time.into(), state: State::Walk, action: None, cuts: 0 };
        let hips = Vec3::new(0.0, 0.95 + 0.2 * sway(8), 0.0);
        Pose {
            root,
            hips,
            rotations,
            shifts: Vec::new(),
            size: 1.0,
            planted: [frame % 30 < 15, false],
        }
    }

    fn sights(&self, _: f64) -> impl Iterator<Item = Sight> {
        std::iter::once(Sight::new(DVec3::ZERO, DVec3::Z, FOCAL_PIXELS, [1920, 1080], 1.0))
    }
}

fn layout() -> Layout {
    Layout::new(&mannequin::character())
}

fn span(kept: RangeInclusive<i32>, exact: bool) -> Span {
    Span { shot: SHOT, kept, exact }
}

pub(super) fn around<T>(keys: &[(i32, T)], frame: f64) -> (&T, &T, f64) {
    let after = keys.partition_point(|key| f64::from(key.0) <= frame);
    let ((start, from), (end, to)) = (&keys[after - 1], &keys[after.min(keys.len() - 1)]);
    (from, to, (frame - f64::from(*start)) / f64::from((end - start).max(1)))
}

fn play(layout: &Layout, curves: &[Curve], frame: f64) -> Pose {
    let mut pose = Dancer { distance: 0.0 }.pose(0);
    pose.rotations.fill(Quat::IDENTITY);
    for (channel, curve) in layout.channels().iter().zip(curves) {
        let (from, to, part) = around(curve, frame);
        let value = from + (to - from) * part;
        match (channel.link, channel.kind) {
            (None, Kind::Translate) => pose.root.position[channel.axis] = value,
            (None, Kind::Rotate) => pose.root.heading = value,
            (Some(_), Kind::Translate) => pose.hips[channel.axis] = value as f32,
            (Some(joint), Kind::Rotate) => {
                pose.rotations[joint] *=
                    Quat::from_axis_angle(Vec3::AXES[channel.axis], value as f32);
            }
        }
    }
    pose
}

/// Each node of a pose, from `origin`.
pub(super) fn places(layout: &Layout, pose: &Pose, origin: DVec3) -> Vec<Placed> {
    let rotation = Quat::from_rotation_y((pose.root.heading % std::f64::consts::TAU) as f32);
    let mut places = vec![Placed { position: (pose.root.position - origin).as_vec3(), rotation }];
    let mut locals = layout.locals(pose);
    for node in &layout.nodes[1..] {
        let tip = Placed { position: node.rest, rotation: Quat::IDENTITY };
        let Placed { position, rotation } = locals.next().unwrap_or(tip);
        places.push(places[node.parent].then(Placed { position: position * pose.size, rotation }));
    }
    places
}

/// How far apart each node of two poses is on screen.
fn pixels(layout: &Layout, one: &Pose, other: &Pose) -> Vec<f64> {
    let origin = one.root.position;
    let image = |place: Placed| {
        let point = origin + place.position.as_dvec3();
        point.truncate() / point.z * FOCAL_PIXELS
    };
    let places = std::iter::zip(places(layout, one, origin), places(layout, other, origin));
    places.map(|(one, other)| image(one).distance(image(other))).collect()
}

fn worst(layout: &Layout, one: &Pose, other: &Pose) -> f64 {
    pixels(layout, one, other).into_iter().fold(0.0, f64::max)
}

fn half_frames() -> impl Iterator<Item = f64> {
    (2 * SHOT.start()..=2 * SHOT.end()).map(|half| f64::from(half) / 2.0)
}

#[test]
fn an_exact_bake_gives_every_pose_back_without_a_flip() {
    let (layout, dancer) = (layout(), Dancer { distance: 8.0 });
    let curves = layout.curves(&dancer, &span(SHOT, true));
    for frame in SHOT {
        assert!(worst(&layout, &play(&layout, &curves, frame.into()), &dancer.pose(frame)) < 0.01);
    }
    let steps = curves.iter().flat_map(|curve| curve.windows(2));
    assert!(steps.map(|pair| (pair[1].1 - pair[0].1).abs()).fold(0.0, f64::max) < 0.5);
}

#[test]
fn curves_keep_the_bound_on_and_between_frames_and_thin_out_with_distance() {
    let layout = layout();
    let counts = [7.0, 30.0, 120.0, 2000.0].map(|distance| {
        let dancer = Dancer { distance };
        let [exact, thinned] =
            [true, false].map(|exact| layout.curves(&dancer, &span(SHOT, exact)));
        for frame in half_frames() {
            let errors =
                pixels(&layout, &play(&layout, &exact, frame), &play(&layout, &thinned, frame));
            assert!(errors.iter().all(|&error| error <= 1.0), "{distance} m, frame {frame}");
            let ankle = errors[mannequin::LEGS[0].ankle + 1];
            assert!(ankle <= 0.5 || !dancer.pose(frame as i32).planted[0]);
        }
        thinned.iter().map(|curve| curve.len() - 1).sum::<usize>()
    });
    assert!(counts.is_sorted_by(|near, far| *near > far * 3 / 2), "{counts:?}");
}

#[test]
fn poses_keep_the_bound_on_and_between_frames() {
    let (layout, dancer) = (layout(), Dancer { distance: 60.0 });
    let [exact, thinned] = [true, false].map(|exact| layout.poses(&dancer, &span(SHOT, exact)));
    assert!(exact.len() == SHOT.count() && thinned.len() < exact.len() / 2);
    for frame in half_frames() {
        let [exact, thinned] = [&exact, &thinned].map(|keys| {
            let (from, to, part) = around(keys, frame);
            let mut pose = between(from, to, part);
            for (joint, rotation) in pose.rotations.iter_mut().enumerate() {
                *rotation = from.rotations[joint].slerp(to.rotations[joint], part as f32);
            }
            pose
        });
        assert!(worst(&layout, &exact, &thinned) <= 1.0, "frame {frame}");
    }
}

#[test]
fn any_range_agrees_with_the_whole() {
    let (layout, dancer) = (layout(), Dancer { distance: 40.0 });
    let whole = layout.curves(&dancer, &span(SHOT, false));
    for kept in [11..=11, 50..=131, 131..=131, 131..=200, 140..=290, 290..=290] {
        let part = layout.curves(&dancer, &span(kept.clone(), false));
        assert!(part.iter().flatten().all(|key| kept.contains(&key.0)));
        for frame in kept.map(f64::from) {
            assert!(
                worst(&layout, &play(&layout, &whole, frame), &play(&layout, &part, frame)) < 1e-3
            );
        }
    }
}

#[test]
fn a_shot_of_one_frame_has_only_constants() {
    let (span, dancer) =
        (Span { shot: 5..=5, kept: 5..=5, exact: false }, Dancer { distance: 9.0 });
    assert!(layout().curves(&dancer, &span).iter().all(|curve| curve.len() == 1));
    assert_eq!(layout().poses(&dancer, &span), [(5, dancer.pose(5))]);
}

/// Plays each of the mannequin's actions, is put somewhere else, and falls.
struct Fighter<'a>(Stage<'a>);

impl Performance for Fighter<'_> {
    fn pose(&self, frame: i32) -> Pose {
        self.0.walk().pose(f64::from(frame - SHOT.start()) / 24.0, |_| 0.0)
    }

    fn sights(&self, frame: f64) -> impl Iterator<Item = Sight> {
        Dancer { distance: 0.0 }.sights(frame)
    }
}

#[test]
fn actions_and_cuts_keep_the_bound_and_do_not_flip() {
    let (layout, library) = (layout(), Library::new(mannequin::character()));
    for (index, clip) in library.character().actions.iter().enumerate() {
        let (mut stage, cue) =
            (Stage::standing(&library), Cue { asked: Some(&clip.action), ..STAND });
        stage
            .put(Vec2::new(-3.0, 20.0), 0.0, Vec2::ZERO)
            .play(2.0, GUARD)
            .start(index)
            .play(2.0, cue);
        stage.put(Vec2::new(4.0, 24.0), 2.0, Vec2::ZERO).play(2.0, cue).play(6.0, STAND);
        let fighter = Fighter(stage);
        let [exact, thinned] =
            [true, false].map(|exact| layout.curves(&fighter, &span(SHOT, exact)));
        let poses = layout.poses(&fighter, &span(SHOT, false));
        for frame in half_frames() {
            let [one, other] = [frame.floor(), frame.ceil()].map(|at| fighter.pose(at as i32));
            let (truth, baked) = (between(&one, &other, 0.5), play(&layout, &exact, frame));
            let (from, to, part) = around(&poses, frame);
            let errors = [
                worst(&layout, &baked, &play(&layout, &thinned, frame)),
                worst(&layout, &truth, &between(from, to, part)),
                // A flip shows between frames, as angles that stray from the shortest way.
                worst(&layout, &truth, &baked) / 3.0,
            ];
            assert!(
                errors.iter().all(|&error| error <= 1.0),
                "{} at {frame}: {errors:?}",
                clip.name
            );
        }
    }
}
