//! Turns what rules decided into what steering and the gait are told.

use glam::{IVec3, Vec2, Vec3Swizzles};
use polloi_brain::{Body, Gait, Intent, NOBODY, turned};
use polloi_motion::{Act, METRE, Progress, Sample, facing};
use polloi_shot::{Agent, Goal};
use polloi_steer::Walker;
use rayon::prelude::*;

use super::fallen::NearBodies;
use super::{Behaviour, Conduct, Scene, flag};
use crate::errand::{Errand, LAG, Target, pace_when_facing, top_speed};
use crate::simulation::TASK;

/// Seconds over which a swerve dies away, and over which an aim turns to what is sought.
const RETURN: f32 = 0.5;
/// Seconds that one without the built-in avoidance takes to follow a change of velocity.
const UNSTEERED_LAG: f32 = 0.12;
/// Seconds over which the speed that an agent had runs out, once a clip carries it.
pub(super) const SLIDE: f32 = 0.2;
/// Slower than this, in metres a second, an agent counts as standing for those who avoid it.
const SHUFFLE: f32 = 0.12;
/// How quickly one whose rules ask for less slows, in metres a second squared.
const EASING: f32 = 4.0;
/// Radians a second that a body turns for each radian that it is off its aim, and at most.
const TURN_GAIN: f32 = 4.0;
const FASTEST_TURN: f32 = 4.0;
/// Seconds that the fallen hold one up before it steps over them: a fighter, and anybody else.
const PATIENCE: [f32; 2] = [0.6, 2.5];

/// What the later stages of a step need of one agent's behaviour.
#[derive(Clone, Copy, Default)]
pub(crate) struct Order {
    pub walking: Walking,
    /// The velocity that it wants.
    pub velocity: Vec2,
    /// From it to where it is going.
    pub goal: Vec2,
    /// Radians a second that its body turns, unless it turns the way that it goes.
    pub turn: Option<f32>,
    /// The spot that its rules send it to.
    pub spot: Option<u32>,
    pub bodies: NearBodies,
    /// Whether its blow lands as the step ends.
    pub(super) blow: bool,
    /// Whether the last stage has anything to do for it.
    pub(super) is_eventful: bool,
}

/// What decides an agent's velocity.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Walking {
    /// Steering, among its neighbours.
    #[default]
    Steered,
    /// It takes this one, as far as walls allow.
    At(Vec2),
}

/// The speed that one who prefers `speed` takes at a gait.
pub(super) fn pace_at(gait: Option<Gait>, speed: f32) -> f32 {
    match gait {
        Some(Gait::Walk) if !(0.3..2.0).contains(&speed) => 1.3,
        Some(Gait::Run) if speed < 2.6 => (2.5 * speed).clamp(2.8, 3.8),
        _ => speed,
    }
}

/// A vector of an agent's own space (left, ahead), in the world.
#[inline]
pub(super) fn to_world(ahead: Vec2, own: Vec2) -> Vec2 {
    Vec2::new(ahead.y, -ahead.x) * own.x + ahead * own.y
}

/// One agent in one step.
struct Driver<'a> {
    agent: &'a Agent,
    sample: &'a Sample,
    body: &'a Body,
    intent: &'a Intent,
    avoids: bool,
    step: f32,
    conduct: &'a mut Conduct,
    walker: &'a mut Walker,
    order: &'a mut Order,
}

impl Behaviour<'_> {
    /// Plays everybody's actions on, and sets what each walker wants.
    pub fn drive(
        &mut self,
        scene: Scene,
        spots: &[Target],
        walkers: &mut [Walker],
        errands: &mut [Errand],
    ) {
        self.gatherings.count(&self.intents);
        let Self { shot, intents, bodies, avoiders, repertoires, gatherings, fallen, .. } = self;
        let step = shot.timing.step as f32;
        let state = (&mut self.conducts, &mut self.acts, &mut self.orders, walkers, errands);
        state.into_par_iter().enumerate().with_min_len(TASK / 2).for_each(
            |(number, (conduct, act, order, walker, errand))| {
                let (body, intent, traits) =
                    (&bodies[number], &intents[number], &scene.traits[number]);
                *order = Order::default();
                if !body.present {
                    return;
                }
                walker.position = body.position.xz() + traits.bias;
                let (agent, sample, avoids) =
                    (&shot.agents[number], &scene.samples[number], avoiders[number]);
                let mut driver =
                    Driver { agent, sample, body, intent, avoids, step, conduct, walker, order };
                let progress =
                    driver.play(act, scene, number, &repertoires[traits.character as usize]);
                if progress.carries || body.fallen || body.beaten {
                    return driver.be_carried(&progress);
                }
                if let Some(destination) = &intent.destination {
                    driver.conduct.errand.share(gatherings.others(destination), body.radius);
                }
                driver.walk(errand, spots, 1.0 - progress.holds_still);
                if avoids {
                    let patience = PATIENCE[usize::from(conduct.opponent == NOBODY)];
                    order.bodies =
                        fallen.heed(body.position, walker, &mut conduct.picking, patience, step);
                }
            },
        );
    }
}

impl Driver<'_> {
    fn play(
        &mut self,
        act: &mut Act,
        scene: Scene,
        number: usize,
        repertoire: &super::Repertoire,
    ) -> Progress {
        let (library, random) = (scene.library(number), scene.random(number));
        let Self { intent, body, step, .. } = *self;
        let conduct = &mut *self.conduct;
        // Clips change speed only as fast as the root can, or the stride would have to make up for it.
        let lag = if self.avoids { LAG } else { UNSTEERED_LAG };
        let miss = (conduct.playback - intent.playback) * (lag / (lag + step));
        conduct.playback = intent.playback + if miss.abs() < 2e-3 { 0.0 } else { miss };
        conduct.pace = pace_at(intent.gait, self.agent.speed);

        let mut asked = intent.play.and_then(|action| repertoire.named[action as usize]);
        if let Some(blow) = intent.strike.filter(|_| !library.is_busy(act)) {
            (asked, conduct.target, conduct.damage) = (repertoire.attack, blow.target, blow.damage);
        } else if !library.is_busy(act) && asked.is_some() {
            conduct.target = NOBODY;
        }
        if let Some(get_up) =
            asked.filter(|_| body.fallen && !body.beaten && asked == repertoire.get_up)
        {
            library.start(act, get_up, random);
        }
        let progress =
            library.advance(act, asked.filter(|_| !body.beaten), random, conduct.playback, step);
        conduct.put(flag::HIT, false);
        self.order.blow = progress.blow && conduct.target != NOBODY;
        self.order.is_eventful = self.order.blow
            || (body.fallen != (body.beaten || library.lying(act).is_some()))
            || (intent.challenge.is_some() && body.opponent == NOBODY)
            || intent.master.is_some_and(|master| master != body.master)
            || (intent.disengage
                | intent.leave
                | intent.position.is_some()
                | intent.heading.is_some());
        progress
    }

    /// A clip moves it, or it lies still.
    fn be_carried(&mut self, progress: &Progress) {
        let ahead = facing(self.sample.heading);
        let own = (self.walker.velocity - self.conduct.carried) * (SLIDE / (SLIDE + self.step));
        self.conduct.carried = to_world(ahead, progress.travel) / self.step;
        let velocity = self.conduct.carried + own;
        (self.walker.direction, self.walker.speed) = (Vec2::ZERO, 0.0);
        (self.walker.drift, self.walker.top_speed) = (velocity, velocity.length());
        (self.order.walking, self.order.turn) =
            (Walking::At(velocity), Some(progress.turn / self.step));
        (self.conduct.aim, self.conduct.rest) = (ahead, self.sample.root);
        self.conduct.put(flag::COASTING, true);
    }

    /// `freedom` is the share of its walking that its action leaves it.
    fn walk(&mut self, errand: &mut Errand, spots: &[Target], freedom: f32) {
        let (intent, has_goal) = (self.intent, self.agent.goal != Goal::Stay);
        let marches = !has_goal && matches!(intent.gait, Some(Gait::Walk | Gait::Run));
        let spare = if intent.gait == Some(Gait::Idle) { 0.0 } else { intent.spare };
        let own =
            intent.own + if marches { Vec2::Y * (self.conduct.pace * spare) } else { Vec2::ZERO };
        let sought = self.pursue(errand, spots, if marches { 0.0 } else { spare });
        self.conduct.carried = Vec2::ZERO;

        let scale = self.conduct.playback * freedom;
        let is_plain = sought.is_alone
            && own == Vec2::ZERO
            && intent.turn == 0.0
            && self.conduct.swerve == 0.0;
        if is_plain && scale == 1.0 && intent.face == Vec2::ZERO && !self.is_coming_round() {
            // Steering already has what an agent with no brain would tell it.
            self.order.velocity = sought.velocity;
            self.conduct.aim = if self.walker.speed > 0.0 {
                self.walker.direction
            } else {
                facing(self.sample.heading)
            };
            (self.conduct.turn, self.conduct.catching_up) = (0.0, 0.0);
            self.conduct.put(flag::STEERED, false);
        } else {
            let (shown, turn) = (self.shown_aim(), 0.5 * (self.conduct.turn + intent.turn));
            let velocity = self.aim(sought.velocity, own) * self.intent.playback * freedom;
            self.turn_body(shown, turn, sought.velocity == Vec2::ZERO, velocity);
            self.tell_steering(
                velocity,
                if sought.velocity == Vec2::ZERO { turn } else { 0.0 },
                scale,
            );
            if own != Vec2::ZERO || intent.seek != Vec2::ZERO {
                self.order.goal = velocity.normalize_or_zero() * (3.0 * velocity.length()).max(1.0);
                self.walker.goal_distance = self.order.goal.length();
            }
        }
        self.walker.top_speed =
            self.walker.top_speed.max(self.walker.velocity.length() - EASING * self.step);
        if !self.avoids {
            let (before, drift) =
                (self.walker.velocity, self.walker.drift + self.walker.velocity * 2.0);
            let wanted = if self.walker.speed > 0.0 { self.order.velocity } else { drift * 0.3 };
            self.order.walking =
                Walking::At(before + (wanted - before) * (self.step / (self.step + UNSTEERED_LAG)));
        }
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
        let speed = if intent.face == Vec2::ZERO { intent.seek.length() } else { 0.0 };
        let readiness = if speed > 0.0 {
            pace_when_facing(1.0, facing(sample.heading), intent.seek / speed)
        } else {
            1.0
        };
        let mut sought = Sought { velocity: intent.seek * readiness, is_alone: false };
        (walker.drift, walker.speed) = (walker.velocity * -2.0, 0.0);
        let mut follow = |errand: &mut Errand, target: Target, pace: f32, strength: f32| {
            errand.follow(target, sample, pace, step, walker);
            sought.velocity += walker.direction * (walker.speed * strength);
            sought.is_alone = strength == 1.0 && intent.seek == Vec2::ZERO;
            self.order.goal = target.offset(sample.root);
        };
        if spare > 0.0 && (has_goal || !conduct.has(flag::COASTING)) {
            let target = if has_goal {
                Target::of(self.agent, spots)
            } else {
                Target::point(conduct.rest, 0.0)
            };
            follow(errand, target, conduct.pace, spare);
        }
        if let Some(own) = &intent.destination {
            let point = Target::point(
                (own.at * METRE).as_ivec3().clamp(IVec3::splat(-1 << 29), IVec3::splat(1 << 29)),
                own.radius,
            );
            follow(
                &mut conduct.errand,
                own.spot.map_or(point, |spot| spots[spot as usize]),
                own.speed,
                own.strength,
            );
            self.order.spot = own.spot;
        }
        sought
    }

    /// Whether the body of one who stands has yet to reach the aim that rules left it with.
    fn is_coming_round(&self) -> bool {
        self.conduct.has(flag::STEERED)
            && self.walker.speed == 0.0
            && (self.conduct.turn != 0.0
                || self.conduct.aim.distance_squared(facing(self.sample.heading)) > 1e-5)
    }

    /// Half a step behind its aim. A rule that turns left and right on alternate steps, as one that
    /// homes in on something does, then shows as no turn at all.
    fn shown_aim(&self) -> Vec2 {
        turned(self.conduct.aim, -0.5 * self.conduct.turn * self.step)
    }

    /// Turns its aim, and gives the velocity of all its actions.
    fn aim(&mut self, sought: Vec2, own: Vec2) -> Vec2 {
        let Self { intent, step, .. } = *self;
        let conduct = &mut *self.conduct;
        let turn = intent.turn * step;
        let kept = conduct.swerve * (1.0 - intent.pull * step / (step + RETURN)) + turn;
        let swerve = libm::remainderf(kept, std::f32::consts::TAU);
        conduct.swerve = if sought == Vec2::ZERO || swerve.abs() < 1e-3 { 0.0 } else { swerve };
        let (sought, mut aim) =
            (turned(sought, conduct.swerve - 0.5 * turn), turned(conduct.aim, turn));
        if intent.face == Vec2::ZERO {
            let drawn = turned(sought, 0.5 * turn);
            aim = (aim * (own.length() * RETURN / step + 1e-3) + drawn).normalize_or(aim);
        } else {
            aim = (intent.face + aim * (1.0 - intent.face.length()).max(0.0) * (RETURN / step))
                .normalize_or(aim);
        }
        (conduct.aim, conduct.turn) = (aim, intent.turn);
        sought + to_world(self.shown_aim(), own)
    }

    /// Keeps the body to its aim where rules have its heading. Otherwise the gait turns it.
    fn turn_body(&mut self, shown: Vec2, turn: f32, seeks_nothing: bool, velocity: Vec2) {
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
        // One who walks ahead turns with the way that avoidance takes it.
        let forward = velocity.dot(shown);
        let bent = if !faces && forward > 0.9 * velocity.length() {
            self.walker.velocity - velocity
        } else {
            Vec2::ZERO
        };
        let aim = if faces {
            conduct.aim
        } else {
            shown * (forward.abs() + 0.6) + bent.reject_from_normalized(shown)
        };
        let ahead = facing(self.sample.heading);
        let (sine, cosine) = (aim.normalize_or(shown).perp_dot(ahead), aim.dot(ahead));
        let error =
            if cosine >= 0.0 { sine } else { 1.0_f32.copysign(sine + 0.1 * conduct.catching_up) };
        let wanted = (TURN_GAIN * error).clamp(-FASTEST_TURN, FASTEST_TURN);
        conduct.catching_up += (wanted - conduct.catching_up) * (self.step / (self.step + 0.06));
        self.order.turn = Some(turn + conduct.catching_up);
    }

    /// `turn` is how fast the velocity turns, and `scale` how much its actions slow it.
    fn tell_steering(&mut self, velocity: Vec2, turn: f32, scale: f32) {
        let (walker, speed) = (&mut *self.walker, velocity.length());
        self.order.velocity = velocity;
        walker.top_speed = top_speed(speed).min(top_speed(0.0) * scale + 2.0 * speed);
        if speed < SHUFFLE {
            // Steering heeds a stander's wish less, so it is overstated.
            let drift = if speed == 0.0 && walker.speed == 0.0 {
                walker.drift
            } else {
                velocity * 3.0 - walker.velocity * 2.0
            };
            (walker.direction, walker.speed, walker.drift) = (Vec2::ZERO, 0.0, drift);
        } else {
            // Asking for what it will want after steering's lag keeps it on its curve.
            let wish = velocity - velocity.perp() * (turn * LAG).clamp(-1.7, 1.7);
            (walker.direction, walker.speed) = wish.normalize_and_length();
            walker.drift = Vec2::ZERO;
        }
    }
}

/// Where an agent's errands and seeking take it.
struct Sought {
    velocity: Vec2,
    /// Whether it is all one errand's.
    is_alone: bool,
}
