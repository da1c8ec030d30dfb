//! Splits a text into words, numbers and signs, and joins the lines that run on.

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    Word,
    Number(f64),
    Quoted,
    /// A quotation that its line does not close.
    Unclosed,
    Sign,
    /// An opening bracket with a comma directly within it, as a point has.
    List,
    /// The end of a line. Its key is the line's comment.
    Break,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub class: Class,
    /// A word in lower case, a sign in its usual spelling, or what is between quotes.
    pub key: String,
    pub start: usize,
    pub end: usize,
}

impl Token {
    /// What a pattern compares it by.
    pub fn word(&self) -> &str {
        if matches!(self.class, Class::Word | Class::Sign | Class::List) { &self.key } else { "" }
    }

    pub fn ends_line(&self) -> bool {
        matches!(self.class, Class::Break | Class::End)
    }
}

/// A line that starts with one of these never continues the line before.
const OPENERS: &[&str] = &[
    "use", "setting", "remember", "share", "sense", "rule", "state", "when", "if", "then", "switch",
];
/// A line that ends with one of these runs on.
const JOINERS: &[&str] = &["and", "or", "not", "with", ",", "+", "-", "*", "/"];

const SIGNS: &[(&[&str], &str)] = &[
    (&["&&", "&"], "and"),
    (&["||", "|"], "or"),
    (&["!=", "<>", "≠"], "!="),
    (&["!"], "not"),
    (&["<=", "≤"], "<="),
    (&[">=", "≥"], ">="),
    (&["=="], "="),
    (&["??"], "??"),
    (&["//"], "//"),
    (&["**"], "^"),
    (&["−", "–", "—", "‐", "‑"], "-"),
    (&["×"], "*"),
    (&["÷"], "/"),
    (&["º"], "°"),
    (&[";"], ","),
];
const APOSTROPHES: [char; 5] = ['\'', '’', '‘', 'ʼ', '´'];
const QUOTES: [char; 4] = ['"', '“', '”', '„'];
const BREAKS: [char; 2] = ['\n', '\r'];

/// The tokens of a text. Every line that has any ends with a break, and the last token is the end.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if is_blank(first) {
            start += first.len_utf8();
            continue;
        }
        let attached = tokens.last_mut().filter(|last| last.end == start && !last.ends_line());
        let (class, key, length) =
            attached.and_then(|last| contraction(last, rest)).unwrap_or_else(|| token(rest, first));
        if class != Class::Break || tokens.last().is_some_and(|last| !last.ends_line()) {
            tokens.push(Token { class, key, start, end: start + length });
        }
        start += length;
    }
    let last = |class| Token { class, key: String::new(), start, end: start };
    if tokens.last().is_some_and(|last| !last.ends_line()) {
        tokens.push(last(Class::Break));
    }
    tokens.push(last(Class::End));
    join_lines(tokens)
}

fn is_blank(letter: char) -> bool {
    let unseen = matches!(letter, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}');
    unseen || letter.is_whitespace() && !BREAKS.contains(&letter)
}

fn word_length(text: &str) -> usize {
    let accent = |letter| matches!(letter, '\u{300}'..='\u{36f}');
    let within = |letter: char| letter.is_alphanumeric() || letter == '_' || accent(letter);
    text.find(|letter| !within(letter) || APOSTROPHES.contains(&letter)).unwrap_or(text.len())
}

fn token(text: &str, first: char) -> (Class, String, usize) {
    let after = &text[first.len_utf8()..];
    if BREAKS.contains(&first) {
        return (Class::Break, String::new(), 1);
    }
    if first == '#' {
        let comment = after.split(BREAKS).next().unwrap_or_default();
        return (Class::Break, comment.trim_start_matches('#').trim().into(), 1 + comment.len());
    }
    if let Some(marks) = [&QUOTES[..], &APOSTROPHES].into_iter().find(|own| own.contains(&first)) {
        let end = after.find(|own| marks.contains(&own) || BREAKS.contains(&own));
        let (within, rest) = after.split_at(end.unwrap_or(after.len()));
        return match rest.strip_prefix(marks) {
            Some(rest) => (Class::Quoted, within.into(), text.len() - rest.len()),
            None => (Class::Unclosed, String::new(), text.len() - rest.len()),
        };
    }
    if let Some((number, length)) = number(text) {
        return (Class::Number(number), String::new(), length);
    }
    for (spellings, key) in SIGNS {
        if let Some(spelling) = spellings.iter().find(|own| text.starts_with(**own)) {
            return (Class::Sign, (*key).into(), spelling.len());
        }
    }
    match word_length(text) {
        0 => (Class::Sign, first.into(), first.len_utf8()),
        length => (Class::Word, text[..length].to_lowercase(), length),
    }
}

fn number(text: &str) -> Option<(f64, usize)> {
    let bytes = text.as_bytes();
    let digits = |from: usize| bytes.iter().skip(from).take_while(|b| b.is_ascii_digit()).count();
    let mut length = digits(0);
    if bytes.get(length) == Some(&b'.') {
        length += 1 + digits(length + 1);
    }
    if matches!(bytes.get(length), Some(b'e' | b'E')) {
        let from = length + 1 + usize::from(matches!(bytes.get(length + 1), Some(b'+' | b'-')));
        if digits(from) > 0 {
            length = from + digits(from);
        }
    }
    Some((text[..length].parse().ok()?, length))
}

/// The word that an apostrophe shortens, as in `I'm`, `isn't` and `master's`.
fn contraction(last: &mut Token, text: &str) -> Option<(Class, String, usize)> {
    let after = text.strip_prefix(APOSTROPHES)?;
    let length = word_length(after);
    let key = match after[..length].to_lowercase().as_str() {
        "m" => "am",
        "re" => "are",
        "ve" => "have",
        "s" if matches!(last.word(), "it" | "there" | "who") => "is",
        "s" => "'s",
        "t" if last.word().ends_with('n') => {
            if last.key != "can" {
                last.key.pop();
            }
            "not"
        }
        _ => return None,
    };
    Some((Class::Sign, key.into(), text.len() - after.len() + length))
}

/// Drops the breaks within brackets and beside `and` and `or`, and marks the lists.
fn join_lines(tokens: Vec<Token>) -> Vec<Token> {
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut open: Vec<usize> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match (token.word(), open.last()) {
            ("(" | "[", _) => open.push(joined.len()),
            (")" | "]", _) => drop(open.pop()),
            (",", Some(&bracket)) => joined[bracket].class = Class::List,
            _ => {}
        }
        if let (Class::Break, Some(last), Some(next)) = (token.class, joined.last(), tokens.peek())
        {
            let runs_on = !open.is_empty()
                || JOINERS.contains(&last.word())
                || matches!(next.word(), "and" | "or" | "with" | "fuzzy" | "smooth");
            if runs_on && next.class != Class::End && !OPENERS.contains(&next.word()) {
                continue;
            }
            open.clear();
        }
        joined.push(token);
    }
    joined
}
