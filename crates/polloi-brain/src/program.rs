//! A shot's brains, joined to each other and to the things that they name.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::Diagnostic;
use crate::tree::{Axis, Output, Rule, Scope, Sense, Span};

/// What a shot has for its brains to name.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// The things of each [`crate::tree::Kind`], in its order.
    pub objects: [Vec<Labels>; 5],
    /// Keyed numbers.
    pub attributes: Vec<String>,
    /// Agent types.
    pub types: Vec<String>,
    /// Teams.
    pub teams: Vec<String>,
    /// For each brain, the actions and groups that every character that it drives has, besides gaits.
    pub actions: Vec<Vec<String>>,
    /// For each brain, the tags that any clip of each of those has. Both are in lower case.
    pub tags: Vec<std::collections::BTreeMap<String, Vec<String>>>,
    /// The parts of the characters' bodies, each under all of its names.
    pub bones: Vec<Bone>,
    /// Metres in one of the shot's units.
    pub metres: f64,
    /// Whether the shot's Z is up.
    pub z_up: bool,
    /// The shot's origin, in metres with Y up.
    pub origin: DVec3,
    /// Frames a second.
    pub fps: f64,
}

/// What one thing in the set is found by.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    /// Its name.
    pub name: String,
    /// Its number.
    pub number: i32,
    /// Words that it shares with others of its kind.
    pub tags: Vec<String>,
}

/// A name for a part of a body. Several parts may share one.
#[derive(Clone, Debug)]
pub struct Bone {
    /// The name.
    pub name: String,
    /// As in [`crate::Cast::character`].
    pub character: u32,
    /// As in [`crate::Collision::joint`].
    pub joint: u32,
}

/// The clips that a rule asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// An action or a group, in lower case.
    pub name: String,
    /// In lower case and in order.
    pub tags: Vec<String>,
}

/// A function of the shot's script, as rules use it. One that they use both ways is two of these.
#[derive(Clone, Debug)]
pub struct Function {
    /// As it was written.
    pub name: String,
    /// Whether it is an action, and not a number.
    pub acts: bool,
    /// The first brain that names it.
    pub brain: usize,
    /// Its first sentence there.
    pub span: Span,
}

/// One `python:` sentence.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    /// An index into [`Program::functions`].
    pub function: usize,
    /// Where a row has its answer, or the step in which it was last done.
    pub place: usize,
    /// The only one of [`Linked::modes`] in which it can be read.
    pub mode: Option<usize>,
    /// The rule that has it, for messages.
    pub owner: String,
}

/// A variable of any brain. Every agent has every column, so that any rule can read it.
#[derive(Clone, Debug)]
pub struct Column {
    /// As it was first written.
    pub name: String,
    /// Whose it is.
    pub scope: Scope,
    /// For each brain that has it, the least and the most that it starts at, in the shot's units.
    pub starts: Vec<Option<[f32; 2]>>,
}

/// A shot's brains, ready to run.
///
/// An agent's memory is a row of numbers: the columns, the step at which it entered its state, and
/// then its brain's timers and whatever its actions keep. Zero in any but a column means "not yet".
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// [`crate::tree::BUILT_IN`], then every brain's other variables, without timers.
    pub columns: Vec<Column>,
    /// Every brain's states.
    pub states: Vec<String>,
    /// The actions that rules name, besides gaits.
    pub actions: Vec<Request>,
    /// The props that rules drop, of which there are at most 32. `None` is all of an agent's.
    pub props: Vec<Option<String>>,
    /// What `python:` sentences call.
    pub functions: Vec<Function>,
    /// Whether any rule speaks of each [`crate::tree::Proxy`].
    pub proxies: [bool; 4],
    /// Whether any rule enables dynamics, or asks of a collision.
    pub uses_dynamics: bool,
    /// The index of the brain of each sentence that enables dynamics.
    pub falling: Vec<usize>,
    /// Sentences that only a flock can carry out, each with the index of its brain.
    pub flying: Vec<(usize, Diagnostic)>,
    pub(crate) brains: Vec<Linked>,
    /// Numbers in a row.
    pub(crate) width: usize,
    pub(crate) objects: [Objects; 5],
    /// For each bone that rules name, the characters and joints that it stands for.
    pub(crate) bones: Vec<Vec<[u32; 2]>>,
    pub(crate) teams: usize,
    pub(crate) space: Space,
    pub(crate) fps: f32,
    pub(crate) needs: Needs,
}

/// One brain, with every name's index set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linked {
    pub senses: Vec<Sense>,
    /// Those for every state first.
    pub rules: Vec<Rule>,
    /// How many rules are for every state.
    pub common: usize,
    /// One for each state, or one for a brain that has none.
    pub modes: Vec<Mode>,
    /// For each of the program's states, its index in `modes`.
    pub mode_of: Vec<u32>,
    /// Each variable and timer, and its place in a row.
    pub variables: Vec<(String, usize)>,
    pub sites: Vec<Site>,
}

/// What runs in one state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mode {
    /// An index into [`Program::states`], or [`crate::NOBODY`].
    pub state: u32,
    pub entry: Vec<Output>,
    /// Indices into [`Linked::rules`], highest priority first.
    pub rules: Vec<usize>,
    /// The part of a row that its own actions keep, which entering it clears.
    pub memory: Range<usize>,
}

/// The things of one kind.
#[derive(Clone, Debug, Default)]
pub(crate) struct Objects {
    /// Each one's number and index, in order of number.
    pub numbers: Vec<(i32, u32)>,
    /// All of them, and then those with each tag that rules use.
    pub groups: Vec<Vec<u32>>,
}

/// Which indices of agents the rules search, so that no other is built.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub everybody: bool,
    pub teams: bool,
    pub front: bool,
    pub census: bool,
}

/// Between the world inside and the shot's own units and axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Space {
    /// In one unit.
    pub metres: f32,
    pub z_up: bool,
    pub origin: DVec3,
}

impl Space {
    /// One part of a vector, as rules see it.
    pub fn part(&self, vector: DVec3, axis: Axis) -> f32 {
        let part = match (axis, self.z_up) {
            (Axis::X, _) => vector.x,
            (Axis::Y, false) | (Axis::Z, true) => vector.y,
            (Axis::Z, false) => vector.z,
            (Axis::Y, true) => -vector.z,
        };
        part as f32 / self.metres
    }

    /// A point that a rule gives, from the origin.
    pub fn point(&self, [x, y, z]: [f32; 3]) -> Vec3 {
        let point = if self.z_up { Vec3::new(x, z, -y) } else { Vec3::new(x, y, z) };
        ((point * self.metres).as_dvec3() - self.origin).as_vec3()
    }
}

impl Objects {
    pub fn numbered(&self, number: f32) -> Option<usize> {
        // Rounding down lets a variable with a random start choose evenly.
        let whole = libm::floorf(number + 1e-4);
        let found = self.numbers.binary_search_by(|own| (own.0 as f32).total_cmp(&whole));
        found.ok().map(|at| self.numbers[at].1 as usize)
    }
}

impl Program {
    /// The place in a row of the step at which the agent entered its state.
    pub(crate) fn entered(&self) -> usize {
        self.columns.len()
    }
}

impl Linked {
    pub const NONE: Self = Self {
        senses: Vec::new(),
        rules: Vec::new(),
        common: 0,
        modes: Vec::new(),
        mode_of: Vec::new(),
        variables: Vec::new(),
        sites: Vec::new(),
    };

    pub fn mode(&self, state: u32) -> usize {
        self.mode_of.get(state as usize).map_or(0, |&mode| mode as usize)
    }
}
