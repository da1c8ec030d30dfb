//! A value that changes over the shot.

use std::ops::{Add, Mul, Sub};

use glam::FloatExt;
use serde::{Deserialize, Serialize};

/// Keys of `(seconds from the first frame, value)` in order of time, and at least one. The value
/// is linear between them and holds beyond the ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keyed<T>(pub Vec<(f64, T)>);

impl<T: Default> Default for Keyed<T> {
    fn default() -> Self {
        Self::fixed(T::default())
    }
}

impl<T> Keyed<T> {
    /// A value that never changes.
    pub fn fixed(value: T) -> Self {
        Self(vec![(0.0, value)])
    }

    /// Whether it has more than one key.
    pub fn varies(&self) -> bool {
        self.0.len() > 1
    }

    pub(crate) fn map<U>(self, convert: impl Fn(T) -> U) -> Keyed<U> {
        Keyed(self.0.into_iter().map(|(time, value)| (time, convert(value))).collect())
    }

    fn around(&self, time: f64) -> (&T, &T, f64) {
        let after = self.0.partition_point(|key| key.0 <= time);
        let ((start, from), (end, to)) =
            (&self.0[after.max(1) - 1], &self.0[after.min(self.0.len() - 1)]);
        (from, to, if end > start { (time - start) / (end - start) } else { 0.0 })
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Keyed<Vec<T>> {
    /// The list at a time, item by item.
    pub fn at(&self, time: f64) -> Vec<T> {
        let (from, to, part) = self.around(time);
        from.iter().zip(to).map(|(&from, &to)| from + (to - from) * part).collect()
    }

    /// Whether it has keys, all as long as each other and at least `least` long.
    pub(crate) fn is_even(&self, least: usize) -> bool {
        let length = self.0.first().map_or(0, |key| key.1.len());
        length >= least && self.0.iter().all(|key| key.1.len() == length)
    }
}

impl Keyed<f64> {
    /// The number at a time.
    pub fn at(&self, time: f64) -> f64 {
        let (&from, &to, part) = self.around(time);
        FloatExt::lerp(from, to, part)
    }

    /// The area under it between two times.
    pub(crate) fn integral(&self, from: f64, to: f64) -> f64 {
        let later = &self.0[self.0.partition_point(|key| key.0 <= from)..];
        let corners = later.iter().copied().take_while(|key| key.0 < to).chain([(to, self.at(to))]);
        let (mut area, mut last) = (0.0, (from, self.at(from)));
        for corner in corners {
            area += 0.5 * (last.1 + corner.1) * (corner.0 - last.0);
            last = corner;
        }
        area
    }
}

impl Keyed<glam::DVec3> {
    /// The point at a time.
    pub fn at(&self, time: f64) -> glam::DVec3 {
        let (&from, &to, part) = self.around(time);
        from + (to - from) * part
    }
}
