//! Shapes and bounds, fitted to what is selected, and forces.

use glam::DVec3;
use polloi_job::{Error, Result, one_of};

use super::super::connect::attach;
use super::{AHEAD, Maker, meshes_under, node};
use crate::edit::{Under, Value};
use crate::making::Made;
use crate::node::{parent, world_matrix};
use crate::nodes::{FORCE, FORMS, NodeType, SHAPE};

/// How far a blast from the shelf reaches, in centimetres.
const BLAST: f64 = 800.0;

impl Maker<'_, '_, '_> {
    /// One under each object, round its meshes if it has any, or else one on the floor.
    pub(super) fn solids(
        &mut self,
        kind: &'static NodeType,
        objects: &[String],
    ) -> Result<Vec<Made>> {
        let (asked, forms) =
            (self.call.text("form").unwrap_or("box"), FORMS.iter().map(|own| own.0));
        let Some(form) = forms.clone().find(|&own| own == asked) else {
            let error = Error::new(format!("`{asked}` is not a form of shape"));
            return Err(error.help(one_of(asked, &Vec::from_iter(forms))));
        };
        if form == "hull" {
            return self.hulls(objects);
        }
        let objects = objects.iter().filter(|object| object.starts_with('|'));
        let mut all =
            objects.map(|own| self.fitted(kind, form, own)).collect::<Result<Vec<_>>>()?;
        if all.is_empty() {
            let made = self.member(kind, Under::World)?;
            let half = kind.attribute("box").default[1] / 2.0;
            self.put(&made.transform, DVec3::new(0.0, half, AHEAD * 0.6))?;
            all.push(made);
        }
        if form != "box" {
            all.iter().try_for_each(|made| made.choose(self.call.edit, "form", form))?;
        }
        Ok(all)
    }

    fn fitted(&mut self, kind: &'static NodeType, form: &str, object: &String) -> Result<Made> {
        let scene = self.call.scene;
        let holder = if scene.kind(object)? == "mesh" { parent(object) } else { object };
        let (inward, mut points) = (world_matrix(scene, holder, None)?.inverse(), Vec::new());
        for mesh in meshes_under(scene, std::slice::from_ref(object))? {
            let matrix = inward * world_matrix(scene, &mesh, None)?;
            points.extend(
                scene.mesh(&mesh, None)?.points.iter().map(|&at| matrix.transform_point3(at)),
            );
        }
        points.retain(|point| point.is_finite());
        let made = self.member(kind, Under::Parent(holder))?;
        let corners = |pick: fn(DVec3, DVec3) -> DVec3| points.iter().copied().reduce(pick);
        let Some((low, high)) = corners(DVec3::min).zip(corners(DVec3::max)) else {
            return Ok(made);
        };
        let size = (high - low).max(DVec3::splat(0.2));
        let upright = self.axes()?.point_in(size).abs();
        let width = upright.x.max(upright.z);
        let numbers = match form {
            "sphere" => vec![0.5 * size.max_element()],
            "capsule" => vec![0.5 * width, upright.y.max(width)],
            _ => size.to_array().into(),
        };
        made.set(self.call.edit, form, &numbers)?;
        let middle = low.midpoint(high).to_array();
        self.call.edit.set(&made.transform, "t", Value::Lengths(&middle)).map(|()| made)
    }

    /// One for each mesh among some objects and below them.
    fn hulls(&mut self, objects: &[String]) -> Result<Vec<Made>> {
        let (scene, meshes) = (self.call.scene, meshes_under(self.call.scene, objects)?);
        if meshes.is_empty() {
            return Err(Error::new("a hull needs a mesh to wrap").help("select one"));
        }
        let hull = |mesh: String| {
            let made = self.member(&SHAPE, Under::Parent(parent(&mesh)))?;
            made.choose(self.call.edit, "form", "hull")?;
            attach(self.call, &mesh, &node(scene, &made), "mesh").map(|()| made)
        };
        meshes.into_iter().map(hull).collect()
    }

    /// Unless it is made `alone`, a blast that goes off on the current frame.
    pub(super) fn force(&mut self) -> Result<Made> {
        let made = self.member(&FORCE, Under::World)?;
        if !self.call.has("alone") {
            let now = self.call.scene.setup()?.frame;
            for (attribute, value) in [("useStart", 1.0), ("start", now), ("radius", BLAST)] {
                made.set(self.call.edit, attribute, &[value])?;
            }
        }
        Ok(made)
    }
}
