//! Fields, which move with their transforms or their curves.

use polloi_job::Result;
use polloi_shot::settings::Value;

use super::entries::Entries;
use super::moving::{Motion, put, sampled};
use super::way;

pub(super) fn settings(mut entries: Entries, frames: &[f64]) -> Result<Value> {
    let (node, kind) = (entries.node, entries.choice("kind")?);
    entries.copy(&["kind"])?;
    let pull = ["vortex", "curve"].contains(&kind).then_some("pull");
    let numbers = ["strength", "radius", "falloff"].into_iter().chain(pull);
    let mut tracks =
        numbers.map(|own| sampled(&entries, own, frames)).collect::<Result<Vec<_>>>()?;
    if kind == "curve" {
        let (points, motion) = way::curve(&entries, frames)?;
        tracks.push(points);
        tracks.extend(motion.tracks(entries.ruler));
    } else {
        let motion = Motion::of(&node.scene.world_matrices(&node.path, frames)?);
        let [at, rotate, _] = motion.tracks(entries.ruler);
        tracks.extend([at, rotate]);
    }
    put(&mut entries, &tracks, frames);
    Ok(entries.finish())
}
