//! Adding to a brain's text, and leaving the rest as it was written.

use std::ops::Range;

use polloi_brain::parse;
use polloi_brain::tree::{Brain, Rule, Span, State};
use polloi_job::{Error, Result, one_of};

/// A new text, and the byte at which its cursor is.
pub(super) type Edited = (String, usize);

/// Where a sentence goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Condition,
    Action,
    Value,
    Declaration,
    Name,
}

impl Part {
    pub const ALL: [Self; 5] =
        [Self::Condition, Self::Action, Self::Value, Self::Declaration, Self::Name];

    pub fn word(self) -> &'static str {
        ["condition", "action", "value", "declaration", "name"][self as usize]
    }
}

impl From<polloi_brain::Part> for Part {
    fn from(part: polloi_brain::Part) -> Self {
        match part {
            polloi_brain::Part::Declaration => Self::Declaration,
            polloi_brain::Part::Condition => Self::Condition,
            polloi_brain::Part::Action => Self::Action,
            polloi_brain::Part::Value => Self::Value,
        }
    }
}

fn is_word(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// The condition of a transition by chance.
pub(super) fn chance(percent: f64) -> Result<String> {
    if !(percent > 0.0 && percent <= 100.0) {
        return Err(Error::new(format!("`chance` is {percent}"))
            .help("give a percentage above 0, and up to 100"));
    }
    Ok(format!("chance {}% a second", percent as f32))
}

/// A text, and as much of it as can be read.
pub(super) struct Draft<'a> {
    text: &'a str,
    brain: Brain,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, brain: parse(text).brain }
    }

    pub fn add_state(&self, name: &str) -> Result<Edited> {
        let taken = self.brain.states.iter().map(|state| state.name.text.as_str());
        Ok(self.block(self.text.len(), &format!("state {}", new_name("state", name, taken)?), ""))
    }

    pub fn add_rule(
        &self,
        state: Option<&str>,
        (name, priority): (&str, i32),
        when: &str,
        then: &str,
    ) -> Result<Edited> {
        let state = state.map(|name| self.state(name)).transpose()?;
        let rules = state.map_or(&self.brain.rules, |state| &state.rules);
        let mut head = match name {
            "" => self.free_name(),
            _ => new_name("rule", name, rules.iter().map(|rule| rule.name.text.as_str()))?,
        };
        if priority != 0 {
            head += &format!(" priority {priority}");
        }
        Ok(self.within(state, &format!("rule {head}\n  when {when}\n  then {then}")))
    }

    pub fn add_transition(&self, from: Option<&str>, to: &str, when: &str) -> Result<Edited> {
        let from = from.map(|name| self.state(name)).transpose()?;
        let to = self.state(to)?.name.span.text(self.text);
        Ok(self.within(from, &format!("switch to {to} when {when}")))
    }

    /// Puts a sentence at the cursor if it can go there, and otherwise where it belongs.
    pub fn insert(&self, part: Part, sentence: &str, cursor: usize) -> Edited {
        let line = &self.text[self.line_start(cursor)..cursor];
        let last = line.split_whitespace().next_back().unwrap_or_default().to_lowercase();
        let is_open = self.text[cursor..self.line_end(cursor)].trim().is_empty();
        let follows = |words: &[&str]| is_open && !line.contains('#') && words.contains(&&*last);
        let state = self.states().filter(|state| self.line_start(state.span.start) <= cursor);
        let state = state.max_by_key(|state| state.span.start);
        let rules = self.brain.rules.iter().chain(self.states().flat_map(|state| &state.rules));
        let rule = rules.into_iter().find(|rule| self.is_on(rule.span, cursor));
        let new_rule = |when, then| {
            self.within(state, &format!("rule {}\n  when {when}\n  then {then}", self.free_name()))
        };
        match (part, rule) {
            (Part::Value | Part::Name, _) => self.inline(cursor, sentence),
            (Part::Declaration, _) => self.declare(sentence, state),
            (Part::Condition, _) if follows(&["when", "and", "or", "not", "with", "("]) => {
                self.inline(cursor, sentence)
            }
            (Part::Action, _) if follows(&["then", "entry"]) => self.inline(cursor, sentence),
            (Part::Condition, Some(rule)) => self.and(rule, sentence),
            (Part::Condition, None) => new_rule(sentence, "move forward"),
            (Part::Action, _) => {
                let entry = state.map(|state| &state.entry);
                let entry = entry.filter(|own| own.iter().any(|own| self.is_on(own.span, cursor)));
                // A transition has no place for an action.
                let rule = rule.filter(|rule| rule.name.span.start != rule.span.start);
                match (rule.map(|rule| &rule.then).or(entry).and_then(|own| own.last()), rule) {
                    (Some(last), _) => self.under(last.span, sentence),
                    (None, Some(rule)) => self.deeper(rule.span, &format!("then {sentence}")),
                    (None, None) => new_rule("always", sentence),
                }
            }
        }
    }

    /// Those that are written in the text.
    fn states(&self) -> impl Iterator<Item = &State> {
        self.brain.states.iter().filter(|state| state.span.preset.is_none())
    }

    fn state(&self, name: &str) -> Result<&State> {
        let (states, name) = (&self.brain.states, name.trim_matches('"'));
        states.iter().find(|state| state.name.text.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known: Vec<&str> = states.iter().map(|state| state.name.text.as_str()).collect();
            let help = if known.is_empty() { "add it first".into() } else { one_of(name, &known) };
            Error::new(format!("there is no state `{name}`")).help(help)
        })
    }

    fn free_name(&self) -> String {
        let text = self.text.to_lowercase();
        let mut names = (1..).map(|number| format!("rule{number}"));
        names.find(|name| !text.contains(name)).unwrap_or_default()
    }

    fn line_start(&self, byte: usize) -> usize {
        self.text[..byte].rfind('\n').map_or(0, |at| at + 1)
    }

    fn line_end(&self, byte: usize) -> usize {
        self.text[byte..].find(['\r', '\n']).map_or(self.text.len(), |at| byte + at)
    }

    /// Whether the cursor is on one of a span's lines.
    fn is_on(&self, span: Span, cursor: usize) -> bool {
        span.preset.is_none()
            && (self.line_start(span.start)..=self.line_end(span.end)).contains(&cursor)
    }

    /// The start of a line, or of the comments that are straight above it.
    fn above(&self, byte: usize) -> usize {
        let mut start = self.line_start(byte);
        while start > 0 && self.text[self.line_start(start - 1)..start].trim().starts_with('#') {
            start = self.line_start(start - 1);
        }
        start
    }

    fn splice(&self, range: Range<usize>, new: &str) -> Edited {
        let text = [&self.text[..range.start], new, &self.text[range.end..]].concat();
        (text, range.start + new.trim_end().len())
    }

    fn inline(&self, cursor: usize, words: &str) -> Edited {
        let gap = |next: Option<char>, marks: &str| match next {
            Some(next) if !next.is_whitespace() && !marks.contains(next) => " ",
            _ => "",
        };
        let before = gap(self.text[..cursor].chars().next_back(), "([");
        let after = gap(self.text[cursor..].chars().next(), ")],");
        self.splice(cursor..cursor, &format!("{before}{words}{after}"))
    }

    /// A new line after a span's last, which starts where the span does.
    fn under(&self, span: Span, words: &str) -> Edited {
        let column = self.text[self.line_start(span.start)..span.start].chars().count();
        let end = self.line_end(span.end);
        self.splice(end..end, &format!("\n{}{words}", " ".repeat(column)))
    }

    /// A new line after a span's last, which is indented further than its first.
    fn deeper(&self, span: Span, words: &str) -> Edited {
        let end = self.line_end(span.end);
        self.splice(end..end, &format!("\n{}  {words}", self.indent(span.start)))
    }

    fn indent(&self, byte: usize) -> &str {
        let line = &self.text[self.line_start(byte)..byte];
        &line[..line.len() - line.trim_start().len()]
    }

    /// Puts lines before a byte that starts a line or ends the text, with blank lines around them.
    fn block(&self, before: usize, lines: &str, indent: &str) -> Edited {
        let head = self.text[..before].trim_end();
        let lines: Vec<String> = lines.lines().map(|line| format!("{indent}{line}\n")).collect();
        let opens_state = self.states().any(|state| {
            self.line_end(state.span.start) >= head.len() && state.span.start < head.len()
        });
        let above = match head {
            "" => "",
            _ if opens_state && !indent.is_empty() => "\n",
            _ => "\n\n",
        };
        let below = if before < self.text.len() { "\n" } else { "" };
        self.splice(head.len()..before, &format!("{above}{}{below}", lines.concat()))
    }

    /// Puts lines at the end of a state, or with none at the end of what holds in every state.
    fn within(&self, state: Option<&State>, lines: &str) -> Edited {
        // A preset's state is added to by naming it again.
        if let Some(state) = state.filter(|state| state.span.preset.is_some()) {
            let (name, lines) = (state.name.span.text(self.text), lines.replace('\n', "\n  "));
            return self.block(self.text.len(), &format!("state {name}\n  {lines}"), "");
        }
        let starts = self.states().map(|next| next.span.start);
        let next = starts.filter(|&next| state.is_none_or(|state| next > state.span.start)).min();
        let before = next.map_or(self.text.len(), |next| self.above(next));
        self.block(before, lines, if state.is_some() { "  " } else { "" })
    }

    fn declare(&self, sentence: &str, state: Option<&State>) -> Edited {
        match sentence.split_whitespace().next().unwrap_or_default() {
            "state" => self.block(self.text.len(), sentence, ""),
            "rule" | "when" | "switch" | "on" => self.within(state, sentence),
            _ => {
                let rules = self.brain.rules.iter().map(|rule| rule.span);
                let spans = rules.chain(self.states().map(|state| state.span));
                let first = spans.filter(|span| span.preset.is_none()).map(|span| span.start).min();
                self.block(first.map_or(self.text.len(), |first| self.above(first)), sentence, "")
            }
        }
    }

    /// Narrows a rule's condition.
    fn and(&self, rule: &Rule, sentence: &str) -> Edited {
        let (span, old) = (rule.when_span, rule.when_span.text(self.text));
        let words = |text: &str| text.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
        let new = match words(old).first().map(String::as_str) {
            None => return self.deeper(rule.name.span, &format!("when {sentence}")),
            Some("always") if words(old).len() == 1 => sentence.into(),
            Some("after") => format!("when time in state >= {} and {sentence}", old[5..].trim()),
            // An `and` would narrow only one side of an `or`, and a second `when` narrows both.
            _ if [old, sentence]
                .iter()
                .any(|own| own.contains('|') || words(own).contains(&"or".into())) =>
            {
                format!("{old}\n{}when {sentence}", self.indent(span.start))
            }
            _ => format!("{old} and {sentence}"),
        };
        self.splice(span.start..span.end, &new)
    }
}

/// A name that is typed into a dialog, as one word.
fn new_name<'a>(
    kind: &str,
    name: &str,
    mut taken: impl Iterator<Item = &'a str>,
) -> Result<String> {
    let word = name.split_whitespace().collect::<Vec<_>>().join("_");
    if !is_word(&word) {
        return Err(Error::new(format!("a {kind} cannot be named `{name}`"))
            .help("use letters, digits and `_`, with a letter first"));
    }
    if taken.any(|other| other.eq_ignore_ascii_case(&word)) {
        return Err(
            Error::new(format!("there is already a {kind} `{word}`")).help("use another name")
        );
    }
    Ok(word)
}
