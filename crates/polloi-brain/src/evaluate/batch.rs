//! A batch of agents, and all that its rules can read.

use std::cell::Cell;

use glam::Vec2;

use super::Memories;
use super::nearby::Nearby;
use crate::program::Linked;
use crate::tree::Person;
use crate::{Body, Cast, Moment, NOBODY, Program};

/// Agents, or pairs of agents, in a batch.
pub(super) const LANES: usize = 64;

/// Something for each lane. A number that does not exist is NaN.
pub(super) type Lanes<T = f32> = [T; LANES];

/// Agents, each with the one that it calls `them`.
#[derive(Clone)]
pub(super) struct Pairs {
    pub count: usize,
    pub own: Lanes<u32>,
    pub them: Lanes<u32>,
    /// The lane of each in the batch that these were picked from.
    pub from: Lanes<u8>,
}

impl Pairs {
    pub const EMPTY: Self =
        Self { count: 0, own: [0; LANES], them: [NOBODY; LANES], from: [0; LANES] };

    /// Adds a pair if `wanted`, with no branch. There must be room for it either way.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, own: u32, them: u32, from: usize) {
        let lane = self.count % LANES;
        (self.own[lane], self.them[lane], self.from[lane]) = (own, them, from as u8);
        self.count += usize::from(wanted);
    }

    /// Those with some truth, each with whoever was found for it, or else the `them` that it had.
    #[inline(always)]
    pub fn with_truth(&self, truth: &Lanes, found: &Lanes<u32>) -> Self {
        // The count is kept apart from the pairs, so that it stays in a register.
        let (mut picked, mut count) = (Self::EMPTY, 0);
        for lane in self.lanes() {
            let (at, them) =
                (count % LANES, if found[lane] == NOBODY { self.them[lane] } else { found[lane] });
            (picked.own[at], picked.them[at], picked.from[at]) = (self.own[lane], them, lane as u8);
            count += usize::from(truth[lane] > 0.0);
        }
        picked.count = count;
        picked
    }

    /// Whether any has some truth.
    #[inline(always)]
    pub fn has_truth(&self, truth: &Lanes) -> bool {
        truth[self.lanes()].iter().fold(false, |any, &own| any | (own > 0.0))
    }

    #[inline(always)]
    pub fn lanes(&self) -> std::ops::Range<usize> {
        0..self.count.min(LANES)
    }

    #[inline(always)]
    pub fn source(&self, lane: usize) -> usize {
        usize::from(self.from[lane]) % LANES
    }

    /// Something for each pair, and 0 in the lanes after them.
    #[inline(always)]
    pub fn map(&self, mut each: impl FnMut(usize) -> f32) -> Lanes {
        let mut numbers = [0.0; LANES];
        self.lanes().for_each(|lane| numbers[lane] = each(lane));
        numbers
    }
}

/// What one task's rules read.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub program: &'a Program,
    /// That of the batch in hand.
    pub brain: &'a Linked,
    pub casts: &'a [Cast],
    pub moment: &'a Moment<'a>,
    pub bodies: &'a [Body],
    pub nearby: &'a Nearby,
    /// Everybody's, at the start of the step.
    pub memories: &'a Memories,
    /// The task's first agent, and the rows and states of its agents as they change.
    pub first: usize,
    pub rows: &'a [Cell<f32>],
    pub states: &'a [Cell<u32>],
}

impl<'a> View<'a> {
    pub fn new(
        program: &'a Program,
        casts: &'a [Cast],
        moment: &'a Moment<'a>,
        nearby: &'a Nearby,
        memories: &'a Memories,
        first: usize,
        (rows, states): (&'a [Cell<f32>], &'a [Cell<u32>]),
    ) -> Self {
        static NONE: Linked = Linked::NONE;
        let bodies = moment.bodies;
        Self { program, brain: &NONE, casts, moment, bodies, nearby, memories, first, rows, states }
    }

    #[inline(always)]
    pub fn body(&self, pairs: &Pairs, lane: usize) -> &'a Body {
        &self.bodies[pairs.own[lane] as usize]
    }

    /// One number of the memory of one of the task's agents.
    #[inline(always)]
    pub fn cell(&self, agent: u32, column: usize) -> &'a Cell<f32> {
        &self.rows[(agent as usize - self.first) * self.program.width + column]
    }

    /// The agent that a person is, if it is in the shot.
    #[inline(always)]
    pub fn who(&self, person: Person, pairs: &Pairs, lane: usize) -> Option<(usize, &'a Body)> {
        let agent = match person {
            Person::Me => pairs.own[lane],
            Person::Them => pairs.them[lane],
            Person::Master => self.body(pairs, lane).master,
            Person::Opponent => self.body(pairs, lane).opponent,
        } as usize;
        Some((agent, self.bodies.get(agent).filter(|body| body.present)?))
    }

    /// A number of a person's memory. Only an agent's own is seen as it changes.
    #[inline(always)]
    pub fn recall(&self, person: Person, agent: usize, column: usize) -> f32 {
        match person {
            Person::Me => self.cell(agent as u32, column).get(),
            _ => self.memories.rows[agent * self.program.width + column],
        }
    }

    /// Seconds since a step, as a memory holds it.
    #[inline(always)]
    pub fn since(&self, clock: f32) -> f32 {
        ((f64::from(self.moment.clock) - f64::from(clock)).max(0.0) * self.moment.step) as f32
    }

    /// From 0 up to 1, for one agent, one of its brain's draws and one step.
    #[inline(always)]
    pub fn random(&self, agent: u32, draw: u32, clock: u32) -> f32 {
        unit(self.casts[agent as usize].key ^ mix(u64::from(draw) << 32 | u64::from(clock)))
    }

    /// In one of the shot's units.
    #[inline(always)]
    pub fn metres(&self) -> f32 {
        self.program.space.metres
    }
}

/// SplitMix64's step.
#[inline(always)]
pub(super) fn mix(key: u64) -> u64 {
    let key = key.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let key = (key ^ (key >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let key = (key ^ (key >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ (key >> 31)
}

/// From 0 up to 1.
#[inline(always)]
pub(super) fn unit(key: u64) -> f32 {
    (mix(key) >> 40) as f32 * (1.0 / (1 << 24) as f32)
}

/// Degrees from one direction to another, with the left positive, to within a thousandth.
///
/// It is exact on the axes and the diagonals, where people put the limits of their tests.
#[inline(always)]
pub(super) fn angle(ahead: Vec2, to: Vec2) -> f32 {
    let (left, forward) = (to.perp_dot(ahead), to.dot(ahead));
    let (side, front) = (left.abs(), forward.abs());
    let ratio = (side - front) / (side + front + 1e-30);
    let squared = ratio * ratio;
    let series = [-0.671_575_3, 3.016_813, -6.671_112, 11.089_223, -19.057_922, 57.294_476];
    let odd = series.into_iter().fold(0.0, |sum, term| sum * squared + term) * ratio;
    let quarter = match (side == 0.0, front == 0.0) {
        (true, _) => 0.0,
        (_, true) => 90.0,
        _ => (45.0 + odd).clamp(0.0, 90.0),
    };
    let half = if forward < 0.0 { 180.0 - quarter } else { quarter };
    if left < 0.0 { -half } else { half }
}

/// An angle in degrees, from -180 to 180.
#[inline(always)]
pub(super) fn wrapped(degrees: f32) -> f32 {
    degrees - 360.0 * libm::rintf(degrees * (1.0 / 360.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_agree_with_the_arctangent_and_are_exact_on_the_axes() {
        for tenth in -1799..1800 {
            let (ahead, degrees) = (0.7_f32, tenth as f32 / 10.0);
            let to = Vec2::from(libm::sincosf(ahead + degrees.to_radians())) * 3.0;
            assert!((angle(libm::sincosf(ahead).into(), to) - degrees).abs() < 1e-3, "{degrees}");
        }
        let around = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::ZERO];
        assert_eq!(around.map(|to| angle(Vec2::Y, to)), [0.0, 45.0, 90.0, 180.0, -90.0, 0.0]);
    }
}
