//! Interpolation of numbers, points and rotations.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec4};

use crate::Placed;

/// The product of two rotations that are 11° apart.
const CLOSE: f32 = 0.995;

/// Anything that can be interpolated by weights.
pub(crate) trait Linear:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Linear for T {}

// `max`, `min` and `clamp` take several instructions each, to deal with NaN. These take one.
// They are not for updating an array in place: that compiles to a masked store, which is slow on
// AMD's processors.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn within(value: f32, least: f32, most: f32) -> f32 {
    lesser(greater(value, least), most)
}

#[inline]
pub(crate) fn lerp<T: Linear>(from: T, to: T, part: f32) -> T {
    from + (to - from) * part
}

#[inline]
pub(crate) fn smoothstep(part: f32) -> f32 {
    let part = part.clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// The greater of two, with the corner rounded over a width of `rounding`. Never less than either.
#[inline]
pub(crate) fn smooth_max(a: f32, b: f32, rounding: f32) -> f32 {
    let overlap = (rounding - (a - b).abs()).max(0.0);
    a.max(b) + overlap * overlap / (4.0 * rounding)
}

/// The cubic from `from` to `to` with the given slopes at its ends.
#[inline]
pub(crate) fn hermite<T: Linear>(from: T, leaving: T, to: T, arriving: T, part: f32) -> T {
    let rest = 1.0 - part;
    lerp(from, to, smoothstep(part)) + leaving * (part * rest * rest)
        - arriving * (part * part * rest)
}

/// A Catmull-Rom spline through evenly spaced keys, from the first at 0 to the last at 1.
#[inline]
pub(crate) fn along<T: Linear>(keys: &[T], part: f32) -> T {
    let last = keys.len() - 1;
    let position = part.clamp(0.0, 1.0) * last as f32;
    let index = (position as usize).min(last - 1);
    let slope = |at: usize| {
        let (before, after) = (at.saturating_sub(1), (at + 1).min(last));
        (keys[after] - keys[before]) * (1.0 / (after - before) as f32)
    };
    hermite(keys[index], slope(index), keys[index + 1], slope(index + 1), position - index as f32)
}

/// The slopes of [`along`] at 0 and at 1.
#[inline]
pub(crate) fn end_slopes<T: Linear>(keys: &[T]) -> [T; 2] {
    let last = keys.len() - 1;
    [0, last - 1].map(|at| (keys[at + 1] - keys[at]) * last as f32)
}

/// The key before `phase` in a loop of `count`, the next key, and the part of the way between.
#[inline]
pub(crate) fn locate(count: usize, phase: f32) -> (usize, usize, f32) {
    let position = phase * count as f32;
    let index = (position as usize).min(count - 1);
    (index, (index + 1) % count, position - index as f32)
}

/// A closed Catmull-Rom spline through evenly spaced keys, for a phase from 0 to 1.
#[inline]
pub(crate) fn around<T: Linear>(keys: &[T], phase: f32) -> T {
    let count = keys.len();
    let (index, next, part) = locate(count, phase);
    let slope = |at: usize| (keys[(at + 1) % count] - keys[(at + count - 1) % count]) * 0.5;
    hermite(keys[index], slope(index), keys[next], slope(next), part)
}

/// A smooth curve through `(time, value)` keys that never overshoots them.
pub(crate) fn through(keys: &[(f32, f32)], time: f32) -> f32 {
    let last = keys.len() - 1;
    let index = keys.partition_point(|key| key.0 <= time).clamp(1, last) - 1;
    let chord = |at: usize| (keys[at + 1].1 - keys[at].1) / (keys[at + 1].0 - keys[at].0);
    let slope = |at: usize| {
        let (before, after) = (chord(at.max(1) - 1), chord(at.min(last - 1)));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let ((start, from), (end, to)) = (keys[index], keys[index + 1]);
    let span = end - start;
    hermite(from, slope(index) * span, to, slope(index + 1) * span, (time - start) / span)
}

/// Spherical interpolation the short way. Under 11° a straight line is within 0.002° of it.
#[inline(always)]
pub(crate) fn slerp(from: Quat, to: Quat, part: f32) -> Quat {
    // Keys are nearly always close, and posing is faster with the rest kept out of its way.
    #[cold]
    #[inline(never)]
    fn along_the_arc(from: Quat, to: Quat, part: f32) -> Quat {
        from.slerp(to, part)
    }
    if from.dot(to).abs() > CLOSE { from.lerp(to, part) } else { along_the_arc(from, to, part) }
}

/// Blends by way of the rest pose. The shortest way would change sides, and pop, where the two come
/// to be half a turn apart, as an arm that hangs and one that is raised are.
#[inline]
pub(crate) fn mix(from: Quat, to: Quat, part: f32) -> Quat {
    let [from, to] = [from, to].map(|rotation| Vec4::from(rotation) * rotation.w.signum());
    Quat::from_vec4(lerp(from, to, part).normalize_or(Vec4::W))
}

#[inline]
pub(crate) fn mix_places(from: Placed, to: Placed, part: f32) -> Placed {
    let position = lerp(from.position, to.position, part);
    Placed { position, rotation: mix(from.rotation, to.rotation, part) }
}

/// The rotation as an axis scaled by its angle, the short way round.
pub(crate) fn logarithm(rotation: Quat) -> glam::Vec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let sine = rotation.xyz().length();
    rotation.xyz() * if sine > 1e-6 { 2.0 * libm::atan2f(sine, rotation.w) / sine } else { 2.0 }
}

/// The inner control point of Squad at `key` (Shoemake, "Quaternion calculus", 1987).
pub(crate) fn squad_control(before: Quat, key: Quat, after: Quat) -> Quat {
    let pull = logarithm(key.inverse() * before) + logarithm(key.inverse() * after);
    key * Quat::from_scaled_axis(pull * -0.25)
}

/// Squad between two keys, each given with its control point.
#[inline(always)]
pub(crate) fn squad(from: [Quat; 2], to: [Quat; 2], part: f32) -> Quat {
    #[cold]
    #[inline(never)]
    fn along_arcs(from: [Quat; 2], to: [Quat; 2], part: f32, inner: f32) -> Quat {
        slerp(slerp(from[0], to[0], part), slerp(from[1], to[1], part), inner)
    }
    let inner = 2.0 * part * (1.0 - part);
    if from[0].dot(to[0]) <= CLOSE {
        return along_arcs(from, to, part, inner);
    }
    // Between close keys all three arcs are straight lines, and only their sum is made a unit.
    let [key, control] = [0, 1].map(|at| lerp(Vec4::from(from[at]), to[at].into(), part));
    Quat::from_vec4(lerp(key, control, inner).normalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squad_passes_through_its_keys_with_no_corner_where_slerp_has_one() {
        let keys = [(0.0, 0.0), (0.5, 0.1), (0.6, 0.7), (0.1, 0.9), (-0.4, 0.5)]
            .map(|(x, y)| Quat::from_rotation_x(x) * Quat::from_rotation_y(y));
        let key = |at: usize| [keys[at], squad_control(keys[at - 1], keys[at], keys[at + 1])];
        let corner = |before: Quat, after: Quat| {
            (logarithm(keys[2].inverse() * before) + logarithm(keys[2].inverse() * after)).length()
                / 0.002
        };
        assert!(squad(key(1), key(2), 1.0).abs_diff_eq(keys[2], 1e-6));
        assert!(corner(squad(key(1), key(2), 0.998), squad(key(2), key(3), 0.002)) < 0.02);
        assert!(corner(slerp(keys[1], keys[2], 0.998), slerp(keys[2], keys[3], 0.002)) > 0.5);
    }

    #[test]
    fn a_curve_through_keys_stays_flat_between_equal_ones() {
        let keys = [(0.0, -1.0), (0.2, 0.0), (0.5, 0.0), (1.0, 3.0)];
        assert_eq!([0.0, 0.35, 1.0].map(|time| through(&keys, time)), [-1.0, 0.0, 3.0]);
    }
}
