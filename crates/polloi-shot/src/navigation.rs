//! What can be walked on, and the ways that agents prefer over it.

use glam::{Vec2, Vec3};
use polloi_nav::Limits;
use serde::{Deserialize, Serialize};

use crate::Shot;

/// How a shot's agents find their way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Navigation {
    /// What of the ground can be walked on.
    pub limits: Limits,
    /// Where they overlap, the last counts.
    pub regions: Vec<Region>,
    /// For each of [`Shot::agent_types`], or none at all: see [`Shot::preferences`].
    pub preferences: Vec<Preferences>,
    /// For each of [`Shot::placements`], or none at all: see [`Shot::route_of`].
    pub routes: Vec<Vec<Vec3>>,
    /// The agents who were given a heading, in order. The rest start facing along their routes.
    pub headed: Vec<u32>,
}

/// A part of the ground that has a cost of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// Its name.
    pub name: String,
    /// Three or more corners, in either winding.
    pub outline: Vec<Vec2>,
    /// It lies on the ground that is nearest this height.
    pub height: f32,
    /// Its cost to a type that gives it none, where plain ground costs 1.
    pub cost: f32,
}

/// The side of a passage that a route keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// Whichever is shortest.
    Any,
    /// The walker's left.
    Left,
    /// The middle.
    Middle,
    /// The walker's right.
    Right,
}

/// The routes that an agent type likes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    /// Whether it finds a way to its goal. If not, it walks straight there.
    pub navigate: bool,
    /// The gap that it keeps between its radius and the walls, where there is room.
    pub clearance: f32,
    /// The side that it keeps to.
    pub side: Side,
    /// How much of its route it may skip, to head for a later point that it can see.
    pub shortcut: f32,
    /// How much a jam counts against a route. With 0, not at all.
    pub avoid_jams: f32,
    /// The cost of a metre in each of [`Navigation::regions`], where plain ground costs 1.
    pub costs: Vec<f32>,
}

impl Preferences {
    /// Those of a cache that has none.
    const STRAIGHT: &Self = &Self {
        navigate: false,
        clearance: 0.0,
        side: Side::Any,
        shortcut: 0.0,
        avoid_jams: 0.0,
        costs: Vec::new(),
    };
}

impl Shot {
    /// The routes that an agent likes.
    pub fn preferences(&self, agent: usize) -> &Preferences {
        let agent_type = self.placement_of(agent).agent_type;
        self.navigation.preferences.get(agent_type).unwrap_or(Preferences::STRAIGHT)
    }

    /// The curve that was drawn for an agent to follow, as short pieces on the nearest ground. It
    /// is empty, or has two or more points.
    pub fn route_of(&self, agent: usize) -> &[Vec3] {
        self.navigation.routes.get(self.agents[agent].placement as usize).map_or(&[], |own| own)
    }

    pub(crate) fn navigation_is_sound(&self) -> bool {
        let Navigation { limits, regions, preferences, routes, headed } = &self.navigation;
        let is_size = |number: f32| (0.0..1e7).contains(&number);
        let is_cost = |cost: f32| is_size(cost) && cost > 0.0;
        let is_near = |at: Vec3| at.abs().cmplt(Vec3::splat(1e6)).all();
        let region = |own: &Region| {
            own.outline.len() >= 3
                && own.outline.iter().all(|at| is_near(at.extend(own.height)))
                && is_cost(own.cost)
        };
        let preferred = |own: &Preferences| {
            [own.clearance, own.shortcut, own.avoid_jams].into_iter().all(is_size)
                && own.costs.len() == regions.len()
                && own.costs.iter().copied().all(is_cost)
        };
        [limits.slope, limits.step, limits.headroom].into_iter().all(is_size)
            && headed.is_sorted()
            && regions.iter().all(region)
            && preferences.iter().all(preferred)
            && (preferences.len() == self.agent_types.len()
                || preferences.is_empty() && regions.is_empty())
            && [0, self.placements.len()].contains(&routes.len())
            && routes.iter().all(|own| own.len() != 1 && own.iter().copied().all(is_near))
    }
}
