//! How large a length is in the cameras' pictures.

use glam::{DMat3, DVec2, DVec3};
use polloi_crowd::NamedCamera;
use polloi_shot::View;

use crate::Fault;

/// Whatever is nearer to a camera is taken to be this far from it, in metres.
const NEAREST: f64 = 0.1;

/// Every camera on one frame.
pub struct Screens(Vec<(View, DMat3)>);

impl Screens {
    pub fn new(cameras: &[NamedCamera], seconds: f64) -> Self {
        let views = cameras.iter().map(|own| own.camera.view(seconds));
        Self(views.map(|view| (view, DMat3::from_quat(view.rotation.inverse()))).collect())
    }

    /// The pixels that a length at a point covers if it lies across the view, and the camera in which
    /// that is most. A camera counts if anything within `radius` of the point is in its picture.
    pub fn pixels(&self, at: DVec3, radius: f32, metres: f32) -> (f32, usize) {
        let mut most = (0.0, 0);
        for (camera, (view, into)) in self.0.iter().enumerate() {
            let (own, radius) = (*into * (at - view.position), f64::from(radius));
            let scale = view.focal_pixels() / (-own.z).max(NEAREST);
            let picture = DVec2::from(view.resolution.map(f64::from));
            let edge = 0.5 * picture + radius * scale;
            let pixels = (f64::from(metres) * scale).min(picture.length()) as f32;
            if own.z < 0.0 && (own.truncate().abs() * scale).cmple(edge).all() && pixels > most.0 {
                most = (pixels, camera);
            }
        }
        most
    }

    /// A fault with the size of the distance by which it is wrong.
    pub fn sized(&self, fault: Fault, radius: f32, metres: f32) -> Fault {
        let (pixels, camera) = self.pixels(fault.at, radius, metres);
        Fault { pixels, camera, ..fault }
    }
}
