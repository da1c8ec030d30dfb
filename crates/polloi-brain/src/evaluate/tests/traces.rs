//! What an explanation says of a step.

use super::actions::brain;
use super::scene::Scene;

/// Each action's share in hundredths, and the rule that it yielded to.
fn outcomes(text: &str) -> String {
    let rules = Scene::new(text).trace(0).unwrap().0.rules;
    let outcomes = rules.iter().flat_map(|rule| &rule.outcomes).map(|own| {
        let rival = own.yielded_to.as_ref().map_or(String::new(), |name| format!(" to {name}"));
        format!("{:.0}{rival}", 100.0 * own.share)
    });
    Vec::from_iter(outcomes).join(", ")
}

#[test]
fn an_action_has_its_share_and_names_the_rule_that_took_the_rest() {
    let (turn, walk) = ("turn left at 9", "move forward");
    for (rules, expected) in [
        (&[(0, 0.5, turn), (0, 1.0, turn)][..], "50, 100"),
        (&[(0, 0.8, turn), (1, 0.75, turn)], "75, 20 to r1"),
        (&[(1, 1.0, "go to spot exit"), (0, 1.0, turn), (0, 1.0, walk)], "100, 0 to r0, 0 to r0"),
        (&[(1, 1.0, turn), (0, 1.0, walk), (0, 0.0, turn)], "100, 100, 0"),
        (&[(0, 1.0, walk), (0, 0.75, "stop"), (0, 1.0, turn)], "25 to r1, 75, 100"),
        (
            &[(0, 0.6, "play walk"), (0, 0.9, "play run"), (0, 0.9, "play idle")],
            "0 to r1, 100, 0 to r1",
        ),
        (
            &[(1, 1.0, "set x to 1"), (0, 1.0, "add 1 to x"), (0, 0.4, "play run")],
            "100, 0 to r0, 0",
        ),
    ] {
        assert_eq!(outcomes(&brain(rules)), expected, "{rules:?}");
    }
    let entry = "state A\non entry set hp to 1, set hp to hp * 2\nrule r then set hp to hp * 2";
    assert_eq!(outcomes(entry), "100, 100, 100");
}

#[test]
fn a_trace_tells_the_step_without_taking_it() {
    let mut scene = Scene::new(
        "share total = 1\nstate A\nswitch to B when time > 0.15 and an enemy in my sphere
        rule r when someone in my sphere then add 2 to total\nstate B\non entry start timer rest",
    );
    let (trace, _) = scene.run(2).trace(0).unwrap();
    assert_eq!((trace.state.as_deref(), trace.next_state.as_deref()), (Some("A"), Some("B")));
    assert_eq!((trace.time_in_state, scene.state(0), scene.read("total")), (0.2, "A", 5.0));
    assert_eq!(
        trace.variables[4..],
        [("total".into(), [5.0, 7.0]), ("timer rest".into(), [1e9, 0.0])]
    );
    let sensed = trace.senses.iter().map(|(sense, all)| {
        (sense.as_str(), Vec::from_iter(all.iter().map(|own| (own.agent, own.angle.round()))))
    });
    let everybody = vec![(2, -45.0), (1, 90.0), (3, 180.0)];
    assert_eq!(
        Vec::from_iter(sensed),
        [("enemies in sphere", vec![(2, -45.0)]), ("sphere", everybody)]
    );
    assert!([5, 6, 7].iter().all(|&agent| scene.trace(agent).is_none()));
}
