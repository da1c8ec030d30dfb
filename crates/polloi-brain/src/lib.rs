//! The rule language. [`parse`] reads and checks one brain, [`Program::link`] joins a shot's brains
//! to the things that they name, and the evaluator runs them over batches of agents.
//!
//! Rules compute in the shot's units, degrees and seconds. What goes in and comes out of them is in
//! metres and radians, with Y up; a plane vector's `y` is the world's Z.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod evaluate;
mod intent;
mod language;
mod link;
mod preset;
mod program;
mod trace;
pub mod tree;
mod walk;
mod world;

pub use evaluate::{Call, Minds};
pub use intent::{Blow, Destination, Gait, Intent, Look, Proxies, turned};
pub use language::{Diagnostic, Parsed, Part, SENTENCES, Sentence, Severity, parse};
pub use preset::{PRESETS, Preset, preset};
pub use program::{Bone, Column, Function, Labels, Names, Program, Request};
pub use trace::{Outcome, Sensed, Trace, Verdict};
pub use walk::Node;
pub use world::{Body, Cast, Collider, Collision, EYES, Goal, Moment, NOBODY, Set, Sighting};
