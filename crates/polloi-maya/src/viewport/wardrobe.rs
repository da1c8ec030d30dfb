//! What is the same on every frame: each character's geometry, and each agent's colours.

use std::collections::BTreeMap;

use glam::Vec3;
use polloi_crowd::{Crowd, Pictures, Shades};
use polloi_motion::{Library, Piece, Placed};
use rayon::prelude::*;

use super::fallen::Fallen;
use super::parts::Parts;
use super::shared::{self, SharedPose, StandIn};
use super::stills::{self, Stills};
use super::surface::{self, Surface};
use super::swatches::Swatches;

/// The radius of a sphere about an agent's middle that holds it in any gait, in its own heights.
const REACH: f32 = 0.8;
/// How far flesh, and a tilt to a slope, may take a body past its joints, in its own heights.
const MARGIN: f32 = 0.3;

pub struct Wardrobe {
    /// For each of the shot's characters.
    pub costumes: Vec<Costume>,
    /// For each agent.
    pub looks: Vec<Look>,
    /// For each agent in turn, a colour for each of `swatches`, the most that a character has.
    pub colors: Vec<Vec3>,
    pub swatches: usize,
}

/// What chooses an agent's geometry.
#[derive(Clone, Copy, Default)]
pub struct Look {
    pub character: u32,
    pub style: u32,
    /// An index into its costume's outfits.
    pub outfit: u32,
    pub size: f32,
}

/// Pieces that somebody wears together.
pub struct Outfit {
    pub pieces: Vec<usize>,
}

/// A character in each of the ways that it is drawn.
pub struct Costume {
    /// Where each joint is at rest, in centimetres.
    pub rest: Vec<Vec3>,
    pub swatches: Swatches,
    pub is_textured: bool,
    /// For each piece and level of detail.
    pub surfaces: Vec<Vec<Surface>>,
    /// The usual one, and then the rest from commonest to rarest.
    pub outfits: Vec<Outfit>,
    pub parts: Parts,
    /// Those of the gait, and then the stills.
    pub poses: Vec<SharedPose>,
    pub stills: Stills,
    pub fallen: Fallen,
    /// The height of its highest point at rest, in centimetres.
    pub height: f32,
    /// The radius about half that height that holds it in any pose, likewise.
    pub reach: f32,
}

/// The outfit and the colours of each of a character's agents.
type Dressed = Vec<(u32, Vec<Vec3>)>;

impl Wardrobe {
    pub fn new(crowd: &Crowd) -> Self {
        let shot = crowd.shot();
        let mut casts = vec![Vec::new(); shot.characters.len()];
        (0..shot.agents.len()).for_each(|agent| casts[shot.character_of(agent)].push(agent));
        let costume = |(character, agents): (usize, &Vec<usize>)| {
            let looks: Vec<_> = agents.par_iter().map(|&agent| shot.look(agent)).collect();
            Costume::new(crowd.library(character), &looks)
        };
        let (costumes, dressed): (Vec<Costume>, Vec<Dressed>) =
            casts.par_iter().enumerate().map(costume).unzip();
        let swatches = costumes.iter().map(|own| own.swatches.0.len()).max().unwrap_or(0);
        let mut looks = vec![Look::default(); shot.agents.len()];
        let mut colors = vec![Vec3::ZERO; looks.len() * swatches];
        for ((agents, dressed), character) in casts.iter().zip(dressed).zip(0..) {
            for (&agent, (outfit, own)) in agents.iter().zip(dressed) {
                looks[agent] =
                    Look { character, style: shot.style(agent), outfit, size: shot.size(agent) };
                colors[agent * swatches..][..own.len()].copy_from_slice(&own);
            }
        }
        Self { costumes, looks, colors, swatches }
    }
}

impl Costume {
    fn new(library: &Library, looks: &[polloi_motion::Look]) -> (Self, Dressed) {
        let character = library.character();
        let rest: Vec<Vec3> =
            character.skeleton.rest_positions().iter().map(|at| 100.0 * at).collect();
        let (swatches, surfaces) = surfaces(&character.wardrobe);
        let (outfits, worn) = outfits(character.wardrobe.usual(), looks);
        let colors: Vec<Vec<Vec3>> = looks.par_iter().map(|look| swatches.colors(look)).collect();
        // Averaging square roots is nearly as the eye does, where a plain mean looks too pale.
        let mean = |swatch: usize| {
            let roots = colors.iter().map(|colors| colors[swatch].map(f32::sqrt));
            let mean = roots.sum::<Vec3>() / colors.len().max(1) as f32;
            mean * mean
        };
        let mean: Vec<Vec3> = (0..swatches.0.len()).map(mean).collect();

        let (height, moments) = (100.0 * character.height(), stills::moments(library));
        let joints = moments.iter().flatten().map(|joint| (joint.position, MARGIN));
        let flesh = character.wardrobe.vertices().map(|vertex| (vertex.position, 0.5 * MARGIN));
        let reaches = joints
            .chain(flesh)
            .map(|(at, margin)| (100.0 * at).distance(Vec3::Y * 0.5 * height) + margin * height);
        let (stills, chosen) = Stills::choose(character, &moments);
        let mut poses = shared::gait(library);
        poses.extend(chosen.into_iter().map(|moment| moments[moment].clone()));
        let usual = Vec::from_iter(outfits[0].pieces.iter().map(|&piece| &surfaces[piece][..]));
        let stand_in = StandIn::new(character, &usual, &swatches, &mean);
        let pose = |joints: &Vec<Placed>| {
            let scaled = |joint: &Placed| Placed { position: joint.position * 100.0, ..*joint };
            stand_in.pose(&surface::matrices(
                &rest,
                &Vec::from_iter(joints.iter().map(scaled)),
                1.0,
            ))
        };
        let costume = Self {
            height,
            reach: reaches.fold(REACH * height, f32::max),
            parts: Parts::new(&surfaces, &outfits, &rest, &character.wardrobe.errors),
            fallen: Fallen::new(library, &poses, shared::POSES - 1),
            poses: poses.par_iter().map(pose).collect(),
            is_textured: !character.wardrobe.textures.is_empty(),
            rest,
            swatches,
            outfits,
            stills,
            surfaces,
        };
        (costume, worn.into_iter().zip(colors).collect())
    }
}

fn surfaces(wardrobe: &polloi_motion::Wardrobe) -> (Swatches, Vec<Vec<Surface>>) {
    let pictures = Pictures::new(wardrobe);
    let shade = |piece: &Piece| piece.levels.iter().map(|body| pictures.shades(body)).collect();
    let shades: Vec<Vec<Shades>> = wardrobe.pieces.par_iter().map(shade).collect();
    let finest =
        wardrobe.pieces.iter().zip(&shades).map(|(piece, own)| (&piece.levels[0], &own[0]));
    let swatches = Swatches::new(wardrobe, &Vec::from_iter(finest));
    let levels = |(piece, shades): (&Piece, &Vec<Shades>)| {
        let surface =
            |(body, shades)| Surface::new(body, &swatches.of(wardrobe, body, shades), shades);
        piece.levels.iter().zip(shades).map(surface).collect()
    };
    let surfaces = wardrobe.pieces.par_iter().zip(&shades).map(levels).collect();
    (swatches, surfaces)
}

/// The outfits in their order, and the index of each look's.
fn outfits(usual: Vec<usize>, looks: &[polloi_motion::Look]) -> (Vec<Outfit>, Vec<u32>) {
    let mut counts = BTreeMap::new();
    looks.iter().for_each(|look| *counts.entry(&look.pieces).or_insert(0) += 1);
    // With many choices nobody may wear the likeliest of each, but it still stands for them all.
    counts.insert(&usual, usize::MAX);
    let mut order: Vec<&Vec<usize>> = counts.keys().copied().collect();
    order.sort_by_key(|pieces| std::cmp::Reverse(counts[pieces]));
    let numbers: BTreeMap<&Vec<usize>, u32> = order.iter().copied().zip(0..).collect();
    let outfits = order.iter().map(|&pieces| Outfit { pieces: pieces.clone() }).collect();
    (outfits, looks.iter().map(|look| numbers[&look.pieces]).collect())
}
