//! Fits a capsule or a box to a cloud of points.

use glam::{Mat3, Quat, Vec3};

use super::Solid;

/// The share of a part's skin that its capsule holds.
const HELD: f32 = 0.8;

/// The middle and half the size of some points, on the axes of `rotation`.
fn bounds(points: &[Vec3], rotation: Quat) -> (Vec3, Vec3) {
    let own = points.iter().map(|&point| rotation.inverse() * point);
    let [low, high] =
        own.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)]);
    (low.midpoint(high), 0.5 * (high - low))
}

/// How far most of some points are from a line through their middle, which runs `reach` each way
/// along the X of `rotation`.
pub(super) fn thickness(points: &[Vec3], rotation: Quat, reach: f32) -> f32 {
    let (centre, _) = bounds(points, rotation);
    let gap = |&point: &Vec3| {
        let own = (rotation.inverse() * point - centre).abs();
        own.with_x((own.x - reach).max(0.0)).length()
    };
    let mut gaps = Vec::from_iter(points.iter().map(gap));
    gaps.sort_by(f32::total_cmp);
    gaps[(HELD * gaps.len() as f32) as usize]
}

/// Axes whose X is the way that the points spread most, and whose Y is the next.
pub(super) fn principal_axes(points: &[Vec3]) -> Quat {
    let mean = points.iter().sum::<Vec3>() / points.len() as f32;
    let outer = |at: Vec3| Mat3::from_cols(at * at.x, at * at.y, at * at.z);
    let spread: Mat3 = points.iter().map(|&point| outer(point - mean)).sum();
    let widest = |start: Vec3, across: Vec3| {
        let again = |way: Vec3, _| (spread * way).reject_from_normalized(across).normalize_or(way);
        (0..32).fold(start, again)
    };
    let x = widest(Vec3::new(0.36, 0.48, 0.8), Vec3::ZERO);
    let y = widest(x.any_orthonormal_vector(), x);
    let y = y.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

impl Solid {
    /// The box round some points, with no half of its size under `least`.
    pub(crate) fn block(points: &[Vec3], rotation: Quat, least: f32) -> Self {
        let (centre, half) = bounds(points, rotation);
        Self::Box { centre: rotation * centre, rotation, half: half.max(Vec3::splat(least)) }
    }

    /// A capsule as long as some points are along the X of `rotation`, which holds most of them.
    pub(crate) fn capsule(points: &[Vec3], rotation: Quat, least: f32) -> Self {
        let (_, half) = bounds(points, rotation);
        let radius = thickness(points, rotation, (half.x - 0.5 * (half.y + half.z)).max(0.0));
        Self::rod(points, rotation, radius.max(least))
    }

    /// The same with a given radius.
    pub(super) fn rod(points: &[Vec3], rotation: Quat, radius: f32) -> Self {
        let (centre, half) = bounds(points, rotation);
        let reach = Vec3::X * (half.x - radius).max(0.0);
        Self::Capsule { ends: [centre - reach, centre + reach].map(|end| rotation * end), radius }
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        match *self {
            Self::Capsule { ends, .. } => ends[0].midpoint(ends[1]),
            Self::Box { centre, .. } => centre,
        }
    }

    /// Cubic metres.
    pub fn volume(&self) -> f32 {
        match *self {
            Self::Capsule { ends, radius } => {
                std::f32::consts::PI * radius * radius * (ends[0].distance(ends[1]) + radius / 0.75)
            }
            Self::Box { half, .. } => 8.0 * half.element_product(),
        }
    }

    /// Its point that is furthest along a unit vector.
    pub fn furthest(&self, way: Vec3) -> Vec3 {
        match *self {
            Self::Capsule { ends, radius } => {
                ends[usize::from((ends[1] - ends[0]).dot(way) > 0.0)] + way * radius
            }
            Self::Box { centre, rotation, half } => {
                centre + rotation * half.copysign(rotation.inverse() * way)
            }
        }
    }

    /// A capsule of some radius, as long as this is where the radius allows.
    pub fn with_radius(&self, radius: f32) -> Self {
        let (way, length) = match *self {
            Self::Capsule { ends, radius } => {
                let (way, length) = (ends[1] - ends[0]).normalize_and_length();
                (way, 0.5 * length + radius)
            }
            Self::Box { rotation, half, .. } => {
                (rotation * Vec3::AXES[half.max_position()], half.max_element())
            }
        };
        let reach = way * (length - radius).max(0.0);
        Self::Capsule { ends: [self.centre() - reach, self.centre() + reach], radius }
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_length = |length: f32| (1e-6..1e6).contains(&length);
        match *self {
            Self::Capsule { ends, radius } => {
                ends.iter().all(|end| end.is_finite()) && is_length(radius)
            }
            Self::Box { centre, rotation, half } => {
                centre.is_finite()
                    && rotation.is_normalized()
                    && half.to_array().map(is_length) == [true; 3]
            }
        }
    }
}
