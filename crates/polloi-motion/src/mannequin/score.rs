//! An action as it is written: a few keys for each part of the body, with splines through them.
//!
//! Times are seconds, lengths are metres and angles are degrees. Axes are those that the root had
//! at the start, except that for a hand or a foot X and a turn are outwards.

use std::array::from_fn;

use glam::{EulerRot, Mat3, Quat, Vec3};

use super::{ARMS, bend_trunk, for_side, off_the_ground, outwards};
use crate::action::follow_hips;
use crate::curve::{lerp, smooth_max, smoothstep, through};
use crate::foot::{Limb, Sole};
use crate::{ActionClip, ActionKey, Character, Placed, Play, legs};

/// The left footprint's X and Z in one who stands, and how far its toes turn out.
const HOME: [f32; 3] = [0.105, -0.03, 9.0];
/// The least height of a wrist, and of a knee.
const CLEARANCES: [f32; 2] = [0.06, 0.062];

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
    /// The footprint's move from home, and its pitch, turn, and twist about the shin.
    pub feet: [Keys<6>; 2],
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
                _ => Vec::new(),
            },
            ..ActionClip::new(self.name, self.action, play, self.duration, keys)
        }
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
        bend_trunk(&mut rotations, [self.pelvis, self.chest, self.head].map(turn));
        let mut position = swerve * (Vec3::from(self.at(self.hips, time)) * flip);
        position.y +=
            super::bulk(&character.skeleton, &character.rig).y * smoothstep(position.y / 0.6);
        let mut hips = Placed { position, rotation: rotations[0] };

        let feet = [0, 1].map(|side| self.foot(character, side, hips.rotation, time));
        let mut places = Vec::new();
        hips.position.y -= legs::shortfall(character, hips, &feet, 0.5);
        // One who kneels rests on the knees.
        for _ in 0..12 {
            legs::reach(character, hips, &feet, &mut rotations);
            character.skeleton.place(hips.position, &rotations, &[], &mut places);
            let [left, right] = character.rig.legs.map(|leg| places[leg.knee].position.y);
            if left.min(right) >= CLEARANCES[1] {
                break;
            }
            hips.position.y += CLEARANCES[1] - left.min(right);
        }
        for side in 0..2 {
            let [x, y, z, pole @ ..] = self.at(self.hands[side ^ usize::from(self.mirrored)], time);
            let [wrist, pole] = [[x, y, z], pole]
                .map(|own| swerve * (Vec3::from(own) * Vec3::new(outwards(side), 1.0, 1.0)));
            let chest = places[super::SPINE[2]];
            arm(character, side, chest, [wrist, pole], &mut rotations);
        }
        ActionKey::new(hips.position, &rotations, feet.map(|foot| foot.planted))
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
        let x = x + super::bulk(&character.skeleton, &character.rig).x;
        let ball = Vec3::new((HOME[0] + x) * out, lift, HOME[1] + z) + home * sole.ball;
        let turned = home * Quat::from_rotation_y(turn * out);
        let rotation = turned * Quat::from_rotation_x(pitch) * Quat::from_rotation_y(twist * out);
        let mut position = ball + turned * (sole.roll(pitch) - sole.ball);
        // Toes lie flat until the heel is as high as it goes, and then the foot rolls over them.
        let toes = -pitch.clamp(0.0, 1.0) * (1.0 - smoothstep((pitch - 1.3) / 1.2));
        position.y += character.rig.toe_length * libm::sinf(pitch + toes).max(0.0);

        let swerve = Quat::from_rotation_y(self.swerved(time, window) * self.hand());
        let ankle = Placed { position: swerve * position, rotation: swerve * rotation };
        let hinge = lerp(pelvis * Vec3::X, ankle.rotation * Vec3::X, 0.7);
        let slides = [-0.03, 0.03].map(|by| self.at(self.feet[written], time + by));
        let stays = slides[0][..3] == slides[1][..3] && (-0.6..1.0).contains(&pitch);
        Limb { ankle, hinge, toes, planted: lift == 0.0 && stays }
    }
}

/// Two-bone IK: puts the wrist at an offset from the shoulder, with the elbow towards a pole.
fn arm(character: &Character, side: usize, chest: Placed, aim: [Vec3; 2], rotations: &mut [Quat]) {
    let ([collar, upper, fore, hand], [mut wrist, pole]) = (ARMS[side], aim);
    let offset = |joint: usize| character.skeleton.joints[joint].offset;
    let [_, up, ahead] = (chest.rotation.inverse() * wrist / 0.5).to_array();
    let shrug = Quat::from_rotation_y(-0.2 * ahead)
        * Quat::from_rotation_z(0.45 * smooth_max(up, 0.0, 0.5) - 0.12);
    rotations[collar] = for_side(side, shrug);
    let base = chest.then(Placed { position: offset(collar), rotation: rotations[collar] });
    let shoulder = base.point(offset(upper));
    wrist.y = smooth_max(wrist.y, CLEARANCES[0] - shoulder.y, 0.03);

    // The rest is worked out for a left arm.
    let flip = Vec3::new(outwards(side), 1.0, 1.0);
    let [wrist, pole] = [wrist, pole].map(|way| base.rotation.inverse() * way * flip);
    let [long, short] = [fore, hand].map(|joint| offset(joint).length());
    let (way, length) = wrist.normalize_and_length();
    let length = -smooth_max(-length, -0.99 * (long + short), 0.03);
    let angle = |a: f32, b: f32, opposite: f32| {
        libm::acosf(((a * a + b * b - opposite * opposite) / (2.0 * a * b)).clamp(-1.0, 1.0))
    };
    let inside = -pole.reject_from_normalized(way).normalize();
    let aimed = Quat::from_mat3(&Mat3::from_cols(way, inside.cross(way), inside));
    let bend = std::f32::consts::PI - angle(long, short, length);
    rotations[upper] = for_side(side, aimed * Quat::from_rotation_y(angle(long, length, short)));
    rotations[fore] = for_side(side, Quat::from_rotation_y(-bend));
    // The mannequin has no fingers to close, so a curled wrist stands for a fist.
    let curl = -0.3 * smoothstep((shoulder.y - 0.3) / 0.6);
    rotations[hand] = for_side(side, Quat::from_rotation_z(curl));

    let link = |joint: usize| Placed { position: offset(joint), rotation: rotations[joint] };
    let wrist = base.then(link(upper)).then(link(fore)).then(link(hand));
    rotations[hand] *= off_the_ground(wrist, side);
}
