//! The classes of the Python package that hold a shot's settings.

use super::{Kind, Section, Setting, ShotSettings};

const OPENING: &str = r#""""Written from the settings' declarations by `cargo xtask generate`. Do not edit."""

from __future__ import annotations

import dataclasses
import typing

from . import _values
"#;
const LINE: usize = 100;
/// Those of Python's keywords that a setting might be called.
const KEYWORDS: [&str; 8] = ["as", "break", "class", "for", "from", "global", "in", "with"];

/// The text of `python/polloi/_settings.py`.
pub fn python() -> String {
    let mut text = String::from(OPENING);
    add_class(&ShotSettings::section(), &mut text);
    text
}

/// Adds a section's class, after the classes that it names.
fn add_class(section: &Section, text: &mut String) {
    let heading = format!("class {}:\n", class_name(section));
    if text.contains(&heading) {
        return;
    }
    section.settings.iter().filter_map(inner).for_each(|own| add_class(&own, text));
    *text += &format!(
        "\n\n@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)\n{heading}"
    );
    *text += &docstring(section.help);
    text.extend(section.settings.iter().map(attribute));
    *text += "\n    __repr__ = _values.describe\n    __eq__ = _values.equal\n";
}

fn inner(setting: &Setting) -> Option<Section> {
    let kind = if let Kind::List(item) = &setting.kind { item.as_ref() } else { &setting.kind };
    if let Kind::Section(section) = kind { Some(section()) } else { None }
}

fn class_name(section: &Section) -> String {
    if section.title == "shot" {
        return "_ShotSettings".into();
    }
    let words = section.title.split(|own: char| !own.is_ascii_alphabetic());
    words.filter(|word| !word.is_empty()).map(|own| own[..1].to_uppercase() + &own[1..]).collect()
}

fn attribute(setting: &Setting) -> String {
    let name = setting.name.to_owned() + if KEYWORDS.contains(&setting.name) { "_" } else { "" };
    let kind = if name == "points" { "_values.Table".into() } else { annotation(&setting.kind) };
    let line = match (inner(setting).as_ref().map(class_name), &setting.kind) {
        (Some(class), Kind::List(_)) => {
            format!("{name}: list[{class}] = _values.sections({class})")
        }
        (Some(class), _) => format!("{name}: {class} | None = _values.section({class})"),
        _ if setting.required => format!("{name}: {kind}"),
        _ => format!("{name}: {kind} | None = None"),
    };
    let unformatted = if line.len() + 4 > LINE { "  # fmt: skip  # noqa: E501" } else { "" };
    let mut help = format!("{} It takes {}", setting.help.trim(), super::reference::takes(setting));
    help +=
        &setting.default.as_ref().map_or(".".into(), |own| format!(". The default is `{own}`."));
    let help = if inner(setting).is_some() { setting.help } else { &help };
    format!("\n    {line}{unformatted}\n{}", docstring(help))
}

/// The type for what a setting holds, going by the words that describe it.
fn annotation(kind: &Kind) -> String {
    let words = match kind {
        Kind::Plain(words) => *words,
        Kind::Choice(choices) => {
            let words: Vec<String> = choices.iter().map(|(word, _)| format!("{word:?}")).collect();
            return format!("typing.Literal[{}]", words.join(", "));
        }
        Kind::List(item) => {
            return match annotation(item).as_str() {
                "_values.Numbers" => "_values.Points".into(),
                "float" => "_values.Numbers".into(),
                item => format!("typing.Sequence[{item}]"),
            };
        }
        Kind::Section(section) => return class_name(&section()),
    };
    let starts = [
        ("a whole number", "int"),
        ("a number or `[", "float | _values.Numbers"),
        ("a number", "float"),
        ("`true`", "bool"),
        ("text", "_values.Text"),
        ("an identity", "str | int"),
        ("a table", "typing.Mapping[str, typing.Any]"),
        ("two ", "_values.Numbers"),
        ("three ", "_values.Numbers"),
        ("`[", "_values.Numbers"),
    ];
    starts
        .iter()
        .find(|(start, _)| words.starts_with(start))
        .map_or("typing.Any", |own| own.1)
        .into()
}

fn docstring(help: &str) -> String {
    let mut lines = vec![String::from("    \"\"\"")];
    for word in help.replace('\\', "\\\\").split_whitespace() {
        let line = lines.last_mut().expect("there is a line");
        // Each line keeps room for the closing quotes.
        if line.chars().count() + word.chars().count() + 4 > LINE {
            lines.push(format!("    {word}"));
        } else {
            line.extend([if line.ends_with("\"\"\"") { "" } else { " " }, word]);
        }
    }
    lines.join("\n") + "\"\"\"\n"
}
