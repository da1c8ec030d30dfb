//! Keeps an agent from spinning on the spot, when one thing after another draws it round the same way.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use polloi_motion::facing;

use super::Driver;

/// The seconds between two marks, and how many are kept.
const INTERVAL: f32 = 0.5;
const MARKS: usize = 9;
/// The most radians that it turns one way since any of them.
const FURTHEST: f32 = 5.8;
/// Radians a second that it may turn, for each radian that it is short of that.
const GAIN: f32 = 4.0;
/// The quickest that it turns of its own accord, in radians a second.
const QUICKEST: f32 = 4.0;
/// A rule that turns it faster than this, in radians a second, means it to spin.
const TWIRL: f32 = 1.53;
/// One who is faster than the first, in metres a second, on a curve wider than the second, in
/// metres, is going somewhere.
const ONWARDS: [f32; 2] = [0.55, 1.0];

/// How an agent has lately turned.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::behaviour) struct Winding {
    /// Radians to the left since each mark, newest first.
    since: [f32; MARKS],
    /// Seconds since the newest.
    age: f32,
    /// The way that it faced as the last step began.
    faced: Vec2,
}

impl Driver<'_> {
    /// Slows a turn that would take it all the way round within a few seconds.
    pub fn unwind(&mut self) {
        let (winding, ahead) = (&mut self.conduct.winding, facing(self.sample.heading));
        let turned = ahead.perp_dot(std::mem::replace(&mut winding.faced, ahead));
        // The sine, made nearly the angle.
        let turned = turned + turned * turned * turned / 6.0;
        let (speed, playback) = (self.walker.velocity.length(), self.conduct.playback.max(1.0));
        let is_under_way = speed > ONWARDS[0] && turned.abs() * ONWARDS[1] < speed * self.step;
        if is_under_way || self.intent.turn.abs() * playback > TWIRL {
            return winding.since.fill(0.0);
        }
        winding.since.iter_mut().for_each(|since| *since += turned);
        winding.age += self.step;
        if winding.age > INTERVAL - 1e-3 {
            winding.since.copy_within(..MARKS - 1, 1);
            (winding.since[0], winding.age) = (0.0, 0.0);
        }
        let room = |side: f32| {
            let wound = winding.since.iter().fold(0.0_f32, |most, own| most.max(own * side));
            (GAIN * (FURTHEST - wound)).max(self.conduct.steady * side).max(0.0)
        };
        let [right, left] = [-1.0, 1.0].map(room);
        if right.min(left) >= QUICKEST {
            return;
        }
        // Left to itself, the gait turns towards where it goes and wants to go.
        let wanted = self.order.turn.unwrap_or_else(|| {
            let aim = (self.walker.velocity + 0.6 * self.walker.direction).clamp_length_max(0.5);
            let aside = aim.perp_dot(ahead);
            2.0 * QUICKEST * if aim.dot(ahead) > 0.0 { aside } else { aim.length().copysign(aside) }
        });
        if !(-right..=left).contains(&wanted) {
            let turn = wanted.clamp(-right, left);
            self.conduct.catching_up += self.order.turn.map_or(0.0, |own| turn - own);
            self.order.turn = Some(turn);
        }
    }
}
