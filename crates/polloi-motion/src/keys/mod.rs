//! Key reduction: few linear keys that keep every joint within a bound on screen.
//!
//! [`Layout::curves`] gives each channel its own keys, as Maya has them. [`Layout::poses`] keeps
//! whole poses, as USD has them. Both work in fixed windows counted from the shot's first frame
//! and then crop, so that ranges baked apart agree. `docs/export.md` describes the method.

mod allowances;
mod chain;
mod corridor;
mod curves;
mod euler;
mod fit;
mod flesh;
mod layout;
mod link;
mod placer;
mod poses;
#[cfg(test)]
mod rig_tests;
mod settle;
mod sight;
#[cfg(test)]
mod tests;
mod window;

use std::ops::RangeInclusive;

use glam::Vec3;

pub use curves::Curve;
pub use euler::RotateOrder;
pub use flesh::Reach;
pub use layout::{Channel, Kind, Layout};
pub use link::Link;
pub use placer::{Blend, LANES, Placer};
pub use poses::between;
pub use sight::Sight;

use crate::{Character, Leg, Pose};

/// Frames from the start of one window to the start of the next. Both ends are keys.
const WINDOW: usize = 120;
/// A key gives up at most one in this many frames of its reach to sit on an important frame.
const DEFERENCE: usize = 4;
/// The part of its allowance that a planted foot keeps, so that it does not swim.
const PLANTED: f32 = 0.5;
/// The radius of a limb, in metres. A twist moves no joint, but it moves the skin this far out.
const FLESH: f32 = 0.1;

/// One agent, as the cameras see it.
pub trait Performance {
    /// The exact pose on a frame of the shot.
    fn pose(&self, frame: i32) -> Pose;

    /// What each camera can tell apart on a whole or half frame. All frames have as many.
    fn sights(&self, frame: f64) -> impl Iterator<Item = Sight>;

    /// Those of these frames on which it passes an important frame of a clip.
    fn important(&self, _frames: RangeInclusive<i32>) -> Vec<i32> {
        Vec::new()
    }
}

/// The frames to bake.
#[derive(Clone, Debug)]
pub struct Span {
    /// All of the shot's frames.
    pub shot: RangeInclusive<i32>,
    /// Those that are wanted.
    pub kept: RangeInclusive<i32>,
    /// Whether to keep every frame, whatever the camera sees.
    pub exact: bool,
}

impl Span {
    /// The windows that hold the kept frames. Each starts on the last frame of the one before.
    fn windows(&self) -> impl Iterator<Item = RangeInclusive<i32>> {
        let (first, last) = (*self.kept.start(), *self.kept.end());
        let (start, end) = if self.exact {
            (first, last)
        } else {
            (first - (first - self.shot.start()) % WINDOW as i32, *self.shot.end())
        };
        let starts = (start..=(last - 1).max(start)).step_by(WINDOW);
        starts.map(move |start| start..=start.saturating_add(WINDOW as i32).min(end))
    }

    /// Cuts keys that cover the kept frames down to them, with a key on each end.
    fn crop<T: Clone>(&self, keys: &mut Vec<(i32, T)>, blend: impl Fn(&T, &T, f64) -> T) {
        for frame in [*self.kept.start(), *self.kept.end()] {
            if let Err(after) = keys.binary_search_by_key(&frame, |key| key.0) {
                let ((start, from), (end, to)) = (&keys[after - 1], &keys[after]);
                let value = blend(from, to, f64::from(frame - start) / f64::from(end - start));
                keys.insert(after, (frame, value));
            }
        }
        keys.retain(|key| self.kept.contains(&key.0));
    }
}

/// A window's important frames, one to a bit.
fn important(performance: &impl Performance, frames: &RangeInclusive<i32>) -> u128 {
    let own = performance.important(frames.clone()).into_iter().filter(|at| frames.contains(at));
    own.fold(0, |all, frame| all | 1 << (frame - frames.start()))
}

/// The last of the `important` frames that is nearly as far from `from` as `farthest` is.
fn preferred(important: u128, from: usize, farthest: usize) -> Option<usize> {
    let last = (important & ((2 << farthest) - 1)).checked_ilog2()? as usize;
    ((farthest - last) * DEFERENCE <= farthest - from).then_some(last)
}

/// A joint's position in its parent's space, given its offset.
pub fn position(pose: &Pose, joint: usize, offset: Vec3) -> Vec3 {
    if joint == 0 { pose.hips } else { offset + pose.shifts.get(joint).unwrap_or(&Vec3::ZERO) }
}

fn legs(character: &Character) -> impl Iterator<Item = Leg> {
    character.rig.legs.into_iter()
}
