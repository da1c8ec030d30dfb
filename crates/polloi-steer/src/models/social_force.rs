//! Helbing and Molnár's social force, with the ellipse of each neighbour stretched along the
//! velocity at which the two close.

use glam::Vec2;

use super::{Around, Model, Neighbour, eased};
use crate::Walker;

/// Seconds over which a walker relaxes to the velocity that it wants.
const RELAXATION: f32 = 0.4;
/// The push of a neighbour who touches, in metres a second squared, and the metres over which it
/// falls to 1/e.
const NEIGHBOUR: (f32, f32) = (1.5, 0.3);
/// The same of a wall.
const WALL: (f32, f32) = (3.0, 0.1);
/// Seconds of closing that stretch the ellipse.
const FORESIGHT: f32 = 1.5;
/// How much one straight behind counts.
const BEHIND: f32 = 0.3;
/// The most of all pushes together, in metres a second squared.
const MOST: f32 = 4.0;

/// The model.
pub struct SocialForce;

impl Model for SocialForce {
    fn propose(&self, own: &Walker, around: &Around) -> Vec2 {
        let mut force: Vec2 = around.neighbours.iter().map(|other| repulsion(own, other)).sum();
        for wall in around.walls.iter().filter(|_| own.speed > 0.0) {
            force -= wall.towards * falling(WALL, wall.distance - own.radius);
        }
        // Implicit in the relaxation, so that it is stable at any step.
        let seconds = around.step * RELAXATION / (around.step + RELAXATION);
        eased(own, RELAXATION, around.step) + force.clamp_length_max(MOST) * seconds
    }
}

fn falling((strength, range): (f32, f32), gap: f32) -> f32 {
    strength * libm::expf((-gap / range).min(1.0))
}

fn repulsion(own: &Walker, other: &Neighbour) -> Vec2 {
    let ((away, distance), bodies) =
        ((-other.offset).normalize_and_length(), own.radius + other.radius);
    // Two who stand stay as close as they were put.
    if own.speed == 0.0 && !other.walks && distance > bodies {
        return Vec2::ZERO;
    }
    let travel = (other.velocity - own.velocity) * FORESIGHT;
    let (away_later, later) = (-other.offset - travel).normalize_and_length();
    let sum = distance + later;
    let minor_axis = 0.5 * (sum * sum - travel.length_squared()).max(0.0).sqrt();
    // Straight on a collision course the ellipse has no normal, and both keep right.
    let outwards = (away + away_later - away.perp() * 0.02).normalize_or(away);
    let attention = BEHIND + (1.0 - BEHIND) * 0.5 * (1.0 - away.dot(own.direction));
    outwards * (attention * falling(NEIGHBOUR, minor_axis - bodies))
}
