//! Solids that are moved from outside, and the blows that they deal.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Place, Solid, Velocity};

/// How far two solids may move against each other between two tests, in metres.
const STRIDE: f32 = 0.05;
const MOST_TESTS: f32 = 512.0;

/// Whose a body or a mover is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Id {
    /// An agent's.
    Agent(u32),
    /// One of the shot's shapes, keyed or free.
    Shape(u32),
    /// What an agent has dropped.
    Prop {
        /// Who dropped it.
        agent: u32,
        /// Which of its props it is.
        prop: u32,
    },
}

/// A blow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    /// Who took it.
    pub struck: Id,
    /// On which part.
    pub part: usize,
    /// Who dealt it.
    pub by: Id,
    /// How fast the two closed, along the normal, in metres a second.
    pub speed: f32,
    /// Where.
    pub point: Vec3,
    /// Into the one who was struck.
    pub normal: Vec3,
}

/// A solid over one step, which pushes bodies and is not pushed back: a keyed shape, or a part of an
/// agent who stands.
#[derive(Clone, Debug)]
pub struct Mover {
    /// Whose it is.
    pub id: Id,
    /// Which part of them.
    pub part: usize,
    /// Before it is scaled.
    pub solid: Solid,
    /// At the start of the step, and at its end.
    pub places: [Place; 2],
    /// Likewise. With nothing left of it at either, it is ignored.
    pub scales: [Vec3; 2],
}

impl Mover {
    /// One that keeps its size.
    pub fn new(id: Id, part: usize, solid: Solid, places: [Place; 2]) -> Self {
        Self { id, part, solid, places, scales: [Vec3::ONE; 2] }
    }

    /// All that it sweeps. None if it is ignored.
    pub fn bounds(&self) -> Option<Bounds> {
        let [from, to] = self.places;
        if !from.is_finite() || !to.is_finite() {
            return None;
        }
        let first = self.solid_at(0.0)?;
        let last = if self.grows() { self.solid_at(1.0)? } else { first.clone() };
        // A point that turns leaves its chord by no more than this.
        let turn = from.rotation.angle_between(to.rotation);
        let bulge = first.reach().max(last.reach()) * turn * turn / 8.0;
        Some(first.bounds(from).with(last.bounds(to)).grown(bulge))
    }

    /// False only where it stays out of some bounds. It is closer than a test of its own bounds.
    pub fn nears(&self, bounds: Bounds) -> bool {
        let (room, within) =
            (Solid::cuboid((bounds.high - bounds.low) / 2.0), self.travel_in(bounds));
        let gap = |own: Solid| own.gap(self.places[0], &room, Place::at(bounds.centre()), within);
        self.solid_at(0.0).and_then(gap).is_some()
    }

    /// The first blow that it deals another in a step of some seconds, however fast they pass. One
    /// that overlaps the other from the start deals it then.
    pub fn strikes(&self, other: &Self, seconds: f32) -> Option<Strike> {
        let near = other.bounds()?;
        if !self.bounds()?.meets(near) {
            return None;
        }
        let travel = self.travel_in(near) + other.travel_in(near);
        let tests = (travel / STRIDE).ceil().clamp(1.0, MOST_TESTS) as usize;
        (0..=tests).find_map(|test| {
            let share = test as f32 / tests as f32;
            let (own, others) = (self.solid_at(share)?, other.solid_at(share)?);
            let gap = own.gap(self.place_at(share), &others, other.place_at(share), 0.0)?;
            let (point, normal) = (gap.point, gap.normal);
            let closing =
                self.velocity_at(point, share, seconds) - other.velocity_at(point, share, seconds);
            let speed = closing.dot(normal);
            let (struck, part) = (other.id, other.part);
            (speed > 0.0).then_some(Strike { struck, part, by: self.id, speed, point, normal })
        })
    }

    pub(crate) fn grows(&self) -> bool {
        self.scales[0] != self.scales[1]
    }

    pub(crate) fn moves(&self) -> bool {
        self.places[0] != self.places[1] || self.grows()
    }

    pub(crate) fn place_at(&self, share: f32) -> Place {
        self.places[0].towards(self.places[1], share)
    }

    pub(crate) fn solid_at(&self, share: f32) -> Option<Solid> {
        self.solid.scaled(self.scale_at(share))
    }

    fn scale_at(&self, share: f32) -> Vec3 {
        self.scales[0] + (self.scales[1] - self.scales[0]) * share
    }

    /// That of its own point which is at a point of the world, at a share of the step.
    pub(crate) fn velocity_at(&self, point: Vec3, share: f32, seconds: f32) -> Vec3 {
        let place = self.place_at(share);
        let rigid = Velocity::between(self.places[0], self.places[1], seconds);
        let growth = (self.scales[1] - self.scales[0]) / self.scale_at(share) / seconds;
        let growth = if growth.is_finite() { growth } else { Vec3::ZERO };
        rigid.at(point - place.position) + place.rotation * (place.own(point) * growth)
    }

    /// The most that any of it which is within some bounds moves in the step.
    pub(crate) fn travel_in(&self, bounds: Bounds) -> f32 {
        let [from, to] = self.places;
        let (shift, reach) = (from.position.distance(to.position), self.solid.reach());
        let largest = self.scales[0].abs().max(self.scales[1].abs()).max_element();
        let furthest =
            from.position.distance(bounds.centre()) + bounds.low.distance(bounds.high) / 2.0;
        let turn = Velocity::between(from, to, 1.0).angular.length();
        let growth = (self.scales[1] - self.scales[0]).abs().max_element();
        shift + turn * (reach * largest).min(furthest + shift) + growth * reach
    }
}
