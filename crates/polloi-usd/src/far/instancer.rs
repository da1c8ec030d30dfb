//! The text of a point instancer: its prototypes, and its instances over time.

use std::ops::RangeInclusive;

use glam::Vec3;
use polloi_job::{Job, Output, Result};
use rayon::prelude::*;

use super::Shared;
use super::record::{self, Extent, Row};
use crate::Export;
use crate::character::{bare, surface};
use crate::layer::{Layer, emit};
use crate::materials::Materials;
use crate::plan::{Records, Roster};

/// The most samples of a row, summed over the instances, that are in memory at once.
const SLAB: usize = 1 << 18;
/// The most points, summed over the prototypes, that are in memory at once.
const POINTS: usize = 1 << 17;

const EXTENT: &str = "float3[] extent";
const POSITIONS: &str = "point3f[] positions";
const ORIENTATIONS: &str = "quath[] orientations";
const INDICES: &str = "int[] protoIndices";
const HIDDEN: &str = "int64[] invisibleIds";

/// The class that an instancer's prototypes refer to. Its skeleton only shows where the joints are.
pub fn class(
    layer: &mut Layer,
    export: &Export,
    materials: &Materials,
    index: usize,
    own: &Shared,
) {
    let (outfit, bare) = (&own.troop.outfit, bare(own.troop.outfit.character));
    emit!(layer, "\tdef Xform \"far{index}\"\n\t{{");
    emit!(layer, "\t\tdef SkelRoot \"rig\" (references = </characters/{bare}>)\n\t\t{{");
    if export.bake.bodies {
        emit!(layer, "\t\t\tuniform token purpose = \"guide\"");
    }
    emit!(layer, "\t\t}}");
    if materials.worn.outfits.contains_key(outfit) {
        let body = outfit.body(export.shot);
        emit!(layer, "\t\tdef Mesh \"body\"\n\t\t{{");
        surface(layer, &body);
        materials.mesh(layer, outfit, &body, &own.troop.textures);
        emit!(layer, "\t\t}}");
    }
    emit!(layer, "\t}}");
}

/// Writes an instancer as far as its last prototype, and notes how far those reach.
pub fn open(
    output: &mut Output,
    export: &Export,
    materials: &Materials,
    (index, shared): (usize, &mut Shared),
    job: &Job,
) -> Result<()> {
    let (mut layer, agents) = (Layer::new(export.shot), &shared.roster.agents);
    emit!(layer, "\tdef PointInstancer \"far{index}\"\n\t{{");
    layer.array("\t\tint64[] ids", agents, |layer, &agent| layer.whole(agent), "");
    let sizes = Vec::from_iter(agents.iter().map(|&agent| export.shot.size(agent)));
    if sizes.iter().any(|&size| size != 1.0) {
        let scale = |layer: &mut Layer, &size: &f32| layer.terse(&[size.into(); 3], 5);
        layer.array("\t\tfloat3[] scales", &sizes, scale, "");
    }
    if export.bake.bodies {
        materials.instances(&mut layer, agents, &shared.troop.outfit, &shared.troop.textures);
    }
    let target = |layer: &mut Layer, pose: usize| layer.text += &format!("<pose{pose}>");
    layer.array("\t\trel prototypes", 0..shared.shown.len(), target, "");
    output.append(layer.text)?;

    let outfit = &shared.troop.outfit;
    let skeleton = &export.shot.characters[outfit.character].skeleton;
    let body = materials.worn.outfits.contains_key(outfit).then(|| outfit.body(export.shot));
    let (rest, decimals) = (skeleton.rest_positions(), shared.troop.decimals[1]);
    let prototype = |number: usize| {
        let (mut layer, mut places, mut points) = (Layer::new(export.shot), Vec::new(), Vec::new());
        let rounded = &shared.troop.poses[usize::from(shared.shown[number])];
        let pose = &rounded.pose;
        skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        emit!(layer, "\t\tdef \"pose{number}\" (references = </characters/far{index}>)\n\t\t{{");
        emit!(layer, "\t\t\tover \"rig\"\n\t\t\t{{\n\t\t\t\tover \"animation\"\n\t\t\t\t{{");
        layer.text.push_str("\t\t\t\t\tfloat3[] translations = ");
        rounded.write_translations(&mut layer, skeleton);
        layer.text.push_str("\n\t\t\t\t\tquatf[] rotations = ");
        rounded.write_rotations(&mut layer);
        emit!(layer, "\n\t\t\t\t}}\n\t\t\t}}");
        if let Some(body) = &body {
            body.skin(&rest, &places, &mut points);
            let point = |layer: &mut Layer, point: Vec3| layer.terse_point(point, decimals);
            emit!(layer, "\t\t\tover \"body\"\n\t\t\t{{");
            // Rounding keeps order, so the rounded box holds the rounded points.
            layer.array("\t\t\t\tfloat3[] extent", bounds(points.iter().copied()), point, "");
            layer.array("\t\t\t\tpoint3f[] points", points.iter().copied(), point, "");
            emit!(layer, "\t\t\t}}");
        }
        emit!(layer, "\t\t}}");
        let all = places.iter().map(|place| place.position).chain(points);
        (layer.text, all.map(Vec3::length).fold(0.0, f32::max))
    };
    let batch = POINTS.div_ceil(rest.len() + body.as_ref().map_or(0, |own| own.vertices.len()));
    let mut radius = 0.0_f32;
    for first in (0..shared.shown.len()).step_by(batch) {
        let numbers = first..(first + batch).min(shared.shown.len());
        for (text, own) in job.run(|| numbers.into_par_iter().map(prototype).collect::<Vec<_>>()) {
            output.append(text)?;
            radius = radius.max(own);
        }
    }
    let digit =
        |decimals| (export.shot.space.units.metres() / crate::layer::power(decimals)) as f32;
    let size = sizes.into_iter().fold(0.0, f32::max);
    shared.roster.radius = 1.01 * (radius + digit(decimals)) * size + digit(shared.roster.decimals);
    Ok(())
}

/// What it has in the clips' manifest.
pub fn declare(layer: &mut Layer, index: usize, roster: &Roster) {
    emit!(layer, "\tover \"far{index}\"\n\t{{");
    for attribute in
        [EXTENT, POSITIONS, ORIENTATIONS, INDICES].iter().chain(roster.hides.then_some(&HIDDEN))
    {
        emit!(layer, "\t\t{attribute}");
    }
    emit!(layer, "\t}}");
}

/// Writes the time samples that span these frames.
pub fn animate(
    output: &mut Output,
    export: &Export,
    (records, roster): (&Records, &Roster),
    frames: &RangeInclusive<i32>,
) -> Result<()> {
    let extent = Extent::new(export);
    // `write` is given each instance's bytes on one sample, and may leave the sample out.
    let mut attribute = |name, row: Row, write: &mut dyn FnMut(&mut Layer, &[&[u8]]) -> bool| {
        let (samples, slab) = (extent.samples(row, frames), SLAB.div_ceil(roster.agents.len()));
        output.append(format!("\t\t{name}.timeSamples = {{\n"))?;
        for first in samples.clone().step_by(slab) {
            let count = slab.min((samples.end() - first + 1) as usize);
            let mut bytes = vec![0; roster.records.len() * count * row.width()];
            for (&record, own) in roster.records.iter().zip(bytes.chunks_mut(count * row.width())) {
                records.read(extent.offset(record, row, first), own)?;
            }
            for at in 0..count {
                let mut layer = Layer::new(export.shot);
                layer.text.push_str("\t\t\t");
                layer.number(extent.time(row, first + at as i32), 6);
                layer.text.push(':');
                let all = Vec::from_iter(bytes.chunks(row.width()).skip(at).step_by(count));
                if write(&mut layer, &all) {
                    output.append(layer.text + ",\n")?;
                }
            }
        }
        output.append("\t\t}\n")
    };
    let point = |layer: &mut Layer, point: Vec3| layer.terse_point(point, roster.decimals);
    attribute(EXTENT, Row::Positions, &mut |layer, all| {
        let [least, most] = bounds(all.iter().map(|own| record::position(own)));
        layer.list([least - roster.radius, most + roster.radius], point);
        true
    })?;
    attribute(POSITIONS, Row::Positions, &mut |layer, all| {
        layer.list(all.iter().map(|own| record::position(own)), point);
        true
    })?;
    attribute(ORIENTATIONS, Row::Orientations, &mut |layer, all| {
        layer.list(all, |layer, own| layer.terse(&record::orientation(own), 3));
        true
    })?;
    attribute(INDICES, Row::Prototypes, &mut |layer, all| {
        layer.list(all, |layer, own| layer.whole(record::prototype(own).into()));
        true
    })?;
    if roster.hides {
        let mut before = None;
        attribute(HIDDEN, Row::Presence, &mut |layer, all| {
            let absent = roster.agents.iter().zip(all).filter(|own| own.1[0] == 0);
            let absent = Vec::from_iter(absent.map(|own| *own.0));
            layer.list(&absent, |layer, &agent| layer.whole(agent));
            before.replace(absent) != before
        })?;
    }
    Ok(())
}

fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[least, most], own| [least.min(own), most.max(own)])
}
