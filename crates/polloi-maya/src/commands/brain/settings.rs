//! Changing a node's brain, and the numbers that the node gives it.

use polloi_brain::tree::{BUILT_IN, Brain, Scope, Variable};
use polloi_brain::{PRESETS, Program, parse, preset};
use polloi_job::{Error, Result, one_of};

use super::holder::{Origin, holders, lineage, read_file};
use super::names;
use crate::commands::{Call, Reply};
use crate::edit::Value;
use crate::node::Node;
use crate::nodes::NONE;
use crate::variables::{self, Start};

fn starts(node: &Node) -> Result<Vec<Start>> {
    variables::read(&node.text("variables")?).map_err(|error| error.at(&node.place_of("variables")))
}

fn put(call: &mut Call, node: &Node, attribute: &str, text: &str) -> Result<()> {
    if node.text(attribute)? == text {
        return Ok(());
    }
    call.edit.set(&node.path, &node.kind.attribute(attribute).short, Value::Text(text))
}

fn has(names: &[impl AsRef<str>], name: &str) -> bool {
    names.iter().any(|own| own.as_ref().eq_ignore_ascii_case(name))
}

/// A brain's variables, without its timers.
fn declared(text: &str) -> Vec<Variable> {
    let mut variables = parse(text).brain.variables;
    variables.retain(|variable| variable.scope != Scope::Timer);
    variables
}

/// What a node's `variables` may name, unless its brain cannot be read.
fn settable(node: &Node) -> Result<Option<Vec<String>>> {
    let Ok(text) = Origin::of(node)?.text() else { return Ok(None) };
    let own = declared(&text).into_iter().skip(BUILT_IN.len()).map(|own| own.name.text);
    Ok(Some(BUILT_IN.map(String::from).into_iter().chain(own).collect()))
}

fn written<T: PartialEq + ToString>([least, most]: [T; 2]) -> String {
    let most = (least != most).then(|| format!(" to {}", most.to_string()));
    least.to_string() + &most.unwrap_or_default()
}

/// The answer to `settings`.
pub(super) fn rows(node: &Node) -> Result<Vec<[String; 4]>> {
    let variables = declared(&Origin::of(node)?.text()?);
    // Linking works out units and arithmetic. Without the rules, it needs nothing from the set.
    let brain = Brain { variables: variables.clone(), ..parse("").brain };
    let columns = Program::link(vec![brain], &names::units(node)?).unwrap_or_default().columns;
    let given: Vec<Vec<Start>> = lineage(node)?.iter().map(starts).collect::<Result<_>>()?;
    let row = |variable: Variable| {
        let is_it = |name: &str| name.eq_ignore_ascii_case(&variable.name.text);
        let first = |given: &[Vec<Start>]| {
            given.iter().flatten().find(|start| is_it(&start.0)).map(|start| written(start.1))
        };
        let column = columns.iter().find(|column| is_it(&column.name));
        let default = first(&given[1..]).or(column.and_then(|own| own.starts[0]).map(written));
        let default = default.unwrap_or_default();
        let value = first(&given[..1]).unwrap_or_else(|| default.clone());
        [variable.name.text, value, default, variable.help]
    };
    // The built-in setting is one of the brain's few numbers only if the brain declares it.
    let is_shown = |own: &Variable| own.scope == Scope::Setting && own.name.span.end > 0;
    Ok(variables.into_iter().filter(is_shown).map(row).collect())
}

fn unknown(node: &Node, name: &str, known: &[String]) -> Error {
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    let message = format!("its brain has no setting or variable `{name}`");
    node.place().error(message).help(one_of(name, &known))
}

pub(super) fn set(call: &mut Call, node: &Node, setting: &str) -> Result<Reply> {
    let Ok([new]) = <[Start; 1]>::try_from(variables::read(setting)?) else {
        return Err(
            Error::new(format!("`{setting}` is not one setting")).help("write it as `damage = 20`")
        );
    };
    if let Some(known) = settable(node)?.filter(|known| !has(known, &new.0)) {
        return Err(unknown(node, &new.0, &known));
    }
    let mut starts = starts(node)?;
    match starts.iter_mut().find(|start| start.0.eq_ignore_ascii_case(&new.0)) {
        Some(start) => start.1 = new.1,
        None => starts.push(new),
    }
    put(call, node, "variables", &variables::write(&starts))?;
    Ok(Reply::Text(node.path.clone()))
}

pub(super) fn reset(call: &mut Call, node: &Node, name: &str) -> Result<Reply> {
    let (gone, kept): (Vec<_>, Vec<_>) =
        starts(node)?.into_iter().partition(|start| start.0.eq_ignore_ascii_case(name));
    if !gone.is_empty() {
        put(call, node, "variables", &variables::write(&kept))?;
    } else if let Some(known) = settable(node)?.filter(|known| !has(known, name)) {
        return Err(unknown(node, name, &known));
    }
    Ok(Reply::Text(node.path.clone()))
}

pub(super) fn choose(call: &mut Call, node: &Node, name: &str) -> Result<Reply> {
    let name = match preset(name) {
        Some(preset) => preset.name,
        None if name.is_empty() || name == NONE => name,
        None if name.contains(['.', '/', '\\']) => {
            read_file(&super::file(call, name)?)?;
            name
        }
        None => {
            let known: Vec<&str> = PRESETS.iter().map(|preset| preset.name).collect();
            return Err(
                Error::new(format!("there is no preset `{name}`")).help(one_of(name, &known))
            );
        }
    };
    replace(call, node, &[("rules", ""), ("brain", name)])
}

/// Rules with errors are kept too, as work in progress. Until they are mended nobody can tell
/// which variables they have, so all stay.
pub(super) fn apply(call: &mut Call, node: &Node, text: &str) -> Result<Reply> {
    let Some(errors) = parse(text).errors(text, &node.place_of("rules")) else {
        return replace(call, node, &[("rules", if text.trim().is_empty() { "" } else { text })]);
    };
    put(call, node, "rules", text)?;
    call.job.warn(&errors);
    Ok(Reply::Text(node.path.clone()))
}

/// Changes a node's brain. It and those that inherit from it lose the `variables` that only the
/// old brain had, which would stop the shot.
fn replace(call: &mut Call, node: &Node, changes: &[(&str, &str)]) -> Result<Reply> {
    let all = holders(node)?;
    let text_of = |node: &Node| Origin::of(node).and_then(|origin| origin.text()).ok();
    let before: Vec<Option<String>> = all.iter().map(text_of).collect();
    changes.iter().try_for_each(|(attribute, text)| put(call, node, attribute, text))?;
    for (heir, _) in all.iter().zip(before).filter(|(heir, before)| *before != text_of(heir)) {
        // Text that cannot be read is its writer's to mend.
        let (Some(known), Ok(starts)) = (settable(heir)?, starts(heir)) else { continue };
        let (kept, stale): (Vec<_>, Vec<_>) =
            starts.into_iter().partition(|start| has(&known, &start.0));
        if !stale.is_empty() {
            put(call, heir, "variables", &variables::write(&kept))?;
            let message = format!("the new brain has no use for `{}`", variables::write(&stale));
            call.job.warn(&heir.place_of("variables").error(message).help("it was taken out"));
        }
    }
    Ok(Reply::Text(node.path.clone()))
}
