//! Finds what a supervisor would in a crowd, and ranks it by its size on screen. `docs/check.md`
//! defines each measure, and what it allows for.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod anatomy;
mod company;
mod fault;
mod figure;
mod ledger;
mod screen;
mod solids;
mod sweep;
mod waiting;
mod watch;

pub use fault::{Fault, Findings, Kind, Tally};
pub use polloi_shot::settings::LimitSettings;
pub use sweep::{Check, MOST_FAULTS, check};
