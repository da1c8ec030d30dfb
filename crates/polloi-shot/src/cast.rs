//! Looks and gaits that are given to agents, in place of those that they would draw.

use polloi_motion::Wardrobe;
use serde::{Deserialize, Serialize};

use crate::Shot;

/// What one agent is given. Whatever is `None`, or past the end of a list, stays random.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// The low byte of its style, which chooses its clips and tempo.
    pub gait: Option<u8>,
    /// Where in its stride it starts, in hundredths.
    pub phase: Option<u8>,
    /// For each choice, an index into its options.
    pub options: Vec<Option<usize>>,
    /// For each material, its sRGB colour before any placement's.
    pub colors: Vec<Option<[u8; 3]>>,
    /// For each material, how much darker it is, in hundredths.
    pub shades: Vec<Option<u8>>,
    /// For each material, an index into the wardrobe's textures.
    pub textures: Vec<Option<usize>>,
}

/// What layers give one agent, beyond a [`Part`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Retouch {
    /// In place of [`Shot::size`].
    pub size: Option<f32>,
    /// In place of [`Shot::style`].
    pub style: Option<u32>,
    /// Whether its placement's colour is left out.
    pub is_untinted: bool,
}

/// A column of a cast file that belongs to a choice or a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is a list of a `Part`")]
pub enum Aspect {
    Choice,
    Color,
    Shade,
    Texture,
}

impl Aspect {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Choice, Self::Color, Self::Shade, Self::Texture];

    /// What a column's heading has before the colon.
    pub fn word(self) -> &'static str {
        ["choice", "color", "shade", "texture"][self as usize]
    }

    /// The names of a wardrobe's choices or materials.
    pub fn names(self, wardrobe: &Wardrobe) -> Vec<&str> {
        match self {
            Self::Choice => wardrobe.choices.iter().map(|own| own.name.as_str()).collect(),
            _ => wardrobe.materials.iter().map(|own| own.name.as_str()).collect(),
        }
    }
}

impl Part {
    fn is_sound(&self, wardrobe: &Wardrobe) -> bool {
        let mut options = self.options.iter().zip(&wardrobe.choices);
        let is_offered = |(texture, material): (&Option<usize>, &polloi_motion::Material)| {
            texture.is_none_or(|at| material.textures.iter().any(|own| own.0 == at))
        };
        options.all(|(option, choice)| option.is_none_or(|at| at < choice.options.len()))
            && self.textures.iter().zip(&wardrobe.materials).all(is_offered)
            && self.shades.iter().chain([&self.phase]).flatten().all(|&hundredths| hundredths < 100)
    }
}

impl Shot {
    /// Whether the cast fits the agents and their wardrobes, which must be sound.
    pub(crate) fn cast_is_sound(&self) -> bool {
        let mut parts = self.cast.iter().enumerate();
        self.cast.len() <= self.agents.len()
            && parts.all(|(agent, part)| part.is_sound(self.wardrobe_of(agent)))
    }
}
