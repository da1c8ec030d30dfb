//! Why one agent did what it did in one step, as plain data in the shot's units and degrees.
//! Its fields are the keys of `polloi explain --json`.

use serde::Serialize;

/// One agent's step. It prints for people.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    /// Who.
    pub agent: Who,
    /// The frame that was asked about.
    pub frame: i32,
    /// The frames or sub-frames on which the step starts and ends.
    pub step: [f64; 2],
    /// The word for the shot's unit of length.
    pub units: String,
    /// Its agent type.
    #[serde(rename = "type")]
    pub agent_type: String,
    /// Its team.
    pub team: Option<String>,
    /// Its brain's name.
    pub brain: Option<String>,
    /// Why no rules ran, if none did.
    pub note: Option<String>,
    /// What a script or a program set for it just before the step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
    /// Its state, if its brain has any.
    pub state: Option<Stay>,
    /// Its brain's variables and timers.
    pub variables: Vec<Variable>,
    /// Each sense that its rules use.
    pub senses: Vec<Sense>,
    /// What met it in the step before, which is when rules hear of that.
    pub collisions: Vec<Struck>,
    /// Highest priority first.
    pub rules: Vec<Rule>,
    /// What is left of its route as the step ends, unless it goes straight.
    pub route: Option<Route>,
    /// What came of it, unless it is not in the shot.
    pub outcome: Option<Outcome>,
}

/// An agent.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Who {
    /// Its number.
    pub number: usize,
    /// Its placement's name and its index there.
    pub identity: String,
}

/// An agent's stay in a state.
#[derive(Clone, Debug, Serialize)]
pub struct Stay {
    /// The state.
    pub name: String,
    /// Since it entered.
    pub seconds: f32,
    /// The state that it switches to in this step.
    pub next: Option<String>,
}

/// A variable or a timer.
#[derive(Clone, Debug, Serialize)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// What the rules read.
    pub before: f32,
    /// What they left.
    pub after: f32,
}

/// One sense.
#[derive(Clone, Debug, Serialize)]
pub struct Sense {
    /// Its name.
    pub name: String,
    /// Those within it, nearest first.
    pub sensed: Vec<Sensed>,
}

/// Somebody who was sensed.
#[derive(Clone, Debug, Serialize)]
pub struct Sensed {
    /// Who.
    pub agent: Who,
    /// Their team.
    pub team: Option<String>,
    /// How far away.
    pub distance: f32,
    /// With the left positive.
    pub angle: f32,
    /// The length of their velocity less the agent's.
    pub relative_speed: f32,
}

/// Something that met a part of an agent's body.
#[derive(Clone, Debug, Serialize)]
pub struct Struck {
    /// The part's name.
    pub part: String,
    /// The joint that carries it.
    pub joint: String,
    /// The shape that met it, if it was one.
    pub shape: Option<String>,
    /// Or else whose body did.
    pub agent: Option<Who>,
    /// How fast the two closed.
    pub speed: f32,
}

/// How one rule came out.
#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    /// Its name.
    pub name: String,
    /// Its priority.
    pub priority: i32,
    /// Its condition. Entry actions have none.
    pub when: Option<Quote>,
    /// From 0 to 1.
    pub truth: f32,
    /// The one who was sensed.
    pub them: Option<Who>,
    /// Its actions.
    pub then: Vec<Action>,
}

/// How one action came out.
#[derive(Clone, Debug, Serialize)]
pub struct Action {
    /// Its words.
    #[serde(flatten)]
    pub quote: Quote,
    /// The share of it that took effect, from 0 to 1.
    pub share: f32,
    /// The rule that took all or part of its channel.
    pub yielded_to: Option<String>,
}

/// Words of a brain.
#[derive(Clone, Debug, Serialize)]
pub struct Quote {
    /// On one line, without comments.
    pub text: String,
    /// The line that they start on, from 1.
    pub line: usize,
    /// The preset that they are in, if they are not in the brain's own text.
    pub preset: Option<&'static str>,
}

/// The way that an agent means to go.
#[derive(Clone, Debug, Serialize)]
pub struct Route {
    /// From where it is to where the route ends, in the shot's axes.
    pub points: Vec<[f64; 3]>,
    /// Along those.
    pub length: f64,
    /// Whether it ends at its goal, and not only as near as it can get.
    pub reaches: bool,
    /// Whether it is the placement's drawn route, or the way to that.
    pub drawn: bool,
    /// How far to the side of it the agent keeps, to leave room for others.
    pub berth: f64,
}

/// What an agent did in the step.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// How its rules and its goal would have had it move. It is known only for one with a brain.
    pub wanted: Option<Movement>,
    /// How it moved, among its neighbours, the walls and the shapes. A cut is not movement.
    pub got: Option<Movement>,
    /// Degrees a second to the left that its rules asked for.
    pub wanted_turn: Option<f32>,
    /// Degrees a second to the left that it turned.
    pub turn: Option<f32>,
    /// The action or the gait that plays as the step ends, or `absent` if it has left.
    pub action: String,
    /// The multiple of normal speed at which that plays.
    pub playback: f32,
    /// The strength of each proxy that it had.
    pub proxies: std::collections::BTreeMap<&'static str, f32>,
    /// The proxy that hindered it most.
    pub gave_way: Option<Yielding>,
}

/// Another's proxy, which an agent kept out of.
#[derive(Clone, Debug, Serialize)]
pub struct Yielding {
    /// Whose.
    pub to: Who,
    /// Its kind.
    pub proxy: &'static str,
}

/// A velocity over the ground.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Movement {
    /// Its length.
    pub speed: f32,
    /// From the way that the agent faced, with the left positive.
    pub angle: f32,
    /// In the shot's axes.
    pub velocity: [f32; 3],
}
