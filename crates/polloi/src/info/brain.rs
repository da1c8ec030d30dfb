//! The facts of a brain.

use polloi_brain::preset;
use polloi_brain::tree::{Brain, Scope, Span, Value as Number, Variable};
use polloi_job::{Job, Place, Result};
use serde_json::{Value, json};

pub(super) fn facts(text: &str, place: &Place, job: &mut Job) -> Result<Value> {
    let parsed = polloi_brain::parse(text);
    parsed.warnings(text, place).iter().for_each(|warning| job.warn(warning));
    if let Some(errors) = parsed.errors(text, place) {
        return Err(errors);
    }
    let Brain { variables, senses, rules, states, .. } = &parsed.brain;
    let stated =
        states.iter().flat_map(|own| own.rules.iter().map(|rule| (Some(&own.name.text), rule)));
    let rules = rules.iter().map(|rule| (None, rule)).chain(stated).map(|(state, rule)| {
        json!({"name": rule.name.text, "state": state, "priority": rule.priority, "actions": rule.then.len()})
    });
    let timers = variables.iter().filter(|own| own.scope == Scope::Timer);
    let timers = timers.map(|timer| timer.name.text.trim_start_matches("timer "));
    let summary = text.lines().find(|line| !line.trim().is_empty());
    Ok(json!({
        "kind": "brain",
        "summary": summary.and_then(|line| line.trim().strip_prefix('#')).map(str::trim),
        "senses": senses.iter().map(|sense| &sense.name.text).collect::<Vec<_>>(),
        "states": states.iter().map(|state| &state.name.text).collect::<Vec<_>>(),
        "timers": timers.collect::<Vec<_>>(),
        "variables": variables.iter().filter_map(|own| variable(own, text)).collect::<Vec<_>>(),
        "rules": rules.collect::<Vec<_>>(),
    }))
}

fn variable(variable: &Variable, text: &str) -> Option<Value> {
    let kind = match variable.scope {
        Scope::Setting => "setting",
        Scope::Own => "remember",
        Scope::Shared => "share",
        Scope::Timer => return None,
    };
    let start = start(variable, text);
    Some(json!({"name": variable.name.text, "kind": kind, "start": start, "help": variable.help}))
}

/// What it starts at, as that was written: the tree does not tell metres from metres a second.
fn start(variable: &Variable, text: &str) -> String {
    let name = variable.name.span;
    match variable.start {
        [Number::Number(least), Number::Number(most)] if least == most => least.to_string(),
        [Number::Metres(built_in), _] if name == Span::default() => format!("{built_in} m"),
        _ => {
            let source = name.preset.and_then(preset).map_or(text, |preset| preset.text);
            let line = source[name.end..].split(['\n', '\r', '#']).next().unwrap_or_default();
            line.trim().trim_start_matches('=').trim().into()
        }
    }
}
