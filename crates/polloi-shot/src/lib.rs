//! The Shot: plain data that holds everything a simulation needs, and the settings it is made from.
//!
//! A source such as a TOML file gives a tree of [`settings::Value`]s. The declarations in
//! [`settings`] check and convert them, and [`resolve`] places the agents and gives a [`Shot`].
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod amendment;
mod barriers;
mod behaviour;
mod camera;
mod cast;
mod dynamics;
mod field;
mod flock;
mod identity;
mod keeping;
mod keyed;
mod looks;
mod manner;
mod navigation;
mod parties;
mod perceived;
mod program;
mod random;
mod resolve;
mod script;
pub mod settings;
mod shape;
mod shot;
mod sketch;
mod space;
mod traffic;

pub use amendment::{Amendment, Mould, is_in_the_world};
pub use barriers::{Fixtures, treads_met};
pub use behaviour::{Behaviour, BrainText, Role};
pub use camera::{Camera, FILM_WIDTH, View};
pub use cast::{Aspect, Part, Retouch};
pub use dynamics::{Dynamics, Force, ForceKind, FreeShape, GRAVITY, Push, Toughness};
pub use field::{Course, Current, Currents, VectorField};
pub use flock::{Enclosure, FISH, Flocking};
pub use identity::master_cycle;
pub use keeping::{Partial, Replay};
pub use keyed::Keyed;
pub use manner::{Manner, STRONGEST_PROXY};
pub use navigation::{Navigation, Preferences, Region, Side};
pub use parties::{LARGEST_GROUP, Parties, Troop};
pub use perceived::{Attribute, Bound, Label, Labels, Profile, Transform, Way};
pub use random::{Purpose, Random};
pub use resolve::{
    Approved, Assets, CastTable, Faces, Occupancy, Picture, Row, Stage, Table, WORLD_RADIUS,
    built_in_mannequin, resolve, resolve_camera, resolve_ground, resolve_timing,
};
pub use script::Script;
pub use shape::{Form, RotateOrder, Shape, ShapePose};
pub use shot::{Agent, AgentType, Goal, Placement, Shot, Spot, Timing};
pub use space::{Space, Units, Up};
pub use traffic::{Choice, Choose, Emitter, Exit, Traffic};
