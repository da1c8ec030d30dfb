//! Plane vectors with one walker in each lane.
//!
//! Everything here must inline into its caller, which is compiled once for each instruction set.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;

use crate::rows::BLOCK;

pub(crate) type Floats<S> = <S as Simd>::f32s;
pub(crate) type Mask<S> = <S as Simd>::mask32s;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::<S>::splat(simd, value)
}

/// One vector's worth of a block's field, from lane `first`.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, field: &[f32; BLOCK], first: usize) -> Floats<S> {
    Floats::<S>::from_slice(simd, &field[first..first + Floats::<S>::LEN])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(value: Floats<S>, field: &mut [f32; BLOCK], first: usize) {
    value.store_slice(&mut field[first..first + Floats::<S>::LEN]);
}

/// Four numbers for each lane, as four vectors of one number each.
///
/// Loading them together and transposing is several times cheaper than gathering each. No number
/// crosses from one group of four lanes to another, which is what processors shuffle fastest.
#[inline(always)]
pub(crate) fn gather_fours<'a, S: Simd>(
    simd: S,
    of_lane: impl Fn(usize) -> &'a [f32; 4],
) -> [Floats<S>; 4] {
    let mut rows = [splat(simd, 0.0); 4];
    for (index, row) in rows.iter_mut().enumerate() {
        let mut numbers = [[0.0; 4]; BLOCK / 4];
        for (group, numbers) in numbers.iter_mut().enumerate().take(Floats::<S>::LEN / 4) {
            *numbers = *of_lane(4 * group + index);
        }
        *row = Floats::<S>::from_slice(simd, &numbers.as_flattened()[..Floats::<S>::LEN]);
    }
    transpose(simd, rows)
}

/// The reverse of [`gather_fours`], into the first of `lanes`.
#[inline(always)]
pub(crate) fn scatter_fours<S: Simd>(
    simd: S,
    fields: [Floats<S>; 4],
    lanes: &mut [[f32; 4]; BLOCK],
) {
    for (index, row) in transpose(simd, fields).iter().enumerate() {
        for (group, four) in row.as_slice().as_chunks::<4>().0.iter().enumerate() {
            lanes[4 * group + index] = *four;
        }
    }
}

/// Transposes each group of four lanes of four vectors.
#[inline(always)]
fn transpose<S: Simd>(simd: S, mut rows: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let (first_two, even) =
        (Mask::<S>::from_bitmask(simd, 0x3333), Mask::<S>::from_bitmask(simd, 0x5555));
    for index in 0..2 {
        let (upper, lower) = (rows[index], rows[index + 2]);
        let middle = upper.slide_within_blocks::<2>(lower);
        (rows[index], rows[index + 2]) =
            (first_two.select(upper, middle), first_two.select(middle, lower));
    }
    for index in [0, 2] {
        let (upper, lower) = (rows[index], rows[index + 1]);
        rows[index] = even.select(upper, lower.slide_within_blocks::<3>(lower));
        rows[index + 1] = even.select(upper.slide_within_blocks::<1>(upper), lower);
    }
    rows
}

/// The records of eight numbers at `slots`, as eight vectors of one number each.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, records: &[[f32; 8]], slots: &[u32]) -> [Floats<S>; 8] {
    let half = |lane: usize, half: usize| &records[slots[lane] as usize].as_chunks::<4>().0[half];
    let ([a, b, c, d], [e, f, g, h]) =
        (gather_fours(simd, |lane| half(lane, 0)), gather_fours(simd, |lane| half(lane, 1)));
    [a, b, c, d, e, f, g, h]
}

/// A plane vector in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub z: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { x: splat(simd, 0.0), z: splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn load(simd: S, [x, z]: &[[f32; BLOCK]; 2], first: usize) -> Self {
        Self { x: load(simd, x, first), z: load(simd, z, first) }
    }

    #[inline(always)]
    pub fn store(self, [x, z]: &mut [[f32; BLOCK]; 2], first: usize) {
        store::<S>(self.x, x, first);
        store::<S>(self.z, z, first);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.z * other.z
    }

    /// Positive where `other` points to the right of `self`.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Floats<S> {
        self.x * other.z - self.z * other.x
    }

    /// Turned a quarter to the right, seen from above.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self { x: -self.z, z: self.x }
    }

    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn at_most(self, length: Floats<S>) -> Self {
        self * (length / self.length().max(1e-6)).min(1.0)
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, chosen: Self, otherwise: Self) -> Self {
        Self { x: mask.select(chosen.x, otherwise.x), z: mask.select(chosen.z, otherwise.z) }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: Floats<S>) -> Self {
        Self { x: self.x * scale, z: self.z * scale }
    }
}
