//! The motion library: entries in the character file, rules that ask by tags, and contact sheets.

use std::collections::BTreeSet;
use std::io::Cursor;

use serde_json::Value;

use crate::motion::synthetic_walk;
use crate::stage::{Stage, WALKER, area};

const WALK: &str = "[[clip]]\nfile = \"walk.bvh\"\n";

fn staged() -> Stage {
    let stage = Stage::new();
    stage.write("walk.bvh", synthetic_walk());
    stage
}

/// The notation of each clip that a character file makes of the walk.
fn notations(stage: &Stage, character: &str) -> Vec<String> {
    stage.write("character.toml", character);
    let facts: Value = serde_json::from_str(&stage.run("info character.toml --json")).unwrap();
    let own = |clip: &&Value| clip["name"].as_str().unwrap().starts_with("walk");
    let clips = facts["library"].as_array().unwrap().iter().filter(own);
    clips.map(|clip| clip["notation"].as_str().unwrap().into()).collect()
}

#[test]
fn notation_sets_a_clip_and_what_info_prints_reads_back() {
    let stage = staged();
    let detected = notations(&stage, WALK);
    assert!(detected[0].starts_with("Lc Wk Sp 1.25 L ("), "{detected:?}");
    assert_eq!(notations(&stage, &format!("{WALK}notation = {:?}", detected[0])), detected);

    let cycles = "Lc Wk Sp 1.4 L (1 46) (76 121) R (38 83) K 1 20 60";
    assert_eq!(notations(&stage, &format!("{WALK}notation = {cycles:?}")), [cycles]);
    let blow = "Ft Up Hd Rt St Sp 0.5 L (1 23) R (1 20) K 1 4 12 20 23";
    let both =
        notations(&stage, &format!("{WALK}frames = [0, 22]\nmirror = true\nnotation = {blow:?}"));
    assert_eq!(both, [blow, "Ft Up Hd Lt St Sp 0.5 L (1 20) R (1 23) K 1 4 12 20 23"]);

    let keys = "group = \"Parade\"\ntags = [\"proud\"]\nimportant_frames = [9, 0]";
    let own = &notations(&stage, &format!("{WALK}{keys}"))[0];
    assert!(own.starts_with("parade Wk proud Sp") && own.ends_with("K 1 10"), "{own}");
}

#[test]
fn a_bad_entry_is_refused_at_its_word() {
    let stage = staged();
    for (keys, expected) in [
        ("notation = \"Ft Up Hx\"", &["character.toml:3", "`Hx`", "      ^^", "`Hd` (hand)"][..]),
        ("frames = [0, 22]\nnotation = \"Ft K 1 24\"", &["frame 24", "from 1 to 23"]),
        ("important_frames = [9000]", &["frame 9000", "character.toml:3"]),
        ("tags = [\"two words\"]", &["character.toml:3", "not one word"]),
    ] {
        stage.write("character.toml", format!("{WALK}{keys}"));
        let said = stage.remarks("lint character.toml", 1);
        assert!(expected.iter().all(|words| said.contains(words)), "{said}");
    }
}

#[test]
fn a_rule_gets_the_clips_that_its_tags_ask_for() {
    let stage = Stage::new();
    let played = |rules: &str| {
        let crowd = area("fighters", 2, 0, &format!("rules = '''\n{rules}\n'''"));
        stage.simulate(&format!("frames = [1, 96]\n{WALKER}{crowd}"));
        let crowd = polloi_crowd::Crowd::open(&stage.path("crowd.polloi")).unwrap();
        let actor = &crowd.actors(&[0], 1..=96).unwrap()[0];
        let clips = (1..=96).filter_map(|frame| actor.root(f64::from(frame)).action);
        let names = clips.map(|playing| actor.character().actions[playing.clip].name.clone());
        Vec::from_iter(BTreeSet::from_iter(names))
    };
    assert_eq!(played("rule a then play action:attack, upper, right"), ["cross", "overhead swing"]);
    let strike = "rule a when someone closer than 20 then strike them for 0 with lower";
    assert_eq!(played(&format!("sense sphere = circle with range 20 m\n{strike}")), ["front kick"]);
    let turns = "state A\n on entry play fight left\n switch to B when I am playing fight\n\
                 state B\n rule b then play attack foot";
    assert_eq!(played(turns), ["front kick", "jab"]);
}

#[test]
fn a_contact_sheet_has_a_marked_row_for_each_clip_that_matches() {
    let stage = staged();
    stage.write("character.toml", WALK);
    let draw = |arguments: &str| {
        stage.run(&format!("preview {arguments} -o sheet.png --size 48x48"));
        let mut reader =
            png::Decoder::new(Cursor::new(stage.read("sheet.png"))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let height = reader.next_frame(&mut bytes).unwrap().height;
        let count =
            |ink: [u8; 3]| bytes.as_chunks::<3>().0.iter().filter(|&&own| own == ink).count();
        (height, count([70, 150, 255]), count([255, 60, 60]))
    };
    let (one, left_foot, key_only) = draw("character.toml --clips walk");
    let (two, more_left_foot, blows) = draw("character.toml --clips J*B,kick");
    assert!(two > one && more_left_foot > left_foot && blows > key_only);
    assert_eq!(draw("walk.bvh"), (two, 0, 0));
    let said = stage.remarks("preview character.toml -o sheet.png --clips waltz", 1);
    assert!(said.contains("no clip matches `waltz`") && said.contains("`jab`"), "{said}");
}
