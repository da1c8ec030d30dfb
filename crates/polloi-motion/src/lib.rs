//! Skeletons, clips, gait, posing and key reduction.
//!
//! Metres, seconds and radians. Y is up, a character faces +Z with its left at +X, and a positive
//! turn is to the left. A plane vector's `y` is Z. Where there are two of a thing, left is first.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod action;
mod attachments;
pub mod capture;
mod changes;
mod character;
mod clip;
mod curve;
pub mod database;
mod editing;
mod flight;
mod foot;
mod footwork;
mod gait;
pub mod keys;
mod landings;
mod legged;
mod legs;
mod library;
mod limp;
pub mod mannequin;
pub mod model;
mod moment;
mod motion;
mod physique;
mod pose;
mod puppet;
pub mod rigging;
mod sample;
mod scale;
mod stairs;
mod striding;
#[cfg(test)]
mod tests;
pub mod udim;
mod walls;
mod wardrobe;

pub use action::{
    Act, ActionClip, ActionId, ActionKey, Cover, FASTEST_PLAYBACK, Play, Playing, Progress, WindUp,
};
pub use attachments::{Attachments, Chain, MOST_PROPS, Prop};
pub use character::{Character, Joint, Leg, Placed, Rig, Skeleton};
pub use clip::{Action, Clip, FootTrack, SwingKey};
pub use editing::{Carry, Walker};
pub use flight::{Stroke, Tilt};
pub use gait::{Outset, Stride, Treads, facing, follow_roots, follow_roots_on, to_world};
pub use library::{Ladder, Library};
pub use limp::{Sway, Tumble, Tumbling};
pub use motion::Motion;
pub use physique::{Follower, GetUp, Limits, Part, Physique, Solid};
pub use pose::{Glance, Pose, Root, Walk};
pub use puppet::{OwnTrack, Puppet};
pub use sample::{Footprint, METRE, Sample, State, Track};
pub use walls::{Nearby, Walls};
pub use wardrobe::{
    Alternative, Body, Choice, Look, Material, Piece, SIZES, Vertex, Wardrobe, linear, srgb,
};
