//! An action as it is written: a few keys for each part of the body, with splines through them.
//!
//! Times are seconds, lengths are metres and angles are degrees. Axes are those that the root had
//! at the start, except that for a hand or a foot X and a turn are outwards.

use std::array::from_fn;

use glam::{EulerRot, Quat, Vec3};

use super::arms::{self, Aim, proportions, spread_arm};
use super::{Flesh, bend_trunk, for_side, outwards};
use crate::action::follow_hips;
use crate::curve::{lerp, smoothstep, through};
use crate::foot::{Limb, Sole};
use crate::{ActionClip, ActionKey, Character, Placed, Play, legs};

/// The left footprint's X and Z in one who stands, and how far its toes turn out.
const HOME: [f32; 3] = [0.105, -0.03, 9.0];
/// The least height of a knee.
const CLEARANCE: f32 = 0.062;

/// Times and values. The first and last values hold beyond their times.
pub(super) type Keys<const N: usize> = &'static [(f32, [f32; N])];

#[derive(Clone, Copy)]
pub(super) struct Score {
    pub name: &'static str,
    pub action: &'static str,
    pub duration: f32,
    pub fade: f32,
    pub blow: Option<f32>,
    pub reaction: Option<&'static str>,
    /// Keys a second in the clip.
    pub rate: f32,
    /// Whether left and right change places.
    pub mirrored: bool,
    /// How far the whole body turns to the left in its first half second, a foot at a time.
    pub swerve: f32,
    pub hips: Keys<3>,
    /// Pitch forwards, turn to the left, and roll to the right.
    pub pelvis: Keys<3>,
    pub chest: Keys<3>,
    pub head: Keys<3>,
    /// The wrist from the shoulder, and the way that the elbow points.
    pub hands: [Keys<6>; 2],
    /// How far the hand is led by a place instead, and that place: the wrist's X, its lift off the
    /// ground and its Z, and how far the fingers turn out. With no lift the palm lies flat.
    pub palms: [Keys<5>; 2],
    /// The footprint's move from home, and its pitch, turn, and twist about the shin.
    pub feet: [Keys<6>; 2],
    pub flesh: Flesh,
}

impl Score {
    pub fn clip(&self, character: &Character) -> ActionClip {
        let (play, last) = (Play::usual(self.action), (self.duration * self.rate).round());
        let times = (0..=last as usize).map(|key| self.duration * key as f32 / last);
        let keys: Vec<ActionKey> = times.clone().map(|time| self.key(character, time)).collect();
        let heading = |time: f32| self.swerved(time, [0.25, 0.8]) * self.hand();
        let headings = times.map(heading);
        ActionClip {
            fade: self.fade,
            blow: self.blow,
            reaction: self.reaction.map(Into::into),
            travel: match play {
                Play::Hold => follow_hips(&keys, headings, self.duration),
                _ if self.action == "get_up" => self.travel_to_the_last_stance(),
                _ => Vec::new(),
            },
            ..ActionClip::new(self.name, self.action, play, self.duration, keys)
        }
    }

    /// A travel that is over in time for the gait to stand where the clip's feet end.
    fn travel_to_the_last_stance(&self) -> Vec<Vec3> {
        let (last, ahead) =
            ((self.duration * self.rate).round(), self.at(self.feet[0], self.duration)[2]);
        let root = |key: usize| Vec3::Y * ahead * smoothstep((key as f32 / last - 0.1) / 0.5);
        (0..=last as usize).map(root).collect()
    }

    fn hand(&self) -> f32 {
        outwards(usize::from(self.mirrored))
    }

    /// Radians of the swerve, for a part of the body that makes it between two times.
    fn swerved(&self, time: f32, [from, to]: [f32; 2]) -> f32 {
        self.swerve.to_radians() * smoothstep((time - from) / (to - from))
    }

    /// The values at a time. A loop's keys run from 0 to its duration, and end as they begin.
    fn at<const N: usize>(&self, keys: Keys<N>, time: f32) -> [f32; N] {
        let (first, last) = (keys[0], keys[keys.len() - 1]);
        let [before, after] = if Play::usual(self.action) == Play::Loop && keys.len() > 1 {
            [(keys[keys.len() - 2], -1.0), (keys[1], 1.0)]
                .map(|((at, values), loops)| (at + loops * self.duration, values))
        } else {
            [(first.0 - 1.0, first.1), (last.0 + self.duration, last.1)]
        };
        let mut channel = Vec::with_capacity(keys.len() + 2);
        from_fn(|at| {
            channel.clear();
            let keys = [&before].into_iter().chain(keys).chain([&after]);
            channel.extend(keys.map(|key| (key.0, key.1[at])));
            through(&channel, time)
        })
    }

    fn key(&self, character: &Character, time: f32) -> ActionKey {
        let flip = Vec3::new(self.hand(), 1.0, 1.0);
        let swerve = Quat::from_rotation_y(self.swerved(time, [0.0, 0.55]) * self.hand());
        let turn = |keys: Keys<3>| {
            let [pitch, turn, roll] = self.at(keys, time).map(f32::to_radians);
            // The turn is about the spine, however far that has pitched.
            let own = Quat::from_euler(EulerRot::XZY, pitch, roll, turn);
            swerve * for_side(usize::from(self.mirrored), own)
        };
        let mut rotations = vec![Quat::IDENTITY; character.skeleton.joints.len()];
        let trunk = [self.pelvis, self.chest, self.head].map(turn);
        bend_trunk(&mut rotations, trunk);
        let mut position = swerve * (Vec3::from(self.at(self.hips, time)) * flip);
        position.y +=
            super::bulk(&character.skeleton, &character.rig).y * smoothstep(position.y / 0.6);
        let mut hips = Placed { position, rotation: rotations[0] };

        let feet = [0, 1].map(|side| self.foot(character, side, hips.rotation, time));
        let mut places = Vec::new();
        hips.position.y -= legs::shortfall(character, hips, &feet, 0.5);
        self.flesh.lift(character, trunk, &mut hips.position, &mut rotations);
        // One who kneels rests on the knees.
        for _ in 0..12 {
            legs::reach(character, hips, &feet, &mut rotations);
            character.skeleton.place(hips.position, &rotations, &[], &mut places);
            let [left, right] = character.rig.legs.map(|leg| places[leg.knee].position.y);
            if left.min(right) >= CLEARANCE {
                break;
            }
            hips.position.y += CLEARANCE - left.min(right);
        }
        for side in 0..2 {
            let aim = self.aim(character, side, swerve, time);
            arms::reach(character, side, places[super::SPINE[2]], &aim, &mut rotations);
            spread_arm(&mut rotations, side, self.flesh.spread * (1.0 - aim.weights[0]));
        }
        ActionKey::new(hips.position, &rotations, feet.map(|foot| foot.planted))
    }

    fn aim(&self, character: &Character, side: usize, swerve: Quat, time: f32) -> Aim {
        let (written, out) =
            (side ^ usize::from(self.mirrored), Vec3::new(outwards(side), 1.0, 1.0));
        let [x, y, z, pole @ ..] = self.at(self.hands[written], time);
        let [wrist, pole] = [[x, y, z], pole].map(|own| swerve * (Vec3::from(own) * out));
        let [led, x, lift, z, turn] = self.at(self.palms[written], time);
        let [wider, taller, longer] = proportions(&character.skeleton);
        let position = Vec3::new(x * wider, self.flesh.palm + lift, z * taller) * out;
        let flat =
            Quat::from_rotation_y((turn - 90.0).to_radians()) * Quat::from_rotation_z(Flesh::TILT);
        let palm = Placed { position, rotation: for_side(side, flat) };
        Aim {
            wrist: wrist * longer,
            flesh: self.flesh,
            pole,
            palm,
            weights: [led, smoothstep(1.5 * led) * smoothstep(1.0 - lift / 0.3)],
        }
    }

    fn foot(&self, character: &Character, side: usize, pelvis: Quat, time: f32) -> Limb {
        let (sole, out) = (Sole::of(&character.skeleton, &character.rig), outwards(side));
        let written = side ^ usize::from(self.mirrored);
        let [x, lift, z, angles @ ..] = self.at(self.feet[written], time);
        let [pitch, turn, twist] = angles.map(f32::to_radians);
        let window = if (written == 0) == (self.swerve > 0.0) { [0.05, 0.3] } else { [0.27, 0.55] };
        let stepped = ((time - window[0]) / (window[1] - window[0])).clamp(0.0, 1.0);
        let arch = 4.0 * stepped * (1.0 - stepped);
        let lift = lift + 0.0006 * self.swerve.abs() * arch * arch;

        // It turns about its ball.
        let home = Quat::from_rotation_y(HOME[2].to_radians() * out);
        let bulk = super::bulk(&character.skeleton, &character.rig);
        let x = x + bulk.x;
        let ball = Vec3::new((HOME[0] + x) * out, lift, HOME[1] + z) + home * sole.ball;
        let turned = home * Quat::from_rotation_y(turn * out);
        let rotation = turned * Quat::from_rotation_x(pitch) * Quat::from_rotation_y(twist * out);
        let mut position = ball + turned * (sole.roll(pitch) - sole.ball);
        // Toes lie flat until the heel is as high as it goes, and then the foot rolls over them.
        let toes = -pitch.clamp(0.0, 1.0) * (1.0 - smoothstep((pitch - 1.3) / 1.2));
        position.y += character.rig.toe_length * libm::sinf(pitch + toes).max(0.0);
        // A thick foot that lies on its instep lies higher.
        position.y += 0.85 * bulk.y.max(0.0) * smoothstep(pitch - 1.6);

        let swerve = Quat::from_rotation_y(self.swerved(time, window) * self.hand());
        let ankle = Placed { position: swerve * position, rotation: swerve * rotation };
        let hinge = lerp(pelvis * Vec3::X, ankle.rotation * Vec3::X, 0.7);
        let slides = [-0.03, 0.03].map(|by| self.at(self.feet[written], time + by));
        let stays = slides[0][..3] == slides[1][..3] && (-0.6..1.0).contains(&pitch);
        Limb { ankle, hinge, toes, planted: lift == 0.0 && stays }
    }
}
