//! The mannequin's wardrobe: each garment on each build, and the choices among them.

use super::clothes::{self, FACE, HAIR, Length};
use super::colors::{Fabric, materials};
use super::tube::{FORWARDS, LEVELS, Ring, SIDEWAYS, UPRIGHT, loft};
use super::{ARMS, HIPS, LEGS, outwards};
use crate::{Alternative, Body, Choice, Piece, Vertex, Wardrobe};

/// Each build's name and weight, and how much stouter than the average it is.
const BUILDS: [(&str, f32, f32); 3] =
    [("slight", 3.0, -0.7), ("average", 5.0, 0.0), ("heavy", 2.0, 1.0)];
/// Each garment's name and weight, and how it is added at a level and a stoutness.
type Garment = (&'static str, f32, fn(&mut Body, usize, f32));
const TOPS: [Garment; 3] = [
    ("tshirt", 3.5, |body, level, stout| top(body, level, stout, clothes::shirt(), Length::Short)),
    ("jumper", 4.0, |body, level, stout| top(body, level, stout, clothes::shirt(), Length::Long)),
    ("coat", 2.5, |body, level, stout| top(body, level, stout, clothes::coat(), Length::Long)),
];
const BOTTOMS: [Garment; 3] = [
    ("trousers", 6.5, |body, level, stout| bottom(body, level, stout, Length::Long)),
    ("shorts", 1.5, |body, level, stout| bottom(body, level, stout, Length::Short)),
    ("skirt", 2.0, |body, level, stout| bottom(body, level, stout, Length::Bare)),
];

pub(super) fn wardrobe() -> Wardrobe {
    let mut pieces = Vec::new();
    let mut add = |name: &str, make: &dyn Fn(&mut Body, usize)| {
        let level = |level| {
            let mut body = Body::default();
            make(&mut body, level);
            body
        };
        let levels = (0..LEVELS.len()).map(level).collect();
        pieces.push(Piece { name: name.into(), joint: None, levels });
    };
    let upright = |body: &mut Body, level, tubes: &[&[Ring]]| {
        tubes.iter().for_each(|rings| loft(body, level, rings, UPRIGHT, 1.0));
    };
    add("head", &|body, level| upright(body, level, &FACE));
    add("shoes", &|body, level| {
        (0..2).for_each(|side| loft(body, level, &clothes::shoe(side), FORWARDS, outwards(side)));
    });
    for (name, _, tubes) in HAIR {
        add(name, &|body, level| upright(body, level, tubes));
    }
    for (build, _, stout) in BUILDS {
        for (garment, _, make) in TOPS.iter().chain(&BOTTOMS) {
            add(&format!("{build}_{garment}"), &|body, level| make(body, level, stout));
        }
    }
    let choice = |name: &str, options: &[(&str, f32)]| {
        let option = |&(name, weight): &(&str, f32)| {
            let is_in = |own: &str| own == name || own.split('_').any(|word| word == name);
            let pieces = (0..pieces.len()).filter(|&piece| is_in(&pieces[piece].name)).collect();
            Alternative { name: name.into(), weight, pieces }
        };
        Choice { name: name.into(), options: options.iter().map(option).collect() }
    };
    Wardrobe {
        errors: LEVELS.map(|level| level.1).into(),
        choices: vec![
            choice("body", &BUILDS.map(|own| (own.0, own.1))),
            choice("top", &TOPS.map(|own| (own.0, own.1))),
            choice("bottom", &BOTTOMS.map(|own| (own.0, own.1))),
            choice("hairstyle", &HAIR.map(|own| (own.0, own.1))),
        ],
        pieces,
        materials: materials(),
        tinted: Some(Fabric::Shirt as usize),
        ..Wardrobe::default()
    }
}

fn top(body: &mut Body, level: usize, stout: f32, rings: Vec<Ring>, sleeve: Length) {
    trunk(body, level, stout, rings, true);
    for (side, joints) in ARMS.into_iter().enumerate() {
        let mut rings = clothes::arm(joints, sleeve);
        for (_, along, _, radii, ..) in &mut rings {
            *radii = radii.map(|radius| radius * (1.0 + 0.2 * stout * ramp(*along, 0.76, 0.5)));
        }
        loft(body, level, &rings, SIDEWAYS, outwards(side));
        loft(body, level, &clothes::thumb(joints[3]), SIDEWAYS, outwards(side));
    }
}

fn bottom(body: &mut Body, level: usize, stout: f32, cloth: Length) {
    let is_skirt = cloth == Length::Bare;
    let rings = if is_skirt { clothes::skirt() } else { clothes::pelvis() };
    trunk(body, level, stout, rings, is_skirt);
    for side in 0..2 {
        let mut rings = clothes::leg(side, cloth);
        for (_, height, centre, radii, ..) in &mut rings {
            *radii = radii.map(|radius| radius * (1.0 + 0.17 * stout * ramp(*height, 0.0, 0.3)));
            centre[0] += 0.012 * stout * ramp(*height, 0.5, 0.85);
        }
        loft(body, level, &rings, UPRIGHT, outwards(side));
    }
}

/// A tube round the trunk. If it `hangs`, what is below the hips swings with the thighs.
fn trunk(body: &mut Body, level: usize, stout: f32, mut rings: Vec<Ring>, hangs: bool) {
    for (_, height, centre, radii, ..) in &mut rings {
        let girth = stout * ramp(*height, 1.53, 1.3);
        let belly = ramp(*height, 0.95, 1.1) * ramp(*height, 1.4, 1.2);
        radii[0] *= 1.0 + girth * (0.15 + 0.1 * belly);
        radii[1] *= 1.0 + girth * 0.15 + girth.max(0.0) * 0.2 * belly;
        centre[1] += girth.max(0.0) * (0.012 + 0.022 * belly);
    }
    let first = body.vertices.len();
    loft(body, level, &rings, UPRIGHT, 1.0);
    let low = body.vertices[first..].iter_mut().filter(|own| hangs && own.position.y < 0.95);
    for Vertex { position, joints, weights } in low {
        let (swing, own) = (0.9 * ramp(position.y, 0.98, 0.8), ramp(position.x.abs(), -0.05, 0.05));
        let side = usize::from(position.x < 0.0);
        *joints = [LEGS[side].hip, HIPS, LEGS[1 - side].hip, 0].map(|joint| joint as u16);
        *weights = [swing * own, 1.0 - swing, swing * (1.0 - own), 0.0];
    }
}

/// 0 at `from` and before it, and 1 at `to` and past it.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
