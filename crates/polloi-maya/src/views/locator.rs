//! What each node shows of itself.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DMat3, DMat4, DQuat, DVec3, Vec3, vec3};
use polloi_job::Result;
use polloi_nav::Polyhedron;
use polloi_shot::{Picture, Up};

use super::lines::{self, Lines};
use crate::CENTIMETRES;
use crate::drawing::{Batch, Geometry, Style};
use crate::node::{Node, world_matrix};
use crate::shot::{rectangle, rotation, spot_scale};

/// The keys of batches. Those of a cache's agents are lower.
const OWN: u32 = u32::MAX;
pub(super) const CONTENTS: u32 = u32::MAX - 1;
/// The most points along a side of a height map that are drawn.
const MOST_POINTS: usize = 512;

/// From Y up to a scene's axes.
pub(super) fn upright(up: Up) -> DMat4 {
    if up == Up::Y { DMat4::IDENTITY } else { DMat4::from_rotation_x(FRAC_PI_2) }
}

pub(super) fn wire(key: u32, geometry: Arc<Geometry>, instances: Vec<DMat4>) -> Batch {
    Batch { key, style: Style::Wire, geometry, instances, colors: Vec::new() }
}

/// A node's own lines.
pub(super) fn batch(node: &Node, matrix: DMat4, up: Up) -> Result<Batch> {
    let length = |attribute| node.number(attribute).map(|length| length as f32);
    let corners = || node.numbers("size").map(|own| rectangle(&own, Up::Y).map(|at| at.as_vec3()));
    let mut placed = matrix * upright(up);
    let lines = match node.kind.word {
        "solver" => lines::solver(),
        "agentType" => lines::agent_type(length("radius")?),
        "placement" | "emitter" => {
            let lines = if node.kind.has("rate") { lines::doorway() } else { Lines::default() };
            let lines = lines.arrow(200.0);
            if node.choice("layout")? == "rectangle" { lines.outline(&corners()?) } else { lines }
        }
        "region" if node.source("curve")?.is_none() => lines::hatching().outline(&corners()?),
        "region" => lines::hatching(),
        "ground" => lines::ground(),
        "spot" => {
            // Its reach is level and round, however its transform is turned.
            placed = DMat4::from_translation(matrix.w_axis.truncate()) * upright(up);
            lines::spot(length("radius")? * spot_scale(&matrix) as f32, node.flag("remove")?)
        }
        "shape" => {
            placed = matrix;
            match node.choice("form")? {
                "sphere" => lines::sphere(length("sphere")?),
                "capsule" => {
                    placed = matrix * upright(up);
                    let size = node.numbers("capsule")?;
                    lines::capsule(size[0] as f32, size[1] as f32)
                }
                "hull" => match hull(node)? {
                    Some((lines, of_mesh)) => {
                        placed = of_mesh;
                        lines
                    }
                    None => lines::way(),
                },
                _ => lines::cuboid(DVec3::from_slice(&node.numbers("box")?).as_vec3()),
            }
        }
        "bound" => {
            placed = matrix;
            lines::cuboid(DVec3::from_slice(&node.numbers("box")?).as_vec3())
        }
        "force" => {
            // Its reach is round, however its transform is scaled.
            let turn = DQuat::from_mat3(&rotation(DMat3::from_mat4(matrix)));
            placed = DMat4::from_rotation_translation(turn, matrix.w_axis.truncate()) * upright(up);
            lines::force(length("radius")?, node.choice("kind")? == "blast")
        }
        "road" | "path" | "field" => lines::way(),
        "attribute" => lines::attribute(),
        "override" => lines::agent_override(),
        "pin" => lines::pin(),
        _ => lines::cache(),
    };
    Ok(wire(OWN, lines.finish(), vec![placed]))
}

/// The edges of a shape's hull and its mesh's world matrix, unless the mesh is missing or flat.
fn hull(node: &Node) -> Result<Option<(Lines, DMat4)>> {
    let Some(path) = node.source("mesh")? else { return Ok(None) };
    let (mesh, matrix) = (node.scene.mesh(&path, None)?, world_matrix(node.scene, &path, None)?);
    let points = Vec::from_iter(mesh.points.iter().map(|point| (*point / CENTIMETRES).as_vec3()));
    Ok(Polyhedron::around(&points).map(|solid| (lines::hull(&solid), matrix)))
}

/// A ground's height map as a surface.
pub(super) fn height_map(node: &Node, picture: &Picture, matrix: DMat4, up: Up) -> Result<Batch> {
    let (size, relief) = (node.numbers("size")?, node.number("relief")? as f32);
    let pixels = [picture.width as usize, picture.values.len() / picture.width as usize];
    let [columns, rows] = pixels.map(|pixels| pixels.min(MOST_POINTS));
    let point = |column: usize, row: usize| {
        let [x, z] = [(column, columns, 0), (row, rows, 1)]
            .map(|(at, count, axis)| at.min(count - 1) * (pixels[axis] - 1) / (count - 1));
        let along = |at: usize, axis: usize| {
            (at as f32 / (pixels[axis] - 1) as f32 - 0.5) * size[axis] as f32
        };
        vec3(along(x, 0), picture.values[z * pixels[0] + x] * relief, along(z, 1))
    };
    let mut geometry = Geometry::default();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let across = point(column + 1, row) - point(column.saturating_sub(1), row);
        let down = point(column, row + 1) - point(column, row.saturating_sub(1));
        geometry.positions.push(point(column, row));
        geometry.normals.push(down.cross(across).normalize_or(Vec3::Y));
        if row > 0 && column > 0 {
            let (at, above) =
                ((row * columns + column) as u32, ((row - 1) * columns + column) as u32);
            geometry.indices.extend([above - 1, at - 1, at, above - 1, at, above]);
        }
    }
    let (instances, colors) =
        (vec![matrix * upright(up)], vec![polloi_crowd::GROUND_COLOR.extend(1.0)]);
    Ok(Batch { key: CONTENTS, style: Style::Lit, geometry: geometry.finish(), instances, colors })
}
