//! The things in the set as nodes, with their keys.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;
use polloi_job::{Job, Result};
use polloi_shot::settings::{
    AttributeSettings, BoundSettings, FieldKind, FieldSettings, PathSettings, RoadSettings,
    ShapeSettings, Source, SpotSettings,
};
use polloi_shot::{Form, Space, Up};

use super::Maker;
use super::keys::{Channel, Keyed};
use crate::CENTIMETRES;
use crate::edit::{Measure, Under, Value};
use crate::making::Made;
use crate::nodes::{ATTRIBUTE, BOUND, FIELD, NodeType, PATH, ROAD, SHAPE, SPOT};
use crate::scene::Nurbs;

/// Makes the node of a thing that is numbered, scaled, turned and moved.
macro_rules! placed {
    ($maker:expr, $kind:expr, $index:expr, $own:expr, $keyed:expr) => {{
        let made = $maker.in_shot_axes($kind, $index, $own.name.as_deref())?;
        $maker.label(&made, $own.number.unwrap_or($index as i32), &$own.tags, &$own.source)?;
        $maker.transform(&made, $keyed, $own.at.into(), [$own.rotate, $own.scale])?;
        made
    }};
}

/// A channel of one of a node's own attributes.
pub(super) fn own_channel<'a>(made: &'a Made, setting: &'a str, measure: Measure) -> Channel<'a> {
    let short = &made.kind.attribute(&crate::attribute::camel_case(setting)).short;
    Channel { setting, node: &made.shape, short, measure }
}

impl Maker<'_> {
    pub(super) fn spot(&mut self, index: usize, own: &SpotSettings) -> Result<String> {
        let (made, space) = (self.member(&SPOT, &own.name, Under::World)?, self.space);
        self.label(&made, own.number.unwrap_or(index as i32), &own.tags, &own.source)?;
        made.set(self.edit, "remove", &[own.remove.into()])?;
        let keyed = (&SpotSettings::section(), &own.keys[..]);
        let at =
            Channel { setting: "at", node: &made.transform, short: "t", measure: Measure::Length };
        self.channel(at, keyed, own.at, |at| space.point_out(at).to_array())?;
        let radius = own_channel(&made, "radius", Measure::Length);
        self.channel(radius, keyed, Some(own.radius), |radius| [radius * CENTIMETRES])?;
        let rate = own.rate.or(self.keys("rate", keyed)?.first().map(|key| key.1));
        if rate.is_some() {
            made.set(self.edit, "useRate", &[1.0])?;
        }
        self.channel(own_channel(&made, "rate", Measure::Number), keyed, rate, |own| [own])?;
        Ok(made.shape)
    }

    pub(super) fn shape(&mut self, index: usize, own: &ShapeSettings) -> Result<()> {
        let made = placed!(self, &SHAPE, index, own, (&ShapeSettings::section(), &own.keys));
        made.set(self.edit, "avoid", &[own.avoid.into()])?;
        if let Some(size) = own.r#box {
            self.lengths(&made, "box", &size)?;
        }
        if let Some(radius) = own.sphere {
            made.choose(self.edit, "form", "sphere")?;
            self.lengths(&made, "sphere", &[radius])?;
        }
        if let Some(size) = own.capsule {
            made.choose(self.edit, "form", "capsule")?;
            self.lengths(&made, "capsule", &size)?;
        }
        if let Form::Hull(solid) = &self.import.shot.shapes[index].form {
            self.hull(&made, solid)?;
        }
        if own.free { self.free(&made, own) } else { Ok(()) }
    }

    pub(super) fn bound(&mut self, index: usize, own: &BoundSettings) -> Result<()> {
        let keyed = (&BoundSettings::section(), &own.keys[..]);
        let made = placed!(self, &BOUND, index, own, keyed);
        let size = |size: [f64; 3]| size.map(|side| side * CENTIMETRES);
        self.channel(own_channel(&made, "box", Measure::Length), keyed, own.r#box, size)
    }

    pub(super) fn road(&mut self, index: usize, own: &RoadSettings) -> Result<()> {
        let keyed = (&RoadSettings::section(), &own.keys[..]);
        let made = placed!(self, &ROAD, index, own, keyed);
        self.way(&made, keyed, &own.curve, [own.width, own.flow_edge, own.flow_orientation])
    }

    pub(super) fn path(&mut self, index: usize, own: &PathSettings, job: &mut Job) -> Result<()> {
        let keyed = (&PathSettings::section(), &own.keys[..]);
        let made = placed!(self, &PATH, index, own, keyed);
        let keys: Vec<(f64, Vec<f64>)> = self.keys("widths", keyed)?;
        let widths = keys.first().map_or(&own.widths, |key| &key.1);
        if keys.iter().any(|key| key.1 != *widths) {
            let warning = own
                .source
                .of("keys")
                .error("`widths` comes in as on its first key, as Maya cannot key text");
            job.warn(&warning.help("key `width` in its place"));
        }
        let widths: Vec<String> = widths.iter().map(f64::to_string).collect();
        made.set_text(self.edit, "widths", &widths.join(", "))?;
        self.way(&made, keyed, &own.curve, [own.width, own.flow_edge, own.flow_orientation])
    }

    pub(super) fn field(&mut self, index: usize, own: &FieldSettings) -> Result<()> {
        let keyed = (&FieldSettings::section(), &own.keys[..]);
        let made = self.in_shot_axes(&FIELD, index, own.name.as_deref())?;
        self.transform(&made, keyed, Some(own.at), [own.rotate, own.scale])?;
        made.choose_as(self.edit, "kind", &own.kind)?;
        for (setting, measure, fixed, scale) in [
            ("strength", Measure::Length, own.strength, CENTIMETRES),
            ("radius", Measure::Length, own.radius, CENTIMETRES),
            ("falloff", Measure::Number, own.falloff, 1.0),
            ("pull", Measure::Number, own.pull, 1.0),
        ] {
            let channel = own_channel(&made, setting, measure);
            self.channel(channel, keyed, Some(fixed), |own| [own * scale])?;
        }
        if own.kind == FieldKind::Curve {
            self.keyed_curve(&made, keyed, &own.curve)
        } else {
            Ok(())
        }
    }

    pub(super) fn attribute(&mut self, own: &AttributeSettings) -> Result<()> {
        let made = self.member(&ATTRIBUTE, &own.name, Under::World)?;
        let keyed = (&AttributeSettings::section(), &own.keys[..]);
        self.channel(own_channel(&made, "value", Measure::Number), keyed, Some(own.value), |own| {
            [own]
        })
    }

    fn way(
        &mut self,
        made: &Made,
        keyed: Keyed,
        fixed: &[DVec3],
        [width, edge, turn]: [f64; 3],
    ) -> Result<()> {
        for (setting, measure, fixed, scale) in [
            ("width", Measure::Length, width, CENTIMETRES),
            ("flow_edge", Measure::Number, edge, 1.0),
            ("flow_orientation", Measure::Angle, turn, 1.0),
        ] {
            self.channel(own_channel(made, setting, measure), keyed, Some(fixed), |own| {
                [own * scale]
            })?;
        }
        self.keyed_curve(made, keyed, fixed)
    }

    fn keyed_curve(&mut self, made: &Made, keyed: Keyed, fixed: &[DVec3]) -> Result<()> {
        let (keys, space) = (self.keys::<Vec<DVec3>>("curve", keyed)?, self.shot_axes());
        let points = keys.first().map_or(fixed, |key| &key.1);
        let curve =
            made.curve(self.edit, &Nurbs::through(points.iter().map(|&at| space.point_out(at))))?;
        for (index, (axis, short)) in (0..points.len()).flat_map(|index| {
            ["xv", "yv", "zv"].into_iter().enumerate().map(move |axis| (index, axis))
        }) {
            let own = keys.iter().map(|key| (key.0, space.point_out(key.1[index])[axis]));
            self.animate((&curve, &format!("cp[{index}].{short}")), Measure::Length, own)?;
        }
        Ok(())
    }

    fn label(&mut self, made: &Made, number: i32, tags: &[String], source: &Source) -> Result<()> {
        made.set(self.edit, "number", &[number.into()])?;
        self.tags(made, tags, source)
    }

    pub(super) fn tags(&mut self, made: &Made, tags: &[String], source: &Source) -> Result<()> {
        if let Some(tag) = tags.iter().find(|tag| tag.contains(',') || tag.trim() != *tag) {
            let error = source.of("tags").error(format!("Maya cannot hold the tag {tag:?}"));
            return Err(error.help("leave out its commas, and any space at its ends"));
        }
        if tags.is_empty() { Ok(()) } else { made.set_text(self.edit, "tags", &tags.join(", ")) }
    }

    /// Centimetres along the shot's axes.
    pub(super) fn shot_axes(&self) -> Space {
        Space { up: self.import.settings.up, ..self.space }
    }

    /// A node whose turns and sizes are along the shot's axes, which a parent turns to the scene's.
    pub(super) fn in_shot_axes(
        &mut self,
        kind: &'static NodeType,
        index: usize,
        name: Option<&str>,
    ) -> Result<Made> {
        let name = name.map_or_else(|| format!("{}{}", kind.word, index + 1), String::from);
        let (up, mut axes) = (self.shot_axes().up, None);
        if up != self.space.up {
            let parent = axes.insert(self.edit.create("transform", "shotAxes1", Under::World)?);
            let turn = if up == Up::Y { FRAC_PI_2 } else { -FRAC_PI_2 };
            self.edit.set(parent, "r", Value::Angles(&[turn, 0.0, 0.0]))?;
        }
        self.member(kind, &name, axes.as_deref().map_or(Under::World, Under::Parent))
    }

    pub(super) fn transform(
        &mut self,
        made: &Made,
        keyed: Keyed,
        at: Option<DVec3>,
        [rotate, scale]: [[f64; 3]; 2],
    ) -> Result<()> {
        let (node, space) = (&made.transform, self.shot_axes());
        let channel = |setting, short, measure| Channel { setting, node, short, measure };
        let point = |at: DVec3| space.point_out(at).to_array();
        self.channel(channel("at", "t", Measure::Length), keyed, at, point)?;
        self.channel(channel("rotate", "r", Measure::Angle), keyed, Some(rotate), |own| own)?;
        self.channel(channel("scale", "s", Measure::Number), keyed, Some(scale), |own| own)
    }
}
