//! The layer that holds the prims: characters, materials, the set and the agents.

use std::collections::BTreeSet;
use std::path::Path;

use glam::Vec3;
use polloi_crowd::{Take, Worn};
use polloi_io::writing::shape_names;
use polloi_job::{Job, Output, Result};

use crate::far::{self, instancer};
use crate::layer::{Layer, emit};
use crate::materials::Materials;
use crate::plan::{Plan, Records};
use crate::primvars::Variables;
use crate::survey::survey;
use crate::{Export, character, near, set};

/// Writes a stage as one file, and returns how many agents it has.
pub fn write_whole(export: &Export, path: &Path, job: &mut Job) -> Result<usize> {
    Ok(write(export, path, None, &mut Output::create(path)?, job)?.agent_count())
}

/// Plans the stage and writes its prims, with the instances' records going to `records`.
///
/// With the metadata of some `clips`, the animation and the cameras are left to other layers.
pub fn write(
    export: &Export,
    path: &Path,
    clips: Option<&str>,
    records: &mut Output,
    job: &mut Job,
) -> Result<Plan> {
    let (shot, mut output) = (export.shot, Output::create(path)?);
    let members = survey(export, job)?;
    let mut shared = far::share(export, &members, records, job)?;
    let records = Records::of(records, path)?;
    let far = BTreeSet::from_iter(shared.iter().flat_map(|own| own.roster.agents.iter().copied()));
    let near = Vec::from_iter(members.iter().filter(|member| !far.contains(&member.number)));
    let mut worn = Worn::default();
    if export.bake.bodies {
        near.iter().for_each(|own| worn.add(shot, own.outfit.clone(), &shot.look(own.number)));
        for own in &shared {
            let looks = own.roster.agents.iter().map(|&agent| shot.look(agent));
            looks.for_each(|look| worn.add(shot, own.troop.outfit.clone(), &look));
        }
    }
    let variables = Variables::of(export, job)?;
    if !shared.is_empty() {
        variables.note(export, job);
    }
    let (materials, mut layer) = (Materials::new(export, &worn, variables), Layer::new(shot));

    set::header(&mut layer, export);
    emit!(layer, "class \"characters\"\n{{");
    (0..shot.characters.len()).for_each(|index| character::skeleton(&mut layer, export, index));
    let outfits = BTreeSet::from_iter(near.iter().map(|member| &member.outfit));
    for outfit in outfits.into_iter().filter(|outfit| worn.outfits.contains_key(outfit)) {
        character::skin(&mut layer, shot, &materials, outfit);
        output.append(std::mem::take(&mut layer.text))?;
    }
    for (index, own) in shared.iter().enumerate() {
        instancer::class(&mut layer, export, &materials, index, own);
    }
    emit!(layer, "}}\n");
    set::open_top(&mut layer, shot, clips.unwrap_or_default());
    if clips.is_none() {
        set::cameras(&mut layer, export);
    }
    if export.bake.bodies {
        materials.write(&mut layer, path)?;
    }
    let scenery = scenery(&mut layer, export)?;
    output.append(layer.text)?;

    let (mut radius, count) = (0.0_f32, shared.len());
    for (index, own) in shared.iter_mut().enumerate() {
        job.progress("writing shared poses", index, count)?;
        instancer::open(&mut output, export, &materials, (index, own), job)?;
        materials.primvars.animate(&mut output, &own.roster.agents)?;
        if clips.is_none() {
            let frames = export.shutter_frames();
            instancer::animate(&mut output, export, (&records, &own.roster), &frames)?;
        }
        output.append("\t}\n")?;
        radius = radius.max(own.roster.radius);
    }
    let far = shared.into_iter().map(|own| own.roster).collect();
    let near = Vec::from_iter(near.iter().map(|member| member.number));
    let prim = |take: &Take| near::prim(export, &materials, take, clips.is_none());
    export.each(&near, shot.timing.frames(), "baking USD", job, prim, |(text, own)| {
        radius = radius.max(own);
        output.append(text)
    })?;
    output.append("}\n")?;
    output.finish()?;

    let crowd = members.iter().flat_map(|own| [own.bounds[0] - radius, own.bounds[1] + radius]);
    let corners = crowd.chain(scenery);
    let bounds =
        [Vec3::min, Vec3::max].map(|pick| corners.clone().reduce(pick).unwrap_or_default());
    Ok(Plan { near, far, bounds })
}

/// Writes the ground and the free shapes, and returns points whose box holds them.
pub fn scenery(layer: &mut Layer, export: &Export) -> Result<Vec<Vec3>> {
    let (timing, mut corners) = (export.shot.timing, Vec::new());
    for (index, piece) in export.baker.ground().filter(|_| export.bake.bodies).enumerate() {
        set::ground(layer, index, &piece.points, &piece.triangles);
        corners.extend(piece.points);
    }
    let (first, last) = export.shutter_frames().into_inner();
    let shapes = export.crowd.free_shapes(first.max(timing.first)..=last.min(timing.last))?;
    for (shape, name) in shapes.iter().zip(shape_names(&shapes)) {
        set::shape(layer, &name, shape, export.bake.bodies);
        let radius = shape.mesh.points.iter().map(|point| point.length()).fold(0.0, f32::max);
        for (_, pose) in &shape.keys {
            let radius = radius * pose.scale.abs().max_element() as f32;
            corners.extend([-radius, radius].map(|by| pose.position.as_vec3() + by));
        }
    }
    Ok(corners)
}
