//! Where a shot's shapes are: as they are keyed, or as physics moved them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{DQuat, DVec3, Vec3};
use polloi_job::Result;
use polloi_motion::Tumble;
use polloi_nav::Mesh;
use polloi_shot::{Form, Shape, ShapePose};

use crate::Crowd;

/// A shape's colour, in linear RGB.
pub const SHAPE_COLOR: Vec3 = Vec3::new(0.62, 0.3, 0.1);

/// A free shape, as a bake has it.
pub struct Rolling<'a> {
    /// Its name in the shot.
    pub name: &'a str,
    /// In its own space, before its scale.
    pub mesh: Mesh,
    /// Whether its edges are soft.
    pub is_round: bool,
    /// On every frame, but those amid a rest. Each rotation is on the side of the one before.
    pub keys: Vec<(i32, ShapePose)>,
}

/// A shape's triangles in its own space and before its scale, with each corner's normal.
pub fn own_faces(shape: &Shape) -> Vec<[(Vec3, Vec3); 3]> {
    let pose = ShapePose { position: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
    shape.volume_at(pose).faces()
}

impl Crowd {
    /// Each of the shot's shapes on a frame or sub-frame. One outside the shot gives its nearer end.
    pub fn shape_poses(&self, frame: f64) -> Result<Vec<ShapePose>> {
        let (count, timing) = (self.shot().shapes.len(), self.shot().timing);
        let frame = frame.clamp(timing.first.into(), self.last_simulated().into());
        let next = timing.step_at(frame) + 1;
        let free = self.cache().free(next..next + 1)?.pop().unwrap_or_default();
        Ok((0..count).map(|shape| self.shape_pose(shape, frame, &free)).collect())
    }

    /// Each free shape over these frames, which must be in the shot.
    pub fn free_shapes(&self, frames: RangeInclusive<i32>) -> Result<Vec<Rolling<'_>>> {
        let held = |frame: i32| f64::from(frame.min(self.last_simulated()));
        let next = |frame: i32| self.shot().timing.step_at(held(frame)) + 1;
        let first = next(*frames.start());
        let records = self.cache().free(first..next(*frames.end()) + 1)?;
        let rolling = |index: usize| {
            let pose = |at: i32| (at, self.shape_pose(index, held(at), &records[next(at) - first]));
            let (shape, keys) = (&self.shot().shapes[index], frames.clone().map(pose).collect());
            let is_round = matches!(shape.form, Form::Sphere(_) | Form::Capsule { .. });
            Rolling { name: &shape.name, mesh: welded(shape), is_round, keys: thinned(keys) }
        };
        Ok(self.shot().dynamics.free.iter().map(|own| rolling(own.shape as usize)).collect())
    }

    /// A layer may make the shot longer than its cache, and shapes then stay where they end.
    fn last_simulated(&self) -> i32 {
        let cached = self.cache().shot().timing;
        self.shot().timing.first + (cached.last - cached.first)
    }

    /// `free` are the records of the step after the frame.
    fn shape_pose(&self, index: usize, frame: f64, free: &[Tumble]) -> ShapePose {
        let (shot, timing) = (self.shot(), self.shot().timing);
        let release = shot.dynamics.free_shape(index).map_or(f64::MAX, |own| own.release);
        let keyed = shot.shapes[index].pose(timing.seconds(frame).min(release));
        let part = timing.seconds(frame) / timing.step - timing.step_at(frame) as f64;
        let body = Tumble::owned_by(free, index).first().and_then(|own| own.at(part as f32));
        body.map_or(keyed, |body| ShapePose {
            position: body.position(),
            rotation: body.rotation(0).as_dquat().normalize(),
            ..keyed
        })
    }
}

fn thinned(mut all: Vec<(i32, ShapePose)>) -> Vec<(i32, ShapePose)> {
    for at in 1..all.len() {
        if all[at].1.rotation.dot(all[at - 1].1.rotation) < 0.0 {
            all[at].1.rotation = -all[at].1.rotation;
        }
    }
    let rests = |at: usize| {
        let same =
            |other: usize| all.get(other).is_some_and(|other| is_still(&other.1, &all[at].1));
        at > 0 && same(at - 1) && same(at + 1)
    };
    (0..all.len()).filter(|&at| !rests(at)).map(|at| all[at]).collect()
}

/// Whether two poses differ by no more than interpolating between equal keys makes them.
fn is_still(one: &ShapePose, other: &ShapePose) -> bool {
    one.position.abs_diff_eq(other.position, 1e-7)
        && one.rotation.abs_diff_eq(other.rotation, 5e-7)
        && one.scale == other.scale
}

fn welded(shape: &Shape) -> Mesh {
    let (mut points, mut numbers) = (Vec::new(), BTreeMap::new());
    let mut number = |(point, _): (Vec3, Vec3)| {
        *numbers.entry(point.to_array().map(|own| (own * 1e5).round() as i64)).or_insert_with(
            || {
                points.push(point);
                points.len() as u32 - 1
            },
        )
    };
    let triangles = own_faces(shape).into_iter().map(|corners| corners.map(&mut number));
    let triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
    Mesh { points, triangles }
}
