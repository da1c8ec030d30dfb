//! `polloiBrain`, which is all that the preset picker and the rule window decide.
//!
//! A table comes back as one list of texts, row after row. Places in a text count characters.

mod faults;
mod flags;
mod holder;
mod names;
mod outline;
mod settings;
#[cfg(test)]
mod tests;
mod writing;

use std::path::PathBuf;

use polloi_brain::{PRESETS, SENTENCES};
use polloi_io::paths::beside;
use polloi_job::{Error, Output, Result, one_of};

use super::{Call, Reply};
use crate::node::Node;
use crate::nodes::AGENT_TYPE;
use crate::shot::scene_file;
pub(super) use flags::FLAGS;
use holder::Origin;
use writing::{Draft, Part};

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let task = flags::task(call)?;
    let given = call.text(task).unwrap_or_default();
    match task {
        "presets" => Ok(table(PRESETS.iter().map(|own| [own.name.into(), own.summary().into()]))),
        "sentences" => sentences(call),
        "node" => Ok(Reply::Text(node(call)?.path)),
        "source" => Ok(table([holder::source(&node(call)?)?])),
        "read" => Ok(Reply::Text(text(call)?)),
        "settings" => Ok(table(settings::rows(&node(call)?)?)),
        "setting" => settings::set(call, &node(call)?, given),
        "reset" => settings::reset(call, &node(call)?, given),
        "choose" => settings::choose(call, &node(call)?, given.trim()),
        "apply" => settings::apply(call, &node(call)?, &text(call)?),
        "check" => Ok(table(faults::rows(&text(call)?, context(call)?.as_ref())?)),
        "outline" => Ok(table(outline::rows(&text(call)?))),
        "load" => Ok(Reply::Text(holder::read_file(&file(call, given)?)?)),
        "save" => save(call, given),
        _ => write(call, task, given.trim()),
    }
}

fn table<const WIDTH: usize>(rows: impl IntoIterator<Item = [String; WIDTH]>) -> Reply {
    Reply::Texts(rows.into_iter().flatten().collect())
}

/// How many characters come before a byte.
fn characters(text: &str, byte: usize) -> usize {
    text[..text.floor_char_boundary(byte)].chars().count()
}

/// The node that is named or selected, or else the only agent type.
fn node<'a>(call: &Call<'a, '_>) -> Result<Node<'a>> {
    let mut nodes = call.sorted_objects()?.0;
    nodes.retain(|node| node.kind.has("brain"));
    if nodes.is_empty() && call.arguments.objects.is_empty() {
        nodes = Node::all(call.scene, &AGENT_TYPE)?;
    }
    match nodes.len() {
        1 => Ok(nodes.remove(0)),
        _ => Err(Error::new(
            "a brain belongs to an agent type, a placement, an emitter or an override",
        )
        .help("select one, or name it")),
    }
}

/// The node in whose shot a text is looked at, if any is named.
fn context<'a>(call: &Call<'a, '_>) -> Result<Option<Node<'a>>> {
    let has_node = !call.has("text") || !call.arguments.objects.is_empty();
    has_node.then(|| node(call)).transpose()
}

/// The flag `text`, or else the node's brain.
fn text(call: &Call) -> Result<String> {
    call.text("text").map_or_else(|| Origin::of(&node(call)?)?.text(), |text| Ok(text.into()))
}

fn file(call: &Call, name: &str) -> Result<PathBuf> {
    Ok(beside(&scene_file(&call.scene.setup()?), name))
}

fn save(call: &Call, name: &str) -> Result<Reply> {
    let file = file(call, name)?;
    if !file.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("brain")) {
        let error = Error::new(format!("cannot save a brain as {}", file.display()));
        return Err(error.help("end the name in `.brain`"));
    }
    Output::save(&file, text(call)?.as_bytes())?;
    Ok(Reply::Text(file.to_string_lossy().into()))
}

fn part(call: &Call) -> Result<Option<Part>> {
    let known = |word| {
        Part::ALL.into_iter().find(|part| part.word() == word).ok_or_else(|| {
            Error::new(format!("`{word}` is not a part"))
                .help(one_of(word, &Part::ALL.map(Part::word)))
        })
    };
    call.text("part").map(known).transpose()
}

fn sentences(call: &Call) -> Result<Reply> {
    let wanted = part(call)?;
    if wanted == Some(Part::Name) {
        return Ok(table(names::rows(&text(call)?, context(call)?.as_ref())?));
    }
    let chosen = SENTENCES.iter().filter(|own| wanted.is_none_or(|part| part == own.part.into()));
    Ok(table(
        chosen.map(|own| {
            [Part::from(own.part).word(), own.group, own.text, own.help].map(String::from)
        }),
    ))
}

fn write(call: &Call, task: &str, given: &str) -> Result<Reply> {
    let text = text(call)?;
    let draft = Draft::new(&text);
    let filled = |flag| call.text(flag).map(str::trim).filter(|own| !own.is_empty());
    let needed = |flag| filled(flag).ok_or_else(|| flags::missing(task, flag));
    let (text, cursor) = match task {
        "addState" => draft.add_state(given)?,
        "addRule" => {
            let priority = call.numbers("priority").map_or(0, |[number]| number as i32);
            let when = filled("when").unwrap_or("always");
            draft.add_rule(filled("state"), (given, priority), when, needed("then")?)?
        }
        "addTransition" => {
            let when = match (filled("when"), call.numbers("chance")) {
                (Some(when), None) => when.into(),
                (None, Some([percent])) => writing::chance(percent)?,
                _ => return Err(Error::new("give either `when` or `chance`")),
            };
            draft.add_transition(filled("state"), given, &when)?
        }
        _ => {
            let part = part(call)?.ok_or_else(|| flags::missing(task, "part"))?;
            let cursor = call.count("cursor", 0)?.and_then(|own| text.char_indices().nth(own));
            draft.insert(part, given, cursor.map_or(text.len(), |own| own.0))
        }
    };
    let cursor = characters(&text, cursor).to_string();
    Ok(Reply::Texts(vec![text, cursor]))
}
