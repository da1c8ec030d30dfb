//! The way that an agent means to face, and how its body comes round to it.

use std::f32::consts::TAU;

use glam::Vec2;
use polloi_brain::turned;
use polloi_motion::{facing, to_world};

use super::Driver;
use crate::behaviour::flag;

/// Seconds over which a swerve dies away, and over which an aim turns to what is sought.
const RETURN: f32 = 0.5;
/// Radians a second that a body turns for each radian that it is off its aim, and at most.
const TURN_GAIN: f32 = 4.0;
const FASTEST_TURN: f32 = 4.0;
/// Seconds for which a turn has to last before the body takes it up.
const CONVICTION: f32 = 0.2;
/// Seconds for which the body stays wary of a turn that keeps reversing.
const DITHER: f32 = 0.8;
/// Radians a second squared. Where a foot lands depends on the turn, so a sharper change flings it.
const TURN_CHANGE: f32 = 12.0;

impl Driver<'_> {
    /// Whether the body of one who stands has yet to settle on the aim that rules left it with.
    pub fn is_coming_round(&self) -> bool {
        let conduct = &*self.conduct;
        conduct.has(flag::STEERED)
            && self.walker.speed == 0.0
            && (conduct.steady.abs() + conduct.catching_up.abs() > 0.01
                || conduct.aim.distance_squared(facing(self.sample.heading)) > 1e-5)
    }

    /// Where its body should face as the step begins. A rule that homes in on something turns left
    /// and right on alternate steps, and this is the middle of that.
    pub fn shown_aim(&self) -> Vec2 {
        turned(self.conduct.aim, 0.5 * (self.conduct.steady - self.conduct.turn) * self.step)
    }

    /// Turns its aim, and gives the velocity of all its actions.
    pub fn aim(&mut self, sought: Vec2, own: Vec2) -> Vec2 {
        let Self { intent, step, .. } = *self;
        self.take_up_turn();
        let conduct = &mut *self.conduct;
        let (turn, faces) = (intent.turn * step, intent.face != Vec2::ZERO);
        let mut kept = conduct.swerve * (1.0 - intent.pull * step / (step + RETURN));
        if intent.pull < 1.0 && own == Vec2::ZERO && !faces {
            // A turn that outranks seeking keeps the aim, wherever what is sought goes.
            let held = libm::atan2f(conduct.aim.perp_dot(sought), conduct.aim.dot(sought));
            kept += (1.0 - intent.pull) * libm::remainderf(held - conduct.swerve, TAU);
        }
        let swerve = libm::remainderf(kept + turn, TAU);
        conduct.swerve = if sought == Vec2::ZERO || swerve.abs() < 1e-3 { 0.0 } else { swerve };
        let aim = turned(conduct.aim, turn);
        let drawn = if faces {
            intent.face + aim * ((1.0 - intent.face.length()).max(0.0) * RETURN / step)
        } else {
            turned(sought, conduct.swerve) + aim * (own.length() * RETURN / step + 1e-5)
        };
        (conduct.aim, conduct.turn) = (drawn.normalize_or(aim), intent.turn);
        // It travels the way that it aims in the middle of the step.
        turned(turned(sought, conduct.swerve) + to_world(conduct.aim, own), -0.5 * turn)
    }

    /// The body is slow to take up a turn and quick to drop it, so that it neither wobbles nor
    /// swings past its aim.
    fn take_up_turn(&mut self) {
        let (conduct, step) = (&mut *self.conduct, self.step);
        let (last, turn, steady) = (conduct.turn, self.intent.turn, conduct.steady);
        let reversal = if last * turn < 0.0 { last.abs().min(turn.abs()).min(0.6) } else { 0.0 };
        conduct.dithering = (conduct.dithering + reversal - step / DITHER).clamp(0.0, 1.0);
        let lasting = (0.5 * (last + turn)).clamp(turn.min(0.0), turn.max(0.0));
        let asked = lasting * (1.0 - 1.5 * conduct.dithering).max(0.0);
        let kept = asked.clamp(steady.min(0.0), steady.max(0.0));
        conduct.steady = if kept == steady {
            steady + (asked - steady) * (step / (step + CONVICTION))
        } else {
            let most = TURN_CHANGE.max(5.0 * steady.abs()) * step;
            steady + (kept - steady).clamp(-most, most)
        };
    }

    /// Keeps the body to its aim where rules have its heading. Otherwise the gait turns it.
    pub fn turn_body(&mut self, shown: Vec2, seeks_nothing: bool, velocity: Vec2) {
        let (faces, conduct) = (self.intent.face != Vec2::ZERO, &mut *self.conduct);
        let is_dodging = velocity == Vec2::ZERO
            && self.walker.velocity.length() > 0.8
            && !conduct.has(flag::COASTING);
        conduct.put(
            flag::STEERED,
            !faces && (seeks_nothing || conduct.swerve != 0.0 || self.intent.own != Vec2::ZERO),
        );
        if !faces && (!seeks_nothing || is_dodging) {
            conduct.catching_up = 0.0;
            return;
        }
        let forward = velocity.dot(shown);
        let aim = if faces {
            conduct.aim
        } else if forward > 0.7 * velocity.length() && self.intent.own.x == 0.0 {
            // One who walks ahead turns with the way that walls and others take it.
            let going = turned(self.walker.velocity, 0.5 * conduct.steady * self.step);
            shown * (forward + 0.6) + going.reject_from_normalized(shown)
        } else {
            shown
        };
        let ahead = facing(self.sample.heading);
        let (sine, cosine) = (aim.normalize_or(shown).perp_dot(ahead), aim.dot(ahead));
        let lean = 0.1 * conduct.catching_up + conduct.steady;
        let error = if cosine >= 0.0 { sine } else { 1.0_f32.copysign(sine + lean) };
        let gain = TURN_GAIN * (1.0 - 0.65 * conduct.dithering);
        let wanted = (gain * error).clamp(-FASTEST_TURN, FASTEST_TURN);
        let change = (wanted - conduct.catching_up) * (self.step / (self.step + 0.06));
        conduct.catching_up += change.clamp(-TURN_CHANGE * self.step, TURN_CHANGE * self.step);
        self.order.turn = Some(conduct.steady + conduct.catching_up);
    }
}
