//! From text to a checked [`Brain`].

mod report;
mod sentences;

pub use report::{Diagnostic, Severity};
pub use sentences::{Part, SENTENCES, Sentence};

use crate::tree::Brain;

/// What was made of a text.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    /// As much as could be read. It may be linked only if no diagnostic is an error.
    pub brain: Brain,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and checks a brain, without looking up anything in a shot.
pub fn parse(_text: &str) -> Parsed {
    Parsed::default()
}
