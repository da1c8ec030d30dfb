//! Keeps feet and hands out of walls, which steering does only for an agent's middle.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::curve::{lerp, smooth_max, smoothstep};
use crate::foot::{Foot, Sole};
use crate::gait::{to_own, to_world};
use crate::mannequin::ARMS;
use crate::{Character, Placed, Pose};

/// The room that a sole's middle line and a wrist keep, in metres.
const FOOT_ROOM: f32 = 0.1;
const HAND_ROOM: f32 = 0.04;
/// How far from the root a hand or a foot may be, in metres.
const REACH: f32 = 1.1;
/// How far ahead of the root a knee goes, in metres: stepping on the spot, and from the second rung.
const KNEE: [f32; 2] = [0.26, 0.44];
/// The most radians that the waist bends away from a wall.
const FURTHEST_LEAN: f32 = 0.15;
/// The metres over which a push sets in.
const ROUNDING: f32 = 0.03;

/// What is in one agent's way at one time. Points are X and Z from the shot's origin.
pub trait Walls {
    /// The unit way out of the nearest wall, and how far a point is from it: negative inside.
    fn clearance(&self, at: Vec2) -> Option<(Vec2, f32)>;

    /// The unit way from the root to each wall near it, and the distance.
    fn around(&self) -> Vec<(Vec2, f32)>;
}

/// What a pose heeds besides the ground's height. Each takes longer to pose among.
#[derive(Clone, Copy, Default)]
pub struct Nearby<'a> {
    /// The most that the ground rises at once, where it has steps.
    pub step: Option<f32>,
    /// Any walls.
    pub walls: Option<&'a dyn Walls>,
}

/// What moves a footprint until its heel and its toes are clear. It points the unit way `ahead`.
pub(crate) fn shift(walls: &dyn Walls, sole: &Sole, size: f32, at: Vec2, ahead: Vec2) -> Vec2 {
    let ([heel, _, toe], mut shift) = (sole.extent(), Vec2::ZERO);
    // A corner takes two goes.
    for _ in 0..2 {
        let before = shift;
        for end in [toe, heel] {
            let found = walls.clearance(at + ahead * (end * size) + shift);
            shift +=
                found.map_or(Vec2::ZERO, |(away, gap)| away * (FOOT_ROOM * size - gap).max(0.0));
        }
        if shift == before {
            break;
        }
    }
    shift
}

/// The turn, of at most some radians, that moves the end of a lever as it is pushed.
fn swing(lever: Vec3, push: Vec3, most: f32) -> Quat {
    let push = push.clamp_length_max(most * lever.length());
    Quat::from_scaled_axis(lever.cross(push) / lever.length_squared().max(1e-6))
}

/// The walls around one pose, in the agent's space and at the performer's size.
pub(crate) struct Enclosure<'a> {
    walls: &'a dyn Walls,
    /// The way to each wall, and the distance.
    planes: Vec<(Vec2, f32)>,
    origin: Vec2,
    ahead: Vec2,
    size: f32,
}

impl<'a> Enclosure<'a> {
    /// None where no wall is within reach of one who is at `origin`.
    pub fn new(walls: &'a dyn Walls, origin: Vec2, ahead: Vec2, size: f32) -> Option<Self> {
        let mut planes = walls.around();
        planes.retain(|&(_, distance)| distance < REACH * size);
        planes.iter_mut().for_each(|plane| *plane = (to_own(ahead, plane.0), plane.1 / size));
        (!planes.is_empty()).then_some(Self { walls, planes, origin, ahead, size })
    }

    /// What takes a point out of the walls. The way is from their sides that face the root, since
    /// the nearest way out flips as a point goes through a corner.
    fn push(&self, at: Vec3, room: f32) -> Vec3 {
        let beyond = |&(towards, distance): &(Vec2, f32)| {
            -towards * smooth_max(at.xz().dot(towards) + room - distance, 0.0, ROUNDING)
        };
        let push: Vec2 = self.planes.iter().map(beyond).sum();
        if push == Vec2::ZERO {
            return Vec3::ZERO;
        }
        let found = self.walls.clearance(self.origin + to_world(self.ahead, at.xz()) * self.size);
        let depth = found.map_or(0.0, |(_, gap)| smooth_max(room - gap / self.size, 0.0, ROUNDING));
        push.clamp_length_max(1.5 * depth).extend(0.0).xzy()
    }

    /// Takes swinging feet past the walls, and holds the hips back from where the knees would go.
    pub fn fit_legs(
        &self,
        sole: &Sole,
        hips: &mut Placed,
        feet: &mut [Foot; 2],
        [stir, rung]: [f32; 2],
    ) {
        let [heel, _, toe] = sole.extent();
        for foot in feet {
            for end in [toe, heel] {
                let at = foot.ankle.point(Vec3::Z * end - sole.ankle);
                foot.ankle.position += self.push(at, 0.0) * smoothstep(3.0 * foot.freedom);
            }
        }
        let knee = lerp(KNEE[0], KNEE[1], smoothstep(0.5 * rung));
        let knees = [-0.1, 0.1].map(|left| Vec3::new(left, 0.0, knee));
        let [one, other] = knees.map(|knee| self.push(knee, 0.0));
        hips.position += (one + other) * (0.8 * stir);
    }

    /// Bends the waist until the shoulders are clear, and swings the arms at them until the elbows and
    /// wrists are.
    pub fn tuck_arms(&self, Character { skeleton, rig, .. }: &Character, pose: &mut Pose) {
        let mut places = Vec::new();
        skeleton.place(pose.hips, &pose.rotations, &[], &mut places);
        let [left, right] = ARMS.map(|[_, shoulder, ..]| places[shoulder].position);
        let (push, waist) = (self.push(left, 0.0) + self.push(right, 0.0), places[rig.waist]);
        if push != Vec3::ZERO {
            let turn = swing(left.midpoint(right) - waist.position, push, FURTHEST_LEAN);
            pose.rotations[rig.waist] *= waist.rotation.inverse() * turn * waist.rotation;
            skeleton.place(pose.hips, &pose.rotations, &[], &mut places);
        }
        for [collar, shoulder, elbow, wrist] in ARMS {
            let (pivot, mut turn) = (places[shoulder].position, Quat::IDENTITY);
            for joint in [elbow, wrist, wrist] {
                let arm = turn * (places[joint].position - pivot);
                turn = swing(arm, self.push(pivot + arm, HAND_ROOM), 0.7) * turn;
            }
            let unturned = places[collar].rotation.inverse();
            pose.rotations[shoulder] = unturned * turn * places[shoulder].rotation;
        }
    }
}
