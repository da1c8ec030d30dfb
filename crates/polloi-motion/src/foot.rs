//! A foot between its footprints, and the leg that reaches it.

use glam::{Mat3, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::curve::{lerp, smooth_max, smoothstep};
use crate::{Leg, Placed, Rig, Skeleton, SwingKey};

/// The two points that a foot rolls about, from the ground under its ankle.
#[derive(Clone, Copy)]
pub(crate) struct Sole {
    pub ankle: Vec3,
    heel: Vec3,
    pub ball: Vec3,
    toe_length: f32,
}

/// A foot in the agent's space.
pub(crate) struct Foot {
    pub ankle: Placed,
    /// The footprint's heading, which the knee follows.
    pub heading: f32,
    /// The toes' pitch, from the foot's.
    pub toes: f32,
    /// From the footprint's.
    pub pitch: f32,
    /// How far it may be moved aside: 0 on the ground, and 1 in the middle of a swing.
    pub freedom: f32,
    /// How far its leg may draw it in. In a stride that comes early, to let the hips rise.
    pub slack: f32,
}

/// All that a leg needs to know of its foot.
#[derive(Clone, Copy)]
pub(crate) struct Limb {
    pub ankle: Placed,
    /// Roughly the axis that the knee bends about, which is to the left in one who stands.
    pub hinge: Vec3,
    /// The toes' pitch, from the foot's.
    pub toes: f32,
    pub planted: bool,
}

impl Foot {
    #[inline]
    pub fn limb(&self, planted: bool) -> Limb {
        let hinge = Quat::from_rotation_y(0.6 * self.heading) * Vec3::X;
        Limb { ankle: self.ankle, hinge, toes: self.toes, planted }
    }
}

/// A footprint in the agent's space, lying on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Print {
    pub place: Placed,
    heading: f32,
    /// The slope from heel to toe.
    rise: f32,
}

impl Print {
    /// `part` of the way to another.
    pub fn towards(&self, other: &Self, part: f32) -> Self {
        let position = self.place.position.lerp(other.place.position, part);
        Self {
            place: Placed {
                position,
                rotation: self.place.rotation.lerp(other.place.rotation, part),
            },
            heading: lerp(self.heading, other.heading, part),
            rise: lerp(self.rise, other.rise, part),
        }
    }

    /// A clip's pitch as it is here. Uphill, the toes are already raised and the foot lands flat.
    fn eased(&self, pitch: f32) -> f32 {
        if pitch < 0.0 { pitch * (1.0 - 3.0 * self.rise).clamp(0.1, 1.0) } else { pitch }
    }
}

impl Sole {
    pub fn of(skeleton: &Skeleton, rig: &Rig) -> Self {
        let ankle = Vec3::Y * -rig.heel.y;
        let ball = ankle + skeleton.joints[rig.legs[0].ball].offset;
        Self { ankle, heel: ankle + rig.heel, ball, toe_length: rig.toe_length }
    }

    /// How far ahead of the ankle the heel, the ball and the tip of the toes are.
    pub fn extent(&self) -> [f32; 3] {
        [self.heel.z, self.ball.z, self.ball.z + self.toe_length]
    }

    /// The ankle, from the footprint, when the foot has rolled to `pitch` without slipping.
    #[inline]
    pub fn roll(&self, pitch: f32) -> Vec3 {
        let pivot = if pitch > 0.0 { self.ball } else { self.heel };
        pivot + Quat::from_rotation_x(pitch) * (self.ankle - pivot)
    }

    /// Lays a footprint on the ground under its heel, its ball and its side.
    pub fn print(&self, at: Vec2, heading: f32, ground: &impl Fn(Vec2) -> f32) -> Print {
        let turned = Quat::from_rotation_y(heading);
        let height = |point: Vec3| ground(at + (turned * point).xz());
        let (heel, ball) = (height(self.heel), height(self.ball));
        let rise = (ball - heel) / (self.ball.z - self.heel.z);
        let level = heel - rise * self.heel.z;
        let camber = (height(Vec3::X * 0.05) - level) / 0.05;
        let normal = Vec3::new(-camber.clamp(-0.6, 0.6), 1.0, -rise.clamp(-0.9, 0.9));
        let rotation = turned * Quat::from_rotation_arc(Vec3::Y, normal.normalize());
        Print { place: Placed { position: Vec3::new(at.x, level, at.y), rotation }, heading, rise }
    }

    pub fn planted(&self, print: &Print, pitch: f32) -> Foot {
        let pitch = print.eased(pitch);
        let rolled = Placed { position: self.roll(pitch), rotation: Quat::from_rotation_x(pitch) };
        let (ankle, toes) = (print.place.then(rolled), -pitch.max(0.0));
        Foot { ankle, heading: print.heading, toes, pitch, freedom: 0.0, slack: 0.0 }
    }

    /// The foot `part` of the way through its swing. Each end is a footprint and the pitch there.
    /// `bump` gives how much higher it goes at a point of the line between the two footprints.
    pub fn swinging(
        &self,
        [(from, lifting), (to, landing)]: [(&Print, f32); 2],
        key: SwingKey,
        part: f32,
        bump: impl Fn(Vec3, f32) -> f32,
    ) -> Foot {
        let landing = to.eased(landing);
        let (start, end) =
            (from.place.point(self.roll(lifting)), to.place.point(self.roll(landing)));
        let travel = from.place.position.distance(to.place.position)
            + 0.15 * (to.heading - from.heading).abs();
        // A foot that is going nowhere stays down.
        let effort = smoothstep(travel / 0.1);
        // From 0 for a shuffle, whose knee is too straight to bend suddenly, to 1 for a stride.
        let stretch = smoothstep(travel / 1.2);
        let pitch = lerp(lerp(lifting, landing, part), to.eased(key.pitch), effort);
        let heading = lerp(from.heading, to.heading, smoothstep(part));
        // The short way round would flip where the two are half a turn apart.
        let level = match (to.heading - from.heading).abs() < 2.0 {
            true => from.place.rotation.lerp(to.place.rotation, smoothstep(part)),
            false => {
                let tilt = |own: &Print| Quat::from_rotation_y(-own.heading) * own.place.rotation;
                Quat::from_rotation_y(heading) * tilt(from).lerp(tilt(to), smoothstep(part))
            }
        };
        let toes =
            -pitch.max(0.0) * (1.0 - smoothstep(part / 0.35)).max(smoothstep((part - 0.7) / 0.3));

        let mut ankle =
            lerp(start, end, key.progress) + Vec3::new(key.sway, key.lift, 0.0) * effort;
        let under = lerp(from.place.position, to.place.position, key.progress);
        let aloft = smoothstep(5.0 * part.min(1.0 - part));

        let tip = self.toe_length * libm::sinf(pitch + toes).max(0.0);
        let lowest = under.y + (level * self.roll(pitch)).y + tip;
        // Rounding lifts the foot, so there is none where it touches down.
        let rounding = 0.035 * stretch * aloft;
        ankle.y = smooth_max(ankle.y, lowest, rounding.max(1e-6)) + bump(under, aloft);
        Foot {
            ankle: Placed { position: ankle, rotation: level * Quat::from_rotation_x(pitch) },
            heading,
            toes,
            pitch,
            freedom: smoothstep((part / 0.3).min((1.0 - part) / 0.35)) * effort,
            slack: smoothstep((part / lerp(0.5, 0.15, stretch)).min((1.0 - part) / 0.3)) * effort,
        }
    }
}

/// Two-bone IK: sets a leg's rotations so that it hangs from `hips` and ends in `foot`.
pub(crate) fn reach(
    skeleton: &Skeleton,
    leg: Leg,
    hips: Placed,
    foot: &Limb,
    rotations: &mut [Quat],
) {
    let [thigh, shin] = [leg.knee, leg.ankle].map(|joint| skeleton.joints[joint].offset.length());
    let span = foot.ankle.position - hips.point(skeleton.joints[leg.hip].offset);
    let length = span.length().clamp(0.15 * (thigh + shin), 0.9999 * (thigh + shin));
    // The sine and cosine of half a corner, which are all that its rotation holds.
    let halved = |a: f32, b: f32, opposite: f32| {
        let squares =
            [(opposite - a + b) * (opposite + a - b), (a + b - opposite) * (a + b + opposite)];
        squares.map(|own| (own / (4.0 * a * b)).clamp(0.0, 1.0).sqrt())
    };
    let (at_hip, at_knee) = (halved(thigh, length, shin), halved(thigh, shin, length));

    let up = -span.normalize_or(Vec3::NEG_Y);
    let hinge = foot.hinge.reject_from_normalized(up).normalize_or(Vec3::X);
    let aimed = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
    let upper = aimed * Quat::from_xyzw(-at_hip[0], 0.0, 0.0, at_hip[1]);
    let knee = Quat::from_xyzw(at_knee[1], 0.0, 0.0, at_knee[0]);

    rotations[leg.hip] = hips.rotation.inverse() * upper;
    rotations[leg.knee] = knee;
    rotations[leg.ankle] = (upper * knee).inverse() * foot.ankle.rotation;
    rotations[leg.ball] = Quat::from_rotation_x(foot.toes);
}
