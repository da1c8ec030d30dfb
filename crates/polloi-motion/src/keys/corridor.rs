//! Straight lines through the values that one channel may take.

use super::{WINDOW, preferred};
use crate::curve::{greater, lesser};

/// The whole and half frames of a window, rounded up to fill the last vector.
pub(super) const MOMENTS: usize = (2 * WINDOW + 1).next_multiple_of(WIDEST);
/// The numbers in the widest vector.
pub(super) const WIDEST: usize = 16;

/// One over each count of moments.
const RECIPROCALS: Values = {
    let (mut all, mut count) = ([0.0; MOMENTS], 1);
    while count < MOMENTS {
        all[count] = 1.0 / count as f32;
        count += 1;
    }
    all
};

/// One number at each whole and half frame. Past the window's end, it repeats.
pub(super) type Values = [f32; MOMENTS];

/// A set of a window's frames, one to a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Keys(u128);

impl Keys {
    pub fn all(last: usize) -> Self {
        Self((2 << last) - 1)
    }

    pub fn ends(last: usize) -> Self {
        Self(1 | 1 << last)
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn frames(self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(0), move |&frame| self.after(frame))
    }

    /// The lines between these keys' values in `keyed`.
    #[inline(always)]
    pub fn join(self, keyed: &Values) -> Values {
        let (mut values, mut from) = ([0.0; MOMENTS], 0);
        while let Some(to) = self.after(from / 2).map(|frame| 2 * frame) {
            let slope = (keyed[to] - keyed[from]) / (to - from) as f32;
            // Whole vectors overshoot a line's end, where the next line covers them.
            for first in (from..to).step_by(WIDEST) {
                for (value, lane) in values[first..first + WIDEST].iter_mut().zip(0_u8..) {
                    *value = keyed[from] + slope * ((first - from) as f32 + f32::from(lane));
                }
            }
            from = to;
        }
        values[from..].fill(keyed[from]);
        values
    }

    fn after(self, frame: usize) -> Option<usize> {
        let later = self.0 >> (frame + 1);
        (later != 0).then(|| frame + 1 + later.trailing_zeros() as usize)
    }

    fn last(self) -> usize {
        self.0.ilog2() as usize
    }
}

/// The least and greatest that a channel may be at each moment.
pub(super) struct Corridor {
    pub low: Values,
    pub high: Values,
}

impl Corridor {
    /// Keys on `keyed` whose lines stay inside. Each reaches as far as it can, or to an `important`
    /// frame just short of that, and steps back from a dead end. The `present` keys are known to
    /// fit, so there is always a way through.
    pub fn fit(&self, keyed: &Values, present: Keys, important: u128) -> Keys {
        let last = present.last();
        let (mut path, mut untried) = (Keys(1), !0);
        while path.last() < last {
            let from = path.last();
            let known = present.after(from).filter(|_| present.0 >> from & 1 == 1);
            let options = self.reachable(keyed, from, last) | known.map_or(0, |to| 1 << to);
            let choose = |farthest: u32| match farthest as usize {
                end if end == last => end,
                farthest => {
                    preferred(options & untried & important, from, farthest).unwrap_or(farthest)
                }
            };
            match (options & untried).checked_ilog2().map(choose) {
                Some(to) => (path.0, untried) = (path.0 | 1 << to, untried ^ 1 << to),
                None if from == 0 => return present,
                None => path.0 ^= 1 << from,
            }
        }
        path
    }

    /// The frames that a line from `from` can end on, found by narrowing a fan of slopes.
    fn reachable(&self, keyed: &Values, from: usize, last: usize) -> u128 {
        let (start, mut least, mut most) = (keyed[2 * from], f32::MIN, f32::MAX);
        let (mut frames, mut bit) = (0, 1 << from);
        for to in from + 1..last + 1 {
            let (half, whole) = (RECIPROCALS[2 * (to - from) - 1], RECIPROCALS[2 * (to - from)]);
            let slopes =
                |wall: &Values| ((wall[2 * to - 1] - start) * half, (wall[2 * to] - start) * whole);
            let (low, high) = (slopes(&self.low), slopes(&self.high));
            least = greater(least, greater(low.0, low.1));
            most = lesser(most, lesser(high.0, high.1));
            if least > most {
                break;
            }
            let slope = (keyed[2 * to] - start) * whole;
            bit <<= 1;
            frames |= bit * u128::from((least <= slope) & (slope <= most));
        }
        frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tent_needs_only_its_corners() {
        let tent: Values = std::array::from_fn(|moment| (moment as f32 - 60.0).abs());
        let corridor = Corridor { low: tent.map(|at| at - 0.1), high: tent.map(|at| at + 0.1) };
        let keys = corridor.fit(&tent, Keys::all(WINDOW), 0);
        assert_eq!(keys.frames().collect::<Vec<_>>(), [0, 30, WINDOW]);
        assert_eq!(keys.join(&tent)[..=2 * WINDOW], tent[..=2 * WINDOW]);
    }

    #[test]
    fn an_important_frame_is_keyed_only_if_it_is_nearly_as_far() {
        let bowl: Values = std::array::from_fn(|moment| (moment * moment) as f32 / 4.0);
        let corridor = Corridor { low: bowl, high: bowl.map(|at| at + 410.0) };
        let frames = |important| corridor.fit(&bowl, Keys::all(WINDOW), important).frames();
        assert_eq!(frames(0).collect::<Vec<_>>(), [0, 40, 80, WINDOW]);
        assert_eq!(frames(1 << 10 | 1 << 76).collect::<Vec<_>>(), [0, 40, 76, 116, WINDOW]);
    }
}
