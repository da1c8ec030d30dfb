//! Why one agent did what it did in one step. Numbers are as rules see them: in the shot's units,
//! and degrees.

use crate::tree::Span;

/// One agent's step.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Its state, if its brain has any.
    pub state: Option<String>,
    /// Seconds since it entered that state.
    pub time_in_state: f32,
    /// The state that it switched to.
    pub next_state: Option<String>,
    /// Each of its brain's variables and timers, before the step and after it. Then what each
    /// `python:` function returned.
    pub variables: Vec<(String, [f32; 2])>,
    /// Each sense that its rules use, and those within it, nearest first.
    pub senses: Vec<(String, Vec<Sensed>)>,
    /// Its rules, highest priority first, and then any entry actions as a rule named `on entry`.
    pub rules: Vec<Verdict>,
}

/// Somebody who was sensed.
#[derive(Clone, Copy, Debug)]
pub struct Sensed {
    /// Its number.
    pub agent: usize,
    /// How far away.
    pub distance: f32,
    /// With the left positive.
    pub angle: f32,
    /// The length of its velocity less the agent's.
    pub relative_speed: f32,
}

/// How one rule came out.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Its name.
    pub name: String,
    /// Its priority.
    pub priority: i32,
    /// Its condition's text.
    pub when: Span,
    /// From 0 to 1.
    pub truth: f32,
    /// The one who was sensed.
    pub them: Option<usize>,
    /// One for each action.
    pub outcomes: Vec<Outcome>,
}

/// How one action came out.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Its text.
    pub span: Span,
    /// The share of it that took effect, from 0 to 1.
    pub share: f32,
    /// The rule that took all or part of its channel.
    pub yielded_to: Option<String>,
}
