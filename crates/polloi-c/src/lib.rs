//! The C interface of Polloi: see `docs/c.md`.
//!
//! `include/polloi.h` is made from this crate's public constants, types and functions, with their
//! comments, by `cargo xtask generate`.

#![expect(unsafe_code, reason = "a language bridge")]

mod agent;
mod crowd;
mod handles;
mod outcome;
mod pointers;
mod simulation;
