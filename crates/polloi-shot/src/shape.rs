//! Shapes that move as they are keyed.

use glam::{DMat3, DQuat, DVec3};
use polloi_nav::{Polyhedron, Primitive, Volume};
use serde::{Deserialize, Serialize};

use crate::Keyed;

/// A body that moves as it is keyed, and never yields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// Its name.
    pub name: String,
    /// What it is, before it is scaled.
    pub form: Form,
    /// Whether agents see it and keep clear.
    pub avoid: bool,
    /// Its centre.
    pub at: Keyed<DVec3>,
    /// Its turns about X, Y and Z.
    pub rotate: Keyed<DVec3>,
    /// The order in which it makes those turns.
    pub order: RotateOrder,
    /// Multiplies its size along its own axes.
    pub scale: Keyed<DVec3>,
}

/// A shape's geometry, about its own centre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// A box of this full size.
    Box(DVec3),
    /// A sphere of this radius.
    Sphere(f64),
    /// All that is within a radius of a line along Y.
    Capsule {
        /// The radius.
        radius: f64,
        /// Half of the line's length.
        half_length: f64,
    },
    /// The convex hull of a mesh, whose origin counts as its centre.
    Hull(Polyhedron),
}

/// Which of the world's axes a shape turns about first, second and last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RotateOrder {
    /// That of a shot with Y up.
    Xyz,
    /// What X, Y and Z become in a shot with Z up.
    Xzy,
}

/// A shape at one moment: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapePose {
    /// From the shot's origin.
    pub position: DVec3,
    /// From the shape's space to the world's.
    pub rotation: DQuat,
    /// Along its own axes. It may be zero or negative.
    pub scale: DVec3,
}

impl RotateOrder {
    pub(crate) fn rotation(self, turns: DVec3) -> DQuat {
        let (y, z) = (DQuat::from_rotation_y(turns.y), DQuat::from_rotation_z(turns.z));
        let later = if self == Self::Xyz { z * y } else { y * z };
        later * DQuat::from_rotation_x(turns.x)
    }
}

impl ShapePose {
    pub(crate) fn volume(self, form: &Form) -> Volume {
        let (primitive, half) = match *form {
            Form::Box(size) => (Primitive::Cube, size / 2.0),
            Form::Sphere(radius) => (Primitive::Ball, DVec3::splat(radius)),
            Form::Capsule { radius, half_length } => {
                let half = DVec3::new(radius, radius + half_length, radius);
                (Primitive::Capsule(((half_length / half.y) as f32).min(1.0 - 1e-6)), half)
            }
            Form::Hull(ref solid) => return self.hull(solid),
        };
        let axes = DMat3::from_quat(self.rotation) * DMat3::from_diagonal(half * self.scale.abs());
        Volume { primitive, centre: self.position.as_vec3(), axes: axes.as_mat3() }
    }

    /// Unlike the other forms, a hull is not its own mirror image.
    fn hull(self, solid: &Polyhedron) -> Volume {
        let (middle, half) = solid.extent();
        let axes = DMat3::from_quat(self.rotation) * DMat3::from_diagonal(self.scale);
        Volume {
            primitive: Primitive::Faceted(solid.clone()),
            centre: (self.position + axes * middle.as_dvec3()).as_vec3(),
            axes: (axes * DMat3::from_diagonal(half.as_dvec3())).as_mat3(),
        }
    }
}

impl Shape {
    /// Its pose at any time, in seconds from the first frame.
    pub fn pose(&self, time: f64) -> ShapePose {
        let rotation = self.order.rotation(self.rotate.at(time));
        ShapePose { position: self.at.at(time), rotation, scale: self.scale.at(time) }
    }

    /// The space that it fills at a time.
    pub fn volume(&self, time: f64) -> Volume {
        self.volume_at(self.pose(time))
    }

    /// The space that it fills in a pose.
    pub fn volume_at(&self, pose: ShapePose) -> Volume {
        pose.volume(&self.form)
    }

    /// Whether any of its settings has more than one key.
    pub fn is_keyed(&self) -> bool {
        self.key_counts() != [1; 3]
    }

    /// Whether all of its keys are alike.
    pub fn is_fixed(&self) -> bool {
        let keys = [&self.at, &self.rotate, &self.scale];
        keys.iter().all(|keys| keys.0.iter().all(|key| key.1 == keys.0[0].1))
    }

    pub(crate) fn key_counts(&self) -> [usize; 3] {
        [&self.at, &self.rotate, &self.scale].map(|keyed| keyed.0.len())
    }
}
