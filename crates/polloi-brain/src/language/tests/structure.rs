//! What belongs to which search, rule, state and preset.

use super::{clean, plain, rule};
use crate::preset;
use crate::tree::{Action, BUILT_IN, Condition, Person, Rule, Scope, Value};

/// A condition's logic, with each test as the name of what it tests.
fn outline(condition: &Condition) -> String {
    let parts =
        |parts: &[Condition], sign| parts.iter().map(outline).collect::<Vec<_>>().join(sign);
    match condition {
        Condition::All(all) => format!("({})", parts(all, " & ")),
        Condition::Any(any) => format!("({})", parts(any, " | ")),
        Condition::Not(within) => format!("!{}", outline(within)),
        Condition::Someone(search) => format!("{}[{}]", plain(&search.side), outline(&search.with)),
        Condition::Within(range) => match &range.value {
            Value::Variable(Person::Them, name) => format!("their {}", name.text),
            Value::Variable(_, name) => name.text.clone(),
            Value::To(_, bearing) => plain(bearing),
            Value::Count(search) => format!("count[{}]", outline(&search.with)),
            other => plain(other),
        },
        other => plain(other),
    }
}

#[test]
fn every_test_of_the_one_sensed_is_within_its_search() {
    for (when, expected) in [
        (
            "someone with angle > 0 and my hp > 3 and (distance < 2 or their hp < 5)",
            "(anyone[(angle & (distance | their hp))] & hp)",
        ),
        ("someone with angle > 0 and someone with distance < 2", "anyone[(angle & distance)]"),
        ("someone with angle > 0\nwhen distance < 2", "anyone[(angle & distance)]"),
        ("someone with distance < 1 or angle > 90", "anyone[(distance | angle)]"),
        ("someone with distance < 1 or my hp < 3", "(anyone[distance] | hp)"),
        ("hp > 3 and someone with distance < 1 or angle > 9", "(hp & anyone[(distance | angle)])"),
        ("not someone with angle > 0 and distance < 2", "!anyone[(angle & distance)]"),
        (
            "nobody with angle > 0 and my hp > 3 and distance < 2",
            "(!anyone[(angle & distance)] & hp)",
        ),
        (
            "nobody with angle > 0 and nobody with distance < 2",
            "(!anyone[angle] & !anyone[distance])",
        ),
        ("(hp > 3 and distance < 2) and an enemy", "(hp & enemy[distance])"),
        (
            "an enemy and a friend and my hp > 1 and angle > 0",
            "(enemy[always] & friend[angle] & hp)",
        ),
        ("someone and someone in my sight and angle > 0", "(anyone[always] & anyone[angle])"),
        ("someone with (hp < 1 or mp < my mp)", "anyone[(their hp | their mp)]"),
        ("someone on my left or on my right", "anyone[(angle | angle)]"),
        (
            "number of people with angle > 0 and distance < 2 > 3 and hp > 1",
            "(count[(angle & distance)] & hp)",
        ),
    ] {
        assert_eq!(outline(&rule(when, "stop").when), expected, "{when}");
    }
}

fn names(rules: &[Rule]) -> Vec<(&str, i32, usize)> {
    rules.iter().map(|rule| (rule.name.text.as_str(), rule.priority, rule.then.len())).collect()
}

#[test]
fn lines_fall_into_rules_states_and_transitions() {
    let text = "rule give way priority -2\n then stop\n switch to B\n\
        switch to A when hp < 1 priority 3\n\
        state A\n on entry start timer bout\n  play action:cheer\n\
        rule r when timer bout > 1\n and hp > 1 then add 1 to score\n\
        switch to B 30% or A 70%\n when always\n\
        state B\n switch to ON after 2 s\nstate ON";
    let brain = clean(text);
    assert_eq!(names(&brain.rules), [("give way", -2, 2), ("switch to A", 3, 1)]);
    assert_eq!(brain.rules[0].when, Condition::Always);
    let [first, second, _] = &brain.states[..] else { panic!("{brain:?}") };
    assert_eq!(names(&first.rules), [("r", 0, 1), ("switch to B or A", 0, 1)]);
    assert_eq!(first.entry[1].span.text(text), "play action:cheer");
    assert_eq!(first.rules[0].when_span.text(text), "timer bout > 1\n and hp > 1");
    assert_eq!(second.span.text(text), "state B\n switch to ON after 2 s");
    let Action::Switch(targets) = &first.rules[1].then[0].action else { panic!("{first:?}") };
    assert_eq!([&targets[0].1, &targets[1].1], [&Value::Number(0.3), &Value::Number(0.7)]);
    let made: Vec<_> =
        brain.variables[4..].iter().map(|own| (&*own.name.text, own.scope)).collect();
    assert_eq!(made, [("score", Scope::Own), ("timer bout", Scope::Timer)]);
}

#[test]
fn a_variable_keeps_its_range_and_its_help_and_built_ins_stay_first() {
    let brain = clean("share goals\nsetting gap = 1 to 2 m # How near.\nremember HP = [5, 9]");
    let found: Vec<_> = brain.variables.iter().map(|own| own.name.text.to_lowercase()).collect();
    assert_eq!(found, [&BUILT_IN[..], &["goals", "gap"]].concat());
    assert_eq!(brain.variables[0].start, [Value::Number(5.0), Value::Number(9.0)]);
    assert_eq!(brain.variables[5].start, [Value::Metres(1.0), Value::Metres(2.0)]);
    assert_eq!(brain.variables[5].help, "How near.");
}

#[test]
fn a_brain_replaces_the_parts_of_a_preset_by_name() {
    let theirs = clean(preset("wander").unwrap().text);
    let (setting, replaced) = (&theirs.variables[4].name.text, &theirs.rules[0].name.text);
    let text = format!(
        "rule extra then stop\nuse wander\nsetting {setting} = 7\nrule {replaced} then leave the shot"
    );
    let brain = clean(&text);
    assert_eq!(brain.variables.len(), theirs.variables.len());
    assert_eq!(brain.variables[4].start[0], Value::Number(7.0));
    assert_eq!(brain.rules.len(), theirs.rules.len() + 1);
    assert_eq!(brain.rules[0].then[0].action, Action::Leave);
    let used = clean("use wander");
    assert_eq!(used.rules[0].span.preset, Some("wander"));
    assert_eq!(used.rules[0].name.span.text("use wander"), replaced);
}

#[test]
fn a_state_of_the_same_name_adds_to_the_one_beneath() {
    let mut base = clean(
        "state A\non entry play x\nrule r then stop\n\
        switch to B when hp < 1\nswitch to B when mp < 1\nstate B",
    );
    let over = clean("state a\nrule s then stop\nswitch to B after 1 priority 2\nstate B");
    crate::language::merge::merge(&mut base, over);
    assert_eq!((base.states.len(), base.states[0].entry.len()), (2, 1));
    assert_eq!(names(&base.states[0].rules), [("r", 0, 1), ("switch to B", 2, 1), ("s", 0, 1)]);
}
