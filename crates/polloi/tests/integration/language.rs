//! `lint` and `info` on a brain alone.

use crate::stage::Stage;

#[test]
fn lint_points_at_each_slip_and_passes_what_only_warns() {
    let stage = Stage::new();
    stage.write("slip.brain", "rule turn\n  when alwys\n  then rotat to left as speed 10\n");
    let errors = stage.remarks("lint slip.brain", 1);
    let expected =
        ["error: `alwys`", "slip.brain:2:8", "error: `rotat`", "slip.brain:3:8", "`rotate`"];
    assert!(expected.iter().all(|words| errors.contains(words)), "{errors}");
    stage.write("lone.brain", "state A\nstate B\nrule r when I am on road[7] then enable dynamics");
    assert!(
        stage.remarks("lint lone.brain", 0).contains("warning: the state `B` is never reached")
    );
}

#[test]
fn info_describes_a_brain_or_a_preset() {
    let stage = Stage::new();
    stage.write(
        "a.brain",
        "setting gap = 1 to 2 m # Räumlich.\nstate A\nrule r priority 2 then stop",
    );
    let info = |file: &str| -> serde_json::Value {
        serde_json::from_str(&stage.run(&format!("info {file} --json"))).unwrap()
    };
    let facts = info("a.brain");
    let gap = serde_json::json!({"name": "gap", "kind": "setting", "start": "1 to 2 m", "help": "Räumlich."});
    assert_eq!(facts["variables"][4], gap);
    let rule = serde_json::json!({"name": "r", "state": "A", "priority": 2, "actions": 1});
    assert_eq!(facts["rules"][0], rule);
    assert_eq!(info("Wander")["summary"], polloi_brain::preset("wander").unwrap().summary());
}
