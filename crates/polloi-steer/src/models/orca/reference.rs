//! The model written plainly, for one walker at a time. Tests hold the kernel to it.

use glam::Vec2;

use super::program::{HALVINGS, PARALLEL};
use super::{HORIZON, LAG, LEAN, PARTING, WALL_HORIZON};
use crate::models::{Around, Model, Neighbour, eased};
use crate::neighbours::NEAREST;
use crate::{MOST_WALLS, Walker};

pub struct Orca {
    /// Whether it leaves half of each avoidance to the other, or takes it all.
    pub reciprocal: bool,
}

/// Asks that `normal · velocity ≤ limit`.
#[derive(Clone, Copy, Default)]
struct Plane {
    normal: Vec2,
    limit: f32,
}

impl Model for Orca {
    fn propose(&self, own: &Walker, around: &Around) -> Vec2 {
        let mut planes = [Plane::default(); MOST_WALLS + NEAREST];
        let walls = around.walls.iter().map(|wall| Plane {
            normal: wall.towards,
            limit: (wall.distance - own.radius).max(0.0) / WALL_HORIZON,
        });
        let others = around.neighbours.iter().map(|other| self.plane(own, other));
        let count = planes.iter_mut().zip(walls.chain(others)).map(|(to, own)| *to = own).count();
        let (planes, wanted) = (&planes[..count], eased(own, LAG, around.step));
        if planes.iter().all(|plane| plane.normal.dot(wanted) <= plane.limit) {
            return wanted;
        }
        let wanted = wanted + own.direction.perp() * (LEAN * own.speed);
        let solve = |slack| nearest(planes, (around.walls.len(), slack), wanted, own.top_speed);
        solve(0.0).unwrap_or_else(|| {
            // In a crush, the velocity that breaks the neighbours' planes least. With enough slack
            // standing still is allowed.
            let enough = planes.iter().fold(0.0, |most, plane| f32::max(most, -plane.limit));
            let (mut low, mut high, mut best) =
                (0.0, enough, solve(enough + 1e-3).unwrap_or_default());
            for _ in 0..HALVINGS {
                let middle = 0.5 * (low + high);
                match solve(middle) {
                    Some(found) => (high, best) = (middle, found),
                    None => low = middle,
                }
            }
            best
        })
    }
}

impl Orca {
    fn plane(&self, own: &Walker, other: &Neighbour) -> Plane {
        let share = if self.reciprocal && other.gives_way { 0.5 } else { 1.0 };
        let (towards, distance) = other.offset.normalize_and_length();
        let (bodies, closing) = (own.radius + other.radius, own.velocity - other.velocity);
        let from_cap = closing - other.offset / HORIZON;
        let sine = bodies / distance;
        // The way into the obstacle from its nearest edge, and how deep the closing velocity is.
        let (normal, depth) = if distance <= bodies {
            (towards, towards.dot(closing) + (bodies - distance) / PARTING)
        } else if from_cap.dot(towards) < -sine * from_cap.length() {
            (-from_cap.normalize_or(-towards), bodies / HORIZON - from_cap.length())
        } else {
            let cosine = (1.0 - sine * sine).sqrt().copysign(-towards.perp_dot(from_cap));
            let leg = towards * sine + towards.perp() * cosine;
            (leg, closing.dot(leg))
        };
        Plane { normal, limit: normal.dot(own.velocity) - share * depth }
    }
}

/// The velocity nearest `wanted`, within `top_speed`, that the planes allow, if there is one. All
/// but the first `firm` give by `slack`. A plane that the best so far breaks holds the new best.
fn nearest(
    planes: &[Plane],
    (firm, slack): (usize, f32),
    wanted: Vec2,
    top_speed: f32,
) -> Option<Vec2> {
    let limit = |index: usize| planes[index].limit + if index < firm { 0.0 } else { slack };
    let mut best = wanted.clamp_length_max(top_speed);
    for (index, &Plane { normal, .. }) in planes.iter().enumerate() {
        if normal.dot(best) <= limit(index) {
            continue;
        }
        let (foot, along) = (normal * limit(index), normal.perp());
        let squared = top_speed * top_speed - foot.length_squared();
        let mut high = (squared >= 0.0).then(|| squared.sqrt())?;
        let mut low = -high;
        for (earlier, plane) in planes[..index].iter().enumerate() {
            let (rate, room) = (plane.normal.dot(along), limit(earlier) - plane.normal.dot(foot));
            if rate > PARALLEL {
                high = high.min(room / rate);
            } else if rate < -PARALLEL {
                low = low.max(room / rate);
            } else if room < -PARALLEL {
                return None;
            }
        }
        best = (low <= high).then(|| foot + along * along.dot(wanted).max(low).min(high))?;
    }
    Some(best)
}
