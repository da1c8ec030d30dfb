//! The nearest agents, skinned, several to a mesh.

use glam::{DMat4, Vec3};
use rayon::prelude::*;

use super::surface::Point;
use super::survey::{Figure, Survey};
use crate::drawing::{Batch, Geometry, Style};

/// Agents in one mesh: enough to keep render items few, and few enough to share among threads.
const TOGETHER: usize = 10;
/// The light on a surface that is seen edge on, where one that faces the eye has 1.
const AMBIENT: f32 = 0.08;

/// The light on a surface, from the cosine of its angle to the eye. Maya's default light also
/// shines from the camera, so this suits the instances that Maya lights. Both sides are lit,
/// since another view may see the same mesh from behind.
#[inline]
pub fn light(cosine: f32) -> f32 {
    AMBIENT + (1.0 - AMBIENT) * cosine.abs()
}

pub fn draw(survey: &Survey, figures: &[Figure]) -> Vec<Batch> {
    figures
        .par_chunks(TOGETHER)
        .map(|figures| batch(survey, figures))
        .filter(|batch| !batch.geometry.indices.is_empty())
        .collect()
}

fn batch(survey: &Survey, figures: &[Figure]) -> Batch {
    let origin = figures[0].seen.position;
    let surfaces = || figures.iter().flat_map(Figure::surfaces);
    let points = surfaces().map(|surface| surface.points.len()).sum();
    let (mut positions, mut colors) = (Vec::with_capacity(points), Vec::with_capacity(points));
    let mut indices = Vec::with_capacity(surfaces().map(|own| 3 * own.triangles.len()).sum());
    for figure in figures {
        let offset = (figure.seen.position - origin).as_vec3();
        let mut matrices = figure.matrices();
        matrices.iter_mut().for_each(|matrix| matrix.translation += offset);
        let to_eye = (survey.eye - origin).as_vec3() - offset - figure.joints[0].position;
        let to_eye = to_eye.normalize_or(Vec3::Y) / figure.seen.size;
        let has_textures = !figure.seen.picked && figure.costume.is_textured;
        let look = has_textures.then(|| survey.crowd.shot().look(figure.seen.agent as usize));
        for surface in figure.surfaces() {
            let first = positions.len() as u32;
            indices.extend(surface.triangles.as_flattened().iter().map(|index| first + index));
            for (run, matrix) in surface.moves(&matrices) {
                let (points, to_eye) =
                    (&surface.points[run.clone()], matrix.matrix3.transpose() * to_eye);
                positions
                    .extend(points.iter().map(|point| matrix.transform_point3(point.position)));
                let lit = |point: &Point, color: Vec3| {
                    (color * light(point.normal.dot(to_eye))).extend(1.0)
                };
                let material = figure.costume.swatches.0[points[0].swatch].material;
                match look
                    .as_ref()
                    .and_then(|own| Some((own.colors[material], own.textures[material]?)))
                {
                    Some((color, texture)) => {
                        let shaded = points.iter().zip(&surface.shades[texture][run]);
                        colors.extend(shaded.map(|(point, shade)| lit(point, color * shade)));
                    }
                    None => {
                        let color = survey.color(&figure.seen, points[0].swatch);
                        colors.extend(points.iter().map(|point| lit(point, color)));
                    }
                }
            }
        }
    }
    Batch {
        key: 0,
        style: Style::Painted,
        geometry: Geometry { positions, colors, indices, ..Geometry::default() }.finish(),
        instances: vec![DMat4::from_translation(origin)],
        colors: Vec::new(),
    }
}
