//! The nodes that only rules and particles heed: roads, paths, fields, attributes and overrides.

use glam::{DVec3, dvec3};
use polloi_job::{Error, Place, Result};
use polloi_motion::METRE;

use super::{Maker, node};
use crate::attribute::{Attribute, Kind};
use crate::commands::connect::{CURVES, attach, split};
use crate::edit::Under;
use crate::making::Made;
use crate::node::{bare, unique};
use crate::nodes::{ATTRIBUTE, FIELD, NodeType, OVERRIDE, PATH};
use crate::scene::{Nurbs, Scene};
use crate::{CENTIMETRES, identities, numbering};

/// The control points of a new road's curve, in centimetres. It starts in a new placement.
const BEND: [DVec3; 4] =
    [DVec3::ZERO, dvec3(0.0, 0.0, 1500.0), dvec3(1000.0, 0.0, 1500.0), dvec3(1000.0, 0.0, 3000.0)];
/// How far a new path is above the floor, in centimetres.
const CHEST: f64 = 100.0;

impl Maker<'_, '_, '_> {
    /// A road or a path along each curve among some objects, or else one with a curve of its own.
    pub(super) fn ways(
        &mut self,
        kind: &'static NodeType,
        objects: &[String],
    ) -> Result<Vec<Made>> {
        let (scene, mut all) = (self.call.scene, Vec::new());
        for curve in split(scene, objects, CURVES)?.0 {
            let made = self.member(kind, Under::World)?;
            attach(self.call, &curve, &node(scene, &made), "curve")?;
            all.push(made);
        }
        if !all.is_empty() {
            return Ok(all);
        }
        if let Some(object) = objects.first().filter(|_| !self.call.arguments.objects.is_empty()) {
            return Err(Place::named(object).error("this has no curve to follow"));
        }
        let (made, axes) = (self.member(kind, Under::World)?, self.axes()?);
        let height = if kind.id == PATH.id { CHEST } else { 0.0 };
        let points = BEND.map(|point| axes.point_out(point.with_y(height)).extend(1.0)).into();
        made.curve(
            self.call.edit,
            &Nurbs { degree: 3, knots: vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0], points },
        )?;
        Ok(vec![made])
    }

    /// A field along the first curve among some objects, or else a wind.
    pub(super) fn field(&mut self, objects: &[String]) -> Result<Made> {
        let (scene, made) = (self.call.scene, self.member(&FIELD, Under::World)?);
        if let Some(curve) = split(scene, objects, CURVES)?.0.first() {
            attach(self.call, curve, &node(scene, &made), "curve")?;
            made.choose(self.call.edit, "kind", "curve")?;
        }
        Ok(made)
    }

    /// An attribute, which is driven by the flag `plug` and named after it.
    pub(super) fn attribute(&mut self) -> Result<Made> {
        let Some(plug) = self.call.text("plug") else {
            return self.member(&ATTRIBUTE, Under::World);
        };
        let (owner, name) = plug.split_once('.').ok_or_else(|| {
            Error::new(format!("`{plug}` is not a plug"))
                .help("name a node and its attribute, as in `lamp.intensity`")
        })?;
        let holder = holder(self.call.scene, &unique(self.call.scene, owner)?, name)?;
        let called = format!("{}_{name}", bare(owner));
        let made =
            self.named(&ATTRIBUTE, self.call.text("name").or(Some(&called)), Under::World)?;
        self.call
            .edit
            .connect((&holder, name), (&made.shape, &ATTRIBUTE.attribute("value").short))?;
        Ok(made)
    }

    /// An override of the picked agents, which stands where the first of them starts.
    pub(super) fn agent_override(&mut self) -> Result<Made> {
        if self.call.has("alone") {
            return self.member(&OVERRIDE, Under::World);
        }
        let cache = self.call.cache()?;
        let crowd = self.call.views.simulated(&cache)?;
        let shot = crowd.shot();
        let picked = Vec::from_iter(numbering::picked(&cache, shot.agents.len())?);
        let Some(&first) = picked.first() else {
            return Err(cache
                .place()
                .error("no agents are picked")
                .help("pick some with the Pick tool"));
        };
        let made = self.member(&OVERRIDE, Under::World)?;
        made.set_text(self.call.edit, "agents", &identities::write(shot, &picked))?;
        let start = shot.origin + shot.agents[first].position.as_dvec3() / f64::from(METRE);
        self.put(&made.transform, start * CENTIMETRES).map(|()| made)
    }
}

/// The node that has a number of this name: itself or, as Maya's commands allow, its shape.
fn holder(scene: &dyn Scene, path: &str, name: &str) -> Result<String> {
    let attribute = Attribute::new(name, name, Kind::Number);
    let Err(error) = scene.numbers(path, &attribute, &[]) else { return Ok(path.into()) };
    let mut children = if path.starts_with('|') { scene.children(path)? } else { Vec::new() };
    children.retain(|child| scene.numbers(child, &attribute, &[]).is_ok());
    children.into_iter().next().ok_or_else(|| error.help("name an attribute that holds one number"))
}
