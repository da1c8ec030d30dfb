//! The settings of dynamics as attributes and nodes.

use polloi_job::Result;
use polloi_nav::Polyhedron;
use polloi_shot::settings::{AgentTypeSettings, ForceSettings, ShapeSettings};
use polloi_shot::{Space, Units};

use super::Maker;
use super::moving::own_channel;
use crate::CENTIMETRES;
use crate::edit::{Measure, Triangles, Under};
use crate::making::{Made, shape_name};
use crate::nodes::FORCE;

impl Maker<'_> {
    pub(super) fn falling(&mut self, made: &Made, own: &AgentTypeSettings) -> Result<()> {
        for (setting, attribute, value) in [
            ("ragdoll", "ragdoll", &[own.ragdoll.into()][..]),
            ("ragdoll_when_beaten", "ragdollWhenBeaten", &[own.ragdoll_when_beaten.into()]),
            ("muscles", "muscles", &[own.muscles]),
            ("lie_time", "lieTime", &[own.lie_time.0, own.lie_time.1]),
        ] {
            if own.source.has(setting) {
                made.set(self.edit, attribute, value)?;
            }
        }
        Ok(())
    }

    /// Gives a shape the mesh of its hull, which its transform carries.
    pub(super) fn hull(&mut self, made: &Made, solid: &Polyhedron) -> Result<()> {
        let (space, points) = (self.shot_axes(), solid.points().iter());
        let points = Vec::from_iter(points.map(|own| space.point_out(own.as_dvec3()).as_vec3()));
        let mesh =
            Triangles { points: &points, triangles: solid.triangles(), smooth: false, uvs: None };
        let holder = self.edit.create("transform", "hullMesh1", Under::Parent(&made.transform))?;
        let mesh = self.edit.mesh(&shape_name(&holder), &holder, mesh)?;
        self.edit.append((&mesh, "iog[0]"), ("initialShadingGroup", "dsm"))?;
        made.choose(self.edit, "form", "hull")?;
        made.link(self.edit, "mesh", &mesh)
    }

    pub(super) fn free(&mut self, made: &Made, own: &ShapeSettings) -> Result<()> {
        let numbers =
            [("free", 1.0), ("mass", own.mass), ("bounce", own.bounce), ("friction", own.friction)];
        numbers.iter().try_for_each(|&(attribute, own)| made.set(self.edit, attribute, &[own]))?;
        if let Some(frame) = own.release {
            made.set(self.edit, "useRelease", &[1.0])?;
            made.set(self.edit, "release", &[frame])?;
        }
        if let Some(velocity) = own.velocity {
            let axes = Space { units: Units::Metres, ..self.shot_axes() };
            let velocity = self.space.point_out(axes.point_in(velocity.into()));
            made.set(self.edit, "useVelocity", &[1.0])?;
            made.set(self.edit, "velocity", &velocity.to_array())?;
        }
        Ok(())
    }

    pub(super) fn force(&mut self, index: usize, own: &ForceSettings) -> Result<()> {
        let keyed = (&ForceSettings::section(), &own.keys[..]);
        let made = self.in_shot_axes(&FORCE, index, own.name.as_deref())?;
        self.transform(&made, keyed, Some(own.at), [own.rotate, [1.0; 3]])?;
        made.choose_as(self.edit, "kind", &own.kind)?;
        if let Some(frame) = own.start {
            made.set(self.edit, "useStart", &[1.0])?;
            made.set(self.edit, "start", &[frame])?;
            made.set(self.edit, "duration", &[own.duration])?;
        }
        for (setting, measure, fixed, scale) in [
            ("strength", Measure::Number, own.strength, 1.0),
            ("radius", Measure::Length, own.radius, CENTIMETRES),
            ("falloff", Measure::Number, own.falloff, 1.0),
        ] {
            let channel = own_channel(&made, setting, measure);
            self.channel(channel, keyed, Some(fixed), |own| [own * scale])?;
        }
        Ok(())
    }
}
