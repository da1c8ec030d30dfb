//! The licences of the crates that are linked into what is released: a check, and their notices.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;
use spdx::{Expression, ParseMode};

use crate::tools::{Result, cargo, read, root};

/// None of these asks more of a studio than that it keeps the notices.
const ALLOWED: [&str; 6] = ["MIT", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "Zlib"];
const TARGETS: &str = "--target x86_64-unknown-linux-gnu --target x86_64-pc-windows-msvc \
    --target aarch64-apple-darwin --target x86_64-apple-darwin";
/// The wheel and the Maya module take it if it is there.
const NOTICES: &str = "LICENSE-THIRD-PARTY";
const OPENING: &str = "Polloi's programs contain Rust's standard library (MIT OR Apache-2.0, \
    the Rust Project\nDevelopers) and the crates below. Each text follows the crates that it is for.\n";

/// Checks the crates of this system alone, so it downloads nothing that a build has not.
pub fn check() -> Result<()> {
    checked("").map(drop)
}

/// Checks the crates of every system, and writes their notices.
pub fn write_notices() -> Result<()> {
    let linked = checked(TARGETS)?;
    let metadata: Value =
        serde_json::from_str(&read(&mut cargo("metadata --locked --format-version 1"))?)?;
    let mut users = BTreeMap::<String, BTreeSet<String>>::new();
    for package in metadata["packages"].as_array().ok_or("cargo listed no packages")? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if linked.contains(&name) {
            let line = format!("{name} ({}) {}", field("license"), field("repository"));
            for text in texts(package).map_err(|error| format!("{name}: {error}"))? {
                users.entry(text).or_default().insert(line.trim_end().into());
            }
        }
    }
    let mut groups = Vec::from_iter(users.into_iter().map(|(text, crates)| (crates, text)));
    groups.sort();
    let mut notices = String::from(OPENING);
    for (crates, text) in groups {
        let (rule, crates) = ("=".repeat(79), Vec::from_iter(crates).join("\n"));
        notices += &format!("\n{rule}\n{crates}\n{rule}\n\n{text}\n");
    }
    fs::write(root().join(NOTICES), notices)?;
    println!("The licences of {} crates are allowed. {NOTICES} has their notices.", linked.len());
    Ok(())
}

/// The linked crates other than Polloi's own, each as `name v1.2.3`.
fn checked(targets: &str) -> Result<BTreeSet<String>> {
    let tree = read(&mut cargo(&format!(
        "tree --locked --workspace --exclude xtask {targets} --edges normal,no-proc-macro \
         --prefix none --format {{p}}|{{l}}|"
    )))?;
    let (mut linked, mut refused) = (BTreeSet::new(), Vec::new());
    for (name, rest) in tree.lines().filter_map(|line| line.split_once('|')) {
        let licence = rest.split('|').next().unwrap_or_default();
        if !name.starts_with("polloi") && linked.insert(name.to_owned()) && !is_allowed(licence) {
            refused.push(format!("{name} has the licence `{licence}`"));
        }
    }
    if linked.is_empty() {
        return Err("`cargo tree` listed no crates".into());
    }
    if !refused.is_empty() {
        return Err(
            format!("{}\nonly {} are allowed", refused.join("\n"), ALLOWED.join(", ")).into()
        );
    }
    Ok(linked)
}

fn is_allowed(licence: &str) -> bool {
    Expression::parse_mode(licence, ParseMode::LAX).is_ok_and(|expression| {
        expression.evaluate(|term| term.license.id().is_some_and(|id| ALLOWED.contains(&id.name)))
    })
}

/// The licence files that a crate was published with, or else its licence's usual text.
fn texts(package: &Value) -> Result<Vec<String>> {
    let manifest = package["manifest_path"].as_str().ok_or("it has no manifest")?;
    let mut texts = Vec::new();
    for entry in fs::read_dir(Path::new(manifest).with_file_name(""))? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if ["LICEN", "UNLICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            texts.push(text_of(&path)?);
        }
    }
    if texts.is_empty() {
        texts.push(usual_text(package)?);
    }
    Ok(texts)
}

fn usual_text(package: &Value) -> Result<String> {
    let licence = package["license"].as_str().unwrap_or_default();
    let offers = |name| licence.split(" OR ").any(|own| own == name);
    if offers("Apache-2.0") {
        return text_of(&root().join("LICENSE-APACHE"));
    }
    let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let authors = Vec::from_iter(authors).join(", ");
    let own = text_of(&root().join("LICENSE-MIT"))?;
    match own.find("Permission").filter(|_| offers("MIT") && !authors.is_empty()) {
        Some(terms) => Ok(format!("Copyright (c) {authors}\n\n{}", &own[terms..])),
        None => Err("it has no licence file, and no usual text will do".into()),
    }
}

fn text_of(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path)?.replace("\r\n", "\n").trim().into())
}
