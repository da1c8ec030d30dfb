//! Regions, routes and what agent types prefer, as nodes and attributes.

use glam::DVec3;
use polloi_job::Result;
use polloi_shot::settings::{AgentTypeSettings, Cost, RegionSettings};

use super::{Maker, level};
use crate::edit::Under;
use crate::making::{Made, shape_name};
use crate::node::bare;
use crate::nodes::REGION;
use crate::scene::Nurbs;

impl Maker<'_> {
    pub(super) fn region(&mut self, index: usize, own: &RegionSettings) -> Result<()> {
        let name = &self.import.shot.navigation.regions[index].name;
        let made = self.member(&REGION, name, Under::World)?;
        self.tags(&made, &own.tags, &own.source)?;
        made.set(self.edit, "cost", &[own.cost])?;
        let corners = own.polygon.iter().chain(&own.polygon[..1]).map(|&at| level(at, own.height));
        self.line(&made, 0.0, &corners.collect::<Vec<_>>())
    }

    /// A curve of its own in the world, which stays where it is when its placement is moved.
    pub(super) fn route(&mut self, made: &Made, points: &[DVec3]) -> Result<()> {
        let (name, space) = (format!("{}Route", bare(&made.transform)), self.space);
        let transform = self.edit.create("transform", &name, Under::World)?;
        let curve = Nurbs::through(points.iter().map(|&point| space.point_out(point)));
        let shape = self.edit.curve(&shape_name(&transform), &transform, &curve)?;
        made.link(self.edit, "route", &shape)
    }

    pub(super) fn preferences(&mut self, made: &Made, own: &AgentTypeSettings) -> Result<()> {
        made.set(self.edit, "navigate", &[own.navigate.into()])?;
        self.lengths(made, "clearance", &[own.clearance])?;
        made.choose_as(self.edit, "side", &own.side)?;
        self.lengths(made, "shortcut", &[own.shortcut])?;
        made.set(self.edit, "avoidJams", &[own.avoid_jams])?;
        let written = |Cost { region, cost, place }: &Cost| {
            if region.contains(',') || region.trim() != region {
                let error = place.error(format!("Maya cannot hold a cost for {region:?}"));
                return Err(error.help("leave out its commas, and any space at its ends"));
            }
            Ok(format!("{region} = {cost}"))
        };
        let costs = own.costs.0.iter().map(written).collect::<Result<Vec<_>>>()?;
        if costs.is_empty() { Ok(()) } else { made.set_text(self.edit, "costs", &costs.join(", ")) }
    }
}
