//! The camera of an exported scene.

use std::f64::consts::TAU;

use glam::{DVec3, EulerRot};
use polloi_job::Result;
use polloi_motion::keys::{Kind, RotateOrder};
use polloi_shot::{FILM_WIDTH, View};

use super::builder::{Builder, Driven};
use crate::edit::{Measure, Under, Value};
use crate::{CENTIMETRES, INCH};

/// The film fit in which the film's width fills the picture's.
const HORIZONTAL: i32 = 1;
const LENS: Driven =
    Driven { long: "focalLength", short: "fl", measure: Measure::Number, stepped: false };

/// Creates a camera with these views, of which there is at least one, and sets the resolution.
/// Returns its shape.
pub(super) fn build(
    builder: &mut Builder,
    group: &str,
    name: &str,
    views: &[(i32, View)],
) -> Result<String> {
    let shape_name = &format!("{name}Shape");
    // Roll, then tilt, then pan: the shot's camera never tilts past straight up or down.
    let mut turns: Vec<DVec3> = Vec::new();
    for (_, view) in views {
        let (pan, tilt, roll) = view.rotation.to_euler(EulerRot::YXZ);
        let turn = DVec3::new(tilt, pan, roll);
        turns.push(turns.last().map_or(turn, |&last| turn + TAU * ((last - turn) / TAU).round()));
    }
    let View { position, focal_length, resolution: [width, height], .. } = views[0].1;
    let transform = builder.create("transform", name, Under::Parent(group))?;
    builder.place(&transform, position * CENTIMETRES, turns[0])?;
    builder.edit.set(&transform, "ro", Value::Wholes(&[RotateOrder::Zxy as i32]))?;
    let shape = builder.create("camera", shape_name, Under::Parent(&transform))?;
    let (aspect, film) = (f64::from(width) / f64::from(height), FILM_WIDTH / INCH);
    for (node, plug, value) in [
        (shape.as_str(), "cap", Value::Numbers(&[film, film / aspect])),
        (&shape, "ff", Value::Wholes(&[HORIZONTAL])),
        (&shape, "fl", Value::Numbers(&[focal_length])),
        (&shape, "ncp", Value::Lengths(&[10.0])),
        (&shape, "fcp", Value::Lengths(&[1e6])),
        (&shape, "coi", Value::Lengths(&[1000.0])),
        ("defaultResolution", "w", Value::Wholes(&[width as i32])),
        ("defaultResolution", "h", Value::Wholes(&[height as i32])),
        ("defaultResolution", "pa", Value::Floats(&[1.0])),
        ("defaultResolution", "dar", Value::Floats(&[aspect as f32])),
    ] {
        builder.edit.set(node, plug, value)?;
    }

    let mut key = |node: (&str, &str), driven: Driven, value: &dyn Fn(usize) -> f64| {
        let keys: Vec<(f64, f64)> =
            views.iter().enumerate().map(|(at, view)| (view.0.into(), value(at))).collect();
        let changes = keys.iter().any(|key| (key.1 - keys[0].1).abs() > 1e-9);
        if changes { builder.animate(node, driven, &keys) } else { Ok(()) }
    };
    for axis in [0, 1, 2] {
        let along = |at: usize| views[at].1.position[axis] * CENTIMETRES;
        key((&transform, name), Driven::of(Kind::Translate, axis), &along)?;
        key((&transform, name), Driven::of(Kind::Rotate, axis), &|at| turns[at][axis])?;
    }
    key((&shape, shape_name), LENS, &|at| views[at].1.focal_length).map(|()| shape)
}
