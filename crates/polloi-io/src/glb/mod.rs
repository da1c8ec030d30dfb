//! Writes binary glTF 2.0, in metres with Y up.

mod document;
mod meshes;
mod model;

pub use model::write_model;
