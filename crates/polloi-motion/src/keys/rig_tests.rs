//! Reduction for a studio's skeleton, checked by the rules of Maya's joints.

use std::ops::RangeInclusive;

use glam::{Affine3, DVec3, Quat, Vec3};

use super::tests::{around, places};
use super::*;
use crate::{Joint, Root, State, mannequin};

const FOCAL_PIXELS: f32 = 1800.0;
const SHOT: RangeInclusive<i32> = 1..=130;
/// The joints after the mannequin's: one that slides, one with no parent, and then fingers.
const SLIDER: usize = 23;

fn any_turn(seed: usize) -> Quat {
    Quat::from_scaled_axis([1, 2, 3].map(|at| 1.5 * libm::sinf((seed * seed * at) as f32)).into())
}

fn character() -> Character {
    let mut character = mannequin::character();
    let joints = &mut character.skeleton.joints;
    joints.truncate(SLIDER);
    joints.push(Joint { slides: true, ..Joint::new("piston", Some(2), Vec3::Z * 0.2) });
    joints.push(Joint { slides: true, ..Joint::new("dropped", None, Vec3::X) });
    joints.extend((0..40).map(|_| Joint::new("finger", Some(9), Vec3::X * 0.03)));
    joints.iter_mut().zip(1..).for_each(|(joint, seed)| joint.axes = any_turn(seed));
    (character.clips, character.actions) = (Vec::new(), Vec::new());
    character
}

struct Giant {
    has_beats: bool,
}

impl Performance for Giant {
    fn pose(&self, frame: i32) -> Pose {
        let (time, count) = (frame as f32 / 24.0, SLIDER + 42);
        let sway = |seed: usize| 0.02 * (seed % 9) as f32 * libm::sinf(3.0 * time + seed as f32);
        let sways = |joint: usize| Vec3::from([0, 1, 2].map(|at| sway(3 * joint + at)));
        let mut rotations: Vec<_> =
            (0..SLIDER + 2).map(sways).map(Quat::from_scaled_axis).collect();
        rotations.resize(count, Quat::from_rotation_z(0.4));
        let mut shifts = vec![Vec3::ZERO; count];
        (shifts[SLIDER], shifts[SLIDER + 1]) = (sways(5) * 4.0, Vec3::NEG_Z * time);
        let position = DVec3::new(time.into(), 0.0, 60.0);
        let heading = 0.3 * f64::from(time);
        let root = Root { position, heading, state: State::Walk, action: None, cuts: 0 };
        Pose { root, hips: Vec3::Y + sways(2), rotations, shifts, size: 2.5, planted: [false; 2] }
    }

    fn sights(&self, _: f64) -> impl Iterator<Item = Sight> {
        std::iter::once(Sight::new(DVec3::ZERO, DVec3::Z, FOCAL_PIXELS.into(), [1920, 1080], 1.0))
    }

    fn important(&self, frames: RangeInclusive<i32>) -> Vec<i32> {
        frames.filter(|frame| self.has_beats && frame % 10 == 0).collect()
    }
}

fn span(exact: bool) -> Span {
    Span { shot: SHOT, kept: SHOT, exact }
}

/// The most pixels by which the origin or a short axis of any link misses its joint's.
fn worst(character: &Character, links: &[Link], curves: &[Curve], layout: &Layout) -> f32 {
    let (rest, mut worst) = (character.skeleton.rest_positions(), 0.0_f32);
    for frame in SHOT {
        let (pose, mut places) = (Giant { has_beats: false }.pose(frame), Vec::new());
        character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let keyed = |link: Option<usize>, mut translate: Vec3| {
            let mut rotate = Quat::IDENTITY;
            for (channel, curve) in layout.channels().iter().zip(curves) {
                let (from, to, part) = around(curve, frame.into());
                let value = (from + (to - from) * part) as f32;
                match channel.kind {
                    _ if channel.link != link => {}
                    Kind::Translate => translate[channel.axis] = value,
                    Kind::Rotate => {
                        rotate *= Quat::from_axis_angle(Vec3::AXES[channel.axis], value)
                    }
                }
            }
            (rotate, translate)
        };
        let sized =
            |(turn, at)| Affine3::from_scale_rotation_translation(Vec3::splat(pose.size), turn, at);
        let heading = Quat::from_rotation_y(pose.root.heading as f32);
        let [root, exact] =
            [keyed(None, Vec3::ZERO), (heading, pose.root.position.as_vec3())].map(sized);
        let mut world: Vec<Affine3> = Vec::new();
        for (index, link) in links.iter().enumerate() {
            let (above, axes, start) =
                link.parent.map_or((root, Quat::IDENTITY, Vec3::ZERO), |at| {
                    (world[at], links[at].to, rest[links[at].joint])
                });
            let (rotate, translate) =
                keyed(Some(index), link.along.inverse() * (rest[link.joint] - start));
            let orient = link.along.inverse() * link.from;
            let local = Affine3::from_rotation_translation(orient * rotate, translate);
            world.push(above * Affine3::from_quat(axes.inverse() * link.along) * local);
            let [found, wanted] = [
                world[index].transform_point3(Vec3::ZERO),
                exact.transform_point3(places[link.joint].position),
            ]
            .map(|point| point.truncate() / point.z * FOCAL_PIXELS);
            worst = worst.max(found.distance(wanted));
        }
    }
    worst
}

fn expect_bound(character: &Character, links: Vec<Link>) -> (Layout, Vec<Curve>) {
    let layout = Layout::on_rig(character, links.clone());
    let [exact, thinned] =
        [true, false].map(|exact| layout.curves(&Giant { has_beats: true }, &span(exact)));
    assert!(worst(character, &links, &exact, &layout) < 0.01);
    assert!((0.5..=1.0).contains(&worst(character, &links, &thinned, &layout)));
    (layout, exact)
}

#[test]
fn orients_sliders_loose_joints_and_size_keep_the_bound_and_fingers_cost_one_key() {
    let character = character();
    let (layout, curves) = expect_bound(&character, Link::all(&character.skeleton));
    for (channel, curve) in layout.channels().iter().zip(&curves) {
        assert!(curve.len() == 1 || channel.link <= Some(SLIDER + 1));
        assert!(curve.windows(2).all(|pair| (pair[1].1 - pair[0].1).abs() < 0.2));
    }
}

#[test]
fn a_rig_with_other_orients_orders_and_parents_keeps_the_bound() {
    let character = character();
    let mut links = Link::all(&character.skeleton);
    links.truncate(SLIDER + 2);
    (links[9].parent, links[SLIDER + 1].parent) = (None, Some(9));
    for (link, seed) in links.iter_mut().zip(1..) {
        (link.along, link.to) = (any_turn(seed + 70), any_turn(seed + 140));
        link.order = Some(RotateOrder::ALL[seed % 6]);
    }
    expect_bound(&character, links);
}

#[test]
fn important_frames_draw_keys_to_them_and_add_few() {
    let layout = Layout::new(&character());
    let [plain, drawn] = [false, true].map(|has_beats| {
        let keys = layout.curves(&Giant { has_beats }, &span(false)).concat();
        (keys.len(), keys.iter().filter(|key| key.0 % 10 == 0 && key.0 < 130).count())
    });
    assert!(drawn.1 > plain.1 * 3 / 2 && drawn.0 < plain.0 * 11 / 10, "{plain:?} {drawn:?}");
}

#[test]
fn poses_placed_together_are_where_each_is_alone_on_any_instructions() {
    let (layout, origin) = (Layout::new(&character()), DVec3::new(1.0, 2.0, 50.0));
    let mut poses = [3, 4, 9, 30, 31, 77].map(|frame| Giant { has_beats: false }.pose(frame));
    // Wide turns, the far side of a quaternion, and a pose with no shifts.
    poses[2].rotations.iter_mut().zip(1..).for_each(|(own, seed)| *own = any_turn(seed));
    poses[4].rotations.iter_mut().for_each(|own| *own = -*own);
    poses[5].shifts.clear();
    let pairs = poses.windows(2).zip([0.25, 0.5, 0.1, 0.75, 0.9]);
    let blends = pairs.map(|(pair, part)| Blend { from: &pair[0], to: &pair[1], part, origin });
    let blends = Vec::from_iter(blends.chain([Blend::of(&poses[2], origin)]));
    for level in [fearless_simd::Level::baseline(), fearless_simd::Level::new()] {
        let mut placer = Placer::new(&layout);
        placer.place_with(level, &blends);
        for (lane, &Blend { from, to, part, .. }) in blends.iter().enumerate() {
            let pose = if part == 0.0 { from.clone() } else { between(from, to, part) };
            let alone = places(&layout, &pose, origin).into_iter().skip(1).map(|own| own.position);
            assert!(placer.points(lane).eq(alone), "lane {lane} with {level:?}");
        }
    }
}
