//! The sun, the sky and the haze. Colours are linear RGB.

use glam::{Vec3, vec3};
use polloi_shot::View;

const SUN: Vec3 = vec3(1.22, 1.08, 0.88);
const FROM_SKY: Vec3 = vec3(0.36, 0.43, 0.55);
const FROM_GROUND: Vec3 = vec3(0.22, 0.21, 0.16);
const HORIZON: Vec3 = vec3(0.72, 0.78, 0.84);
const ZENITH: Vec3 = vec3(0.13, 0.32, 0.72);
const CLOUD: Vec3 = vec3(0.93, 0.92, 0.91);
/// The metres of air that hide half of what is behind them.
const HAZE: f32 = 620.0;

/// The light of a whole preview.
pub struct Light {
    /// Towards the sun.
    pub sun: Vec3,
    hazy: bool,
}

impl Light {
    /// Puts the sun over a view's left shoulder, where it models bodies and lays shadows in sight.
    pub fn new(view: &View, hazy: bool) -> Self {
        let right = (view.rotation.as_quat() * Vec3::X).with_y(0.0).normalize_or(Vec3::X);
        let sun = right * -0.68 + right.cross(Vec3::Y) * 0.34 + Vec3::Y * 0.65;
        Self { sun: sun.normalize(), hazy }
    }

    /// The sunlight on a surface that is not in shadow.
    #[inline]
    pub fn direct(&self, normal: Vec3) -> Vec3 {
        SUN * normal.dot(self.sun).max(0.0)
    }

    /// The light from everywhere else.
    #[inline]
    pub fn ambient(&self, normal: Vec3) -> Vec3 {
        FROM_GROUND.lerp(FROM_SKY, 0.5 + 0.5 * normal.y)
    }

    /// The part of a colour that crosses `distance` metres of air, and the colour that air adds.
    #[inline]
    pub fn air(&self, distance: f32) -> (f32, Vec3) {
        let thickness = if self.hazy { distance / HAZE } else { 0.0 };
        let clear = 1.0 / (1.0 + thickness * (0.15 + 0.85 * thickness));
        (clear, HORIZON * (1.0 - clear))
    }

    /// The sky in a direction that rises so much, with so much [`crate::pattern::cloud`].
    #[inline]
    pub fn sky(&self, rise: f32, cloud: f32) -> Vec3 {
        let clear = HORIZON.lerp(ZENITH, 1.3 * rise / (rise + 0.3));
        let cover = (cloud * 1.7 + 0.2).clamp(0.0, 1.0) * (rise * 14.0).min(1.0);
        clear.lerp(CLOUD, cover * cover * (3.0 - 2.0 * cover) * 0.9)
    }
}
