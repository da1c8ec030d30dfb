//! Those who collide as rigid bodies: long and slim, where the rest keep apart as balls.

use glam::{Quat, Vec3};
use polloi_motion::{Character, Sample, facing};
use polloi_ragdoll::{Build, Id, Place, Solid, Velocity, World};
use polloi_shot::Shot;

use super::{Flocks, Scene, turning};

/// Wet scales are slippery, and flesh gives.
const BOUNCE: f32 = 0.2;
const FRICTION: f32 = 0.05;

/// A character as a capsule along its nose, at size 1.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    /// From its middle to either tip.
    pub reach: f32,
    radius: f32,
}

impl Figure {
    /// For each character. None at all if nobody collides.
    pub fn all(shot: &Shot) -> Vec<Self> {
        let characters = shot.characters.iter().filter(|_| !shot.dynamics.colliding.is_empty());
        characters.map(Self::of).collect()
    }

    /// Fins and wings are left out, by taking the lesser of its width and its height.
    fn of(character: &Character) -> Self {
        let points = character.wardrobe.vertices().map(|vertex| vertex.position);
        let points = points.chain(character.skeleton.rest_positions());
        let [low, high] = points
            .fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)]);
        let half = ((high - low) / 2.0).max(Vec3::splat(1e-3));
        Self { reach: half.z, radius: half.min_element() }
    }

    fn build(self, size: f32) -> Build {
        let (end, radius) = (Vec3::Z * (self.reach - self.radius) * size, self.radius * size);
        // Only the ratio of two masses matters. This is about that of water.
        let mass = 5000.0 * radius * radius * self.reach * size;
        let solid = Solid::capsule([-end, end], radius);
        Build { floats: true, ..Build::free(solid, mass, BOUNCE, FRICTION) }
    }
}

impl Flocks<'_> {
    /// Changes the travel of those who are about to touch to what physics leaves of it.
    pub(super) fn bump(&mut self, scene: Scene, samples: &[Sample]) {
        if self.figures.is_empty() {
            return;
        }
        let Self { sky, plans, flights, figures, travels: [travels, _], .. } = self;
        let mut world = World::default();
        for (agent, _) in plans.iter().enumerate().filter(|own| own.1.contacts.bumps) {
            let (traits, flight) = (scene.traits[agent], &flights[agent]);
            let turn = Quat::from_rotation_y(flight.turn_rate.x * sky.step);
            let nose = turn * turning::nose(facing(samples[agent].heading), flight.pitch);
            let rotation = Quat::from_rotation_arc(Vec3::Z, nose.normalize_or(Vec3::Z));
            let place = Place { position: sky.bodies[agent].at, rotation };
            let velocity = Velocity { linear: travels[agent] / sky.step, angular: Vec3::ZERO };
            let build = figures[traits.character as usize].build(traits.size);
            world.add(Id::Agent(agent as u32), build, &[place], &[velocity]);
        }
        world.step(sky.step, &[]);
        for body in world.bodies().iter().filter(|body| body.fault().is_none()) {
            let Id::Agent(agent) = body.id() else { continue };
            let agent = agent as usize;
            let travel = body.pose()[0].position - sky.bodies[agent].at;
            travels[agent] = plans[agent].contacts.in_front(travel);
        }
    }
}
