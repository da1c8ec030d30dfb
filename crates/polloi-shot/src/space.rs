//! The units and up axis that a shot is written in. Inside, everything is metres with Y up.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A unit of length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Units {
    #[default]
    Metres,
    Centimetres,
    Millimetres,
    Decimetres,
    Inches,
    Feet,
    Yards,
}

impl Units {
    /// Metres in one unit.
    #[inline]
    pub fn metres(self) -> f64 {
        [1.0, 0.01, 0.001, 0.1, 0.0254, 0.3048, 0.9144][self as usize]
    }
}

/// The axis that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Up {
    /// Heading 0 faces +Z.
    #[default]
    Y,
    /// Heading 0 faces -Y: the Y-up world turned a quarter about X.
    Z,
}

/// How a shot's files, and its exports, measure the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Space {
    /// The unit of length.
    pub units: Units,
    /// The up axis.
    pub up: Up,
}

impl Space {
    /// A point as it is written, in metres with Y up.
    #[inline]
    pub fn point_in(self, point: DVec3) -> DVec3 {
        self.units.metres()
            * match self.up {
                Up::Y => point,
                Up::Z => DVec3::new(point.x, point.z, 0.0 - point.y),
            }
    }

    /// A point of the ground plane as it is written, as X and Z in metres.
    pub fn plane_point_in(self, point: DVec2) -> DVec2 {
        self.units.metres() * if self.up == Up::Y { point } else { point.with_y(0.0 - point.y) }
    }

    /// A point in metres with Y up, as it is to be written.
    #[inline]
    pub fn point_out(self, point: DVec3) -> DVec3 {
        let turned = match self.up {
            Up::Y => point,
            Up::Z => DVec3::new(point.x, 0.0 - point.z, point.y),
        };
        turned / self.units.metres()
    }
}
