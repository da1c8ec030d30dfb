//! What is read of some agents over a run of steps.

use std::ops::Range;

use polloi_motion::{Act, Sample, Track};

/// One agent's samples over a run of steps.
pub struct Stretch {
    pub(crate) first_step: usize,
    pub(crate) samples: Vec<Sample>,
    /// Empty in a shot with no behaviour.
    pub(crate) acts: Vec<Act>,
}

impl Track for Stretch {
    fn sample(&self, step: usize) -> Sample {
        self.samples[step - self.first_step]
    }

    fn act(&self, step: usize) -> Act {
        self.acts.get(step - self.first_step).copied().unwrap_or_default()
    }
}

/// One value for each of some agents at each of a run of steps.
pub struct Values<T> {
    pub(crate) steps: Range<usize>,
    /// One agent after another.
    pub(crate) values: Vec<T>,
}

impl<T: Copy> Values<T> {
    /// The value at a step, of the agent at this place among those who were read.
    pub fn at(&self, place: usize, step: usize) -> T {
        self.values[place * self.steps.len() + step - self.steps.start]
    }
}
