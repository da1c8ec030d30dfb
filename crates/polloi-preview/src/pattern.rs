//! The colour of the ground, and the clouds, at several places at once. The ground's is fixed to the
//! world, so that a sliding foot shows against it.
//!
//! `blur` is the metres of X and Z that one pixel covers. Finer detail fades, or it would shimmer.
//! Everything here must inline into its caller, which is compiled once for each instruction set.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

/// The side of a paving stone, and the width of its joints, in metres.
const STONE: f32 = 0.5;
const JOINT: f32 = 0.014;

/// X and Z in each lane.
pub type Places<S> = [f32x8<S>; 2];

/// Lush and dry grass, mottled at every scale from hillsides to tufts.
#[inline(always)]
pub fn grass<S: Simd>(at: Places<S>, blur: Places<S>) -> [f32x8<S>; 3] {
    let dryness = mottle(at, blur, &[(47.0, 0.36), (13.0, 0.2), (2.9, 0.16), (0.7, 0.12)]);
    let tufts = mottle(at, blur, &[(0.31, 0.09), (0.11, 0.13), (0.04, 0.16)]);
    let (dry, mut color) = ((dryness + 0.45).max(0.0).min(1.0), [tufts + 1.0; 3]);
    for (own, (lush, withered)) in
        color.iter_mut().zip([(0.115, 0.33), (0.2, 0.31), (0.045, 0.105)])
    {
        *own *= dry * (withered - lush) + lush;
    }
    color
}

/// Square stones.
#[inline(always)]
pub fn paving<S: Simd>(at: Places<S>, blur: Places<S>) -> [f32x8<S>; 3] {
    let [x, z] = [at[0] / STONE, at[1] / STONE];
    let joints = joints(x, blur[0]).max(joints(z, blur[1]));
    let tint = scatter(cell(x.floor()), cell(z.floor())) * 0.055 * sharpness(STONE, blur);
    let shade = tint + mottle(at, blur, &[(9.0, 0.04), (0.06, 0.025)]) - joints * 0.3 + 1.0;
    [shade * 0.43, shade * 0.41, shade * 0.37]
}

/// From about -1 for a clear sky to 1, at places on a ceiling one unit up.
#[inline(always)]
pub fn cloud<S: Simd>([x, z]: Places<S>) -> f32x8<S> {
    let mut sum = f32x8::splat(x.simd, 0.0);
    for (scale, weight) in [(0.9, 0.55), (2.3, 0.27), (5.9, 0.13), (14.0, 0.06)] {
        sum += noise([x * scale, z * scale]) * weight;
    }
    sum
}

/// The joints' share of a pixel along one axis, which is the difference of their running total
/// across it. That is counted from the pixel's own stone, to keep single precision accurate.
#[inline(always)]
fn joints<S: Simd>(stones: f32x8<S>, blur: f32x8<S>) -> f32x8<S> {
    let (middle, width) = (stones - stones.floor(), blur.max(1e-4) / STONE);
    let (from, to) = (middle - width * 0.5, middle + width * 0.5);
    let parts = (to - to.floor()).min(JOINT / STONE) - (from - from.floor()).min(JOINT / STONE);
    ((to.floor() - from.floor()) * (JOINT / STONE) + parts) / width
}

/// Smooth noise from -1 to 1, with features about one unit across.
#[inline(always)]
fn noise<S: Simd>([x, z]: Places<S>) -> f32x8<S> {
    let (column, row) = (cell(x.floor()), cell(z.floor()));
    let (across, down) = (ease(x - x.floor()), ease(z - z.floor()));
    let near = mix(scatter(column, row), scatter(column + 1, row), across);
    mix(near, mix(scatter(column, row + 1), scatter(column + 1, row + 1), across), down)
}

#[inline(always)]
fn ease<S: Simd>(part: f32x8<S>) -> f32x8<S> {
    part * part * (part * -2.0 + 3.0)
}

#[inline(always)]
fn mix<S: Simd>(from: f32x8<S>, to: f32x8<S>, part: f32x8<S>) -> f32x8<S> {
    from + (to - from) * part
}

/// The sum of noises, each given as the size of its features in metres and its weight.
#[inline(always)]
fn mottle<S: Simd>([mut x, mut z]: Places<S>, blur: Places<S>, layers: &[(f32, f32)]) -> f32x8<S> {
    let mut sum = f32x8::splat(x.simd, 0.0);
    for &(size, weight) in layers {
        // Each layer is turned from the last, so that their grids do not line up.
        (x, z) = (x * 0.8 - z * 0.6, x * 0.6 + z * 0.8);
        let weight = sharpness(size, blur) * weight;
        if weight.simd_gt(0.0).any_true() {
            sum += noise([x * size.recip(), z * size.recip()]) * weight;
        }
    }
    sum
}

#[inline(always)]
fn sharpness<S: Simd>(size: f32, blur: Places<S>) -> f32x8<S> {
    (blur[0].max(blur[1]) * -size.recip() + 1.4).max(0.0).min(1.0)
}

/// A whole number's bits. Instruction sets disagree on one that does not fit.
#[inline(always)]
fn cell<S: Simd>(whole: f32x8<S>) -> u32x8<S> {
    whole.max(-1e9).min(1e9).to_int::<i32x8<S>>().bitcast()
}

/// A number from -1 to 1 for each cell of a grid.
#[inline(always)]
fn scatter<S: Simd>(x: u32x8<S>, z: u32x8<S>) -> f32x8<S> {
    let bits = (x * 0x9E37_79B1) ^ (z * 0x85EB_CA77);
    let bits = (bits ^ (bits >> 15)) * 0x2C1B_3C6D;
    let bits: i32x8<S> = ((bits ^ (bits >> 13)) * 0x297A_2D39).bitcast();
    bits.to_float::<f32x8<S>>() / i32::MAX as f32
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// Each is X, Z and the blur.
    const SPOTS: [[f32; 3]; 8] = [
        [0.0, 0.0, 0.0],
        [0.007, 0.25, 0.001],
        [-3.3, 7.9, 0.02],
        [41.2, -600.7, 0.4],
        [-2000.25, 2000.25, 3.0],
        [9e4, -9e4, 100.0],
        [1e12, -1e12, 1e9],
        [-0.25, -0.25, 0.001],
    ];

    /// The bits of each spot's grass, paving and cloud.
    #[inline(always)]
    fn bits<S: Simd>(simd: S, spots: [[f32; 3]; 8]) -> [[u32; 3]; 8] {
        let [x, z, blur] = [0, 1, 2].map(|at| f32x8::load_array(simd, spots.map(|own| own[at])));
        let all = [grass([x, z], [blur; 2])[0], paving([x, z], [blur; 2])[0], cloud([x, z])];
        std::array::from_fn(|lane| all.map(|own| own[lane].to_bits()))
    }

    #[test]
    fn a_spot_has_one_colour_beside_any_others_and_on_any_instructions() {
        let together = dispatch!(Level::new(), simd => bits(simd, SPOTS));
        for (spot, found) in SPOTS.into_iter().zip(together) {
            assert_eq!(dispatch!(Level::baseline(), simd => bits(simd, [spot; 8]))[0], found);
        }
    }

    #[test]
    fn a_pixel_has_as_much_joint_as_counting_finds() {
        for [x, _, blur] in SPOTS.into_iter().filter(|own| (0.001..10.0).contains(&own[2])) {
            let place = |at: i32| f64::from(x) + f64::from(blur) * (f64::from(at) + 0.5) / 1e4;
            let is_joint = |&at: &i32| place(at).rem_euclid(STONE.into()) < JOINT.into();
            let counted = (-5000..5000).filter(is_joint).count() as f32 / 1e4;
            let found = dispatch!(Level::new(), simd => {
                joints(f32x8::splat(simd, x / STONE), f32x8::splat(simd, blur))[0]
            });
            assert!((found - counted).abs() < 1e-3, "{found} at {x}, and not {counted}");
        }
    }
}
