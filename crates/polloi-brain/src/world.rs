//! What rules are told of the agents and of the set.

use glam::{Vec2, Vec3};

use crate::tree::Kind;

/// In place of the index of an agent, a team, a state or an action: none.
pub const NOBODY: u32 = u32::MAX;

/// One agent at the start of a step, as any rule sees it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// The ground under it, or the middle of one who flies, from the shot's origin.
    pub position: Vec3,
    /// Over the last step.
    pub velocity: Vec3,
    /// The unit way that it faces.
    pub ahead: Vec2,
    /// The speed that it prefers.
    pub pace: f32,
    /// Its radius.
    pub radius: f32,
    /// An index into [`crate::Names::teams`].
    pub team: u32,
    /// An agent's number.
    pub master: u32,
    /// An agent's number.
    pub opponent: u32,
    /// An index into [`crate::Program::actions`].
    pub playing: u32,
    /// The same, for the group of the clip that plays.
    pub group: u32,
    /// Whether it is in the shot.
    pub present: bool,
    /// Whether its energy is 0 or less.
    pub beaten: bool,
    /// Whether it is falling or lying.
    pub fallen: bool,
    /// Whether a blow landed on it in the last step.
    pub hit: bool,
    /// Whether it flies or swims, and so measures in three dimensions.
    pub flies: bool,
    /// Whether physics moves it. It is then `fallen` too, unless it only staggers.
    pub limp: bool,
    /// Whether it is fallen, and has stopped moving.
    pub at_rest: bool,
}

/// Something that met a part of an agent's body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collision {
    /// The agent's number.
    pub agent: u32,
    /// The joint of its character's skeleton that carries the part.
    pub joint: u32,
    /// What met it.
    pub by: Collider,
    /// How fast the two closed, in metres a second.
    pub speed: f32,
}

/// What can meet a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collider {
    /// The shape with this index.
    Shape(u32),
    /// The body of the agent with this number.
    Agent(u32),
}

/// A thing in the set, from where an agent stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sighting {
    /// Where to look or go: the centre of a spot (on the ground), a shape or a bound, or the nearest
    /// point on the middle of a road or a path.
    pub at: Vec3,
    /// Over the ground: to a spot's centre, and to the outline of anything else, 0 within it.
    pub distance: f32,
    /// Within this of `at` the thing is reached.
    pub radius: f32,
    /// How it moves.
    pub velocity: Vec3,
    /// Whether the agent is within it, on it or at it.
    pub inside: bool,
    /// The unit way that a road or a path runs at `at`. Zero past the end of an open one.
    pub along: Vec2,
    /// The upward part of the unit way that it runs.
    pub rise: f32,
    /// The angle by which its flow turns from `along` towards the middle, with the left positive:
    /// 0 between the edge regions, and the whole flow orientation at the edge and beyond it.
    pub inwards: f32,
    /// Whether the agent is inside, in an edge region.
    pub on_edge: bool,
    /// How far the agent is to the left of the middle, looking `along`.
    pub offset: f32,
    /// Its whole width there.
    pub width: f32,
}

/// The set at the time of one step. Things are indexed as in [`crate::Names::objects`].
pub trait Set: Sync {
    /// A thing, as seen by one who stands at `from`.
    fn sight(&self, kind: Kind, index: usize, from: Vec3) -> Sighting;

    /// The same for one who flies, to whom a spot is where it was put and distance is through the air.
    fn sight_aloft(&self, kind: Kind, index: usize, from: Vec3) -> Sighting {
        self.sight(kind, index, from)
    }

    /// The nearest of some things. Of bounds, roads and paths, one that holds `from` comes first.
    fn nearest(&self, kind: Kind, among: &[u32], from: Vec3) -> Option<usize>;

    /// Whether a wall stands between the eyes of two who stand at these points.
    fn is_hidden(&self, from: Vec3, to: Vec3) -> bool;

    /// A keyed number, indexed as in [`crate::Names::attributes`].
    fn attribute(&self, index: usize) -> f32;
}

/// How high the eyes of one who stands are, in metres.
pub const EYES: f32 = 1.6;

impl Body {
    /// A thing, as it sees it.
    #[inline]
    pub(crate) fn sight(&self, set: &dyn Set, kind: Kind, index: usize) -> Sighting {
        match self.flies {
            true => set.sight_aloft(kind, index, self.position),
            false => set.sight(kind, index, self.position),
        }
    }

    /// The nearest of some things. One that holds it comes first.
    pub(crate) fn nearest(&self, set: &dyn Set, kind: Kind, among: &[u32]) -> Option<usize> {
        if !self.flies {
            return set.nearest(kind, among, self.position);
        }
        let each = among.iter().map(|&index| {
            let seen = self.sight(set, kind, index as usize);
            (if seen.inside { -1.0 / (1.0 + seen.distance) } else { seen.distance }, index as usize)
        });
        each.min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
    }

    /// How long a vector is to it: over the ground, unless it flies.
    #[inline(always)]
    pub(crate) fn length(&self, vector: Vec3) -> f32 {
        vector.with_y(if self.flies { vector.y } else { 0.0 }).length()
    }

    /// Where one would stand who had its eyes.
    pub(crate) fn standpoint(&self) -> Vec3 {
        self.position - Vec3::Y * if self.flies { EYES } else { 0.0 }
    }
}

/// What never changes about an agent.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    /// Which of the linked brains it has, or [`NOBODY`].
    pub brain: u32,
    /// An index into [`crate::Names::types`].
    pub agent_type: u32,
    /// Which of the shot's characters it is.
    pub character: u32,
    /// The key of its random numbers.
    pub key: u64,
    /// Where it was placed.
    pub start: Vec3,
    /// Where its placement sends it.
    pub goal: Goal,
}

/// Where an agent goes when its rules do not say.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// Nowhere.
    None,
    /// A point on the ground.
    Point(Vec3),
    /// The spot with this index.
    Spot(u32),
}

/// The world at the start of a step.
pub struct Moment<'a> {
    /// Everybody.
    pub bodies: &'a [Body],
    /// Those of the last step, in order of agent.
    pub collisions: &'a [Collision],
    /// The set.
    pub set: &'a dyn Set,
    /// Which step it is, counting from 1 at the start of the preroll.
    pub clock: u32,
    /// Seconds in a step.
    pub step: f64,
    /// Seconds since the first frame.
    pub time: f64,
    /// The frame, which need not be whole.
    pub frame: f64,
}
