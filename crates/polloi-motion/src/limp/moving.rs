//! Poses an agent of a running simulation, for its rag-doll to take over from.

use std::f64::consts::TAU;

use glam::{Quat, Vec3};

use crate::curve::logarithm;
use crate::{Act, Placed, Pose, Sample, Skeleton, Tilt, Track, Tumble, Walk};

/// Seconds over which a joint's speed is measured, unless a step is shorter than four times that.
const INSTANT: f64 = 1.0 / 120.0;

/// The track that a running simulation has of an agent: its last three steps, numbered from 0.
/// It can be posed from one step after its start up to two.
pub struct Recent<'a> {
    /// Oldest first. [`Sample::before`] gives a first that was not kept.
    pub steps: [(Sample, Act, Tilt); 3],
    /// The agent's own, through the step that led to the last.
    pub tumbles: &'a [Tumble],
}

/// A joint in the world's axes, from the shot's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moving {
    /// Where it is.
    pub place: Placed,
    /// In metres a second.
    pub velocity: Vec3,
    /// Its axis of turning, scaled by radians a second.
    pub spin: Vec3,
}

impl Track for Recent<'_> {
    fn sample(&self, step: usize) -> Sample {
        let [_, (before, ..), (last, ..)] = &self.steps;
        self.steps.get(step).map_or_else(|| last.before(before), |own| own.0)
    }

    fn act(&self, step: usize) -> Act {
        self.steps[step.min(2)].1
    }

    fn tilt(&self, step: usize) -> Tilt {
        self.steps[step.min(2)].2
    }

    fn tumbles(&self, _step: usize) -> &[Tumble] {
        self.tumbles
    }
}

impl Pose {
    /// Each joint in the world's axes, from the shot's origin, at the agent's size.
    pub fn in_the_world(&self, skeleton: &Skeleton) -> Vec<Placed> {
        let rotation = Quat::from_rotation_y((self.root.heading % TAU) as f32);
        let root = Placed { position: self.root.position.as_vec3(), rotation };
        let mut places = Vec::new();
        skeleton.place(self.hips, &self.rotations, &self.shifts, &mut places);
        for place in &mut places {
            *place = root.then(Placed { position: place.position * self.size, ..*place });
        }
        places
    }
}

impl<T: Track + ?Sized> Walk<'_, T> {
    /// Each joint of [`Self::pose`], `part` of the way from the sample at `step` to the next.
    pub fn joints(&self, step: usize, part: f32, ground: impl Fn(Vec3) -> f32) -> Vec<Placed> {
        // At the very end it would be the next step that was posed.
        let time = (step as f64 + f64::from(part).clamp(0.0, 1.0 - 1e-5)) * self.step;
        self.pose(time, ground).in_the_world(&self.library.character().skeleton)
    }

    /// The same with how they move, which takes twice as long.
    pub fn moving(&self, step: usize, part: f32, ground: impl Fn(Vec3) -> f32) -> Vec<Moving> {
        let span = (INSTANT / self.step).min(0.25).copysign(0.5 - f64::from(part));
        let [now, other] = [part, part + span as f32].map(|at| self.joints(step, at, &ground));
        let rate = (1.0 / (span * self.step)) as f32;
        let moving = |(place, other): (Placed, Placed)| Moving {
            place,
            velocity: (other.position - place.position) * rate,
            spin: logarithm(other.rotation * place.rotation.inverse()) * rate,
        };
        now.into_iter().zip(other).map(moving).collect()
    }
}
