//! Free shapes, where physics put them. The others are the scene's own objects.

use std::sync::Arc;

use glam::DMat4;
use polloi_crowd::{Crowd, SHAPE_COLOR, own_faces};
use polloi_job::Result;
use polloi_shot::{Space, Units};

use super::Show;
use super::surface::Builder;
use super::survey::upright;
use crate::CENTIMETRES;
use crate::drawing::{Batch, Geometry, Style};

/// Each free shape's index among the shot's shapes, and its geometry.
pub struct FreeShapes(Vec<(usize, Arc<Geometry>)>);

impl FreeShapes {
    pub fn new(crowd: &Crowd) -> Self {
        let geometry = |index: usize| {
            let mut builder = Builder::default();
            for corners in own_faces(&crowd.shot().shapes[index]) {
                builder.add(corners.map(|(point, normal)| (point * CENTIMETRES as f32, normal)));
            }
            (index, builder.finish())
        };
        let all = crowd.shot().dynamics.free.iter().map(|own| geometry(own.shape as usize));
        Self(all.filter(|own| !own.1.indices.is_empty()).collect())
    }

    /// A batch for each.
    pub fn draw(&self, crowd: &Crowd, show: &Show) -> Result<Vec<Batch>> {
        let poses = if self.0.is_empty() { Vec::new() } else { crowd.shape_poses(show.frame)? };
        let space = Space { units: Units::Centimetres, up: show.up };
        let batch = |(index, geometry): &(usize, Arc<Geometry>)| {
            let pose = poses[*index];
            let matrix = DMat4::from_scale_rotation_translation(
                pose.scale,
                upright(show.up).as_dquat() * pose.rotation,
                space.point_out(pose.position + crowd.shot().origin),
            );
            let (instances, colors) = (vec![matrix], vec![SHAPE_COLOR.extend(1.0)]);
            Batch { key: 0, style: Style::Lit, geometry: geometry.clone(), instances, colors }
        };
        Ok(self.0.iter().map(batch).collect())
    }
}
