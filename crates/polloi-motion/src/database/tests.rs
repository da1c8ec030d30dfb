use glam::{Vec2, Vec3};

use super::*;
use crate::tests::stage::{Cue, STAND, Stage};
use crate::{Act, Library, Walk, mannequin};

const BLOW: &str = "Ft Up Hd Rt St L (1 23) R (1 23) K 1 4 12 20 23";
const WALK: &str = "Lc Wk Sp 3.5 L (1 12) (20 32) R (10 22) (30 42) K 1 6 10 12 18";

fn named<'a>(character: &'a Character, name: &str) -> Listing<'a> {
    character.listings().find(|clip| clip.name == name).unwrap()
}

fn joints(library: &Library, id: ClipId, part: f32) -> Vec<Vec3> {
    let (pose, mut places) = (library.clip_pose(id, part).unwrap(), Vec::new());
    library.character().skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
    places.iter().map(|place| place.position).collect()
}

#[test]
fn the_built_in_blows_and_falls_are_tagged_by_their_motion() {
    let character = mannequin::character();
    for (name, expected) in [
        ("jab", "fight upper hand left straight"),
        ("cross", "fight upper hand right straight"),
        ("overhead swing", "fight upper hand right hook"),
        ("front kick", "fight lower foot right straight"),
        ("backwards", "fall backward"),
        ("crumple", "fall left"),
        ("even idle", "locomotion idle"),
    ] {
        let entry = named(&character, name).entry;
        assert_eq!(format!("{} {}", entry.group, entry.tags.join(" ")), expected, "{name}");
    }
}

#[test]
fn a_few_important_frames_hold_the_blow_and_rebuild_the_clip() {
    let library = Library::new(mannequin::character());
    let clip = named(library.character(), "cross");
    let marks = &clip.entry.important;
    assert!(
        marks.len() < 16 && marks.iter().any(|own| (own.part - clip.blow.unwrap()).abs() < 0.02)
    );
    for pair in marks.windows(2) {
        let [from, to] = [pair[0].part, pair[1].part];
        let [first, middle, last] =
            [from, from.midpoint(to), to].map(|at| joints(&library, clip.id, at));
        let misses = (0..first.len()).map(|at| first[at].midpoint(last[at]).distance(middle[at]));
        assert!(misses.fold(0.0, f32::max) < 0.06, "{pair:?}");
    }
}

#[test]
fn both_of_the_papers_examples_print_as_they_were_read() {
    let mut character = mannequin::character();
    let ids = [named(&character, "cross").id, ClipId::Gait(2)];
    let given =
        [BLOW.into(), format!("{WALK} ...")].map(|text: String| notation::read(&text).unwrap());
    assert_eq!(given.each_ref().map(Given::action), [Some("attack"), Some("walk")]);
    assert_eq!(given[1].contacts[1], Some(vec![[9, 21], [29, 41]]));
    describe(&mut character, &Vec::from_iter(ids.into_iter().zip(given)));
    assert_eq!(ids.map(|id| notation::print(character.entry_mut(id))), [BLOW, WALK]);
}

#[test]
fn every_detected_entry_reads_back_to_the_same() {
    let mut character = mannequin::character();
    let print = |own: &Character| {
        Vec::from_iter(own.listings().map(|clip| (clip.id, notation::print(clip.entry))))
    };
    let printed = print(&character);
    let given = printed.iter().map(|(id, text)| (*id, notation::read(text).unwrap()));
    describe(&mut character, &Vec::from_iter(given));
    assert_eq!(print(&character), printed);
}

#[test]
fn a_slip_in_the_notation_points_at_its_word() {
    for (text, word) in [
        ("Ft Up Hx K 1", "Hx"),
        ("Up Hd", "Up"),
        ("Ft K 0 4", "0"),
        ("Lc Sp fast", "fast"),
        ("Ft L 1 23", "1"),
        ("Ft L (1 23", ""),
        ("Ft K 1 K 2", "K"),
        ("Ft é)", "é"),
        ("", ""),
    ] {
        assert_eq!(&text[notation::read(text).unwrap_err().span], word, "{text}");
    }
}

#[test]
fn a_mirrored_clip_is_the_reflection_of_its_original() {
    let mut character = mannequin::character();
    mirror(&mut character, |_| true);
    assert!(character.is_sound());
    let (twins, library) = (mirror::twins(&character.skeleton), Library::new(character.clone()));
    for clip in character.listings().filter(|clip| !clip.entry.is_mirrored) {
        let image = named(&character, &format!("{} mirrored", clip.name));
        let (own, other) = (clip.entry.important[1].part, image.entry.important[1].part);
        let [seen, reflected] =
            [(clip.id, own), (image.id, other)].map(|(id, at)| joints(&library, id, at));
        for (joint, &twin) in twins.iter().enumerate() {
            let miss = (seen[joint] * Vec3::new(-1.0, 1.0, 1.0)).distance(reflected[twin]);
            assert!(miss < 0.002, "{} {joint} {miss}", clip.name);
        }
    }
    assert!(named(&character, "jab mirrored").entry.tags.contains(&"right".into()));
}

#[test]
fn a_mirrored_attack_is_answered_by_the_mirror_image_of_its_reaction() {
    let mut character = mannequin::character();
    let (cross, count) = (named(&character, "cross").id, character.actions.len());
    mirror(&mut character, |id| id == cross);
    let added =
        character.actions[count..].iter().map(|own| (&own.name[..], own.reaction.as_deref()));
    let answer = "hit on the jaw mirrored";
    assert_eq!(Vec::from_iter(added), [("cross mirrored", Some(answer)), (answer, None)]);
}

#[test]
fn sides_pair_by_name_and_else_by_place() {
    let mut skeleton = mannequin::skeleton();
    let twins = mirror::twins(&skeleton);
    assert_eq!((twins[3], twins[10], twins[22]), (3, 14, 18));
    let mut lopsided = skeleton.clone();
    lopsided.joints[8].offset.y += 0.3;
    skeleton.joints.iter_mut().for_each(|joint| joint.name = "bone".into());
    assert_eq!([mirror::twins(&skeleton), mirror::twins(&lopsided)], [twins.clone(), twins]);
}

#[test]
fn tags_choose_among_many_clips_and_never_one_twice_running() {
    let mut character = mannequin::character();
    (0..2).for_each(|_| mirror(&mut character, |id| matches!(id, ClipId::Action(_))));
    let mut library = Library::new(character);
    let mut drawn = |name: &str, tags: &[&str]| {
        let asked =
            library.select(name, &Vec::from_iter(tags.iter().map(|&tag| tag.into()))).unwrap();
        let (mut act, mut clips) = (Act::default(), Vec::new());
        for random in 0..200 {
            library.start(&mut act, asked, random);
            clips.push(act.playing().unwrap().clip);
            library.start(&mut act, library.action("hit").unwrap(), random);
        }
        assert!(clips.windows(2).all(|pair| pair[0] != pair[1]));
        let kinds =
            clips.iter().map(|&clip| library.character().actions[clip].entry.tags.join(" "));
        Vec::from_iter(std::collections::BTreeSet::from_iter(kinds))
    };
    assert_eq!(
        drawn("attack", &["upper", "right"]),
        ["upper hand right hook", "upper hand right straight"]
    );
    assert_eq!(drawn("attack", &["foot", "lower", "hook", "left"]), ["lower foot left straight"]);
    assert_eq!(drawn("fight", &[]).len(), 6);
}

#[test]
fn an_agent_passes_the_important_frames_of_its_action_and_of_its_gait() {
    let library = Library::new(mannequin::character());
    let times = |stage: &Stage, to: f64| {
        Walk {
            library: &library,
            style: stage.style,
            size: 1.0,
            track: &stage.track[..],
            step: 0.1,
        }
        .important_times(0.0, to)
    };
    let clip = named(library.character(), "cross");
    let ClipId::Action(index) = clip.id else { unreachable!() };
    let passed = times(Stage::standing(&library).start(index).play(1.0, STAND), 0.75);
    let marks = clip.entry.important.iter().map(|mark| f64::from(mark.part * clip.duration));
    let expected = Vec::from_iter(marks.filter(|&time| time < 0.75));
    assert_eq!(passed.len(), expected.len(), "{passed:?} {expected:?}");
    assert!(passed.iter().zip(expected).all(|(own, expected)| (own - expected).abs() < 0.002));

    let velocity = Vec2::Y * 1.3;
    let mut walker = Stage::new(&library, 0, velocity, |_| 0.0);
    let passed = times(walker.play(3.2, Cue { velocity, ..STAND }), 3.0);
    let walk = &library.character().clips[2];
    let expected = 3.0 / walk.duration * walk.entry.important.len() as f32;
    assert!((passed.len() as f32 / expected - 1.0).abs() < 0.2, "{passed:?}");
}
