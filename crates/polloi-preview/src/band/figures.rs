//! Drawing agents on a band: their bodies, their shadows, and the dots that stand for them.

use glam::{Affine3, Vec3};

use super::{Band, Sample, darken};
use crate::figure::Figure;
use crate::lens::SAMPLES;
use crate::sieve::Sieve;
use crate::terrain::{Cover, summed_normals};

/// The least radius of an agent seen from above, in pixels.
const MARKER: f32 = 1.2;

/// The piece in hand. Each list has one for each vertex.
#[derive(Default)]
pub(super) struct Skin {
    points: Vec<Vec3>,
    projected: Vec<Vec3>,
    normals: Vec<Vec3>,
    /// Only vertices that may be seen are lit.
    lighting: Vec<Option<Vec3>>,
    sieve: Sieve,
}

impl Band<'_> {
    /// Draws a body. What is hidden costs little, so the nearest should come first.
    pub fn body(&mut self, figure: &Figure) {
        let matrices = figure.moves();
        figure.look.pieces.iter().for_each(|&piece| self.piece(figure, piece, &matrices));
    }

    fn piece(&mut self, figure: &Figure, piece: usize, matrices: &[Affine3]) {
        let body = &figure.wardrobe.pieces[piece].levels[figure.level];
        let Skin { points, projected, normals, lighting, sieve } = &mut self.skin;
        body.skin_by(matrices, points);
        projected.clear();
        projected.extend(points.iter().map(|&point| self.lens.project(point)));
        let mesh = (&projected[..], &body.triangles[..]);
        let is_open = figure.build.finishes[piece].is_open;
        let seen = sieve.sift(&self.window, mesh, is_open, |index, nearness| {
            nearness > self.samples[index].nearness
        });
        if seen.is_empty() {
            return;
        }
        summed_normals(points, &body.triangles, normals);
        lighting.clear();
        lighting.resize(points.len(), None);
        let (clear, haze) = self.light.air(figure.foot.length());
        let to_eye = -figure.places[0].position.normalize_or_zero();
        let light = |at: usize| {
            let normal = normals[at].normalize_or(Vec3::Y);
            // Less sky reaches the legs, and a fill from the eye keeps the shaded side round.
            let open = 0.6 + 0.4 * (points[at].y - figure.foot.y) / figure.height();
            // A body that is pitched reaches further than its height.
            let open = if figure.flies { open.clamp(0.6, 1.0) } else { open };
            let fill = 0.2 * normal.dot(to_eye).max(0.0);
            let ambient = (self.light.ambient(normal) + fill) * open;
            (ambient + self.light.direct(normal)) * clear
        };
        for &triangle in seen {
            let corners = body.triangles[triangle].map(|at| {
                let at = at as usize;
                (projected[at], *lighting[at].get_or_insert_with(|| light(at)))
            });
            // Even black cloth scatters a little, which is what shows its form.
            let color = figure.color(piece, triangle) + 0.012;
            self.window.triangle(corners, |index, nearness, lighting| {
                if nearness > self.samples[index].nearness {
                    self.samples[index] = Sample::of_body(nearness, color * lighting + haze);
                }
            });
        }
    }

    /// Lays a body flat on its own piece of ground, which keeps the edge crisp at any distance.
    /// Ground that is hidden costs little, so the bodies should come first.
    pub fn shadow(&mut self, figure: &Figure) {
        let (reach, matrices) = (0.6 * figure.height(), figure.moves());
        let Skin { points, sieve, .. } = &mut self.skin;
        for &piece in &figure.look.pieces {
            let body = &figure.wardrobe.pieces[piece].levels[figure.shadow_level];
            body.skin_by(&matrices, points);
            for point in points.iter_mut() {
                *point = self.lens.project(figure.shadow_of(*point));
            }
            // Either side of a closed body covers the whole of its shadow.
            let is_open = figure.build.finishes[piece].is_open;
            let sunlit =
                sieve.sift(&self.window, (points, &body.triangles), is_open, |index, _| {
                    let sample = &self.samples[index];
                    !sample.shadowed & (sample.cover != Cover::Body)
                });
            for &triangle in sunlit {
                let corners = body.triangles[triangle].map(|at| points[at as usize]);
                darken(&self.window, &mut self.samples, corners, reach);
            }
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
}
