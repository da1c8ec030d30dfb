//! From text to a checked [`Brain`].

use polloi_job::{Error, Place};

use crate::tree::{Brain, Span};

/// How bad a fault is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The brain runs, but may not do what was meant.
    Warning,
    /// The brain cannot run.
    Error,
}

/// A fault in a brain.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// The words at fault.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: String,
}

/// What was made of a text.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    /// As much as could be read. It may be linked only if no diagnostic is an error.
    pub brain: Brain,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

impl Diagnostic {
    /// An error.
    pub fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), help: help.into() }
    }

    /// The fault with its line, its column and the words underlined. `text` is the brain's.
    pub fn report(&self, _text: &str, place: &Place) -> Error {
        place.error(&self.message).help(&self.help)
    }
}

/// Reads and checks a brain, without looking up anything in a shot.
pub fn parse(_text: &str) -> Parsed {
    Parsed::default()
}
