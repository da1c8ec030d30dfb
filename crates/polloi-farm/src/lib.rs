//! A shot as an Open Job Description job: a template, and the [`Order`] that its tasks read.
//!
//! The template's strings are format strings, with no way to escape a brace. So all that a user
//! wrote is in the order, and a task is told only which part of that to do.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod options;
mod order;
mod template;
mod wedge;

pub use options::{FarmOptions, Quality};
pub use order::{Order, Reader};
pub use template::Step;
pub use wedge::Wedge;
