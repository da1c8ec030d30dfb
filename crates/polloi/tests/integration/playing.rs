//! Sizes, the upper body, the gaze and paired attacks, from the shot file to the pose.

use glam::{Vec3, Vec3Swizzles};
use polloi_motion::{Act, Library, METRE, Placed, Sample, Walk, facing};
use polloi_shot::Shot;
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

use crate::stage::Stage;

/// Each agent's track.
fn tracks(shot: &Shot, steps: usize) -> Vec<Vec<(Sample, Act)>> {
    let mut simulation = Simulation::new(shot, InstructionSet::best()).unwrap();
    let mut tracks = vec![Vec::new(); shot.agents.len()];
    for _ in 0..steps {
        let step = simulation.recorded();
        for (agent, track) in tracks.iter_mut().enumerate() {
            track.push((step.samples[agent], step.acts[agent]));
        }
        simulation.step().unwrap();
    }
    tracks
}

fn one(name: &str, [x, z]: [f32; 2], heading: i32, rest: &str) -> String {
    format!(
        "[[placement]]\nname = \"{name}\"\ntype = \"extra\"\ncount = 1\nformation = \"grid\"\n\
         at = [{x}, 0, {z}]\nheading = {heading}\n{rest}\n"
    )
}

fn shot(rules: &str, rest: &str) -> Shot {
    let kind = format!("[[agent_type]]\nname = \"extra\"\nrules = \"\"\"\n{rules}\n\"\"\"\n");
    Stage::new().resolve(&format!("frames = [1, 240]\n{kind}{rest}"))
}

#[test]
fn a_small_walker_cheers_and_looks_aside_without_leaving_its_way() {
    let rules = "rule all when always then move forward at 1.2, play cheer on my upper body, look at spot stage";
    let spot = "[[spot]]\nname = \"stage\"\nat = [30, 0, 30]\n";
    let mut shot = shot(rules, &(one("all", [0.0; 2], 0, "") + spot));
    shot.characters[0].wardrobe.size = [0.7; 2];
    let (track, library) = (tracks(&shot, 40).remove(0), Library::new(shot.characters[0].clone()));
    let walk = Walk {
        library: &library,
        style: shot.style(0),
        size: shot.size(0),
        track: &track[..],
        step: 0.1,
    };
    let (pose, mut joints) = (walk.pose(3.0, |_| 0.0), Vec::<Placed>::new());
    assert!((pose.root.position.z - 3.6).abs() < 0.2 && pose.root.heading.abs() < 0.01);
    assert_eq!(pose.size, 0.7);
    let skeleton = &library.character().skeleton;
    skeleton.place(pose.hips, &pose.rotations, &[], &mut joints);
    let joint = |name| joints[skeleton.find(name).unwrap()];
    assert!(joint("LeftHand").position.y.max(joint("RightHand").position.y) > 1.4);
    assert!((joint("Head").rotation * Vec3::Z).angle_between(Vec3::new(30.0, -1.2, 26.4)) < 0.06);
}

#[test]
fn a_paired_attack_lines_the_two_up_and_gets_its_own_reaction() {
    let rules = "sense near = circle with range 3 m\n\
                 rule blow when someone in my near and my number = 0 and time = 1 then strike them for 1";
    for (gap, headings) in [(1.25, [35, 130]), (0.65, [-30, 220])] {
        let both = one("a", [0.0; 2], headings[0], "") + &one("b", [0.0, gap], headings[1], "");
        let mut shot = shot(rules, &both);
        let [paired, unpaired] = [true, false].map(|is_paired| {
            let clips = &mut shot.characters[0].actions;
            clips.iter_mut().filter(|_| !is_paired).for_each(|clip| clip.reaction = None);
            let (tracks, clips) = (tracks(&shot, 25), &shot.characters[0].actions);
            let blow = tracks[1].iter().position(|own| own.1.playing().is_some()).unwrap();
            let [(one, attack), (other, hit)] = [tracks[0][blow], tracks[1][blow]];
            let [attack, hit] = [attack, hit].map(|act| &clips[act.playing().unwrap().clip]);
            assert!(!is_paired || attack.reaction.as_ref() == Some(&hit.name));
            let made_for = attack.striking_distance(&shot.characters[0]).unwrap();
            assert!((0.85..1.1).contains(&made_for), "{}: {made_for}", attack.name);
            let way = (other.root - one.root).xz().as_vec2() / METRE;
            let angles = [way.angle_to(facing(one.heading)), way.angle_to(-facing(other.heading))];
            [way.length() - made_for, angles[0], angles[1]].map(f32::abs)
        });
        println!("{paired:?} against {unpaired:?}");
        assert!(paired[0] < 0.05 && paired[1] < 0.1 && paired[2] < 0.2, "{paired:?}");
        assert!(unpaired[0] > 0.15 && unpaired[1] > 0.4 && unpaired[2] > 0.6, "{unpaired:?}");
    }
}
