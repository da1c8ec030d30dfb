//! The resolved shot. Nothing that reads it knows where it came from.
//!
//! Metres, seconds and radians, with Y up. Every point is relative to [`Shot::origin`].

use std::ops::RangeInclusive;

use glam::{DVec3, IVec3, Vec3};
use polloi_job::{Error, Result};
use polloi_motion::Character;
use polloi_nav::Surface;
use serde::{Deserialize, Serialize};

use crate::{
    Attribute, Behaviour, Bound, Camera, Keyed, Labels, Navigation, Part, Purpose, Random, Shape,
    Space, Traffic, Way,
};

/// Everything that a simulation needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shot {
    /// Frames and steps.
    pub timing: Timing,
    /// The seed of every random number.
    pub seed: u64,
    /// The units and up axis that it was written in, and is exported in.
    pub space: Space,
    /// The point of the world, in metres with Y up, from which all others are measured.
    pub origin: DVec3,
    /// With none, an endless floor at height 0.
    pub ground: Vec<Surface>,
    /// The characters that agent types use.
    pub characters: Vec<Character>,
    /// The kinds of agent.
    pub agent_types: Vec<AgentType>,
    /// The groups that agents start in: the placements, and then the emitters.
    pub placements: Vec<Placement>,
    /// Everybody, in placement order. An agent's number is its index here.
    pub agents: Vec<Agent>,
    /// Goals and exits.
    pub spots: Vec<Spot>,
    /// What agents keep clear of.
    pub shapes: Vec<Shape>,
    /// The camera.
    pub camera: Camera,
    /// Brains, teams, masters and overrides.
    pub behaviour: Behaviour,
    /// Its Python.
    pub script: Option<crate::Script>,
    /// Boxes that rules ask about.
    pub bounds: Vec<Bound>,
    /// Bands on the ground that rules follow.
    pub roads: Vec<Way>,
    /// Tubes that rules follow.
    pub paths: Vec<Way>,
    /// Keyed numbers that rules read.
    pub attributes: Vec<Attribute>,
    /// The numbers and tags of the spots and the shapes.
    pub labels: Labels,
    /// What a cast file gives each agent. Empty if there is none.
    pub cast: Vec<Part>,
    /// What layers have changed of each agent. It may end early, and no cache holds it.
    pub retouches: Vec<crate::Retouch>,
    /// What agents who are added between steps can be like.
    pub moulds: Vec<crate::Mould>,
    /// Whether a program has put anybody elsewhere, in a shot with no behaviour.
    pub has_cuts: bool,
    /// Each agent type's model and proxies. Empty if all are plain pedestrians.
    pub manners: Vec<crate::Manner>,
    /// How each agent type flocks, if it does. Empty if none does.
    pub flocks: Vec<Option<crate::Flocking>>,
    /// What carries particles and flocks.
    pub fields: Vec<crate::VectorField>,
    /// What can be walked on, and the ways that agents prefer over it.
    pub navigation: Navigation,
    /// Who comes in when, and how they leave.
    pub traffic: Traffic,
    /// Who walks with whom.
    pub parties: crate::Parties,
    /// What falls, what rolls, and what pushes them.
    pub dynamics: crate::Dynamics,
    /// Who replays from an earlier cache.
    pub replay: Option<crate::Replay>,
    /// Who is left out of a quick look.
    pub partial: Option<crate::Partial>,
}

/// When a shot happens. Time is in seconds from the first frame, which is also step 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// Frames a second.
    pub fps: f64,
    /// The first frame.
    pub first: i32,
    /// The last frame.
    pub last: i32,
    /// Seconds between steps.
    pub step: f64,
    /// Steps simulated before the first frame.
    pub preroll: u32,
}

/// A kind of agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentType {
    /// Its name.
    pub name: String,
    /// An index into [`Shot::characters`].
    pub character: usize,
    /// The least and greatest scale of its agents, which multiplies the character's.
    pub size: [f32; 2],
}

/// A group of agents who start together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// Its name, which with an index is an agent's identity.
    pub name: String,
    /// An index into [`Shot::agent_types`].
    pub agent_type: usize,
    /// The number of its first agent.
    pub first: usize,
    /// The key of its agents' random numbers.
    pub key: u64,
    /// The colour that its agents' shirts vary about, in sRGB from 0 to 1.
    pub color: Option<Vec3>,
    /// Whether its agents sit where they start, on a level floor of their own.
    pub seats: bool,
}

/// How one agent starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    /// An index into [`Shot::placements`].
    pub placement: u32,
    /// On the ground unless it flocks, in the units of a sample: tenths of a millimetre.
    pub position: IVec3,
    /// 0 faces +Z, and a quarter turn faces +X.
    pub heading: f32,
    /// The speed that it prefers.
    pub speed: f32,
    /// The radius that others keep out of.
    pub radius: f32,
    /// Where it goes.
    pub goal: Goal,
}

/// Where an agent goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// Nowhere: it stands.
    Stay,
    /// A point on the ground, in tenths of a millimetre.
    Point(IVec3),
    /// An index into [`Shot::spots`].
    Spot(u32),
}

/// A goal, or an exit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// Its name.
    pub name: String,
    /// Its centre.
    pub at: Keyed<DVec3>,
    /// Within this an agent has reached it.
    pub radius: Keyed<f64>,
    /// Whether those who reach it as their goal leave the shot.
    pub remove: bool,
}

impl Timing {
    /// The shot's frames.
    pub fn frames(&self) -> RangeInclusive<i32> {
        self.first..=self.last
    }

    /// The same time, with its frames numbered from `first`.
    pub fn starting_at(self, first: i32) -> Self {
        Self { first, last: first + (self.last - self.first), ..self }
    }

    /// The same time, with `offset` added to the number of every frame.
    pub fn renumbered(self, offset: i32) -> Result<Self> {
        let frames = [self.first, self.last].map(|frame| i64::from(frame) + i64::from(offset));
        if let Some(frame) = frames.into_iter().find(|own| offset != 0 && own.abs() > 10_000_000) {
            let error = Error::new(format!("a frame offset of {offset} gives frame {frame}"));
            return Err(error.help("keep the frames within ten million of 0"));
        }
        Ok(self.starting_at(self.first + offset))
    }

    /// The time of a frame, which may be a sub-frame.
    pub fn seconds(&self, frame: f64) -> f64 {
        (frame - f64::from(self.first)) / self.fps
    }

    /// The last step at or before a frame.
    pub fn step_at(&self, frame: f64) -> usize {
        (self.seconds(frame) / self.step + 1e-6) as usize
    }

    /// The steps that a cache holds: enough that every frame has one after it.
    pub fn steps(&self) -> usize {
        self.step_at(f64::from(self.last)) + 2
    }

    /// Whether its frames and steps can be counted. The limits are looser than a shot file's.
    fn is_sound(&self) -> bool {
        const FURTHEST: i32 = 100_000_000;
        (0.1..=1e5).contains(&self.fps)
            && (1e-4..=10.0).contains(&self.step)
            && (-FURTHEST..=self.last).contains(&self.first)
            && self.last <= FURTHEST
            && self.preroll <= 1_000_000
    }
}

impl Shot {
    /// The placement that an agent belongs to.
    pub fn placement_of(&self, agent: usize) -> &Placement {
        &self.placements[self.agents[agent].placement as usize]
    }

    /// An agent's index into [`Self::characters`].
    pub fn character_of(&self, agent: usize) -> usize {
        match self.behaviour.role_of(agent) {
            Some(role) => role.character,
            None => self.agent_types[self.placement_of(agent).agent_type].character,
        }
    }

    /// An agent's random numbers for one purpose.
    pub fn random(&self, agent: usize, purpose: Purpose) -> Random {
        let placement = self.placement_of(agent);
        Random::new(placement.key, agent - placement.first, purpose)
    }

    /// Whether every index and count is usable, as in a shot read from a cache it may not be.
    pub fn is_sound(&self) -> bool {
        let (camera, timing) = (&self.camera, &self.timing);
        let keys = [
            camera.at.0.len(),
            camera.look_at.0.len(),
            camera.roll.0.len(),
            camera.focal_length.0.len(),
        ];
        let placed = |(number, agent): (usize, &Agent)| {
            self.placements
                .get(agent.placement as usize)
                .is_some_and(|placement| placement.first <= number)
                && agent.position.to_array().iter().all(|own| own.unsigned_abs() < 1 << 30)
                && !matches!(agent.goal, Goal::Spot(spot) if spot as usize >= self.spots.len())
        };
        timing.is_sound()
            && !keys.contains(&0)
            && self.ground.iter().all(Surface::is_sound)
            && self.characters.iter().all(Character::is_sound)
            && self.agent_types.iter().all(|kind| kind.character < self.characters.len())
            && self.placements.iter().all(|placement| placement.agent_type < self.agent_types.len())
            && self.agents.iter().enumerate().all(placed)
            && self.spots.iter().all(|spot| !spot.at.0.is_empty() && !spot.radius.0.is_empty())
            && self.shapes.iter().all(|shape| !shape.key_counts().contains(&0))
            && self.bounds.iter().all(Bound::is_sound)
            && self.roads.iter().chain(&self.paths).all(Way::is_sound)
            && self.attributes.iter().all(|attribute| !attribute.value.0.is_empty())
            && self.behaviour.is_sound(self.agents.len(), self.characters.len())
            && self.agent_types.iter().flat_map(|kind| kind.size).all(f32::is_finite)
            && self.manners_are_sound()
            && self.flocks_are_sound()
            && self.cast_is_sound()
            && self.moulds_are_sound()
            && self.navigation_is_sound()
            && self.traffic_is_sound()
            && self.parties_are_sound()
            && self.dynamics_are_sound()
            && self.keeping_is_sound()
    }
}
