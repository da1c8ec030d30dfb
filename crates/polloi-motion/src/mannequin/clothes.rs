//! The rings of the mannequin's clothes and hair, for the average build. A garment holds the skin
//! that it leaves bare, so nothing lies hidden under it.

use super::colors::Fabric::{Hair, Shirt, Shoes, Skin, Trousers};
use super::tube::Ring;
use super::{HEAD, HIPS, LEGS, NECK, SPINE};

/// How much of an arm or a leg is covered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    Bare,
    Short,
    Long,
}

#[rustfmt::skip]
pub(super) fn pelvis() -> Vec<Ring> {
    vec![
        (2, 0.845, [0.0, -0.005], [0.075, 0.060], (HIPS, HIPS, 0.0), Trousers),
        (1, 0.890, [0.0, -0.012], [0.150, 0.104], (HIPS, HIPS, 0.0), Trousers),
        (0, 0.950, [0.0, -0.014], [0.170, 0.116], (HIPS, HIPS, 0.0), Trousers),
        (2, 1.030, [0.0, -0.005], [0.152, 0.104], (HIPS, SPINE[0], 0.15), Trousers),
    ]
}

#[rustfmt::skip]
pub(super) fn skirt() -> Vec<Ring> {
    vec![
        (2, 0.580, [0.0, -0.004], [0.212, 0.150], (HIPS, HIPS, 0.0), Trousers),
        (1, 0.800, [0.0, -0.010], [0.194, 0.136], (HIPS, HIPS, 0.0), Trousers),
        (0, 0.890, [0.0, -0.014], [0.184, 0.128], (HIPS, HIPS, 0.0), Trousers),
        (1, 0.960, [0.0, -0.014], [0.170, 0.118], (HIPS, HIPS, 0.0), Trousers),
        (2, 1.030, [0.0, -0.005], [0.152, 0.104], (HIPS, SPINE[0], 0.15), Trousers),
    ]
}

#[rustfmt::skip]
pub(super) fn shirt() -> Vec<Ring> {
    let [waist, ribs, chest] = SPINE;
    vec![
        (2, 1.005, [0.0, -0.006], [0.169, 0.118], (HIPS, waist, 0.1), Shirt),
        (1, 1.100, [0.0, 0.004], [0.151, 0.107], (HIPS, waist, 0.65), Shirt),
        (0, 1.200, [0.0, 0.006], [0.152, 0.111], (waist, ribs, 0.5), Shirt),
        (1, 1.310, [0.0, 0.004], [0.167, 0.123], (ribs, chest, 0.45), Shirt),
        (0, 1.390, [0.0, -0.002], [0.176, 0.116], (chest, chest, 0.0), Shirt),
        (2, 1.455, [0.0, -0.012], [0.170, 0.088], (chest, chest, 0.0), Shirt),
        (0, 1.490, [0.0, -0.016], [0.112, 0.068], (chest, chest, 0.0), Shirt),
        (2, 1.512, [0.0, -0.012], [0.058, 0.057], (chest, NECK[0], 0.5), Shirt),
    ]
}

#[rustfmt::skip]
pub(super) fn coat() -> Vec<Ring> {
    let [waist, ribs, chest] = SPINE;
    vec![
        (2, 0.740, [0.0, -0.010], [0.212, 0.154], (HIPS, HIPS, 0.0), Shirt),
        (0, 0.800, [0.0, -0.010], [0.206, 0.149], (HIPS, HIPS, 0.0), Shirt),
        (1, 0.890, [0.0, -0.014], [0.196, 0.141], (HIPS, HIPS, 0.0), Shirt),
        (0, 0.960, [0.0, -0.012], [0.184, 0.133], (HIPS, HIPS, 0.0), Shirt),
        (2, 1.100, [0.0, 0.002], [0.160, 0.117], (HIPS, waist, 0.65), Shirt),
        (0, 1.200, [0.0, 0.006], [0.162, 0.121], (waist, ribs, 0.5), Shirt),
        (1, 1.310, [0.0, 0.004], [0.174, 0.130], (ribs, chest, 0.45), Shirt),
        (0, 1.390, [0.0, -0.002], [0.182, 0.123], (chest, chest, 0.0), Shirt),
        (2, 1.460, [0.0, -0.012], [0.176, 0.095], (chest, chest, 0.0), Shirt),
        (0, 1.497, [0.0, -0.016], [0.112, 0.074], (chest, chest, 0.0), Shirt),
        (2, 1.515, [0.0, -0.014], [0.068, 0.066], (chest, NECK[0], 0.5), Shirt),
        (0, 1.548, [0.0, -0.014], [0.070, 0.068], (chest, NECK[0], 0.7), Shirt),
    ]
}

#[rustfmt::skip]
pub(super) fn arm([collar, upper, fore, hand]: [usize; 4], sleeve: Length) -> Vec<Ring> {
    let shoulder = [
        (1, 0.110, [1.436, -0.010], [0.050, 0.052], (collar, upper, 0.0), Shirt),
        (0, 0.160, [1.436, -0.010], [0.050, 0.060], (collar, upper, 0.15), Shirt),
        (2, 0.195, [1.436, -0.010], [0.050, 0.059], (collar, upper, 0.6), Shirt),
        (0, 0.250, [1.438, -0.010], [0.052, 0.056], (upper, upper, 0.0), Shirt),
    ];
    let limb = if sleeve == Length::Long { [
        (1, 0.360, [1.440, -0.010], [0.048, 0.051], (upper, upper, 0.0), Shirt),
        (0, 0.435, [1.440, -0.010], [0.043, 0.044], (upper, fore, 0.1), Shirt),
        (2, 0.475, [1.440, -0.010], [0.042, 0.044], (upper, fore, 0.5), Shirt),
        (0, 0.525, [1.440, -0.010], [0.043, 0.045], (upper, fore, 0.95), Shirt),
        (1, 0.700, [1.440, -0.010], [0.031, 0.035], (fore, fore, 0.0), Skin),
        (0, 0.702, [1.440, -0.010], [0.023, 0.029], (fore, fore, 0.0), Skin),
    ] } else { [
        (1, 0.345, [1.440, -0.010], [0.050, 0.053], (upper, upper, 0.0), Skin),
        (0, 0.347, [1.440, -0.010], [0.042, 0.045], (upper, upper, 0.0), Skin),
        (0, 0.435, [1.440, -0.010], [0.037, 0.039], (upper, fore, 0.1), Skin),
        (2, 0.475, [1.440, -0.010], [0.036, 0.038], (upper, fore, 0.5), Skin),
        (1, 0.530, [1.440, -0.010], [0.037, 0.040], (upper, fore, 0.95), Skin),
        (0, 0.600, [1.440, -0.010], [0.033, 0.038], (fore, fore, 0.0), Skin),
    ] };
    let palm = [
        (1, 0.725, [1.440, -0.010], [0.021, 0.028], (fore, hand, 0.4), Skin),
        (0, 0.770, [1.438, -0.008], [0.020, 0.040], (hand, hand, 0.0), Skin),
        (2, 0.825, [1.434, -0.008], [0.017, 0.043], (hand, hand, 0.0), Skin),
        (0, 0.865, [1.419, -0.008], [0.015, 0.038], (hand, hand, 0.0), Skin),
        (1, 0.890, [1.400, -0.008], [0.009, 0.027], (hand, hand, 0.0), Skin),
    ];
    [&shoulder[..], &limb, &palm].concat()
}

#[rustfmt::skip]
pub(super) fn thumb(hand: usize) -> Vec<Ring> {
    vec![
        (0, 0.750, [1.432, 0.012], [0.013, 0.014], (hand, hand, 0.0), Skin),
        (0, 0.790, [1.421, 0.036], [0.012, 0.013], (hand, hand, 0.0), Skin),
        (0, 0.835, [1.411, 0.042], [0.008, 0.008], (hand, hand, 0.0), Skin),
    ]
}

#[rustfmt::skip]
pub(super) fn leg(side: usize, cloth: Length) -> Vec<Ring> {
    let (thigh, shin, foot) = (LEGS[side].hip, LEGS[side].knee, LEGS[side].ankle);
    let lower = if cloth == Length::Long { [
        (2, 0.085, [0.090, -0.002], [0.038, 0.044], (shin, foot, 0.4), Trousers),
        (0, 0.130, [0.090, -0.002], [0.042, 0.048], (shin, foot, 0.1), Trousers),
        (0, 0.230, [0.090, -0.006], [0.046, 0.051], (shin, shin, 0.0), Trousers),
        (1, 0.360, [0.090, -0.012], [0.057, 0.064], (shin, shin, 0.0), Trousers),
        (0, 0.450, [0.090, -0.002], [0.054, 0.058], (thigh, shin, 0.9), Trousers),
        (2, 0.500, [0.090, 0.004], [0.056, 0.062], (thigh, shin, 0.5), Trousers),
        (0, 0.555, [0.090, 0.004], [0.060, 0.064], (thigh, shin, 0.1), Trousers),
    ] } else { [
        (2, 0.075, [0.090, -0.004], [0.029, 0.036], (shin, foot, 0.4), Skin),
        (0, 0.140, [0.090, -0.006], [0.028, 0.033], (shin, foot, 0.1), Skin),
        (0, 0.230, [0.090, -0.010], [0.037, 0.042], (shin, shin, 0.0), Skin),
        (1, 0.360, [0.090, -0.016], [0.051, 0.057], (shin, shin, 0.0), Skin),
        (0, 0.450, [0.090, -0.002], [0.046, 0.050], (thigh, shin, 0.9), Skin),
        (2, 0.500, [0.090, 0.004], [0.048, 0.054], (thigh, shin, 0.5), Skin),
        (0, 0.555, [0.090, 0.004], [0.053, 0.057], (thigh, shin, 0.1), Skin),
    ] };
    let middle: &[Ring] = match cloth {
        Length::Bare => &[(2, 0.680, [0.088, 0.004], [0.064, 0.070], (thigh, thigh, 0.0), Skin)],
        Length::Short => &[
            (0, 0.608, [0.090, 0.004], [0.059, 0.064], (thigh, thigh, 0.0), Trousers),
            (2, 0.610, [0.090, 0.004], [0.074, 0.080], (thigh, thigh, 0.0), Trousers),
        ],
        Length::Long => &[(1, 0.700, [0.090, 0.004], [0.076, 0.083], (thigh, thigh, 0.0), Trousers)],
    };
    let upper = [
        (0, 0.820, [0.089, -0.002], [0.084, 0.093], (HIPS, thigh, 0.95), Trousers),
        (2, 0.900, [0.085, -0.008], [0.084, 0.096], (HIPS, thigh, 0.65), Trousers),
        (1, 0.975, [0.078, -0.008], [0.074, 0.080], (HIPS, thigh, 0.15), Trousers),
    ];
    [&lower[..], middle, if cloth == Length::Bare { &[] } else { &upper }].concat()
}

#[rustfmt::skip]
pub(super) fn shoe(side: usize) -> Vec<Ring> {
    let (foot, toes) = (LEGS[side].ankle, LEGS[side].ball);
    vec![
        (2, -0.066, [0.090, 0.036], [0.020, 0.028], (foot, foot, 0.0), Shoes),
        (0, -0.048, [0.090, 0.048], [0.037, 0.048], (foot, foot, 0.0), Shoes),
        (2, 0.015, [0.090, 0.054], [0.043, 0.054], (foot, foot, 0.0), Shoes),
        (0, 0.075, [0.090, 0.038], [0.047, 0.038], (foot, foot, 0.0), Shoes),
        (1, 0.135, [0.090, 0.026], [0.051, 0.026], (foot, toes, 0.5), Shoes),
        (0, 0.180, [0.088, 0.021], [0.043, 0.021], (toes, toes, 0.0), Shoes),
        (2, 0.207, [0.086, 0.016], [0.022, 0.012], (toes, toes, 0.0), Shoes),
    ]
}

const SKULL: (usize, usize, f32) = (HEAD, HEAD, 0.0);

/// The neck, the face and the nose.
#[rustfmt::skip]
pub(super) const FACE: [&[Ring]; 3] = [
    &[
        (2, 1.500, [0.0, -0.012], [0.054, 0.054], (SPINE[2], NECK[0], 0.5), Skin),
        (0, 1.550, [0.0, -0.005], [0.049, 0.052], (NECK[0], NECK[1], 0.5), Skin),
        (1, 1.610, [0.0, 0.000], [0.050, 0.054], (NECK[1], HEAD, 0.8), Skin),
    ],
    &[
        (2, 1.548, [0.0, 0.058], [0.026, 0.026], SKULL, Skin),
        (0, 1.565, [0.0, 0.040], [0.053, 0.058], SKULL, Skin),
        (2, 1.605, [0.0, 0.020], [0.069, 0.085], SKULL, Skin),
        (0, 1.655, [0.0, 0.011], [0.076, 0.094], SKULL, Skin),
        (2, 1.715, [0.0, 0.009], [0.074, 0.092], SKULL, Skin),
        (0, 1.745, [0.0, 0.006], [0.054, 0.070], SKULL, Skin),
    ],
    &[
        (0, 1.622, [0.0, 0.104], [0.012, 0.010], SKULL, Skin),
        (0, 1.632, [0.0, 0.107], [0.016, 0.019], SKULL, Skin),
        (0, 1.678, [0.0, 0.098], [0.007, 0.007], SKULL, Skin),
    ],
];

#[rustfmt::skip]
const CROP: &[Ring] = &[
    (1, 1.612, [0.0, -0.026], [0.050, 0.050], SKULL, Hair),
    (2, 1.660, [0.0, -0.020], [0.080, 0.078], SKULL, Hair),
    (0, 1.700, [0.0, -0.004], [0.084, 0.097], SKULL, Hair),
    (2, 1.735, [0.0, 0.007], [0.078, 0.100], SKULL, Hair),
    (0, 1.765, [0.0, 0.005], [0.057, 0.075], SKULL, Hair),
    (2, 1.782, [0.0, 0.002], [0.026, 0.036], SKULL, Hair),
];

/// Each style's name, weight and tubes.
#[rustfmt::skip]
pub(super) const HAIR: [(&str, f32, &[&[Ring]]); 4] = [
    ("short_hair", 4.0, &[CROP]),
    ("long_hair", 2.5, &[&[
        (2, 1.500, [0.0, -0.060], [0.078, 0.040], (SPINE[2], HEAD, 0.6), Hair),
        (1, 1.580, [0.0, -0.036], [0.092, 0.068], SKULL, Hair),
        (2, 1.660, [0.0, -0.018], [0.092, 0.086], SKULL, Hair),
        (0, 1.700, [0.0, -0.004], [0.089, 0.099], SKULL, Hair),
        (2, 1.735, [0.0, 0.007], [0.080, 0.101], SKULL, Hair),
        (0, 1.765, [0.0, 0.005], [0.058, 0.076], SKULL, Hair),
        (2, 1.782, [0.0, 0.002], [0.026, 0.036], SKULL, Hair),
    ]]),
    ("ponytail", 1.5, &[CROP, &[
        (1, 1.545, [0.0, -0.128], [0.008, 0.008], SKULL, Hair),
        (0, 1.610, [0.0, -0.134], [0.026, 0.024], SKULL, Hair),
        (1, 1.685, [0.0, -0.126], [0.032, 0.030], SKULL, Hair),
        (1, 1.728, [0.0, -0.100], [0.018, 0.020], SKULL, Hair),
    ]]),
    ("cap", 2.0, &[&[
        (1, 1.612, [0.0, -0.026], [0.050, 0.050], SKULL, Hair),
        (2, 1.660, [0.0, -0.020], [0.080, 0.078], SKULL, Hair),
        (2, 1.698, [0.0, 0.003], [0.085, 0.104], SKULL, Shirt),
        (1, 1.740, [0.0, 0.005], [0.079, 0.099], SKULL, Shirt),
        (0, 1.768, [0.0, 0.004], [0.058, 0.074], SKULL, Shirt),
        (2, 1.782, [0.0, 0.002], [0.026, 0.036], SKULL, Shirt),
    ], &[
        (1, 1.698, [0.0, 0.100], [0.068, 0.078], SKULL, Shirt),
        (1, 1.710, [0.0, 0.092], [0.064, 0.074], SKULL, Shirt),
    ]]),
];
