//! What every long task needs: errors that name their cause, progress, a pool of threads, and
//! output that appears whole or not at all.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod error;
mod job;
mod lock;
mod output;
mod pool;

pub use error::{Error, Place, Result, nearest, one_of};
pub use job::{Job, Observer, Silent};
pub use lock::{Claim, hold, is_at};
pub use output::{Output, create_parent};
pub use pool::Pool;
