mod faults;
mod limits;
mod spellings;
mod structure;

use super::{Parsed, parse};
use crate::tree::{Brain, Rule};

/// Declares what the tests' sentences name.
const DECLARED: &str = "remember score = 0 to 1\nsense sight = cone with angle 90\n";

fn clean(text: &str) -> Brain {
    let Parsed { brain, diagnostics } = parse(text);
    assert_eq!(diagnostics, [], "{text}");
    brain
}

fn rule(when: &str, then: &str) -> Rule {
    clean(&format!("{DECLARED}rule r\nwhen {when}\nthen {then}")).rules.remove(0)
}

/// A part of a tree as text, without its spans and in lower case.
fn plain(part: &impl std::fmt::Debug) -> String {
    let text = format!("{part:?}").to_lowercase();
    let mut pieces = text.split("span {");
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |all, piece| all + piece.split_once('}').unwrap().1)
}
