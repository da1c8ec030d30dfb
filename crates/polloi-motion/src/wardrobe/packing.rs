//! A mesh as a cache holds it, with nothing lost. Neighbours mostly share weights and materials.

use std::iter::repeat_n;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Body, Vertex};

#[derive(Serialize, Deserialize)]
pub(super) struct Packed {
    positions: Vec<Vec3>,
    /// Runs of vertices, each with its joints and weights as far as the last that is not zero.
    skins: Vec<(usize, Vec<(u16, f32)>)>,
    uvs: Vec<Vec2>,
    /// Each corner's index less the one before.
    steps: Vec<[i32; 3]>,
    /// Runs of triangles.
    materials: Vec<(usize, u16)>,
}

impl From<Body> for Packed {
    fn from(Body { vertices, uvs, triangles, materials }: Body) -> Self {
        let skin = |run: &[Vertex]| {
            let mut skin = Vec::from_iter(std::iter::zip(run[0].joints, run[0].weights));
            while skin.pop_if(|last| *last == (0, 0.0)).is_some() {}
            (run.len(), skin)
        };
        let skins = vertices.chunk_by(|a, b| (a.joints, a.weights) == (b.joints, b.weights));
        let mut last = 0;
        let mut step = |at: u32| at.wrapping_sub(std::mem::replace(&mut last, at)) as i32;
        Self {
            positions: vertices.iter().map(|vertex| vertex.position).collect(),
            skins: skins.map(skin).collect(),
            uvs,
            steps: triangles.iter().map(|triangle| triangle.map(&mut step)).collect(),
            materials: materials.chunk_by(u16::eq).map(|run| (run.len(), run[0])).collect(),
        }
    }
}

impl TryFrom<Packed> for Body {
    type Error = &'static str;

    fn try_from(
        Packed { positions, skins, uvs, steps, materials }: Packed,
    ) -> Result<Self, Self::Error> {
        if length(&skins) != positions.len() || length(&materials) != steps.len() {
            return Err("a mesh's runs do not cover it");
        }
        let skins = skins.iter().flat_map(|(count, skin)| repeat_n(skin, *count));
        let vertex = |(position, skin): (Vec3, &Vec<(u16, f32)>)| {
            let skin = [0, 1, 2, 3].map(|at| skin.get(at).copied().unwrap_or_default());
            Vertex { position, joints: skin.map(|own| own.0), weights: skin.map(|own| own.1) }
        };
        let mut last = 0_u32;
        let mut corner = |step: i32| {
            last = last.wrapping_add_signed(step);
            last
        };
        Ok(Self {
            vertices: positions.into_iter().zip(skins).map(vertex).collect(),
            uvs,
            triangles: steps.iter().map(|steps| steps.map(&mut corner)).collect(),
            materials: materials.iter().flat_map(|&(count, own)| repeat_n(own, count)).collect(),
        })
    }
}

fn length<T>(runs: &[(usize, T)]) -> usize {
    runs.iter().fold(0, |sum, run| sum.saturating_add(run.0))
}
