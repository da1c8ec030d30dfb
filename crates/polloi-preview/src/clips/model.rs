//! A file's rest pose and takes, with nothing retargeted.

use std::path::Path;

use glam::{Affine3, Quat, Vec3};
use polloi_crowd::Pictures;
use polloi_job::{Job, Result};
use polloi_motion::model::{Model, Take};
use polloi_motion::rigging::{RigOverrides, Rigged};
use polloi_motion::{Body, Material, Wardrobe, srgb};

use super::{Mesh, Posed, Row, SheetOptions, Subject};

/// The sRGB colour of a bone, and of a mesh with no material.
const PLAIN: Vec3 = Vec3::new(0.72, 0.5, 0.3);

/// Draws a model's rest pose and every take to a `.png`. One with no mesh shows its bones.
pub fn write_model(
    model: &Model,
    options: &SheetOptions,
    path: &Path,
    job: &mut Job,
) -> Result<()> {
    let stated = Quat::from_rotation_arc(model.up.unwrap_or(Vec3::Y), Vec3::Y);
    // A bind pose may lie down in a file whose takes stand up, so the file's own word comes first.
    let agrees =
        |space: &Affine3| model.up.is_none_or(|up| space.transform_vector3(up).normalize().y > 0.9);
    let detected = Rigged::new(model, &RigOverrides::default()).ok().map(|own| own.0.space);
    let space = detected.filter(agrees).unwrap_or(Affine3::from_quat(stated));
    let (mut wardrobe, mut body) = (paints(model), meshes(model));
    let is_bare = body.triangles.is_empty();
    let bones = &if is_bare { bones(model) } else { Vec::new() };
    for first in (0..bones.len() as u32).map(|bone| 6 * bone) {
        for (side, next) in (0..4).map(|side| (first + 2 + side, first + 2 + (side + 1) % 4)) {
            body.triangles.extend([[first, next, side], [first + 1, side, next]]);
        }
    }
    body.materials.resize(body.triangles.len(), (wardrobe.materials.len()) as u16);
    wardrobe.materials.push(Material::plain("", PLAIN));

    let points = move |world: Vec<Affine3>| -> Vec<Vec3> {
        let world = Vec::from_iter(world.into_iter().map(|place| space * place));
        match is_bare {
            true => bones
                .iter()
                .flat_map(|ends| bone(ends.map(|node| world[node].translation)))
                .collect(),
            false => model.meshes.iter().flat_map(|mesh| mesh.posed(&world)).collect(),
        }
    };
    let row = |name, figures, pose| Row {
        name,
        words: Vec::new(),
        figures,
        entry: None,
        blow: None,
        pose,
    };
    let posed = |points| Posed { points, ..Posed::default() };
    let rest = points(model.at_rest());
    let turning = |part: f32| {
        let turn = Quat::from_rotation_y(0.875 * std::f32::consts::TAU * part);
        posed(rest.iter().map(|&point| turn * point).collect())
    };
    let mut rows = vec![row("rest pose", "from all round".into(), Box::new(turning))];
    for take @ Take { name, frame_time, .. } in &model.takes {
        let count = model.frame_count(take);
        let last = count.saturating_sub(1) as f32;
        let pose = move |part: f32| posed(points(model.at(take, (part * last).round() as usize)));
        let figures = format!("{:.2} s  frames 0-{last}", f64::from(last) * frame_time);
        rows.push(row(name, figures, Box::new(pose)));
    }
    let colors = Pictures::new(&wardrobe).colors(&body);
    let mesh = Mesh { triangles: body.triangles, colors };
    Subject { mesh, rest: rest.clone(), is_grounded: false, rows }.write(options, path, job)
}

/// A wardrobe that has only the model's materials, in their order.
fn paints(model: &Model) -> Wardrobe {
    let mut wardrobe = Wardrobe::default();
    for paint in model.paints.iter().take(u16::MAX.into()) {
        let texture = paint.texture.as_ref().map(|own| (wardrobe.add_texture(own), 1.0));
        let plain = Material::plain(&paint.name, srgb(paint.color));
        wardrobe.materials.push(Material { textures: Vec::from_iter(texture), ..plain });
    }
    wardrobe
}

/// The triangles, UVs and materials of every mesh. One with no paint has the index after the last.
fn meshes(model: &Model) -> Body {
    let (mut body, unpainted) = (Body::default(), model.paints.len().min(u16::MAX.into()) as u32);
    for mesh in &model.meshes {
        let first = body.uvs.len();
        body.triangles.extend(mesh.triangles.iter().map(|own| own.map(|at| at + first as u32)));
        body.uvs.extend(&mesh.uvs);
        body.uvs.resize(first + mesh.points.len(), glam::Vec2::ZERO);
        body.materials.extend(mesh.paints.iter().map(|&paint| paint.min(unpainted) as u16));
        body.materials.resize(body.triangles.len(), unpainted as u16);
    }
    body
}

/// The nodes at the two ends of each bone. A root that only carries the body about is not one.
fn bones(model: &Model) -> Vec<[usize; 2]> {
    let is_jointed = model.nodes.iter().any(|node| node.is_joint);
    let links =
        model.nodes.iter().enumerate().filter_map(|(index, node)| Some([node.parent?, index]));
    let links =
        Vec::from_iter(links.filter(|&[parent, _]| model.nodes[parent].is_joint || !is_jointed));
    let is_carrier = |parent: usize| {
        links.len() > 8
            && links.iter().all(|link| link[1] != parent)
            && links.iter().filter(|link| link[0] == parent).count() == 1
    };
    links.iter().copied().filter(|link| !is_carrier(link[0])).collect()
}

/// An octahedron: its two ends, and then its waist.
fn bone([from, to]: [Vec3; 2]) -> [Vec3; 6] {
    let (across, deep) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
    let [a, b, c, d] = [across, deep, -across, -deep]
        .map(|out| from.lerp(to, 0.25) + out * 0.14 * from.distance(to));
    [from, to, a, b, c, d]
}
