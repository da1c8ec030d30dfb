//! Drives the `polloi` command and library as users do.

mod cache;
mod commands;
mod conduct;
mod explain;
mod generated;
mod input;
mod language;
mod mel;
mod motion;
mod movement;
mod outputs;
mod overrides;
mod perception;
mod placements;
mod preview;
mod scene_brains;
mod scenes;
mod shapes;
mod shots;
mod stage;
mod threads;
mod viewport;
