//! A catalogue of the language, for menus and for the manual.

/// An example of one form of sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// Where it goes.
    pub part: Part,
    /// The heading that it is listed under.
    pub group: &'static str,
    /// The example.
    pub text: &'static str,
    /// What it means, in one line.
    pub help: &'static str,
}

/// Where a [`Sentence`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// On a line of its own.
    Declaration,
    /// After `when`.
    Condition,
    /// After `then` or `on entry`.
    Action,
    /// Wherever a number goes.
    Value,
}

/// Every form of sentence, with those of one part and of one group together.
pub const SENTENCES: &[Sentence] = &[
    Sentence { part: Part::Condition, group: "Logic", text: "always", help: "True." },
    Sentence { part: Part::Action, group: "Moving", text: "stop", help: "Stands still." },
];
