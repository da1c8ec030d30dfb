//! Sizes, the upper body, the gaze, pairs and changes of pace, from the shot file to the pose.

use glam::{Vec3, Vec3Swizzles};
use polloi_motion::{Act, Library, METRE, Placed, Sample, Walk, facing};
use polloi_shot::Shot;
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

use crate::motion::shared;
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
        assert!(paired[0] < 0.08 && paired[1] < 0.1 && paired[2] < 0.2, "{paired:?}");
        assert!(unpaired[0] > 0.15 && unpaired[1] > 0.4 && unpaired[2] > 0.6, "{unpaired:?}");
    }
}

#[test]
fn real_stops_and_turns_play_with_no_brain_and_do_not_jolt() {
    let Some(folder) = shared("mocap/cmu") else { return };
    let stage = Stage::new();
    let clip = |(take, action): (&str, &str)| {
        format!(
            "[[clip]]\nfile = {:?}\naction = \"{action}\"\n",
            folder.join(format!("{take}.bvh"))
        )
    };
    let clips = [("16_33", "stop"), ("16_57", "stop"), ("16_17", "turn"), ("16_41", "turn")];
    stage.write("extra.toml", clips.map(clip).concat());
    let kind = "frames = [1, 240]\n[[agent_type]]\nname = \"extra\"\ncharacter = \"extra.toml\"\n";
    for speed in [1.3, 3.0] {
        let walker = one("all", [0.0; 2], 90, &format!("speed = {speed}\ngoal_offset = [0, 0, 7]"));
        let shot = stage.resolve(&format!("{kind}{walker}"));
        let mut simulation = Simulation::new(&shot, InstructionSet::best()).unwrap();
        let track = Vec::from_iter(
            (0..90).map(|_| simulation.step().map(|()| simulation.samples()[0]).unwrap()),
        );
        let [film, plain] = [shot.characters[0].clone(), polloi_motion::mannequin::character()]
            .map(|character| {
                let library = Library::new(character);
                let walk = Walk {
                    library: &library,
                    style: shot.style(0),
                    size: 1.0,
                    track: &track[..],
                    step: 0.1,
                };
                Vec::from_iter((0..500).map(|frame| {
                    let (pose, mut joints) =
                        (walk.pose(f64::from(frame) / 60.0, |_| 0.0), Vec::new());
                    library.character().skeleton.place(
                        pose.hips,
                        &pose.rotations,
                        &[],
                        &mut joints,
                    );
                    joints
                }))
            });
        // The joints above the legs.
        let moved =
            |frame: usize, joint: usize| film[frame][joint].position - plain[frame][joint].position;
        let most = |of: &dyn Fn(usize, usize) -> Vec3| {
            (15..499 * 15).map(|at| of(at / 15, at % 15).length()).fold(0.0, f32::max)
        };
        let bend = |frame, joint| {
            moved(frame - 1, joint) + moved(frame + 1, joint) - 2.0 * moved(frame, joint)
        };
        let (furthest, jolt) = (most(&moved), 3600.0 * most(&bend));
        assert!((0.03..0.4).contains(&furthest) && jolt < 100.0, "{furthest} {jolt}");
    }
}

#[test]
fn a_captured_turn_reaches_the_export_of_a_shot_with_no_brain() {
    let Some(folder) = shared("mocap/cmu") else { return };
    let stage = Stage::new();
    let turn = format!("[[clip]]\nfile = {:?}\naction = \"turn\"", folder.join("16_17.bvh"));
    let kind = "frames = [1, 24]\n[[agent_type]]\nname = \"extra\"\ncharacter = \"extra.toml\"\n";
    let [plain, turning] = ["clip = []", &turn].map(|character| {
        stage.write("extra.toml", character);
        stage.simulate(&format!("{kind}{}", one("all", [0.0; 2], 90, "goal_offset = [0, 0, 7]")));
        stage.run("export crowd.polloi -o joints.csv --joints");
        stage.read("joints.csv")
    });
    assert!(plain != turning);
}

#[test]
fn lying_down_on_its_side_and_rising_from_there_do_not_turn_an_agent() {
    let Some(folder) = shared("characters/kaykit") else { return };
    let (stage, file) = (Stage::new(), folder.join("Knight.glb"));
    let clips = [("Lie_Down", "lie_down"), ("Lie_StandUp", "get_up")].map(|(take, action)| {
        format!("[[clip]]\nfile = {file:?}\ntake = \"{take}\"\naction = \"{action}\"\n")
    });
    stage.write("extra.toml", format!("rig = {file:?}\n{}", clips.concat()));
    let kind = "[[agent_type]]\nname = \"extra\"\ncharacter = \"extra.toml\"\n\
        rules = \"rule down when time < 4 then play lie_down\\nrule up when time > 4 then play get_up\"\n";
    let shot = stage.resolve(&format!("{kind}{}", one("a", [0.0; 2], 0, "")));
    for name in ["Lie_Down", "Lie_StandUp"] {
        let clip = shot.characters[0].actions.iter().find(|clip| clip.name.contains(name)).unwrap();
        let turned = clip.travel.last().map_or(0.0, |root| root.z);
        assert!(turned.abs() < 0.3, "{name} turns by {turned}");
    }
}

#[test]
fn a_bulky_knight_stands_a_swords_length_off_and_its_paired_blow_still_lands() {
    let Some(folder) = shared("characters/kaykit") else { return };
    let (stage, file) = (Stage::new(), folder.join("Knight.glb"));
    let clip = |take, rest| format!("[[clip]]\nfile = {file:?}\ntake = \"{take}\"\n{rest}\n");
    let attacks =
        ["1H_Melee_Attack_Slice_Diagonal", "2H_Melee_Attack_Slice", "1H_Melee_Attack_Stab"];
    let clips =
        attacks.map(|take| clip(take, "reaction = \"Hit_A\"")).concat() + &clip("Hit_A", "");
    stage.write("extra.toml", format!("rig = {file:?}\n{clips}"));
    let both = one("a", [0.0; 2], 0, "") + &one("b", [0.0, 1.6], 180, "");
    let shot = stage.resolve(&format!(
        "frames = [1, 72]\n[[agent_type]]\nname = \"extra\"\ncharacter = \"extra.toml\"\n\
         rules = \"\"\"\nsense near = circle with range 3 m\n\
         rule blow when someone in my near and my number = 0 and time = 1 then strike them for 1\n\
         \"\"\"\n{both}"
    ));
    let clips = &shot.characters[0].actions;
    for clip in &clips[..3] {
        assert!(clip.entry.tags.contains(&"right".into()), "{}", clip.name);
    }
    // Its feet slide as it recoils, and never leave the ground.
    assert!(clips[3].entry.contacts.iter().all(|own| own.len() == 1 && own[0][1].part == 1.0));
    let tracks = tracks(&shot, 25);
    let blow = tracks[1].iter().position(|own| own.1.playing().is_some()).unwrap();
    let gap = (tracks[1][blow].0.root - tracks[0][blow].0.root).as_vec3().length() / METRE;
    assert!(gap > 1.0, "{gap}");
}

#[test]
fn a_clip_takes_its_cover_and_its_pair_from_the_character_file() {
    let Some(folder) = shared("mocap/cmu") else { return };
    let stage = Stage::new();
    let write = |rest: &str| {
        let clip = format!("[[clip]]\nfile = {:?}\nframes = [10, 60]\n", folder.join("16_33.bvh"));
        stage.write("extra.toml", clip + rest);
    };
    let shot = "[[agent_type]]\nname = \"extra\"\ncharacter = \"extra.toml\"\n";
    let shot = format!("frames = [1, 2]\n{shot}{}", one("all", [0.0; 2], 0, ""));
    write("action = \"attack\"\ncover = \"upper\"\nreaction = \"Winded\"\ndistance = 1.5");
    let clip = stage.resolve(&shot).characters[0].actions[0].clone();
    assert_eq!(
        (clip.cover.name(), clip.reaction.as_deref(), clip.distance),
        ("upper", Some("Winded"), Some(1.5))
    );
    write("action = \"attack\"\nreaction = \"ouch\"");
    stage.refuses(&shot, &["no clip or action `ouch`"]);
    write("action = \"attack\"\ndistance = 1");
    stage.refuses(&shot, &["no `reaction`"]);
}
