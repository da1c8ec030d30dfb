//! Rag-dolls, free bodies and kinematic shapes, on rapier.
//!
//! A [`World`] holds only plain data: each [`Body`]'s pose and velocities. At each step the waking
//! bodies are sorted into islands that cannot reach each other, and each island is solved in a rapier
//! scene of its own, made for that step. So islands run in parallel and give the same bits in any
//! order, a sleeper costs a test of its bounds, and a saved world has no solver's memory to lose.
//!
//! Lengths are metres and Y is up.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod body;
mod build;
mod contacts;
mod islands;
mod joints;
mod mend;
mod mover;
mod scene;
mod scenery;
mod solid;
#[cfg(test)]
mod tests;
mod world;

pub use body::{Body, Fault, Muscles, Velocity};
pub use build::{Build, Limits, Part};
pub use mover::{Id, Mover, Strike};
pub use scenery::Scenery;
pub use solid::{Bounds, Gap, Place, Solid};
pub use world::{Events, World};

/// Downwards, in metres a second each second.
pub const GRAVITY: f32 = 9.81;
/// A free body of more kilograms than this is neither stopped nor kicked by an agent who stands.
pub const HEAVY: f32 = 100.0;
/// No part of a rag-doll moves faster, in metres a second. A faster shape overtakes whom it throws.
pub const TOP_SPEED: f32 = 20.0;
