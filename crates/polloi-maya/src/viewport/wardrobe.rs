//! What is the same on every frame: each character's geometry, and each agent's colours.

use glam::Vec3;
use polloi_crowd::Crowd;
use polloi_motion::Library;
use rayon::prelude::*;

use super::parts::{self, Part};
use super::shared::{self, SharedPose};
use super::stills::{self, Stills};
use super::surface::Surface;

/// The radius of a sphere about an agent's middle that holds it in any gait, in its own heights.
const REACH: f32 = 0.8;
/// How far flesh, and a tilt to a slope, may take a body past its joints, in its own heights.
const MARGIN: f32 = 0.3;

pub type Palette = [Vec3; 5];

pub struct Wardrobe {
    /// For each of the shot's characters.
    pub costumes: Vec<Costume>,
    /// For each agent.
    pub looks: Vec<Look>,
    pub palettes: Vec<Palette>,
}

/// What chooses an agent's geometry.
pub struct Look {
    pub character: u32,
    pub style: u32,
}

/// A character in each of the ways that it is drawn.
pub struct Costume {
    /// For each level of detail.
    pub surfaces: Vec<Surface>,
    pub parts: Vec<Vec<Part>>,
    /// Those of the gait, and then the stills.
    pub poses: Vec<SharedPose>,
    pub stills: Stills,
    /// The height of its highest point at rest, in centimetres.
    pub height: f32,
    /// The radius about half that height that holds it in any pose, likewise.
    pub reach: f32,
}

impl Wardrobe {
    pub fn new(crowd: &Crowd) -> Self {
        let shot = crowd.shot();
        let agent = |agent: usize| {
            let character = shot.character_of(agent) as u32;
            let colors = shot.look(agent).colors;
            let palette = std::array::from_fn(|at| colors.get(at).copied().unwrap_or(Vec3::ONE));
            (Look { character, style: shot.style(agent) }, palette)
        };
        let (looks, palettes): (_, Vec<Palette>) =
            (0..shot.agents.len()).into_par_iter().map(agent).unzip();
        // Averaging square roots is nearly as the eye does, where a plain mean looks too pale.
        let mean: Palette = std::array::from_fn(|material| {
            let roots = palettes.iter().map(|palette| palette[material].map(f32::sqrt));
            let mean = roots.sum::<Vec3>() / palettes.len().max(1) as f32;
            mean * mean
        });
        let costume = |character| Costume::new(crowd.library(character), &mean);
        let costumes = (0..shot.characters.len()).into_par_iter().map(costume).collect();
        Self { costumes, looks, palettes }
    }
}

impl Costume {
    fn new(library: &Library, mean: &Palette) -> Self {
        let character = library.character();
        let rest = character.skeleton.rest_positions();
        let surfaces: Vec<_> = (0..character.wardrobe.errors.len())
            .map(|level| {
                Surface::new(&character.wardrobe.body(&character.wardrobe.usual(), level), &rest)
            })
            .collect();
        let heights = surfaces[0].points.iter().map(|point| point.position.y);
        let (height, moments) = (heights.fold(1.0, f32::max), stills::moments(library));
        let reaches = moments.iter().flatten().map(|joint| {
            (100.0 * joint.position).distance(Vec3::Y * 0.5 * height) + MARGIN * height
        });
        let (stills, chosen) = Stills::choose(character, &moments);
        let mut poses = shared::gait(library);
        poses.extend(chosen.into_iter().map(|moment| moments[moment].clone()));
        let pose = |joints: &Vec<_>| SharedPose::new(character, &surfaces, joints, mean);
        Self {
            height,
            reach: reaches.fold(REACH * height, f32::max),
            parts: surfaces.iter().map(parts::cut).collect(),
            poses: poses.par_iter().map(pose).collect(),
            stills,
            surfaces,
        }
    }
}
