//! Reading the open scene.

use std::collections::HashSet;
use std::path::PathBuf;

use glam::{DMat4, DVec3, DVec4, Vec2};
use polloi_job::{Error, Result};
use polloi_maya::attribute::{Attribute, Kind};
use polloi_maya::nodes;
use polloi_maya::scene::{Binding, Nurbs, Scene, Setup, Source, Surface};
use polloi_shot::{Faces, Up};

use crate::ffi;
use crate::names::{self, failed};

/// The scene that is open in Maya.
pub(crate) struct LiveScene<'a>(pub &'a ffi::Scene);

fn unreadable(cause: cxx::Exception) -> Error {
    Error::new(format!("cannot read the scene: {}", cause.what()))
}

fn read<T>(
    node: &str,
    attribute: &str,
    get: impl FnOnce(&ffi::Plug) -> std::result::Result<T, cxx::Exception>,
) -> Result<T> {
    get(&names::plug(node, attribute)?)
        .map_err(|cause| failed(node, &format!("read `{attribute}`"), &cause))
}

impl Scene for LiveScene<'_> {
    fn setup(&self) -> Result<Setup> {
        let setup = self.0.setup().map_err(unreadable)?;
        // Maya calls a scene that was never saved `untitled`, in the project's folder.
        let saved = |file: &PathBuf| file.file_name().is_some_and(|name| name != "untitled");
        Ok(Setup {
            file: Some(setup.file.into()).filter(saved),
            project: (!setup.project.is_empty()).then(|| setup.project.into()),
            centimetres: setup.centimetres,
            up: Some(if setup.z_up { Up::Z } else { Up::Y }),
            fps: setup.fps,
            frames: [setup.first, setup.last],
            frame: setup.frame,
        })
    }

    fn nodes(&self, kind: &str) -> Result<Vec<String>> {
        self.0.nodes(kind, nodes::named(kind).is_some()).map_err(unreadable)
    }

    fn find(&self, name: &str) -> Result<Vec<String>> {
        if !names::is_literal(name) {
            return Ok(Vec::new());
        }
        if name.starts_with('|') {
            let exists = self.0.exists(name).map_err(unreadable)?;
            return Ok(exists.then(|| name.into()).into_iter().collect());
        }
        // The reference does not say what Maya's own lookup does with an ambiguous name.
        let name = name.strip_prefix(':').unwrap_or(name);
        let leaf = name.rsplit('|').next().unwrap_or(name);
        let mut found = self.0.named(leaf).map_err(unreadable)?;
        found.retain(|path| names::ends_with(path, name));
        Ok(found)
    }

    fn kind(&self, node: &str) -> Result<String> {
        self.0.kind(names::node(node)?).map_err(|cause| failed(node, "read its type", &cause))
    }

    fn children(&self, node: &str) -> Result<Vec<String>> {
        let children = self.0.children(names::node(node)?);
        children.map_err(|cause| failed(node, "list its children", &cause))
    }

    fn selection(&self) -> Result<Vec<String>> {
        // A node is listed again for each sort of component that is selected on it.
        let (mut selected, mut seen) = (self.0.selection().map_err(unreadable)?, HashSet::new());
        selected.retain(|node| seen.insert(node.clone()));
        Ok(selected)
    }

    fn sources(&self, node: &str, attribute: &Attribute) -> Result<Vec<Source>> {
        let mut all = read(node, &attribute.long, |plug| self.0.sources(plug))?;
        all.sort_by_key(|source| source.index);
        Ok(all.into_iter().map(|ffi::Connection { index, node }| Source { index, node }).collect())
    }

    fn numbers(&self, node: &str, attribute: &Attribute, frames: &[f64]) -> Result<Vec<f64>> {
        let plugs: Vec<ffi::Plug> = match &attribute.parts[..] {
            [] => vec![names::plug(node, &attribute.long)?],
            parts => parts.iter().map(|part| names::plug(node, &part.0)).collect::<Result<_>>()?,
        };
        let time = attribute.kind == Kind::Time;
        read(node, &attribute.long, |_| self.0.numbers(&plugs, time, frames))
    }

    fn text(&self, node: &str, attribute: &Attribute) -> Result<String> {
        read(node, &attribute.long, |plug| self.0.text(plug))
    }

    fn world_matrices(&self, node: &str, frames: &[f64]) -> Result<Vec<DMat4>> {
        let numbers = read(node, "worldMatrix", |plug| self.0.matrices(plug, frames))?;
        Ok(numbers.chunks_exact(16).map(DMat4::from_cols_slice).collect())
    }

    fn mesh(&self, node: &str, frame: Option<f64>) -> Result<Faces> {
        read(node, "outMesh", |plug| self.0.mesh(plug, frame.as_slice())).map(|mesh| faces(&mesh))
    }

    fn curve(&self, node: &str, frame: Option<f64>) -> Result<Nurbs> {
        let curve = read(node, "local", |plug| self.0.curve(plug, frame.as_slice()))?;
        let points = curve.points.chunks_exact(4).map(DVec4::from_slice).collect();
        Ok(Nurbs { degree: curve.degree as usize, knots: curve.knots, points })
    }

    fn particles(&self, node: &str) -> Result<Vec<DVec3>> {
        let numbers = read(node, "position0", |plug| self.0.vectors(plug))?;
        Ok(numbers.chunks_exact(3).map(DVec3::from_slice).collect())
    }

    fn matrix(&self, node: &str, plug: &str) -> Result<DMat4> {
        Ok(DMat4::from_cols_slice(&read(node, plug, |plug| self.0.matrices(plug, &[]))?))
    }

    fn surface(&self, node: &str) -> Result<Surface> {
        let read = self.0.surface(names::node(node)?);
        let read = read.map_err(|cause| failed(node, "read its UVs and materials", &cause))?;
        let mut corners = read.corners.iter().copied();
        let face = |&count: &u32| corners.by_ref().take(count as usize).collect();
        Ok(Surface {
            uvs: std::iter::zip(read.us, read.vs).map(Vec2::from).collect(),
            corners: read.counts.iter().map(face).collect(),
            groups: read.members.iter().map(|&at| read.groups.get(at as usize).cloned()).collect(),
        })
    }

    fn binding(&self, cluster: &str) -> Result<Binding> {
        let mesh = read(cluster, "input[0].inputGeometry", |plug| self.0.mesh(plug, &[]))?;
        let points = faces(&mesh).points;
        let mut weights = vec![Vec::new(); points.len()];
        for own in read(cluster, "weightList", |_| self.0.weights(cluster))? {
            if let Some(weights) = weights.get_mut(own.point as usize) {
                weights.push((own.influence, own.weight));
            }
        }
        Ok(Binding { points, weights })
    }
}

fn faces(mesh: &ffi::Mesh) -> Faces {
    const UNPAINTED: f32 = -1.0;
    let mut corners = mesh.corners.iter().copied();
    let face = |&count: &u32| corners.by_ref().take(count as usize).collect();
    let painted = mesh.colors.iter().any(|&channel| channel != UNPAINTED);
    let colors = if painted { &mesh.colors[..] } else { &[] };
    let brightness = |color: &[f32]| (color.iter().sum::<f32>() / 3.0).clamp(0.0, 1.0);
    Faces {
        points: mesh.points.chunks_exact(3).map(DVec3::from_slice).collect(),
        faces: mesh.counts.iter().map(face).collect(),
        paint: colors.chunks_exact(3).map(brightness).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpainted_points_are_black_unless_the_whole_mesh_is_unpainted() {
        let mut mesh = ffi::Mesh {
            points: vec![0.0; 12],
            counts: vec![3, 4],
            corners: vec![0, 1, 2, 3, 2, 1, 0],
            colors: vec![-1.0; 12],
        };
        assert_eq!(faces(&mesh).faces, [vec![0, 1, 2], vec![3, 2, 1, 0]]);
        assert!(faces(&mesh).paint.is_empty());
        mesh.colors[3..6].copy_from_slice(&[1.0, 0.5, 0.0]);
        assert_eq!(faces(&mesh).paint, [0.0, 0.5, 0.0, 0.0]);
    }
}
