//! How an agent's size changes its gait.

use bytemuck::{Pod, Zeroable};

use crate::{Ladder, Library};

/// From the performer's lengths and times to an agent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scale {
    /// The world's metres in one of the performer's.
    pub length: f32,
    /// The gait's seconds in one of the world's.
    pub clock: f32,
}

impl Scale {
    pub const ONE: Self = Self { length: 1.0, clock: 1.0 };
}

impl Ladder {
    /// Legs swing as pendulums do, so bodies of any size move alike at equal Froude numbers
    /// (Alexander, 1976).
    #[inline]
    pub(crate) fn scale(&self, size: f32) -> Scale {
        let length = size * self.stature;
        Scale { length, clock: 1.0 / length.sqrt() }
    }

    /// A rig's clips have the timing that it plays them at, and its gait goes by a scaled clock.
    pub(crate) fn at_stature(mut self, stature: f32) -> Self {
        for (_, tread) in &mut self.rungs[1..] {
            tread.speed *= stature.sqrt();
            tread.cadence *= stature.sqrt();
        }
        Self { stature, ..self }
    }
}

impl Library {
    /// What the lengths of actions are multiplied by, for an agent of a size.
    #[inline]
    pub fn scale(&self, size: f32) -> f32 {
        size * self.character().stature()
    }
}
