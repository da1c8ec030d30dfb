//! Getting up: from a keyed fall, and from however a rag-doll lies.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::acting::{clips, elbow_room, skin};
use super::animals::animal;
use super::rigs::{named, rigged};
use super::stage::{Cue, STAND, Stage};
use super::{Frame, jolts, least, most, slide};
use crate::mannequin::{self, ARMS, HEAD, LEGS};
use crate::{Library, Placed};

const RISE: Cue = Cue { asked: Some("get_up"), ..STAND };

/// A get-up that starts at once, and the standing after it.
fn rising(library: &Library, clip: usize, ground: fn(Vec2) -> f32) -> Vec<Frame> {
    let mut stage = Stage::new(library, 126, Vec2::ZERO, ground);
    library.start_get_up(stage.act(), clip);
    stage.play(4.2, STAND).film()
}

/// How far a joint moves along the ground while it is lower than some height.
fn dragged(film: &[Frame], joint: usize, height: f32) -> f32 {
    let steps = film.windows(2).map(|pair| [0, 1].map(|at| pair[at].joints[joint].position));
    steps.filter(|ends| ends[1].y < height).map(|[from, to]| from.xz().distance(to.xz())).sum()
}

#[test]
fn a_get_up_starts_lying_leans_on_still_hands_and_feet_and_ends_in_the_idles_stance() {
    let library = Library::new(mannequin::character());
    let idle = Stage::standing(&library).play(1.0, STAND).frame(0.5);
    assert_eq!(clips(&library, "get_up").len(), 4);
    for (index, clip) in clips(&library, "get_up") {
        let (film, name) = (rising(&library, index, |_| 0.0), &clip.name);
        assert!(most(film[0].joints.iter().map(|joint| joint.position.y)) < 0.3, "{name}");
        for (time, jolt) in jolts(&film) {
            assert!(jolt < 60.0, "{name} jolts by {jolt} at {time}");
        }
        assert!(slide(&film) < 0.012, "{name} slides by {}", slide(&film));
        let leaning = &film[60..150];
        let leans =
            |arm: &&[usize; 4]| leaning.iter().all(|own| own.joints[arm[3]].position.y < 0.045);
        let hand = ARMS.iter().find(leans).expect(name)[3];
        assert!(dragged(leaning, hand, 1.0) < 0.012, "{name}: {}", dragged(leaning, hand, 1.0));
        for frame in film.iter().step_by(6) {
            let lowest = least(skin(&library, frame).iter().map(|point| point.y));
            assert!(lowest > -0.015, "{name} sinks by {lowest}");
            assert!(elbow_room(frame) > 0.15, "{name} has an arm in its body");
        }
        let (last, settled) =
            (&film[film.len() - 1], &film[(120.0 * (clip.duration - 0.4)) as usize..]);
        let stance = |frame: &Frame| {
            frame.joints[LEGS[0].ankle].position - frame.joints[LEGS[1].ankle].position
        };
        assert!(stance(last).distance(stance(&idle)) < 0.03 && last.joints[HEAD].position.y > 1.5);
        for leg in LEGS {
            let shuffled = dragged(settled, leg.ball, 1.0);
            assert!(shuffled < 0.03, "{name} shuffles by {shuffled}");
        }
    }
}

#[test]
fn no_joint_of_one_who_gets_up_is_in_a_slope() {
    let slope = |at: Vec2| 0.25 * at.y - 0.15 * at.x;
    let library = Library::new(mannequin::character());
    for (index, clip) in clips(&library, "get_up") {
        let joints = rising(&library, index, slope).into_iter().flat_map(|frame| frame.joints);
        let lowest = least(joints.map(|joint| joint.position.y - slope(joint.position.xz())));
        assert!(lowest > 0.005, "{} sinks to {lowest}", clip.name);
    }
}

#[test]
fn one_who_has_fallen_gets_up_the_way_it_lies_and_one_who_stands_does_not() {
    let library = Library::new(mannequin::character());
    for (index, fall) in clips(&library, "fall") {
        let mut stage = Stage::standing(&library);
        stage.play(0.5, STAND).start(index).play(2.5, STAND);
        library.start(stage.act(), library.action("get_up").unwrap(), 7);
        let name = &library.character().actions[stage.act().playing().unwrap().clip].name;
        assert_eq!(name.contains("belly"), fall.name == "crumple");
        let film = &stage.play(6.0, RISE).film()[360..];
        assert!(most(jolts(film).map(|own| own.1)) < 60.0, "{name}");
        let moved =
            film[0].joints[HEAD].position.xz().distance(film[24].joints[HEAD].position.xz());
        assert!(moved < 0.05, "{name} turns on the ground by {moved}");
        assert!(least(film.iter().flat_map(|own| &own.joints).map(|own| own.position.y)) > 0.005);
        assert!(
            film[420..].iter().all(|frame| frame.joints[0].position.y > 0.9),
            "{name} lies again"
        );
    }
}

#[test]
fn the_get_up_that_is_chosen_is_laid_over_the_body() {
    for character in [mannequin::character(), rigged(&named()).character] {
        let (library, size) = (Library::new(character), 1.2);
        let parts = |frame: &Frame, root: Placed| {
            Vec::from_iter(
                library.physique().parts.iter().map(|own| root.then(frame.joints[own.joint])),
            )
        };
        for ((index, fall), heading) in clips(&library, "fall").into_iter().zip([2.9, -1.0, 0.4]) {
            let fallen =
                Stage::standing(&library).sized(size).start(index).play(3.0, STAND).frame(2.7);
            let rotation = Quat::from_rotation_y(heading);
            let lying = parts(&fallen, Placed { position: Vec3::new(30.0, 0.0, -7.0), rotation });
            let up = library.get_up_for(&lying, size);
            let name = &library.character().actions[up.clip.unwrap()].name;
            assert_eq!(name.contains("belly"), fall.name == "crumple");

            let mut stage = Stage::standing(&library).sized(size);
            library.start_get_up(stage.act(), up.clip.unwrap());
            let (position, rotation) =
                (up.position.extend(0.0).xzy(), Quat::from_rotation_y(up.heading));
            let first = parts(&stage.play(0.3, STAND).frame(0.0), Placed { position, rotation });
            let misses =
                std::iter::zip(&lying, &first).map(|(a, b)| a.position.distance(b.position));
            let miss = most(misses.take(5));
            assert!(miss < 0.1, "{name} misses the trunk by {miss}");
        }
    }
}

#[test]
fn an_animal_with_no_get_up_stands_up_facing_the_way_that_it_lies() {
    let library = animal();
    let standing = Stage::standing(&library).play(0.3, STAND).frame(0.0).joints;
    let rotation = Quat::from_rotation_y(2.0) * Quat::from_rotation_z(1.5);
    let toppled = Placed { position: Vec3::ZERO, rotation };
    let parts = library.physique().parts.iter().map(|own| toppled.then(standing[own.joint]));
    let up = library.get_up_for(&Vec::from_iter(parts), 1.0);
    assert!(up.clip.is_none() && (up.heading - 2.0).abs() < 0.25, "{up:?}");
}
