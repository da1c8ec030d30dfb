//! What is known of an agent at one step. It is all whole numbers, so the simulation and the cache
//! hold exactly the same thing.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, IVec3};

use crate::{Act, Tilt, Tumble};

/// Units of position in a metre.
pub const METRE: f32 = 10_000.0;
/// Units of heading in a turn.
pub(crate) const TURN: i32 = 1 << 16;
/// Units of heading in a radian.
pub(crate) const RADIAN: f32 = TURN as f32 / TAU;
/// Units of phase in a cycle of two steps.
pub(crate) const CYCLE: i32 = 1 << 14;
/// Units from one rung of a ladder to the next.
pub(crate) const RUNG: i32 = 1 << 9;

/// One agent at one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    /// The ground under the agent, or the middle of one who flies or swims, from the shot's origin.
    pub root: IVec3,
    /// Counts on past a whole turn.
    pub heading: i32,
    /// Counts on past a whole cycle. Every clip of a blend plays at this phase.
    pub phase: i32,
    /// The place on the agent's [`crate::Ladder`]: which two clips blend, and their weight.
    pub rung: i32,
    /// The number of a [`State`].
    pub state: i32,
    /// Where each foot last landed. A legged animal packs one foot into each of the six numbers.
    pub feet: [Footprint; 2],
}

/// The ground under a flat foot's ankle, in the units of a [`Sample`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Footprint {
    /// X and Z.
    pub at: IVec2,
    /// The way that the toes point.
    pub heading: i32,
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Not in the shot.
    Absent,
    /// Standing, or shuffling on the spot.
    Idle,
    /// Walking.
    Walk,
    /// Running.
    Run,
}

impl State {
    /// The word for it in tables.
    pub fn name(self) -> &'static str {
        ["absent", "idle", "walk", "run"][self as usize]
    }
}

impl Sample {
    /// What the agent is doing.
    #[inline]
    pub fn state(&self) -> State {
        match self.state {
            0 => State::Absent,
            2 => State::Walk,
            3 => State::Run,
            _ => State::Idle,
        }
    }

    /// How far it is through a cycle of two steps, from 0 up to 1.
    pub fn part_of_cycle(&self) -> f32 {
        (self.phase & (CYCLE - 1)) as f32 / CYCLE as f32
    }

    /// What would have come before this sample, had the agent always moved as it does to `next`.
    pub fn before(&self, next: &Self) -> Self {
        Self {
            root: self.root - (next.root - self.root),
            heading: self.heading - (next.heading - self.heading),
            phase: self.phase - (next.phase - self.phase),
            ..*self
        }
    }
}

/// One agent's samples, from a running simulation or a cache.
pub trait Track {
    /// The sample at a step. Posing asks for the steps on either side of its time, and one before.
    fn sample(&self, step: usize) -> Sample;

    /// What plays over the gait at a step. Posing asks for the same steps as it does samples.
    #[inline]
    fn act(&self, _step: usize) -> Act {
        Act::default()
    }

    /// How it leans at a step, if it flies or swims. Posing asks for the same steps again.
    #[inline]
    fn tilt(&self, _step: usize) -> Tilt {
        Tilt::default()
    }

    /// Its rag-doll and its dropped props, where physics moved them in the step that led to this
    /// one. Posing asks only for the step after its time.
    #[inline]
    fn tumbles(&self, _step: usize) -> &[Tumble] {
        &[]
    }
}

impl Track for [Sample] {
    fn sample(&self, step: usize) -> Sample {
        self[step]
    }
}

impl Track for [(Sample, Act)] {
    fn sample(&self, step: usize) -> Sample {
        self[step].0
    }

    fn act(&self, step: usize) -> Act {
        self[step].1
    }
}

/// The nearest whole number. `round` is a library call on the baseline instruction set.
#[inline]
pub(crate) fn whole(value: f32) -> i32 {
    (value + 0.5_f32.copysign(value)) as i32
}

/// [`whole`] for what is within eight million of zero, in operations that the compiler vectorises.
#[inline(always)]
pub(crate) fn whole_small(value: f32) -> i32 {
    // A float of this size has no fraction, and the whole number is its low bits.
    const SHIFT: f32 = (1 << 23) as f32;
    let size = crate::curve::lesser(value.abs() + 0.5, SHIFT - 1.0);
    let rounded = size + SHIFT;
    let whole = (rounded.to_bits() - SHIFT.to_bits()) as i32 - i32::from(rounded - SHIFT > size);
    if value < 0.0 { -whole } else { whole }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_roundings_agree_at_halves_and_beside_them() {
        for half in (0..8_000_000).step_by(997).chain(0..9).map(|own| own as f32 + 0.5) {
            for value in [half.next_down(), half, half.next_up(), half - 0.5] {
                assert_eq!([value, -value].map(whole_small), [value, -value].map(whole));
            }
        }
    }
}
