//! The facts of a BVH, FBX or glTF file.

use std::path::Path;

use glam::{Affine3, Vec3};
use polloi_job::{Job, Place, Result};
use polloi_motion::capture::Capture;
use polloi_motion::model::{Mesh, Model, Take};
use serde_json::{Value, json};

use super::facts::{axis_name, clip, extend, rounded, tidy};

/// A file of one take and no mesh is a capture. Any other is at rest unless a take or a frame is
/// asked for.
pub(super) fn facts(
    path: &Path,
    take: Option<&str>,
    frame: Option<i32>,
    job: &mut Job,
) -> Result<Value> {
    let (model, file) = (polloi_io::model::read(path, job)?, Place::file(path));
    let is_capture = model.meshes.is_empty() && model.takes.len() == 1;
    let take = match take {
        Some(name) => Some(polloi_io::model::find_take(&model, name).map_err(|own| own.at(&file))?),
        None => model.takes.first().filter(|_| is_capture || frame.is_some()),
    };
    let index =
        frame_index(frame.unwrap_or(0), take.map_or(1, |take| model.frame_count(take)), &file)?;
    let world = take.map_or_else(|| model.at_rest(), |take| model.at(take, index));

    let describe = |take: &Take| json!({"name": take.name, "frame_count": model.frame_count(take), "fps": fps(take)});
    let materials = model.paints.iter().map(|paint| {
        let texture = paint.texture.as_ref().map(|texture| &texture.name);
        json!({"name": paint.name, "color": paint.color.to_array().map(rounded), "texture": texture})
    });
    let mut facts = json!({
        "kind": if is_capture { "capture" } else { "model" },
        "units": model.metres.map(|metres| tidy(metres as f32)),
        "up": model.up.map(axis_name),
        "takes": model.takes.iter().map(describe).collect::<Vec<_>>(),
        "meshes": model.meshes.iter().map(|own| mesh(own, &model, &world)).collect::<Vec<_>>(),
        "materials": materials.collect::<Vec<_>>(),
    });
    if let Some(take) = take {
        let posed = json!({
            "take": take.name,
            "frame_count": model.frame_count(take),
            "fps": fps(take),
            "clip": clip(&Capture::of(&model, take)),
            "frame": index,
        });
        facts = extend(facts, posed);
    }
    Ok(extend(facts, json!({"joints": joints(&model, &world)})))
}

fn fps(take: &Take) -> f64 {
    rounded(take.frame_time.recip() as f32)
}

/// A frame of a take that has `count` of them.
fn frame_index(frame: i32, count: usize, file: &Place) -> Result<usize> {
    usize::try_from(frame).ok().filter(|&index| index < count).ok_or_else(|| {
        let frames = if count == 1 { "1 frame".into() } else { format!("{count} frames") };
        file.error(format!("there is no frame {frame}"))
            .help(format!("it has {frames}, counted from 0"))
    })
}

fn mesh(mesh: &Mesh, model: &Model, world: &[Affine3]) -> Value {
    let points = mesh.posed(world);
    let bound = |pick: fn(Vec3, Vec3) -> Vec3| {
        points.iter().copied().reduce(pick).map(|own| own.to_array().map(rounded))
    };
    let mut paints = mesh.paints.clone();
    paints.sort_unstable();
    paints.dedup();
    json!({
        "name": mesh.name,
        "points": points.len(),
        "triangles": mesh.triangles.len(),
        "skin_joints": mesh.binds.len(),
        "unweighted": mesh.influences.iter().filter(|own| own[0].1 == 0.0).count(),
        "uvs": !mesh.uvs.is_empty(),
        "materials": paints.iter().map(|&at| &model.paints[at as usize].name).collect::<Vec<_>>(),
        "bounds": [bound(Vec3::min), bound(Vec3::max)],
    })
}

/// Each joint, under the nearest joint above it. A file of animation alone may call nothing a
/// joint, and then every node is one.
fn joints(model: &Model, world: &[Affine3]) -> Vec<Value> {
    let takes_all = model.meshes.is_empty() && !model.nodes.iter().any(|node| node.is_joint);
    let (mut nearest, mut joints) = (Vec::<Option<&str>>::new(), Vec::new());
    for (node, world) in std::iter::zip(&model.nodes, world) {
        let (parent, is_joint) =
            (node.parent.and_then(|at| nearest[at]), node.is_joint || takes_all);
        nearest.push(if is_joint { Some(&node.name) } else { parent });
        if is_joint {
            let position = world.translation.to_array().map(tidy);
            joints.push(json!({"name": node.name, "parent": parent, "position": position}));
        }
    }
    joints
}
