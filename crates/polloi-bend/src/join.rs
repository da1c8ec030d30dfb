//! Carrying one group's motion on with another's.

use glam::{DVec3, Vec2, Vec3};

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

/// The middle of `next`, that of `group`, and the turn to the left that has the first face as the
/// second does. Groups that face every way are not turned.
pub fn line_up(group: &[Moving], next: &[Moving]) -> (DVec3, DVec3, f64) {
    let mean = |all: &[Moving], of: fn(&Moving) -> Vec3| {
        all.iter().map(|own| of(own).as_dvec3()).sum::<DVec3>() / all.len() as f64
    };
    let bearing = |own: &Moving| {
        let ahead = Vec2::from_angle(own.heading) * 0.5;
        Vec3::new(own.velocity.x + ahead.y, 0.0, own.velocity.z + ahead.x)
    };
    let [to, from] = [group, next].map(|all| mean(all, bearing));
    let have_bearings = to.length().min(from.length()) > 0.25;
    let turn = if have_bearings { libm::atan2(from.cross(to).y, from.dot(to)) } else { 0.0 };
    (mean(next, |own| own.at), mean(group, |own| own.at), turn)
}

/// A `partner`'s course, which starts with a `heading`, changed to start as `own` is. It becomes its
/// old self over `blend` seconds, or longer where it has far to go. Also how far it turns each step.
pub fn join(
    own: &Moving,
    partner: &Course,
    heading: f32,
    blend: f32,
    step: f64,
) -> (Course, Vec<f32>) {
    let apart = own.at - partner.points[0];
    let faster =
        own.velocity - (partner.point(partner.first + 1) - partner.points[0]) / step as f32;
    let closing = blend.max(SECONDS_A_METRE * apart.length());
    let (mut course, mut turns) = (partner.clone(), Vec::new());
    for (at, point) in course.points.iter_mut().enumerate() {
        let seconds = (at as f64 * step) as f32;
        let left = (1.0 - seconds / blend).max(0.0);
        *point += apart * (1.0 - ease(seconds / closing)) + faster * (seconds * left * left);
        turns.push(own.heading - heading - wrapped(own.heading - heading) * ease(seconds / blend));
    }
    (course, turns)
}
