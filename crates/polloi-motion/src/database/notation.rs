//! The notation of figure 4 in ETRI's paper: `Ft Up Hd Rt St L (1 23) R (1 23) K 1 4 12 20 23`.
//!
//! Its frames count from 1. A word in lower case is a group or a tag that has no code.

use std::fmt::Write;
use std::ops::Range;

use super::{Entry, Given, is_word};

#[rustfmt::skip]
const GROUPS: [(&str, &str); 4] = [("Lc", "locomotion"), ("Ft", "fight"), ("Fl", "fall"), ("Br", "bravo")];
#[rustfmt::skip]
const TAGS: [(&str, &str); 13] = [
    ("Id", "idle"), ("Wk", "walk"), ("Rn", "run"), ("Up", "upper"), ("Lw", "lower"), ("Hd", "hand"),
    ("Fo", "foot"), ("Lt", "left"), ("Rt", "right"), ("Fw", "forward"), ("Bw", "backward"),
    ("St", "straight"), ("Hk", "hook"),
];

/// Why some notation cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    /// The bytes of the word at fault. It is empty at the end of the text.
    pub span: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// How to put it right.
    pub help: String,
}

/// An entry in the notation.
pub fn print(entry: &Entry) -> String {
    let code = |word: &str, codes: &[(&str, &str)]| {
        codes.iter().find(|own| own.1 == word).map_or(word, |own| own.0).to_owned()
    };
    let mut text = code(&entry.group, &GROUPS);
    entry.tags.iter().for_each(|tag| _ = write!(text, " {}", code(tag, &TAGS)));
    let speed = (entry.speed * 100.0).round() / 100.0;
    if speed > 0.0 {
        _ = write!(text, " Sp {speed}");
    }
    for (foot, contacts) in [" L", " R"].into_iter().zip(&entry.contacts) {
        text += if contacts.is_empty() { "" } else { foot };
        for [lands, lifts] in contacts {
            _ = write!(text, " ({} {})", lands.frame + 1, lifts.frame + 1);
        }
    }
    text += " K";
    entry.important.iter().for_each(|mark| _ = write!(text, " {}", mark.frame + 1));
    text
}

/// What some notation says, with its frames counted from 0.
pub fn read(text: &str) -> Result<Given, Slip> {
    let mut words = Words { text, at: 0 };
    let mut given = Given { group: Some(words.coded("group", &GROUPS)?), ..Given::default() };
    loop {
        let is_repeated = match words.peek() {
            "" => return Ok(given),
            "Sp" => given.speed.is_some(),
            "L" => given.contacts[0].is_some(),
            "R" => given.contacts[1].is_some(),
            "K" => given.important.is_some(),
            _ => {
                given.tags.push(words.coded("tag", &TAGS)?);
                continue;
            }
        };
        if is_repeated {
            return Err(words.slip("something new", "write each of `Sp`, `L`, `R` and `K` once"));
        }
        match words.take() {
            "Sp" => given.speed = Some(words.speed()?),
            "K" => given.important = Some(words.frames()?),
            foot => given.contacts[usize::from(foot == "R")] = Some(words.contacts()?),
        }
    }
}

impl Given {
    /// The action that its group and tags stand for.
    pub fn action(&self) -> Option<&str> {
        match self.group.as_deref()? {
            "locomotion" => self
                .tags
                .iter()
                .map(String::as_str)
                .find(|tag| ["idle", "walk", "run"].contains(tag)),
            "fight" => Some("attack"),
            "bravo" => Some("cheer"),
            own => Some(own),
        }
    }
}

struct Words<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Words<'a> {
    /// The next word, or bracket.
    fn span(&self) -> Range<usize> {
        let parts = |letter: char| letter.is_whitespace() || letter == ',';
        let rest = self.text[self.at..].trim_start_matches(parts);
        let length = rest.find(|letter| parts(letter) || "()".contains(letter));
        let start = self.text.len() - rest.len();
        start..start + length.map_or(rest.len(), |length| length.max(1))
    }

    fn peek(&self) -> &'a str {
        &self.text[self.span()]
    }

    fn take(&mut self) -> &'a str {
        let word = self.peek();
        self.at = self.span().end;
        word
    }

    fn slip(&self, wanted: &str, help: impl Into<String>) -> Slip {
        let message = match self.peek() {
            "" => format!("the notation ends where it needs {wanted}"),
            word => format!("the notation has `{word}` where it needs {wanted}"),
        };
        Slip { span: self.span(), message, help: help.into() }
    }

    fn coded(&mut self, what: &str, codes: &[(&str, &str)]) -> Result<String, Slip> {
        let word = self.peek();
        let own = (is_word(word) && word == word.to_lowercase()).then_some(word);
        let Some(meaning) = codes.iter().find(|code| code.0 == word).map(|code| code.1).or(own)
        else {
            let known: Vec<_> =
                codes.iter().map(|(code, word)| format!("`{code}` ({word})")).collect();
            let help = format!("write {}, or a word of your own in lower case", known.join(", "));
            return Err(self.slip(&format!("a {what}"), help));
        };
        self.take();
        Ok(meaning.into())
    }

    fn speed(&mut self) -> Result<f32, Slip> {
        let speed = self.peek().parse().ok().filter(|speed| (0.01..=50.0).contains(speed));
        let help = "give from 0.01 to 50 metres a second, as in `Sp 3.5`";
        speed.ok_or_else(|| self.slip("a speed", help)).inspect(|_| _ = self.take())
    }

    fn frame(&mut self) -> Result<usize, Slip> {
        let frame = self.peek().parse().ok().filter(|frame| (1..=10_000_000).contains(frame));
        let frame: usize = frame
            .ok_or_else(|| self.slip("a frame", "frames are whole numbers, and count from 1"))?;
        self.take();
        Ok(frame - 1)
    }

    fn frames(&mut self) -> Result<Vec<usize>, Slip> {
        let mut frames = Vec::new();
        while self.peek().starts_with(|letter: char| letter.is_ascii_digit() || letter == '-') {
            frames.push(self.frame()?);
        }
        // The paper's own example trails off.
        if ["...", "…"].contains(&self.peek()) {
            self.take();
        }
        Ok(frames)
    }

    fn contacts(&mut self) -> Result<Vec<[usize; 2]>, Slip> {
        let mut contacts = Vec::new();
        while contacts.is_empty() || self.peek() == "(" {
            self.bracket("(")?;
            contacts.push([self.frame()?, self.frame()?]);
            self.bracket(")")?;
        }
        Ok(contacts)
    }

    fn bracket(&mut self, bracket: &str) -> Result<(), Slip> {
        if self.peek() != bracket {
            let help = "a contact is two frames in brackets, as in `L (1 12) (20 32)`";
            return Err(self.slip(&format!("`{bracket}`"), help));
        }
        self.take();
        Ok(())
    }
}
