//! Bodies that physics moves. `docs/dynamics.md` describes each part.
//!
//! An agent has a rag-doll only from the sub-step in which it is struck, or told to fall, until it
//! starts to get up. Those who stand near what moves are posed, to be struck and to be in its way.

mod builds;
mod bystanders;
mod collide;
mod fall;
mod flailing;
mod forces;
mod free;
mod history;
mod props;
mod rising;
mod sweeps;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::Vec3;
use polloi_brain::{Collider, Collision};
use polloi_cache::{Contact, Hit, Striker};
use polloi_job::Error;
use polloi_motion::{Act, Library, Sample, Tumble};
use polloi_nav::{Ground, WallIndex};
use polloi_ragdoll::{Fault, Id, Scenery, World};
use polloi_shot::Shot;
use serde::{Deserialize, Serialize};

use builds::Frame;
use fall::Fall;
pub(crate) use free::Loose;
use history::History;
pub(crate) use rising::Agents;

use crate::behaviour::Behaviour;
use crate::simulation::Traits;

/// The fewest sub-steps in a second.
const RATE: f64 = 60.0;

/// Every body, and what each agent who has one is doing with it.
pub(crate) struct Dynamics {
    world: World,
    /// The world is given the set when it first has a body, as that takes a while for a large one.
    has_scenery: bool,
    /// For each character.
    frames: Vec<Frame>,
    /// Whether any rule enables dynamics or asks of a collision.
    has_rules: bool,
    /// The brains that enable them.
    falling: Vec<usize>,
    history: History,
    memory: Memory,
    /// Its state, made when that is asked for.
    saved: OnceLock<Vec<u8>>,
}

/// What the next step depends on, besides the world and the history.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    /// By agent.
    falls: BTreeMap<usize, Fall>,
    /// In [`Tumble::order`].
    tumbles: Vec<Tumble>,
    /// Those of the free shapes that have been released, likewise.
    free: Vec<Tumble>,
    /// Those of the last step, in order of agent.
    blows: Vec<Blow>,
    /// Each with the step in which it was frozen.
    frozen: Vec<(Id, Fault, i64)>,
}

/// Something that met a part of an agent.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Blow {
    agent: usize,
    part: usize,
    by: Id,
    /// How fast the two closed.
    speed: f32,
    /// The velocity that it would give the agent as a whole.
    shove: Vec3,
    point: Vec3,
    /// The next step does not depend on this.
    #[serde(skip)]
    sub_step: usize,
}

/// What the simulation has of everybody as a step ends, for this stage to read.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub shot: &'a Shot,
    pub ground: &'a Ground,
    pub walls: &'a WallIndex,
    pub fixtures: &'a polloi_shot::Fixtures,
    pub libraries: &'a [Library],
    pub traits: &'a [Traits],
    pub samples: &'a [Sample],
    /// The rag-dolls and props of those who replay, which physics does not move.
    pub replayed: &'a [Tumble],
    /// The steps from the first frame to the start of this one.
    pub now: i64,
}

/// The same with what plays, which is all that it takes to pose them.
#[derive(Clone, Copy)]
pub(crate) struct Cast<'a> {
    pub scene: Scene<'a>,
    /// Empty in a shot with no behaviour.
    pub acts: &'a [Act],
}

impl Scene<'_> {
    fn library(&self, agent: usize) -> &Library {
        &self.libraries[self.traits[agent].character as usize]
    }

    fn sub_steps(&self) -> usize {
        ((self.shot.timing.step * RATE - 1e-6).ceil() as usize).max(1)
    }

    /// The length of a sub-step.
    fn seconds(&self) -> f32 {
        (self.shot.timing.step / self.sub_steps() as f64) as f32
    }

    /// Seconds from the first frame to the start of a sub-step.
    fn time(&self, sub_step: usize) -> f64 {
        (self.now as f64 + sub_step as f64 / self.sub_steps() as f64) * self.shot.timing.step
    }

    /// Whether it is one who can lose its feet.
    fn is_on_foot(&self, agent: usize) -> bool {
        !self.shot.placement_of(agent).seats && self.shot.flocking_of(agent).is_none()
    }
}

fn id(agent: usize) -> Id {
    Id::Agent(agent as u32)
}

impl Dynamics {
    /// None for a shot in which nothing can fall.
    pub fn new(shot: &Shot, libraries: &[Library], behaviour: Option<&Behaviour>) -> Option<Self> {
        let has_rules = behaviour.is_some_and(|own| own.minds().program().uses_dynamics);
        let falls =
            shot.dynamics.toughness.iter().any(|own| own.ragdoll || own.ragdoll_when_beaten);
        (has_rules || falls || !shot.dynamics.free.is_empty()).then(|| Self {
            world: World::default(),
            has_scenery: false,
            frames: libraries.iter().map(Frame::new).collect(),
            has_rules,
            falling: behaviour.map_or(Vec::new(), |own| own.minds().program().falling.clone()),
            history: History::default(),
            memory: Memory::default(),
            saved: OnceLock::new(),
        })
    }

    fn frame(&self, scene: Scene, agent: usize) -> &Frame {
        &self.frames[scene.traits[agent].character as usize]
    }

    fn lay_scenery(&mut self, ground: &Ground) {
        if !std::mem::replace(&mut self.has_scenery, true) {
            let floor = ground.is_endless().then_some(0.0);
            self.world.set_scenery(Scenery::new(floor, ground.barriers()));
        }
    }

    /// What a cache keeps of the last step.
    pub fn tumbles(&self) -> &[Tumble] {
        &self.memory.tumbles
    }

    /// What met each agent in the last step.
    pub fn collisions(&self, scene: Scene) -> Vec<Collision> {
        let collision = |blow: &Blow| {
            let by = match blow.by {
                Id::Agent(agent) => Collider::Agent(agent),
                Id::Shape(shape) => Collider::Shape(shape),
                Id::Prop { .. } => return None,
            };
            let joint = scene.library(blow.agent).physique().parts[blow.part].joint as u32;
            Some(Collision { agent: blow.agent as u32, joint, by, speed: blow.speed })
        };
        self.memory.blows.iter().filter_map(collision).collect()
    }

    /// What a cache keeps of those: the hardest that each thing dealt each agent, unless it was a touch.
    pub fn hits(&self, scene: Scene) -> Vec<Hit> {
        /// Metres a second.
        const TOUCH: f32 = 1.0;
        let mut blows = Vec::from_iter(self.memory.blows.iter().filter(|own| own.speed >= TOUCH));
        blows.sort_by(|a, b| {
            (a.agent, a.by).cmp(&(b.agent, b.by)).then(b.speed.total_cmp(&a.speed))
        });
        blows.dedup_by_key(|blow| (blow.agent, blow.by));
        let hit = |blow: &Blow| {
            let by = match blow.by {
                Id::Agent(agent) => Striker::Agent(agent),
                Id::Shape(shape) => Striker::Shape(shape),
                Id::Prop { .. } => return None,
            };
            let joint = scene.library(blow.agent).physique().parts[blow.part].joint as u32;
            let part = (blow.sub_step as f32 + 0.5) / scene.sub_steps() as f32;
            let contact = Contact::Impact { by, joint, speed: blow.speed };
            Some(Hit { agent: blow.agent as u32, part, contact })
        };
        blows.into_iter().filter_map(hit).collect()
    }

    /// One for each body that was frozen, up to a few.
    pub fn warnings(&self, shot: &Shot) -> Vec<Error> {
        const NAMED: usize = 5;
        let (frozen, timing) = (&self.memory.frozen, shot.timing);
        let warning = |&(id, fault, step): &(Id, Fault, i64)| {
            let name = match id {
                Id::Agent(agent) => format!("the body of `{}`", shot.identity(agent as usize)),
                Id::Shape(shape) => format!("the shape `{}`", shot.shapes[shape as usize].name),
                Id::Prop { agent, .. } => format!("a prop of `{}`", shot.identity(agent as usize)),
            };
            let cause = match fault {
                Fault::NotANumber => "its motion stopped being a number",
                Fault::FlewOff => "it flew off the set",
            };
            let frame = f64::from(timing.first) + (step as f64 * timing.step * timing.fps).ceil();
            Error::new(format!("{name} was frozen on frame {frame}, because {cause}"))
                .help("check the shapes and forces that reach it then, and the ground under it")
        };
        let more = frozen.len().saturating_sub(NAMED);
        let rest = (more > 0).then(|| Error::new(format!("{more} more bodies were frozen")));
        frozen.iter().take(NAMED).map(warning).chain(rest).collect()
    }

    /// Its part of [`crate::Simulation::state`], which has no fixed size.
    pub fn state(&self) -> [&[u8]; 2] {
        let saved = self.saved.get_or_init(|| {
            let own = (&self.memory, self.history.len());
            let mut bytes = self.world.save();
            bincode::serde::encode_into_std_write(own, &mut bytes, bincode::config::standard())
                .expect("it is plain data");
            bytes
        });
        [saved, self.history.state()]
    }

    /// Takes that from the front of a state. None if it is not there.
    pub fn restore(&mut self, state: &mut &[u8]) -> Option<()> {
        self.saved.take();
        self.world.restore(state)?;
        let format = bincode::config::standard().with_limit::<{ 1 << 31 }>();
        let (memory, agents) = bincode::serde::decode_from_std_read(state, format).ok()?;
        self.memory = memory;
        self.history.restore(state, agents)
    }
}
