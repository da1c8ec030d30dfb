//! The settings of vector fields.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Key;
use super::Unit::{Angle, Length, Speed};
use super::declaration::{choices, section};

/// Which way a field carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldKind {
    /// The same way everywhere.
    Wind,
    /// Round an axis.
    Vortex,
    /// Towards a point.
    Attractor,
    /// Along a curve.
    Curve,
}

choices!(FieldKind { Wind = "wind" 0, Vortex = "vortex" 1, Attractor = "attractor" 2, Curve = "curve" 3, });

section! {
    /// A velocity that fills space, and carries agents whose `movement` is `particles`. Fields add.
    FieldSettings "[[field]]" {
        /// With none, it is named by its place in the shot, from `field1`.
        name: Option<String>, "nam";
        /// Wind blows the way that it faces, a vortex turns to the left about its upright axis, an
        /// attractor draws to its centre, and a curve carries along itself.
        kind: FieldKind = FieldKind::Wind, "knd";
        /// The speed at which it carries. A negative one carries the other way.
        strength: f64 = 1.5, "str".unit(Speed).range(-50.0, 50.0).keyable();
        /// How far it reaches from its centre, its axis or its curve. With 0, everywhere.
        radius: f64 = 0.0, "rad".unit(Length).range(0.0, 1e4).keyable();
        /// The outer share of its radius over which it fades to nothing.
        falloff: f64 = 0.5, "fal".range(0.0, 1.0).keyable();
        /// The share of its strength that draws towards a vortex's axis or towards a curve.
        pull: f64 = 0.25, "pul".range(-2.0, 2.0).keyable();
        /// Points that a curve runs smoothly through. It is closed if it ends where it starts.
        curve: Vec<DVec3>, "crv".unit(Length).keyable();
        /// Its centre, or what moves a curve after it is scaled and turned.
        at: DVec3 = DVec3::ZERO, "pos".unit(Length).keyable();
        /// Its turns about the shot's X, then Y, then Z. With none it faces +Z (-Y if Z is up).
        rotate: [f64; 3] = [0.0; 3], "rot".unit(Angle).keyable();
        /// Multiplies a curve's points along X, Y and Z.
        scale: [f64; 3] = [1.0; 3], "scl".range(-1e6, 1e6).keyable();
        /// Keys such as `{ frame = 1, strength = 0 }`, with any settings that can be keyed.
        keys: Vec<Key>, "kys";
    }
}
