//! Those who fly or swim. `docs/flocks.md` has the rules.

mod barriers;
mod bumping;
mod contact;
mod sky;
mod tree;
mod turning;
mod wish;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use polloi_motion::{Library, METRE, Sample, State, Stroke, Tilt, facing};
use polloi_shot::{Agent, Currents, Purpose, Shot};
use polloi_steer::Walker;
use rayon::prelude::*;

use self::barriers::Barriers;
use self::bumping::Figure;
use self::contact::Contacts;
use self::tree::Tree;
use crate::behaviour::Behaviour;
use crate::dynamics::Loose;
use crate::simulation::{Traits, metres, units};

/// Agents that one thread takes at a time.
const TASK: usize = 64;
/// Times that everybody's travel is cut back against the others'.
const ROUNDS: usize = 3;
/// The sky ends this far from the origin, in a sample's units, so that they cannot overflow.
const EDGE: IVec3 = IVec3::splat(1 << 30);

/// Everybody who flies or swims. Every array is in agent order, and has the walkers too.
pub(crate) struct Flocks<'a> {
    sky: Sky<'a>,
    /// None for one who walks.
    natures: Vec<Option<Nature>>,
    flights: Vec<Flight>,
    /// For each character, if anybody collides.
    figures: Vec<Figure>,
    pub tilts: Vec<Tilt>,
    /// These are made anew in each step.
    plans: Vec<Plan>,
    travels: [Vec<Vec3>; 2],
}

/// What all of them read in a step.
struct Sky<'a> {
    shot: &'a Shot,
    step: f32,
    barriers: Barriers<'a>,
    currents: Currents<'a>,
    spots: Vec<Aim>,
    bodies: Vec<Body>,
    /// For each agent type.
    kinds: Vec<Kind>,
}

/// What the simulation has of everybody.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub agents: &'a [Agent],
    pub libraries: &'a [Library],
    pub traits: &'a [Traits],
    pub behaviour: Option<&'a Behaviour<'a>>,
    pub loose: &'a [Loose],
    /// Seconds from the first frame to the start of the step.
    pub time: f64,
}

/// What never changes about one who flies.
#[derive(Clone, Copy)]
struct Nature {
    /// Its [`Library::lowest_aloft`].
    lowest: u32,
    /// Where it starts in its straying, in seconds.
    whim: f64,
}

/// What one remembers from step to step. Angles are in radians.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Flight {
    /// Over the last step, with fields and contact.
    velocity: Vec3,
    /// Its own, along its nose.
    speed: f32,
    pitch: f32,
    bank: f32,
    /// To the left, and upwards.
    turn_rate: Vec2,
}

/// What one has settled on, besides its travel.
#[derive(Clone, Copy, Default)]
struct Plan {
    flies: bool,
    contacts: Contacts,
    is_cautious: bool,
    /// The exit that it heads for, and whether it has reached it.
    exit: Option<(Aim, bool)>,
}

/// Somewhere to go.
#[derive(Clone, Copy)]
struct Aim {
    at: Vec3,
    radius: f32,
    /// The spot that it is, if that is an open exit.
    exit: Option<u32>,
}

/// An agent as others find it: a ball, which for a walker is drawn up to its height.
#[derive(Clone, Copy, Default)]
struct Body {
    at: Vec3,
    radius: f32,
    velocity: Vec3,
    /// Above `at`. It is 0 only for one who flies.
    height: f32,
    /// Half its length if it collides as a rigid body, or else 0.
    reach: f32,
    agent: u32,
}

/// Those of one agent type who are in the shot, with their greatest radius and speed.
struct Kind {
    tree: Tree<Body>,
    radius: f32,
    speed: f32,
}

impl<'a> Flocks<'a> {
    /// None for a shot with no flocks.
    pub fn new(shot: &'a Shot, libraries: &[Library]) -> Option<Self> {
        let sky = (!shot.flocks.is_empty()).then(|| Sky {
            shot,
            step: shot.timing.step as f32,
            barriers: Barriers::new(shot),
            currents: Currents::new(&shot.fields),
            spots: Vec::new(),
            bodies: Vec::new(),
            kinds: Vec::new(),
        })?;
        let (natures, flights, tilts, plans, travels) = Default::default();
        let mut flocks =
            Self { sky, natures, flights, figures: Figure::all(shot), tilts, plans, travels };
        flocks.grow(libraries);
        Some(flocks)
    }

    /// Takes in the agents that the shot has gained.
    pub fn grow(&mut self, libraries: &[Library]) {
        let (shot, count) = (self.sky.shot, self.sky.shot.agents.len());
        let nature = |agent: usize| {
            shot.flocking_of(agent).map(|_| Nature {
                lowest: libraries[shot.character_of(agent)].lowest_aloft(shot.style(agent)),
                whim: shot.random(agent, Purpose::Wander).between(0.0, 1000.0),
            })
        };
        self.natures.par_extend((self.natures.len()..count).into_par_iter().map(nature));
        self.sky.bodies.resize(count, Body::default());
        self.flights.resize(count, Flight::default());
        self.tilts.resize(count, Tilt::default());
        self.plans.resize(count, Plan::default());
        self.travels.iter_mut().for_each(|own| own.resize(count, Vec3::ZERO));
    }

    /// How one who flies moved in the last step.
    pub fn velocity(&self, agent: usize) -> Option<Vec3> {
        self.natures[agent].map(|_| self.flights[agent].velocity)
    }

    /// The same, reading another shot.
    pub fn on<'b>(self, shot: &'b Shot) -> Flocks<'b> {
        let (barriers, currents) = (self.sky.barriers.on(shot), self.sky.currents.on(&shot.fields));
        Flocks { sky: Sky { shot, barriers, currents, ..self.sky }, ..self }
    }

    /// Starts each from the `first` on at its pace, the way that it faces.
    pub fn take_off(
        &mut self,
        first: usize,
        (libraries, traits): (&[Library], &[Traits]),
        samples: &mut [Sample],
        walkers: &mut [Walker],
    ) {
        for (agent, own) in self.sky.shot.agents.iter().enumerate().skip(first) {
            let (Some(nature), sample) = (self.natures[agent], &mut samples[agent]) else {
                continue;
            };
            let (Traits { character, style, size, .. }, speed) = (traits[agent], own.speed);
            let velocity = turning::nose(facing(sample.heading), 0.0) * speed;
            self.flights[agent] = Flight { velocity, speed, ..Flight::default() };
            (self.tilts[agent], walkers[agent].radius) = (Tilt::new(0.0, 0.0), 0.0);
            if sample.state() != State::Absent {
                let stroke = Stroke { root: sample.root, turn: 0.0, speed, step: 0.0 };
                libraries[character as usize].stroke((style, size, nature.lowest), stroke, sample);
            }
        }
    }

    /// Takes the velocity of one who replays.
    pub fn announce(&mut self, agent: usize, velocity: Vec3) {
        self.flights[agent].velocity = velocity;
    }

    /// Tells rules how each moves.
    pub fn show(&self, samples: &[Sample], behaviour: &mut Behaviour) {
        for (agent, _) in self.natures.iter().enumerate().filter(|own| own.1.is_some()) {
            behaviour.sense_aloft(
                agent,
                self.flights[agent].velocity,
                facing(samples[agent].heading),
            );
        }
    }

    /// Takes each a step on. Their walkers are left with no radius, so that steering passes them by.
    pub fn step(&mut self, scene: Scene, samples: &mut [Sample], walkers: &mut [Walker]) {
        self.embody(scene, samples, walkers);
        self.sky.survey(scene.time, scene.loose, samples);
        let Self { sky, natures, flights, plans, travels: [travels, next], .. } = self;
        let state = (&mut *plans, &mut *travels, flights, &*natures, &*samples).into_par_iter();
        state.enumerate().with_min_len(TASK).for_each(
            |(agent, (plan, travel, flight, nature, sample))| {
                let nature = nature
                    .filter(|_| sample.state() != State::Absent && !sky.shot.is_replayed(agent));
                let planned = nature
                    .and_then(|own| sky.plan(scene, (agent, own), facing(sample.heading), flight));
                (*plan, *travel) = planned
                    .unwrap_or_else(|| (Plan::default(), sky.bodies[agent].velocity * sky.step));
            },
        );
        for _ in 0..ROUNDS {
            let state = (&mut *next, &*travels, &*plans, &sky.bodies).into_par_iter();
            state.with_min_len(TASK).for_each(|(next, travel, plan, body)| {
                *next = if plan.flies {
                    plan.contacts.allowed(body, &sky.bodies, travels)
                } else {
                    *travel
                };
            });
            std::mem::swap(travels, next);
        }
        self.take_care();
        self.bump(scene, samples);
        self.advance(scene, samples);
    }

    /// Makes any who would still collide cautious, and then any who would collide with those.
    fn take_care(&mut self) {
        let Self { sky: Sky { bodies, .. }, plans, travels: [travels, _], .. } = self;
        loop {
            let each = (&mut *plans, &*bodies).into_par_iter().with_min_len(4 * TASK);
            let changes = each.filter_map(|(plan, body)| {
                let Plan { flies: true, is_cautious: false, contacts, .. } = plan else {
                    return None;
                };
                plan.is_cautious = contacts.collides(body, bodies, travels);
                plan.is_cautious
                    .then(|| (body.agent, plan.contacts.cautious(body, bodies, travels)))
            });
            let changes: Vec<(u32, Vec3)> = changes.collect();
            if changes.is_empty() {
                return;
            }
            changes.into_iter().for_each(|(agent, travel)| travels[agent as usize] = travel);
        }
    }

    fn embody(&mut self, scene: Scene, samples: &[Sample], walkers: &mut [Walker]) {
        let (shot, figures) = (self.sky.shot, &self.figures);
        let state = (&mut self.sky.bodies, walkers, samples, &self.flights, &self.natures);
        let each = state.into_par_iter().enumerate().with_min_len(8 * TASK);
        each.for_each(|(agent, (body, walker, sample, flight, nature))| {
            let (at, radius) = (metres(sample.root), scene.agents[agent].radius);
            *body = Body {
                at,
                radius,
                velocity: flight.velocity,
                agent: agent as u32,
                ..Body::default()
            };
            let Traits { character, size, .. } = scene.traits[agent];
            if nature.is_some() {
                if let Some(figure) = figures.get(character as usize)
                    && shot
                        .dynamics
                        .colliding
                        .contains(&(shot.placement_of(agent).agent_type as u32))
                {
                    body.reach = figure.reach * size;
                }
                (walker.radius, walker.velocity) = (0.0, flight.velocity.xz());
                return;
            }
            let tall = 2.0 * scene.libraries[character as usize].middle().y * size;
            (body.at.y, body.height) = (at.y + radius, (tall - 2.0 * radius).max(0.01));
            body.velocity = Vec3::new(walker.velocity.x, 0.0, walker.velocity.y);
        });
    }

    fn advance(&mut self, scene: Scene, samples: &mut [Sample]) {
        let Self { sky, natures, flights, tilts, plans, travels: [travels, _], .. } = self;
        let state =
            (samples, flights, tilts, plans, &*travels, &*natures, scene.traits, &sky.bodies);
        let each = state.into_par_iter().with_min_len(TASK);
        each.for_each(|(sample, flight, tilt, plan, &travel, nature, traits, body)| {
            let Some(nature) = nature.filter(|_| plan.flies) else { return };
            let root =
                sample.root.saturating_add(travel.to_array().map(units).into()).clamp(-EDGE, EDGE);
            flight.velocity = (root - sample.root).as_vec3() / (METRE * sky.step);
            *tilt = Tilt::new(flight.pitch, flight.bank);
            let (turn, speed, step) = (flight.turn_rate.x * sky.step, flight.speed, sky.step);
            let own = (traits.style, traits.size, nature.lowest);
            scene.libraries[traits.character as usize].stroke(
                own,
                Stroke { root, turn, speed, step },
                sample,
            );
            if let Some((exit, is_reached)) = &mut plan.exit {
                let part = (exit.at - body.at).dot(travel) / travel.length_squared().max(1e-12);
                let nearest = body.at + travel * part.clamp(0.0, 1.0);
                *is_reached = nearest.distance(exit.at) <= exit.radius.max(0.25) + body.radius;
            }
        });
    }

    /// Those who reached their exits in this step, each with its spot.
    pub fn leavers(&self) -> impl Iterator<Item = (usize, u32)> {
        let exit = |plan: &Plan| plan.exit.filter(|own| own.1)?.0.exit;
        self.plans.iter().enumerate().filter_map(move |(agent, plan)| Some((agent, exit(plan)?)))
    }

    /// Its part of [`crate::Simulation::state`].
    pub fn state(&self) -> [&[u8]; 2] {
        [cast_slice(&self.flights), cast_slice(&self.tilts)]
    }

    /// The same, to be overwritten.
    pub fn state_mut(&mut self) -> [&mut [u8]; 2] {
        [cast_slice_mut(&mut self.flights), cast_slice_mut(&mut self.tilts)]
    }
}
