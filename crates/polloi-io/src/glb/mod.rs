//! Writes binary glTF 2.0, in metres with Y up.

mod crowd;
mod document;
mod meshes;
mod model;

pub use crowd::export;
pub use model::write_model;
