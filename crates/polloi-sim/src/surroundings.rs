//! What steering is told is in each agent's way.

use glam::{Vec2, Vec3Swizzles};
use polloi_motion::Sample;
use polloi_nav::WallIndex;
use polloi_steer::{CORE, MOST_WALLS, Walker, Wall, Walls};

use crate::behaviour::BodiesNear;
use crate::shapes::Shapes;
use crate::simulation::metres;

/// The walls around each agent, on its own storey, and the fallen.
pub(crate) struct Surroundings<'a> {
    pub walls: &'a WallIndex,
    pub samples: &'a [Sample],
    pub fallen: BodiesNear<'a>,
}

impl Walls for Surroundings<'_> {
    #[inline]
    fn near(&self, agent: usize, position: Vec2, found: &mut [Wall; MOST_WALLS]) -> usize {
        let count = self.walls(agent, position, found);
        self.fallen.of(agent).iter().fold(count, |count, &body| insert(found, count, body))
    }

    fn are_none(&self) -> bool {
        self.walls.is_empty() && self.fallen.are_none()
    }
}

/// Adds a wall to the first `count`, keeping the nearest in order, and gives how many there are.
pub(crate) fn insert(walls: &mut [Wall; MOST_WALLS], count: usize, wall: Wall) -> usize {
    let rank = walls[..count].partition_point(|other| other.distance <= wall.distance);
    if rank == MOST_WALLS {
        return count;
    }
    let count = (count + 1).min(MOST_WALLS);
    walls.copy_within(rank..count - 1, rank + 1);
    walls[rank] = wall;
    count
}

/// As much of a velocity as keeps one of this radius out of some walls for a step.
pub(crate) fn slide(mut velocity: Vec2, walls: &[Wall], radius: f32, step: f32) -> Vec2 {
    let excess = |velocity: Vec2, wall: &Wall| {
        velocity.dot(wall.towards) - (wall.distance - CORE * radius).max(0.0) / step
    };
    for wall in walls.iter().chain(walls) {
        velocity -= wall.towards * excess(velocity, wall).max(0.0);
    }
    // In a sharp corner, sliding off one wall leads into the other.
    if walls.iter().any(|wall| excess(velocity, wall) > 1e-3) { Vec2::ZERO } else { velocity }
}

impl Surroundings<'_> {
    #[inline]
    fn walls(&self, agent: usize, position: Vec2, found: &mut [Wall; MOST_WALLS]) -> usize {
        if self.walls.is_open(position) {
            return 0;
        }
        // Steering asks in its own order, in which a sample is seldom in the processor's cache.
        let at = match self.walls.level {
            Some(height) => position.extend(height).xzy(),
            None => metres(self.samples[agent].root),
        };
        let walls = self.walls.near::<MOST_WALLS>(at);
        found
            .iter_mut()
            .zip(walls)
            .map(|(wall, (towards, distance))| *wall = Wall { towards, distance })
            .count()
    }

    /// The walls, and the shapes as more walls, for one who has this velocity.
    pub fn with_shapes(
        &self,
        shapes: &Shapes,
        agent: usize,
        velocity: Vec2,
        found: &mut [Wall; MOST_WALLS],
    ) -> usize {
        let at = metres(self.samples[agent].root);
        let count = self.near(agent, at.xz(), found);
        shapes.add_walls(shapes.body(agent, at), velocity, found, count)
    }
}

/// [`Surroundings::with_shapes`] for everybody.
pub(crate) struct AmongShapes<'a> {
    pub surroundings: Surroundings<'a>,
    pub shapes: &'a Shapes,
    pub walkers: &'a [Walker],
}

impl Walls for AmongShapes<'_> {
    fn near(&self, agent: usize, _: Vec2, found: &mut [Wall; MOST_WALLS]) -> usize {
        self.surroundings.with_shapes(self.shapes, agent, self.walkers[agent].velocity, found)
    }
}

/// As much of the way from the `steered` velocity to the `wanted` one as crowds no neighbour. Each
/// may take a third of the room between them in a step.
pub(crate) fn short_of(
    neighbours: impl Iterator<Item = (Vec2, f32, Vec2)>,
    [steered, wanted]: [Vec2; 2],
    radius: f32,
    step: f32,
) -> Vec2 {
    let extra = wanted - steered;
    let parts = neighbours.map(|(offset, other, _)| {
        let (towards, distance) = offset.normalize_and_length();
        let limit = (distance - radius - other) / (3.0 * step) - towards.dot(steered);
        (limit.max(0.0) + 1e-3) / towards.dot(extra).max(1e-6)
    });
    steered + extra * parts.fold(1.0, f32::min)
}
