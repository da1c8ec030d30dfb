//! Particles go where they are carried, and avoid nothing. Only contact stops them.

use glam::Vec2;

use super::{Around, Model, eased};
use crate::Walker;

/// Seconds over which drag brings a particle to the speed of what carries it.
const DRAG: f32 = 0.4;

/// The model. What carries a particle is already in the velocity that it wants.
pub struct Particles;

impl Model for Particles {
    fn propose(&self, own: &Walker, around: &Around) -> Vec2 {
        eased(own, DRAG, around.step)
    }

    fn gives_way(&self) -> bool {
        false
    }
}
