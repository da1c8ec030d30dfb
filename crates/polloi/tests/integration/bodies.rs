//! A character's rag-doll, from its file to the cache, and getting up after a keyed fall.

use glam::Vec3;
use polloi_motion::database::Listing;
use polloi_motion::{Act, Library};
use serde_json::{Value, json};

use crate::motion::shared;
use crate::stage::Stage;

const ONE: &str =
    "[[placement]]\ntype = \"extra\"\ncount = 1\nformation = \"grid\"\nat = [0, 0, 0]\n";

fn facts(stage: &Stage, character: &str) -> Value {
    stage.write("extra.toml", character);
    serde_json::from_str(&stage.run("info extra.toml --json")).unwrap()
}

fn part<'a>(facts: &'a Value, name: &str) -> Option<&'a Value> {
    facts["body_parts"].as_array().unwrap().iter().find(|part| part["name"] == name)
}

#[test]
fn a_character_file_changes_its_body_and_info_and_the_cache_have_the_change() {
    let stage = Stage::new();
    let facts = facts(
        &stage,
        "[body]\nmass = 100\nomit = [\"*_hand\"]\n\
         [[body.part]]\nname = \"*_shin\"\nmass = 6\nbend = [5, 90]\n\
         [[body.part]]\nname = \"chest\"\nradius = 0.2\ntwist = [-5, 5]\n",
    );
    let [shin, chest] = ["right_shin", "chest"].map(|name| part(&facts, name).unwrap());
    assert_eq!((&facts["body_mass"], part(&facts, "left_hand")), (&json!(100.0), None));
    assert_eq!((&shin["mass"], &shin["bend"]), (&json!(6.0), &json!([5, 90])));
    assert_eq!((&chest["radius"], &chest["twist"]), (&json!(0.2), &json!([-5, 5])));

    let kind = "[[agent_type]]\nname = \"extra\"\nragdoll = true\n";
    for (character, parts) in [("character = \"extra.toml\"\n", 13), ("", 15)] {
        stage.simulate(&format!("frames = [1, 2]\n{kind}{character}{ONE}"));
        let cache = polloi_cache::Cache::open(&stage.path("crowd.polloi")).unwrap();
        assert_eq!(cache.shot().characters[0].physique.as_ref().unwrap().parts.len(), parts);
    }
}

#[test]
fn a_bad_body_is_refused_at_its_line() {
    let stage = Stage::new();
    let part = |keys: &str| format!("[[body.part]]\n{keys}");
    for (keys, expected) in [
        (
            "omit = [\"left_shn\"]".into(),
            &["extra.toml:2", "no part `left_shn`", "`left_shin`"][..],
        ),
        ("omit = [\"pelvis\"]".into(), &["`pelvis` cannot be omitted"]),
        (format!("omit = [\"head\"]\n{}", part("name = \"head\"")), &[":4", "`head` is omitted"]),
        (part("name = \"head\"\nbend = [30, -30]"), &["extra.toml:4", "`[-30, 30]`"]),
        (part("name = \"pelvis\"\nsway = [0, 1]"), &["hangs from nothing"]),
        (part("name = \"head\"\nmass = 0.01"), &["`chest` weighs", "`head`"]),
        (format!("mass = 9\n{}", part("name = \"*_thigh\"\nmass = 5")), &[":2", "given 10 kg"]),
    ] {
        stage.write("extra.toml", format!("[body]\n{keys}"));
        let said = stage.remarks("lint extra.toml", 1);
        assert!(expected.iter().all(|words| said.contains(words)), "{said}");
    }
}

#[test]
fn the_contact_sheet_shows_the_parts() {
    let stage = Stage::new();
    let draw = |body: &str| {
        stage.write("extra.toml", format!("[body]\n{body}"));
        stage.run("preview extra.toml -o sheet.png --size 48x48 --clips ragdoll");
        stage.read("sheet.png")
    };
    assert!(draw("") != draw("[[body.part]]\nname = \"left_shin\"\nradius = 0.12"));
}

#[test]
fn one_who_plays_a_fall_gets_up_once_when_a_rule_says_so() {
    let stage = Stage::new();
    stage.simulate(&format!(
        "frames = [1, 264]\n[[agent_type]]\nname = \"extra\"\nrules = \"\"\"\n\
         rule down when time < 1 then play fall\nrule up when time > 3 then play get_up\n\"\"\"\n{ONE}"
    ));
    stage.run("export crowd.polloi -o joints.csv --joints");
    let table = String::from_utf8(stage.read("joints.csv")).unwrap();
    let hips = table.lines().filter(|line| line.contains(",Hips,"));
    let heights =
        Vec::from_iter(hips.map(|line| line.split(',').nth(4).unwrap().parse::<f64>().unwrap()));
    assert!(heights[70] < 0.2 && heights[100] < 0.6, "{heights:?}");
    assert!(heights[156..].iter().all(|&height| height > 0.9), "{heights:?}");
}

#[test]
fn a_horse_carries_its_riders_parts() {
    let Some(folder) = shared("characters/mesh2motion") else { return };
    let file = folder.join("horse-animations.glb");
    let clip = format!("[[clip]]\nfile = {file:?}\ntake = \"Walk\"\n");
    let facts = facts(&Stage::new(), &format!("rig = {file:?}\n[rider]\n{clip}"));
    let parts = facts["body_parts"].as_array().unwrap();
    let count = |word: &str| {
        parts.iter().filter(|own| own["name"].as_str().unwrap().contains(word)).count()
    };
    assert!(count("rider_") == 9 && count("_leg_") >= 8, "{parts:?}");
    assert!((400.0..900.0).contains(&facts["body_mass"].as_f64().unwrap()));
}

#[test]
fn a_knight_lies_and_gets_up_with_its_great_helmet_out_of_the_ground() {
    let Some(folder) = shared("characters/kaykit") else { return };
    let stage = Stage::new();
    stage.write("extra.toml", format!("rig = {:?}", folder.join("Knight.glb")));
    let kind = "[[agent_type]]\nname = \"extra\"\ncharacter = \"extra.toml\"\n";
    let library = Library::new(stage.resolve(&format!("{kind}{ONE}")).characters.remove(0));
    let (character, head) = (library.character(), &library.physique().parts[2]);
    let is_grounded = |clip: &Listing| ["fall", "get_up"].contains(&clip.action);
    for clip in character.listings().filter(is_grounded) {
        for part in (0..=20).map(|at| at as f32 / 20.0) {
            let places =
                library.clip_pose(clip.id, part).unwrap().in_the_world(&character.skeleton);
            let (place, down) =
                (places[head.joint], places[head.joint].rotation.inverse() * Vec3::NEG_Y);
            let lowest = place.point(head.solid.furthest(down)).y;
            assert!(lowest > -0.05, "{} sinks to {lowest}", clip.name);
        }
    }
    for random in 0..8 {
        let mut act = Act::default();
        library.start(&mut act, library.action("fall").unwrap(), random);
        assert!(library.lying(&act).is_some());
    }
}
