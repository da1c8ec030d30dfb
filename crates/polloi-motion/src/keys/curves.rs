//! One curve for each channel, joined from its windows.

use std::array::from_fn;

use super::euler::closest_branch;
use super::window::{STILL, Window};
use super::{Channel, Kind, Layout, Performance, Span};

/// Metres that are lost in the rounding of files.
const UNSEEN: f32 = 1e-5;

/// Keys of `(frame, value)` with straight lines between them. A single key is a constant.
pub type Curve = Vec<(i32, f64)>;

impl Layout {
    /// A curve for each of [`Self::channels`]. The root's position is from the shot's origin.
    pub fn curves(&self, performance: &impl Performance, span: &Span) -> Vec<Curve> {
        let mut curves = vec![Curve::new(); self.channels().len()];
        for frames in span.windows() {
            let first = *frames.start();
            let window = Window::new(self, performance, frames, span.exact);
            let mappings = self.continuation(&window, &curves);
            for (at, (curve, (factor, offset))) in curves.iter_mut().zip(mappings).enumerate() {
                let keys = window.keys[at].frames().skip(usize::from(!curve.is_empty()));
                curve.extend(keys.map(|frame| {
                    (first + frame as i32, offset + factor * f64::from(window.keyed[at][2 * frame]))
                }));
            }
        }
        for (curve, channel) in curves.iter_mut().zip(self.channels()) {
            span.crop(curve, |from, to, part| from + (to - from) * part);
            if curve.iter().all(|key| (key.1 - curve[0].1).abs() <= f64::from(self.still(channel)))
            {
                curve.truncate(1);
            }
        }
        curves
    }

    /// How much a channel may vary and still be a constant. Clips hold rotations to 16 bits, so a
    /// finger that never moves wavers by some hundred-thousandths of a radian.
    fn still(&self, channel: &Channel) -> f32 {
        let Some(node) = channel.link.map(|link| &self.nodes[link + 1]) else { return STILL };
        let is_rigid = node.below.iter().all(|&below| !self.nodes[below].slides());
        let turns = channel.kind == Kind::Rotate && is_rigid;
        if turns { STILL.max(UNSEEN / node.reach.max(0.05)) } else { STILL }
    }

    /// The factor and offset that make each of a window's channels carry on from its curve so far.
    /// A window chooses its Euler angles alone, and these give the same rotations without a flip.
    fn continuation(&self, window: &Window, curves: &[Curve]) -> Vec<(f64, f64)> {
        let mut mappings: Vec<(f64, f64)> = window.base.iter().map(|&base| (1.0, base)).collect();
        mappings[..3].iter_mut().for_each(|mapping| mapping.0 = window.size.into());
        mappings.resize(curves.len(), (1.0, 0.0));
        for at in self.rotations().filter(|&at| !curves[at].is_empty()) {
            let angles: [f32; 3] = from_fn(|axis| window.keyed[at + axis][0]);
            let previous = from_fn(|axis| curves[at + axis].last().map_or(0.0, |key| key.1 as f32));
            let (joined, mirrored) = closest_branch(angles, previous);
            for axis in 0..3 {
                let sign = if mirrored && axis == 1 { -1.0 } else { 1.0 };
                mappings[at + axis] =
                    (sign, f64::from(joined[axis]) - sign * f64::from(angles[axis]));
            }
        }
        mappings
    }
}
