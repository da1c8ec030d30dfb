//! The things in the set that only rules perceive, and what rules find things by.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{Keyed, RotateOrder};

/// What rules find a thing by, besides its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// No other of its kind has it.
    pub number: i32,
    /// Words that it shares with others of its kind.
    pub tags: Vec<String>,
}

/// The labels of spots and shapes. One that has none here is numbered by its index, with no tags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    /// In the order of [`crate::Shot::spots`].
    pub spots: Vec<Label>,
    /// In the order of [`crate::Shot::shapes`].
    pub shapes: Vec<Label>,
}

/// How a thing is scaled, then turned, then moved, over the shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// Where its own origin is.
    pub at: Keyed<DVec3>,
    /// Its turns about X, Y and Z.
    pub rotate: Keyed<DVec3>,
    /// The order in which it makes those turns.
    pub order: RotateOrder,
    /// Multiplies its size along its own axes.
    pub scale: Keyed<DVec3>,
}

/// A box that rules ask about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    /// Its name.
    pub name: String,
    /// Its number and tags.
    pub label: Label,
    /// Its full size, before it is scaled.
    pub size: Keyed<DVec3>,
    /// Places its centre.
    pub transform: Transform,
}

/// A road or a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Way {
    /// Its name.
    pub name: String,
    /// Its number and tags.
    pub label: Label,
    /// The points that its middle runs smoothly through, in its own space. Every key has the same
    /// number, and at least two.
    pub curve: Keyed<Vec<DVec3>>,
    /// From one edge to the other.
    pub width: Keyed<f64>,
    /// Multiply `width`, spread evenly along it. Every key has the same number, and at least one.
    pub widths: Keyed<Vec<f64>>,
    /// The share of its width that is edge region.
    pub flow_edge: Keyed<f64>,
    /// How far its flow turns inwards at the very edge.
    pub flow_orientation: Keyed<f64>,
    /// Places its curve.
    pub transform: Transform,
}

/// A keyed number that rules read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// As it was written.
    pub value: Keyed<f64>,
}
