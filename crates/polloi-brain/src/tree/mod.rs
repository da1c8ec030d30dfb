//! A brain as the parser leaves it. Every spelling of a sentence comes down to one form here.

mod action;
mod condition;
mod place;
mod value;

pub use action::{Action, Angle, Proxy, Way};
pub use condition::{Condition, Limit, Quality, Range, Search, Side};
pub use place::{Kind, Object, Person, Place, Which};
pub use value::{Axis, Bearing, Binary, Cause, Course, Impact, Measure, Unary, Value};

/// The variables that every brain has, as the first of its [`Brain::variables`] and the first
/// columns of every program.
pub const BUILT_IN: [&str; 4] = ["hp", "mp", "energy", "sphere_range"];

/// Bytes of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The preset whose text it is, or `None` for the brain's own.
    pub preset: Option<&'static str>,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

/// A word that stands for something. Names are matched without regard to case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    /// As it was written.
    pub text: String,
    /// Where.
    pub span: Span,
    /// What linking found it to be, among things of its kind.
    pub index: usize,
}

/// One brain, with the presets that it uses merged in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brain {
    /// [`BUILT_IN`], then those that it declares, then its timers.
    pub variables: Vec<Variable>,
    /// `sphere`, then those that it declares.
    pub senses: Vec<Sense>,
    /// Those that hold in every state.
    pub rules: Vec<Rule>,
    /// An agent starts in the first.
    pub states: Vec<State>,
    /// Sentences that only a flock can carry out.
    pub flying: Vec<Span>,
}

/// A named number.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name.
    pub name: Name,
    /// Whose it is.
    pub scope: Scope,
    /// The least and the most that it starts at. They hold only numbers and arithmetic.
    pub start: [Value; 2],
    /// What it is for, from a comment on its line.
    pub help: String,
}

/// Whose a variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// `setting`: each agent's own, which rules only read.
    Setting,
    /// `remember`: each agent's own.
    Own,
    /// `share`: one for every agent of every brain that names it.
    Shared,
    /// Made by `start timer`. Its name is `timer NAME`, and its `start` is not used.
    Timer,
}

/// A region around an agent in which it notices others.
#[derive(Clone, Debug, PartialEq)]
pub struct Sense {
    /// Its name.
    pub name: Name,
    /// Its outline.
    pub form: Form,
    /// A radius, or how far ahead a triangle or rectangle ends.
    pub range: Value,
    /// The whole angle of a cone or triangle, or the width of a rectangle.
    pub spread: Value,
    /// Whether walls hide what is behind them.
    pub blocked: bool,
}

/// The outline of a [`Sense`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Form {
    Circle,
    Cone,
    Triangle,
    Rectangle,
}

/// A set of rules that an agent is in or not.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Its name.
    pub name: Name,
    /// Done once on entering it, one after another. `them` is whoever the switching rule sensed.
    pub entry: Vec<Output>,
    /// Its rules and transitions, in the order written.
    pub rules: Vec<Rule>,
    /// All of its text.
    pub span: Span,
}

/// A condition and its actions. A transition is a rule named `switch to STATE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Its name.
    pub name: Name,
    /// A higher one goes first. The default is 0.
    pub priority: i32,
    /// Its condition.
    pub when: Condition,
    /// The condition's text.
    pub when_span: Span,
    /// Its actions.
    pub then: Vec<Output>,
    /// All of its text.
    pub span: Span,
}

/// One action of a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// What it does.
    pub action: Action,
    /// `smooth 0.5 s`: the time over which its strength follows the rule's.
    pub smooth: Option<Value>,
    /// Its text.
    pub span: Span,
    /// Set by linking: the first of its own numbers in an agent's memory.
    pub memory: usize,
}
