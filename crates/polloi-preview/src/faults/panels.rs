//! The three close-ups that show a fault.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec3, Vec3Swizzles};
use polloi_check::{Fault, Kind};
use polloi_crowd::{Actor, Crowd};
use polloi_job::Result;

use crate::director::{Director, Subject};

/// Of each panel, in pixels.
pub const SIZE: [u32; 2] = [220, 260];
/// Radians between the views of a fault that one frame shows.
const APART: f64 = 1.0;

pub struct Panel<'a> {
    pub director: Director<'a>,
    pub frame: i32,
    pub caption: String,
    /// Where the fault is on its worst frame, in per cent from the left and from the top.
    pub mark: Option<[f64; 2]>,
}

/// A fault of motion is seen from one place on three frames, and any other from three sides.
pub fn of<'a>(crowd: &'a Crowd, fault: &Fault) -> Result<[Panel<'a>; 3]> {
    let (shot, timing) = (crowd.shot(), crowd.shot().timing);
    let numbers = [fault.agent, fault.other.unwrap_or(fault.agent)];
    let actors = crowd.actors(&numbers, fault.frame..=fault.frame)?;
    let frame = f64::from(fault.frame);
    let place = |actor: &Actor| {
        let root = actor.root(frame).position;
        actor.limp(frame).map_or(root, |hips| hips.with_y(root.y.max(hips.y - 1.0)))
    };
    let tall = |actor: &Actor| f64::from(actor.character().height() * shot.size(actor.number));
    let [one, other] = [0, 1].map(|at| place(&actors[at]));
    let mut height = tall(&actors[0]).max(tall(&actors[1])).max(1.2 * one.distance(other));
    let mut base = one.midpoint(other);
    if actors[0].tilt(frame).is_some() {
        // A fish is longer than it is tall, and its root is its middle.
        height = height.max(5.0 * f64::from(shot.agents[fault.agent].radius));
        base.y -= 0.5 * height;
    }
    let acts = actors[0].root(frame).action.is_some() || actors[0].has_doll(frame);
    let subject = Subject { numbers, base, height, acts };

    // Looking across the line along which it is wrong shows it best.
    let line = if fault.kind == Kind::Wall { fault.at - one } else { other - one }.xz();
    let along = match line.length() > 1e-3 {
        true => libm::atan2(line.x, line.y),
        false => actors[0].root(frame).heading,
    };
    let (seconds, steps) = match fault.kind {
        Kind::Pop => (1.0 / 24.0, [-1, 0, 1]),
        Kind::Slide | Kind::Twins => (0.125, [-2, -1, 0]),
        Kind::Spin => (0.25, [-2, -1, 0]),
        Kind::Stuck => (1.5, [-2, -1, 0]),
        _ => (0.0, [-1, 0, 1]),
    };
    Ok(steps.map(|step| {
        let gap = if seconds > 0.0 { (seconds * timing.fps).round().max(1.0) as i32 } else { 0 };
        let frame = fault.frame.saturating_add(step * gap).clamp(timing.first, timing.last);
        let turn = if gap == 0 { f64::from(step) * APART } else { 0.0 };
        let director = Director::close_up(crowd, subject, along + FRAC_PI_2 + turn, SIZE);
        let is_marked = frame == fault.frame && fault.joint.is_some();
        let mark = is_marked.then(|| mark(&director, frame, fault.at)).flatten();
        Panel { director, frame, caption: format!("frame {frame}"), mark }
    }))
}

fn mark(director: &Director, frame: i32, at: DVec3) -> Option<[f64; 2]> {
    let view = director.setup(frame).view;
    let own = view.rotation.inverse() * (at - view.position);
    let scale = 100.0 * view.focal_pixels() / -own.z;
    let place =
        [50.0 + own.x * scale / f64::from(SIZE[0]), 50.0 - own.y * scale / f64::from(SIZE[1])];
    place.iter().all(|share| (0.0..=100.0).contains(share)).then_some(place)
}
