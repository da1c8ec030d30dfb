//! Past each limit of `docs/limits.md` the refusal names it, and takes little memory or time.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::stage::{Stage, WALKER};

/// Runs `info` in 600 MB and 20 s of processor time, which what is refused would need far more than.
fn refused(stage: &Stage, name: &str, words: &str) {
    let script = "ulimit -v 600000 && ulimit -t 20 && exec \"$0\" --threads 1 info \"$1\"";
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_polloi")]).arg(stage.path(name));
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains(words), "{words}: {said:.900}");
}

fn each_is_refused(name: &str, cases: &[(String, &str)]) {
    let stage = Stage::new();
    for (text, words) in cases {
        stage.write(name, text);
        refused(&stage, name, words);
    }
}

fn numbered(count: usize, text: &str) -> String {
    let one = |at: usize| text.replace('@', &at.to_string()).replace('^', &(at + 1).to_string());
    (0..count).map(one).collect()
}

#[test]
fn a_file_that_is_too_large_or_never_ends_is_not_read() {
    let stage = Stage::new();
    for (name, most) in [("a.toml", 128), ("a.csv", 2048), ("a.glb", 2048), ("a.ma", 8192)] {
        // It is all a hole, and takes no room on the disk.
        std::fs::File::create(stage.path(name)).unwrap().set_len((most << 20) + 1).unwrap();
        refused(&stage, name, &format!("limit of {most} MB"));
    }
    stage.write("a.toml", format!("{WALKER}brain = '/dev/zero'"));
    refused(&stage, "a.toml", "limit of 256 MB");
}

#[test]
fn a_shot_past_a_limit_is_refused() {
    let placed = |rest: &str| format!("[[placement]]\ntype = 'walker'\n{rest}\n");
    let block = placed("count = 9000000\nformation = 'grid'\nat = [0, 0, 0]");
    let square = placed("count = 9000000\narea = [[0, 0], [999, 0], [999, 999], [0, 999]]");
    let emitter = "[[emitter]]\ntype = 'walker'\nrate = 1e5\ncurve = [[0, 0, 0], [9, 0, 0]]";
    let (points, keys) = (numbered(10_001, "[@,0,0],"), numbered(10_000, "{frame=@,at=[0,0,0]},"));
    let dotted = format!("{{{}a=", "a.".repeat(70));
    let cases = [
        (format!("{WALKER}{block}{block}"), "passes 10000000"),
        (format!("{WALKER}{square}"), "has room for 46"),
        (format!("frames = [1, 9999]\n{WALKER}{emitter}"), "more than 10000000 agents"),
        ("frames = [-9000000, 9000000]".into(), "the most is 1000000"),
        ("fps = inf".into(), "from 1 to 1000"),
        ("[camera]\nresolution = [99999, 99999]".into(), "from 16 to 16384"),
        ("ground.polygon = [[0, 0], [9e6, 0], [0, 9e6]]".into(), "the most is 50"),
        (format!("ground.polygon = [{}]", "0,".repeat(100_001)), "the most is 100000"),
        (format!("spot = [{}]", "0,".repeat(100_001)), "the most is 100000"),
        (format!("[[road]]\ncurve = [{points}]\nkeys = [{keys}]"), "limit of 100000000"),
        (format!("a = {}", "[".repeat(100_000)), "limit of 80"),
        (format!("{}a = 1", "a.".repeat(100_000)), "limit of 80"),
        (format!("a = {}1{}", dotted.repeat(70), "}".repeat(70)), "limit of 80"),
        (format!("{} = 1", "a".repeat(2_000_000)), "is not a setting"),
    ];
    each_is_refused("a.toml", &cases);
}

#[test]
fn a_layer_that_reaches_too_far_is_refused() {
    let stage = Stage::new();
    stage.write("a.polloi", include_bytes!("../fixtures/format-1.polloi"));
    for edit in ["[[turn]]\ndegrees = 5\nabout", "[[duplicate]]\nname = 'copy'\nby"] {
        stage.write("a.toml", format!("{edit} = [0, -1e9, 1e9]"));
        let said = stage.remarks("info a.polloi --layer a.toml", 1);
        assert!(said.contains("over 50 km") && said.contains("a.toml:3"), "{said}");
    }
}

#[test]
fn a_table_or_a_mesh_past_a_limit_is_refused() {
    let cases = [
        (format!("x,y,z\n{}", "0\n".repeat(10_000_001)), "limit of 10000000 rows"),
        ("x ".repeat(10_000_000), "no header"),
        (format!("x,y,z\n{}", "0,".repeat(20_000)), "limit of 16384 cells"),
    ];
    each_is_refused("a.csv", &cases);
    let face = format!("v 0 0 0\nf {}", "1 \\\n".repeat(500_000));
    each_is_refused("a.obj", &[(face, "limit of 10000 corners")]);
}

#[test]
fn a_capture_past_a_limit_is_refused() {
    let capture = |joints: String, stated: &str, rows: usize| {
        let motion = format!("MOTION\nFrames: {stated}\nFrame Time: 0.1\n{}", "0\n".repeat(rows));
        format!("HIERARCHY\nROOT a {{\nCHANNELS 1 Xposition\n{joints}}}\n{motion}")
    };
    let cases = [
        (capture(String::new(), "4000000000", 9), "says that it has 4000000000 frames"),
        (capture("JOINT b { }\n".repeat(9000), "9000", 9000), "33554432"),
        (capture("JOINT b { }\n".repeat(100_000), "1", 1), "limit of 100000 nodes"),
        (capture("JOINT b {\n".repeat(1000) + &"}".repeat(1000), "1", 1), "limit of 1000"),
    ];
    each_is_refused("a.bvh", &cases);
}

#[test]
fn a_gltf_past_a_limit_is_refused() {
    let document = |rest: String| format!(r#"{{"asset": {{"version": "2.0"}}, {rest}}}"#);
    let zeros = |count: u64| {
        let mesh = r#"{"primitives": [{"attributes": {"POSITION": 0}}]}"#;
        let points = format!(r#"{{"type": "VEC3", "count": {count}}}"#);
        format!(r#""nodes": [{{"mesh": 0}}], "meshes": [{mesh}], "accessors": [{points}]"#)
    };
    let cases = [
        (format!(r#""nodes": [{}{{}}]"#, numbered(1000, r#"{"children": [^]},"#)), "limit of 1000"),
        (r#""nodes": [{"children": [1]}, {"children": [0]}]"#.into(), "cycle"),
        (format!(r#""nodes": [{{"extras": {}}}]"#, "[".repeat(100_000)), "recursion limit"),
        (zeros(4_000_000_000), "limit of 33554432 numbers"),
    ];
    each_is_refused("a.gltf", &cases.map(|(rest, words)| (document(rest), words)));
}

#[test]
fn a_scene_past_a_limit_is_refused() {
    let chain = numbered(20_000, "createNode joint -n j^ -p j@;\n");
    let upwards = numbered(1001, "createNode joint -n j^; parent -r j@ j^;\n");
    let cases = [
        (format!("createNode joint -n j0;\n{chain}"), "limit of 1000 levels"),
        (format!("createNode joint -n j0;\n{upwards}"), "limit of 1000 levels"),
        ("createNode joint -n a; createNode joint -n b -p a; parent a b;".into(), "under itself"),
    ];
    each_is_refused("a.ma", &cases);

    let (stage, scene) = (Stage::new(), include_str!("../fixtures/format-1.ma"));
    for (right, wrong, words) in [
        ("\"long2\" 1 12", "\"long2\" 1 2000000", "limit of 1000000 samples"),
        ("\".sw\" 1;", "\".sw\" 9000000;", "limit is 4000000 faces"),
    ] {
        stage.write("a.ma", scene.replace(right, wrong));
        assert!(stage.remarks("lint a.ma", 1).contains(words), "{words}");
    }
}
