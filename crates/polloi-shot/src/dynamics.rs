//! What falls, what rolls, and what pushes them.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Keyed, Shape, Shot, Transform};

/// The acceleration of what falls, in metres a second squared.
pub const GRAVITY: f32 = 9.81;

/// A shot's settings for physics. Rules may enable dynamics even where this is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dynamics {
    /// Of each agent type. Empty if all are [`Toughness::PLAIN`].
    pub toughness: Vec<Toughness>,
    /// The shapes that physics moves, in the order of [`Shot::shapes`].
    pub free: Vec<FreeShape>,
    /// Blasts and winds.
    pub forces: Vec<Force>,
    /// The agent types that flock and collide as rigid bodies, in order.
    pub colliding: Vec<u32>,
}

/// How an agent type falls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Toughness {
    /// Whether it falls when it is struck, and gets up, with no rule to say so.
    pub ragdoll: bool,
    /// How firmly it holds its pose as it falls, from 0 for a sack to 1.
    pub muscles: f32,
    /// The least and most seconds that it lies at rest before it gets up by itself.
    pub lie_time: [f32; 2],
    /// Whether it falls as a rag-doll when it is beaten, in place of playing its `fall`.
    pub ragdoll_when_beaten: bool,
}

impl Toughness {
    /// That of a type with none of these settings.
    pub const PLAIN: Self =
        Self { ragdoll: false, muscles: 0.5, lie_time: [0.5, 2.0], ragdoll_when_beaten: false };
}

/// A shape that follows its keys until it is released, and then falls, bounces and rolls. It keeps
/// the scale that it has then.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FreeShape {
    /// An index into [`Shot::shapes`].
    pub shape: u32,
    /// Seconds from the first frame to its release, which are never negative.
    pub release: f64,
    /// Kilograms.
    pub mass: f32,
    /// The share of its speed into a surface with which it comes off again.
    pub bounce: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// As it is released.
    pub velocity: Vec3,
    /// Likewise, in radians a second about the world's axes.
    pub spin: Vec3,
}

/// Which way a force pushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ForceKind {
    /// Away from its centre.
    Blast,
    /// The way that it faces.
    Wind,
}

/// An acceleration that fills space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Force {
    /// Its name.
    pub name: String,
    /// Which way it pushes.
    pub kind: ForceKind,
    /// In multiples of [`GRAVITY`].
    pub strength: Keyed<f64>,
    /// The seconds between which it pushes. With none, always.
    pub during: Option<[f64; 2]>,
    /// How far it reaches from its centre. With 0, everywhere.
    pub radius: Keyed<f64>,
    /// The outer share of its radius over which it fades to nothing.
    pub falloff: Keyed<f64>,
    /// Its centre, and the way that it faces.
    pub transform: Transform,
}

/// A force over some stretch of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Push {
    /// Its centre.
    pub centre: Vec3,
    /// How far it reaches, which may be infinite.
    pub radius: f32,
    /// The mean acceleration where it has not faded, in metres a second squared.
    pub strength: f32,
    falloff: f32,
    /// The unit way that a wind blows.
    ahead: Option<Vec3>,
}

impl Force {
    /// How it pushes between two times, if at all. A force too brief to fill them is spread over
    /// them, so that it gives the same impulse at any step.
    pub fn push(&self, from: f64, to: f64) -> Option<Push> {
        let [start, end] = self.during.map_or([from, to], |own| [own[0].max(from), own[1].min(to)]);
        if end <= start {
            return None;
        }
        let strength = self.strength.integral(start, end) / (to - from);
        let time = 0.5 * (start + end);
        let (pose, radius) = (self.transform.pose(time), self.radius.at(time) as f32);
        (strength != 0.0).then(|| Push {
            centre: pose.position.as_vec3(),
            radius: if radius > 0.0 { radius } else { f32::INFINITY },
            strength: GRAVITY * strength as f32,
            falloff: self.falloff.at(time) as f32,
            ahead: (self.kind == ForceKind::Wind).then(|| (pose.rotation * DVec3::Z).as_vec3()),
        })
    }
}

impl Push {
    /// The acceleration of what is at a point.
    pub fn at(&self, point: Vec3) -> Vec3 {
        let offset = point - self.centre;
        let share =
            ((1.0 - offset.length() / self.radius) / self.falloff.max(1e-6)).clamp(0.0, 1.0);
        self.ahead.unwrap_or_else(|| offset.normalize_or(Vec3::Y)) * (self.strength * share)
    }
}

impl Dynamics {
    /// How a shape is free, if it is.
    pub fn free_shape(&self, shape: usize) -> Option<&FreeShape> {
        self.free.iter().find(|own| own.shape as usize == shape)
    }
}

impl Shot {
    /// How an agent falls.
    pub fn toughness_of(&self, agent: usize) -> &Toughness {
        self.dynamics
            .toughness
            .get(self.placement_of(agent).agent_type)
            .unwrap_or(&Toughness::PLAIN)
    }

    /// The shapes that routes go round while they are at rest, each with its index. Where a free one
    /// will be is not known ahead.
    pub fn obstacles(&self) -> impl Iterator<Item = (usize, &Shape)> {
        let all = self.shapes.iter().enumerate();
        all.filter(|(index, shape)| shape.avoid && self.dynamics.free_shape(*index).is_none())
    }

    pub(crate) fn dynamics_are_sound(&self) -> bool {
        let Dynamics { toughness, free, forces, .. } = &self.dynamics;
        let is_toughness = |own: &Toughness| {
            let [least, most] = own.lie_time;
            (0.0..=1.0).contains(&own.muscles) && 0.0 <= least && least <= most && most.is_finite()
        };
        let is_free = |own: &FreeShape| {
            (own.shape as usize) < self.shapes.len()
                && own.release >= 0.0
                && own.mass > 0.0
                && Vec3::new(own.mass, own.bounce, own.friction).is_finite()
                && own.velocity.is_finite()
                && own.spin.is_finite()
        };
        let is_force = |own: &Force| {
            let Transform { at, rotate, scale, .. } = &own.transform;
            [&own.strength, &own.radius, &own.falloff].iter().all(|keys| !keys.0.is_empty())
                && [at, rotate, scale].iter().all(|keys| !keys.0.is_empty())
        };
        [0, self.agent_types.len()].contains(&toughness.len())
            && toughness.iter().all(is_toughness)
            && free.iter().all(is_free)
            && free.is_sorted_by(|one, next| one.shape < next.shape)
            && forces.iter().all(is_force)
    }
}
