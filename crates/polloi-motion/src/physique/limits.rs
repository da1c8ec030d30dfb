//! How far a joint is turned, and how its range is made to hold a pose.

use glam::{Quat, Vec3};

use super::Limits;

/// Radians by which a pose may leave a hinge's plane before the joint stops being a hinge.
const WOBBLE: f32 = 0.1;
/// Radians. Angles about separate axes lose their meaning near half a turn.
const WIDEST: f32 = 2.8;

impl Limits {
    /// Whether it turns about Z alone.
    pub fn is_hinge(&self) -> bool {
        self.ranges[..2] == [[0.0; 2]; 2]
    }

    /// The joint's turn about each axis, given the rotations of the parent part and of its own.
    pub fn angles(&self, parent: Quat, own: Quat) -> Vec3 {
        let turn = (parent * self.frames[0]).inverse() * own * self.frames[1];
        (turn.xyz() * turn.w.signum()).map(|sine| 2.0 * libm::atan2f(sine, turn.w.abs()))
    }

    /// Makes the range hold some angles, with `margin` to spare.
    pub(super) fn widen(&mut self, angles: Vec3, margin: f32) {
        let stays_a_hinge = self.is_hinge() && angles.x.abs().max(angles.y.abs()) < WOBBLE;
        let axes = self.ranges.iter_mut().zip(angles.to_array());
        for (range, angle) in axes.skip(2 * usize::from(stays_a_hinge)) {
            range[0] = range[0].min(angle - margin).max(-WIDEST);
            range[1] = range[1].max(angle + margin).min(WIDEST);
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_range = |&[least, most]: &[f32; 2]| -3.2 <= least && least <= most && most <= 3.2;
        self.frames.iter().all(|frame| frame.is_normalized()) && self.ranges.iter().all(is_range)
    }
}
