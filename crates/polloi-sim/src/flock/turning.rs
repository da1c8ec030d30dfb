//! How one who flies or swims comes round to its wish. It always goes nose first.

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_brain::turned;

use super::Flight;
use super::wish::{Flyer, Wish};

/// The steepest that it climbs or dives, and the furthest that it leans, in radians.
const STEEPEST: f32 = 1.05;
const FURTHEST_BANK: f32 = 1.2;
/// Seconds that its turning, its speed and its bank lag by.
const TURN_LAG: f32 = 0.1;
const SPEED_LAG: f32 = 0.45;
const BANK_LAG: f32 = 0.15;
const GRAVITY: f32 = 9.81;

/// The unit way of one who faces `ahead`, and is pitched up.
pub(super) fn nose(ahead: Vec2, pitch: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(pitch);
    Vec3::new(ahead.x * cosine, sine, ahead.y * cosine)
}

impl Flight {
    /// Turns, speeds up and leans for a step, and gives its own velocity over that.
    pub(super) fn follow(&mut self, flyer: &Flyer, wish: &Wish) -> Vec3 {
        let Flyer { ahead, intent, manner, .. } = *flyer;
        let step = flyer.sky.step;
        let ease = |lag: f32| step / (step + lag);
        let (way, strength) = wish.way.normalize_and_length();
        // With next to no wish it levels out, and keeps its heading unless its rules give it one.
        let resolve = (strength / (0.1 * flyer.pace + 0.01)).min(1.0);
        let aim = way.xz() * resolve + intent.face * (1.0 - resolve);
        let off = Vec2::new(
            libm::atan2f(aim.perp_dot(ahead), aim.dot(ahead)) * (3.0 * aim.length()).min(1.0),
            libm::atan2f(way.y, way.xz().length()).clamp(-STEEPEST, STEEPEST) * resolve
                - self.pitch,
        );
        let fastest = Vec2::new(1.0, 0.6) * (manner.turn_rate * (1.0 + wish.fear));
        // A higher gain would overshoot within a step.
        let gain = (3.0 * (1.0 + wish.fear)).min(0.7 / step);
        let wanted = (off * gain).clamp(-fastest, fastest) + Vec2::new(intent.turn, intent.pitch);
        self.turn_rate += (wanted - self.turn_rate) * ease(TURN_LAG);
        let before = self.pitch;
        self.pitch = (before + self.turn_rate.y * step).clamp(-STEEPEST, STEEPEST);

        let speed = wish.speed * (0.7 + 0.3 * way.dot(flyer.nose));
        self.speed += (speed - self.speed) * ease(SPEED_LAG / (1.0 + 2.0 * wish.fear));
        let bank = libm::atanf(self.speed * self.turn_rate.x / GRAVITY) * manner.banking;
        self.bank += (bank.clamp(-FURTHEST_BANK, FURTHEST_BANK) - self.bank) * ease(BANK_LAG);
        // What is too little to show must not decay into subnormal numbers.
        for number in [&mut self.speed, &mut self.pitch, &mut self.bank]
            .into_iter()
            .chain(self.turn_rate.as_mut())
        {
            *number = if number.abs() < 1e-6 { 0.0 } else { *number };
        }
        nose(turned(ahead, 0.5 * self.turn_rate.x * step), before.midpoint(self.pitch)) * self.speed
    }
}
