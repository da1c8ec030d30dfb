//! Plays a cache in the viewport. What is drawn depends only on the cache and a [`Show`].
//!
//! | From the eye | Pose | Drawn as |
//! |---|---|---|
//! | The nearest `skinned` | Exact | Skinned meshes, made afresh each time |
//! | The rest of the nearest `posed` | Exact | An instance of a rigid part for each joint |
//! | As many more of the nearest rag-dolls | Exact | The same |
//! | The next few thousand | Shared | An instance for each of four colours, in the usual pieces |
//! | The rest | Shared | Two instances: their own main colour, and the crowd's mean ones |
//!
//! Geometry is in centimetres with Y up, near its own origin. Instances carry it to the scene.

mod fallen;
mod parts;
mod pick;
mod shapes;
mod shared;
mod skinned;
mod stills;
mod surface;
mod survey;
mod swatches;
mod wardrobe;

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;
use polloi_crowd::{Crowd, Cursor};
use polloi_job::{Pool, Result};
use polloi_shot::Up;

pub use pick::Aim;

use crate::drawing::Drawing;
use shapes::FreeShapes;
use survey::Survey;
use wardrobe::Wardrobe;

/// What to show of a cache.
#[derive(Clone, Copy, Debug)]
pub struct Show<'a> {
    /// A frame or sub-frame of the cache. One outside it holds the nearer end.
    pub frame: f64,
    /// The scene's up axis, whatever the cache's.
    pub up: Up,
    /// Where it is seen from, in the world, in centimetres.
    pub eye: DVec3,
    /// How many of the nearest agents are posed exactly.
    pub posed: usize,
    /// How many of the nearest of those are skinned.
    pub skinned: usize,
    /// Agents to highlight. Numbers that the cache does not have are ignored.
    pub picked: &'a [RangeInclusive<usize>],
    /// Agents to leave out, who cannot be picked either.
    pub hidden: &'a [RangeInclusive<usize>],
}

/// A cache being played.
pub struct Playback {
    crowd: Arc<Crowd>,
    cursors: Vec<Cursor>,
    shapes: FreeShapes,
    /// Made when it is first needed, since that takes threads.
    wardrobe: Option<Wardrobe>,
}

impl Playback {
    /// Plays a crowd.
    pub fn new(crowd: Arc<Crowd>) -> Self {
        let shapes = FreeShapes::new(&crowd);
        Self { cursors: Cursor::all(&crowd), shapes, wardrobe: None, crowd }
    }

    /// Plays another edit of the same cache. Unless looks differ, no geometry is made or sent again.
    pub fn followed_by(self, crowd: Arc<Crowd>) -> Self {
        let (old, new) = (self.crowd.shot(), crowd.shot());
        let looks_alike = std::ptr::eq(old, new)
            || std::ptr::eq(self.crowd.cache(), crowd.cache())
                && old.agents.len() == new.agents.len()
                && (&old.placements, &old.cast) == (&new.placements, &new.cast)
                && (&old.retouches, &old.characters) == (&new.retouches, &new.characters);
        Self { wardrobe: self.wardrobe.filter(|_| looks_alike), ..Self::new(crowd) }
    }

    /// The buffers for one frame. Every drawing of one playback starts with the same keys and
    /// geometries, some with no instances. Only the skinned batches at its end are new.
    pub fn draw(&mut self, show: &Show, pool: &Pool) -> Result<Drawing> {
        let Self { crowd, cursors, shapes, wardrobe } = self;
        pool.run(|| {
            let wardrobe = wardrobe.get_or_insert_with(|| Wardrobe::new(crowd));
            let survey = Survey::new(crowd, wardrobe, cursors, show)?;
            let tiers = survey.tiers(show.posed, show.skinned);
            let (figures, far) = rayon::join(
                || survey.pose(cursors, &tiers.posed),
                || shared::draw(&survey, &tiers),
            );
            let figures = figures?;
            let (skinned, rigid) = figures.split_at(tiers.skinned);
            let (near, middle) =
                rayon::join(|| skinned::draw(&survey, skinned), || parts::draw(&survey, rigid));
            let shapes = shapes.draw(crowd, show)?;
            let mut batches: Vec<_> = [shapes, far, middle, near].into_iter().flatten().collect();
            batches.iter_mut().zip(0..).for_each(|(batch, key)| batch.key = key);
            Ok(Drawing { batches })
        })
    }

    /// The agents that are aimed at, in order of number. A ray gives at most one.
    pub fn pick(&mut self, show: &Show, aim: &Aim, pool: &Pool) -> Result<Vec<usize>> {
        let Self { crowd, cursors, wardrobe, .. } = self;
        pool.run(|| {
            let wardrobe = wardrobe.get_or_insert_with(|| Wardrobe::new(crowd));
            pick::pick(&Survey::new(crowd, wardrobe, cursors, show)?, cursors, aim)
        })
    }
}
