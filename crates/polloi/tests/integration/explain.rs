//! `polloi explain` says what an agent sensed, how true its rules were, and what won.

use std::ops::ControlFlow;

use polloi::{Crowd, Job, Observer};
use serde_json::{Value, json};

use crate::stage::{Stage, WALKER, area};

const BRAIN: &str = "remember score = 0
state Watching
  rule near
    when someone in my sphere  # a comment
      with angle from -90 to 0 fuzzy 30
    then change score as speed 3
  rule bored
    when time in state > 2.95 s
    then switch to Leaving
state Leaving
  rule hurry priority 2
    when always
    then move forward as speed 1
  rule dawdle
    when always
    then move left as speed 1
";

/// Agent 0 has the brain, and agent 1 stands 2 m off and 80 degrees to its right. Agent 2 leaves.
fn watcher(stage: &Stage, preroll: f64) {
    stage.write("watch.brain", BRAIN);
    stage.write("me.csv", "x,y,z,heading\n0,0,0,0\n");
    stage.write("other.csv", "x,y,z\n-1.9696,0,0.3473\n");
    let table = |name: &str, rest: &str| {
        format!(
            "[[placement]]\nname = \"{name}\"\ntype = \"walker\"\npoints = \"{name}.csv\"\n{rest}\n"
        )
    };
    let exit = "[[spot]]\nname = \"exit\"\nat = [45, 0, 5]\nradius = 9\nremove = true\n";
    let crowds = [
        table("me", "brain = \"watch.brain\""),
        table("other", ""),
        area("gone", 1, 40, "goal = \"exit\""),
    ];
    let timing = format!("fps = 20\nframes = [1, 100]\npreroll = {preroll}\n");
    stage.simulate(&format!("{timing}{WALKER}{exit}{}", crowds.concat()));
}

fn explain(stage: &Stage, agent: &str, frame: i32) -> (String, Value) {
    let command = format!("explain crowd.polloi --agent {agent} --frame {frame}");
    (stage.run(&command), serde_json::from_str(&stage.run(&format!("{command} --json"))).unwrap())
}

fn is_near(value: &Value, expected: f64) -> bool {
    value.as_f64().is_some_and(|value| (value - expected).abs() < 0.02)
}

#[test]
fn it_shows_who_was_sensed_and_how_true_a_fuzzy_rule_is() {
    let stage = Stage::new();
    watcher(&stage, 0.0);
    let (text, facts) = explain(&stage, "me/0", 22);
    assert_eq!(facts["step"], json!([21.0, 23.0]));
    assert_eq!(facts["state"]["name"], "Watching");
    assert!(is_near(&facts["state"]["seconds"], 1.0), "{facts:#}");
    let (seen, rule) = (&facts["senses"][0]["sensed"][0], &facts["rules"][0]);
    assert!(is_near(&seen["distance"], 2.0) && is_near(&seen["angle"], -80.0), "{seen:#}");
    assert!(is_near(&rule["truth"], 2.0 / 3.0), "{rule:#}");
    assert_eq!(rule["them"], json!({"number": 1, "identity": "other/0"}));
    for line in [
        "rule near (line 4)",
        " 67%  when someone in my sphere with angle from -90 to 0 fuzzy 30",
        "them: agent 1 (other/0)",
        "2 -> 2.2",
    ] {
        assert!(text.contains(line), "no `{line}` in\n{text}");
    }
    assert_eq!(explain(&stage, "0", 61).1["state"]["next"], "Leaving");
}

#[test]
fn it_shows_which_rule_won_and_agrees_with_the_table_after_a_preroll() {
    let stage = Stage::new();
    watcher(&stage, 0.7);
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    // The first frame, the ends of a chunk, and the last frame.
    for frame in [1, 47, 49, 51, 100] {
        let facts = explain(&stage, "0", frame).1;
        assert_eq!(facts["state"]["name"].as_str(), crowd.state(0, frame).unwrap());
        let mut variables = facts["variables"].as_array().unwrap().iter();
        let score = variables.find(|own| own["name"] == "score").unwrap()["before"].as_f64();
        assert_eq!(score.map(|score| score as f32), crowd.variable(0, frame, "score").unwrap());
    }
    let (text, facts) = explain(&stage, "0", 100);
    assert!(text.contains("  0%  then move left as speed 1  <- yields to hurry"), "{text}");
    let outcome = &facts["outcome"];
    for movement in [&outcome["wanted"], &outcome["got"]] {
        assert!(
            is_near(&movement["speed"], 1.0) && is_near(&movement["velocity"][2], 1.0),
            "{text}"
        );
    }
    assert_eq!(outcome["action"], "walk");
}

#[test]
fn one_with_no_rules_to_show_gets_an_answer() {
    let stage = Stage::new();
    watcher(&stage, 0.0);
    assert!(explain(&stage, "1", 5).0.contains("It has no brain, and so no rules: it has no goal"));
    let last = *stage.tracks().iter().rfind(|(_, rows)| rows.contains_key(&2)).unwrap().0;
    assert!(explain(&stage, "2", 90).0.contains(&format!("Its last frame was {last}.")));
    for (options, words) in [
        ("--agent 3 --frame 1", "3 agents"),
        ("--agent othr/0 --frame 1", "did you mean `other/0`"),
        ("--agent 0 --frame -4", "frames 1-100"),
    ] {
        let error = stage.remarks(&format!("explain crowd.polloi {options}"), 1);
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_replay_can_be_cancelled() {
    struct Impatient;
    impl Observer for Impatient {
        fn progress(&mut self, _: &str, done: usize, _: usize) -> ControlFlow<()> {
            if done < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }
    }
    let stage = Stage::new();
    watcher(&stage, 0.0);
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let error = crowd.explain(0, 90, &mut Job::new(None, Impatient).unwrap()).unwrap_err();
    assert!(error.to_string().contains("stopped while replaying"), "{error}");
}
