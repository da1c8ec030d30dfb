//! The commands' own behaviour: examples, descriptions, usage and exit codes.

use serde_json::{Value, json};

use crate::stage::{Stage, WALKER, area, table};

#[test]
fn run_does_the_whole_job_from_an_embedded_example() {
    let stage = Stage::new();
    let said = stage.run("run plaza");
    for (suffix, start) in [
        ("polloi", &b"\x89POLLOI"[..]),
        ("png", b"\x89PNG"),
        ("ma", b"//Maya ASCII"),
        ("usda", b"#usda"),
    ] {
        let file = format!("plaza-output/plaza.{suffix}");
        assert!(stage.read(&file).starts_with(start) && said.contains(&file), "{file}");
    }
    assert!(stage.remarks("run hils", 1).contains("did you mean `hills`?"));
}

#[test]
fn the_armies_of_the_hills_are_25_000_close_on_each_other_and_fight() {
    let stage = Stage::new();
    stage.run("new hills .");
    stage.run("simulate shot.toml -o hills.polloi");
    let crowd = polloi::Crowd::open(&stage.path("hills.polloi")).unwrap();
    assert_eq!((crowd.agent_count(), crowd.frames().count()), (25_000, 240));
    let hips =
        |agent, frame| glam::DVec3::from(crowd.joints(agent, frame).unwrap().unwrap()[0].position);
    let [first, last] = [100, 24_900].map(|agent| hips(agent, 100.0) - hips(agent, 1.0));
    assert!(
        first.dot(last) < 0.0 && (first.length() - last.length()).abs() > 1.0,
        "{first} {last}"
    );
    for state in ["ATTACK", "BEATEN"] {
        assert!((0..220).any(|agent| crowd.state(agent, 240).unwrap() == Some(state)), "{state}");
    }
}

#[test]
fn every_example_is_listed_and_clean_and_new_overwrites_nothing() {
    let stage = Stage::new();
    for example in polloi::Example::all() {
        let name = example.name();
        assert!(!example.summary().is_empty() && stage.run("new").contains(example.summary()));
        stage.run(&format!("new {name} {name}"));
        assert_eq!(stage.remarks(&format!("lint {name}/shot.toml"), 0), "");
        stage.write(&format!("{name}/shot.toml"), "edited");
        assert!(stage.remarks(&format!("new {name} {name}"), 1).contains("already there"));
        assert_eq!(stage.read(&format!("{name}/shot.toml")), b"edited");
    }
}

#[test]
fn info_describes_each_kind_of_file() {
    let stage = Stage::new();
    stage.simulate(&format!(
        "fps = 30\n{WALKER}{}{}",
        area("west", 4, 0, ""),
        table(&stage, "x,y,z\n20,0,1")
    ));
    stage.write("actor.toml", "clip = []");
    stage.write("set.obj", "v 0 0 0\nv 1 0 0\nv 0 0 2\nf 1 2 3");
    let info = |arguments: &str| {
        serde_json::from_str::<Value>(&stage.run(&format!("info {arguments} --json"))).unwrap()
    };
    assert_eq!(
        info("shot.toml")["placements"][1],
        json!({"name": "placement2", "type": "walker", "first": 4, "count": 1})
    );
    assert_eq!(info("crowd.polloi --frame 9")["states"], json!({"idle": 5}));
    assert_eq!(info("crowd.polloi")["fps"], 30.0);
    assert_eq!(info("actor.toml")["joints"].as_array().unwrap().len(), 23);
    assert_eq!(info("set.obj")["bounds"][1], json!([1.0, 0.0, 2.0]));
    assert_eq!(info("people.csv")["rows"], 1);
    assert!(stage.run("info crowd.polloi").contains("  west        walker  0      4"));
}

#[test]
fn nearest_keeps_those_closest_to_the_camera() {
    let stage = Stage::new();
    let people = table(&stage, "x,y,z\n0,0,30\n0,0,5\n0,0,90\n3,0,9");
    stage.simulate(&format!(
        "frames = [1, 1]\n{WALKER}{people}[camera]\nat = [0, 2, 0]\nlook_at = [0, 2, 9]"
    ));
    stage.run("export crowd.polloi -o near.csv --nearest 2");
    assert_eq!(
        stage.read("near.csv"),
        b"agent,frame,x,y,z,heading,state\n1,1,0,0,5,0,idle\n3,1,3,0,9,0,idle\n"
    );
}

#[test]
fn bad_usage_exits_2_and_bad_input_exits_1() {
    let stage = Stage::new();
    stage.simulate(&format!("{WALKER}{}", area("all", 3, 0, "")));
    let cases = [
        ("simulate shot.toml", 2, "--output"),
        ("export crowd.polloi -o a.csv --frames 9-2", 2, "lower number first"),
        ("export crowd.polloi -o a.ma --lod-pixels -1", 2, "0 or more"),
        ("export crowd.polloi -o a.csv --frames 1-999", 1, "frames 1-240"),
        ("export crowd.polloi -o a.csv --agents 3", 1, "3 agents"),
        ("export crowd.polloi -o a.abc", 1, "`.usda`"),
        ("export shot.toml -o a.csv", 1, "not a Polloi cache"),
        ("simulate crowd.polloi -o a.polloi", 1, "not a shot"),
        ("simulate shot.toml -o shot.toml", 1, "would be lost"),
        ("simulate shot.toml -o new/", 1, "is a folder"),
        ("simulate shot.toml -o new/deeper/.", 1, "is a folder"),
        ("simulate shot.toml -o a.ma", 1, "`polloi export`"),
        ("simulate shot.toml -o a.PNG", 1, "`polloi preview`"),
        ("export crowd.polloi -o a.usda --joints", 1, "`--joints`"),
        ("info absent.bvh", 1, "absent.bvh"),
    ];
    for (arguments, code, words) in cases {
        assert!(stage.remarks(arguments, code).contains(words), "{arguments}");
    }
    assert_eq!(std::fs::read_dir(stage.path("")).unwrap().count(), 2, "a refusal leaves nothing");
}

#[test]
fn completions_are_written_for_each_shell_and_work_in_bash() {
    let stage = Stage::new();
    for shell in ["zsh", "fish", "PowerShell", "elvish"] {
        let script = stage.run(&format!("completions {shell}"));
        assert!(script.contains("simulate") && script.contains("lod-pixels"), "{shell}");
    }
    assert!(stage.remarks("completions dos", 2).contains("bash"));
    if !cfg!(target_os = "linux") {
        return;
    }
    stage.write("polloi.bash", stage.run("completions bash"));
    let complete = r#"source ./polloi.bash; COMP_WORDS=(polloi "$@"); COMP_CWORD=$#
        _polloi polloi "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    for (typed, offered) in
        [("ex", "export explain"), ("export --lod", "--lod-pixels"), ("plot d", "density")]
    {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", complete, "bash"]).args(typed.split(' ')).current_dir(stage.path(""));
        assert_eq!(String::from_utf8(bash.output().unwrap().stdout).unwrap().trim(), offered);
    }
}
