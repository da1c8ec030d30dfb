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
mod presets;
mod preview;
mod scene_brains;
mod scenes;
mod shapes;
mod shots;
mod stage;
mod steering_rules;
mod thesis;
mod threads;
mod trial;
mod viewport;
