//! The settings that an agent type has, and that a placement or an override may have in its place.

use polloi_job::Result;
use polloi_shot::settings::Data;

use super::entries::{Entries, numbers};
use crate::node::Node;
use crate::nodes::{EMITTER, NONE, OVERRIDE, PLACEMENT};
use crate::variables;

/// The attribute that gives a node its brain, if one does.
pub(super) fn source(node: &Node) -> Result<Option<&'static str>> {
    for attribute in ["rules", "brain"] {
        if !node.text(attribute)?.trim().is_empty() {
            return Ok(Some(attribute));
        }
    }
    Ok(None)
}

/// Copies a setting that can be taken away.
fn text(entries: &mut Entries, setting: &str) -> Result<()> {
    if entries.node.text(setting)? != NONE {
        return entries.copy(&[setting]);
    }
    entries.put_text(setting, "");
    Ok(())
}

fn thinking(entries: &mut Entries) -> Result<()> {
    source(entries.node)?.map_or(Ok(()), |setting| text(entries, setting))?;
    text(entries, "character")?;
    text(entries, "team")?;
    let place = entries.node.place_of("variables");
    let starts =
        variables::read(&entries.node.text("variables")?).map_err(|error| error.at(&place))?;
    let entry = |(name, range): variables::Start| {
        (name, numbers(&range[..if range[0] == range[1] { 1 } else { 2 }], &place))
    };
    if !starts.is_empty() {
        entries.put_from(
            "variables",
            "variables",
            Data::Table(starts.into_iter().map(entry).collect()),
        );
    }
    Ok(())
}

pub(super) fn of_type(entries: &mut Entries) -> Result<()> {
    thinking(entries)?;
    if entries.flag("avoid")? { Ok(()) } else { entries.copy(&["avoid"]) }
}

/// Adds what is overridden of that which decides where agents stand.
pub(super) fn build(entries: &mut Entries) -> Result<()> {
    switched(entries, "useRadius", "radius")?;
    switched(entries, "useSpeed", "speed")
}

/// Adds the rest of what is overridden, but for the master.
pub(super) fn overriding(entries: &mut Entries) -> Result<()> {
    thinking(entries)?;
    switched(entries, "useAvoid", "avoid")
}

fn switched(entries: &mut Entries, switch: &str, setting: &str) -> Result<()> {
    if entries.flag(switch)? { entries.copy(&[setting]) } else { Ok(()) }
}

/// The placement or the override that is connected to a node's `master`.
pub(crate) fn linked_master<'a>(node: &Node<'a>) -> Result<Option<Node<'a>>> {
    let Some(path) = node.source("master")? else { return Ok(None) };
    for kind in [&*PLACEMENT, &EMITTER, &OVERRIDE] {
        if let Some(master) = Node::at(node.scene, kind, &path)? {
            return Ok(Some(master));
        }
    }
    let message = format!("`{path}` is connected here, and is not a placement or an override");
    Err(node.place_of("master").error(message).help("break the connection"))
}
