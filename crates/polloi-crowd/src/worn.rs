//! The meshes and materials that the agents of a bake share.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use polloi_motion::model::Texture;
use polloi_motion::{Body, Look, Material, linear};
use polloi_shot::Shot;

/// Steps of each primary. A material for every part of every agent would swamp a scene.
const STEPS: f32 = 15.0;

/// Pieces of one character at one level of detail.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outfit {
    /// An index into the shot's characters.
    pub character: usize,
    /// Indices into its wardrobe.
    pub pieces: Vec<usize>,
    /// The level of detail.
    pub level: usize,
}

/// One of a character's materials, with a texture and a colour that agents can share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finish {
    /// An index into the shot's characters.
    pub character: usize,
    /// An index into its wardrobe's materials.
    pub material: usize,
    /// An index into its wardrobe's textures, of one that was found.
    pub texture: Option<usize>,
    /// Its colour.
    pub shade: Shade,
}

/// A colour rounded to even steps of its square root, which look evenly spaced. It is shown as a
/// hexadecimal digit for each primary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shade([u8; 3]);

/// All that some agents wear.
#[derive(Default)]
pub struct Worn {
    /// Each that has triangles, and the materials that they are made of, in order.
    pub outfits: BTreeMap<Outfit, Vec<usize>>,
    /// Those that are on some triangle.
    pub finishes: BTreeSet<Finish>,
}

impl Outfit {
    /// An identifier that no other outfit has, and that does not depend on who else is baked.
    pub fn name(&self, shot: &Shot) -> String {
        let mut name = format!("character{}_level{}", self.character, self.level);
        for piece in &self.pieces {
            let choices = shot.characters[self.character].wardrobe.choices.iter();
            if choices.flat_map(|own| &own.options).any(|option| option.pieces.contains(piece)) {
                name += &format!("_{piece}");
            }
        }
        name
    }

    /// Its pieces as one mesh.
    pub fn body(&self, shot: &Shot) -> Body {
        shot.characters[self.character].wardrobe.body(&self.pieces, self.level)
    }
}

impl Finish {
    /// How an agent with this look has one of its character's materials.
    pub fn of(shot: &Shot, character: usize, look: &Look, material: usize) -> Self {
        let textures = &shot.characters[character].wardrobe.textures;
        let texture = look.textures[material].filter(|&at| !textures[at].bytes.is_empty());
        Self { character, material, texture, shade: Shade::of(look.colors[material]) }
    }

    /// The studio's material.
    pub fn material<'a>(&self, shot: &'a Shot) -> &'a Material {
        &shot.characters[self.character].wardrobe.materials[self.material]
    }

    /// Its picture.
    pub fn texture<'a>(&self, shot: &'a Shot) -> Option<&'a Texture> {
        Some(&shot.characters[self.character].wardrobe.textures[self.texture?])
    }

    /// Its linear colour: the palette's own if one has this shade.
    pub fn color(&self, shot: &Shot) -> Vec3 {
        let mut palette = self.material(shot).palette.iter().copied().map(linear);
        palette.find(|&color| Shade::of(color) == self.shade).unwrap_or(self.shade.color())
    }
}

impl Shade {
    /// The nearest to a linear colour.
    pub fn of(linear: Vec3) -> Self {
        Self(linear.to_array().map(|part| (part.clamp(0.0, 1.0).sqrt() * STEPS).round() as u8))
    }

    fn color(self) -> Vec3 {
        self.0.map(|step| f32::from(step) / STEPS).map(|root| root * root).into()
    }
}

impl std::fmt::Display for Shade {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().try_for_each(|step| write!(out, "{step:x}"))
    }
}

impl Worn {
    /// Adds what one agent wears.
    pub fn add(&mut self, shot: &Shot, outfit: Outfit, look: &Look) {
        let character = outfit.character;
        let pieces = &shot.characters[character].wardrobe.pieces;
        let bodies = outfit.pieces.iter().map(|&piece| &pieces[piece].levels[outfit.level]);
        if bodies.clone().all(|body| body.triangles.is_empty()) {
            return;
        }
        let materials = self.outfits.entry(outfit.clone()).or_insert_with(|| {
            let used = bodies.flat_map(|body| &body.materials).map(|&at| usize::from(at));
            used.collect::<BTreeSet<usize>>().into_iter().collect()
        });
        self.finishes.extend(materials.iter().map(|&at| Finish::of(shot, character, look, at)));
    }
}
