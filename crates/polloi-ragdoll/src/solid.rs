//! Convex solids, where they are, and the gaps between them.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::query;
use rapier3d::parry::shape::SharedShape;
use rapier3d::parry::transformation::try_convex_hull;
use serde::{Deserialize, Serialize};

/// What is thinner than this, in metres, is nothing.
const THINNEST: f32 = 1e-4;
/// Half the thickness that the hull of a flat mesh is given.
const SHEET: f32 = 0.005;
/// The facets round a sphere or a capsule that is scaled unevenly.
const FACETS: u32 = 16;

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Of its origin.
    pub position: Vec3,
    /// From its own axes to the outer ones.
    pub rotation: Quat,
}

impl Place {
    /// Not rotated.
    pub fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }

    /// A point of its own space, in the outer one.
    pub fn point(self, own: Vec3) -> Vec3 {
        self.position + self.rotation * own
    }

    /// A point of the outer space, in its own.
    pub fn own(self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    /// A share of the way to another.
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.slerp(other.rotation, share).normalize(),
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.position.is_finite() && (self.rotation.length_squared() - 1.0).abs() < 0.1
    }

    pub(crate) fn pose(self) -> Pose {
        Pose::from_parts(self.position, self.rotation)
    }

    pub(crate) fn of(pose: &Pose) -> Self {
        Self { position: pose.translation, rotation: pose.rotation.normalize() }
    }
}

/// A box on the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// Its least corner.
    pub low: Vec3,
    /// Its greatest.
    pub high: Vec3,
}

impl Bounds {
    /// What holds both.
    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Larger on every side.
    pub fn grown(self, by: f32) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    /// Whether they share a point.
    pub fn meets(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    /// Its middle.
    pub fn centre(self) -> Vec3 {
        (self.low + self.high) / 2.0
    }
}

/// Where two solids are nearest, or deepest in each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// Negative where they overlap.
    pub distance: f32,
    /// From the first towards the second.
    pub normal: Vec3,
    /// On the first.
    pub point: Vec3,
}

/// A convex shape in some space of its own. A clone shares it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solid {
    pub(crate) shape: SharedShape,
    pub(crate) offset: Place,
}

impl Solid {
    fn new(shape: SharedShape) -> Self {
        Self { shape, offset: Place::default() }
    }

    /// About the origin.
    pub fn sphere(radius: f32) -> Self {
        Self::new(SharedShape::ball(radius.max(THINNEST)))
    }

    /// All that is within a radius of a line, whose ends may be the same.
    pub fn capsule([from, to]: [Vec3; 2], radius: f32) -> Self {
        if from.distance(to) < THINNEST {
            return Self::sphere(radius).placed(Place::at(from));
        }
        Self::new(SharedShape::capsule(from, to, radius.max(THINNEST)))
    }

    /// A box about the origin, given half its size.
    pub fn cuboid(half: Vec3) -> Self {
        let half = half.max(Vec3::splat(THINNEST));
        Self::new(SharedShape::cuboid(half.x, half.y, half.z))
    }

    /// The convex hull of some points. That of a flat mesh is a centimetre thick.
    pub fn hull(points: &[Vec3]) -> Option<Self> {
        let of = |points: &[Vec3]| {
            let (corners, faces) = try_convex_hull(points).ok()?;
            let shape = SharedShape::convex_mesh(corners, &faces)?;
            (shape.mass_properties(1.0).mass() > 1e-9).then(|| Self::new(shape))
        };
        if points.is_empty() || points.iter().any(|point| !point.is_finite()) {
            return None;
        }
        of(points).or_else(|| {
            let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis * SHEET, axis * -SHEET]);
            of(&sides.flat_map(|by| points.iter().map(move |&at| at + by)).collect::<Vec<_>>())
        })
    }

    /// The same, with its origin at a place.
    pub fn placed(self, offset: Place) -> Self {
        Self { offset, ..self }
    }

    /// Scaled on its own axes. None if nothing is left of it.
    pub fn scaled(&self, scale: Vec3) -> Option<Self> {
        if scale == Vec3::ONE {
            return Some(self.clone());
        }
        let size = self.shape.compute_local_aabb().extents() * scale.abs();
        if !size.is_finite() || size.min_element() < THINNEST {
            return None;
        }
        let offset = Place { position: self.offset.position * scale, ..self.offset };
        let is_even = scale == Vec3::splat(scale.x) && scale.x > 0.0;
        let shape = match self.shape.as_convex_polyhedron() {
            // Parry turns a hull's normals the wrong way under an uneven scale.
            Some(hull) if !is_even => {
                Self::hull(&hull.points().iter().map(|&at| at * scale).collect::<Vec<_>>())?.shape
            }
            _ => SharedShape(self.shape.scale_dyn(scale.abs(), FACETS)?.into()),
        };
        Some(Self { shape, offset })
    }

    /// The gap to another, unless it is wider than `within`.
    pub fn gap(&self, place: Place, other: &Self, others: Place, within: f32) -> Option<Gap> {
        let (own, others) = (self.pose(place), other.pose(others));
        let contact = query::contact(&own, &*self.shape, &others, &*other.shape, within).ok()??;
        Some(Gap { distance: contact.dist, normal: contact.normal1, point: contact.point1 })
    }

    /// What holds it at a place.
    pub fn bounds(&self, place: Place) -> Bounds {
        let bounds = self.shape.compute_aabb(&self.pose(place));
        Bounds { low: bounds.mins, high: bounds.maxs }
    }

    /// No point of it is further from the origin of its space.
    pub fn reach(&self) -> f32 {
        let sphere = self.shape.compute_local_bounding_sphere();
        self.offset.point(sphere.center).length() + sphere.radius
    }

    /// The height of its lowest point at a place.
    pub fn lowest(&self, place: Place) -> f32 {
        let point = |map: &dyn rapier3d::parry::shape::SupportMap| {
            map.support_point(&self.pose(place), Vec3::NEG_Y).y
        };
        self.shape.as_support_map().map_or(place.position.y, point)
    }

    /// The points of it that are first to meet something, at a place: a box's corners, or else its
    /// lowest.
    pub(crate) fn extremes(&self, place: Place) -> impl Iterator<Item = Vec3> {
        let (pose, half) = (self.pose(place), self.shape.as_cuboid().map(|own| own.half_extents));
        let corners = half.into_iter().flat_map(move |half| {
            let sign = |corner: usize, axis: usize| (corner >> axis & 1) as f32 * 2.0 - 1.0;
            (0..8).map(move |corner| {
                pose * (half * Vec3::from([0, 1, 2].map(|axis| sign(corner, axis))))
            })
        });
        let rounded = self.shape.as_support_map().filter(|_| half.is_none());
        corners.chain(rounded.map(|map| map.support_point(&pose, Vec3::NEG_Y)))
    }

    /// Its centre of mass.
    pub(crate) fn centre(&self) -> Vec3 {
        self.offset.point(self.shape.mass_properties(1.0).local_com)
    }

    /// The point of it, or in it, that is nearest to another in its space.
    pub(crate) fn nearest(&self, point: Vec3) -> Vec3 {
        self.shape.project_point(&self.offset.pose(), point, true).point
    }

    fn pose(&self, place: Place) -> Pose {
        place.pose() * self.offset.pose()
    }
}
