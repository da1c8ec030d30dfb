//! Lines up two fighters, so that a paired attack lands as it was made.

use glam::{Vec2, Vec3Swizzles};
use polloi_brain::NOBODY;
use polloi_motion::{Act, Progress, facing};

use super::Driver;
use crate::behaviour::{Scene, flag};
use crate::simulation::metres;

/// The most that an attacker makes up, in metres. One who is further off misses.
const FURTHEST: f32 = 1.2;
/// How fast it closes, in metres a second, and how fast that changes.
const CLOSING: [f32; 2] = [1.8, 7.0];
/// Likewise for turning, in radians.
const TURNING: [f32; 2] = [5.0, 20.0];
/// The least room between the two bodies, in metres.
const ROOM: f32 = 0.05;
/// One who goes faster than this, in metres a second, does not turn to its attacker.
const PASSING: f32 = 0.8;

impl Driver<'_> {
    /// Moves one who winds up a paired attack, and says whether it did.
    #[inline]
    pub fn close_in(
        &mut self,
        act: &Act,
        scene: Scene,
        number: usize,
        radii: impl Fn(usize) -> f32,
        progress: &Progress,
    ) -> bool {
        let (target, step) = (self.conduct.target as usize, self.step);
        if self.conduct.target == NOBODY || self.body.beaten {
            return false;
        }
        let Some(wind_up) = scene.library(number).wind_up(act) else { return false };
        let (way, gap) =
            metres(scene.samples[target].root - self.sample.root).xz().normalize_and_length();
        let wanted = (wind_up.distance * scene.scale(number) + progress.travel.y)
            .max(self.body.radius + radii(target) + ROOM);
        if !(1e-3..wanted + FURTHEST).contains(&gap) {
            return false;
        }
        // It aims to be there a step early, which leaves that step for stopping.
        let seconds = (wind_up.seconds / self.conduct.playback.max(0.1)).max(1.5 * step);
        let own = self.walker.velocity - self.conduct.carried;
        let closing = (way * (1.4 * (gap - wanted) / seconds)).clamp_length_max(CLOSING[0]);
        let closing = own + (closing - own).clamp_length_max(CLOSING[1] * step);
        let turn = progress.turn + self.turn_to(way, seconds) * step;
        self.be_carried(&Progress { turn, ..*progress }, closing);
        self.order.winds_up = true;
        *self.marks |= crate::behaviour::mark::EVENTFUL;
        true
    }

    /// Turns one who stands to face whoever winds up against it.
    pub fn square_up(&mut self, scene: Scene, assailant: u32, catching_up: f32) {
        let way = metres(scene.samples[assailant as usize].root - self.sample.root).xz();
        if let Some(way) = way.try_normalize().filter(|_| self.walker.velocity.length() < PASSING) {
            self.conduct.catching_up = catching_up;
            self.order.turn = Some(self.turn_to(way, 0.25));
            self.conduct.aim = way;
            self.conduct.put(flag::STEERED, false);
        }
    }

    /// Radians a second that bring it round to a unit `way` in about `seconds`.
    fn turn_to(&mut self, way: Vec2, seconds: f32) -> f32 {
        let ahead = facing(self.sample.heading);
        let angle = libm::atan2f(way.perp_dot(ahead), way.dot(ahead));
        let wanted = (1.4 * angle / seconds).clamp(-TURNING[0], TURNING[0]);
        let (rate, most) = (&mut self.conduct.catching_up, TURNING[1] * self.step);
        *rate += (wanted - *rate).clamp(-most, most);
        *rate
    }
}
