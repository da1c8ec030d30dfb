//! How far a point may stray before the camera shows it.

use glam::{DVec3, Vec3};

/// The part of the bound that is spent. The rest covers arithmetic in single precision.
const SPENT: f64 = 0.98;
/// Metres set aside for the rounding of numbers in files.
const ROUNDING: f32 = 4e-5;

/// A camera at one moment, and a bound in its pixels.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub(super) position: DVec3,
    pub(super) forward: Vec3,
    /// The bound, as a part of the focal length.
    pub(super) angle: f32,
    /// The cosine of the angle from the middle of the picture to its corner.
    pub(super) corner: f32,
}

impl Sight {
    /// A camera that looks along the unit vector `forward`, and a bound of `pixels`.
    pub fn new(
        position: DVec3,
        forward: DVec3,
        focal_pixels: f64,
        resolution: [u32; 2],
        pixels: f64,
    ) -> Self {
        let [width, height] = resolution.map(f64::from);
        let corner = DVec3::new(width / 2.0, height / 2.0, focal_pixels).normalize().z as f32;
        let angle = (SPENT * pixels / focal_pixels).min(1e3) as f32;
        Self { position, forward: forward.as_vec3(), angle, corner }
    }

    /// The same camera, with this part of the bound.
    pub fn tightened(self, part: f32) -> Self {
        Self { angle: self.angle * part, ..self }
    }

    /// No more than the least [`Self::allowance`] within `radius` of a point.
    pub fn allowance_around(&self, seen: Vec3, radius: f32) -> f32 {
        // An allowance changes fastest in the picture's corner.
        let slope = (4.0 / (self.corner * self.corner) - 3.0).sqrt();
        self.allowance(seen) * (1.0 - slope * radius / seen.length()).max(0.0)
    }

    /// From the camera to a point.
    pub fn to(&self, point: DVec3) -> Vec3 {
        (point - self.position).as_vec3()
    }

    /// How many metres a point may move in any direction, given the way [`Self::to`] it.
    ///
    /// At depth z and distance d, a small move of m shifts its image by at most m d / z² focal
    /// lengths. A point off screen counts as one in the picture's corner at the same distance.
    #[inline(always)]
    pub fn allowance(&self, seen: Vec3) -> f32 {
        let distance = seen.length().max(1e-6);
        let depth = seen.dot(self.forward).max(self.corner * distance);
        // The second term allows for the move itself bringing the point nearer.
        let metres = self.angle * depth * depth / (distance + self.angle * depth);
        (metres - ROUNDING).max(1e-6)
    }
}
