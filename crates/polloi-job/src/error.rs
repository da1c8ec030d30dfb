//! Errors and warnings: what is wrong, where, and how to mend it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// The result of anything that bad input can stop.
pub type Result<T> = std::result::Result<T, Error>;

/// Where something was written: a file, and the line if it has lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    source: Arc<str>,
    line: Option<usize>,
}

impl Place {
    /// A whole file.
    pub fn file(path: &Path) -> Self {
        Self { source: path.display().to_string().into(), line: None }
    }

    /// Something that is not a file, such as a node of a scene.
    pub fn named(name: &str) -> Self {
        Self { source: name.into(), line: None }
    }

    /// One line of the same file, counted from 1.
    pub fn line(&self, line: usize) -> Self {
        Self { source: self.source.clone(), line: Some(line) }
    }

    /// An error here.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.source)?;
        self.line.map_or(Ok(()), |line| write!(out, ":{line}"))
    }
}

/// A fault in the input, as an error or a warning. It prints its cause, its place and its fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    places: Vec<Place>,
    help: Option<String>,
    quote: Option<Box<Quote>>,
    others: Vec<Error>,
}

/// The line at an error's first place, with the characters at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Quote {
    line: String,
    /// From 0, in the whole line.
    column: usize,
    /// From 0, in what is shown of it.
    start: usize,
    width: usize,
}

/// The most characters of a line that are shown on each side of the start of a fault.
const QUOTED: usize = 100;

impl Error {
    /// An error with no place or fix yet.
    pub fn new(message: impl Into<String>) -> Self {
        let (places, others) = (Vec::new(), Vec::new());
        Self { message: message.into(), places, help: None, quote: None, others }
    }

    /// Adds a place. Later ones say what led to the first, such as the shot that names a file.
    #[doc(hidden)]
    pub fn at(mut self, place: &Place) -> Self {
        self.places.push(place.clone());
        self
    }

    /// Says how to mend it.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Shows the line of the first place, and underlines `width` characters from `column`, which
    /// counts from 0.
    #[doc(hidden)]
    pub fn quote(mut self, line: &str, column: usize, width: usize) -> Self {
        let start = column.min(QUOTED);
        let shown = line.chars().skip(column - start).take(start + QUOTED);
        let line = shown.map(|own| if own.is_control() { ' ' } else { own }).collect();
        self.quote = Some(Box::new(Quote { line, column, start, width: width.clamp(1, QUOTED) }));
        self
    }

    /// Adds another error, which is printed after this one.
    #[doc(hidden)]
    pub fn and(mut self, other: Self) -> Self {
        self.others.push(other);
        self
    }

    /// A file that could not be read.
    #[doc(hidden)]
    pub fn reading(path: &Path, cause: &std::io::Error) -> Self {
        Self::new(format!("cannot read {}: {cause}", path.display()))
            .help("check the path; one inside a file is relative to that file")
    }

    /// A file that could not be written.
    #[doc(hidden)]
    pub fn writing(path: &Path, cause: &dyn fmt::Display) -> Self {
        Self::new(format!("cannot write {}: {cause}", path.display()))
            .help("check that the folder can be written to and that the disk has room")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.message)?;
        let (mut places, mut help) = (&self.places[..], self.help.as_deref());
        if let (Some(quote), [place, rest @ ..]) = (&self.quote, places) {
            let number = format!("{:>2}", place.line.unwrap_or(1));
            let (margin, indent) = (" ".repeat(number.len()), " ".repeat(quote.start));
            write!(out, "\n{margin}--> {place}:{}\n{margin} |", quote.column + 1)?;
            write!(out, "\n{number} | {}", quote.line.trim_end())?;
            write!(out, "\n{margin} | {indent}{}", "^".repeat(quote.width))?;
            help.take().map_or(Ok(()), |help| write!(out, " {help}"))?;
            places = rest;
        }
        places.iter().try_for_each(|place| write!(out, "\n  --> {place}"))?;
        help.map_or(Ok(()), |help| write!(out, "\n  help: {help}"))?;
        self.others.iter().try_for_each(|other| write!(out, "\n\nerror: {other}"))
    }
}

impl std::error::Error for Error {}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    // Comparing takes time and memory as the product of the lengths.
    let start = |text: &str| text.chars().take(100).collect::<String>().to_lowercase();
    let word = start(word);
    let likeness = |other: &str| {
        let other = start(other);
        let shortened = word.len().min(other.len()) > 2
            && (other.starts_with(&word) || word.starts_with(&other));
        strsim::normalized_damerau_levenshtein(&word, &other) + if shortened { 0.3 } else { 0.0 }
    };
    let scored = known.iter().rev().map(|other| (likeness(other), *other));
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// The fix for a word that is not among `known`: the nearest, or else all of them.
pub fn one_of(word: &str, known: &[&str]) -> String {
    match nearest(word, known) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use one of `{}`", known.join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_finds_its_word_and_nonsense_lists_them_all() {
        let known = ["radius", "speed", "name"];
        assert_eq!(one_of("raduis", &known), "did you mean `radius`?");
        assert_eq!(one_of("SPEED", &known), "did you mean `speed`?");
        assert_eq!(one_of("zzz", &known), "use one of `radius`, `speed`, `name`");
    }

    #[test]
    fn an_error_prints_cause_place_and_fix() {
        let error = Place::file(Path::new("a.toml")).line(3).error("bad").help("mend it");
        assert_eq!(error.to_string(), "bad\n  --> a.toml:3\n  help: mend it");
    }
}
