//! Falls.
