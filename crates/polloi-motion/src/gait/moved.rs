//! An agent between the steps of a running simulation.

use glam::{IVec3, Vec3Swizzles};

use crate::sample::{CYCLE, METRE, RADIAN, whole};
use crate::{Ladder, Motion, Sample};

impl Ladder {
    /// Puts an agent elsewhere in the same stride. False for an animal whose feet are planted, which
    /// must start again.
    #[inline]
    pub fn shift(&self, sample: &mut Sample, root: IVec3) -> bool {
        if self.legged.is_none() {
            let offset = (root - sample.root).xz();
            sample.feet.iter_mut().for_each(|foot| foot.at = foot.at.wrapping_add(offset));
            sample.root = root;
        }
        self.legged.is_none()
    }
}

impl Motion {
    /// Where a sample would be after so many more seconds of this, with its feet where they are.
    pub fn onwards(&self, sample: &Sample, seconds: f32) -> Sample {
        let seconds = seconds * self.scale.clock;
        let travel = self.velocity * (self.scale.length * METRE * seconds);
        Sample {
            root: sample.root + IVec3::new(whole(travel.x), 0, whole(travel.y)),
            heading: sample.heading + whole(self.turn_rate * RADIAN * seconds),
            phase: sample.phase + whole(self.cadence * CYCLE as f32 * seconds),
            ..*sample
        }
    }
}
