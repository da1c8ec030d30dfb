//! Files that come from the node and command tables.

mod python;
mod reference;
mod template;

use crate::nodes;
pub use reference::snapshot;

/// Each file's path from the repository's root, and its text.
pub fn files() -> Vec<(String, String)> {
    let templates =
        nodes::all().map(|kind| (format!("mel/AE{}Template.mel", kind.name), template::text(kind)));
    let others = [
        ("python/polloi/maya/_nodes.py".into(), python::text()),
        ("docs/maya-reference.md".into(), reference::page()),
    ];
    templates.into_iter().chain(others).collect()
}

const NOTICE: &str = "Written from the node table by `cargo xtask generate`. Do not edit.";

/// The words of a name such as `heightMap`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    for letter in name.chars() {
        if letter.is_ascii_uppercase() {
            words.push(String::new());
        }
        words.last_mut().expect("there is a word").push(letter.to_ascii_lowercase());
    }
    words
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// The types of node that an attribute's connection comes from, with spaces between them.
fn source_type(attribute: &crate::attribute::Attribute) -> &'static str {
    let own = |word| nodes::all().into_iter().find(|kind| kind.word == word).map(|kind| kind.name);
    match attribute.long.as_str() {
        "camera" => "camera",
        "curve" | "route" => "nurbsCurve",
        "mesh" => "mesh",
        "particles" => "particle",
        "transforms" => "transform",
        "goal" => nodes::SPOT.name,
        "master" => "polloiPlacement polloiEmitter polloiOverride",
        long => own(long).unwrap_or_else(|| panic!("say what type of node `{long}` takes")),
    }
}
