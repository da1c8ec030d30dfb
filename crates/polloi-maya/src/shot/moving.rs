//! Spots, shapes and bounds, which move with their world matrices, and attributes that are keyed.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DMat4, DVec3, EulerRot};
use polloi_job::{Error, Result};

use super::entries::{DECIMALS, Entries, Ruler};
use super::samples::{self, Track};
use super::{Held, dynamics};
use crate::attribute::{Kind, camel_case};
use crate::node::Node;

pub(super) fn put(entries: &mut Entries, tracks: &[Track], frames: &[f64]) {
    for (setting, value) in samples::settings(tracks, frames, &entries.node.place()) {
        entries.put(&setting, value.data);
    }
}

fn positions(matrices: &[DMat4], ruler: Ruler) -> Track {
    let points = matrices.iter().map(|matrix| ruler.point(matrix.w_axis.truncate()));
    Track::vectors("at", ruler.decimals(), points)
}

/// A setting from the attribute of its name, on every frame.
pub(super) fn sampled(entries: &Entries, setting: &'static str, frames: &[f64]) -> Result<Track> {
    let (Node { scene, kind, path }, ruler) = (entries.node, entries.ruler);
    let attribute = kind.attribute(&camel_case(setting));
    let (values, width) =
        (scene.numbers(path, attribute, frames)?.into_iter(), attribute.parts.len().max(1));
    Ok(match attribute.kind {
        Kind::Length => {
            Track::new(setting, ruler.decimals(), width, values.map(|own| ruler.unrounded(own)))
        }
        Kind::Angle => Track::new(setting, DECIMALS, width, values.map(f64::to_degrees)),
        _ => Track::new(setting, DECIMALS + 2, width, values),
    })
}

pub(super) fn attribute(entries: &mut Entries, frames: &[f64]) -> Result<()> {
    let value = sampled(entries, "value", frames)?;
    put(entries, &[value], frames);
    Ok(())
}

/// A spot. Scaling its transform scales its radius.
pub(super) fn spot(entries: &mut Entries, frames: &[f64]) -> Result<()> {
    let (node, ruler) = (entries.node, entries.ruler);
    let matrices = node.scene.world_matrices(&node.path, frames)?;
    let radii = node.scene.numbers(&node.path, node.kind.attribute("radius"), frames)?;
    let radii = radii.iter().zip(&matrices).map(|(radius, matrix)| radius * spot_scale(matrix));
    let radii = Track::numbers("radius", ruler.decimals(), radii.map(|own| ruler.length(own)));
    entries.copy(&["remove"])?;
    let mut tracks = vec![positions(&matrices, ruler), radii];
    if entries.flag("remove")? && entries.flag("useRate")? {
        tracks.push(sampled(entries, "rate", frames)?);
    }
    put(entries, &tracks, frames);
    Ok(())
}

/// What a spot's world matrix multiplies its radius by.
pub(crate) fn spot_scale(matrix: &DMat4) -> f64 {
    matrix.x_axis.length()
}

pub(super) fn shape(
    entries: &mut Entries,
    frames: &[f64],
    held: &mut Held,
    warnings: &mut Vec<Error>,
) -> Result<()> {
    let tracks = match entries.choice("form")? {
        "hull" => {
            let matrices = dynamics::hull(entries, frames, held)?;
            unsheared(entries.node, &matrices, warnings).tracks(entries.ruler)
        }
        form => entries.copy(&[form]).and_then(|()| solid(entries, frames, warnings))?,
    };
    entries.copy(&["avoid"])?;
    dynamics::of_shape(entries)?;
    put(entries, &tracks, frames);
    Ok(())
}

pub(super) fn bound(
    entries: &mut Entries,
    frames: &[f64],
    warnings: &mut Vec<Error>,
) -> Result<()> {
    let mut tracks = vec![sampled(entries, "box", frames)?];
    tracks.extend(solid(entries, frames, warnings)?);
    put(entries, &tracks, frames);
    Ok(())
}

/// How a box, a sphere or a capsule moves.
fn solid(entries: &Entries, frames: &[f64], warnings: &mut Vec<Error>) -> Result<[Track; 3]> {
    let node = entries.node;
    let mut motion = unsheared(node, &node.scene.world_matrices(&node.path, frames)?, warnings);
    // It is its own mirror image.
    motion.scales.iter_mut().for_each(|scale| *scale = scale.abs());
    Ok(motion.tracks(entries.ruler))
}

fn unsheared(node: &Node, matrices: &[DMat4], warnings: &mut Vec<Error>) -> Motion {
    let motion = Motion::of(matrices);
    if motion.skew > 0.01 {
        let message =
            format!("this {} is sheared, and is simulated as if it were not", node.kind.word);
        warnings.push(node.place().error(message).help("scale its parents evenly"));
    }
    motion
}

/// World matrices, taken apart.
pub(super) struct Motion {
    matrices: Vec<DMat4>,
    turns: Vec<DVec3>,
    pub scales: Vec<DVec3>,
    /// The most shear that was left out, as a share of the scale.
    pub skew: f64,
}

impl Motion {
    pub fn of(matrices: &[DMat4]) -> Self {
        let (mut turns, mut scales, mut skew) = (Vec::<DVec3>::new(), Vec::new(), 0f64);
        for matrix in matrices {
            let axes = DMat3::from_mat4(*matrix);
            let rotation = rotation(axes);
            let own = rotation.transpose() * axes;
            let scale = DVec3::new(own.x_axis.x, own.y_axis.y, own.z_axis.z);
            let shear = DVec3::new(own.y_axis.x, own.z_axis.x, own.z_axis.y);
            skew = skew.max(shear.abs().max_element() / scale.abs().max_element());
            turns.push(nearest_angles(rotation, turns.last().copied().unwrap_or_default()));
            scales.push(scale);
        }
        Self { matrices: matrices.into(), turns, scales, skew }
    }

    pub fn tracks(self, ruler: Ruler) -> [Track; 3] {
        let turns = self.turns.into_iter().map(|turn| turn.map(f64::to_degrees));
        [
            positions(&self.matrices, ruler),
            Track::vectors("rotate", DECIMALS, turns),
            Track::vectors("scale", DECIMALS + 2, self.scales.into_iter()),
        ]
    }
}

/// The rotation of axes that may be scaled, to nothing even, or sheared.
pub(crate) fn rotation(axes: DMat3) -> DMat3 {
    let x = axes.x_axis.normalize_or(axes.y_axis.cross(axes.z_axis).normalize_or(DVec3::X));
    let y = axes.y_axis.reject_from_normalized(x);
    let y = y.normalize_or(axes.z_axis.cross(x).normalize_or(x.any_orthonormal_vector()));
    DMat3::from_cols(x, y, x.cross(y))
}

/// Of all the turns about X, then Y, then Z that make a rotation, those nearest to `last`.
fn nearest_angles(rotation: DMat3, last: DVec3) -> DVec3 {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    let [one, other] = [DVec3::new(x, y, z), DVec3::new(x + PI, PI - y, z + PI)]
        .map(|turn| turn + TAU * ((last - turn) / TAU).round());
    if one.distance(last) <= other.distance(last) { one } else { other }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spin_about_y_goes_on_past_a_quarter_and_a_whole_turn() {
        let mut last = DVec3::ZERO;
        for step in 0..200 {
            let angle = f64::from(step) * 0.07;
            last = nearest_angles(DMat3::from_rotation_y(angle), last);
            assert!(last.abs_diff_eq(DVec3::Y * angle, 1e-6), "{last} for {angle}");
        }
    }

    #[test]
    fn flattened_axes_keep_their_rotation() {
        let turn = DMat3::from_euler(EulerRot::ZYX, 0.3, 0.9, -0.4);
        for scale in
            [DVec3::new(0.0, 2.0, 3.0), DVec3::new(1.0, 0.0, 3.0), DVec3::new(1.0, 2.0, 0.0)]
        {
            assert!(rotation(turn * DMat3::from_diagonal(scale)).abs_diff_eq(turn, 1e-9));
        }
        assert!(rotation(DMat3::ZERO).is_finite());
    }
}
