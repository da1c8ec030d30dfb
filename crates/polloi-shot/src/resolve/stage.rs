//! The ground made ready for placing agents on, so that it can be kept while placements change.

use std::sync::OnceLock;

use glam::{DVec3, Vec3, Vec3Swizzles};
use polloi_job::Result;
use polloi_motion::METRE;
use polloi_nav::{Ground, Limits, Solids, Surface, WallIndex};

use super::placement::Set;
use super::{
    Assets, ground, layout, navigation, perceived, resolve_timing, shapes, spots, traffic,
};
use crate::settings::ShotSettings;

/// A shot's ground, with its walls and solids found. It is slow to make and quick to place on.
pub struct Stage {
    origin: DVec3,
    ground: Ground,
    solids: Solids,
    /// Indexed when first needed, for a reach of 1, 2, 4 and up to 32 m.
    walls: [OnceLock<WallIndex>; 6],
}

impl Stage {
    /// Prepares the `ground` of `settings`, and reads nothing else.
    pub fn new(settings: &ShotSettings, assets: &mut dyn Assets) -> Result<Self> {
        let (origin, surfaces) = ground::resolve(settings, None, None, assets)?;
        Self::of(settings, origin, &surfaces)
    }

    pub(super) fn of(settings: &ShotSettings, origin: DVec3, surfaces: &[Surface]) -> Result<Self> {
        let ground = Ground::new(surfaces, navigation::limits(settings)?);
        ground::check_walkable(settings, &ground)?;
        Ok(Self { origin, ground, solids: Solids::new(surfaces), walls: Default::default() })
    }

    /// Each agent's start as [`super::resolve`] gives it: its place in the world in metres with Y
    /// up, its heading and its radius. The `ground` and characters of `settings` are not read.
    pub fn starts(
        &self,
        settings: &ShotSettings,
        assets: &mut dyn Assets,
    ) -> Result<Vec<(DVec3, f32, f32)>> {
        let (timing, kept) = (resolve_timing(settings)?, &super::Kept::default());
        let (settings, mut traffic) = traffic::resolve(settings, timing, kept)?;
        let settings = &*settings;
        let layouts = layout::read(settings, assets)?;
        let anchor = layout::anchor(settings, &layouts);
        let origin = DVec3::new(anchor.x, self.origin.y, anchor.y);
        let spots = spots(settings, timing, origin)?;
        let shapes = shapes::resolve(settings, timing, origin, assets)?;
        let terrain = self.seen_from(origin);
        let perceived = &perceived::resolve(settings, timing, origin)?;
        let set = Set {
            settings,
            timing,
            origin,
            terrain,
            spots: &spots,
            shapes: &shapes,
            perceived,
            kept,
        };
        let (_, agents, _) = set.place(&layouts, (&mut traffic, &mut Vec::new()), assets)?;
        let world = |agent: &crate::Agent| origin + agent.position.as_dvec3() / f64::from(METRE);
        Ok(agents.iter().map(|agent| (world(agent), agent.heading, agent.radius)).collect())
    }

    pub(super) fn seen_from(&self, origin: DVec3) -> Terrain<'_> {
        Terrain { stage: self, shift: (origin - self.origin).as_vec3() }
    }
}

/// A stage, for points that are measured from a shot's origin. Only the questions put to the ground
/// are shifted, so that scattering rounds its numbers the same way on any stage.
#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    stage: &'a Stage,
    /// Level, as both origins are at the height of the first piece of ground.
    shift: Vec3,
}

impl Terrain<'_> {
    pub fn limits(&self) -> Limits {
        self.stage.ground.limits()
    }

    pub fn nearest(&self, at: Vec3) -> Option<f32> {
        self.stage.ground.nearest(at + self.shift)
    }

    pub fn below(&self, at: Vec3) -> Option<f32> {
        self.stage.ground.below(at + self.shift)
    }

    /// The point on the nearest ground straight above or below that has headroom.
    pub fn dropped(&self, at: Vec3) -> Option<Vec3> {
        Some(at.with_y(self.stage.ground.with_headroom(at + self.shift)?))
    }

    /// [`Self::dropped`], or on top of any solid that is there.
    pub fn on_top(&self, at: Vec3) -> Option<Vec3> {
        let mut at = self.dropped(at)?;
        while self.is_in_solid(at) {
            at = self.dropped(at.with_y(self.stage.ground.above(at + self.shift)?))?;
        }
        Some(at)
    }

    pub fn is_in_solid(&self, at: Vec3) -> bool {
        self.stage.solids.enclose(&self.stage.ground, at + self.shift)
    }

    pub fn is_clear_of_walls(&self, at: Vec3, radius: f32) -> bool {
        let Stage { ground, walls, .. } = self.stage;
        let level = (0..walls.len() - 1).take_while(|level| radius >= (1 << level) as f32).count();
        let (walls, at) =
            (walls[level].get_or_init(|| ground.walls((1 << level) as f32)), at + self.shift);
        walls.is_open(at.xz()) || walls.near::<1>(at).all(|(_, distance)| distance >= radius)
    }
}
