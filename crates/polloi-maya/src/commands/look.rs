//! Moving a working camera to see some agents.

use glam::DVec3;
use polloi_crowd::Crowd;
use polloi_job::{Place, Result};
use polloi_shot::{Space, Units};

use super::Call;
use crate::attribute::{Attribute, Kind, XYZ};
use crate::edit::Value;
use crate::node::{Node, parent, unique, world_matrix};
use crate::nodes::SOLVER;
use crate::shot::camera::camera_shape;

/// How far back a camera stands, in radii of what it is to see. It suits a lens of 35 mm.
const RADII_BACK: f64 = 4.0;

/// Puts agents in the middle of a camera's view on the frame that their cache shows.
pub(super) fn at(
    call: &mut Call,
    camera: &str,
    (cache, crowd): (&Node, &Crowd),
    agents: &[usize],
) -> Result<()> {
    let shape = camera_shape(call.scene, &unique(call.scene, camera)?)?;
    for solver in Node::all(call.scene, &SOLVER)? {
        if solver.source("camera")?.is_some_and(|own| own == shape || own == parent(&shape)) {
            let warning = Place::named(&shape).error("this is a shot's camera, so it is not moved");
            call.job.warn(&warning.help("look through another"));
            return Ok(());
        }
    }
    let (shot, frame) = (crowd.shot(), cache.number("time")?);
    let axes = Space { units: Units::Centimetres, up: call.scene.setup()?.up.unwrap_or_default() };
    let (mut low, mut high) = (DVec3::MAX, DVec3::MIN);
    for actor in crowd.actors(agents, frame.floor() as i32..=frame.ceil() as i32)? {
        for joint in actor.joints(&actor.pose(frame)) {
            let joint = axes.point_out(joint + shot.origin);
            (low, high) = (low.min(joint), high.max(joint));
        }
    }
    if agents.is_empty() {
        return Ok(());
    }
    let (transform, matrix) = (parent(&shape), world_matrix(call.scene, &shape, None)?);
    let distance = (0.5 * RADII_BACK * low.distance(high)).max(1.0);
    let wanted = low.midpoint(high) + matrix.z_axis.truncate().normalize_or_zero() * distance;
    let mut shift = wanted - matrix.w_axis.truncate();
    if !parent(transform).is_empty() {
        shift =
            world_matrix(call.scene, parent(transform), None)?.inverse().transform_vector3(shift);
    }
    let translate = Attribute::new("translate", "t", Kind::Length).parts(XYZ);
    let moved = DVec3::from_slice(&call.scene.numbers(transform, &translate, &[])?) + shift;
    call.edit.set(transform, "t", Value::Lengths(&moved.to_array()))?;
    // What the camera tumbles about.
    call.edit.set(&shape, "coi", Value::Lengths(&[distance]))
}
