//! Where one agent goes, and what can be wrong with that.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

/// One agent's root on each step that it is in the shot.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// The step of the first point.
    pub first: usize,
    /// At least one.
    pub points: Vec<Vec3>,
    /// The radius that others keep out of.
    pub radius: f32,
    /// How far above or below it another passes freely.
    pub height: f32,
    /// Whether it keeps to the ground, as one who flies or has a seat does not.
    pub is_grounded: bool,
}

/// Something that an edit left wrong with one agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    /// An index into the edited courses.
    pub agent: usize,
    /// From the first step on which it shows to the last.
    pub steps: Range<usize>,
    /// What is wrong.
    pub flaw: Flaw,
}

/// What an edit can leave wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// It goes much faster than it did, at up to this speed.
    Fast(f32),
    /// It goes much slower than it did, at down to this speed.
    Slow(f32),
    /// It runs into this one of the edited courses.
    HitsMember(usize),
    /// It runs into this one of the bystanders.
    HitsBystander(usize),
    /// It is in a wall or off the ground.
    Blocked,
}

impl Course {
    /// The steps that it is in the shot.
    #[inline]
    pub fn steps(&self) -> Range<usize> {
        self.first..self.first + self.points.len()
    }

    /// Its point on a step, or on the nearest step that it has.
    #[inline]
    pub fn point(&self, step: usize) -> Vec3 {
        self.points[step.saturating_sub(self.first).min(self.points.len() - 1)]
    }

    /// The same between steps.
    #[inline]
    pub fn between(&self, step: f32) -> Vec3 {
        let whole = step as usize;
        self.point(whole).lerp(self.point(whole + 1), step - whole as f32)
    }

    /// Metres a step on the level, from `reach` steps before one to as many after it.
    #[inline]
    pub fn travel(&self, step: usize, reach: usize) -> Vec2 {
        let from = step.saturating_sub(reach).max(self.first);
        let to = (step + reach).min(self.steps().end - 1);
        (self.point(to) - self.point(from)).xz() / to.saturating_sub(from).max(1) as f32
    }
}

/// A plane vector in space.
#[inline]
pub(crate) fn level(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}

/// Rises from 0 at 0 to 1 at 1, and is flat at both and beyond.
#[inline]
pub(crate) fn ease(part: f32) -> f32 {
    let part = part.clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// The same angle, within half a turn of none.
#[inline]
pub(crate) fn wrapped(angle: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    if angle.abs() <= PI { angle } else { angle - TAU * libm::roundf(angle / TAU) }
}
