//! Free shapes, keyed where physics put them.

use glam::DVec3;
use polloi_crowd::{Bake, Crowd, Rolling, SHAPE_COLOR};
use polloi_io::writing::shape_names;
use polloi_job::Result;
use polloi_motion::keys::{Kind, RotateOrder};

use super::Plan;
use super::builder::{Builder, Driven};
use crate::CENTIMETRES;
use crate::edit::{Measure, Triangles, Under, Value};

const SCALES: [(&str, &str); 3] = [("scaleX", "sx"), ("scaleY", "sy"), ("scaleZ", "sz")];

impl Plan<'_> {
    pub(super) fn add_shapes(
        &mut self,
        builder: &mut Builder,
        crowd: &Crowd,
        bake: &Bake,
    ) -> Result<()> {
        let shapes = crowd.free_shapes(bake.selection.frames.clone())?;
        for (shape, name) in shapes.iter().zip(shape_names(&shapes)) {
            let transform = builder.create("transform", &name, Under::Parent(&self.group))?;
            animate(builder, (&transform, &name), shape)?;
            let (points, triangles) = (&shape.mesh.points, &shape.mesh.triangles);
            if bake.bodies && !triangles.is_empty() {
                let group = self.materials.plain(builder.edit, "shape", SHAPE_COLOR)?;
                let mesh = Triangles { points, triangles, smooth: shape.is_round, uvs: None };
                let mesh = builder.mesh(&format!("mesh_{name}"), &transform, mesh)?;
                builder.edit.append((&mesh, "iog[0]"), (&group, "dsm"))?;
            }
        }
        Ok(())
    }
}

fn animate(builder: &mut Builder, (node, name): (&str, &str), shape: &Rolling) -> Result<()> {
    let rotations = Vec::from_iter(shape.keys.iter().map(|key| key.1.rotation.as_quat()));
    let order = RotateOrder::Xyz.unless_it_locks(&rotations);
    let turns = rotations.iter().scan([0.0; 3], |angles, &rotation| {
        *angles = RotateOrder::closest(order.angles(rotation), *angles);
        let mut turns = DVec3::ZERO;
        std::iter::zip(order.axes(), *angles).for_each(|(axis, own)| turns[axis] = own.into());
        Some(turns)
    });
    let keys = shape.keys.iter().zip(turns);
    let keys: Vec<(f64, [DVec3; 3])> = keys
        .map(|(&(frame, pose), turns)| {
            (frame.into(), [pose.position * CENTIMETRES, turns, pose.scale])
        })
        .collect();
    let [translate, rotate, scale] = keys[0].1;
    builder.place(node, translate, rotate)?;
    builder.edit.set(node, "ro", Value::Wholes(&[order as i32]))?;
    builder.edit.set(node, "s", Value::Numbers(&scale.to_array()))?;
    for (axis, (long, short)) in SCALES.into_iter().enumerate() {
        let scale = Driven { long, short, measure: Measure::Number, stepped: false };
        let all = [Driven::of(Kind::Translate, axis), Driven::of(Kind::Rotate, axis), scale];
        for (at, driven) in all.into_iter().enumerate() {
            let curve = Vec::from_iter(keys.iter().map(|(frame, own)| (*frame, own[at][axis])));
            if curve.iter().any(|key| (key.1 - curve[0].1).abs() > 1e-6) {
                builder.animate((node, name), driven, &curve)?;
            }
        }
    }
    Ok(())
}
