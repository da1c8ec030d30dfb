//! The stages of a shot whose agents have brains, teams or masters. `docs/brains.md` says how what
//! rules decide becomes movement.

mod bearing;
mod changes;
mod combat;
mod conduct;
mod deciding;
mod drive;
mod fallen;
mod gathering;
mod limp;
mod repertoire;
mod scene;
mod showing;

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use glam::Vec2;
use polloi_brain::{Body, Goal, Intent, Minds, NOBODY};
use polloi_job::Result;
use polloi_motion::{Act, Library, Sample, facing};
use polloi_nav::Ground;
use polloi_shot::Shot;
use polloi_steer::Wall;

use conduct::{Conduct, flag};
pub(crate) use drive::{Order, Walking};
use fallen::{Fallen, NearBodies};
use gathering::Gatherings;
pub(crate) use limp::Limpness;
use repertoire::Repertoire;
pub(crate) use scene::Scene;
pub(crate) use showing::Showing;

use crate::perception::Perception;
use crate::simulation::metres;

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

/// What is true of a few agents in a step.
mod mark {
    /// The last stage has something to do for it.
    pub const EVENTFUL: u8 = 1;
    /// It heeds some of the fallen.
    pub const NEAR_BODIES: u8 = 2;
    /// Its rules speak of dynamics, or it is beaten and has no rag-doll.
    pub const DYNAMIC: u8 = 4;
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

    /// Whether what was written there names only agents and states that exist, and bodies of some size.
    pub fn is_in_range(&self) -> bool {
        let exists = |index: u32, count: usize| index == NOBODY || (index as usize) < count;
        let is_sound = |own: &Conduct| {
            let ([head, feet], others) =
                (own.lying, [own.master, own.opponent, own.target, own.assailant]);
            others.into_iter().all(|other| exists(other, self.conducts.len()))
                && (!own.has(flag::FALLEN) || (head.length() < 1e6 && head.distance(feet) < 1e3))
        };
        // The shot has more states than its program where some replay a cache.
        let states = self.shot.behaviour.states.len();
        self.conducts.iter().all(is_sound)
            && self.minds.states().iter().all(|&state| exists(state, states))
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
