//! The reference page, and the snapshot that pins what is permanent, both from the declarations.

use super::{CharacterSettings, Kind, LayerSettings, Section, Setting, ShotSettings, Unit};

const OPENING: &str = "# Settings

<!-- Generated from crates/polloi-shot/src/settings by `cargo xtask generate`. -->

Every setting of a [shot](shots.md), a [character](characters.md) and a [layer](layers.md).
Lengths and speeds are written in the shot's `units`; the ranges and defaults here are in metres.
Paths are relative to the file that names them.
";

fn sections() -> Vec<Section> {
    fn add(section: Section, all: &mut Vec<Section>) {
        if all.iter().any(|known| known.title == section.title) {
            return;
        }
        all.push(section.clone());
        for setting in section.settings {
            let kind = if let Kind::List(item) = setting.kind { *item } else { setting.kind };
            if let Kind::Section(inner) = kind {
                add(inner(), all);
            }
        }
    }
    let mut all = Vec::new();
    add(ShotSettings::section(), &mut all);
    add(CharacterSettings::section(), &mut all);
    add(LayerSettings::section(), &mut all);
    add(super::LimitSettings::section(), &mut all);
    all
}

/// The settings reference, as Markdown.
pub fn reference() -> String {
    let mut page = String::from(OPENING);
    for section in sections() {
        page += &format!("\n## `{}`\n\n{}\n\n", section.title, section.help.trim());
        page += "| Setting | Takes | Default | Meaning |\n|---|---|---|---|\n";
        page.extend(section.settings.iter().map(row));
    }
    page
}

/// What a setting holds, with its unit and range.
pub(super) fn takes(setting: &Setting) -> String {
    let unit = match setting.unit {
        Unit::None => "",
        Unit::Length => ", as a length",
        Unit::Speed => ", as a length a second",
        Unit::Angle => ", in degrees",
        Unit::Time => ", in seconds",
    };
    let range =
        setting.range.map_or(String::new(), |(least, most)| format!(", from {least} to {most}"));
    format!("{}{unit}{range}", setting.kind.describe())
}

fn row(setting: &Setting) -> String {
    let default = match &setting.default {
        Some(default) => format!("`{default}`"),
        None => if setting.required { "required" } else { "" }.into(),
    };
    let keyed = if setting.keyable { " Can be keyed." } else { "" };
    let (name, kind, help) = (setting.name, takes(setting), setting.help.trim());
    format!("| `{name}` | {kind} | {default} | {help}{keyed} |\n")
}

/// A line for each setting with what may never change once released: its names, unit, default and
/// enum numbers.
pub fn snapshot() -> String {
    let line = |title: &str, setting: &Setting| {
        let Setting { name, short, unit, keyable, .. } = setting;
        let default = setting.default.as_deref().unwrap_or("-");
        let choices = if let Kind::Choice(words) = setting.kind {
            format!(" {words:?}")
        } else {
            String::new()
        };
        format!(
            "{title} {name} short={short} unit={unit:?} keyable={keyable} default={default}{choices}\n"
        )
    };
    sections()
        .iter()
        .flat_map(|section| section.settings.iter().map(|setting| line(section.title, setting)))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn short_names_are_distinct_within_a_section() {
        for section in super::sections() {
            let shorts: std::collections::BTreeSet<_> =
                section.settings.iter().map(|setting| setting.short).collect();
            assert_eq!(shorts.len(), section.settings.len(), "{}", section.title);
        }
    }
}
