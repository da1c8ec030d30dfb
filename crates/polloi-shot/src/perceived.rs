//! The things in the set that only rules perceive, and what rules find things by.

use glam::{DVec3, Vec3};
use polloi_nav::{Ground, Line, Volume, smooth};
use serde::{Deserialize, Serialize};

use crate::{Form, Keyed, RotateOrder, ShapePose};

/// What rules find a thing by, besides its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// No other of its kind has it.
    pub number: i32,
    /// Words that it shares with others of its kind.
    pub tags: Vec<String>,
}

/// The labels of spots and shapes. One that has none here is numbered by its index, with no tags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    /// In the order of [`crate::Shot::spots`].
    pub spots: Vec<Label>,
    /// In the order of [`crate::Shot::shapes`].
    pub shapes: Vec<Label>,
}

/// How a thing is scaled, then turned, then moved, over the shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// Where its own origin is.
    pub at: Keyed<DVec3>,
    /// Its turns about X, Y and Z.
    pub rotate: Keyed<DVec3>,
    /// The order in which it makes those turns.
    pub order: RotateOrder,
    /// Multiplies its size along its own axes.
    pub scale: Keyed<DVec3>,
}

/// A box that rules ask about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    /// Its name.
    pub name: String,
    /// Its number and tags.
    pub label: Label,
    /// Its full size, before it is scaled.
    pub size: Keyed<DVec3>,
    /// Places its centre.
    pub transform: Transform,
}

/// A road or a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Way {
    /// Its name.
    pub name: String,
    /// Its number and tags.
    pub label: Label,
    /// The points that its middle runs smoothly through, in its own space. Every key has the same
    /// number, and at least two.
    pub curve: Keyed<Vec<DVec3>>,
    /// From one edge to the other.
    pub width: Keyed<f64>,
    /// Multiply `width`, spread evenly along it. Every key has the same number, and at least one.
    pub widths: Keyed<Vec<f64>>,
    /// The share of its width that is edge region.
    pub flow_edge: Keyed<f64>,
    /// How far its flow turns inwards at the very edge.
    pub flow_orientation: Keyed<f64>,
    /// Places its curve.
    pub transform: Transform,
}

/// The width and the flow of a way at one moment.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Spread evenly along it.
    widths: Vec<f32>,
    /// The share of its width that is edge region.
    pub flow_edge: f32,
    /// How far its flow turns inwards at the very edge.
    pub flow_orientation: f32,
}

/// A keyed number that rules read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// As it was written.
    pub value: Keyed<f64>,
}

impl Transform {
    /// Its pose at any time, in seconds from the first frame.
    pub fn pose(&self, time: f64) -> ShapePose {
        let rotation = self.order.rotation(self.rotate.at(time));
        ShapePose { position: self.at.at(time), rotation, scale: self.scale.at(time) }
    }

    /// Where it puts a curve's points at a time.
    pub fn points(&self, curve: &Keyed<Vec<DVec3>>, time: f64) -> Vec<DVec3> {
        let ShapePose { position, rotation, scale } = self.pose(time);
        curve.at(time).into_iter().map(|point| position + rotation * (scale * point)).collect()
    }

    pub(crate) fn key_counts(&self) -> [usize; 3] {
        [&self.at, &self.rotate, &self.scale].map(|keyed| keyed.0.len())
    }
}

impl Bound {
    /// The space that it fills at a time.
    pub fn volume(&self, time: f64) -> Volume {
        self.transform.pose(time).volume(&Form::Box(self.size.at(time)))
    }

    /// Whether any of its settings has more than one key.
    pub fn is_keyed(&self) -> bool {
        self.size.varies() || self.transform.key_counts() != [1; 3]
    }

    pub(crate) fn is_sound(&self) -> bool {
        !self.size.0.is_empty() && !self.transform.key_counts().contains(&0)
    }
}

impl Profile {
    /// The whole width at a share of the length.
    #[inline]
    pub fn width(&self, share: f32) -> f32 {
        let last = self.widths.len() - 1;
        let place = share * last as f32;
        let before = (place as usize).min(last);
        let (from, to) = (self.widths[before], self.widths[(before + 1).min(last)]);
        from + (to - from) * (place - before as f32)
    }
}

impl Way {
    /// The points that its middle runs through at a time, from the shot's origin.
    pub fn points(&self, time: f64) -> Vec<DVec3> {
        self.transform.points(&self.curve, time)
    }

    /// Its middle at a time. A road's is laid on the nearest of the `ground`, and a path has none.
    pub fn middle(&self, time: f64, ground: Option<&Ground>) -> Line {
        let lay = |at: Vec3| at.with_y(ground.and_then(|own| own.nearest(at)).unwrap_or(at.y));
        Line::new(smooth(&self.points(time)).into_iter().map(lay).collect())
    }

    /// The least and the greatest corner of a box round its middle and its width at a time.
    pub fn bounds(&self, time: f64) -> (DVec3, DVec3) {
        let widest = self.profile(time).widths.into_iter().fold(0.0, f32::max);
        let half = Vec3::new(0.5, 0.0, 0.5) * widest;
        let grow = |(low, high): (Vec3, Vec3), at| (low.min(at), high.max(at));
        let (low, high) = smooth(&self.points(time)).into_iter().fold((Vec3::MAX, Vec3::MIN), grow);
        ((low - half).as_dvec3(), (high + half).as_dvec3())
    }

    /// How wide it is and how it flows at a time.
    pub fn profile(&self, time: f64) -> Profile {
        let width = self.width.at(time);
        Profile {
            widths: self.widths.at(time).iter().map(|own| (own * width) as f32).collect(),
            flow_edge: self.flow_edge.at(time) as f32,
            flow_orientation: self.flow_orientation.at(time) as f32,
        }
    }

    /// Whether its middle moves.
    pub fn moves(&self) -> bool {
        self.curve.varies() || self.transform.key_counts() != [1; 3]
    }

    /// Whether any of its settings has more than one key.
    pub fn is_keyed(&self) -> bool {
        self.moves() || self.widths.varies() || self.numbers().into_iter().any(Keyed::varies)
    }

    fn numbers(&self) -> [&Keyed<f64>; 3] {
        [&self.width, &self.flow_edge, &self.flow_orientation]
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.curve.is_even(2)
            && self.widths.is_even(1)
            && self.numbers().iter().all(|keyed| !keyed.0.is_empty())
            && !self.transform.key_counts().contains(&0)
    }
}
