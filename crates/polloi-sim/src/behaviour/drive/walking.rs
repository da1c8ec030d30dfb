//! The velocity that an agent wants, from its goal and its rules.

use glam::Vec2;
use polloi_brain::Gait;
use polloi_motion::facing;
use polloi_shot::Goal;

use super::pursuit::{Pursuit, target_of};
use super::{Driver, UNSTEERED_LAG, Walking};
use crate::behaviour::flag;
use crate::errand::{Errand, LAG, Target, pace_when_facing, top_speed};

/// Slower than this, in metres a second, an agent counts as standing for those who avoid it.
const SHUFFLE: f32 = 0.12;
/// How quickly one whose rules ask for less slows, in metres a second squared.
const EASING: f32 = 4.0;
/// How quickly a walker without the built-in avoidance may speed up, likewise.
const SPURT: f32 = 3.5;

/// Where an agent's errands and seeking take it.
struct Sought {
    velocity: Vec2,
    /// Whether it is all one errand's.
    is_alone: bool,
    /// Whether it means to walk, however slowly it goes until it has turned.
    is_under_way: bool,
}

impl Driver<'_> {
    /// `freedom` is the share of its walking that its action leaves it.
    pub fn walk(&mut self, errand: &mut Errand, spots: &[Target], freedom: f32) {
        let (intent, has_goal) = (self.intent, self.agent.goal != Goal::Stay);
        let marches = !has_goal && matches!(intent.gait, Some(Gait::Walk | Gait::Run));
        let spare = if intent.gait == Some(Gait::Idle) { 0.0 } else { intent.spare };
        let own =
            intent.own + if marches { Vec2::Y * (self.conduct.pace * spare) } else { Vec2::ZERO };
        let sought = self.pursue(errand, spots, if marches { 0.0 } else { spare });
        self.conduct.carried = Vec2::ZERO;
        let seeks_goal = self.order.spot.is_some_and(|spot| self.agent.goal == Goal::Spot(spot));
        self.order.is_unbidden = freedom > 0.5 && (spare >= 0.5 || seeks_goal);

        let scale = self.conduct.playback * freedom;
        let is_at_rest = sought.velocity == Vec2::ZERO
            && spare == 0.0
            && intent.destination.is_none()
            && self.walker.velocity.length() < 0.05;
        if is_at_rest {
            (self.walker.direction, self.walker.top_speed) = (Vec2::ZERO, top_speed(0.0));
        }
        let is_plain = (sought.is_alone || is_at_rest)
            && own == Vec2::ZERO
            && (intent.turn, intent.pull) == (0.0, 1.0)
            && self.conduct.swerve == 0.0;
        if is_plain && scale == 1.0 && intent.face == Vec2::ZERO && !self.is_coming_round() {
            // Steering already has what an agent with no brain would tell it.
            self.order.velocity = sought.velocity;
            self.conduct.aim = if self.walker.speed > 0.0 {
                self.walker.direction
            } else {
                facing(self.sample.heading)
            };
            (self.conduct.turn, self.conduct.steady, self.conduct.catching_up) = (0.0, 0.0, 0.0);
            self.conduct.dithering = 0.0;
            self.conduct.put(flag::STEERED, false);
        } else {
            let shown = self.shown_aim();
            let velocity = self.aim(sought.velocity, own) * self.intent.playback * freedom;
            self.turn_body(shown, sought.velocity == Vec2::ZERO, velocity);
            self.tell_steering(velocity, &sought, scale);
            if own != Vec2::ZERO || intent.seek != Vec2::ZERO {
                self.order.goal = velocity.normalize_or_zero() * (3.0 * velocity.length()).max(1.0);
                self.walker.goal_distance = self.order.goal.length();
            }
        }
        self.walker.top_speed =
            self.walker.top_speed.max(self.walker.velocity.length() - EASING * self.step);
        if !self.avoids {
            self.order.walking = Walking::At(self.unsteered(is_plain && scale == 1.0));
        }
    }

    /// The next velocity of one who heeds nobody. On an errand it brakes as gently as steering,
    /// which is what errands allow for.
    fn unsteered(&self, is_errand: bool) -> Vec2 {
        let (walker, before) = (&*self.walker, self.walker.velocity);
        let wish = walker.wanted();
        let fastest = before.length() + SPURT.max(wish.length()) * self.step;
        let brakes = is_errand && walker.speed > 0.0 && walker.speed < before.dot(walker.direction);
        let lag = if brakes { LAG } else { UNSTEERED_LAG };
        before.lerp(wish, self.step / (self.step + lag)).clamp_length_max(fastest)
    }

    /// Follows its errands, which leaves the walker set for the last of them.
    fn pursue(&mut self, errand: &mut Errand, spots: &[Target], spare: f32) -> Sought {
        let Self { intent, sample, step, .. } = *self;
        let has_goal = self.agent.goal != Goal::Stay;
        let (conduct, walker) = (&mut *self.conduct, &mut *self.walker);
        // With no goal it stands wherever its rules leave it.
        let coasts = conduct.has(flag::COASTING) && walker.velocity.length() > 0.05;
        conduct.put(flag::COASTING, spare < 1.0 || coasts);
        if conduct.has(flag::COASTING) {
            conduct.rest = sample.root;
        }
        let (pursuit, lead) = (Pursuit::of(intent, has_goal), self.lead);
        let lead = |of: Pursuit| lead.filter(|_| of == pursuit);
        let seek = lead(Pursuit::Followed).map_or(intent.seek, |lead| {
            lead.direction * intent.seek.length().min(lead.remaining * 2.0)
        });
        let speed = if intent.face == Vec2::ZERO { seek.length() } else { 0.0 };
        let readiness = if speed > 0.0 {
            pace_when_facing(1.0, facing(sample.heading), seek / speed)
        } else {
            1.0
        };
        let mut sought = Sought {
            velocity: seek * readiness,
            is_alone: false,
            is_under_way: speed > 2.0 * SHUFFLE,
        };
        (walker.drift, walker.speed) = (walker.velocity * -2.0, 0.0);
        let mut follow =
            |errand: &mut Errand, (target, lead): (Target, _), pace: f32, strength: f32| {
                errand.follow((target, lead), sample, pace, step, walker);
                sought.velocity += walker.direction * (walker.speed * strength);
                sought.is_under_way |= walker.speed > 0.0 && pace * strength > SHUFFLE;
                sought.is_alone = strength == 1.0 && intent.seek == Vec2::ZERO;
                self.order.goal = target.ahead(sample.root, lead);
            };
        if spare > 0.0 && (has_goal || !conduct.has(flag::COASTING)) {
            let target = if has_goal {
                Target::of(self.agent, spots)
            } else {
                Target::point(conduct.rest, 0.0)
            };
            follow(errand, (target, lead(Pursuit::Goal)), conduct.pace, spare);
        }
        if let Some(own) = &intent.destination {
            let way = (target_of(own, spots), lead(Pursuit::Destination));
            follow(&mut conduct.errand, way, own.speed, own.strength);
            self.order.spot = own.spot;
        }
        sought
    }

    /// `scale` is how much its actions slow it.
    fn tell_steering(&mut self, velocity: Vec2, sought: &Sought, scale: f32) {
        let (walker, speed) = (&mut *self.walker, velocity.length());
        self.order.velocity = velocity;
        walker.top_speed = top_speed(speed).min(top_speed(0.0) * scale + 2.0 * speed);
        if speed < if sought.is_under_way { 1e-3 } else { SHUFFLE } {
            // Steering heeds a stander's wish less, so it is overstated.
            let drift = if speed == 0.0 && walker.speed == 0.0 {
                walker.drift
            } else {
                velocity * 3.0 - walker.velocity * 2.0
            };
            (walker.direction, walker.speed, walker.drift) = (Vec2::ZERO, 0.0, drift);
        } else {
            // Asking for what it will want after steering's lag keeps it on its curve.
            let turn = if sought.velocity == Vec2::ZERO { self.conduct.steady } else { 0.0 };
            let lag = if self.avoids { LAG } else { UNSTEERED_LAG };
            let wish = velocity - velocity.perp() * (turn * lag).clamp(-1.7, 1.7);
            (walker.direction, walker.speed) = wish.normalize_and_length();
            walker.drift = Vec2::ZERO;
        }
    }
}
