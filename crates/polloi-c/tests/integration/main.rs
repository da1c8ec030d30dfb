//! The C interface, as C programs use it.

mod generated;
#[cfg(unix)]
mod programs;
