//! The shot's camera, and what it sees at one moment.

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::{Keyed, Timing};

/// The width of the film back, in millimetres.
pub const FILM_WIDTH: f64 = 36.0;

/// A keyed camera. Points are from the shot's origin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// Where it is.
    pub at: Keyed<DVec3>,
    /// The point in the middle of the picture.
    pub look_at: Keyed<DVec3>,
    /// Its turn about the line of sight, anticlockwise from behind.
    pub roll: Keyed<f64>,
    /// In millimetres.
    pub focal_length: Keyed<f64>,
    /// The picture's width and height in pixels.
    pub resolution: [u32; 2],
}

/// A camera at one moment. It looks along its own -Z with +Y up, as in Maya and USD.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// From the shot's origin.
    pub position: DVec3,
    /// From the camera's space to the world's.
    pub rotation: DQuat,
    /// In millimetres.
    pub focal_length: f64,
    /// The picture's width and height in pixels.
    pub resolution: [u32; 2],
}

impl Camera {
    /// The view at a time in seconds from the first frame.
    pub fn view(&self, time: f64) -> View {
        let mut view = View::looking(
            self.at.at(time),
            self.look_at.at(time),
            self.focal_length.at(time),
            self.resolution,
        );
        view.rotation *= DQuat::from_rotation_z(self.roll.at(time));
        view
    }

    /// Whether it moves or zooms within these frames.
    pub fn moves(&self, timing: Timing) -> bool {
        let on = |frame: i32| {
            let time = timing.seconds(frame.into());
            (
                self.at.at(time),
                self.look_at.at(time),
                self.roll.at(time),
                self.focal_length.at(time),
            )
        };
        self.is_keyed() && timing.frames().any(|frame| on(frame) != on(timing.first))
    }

    /// Whether it moves or zooms.
    pub fn is_keyed(&self) -> bool {
        [self.at.0.len(), self.look_at.0.len(), self.roll.0.len(), self.focal_length.0.len()]
            != [1; 4]
    }
}

impl View {
    /// A level view of `target`. Looking straight down, +X is to the right.
    pub fn looking(
        position: DVec3,
        target: DVec3,
        focal_length: f64,
        resolution: [u32; 2],
    ) -> Self {
        let back = (position - target).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back));
        Self { position, rotation, focal_length, resolution }
    }

    /// The focal length in pixels.
    pub fn focal_pixels(&self) -> f64 {
        self.focal_length / FILM_WIDTH * f64::from(self.resolution[0])
    }
}
