//! A volume, made ready for asking how far away it is in three dimensions.

use glam::{Mat3, Vec3};

use crate::{Primitive, Volume};

/// A volume with unit axes.
#[derive(Clone, Debug)]
pub struct Hull {
    primitive: Primitive,
    /// Its middle.
    pub centre: Vec3,
    /// Its unit axes.
    pub axes: Mat3,
    /// From its middle to its surface along each.
    pub half: Vec3,
}

impl Hull {
    /// None for a volume that is scaled to a line or to nothing.
    pub fn new(volume: &Volume) -> Option<Self> {
        let axis = |axis: usize| {
            let [own, one, other] = [0, 1, 2].map(|next| volume.axes.col((axis + next) % 3));
            own.try_normalize().or_else(|| one.cross(other).try_normalize())
        };
        Some(Self {
            primitive: volume.primitive.clone(),
            centre: volume.centre,
            axes: Mat3::from_cols(axis(0)?, axis(1)?, axis(2)?),
            half: Vec3::from([0, 1, 2].map(|axis| volume.axes.col(axis).length().max(5e-4))),
        })
    }

    /// A point, along its axes from its middle.
    #[inline]
    pub fn local(&self, at: Vec3) -> Vec3 {
        self.axes.transpose() * (at - self.centre)
    }

    /// The outward normal of a plane that touches it near a point and has all of it behind, and how
    /// far the point is in front of that plane.
    pub fn clearance(&self, at: Vec3) -> (Vec3, f32) {
        let (own, half) = (self.local(at), self.half);
        let normal = match &self.primitive {
            Primitive::Cube => {
                let beyond = own.abs() - half;
                let nearest_face = Vec3::AXES[beyond.max_position()];
                beyond.max(Vec3::ZERO).normalize_or(nearest_face) * own.signum()
            }
            Primitive::Ball => off_ellipsoid(half, own).normalize_or(Vec3::Y),
            Primitive::Capsule(straight) => {
                let length = half.y * straight;
                let beyond = own.with_y(own.y - own.y.max(-length).min(length));
                off_ellipsoid(half.with_y(half.y - length), beyond).normalize_or(Vec3::X)
            }
            Primitive::Faceted(solid) => solid.normal_near(half, own),
        };
        let extent = match &self.primitive {
            Primitive::Cube => half.dot(normal.abs()),
            Primitive::Ball => (half * normal).length(),
            Primitive::Capsule(straight) => {
                let length = half.y * straight;
                (half.with_y(half.y - length) * normal).length() + length * normal.y.abs()
            }
            Primitive::Faceted(solid) => {
                solid.corners().iter().map(|at| at.dot(half * normal)).fold(f32::MIN, f32::max)
            }
        };
        (self.axes * normal, own.dot(normal) - extent)
    }
}

/// The way to a point from the nearest point of an ellipsoid, by Newton's method from below for that
/// point's multiplier (Eberly).
#[inline]
fn off_ellipsoid(half: Vec3, at: Vec3) -> Vec3 {
    let (squares, scaled) = (half * half, half * at.abs());
    let mut multiplier = (scaled - squares).max_element().max(0.0);
    for _ in 0..4 {
        let parts = (scaled / (squares + multiplier)).map(|part| part * part);
        let slope = 2.0 * (parts / (squares + multiplier)).element_sum();
        multiplier += (parts.element_sum() - 1.0).max(0.0) / slope.max(1e-12);
    }
    at / (squares + multiplier)
}
