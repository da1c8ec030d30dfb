//! What a shot has for rules to name, read without sampling or placing anything.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use polloi_brain::tree::Scope;
use polloi_brain::{Labels, Names, parse};
use polloi_job::Result;
use polloi_motion::mannequin;
use polloi_shot::Up;

use super::holder::{fellows, holders};
use super::writing::Part;
use crate::node::Node;
use crate::nodes::{AGENT_TYPE, ATTRIBUTE, BOUND, NONE, NodeType, PATH, ROAD, SHAPE, SPOT};
use crate::shot::{Numbers, listed, name};
use crate::solver;

/// In the order of [`Names::objects`].
fn kinds() -> [&'static NodeType; 5] {
    [&SPOT, &SHAPE, &BOUND, &ROAD, &PATH]
}

/// The units of a node's shot, with nothing to name.
pub(super) fn units(node: &Node) -> Result<Names> {
    let space = solver::of(node)?.map(|own| solver::space(&own)).transpose()?.unwrap_or_default();
    Ok(Names {
        metres: space.units.metres(),
        z_up: space.up == Up::Z,
        fps: node.scene.setup()?.fps,
        ..Names::default()
    })
}

/// All but the actions.
pub(super) fn of_shot(node: &Node) -> Result<Names> {
    let mut names = units(node)?;
    for (all, kind) in names.objects.iter_mut().zip(kinds()) {
        *all = labels(&fellows(node, kind)?)?;
    }
    let named = |kind| {
        let all = fellows(node, kind)?;
        all.iter().map(|own| name(own, &all)).collect::<Result<Vec<_>>>()
    };
    (names.attributes, names.types) = (named(&ATTRIBUTE)?, named(&AGENT_TYPE)?);
    for holder in holders(node)? {
        let team = holder.text("team")?;
        if !["", NONE].contains(&&*team) && !names.teams.contains(&team) {
            names.teams.push(team);
        }
    }
    Ok(names)
}

/// Of those that are enabled.
fn labels(things: &[Node]) -> Result<Vec<Labels>> {
    let (mut enabled, mut labels) = (Vec::new(), Vec::new());
    for (thing, number) in things.iter().zip(Numbers::of(things, None)?.all) {
        if !thing.kind.has("enable") || thing.flag("enable")? {
            enabled.push(thing.clone());
            let tags = listed(&thing.text("tags")?).map(Into::into).collect();
            labels.push(Labels { name: name(thing, &enabled)?, number: number as i32, tags });
        }
    }
    Ok(labels)
}

/// The mannequin's actions and their tags, or `None` if the shot has another character. That one is not read,
/// since its captures would take longer than a keystroke.
pub(super) fn actions(node: &Node) -> Result<Option<BTreeMap<String, Vec<String>>>> {
    static ACTIONS: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
        let words = mannequin::character().vocabulary().into_iter();
        words.map(|(name, tags)| (name, Vec::from_iter(tags))).collect()
    });
    for holder in holders(node)? {
        if !["", NONE].contains(&&*holder.text("character")?) {
            return Ok(None);
        }
    }
    Ok(Some(ACTIONS.clone()))
}

/// In quotes, a name cannot be taken for a word of the language.
fn quoted(name: &str) -> String {
    if name.contains('"') { format!("'{name}'") } else { format!("\"{name}\"") }
}

/// The answer to `sentences` for the part `name`.
pub(super) fn rows(text: &str, node: Option<&Node>) -> Result<Vec<[String; 4]>> {
    let brain = parse(text).brain;
    let names = node.map(of_shot).transpose()?.unwrap_or_default();
    let mut rows = Vec::new();
    let mut add = |group: &str, text: String, help: &str| {
        rows.push([Part::Name.word().into(), group.into(), text, help.into()]);
    };
    let groups = ["Spots", "Shapes", "Bounds", "Roads", "Paths"];
    for ((all, kind), group) in names.objects.iter().zip(kinds()).zip(groups) {
        for thing in all {
            let help = format!("Also {}[{}].", kind.word, thing.number);
            add(group, format!("{} {}", kind.word, quoted(&thing.name)), &help);
        }
    }
    for (group, word, all) in [
        ("Attributes", "attribute", &names.attributes),
        ("Agent types", "type", &names.types),
        ("Teams", "team", &names.teams),
    ] {
        all.iter().for_each(|name| add(group, format!("{word} {}", quoted(name)), ""));
    }
    for action in node.map(actions).transpose()?.flatten().unwrap_or_default().into_keys() {
        add("Actions", action, "What `play` plays.");
    }
    for variable in brain.variables.iter().filter(|own| own.scope != Scope::Timer) {
        add("Variables", variable.name.text.clone(), &variable.help);
    }
    brain.states.iter().for_each(|state| add("States", state.name.span.text(text).into(), ""));
    Ok(rows)
}
