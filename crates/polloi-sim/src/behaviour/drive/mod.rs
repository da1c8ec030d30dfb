//! Turns what rules decided into what steering and the gait are told.

mod aiming;
mod pairing;
mod playing;
mod pursuit;
mod walking;
mod winding;

use glam::{Vec2, Vec3Swizzles};
use polloi_brain::{Body, Gait, Intent, NOBODY};
use polloi_motion::Sample;
use polloi_shot::Agent;
use polloi_steer::Walker;

pub(super) use playing::SLIDE;
pub(super) use winding::Winding;

use super::{Behaviour, Conduct, Scene, mark};
use crate::errand::{Errand, Target};
use crate::navigation::{Lead, Navigation};

/// Seconds that one without the built-in avoidance takes to follow a change of velocity.
const UNSTEERED_LAG: f32 = 0.12;
/// Seconds that the fallen hold one up before it steps over them: a fighter, and anybody else.
const PATIENCE: [f32; 2] = [0.6, 2.5];
/// One who stands, slower than this in metres a second, looks at the fallen once in so many steps.
const STILL: f32 = 0.05;
const GLANCE: i64 = 8;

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
    /// Whether its blow lands as the step ends.
    pub(super) blow: bool,
    /// Whether it is lining up a paired attack.
    pub winds_up: bool,
    /// Whether its rules and its action leave it to go to its goal, and so with its companions.
    pub is_unbidden: bool,
    /// Whether its rules have it fall as a rag-doll, or get up from that.
    pub(super) dynamics: Option<bool>,
}

/// What decides an agent's velocity.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Walking {
    /// Steering, among its neighbours.
    #[default]
    Steered,
    /// It takes this one, as far as walls allow.
    At(Vec2),
    /// Nothing: it has a seat.
    Seated,
}

/// The speed that one who prefers `speed` takes at a gait.
pub(super) fn pace_at(gait: Option<Gait>, speed: f32) -> f32 {
    match gait {
        Some(Gait::Walk) if !(0.3..2.0).contains(&speed) => 1.3,
        Some(Gait::Run) if speed < 2.6 => (2.5 * speed).clamp(2.8, 3.8),
        _ => speed,
    }
}

/// One agent in one step.
struct Driver<'a> {
    agent: &'a Agent,
    sample: &'a Sample,
    body: &'a Body,
    intent: &'a Intent,
    lead: Option<Lead>,
    avoids: bool,
    has_seat: bool,
    step: f32,
    conduct: &'a mut Conduct,
    walker: &'a mut Walker,
    order: &'a mut Order,
    marks: &'a mut u8,
}

impl Behaviour<'_> {
    /// Plays everybody's actions on, and sets what each walker wants.
    pub fn drive(
        &mut self,
        scene: Scene,
        (spots, navigation): (&[Target], &Navigation),
        walkers: &mut [Walker],
        errands: &mut [Errand],
    ) {
        self.gatherings.count(&self.intents);
        let Self { shot, intents, bodies, avoiders, repertoires, gatherings, fallen, .. } = self;
        let step = shot.timing.step as f32;
        let state = (
            &mut self.conducts,
            &mut self.acts,
            &mut self.orders,
            &mut self.marks,
            &mut self.near_bodies,
            walkers,
            errands,
        );
        scene.roster.for_each(
            state,
            |(number, (conduct, act, order, marks, near_bodies, walker, errand))| {
                let (body, intent, traits) =
                    (&bodies[number], &intents[number], &scene.traits[number]);
                (*order, *marks) = (Order::default(), 0);
                if !body.present || shot.is_replayed(number) {
                    return;
                }
                walker.position = body.position.xz() + traits.bias;
                let (agent, sample, avoids) =
                    (&scene.agents[number], &scene.samples[number], avoiders[number]);
                let has_seat = shot.placements[agent.placement as usize].seats;
                let mut driver = Driver {
                    has_seat,
                    agent,
                    sample,
                    body,
                    intent,
                    lead: navigation.lead(number),
                    avoids,
                    step,
                    conduct,
                    walker,
                    order,
                    marks,
                };
                let progress =
                    driver.play(act, scene, number, &repertoires[traits.character as usize]);
                if has_seat {
                    return driver.keep_seat();
                }
                let assailant = std::mem::replace(&mut driver.conduct.assailant, NOBODY);
                if driver.close_in(act, scene, number, |other| bodies[other].radius, &progress) {
                    return;
                }
                if progress.carries || body.fallen || body.beaten {
                    return driver.be_carried(&progress, driver.sliding());
                }
                if let Some(destination) = &intent.destination {
                    driver.conduct.errand.share(gatherings.others(destination), body.radius);
                }
                let catching_up = driver.conduct.catching_up;
                driver.walk(errand, spots, 1.0 - progress.holds_still);
                if assailant != NOBODY {
                    driver.square_up(scene, assailant, catching_up);
                }
                driver.unwind();
                let is_still = walker.speed == 0.0 && walker.velocity.length() < STILL;
                if avoids && (!is_still || (number as i64 + scene.now) % GLANCE == 0) {
                    let patience = PATIENCE[usize::from(conduct.opponent == NOBODY)];
                    *near_bodies =
                        fallen.heed(body.position, walker, &mut conduct.picking, patience, step);
                    *marks |= if near_bodies.count > 0 { mark::NEAR_BODIES } else { 0 };
                }
            },
        );
    }
}
