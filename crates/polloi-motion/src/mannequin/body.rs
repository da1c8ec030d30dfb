//! The mannequin's body: tubes lofted through elliptical rings, at three levels of detail.

use std::f32::consts::TAU;

use glam::Vec3;

use super::colors::Fabric::{self, Hair, Shirt, Shoes, Skin, Trousers};
use super::colors::materials;
use super::{ARMS, HEAD, HIPS, LEGS, NECK, SPINE, outwards};
use crate::{Body, Piece, Vertex, Wardrobe};

/// For each level: the sides of a tube, and how far it strays from the finest, in metres.
const LEVELS: [(usize, f32); 3] = [(14, 0.0), (7, 0.02), (4, 0.06)];

/// One ring of a tube: the coarsest level that keeps it; its place along the tube; its centre and
/// radii across the tube; two joints and the weight of the second; and the material that follows.
type Ring = (usize, f32, [f32; 2], [f32; 2], (usize, usize, f32), Fabric);

/// The axis along a tube and the two across it.
type Axes = [Vec3; 3];
const UPRIGHT: Axes = [Vec3::Y, Vec3::X, Vec3::Z];
const SIDEWAYS: Axes = [Vec3::X, Vec3::Y, Vec3::Z];
const FORWARDS: Axes = [Vec3::Z, Vec3::X, Vec3::Y];

#[rustfmt::skip]
fn trunk() -> Vec<Ring> {
    let [waist, ribs, chest] = SPINE;
    vec![
        (2, 0.845, [0.0, -0.005], [0.075, 0.060], (HIPS, HIPS, 0.0), Trousers),
        (1, 0.890, [0.0, -0.012], [0.150, 0.104], (HIPS, HIPS, 0.0), Trousers),
        (0, 0.950, [0.0, -0.014], [0.170, 0.116], (HIPS, HIPS, 0.0), Trousers),
        (2, 1.010, [0.0, -0.006], [0.161, 0.110], (HIPS, waist, 0.1), Shirt),
        (0, 1.018, [0.0, -0.004], [0.167, 0.116], (HIPS, waist, 0.15), Shirt),
        (1, 1.100, [0.0, 0.004], [0.149, 0.106], (HIPS, waist, 0.65), Shirt),
        (0, 1.200, [0.0, 0.006], [0.152, 0.111], (waist, ribs, 0.5), Shirt),
        (1, 1.310, [0.0, 0.004], [0.167, 0.123], (ribs, chest, 0.45), Shirt),
        (0, 1.390, [0.0, -0.002], [0.176, 0.116], (chest, chest, 0.0), Shirt),
        (2, 1.455, [0.0, -0.012], [0.170, 0.088], (chest, chest, 0.0), Shirt),
        (0, 1.490, [0.0, -0.016], [0.112, 0.068], (chest, chest, 0.0), Shirt),
        (2, 1.512, [0.0, -0.012], [0.058, 0.057], (chest, NECK[0], 0.5), Skin),
        (0, 1.550, [0.0, -0.005], [0.049, 0.052], (NECK[0], NECK[1], 0.5), Skin),
        (1, 1.610, [0.0, 0.000], [0.050, 0.054], (NECK[1], HEAD, 0.8), Skin),
    ]
}

#[rustfmt::skip]
fn head() -> [Vec<Ring>; 3] {
    let skull = (HEAD, HEAD, 0.0);
    let face = vec![
        (2, 1.548, [0.0, 0.058], [0.026, 0.026], skull, Skin),
        (0, 1.565, [0.0, 0.040], [0.053, 0.058], skull, Skin),
        (2, 1.605, [0.0, 0.020], [0.069, 0.085], skull, Skin),
        (0, 1.655, [0.0, 0.011], [0.076, 0.094], skull, Skin),
        (2, 1.715, [0.0, 0.009], [0.074, 0.092], skull, Skin),
        (0, 1.745, [0.0, 0.006], [0.054, 0.070], skull, Skin),
    ];
    let hair = vec![
        (1, 1.612, [0.0, -0.026], [0.050, 0.050], skull, Hair),
        (2, 1.660, [0.0, -0.020], [0.080, 0.078], skull, Hair),
        (0, 1.700, [0.0, -0.004], [0.084, 0.097], skull, Hair),
        (2, 1.735, [0.0, 0.007], [0.078, 0.100], skull, Hair),
        (0, 1.765, [0.0, 0.005], [0.057, 0.075], skull, Hair),
        (2, 1.782, [0.0, 0.002], [0.026, 0.036], skull, Hair),
    ];
    let nose = vec![
        (0, 1.622, [0.0, 0.104], [0.012, 0.010], skull, Skin),
        (0, 1.632, [0.0, 0.107], [0.016, 0.019], skull, Skin),
        (0, 1.678, [0.0, 0.098], [0.007, 0.007], skull, Skin),
    ];
    [face, hair, nose]
}

#[rustfmt::skip]
fn arm([collar, upper, fore, hand]: [usize; 4]) -> [Vec<Ring>; 2] {
    let limb = vec![
        (1, 0.110, [1.436, -0.010], [0.050, 0.052], (collar, upper, 0.0), Shirt),
        (0, 0.160, [1.436, -0.010], [0.050, 0.060], (collar, upper, 0.15), Shirt),
        (2, 0.195, [1.436, -0.010], [0.050, 0.059], (collar, upper, 0.6), Shirt),
        (0, 0.250, [1.438, -0.010], [0.052, 0.056], (upper, upper, 0.0), Shirt),
        (1, 0.360, [1.440, -0.010], [0.048, 0.051], (upper, upper, 0.0), Shirt),
        (0, 0.435, [1.440, -0.010], [0.042, 0.043], (upper, fore, 0.1), Shirt),
        (2, 0.475, [1.440, -0.010], [0.041, 0.043], (upper, fore, 0.5), Shirt),
        (1, 0.525, [1.440, -0.010], [0.042, 0.044], (upper, fore, 0.95), Skin),
        (0, 0.530, [1.440, -0.010], [0.037, 0.040], (fore, fore, 0.0), Skin),
        (0, 0.600, [1.440, -0.010], [0.033, 0.038], (fore, fore, 0.0), Skin),
        (1, 0.725, [1.440, -0.010], [0.021, 0.028], (fore, hand, 0.4), Skin),
        (0, 0.770, [1.438, -0.008], [0.020, 0.040], (hand, hand, 0.0), Skin),
        (2, 0.825, [1.434, -0.008], [0.017, 0.043], (hand, hand, 0.0), Skin),
        (0, 0.865, [1.419, -0.008], [0.015, 0.038], (hand, hand, 0.0), Skin),
        (1, 0.890, [1.400, -0.008], [0.009, 0.027], (hand, hand, 0.0), Skin),
    ];
    let thumb = vec![
        (0, 0.750, [1.432, 0.012], [0.013, 0.014], (hand, hand, 0.0), Skin),
        (0, 0.790, [1.421, 0.036], [0.012, 0.013], (hand, hand, 0.0), Skin),
        (0, 0.835, [1.411, 0.042], [0.008, 0.008], (hand, hand, 0.0), Skin),
    ];
    [limb, thumb]
}

#[rustfmt::skip]
fn leg(side: usize) -> Vec<Ring> {
    let (thigh, shin, foot) = (LEGS[side].hip, LEGS[side].knee, LEGS[side].ankle);
    vec![
        (2, 0.085, [0.090, -0.002], [0.038, 0.044], (shin, foot, 0.4), Trousers),
        (0, 0.130, [0.090, -0.002], [0.042, 0.048], (shin, foot, 0.1), Trousers),
        (0, 0.230, [0.090, -0.006], [0.046, 0.051], (shin, shin, 0.0), Trousers),
        (1, 0.360, [0.090, -0.012], [0.057, 0.064], (shin, shin, 0.0), Trousers),
        (0, 0.450, [0.090, -0.002], [0.054, 0.058], (thigh, shin, 0.9), Trousers),
        (2, 0.500, [0.090, 0.004], [0.056, 0.062], (thigh, shin, 0.5), Trousers),
        (0, 0.555, [0.090, 0.004], [0.060, 0.064], (thigh, shin, 0.1), Trousers),
        (1, 0.700, [0.090, 0.004], [0.076, 0.083], (thigh, thigh, 0.0), Trousers),
        (0, 0.820, [0.089, -0.002], [0.084, 0.093], (HIPS, thigh, 0.95), Trousers),
        (2, 0.900, [0.085, -0.008], [0.084, 0.096], (HIPS, thigh, 0.65), Trousers),
        (1, 0.975, [0.078, -0.008], [0.074, 0.080], (HIPS, thigh, 0.15), Trousers),
    ]
}

#[rustfmt::skip]
fn shoe(side: usize) -> Vec<Ring> {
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

pub(super) fn wardrobe() -> Wardrobe {
    let level = |level: usize| {
        let mut body = Body::default();
        for rings in std::iter::once(trunk()).chain(head()) {
            loft(&mut body, level, &rings, UPRIGHT, 1.0);
        }
        for (side, joints) in ARMS.into_iter().enumerate() {
            for rings in arm(joints) {
                loft(&mut body, level, &rings, SIDEWAYS, outwards(side));
            }
            loft(&mut body, level, &leg(side), UPRIGHT, outwards(side));
            loft(&mut body, level, &shoe(side), FORWARDS, outwards(side));
        }
        body
    };
    let levels = (0..LEVELS.len()).map(level).collect();
    Wardrobe {
        errors: LEVELS.map(|level| level.1).into(),
        pieces: vec![Piece { name: "body".into(), joint: None, levels }],
        materials: materials(),
        tinted: Some(Shirt as usize),
        ..Wardrobe::default()
    }
}

/// Adds a closed tube. A `mirror` of -1 puts it on the right side.
fn loft(body: &mut Body, level: usize, rings: &[Ring], axes: Axes, mirror: f32) {
    let finest = rings;
    let rings: Vec<&Ring> = rings.iter().filter(|ring| ring.0 >= level).collect();
    let (sides, first) = (LEVELS[level].0, body.vertices.len());
    let [along, across, deep] = axes.map(|axis| axis * Vec3::new(mirror, 1.0, 1.0));
    // A polygon of few sides swells, so that it looks as wide as the ellipse that it stands for.
    let swell = 1.0 + 2.0 / (sides * sides) as f32;
    for &&(_, place, centre, radii, (joint, other, weight), _) in &rings {
        body.vertices.extend((0..sides).map(|side| {
            let (sine, cosine) = libm::sincosf(TAU * (side as f32 + 0.5) / sides as f32);
            let position = along * place
                + across * (centre[0] + radii[0] * swell * sine)
                + deep * (centre[1] + radii[1] * swell * cosine);
            let other = if weight > 0.0 { other } else { 0 };
            Vertex {
                position: position.with_y(position.y.max(0.0)),
                joints: [joint as u16, other as u16, 0, 0],
                weights: [1.0 - weight, weight, 0.0, 0.0],
            }
        }));
    }
    let flipped = deep.cross(across).dot(along) < 0.0;
    let mut add = |corners: [(usize, usize); 3], material: Fabric| {
        let [a, b, c] = corners.map(|(ring, side)| (first + ring * sides + side % sides) as u32);
        body.triangles.push(if flipped { [a, c, b] } else { [a, b, c] });
        body.materials.push(material as u16);
    };
    let Some(last) = rings.len().checked_sub(1) else { return };
    for (ring, side) in (0..last).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        // A span that skips rings looks like the finest body at its middle.
        let middle = rings[ring].1.midpoint(rings[ring + 1].1);
        let material = finest[finest.partition_point(|ring| ring.1 <= middle) - 1].5;
        add([(ring, side), (ring, side + 1), (ring + 1, side + 1)], material);
        add([(ring, side), (ring + 1, side + 1), (ring + 1, side)], material);
    }
    for side in 2..sides {
        add([(0, 0), (0, side), (0, side - 1)], rings[0].5);
        add([(last, 0), (last, side - 1), (last, side)], rings[last].5);
    }
}
