//! A shape or a bound, from where an agent stands.

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_brain::Sighting;
use polloi_nav::{Footprint, Hull, Interior, Volume};

use super::STATURE;

/// A shape or a bound at one step.
pub(super) struct Solid {
    centre: Vec3,
    half_height: f32,
    velocity: Vec3,
    outline: Footprint,
    /// None if it is scaled to nothing.
    interior: Option<Interior>,
    hull: Option<Hull>,
    /// Metres beyond its outline within which one is at it.
    margin: f32,
    /// Its least and greatest X and Z.
    pub rectangle: [Vec2; 2],
}

impl Solid {
    pub fn new(volume: &Volume, velocity: Vec3, margin: f32) -> Self {
        Self {
            centre: volume.centre,
            half_height: volume.half_size().y,
            velocity,
            outline: volume.outline().unwrap_or(Footprint::disc(volume.centre.xz(), 0.0)),
            interior: volume.interior(),
            hull: Hull::new(volume),
            margin,
            rectangle: volume.bounds(0.0),
        }
    }

    #[inline]
    pub fn meets(&self, from: Vec3, to: Vec3) -> bool {
        self.interior.as_ref().is_some_and(|interior| interior.meets(from, to))
    }

    /// How far it is above the head or below the feet.
    #[inline]
    fn out_of_reach(&self, feet: Vec3) -> f32 {
        let half = 0.5 * STATURE;
        ((self.centre.y - feet.y - half).abs() - self.half_height - half).max(0.0)
    }

    #[inline]
    pub fn sight(&self, from: Vec3) -> Sighting {
        let clearance = self.outline.clearance(from.xz()).1;
        let inside = if self.margin > 0.0 {
            self.interior.is_some() && clearance <= self.margin && self.out_of_reach(from) == 0.0
        } else {
            // From a little under the feet, so that a flat box on the floor holds those on it.
            self.meets(from - Vec3::Y * 0.01, from + Vec3::Y * STATURE)
        };
        Sighting {
            at: self.centre,
            distance: clearance.max(0.0),
            radius: (self.centre.xz().distance(from.xz()) - clearance).max(0.0) + self.margin,
            velocity: self.velocity,
            inside,
            ..Sighting::default()
        }
    }

    /// From the middle of one who flies.
    pub fn sight_aloft(&self, from: Vec3) -> Sighting {
        let apart = self.centre.distance(from);
        let clearance = self.hull.as_ref().map_or(apart, |hull| hull.clearance(from).1);
        Sighting {
            at: self.centre,
            distance: clearance.max(0.0),
            radius: (apart - clearance).max(0.0) + self.margin,
            velocity: self.velocity,
            inside: self.hull.is_some() && clearance <= self.margin,
            ..Sighting::default()
        }
    }

    /// Less for the nearer, and negative for one that holds `from`. It is only known to be no less
    /// than `limit` where it is not less.
    #[inline]
    pub fn remoteness(&self, from: Vec3, limit: f32) -> f32 {
        let [low, high] = self.rectangle;
        let least = (low - from.xz()).max(from.xz() - high).max_element();
        if least > self.margin && least >= limit {
            return least;
        }
        let seen = self.sight(from);
        if seen.inside {
            return -1.0 / (1.0 + seen.distance + 0.01 * self.centre.xz().distance(from.xz()));
        }
        Vec2::new(seen.distance, self.out_of_reach(from)).length()
    }
}
