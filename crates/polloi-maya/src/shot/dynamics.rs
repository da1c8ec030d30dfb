//! How agent types fall, hulls and free shapes, and forces.

use glam::DMat4;
use polloi_job::{Place, Result};
use polloi_shot::settings::{Data, Value};

use super::Held;
use super::entries::{Entries, rounded};
use super::moving::{Motion, put, sampled};

/// Adds what an agent type has of these settings.
pub(super) fn of_type(entries: &mut Entries) -> Result<()> {
    if entries.flag("ragdoll")? {
        entries.copy(&["ragdoll", "lie_time"])?;
    }
    if entries.flag("ragdollWhenBeaten")? {
        entries.copy(&["ragdoll_when_beaten"])?;
    }
    if entries.numbers("muscles")? != entries.node.kind.attribute("muscles").default {
        entries.copy(&["muscles"])?;
    }
    Ok(())
}

/// Adds the settings of a shape that is free.
pub(super) fn of_shape(entries: &mut Entries) -> Result<()> {
    if !entries.flag("free")? {
        return Ok(());
    }
    entries.copy(&["free", "mass", "bounce", "friction"])?;
    for (switch, setting) in [("useRelease", "release"), ("useVelocity", "velocity")] {
        if entries.flag(switch)? {
            entries.copy(&[setting])?;
        }
    }
    Ok(())
}

/// Holds a hull's mesh in its own space, and gives the mesh's world matrices.
pub(super) fn hull(entries: &mut Entries, frames: &[f64], held: &mut Held) -> Result<Vec<DMat4>> {
    let (node, ruler) = (entries.node, entries.ruler);
    let Some(path) = node.source("mesh")? else {
        let error = node.place().error("this hull's mesh has been deleted, or is not connected");
        return Err(error.help("select a mesh with it and click Connect, or change its `form`"));
    };
    let mut mesh = node.scene.mesh(&path, ruler.frame)?;
    if !mesh.points.iter().all(|point| point.is_finite()) {
        return Err(Place::named(&path).error("a point of this mesh is not a number"));
    }
    // Finer than other lengths, since a mesh is often modelled small and scaled up.
    let written = |own| rounded(ruler.unrounded(own), ruler.decimals() + 2);
    mesh.points.iter_mut().for_each(|point| *point = point.map(written));
    mesh.paint.clear();
    held.meshes.insert(node.path.clone(), mesh);
    entries.put_from("mesh", "hull", Data::Text(node.path.clone()));
    node.scene.world_matrices(&path, frames)
}

pub(super) fn force(mut entries: Entries, frames: &[f64]) -> Result<Value> {
    entries.copy(&["kind"])?;
    if entries.flag("useStart")? {
        entries.copy(&["start", "duration"])?;
    }
    let numbers = ["strength", "radius", "falloff"].map(|own| sampled(&entries, own, frames));
    let mut tracks = numbers.into_iter().collect::<Result<Vec<_>>>()?;
    let motion = Motion::of(&entries.node.scene.world_matrices(&entries.node.path, frames)?);
    let [at, rotate, _] = motion.tracks(entries.ruler);
    tracks.extend([at, rotate]);
    put(&mut entries, &tracks, frames);
    Ok(entries.finish())
}
