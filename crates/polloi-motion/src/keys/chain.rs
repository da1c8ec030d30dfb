//! Forward kinematics of many moments at once, in arrays that the compiler vectorises.

use std::f32::consts::TAU;

use glam::{Mat3, Vec3};

use super::{Kind, Layout};

/// One vector at each of `N` moments.
#[derive(Clone, Copy)]
pub(super) struct Vectors<const N: usize>([[f32; N]; 3]);

impl<const N: usize> Vectors<N> {
    fn all(vector: Vec3) -> Self {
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
    pub fn world() -> Self {
        Self(Vec3::AXES.map(Vectors::all))
    }

    /// Turns them by a matrix that is in their own space.
    pub fn orient(&mut self, turn: &Mat3) {
        for moment in 0..N {
            let [x, y, z] = self.0.each_ref().map(|axis| axis.at(moment));
            for (axis, to) in self.0.iter_mut().zip([turn.x_axis, turn.y_axis, turn.z_axis]) {
                axis.set(moment, x * to.x + y * to.y + z * to.z);
            }
        }
    }

    /// Turns them about one of themselves.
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
pub(super) fn place<const N: usize>(layout: &Layout, values: &[[f32; N]]) -> Vec<Vectors<N>> {
    let mut points = vec![Vectors::all(Vec3::ZERO); layout.nodes.len()];
    let mut frames: Vec<Axes<N>> = Vec::with_capacity(layout.nodes.len());
    for (index, node) in layout.nodes.iter().enumerate() {
        let mut axes = frames.get(node.parent).copied().unwrap_or_else(Axes::world);
        let mut point = points[node.parent];
        for axis in (0..3).filter(|&axis| node.offset[axis] != 0.0) {
            point.slide(&axes.0[axis], &[node.offset[axis]; N]);
        }
        for at in node.channels.clone() {
            let channel = layout.channels()[at];
            if let Some(turn) = &channel.before {
                axes.orient(turn);
            }
            match channel.kind {
                Kind::Translate => point.slide(&axes.0[channel.axis], &values[at]),
                Kind::Rotate => axes.turn(channel.axis, &values[at]),
            }
        }
        points[index] = point;
        frames.push(axes);
    }
    points
}

/// Taylor series of the half angle, good to 1e-6. A call to `libm` would not vectorise.
pub(super) fn sines_and_cosines<const N: usize>(angles: &[f32; N]) -> ([f32; N], [f32; N]) {
    /// Adding and removing this rounds to a whole number.
    const WHOLE: f32 = 12_582_912.0;
    let series = |square: f32, divisors: [f32; 6]| {
        divisors.iter().fold(1.0, |sum, divisor| 1.0 - square * (1.0 / divisor) * sum)
    };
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
