//! Free shapes: their release, their records, and where the rest of the step finds them.

use glam::{Vec3, Vec3Swizzles};
use polloi_motion::{Sway, Tumble};
use polloi_nav::{Ground, Volume};
use polloi_ragdoll::{Body, Build, GRAVITY, HEAVY, Id, Place, Velocity};
use polloi_shot::{FreeShape, Shape, ShapePose, Shot};

use super::builds::solid_of;
use super::sweeps::Sweep;
use super::{Dynamics, Scene};

/// A free shape that physics has, as a step starts.
#[derive(Clone, Copy)]
pub(crate) struct Loose {
    /// An index into the shot's shapes.
    pub shape: usize,
    pub velocity: Vec3,
    /// Whether it is too heavy for one who stands to stop.
    pub is_heavy: bool,
    pose: ShapePose,
    /// How far it would drop to the ground.
    height: f32,
    /// Seconds from the first frame.
    time: f64,
}

impl Loose {
    /// That of a shape, in a list of them all.
    pub fn find(all: &[Self], shape: usize) -> Option<&Self> {
        all.binary_search_by_key(&shape, |own| own.shape).ok().map(|index| &all[index])
    }

    /// Where an onlooker expects it at a time: it keeps its way, and comes down to the ground.
    pub fn volume(&self, shape: &Shape, time: f64) -> Volume {
        let seconds = (time - self.time) as f32;
        let rise = (self.velocity.y - 0.5 * GRAVITY * seconds) * seconds;
        let rise = if self.velocity == Vec3::ZERO { 0.0 } else { rise.max(-self.height) };
        let travel = (self.velocity.xz() * seconds).extend(rise).xzy();
        shape.volume_at(ShapePose { position: self.pose.position + travel.as_dvec3(), ..self.pose })
    }
}

/// Adds a body's place to its record as a sub-step ends, unless it has slept through the step so far.
pub(super) fn record(tumble: &mut Tumble, body: &Body, sub_step: usize) {
    let keys = tumble.numbers().len() / tumble.width().max(1);
    let mut last = tumble.clone();
    last.hold();
    push(&mut last, body.pose()[0]);
    let (before, now) = last.numbers().split_at(last.width());
    if keys > 1 || before != now {
        (keys..=sub_step).for_each(|_| tumble.push_weight(1.0));
        push(tumble, body.pose()[0]);
    }
}

pub(super) fn push(tumble: &mut Tumble, place: Place) {
    tumble.push(place.position, [place.rotation], Sway::WHOLE);
}

fn place(pose: ShapePose) -> Place {
    Place { position: pose.position.as_vec3(), rotation: pose.rotation.as_quat() }
}

impl Dynamics {
    /// What a cache keeps of the free shapes in the last step.
    pub fn free(&self) -> &[Tumble] {
        &self.memory.free
    }

    /// Those that have been released, in order, at a time between two steps.
    pub fn loose(&self, shot: &Shot, ground: &Ground, time: f64) -> Vec<Loose> {
        let loose = |own: &FreeShape| {
            let (shape, body) = (own.shape as usize, self.world.body(Id::Shape(own.shape))?);
            let Place { position, rotation } = body.pose()[0];
            let (velocity, bounds) = (body.velocities()[0].linear, body.bounds());
            let pose = ShapePose {
                position: position.as_dvec3(),
                rotation: rotation.as_dquat(),
                scale: shot.shapes[shape].scale.at(own.release),
            };
            let floor = ground.below(bounds.centre()).unwrap_or(bounds.low.y);
            let height = (bounds.low.y - floor).max(0.0);
            Some(Loose { shape, velocity, is_heavy: own.mass > HEAVY, pose, height, time })
        };
        shot.dynamics.free.iter().filter_map(loose).collect()
    }

    /// Gives a body, in place of its sweep, to each shape whose release has come.
    pub(super) fn release(&mut self, scene: Scene, sub_step: usize, sweeps: &mut Vec<Sweep>) {
        for own in &scene.shot.dynamics.free {
            let (id, number) = (Id::Shape(own.shape), own.shape as usize);
            if scene.time(sub_step) < own.release - 1e-6 || self.world.body(id).is_some() {
                continue;
            }
            let shape = &scene.shot.shapes[number];
            let pose = shape.pose(own.release);
            let solid = solid_of(&shape.form).and_then(|solid| solid.scaled(pose.scale.as_vec3()));
            let Some(solid) = solid else { continue };
            let build = Build::free(solid, own.mass, own.bounce, own.friction);
            let velocity = Velocity { linear: own.velocity, angular: own.spin };
            self.world.add(id, build, &[place(pose)], &[velocity]);
            sweeps.retain(|sweep| sweep.shape != number);

            let mut tumble = Tumble::of(number);
            for key in 0..=sub_step {
                push(&mut tumble, place(shape.pose(scene.time(key).min(own.release))));
            }
            let index = self.memory.free.partition_point(|other| other.owner() < number);
            self.memory.free.insert(index, tumble);
        }
    }

    /// Adds each free shape to its record, as a sub-step ends.
    pub(super) fn record_free(&mut self, sub_step: usize) {
        for tumble in &mut self.memory.free {
            if let Some(body) = self.world.body(Id::Shape(tumble.owner() as u32)) {
                record(tumble, body, sub_step);
            }
        }
    }
}
