//! What programs and stored files rely on, a line for each name. `docs/compatibility.md` has the
//! rules. `cargo xtask generate` adds lines, and never takes one away.

pub mod source;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::stored::{fixture, stage};

/// What is wrong with a snapshot, if anything.
fn difference(pinned: &str, now: &str, may_grow: bool) -> Option<String> {
    let lacking = |all: &str, among: &str| {
        let among = BTreeSet::from_iter(among.lines());
        Vec::from_iter(all.lines().filter(|line| !among.contains(line))).join("\n")
    };
    let (lost, new) = (lacking(pinned, now), lacking(now, pinned));
    if !lost.is_empty() {
        let rule = "see docs/compatibility.md before deleting them from the snapshot";
        return Some(format!("these are gone or changed: {rule}\n{lost}\n\nthese are new:\n{new}"));
    }
    (!new.is_empty() && !may_grow).then(|| format!("run `cargo xtask generate` to pin:\n{new}"))
}

fn pin(file: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) {
    let now = String::from_iter(lines.into_iter().map(|line| format!("{}\n", line.as_ref())));
    let pinned = std::fs::read_to_string(fixture(file)).unwrap_or_default();
    let generates = std::env::var_os("POLLOI_GENERATE").is_some();
    if let Some(difference) = difference(&pinned, &now, generates) {
        panic!("{file}: {difference}");
    }
    if generates {
        std::fs::write(fixture(file), now).unwrap();
    }
}

#[test]
fn a_snapshot_can_grow_and_cannot_shrink() {
    assert_eq!(difference("a\nb\n", "b\na\n", false), None);
    assert_eq!(difference("a\n", "a\nb\n", true), None);
    assert!(difference("a\n", "a\nb\n", false).unwrap().ends_with("to pin:\nb"));
    assert!(difference("a\nb\n", "a\nc\n", true).unwrap().contains("gone or changed"));
}

#[test]
fn settings() {
    pin("settings.txt", polloi_shot::settings::snapshot().lines());
}

#[test]
fn maya_nodes_and_commands() {
    let shim = include_str!("../../../../../maya-bridge/plugin.cpp");
    let first_id = shim.lines().filter(|line| line.starts_with("#define POLLOI_TYPE_ID_BASE"));
    pin("maya.txt", first_id.chain(polloi_maya::generate::snapshot().lines()));
}

#[test]
fn commands_and_flags() {
    fn add(name: &str, command: &clap::Command, lines: &mut Vec<String>) {
        lines.push(name.into());
        let is_own = |own: &&clap::Arg| !own.is_global_set() || name == "polloi";
        for own in command.get_arguments().filter(is_own).filter(|own| own.get_id() != "help") {
            let mut flag = match own.get_long() {
                Some(long) => format!("{name} --{long}"),
                None => format!("{name} <{}>", own.get_index().unwrap()),
            };
            flag.extend(own.get_short().map(|short| format!(" -{short}")));
            let mut line = format!("{flag} {:?}", own.get_action());
            line.extend(own.is_required_set().then_some(" required"));
            line.extend(own.get_value_delimiter().map(|at| format!(" split={at}")));
            let takes_a_value = own.get_action().takes_values();
            let defaults = own.get_default_values().iter().filter(|_| takes_a_value);
            line.extend(defaults.map(|value| format!(" default={}", value.display())));
            lines.push(line);
            let words = own.get_possible_values();
            lines.extend(words.iter().map(|word| format!("{flag} takes {}", word.get_name())));
        }
        for own in command.get_subcommands().filter(|own| own.get_name() != "help") {
            add(&format!("{name} {}", own.get_name()), own, lines);
        }
    }
    let (mut grammar, mut lines) = (polloi::command::grammar(), Vec::new());
    grammar.build();
    add("polloi", &grammar, &mut lines);
    lines.extend(polloi_farm::Step::ALL.map(|own| format!("polloi task <1> takes {}", own.name())));
    pin("commands.txt", lines);
}

#[test]
fn sentences_and_presets() {
    let sentences =
        polloi_brain::SENTENCES.iter().map(|own| format!("{:?}: {}", own.part, own.text));
    let mut lines = Vec::from_iter(sentences);
    // A brain that uses a preset sets its variables, and replaces its rules and states, by name.
    for preset in polloi_brain::PRESETS {
        let brain = polloi_brain::parse(preset.text).brain;
        let rules = brain.rules.iter().chain(brain.states.iter().flat_map(|own| &own.rules));
        let names = (brain.variables.iter().map(|own| ("variable", &own.name)))
            .chain(brain.senses.iter().map(|own| ("sense", &own.name)))
            .chain(brain.states.iter().map(|own| ("state", &own.name)))
            .chain(rules.map(|own| ("rule", &own.name)));
        let written = names.filter(|(_, name)| name.span.text(preset.text) == name.text);
        lines.push(format!("Preset {}", preset.name));
        lines.extend(
            written.map(|(kind, own)| format!("Preset {} {kind} {}", preset.name, own.text)),
        );
    }
    pin("language.txt", lines);
}

#[test]
fn the_c_header() {
    let header = include_str!("../../../../polloi-c/include/polloi.h");
    let code = String::from_iter(header.split("/*").map(|own| own.rsplit("*/").next().unwrap()));
    let unwrapped = |own: &str| Vec::from_iter(own.split_whitespace()).join(" ").replace("( ", "(");
    let parts = code.split("\n\n").map(unwrapped);
    let is_promised = |own: &String| own.ends_with(';') || own.starts_with("#define POLLOI_");
    pin("c.txt", parts.filter(is_promised).filter(|own| !own.contains("POLLOI_VERSION")));
}

/// The path of every key. Within the objects that `named` lists, the keys are the user's own.
fn keys(value: &Value, path: &str, named: &[&str], all: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => {
            items.iter().for_each(|own| keys(own, &format!("{path}[]"), named, all))
        }
        Value::Object(entries) if !named.iter().any(|own| path.ends_with(own)) => {
            for (key, value) in entries {
                let path = format!("{path}.{key}");
                keys(value, &path, named, all);
                all.insert(path);
            }
        }
        _ => {}
    }
}

#[test]
fn the_keys_of_json_and_the_columns_of_tables() {
    let (stage, mut lines) = (stage(), BTreeSet::new());
    for arguments in [
        "format-1-edits.polloi --frame 2",
        "format-1-replay.polloi",
        "format-1.polloi --layer layer-format-1.toml",
        "format-1.toml",
        "format-1-nodes.ma",
        "layer-format-1.toml",
        "format-1.brain",
        "character-format-1.toml",
        "barrel-format-1.toml",
        "wave.bvh",
        "block.obj",
        "slope.png",
        "people.csv",
    ] {
        let facts: Value = stage.run(&format!("info {arguments} --json")).parse().unwrap();
        let kind = format!("info {}", facts["kind"].as_str().unwrap());
        keys(&facts, &kind, &[".states", ".nodes", ".joints"], &mut lines);
    }
    // A copy that overlaps its original is a fault, which is too small to fail the check.
    stage.write("twin.toml", "[[duplicate]]\nname = 'twin'\nagents = [0]\nby = [5, 0, 0]");
    let check =
        "check format-1.polloi --layer twin.toml --frames 101-104 --json --limit pixels=1e6";
    keys(&stage.run(check).parse().unwrap(), "check", &[], &mut lines);
    assert!(lines.contains("check.faults[].agent"));
    lines.extend(source::explanation());
    for command in ["export", "export --joints", "export --events", "plot density", "plot flow"] {
        let line = if command == "plot flow" { "--line a=0,0,3,1,0,3" } else { "" };
        stage.run(&format!("{command} format-1-replay.polloi -o table.csv {line}"));
        let table = String::from_utf8(stage.read("table.csv")).unwrap();
        lines.insert(format!("{command}: {}", table.lines().next().unwrap()));
    }
    pin("outputs.txt", lines);
}

#[test]
fn the_crate() {
    pin("crate.txt", source::library());
}

#[test]
fn the_layout_of_what_a_cache_stores() {
    pin("cache-layout.txt", source::stored());
}
