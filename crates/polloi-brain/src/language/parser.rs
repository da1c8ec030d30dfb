//! A cursor over tokens, which every part of the grammar reads through.
//!
//! A pattern is words with spaces between them. `a|b` is either word, and `a?` may be left out.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::lexer::{Class, Token};
use super::report::{Diagnostic, Faults};
use super::{MOST_HEIGHT, MOST_LETTERS, MOST_NESTING};
use crate::tree::{Name, Object, Place, Scope, Span};

pub(super) type Parse<T> = Result<T, Diagnostic>;

/// Words that end a value or a name, so that no variable or thing is called by one unquoted.
const GRAMMAR: &[&str] = &[
    "and", "or", "not", "when", "if", "then", "with", "whose", "who", "is", "are", "am", "to",
    "from", "between", "at", "as", "by", "for", "in", "on", "of", "per", "mod", "fuzzy", "smooth",
    "priority",
];

pub(super) fn is_grammar(word: &str) -> bool {
    GRAMMAR.contains(&word)
}

pub(super) struct Parser<'a> {
    text: &'a str,
    preset: Option<&'static str>,
    tokens: Vec<Token>,
    pub at: usize,
    pub known: Known,
    pub context: Context,
    pub faults: &'a mut Faults,
    pub flying: Vec<Span>,
    /// Words that were looked for, each with the token that was found instead.
    pub tried: Vec<(usize, &'static str)>,
    /// The opening brackets that were found to hold no value.
    pub not_values: BTreeSet<usize>,
    /// Whether the last line had an error, which may be the cause of one on this line.
    pub failed: bool,
    nesting: usize,
    /// No less than the levels of what has been built within the current [`Parser::nested`].
    height: usize,
}

/// The names that a text declares anywhere, in lower case.
#[derive(Default)]
pub(super) struct Known {
    pub variables: BTreeMap<String, Scope>,
    /// Words after `set` and its like, which need no declaration.
    pub assigned: BTreeSet<String>,
    /// Whether there is a sense named `sight`, which `I see` then uses.
    pub sight: bool,
}

/// What the words so far mean for the rest of a rule.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// A mention of the one sensed that no search has accounted for.
    pub them: Option<Span>,
    /// A search in the current test.
    pub search: Option<Span>,
    /// Whether this is within a search.
    pub searching: bool,
    /// Whether this is within `number of`, where a second comparison is the count's.
    pub counting: bool,
    /// Whether a `someone` came earlier in the condition.
    pub searched: bool,
    /// Whether this is the test after `with`, whose first word describes the one sensed.
    pub theirs: bool,
    /// The first token of the current test.
    pub subject: usize,
    pub tests: usize,
    /// What `it` stands for, and whether that mentions the one sensed.
    pub it: Option<(Place, bool)>,
    /// The same for `it points`.
    pub course: Option<(Object, bool)>,
    /// The same for a test with no subject, as the second is in `on my left or on my right`.
    pub topic: Option<(Place, bool)>,
    /// The first token of the line that was taken for a variable with no sign of being one.
    pub stranger: Option<usize>,
}

/// A point to go back to.
pub(super) struct Mark {
    at: usize,
    context: Context,
    warnings: usize,
    flying: usize,
    height: usize,
}

impl<'a> Parser<'a> {
    pub fn new(
        text: &'a str,
        preset: Option<&'static str>,
        tokens: Vec<Token>,
        known: Known,
        faults: &'a mut Faults,
    ) -> Self {
        Self {
            text,
            preset,
            tokens,
            at: 0,
            known,
            context: Context::default(),
            faults,
            flying: Vec::new(),
            tried: Vec::new(),
            not_values: BTreeSet::new(),
            failed: false,
            nesting: 0,
            height: 0,
        }
    }

    pub fn token(&self, index: usize) -> &Token {
        &self.tokens[index.min(self.tokens.len() - 1)]
    }

    pub fn peek(&self, ahead: usize) -> &Token {
        self.token(self.at + ahead)
    }

    pub fn span_of(&self, index: usize) -> Span {
        Span { preset: self.preset, start: self.token(index).start, end: self.token(index).end }
    }

    /// From the token `first` to the last that was read, less the ends of lines.
    pub fn since(&self, first: usize) -> Span {
        let last = (first..self.at).rfind(|&index| !self.token(index).ends_line());
        Span { end: self.token(last.unwrap_or(first)).end, ..self.span_of(first) }
    }

    pub fn written(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end]
    }

    /// How many tokens match a pattern, from `ahead` of the cursor.
    pub fn matches(&mut self, ahead: usize, pattern: &'static str) -> Option<usize> {
        let mut length = 0;
        for part in pattern.split(' ') {
            let (words, index) = (part.trim_end_matches('?'), self.at + ahead + length);
            let found = self.token(index).word();
            if words.split('|').any(|word| word == found) {
                length += 1;
                continue;
            }
            self.note_tried(index, words);
            if !part.ends_with('?') {
                return None;
            }
        }
        Some(length)
    }

    pub fn sees(&mut self, pattern: &'static str) -> bool {
        self.matches(0, pattern).is_some()
    }

    pub fn eat(&mut self, pattern: &'static str) -> bool {
        self.eat_before(pattern, |_, _| true)
    }

    /// Reads a pattern only if `follows` holds, that many tokens ahead.
    pub fn eat_before(
        &mut self,
        pattern: &'static str,
        follows: impl FnOnce(&mut Self, usize) -> bool,
    ) -> bool {
        let length = self.matches(0, pattern).filter(|&length| follows(self, length));
        self.at += length.unwrap_or(0);
        length.is_some()
    }

    /// Reads the first of these patterns that matches.
    pub fn choose<T: Clone>(&mut self, choices: &[(&'static str, T)]) -> Option<T> {
        choices.iter().find(|(pattern, _)| self.eat(pattern)).map(|choice| choice.1.clone())
    }

    /// Reads a pattern that has to come next, as it does in `example`.
    pub fn expect(&mut self, pattern: &'static str, example: &str) -> Parse<()> {
        if self.eat(pattern) {
            return Ok(());
        }
        let needed = pattern.split(' ').filter(|part| !part.ends_with('?'));
        let words: Vec<_> = needed.filter_map(|part| part.split('|').next()).collect();
        Err(self.missing(&format!("`{}`", words.join(" ")), &format!("write it as in `{example}`")))
    }

    pub fn starts_name(&mut self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        token.class == Class::Quoted || token.class == Class::Word && !is_grammar(&token.key)
    }

    /// Reads the name of `what`, such as `a state`.
    pub fn name(&mut self, what: &str) -> Parse<Name> {
        let joins = matches!(self.peek(0).word(), "and" | "or" | "when" | "if" | "then");
        if joins || !matches!(self.peek(0).class, Class::Word | Class::Quoted) {
            let help = "a name is a word, or any text in quotes";
            return Err(self.missing(&format!("the name of {what}"), help));
        }
        let (token, span) = (self.peek(0), self.span_of(self.at));
        let text = if token.class == Class::Quoted { &token.key } else { self.written(span) };
        let name = named(text, span)?;
        self.at += 1;
        Ok(name)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.peek(0).class, Class::Number(_))
    }

    pub fn is_declared(&self, ahead: usize) -> bool {
        self.known.variables.contains_key(self.peek(ahead).word())
    }

    /// Notes that the words from the token `first` refer to the one sensed.
    pub fn mention_them(&mut self, first: usize) {
        self.context.them = self.context.them.or(Some(self.since(first)));
    }

    pub fn mark(&self) -> Mark {
        let (warnings, flying) = (self.faults.warnings.len(), self.flying.len());
        let context = self.context.clone();
        Mark { at: self.at, context, warnings, flying, height: self.height }
    }

    pub fn rewind(&mut self, mark: Mark) {
        (self.at, self.context, self.height) = (mark.at, mark.context, mark.height);
        self.faults.warnings.truncate(mark.warnings);
        self.flying.truncate(mark.flying);
    }

    /// Reads a part that may hold another of its kind. Every cycle of the grammar passes here.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        // A whole condition and a whole value each take a level before any bracket.
        if self.nesting >= MOST_NESTING + 2 {
            let message = format!("this is nested more than {MOST_NESTING} deep");
            return Err(Diagnostic::error(self.span_of(self.at), message, SPLIT));
        }
        let outer = take(&mut self.height);
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        self.height = if self.nesting == 0 { 0 } else { self.height.max(outer) };
        result
    }

    /// Notes that levels were built on top of what has been read.
    pub fn grow(&mut self, levels: usize) -> Parse<()> {
        self.height += levels;
        if self.height <= MOST_HEIGHT {
            return Ok(());
        }
        let message = format!("this has more than {MOST_HEIGHT} operations within each other");
        Err(Diagnostic::error(self.span_of(self.at.saturating_sub(1)), message, SPLIT))
    }

    /// Reads a line, or its part before a word in `before`. An error is noted and skipped.
    pub fn line<T>(
        &mut self,
        before: &'static str,
        read: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Option<T> {
        let ends =
            |own: &mut Self| own.peek(0).ends_line() || !before.is_empty() && own.sees(before);
        self.context.stranger = None;
        let result = read(self).and_then(|read| match ends(self) {
            true => Ok(read),
            false => Err(self.stray()),
        });
        let result = result.map_err(|error| self.cause(error));
        self.failed = result.is_err();
        while !ends(self) {
            self.at += 1;
        }
        self.skip_break();
        result.map_err(|error| self.faults.push(error)).ok()
    }

    pub fn skip_break(&mut self) {
        self.at += usize::from(self.peek(0).class == Class::Break);
    }
}

const SPLIT: &str = "work out a part of it in a variable, or split the rule";

pub(super) fn named(text: &str, span: Span) -> Parse<Name> {
    if text.trim().is_empty() || text.chars().count() > MOST_LETTERS {
        let help = format!("give it from 1 to {MOST_LETTERS} letters");
        return Err(Diagnostic::error(span, "this name is empty or too long", help));
    }
    if text.contains(char::is_control) {
        return Err(Diagnostic::error(span, "this name has a control character", "take it out"));
    }
    Ok(Name { text: text.into(), span, index: 0 })
}

impl Name {
    /// What it is matched by.
    pub(super) fn key(&self) -> String {
        self.text.to_lowercase()
    }
}
