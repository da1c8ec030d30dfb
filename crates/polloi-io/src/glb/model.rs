//! A rig, its meshes and its takes as a GLB.

use std::path::Path;

use glam::{Affine3, Quat, Vec3};
use polloi_job::Result;
use polloi_motion::model::{Mesh, Model, Texture, Transform};
use serde_json::{Value, json};

use super::document::{Document, adopt, joint, node};
use super::meshes::{self, Geometry, Shared};

/// Writes a model, which [`crate::model::read`] gives back in metres with Y up.
///
/// Pictures other than PNG and JPEG are left out. A point with no weights keeps none, which glTF
/// forbids, so that whatever reads the file can still report it.
pub fn write_model(model: &Model, path: &Path) -> Result<()> {
    let (mut document, mut shared) = (Document::default(), Shared::default());
    let metres = model.metres.unwrap_or(1.0) as f32;
    let upright = Quat::from_rotation_arc(model.up.unwrap_or(Vec3::Y), Vec3::Y);
    let converted = |index: usize, local: &Transform| {
        let turn = if model.nodes[index].parent.is_none() { upright } else { Quat::IDENTITY };
        let (translation, rotation) = (turn * local.translation * metres, turn * local.rotation);
        Transform { translation, rotation, scale: local.scale }
    };
    let rests: Vec<_> =
        model.nodes.iter().enumerate().map(|(at, own)| converted(at, &own.rest)).collect();

    let (mut nodes, mut roots, mut root_of) = (Vec::<Value>::new(), Vec::new(), Vec::new());
    for (index, (own, rest)) in std::iter::zip(&model.nodes, &rests).enumerate() {
        nodes.push(if own.is_joint { joint(&own.name, rest) } else { node(&own.name, rest) });
        match own.parent {
            Some(parent) => adopt(&mut nodes[parent], index),
            None => roots.push(index),
        }
        root_of.push(own.parent.map_or(index, |parent| root_of[parent]));
    }

    let mut pictures: Vec<(&Texture, Option<usize>)> = Vec::new();
    let mut textures = Vec::new();
    for paint in &model.paints {
        let texture = paint.texture.as_ref().and_then(|texture| {
            pictures.iter().find(|known| known.0 == texture).map(|known| known.1).unwrap_or_else(
                || {
                    pictures.push((texture, meshes::texture(&mut document, texture)));
                    pictures[pictures.len() - 1].1
                },
            )
        });
        shared.material(&mut document, &paint.name, paint.color, texture);
        textures.push(texture);
    }
    for mesh in model.meshes.iter().filter(|mesh| !mesh.triangles.is_empty()) {
        let mut holder = mesh.node;
        if nodes[holder].get("mesh").is_some() {
            holder = nodes.len();
            adopt(&mut nodes[mesh.node], holder);
            nodes.push(json!({"name": mesh.name}));
        }
        let points = mesh.points.iter().map(|point| point * metres).collect();
        let geometry = Geometry::write(&mut document, &Mesh { points, ..mesh.clone() }, &[]);
        let paint = |at: usize| (&model.paints[at].name[..], model.paints[at].color, textures[at]);
        nodes[holder]["mesh"] = shared.mesh(&mut document, &geometry, paint).into();
        if !mesh.influences.is_empty() {
            let binds = mesh
                .binds
                .iter()
                .map(|own| Affine3 { translation: own.1.translation * metres, ..own.1 });
            let binds = meshes::inverse_binds(&mut document, binds);
            let joints: Vec<usize> = mesh.binds.iter().map(|own| own.0).collect();
            let skin = json!({"joints": joints, "inverseBindMatrices": binds});
            nodes[holder]["skin"] = document.push("skins", &skin).into();
        }
    }
    // The joints of a skin must have a root in common.
    let is_split =
        |mesh: &Mesh| mesh.binds.iter().any(|own| root_of[own.0] != root_of[mesh.binds[0].0]);
    if model.meshes.iter().any(is_split) {
        let children = std::mem::replace(&mut roots, vec![nodes.len()]);
        nodes.push(json!({"name": "scene", "children": children}));
    }
    for node in &nodes {
        document.push("nodes", node);
    }

    for take in model.takes.iter().filter(|take| model.frame_count(take) > 0) {
        let frames = model.frame_count(take);
        let times = document.times((0..frames).map(|frame| frame as f64 * take.frame_time));
        for (index, rest) in rests.iter().enumerate() {
            let locals = take.locals.iter().skip(index).step_by(rests.len());
            let locals: Vec<_> = locals.map(|local| converted(index, local)).collect();
            document.animate(index, rest, times, &locals);
        }
        // A take in which nothing moves still has a length.
        if !document.has_keys() {
            document.key(
                0,
                "translation",
                times,
                &vec![rests[0].translation.to_array(); frames],
                "LINEAR",
            );
        }
        document.close_animation(&take.name);
    }
    document.save(&json!({"nodes": roots}), path)
}
