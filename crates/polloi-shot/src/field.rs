//! Vector fields: velocities that fill space, in three dimensions, and carry what is in them.

use glam::{DVec3, Vec3};
use polloi_nav::{Line, Probe, smooth};
use serde::{Deserialize, Serialize};

use crate::settings::FieldKind;
use crate::{Keyed, Transform};

/// Within this of its centre, axis or curve, in metres, a field's pull and spin die away.
const EYE: f32 = 1.0;
/// The most that all fields together carry anything at, in metres a second.
const FASTEST: f32 = 50.0;

/// A field, as it is keyed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VectorField {
    /// Its name.
    pub name: String,
    /// Which way it carries.
    pub kind: FieldKind,
    /// The speed at which it carries.
    pub strength: Keyed<f64>,
    /// How far it reaches, or 0 for everywhere.
    pub radius: Keyed<f64>,
    /// The outer share of its radius over which it fades.
    pub falloff: Keyed<f64>,
    /// The share of its strength that draws towards its axis or its curve.
    pub pull: Keyed<f64>,
    /// A curve's points, in its own space. Every key has the same number.
    pub curve: Keyed<Vec<DVec3>>,
    /// Places it.
    pub transform: Transform,
}

/// A field at one moment.
pub struct Current {
    /// Where and which way it runs.
    pub course: Course,
    /// As [`VectorField::strength`].
    pub strength: f32,
    /// As [`VectorField::radius`].
    pub radius: f32,
    /// As [`VectorField::falloff`].
    pub falloff: f32,
    /// As [`VectorField::pull`].
    pub pull: f32,
}

/// The form of a [`Current`].
pub enum Course {
    /// About a centre, along a unit direction.
    Wind(Vec3, Vec3),
    /// Round the line through a point along a unit axis.
    Vortex(Vec3, Vec3),
    /// Towards a point.
    Attractor(Vec3),
    /// Along a line.
    Curve(Line),
}

/// All of a shot's fields, ready to be sampled.
pub struct Currents<'a> {
    fields: &'a [VectorField],
    now: Vec<Current>,
}

impl VectorField {
    /// The field at a time, in seconds from the first frame.
    pub fn at(&self, time: f64) -> Current {
        let pose = self.transform.pose(time);
        let (centre, turned) =
            (pose.position.as_vec3(), |axis: DVec3| (pose.rotation * axis).as_vec3());
        let course = match self.kind {
            FieldKind::Wind => Course::Wind(centre, turned(DVec3::Z)),
            FieldKind::Vortex => Course::Vortex(centre, turned(DVec3::Y)),
            FieldKind::Attractor => Course::Attractor(centre),
            FieldKind::Curve => {
                Course::Curve(Line::new(smooth(&self.transform.points(&self.curve, time))))
            }
        };
        let [strength, radius, falloff, pull] = self.numbers().map(|own| own.at(time) as f32);
        Current { course, strength, radius, falloff, pull }
    }

    fn numbers(&self) -> [&Keyed<f64>; 4] {
        [&self.strength, &self.radius, &self.falloff, &self.pull]
    }

    fn is_keyed(&self) -> bool {
        self.curve.varies()
            || self.transform.key_counts() != [1; 3]
            || self.numbers().into_iter().any(Keyed::varies)
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_usable = |own: &Keyed<f64>| {
            !own.0.is_empty() && own.0.iter().all(|key| key.0.is_finite() && key.1.abs() < 1e6)
        };
        self.numbers().into_iter().all(is_usable)
            && !self.curve.0.is_empty()
            && self.curve.is_even(if self.kind == FieldKind::Curve { 2 } else { 0 })
            && !self.transform.key_counts().contains(&0)
    }
}

impl Current {
    /// The velocity at which it carries what is at a point.
    pub fn velocity(&self, at: Vec3) -> Vec3 {
        let eased = |offset: Vec3| offset / offset.length().max(EYE);
        // A negative strength reverses a flow, which still holds on to what it carries.
        let pulled = |along: Vec3, outwards: Vec3| {
            along * self.strength - eased(outwards) * (self.pull * self.strength.abs())
        };
        let (offset, velocity) = match &self.course {
            Course::Wind(centre, direction) => (at - centre, direction * self.strength),
            Course::Attractor(centre) => (at - centre, eased(centre - at) * self.strength),
            Course::Vortex(centre, axis) => {
                let outwards = (at - centre).reject_from_normalized(*axis);
                (outwards, pulled(axis.cross(eased(outwards)), outwards))
            }
            Course::Curve(line) => {
                let nearest = line.nearest(Probe { at, height: 0.0, weight: 1.0 });
                let offset = at - nearest.at;
                let across = offset - nearest.tangent * offset.dot(nearest.tangent);
                (offset, pulled(nearest.tangent, across))
            }
        };
        velocity * self.share_at(offset.length())
    }

    fn share_at(&self, distance: f32) -> f32 {
        if self.radius == 0.0 {
            return 1.0;
        }
        let part =
            ((self.radius - distance) / (self.radius * self.falloff).max(1e-6)).clamp(0.0, 1.0);
        part * part * (3.0 - 2.0 * part)
    }
}

impl<'a> Currents<'a> {
    /// The fields on the first frame.
    pub fn new(fields: &'a [VectorField]) -> Self {
        Self { fields, now: fields.iter().map(|field| field.at(0.0)).collect() }
    }

    /// The same, reading a copy of its fields.
    pub fn on<'b>(self, fields: &'b [VectorField]) -> Currents<'b> {
        Currents { fields, ..self }
    }

    /// Takes those that are keyed to a time, in seconds from the first frame.
    pub fn move_to(&mut self, time: f64) {
        for (field, current) in self.fields.iter().zip(&mut self.now) {
            if field.is_keyed() {
                *current = field.at(time);
            }
        }
    }

    /// The sum of their velocities at a point, which is measured from the shot's origin.
    pub fn velocity(&self, at: Vec3) -> Vec3 {
        let sum: Vec3 = self.now.iter().map(|current| current.velocity(at)).sum();
        if sum.is_finite() { sum.clamp_length_max(FASTEST) } else { Vec3::ZERO }
    }

    /// A speed that [`Self::velocity`] never exceeds, at any time.
    pub fn top_speed(&self) -> f32 {
        let most = |keyed: &Keyed<f64>| keyed.0.iter().fold(0.0, |most, key| key.1.abs().max(most));
        let each = self.fields.iter().map(|own| most(&own.strength) * (1.0 + most(&own.pull)));
        (each.sum::<f64>() as f32).min(FASTEST)
    }
}
