//! Motion, through the command: from a character file to the joints of an export.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use glam::DVec3;
use serde_json::Value;

use crate::stage::{Stage, WALKER};

/// A long-legged walk at 1.25 m/s in centimetres with Z up, 75 frames a cycle, arms down at rest.
pub fn synthetic_walk() -> String {
    let chain = |links: &[(String, [i32; 3])]| {
        let open = links.iter().map(|(name, [x, y, z])| {
            format!("JOINT rig:{name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS 1 Xrotation\n")
        });
        open.collect::<String>() + &"}\n".repeat(links.len())
    };
    let mut text = String::from("HIERARCHY\nROOT rig:Hips\n{\nOFFSET 0 0 0\n");
    text += "CHANNELS 2 Yposition Zposition\n";
    text += &chain(&[("Head".into(), [0, 0, 60])]);
    for (side, x) in [("Left", 1), ("Right", -1)] {
        let named = |(name, offset)| (format!("{side}{name}"), offset);
        let leg = [("UpLeg", [8 * x, 0, 0]), ("Leg", [0, 0, -52]), ("Foot", [0, 0, -43])];
        let arm = [("Arm", [15 * x, 0, 42]), ("ForeArm", [0, 0, -25]), ("Hand", [0, 0, -22])];
        text += &(chain(&leg.map(named)) + &chain(&arm.map(named)));
    }
    text += "}\nMOTION\nFrames: 200\nFrame Time: 0.0133333\n";
    for frame in 0..200 {
        let time = f64::from(frame) / 75.0;
        let height = 89.0 - 2.5 * libm::cos(2.0 * TAU * (time - 0.05));
        write!(text, "{} {} 0", -125.0 * time, height + 8.0).unwrap();
        for phase in [time.fract(), (time + 0.5).fract()] {
            let swung = ((phase - 0.6) / 0.4).max(0.0);
            let ahead = 36.0 + 125.0 * (swung * swung * (3.0 - 2.0 * swung) - phase);
            let below = height - 10.0 * libm::sin(PI * swung);
            let span = libm::hypot(ahead, below).min(94.9);
            let angle =
                |a: f64, b: f64, c: f64| libm::acos((a * a + b * b - c * c) / (2.0 * a * b));
            let thigh = -libm::atan2(ahead, below) - angle(52.0, span, 43.0);
            let knee = PI - angle(52.0, 43.0, span);
            for angle in [thigh, knee, -thigh - knee, 0.3 * libm::cos(TAU * phase), -0.4, 0.0] {
                write!(text, " {}", angle.to_degrees()).unwrap();
            }
        }
        text += "\n";
    }
    text
}

/// A folder of data made by others, which is not part of the repository.
pub fn shared(folder: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(folder);
    if !path.is_dir() {
        eprintln!("skipped: {} is absent", path.display());
    }
    path.is_dir().then_some(path)
}

fn found(stage: &Stage) -> Vec<Value> {
    let facts: Value = serde_json::from_str(&stage.run("info character.toml --json")).unwrap();
    facts["clips"].as_array().unwrap().clone()
}

/// Walks `character.toml` up a slope of one in five, checks its feet, and returns its joints.
fn climb(stage: &Stage, speed: f64) -> Vec<Vec<DVec3>> {
    stage.write("hill.obj", "v -9 -2 -10\nv -9 8 40\nv 9 8 40\nv 9 -2 -10\nf 1 2 3 4\n");
    stage.write("people.csv", "x,y,z,goal_x,goal_y,goal_z\n0,0,0,0,7,35\n");
    stage.simulate(&format!(
        "fps = 60\nframes = [1, 300]\n[[ground]]\nmesh = \"hill.obj\"\n{WALKER}speed = {speed}\n\
         character = \"character.toml\"\n[[placement]]\ntype = \"walker\"\npoints = \"people.csv\"\n"
    ));
    stage.run("export crowd.polloi -o joints.csv --joints");
    let table = String::from_utf8(stage.read("joints.csv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let point = |row: &Vec<&str>| DVec3::from([3, 4, 5].map(|at| row[at].parse::<f64>().unwrap()));
    let frames: Vec<Vec<DVec3>> = rows.chunks(23).map(|f| f.iter().map(point).collect()).collect();
    let feet =
        || (0..23).filter(|&at| ["Foot", "ToeBase"].iter().any(|n| rows[at][2].ends_with(n)));

    let mut sliding = 0.0;
    for pair in frames.windows(2) {
        let height = |joint: usize| pair[0][joint].y - 0.2 * pair[0][joint].z;
        assert!(feet().all(|joint| height(joint) > 0.015), "a foot is in the ground");
        assert!((0.82..1.05).contains(&height(0)), "the hips are at {} m", height(0));
        sliding += feet().map(|at| pair[0][at].distance(pair[1][at])).fold(f64::MAX, f64::min);
    }
    let jolt =
        |span: &[Vec<DVec3>], at: usize| (span[0][at] + span[2][at] - 2.0 * span[1][at]).length();
    // The first step suits the stride to the slope.
    let jolts =
        frames[30..].windows(3).flat_map(|span| (0..23).map(move |at| jolt(span, at) * 3600.0));
    let (sharpest, bound) = (jolts.fold(0.0, f64::max), if speed > 2.0 { 210.0 } else { 120.0 });
    assert!(sharpest < bound, "a joint pops at {sharpest} m/s², going at {speed} m/s");
    assert!(frames[299][0].z > 3.5 * speed);
    // Both joints move a little as a foot rolls over its heel, and a run has flight.
    assert!(speed > 2.0 || sliding < 0.2, "the stillest foot joint moves {sliding} m in all");
    frames
}

#[test]
fn a_z_up_centimetre_capture_of_other_proportions_is_detected_and_planted() {
    let stage = Stage::new();
    stage.write("character.toml", "clip = []");
    let built_in = climb(&stage, 1.2);

    stage.write("walk.bvh", synthetic_walk());
    stage.write("character.toml", "[[clip]]\nfile = \"walk.bvh\"\n");
    let clip = &found(&stage)[0];
    let number = |value: &Value| value.as_f64().unwrap();
    assert_eq!((clip["action"].as_str(), clip["up"].as_str()), (Some("walk"), Some("z")));
    assert_eq!(number(&clip["units"]), 0.01);
    assert_eq!(number(&clip["loop"][1]) - number(&clip["loop"][0]), 75.0);
    assert!((number(&clip["speed"]) - 1.25).abs() < 0.01);
    // The left foot lands on frame 0 of each cycle, and lifts on frame 45.
    for (frame, truth) in [(0, 0.0), (1, 45.0)] {
        let miss = (number(&clip["left_contact"][frame]) - truth + 37.0).rem_euclid(75.0) - 37.0;
        assert!(miss.abs() <= 2.0, "{clip}");
    }
    assert_ne!(climb(&stage, 1.2), built_in);
}

#[test]
fn a_truncated_capture_names_its_own_line_and_the_character_file() {
    let (stage, walk) = (Stage::new(), synthetic_walk());
    let cut = &walk[..walk.len() / 2];
    stage.write("walk.bvh", cut);
    stage.write("character.toml", "[[clip]]\nfile = \"walk.bvh\"\n");
    let said = stage.remarks("lint character.toml", 1);
    for part in [&format!("walk.bvh:{}", cut.lines().count()), "character.toml:2", "cut short"] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn a_joint_with_another_name_can_be_mapped_as_the_error_says() {
    let stage = Stage::new();
    // Legs of different lengths cannot be found by their shape.
    let lame = synthetic_walk().replacen("OFFSET 0 0 -43", "OFFSET 0 0 -33", 1);
    stage.write("walk.bvh", lame.replace("rig:LeftFoot", "left paw"));
    let clip = "[[clip]]\nfile = \"walk.bvh\"\naction = \"idle\"\n";
    stage.write("character.toml", clip);
    assert!(stage.remarks("lint character.toml", 1).contains("joints = { LeftFoot = "));
    stage.write("character.toml", format!("{clip}joints = {{ LeftFoot = \"left paw\" }}\n"));
    assert_eq!(found(&stage)[0]["joints"]["LeftFoot"], "left paw");
}

#[test]
fn a_capture_with_any_other_word_is_an_action_and_the_rest_stay_built_in() {
    let stage = Stage::new();
    stage.write("walk.bvh", synthetic_walk());
    let clip = |rest: &str| format!("[[clip]]\nfile = \"walk.bvh\"\n{rest}\n");
    let clips = [
        clip("action = \"Attack\"\nframes = [10, 70]\nblow = 40"),
        clip("action = \"march\"\nplay = \"loop\""),
    ];
    stage.write("character.toml", clips.concat());
    let facts: Value = serde_json::from_str(&stage.run("info character.toml --json")).unwrap();
    let [attack, march] = [0, 1].map(|at| &facts["actions"][at]);
    assert!(attack["action"] == "attack" && attack["play"] == "once" && attack["blow"] == 40);
    assert!(attack["travel"].as_f64() > Some(0.5) && march["play"] == "loop", "{facts}");
    let built_in = [
        "idle", "walk", "run", "guard", "hit", "fall", "cheer", "sit", "stand_up", "sit_down",
        "wave", "get_up",
    ];
    assert_eq!(facts["built_in_actions"], Value::from(&built_in[..]));

    for (rest, said) in [("action = \"get up\"", "not one word"), ("blow = 4", "name the action")] {
        stage.write("character.toml", clip(rest));
        assert!(stage.remarks("lint character.toml", 1).contains(said));
    }
}

#[test]
fn cmu_walks_and_runs_are_detected_and_planted() {
    let Some(folder) = shared("mocap/cmu") else { return };
    let walks = ["16_15", "16_21", "02_01", "02_02", "07_01", "08_01", "35_01", "12_01"];
    let runs = ["16_35", "16_36", "16_45", "09_01", "02_03", "127_06"];
    let stage = Stage::new();
    for (action, names, speeds) in [("walk", &walks[..], 0.9..1.8), ("run", &runs[..], 2.6..4.5)] {
        for name in names {
            let file = folder.join(name).with_extension("bvh");
            stage.write("character.toml", format!("[[clip]]\nfile = '{}'\n", file.display()));
            let clip = &found(&stage)[0];
            let speed = clip["speed"].as_f64().unwrap();
            assert!(clip["action"] == action && speeds.contains(&speed), "{clip}");
            assert!(clip["leading_t_pose"] == true && clip["units"] == 0.056444, "{clip}");
            climb(&stage, speed);
        }
    }
}

#[test]
fn bvh_from_other_tools_is_read() {
    let Some(folder) = shared("variety") else { return };
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension() == Some("bvh".as_ref())).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let job = &mut polloi_job::Job::new(Some(1), polloi_job::Silent).unwrap();
        let model = polloi_io::model::read(&path, job).unwrap();
        let last = model.at(&model.takes[0], model.frame_count(&model.takes[0]) - 1);
        assert!(last.len() > 3 && last.iter().all(|place| place.is_finite()));
    }
}
