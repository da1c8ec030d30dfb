//! What a field shows: how far it reaches, and arrows of what it carries in a second.

use glam::{DMat4, DQuat, DVec3, Vec3};
use polloi_job::Result;
use polloi_nav::{Line, smooth};
use polloi_shot::{Course, Current, Up};

use super::lines::{Lines, PIECES};
use super::locator::{CONTENTS, upright, wire};
use crate::CENTIMETRES;
use crate::drawing::Batch;
use crate::node::Node;
use crate::shot::{curve_of, polyline, rotation};

const SCALE: f32 = CENTIMETRES as f32;

pub(super) fn batch(node: &Node, matrix: DMat4, up: Up) -> Result<Batch> {
    let (kind, centre) = (node.choice("kind")?, matrix.w_axis.truncate());
    let turn = DQuat::from_mat3(&rotation(glam::DMat3::from_mat4(matrix)));
    let mut placed = DMat4::from_rotation_translation(turn, centre) * upright(up);
    let course = match kind {
        "wind" => Course::Wind(Vec3::ZERO, Vec3::Z),
        "vortex" => Course::Vortex(Vec3::ZERO, Vec3::Y),
        "attractor" => Course::Attractor(Vec3::ZERO),
        _ => {
            let points = polyline(node.scene, &curve_of(node)?, None)?;
            placed = DMat4::from_translation(points[0]) * upright(up);
            let inward = placed.inverse();
            let metres = points.iter().map(|&at| inward.transform_point3(at) / CENTIMETRES);
            Course::Curve(Line::new(smooth(&metres.collect::<Vec<DVec3>>())))
        }
    };
    let number = |attribute| node.number(attribute).map(|own| own as f32);
    let current = Current {
        course,
        strength: number("strength")? / SCALE,
        radius: number("radius")? / SCALE,
        falloff: number("falloff")?,
        pull: number("pull")?,
    };
    let mut lines = Lines::default();
    for [from, to] in current.sketch(PIECES) {
        lines = lines.strip([from * SCALE, to * SCALE]);
    }
    Ok(wire(CONTENTS, lines.finish(), vec![placed]))
}
