//! Agents as meshes whose points are in the world on every frame, for cloth and fur.

mod performance;

use std::collections::BTreeSet;
use std::path::Path;

use glam::DVec3;
use polloi_crowd::{Outfit, Worn};
use polloi_io::writing::identifiers;
use polloi_job::{Error, Job, Output, Result};
use polloi_motion::Body;
use rayon::prelude::*;

use crate::layer::{Layer, emit, quoted};
use crate::materials::Materials;
use crate::primvars::Variables;
use crate::{Export, set, stage};
use performance::Performance;

/// The most points, summed over the samples, that are in memory at once.
const POINTS: usize = 1 << 18;
/// The most in a file, where each takes about 50 bytes.
const MOST_POINTS: usize = 1_000_000_000;

/// Writes a stage as one file, and returns how many agents it has.
pub fn write(export: &Export, path: &Path, job: &mut Job) -> Result<usize> {
    let (shot, agents, [first, last]) = (export.shot, &export.bake.selection.agents, export.frames);
    let (start, rate) = (first - export.options.ease_frames as i32, export.options.sub_frames);
    let ticks = 0..=last.abs_diff(start) * rate;
    let times =
        Vec::from_iter(ticks.map(|tick| f64::from(start) + f64::from(tick) / f64::from(rate)));
    let (mut worn, mut points) = (Worn::default(), 0);
    for &agent in agents {
        let (look, character) = (shot.look(agent), shot.character_of(agent));
        let pieces = look.pieces.iter().map(|&own| &shot.wardrobe_of(agent).pieces[own]);
        points += pieces.map(|own| own.levels[0].vertices.len() * times.len()).sum::<usize>();
        worn.add(shot, Outfit { character, pieces: look.pieces.clone(), level: 0 }, &look);
    }
    if points > MOST_POINTS {
        let error = Error::new(format!(
            "these deformed meshes would take about {} GB",
            points / 20_000_000
        ));
        return Err(error.help("choose fewer with `--agents` or `--nearest`, or fewer frames"));
    }
    let materials = Materials::new(export, &worn, Variables::of(export, job)?);
    let (mut output, mut layer) = (Output::create(path)?, Layer::new(shot));
    set::header_from(&mut layer, export, start);
    set::open_top(&mut layer, shot, "");
    set::cameras(&mut layer, export);
    materials.write(&mut layer, path)?;
    stage::scenery(&mut layer, export)?;
    output.append(layer.text)?;
    for (done, &agent) in agents.iter().enumerate() {
        job.progress("deforming meshes", done, agents.len())?;
        let actor = &export.crowd.actors(&[agent], export.shutter_frames())?[0];
        let frames = [start, first, shot.timing.last].map(f64::from);
        let (rest, fps) = (actor.character().skeleton.rest_positions(), shot.timing.fps);
        Performance { actor, rest, fps, frames }.write(
            export,
            &materials,
            &times,
            &mut output,
            job,
        )?;
    }
    job.progress("deforming meshes", agents.len(), agents.len())?;
    output.append("}\n")?;
    output.finish()?;
    Ok(agents.len())
}

/// A body whose vertices are joined across the seams of its UVs, as cloth must be, and each corner's UV.
fn sewn(body: &Body) -> (Body, Vec<u32>) {
    let (mut own, mut places) = (Body::default(), Vec::new());
    for ((index, first), vertex) in (0..).zip(body.welds()).zip(&body.vertices) {
        let joined = &body.vertices[first as usize];
        // Two lips may touch at rest, and part.
        if first < index && (joined.joints, joined.weights) == (vertex.joints, vertex.weights) {
            places.push(places[first as usize]);
        } else {
            places.push(own.vertices.len() as u32);
            own.vertices.push(*vertex);
        }
    }
    let mut uvs = Vec::new();
    for (corners, &material) in body.triangles.iter().zip(&body.materials) {
        let [a, b, c] = corners.map(|at| places[at as usize]);
        if a != b && b != c && c != a {
            own.triangles.push([a, b, c]);
            own.materials.push(material);
            uvs.extend(corners);
        }
    }
    (own, uvs)
}

impl Performance<'_> {
    fn write(
        &self,
        export: &Export,
        materials: &Materials,
        times: &[f64],
        output: &mut Output,
        job: &Job,
    ) -> Result<()> {
        let (shot, number, mut layer) = (export.shot, self.actor.number, Layer::new(export.shot));
        let (pieces, look) = (&shot.wardrobe_of(number).pieces, shot.look(number));
        emit!(layer, "\tdef Xform \"agent{number}\"\n\t{{");
        layer.visibility(&export.baker.take(self.actor).presence());
        let used = look.pieces.iter().flat_map(|&own| &pieces[own].levels[0].materials);
        let used = Vec::from_iter(BTreeSet::from_iter(used.map(|&own| usize::from(own))));
        materials.primvars.of_agent(&mut layer, "\t\t", number, &used);
        let names = identifiers(pieces.iter().map(|own| own.name.as_str()));
        for &piece in &look.pieces {
            let (split, name) = (&pieces[piece].levels[0], &names[piece]);
            let (body, corners) = sewn(split);
            if body.triangles.is_empty() {
                continue;
            }
            emit!(
                layer,
                "\t\tdef Mesh \"{name}\" (displayName = {})\n\t\t{{",
                quoted(&pieces[piece].name)
            );
            let whole = |layer: &mut Layer, &own: &u32| layer.whole(own as usize);
            layer.array(
                "\t\t\tint[] faceVertexCounts",
                body.triangles.iter().map(|_| &3),
                whole,
                "",
            );
            layer.array("\t\t\tint[] faceVertexIndices", body.triangles.as_flattened(), whole, "");
            emit!(layer, "\t\t\tuniform token subdivisionScheme = \"none\"");
            let rest = body.vertices.iter().map(|own| own.position * look.size);
            layer.array(
                "\t\t\tpoint3f[] primvars:rest",
                rest,
                Layer::point,
                " (interpolation = \"vertex\")",
            );
            if !split.uvs.is_empty() {
                let uv =
                    |layer: &mut Layer, uv: &glam::Vec2| layer.tuple(&uv.as_dvec2().to_array(), 6);
                layer.array(
                    "\t\t\ttexCoord2f[] primvars:st",
                    &split.uvs,
                    uv,
                    " (interpolation = \"faceVarying\")",
                );
                layer.array("\t\t\tint[] primvars:st:indices", &corners, whole, "");
            }
            materials.own_mesh(&mut layer, number, &body);
            output.append(std::mem::take(&mut layer.text))?;
            let mut attribute = |name: &str,
                                 values: &(dyn Fn(f64) -> Vec<DVec3> + Sync),
                                 coarser: usize| {
                let sample = |&time: &f64| {
                    let mut layer = Layer::new(shot);
                    layer.number(time, 6);
                    layer.text.push(':');
                    layer.list(values(time), |layer, own| {
                        layer.terse_point(own, layer.decimals - coarser)
                    });
                    layer.text + ",\n"
                };
                output.append(format!("\t\t\t{name}.timeSamples = {{\n"))?;
                for times in times.chunks(POINTS.div_ceil(body.vertices.len())) {
                    output.append(job.run(|| times.par_iter().map(sample).collect::<String>()))?;
                }
                output.append("\t\t\t}\n")
            };
            let extent = |time| {
                let points = self.points(&body, time).into_iter();
                [DVec3::min, DVec3::max]
                    .map(|pick| points.clone().reduce(pick).unwrap_or_default())
                    .into()
            };
            attribute("float3[] extent", &extent, 0)?;
            attribute("point3f[] points", &|time| self.points(&body, time), 0)?;
            attribute("vector3f[] velocities", &|time| self.velocities(&body, time), 1)?;
            emit!(layer, "\t\t}}");
        }
        output.append(layer.text + "\t}\n")
    }
}
