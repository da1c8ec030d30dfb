//! The rag-dolls that are fitted to characters.

use glam::{Quat, Vec3};

use super::animals::animal;
use super::rigs::{named, rigged};
use super::{least, most};
use crate::database::ClipId;
use crate::{Library, Physique, Placed, Solid, mannequin};

fn places(library: &Library, clip: ClipId, part: f32) -> Vec<Placed> {
    let (pose, mut places) = (library.clip_pose(clip, part).unwrap(), Vec::new());
    library.character().skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
    places
}

/// How far a point is outside a solid.
fn outside(solid: &Solid, point: Vec3) -> f32 {
    match *solid {
        Solid::Capsule { ends: [from, to], radius } => {
            let part = (point - from).dot(to - from) / from.distance_squared(to).max(1e-9);
            point.distance(from.lerp(to, part.clamp(0.0, 1.0))) - radius
        }
        Solid::Box { centre, rotation, half } => {
            ((rotation.inverse() * (point - centre)).abs() - half).max(Vec3::ZERO).length()
        }
    }
}

/// The furthest that any skin is outside all the parts, as the character stands.
fn bare(library: &Library, physique: &Physique) -> f32 {
    let (character, mut skin) = (library.character(), Vec::new());
    let (wardrobe, places) = (&character.wardrobe, places(library, ClipId::Gait(0), 0.0));
    wardrobe.body(&wardrobe.usual(), 0).skin(
        &character.skeleton.rest_positions(),
        &places,
        &mut skin,
    );
    most(skin.into_iter().map(|point| {
        least(
            physique
                .parts
                .iter()
                .map(|own| outside(&own.solid, places[own.joint].inverse().point(point))),
        )
    }))
}

#[test]
fn the_mannequins_parts_hold_its_skin_and_little_else() {
    let library = Library::new(mannequin::character());
    let physique = library.physique();
    assert_eq!(physique.parts.len(), 15);
    assert!(bare(&library, physique) < 0.04, "{}", bare(&library, physique));
    let litres = 1e3 * physique.parts.iter().map(|part| part.solid.volume()).sum::<f32>();
    assert!((70.0..110.0).contains(&litres), "{litres}");
    assert!((70.0..80.0).contains(&physique.mass()));
}

#[test]
fn an_omitted_part_gives_its_skin_and_its_mass_to_its_parent() {
    let library = Library::new(mannequin::character());
    let fewer = Physique::fit(library.character(), &["left_hand".into(), "chest".into()]);
    assert!(fewer.parts.len() == 13 && fewer.is_sound(mannequin::JOINTS));
    assert!((fewer.mass() - library.physique().mass()).abs() < 1.0);
    assert!(bare(&library, &fewer) < 0.05, "{}", bare(&library, &fewer));
}

#[test]
fn knees_and_elbows_are_hinges_that_bend_the_right_way_however_a_rig_rests() {
    for character in [mannequin::character(), rigged(&named()).character] {
        let library = Library::new(character);
        let parts = &library.physique().parts;
        let hinges = Vec::from_iter(parts.iter().filter(|part| part.limits.is_hinge()));
        let names = Vec::from_iter(hinges.iter().map(|part| &part.name[..]));
        assert_eq!(names, ["left_forearm", "right_forearm", "left_shin", "right_shin"]);
        for (clip, at) in library.character().listings().flat_map(|clip| [(clip, 0.2), (clip, 0.5)])
        {
            let places = places(&library, clip.id, at);
            for (index, part) in parts.iter().enumerate().filter(|own| own.1.limits.is_hinge()) {
                let tip = parts.iter().find(|own| own.parent == Some(index)).unwrap();
                let [upper, lower, tip] =
                    [&parts[part.parent.unwrap()], part, tip].map(|own| places[own.joint]);
                let bend =
                    (lower.position - upper.position).angle_between(tip.position - lower.position);
                let angles = part.limits.angles(upper.rotation, lower.rotation);
                assert!(angles.distance(Vec3::Z * bend) < 0.02, "{} in {}", part.name, clip.name);
            }
        }
    }
}

#[test]
fn a_body_that_is_struck_in_its_stride_starts_within_its_limits() {
    let bipeds = [mannequin::character(), rigged(&named()).character].map(Library::new);
    for library in bipeds.iter().chain([&animal()]) {
        let parts = &library.physique().parts;
        for at in 0..7 * library.character().clips.len() {
            let places = places(library, ClipId::Gait(at / 7), (at % 7) as f32 / 7.0);
            for part in &parts[1..] {
                let joints = [parts[part.parent.unwrap()].joint, part.joint];
                let [parent, own]: [Quat; 2] = joints.map(|joint| places[joint].rotation);
                let angles = part.limits.angles(parent, own).to_array();
                for (angle, [least, most]) in angles.into_iter().zip(part.limits.ranges) {
                    assert!((least - 0.1..most + 0.1).contains(&angle), "{}", part.name);
                }
            }
        }
    }
}

#[test]
fn a_foot_that_hangs_from_the_root_is_tied_to_its_shin_and_the_root_is_left_alone() {
    let library = Library::new(rigged(&named()).character);
    let (skeleton, Physique { parts, followers }) =
        (&library.character().skeleton, library.physique());
    let foot = parts.iter().find(|part| part.name == "left_foot").unwrap();
    assert_eq!(skeleton.joints[foot.joint].parent, Some(0));
    assert_eq!(parts[foot.parent.unwrap()].name, "left_shin");
    let mut placed = Vec::from_iter(parts.iter().map(|part| part.joint));
    for follower in followers {
        assert!(placed.contains(&follower.leader));
        placed.push(follower.joint);
    }
    placed.sort_unstable();
    assert_eq!(placed, Vec::from_iter(1..skeleton.joints.len()));
}

#[test]
fn an_animal_has_a_part_for_each_long_bone() {
    let library = animal();
    let physique = library.physique();
    let name = |at: usize| &physique.parts[at].name[..];
    let links = physique.parts.iter().filter_map(|own| Some((name(own.parent?), &own.name[..])));
    let links = Vec::from_iter(links);
    assert!(links.len() == 8 && links.contains(&("body", "a2")) && links.contains(&("a2", "b2")));
    assert!(bare(&library, physique) < 0.03, "{}", bare(&library, physique));
}
