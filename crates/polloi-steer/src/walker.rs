//! What steering is told about each walker, and what it answers.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// One agent, as steering sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Walker {
    /// Relative to the shot's origin.
    pub position: Vec2,
    /// The velocity of the last step.
    pub velocity: Vec2,
    /// The unit direction wanted, or zero for one who stands.
    pub direction: Vec2,
    /// The preferred speed along `direction`.
    pub speed: f32,
    /// The body's radius. Zero takes the agent out of the shot.
    pub radius: f32,
    /// The velocity that one who stands would like, such as back to its place.
    pub drift: Vec2,
    /// The speed that it never exceeds.
    pub top_speed: f32,
    /// How far it still has to go.
    pub goal_distance: f32,
    /// From 0 to 1: how much of the last few seconds it has been held up.
    pub impatience: f32,
    /// How much it goes with the flow in a dense crowd: 1 is usual, and 0 is not at all.
    pub streams: f32,
}

impl Walker {
    /// The velocity that it wants. A stander's `drift` is overstated, as steering heeds it less.
    #[inline]
    pub fn wanted(&self) -> Vec2 {
        if self.speed > 0.0 {
            self.direction * self.speed
        } else {
            (self.drift + self.velocity * 2.0) / 3.0
        }
    }

    /// Makes it want a velocity, as one who `walks` that way or as one who stands and shuffles.
    #[inline]
    pub fn want(&mut self, velocity: Vec2, walks: bool) {
        (self.direction, self.speed) =
            if walks { velocity.try_normalize().map(|way| (way, velocity.length())) } else { None }
                .unwrap_or_default();
        self.drift =
            if self.speed > 0.0 { Vec2::ZERO } else { velocity * 3.0 - self.velocity * 2.0 };
    }
}

/// What steering decided for one walker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steered {
    /// The velocity for this step.
    pub velocity: Vec2,
    /// The new [`Walker::impatience`].
    pub impatience: f32,
}

/// The most walls that one walker heeds.
pub const MOST_WALLS: usize = 4;

/// The nearest point of a wall, from a walker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wall {
    /// The unit direction towards the wall.
    pub towards: Vec2,
    /// From the walker's centre.
    pub distance: f32,
}

/// Tells steering where the walls are. It is taken as `dyn`, so that the kernels compile only once.
pub trait Walls: Sync {
    /// Fills `found` with the walls near this agent, nearest first, and returns how many.
    fn near(&self, agent: usize, position: Vec2, found: &mut [Wall; MOST_WALLS]) -> usize;

    /// True only if nobody has any wall, so that there is no need to ask for each.
    fn are_none(&self) -> bool {
        false
    }
}

/// Open ground.
impl Walls for () {
    fn near(&self, _: usize, _: Vec2, _: &mut [Wall; MOST_WALLS]) -> usize {
        0
    }

    fn are_none(&self) -> bool {
        true
    }
}
