//! Forward kinematics of many moments at once, in arrays that the compiler vectorises.

use std::f32::consts::TAU;

use glam::{Mat3, Vec3};

use super::{Kind, Layout};

/// Runs `work`, which must inline, with the widest vectors that this machine has. The compiler
/// neither fuses nor reorders arithmetic, so the results are the same with any.
#[inline(always)]
pub(super) fn widely<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        use fearless_simd::{Level, Simd};
        if let Some(simd) = Level::new().as_avx512() {
            return simd.vectorize(work);
        } else if let Some(simd) = Level::new().as_avx2() {
            return simd.vectorize(work);
        }
    }
    work()
}

/// One vector at each of `N` moments.
#[derive(Clone, Copy)]
pub(super) struct Vectors<const N: usize>(pub [[f32; N]; 3]);

impl<const N: usize> Vectors<N> {
    pub fn all(vector: Vec3) -> Self {
        Self(vector.to_array().map(|part| [part; N]))
    }

    #[inline(always)]
    pub fn at(&self, moment: usize) -> Vec3 {
        Vec3::new(self.0[0][moment], self.0[1][moment], self.0[2][moment])
    }

    #[inline(always)]
    pub fn set(&mut self, moment: usize, vector: Vec3) {
        (self.0[0][moment], self.0[1][moment], self.0[2][moment]) = vector.into();
    }

    /// Moves each by a distance along an axis.
    #[inline(always)]
    pub fn slide(&mut self, axis: &Self, distances: &[f32; N]) {
        for (moment, distance) in distances.iter().enumerate() {
            self.set(moment, self.at(moment) + axis.at(moment) * *distance);
        }
    }
}

/// A node's own X, Y and Z at each moment.
#[derive(Clone, Copy)]
pub(super) struct Axes<const N: usize>(pub [Vectors<N>; 3]);

impl<const N: usize> Axes<N> {
    /// Adds a copy of a parent's, or else the world's.
    #[inline(always)]
    pub fn inherit(all: &mut Vec<Self>, parent: usize) -> &mut Self {
        if all.is_empty() {
            all.push(Self(Vec3::AXES.map(Vectors::all)));
        } else {
            all.extend_from_within(parent..=parent);
        }
        all.last_mut().expect("one was added")
    }

    /// Turns them by a matrix that is in their own space.
    #[inline(always)]
    pub fn orient(&mut self, turn: &Mat3) {
        for moment in 0..N {
            let [x, y, z] = &mut self.0;
            let turned = Mat3::from_cols(x.at(moment), y.at(moment), z.at(moment)) * *turn;
            x.set(moment, turned.x_axis);
            y.set(moment, turned.y_axis);
            z.set(moment, turned.z_axis);
        }
    }

    /// Turns them about one of themselves.
    #[inline(always)]
    pub fn turn(&mut self, axis: usize, angles: &[f32; N]) {
        let (sines, cosines) = sines_and_cosines(angles);
        let [x, y, z] = &mut self.0;
        let (first, second) = match axis {
            0 => (y, z),
            1 => (z, x),
            _ => (x, y),
        };
        for moment in 0..N {
            let (one, other) = (first.at(moment), second.at(moment));
            first.set(moment, one * cosines[moment] + other * sines[moment]);
            second.set(moment, other * cosines[moment] - one * sines[moment]);
        }
    }
}

/// Where each node is, given each channel's values.
#[inline(always)]
pub(super) fn place<const N: usize>(layout: &Layout, values: &[[f32; N]]) -> Vec<Vectors<N>> {
    let mut points: Vec<Vectors<N>> = Vec::with_capacity(layout.nodes.len());
    let mut frames: Vec<Axes<N>> = Vec::with_capacity(layout.nodes.len());
    points.push(Vectors::all(Vec3::ZERO));
    for (index, node) in layout.nodes.iter().enumerate() {
        if index > 0 {
            points.extend_from_within(node.parent..=node.parent);
        }
        let point = &mut points[index];
        for axis in (0..3).filter(|&axis| node.offset[axis] != 0.0) {
            point.slide(&frames[node.parent].0[axis], &[node.offset[axis]; N]);
        }
        // Tips come last, and nothing hangs from them.
        if node.channels.is_empty() {
            continue;
        }
        let axes = Axes::inherit(&mut frames, node.parent);
        for at in node.channels.clone() {
            let channel = &layout.channels()[at];
            if let Some(turn) = &channel.before {
                axes.orient(turn);
            }
            match channel.kind {
                Kind::Translate => point.slide(&axes.0[channel.axis], &values[at]),
                Kind::Rotate => axes.turn(channel.axis, &values[at]),
            }
        }
    }
    points
}

/// Taylor series of the half angle, good to 1e-6. A call to `libm` would not vectorise.
#[inline(always)]
pub(super) fn sines_and_cosines<const N: usize>(angles: &[f32; N]) -> ([f32; N], [f32; N]) {
    /// Adding and removing this rounds to a whole number.
    const WHOLE: f32 = 12_582_912.0;
    #[inline(always)]
    fn series(square: f32, divisors: [f32; 6]) -> f32 {
        divisors.iter().fold(1.0, |sum, divisor| 1.0 - square * (1.0 / divisor) * sum)
    }
    let (mut sines, mut cosines) = ([0.0; N], [0.0; N]);
    for moment in 0..N {
        let half = 0.5 * (angles[moment] - TAU * ((angles[moment] * (1.0 / TAU) + WHOLE) - WHOLE));
        let sine = half * series(half * half, [156.0, 110.0, 72.0, 42.0, 20.0, 6.0]);
        let cosine = series(half * half, [132.0, 90.0, 56.0, 30.0, 12.0, 2.0]);
        (sines[moment], cosines[moment]) = (2.0 * sine * cosine, 1.0 - 2.0 * sine * sine);
    }
    (sines, cosines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_agree_with_libm() {
        let angles: [f32; 200] = std::array::from_fn(|at| 0.07 * (at as f32 - 100.0));
        let (sines, cosines) = sines_and_cosines(&angles);
        for (at, &angle) in angles.iter().enumerate() {
            assert!((sines[at] - libm::sinf(angle)).abs() < 1e-6, "sine of {angle}");
            assert!((cosines[at] - libm::cosf(angle)).abs() < 1e-6, "cosine of {angle}");
        }
    }
}
