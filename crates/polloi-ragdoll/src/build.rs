//! What a body is made of.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Solid;

/// The range of a joint. With the parent turned by `p` and the part by `q`, the joint's turn is
/// `(p * frames[0]).inverse() * q * frames[1]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// The joint's axes in the parent's space and in the part's own, which should meet near the
    /// middle of the range.
    pub frames: [Quat; 2],
    /// The least and greatest turn about X, Y and Z, in radians. Zeros lock an axis.
    pub ranges: [[f32; 2]; 3],
}

/// A rigid piece of a body. Its origin is its joint, which stays where the body's first pose has it
/// in the parent's space.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// An earlier part. Only the first has none.
    pub parent: Option<usize>,
    /// In its own space.
    pub solid: Solid,
    /// Kilograms.
    pub mass: f32,
    /// Those of the first part mean nothing.
    pub limits: Limits,
}

/// A rag-doll, or with one part a free body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Build {
    /// At least one.
    pub parts: Vec<Part>,
    /// The share of its speed that it keeps in a bounce.
    pub bounce: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// Whether it swims: it then has no weight, is turned by nothing, and never sleeps.
    pub floats: bool,
}

impl Build {
    /// A rag-doll in clothes.
    pub fn doll(parts: Vec<Part>) -> Self {
        Self { parts, bounce: 0.0, friction: 0.7, floats: false }
    }

    /// One rigid piece.
    pub fn free(solid: Solid, mass: f32, bounce: f32, friction: f32) -> Self {
        let part = Part { parent: None, solid, mass, limits: Limits::default() };
        Self { parts: vec![part], bounce, friction, floats: false }
    }

    /// Larger by a factor, and as dense.
    pub fn scaled(&self, size: f32) -> Self {
        let parts = self.parts.iter().map(|part| Part {
            solid: part.solid.scaled(Vec3::splat(size)).unwrap_or_else(|| Solid::sphere(0.0)),
            mass: part.mass * size * size * size,
            ..*part
        });
        Self { parts: parts.collect(), ..*self }
    }

    /// Kilograms.
    pub fn mass(&self) -> f32 {
        self.parts.iter().map(|part| part.mass).sum()
    }

    pub(crate) fn is_doll(&self) -> bool {
        self.parts.len() > 1
    }
}
