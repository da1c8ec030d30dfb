//! Draws some poses side by side, without perspective.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{FEET, Posed, Subject};
use crate::lens::SAMPLES;
use crate::picture::{Picture, encode};
use crate::raster::Window;
use crate::terrain::smooth_normals;

const WALL: Vec3 = Vec3::new(0.6, 0.63, 0.68);
const FLOOR: Vec3 = Vec3::new(0.4, 0.41, 0.42);
/// Towards the light, with Z towards the eye.
const LIGHT: Vec3 = Vec3::new(0.36, 0.6, 0.71);
/// The parts of a tile that a body fills at rest, and at most.
const USUAL: f32 = 0.74;
const FULLEST: f32 = 0.94;
/// Radians from straight ahead of the subject to the eye.
pub(super) const YAW: f32 = 0.9;

/// The view that every row shares.
pub(super) struct Framing {
    pub tile: [u32; 2],
    /// From ahead of the right side and a little above, so that a walk goes to the right.
    turn: Quat,
    /// Samples in a unit, unless a row needs more room.
    scale: f32,
}

fn extent(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

impl Framing {
    pub fn new(rest: &[Vec3], tile: [u32; 2]) -> Self {
        let turn = Quat::from_rotation_x(0.14) * Quat::from_rotation_y(YAW);
        let [low, high] = extent(rest.iter().map(|&point| turn * point));
        let room =
            Vec2::from(tile.map(|side| side as f32)) * SAMPLES as f32 * Vec2::new(FULLEST, USUAL);
        Self { tile, turn, scale: (room / (high - low).xy().max(Vec2::splat(1e-6))).min_element() }
    }

    pub fn draw(&self, subject: &Subject, poses: &[Posed]) -> Picture {
        let lowest = || extent(poses.iter().flat_map(|pose| pose.points.iter().copied()))[0].y;
        let ground = if subject.is_grounded { 0.0 } else { lowest() };
        // Each pose is in the middle of its tile, however far it has travelled.
        let seen = |pose: &Posed| {
            let [low, high] = extent(pose.points.iter().copied());
            let origin = low.midpoint(high).with_y(ground);
            let [low, high] = extent(pose.points.iter().map(|&at| self.turn * (at - origin)));
            (origin, low.x.midpoint(high.x), [low, high])
        };
        let seen = Vec::from_iter(poses.iter().map(seen));
        let [low, high] = extent(seen.iter().flat_map(|own| own.2).chain([Vec3::ZERO]));
        let widest = seen.iter().map(|(.., [low, high])| high.x - low.x).fold(0.0, f32::max);
        let [width, height] = self.tile.map(|side| side as usize * SAMPLES);
        let room = Vec2::new(width as f32, height as f32);
        let scale =
            (room * FULLEST / Vec2::new(widest, high.y - low.y)).min_element().min(self.scale);
        let base = (0.97 * room.y + low.y * scale).min((0.9 * room.y).max(high.y * scale));

        let mut strip = Picture::new([self.tile[0] * poses.len() as u32, self.tile[1]], [0; 3]);
        let (window, mut normals) = (Window { width, rows: 0..height }, Vec::new());
        for ((pose, &(origin, middle, _)), index) in poses.iter().zip(&seen).zip(0..) {
            let project = |point: Vec3| {
                let at = (self.turn * (point - origin) - Vec3::X * middle) * scale;
                Vec3::new(0.5 * room.x + at.x, base - at.y, 1.0) * (4.0 - at.z / room.max_element())
            };
            let back =
                |at: usize| if (at / width) as f32 > base - 0.06 * room.y { FLOOR } else { WALL };
            let mut samples = Vec::from_iter((0..width * height).map(|at| (0.0, back(at))));
            let mesh = pose.mesh.as_deref().unwrap_or(&subject.mesh);
            smooth_normals(&pose.points, &mesh.triangles, &mut normals);
            let light = |normal: Vec3| {
                let normal = self.turn * normal;
                // The inside of a cape or a wing is lit as its outside would be.
                Vec3::splat(0.25 + 0.85 * (normal * normal.z.signum()).dot(LIGHT).max(0.0))
            };
            let corners = pose.points.iter().zip(&normals);
            let corners =
                Vec::from_iter(corners.map(|(&at, &normal)| (project(at), light(normal))));
            for (triangle, &color) in mesh.triangles.iter().zip(&mesh.colors) {
                window.triangle(triangle.map(|at| corners[at as usize]), |at, nearness, light| {
                    if nearness > samples[at].0 {
                        samples[at] = (nearness, (color + 0.012) * light);
                    }
                });
            }
            for (foot, ink) in pose.contacts.iter().zip(FEET) {
                let color = polloi_motion::linear(Vec3::from(ink.map(f32::from)) / 255.0);
                let Some(foot) = foot else { continue };
                window
                    .disc(project(foot.with_y(ground)), 0.022 * room.y, |at| samples[at].1 = color);
            }
            let pixel = |at: usize| {
                let corner = (at / (width / SAMPLES) * width + at % (width / SAMPLES)) * SAMPLES;
                let own = (0..SAMPLES * SAMPLES)
                    .map(|at| samples[corner + at / SAMPLES * width + at % SAMPLES].1);
                encode(own.sum::<Vec3>() / (SAMPLES * SAMPLES) as f32)
            };
            let pixels = (0..samples.len() / (SAMPLES * SAMPLES)).map(pixel).collect();
            strip.paste(&Picture { size: self.tile, pixels }, [index * self.tile[0], 0]);
        }
        strip
    }
}
