//! The settings of forces.

use glam::DVec3;

use super::Key;
use super::Unit::{Angle, Length, Time};
use super::declaration::{choices, section};
use crate::ForceKind;

choices!(ForceKind { Blast = "blast" 0, Wind = "wind" 1, });

section! {
    /// A push on rag-dolls and free shapes, which knocks over agents who have `ragdoll`. Forces add.
    ForceSettings "[[force]]" {
        /// With none, it is named by its place in the shot, from `force1`.
        name: Option<String>, "nam";
        /// A blast pushes away from its centre, and a wind the way that it faces.
        kind: ForceKind = ForceKind::Blast, "knd";
        /// How hard it pushes, where 1 is as hard as gravity. A negative one pulls.
        strength: f64 = 5.0, "str".range(-1000.0, 1000.0).keyable();
        /// The frame at which it starts, to last for its `duration`. With none, it lasts all through.
        start: Option<f64>, "sta";
        /// How long it lasts from its `start`.
        duration: f64 = 0.1, "dur".unit(Time).range(0.001, 1e6);
        /// How far it reaches from its centre. With 0, everywhere.
        radius: f64 = 0.0, "rad".unit(Length).range(0.0, 1e4).keyable();
        /// The outer share of its radius over which it fades to nothing.
        falloff: f64 = 1.0, "fal".range(0.0, 1.0).keyable();
        /// Its centre.
        at: DVec3 = DVec3::ZERO, "pos".unit(Length).keyable();
        /// Its turns about the shot's X, then Y, then Z. With none a wind blows to +Z (-Y if Z is up).
        rotate: [f64; 3] = [0.0; 3], "rot".unit(Angle).keyable();
        /// Keys such as `{ frame = 1, strength = 0 }`, with any settings that can be keyed.
        keys: Vec<Key>, "kys";
    }
}
