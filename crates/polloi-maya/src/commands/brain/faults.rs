//! What is wrong with a text.

use std::collections::BTreeMap;

use polloi_brain::tree::{Action, Brain, Condition, Output, Quality, Span, Value};
use polloi_brain::{Bone, Diagnostic, Names, Parsed, Program, Severity, parse};
use polloi_job::{Place, Result};

use super::holder::{Origin, holders};
use super::{characters, names};
use crate::node::Node;

/// The answer to `check`. The text stands in for the node's brain.
pub(super) fn rows(text: &str, node: Option<&Node>) -> Result<Vec<[String; 8]>> {
    let Parsed { brain, mut diagnostics } = parse(text);
    if let Some(node) = node.filter(|_| is_sound(&diagnostics)) {
        diagnostics.extend(in_shot(brain, node)?);
    }
    diagnostics.sort_by_key(|fault| fault.severity != Severity::Error);
    Ok(diagnostics.into_iter().map(|fault| row(text, fault)).collect())
}

fn is_sound(faults: &[Diagnostic]) -> bool {
    faults.iter().all(|fault| fault.severity != Severity::Error)
}

fn in_shot(mut brain: Brain, node: &Node) -> Result<Vec<Diagnostic>> {
    let tags = names::actions(node)?.unwrap_or_else(|| played(&mut brain));
    let (actions, tags) = (vec![tags.keys().cloned().collect()], vec![tags]);
    let bones = named_bones(&mut brain);
    // Rules may name the variables and the states of the shot's other brains.
    let mut brains = vec![brain];
    for other in &holders(node)?[1..] {
        let origin = Origin::of(other)?;
        if origin.holder().is_some_and(|holder| holder.path == other.path) {
            brains.push(declarations(parse(&origin.text().unwrap_or_default()).brain));
        }
    }
    Ok(match Program::link(brains, &Names { actions, tags, bones, ..names::of_shot(node)? }) {
        Ok(_) => Vec::new(),
        Err((0, fault)) => vec![fault],
        // Its words are in the other brain.
        Err((_, fault)) => {
            let message = format!("in another brain of the shot, {}", fault.message);
            vec![Diagnostic::error(Span::default(), message, fault.help)]
        }
    })
}

/// Every action that a brain names, and the tags that it asks of each.
fn played(brain: &mut Brain) -> BTreeMap<String, Vec<String>> {
    let mut actions = BTreeMap::<String, Vec<String>>::new();
    brain.walk(&mut |part| match part {
        polloi_brain::Node::Output(Output {
            action: Action::Play(name, tags, _) | Action::Strike(_, _, name, tags),
            ..
        }) => {
            let tags = tags.iter().map(|tag| tag.text.to_lowercase());
            actions.entry(name.text.to_lowercase()).or_default().extend(tags);
        }
        polloi_brain::Node::Condition(Condition::Is(_, Quality::Playing(Some(name)))) => {
            actions.entry(name.text.to_lowercase()).or_default();
        }
        _ => {}
    });
    actions
}

/// Every bone that a brain names. They are looked up when the shot is read, with its characters.
fn named_bones(brain: &mut Brain) -> Vec<Bone> {
    let mut bones = Vec::new();
    brain.walk(&mut |part| {
        if let polloi_brain::Node::Value(Value::Impact(impact)) = part {
            let named = impact.bone.iter().map(|own| own.text.clone());
            bones.extend(named.map(|name| Bone { name, character: 0, joint: 0 }));
        }
    });
    bones
}

/// A brain without its rules, whose faults would hide those of another.
fn declarations(mut brain: Brain) -> Brain {
    brain.rules.clear();
    brain.flying.clear();
    for state in &mut brain.states {
        state.rules.clear();
        state.entry.clear();
    }
    brain
}

fn row(text: &str, fault: Diagnostic) -> [String; 8] {
    let severity = if fault.severity == Severity::Error { "error" } else { "warning" };
    let report = format!("{severity}: {}", fault.report(text, &Place::named("rules")));
    // A fault in a preset that the text uses has no words in the text.
    let span = Some(fault.span).filter(|span| span.preset.is_none()).unwrap_or_default();
    let (line, column) = span.position(text);
    let [line, column, start, end] =
        [line, column, characters(text, span.start), characters(text, span.end)]
            .map(|number| number.to_string());
    [severity.into(), line, column, start, end, fault.message, fault.help, report]
}
