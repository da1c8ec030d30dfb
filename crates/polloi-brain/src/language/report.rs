//! Faults in a brain, and how they are shown.

use polloi_job::{Error, Place};

use super::{MOST_FAULTS, Parsed};
use crate::preset;
use crate::tree::Span;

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

impl Diagnostic {
    /// An error.
    pub fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), help: help.into() }
    }

    /// A warning.
    pub fn warning(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message, help) }
    }

    /// The fault with its line, its column and the words underlined. `text` is the brain's.
    pub fn report(&self, text: &str, place: &Place) -> Error {
        let (line, before, after) = self.span.line(text);
        let words = self.span.text(text).lines().next().unwrap_or_default();
        let error = Error::new(&self.message).help(&self.help);
        let error = match self.span.preset {
            Some(name) => error.at(&Place::named(&format!("preset {name}")).line(line)).at(place),
            None => error.at(&place.line(line)),
        };
        let width = words.chars().count().min(after.chars().count());
        error.quote(&format!("{before}{after}"), before.chars().count(), width)
    }
}

/// The first faults of a brain.
#[derive(Default)]
pub(super) struct Faults {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Faults {
    pub fn is_full(&self) -> bool {
        self.errors.len() >= MOST_FAULTS
    }

    pub fn push(&mut self, error: Diagnostic) {
        if !self.is_full() && self.errors.iter().all(|own| own.span != error.span) {
            self.errors.push(error);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.push(Diagnostic::error(span, message, help));
    }

    /// A preset's warnings are left out, as its user cannot mend them.
    pub fn warn(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        let warning = Diagnostic::warning(span, message, help);
        let room = self.warnings.len() < MOST_FAULTS;
        if room && span.preset.is_none() && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn sorted(mut self) -> Vec<Diagnostic> {
        self.errors.append(&mut self.warnings);
        self.errors.sort_by_key(|fault| (fault.span.preset, fault.span.start));
        self.errors
    }
}

impl Span {
    /// Its words. `text` is the brain's.
    pub fn text(self, text: &str) -> &str {
        self.source(text).get(self.start..self.end).unwrap_or_default()
    }

    /// The line and the column of its first character, each from 1. `text` is the brain's.
    pub fn position(self, text: &str) -> (usize, usize) {
        let (line, before, _) = self.line(text);
        (line, before.chars().count() + 1)
    }

    fn source(self, text: &str) -> &str {
        self.preset.and_then(preset).map_or(text, |preset| preset.text)
    }

    /// The number of the line that it starts on, and that line before and after its start.
    fn line(self, text: &str) -> (usize, &str, &str) {
        let source = self.source(text);
        let (before, after) = source.split_at(source.floor_char_boundary(self.start));
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let after = after.split(['\n', '\r']).next().unwrap_or_default();
        (breaks + 1, before.trim_start_matches('\u{feff}'), after)
    }
}

impl Parsed {
    /// All of its errors as one, if it has any. `text` is the brain's.
    pub fn errors(&self, text: &str, place: &Place) -> Option<Error> {
        self.reports(Severity::Error, text, place).reduce(Error::and)
    }

    /// Each of its warnings. `text` is the brain's.
    pub fn warnings(&self, text: &str, place: &Place) -> Vec<Error> {
        self.reports(Severity::Warning, text, place).collect()
    }

    fn reports(
        &self,
        severity: Severity,
        text: &str,
        place: &Place,
    ) -> impl Iterator<Item = Error> {
        let faults = self.diagnostics.iter().filter(move |fault| fault.severity == severity);
        faults.map(move |fault| fault.report(text, place))
    }
}
