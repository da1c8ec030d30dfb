//! Keeps a body out of the ground between poses that are both clear of it.

use glam::{Quat, Vec3, Vec3Swizzles, Vec4};

use super::Bones;
use crate::curve::smoothstep;
use crate::{Part, Placed, Solid};

/// The least distance at which a turn of its limb is used to lift a point, in metres.
const SHORTEST_LEVER: f32 = 0.08;

/// A part that turns freely, with any that are hinged to it, as a thigh with its shin.
pub(super) struct Limb {
    joint: usize,
    /// That joint and all that hang from it.
    under: Vec<usize>,
    ends: Vec<End>,
}

/// A ball at one end of a part.
struct End {
    joint: usize,
    point: Vec3,
    radius: f32,
}

impl Limb {
    /// Parents first. `under` gives a joint and all that hang from it. `carrier` gives the
    /// last joint that shares a part's bend, and the part's place in that joint's space.
    pub fn all(
        parts: &[Part],
        under: impl Fn(usize) -> Vec<usize>,
        carrier: impl Fn(usize) -> (usize, Placed),
    ) -> Vec<Self> {
        let (mut limbs, mut homes) = (Vec::<Self>::new(), Vec::<usize>::new());
        for (index, part) in parts.iter().enumerate() {
            let is_hinge = part.limits.ranges[..2] == [[0.0; 2]; 2];
            let home = part.parent.filter(|_| is_hinge).map_or(limbs.len(), |parent| homes[parent]);
            if home == limbs.len() {
                limbs.push(Self { joint: part.joint, under: under(part.joint), ends: Vec::new() });
            }
            let (points, radius) = match part.solid {
                Solid::Capsule { ends, radius } => (ends.to_vec(), radius),
                Solid::Box { centre, rotation, half } => {
                    let sign = |corner: usize, axis: usize| (corner >> axis & 1) as f32 * 2.0 - 1.0;
                    let way = |corner| Vec3::from([0, 1, 2].map(|axis| sign(corner, axis)));
                    ((0..8).map(|corner| centre + rotation * (half * way(corner))).collect(), 0.0)
                }
            };
            let (joint, place) = carrier(index);
            let end = |point: Vec3| End { joint, point: place.point(point), radius };
            limbs[home].ends.extend(points.into_iter().map(end));
            homes.push(home);
        }
        limbs
    }
}

impl Bones {
    /// Lifts what has sunk into the `floor`, but no higher than a joint's point is `expected` to
    /// be, so that neither physics nor a clip is overruled. A limb turns whole, and no hinge bends.
    pub(super) fn clear_the_ground(
        &self,
        places: &mut [Placed],
        expected: &dyn Fn(usize, Vec3) -> f32,
        floor: &dyn Fn(Vec3) -> f32,
    ) {
        let depth = |end: &End, places: &[Placed]| {
            let (at, height) = (places[end.joint].point(end.point), expected(end.joint, end.point));
            if at.y < height { (height.min(floor(at) + end.radius) - at.y).max(0.0) } else { 0.0 }
        };
        let raise = |limbs: &[Limb], places: &mut [Placed]| {
            let ends = limbs.iter().flat_map(|limb| &limb.ends);
            let rise = ends.map(|end| depth(end, places)).fold(0.0, f32::max);
            self.limbs[0].under.iter().for_each(|&joint| places[joint].position.y += rise);
        };
        raise(&self.limbs[..1], places);
        for limb in &self.limbs[1..] {
            let pivot = places[limb.joint].position;
            let lift =
                |end: &End| lifting(places[end.joint].point(end.point) - pivot, depth(end, places));
            // The greatest counts for most, with no jump where another takes its place.
            let lifts = limb.ends.iter().filter_map(lift);
            let sum: Vec4 = lifts.map(|own| own.extend(1.0) * own.length_squared()).sum();
            if sum.w > 1e-12 {
                let turn = Quat::from_scaled_axis(sum.truncate() / sum.w);
                let turn = Placed { position: pivot - turn * pivot, rotation: turn };
                limb.under.iter().for_each(|&joint| places[joint] = turn.then(places[joint]));
            }
        }
        raise(&self.limbs, places);
    }
}

/// The turn that lifts the end of a lever, as a scaled axis. One that hangs straight down would have
/// to swing wide, so it does less of the lifting the steeper it is.
fn lifting(lever: Vec3, rise: f32) -> Option<Vec3> {
    let length = Some(lever.length()).filter(|&length| rise > 0.0 && length > SHORTEST_LEVER)?;
    let (way, rise) = (lever / length, rise / length);
    let level = way.xz().length();
    let angle = (rise * smoothstep(level / 0.8) / level.max(0.1)).min(1.0);
    Some(way.cross(Vec3::Y).try_normalize()? * angle)
}
