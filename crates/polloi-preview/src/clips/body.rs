//! A character's rag-doll, as a row of a contact sheet.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use polloi_motion::{Body, Library, Placed, Solid};

use super::{Mesh, POSES, Posed, Row};

/// Corners round a capsule, and rings in each of its caps.
const ROUND: u32 = 12;
const RINGS: u32 = 4;
/// In linear RGB. A part and its parent differ.
const COLORS: [Vec3; 2] = [Vec3::new(0.85, 0.3, 0.08), Vec3::new(0.1, 0.35, 0.75)];

/// A solid's points and triangles.
fn surface(solid: Solid) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let quad = |[a, b, c, d]: [u32; 4]| [[a, b, c], [a, c, d]];
    match solid {
        Solid::Box { centre, rotation, half } => {
            // Each face has corners of its own, so that it is shaded flat.
            let corner = |at: usize| {
                let (mut own, axis, side) = (Vec3::ZERO, at / 8, [1.0, -1.0][at / 4 % 2]);
                own[axis] = side;
                own[(axis + 1) % 3] = [-side, side, side, -side][at % 4];
                own[(axis + 2) % 3] = [-1.0, -1.0, 1.0, 1.0][at % 4];
                centre + rotation * (own * half)
            };
            let faces = (0..6).flat_map(|face| quad([0, 1, 2, 3].map(|at| 4 * face + at)));
            ((0..24).map(corner).collect(), faces.collect())
        }
        Solid::Capsule { ends, radius } => {
            let turn = Quat::from_rotation_arc(Vec3::Y, (ends[0] - ends[1]).normalize_or(Vec3::Y));
            let point = |at: u32| {
                let (ring, end) = (at / ROUND, at / ROUND / (RINGS + 1));
                let down = Quat::from_rotation_x(0.5 * PI * (ring - end) as f32 / RINGS as f32);
                let round = Quat::from_rotation_y(TAU * at as f32 / ROUND as f32);
                ends[end as usize] + turn * round * down * Vec3::Y * radius
            };
            let faces = (0..(2 * RINGS + 1) * ROUND).flat_map(|at| {
                let next = at - at % ROUND + (at + 1) % ROUND;
                quad([at, at + ROUND, next + ROUND, next])
            });
            ((0..2 * (RINGS + 1) * ROUND).map(point).collect(), faces.collect())
        }
    }
}

/// The skin and the parts by turns: at rest from ahead and from the side, and then in a stride.
pub(super) fn row<'a>(library: &'a Library, skin: &'a Body, rest: &'a [Vec3]) -> Row<'a> {
    let (character, physique) = (library.character(), library.physique());
    let (mut mesh, mut points) = (Mesh::default(), Vec::new());
    for part in &physique.parts {
        let depth = std::iter::successors(part.parent, |&at| physique.parts[at].parent).count();
        let ((own, triangles), first) = (surface(part.solid), points.len() as u32);
        mesh.triangles.extend(triangles.iter().map(|corners| corners.map(|at| first + at)));
        mesh.colors.resize(mesh.triangles.len(), COLORS[depth % 2]);
        points.extend(own.into_iter().map(|point| (part.joint, point)));
    }
    let mesh = std::sync::Arc::new(mesh);
    let stride = character.listings().filter(|clip| ["walk", "run"].contains(&clip.action)).last();
    let stride = stride.map(|clip| clip.id);
    let pose = move |part: f32| {
        let tile = (part * (POSES - 1) as f32).round() as usize;
        let still = rest.iter().map(|&position| Placed { position, rotation: Quat::IDENTITY });
        let (mut places, mut posed) = (Vec::from_iter(still), Posed::default());
        let moving = stride.filter(|_| tile >= 4);
        if let Some(pose) = moving.and_then(|clip| library.clip_pose(clip, 0.2 * (tile / 2) as f32))
        {
            character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        }
        if tile.is_multiple_of(2) {
            skin.skin(rest, &places, &mut posed.points);
        } else {
            posed.points.extend(points.iter().map(|&(joint, point)| places[joint].point(point)));
            posed.mesh = Some(mesh.clone());
        }
        let turn = Quat::from_rotation_y(
            [-super::strip::YAW, 0.5 * PI - super::strip::YAW, 0.0, 0.0][tile / 2],
        );
        posed.points.iter_mut().for_each(|point| *point = turn * *point);
        posed
    };
    Row {
        name: "body",
        words: vec!["ragdoll"],
        figures: format!("{} parts  {:.1} kg", physique.parts.len(), physique.mass()),
        entry: None,
        blow: None,
        pose: Box::new(pose),
    }
}
