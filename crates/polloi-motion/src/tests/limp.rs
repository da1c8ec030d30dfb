//! Poses that a rag-doll's record has a share in.

use glam::{Quat, Vec2, Vec3};

use super::rigs::named;
use super::stage::{Cue, STAND, Stage};
use super::{least, most};
use crate::mannequin::{self, SPINE};
use crate::rigging::{RigOverrides, Rigged};
use crate::{Act, Library, Placed, Sample, Sway, Track, Tumble, Walk};

/// The mannequin, and a rig with a root on the floor and a foot that hangs from it.
fn libraries() -> [Library; 2] {
    let rig = Rigged::new(&named(), &RigOverrides::default()).unwrap().0.character;
    [mannequin::character(), rig].map(Library::new)
}

/// A stage's track, with the same records at every step.
struct Tumbled<'a>(&'a [(Sample, Act)], &'a [Tumble]);

impl Track for Tumbled<'_> {
    fn sample(&self, step: usize) -> Sample {
        self.0.sample(step)
    }

    fn act(&self, step: usize) -> Act {
        self.0.act(step)
    }

    fn tumbles(&self, _step: usize) -> &[Tumble] {
        self.1
    }
}

/// The joints, `part` of the way through a stage's last step.
fn joints(stage: &Stage, tumbles: &[Tumble], part: f32) -> Vec<Placed> {
    let (Walk { library, style, size, step, .. }, track) =
        (stage.walk(), &Tumbled(&stage.track, tumbles));
    let time = ((stage.track.len() - 2) as f64 + f64::from(part.min(0.9999))) * step;
    let pose = Walk { library, style, size, track, step }.pose(time, |_| 0.0);
    pose.in_the_world(&library.character().skeleton)
}

fn parts_of(library: &Library, joints: &[Placed]) -> Vec<Placed> {
    library.physique().parts.iter().map(|part| joints[part.joint]).collect()
}

fn push(tumble: &mut Tumble, parts: &[Placed], sway: Sway) {
    tumble.push(parts[0].position, parts.iter().map(|part| part.rotation), sway);
}

fn held(parts: &[Placed], weight: f32) -> [Tumble; 1] {
    let mut tumble = Tumble::of(0);
    push(&mut tumble, parts, Sway { weight, ..Sway::WHOLE });
    [tumble]
}

fn furthest(one: &[Placed], other: &[Placed]) -> f32 {
    most(one.iter().zip(other).map(|(one, other)| one.position.distance(other.position)))
}

/// Parts that are bent anyhow within their limits, by up to a share of them, and touch the ground.
fn sprawled(library: &Library, seed: u32, share: f32) -> Vec<Placed> {
    let mut state = seed.wrapping_mul(0x9e37_79b1) | 1;
    let mut random = || {
        state = (state ^ state >> 15).wrapping_mul(0x2c1b_3c6d).wrapping_add(0x297a_2d39);
        (state >> 8) as f32 / (1 << 24) as f32
    };
    let standing = joints(Stage::standing(library).play(0.3, STAND), &[], 0.0);
    let (parts, mut places) = (&library.physique().parts, Vec::<Placed>::new());
    for part in parts {
        let Some(parent) = part.parent else {
            let [heading, roll] = [random(), random()].map(|own| own * std::f32::consts::TAU);
            let rotation = Quat::from_euler(glam::EulerRot::YXY, heading, 1.57, roll);
            places.push(Placed { position: Vec3::ZERO, rotation });
            continue;
        };
        let [x, y, z] =
            part.limits.ranges.map(|[low, high]| share * (low + (high - low) * random()));
        let turn = Quat::from_scaled_axis(Vec3::new(0.0, y, z)) * Quat::from_rotation_x(x);
        let [outer, inner] = part.limits.frames;
        let socket = standing[parts[parent].joint].inverse().point(standing[part.joint].position);
        places.push(
            places[parent]
                .then(Placed { position: socket, rotation: outer * turn * inner.inverse() }),
        );
    }
    let bottom = parts.iter().zip(&places).map(|(part, place)| {
        place.point(part.solid.furthest(place.rotation.inverse() * Vec3::NEG_Y)).y
    });
    let rise = -least(bottom);
    places.iter_mut().for_each(|place| place.position.y += rise);
    places
}

#[test]
fn a_rag_doll_takes_over_from_a_run_with_no_pop() {
    let run = Cue { velocity: Vec2::new(1.0, 3.0), ..STAND };
    for (library, size) in libraries().iter().zip([1.0, 1.3]) {
        let mut stage = Stage::standing(library).sized(size);
        stage.play(1.5, run);
        let mut tumble = Tumble::of(0);
        for key in 0..=6 {
            let parts = parts_of(library, &joints(&stage, &[], key as f32 / 6.0));
            let (weight, age) = (f32::from(key >= 3), (key - 3) as f32 / 60.0);
            push(&mut tumble, &parts, Sway { weight, age });
        }
        let miss = |part: f32| {
            let tumbles = std::slice::from_ref(&tumble);
            furthest(&joints(&stage, &[], part), &joints(&stage, tumbles, part))
        };
        assert!(miss(0.5) < 5e-4, "{}", miss(0.5));
        let worst = most((0..24).map(|at| miss(at as f32 / 24.0)));
        assert!(worst < 0.01, "{worst}");
    }
}

#[test]
fn at_full_weight_the_parts_are_where_physics_had_them_whatever_plays_beneath() {
    for library in libraries() {
        let (mut still, mut busy) = (Stage::standing(&library), Stage::standing(&library));
        still.play(0.3, STAND);
        busy.put(Vec2::new(3.0, -2.0), 2.0, Vec2::X)
            .play(0.8, Cue { asked: Some("cheer"), ..STAND });
        for seed in 0..40 {
            let parts = sprawled(&library, seed, 1.0);
            let [one, other] = [&still, &busy].map(|own| joints(own, &held(&parts, 1.0), 0.4));
            let miss = furthest(&parts, &parts_of(&library, &one));
            assert!(miss < 0.05, "{seed}: {miss}");
            let first = library.physique().parts[0].joint;
            assert!(furthest(&one[first..], &other[first..]) < 1e-4, "{seed}");
        }
    }
}

#[test]
fn a_spine_shares_its_bend() {
    let library = Library::new(mannequin::character());
    let mut stage = Stage::standing(&library);
    let mut parts = parts_of(&library, &joints(stage.play(0.3, STAND), &[], 0.0));
    parts[1].rotation *= Quat::from_rotation_x(0.6);
    let joints = joints(&stage, &held(&parts, 1.0), 0.0);
    for joint in SPINE {
        let bend = joints[joint].rotation.angle_between(joints[joint - 1].rotation);
        assert!((0.14..0.27).contains(&bend), "{joint}: {bend}");
    }
}

#[test]
fn a_blend_into_a_get_up_is_smooth_and_clear_of_the_ground_with_knees_that_bend_forwards() {
    for (library, seed) in libraries().iter().flat_map(|own| (0..30).map(move |seed| (own, seed))) {
        let parts = sprawled(library, seed, [0.3, 0.6, 0.9][seed as usize % 3]);
        let get_up = library.get_up_for(&parts, 1.0);
        let mut stage = Stage::standing(library);
        library.start_get_up(
            stage.put(get_up.position, get_up.heading, Vec2::ZERO).act(),
            get_up.clip.unwrap(),
        );
        stage.play(0.2, STAND);
        let blend = |at: usize| joints(&stage, &held(&parts, at as f32 / 64.0), 0.0);
        let film = Vec::from_iter((0..=64).map(blend));
        let first = library.physique().parts[0].joint;
        let lowest =
            least(film.iter().flat_map(|joints| &joints[first..]).map(|own| own.position.y));
        assert!(lowest > -0.005, "{seed}: {lowest}");
        let jump = most(film.windows(2).map(|pair| furthest(&pair[0], &pair[1])));
        assert!(jump < 0.08, "{seed}: {jump}");

        for shin in library.physique().parts.iter().filter(|part| part.name.ends_with("shin")) {
            let thigh = library.physique().parts[shin.parent.unwrap()].joint;
            for joints in &film {
                let [outer, inner] = shin.limits.frames;
                let turn = (joints[thigh].rotation * outer).inverse()
                    * joints[shin.joint].rotation
                    * inner;
                let turn = crate::curve::logarithm(turn);
                assert!(turn.z > -0.02 && turn.truncate().length() < 0.1, "{seed}: {turn}");
            }
        }
    }
}
