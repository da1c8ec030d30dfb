//! A `[[placement]]` or an `[[emitter]]` as a node, with the curve or mesh that it stands on.

use glam::{DQuat, DVec3};
use polloi_io::paths::find;
use polloi_job::{Job, Result};
use polloi_shot::Up;
use polloi_shot::settings::{EmitterSettings, PlacementSettings};

use super::behaviour::thinking;
use super::moving::own_channel;
use super::{Maker, level};
use crate::edit::{Measure, Under, Value};
use crate::making::Made;
use crate::node::bare;
use crate::nodes::{EMITTER, NodeType};
use crate::scene::Nurbs;

impl Maker<'_> {
    pub(super) fn emitter(
        &mut self,
        own: &EmitterSettings,
        name: &str,
        job: &mut Job,
    ) -> Result<Made> {
        let made = self.placement(&EMITTER, &own.placement(), name, job)?;
        if own.count.is_some() {
            made.set(self.edit, "useCount", &[1.0])?;
        }
        let keyed = (&EmitterSettings::section(), &own.keys[..]);
        self.channel(own_channel(&made, "rate", Measure::Number), keyed, Some(own.rate), |own| {
            [own]
        })?;
        Ok(made)
    }

    pub(super) fn placement(
        &mut self,
        kind: &'static NodeType,
        own: &PlacementSettings,
        name: &str,
        job: &mut Job,
    ) -> Result<Made> {
        let made = self.member(kind, name, Under::World)?;
        thinking!(self, &made, own)?;
        self.overriding(&made, [own.radius, own.speed], own.avoid)?;
        if let Some(count) = own.count {
            made.set(self.edit, "count", &[count as f64])?;
        }
        for (attribute, value) in [("rows", own.rows as f64), ("seats", own.seats.into())] {
            if own.source.has(attribute) {
                made.set(self.edit, attribute, &[value])?;
            }
        }
        if own.in_groups > 0.0 {
            made.set(self.edit, "inGroups", &[own.in_groups])?;
            made.set(self.edit, "groupSize", &[own.group_size.0, own.group_size.1])?;
        }
        if own.hold_ranks {
            made.set(self.edit, "holdRanks", &[1.0])?;
        }
        if let Some(heading) = own.heading {
            let axis = if self.space.up == Up::Y { DVec3::Y } else { DVec3::Z };
            self.edit.set(&made.transform, "r", Value::Angles(&(axis * heading).to_array()))?;
            made.set(self.edit, "faceGoal", &[0.0])?;
        }
        if own.source.has("choose") {
            made.choose_as(self.edit, "choose", &own.choose)?;
        }
        if !own.route.is_empty() {
            self.route(&made, &own.route)?;
        }
        if let Some(offset) = own.goal_offset {
            made.set(self.edit, "goalOffset", &self.space.point_out(offset).to_array())?;
        }
        if let Some(color) = own.color {
            made.set(self.edit, "useColor", &[1.0])?;
            made.set(self.edit, "color", &color.0.as_dvec3().to_array())?;
        }
        for (attribute, metres) in [
            ("spacing", own.spacing),
            ("jitter", own.jitter),
            ("width", own.width),
            ("tread", own.tread),
            ("rise", own.rise),
        ] {
            if own.source.has(attribute) {
                self.lengths(&made, attribute, &[metres])?;
            }
        }
        let layout = if let Some(formation) = own.formation {
            self.put(&made.transform, own.at.unwrap_or_default())?;
            made.choose_as(self.edit, "formation", &formation)?;
            made.set(self.edit, "columns", &[own.columns.unwrap_or(0) as f64])?;
            "formation"
        } else if let Some(file) = &own.points {
            self.same_axes("this table", own.source.of("points"))?;
            made.set_text(self.edit, "points", &self.import.path(file))?;
            "table"
        } else if let Some(name) = &own.volume {
            made.set_text(self.edit, "volume", name)?;
            "volume"
        } else if let Some(file) = &own.mesh {
            self.surface(&made, own, file, job)?;
            "mesh"
        } else if own.area.is_empty() {
            self.line(&made, own.heading.unwrap_or(0.0), &own.curve)?;
            "curve"
        } else {
            let corners = own.area.iter().chain(&own.area[..1]).map(|&at| level(at, own.height));
            self.line(&made, own.heading.unwrap_or(0.0), &corners.collect::<Vec<_>>())?;
            "area"
        };
        made.choose(self.edit, "layout", layout).map(|()| made)
    }

    /// Gives a node whose transform has this heading a curve, and moves it to the curve's middle.
    pub(super) fn line(&mut self, made: &Made, heading: f64, points: &[DVec3]) -> Result<()> {
        let bound = |pick: fn(DVec3, DVec3) -> DVec3| points.iter().copied().fold(points[0], pick);
        let middle = bound(DVec3::min).midpoint(bound(DVec3::max));
        self.put(&made.transform, middle)?;
        let back = DQuat::from_rotation_y(-heading);
        let local = |&point: &DVec3| self.space.point_out(back * (point - middle));
        made.curve(self.edit, &Nurbs::through(points.iter().map(local))).map(drop)
    }

    fn surface(
        &mut self,
        made: &Made,
        own: &PlacementSettings,
        file: &str,
        job: &mut Job,
    ) -> Result<()> {
        let (mesh, origin) =
            (polloi_io::obj::read(&find(&self.import.file, file))?, self.import.shot.origin);
        if !mesh.paint.is_empty() {
            let warning = own.source.of("mesh").error("this mesh comes in without its paint");
            job.warn(
                &warning.help("paint its vertex colours again, or import the OBJ and connect it"),
            );
        }
        let inside = |&point: &DVec3| self.import.shot.space.point_in(point) - origin;
        let points: Vec<DVec3> = mesh.points.iter().map(inside).collect();
        let triangles = polloi_nav::triangulate_faces(&points, &mesh.faces);
        let points: Vec<_> = points.iter().map(|point| point.as_vec3()).collect();
        let name = format!("{}Mesh", bare(&made.transform));
        let shape = self.mesh(&name, origin, &points, &triangles)?;
        made.link(self.edit, "mesh", &shape)
    }
}
