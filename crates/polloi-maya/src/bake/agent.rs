//! One agent's transform, joints and curves.

use glam::{DVec3, Quat};
use polloi_crowd::{Outfit, Take};
use polloi_job::Result;
use polloi_motion::keys::{Channel, Curve, Kind, Layout, RotateOrder};
use polloi_motion::{Look, Skeleton};

use super::builder::{Builder, Driven};
use crate::CENTIMETRES;
use crate::edit::{Measure, Under, Value};

/// The size at which Maya draws a joint, to suit a person measured in centimetres.
const JOINT_RADIUS: f64 = 2.0;
const VISIBILITY: Driven =
    Driven { long: "visibility", short: "v", measure: Measure::Number, stepped: true };

/// All that is worked out for an agent before the scene is touched.
pub(super) struct Agent {
    pub number: usize,
    pub outfit: Outfit,
    pub look: Look,
    /// As its poses have it.
    size: f32,
    /// Its nearest approach to the camera, in metres.
    pub nearest: f64,
    /// Unless it has its character's.
    pub layout: Option<Layout>,
    /// For each channel of its layout, in Maya's units. A single key is a constant.
    curves: Vec<Vec<(f64, f64)>>,
    visibility: Vec<(f64, f64)>,
}

/// What an agent's nodes go by.
pub(super) struct Rig {
    pub transform: String,
    /// In the skeleton's order.
    pub joints: Vec<String>,
}

impl Agent {
    pub fn fit(take: &Take) -> Self {
        let convert = |(channel, curve): (&Channel, Curve)| {
            let scale = if channel.kind == Kind::Translate { CENTIMETRES } else { 1.0 };
            curve.into_iter().map(|(frame, value)| (frame.into(), value * scale)).collect()
        };
        let presence = take.presence().into_iter();
        Self {
            number: take.actor.number,
            outfit: take.outfit(),
            look: take.look.clone(),
            size: take.actor.pose(0.0).size,
            nearest: take.nearest(),
            layout: take.own_layout().cloned(),
            curves: take.layout().channels().iter().zip(take.curves()).map(convert).collect(),
            visibility: presence.map(|(frame, shown)| (frame.into(), shown.into())).collect(),
        }
    }

    /// How many keys move it.
    pub fn keys(&self) -> u64 {
        self.curves.iter().map(|curve| curve.len() as u64).filter(|&count| count > 1).sum()
    }

    pub fn is_ever_hidden(&self) -> bool {
        self.visibility.iter().any(|key| key.1 == 0.0)
    }

    /// The channels of a link or of the agent's own transform, and their curves.
    pub fn curves_of<'a>(
        &'a self,
        layout: &'a Layout,
        link: Option<usize>,
    ) -> impl Iterator<Item = (&'a Channel, &'a Vec<(f64, f64)>)> + Clone {
        layout.channels().iter().zip(&self.curves).filter(move |own| own.0.link == link)
    }

    /// Creates its own transform under `group`.
    pub fn transform(&self, builder: &mut Builder, group: &str, layout: &Layout) -> Result<String> {
        let agent = format!("agent{}", self.number);
        let transform = builder.create("transform", &agent, Under::Parent(group))?;
        if self.visibility[0].1 == 0.0 {
            builder.edit.set(&transform, "v", Value::Flag(false))?;
        }
        if self.size != 1.0 {
            builder.edit.set(&transform, "s", Value::Numbers(&[self.size.into(); 3]))?;
        }
        drive(builder, (&transform, &agent), DVec3::ZERO, self.curves_of(layout, None))?;
        if self.visibility.len() > 1 {
            builder.animate((&transform, &agent), VISIBILITY, &self.visibility)?;
        }
        Ok(transform)
    }

    /// Creates it under `group`, with joints called after `names`.
    pub fn build(
        &self,
        builder: &mut Builder,
        group: &str,
        (skeleton, layout): (&Skeleton, &Layout),
        names: &[String],
    ) -> Result<Rig> {
        let (agent, transform) = (self.number, self.transform(builder, group, layout)?);
        let mut joints: Vec<String> = Vec::new();
        for (index, (joint, name)) in skeleton.joints.iter().zip(names).enumerate() {
            let (name, parent) =
                (format!("agent{agent}_{name}"), joint.parent.map(|at| &joints[at]));
            let node =
                builder.create("joint", &name, Under::Parent(parent.unwrap_or(&transform)))?;
            builder.edit.set(&node, "radi", Value::Numbers(&[JOINT_RADIUS]))?;
            if layout.order(index) != RotateOrder::Xyz {
                builder.edit.set(&node, "ro", Value::Wholes(&[layout.order(index) as i32]))?;
            }
            let rest = skeleton.oriented(index, joint.offset, Quat::IDENTITY);
            if rest.rotation.xyz().length() > 1e-7 {
                let [z, y, x] = RotateOrder::Xyz.angles(rest.rotation).map(f64::from);
                builder.edit.set(&node, "jo", Value::Angles(&[x, y, z]))?;
            }
            let offset = rest.position.as_dvec3() * CENTIMETRES;
            drive(builder, (&node, &name), offset, self.curves_of(layout, Some(index)))?;
            if let Some(parent) = parent {
                builder.edit.connect((parent, "s"), (&node, "is"))?;
            }
            joints.push(node);
        }
        Ok(Rig { transform, joints })
    }
}

/// Puts a node where its channels start, and gives a curve to each that changes.
fn drive<'a>(
    builder: &mut Builder,
    (node, name): (&str, &str),
    mut translate: DVec3,
    channels: impl Iterator<Item = (&'a Channel, &'a Vec<(f64, f64)>)> + Clone,
) -> Result<()> {
    let mut rotate = DVec3::ZERO;
    for (channel, curve) in channels.clone() {
        let values = if channel.kind == Kind::Translate { &mut translate } else { &mut rotate };
        values[channel.axis] = curve[0].1;
    }
    builder.place(node, translate, rotate)?;
    channels.filter(|(_, curve)| curve.len() > 1).try_for_each(|(channel, curve)| {
        builder.animate((node, name), Driven::of(channel.kind, channel.axis), curve)
    })
}
