//! Maya in Rust: the node and command tables, and all that the plug-in decides.
//!
//! A scene is read through [`scene::Scene`] and changed through [`edit::Edit`]. Each has two
//! implementations: live Maya, in `polloi-bridge`, and Maya ASCII, in [`ascii`] and [`script`].
//! Node and attribute names follow scenes that Maya saved, and Autodesk's published reference.
//! None of this has been run in Maya.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

pub mod ascii;
pub mod attribute;
pub mod bake;
mod character;
pub mod commands;
pub mod drawing;
pub mod edit;
mod farm;
pub mod generate;
mod identities;
mod import;
pub mod layers;
mod making;
mod node;
pub mod nodes;
mod numbering;
mod plugin;
pub mod scene;
pub mod script;
mod shot;
mod solver;
mod takes;
mod variables;
pub mod viewport;
mod views;

pub use bake::{Band, Report, export};
pub use farm::{read_camera, read_shot, read_shots};
pub use import::scene_of;
pub use plugin::Plugin;
pub use shot::file::rename_files;

/// Maya's lengths in one metre.
const CENTIMETRES: f64 = 100.0;
/// Millimetres in the unit of Maya's film backs.
const INCH: f64 = 25.4;
