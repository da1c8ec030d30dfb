//! Group motion editing, after Kwon, Lee, Lee and Takahashi (SIGGRAPH 2008): a group's courses are
//! bent to meet pins, or joined to another group's, and then parted from whatever they run into.
//!
//! Metres, seconds and radians. Y is up, a plane vector's `y` is Z, and a positive turn is to the
//! left. Where a plane vector is a complex number, `rotate` multiplies by it.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod bend;
mod boxes;
mod course;
mod detour;
mod graph;
mod join;
mod least_squares;
mod matching;
mod pace;
mod part;
mod planes;
mod push;
#[cfg(test)]
mod tests;
mod walls;

pub use bend::{Bend, Bent, Pin};
pub use boxes::Bystanders;
pub use course::{Course, Flaw, Trouble};
pub use join::{Moving, join, line_up};
pub use matching::match_up;
pub use pace::{paces, turns};
pub use part::Parting;
pub use walls::Terrain;
