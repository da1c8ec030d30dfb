//! The cache: one file that holds a shot and every step of its simulation.
//! `docs/cache-format.md` gives the bytes.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod approved;
mod block;
mod cache;
mod channel;
mod checkpoint;
mod chunk;
mod column;
mod conduct;
mod cursor;
mod destination;
mod format;
mod hits;
mod log;
mod packing;
mod reader;
mod scripted;
mod source;
mod stretch;
mod tilts;
mod tumbles;
mod unfinished;
mod writer;

pub use approved::{approved, replay_from};
pub use cache::Cache;
pub use channel::BLOCK;
pub use conduct::Step;
pub use cursor::{Cursor, Detail, Lane};
pub use format::{VERSION, is_cache, state_hash};
pub use hits::{Contact, Hit, Striker};
pub use log::{Change, Changes, Setting};
pub use scripted::{shot_from_bytes, shot_to_bytes};
pub use stretch::{Stretch, Values};
pub use unfinished::{Resumed, discard_unfinished};
pub use writer::Writer;
