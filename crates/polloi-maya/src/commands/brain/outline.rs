//! The states, rules and transitions of a text.

use polloi_brain::parse;
use polloi_brain::tree::{Action, Output, Rule, Span};

use super::characters;

/// The answer to `outline`: the rules of every state, and then each state with its own. What comes
/// from a preset is not in the text, and is left out.
pub(super) fn rows(text: &str) -> Vec<[String; 6]> {
    let (brain, mut rows) = (parse(text).brain, Vec::new());
    let mut add = |kind: &str, state: &str, name: &str, when: &str, span: Span| {
        let [start, end] = [span.start, span.end].map(|byte| characters(text, byte).to_string());
        if span.preset.is_none() {
            rows.push([kind.into(), state.into(), name.into(), on_one_line(when), start, end]);
        }
    };
    let everywhere = [("", None, &brain.rules)];
    let states = brain.states.iter().map(|own| (own.name.text.as_str(), Some(own), &own.rules));
    for (name, state, rules) in everywhere.into_iter().chain(states) {
        if let Some(state) = state {
            add("state", name, name, "", state.span);
            if let (Some(first), Some(last)) = (state.entry.first(), state.entry.last()) {
                add("entry", name, "on entry", "", Span { end: last.span.end, ..first.span });
            }
        }
        for rule in rules {
            let when = rule.when_span.text(text);
            if !is_transition(rule) {
                add("rule", name, &rule.name.text, when, rule.span);
            }
            for to in rule.then.iter().flat_map(destinations) {
                add("transition", name, to, when, rule.span);
            }
        }
    }
    rows
}

fn destinations(output: &Output) -> Vec<&str> {
    match &output.action {
        Action::Switch(states) => states.iter().map(|state| state.0.text.as_str()).collect(),
        _ => Vec::new(),
    }
}

/// Whether it does nothing but switch.
fn is_transition(rule: &Rule) -> bool {
    matches!(&rule.then[..], [Output { action: Action::Switch(_), .. }])
}

fn on_one_line(words: &str) -> String {
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}
