//! Some rows of a picture as samples, and the ground, paint and wires that are drawn on them.

mod figures;
mod shading;

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::guides::{Paint, Patch, Wire};
use crate::lens::{Lens, NEAR, SAMPLES};
use crate::light::Light;
use crate::raster::{Window, faces_eye};
use crate::shapes::Shadow;
use crate::terrain::{Cover, Face};
use figures::Skin;

/// How thick a wire is, in pixels.
const WIRE: f32 = 1.3;

#[derive(Clone, Copy)]
struct Sample {
    /// The reciprocal of its depth, and 0 for the sky.
    nearness: f32,
    /// A body's finished colour, or the ground's normal. Ground is coloured only if it stays seen.
    value: Vec3,
    cover: Cover,
    shadowed: bool,
    paint: Paint,
}

/// The samples of some rows.
pub struct Band<'a> {
    lens: &'a Lens,
    light: &'a Light,
    window: Window,
    samples: Vec<Sample>,
    skin: Skin,
}

impl<'a> Band<'a> {
    /// Starts with the sky, and an endless plane of the given height and cover.
    pub fn new(lens: &'a Lens, light: &'a Light, rows: Range<usize>, plane: (f32, Cover)) -> Self {
        let drop = (lens.eye.y as f32 - plane.0).max(0.0);
        let mut samples = Vec::with_capacity(rows.len() * lens.width);
        for row in rows.clone() {
            samples.extend((0..lens.width).map(|column| {
                let descent = -lens.ray(centre(column, row)).y;
                let meets = descent > 1e-6 && drop > 0.0;
                let (nearness, cover) =
                    if meets { (descent / drop, plane.1) } else { (0.0, Cover::Sky) };
                Sample { nearness, value: Vec3::Y, cover, shadowed: false, paint: Paint::Bare }
            }));
        }
        let window = Window { width: lens.width, rows };
        Self { lens, light, window, samples, skin: Skin::default() }
    }

    pub fn ground(&mut self, face: &Face) {
        let points =
            face.corners.map(|corner| self.lens.project(self.lens.relative(corner.into())));
        let side = if faces_eye(points) { 1.0 } else { -1.0 };
        let corners = [0, 1, 2].map(|at| (points[at], face.normals[at] * side));
        self.window.triangle(corners, |index, nearness, value| {
            // A rim yields to the ground above it and to any wall in its plane.
            let nearness = if face.cover == Cover::Rim { nearness * 0.9999 } else { nearness };
            if nearness > self.samples[index].nearness {
                self.samples[index] = Sample {
                    nearness,
                    value,
                    cover: face.cover,
                    shadowed: false,
                    paint: Paint::Bare,
                };
            }
        });
    }

    pub fn shape_shadow(&mut self, shadow: &Shadow) {
        let points = shadow.corners.map(|at| self.lens.project(self.lens.relative(at.into())));
        darken(&self.window, &mut self.samples, points, shadow.reach);
    }

    pub fn paint(&mut self, patch: &Patch) {
        let points = patch.corners.map(|at| self.lens.project(self.lens.relative(at.into())));
        self.window.triangle(points.map(|point| (point, Vec3::ZERO)), |index, nearness, _| {
            let sample = &mut self.samples[index];
            if sample.is_within(1.0, nearness) {
                sample.paint = sample.paint.max(patch.paint);
            }
        });
    }

    pub fn wire(&mut self, wire: &Wire) {
        // Lifted, so that one that lies on the ground is not lost in it.
        let ends = wire.ends.map(|end| self.lens.relative((end + Vec3::Y * 0.03).into()));
        let [from, to] = ends.map(|end| self.lens.project(end));
        if from.z.max(to.z) <= NEAR {
            return;
        }
        let [from, to] = [(from, to), (to, from)].map(|(own, other)| {
            if own.z < NEAR { own.lerp(other, (NEAR - own.z) / (other.z - own.z)) } else { own }
        });
        let across = (to.xy() / to.z - from.xy() / from.z).perp().normalize_or_zero();
        let across = (across * (0.5 * WIRE * SAMPLES as f32)).extend(0.0);
        let [a, b, c, d] = [(from, -1.0), (from, 1.0), (to, 1.0), (to, -1.0)]
            .map(|(end, side)| (end + across * (side * end.z), Vec3::ZERO));
        for triangle in [[a, b, c], [a, c, d]] {
            self.window.triangle(triangle, |index, nearness, _| {
                if nearness > self.samples[index].nearness {
                    self.samples[index] = Sample::of_body(nearness, wire.color);
                }
            });
        }
    }
}

impl Sample {
    fn of_body(nearness: f32, color: Vec3) -> Self {
        Self { nearness, value: color, cover: Cover::Body, shadowed: false, paint: Paint::Bare }
    }

    /// Whether it is within about `reach` metres of a depth. Ground at quite another is a hill in
    /// front, or a valley behind.
    #[inline]
    fn is_within(&self, reach: f32, nearness: f32) -> bool {
        (nearness - self.nearness).abs() < self.nearness * (reach * nearness + 0.02).min(0.25)
    }
}

/// Shades the ground that is within `reach` metres of a projected triangle.
fn darken(window: &Window, samples: &mut [Sample], points: [Vec3; 3], reach: f32) {
    window.triangle(points.map(|point| (point, Vec3::ZERO)), |index, nearness, _| {
        let sample = &mut samples[index];
        sample.shadowed |= sample.is_within(reach, nearness);
    });
}

fn centre(column: usize, row: usize) -> Vec2 {
    vec2(column as f32, row as f32) + 0.5
}
