//! Keyed shapes, through the sub-steps of one step.

use glam::Vec3;
use polloi_ragdoll::{Bounds, Id, Mover, Place, World};
use polloi_shot::Shape;
use rayon::prelude::*;

use super::Scene;
use super::builds::solid_of;

/// One shape in one step.
pub(super) struct Sweep {
    /// An index into the shot's shapes.
    pub shape: usize,
    /// One for each sub-step, or one alone if it stays still.
    movers: Vec<Mover>,
    /// All that it passes through.
    pub bounds: Bounds,
    pub moves: bool,
}

/// Its place and its scale as each sub-step starts, and as the last ends.
fn poses(scene: Scene, shape: &Shape) -> impl Iterator<Item = (Place, Vec3)> {
    (0..=if shape.is_keyed() { scene.sub_steps() } else { 0 }).map(move |sub_step| {
        let pose = shape.pose(scene.time(sub_step));
        let place = Place { position: pose.position.as_vec3(), rotation: pose.rotation.as_quat() };
        (place, pose.scale.as_vec3())
    })
}

impl Sweep {
    /// Those of the shapes that physics does not move. Without bodies, only moving ones matter.
    pub fn all(scene: Scene, world: &World, still_too: bool) -> Vec<Self> {
        let shapes = scene.shot.shapes.par_iter().enumerate().with_min_len(32);
        let keyed = shapes.filter(|&(shape, _)| world.body(Id::Shape(shape as u32)).is_none());
        keyed.filter_map(|(number, shape)| Self::new(scene, number, shape, still_too)).collect()
    }

    fn new(scene: Scene, number: usize, shape: &Shape, still_too: bool) -> Option<Self> {
        let mut poses = Vec::from_iter(poses(scene, shape));
        let moves = poses.iter().any(|pose| *pose != poses[0]);
        if !moves {
            poses = vec![poses[0]; 2];
        }
        let mut solid = (moves || still_too).then(|| solid_of(&shape.form))??;
        if poses.iter().all(|pose| pose.1 == poses[0].1) {
            solid = solid.scaled(poses[0].1)?;
            poses.iter_mut().for_each(|pose| pose.1 = Vec3::ONE);
        }
        let mover = |ends: &[(Place, Vec3)]| Mover {
            scales: [ends[0].1, ends[1].1],
            ..Mover::new(Id::Shape(number as u32), 0, solid.clone(), [ends[0].0, ends[1].0])
        };
        let movers = Vec::from_iter(poses.windows(2).map(mover));
        let bounds = movers.iter().filter_map(Mover::bounds).reduce(Bounds::with)?;
        Some(Self { shape: number, movers, bounds, moves })
    }

    pub fn mover(&self, sub_step: usize) -> &Mover {
        &self.movers[sub_step.min(self.movers.len() - 1)]
    }
}
