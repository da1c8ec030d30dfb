//! The facts of a brain.

use polloi_brain::tree::{Binary, Brain, Scope, Span, Value as Number, Variable};
use polloi_job::{Job, Place, Result};
use serde_json::{Value, json};

pub(super) fn facts(text: &str, place: &Place, job: &mut Job) -> Result<Value> {
    let parsed = polloi_brain::parse(text);
    parsed.warnings(text, place).iter().for_each(|warning| job.warn(warning));
    if let Some(errors) = parsed.errors(text, place) {
        return Err(errors);
    }
    let Brain { variables, senses, rules, states, unsupported } = &parsed.brain;
    let words = |span: Span| span.text(text).split_whitespace().collect::<Vec<_>>().join(" ");
    let stated =
        states.iter().flat_map(|own| own.rules.iter().map(|rule| (Some(&own.name.text), rule)));
    let rules = rules.iter().map(|rule| (None, rule)).chain(stated).map(|(state, rule)| {
        json!({"name": rule.name.text, "state": state, "priority": rule.priority, "actions": rule.then.len()})
    });
    let unsupported =
        unsupported.iter().map(|(span, need)| json!({"sentence": words(*span), "needs": need}));
    let timers = variables.iter().filter(|own| own.scope == Scope::Timer);
    let timers = timers.map(|timer| timer.name.text.trim_start_matches("timer "));
    let summary = text.lines().find(|line| !line.trim().is_empty());
    Ok(json!({
        "kind": "brain",
        "summary": summary.and_then(|line| line.trim().strip_prefix('#')).map(str::trim),
        "senses": senses.iter().map(|sense| &sense.name.text).collect::<Vec<_>>(),
        "states": states.iter().map(|state| &state.name.text).collect::<Vec<_>>(),
        "timers": timers.collect::<Vec<_>>(),
        "variables": variables.iter().filter_map(variable).collect::<Vec<_>>(),
        "rules": rules.collect::<Vec<_>>(),
        "not_simulated": unsupported.collect::<Vec<_>>(),
    }))
}

fn variable(variable: &Variable) -> Option<Value> {
    let kind = match variable.scope {
        Scope::Setting => "setting",
        Scope::Own => "remember",
        Scope::Shared => "share",
        Scope::Timer => return None,
    };
    let [least, most] = variable.start.each_ref().map(number);
    let start = if least == most { least } else { format!("{least} to {most}") };
    Some(json!({"name": variable.name.text, "kind": kind, "start": start, "help": variable.help}))
}

/// A fixed number, which has no value in the shot's units until there is a shot.
fn number(value: &Number) -> String {
    match value {
        Number::Number(number) => number.to_string(),
        Number::Metres(metres) => format!("{metres} m"),
        Number::Frames(frames) => format!("{frames} frames"),
        Number::Unary(function, within) => {
            format!("{function:?}({})", number(within)).to_lowercase()
        }
        Number::Binary(operation, parts) => {
            let [left, right] = parts.each_ref().map(number);
            let sign = match operation {
                Binary::Min => return format!("min({left}, {right})"),
                Binary::Max => return format!("max({left}, {right})"),
                Binary::Add => "+",
                Binary::Subtract => "-",
                Binary::Multiply => "*",
                Binary::Divide => "/",
                Binary::Modulo => "mod",
                Binary::Power => "^",
            };
            format!("({left} {sign} {right})")
        }
        _ => String::new(),
    }
}
