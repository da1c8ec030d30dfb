//! Carrying one group's motion on with another's.

use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};

use crate::Course;
use crate::course::{ease, wrapped};

/// Seconds that an agent takes over each metre to its place in the other group, at the least.
const SECONDS_A_METRE: f32 = 4.0;

/// An agent at the seam.
#[derive(Clone, Copy, Debug)]
pub struct Moving {
    /// Its root.
    pub at: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// 0 faces +Z, and a quarter turn faces +X.
    pub heading: f32,
}

/// The turn to the left, and the whole motion on the level, that put the middle of `next` on that
/// of `group`, facing the same way. Groups that face every way are not turned.
pub fn line_up(group: &[Moving], next: &[Moving]) -> (f32, Affine2) {
    let mean = |all: &[Moving], of: fn(&Moving) -> Vec2| {
        (all.iter().map(|own| of(own).as_dvec2()).sum::<glam::DVec2>() / all.len() as f64).as_vec2()
    };
    let bearing = |own: &Moving| {
        let (sine, cosine) = libm::sincosf(own.heading);
        own.velocity.xz() + Vec2::new(sine, cosine) * 0.5
    };
    let [to, from] = [group, next].map(|all| mean(all, bearing));
    let have_bearings = to.length().min(from.length()) > 0.25;
    let angle = if have_bearings { libm::atan2f(from.perp_dot(to), from.dot(to)) } else { 0.0 };
    let [to, from] = [group, next].map(|all| mean(all, |own| own.at.xz()));
    (-angle, Affine2::from_angle_translation(angle, to) * Affine2::from_translation(-from))
}

/// `next` and its headings, changed so that they start as `own` is, and become their old selves
/// over `blend` seconds, or longer for one who has far to go. `partner` is how `next` starts.
pub fn join(
    own: &Moving,
    partner: &Moving,
    (next, headings): (&Course, &mut [f32]),
    blend: f32,
    step: f64,
) -> Course {
    let (apart, faster) = (own.at - partner.at, own.velocity - partner.velocity);
    let (closing, turned) =
        (blend.max(SECONDS_A_METRE * apart.length()), own.heading - partner.heading);
    let mut course = next.clone();
    for (at, (point, heading)) in course.points.iter_mut().zip(headings).enumerate() {
        let seconds = (at as f64 * step) as f32;
        let left = (1.0 - seconds / blend).max(0.0);
        *point += apart * (1.0 - ease(seconds / closing)) + faster * (seconds * left * left);
        *heading += turned - wrapped(turned) * ease(seconds / blend);
    }
    course
}
