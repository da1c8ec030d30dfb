//! The `create_` functions of `polloi.maya`.

use super::{NOTICE, capitalised, source_type, words};
use crate::attribute::{Attribute, Kind};
use crate::nodes::{self, NodeType};

const LINE: usize = 100;

/// Attributes that other keywords imply, or that the plug-in connects.
const IMPLIED: [&str; 13] = [
    "name",
    "form",
    "useCount",
    "useRate",
    "useColor",
    "useRadius",
    "useSpeed",
    "useAvoid",
    "useRelease",
    "useVelocity",
    "useStart",
    "cache",
    "time",
];

/// One keyword of a function.
struct Keyword {
    name: String,
    annotation: String,
    help: String,
    /// What hands it to the `Draft`, unless the constructor takes it.
    call: Option<String>,
}

pub(super) fn text() -> String {
    let mut text = format!(
        "\"\"\"{NOTICE}\"\"\"\n\nfrom collections.abc import Iterable, Mapping, Sequence\n\
         from typing import Literal, TypeAlias\n\nfrom ._draft import Draft\nfrom ._values import File, Variables\n\n"
    );
    let types = nodes::creatable().map(|kind| (snake_case(kind.word), format!("{:?}", kind.word)));
    text += &table("NodeType", "NODE_TYPES", types.collect());
    let mut seen = Vec::new();
    let all = nodes::creatable().flat_map(|kind| offered(kind).map(move |own| (kind, own)));
    for (kind, attribute) in all {
        if let (Kind::Choice(choices), alias) = (attribute.kind, alias(kind, attribute))
            && !seen.contains(&alias)
        {
            let rows = choices.iter().map(|&(word, number)| (word.into(), number.to_string()));
            text += &table(&alias, &constant(&alias), rows.collect());
            seen.push(alias);
        }
    }
    nodes::creatable().fold(text, |text, kind| text + &function(kind))
}

fn snake_case(name: &str) -> String {
    words(name).join("_")
}

/// The name of the type of a choice's words. A force's `kind` has other words than a field's.
fn alias(kind: &NodeType, attribute: &Attribute) -> String {
    let owner = if kind.word == "force" { "Force" } else { "" };
    format!("{owner}{}", capitalised(&attribute.long))
}

fn constant(alias: &str) -> String {
    snake_case(alias).trim_start_matches('_').to_uppercase() + "_NUMBERS"
}

/// A type of some words, and what Maya has for each.
fn table(alias: &str, constant: &str, rows: Vec<(String, String)>) -> String {
    let words: String = rows.iter().map(|(word, _)| format!("    {word:?},\n")).collect();
    let pairs: String =
        rows.iter().map(|(word, value)| format!("    {word:?}: {value},\n")).collect();
    // A lone word with a comma after it would be a tuple.
    let literal =
        if let [(word, _)] = &rows[..] { format!("{word:?}") } else { format!("\n{words}") };
    format!("{alias}: TypeAlias = Literal[{literal}]\n{constant} = {{\n{pairs}}}\n")
}

fn offered(kind: &NodeType) -> impl Iterator<Item = &Attribute> {
    kind.attributes.iter().filter(|attribute| {
        let is_members = attribute.many && attribute.kind == Kind::Link;
        !attribute.hidden && !is_members && !IMPLIED.contains(&attribute.long.as_str())
    })
}

fn keyword(name: &str, annotation: &str, help: &str, call: Option<(&str, String)>) -> Keyword {
    let call = call.map(|(method, arguments)| format!("node.{method}({name:?}, {arguments})"));
    Keyword { name: name.into(), annotation: annotation.into(), help: help.into(), call }
}

fn of_attribute(kind: &NodeType, attribute: &Attribute) -> Keyword {
    let (name, count) = (snake_case(&attribute.long), attribute.parts.len());
    let plain = format!("{:?}, {name}", attribute.long);
    let typed = || format!("{name}, {:?}", source_type(attribute));
    let is_span = attribute.parts.first().is_some_and(|part| part.0.ends_with("Min"));
    let alias = alias(kind, attribute);
    let (annotation, method, arguments) = match attribute.kind {
        Kind::Flag => ("bool", "flag", plain),
        Kind::Choice(_) => (alias.as_str(), "choice", format!("{plain}, {}", constant(&alias))),
        Kind::Text => match attribute.long.as_str() {
            "brain" => ("File", "path", plain),
            "variables" => ("Variables", "variables", plain),
            "costs" => ("str | Mapping[str, float]", "costs", plain),
            "tags" => ("str | Iterable[str]", "listed", plain),
            "widths" => ("str | Iterable[float]", "listed", plain),
            "agents" => ("str | Iterable[str | int]", "listed", plain),
            "masterAgent" => ("str | int", "agent", plain),
            _ => ("str", "text", plain),
        },
        Kind::File if kind.file() == Some(attribute) => ("File", "file", name.clone()),
        Kind::File => ("File", "path", plain),
        Kind::Link => ("str", "link", format!("{:?}, {}", attribute.long, typed())),
        Kind::Curve if attribute.long == "route" => ("str", "route", name.clone()),
        Kind::Mesh | Kind::Curve => ("str", "geometry", typed()),
        Kind::Matrix => ("Iterable[str]", "objects", name.clone()),
        Kind::Whole if count == 0 => ("int", "wholes", plain),
        Kind::Whole => ("Sequence[int]", "wholes", format!("{plain}, {count}")),
        _ if is_span => ("float | Sequence[float]", "span", plain),
        _ if count == 0 => ("float", "numbers", plain),
        _ => ("Sequence[float]", "numbers", format!("{plain}, {count}")),
    };
    let parts: Vec<String> =
        attribute.parts.iter().map(|part| part.0[attribute.long.len()..].to_lowercase()).collect();
    let help = match count {
        0 => attribute.help.clone(),
        _ if is_span => format!("{} One number, or (min, max).", attribute.help),
        _ => format!("{} As ({}).", attribute.help, parts.join(", ")),
    };
    keyword(&name, annotation, &help, Some((method, arguments)))
}

/// The keywords that are not attributes of the node's shape.
fn placing(kind: &NodeType) -> Vec<Keyword> {
    let vector = |name, attribute: &str, help| {
        keyword(name, "Sequence[float]", help, Some(("vector", format!("{attribute:?}, {name}"))))
    };
    let at = vector("at", "translate", "Where its transform is.");
    match kind.word {
        "placement" | "emitter" => {
            let help =
                "Its turn about the up axis, which its agents then face whatever their goal.";
            vec![at, keyword("heading", "float", help, Some(("heading", "heading".into())))]
        }
        "shape" | "bound" => {
            let help =
                "An object to put it under and fit it to. `at` is then in that object's space.";
            let parent = keyword("parent", "str", help, Some(("objects", "parent".into())));
            vec![at, vector("rotate", "rotate", "Its transform's rotation."), parent]
        }
        "ground" | "region" | "spot" => vec![at],
        "field" | "force" => vec![at, vector("rotate", "rotate", "Its transform's rotation.")],
        "attribute" => {
            let help = "An attribute of the scene to drive `value`, such as `lamp.intensity`.";
            vec![keyword("plug", "str", help, Some(("plug", "plug".into())))]
        }
        _ => Vec::new(),
    }
}

fn function(kind: &NodeType) -> String {
    let mut keywords = vec![keyword("name", "str", "Its transform's name.", None)];
    keywords.extend(placing(kind));
    keywords.extend(offered(kind).map(|attribute| of_attribute(kind, attribute)));
    let mut draft = format!("{:?}, name", kind.word);
    if !matches!(kind.word, "solver" | "cache") {
        keywords.push(keyword("solver", "str", "Where there are several.", None));
        draft += ", solver";
    }
    let mut text = format!("\n\ndef create_{}(\n    *,\n", snake_case(kind.word));
    for Keyword { name, annotation, .. } in &keywords {
        text += &format!("    {name}: {annotation} | None = None,\n");
    }
    text += ") -> str:\n";
    text += &wrapped(&format!("\"\"\"{} Returns its transform.", kind.help.trim()), "    ");
    text += "\n";
    for Keyword { name, help, .. } in &keywords {
        text += &wrapped(&format!("{name}: {help}"), "        ");
    }
    text += &format!("    \"\"\"\n    node = Draft({draft})\n");
    for call in keywords.iter().filter_map(|keyword| keyword.call.as_ref()) {
        text += &format!("    {call}\n");
    }
    text + "    return node.create()\n"
}

/// Lines of a docstring, of which all but the first have this indent.
fn wrapped(paragraph: &str, indent: &str) -> String {
    let (mut text, mut line) = (String::new(), String::from("    "));
    for word in paragraph.split_whitespace() {
        if line.chars().count() + word.chars().count() > LINE {
            text += &format!("{}\n", line.trim_end());
            line = indent.into();
        }
        line += &format!("{word} ");
    }
    text + line.trim_end() + "\n"
}
