//! What rules find a node by: its name, its number and its tags.

use std::collections::BTreeMap;

use polloi_job::{Error, Result};
use polloi_shot::settings::{Data, Value};

use super::entries::{Entries, Ruler};
use crate::node::{Node, leaf};

/// A node's `name`, or else its transform's short name, or its path if an earlier one of `all` has
/// the same. So a copy does not change the identity of the original's agents.
pub(crate) fn name(node: &Node, all: &[Node]) -> Result<String> {
    let (given, short) = (node.text("name")?, leaf(node.transform()));
    if !given.is_empty() {
        return Ok(given);
    }
    let first = all.iter().find(|other| leaf(other.transform()) == short);
    let is_later = first.is_some_and(|first| first.path != node.path);
    Ok(if is_later { node.transform() } else { short }.into())
}

/// The start of a node's table.
pub(super) fn named<'a>(node: &'a Node<'a>, all: &[Node], ruler: Ruler) -> Result<Entries<'a>> {
    let mut entries = Entries::new(node, ruler);
    entries.copy(&["name"])?;
    if !entries.has("name") {
        entries.put_text("name", &name(node, all)?);
    }
    Ok(entries)
}

/// The numbers of a solver's nodes of one kind, no two of which are the same.
pub(crate) struct Numbers {
    /// Of each node in turn.
    pub all: Vec<usize>,
    /// A warning for each that has the number of an earlier one, as a duplicate does.
    pub clashes: Vec<Error>,
}

impl Numbers {
    /// A node with no number has its place, or the lowest free number if that is taken.
    pub fn of(nodes: &[Node], frame: Option<f64>) -> Result<Self> {
        let (mut owners, mut waiting) = (BTreeMap::new(), Vec::new());
        let mut all = vec![0; nodes.len()];
        for (at, Node { scene, kind, path }) in nodes.iter().enumerate() {
            let given = scene.numbers(path, kind.attribute("number"), frame.as_slice())?[0];
            all[at] = given as usize;
            let owner = (given >= 0.0).then(|| *owners.entry(all[at]).or_insert(at));
            if owner != Some(at) {
                waiting.push((at, owner));
            }
        }
        waiting.retain(|&(at, owner)| {
            let has_place = owner.is_none() && *owners.entry(at).or_insert(at) == at;
            if has_place {
                all[at] = at;
            }
            !has_place
        });
        let mut clashes = Vec::new();
        for ((at, owner), free) in
            waiting.into_iter().zip((0..).filter(|own| !owners.contains_key(own)))
        {
            clashes.extend(owner.map(|owner| {
                let (number, other) = (all[at], nodes[owner].transform());
                let message =
                    format!("`{other}` has the number {number} too, so this counts as {free}");
                nodes[at].place_of("number").error(message).help("give it a number of its own")
            }));
            all[at] = free;
        }
        Ok(Self { all, clashes })
    }
}

/// The tables of those that are enabled, each labelled and then filled in. Those that are not keep
/// their numbers, so that the others' stay as they are.
pub(super) fn tables(
    nodes: &[Node],
    ruler: Ruler,
    clashes: &mut Vec<Error>,
    mut fill: impl FnMut(&mut Entries) -> Result<()>,
) -> Result<Data> {
    let (numbers, mut enabled, mut own) =
        (Numbers::of(nodes, ruler.frame)?, Vec::new(), Vec::new());
    clashes.extend(numbers.clashes);
    for (node, number) in nodes.iter().zip(numbers.all) {
        if !node.kind.has("enable") || Entries::new(node, ruler).flag("enable")? {
            enabled.push(node.clone());
            own.push(number);
        }
    }
    let table = |(at, (node, number)): (usize, (&Node, usize))| {
        let mut entries = named(node, &enabled, ruler)?;
        if number != at {
            entries.put_numbers("number", &[number as f64]);
        }
        tags(&mut entries)?;
        fill(&mut entries).map(|()| entries.finish())
    };
    enabled.iter().zip(own).enumerate().map(table).collect::<Result<_>>().map(Data::List)
}

pub(super) fn tags(entries: &mut Entries) -> Result<()> {
    let (text, place) = (entries.node.text("tags")?, entries.node.place_of("tags"));
    let tag = |tag: &str| Value { data: Data::Text(tag.into()), place: place.clone() };
    let tags: Vec<Value> = listed(&text).map(tag).collect();
    if !tags.is_empty() {
        entries.put_from("tags", "tags", Data::List(tags));
    }
    Ok(())
}

/// The items of text that has commas between them.
pub(crate) fn listed(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}
