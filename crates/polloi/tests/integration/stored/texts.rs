//! The formats that are text. The plainest scene and layer are read with the other tests of those.

use glam::DVec3;
use serde_json::{Value, json};

use super::{fixture, info, stage, text};

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[key]).collect()
}

fn named<'a>(rows: &'a Value, name: &str) -> &'a Value {
    rows.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn a_character_has_all_that_it_lists() {
    let stage = stage();
    let facts = info(&stage, "character-format-1.toml");
    assert_eq!((&facts["size"], &facts["body_mass"]), (&json!([0.95, 1.05]), &json!(95.0)));
    assert_eq!(named(&facts["body_parts"], "left_shin")["bend"], json!([0, 100]));
    let shirt = named(&facts["materials"], "shirt");
    assert!(shirt["colors"] == 2 && shirt["textures"] == json!(["halves.jpg"]), "{shirt}");
    assert_eq!(named(&facts["pieces"], "lantern")["triangles"][0], 6);
    let shorts = facts["choices"].as_array().unwrap().iter().find(|own| own["option"] == "shorts");
    assert_eq!(shorts.unwrap()["chance"], 0.75);
    let wave = &facts["actions"][0];
    assert_eq!(["action", "play", "cover"].map(|key| &wave[key]), ["greet", "once", "upper"]);
    let rig = &info(&stage, "barrel-format-1.toml")["rig"];
    assert!(rig["biped"] == false && rig["height"] == 0.8, "{rig}");
}

#[test]
fn a_brain_and_a_cast_act_in_a_new_simulation() {
    let stage = stage();
    stage.run("simulate format-1-edits.toml -o crowd.polloi");
    let crowd = polloi::Crowd::open(&stage.path("crowd.polloi")).unwrap();
    assert_eq!([1, 20].map(|frame| crowd.state(2, frame).unwrap().unwrap()), ["STROLL", "GREET"]);
    assert_eq!(crowd.variable(2, 20, "greetings").unwrap(), Some(2.0));
    assert_eq!(crowd.variable(3, 20, "gap").unwrap(), Some(3.0));

    let shot = stage.resolve(&text(&stage, "format-1-edits.toml"));
    let (part, wardrobe) = (&shot.cast[2], shot.wardrobe_of(2));
    assert_eq!((part.gait, part.phase, shot.cast[3].gait), (Some(17), Some(40), Some(200)));
    let bottom = wardrobe.choices.iter().position(|own| own.name == "bottom").unwrap();
    assert_eq!(wardrobe.choices[bottom].options[part.options[bottom].unwrap()].name, "trousers");
    assert!(part.colors.contains(&Some([0xc0, 0x38, 0x28])) && part.shades.contains(&Some(10)));
}

#[test]
fn every_type_of_node_is_in_a_scene() {
    let files = fixture("").read_dir().unwrap().map(|own| own.unwrap().path());
    let scenes = files.filter(|own| own.extension().is_some_and(|suffix| suffix == "ma"));
    let scenes = String::from_iter(scenes.map(|own| std::fs::read_to_string(own).unwrap()));
    for name in polloi_maya::nodes::all().iter().map(|own| &own.name) {
        assert!(scenes.contains(&format!("createNode {name} ")), "add a scene with {name}");
    }
}

#[test]
fn a_scene_is_the_shot_that_it_was_made_from() {
    let stage = stage();
    let [from_scene, from_shot] = ["nodes.ma", "edits.toml"].map(|name| {
        stage.run(&format!("simulate format-1-{name} -o crowd.polloi"));
        stage.run("export crowd.polloi -o now.csv --variables gap,seen");
        let mut facts = info(&stage, "crowd.polloi");
        facts["bytes"].take();
        (facts, text(&stage, "now.csv"))
    });
    assert_eq!(from_scene, from_shot);
}

#[test]
fn a_scene_keeps_its_layers_and_pins() {
    let stage = stage();
    stage.run("export format-1-edits.polloi -o tracks.csv --layer format-1-nodes.ma");
    let rows = &stage.exported_tracks()[&10];
    assert!(!rows.contains_key(&3) && rows.contains_key(&2));
    assert!(rows[&4].at.distance(DVec3::new(6.0, 0.0, 13.0)) < 0.02, "{:?}", rows[&4]);
}

#[test]
fn a_layer_keeps_its_group_edits() {
    let stage = stage();
    let [plain, layered] = ["", "--layer layer-format-1-groups.toml"]
        .map(|layer| info(&stage, &format!("format-1-replay.polloi {layer}")));
    assert_eq!(column(&layered["placements"], "name"), ["north", "south", "more.north"]);
    assert!(layered["frames"][1].as_i64() > plain["frames"][1].as_i64());
    stage.run("export format-1-replay.polloi -o tracks.csv --layer layer-format-1-groups.toml");
    assert!(stage.exported_tracks()[&5][&9].at.distance(DVec3::new(22.0, 0.0, 2.0)) < 0.02);
}

const LOOK: &str = "export format-1.polloi -o looks.usda --agents 0 --look look-format-1.toml";
const CHECK: &str = "check format-1.polloi --frames 101-102 --json --limits limits-format-1.toml";
const TASK: &str = "task simulate --job . -o output --wedge";

#[test]
fn a_look_binds_and_limits_hold() {
    let stage = stage();
    stage.run(LOOK);
    assert!(text(&stage, "looks.usda").contains("/Wool>"));
    let report: Value = stage.run(&format!("{CHECK} --limit pixels=1e6")).parse().unwrap();
    assert_eq!(report["limits"]["pop"], 150.0);
}

#[test]
fn a_farm_job_of_another_release_runs_with_a_warning() {
    let stage = stage();
    let order = text(&stage, "polloi-job.json");
    stage.write("polloi-job.json", order.replace(r#""polloi": "0.1.0""#, r#""polloi": "0.0.1""#));
    assert!(
        stage
            .remarks(&format!("{TASK} 2_seed-4"), 0)
            .contains("warning: the job is from Polloi 0.0.1")
    );
    let facts = info(&stage, "output/2_seed-4/crowd.polloi");
    assert!(facts["seed"] == 4 && facts["placements"][0]["count"] == 3, "{facts}");
    for step in ["plan", "export", "assemble"] {
        stage.run(&format!("{} 2_seed-4", TASK.replace("simulate", step)));
    }
    let top = text(&stage, "output/2_seed-4/crowd.usda");
    assert!(top.contains("startTimeCode = 1104") && top.contains("endTimeCode = 1109"), "{top}");
}

#[test]
fn a_later_format_is_refused_before_what_it_adds_is_taken_for_a_slip() {
    let (stage, later) = (stage(), "format = 2\nweather = 'wet'");
    for (file, now, later, command) in [
        ("format-1.toml", "format = 1", later, "lint format-1.toml"),
        ("character-format-1.toml", "format = 1", later, "lint character-format-1.toml"),
        ("layer-format-1-groups.toml", "format = 1", later, "lint layer-format-1-groups.toml"),
        ("look-format-1.toml", "format = 1", later, LOOK),
        ("limits-format-1.toml", "format = 1", later, CHECK),
        ("format-1.brain", "\nformat 1", "\nformat 2\nforecast wet", "lint format-1.brain"),
        ("polloi-job.json", r#""format": 1"#, r#""format": 2, "weather": 1"#, &format!("{TASK} a")),
    ] {
        stage.write(file, text(&stage, file).replace(now, later));
        let said = stage.remarks(command, 1);
        let expected =
            ["`format` is 2, and this Polloi reads format 1", file, "use a newer Polloi"];
        assert!(expected.iter().all(|words| said.contains(words)), "{said}");
        assert_eq!(said.matches("error").count(), 1, "{said}");
    }
}

#[test]
fn a_scene_of_a_later_release_is_warned_of() {
    let stage = stage();
    let scene = text(&stage, "format-1.ma");
    for (version, is_later) in [("0.1.0", false), ("0.1.12", false), ("99.0.0", true)] {
        stage.write(
            "scene.ma",
            scene.replace(r#""polloi" "0.1.0""#, &format!(r#""polloi" "{version}""#)),
        );
        let said = stage.remarks("lint scene.ma", 0);
        assert_eq!(
            said.contains(&format!("the scene is from Polloi {version}")),
            is_later,
            "{said}"
        );
    }
}
