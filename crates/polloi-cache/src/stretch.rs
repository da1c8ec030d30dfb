//! What is read of some agents over a run of steps.

use std::ops::Range;

use polloi_motion::{Act, Sample, State, Tilt, Track, Tumble};

/// One agent's samples over a run of steps.
#[derive(Clone, Default)]
pub struct Stretch {
    /// The step of the first of each list.
    pub first_step: usize,
    /// One for each step.
    pub samples: Vec<Sample>,
    /// Empty in a shot with no behaviour.
    pub acts: Vec<Act>,
    /// Empty in a shot with no flocks.
    pub tilts: Vec<Tilt>,
    /// It may end at the last step that has any.
    pub tumbles: Vec<Vec<Tumble>>,
}

impl Stretch {
    /// A copy of steps that it has.
    pub fn part(&self, steps: Range<usize>) -> Self {
        fn within<T: Clone>(all: &[T], places: &Range<usize>) -> Vec<T> {
            all[places.start.min(all.len())..places.end.min(all.len())].to_vec()
        }
        let places = steps.start - self.first_step..steps.end - self.first_step;
        Self {
            first_step: steps.start,
            samples: within(&self.samples, &places),
            acts: within(&self.acts, &places),
            tilts: within(&self.tilts, &places),
            tumbles: within(&self.tumbles, &places),
        }
    }

    /// Keeps those of a step's tumbles that are its agent's.
    pub(crate) fn keep_tumbles(&mut self, step: usize, all: &[Tumble], agent: usize) {
        if let own @ [_, ..] = Tumble::owned_by(all, agent) {
            self.tumbles.resize(step - self.first_step, Vec::new());
            self.tumbles.push(own.to_vec());
        }
    }

    /// Whether physics moves its agent or a prop at any step.
    pub fn has_tumbles(&self) -> bool {
        self.tumbles.iter().any(|own| !own.is_empty())
    }

    /// The step at which its agent is first in the shot and that at which it has left, or else the
    /// last. Outside those a cache need not hold where it is. The last step alone does not count,
    /// as nothing is posed there.
    pub fn presence(&self) -> Option<[usize; 2]> {
        let is_present = |sample: &Sample| sample.state() != State::Absent;
        let posed = self.samples.split_last()?.1;
        let (first, last) =
            (posed.iter().position(is_present)?, posed.iter().rposition(is_present)?);
        Some([first, last + 1].map(|at| self.first_step + at))
    }
}

impl Track for Stretch {
    fn sample(&self, step: usize) -> Sample {
        self.samples[step - self.first_step]
    }

    fn act(&self, step: usize) -> Act {
        self.acts.get(step - self.first_step).copied().unwrap_or_default()
    }

    fn tilt(&self, step: usize) -> Tilt {
        self.tilts.get(step - self.first_step).copied().unwrap_or_default()
    }

    fn tumbles(&self, step: usize) -> &[Tumble] {
        self.tumbles.get(step - self.first_step).map_or(&[], Vec::as_slice)
    }
}

/// One value for each of some agents at each of a run of steps.
pub struct Values<T> {
    pub(crate) steps: Range<usize>,
    /// One agent after another.
    pub(crate) values: Vec<T>,
}

impl<T: Copy> Values<T> {
    /// From values at `steps` for one agent after another.
    pub fn new(steps: Range<usize>, values: Vec<T>) -> Self {
        Self { steps, values }
    }

    /// The value at a step, of the agent at this place among those who were read.
    pub fn at(&self, place: usize, step: usize) -> T {
        self.values[place * self.steps.len() + step - self.steps.start]
    }
}
