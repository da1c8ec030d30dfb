//! How different two agents of one character look.

use glam::Vec3;
use polloi_motion::{Look, Wardrobe, srgb};
use polloi_shot::Shot;
use rayon::prelude::*;

/// Two who differ by less than this are look-alikes.
pub const ALIKE: f32 = 0.25;
/// What differing in every choice adds.
const CHOICES: f32 = 0.25;
/// Two textures count as colours this far apart.
const TEXTURE: f32 = 0.5;

/// Everybody's look, as the eye takes it.
pub struct Appearances {
    /// For each character, its materials with their shares of its surface, largest first.
    shares: Vec<Vec<(usize, f32)>>,
    agents: Vec<Appearance>,
}

struct Appearance {
    character: usize,
    /// The sRGB colour and the texture of each material of its character's shares.
    surfaces: Box<[(Vec3, u32)]>,
    options: Box<[u32]>,
}

impl Appearances {
    /// Takes in the look of each of a shot's agents.
    pub fn new(shot: &Shot, look: impl Fn(usize) -> Look + Sync) -> Self {
        let shares: Vec<_> = shot.characters.iter().map(|own| shares(&own.wardrobe)).collect();
        let appearance = |agent: usize| {
            let (character, look) = (shot.character_of(agent), look(agent));
            let surface = |&(material, _): &(usize, f32)| {
                (srgb(look.colors[material]), look.textures[material].unwrap_or(0) as u32)
            };
            let choices = look.options.iter().zip(&shot.characters[character].wardrobe.choices);
            let varied = choices.filter(|(_, choice)| {
                choice.options.iter().filter(|own| own.weight > 0.0).count() > 1
            });
            Appearance {
                character,
                surfaces: shares[character].iter().map(surface).collect(),
                options: varied.map(|(&option, _)| option as u32).collect(),
            }
        };
        Self { agents: (0..shot.agents.len()).into_par_iter().map(appearance).collect(), shares }
    }

    /// Whether two agents of one character wear the same, in colours that differ by at most `within`.
    pub fn are_the_same(&self, one: usize, other: usize, within: f32) -> bool {
        self.agents[one].options == self.agents[other].options
            && self.difference(one, other, f32::MAX) <= within
    }

    /// Between the looks of two agents of one character. It stops counting at `limit`.
    #[inline]
    pub fn difference(&self, one: usize, other: usize, limit: f32) -> f32 {
        let (one, other) = (&self.agents[one], &self.agents[other]);
        let differing = one.options.iter().zip(&other.options).filter(|(a, b)| a != b).count();
        let mut sum = CHOICES * differing as f32 / one.options.len().max(1) as f32;
        for ((a, b), (_, share)) in
            one.surfaces.iter().zip(&other.surfaces).zip(&self.shares[one.character])
        {
            if sum >= limit {
                break;
            }
            sum += share * (a.0.distance(b.0) + if a.1 == b.1 { 0.0 } else { TEXTURE });
        }
        sum
    }
}

/// A piece counts by its area and by how often it is worn.
fn shares(wardrobe: &Wardrobe) -> Vec<(usize, f32)> {
    let mut areas = vec![0.0; wardrobe.materials.len()];
    for (index, piece) in wardrobe.pieces.iter().enumerate() {
        let chances = wardrobe.choices.iter().filter_map(|choice| {
            let with = choice.options.iter().filter(|own| own.pieces.contains(&index));
            let all: f32 = choice.options.iter().map(|own| own.weight).sum();
            Some(with.map(|own| own.weight).reduce(|a, b| a + b)? / all.max(f32::MIN_POSITIVE))
        });
        let (chance, body): (f32, _) = (chances.product(), &piece.levels[0]);
        for (triangle, &material) in body.triangles.iter().zip(&body.materials) {
            let [a, b, c] = triangle.map(|at| body.vertices[at as usize].position);
            areas[usize::from(material)] += chance * (b - a).cross(c - a).length();
        }
    }
    let whole = areas.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let mut shares: Vec<(usize, f32)> = areas.iter().map(|area| area / whole).enumerate().collect();
    shares.retain(|own| own.1 > 0.0);
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares
}
