//! Shots with Python, as far as the native command goes. `tests/test_scripts.py` runs them.

use polloi_cache::{shot_from_bytes, shot_to_bytes};

use crate::stage::{Stage, WALKER, area};

const RULES: &str = "rules = 'rule r when python:luck() > 3 then python:reset()'\n";

fn shot(top: &str, rules: &str) -> String {
    format!("{top}\n{WALKER}{rules}{}", area("north", 3, 0, ""))
}

#[test]
fn the_native_command_says_how_to_run_a_shot_with_python() {
    let stage = Stage::new();
    stage.write("game.py", "");
    stage.simulate(&shot("", ""));
    let earlier = stage.read("crowd.polloi");
    for rules in ["", RULES] {
        stage.write("shot.toml", shot("script = 'game.py'", rules));
        assert_eq!(stage.remarks("lint shot.toml", 0), "");
        for command in ["simulate shot.toml -o crowd.polloi", "run shot.toml -o out"] {
            let said = stage.remarks(command, 1);
            assert!(said.contains("game.py") && said.contains("pip install"), "{said}");
        }
    }
    assert!(stage.read("crowd.polloi") == earlier && !stage.path("crowd.polloi.partial").exists());
}

#[test]
fn a_sentence_or_a_hook_with_no_script_is_refused() {
    let stage = Stage::new();
    stage.write("game.py", "");
    stage.refuses(&shot("on_step = 'tick'", ""), &["shot.toml:1", "`on_step`", "no `script`"]);
    stage.refuses(&shot("script = 'lost.py'", ""), &["shot.toml:1", "lost.py"]);
    stage.refuses(&shot("script = 'game.py'\non_end = 'end()'", ""), &["shot.toml:2", "brackets"]);
    stage.write("shot.toml", shot("", RULES));
    for (command, code) in [("lint shot.toml", 0), ("simulate shot.toml -o crowd.polloi", 1)] {
        let said = stage.remarks(command, code);
        let expected = ["rules of walker:1", "`luck`", "`reset`", "no `script`"];
        assert!(expected.iter().all(|words| said.contains(words)), "{said}");
    }
}

#[test]
fn a_shot_passes_whole_as_bytes_and_damage_is_refused() {
    let stage = Stage::new();
    stage.write("game.py", "def tick(): ...");
    let shot = stage.resolve(&shot("script = 'game.py'\non_step = 'tick'", RULES));
    assert_eq!(shot.script.as_ref().unwrap().path, Some(stage.path("game.py")));
    let mut bytes = shot_to_bytes(&shot);
    assert!(shot_from_bytes(&bytes).unwrap() == shot);
    for length in [0, 9, bytes.len() / 2, bytes.len() - 1] {
        assert!(shot_from_bytes(&bytes[..length]).is_err(), "{length}");
    }
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    assert!(shot_from_bytes(&bytes).unwrap_err().to_string().contains("damaged"));
}
