//! How `polloi check` ranks, limits and reports what it finds.

use glam::Vec3;
use serde_json::{Value, json};

use crate::check::{shift, simulate};
use crate::stage::{Stage, WALKER, area};

/// Three pairs who overlap by 0.2 m: far off, behind the camera, and near.
fn pairs() -> Stage {
    let stage = Stage::new();
    let rows = [384, -30, 0].map(|z| format!("\n0,0,{z}\n0.3,0,{z}")).concat();
    simulate(&stage, 1, &format!("x,y,z{rows}"), "avoid = false");
    stage
}

/// The JSON, and whether the command succeeded.
fn report(stage: &Stage, flags: &str) -> (Value, bool) {
    let output = stage.command(&format!("check crowd.polloi --json {flags}")).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(i32::from(report["passes"] != true)));
    (report, output.status.success())
}

/// Each fault's agent, and its size to a tenth of a pixel.
fn sizes(report: &Value) -> Vec<(u64, f64)> {
    let size = |own: &Value| (10.0 * own["pixels"].as_f64().unwrap()).round() / 10.0;
    let faults = report["faults"].as_array().unwrap().iter();
    faults.map(|own| (own["agent"].as_u64().unwrap(), size(own))).collect()
}

#[test]
fn faults_are_ranked_by_their_size_on_screen_and_fail_only_above_a_pixel() {
    let stage = pairs();
    let (all, passes) = report(&stage, "");
    assert_eq!((sizes(&all), passes), (vec![(4, 20.0), (0, 0.8), (2, 0.0)], false));
    assert_eq!(all["kinds"]["overlap"], json!({ "found": 3, "failing": 1 }));
    assert_eq!(
        (&all["faults"][0]["other"], &all["faults"][2]["camera"]),
        (&json!(5), &Value::Null)
    );
    let (first, passes) = report(&stage, "--most 0");
    assert_eq!((sizes(&first), &first["found"], passes), (vec![], &json!(3), false));

    shift(&stage, |_, agent| Vec3::X * f32::from(agent == 5));
    assert!(stage.run("check crowd.polloi").starts_with("2 faults in frames 1-25, none larger"));
    stage.write("back.toml", "[camera]\nat = [0, 1, -38]\nlook_at = [0, 1, 0]\nfocal_length = 36\nresolution = [1600, 900]");
    let flags = "--camera shot --camera back.toml --frame-offset 100 --frames 110-112 --handles 2";
    let (both, passes) = report(&stage, flags);
    assert_eq!((sizes(&both), passes), (vec![(2, 40.0), (0, 0.8)], false));
    let largest = &both["faults"][0];
    assert_eq!((&largest["camera"], &largest["frames"]), (&json!("back"), &json!([108, 114])));
}

#[test]
fn it_is_the_crowd_with_its_layers_that_is_checked() {
    let stage = pairs();
    stage.write("hide.toml", "[[hide]]\nagents = [5]");
    stage.write("move.toml", "[[move]]\nagents = [2]\nby = [0, 0, 29.9]");
    assert_eq!(sizes(&report(&stage, "--layer hide.toml").0), [(0, 0.8), (2, 0.0)]);
    let (both, passes) = report(&stage, "--layer hide.toml --layer move.toml");
    assert_eq!((sizes(&both), passes), (vec![(2, 40.1), (0, 0.8)], false));
}

#[test]
fn limits_come_from_a_file_and_from_flags_and_bad_ones_are_named() {
    let stage = pairs();
    stage.write("limits.toml", "pixels = 50\n");
    assert!(report(&stage, "--limits limits.toml").1);
    assert!(!report(&stage, "--limits limits.toml --limit pixels=10").1);
    assert_eq!(report(&stage, "--limit overlap=0.5").0["found"], 0);
    stage.write("limits.toml", "pixels = 50\nslid = 1\n");
    for (flags, code, words) in [
        ("--limits limits.toml", 1, "limits.toml:2\n  help: did you mean `slide`?"),
        ("--limit pop=-1", 1, "`pop` is -1, which is out of range"),
        ("--limit pop=nan", 1, "not a number"),
        ("--limit pop", 2, "such as pop=150"),
        ("--frames 1-99", 1, "there is no frame 99"),
        ("-o crowd.polloi", 1, "`.html` or `.json`"),
    ] {
        let said = stage.remarks(&format!("check crowd.polloi {flags}"), code);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn reports_are_the_same_on_any_number_of_threads() {
    let stage = Stage::new();
    let crowd = area("all", 270, 0, "goal_offset = [9, 0, 0]");
    stage.simulate(&format!("frames = [1, 30]\n{WALKER}radius = 0.15\n{crowd}"));
    let written = [1, 3].map(|threads| {
        let strict = "--limit overlap=2 --limit pop=40 --most 50 --pictures 1";
        stage.remarks(
            &format!("check crowd.polloi -o a.json -o a.html {strict} --threads {threads}"),
            1,
        );
        [stage.read("a.json"), stage.read("a.html")]
    });
    assert!(written[0] == written[1]);
    let report: Value = serde_json::from_slice(&written[0][0]).unwrap();
    assert!(report["found"].as_u64() > Some(200) && sizes(&report).len() == 50, "{report}");
}
