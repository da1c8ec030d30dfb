//! Finds the word at fault in a line that cannot be read, and what was meant by it.

use super::lexer::Class;
use super::parser::{Parser, is_grammar};
use super::report::Diagnostic;
use crate::tree::Span;

/// Longer words are neither compared for likeness, which is quadratic, nor quoted whole.
const LONGEST: usize = 40;

/// Words from other languages, and how this one says the same.
const HINTS: &[(&[&str], &str)] = &[
    (&["??"], "put a number in its place"),
    (&["//"], "a comment starts with `#`"),
    (&["{", "}"], "a rule or a state runs to the start of the next, with no braces"),
    (&["end"], "a rule or a state runs to the start of the next, with no `end`"),
    (&["else", "otherwise"], "write another rule with a lower `priority`"),
    (&["unless"], "write `when not`"),
    (&["while"], "write `when`"),
    (&["run"], "write `move` or `go to`, with a running speed such as `at 4 m/s`"),
    (&["%"], "write `mod` for a remainder"),
];

/// The help for a word that is a slip for one of `known`.
pub(super) fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let word = Some(word).filter(|word| word.len() <= LONGEST)?.to_lowercase();
    let likely = |own: &&str| own.len() <= LONGEST && starts_alike(&word, &own.to_lowercase());
    let meant = polloi_job::nearest(&word, &known.filter(likely).collect::<Vec<_>>())?;
    Some(format!("did you mean `{meant}`?"))
}

/// Whether two words that differ have one first letter, or differ only at their start. Among so
/// many short words, likeness alone takes `exit` for `it`.
fn starts_alike(word: &str, other: &str) -> bool {
    let [word, other] = [word, other].map(|own| own.chars().collect::<Vec<_>>());
    match (&word[..], &other[..]) {
        _ if word == other => false,
        ([a, ..], [b, ..]) if a == b => true,
        ([a, b, rest @ ..], [c, d, more @ ..]) if (a, b, rest) == (d, c, more) => true,
        ([_, rest @ ..], [_, more @ ..]) => {
            more.len() > 2 && (rest == more || rest == other || more == word)
        }
        _ => false,
    }
}

impl Parser<'_> {
    pub(super) fn note_tried(&mut self, index: usize, words: &'static str) {
        if self.tried.len() >= 4096 {
            self.tried.drain(..2048);
        }
        if self.token(index).class == Class::Word {
            self.tried.push((index, words));
        }
    }

    /// The error for a next word that is not `what`, such as `an action`.
    pub(super) fn unexpected(&mut self, what: &str, help: &str) -> Diagnostic {
        self.fault(what, format!("{} is not {what}", self.quoted(self.at)), help)
    }

    /// The error for a line that lacks `what` at the cursor.
    pub(super) fn missing(&mut self, what: &str, help: &str) -> Diagnostic {
        self.fault(what, format!("{} is where {what} should be", self.quoted(self.at)), help)
    }

    /// The error for words after a sentence that is whole.
    pub(super) fn stray(&mut self) -> Diagnostic {
        let after_number = matches!(self.token(self.at.saturating_sub(1)).class, Class::Number(_));
        let help = match (self.peek(0).word(), self.peek(1).class) {
            (",", Class::Number(_)) if after_number => "write a fraction with a point, as in `1.5`",
            (")" | "]", _) => "it closes no bracket",
            ("-" | ":" | "." | "/", Class::Word) => "put a name with signs in it in quotes",
            ("fuzzy", _) => "`fuzzy` goes straight after a test of a number or of a side",
            ("priority", _) => "`priority` goes after the rule's name",
            _ if self.is_number() => "put `at` before a speed, or a sign between two numbers",
            _ => "the sentence is whole before it; join another with `and`",
        };
        self.fault("", format!("{} is not expected here", self.quoted(self.at)), help)
    }

    fn fault(&self, what: &str, message: String, help: &str) -> Diagnostic {
        let (token, span) = (self.peek(0), self.span_of(self.at));
        if token.class == Class::Unclosed {
            return Diagnostic::error(
                span,
                "this quotation is not closed",
                "add its closing quote",
            );
        }
        if let Some((_, hint)) = HINTS.iter().find(|(words, _)| words.contains(&token.word())) {
            return Diagnostic::error(span, message, *hint);
        }
        // The word at which a phrase stopped matching is a likelier cause than its first.
        let ahead = (self.at..self.at + 6).take_while(|&index| !self.token(index).ends_line());
        match ahead.filter_map(|index| Some((index, self.meant(index)?))).last() {
            Some((index, meant)) if index == self.at => Diagnostic::error(span, message, meant),
            Some((index, meant)) => self.misspelt(index, meant),
            None if token.ends_line() => {
                let end = self.token(self.at.saturating_sub(1)).end;
                let message = format!("the line ends where {what} should be");
                Diagnostic::error(Span { start: end, end, ..span }, message, help)
            }
            None => Diagnostic::error(span, message, help),
        }
    }

    /// The cause of a line's error, which may be a slip that was taken for a variable.
    pub(super) fn cause(&self, error: Diagnostic) -> Diagnostic {
        self.context.stranger.and_then(|index| self.slip(index)).unwrap_or(error)
    }

    /// The error for a token, if it is like a word that was looked for there.
    pub(super) fn slip(&self, index: usize) -> Option<Diagnostic> {
        Some(self.misspelt(index, self.meant(index)?))
    }

    fn misspelt(&self, index: usize, help: String) -> Diagnostic {
        let message = format!("{} is not understood here", self.quoted(index));
        Diagnostic::error(self.span_of(index), message, help)
    }

    /// The likeliest of the words that were looked for at a token.
    fn meant(&self, index: usize) -> Option<String> {
        let word = Some(self.token(index).word()).filter(|word| !is_grammar(word))?;
        let tried = self.tried.iter().filter(|tried| tried.0 == index);
        suggestion(word, tried.flat_map(|tried| tried.1.split('|')))
    }

    fn quoted(&self, index: usize) -> String {
        let letters = self.written(self.span_of(index)).chars().take(LONGEST);
        let shown = |own: char| if own.is_control() { char::REPLACEMENT_CHARACTER } else { own };
        format!("`{}`", letters.map(shown).collect::<String>())
    }
}
