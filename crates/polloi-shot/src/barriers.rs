//! The walls, steps and standing shapes that a pose must keep out of.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use polloi_motion::{METRE, Nearby, Treads, Walls};
use polloi_nav::{Footprint, Ground, RectangleIndex, Volume};

use crate::Shot;

/// The height of those who are kept out of shapes, in metres.
const STATURE: f32 = 1.8;

/// The shapes that agents avoid and that never move.
pub struct Fixtures {
    volumes: Vec<Volume>,
    index: RectangleIndex,
}

/// What is around one agent at one time.
struct Barriers<'a> {
    ground: &'a Ground,
    root: Vec3,
    shapes: Vec<Footprint>,
}

impl Fixtures {
    /// Those of a shot.
    pub fn new(shot: &Shot) -> Self {
        let stands = |&(index, shape): &(usize, &crate::Shape)| {
            shape.avoid && shape.is_fixed() && shot.dynamics.free_shape(index).is_none()
        };
        let shapes = shot.shapes.iter().enumerate().filter(stands);
        let volumes: Vec<Volume> = shapes.map(|(_, shape)| shape.volume(0.0)).collect();
        let bounds = volumes.iter().map(|volume| volume.bounds(Ground::STRIDE)).collect();
        Self { index: RectangleIndex::new(bounds), volumes }
    }

    /// Calls `pose` with what is near one who stands at `root`.
    pub fn around<T>(&self, ground: &Ground, root: Vec3, pose: impl FnOnce(Nearby) -> T) -> T {
        let steps = ground.steps();
        let step = (!steps.is_empty() && steps.are_near(root)).then(|| ground.limits().step);
        let near = self.index.holding(root.xz());
        let near = near.filter_map(|index| self.volumes[index].footprint(root.y, STATURE));
        // One who is inside a shape is let out of it, as in steering.
        let shapes: Vec<_> = near.filter(|shape| shape.clearance(root.xz()).1 > 0.0).collect();
        let is_open = shapes.is_empty() && ground.walls_in_a_stride().is_open(root.xz());
        let barriers = Barriers { ground, root, shapes };
        pose(Nearby { step, walls: (!is_open).then_some(&barriers) })
    }
}

/// The flight of stairs that a root is on, or about to be, after a step between two places.
pub fn treads_met(ground: &Ground, from: IVec3, to: IVec3) -> Option<Treads> {
    let way = (to - from).xz().as_vec2().try_normalize()?;
    let [ahead, going] = ground.steps().flight(to.as_vec3() / METRE, way)?;
    Some(Treads { ahead, going })
}

impl Walls for Barriers<'_> {
    fn clearance(&self, at: Vec2) -> Option<(Vec2, f32)> {
        let shapes = self.shapes.iter().map(|shape| shape.clearance(at));
        let wall = self.ground.walls_in_a_stride().clearance(self.root, at);
        shapes.chain(wall).min_by(|one, other| one.1.total_cmp(&other.1))
    }

    fn around(&self) -> Vec<(Vec2, f32)> {
        let shapes = self.shapes.iter().map(|shape| shape.clearance(self.root.xz()));
        let walls = self.ground.walls_in_a_stride().near::<4>(self.root);
        walls.chain(shapes.map(|(away, distance)| (-away, distance))).collect()
    }
}

impl Shot {
    /// Whether an agent has ground and walls around it: it has no seat, and does not fly or swim.
    pub fn is_on_foot(&self, agent: usize) -> bool {
        !self.placement_of(agent).seats && self.flocking_of(agent).is_none()
    }
}
