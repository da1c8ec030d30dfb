//! What a character may wear: pieces, the materials they are made of, and choices among them.

mod body;
mod gather;
mod graft;
mod packing;
mod simplify;
#[cfg(test)]
mod tests;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use body::{Body, Vertex};
pub(crate) use gather::unused;

use crate::model::Texture;

/// The least and greatest size of an agent.
pub const SIZES: [f32; 2] = [0.05, 20.0];

/// Everything that a character's agents are drawn with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wardrobe {
    /// For each level of detail, finest first, the most that a piece strays, in metres.
    pub errors: Vec<f32>,
    /// The meshes. Their names differ.
    pub pieces: Vec<Piece>,
    /// A piece is worn unless a choice that offers it falls on an option without it.
    pub choices: Vec<Choice>,
    /// What triangles are made of. Their names differ.
    pub materials: Vec<Material>,
    /// The pictures that materials use. Their names differ.
    pub textures: Vec<Texture>,
    /// The material that takes a placement's colour.
    pub tinted: Option<usize>,
    /// The least and greatest scale of an agent.
    pub size: [f32; 2],
}

/// A body, a garment or a prop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Its mesh's name.
    pub name: String,
    /// The joint that carries it, if it is rigid. Its vertices are weighted to that joint too.
    pub joint: Option<usize>,
    /// One for each of [`Wardrobe::errors`]. A small piece's plainest may be empty.
    pub levels: Vec<Body>,
}

/// Options of which each agent gets one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// Its name, which keys its random number.
    pub name: String,
    /// At least one.
    pub options: Vec<Alternative>,
}

/// One option of a choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    /// Its name.
    pub name: String,
    /// How often it is chosen, against the others.
    pub weight: f32,
    /// Indices into [`Wardrobe::pieces`]. It may have none.
    pub pieces: Vec<usize>,
}

/// A surface, and the ways that it varies between agents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// The studio's name for it.
    pub name: String,
    /// At least one colour, in sRGB from 0 to 1. It multiplies any texture.
    pub palette: Vec<Vec3>,
    /// Whether an agent's colour may be anywhere between two neighbours in the palette.
    pub blend: bool,
    /// The part by which an agent's colour may be darker.
    pub shade: f32,
    /// Indices into [`Wardrobe::textures`], each with its weight. It may have none.
    pub textures: Vec<(usize, f32)>,
}

/// How one agent looks.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// For each choice, the index of its option.
    pub options: Vec<usize>,
    /// The pieces that those leave it wearing, in order.
    pub pieces: Vec<usize>,
    /// For each material, in linear RGB. It multiplies any texture.
    pub colors: Vec<Vec3>,
    /// For each material, an index into [`Wardrobe::textures`].
    pub textures: Vec<Option<usize>>,
    /// Its scale.
    pub size: f32,
}

/// An sRGB colour in linear RGB.
pub fn linear(color: Vec3) -> Vec3 {
    color.map(|channel| libm::powf(channel.max(0.0), 2.2))
}

/// A linear RGB colour in sRGB.
pub fn srgb(color: Vec3) -> Vec3 {
    color.map(|channel| libm::powf(channel.max(0.0), 1.0 / 2.2))
}

impl Default for Wardrobe {
    fn default() -> Self {
        Self {
            errors: vec![0.0],
            pieces: Vec::new(),
            choices: Vec::new(),
            materials: Vec::new(),
            textures: Vec::new(),
            tinted: None,
            size: [1.0; 2],
        }
    }
}

impl Material {
    /// One that is the same sRGB colour on everybody.
    pub fn plain(name: &str, color: Vec3) -> Self {
        let (name, palette) = (name.into(), vec![color]);
        Self { name, palette, blend: false, shade: 0.0, textures: Vec::new() }
    }
}

impl Wardrobe {
    /// The pieces that are worn, given the option of each choice.
    pub fn worn(&self, options: &[usize]) -> Vec<usize> {
        let mut worn = vec![true; self.pieces.len()];
        for (choice, &chosen) in self.choices.iter().zip(options) {
            let kept = &choice.options[chosen].pieces;
            for piece in choice.options.iter().flat_map(|option| &option.pieces) {
                worn[*piece] &= kept.contains(piece);
            }
        }
        (0..worn.len()).filter(|&piece| worn[piece]).collect()
    }

    /// The likeliest option of each choice, or the first of equals.
    pub fn usual_options(&self) -> Vec<usize> {
        let likeliest = |choice: &Choice| {
            let weight = |option: &usize| choice.options[*option].weight;
            (0..choice.options.len()).min_by(|a, b| weight(b).total_cmp(&weight(a))).unwrap_or(0)
        };
        self.choices.iter().map(likeliest).collect()
    }

    /// The pieces of [`Self::usual_options`].
    pub fn usual(&self) -> Vec<usize> {
        self.worn(&self.usual_options())
    }

    /// Some pieces as one mesh, at a level of detail.
    pub fn body(&self, pieces: &[usize], level: usize) -> Body {
        let mut body = Body::default();
        pieces.iter().for_each(|&piece| body.append(&self.pieces[piece].levels[level]));
        body
    }

    /// The vertices of every piece at its finest.
    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.pieces.iter().flat_map(|piece| &piece.levels[0].vertices)
    }

    /// Whether every index and length is usable with this many joints.
    pub fn is_sound(&self, joints: usize) -> bool {
        let is_weight = |weight: f32| weight.is_finite() && weight >= 0.0;
        let piece = |piece: &Piece| {
            piece.levels.len() == self.errors.len()
                && piece.joint.is_none_or(|joint| joint < joints)
                && piece.levels.iter().all(|body| body.is_sound(joints, self.materials.len()))
        };
        let option = |option: &Alternative| {
            is_weight(option.weight) && option.pieces.iter().all(|&at| at < self.pieces.len())
        };
        let material = |material: &Material| {
            let texture =
                |&(at, weight): &(usize, f32)| at < self.textures.len() && is_weight(weight);
            !material.palette.is_empty() && material.textures.iter().all(texture)
        };
        !self.errors.is_empty()
            && self.pieces.iter().all(piece)
            && self
                .choices
                .iter()
                .all(|own| !own.options.is_empty() && own.options.iter().all(option))
            && self.materials.iter().all(material)
            && self.tinted.is_none_or(|material| material < self.materials.len())
            && self.size.iter().all(|size| (SIZES[0]..=SIZES[1]).contains(size))
    }
}
