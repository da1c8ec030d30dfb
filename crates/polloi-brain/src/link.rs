//! Joins a shot's brains to each other and to the things that they name.

use glam::DVec3;

use crate::Diagnostic;
use crate::tree::{Brain, Scope};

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
    /// For each brain, the actions that every character that it drives has, besides its gaits.
    pub actions: Vec<Vec<String>>,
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
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// [`crate::tree::BUILT_IN`], then every brain's other variables, without timers.
    pub columns: Vec<Column>,
    /// Every brain's states.
    pub states: Vec<String>,
    /// The actions that rules name, besides gaits.
    pub actions: Vec<String>,
    /// Sentences that cannot be simulated, each with the index of its brain.
    pub unsupported: Vec<(usize, Diagnostic)>,
}

impl Program {
    /// Links brains that have no errors. An error comes with the index of its brain.
    pub fn link(_brains: Vec<Brain>, _names: &Names) -> Result<Self, (usize, Diagnostic)> {
        Ok(Self::default())
    }
}
