use polloi_brain::{SENTENCES, Severity, parse};

use super::writing::{Draft, Edited, Part, chance};
use super::{faults, outline};

const STATES: &str = "\
remember score = 0

rule count
  when always  # Été.
  then change score as speed 1

# At first.
state REST
  on entry set score to 0
  switch to ROAM after 2 s

state ROAM
  rule stroll
    when score < 3 or score > 9
    then move forward
";

/// With `¦` at the cursor.
fn shown((mut text, cursor): Edited) -> String {
    text.insert(cursor, '¦');
    text
}

fn errors(text: &str) -> Vec<String> {
    let faults = parse(text).diagnostics.into_iter();
    faults.filter(|fault| fault.severity == Severity::Error).map(|fault| fault.message).collect()
}

#[test]
fn a_brain_is_built_from_nothing_in_any_order() {
    let text = Draft::new("").add_state("at rest").unwrap().0;
    let text = Draft::new(&text).add_state("ROAM").unwrap().0;
    let when = chance(12.5).unwrap();
    let text = Draft::new(&text).add_transition(Some("AT_REST"), "roam", &when).unwrap().0;
    let text = Draft::new(&text).add_rule(Some("roam"), ("go", -2), "always", "stop").unwrap().0;
    let edited = Draft::new(&text).add_rule(None, ("", 0), "hp > 1", "stop").unwrap();
    assert_eq!(errors(&edited.0), [""; 0]);
    let wanted = "\
rule rule1
  when hp > 1
  then stop¦

state at_rest
  switch to ROAM when chance 12.5% a second

state ROAM
  rule go priority -2
    when always
    then stop
";
    assert_eq!(shown(edited), wanted);
}

#[test]
fn a_sentence_goes_where_it_belongs_and_nothing_else_moves() {
    use Part::{Action, Condition, Declaration, Value};
    // The cursor is after the first text. The second becomes the third.
    for (part, sentence, before, old, new) in [
        (Condition, "hp > 1", "rule cou", "when always ", "when hp > 1¦ "),
        (Condition, "hp > 1", "move forward", "> 9\n", "> 9\n    when hp > 1¦\n"),
        (Condition, "hp > 1", "switch", "after 2 s", "when time in state >= 2 s and hp > 1¦"),
        (Action, "stop", "# Été", "speed 1\n", "speed 1\n       stop¦\n"),
        (Action, "set hp to 1", "on en", "to 0\n", "to 0\n           set hp to 1¦\n"),
        (
            Action,
            "stop",
            "switch",
            "2 s\n",
            "2 s\n\n  rule rule1\n    when always\n    then stop¦\n",
        ),
        (
            Condition,
            "hp > 1",
            "",
            "# At",
            "rule rule1\n  when hp > 1\n  then move forward¦\n\n# At",
        ),
        (Value, "+ my speed", "score < 3", "< 3", "< 3 + my speed¦"),
        (Declaration, "share alarm = 0", "stroll", "rule count", "share alarm = 0¦\n\nrule count"),
    ] {
        let cursor = STATES.find(before).unwrap() + before.len();
        let edited = Draft::new(STATES).insert(part, sentence, cursor);
        assert_eq!(errors(&edited.0), [""; 0], "{}", edited.0);
        assert_eq!(shown(edited), STATES.replacen(old, new, 1));
    }
}

#[test]
fn a_half_written_rule_is_carried_on() {
    for (part, text, sentence, added) in [
        (Part::Condition, "rule a\n  when", "hp > 1", " hp > 1¦"),
        (Part::Condition, "rule a\n  when hp > 1 or ", "mp > 1", "mp > 1¦"),
        (Part::Condition, "rule a\n  when hp > 1", "mp > 1", " and mp > 1¦"),
        (Part::Action, "rule a\n  when always\n  then", "stop", " stop¦"),
        (Part::Action, "rule a\n  when always", "stop", "\n  then stop¦"),
        (Part::Condition, "rule a", "hp > 1", "\n  when hp > 1¦"),
    ] {
        assert_eq!(
            shown(Draft::new(text).insert(part, sentence, text.len())),
            text.to_owned() + added
        );
    }
}

#[test]
fn every_sentence_goes_into_an_empty_text_as_if_it_were_typed() {
    for sentence in SENTENCES {
        let typed = match sentence.part.into() {
            Part::Condition => format!("rule a\nwhen {}\nthen move forward", sentence.text),
            Part::Action => format!("rule a\nwhen always\nthen {}", sentence.text),
            _ => sentence.text.into(),
        };
        let text = Draft::new("").insert(sentence.part.into(), sentence.text, 0).0;
        assert_eq!(errors(&text), errors(&typed), "{text}");
    }
}

#[test]
fn no_cursor_in_any_unfinished_text_loses_a_word_or_panics() {
    let whole = "use wander\r\n".to_owned() + STATES;
    let ends = || whole.char_indices().map(|own| own.0);
    for text in ends().map(|end| &whole[..end]).chain(ends().map(|start| &whole[start..])) {
        let draft = Draft::new(text);
        outline::rows(text);
        faults::rows(text, None).unwrap();
        for (cursor, _) in text.char_indices().rev().step_by(23) {
            for part in Part::ALL {
                let (new, _) = draft.insert(part, "§", cursor);
                let mut left = new.chars();
                let old = text.replace("always", "").replace("after", "");
                let mut letters = old.chars().filter(|own| !own.is_whitespace());
                assert!(
                    new.contains('§') && letters.all(|own| left.any(|new| new == own)),
                    "{new}"
                );
            }
        }
    }
}

#[test]
fn the_states_of_a_preset_that_is_used_can_be_added_to() {
    let mut text = String::from("use fight\n");
    for (state, rule) in [("attack", "a"), ("neutral", "b"), ("attack", "c")] {
        text = Draft::new(&text).add_rule(Some(state), (rule, 0), "always", "stop").unwrap().0;
    }
    assert_eq!(errors(&text), [""; 0]);
    let rules = outline::rows(&text).into_iter().filter(|row| row[0] == "rule");
    let mut rules: Vec<_> = rules.map(|row| format!("{} {}", row[2], row[1])).collect();
    rules.sort();
    assert_eq!(rules, ["a ATTACK", "b NEUTRAL", "c ATTACK"]);
}

#[test]
fn a_name_that_is_taken_or_missing_is_refused() {
    let draft = Draft::new(STATES);
    for (outcome, message) in [
        (draft.add_state("rest"), "already a state `rest`"),
        (draft.add_state("a # b"), "cannot be named"),
        (draft.add_state(""), "cannot be named"),
        (draft.add_rule(Some("roam"), ("Stroll", 0), "always", "stop"), "already a rule"),
        (draft.add_transition(None, "rome", "always"), "did you mean `ROAM`"),
    ] {
        assert!(outcome.unwrap_err().to_string().contains(message), "{message}");
    }
}

#[test]
fn the_outline_has_each_part_and_its_characters() {
    let row = |[kind, state, name, when, start, end]: [String; 6]| {
        let words: String =
            STATES.chars().take(end.parse().unwrap()).skip(start.parse().unwrap()).collect();
        let (first, last) = (words.split(' ').next().unwrap(), words.rsplit(' ').next().unwrap());
        format!("{kind}|{state}|{name}|{when}|{first}..{last}")
    };
    let wanted = [
        "rule||count|always|rule..1",
        "state|REST|REST||state..s",
        "entry|REST|on entry||set..0",
        "transition|REST|ROAM|after 2 s|switch..s",
        "state|ROAM|ROAM||state..forward",
        "rule|ROAM|stroll|score < 3 or score > 9|rule..forward",
    ];
    assert_eq!(outline::rows(STATES).into_iter().map(row).collect::<Vec<_>>(), wanted);
}
