//! Rag-dolls, free bodies and kinematic shapes, on rapier.
//!
//! Internal to Polloi. Programs use the `polloi` crate.
