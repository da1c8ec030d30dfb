//! Drawing some rows of a picture: the ground, the shadows on it, the bodies, and then the pixels.

use std::ops::Range;

use glam::{Affine3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::figure::Figure;
use crate::guides::{Paint, Patch, Wire};
use crate::lens::{Lens, NEAR, SAMPLES};
use crate::light::Light;
use crate::pattern;
use crate::picture::{Pixel, encode};
use crate::raster::{Window, faces_eye};
use crate::shapes::Shadow;
use crate::terrain::{Cover, Face, smooth_normals};

/// The least radius of an agent seen from above, in pixels.
const MARKER: f32 = 1.2;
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
    /// For each vertex of the body in hand: where it is, and the light on it.
    points: Vec<Vec3>,
    lighting: Vec<Vec3>,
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
        Self { lens, light, window, samples, points: Vec::new(), lighting: Vec::new() }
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

    /// Lays a body flat on its own piece of ground, which keeps the edge crisp at any distance.
    pub fn shadow(&mut self, figure: &Figure) {
        let (reach, matrices) = (0.6 * figure.height(), figure.moves());
        figure
            .look
            .pieces
            .iter()
            .for_each(|&piece| self.piece_shadow(figure, piece, &matrices, reach));
    }

    fn piece_shadow(&mut self, figure: &Figure, piece: usize, matrices: &[Affine3], reach: f32) {
        let body = &figure.wardrobe.pieces[piece].levels[figure.shadow_level];
        body.skin_by(matrices, &mut self.points);
        for point in &mut self.points {
            *point = self.lens.project(figure.shadow_of(*point));
        }
        for triangle in &body.triangles {
            let points = triangle.map(|at| self.points[at as usize]);
            // Either side of a closed body covers the whole of its shadow.
            if !faces_eye(points) && !figure.build.finishes[piece].is_open {
                continue;
            }
            self.darken(points, reach);
        }
    }

    pub fn shape_shadow(&mut self, shadow: &Shadow) {
        let points = shadow.corners.map(|at| self.lens.project(self.lens.relative(at.into())));
        self.darken(points, shadow.reach);
    }

    /// Shades the ground that is within `reach` metres of a projected triangle.
    #[inline]
    fn darken(&mut self, points: [Vec3; 3], reach: f32) {
        self.window.triangle(points.map(|point| (point, Vec3::ZERO)), |index, nearness, _| {
            let sample = &mut self.samples[index];
            sample.shadowed |= sample.is_within(reach, nearness);
        });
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

    pub fn body(&mut self, figure: &Figure) {
        let matrices = figure.moves();
        figure.look.pieces.iter().for_each(|&piece| self.piece(figure, piece, &matrices));
    }

    fn piece(&mut self, figure: &Figure, piece: usize, matrices: &[Affine3]) {
        let body = &figure.wardrobe.pieces[piece].levels[figure.level];
        body.skin_by(matrices, &mut self.points);
        smooth_normals(&self.points, &body.triangles, &mut self.lighting);
        let (clear, haze) = self.light.air(figure.foot.length());
        let to_eye = -figure.places[0].position.normalize_or_zero();
        for (point, lighting) in self.points.iter_mut().zip(&mut self.lighting) {
            let normal = *lighting;
            // Less sky reaches the legs, and a fill from the eye keeps the shaded side round.
            let open = 0.6 + 0.4 * (point.y - figure.foot.y) / figure.height();
            // A body that is pitched reaches further than its height.
            let open = if figure.flies { open.clamp(0.6, 1.0) } else { open };
            let fill = 0.2 * normal.dot(to_eye).max(0.0);
            let ambient = (self.light.ambient(normal) + fill) * open;
            *lighting = (ambient + self.light.direct(normal)) * clear;
            *point = self.lens.project(*point);
        }
        for (index, triangle) in body.triangles.iter().enumerate() {
            let corners = triangle.map(|at| (self.points[at as usize], self.lighting[at as usize]));
            if !faces_eye(corners.map(|corner| corner.0)) && !figure.build.finishes[piece].is_open {
                continue;
            }
            // Even black cloth scatters a little, which is what shows its form.
            let color = figure.color(piece, index) + 0.012;
            self.window.triangle(corners, |index, nearness, lighting| {
                if nearness > self.samples[index].nearness {
                    self.samples[index] = Sample::of_body(nearness, color * lighting + haze);
                }
            });
        }
    }

    /// Covers a figure that is too small to make out with a dot of its shirt's colour.
    pub fn marker(&mut self, figure: &Figure) {
        // The fallen are dark, and under those who stand.
        let (rise, shade) = if figure.is_down() { (0.3, 0.25) } else { (1.0, 1.0) };
        // One who flies or swims is long, and shows for that much further.
        let (rise, breadth) = if figure.flies { (0.5, 0.8) } else { (rise, 0.14) };
        let head = self.lens.project(figure.foot + Vec3::Y * rise * figure.height());
        let shoulders = breadth * figure.height() / self.lens.pixel_at(head.z);
        if shoulders < 2.5 * MARKER {
            let color = shade * figure.marker();
            let dot = Sample::of_body(head.z.recip(), color);
            let radius = shoulders.max(MARKER) * SAMPLES as f32;
            self.window.disc(head, radius, |index| self.samples[index] = dot);
        }
    }

    /// Averages the samples into pixels.
    pub fn resolve(&self, pixels: &mut [Pixel]) {
        let width = self.window.width;
        for (line, pixels) in pixels.chunks_mut(width / SAMPLES).enumerate() {
            for (place, pixel) in pixels.iter_mut().enumerate() {
                let mut sum = Vec3::ZERO;
                // Samples on one surface share the costly part of their shading.
                let mut shaded: Option<(&Sample, [Vec3; 2])> = None;
                for at in 0..SAMPLES * SAMPLES {
                    let (column, row) =
                        (place * SAMPLES + at % SAMPLES, line * SAMPLES + at / SAMPLES);
                    let sample = &self.samples[row * width + column];
                    if sample.cover == Cover::Body {
                        sum += sample.value.min(Vec3::ONE);
                        continue;
                    }
                    let colors = match shaded {
                        Some((other, colors)) if sample.is_beside(other) => colors,
                        _ => self.shade(sample, centre(column, self.window.rows.start + row)),
                    };
                    shaded = Some((sample, colors));
                    sum += colors[usize::from(sample.shadowed)];
                }
                *pixel = encode(sum / (SAMPLES * SAMPLES) as f32);
            }
        }
    }

    /// The colour of the ground or the sky, in the sun and in shadow.
    fn shade(&self, sample: &Sample, place: Vec2) -> [Vec3; 2] {
        let ray = self.lens.ray(place);
        if sample.cover == Cover::Sky {
            return [self.light.sky(ray.normalize()); 2];
        }
        let (depth, normal) = (sample.nearness.recip(), sample.value.normalize_or(Vec3::Y));
        let at = (self.lens.eye + (ray * depth).as_dvec3()).xz();
        let [across, down] = self.lens.ray_steps().map(|step| {
            ((step - ray * step.dot(normal) / ray.dot(normal).min(-1e-4)) * depth).xz().abs()
        });
        let (color, takes_shadow) = match sample.cover {
            Cover::Grass => (pattern::grass(at, across.max(down)), true),
            Cover::Paving if normal.y > 0.5 => (pattern::paving(at, across.max(down)), true),
            Cover::Paving => (vec3(0.46, 0.42, 0.36), false),
            Cover::Shape => (polloi_crowd::SHAPE_COLOR, false),
            Cover::Rim => (vec3(0.24, 0.21, 0.17), false),
            _ => (vec3(0.045, 0.065, 0.085), false),
        };
        let color = if takes_shadow { sample.paint.over(color) } else { color };
        let (clear, haze) = self.light.air(depth * ray.length());
        let shadowed = color * self.light.ambient(normal) * clear + haze;
        let sunlit = shadowed + color * self.light.direct(normal) * clear;
        [sunlit, if takes_shadow { shadowed } else { sunlit }]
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

    fn is_beside(&self, other: &Self) -> bool {
        (self.cover, self.paint) == (other.cover, other.paint)
            && (self.nearness - other.nearness).abs() <= 0.02 * self.nearness
            && self.value.dot(other.value) > 0.9
    }
}

fn centre(column: usize, row: usize) -> Vec2 {
    vec2(column as f32, row as f32) + 0.5
}
