//! The reference page of the nodes and commands, and the snapshot that pins what is permanent.

use crate::attribute::{Attribute, Kind};
use crate::commands::{COMMANDS, Flag};
use crate::nodes;

const OPENING: &str = "# Maya reference

<!-- Generated from nodes/ and commands/table.rs in polloi-maya by `cargo xtask generate`. -->

The nodes and commands of [the plug-in](maya.md). Lengths here are in centimetres, and Maya shows
them in the scene's unit. A relative file is beside the scene. A command takes a node's transform or
its shape, and is one undo step.
";

/// The page, as Markdown.
pub(super) fn page() -> String {
    let mut page = format!("{OPENING}\n## Nodes\n");
    for kind in nodes::all() {
        page += &format!("\n### `{}`\n\n{}\n\n", kind.name, kind.help.trim());
        page += "| Attribute | Holds | Default | Meaning |\n|---|---|---|---|\n";
        page.extend(kind.attributes.iter().filter(|own| !own.hidden).map(attribute));
    }
    page += "\n## Commands\n";
    for command in COMMANDS {
        page += &format!("\n### `{}`\n\n{}\n\n", command.name, command.help);
        page += "| Flag | Takes | Meaning |\n|---|---|---|\n";
        page.extend(command.flags.iter().map(flag));
    }
    page
}

fn attribute(own: &Attribute) -> String {
    let mut default: Vec<String> = own.default.iter().map(f64::to_string).collect();
    let holds = match own.kind {
        Kind::Choice(words) => {
            let chosen = words.iter().filter(|word| own.default == [f64::from(word.1)]);
            default = chosen.map(|word| word.0.into()).collect();
            words.iter().map(|word| format!("`{}`", word.0)).collect::<Vec<_>>().join(", ")
        }
        Kind::Flag => {
            default = vec![if own.default == [0.0] { "off" } else { "on" }.into()];
            "on or off".into()
        }
        Kind::Whole => "whole number".into(),
        Kind::Link => "`message` connection".into(),
        Kind::Mesh => "`worldMesh` connection".into(),
        Kind::Curve => "`worldSpace` connection".into(),
        Kind::Matrix => "`worldMatrix` connection".into(),
        kind => format!("{kind:?}").to_lowercase(),
    };
    let parts: Vec<String> = own.parts.iter().map(|part| format!(", `{}`", part.0)).collect();
    let range =
        own.range.map_or(String::new(), |(least, most)| format!(", from {least} to {most}"));
    let (many, keyed) =
        (if own.many { "s" } else { "" }, if own.keyable { " Can be keyed." } else { "" });
    let Attribute { long, short, help, .. } = own;
    let (parts, default) = (parts.concat(), default.join(", "));
    format!("| `{long}` (`{short}`){parts} | {holds}{many}{range} | {default} | {help}{keyed} |\n")
}

fn flag(Flag { long, short, takes, help }: &Flag) -> String {
    let takes: Vec<String> = takes.iter().map(|kind| format!("{kind:?}").to_lowercase()).collect();
    format!("| `{long}` (`{short}`) | {} | {help} |\n", takes.join(", "))
}

/// A line for each node type, attribute and flag, with what may never change once released.
pub fn snapshot() -> String {
    let mut text = String::new();
    for kind in nodes::all() {
        text += &format!("{} id={} word={}\n", kind.name, kind.id, kind.word);
        for Attribute { long, short, kind: holds, parts, default, many, .. } in &kind.attributes {
            text += &format!(
                "{}.{long} {short} {holds:?} {parts:?} {default:?} many={many}\n",
                kind.name
            );
        }
    }
    for command in COMMANDS {
        for Flag { long, short, takes, .. } in command.flags {
            text += &format!("{} -{long} -{short} {takes:?}\n", command.name);
        }
    }
    text
}
