//! Proxies: ground that an agent claims beyond its body, which others keep out of and which does
//! not react. Yeh, Curtis, Patil, van den Berg, Manocha and Lin, "Composite agents", 2008.
//!
//! A proxy changes the velocity that others want, so it works under every model, and never traps
//! or crushes anybody.

use glam::Vec2;

use crate::Walker;

/// Seconds over which a walker closes on a proxy, or leaves one.
const EASE: f32 = 0.8;
/// Seconds that a walker takes to follow a change of wish, and so looks ahead.
const LAG: f32 = 0.4;
/// The fastest that it leaves one, in metres a second.
const RETREAT: f32 = 0.9;

/// All that is within `radius` of a stretch.
#[derive(Clone, Copy, Debug)]
pub struct Proxy {
    /// The stretch, which may be a point.
    pub ends: [Vec2; 2],
    /// In metres.
    pub radius: f32,
    /// How fast it moves.
    pub velocity: Vec2,
    /// Whether one whom it hinders goes round it, or waits.
    pub is_passed: bool,
}

impl Proxy {
    /// The corners of a rectangle outside which it hinders nobody of this radius and speed.
    pub fn bounds(&self, radius: f32, speed: f32) -> [Vec2; 2] {
        let margin = self.radius + radius + (speed + self.velocity.length()) * (EASE + LAG);
        let [from, to] = self.ends;
        [from.min(to) - margin, from.max(to) + margin]
    }

    /// What a walker takes in place of a velocity that it wants, if it is hindered.
    pub fn hinders(&self, walker: &Walker, wanted: Vec2) -> Option<Vec2> {
        let Walker { position, radius, velocity, .. } = *walker;
        let (from, along) = (self.ends[0], self.ends[1] - self.ends[0]);
        let part = (position - from).dot(along) / along.length_squared().max(1e-12);
        let offset = position - (from + along * part.clamp(0.0, 1.0));
        let outwards = offset.normalize_or(along.perp().normalize_or(Vec2::X));
        let gap =
            offset.length() - self.radius - radius + LAG * outwards.dot(velocity - self.velocity);
        let relative = wanted - self.velocity;
        let excess = (-gap / EASE).min(RETREAT) - outwards.dot(relative);
        if excess <= 0.0 {
            return None;
        }
        if !self.is_passed {
            return Some(wanted + outwards * excess);
        }
        // The speed that it loses goes into rounding the proxy, on the side that it is already on.
        let round = outwards.perp() * 1_f32.copysign(outwards.perp_dot(relative));
        let head_on = (-outwards.dot(relative.normalize_or_zero())).max(0.0);
        Some(wanted + (outwards * (1.0 - 0.3 * head_on) + round * head_on) * excess)
    }
}
