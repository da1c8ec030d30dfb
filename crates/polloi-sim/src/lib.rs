//! The simulation step.
//!
//! Each stage reads the old state and writes only its own agent's new state, so neither the order
//! of agents nor the number of threads can matter. Stages run on the current thread pool.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod behaviour;
mod composite;
mod dynamics;
mod errand;
mod explain;
mod flock;
mod itineraries;
mod models;
mod navigation;
mod parties;
mod perception;
mod recording;
mod replay;
mod run;
mod shapes;
mod simulation;
mod stepping;
mod surroundings;
mod traffic;

pub use explain::{Explanation, explain};
pub use itineraries::{Itineraries, Kind};
pub use navigation::{Itinerary, MapOverTime, Trip, Way, ways};
pub use perception::Perception;
pub use run::{Options, check_unscripted, simulate};
pub use simulation::Simulation;
pub use stepping::{JointPose, NewAgent, Quantity, Resumption, Stepper};
