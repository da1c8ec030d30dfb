//! The mannequin's materials.

use glam::{Vec3, vec3};

use crate::Material;

/// A material, by its index.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fabric {
    Skin,
    Hair,
    Shirt,
    Trousers,
    Shoes,
}

// sRGB, each as a run of shades to choose along.
const SKIN: [Vec3; 3] = [vec3(0.94, 0.78, 0.66), vec3(0.76, 0.56, 0.41), vec3(0.36, 0.24, 0.17)];
const HAIR: [Vec3; 5] = [
    vec3(0.62, 0.61, 0.60),
    vec3(0.07, 0.06, 0.06),
    vec3(0.16, 0.11, 0.08),
    vec3(0.38, 0.23, 0.12),
    vec3(0.74, 0.60, 0.35),
];
const SHIRTS: [Vec3; 8] = [
    vec3(0.76, 0.22, 0.20),
    vec3(0.90, 0.62, 0.20),
    vec3(0.90, 0.88, 0.80),
    vec3(0.36, 0.58, 0.32),
    vec3(0.18, 0.56, 0.62),
    vec3(0.20, 0.32, 0.66),
    vec3(0.52, 0.30, 0.56),
    vec3(0.22, 0.22, 0.25),
];
const TROUSERS: [Vec3; 4] = [
    vec3(0.24, 0.32, 0.46),
    vec3(0.14, 0.14, 0.17),
    vec3(0.38, 0.30, 0.22),
    vec3(0.62, 0.57, 0.46),
];
const SHOES: [Vec3; 2] = [vec3(0.09, 0.08, 0.08), vec3(0.34, 0.23, 0.15)];

pub(super) fn materials() -> Vec<Material> {
    let material = |(name, palette, shade): (&str, &[Vec3], f32)| Material {
        name: name.into(),
        palette: palette.into(),
        blend: true,
        shade,
        textures: Vec::new(),
    };
    let all: [(_, &[Vec3], _); 5] = [
        ("skin", &SKIN, 0.0),
        ("hair", &HAIR, 0.0),
        ("shirt", &SHIRTS, 0.25),
        ("trousers", &TROUSERS, 0.0),
        ("shoes", &SHOES, 0.0),
    ];
    all.map(material).into()
}
