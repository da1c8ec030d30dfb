//! The stages of a shot whose agents have brains, teams or masters. `docs/brains.md` says how what
//! rules decide becomes movement.

mod bearing;
mod changes;
mod combat;
mod drive;
mod fallen;
mod gathering;
mod limp;
mod showing;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use glam::{IVec3, Vec2, Vec3};
use polloi_brain::{Body, Goal, Intent, Minds, Moment, NOBODY, Program, Trace};
use polloi_job::Result;
use polloi_motion::{Act, ActionClip, ActionId, Library, Sample, State, facing};
use polloi_nav::Ground;
use polloi_shot::Shot;
use polloi_steer::{Walker, Wall};

pub(crate) use drive::{Order, Walking};
use fallen::{Fallen, NearBodies, Picking};
use gathering::Gatherings;
pub(crate) use limp::Limpness;
pub(crate) use showing::Showing;

use crate::dynamics::Loose;
use crate::errand::Errand;
use crate::perception::Perception;
use crate::simulation::{Traits, metres};
use crate::traffic::Roster;

/// Everybody's brain, and what it has decided. Every array is in agent order.
pub(crate) struct Behaviour<'a> {
    shot: &'a Shot,
    minds: Minds,
    perception: Perception<'a>,
    /// For each character.
    repertoires: Vec<Repertoire>,
    /// Whether each has the built-in avoidance.
    avoiders: Vec<bool>,

    conducts: Vec<Conduct>,
    pub acts: Vec<Act>,

    /// These are made anew in each step, from the rest.
    bodies: Vec<Body>,
    intents: Vec<Intent>,
    pub orders: Vec<Order>,
    /// For the cache alone.
    pub hits: Vec<polloi_cache::Hit>,
    /// Bits of [`mark`]. They are apart from the orders so that a pass over everybody reads little.
    marks: Vec<u8>,
    /// Only for those with [`mark::NEAR_BODIES`].
    near_bodies: Vec<NearBodies>,
    gatherings: Gatherings,
    fallen: Fallen,
    collisions: Vec<polloi_brain::Collision>,
}

/// What the simulation remembers of an agent's behaviour, besides its brain's own memory.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Conduct {
    /// The unit way that it means to face. The body follows.
    aim: Vec2,
    /// Radians by which turning has taken it off the way to what it seeks.
    swerve: f32,
    /// In radians a second: the last step's turn by its rules, the part of that which has lasted,
    /// and what its body adds to that part to catch up.
    turn: f32,
    steady: f32,
    catching_up: f32,
    /// From 0 to 1: how often its rules have lately reversed their turn.
    dithering: f32,
    /// The speed that it prefers, at the gait that it plays.
    pace: f32,
    playback: f32,
    /// The velocity that a clip gave it in the last step.
    carried: Vec2,
    /// Where one with no goal stands.
    rest: IVec3,
    /// The way to its rules' destination.
    errand: Errand,
    picking: Picking,
    master: u32,
    opponent: u32,
    /// Whom the attack that plays is meant for, and what it takes.
    target: u32,
    damage: f32,
    /// Who wound up a paired attack on it in the last step.
    assailant: u32,
    /// The ends of its body, while it has [`flag::FALLEN`].
    lying: [Vec2; 2],
    flags: u32,
}

/// The bits of [`Conduct::flags`].
mod flag {
    /// Its rules have its heading, so they measure angles from its aim and not from its body.
    pub const STEERED: u32 = 1;
    /// Its rules have moved it, and it has yet to come to rest.
    pub const COASTING: u32 = 2;
    /// A blow landed on it in the last step.
    pub const HIT: u32 = 4;
    /// It has a team or has been struck, so that it is beaten when its energy is gone.
    pub const COMBATANT: u32 = 8;
    pub const FALLEN: u32 = 16;
    /// Physics moves it.
    pub const LIMP: u32 = 32;
    /// It is fallen as a rag-doll, or is getting up from that.
    pub const THROWN: u32 = 64;
    /// Its rag-doll has stopped moving.
    pub const AT_REST: u32 = 128;
}

/// What is true of a few agents in a step.
mod mark {
    /// The last stage has something to do for it.
    pub const EVENTFUL: u8 = 1;
    /// It heeds some of the fallen.
    pub const NEAR_BODIES: u8 = 2;
    /// Its rules speak of dynamics, or it is beaten and has no rag-doll.
    pub const DYNAMIC: u8 = 4;
}

impl Conduct {
    #[inline]
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    fn put(&mut self, flag: u32, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }
}

/// One character's clips for the actions that rules name, and for those that combat plays.
struct Repertoire {
    named: Vec<Option<ActionId>>,
    /// For each clip, where its action and its group are among those.
    known_as: Vec<[u32; 2]>,
    /// For each name that rules drop, a bit for each of its props that has it.
    props: Vec<u16>,
    hit: Option<ActionId>,
    fall: Option<ActionId>,
    get_up: Option<ActionId>,
}

impl Repertoire {
    fn new(library: &mut Library, program: &Program) -> Self {
        let requests = &program.actions;
        // An action that no rule names still makes an agent busy.
        let place = |name: &String| {
            requests.iter().take_while(|own| own.name != *name || !own.tags.is_empty()).count()
                as u32
        };
        let known_as = |clip: &ActionClip| {
            let is_group = library.action(&clip.entry.group).is_none();
            [place(&clip.action), if is_group { place(&clip.entry.group) } else { NOBODY }]
        };
        Self {
            known_as: library.character().actions.iter().map(known_as).collect(),
            named: requests.iter().map(|own| library.select(&own.name, &own.tags)).collect(),
            props: props_named(&program.props, library),
            hit: library.action("hit"),
            fall: library.action("fall"),
            get_up: library.action("get_up"),
        }
    }
}

/// What the simulation has of everybody, for these stages to read.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub libraries: &'a [Library],
    pub traits: &'a [Traits],
    /// The shot's, with the goals that they have now.
    pub agents: &'a [polloi_shot::Agent],
    pub roster: &'a Roster,
    pub samples: &'a [Sample],
    /// Steps since the first frame.
    pub now: i64,
}

impl Scene<'_> {
    #[inline]
    fn library(&self, agent: usize) -> &Library {
        &self.libraries[self.traits[agent].character as usize]
    }

    /// What the lengths of an agent's actions are multiplied by.
    #[inline]
    fn scale(&self, agent: usize) -> f32 {
        self.library(agent).scale(self.traits[agent].size)
    }

    /// A number that chooses an agent's clip in this step.
    #[inline]
    fn random(&self, agent: usize) -> u32 {
        let mixed = (self.traits[agent].style ^ self.now as u32).wrapping_mul(0x85eb_ca6b);
        mixed ^ (mixed >> 15)
    }
}

/// The fallen that each agent heeds. The default has none.
#[derive(Clone, Copy, Default)]
pub(crate) struct BodiesNear<'a> {
    marks: &'a [u8],
    bodies: &'a [NearBodies],
}

impl BodiesNear<'_> {
    pub fn are_none(&self) -> bool {
        self.marks.is_empty()
    }

    #[inline]
    pub fn of(&self, agent: usize) -> &[Wall] {
        match self.marks.get(agent) {
            Some(marks) if marks & mark::NEAR_BODIES != 0 => {
                &self.bodies[agent].walls[..self.bodies[agent].count]
            }
            _ => &[],
        }
    }
}

impl<'a> Behaviour<'a> {
    pub fn new(shot: &'a Shot, ground: Arc<Ground>, libraries: &mut [Library]) -> Result<Self> {
        let (program, own) = (shot.program()?, &shot.behaviour);
        shot.check_supported(&program)?;
        let repertoires = libraries.iter_mut().map(|own| Repertoire::new(own, &program)).collect();
        let mut behaviour = Self {
            shot,
            minds: Minds::new(program, Vec::new(), shot.seed, |_| &[]),
            perception: Perception::new(shot, ground),
            repertoires,
            avoiders: Vec::new(),
            conducts: Vec::new(),
            acts: Vec::new(),
            bodies: Vec::new(),
            intents: Vec::new(),
            orders: Vec::new(),
            hits: Vec::new(),
            marks: Vec::new(),
            near_bodies: Vec::new(),
            gatherings: Gatherings::default(),
            fallen: Fallen::new(shot.navigation.limits.headroom),
            collisions: Vec::new(),
        };
        behaviour.grow(libraries);
        for &[agent, master] in &own.masters {
            behaviour.conducts[agent as usize].master = master;
        }
        Ok(behaviour)
    }

    /// Notes how everybody and everything stands, for rules to read.
    pub fn sense(&mut self, scene: Scene, walkers: &[Walker], loose: &[Loose]) {
        self.hits.clear();
        let Self { minds, repertoires, .. } = self;
        let time = scene.now as f64 * self.shot.timing.step;
        self.perception.move_to(time);
        self.perception.follow(loose, time);
        let state = (&mut self.bodies, &self.conducts, &self.acts, scene.samples, walkers);
        scene.roster.for_each(state, |(agent, (body, conduct, act, sample, walker))| {
            let clips = &repertoires[scene.traits[agent].character as usize].known_as;
            let [playing, group] =
                *act.playing().and_then(|own| clips.get(own.clip)).unwrap_or(&[NOBODY; 2]);
            *body = Body {
                position: metres(sample.root),
                velocity: Vec3::new(walker.velocity.x, 0.0, walker.velocity.y),
                ahead: if conduct.has(flag::STEERED) {
                    conduct.aim
                } else {
                    facing(sample.heading)
                },
                pace: conduct.pace,
                master: conduct.master,
                opponent: conduct.opponent,
                playing,
                group,
                present: sample.state() != State::Absent,
                beaten: conduct.has(flag::COMBATANT) && minds.energy(agent) <= 0.0,
                fallen: conduct.has(flag::FALLEN),
                hit: conduct.has(flag::HIT),
                limp: conduct.has(flag::LIMP),
                at_rest: conduct.has(flag::AT_REST)
                    || conduct.flags & (flag::FALLEN | flag::THROWN) == flag::FALLEN
                        && walker.velocity == Vec2::ZERO,
                ..*body
            };
        });
    }

    /// Runs everybody's rules.
    pub fn decide(&mut self, now: i64) {
        let moment = moment(self.shot, (&self.bodies, &self.collisions), &self.perception, now);
        self.minds.decide(&moment, &mut self.intents);
    }

    /// What one agent's rules would do, after [`Self::sense`].
    pub fn trace(&mut self, now: i64, agent: usize) -> Option<(Trace, Intent)> {
        let moment = moment(self.shot, (&self.bodies, &self.collisions), &self.perception, now);
        self.minds.trace(&moment, agent)
    }

    /// The fallen that each agent heeds in this step.
    pub fn bodies_near(&self) -> BodiesNear<'_> {
        BodiesNear { marks: &self.marks, bodies: &self.near_bodies }
    }

    pub fn minds(&self) -> &Minds {
        &self.minds
    }

    pub fn minds_mut(&mut self) -> &mut Minds {
        &mut self.minds
    }

    pub fn intent(&self, agent: usize) -> &Intent {
        &self.intents[agent]
    }

    pub fn pace(&self, agent: usize) -> f32 {
        self.conducts[agent].pace * self.conducts[agent].playback
    }

    /// Starts one with a brain as it was last ordered. Gives its velocity and its playback speed.
    pub fn set_off(&mut self, agent: usize) -> Option<(Vec2, f32)> {
        self.shot
            .behaviour
            .role_of(agent)?
            .brain
            .filter(|_| !self.shot.placement_of(agent).seats)?;
        let (conduct, intent) = (&mut self.conducts[agent], &self.intents[agent]);
        (conduct.playback, conduct.turn, conduct.steady) =
            (intent.playback, intent.turn, intent.turn);
        conduct.pace = drive::pace_at(intent.gait, self.shot.agents[agent].speed);
        let velocity = self.orders[agent].velocity;
        let (way, speed) = velocity.normalize_and_length();
        let ahead = if way.dot(conduct.aim) > 0.7 { conduct.aim * speed } else { Vec2::ZERO };
        Some((if intent.own == Vec2::ZERO { ahead } else { velocity }, intent.playback))
    }

    /// Aims one who has just come in.
    pub fn face(&mut self, agent: usize, ahead: Vec2) {
        self.conducts[agent].aim = ahead;
    }

    /// Makes a spot what an agent's rules call its goal.
    pub fn send(&mut self, agent: usize, spot: u32) {
        self.minds.set_goal(agent, Goal::Spot(spot));
    }

    /// Turns an agent's aim with its body, when a rule has put it somewhere.
    pub fn cut(&mut self, agent: usize, sample: &Sample) {
        let conduct = &mut self.conducts[agent];
        if self.intents[agent].heading.is_some() {
            (conduct.aim, conduct.swerve, conduct.catching_up) = (facing(sample.heading), 0.0, 0.0);
        }
        conduct.rest = sample.root;
        self.acts[agent].cut();
    }

    /// Its part of [`crate::Simulation::state`].
    pub fn state(&self) -> [&[u8]; 4] {
        let (states, rows) = (self.minds.states(), self.minds.rows());
        [cast_slice(&self.conducts), cast_slice(&self.acts), cast_slice(states), cast_slice(rows)]
    }

    /// The same, to be overwritten. Call [`Self::restored`] after.
    pub fn state_mut(&mut self) -> [&mut [u8]; 4] {
        let (states, rows) = self.minds.memories_mut();
        let (conducts, acts) = (&mut self.conducts, &mut self.acts);
        [
            cast_slice_mut(conducts),
            cast_slice_mut(acts),
            cast_slice_mut(states),
            cast_slice_mut(rows),
        ]
    }

    pub fn restored(&mut self, samples: &[Sample]) {
        self.fallen.clear();
        for (agent, (conduct, sample)) in self.conducts.iter().zip(samples).enumerate() {
            if conduct.has(flag::FALLEN) {
                self.fallen.add(
                    agent,
                    conduct.lying,
                    metres(sample.root).y,
                    self.bodies[agent].radius,
                );
            }
        }
    }
}

fn props_named(names: &[Option<String>], library: &Library) -> Vec<u16> {
    let own = &library.character().attachments;
    let all = ((1_u32 << own.props.len()) - 1) as u16;
    names.iter().map(|name| name.as_ref().map_or(all, |name| own.props_named(name))).collect()
}

fn moment<'a>(
    shot: &Shot,
    (bodies, collisions): (&'a [Body], &'a [polloi_brain::Collision]),
    set: &'a Perception,
    now: i64,
) -> Moment<'a> {
    let (timing, time) = (shot.timing, now as f64 * shot.timing.step);
    let clock = (now + i64::from(timing.preroll) + 1) as u32;
    Moment {
        bodies,
        collisions,
        set,
        clock,
        step: timing.step,
        time,
        frame: f64::from(timing.first) + time * timing.fps,
    }
}
