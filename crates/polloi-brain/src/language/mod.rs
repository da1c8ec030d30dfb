//! From text to a checked [`Brain`]. `docs/language.md` has the grammar.

mod actions;
mod assignments;
mod check;
mod collisions;
mod comparisons;
mod conditions;
mod declarations;
mod lexer;
mod measures;
mod merge;
mod parser;
mod places;
mod predicates;
mod proxies;
mod report;
mod rules;
mod searches;
mod sentences;
mod slips;
mod tags;
#[cfg(test)]
mod tests;
mod units;
mod values;

pub use report::{Diagnostic, Severity};
pub use sentences::{Part, SENTENCES, Sentence};

use crate::tree::{Brain, Span};

const MOST_BYTES: usize = 2_000_000;
/// Of variables, of senses and of states.
const MOST_NAMES: usize = 1000;
const MOST_RULES: usize = 10_000;
/// In one rule's condition.
const MOST_TESTS: usize = 1000;
/// In a name.
const MOST_LETTERS: usize = 200;
/// Brackets, signs and `not`s within each other. The parser recurses for each.
const MOST_NESTING: usize = 32;
/// Levels of conditions and values. A search and a test's own parts add fewer than 10 more.
const MOST_HEIGHT: usize = 90;
/// Of errors, and of warnings.
const MOST_FAULTS: usize = 20;

/// What was made of a text.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    /// As much as could be read. It may be linked only if no diagnostic is an error.
    pub brain: Brain,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and checks a brain, without looking up anything in a shot.
pub fn parse(text: &str) -> Parsed {
    let mut faults = report::Faults::default();
    let mut brain = merge::built_in();
    if text.len() > MOST_BYTES {
        let message = format!("the brain has {} bytes, and the most is {MOST_BYTES}", text.len());
        faults.error(Span::default(), message, "check that this is the right file");
    } else {
        merge::merge(&mut brain, merge::read(text, &[], &mut faults));
        check::check(&mut brain, &mut faults);
    }
    Parsed { brain, diagnostics: faults.sorted() }
}
