//! Roads and paths, which move and bend with their curves.

use glam::{DMat4, DVec3};
use polloi_job::{Place, Result};
use polloi_shot::settings::Data;

use super::entries::{Entries, Ruler, numbers};
use super::geometry::own_polyline;
use super::labels::listed;
use super::moving::{Motion, put, sampled};
use super::samples::Track;
use crate::node::Node;

pub(super) fn settings(entries: &mut Entries, frames: &[f64]) -> Result<()> {
    let (node, ruler) = (entries.node, entries.ruler);
    let (widths, place) = (widths_of(node)?, node.place_of("widths"));
    if !widths.is_empty() {
        let each = widths.iter().map(|&width| numbers(&[width], &place));
        entries.put_from("widths", "widths", Data::List(each.collect()));
    }
    let (points, motion) = curve(entries, frames)?;
    let mut tracks = vec![points];
    for setting in ["width", "flow_edge", "flow_orientation"] {
        tracks.push(sampled(entries, setting, frames)?);
    }
    tracks.extend(motion.tracks(ruler));
    put(entries, &tracks, frames);
    Ok(())
}

/// The points of a node's curve, and how that moves.
pub(super) fn curve(entries: &Entries, frames: &[f64]) -> Result<(Track, Motion)> {
    let (node, curve) = (entries.node, curve_of(entries.node)?);
    let matrices = node.scene.world_matrices(&curve, frames)?;
    let line = |&frame| own_polyline(node.scene, &curve, Some(frame));
    let mut lines = frames.iter().map(line).collect::<Result<Vec<_>>>()?;
    if lines.iter().any(|line| line.len() != lines[0].len()) {
        let error = Place::named(&curve).error("this curve gains or loses points during the shot");
        return Err(error.help("rebuild it with a fixed number of spans"));
    }
    let mut motion = Motion::of(&matrices);
    // A shot's settings have no shear, so that goes into the points.
    if motion.skew > 1e-6 {
        for (line, matrix) in lines.iter_mut().zip(&matrices) {
            line.iter_mut().for_each(|point| *point = matrix.transform_point3(*point));
        }
        motion = Motion::of(&vec![DMat4::IDENTITY; frames.len()]);
    }
    Ok((points(&lines, &motion, entries.ruler), motion))
}

/// A curve's points, with digits enough for however much it is scaled up.
fn points(lines: &[Vec<DVec3>], motion: &Motion, ruler: Ruler) -> Track {
    let largest = motion.scales.iter().fold(1.0, |most, scale| scale.abs().max_element().max(most));
    let decimals = ruler.decimals() + (libm::log10(largest) - 1e-6).ceil().min(6.0) as i32;
    let lengths = lines.iter().flatten().flat_map(DVec3::to_array).map(|own| ruler.unrounded(own));
    Track::new("curve", decimals, 3 * lines[0].len(), lengths)
}

pub(crate) fn curve_of(node: &Node) -> Result<String> {
    node.source("curve")?.ok_or_else(|| {
        let message =
            format!("this {}'s curve has been deleted, or is not connected", node.kind.word);
        node.place_of("curve")
            .error(message)
            .help("select one with it and click Connect, or delete it")
    })
}

/// What multiplies a path's width along it. A road has nothing.
pub(crate) fn widths_of(node: &Node) -> Result<Vec<f64>> {
    let text = if node.kind.has("widths") { node.text("widths")? } else { String::new() };
    let width = |word: &str| {
        word.parse().ok().filter(|width: &f64| width.is_finite()).ok_or_else(|| {
            let error = node.place_of("widths").error(format!("`{word}` is not a number"));
            error.help("write them as `1, 0.5, 2`")
        })
    };
    listed(&text).flat_map(str::split_whitespace).map(width).collect()
}
