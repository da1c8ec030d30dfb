//! Skinned bodies. Each body's mesh is made once, and feeds a skin cluster for each agent.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DMat4, Vec3};
use polloi_crowd::{Outfit, Worn};
use polloi_job::Result;
use polloi_motion::{Body, Skeleton, Vertex};
use polloi_shot::Shot;

use super::agent::Rig;
use super::builder::Builder;
use crate::CENTIMETRES;
use crate::edit::{Triangles, Under, Uvs, Value};

/// One body of a character, ready to be bound to any agent.
pub(super) struct Skin {
    /// Its mesh in the rest pose.
    source: String,
    /// Each material's place in the wardrobe, and its faces.
    parts: Vec<(usize, Range<usize>)>,
    /// For each vertex.
    weights: Vec<Vec<(u16, f64)>>,
    /// For each joint, what undoes the rest pose.
    unbind: Vec<DMat4>,
}

/// Each outfit's mesh, in a hidden group. They stay at the world's origin, where they are bound.
/// One with no faces has no skin.
pub(super) fn rest_bodies(
    builder: &mut Builder,
    parent: &str,
    shot: &Shot,
    worn: &Worn,
) -> Result<BTreeMap<Outfit, Skin>> {
    let group = builder.create("transform", "restBodies", Under::Parent(parent))?;
    builder.edit.set(&group, "v", Value::Flag(false))?;
    builder.edit.set(&group, "it", Value::Flag(false))?;
    let mut skins = BTreeMap::new();
    for outfit in worn.outfits.keys() {
        let (name, skeleton) = (outfit.name(shot), &shot.characters[outfit.character].skeleton);
        let skin = Skin::create(builder, (&name, &group), skeleton, &outfit.body(shot))?;
        skins.extend(skin.map(|skin| (outfit.clone(), skin)));
    }
    Ok(skins)
}

/// A body's vertices, joined again along the seams of its UVs so that Maya shades it smoothly, and
/// the index of each among those.
fn welded(body: &Body) -> (Vec<Vertex>, Vec<u32>) {
    let (mut vertices, mut numbers) = (Vec::new(), Vec::new());
    for (index, (vertex, first)) in body.vertices.iter().zip(body.welds()).enumerate() {
        let first = first as usize;
        if first < index && !body.uvs.is_empty() && body.vertices[first] == *vertex {
            numbers.push(numbers[first]);
        } else {
            numbers.push(vertices.len() as u32);
            vertices.push(*vertex);
        }
    }
    (vertices, numbers)
}

impl Skin {
    fn create(
        builder: &mut Builder,
        (name, parent): (&str, &str),
        skeleton: &Skeleton,
        body: &Body,
    ) -> Result<Option<Self>> {
        let (vertices, numbers) = welded(body);
        let weld = |face: [u32; 3]| face.map(|corner| numbers[corner as usize]);
        let mut faces: Vec<(usize, [u32; 3])> = std::iter::zip(&body.materials, &body.triangles)
            .map(|(&of, &face)| (of.into(), face))
            .filter(|face| matches!(weld(face.1), [a, b, c] if a != b && b != c && c != a))
            .collect();
        if faces.is_empty() {
            return Ok(None);
        }
        faces.sort_by_key(|face| face.0);
        let mut parts: Vec<(usize, Range<usize>)> = Vec::new();
        for run in faces.chunk_by(|a, b| a.0 == b.0) {
            let start = parts.last().map_or(0, |part| part.1.end);
            parts.push((run[0].0, start..start + run.len()));
        }
        let points: Vec<Vec3> = vertices.iter().map(|vertex| vertex.position).collect();
        let (triangles, split): (Vec<_>, Vec<_>) =
            faces.iter().map(|face| (weld(face.1), face.1)).unzip();
        let uvs = (!body.uvs.is_empty()).then_some(Uvs { points: &body.uvs, triangles: &split });
        let mesh = Triangles { points: &points, triangles: &triangles, smooth: true, uvs };
        let source = builder.mesh(name, parent, mesh)?;
        builder.edit.set(&source, "io", Value::Flag(true))?;
        let weights = vertices.iter().map(|vertex| influences(vertex.joints, vertex.weights));
        let unbind = skeleton.joints.iter().zip(skeleton.rest_positions()).map(|(joint, at)| {
            let (axes, at) = (joint.axes.as_dquat().normalize(), at.as_dvec3() * CENTIMETRES);
            DMat4::from_rotation_translation(axes, at).inverse()
        });
        Ok(Some(Self { source, parts, weights: weights.collect(), unbind: unbind.collect() }))
    }

    /// Gives an agent this body. `group` gives the shading group of each of its materials.
    pub fn bind<'a>(
        &self,
        builder: &mut Builder,
        agent: usize,
        rig: &Rig,
        group: impl Fn(usize) -> &'a str,
    ) -> Result<()> {
        let body = format!("body{agent}");
        let transform = builder.create("transform", &body, Under::Parent(&rig.transform))?;
        // The joints already carry the agent's transform, which would otherwise apply twice.
        builder.edit.set(&transform, "it", Value::Flag(false))?;
        let shape = builder.create("mesh", &format!("{body}Shape"), Under::Parent(&transform))?;
        builder.reflect(&shape)?;
        let deformed = out_of_history(builder, "objectSet", &format!("skin{agent}Set"))?;
        builder.edit.set(&deformed, "vo", Value::Flag(true))?;

        let colored =
            self.parts.iter().map(|(material, faces)| (group(*material), Value::Faces(faces)));
        let groups = colored.chain([(deformed.as_str(), Value::Vertices(self.weights.len()))]);
        let (mut input, mut id) = ((self.source.clone(), "w[0]"), String::new());
        for (at, (set, members)) in groups.enumerate() {
            id = out_of_history(builder, "groupId", &format!("{body}Id{at}"))?;
            let parts = out_of_history(builder, "groupParts", &format!("{body}Parts{at}"))?;
            let (edit, group) = (&mut *builder.edit, format!("iog[0].og[{at}]"));
            edit.set(&parts, "ic", members)?;
            edit.connect((&input.0, input.1), (&parts, "ig"))?;
            edit.connect((&id, "id"), (&parts, "gi"))?;
            edit.connect((&id, "id"), (&shape, &format!("{group}.gid")))?;
            edit.connect((set, "mwc"), (&shape, &format!("{group}.gco")))?;
            edit.append((&id, "msg"), (set, "gn"))?;
            edit.append((&shape, &group), (set, "dsm"))?;
            input = (parts, "og");
        }

        let cluster = self.cluster(builder, agent, &rig.joints)?;
        builder.edit.connect((&input.0, input.1), (&cluster, "ip[0].ig"))?;
        builder.edit.connect((&id, "id"), (&cluster, "ip[0].gi"))?;
        builder.edit.connect((&cluster, "msg"), (&deformed, "ub[0]"))?;
        // Last, so that Maya never evaluates a cluster that is half made.
        builder.edit.connect((&cluster, "og[0]"), (&shape, "i"))
    }

    fn cluster(&self, builder: &mut Builder, agent: usize, joints: &[String]) -> Result<String> {
        let cluster = builder.create("skinCluster", &format!("skin{agent}"), Under::Nothing)?;
        let edit = &mut *builder.edit;
        edit.weights(&cluster, &self.weights)?;
        for (at, matrix) in self.unbind.iter().enumerate() {
            edit.set(&cluster, &format!("pm[{at}]"), Value::Matrix(matrix))?;
        }
        edit.set(&cluster, "gm", Value::Matrix(&DMat4::IDENTITY))?;
        edit.set(&cluster, "mmi", Value::Flag(true))?;
        edit.set(&cluster, "mi", Value::Wholes(&[4]))?;
        for (at, joint) in joints.iter().enumerate() {
            edit.connect((joint, "wm[0]"), (&cluster, &format!("ma[{at}]")))?;
        }
        Ok(cluster)
    }
}

/// Creates a node that the channel box does not list among a mesh's history.
fn out_of_history(builder: &mut Builder, kind: &str, name: &str) -> Result<String> {
    let node = builder.create(kind, name, Under::Nothing)?;
    builder.edit.set(&node, "ihi", Value::Wholes(&[0]))?;
    Ok(node)
}

/// Each joint once and in order, with weights that sum to 1 as they are written. Skinning is in
/// world space, so any shortfall would pull a far agent's skin towards the origin.
fn influences(joints: [u16; 4], weights: [f32; 4]) -> Vec<(u16, f64)> {
    let mut all: Vec<(u16, f32)> =
        std::iter::zip(joints, weights).filter(|pair| pair.1 > 0.0).collect();
    all.sort_by_key(|pair| pair.0);
    let total: f32 = all.iter().map(|pair| pair.1).sum();
    let (mut sum, mut written) = (0.0, 0.0);
    let merged = all.chunk_by(|a, b| a.0 == b.0).map(|run| {
        sum += run.iter().map(|pair| pair.1).sum::<f32>();
        let before = std::mem::replace(&mut written, (f64::from(sum / total) * 1e4).round());
        (run[0].0, (written - before) / 1e4)
    });
    merged.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_merged_sorted_and_sum_to_one_as_written() {
        let third = 1.0 / 3.0;
        assert_eq!(influences([5, 2, 5, 0], [0.25, 0.5, 0.25, 0.0]), [(2, 0.5), (5, 0.5)]);
        let thirds = influences([0, 1, 2, 0], [third, third, third, 0.0]);
        assert_eq!(thirds, [(0, 0.3333), (1, 0.3334), (2, 0.3333)]);
    }
}
