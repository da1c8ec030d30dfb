//! Makes the performer for a biped, and suits clips to the rig's bulk.

use glam::{Quat, Vec3};

use super::strings;
use crate::capture::landmarks::{
    ANKLE, CHEST, COUNT, ELBOW, HEAD, HIP, KNEE, Landmarks, SHOULDER, TOE, WRIST,
};
use crate::capture::names::bare;
use crate::capture::{Capture, Fault, Kinship};
use crate::mannequin::{self, LEGS, SPINE};
use crate::puppet::{Build, Puppet};
use crate::{Action, ActionClip, ActionKey, Character, Clip, Leg, Rig, Skeleton, Wardrobe};

/// From a person's ankle to the tip of a large shoe, over the ground, in metres.
const USUAL_FOOT: f32 = 0.25;

/// What is kept of a biped's rig to make clips for it.
pub(super) struct Biped {
    pub landmarks: Landmarks,
    pub fixes: [Quat; COUNT],
    /// Radians by which an arm must hang further out than the mannequin's, to clear the trunk.
    pub spread: f32,
    /// The part of another body's roll that its feet make, which is less if they are long.
    roll: f32,
    stature: f32,
    /// The joint that carries the whole body.
    pub top: usize,
}

/// The vertices of the skin that mostly follow some joints.
pub(super) fn skin_of(wardrobe: &Wardrobe, follows: impl Fn(usize) -> bool) -> Vec<Vec3> {
    let pieces = wardrobe.pieces.iter().filter(|piece| piece.joint.is_none());
    let vertices = pieces.flat_map(|piece| &piece.levels[0].vertices);
    vertices.filter(|own| follows(own.joints[0].into())).map(|own| own.position).collect()
}

impl Biped {
    /// The character, with the mannequin's clips. The skeleton is in the character's space.
    pub fn new(
        mut skeleton: Skeleton,
        wardrobe: Wardrobe,
        landmarks: Landmarks,
    ) -> Result<(Self, Character), Fault> {
        let (rest, at) = (skeleton.rest_positions(), landmarks.joints);
        let fixes = strings::fixes(&rest, &landmarks);
        let bone = |from: usize, to: usize| rest[at[to]] - rest[at[from]];
        let bones = [0, 1].map(|side| {
            [bone(HIP[side], KNEE[side]), bone(KNEE[side], ANKLE[side])].map(Vec3::length)
        });
        let stature = (bones[0][0] + bones[0][1]) / mannequin::LEG;
        if !bones.as_flattened().iter().all(|&length| length > 0.05 * stature)
            || !(1e-3..1e3).contains(&stature)
        {
            return Err(Fault::new(
                "the rig's thighs or shins have no length",
                "name its hips, knees and ankles in `joints`, or set `biped = false`",
            ));
        }
        let (links, top) = strings::links(&mut skeleton, &landmarks, &fixes, &wardrobe)?;

        let ankle = rest[at[ANKLE[0]]];
        let foot = skin_of(&wardrobe, |joint| skeleton.is_within(joint, at[ANKLE[0]]));
        let along = foot.iter().map(|&point| (fixes[ANKLE[0]] * (point - ankle)).z / stature);
        let (back, tip) =
            (along.clone().fold(-0.06, f32::min), along.reduce(f32::max).unwrap_or(0.2));
        let height = (ankle.y / stature).clamp(0.01, 0.6);
        let (mut performer, sockets) =
            (mannequin::skeleton(), rest[at[HIP[0]]].midpoint(rest[at[HIP[1]]]));
        let below_hips = Vec3::Y * performer.joints[LEGS[0].hip].offset.y;
        performer.joints[0].offset = Vec3::Y * (height + mannequin::LEG) - below_hips;
        for (side, leg) in LEGS.into_iter().enumerate() {
            let mut ball = fixes[ANKLE[side]] * bone(ANKLE[side], TOE[side]) / stature;
            if ball.z < 0.03 {
                ball = Vec3::new(0.0, -0.9 * height, (0.85 * tip).max(0.05));
            }
            let socket = (rest[at[HIP[side]]] - sockets) / stature + below_hips;
            let [thigh, shin] = bones[side].map(|length| Vec3::NEG_Y * length / stature);
            for (joint, offset) in
                [(leg.hip, socket), (leg.knee, thigh), (leg.ankle, shin), (leg.ball, ball)]
            {
                performer.joints[joint].offset = offset;
            }
        }
        let is_trunk =
            |joint: usize| skeleton.is_within(at[CHEST], joint) && skeleton.is_within(joint, top);
        let trunk = skin_of(&wardrobe, is_trunk);
        let depths = trunk.iter().map(|point| point.z / stature);
        let depth = depths.clone().fold(0.0, f32::max) - depths.fold(0.0, f32::min);
        let rig = Rig {
            legs: LEGS,
            waist: SPINE[0],
            head: mannequin::HEAD,
            heel: Vec3::new(0.0, -height, (0.8 * back).max(-0.3)),
            toe_length: (tip - performer.joints[LEGS[0].ball].offset.z).clamp(0.01, 0.3),
            girth: (0.35 * depth).clamp(0.1, 1.0),
        };

        let arm = bone(SHOULDER[0], ELBOW[0]).length() + bone(ELBOW[0], WRIST[0]).length();
        let shoulder = rest[at[SHOULDER[0]]];
        let beside =
            trunk.iter().filter(|point| (0.5 * arm..1.1 * arm).contains(&(shoulder.y - point.y)));
        let needed = beside
            .map(|point| libm::atan2f(point.x + 0.1 * arm - shoulder.x, shoulder.y - point.y));
        let spread = (needed.fold(0.0, f32::max) - 0.16).clamp(0.0, 0.7);

        let shown = Rig {
            legs: [0, 1].map(|side| {
                let [hip, knee, ankle, ball] = [HIP, KNEE, ANKLE, TOE].map(|pair| at[pair[side]]);
                Leg { hip, knee, ankle, ball }
            }),
            waist: at[CHEST],
            head: at[HEAD],
            heel: rig.heel * stature,
            toe_length: rig.toe_length * stature,
            girth: rig.girth * stature,
        };
        let build = Build::Biped { hips: top, offset: rest[top] - sockets + below_hips * stature };
        let built_in = mannequin::performer(performer.clone(), rig.clone());
        let puppet = Some(Puppet { performer, rig, stature, links, build });
        let mut character = Character { skeleton, rig: shown, wardrobe, puppet, ..built_in };
        let biped = Self {
            landmarks,
            fixes,
            spread,
            roll: (USUAL_FOOT / tip).clamp(0.55, 1.0),
            stature,
            top,
        };
        character.clips.iter_mut().for_each(|clip| biped.adopt_gait(clip));
        character.actions.iter_mut().for_each(|clip| biped.adopt_action(clip));
        super::grounded::add_clips(&biped, &mut character);
        Ok((biped, character))
    }

    /// How a capture's rotations become the performer's, if it is of this very skeleton. `turn` is
    /// from the rig's file to the character's space.
    pub fn kinship(
        &self,
        skeleton: &Skeleton,
        turn: Quat,
        capture: &Capture,
        theirs: &Landmarks,
    ) -> Option<Kinship> {
        let ours = self.landmarks.joints.map(|joint| &skeleton.joints[joint]);
        let name = |at: usize| bare(&capture.skeleton.joints[theirs.joints[at]].name);
        let (rest, places) = (skeleton.rest_positions(), capture.places(0));
        let agrees = |(from, to): (usize, usize)| {
            let own = ours[from].axes.inverse()
                * (rest[self.landmarks.joints[to]] - rest[self.landmarks.joints[from]]);
            let seen =
                places[theirs.joints[from]].inverse().point(places[theirs.joints[to]].position);
            own.normalize_or_zero().dot(seen.normalize_or_zero()) > 0.9995
        };
        let bones = [(HIP, KNEE), (KNEE, ANKLE), (SHOULDER, ELBOW), (ELBOW, WRIST)];
        let is_kin = (0..COUNT).all(|at| name(at) == bare(&ours[at].name))
            && bones.into_iter().flat_map(|(from, to)| std::iter::zip(from, to)).all(agrees);
        is_kin.then(|| Kinship {
            fixes: std::array::from_fn(|at| (self.fixes[at] * ours[at].axes).inverse()),
            ahead: turn.inverse() * Vec3::Z,
        })
    }

    /// Swings each arm out, as far as it hangs.
    fn spread_arms(&self, pose: &mut [Quat]) {
        (0..2).for_each(|side| mannequin::spread_arm(pose, side, self.spread));
    }

    /// Suits another body's gait to the rig. Short legs swing faster, as pendulums do.
    pub fn adopt_gait(&self, clip: &mut Clip) {
        if clip.action != Action::Idle {
            clip.duration *= self.stature.sqrt();
            clip.speed /= self.stature.sqrt();
        }
        for foot in &mut clip.feet {
            let swing = foot.swing.iter_mut().map(|key| &mut key.pitch);
            foot.stance.iter_mut().chain(swing).for_each(|pitch| *pitch *= self.roll);
        }
        clip.rotations.chunks_mut(mannequin::JOINTS).for_each(|pose| self.spread_arms(pose));
    }

    pub fn adopt_action(&self, clip: &mut ActionClip) {
        for key in &mut clip.keys {
            let mut pose: Vec<Quat> = key.rotations().collect();
            self.spread_arms(&mut pose);
            *key = ActionKey::new(key.hips, &pose, key.planted);
        }
    }
}
