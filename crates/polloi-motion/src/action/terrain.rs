//! Suits an action, which was made on level ground, to the ground that it plays on.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::curve::{lerp, smoothstep};
use crate::foot::{Limb, Sole};
use crate::{Character, Placed};

/// Metres over which the slope under a trunk is measured, each way from its middle.
const TRUNK: f32 = 0.35;
/// The least height of a joint of a limb, in metres.
const CLEARANCE: f32 = 0.03;
/// The middle of a head, from its joint.
pub(crate) const SKULL: Vec3 = Vec3::new(0.0, 0.09, 0.0);
/// The most that uneven ground raises a body, beyond its girth, in metres. Any more is a wall, or another floor.
const MOST_CLEARING: f32 = 0.2;
/// The side of a cell of [`eased`] ground, in metres: about a tread.
const RAMP: f32 = 0.3;

/// The height at a point, were each step spread into a ramp over a cell of a grid.
pub(super) fn eased(ground: &dyn Fn(Vec2) -> f32, at: Vec2) -> f32 {
    let (cell, part) = ((at / RAMP).floor(), (at / RAMP).fract_gl());
    let along = |z: f32| [0.0, 1.0].map(|x| ground((cell + Vec2::new(x, z)) * RAMP));
    let [near, far] = [0.0, 1.0].map(along).map(|[left, right]| lerp(left, right, part.x));
    lerp(near, far, part.y)
}

/// From 0 for hips at the height of one who is up to 1 for those of one who is down.
fn lowness(character: &Character, height: f32) -> f32 {
    smoothstep((0.85 - height / character.leg_length()) / 0.6)
}

/// The ground under a body, which counts for more of its tilt as it comes down.
pub(super) struct Bed {
    /// Under the hips.
    floor: Vec3,
    tilt: Quat,
}

impl Bed {
    /// `hips` are in the agent's space, as they would be on level ground.
    pub fn under(character: &Character, hips: Placed, ground: &dyn Fn(Vec2) -> f32) -> Self {
        let (at, low) = (hips.position.xz(), lowness(character, hips.position.y));
        let mut tilt = Quat::IDENTITY;
        if low > 0.0 {
            let middle = at + (hips.rotation * Vec3::Y).xz() * TRUNK;
            let fall = |way: Vec2| ground(middle - way * TRUNK) - ground(middle + way * TRUNK);
            let fall =
                (Vec2::from(Vec2::AXES.map(fall)) / (2.0 * TRUNK)).clamp_length_max(1.0) * low;
            tilt = Quat::from_rotation_arc(Vec3::Y, Vec3::new(fall.x, 1.0, fall.y).normalize());
        }
        Self { floor: hips.position.with_y(ground(at)), tilt }
    }

    pub fn lay(&self, hips: Placed) -> Placed {
        let position = self.floor + self.tilt * Vec3::Y * hips.position.y;
        Placed { position, rotation: self.tilt * hips.rotation }
    }

    /// A clip's foot in the agent's space, as far above the ground as it is in the clip.
    pub fn tread(
        &self,
        sole: &Sole,
        own: &Limb,
        origin: Placed,
        ground: &dyn Fn(Vec2) -> f32,
    ) -> Limb {
        let ankle = origin.then(own.ankle);
        // A slope is longer than the level ground below it, and would snap the knees straight.
        let at = self.floor + self.tilt * (ankle.position - self.floor).with_y(0.0);
        let floor = sole.print(at.xz(), 0.0, &ground).place;
        let ankle = floor.then(Placed { position: Vec3::Y * ankle.position.y, ..ankle });
        Limb { ankle, hinge: floor.rotation * origin.rotation * own.hinge, ..*own }
    }
}

/// How far one who is down must be raised for no joint above the ankles to be in the ground.
pub(crate) fn clearing(
    character: &Character,
    hips: Vec3,
    rotations: &[Quat],
    ground: &dyn Fn(Vec2) -> f32,
) -> f32 {
    let low = lowness(character, hips.y - ground(hips.xz()));
    if low == 0.0 {
        return 0.0;
    }
    let (rig, mut places) = (&character.rig, Vec::new());
    character.skeleton.place(hips, rotations, &[], &mut places);
    let in_a_foot =
        |joint: usize| rig.legs.iter().any(|leg| [leg.ankle, leg.ball].contains(&joint));
    let lacking = |(joint, place): (usize, &Placed)| {
        let clearance =
            if [0, rig.waist, rig.head].contains(&joint) { rig.girth } else { CLEARANCE };
        let point = if joint == rig.head { place.point(SKULL) } else { place.position };
        ground(point.xz()) + clearance - point.y
    };
    let joints = places.iter().enumerate().filter(|(joint, _)| !in_a_foot(*joint));
    joints.map(lacking).fold(0.0, f32::max).min(MOST_CLEARING + rig.girth) * smoothstep(4.0 * low)
}
