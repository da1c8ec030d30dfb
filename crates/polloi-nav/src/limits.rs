//! What a walker can climb and pass under.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// What a step or a ceiling may be beyond its limit by rounding, in metres.
pub(crate) const SLACK: f32 = 1e-3;

/// What decides which parts of a set are walkable.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// The rise over the run of the steepest ground. Anything steeper is a wall.
    pub slope: f32,
    /// The highest step that a walker takes in its stride, in metres.
    pub step: f32,
    /// The least height that a walker passes under, in metres.
    pub headroom: f32,
}

impl Default for Limits {
    /// A slope of 60°.
    fn default() -> Self {
        Self { slope: 1.732_051, step: 0.35, headroom: 1.7 }
    }
}

impl Limits {
    pub(crate) fn is_steep(&self, &[a, b, c]: &[Vec3; 3]) -> bool {
        let normal = (b - a).cross(c - a);
        normal.xz().length() > self.slope * normal.y.abs()
    }
}
