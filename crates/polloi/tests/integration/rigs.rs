//! Rigs, through the command: from a studio's files to the joints of an export.

use glam::DVec3;
use serde_json::Value;

use crate::motion::{shared, synthetic_walk};
use crate::stage::{Stage, WALKER, table};

fn facts(stage: &Stage) -> Value {
    serde_json::from_str(&stage.run("info character.toml --json")).unwrap()
}

/// Two seconds of one who walks: on each frame, its joints that have any of `words` in their names.
fn film(stage: &Stage, character: &str, speed: f64, fps: usize, words: &[&str]) -> Vec<Vec<DVec3>> {
    let people = table(stage, "x,y,z,goal_x,goal_y,goal_z\n0,0,0,0,0,35\n");
    let timing = format!("fps = {fps}\nframes = [1, {}]\n", 2 * fps);
    stage
        .simulate(&format!("{timing}{WALKER}speed = {speed}\ncharacter = '{character}'\n{people}"));
    stage.run("export crowd.polloi -o joints.csv --joints");
    let text = String::from_utf8(stage.read("joints.csv")).unwrap().to_lowercase();
    let rows = text.lines().skip(1).filter(|row| words.iter().any(|word| row.contains(word)));
    let point = |row: &str| {
        let numbers: Vec<f64> = row.split(',').skip(3).map(|own| own.parse().unwrap()).collect();
        DVec3::from_slice(&numbers)
    };
    let points: Vec<_> = rows.map(point).collect();
    points.chunks(points.len() / (2 * fps)).map(<[_]>::to_vec).collect()
}

/// The mean speed of the stillest joint with `foot` or `toe` in its name, in one who walks.
fn sliding(stage: &Stage, character: &str, speed: f64) -> f64 {
    let stillest = |pair: &[Vec<DVec3>]| {
        std::iter::zip(&pair[0], &pair[1]).map(|(a, b)| a.distance(*b)).fold(f64::MAX, f64::min)
    };
    film(stage, character, speed, 60, &["foot", "toe"]).windows(2).map(stillest).sum::<f64>() / 2.0
}

#[test]
fn a_skeleton_alone_is_a_character_at_any_height() {
    let stage = Stage::new();
    stage.write("walk.bvh", synthetic_walk());
    stage.write("character.toml", "rig = \"walk.bvh\"\nheight = 0.9\n");
    let rig = &facts(&stage)["rig"];
    assert!(rig["biped"] == true && rig["up"] == "z" && rig["facing"] == "-y", "{rig}");
    assert!(rig["height"] == 0.9 && rig["joints"]["LeftLeg"] == "rig:LeftLeg", "{rig}");
    for character in ["character.toml", "walk.bvh"] {
        // It has no toes, so its ankle moves as the foot rolls.
        let slid = sliding(&stage, character, 0.9);
        assert!(slid < 0.15, "{character}: {slid}");
    }
    stage.run("export crowd.polloi -o crowd.usda");
}

#[test]
fn a_folder_gives_what_fits_and_warns_of_the_rest() {
    let (stage, walk) = (Stage::new(), synthetic_walk());
    std::fs::create_dir_all(stage.path("clips/07")).unwrap();
    stage.write("clips/07/07_01.bvh", &walk);
    stage.write("clips/Big Cheer.bvh", &walk);
    stage.write("clips/cut.bvh", &walk[..walk.len() / 2]);
    stage.write("clips/notes.txt", "not a clip");
    stage.write("character.toml", "clips = \"clips\"");
    let facts = facts(&stage);
    assert!(facts["clips"][0]["action"] == "walk" && facts["actions"][0]["action"] == "cheer");
    let said = stage.remarks("lint character.toml", 0);
    assert!(said.contains("cut.bvh") && said.contains("left out"), "{said}");
}

#[test]
fn a_missing_take_a_single_frame_and_a_misplaced_key_say_what_is_wrong() {
    let (stage, walk) = (Stage::new(), synthetic_walk());
    stage.write("walk.bvh", &walk);
    let lines: Vec<&str> = walk.lines().collect();
    stage.write(
        "pose.bvh",
        lines[..lines.len() - 199].join("\n").replace("Frames: 200", "Frames: 1"),
    );
    let cases = [
        ("[[clip]]\nfile = \"walk.bvh\"\ntake = \"Stroll\"", 1, "its takes are"),
        ("[[clip]]\nfile = \"pose.bvh\"", 0, "only one frame"),
        ("clips = \"captures\"", 1, "cannot read captures"),
        ("clip = []\nheight = 2", 1, "there is none"),
        ("rig = \"walk.bvh\"\n[rider]", 1, "its mount must not be one"),
        ("rig = \"walk.bvh\"\njoints = { Head = \"skull\" }", 1, "no joint `skull`"),
    ];
    for (text, code, words) in cases {
        stage.write("character.toml", text);
        let said = stage.remarks("lint character.toml", code);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn skinned_rigs_walk_on_planted_feet_with_their_own_takes() {
    let Some(folder) = shared("characters") else { return };
    let rigs = [
        ("quaternius/AnimationLibrary_Godot_Standard.gltf", "Walk_Loop"),
        ("kaykit/Knight.glb", "Walking_A"),
    ];
    let stage = Stage::new();
    for (file, take) in rigs {
        let file = folder.join(file).display().to_string();
        stage.write(
            "character.toml",
            format!("rig = '{file}'\n[[clip]]\nfile = '{file}'\ntake = '{take}'"),
        );
        let slid = sliding(&stage, "character.toml", 1.1);
        assert!(slid < 0.06, "{take}: {slid}");
    }
}

#[test]
fn no_joint_of_a_rig_with_big_feet_and_controls_jolts_in_a_captured_walk() {
    let Some(walk) = shared("mocap/cmu").map(|folder| folder.join("16_21.bvh")) else { return };
    let stage = Stage::new();
    for (folder, rig) in
        [("characters/kaykit", "Knight.glb"), ("variety", "maya_kenney_character_7700_binary.fbx")]
    {
        let Some(rig) = shared(folder).map(|folder| folder.join(rig)) else { return };
        stage.write("character.toml", format!("rig = {rig:?}\n[[clip]]\nfile = {walk:?}"));
        let film = film(&stage, "character.toml", 1.5, 24, &[""]);
        let bends = film.windows(3).flat_map(|own| {
            (0..own[0].len()).map(|at| (own[0][at] + own[2][at] - 2.0 * own[1][at]).length())
        });
        let jolt = bends.fold(0.0, f64::max) * 24.0 * 24.0;
        assert!(jolt < 120.0, "{rig:?}: {jolt}");
    }
}
