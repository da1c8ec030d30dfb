//! From a file's units and axes to a character's: metres, Y up, facing +Z and standing on the origin.

use glam::{Affine3, Mat3, Quat, Vec3};

use super::bind::nearest_axis;
use super::{RigFindings, RigOverrides};
use crate::Skeleton;
use crate::capture::landmarks::{ANKLE, ELBOW, HEAD, HIP, KNEE, Landmarks, SHOULDER, TOE};
use crate::capture::names::mentions;
use crate::capture::{Fault, likeliest_unit};
use crate::model::Model;

/// The least and greatest leg of a biped whose file is believed about its units, in metres.
const LIKELY_LEG: [f32; 2] = [0.1, 2.5];
/// A biped that is taller than the first, in metres, with its head above the second, was not made
/// to scale. It is given the third height.
const OVERSIZED: [f32; 3] = [2.5, 2.0, 1.8];

/// A rig as its file has it.
pub(super) struct Survey<'a> {
    pub model: &'a Model,
    pub skeleton: &'a Skeleton,
    /// Every vertex of its body. Props are left out, if there is anything else.
    pub points: &'a [Vec3],
    pub landmarks: Option<&'a Landmarks>,
}

/// Whether a skeleton stands as a person does: with its trunk over its legs, and arms that are
/// neither wings nor forelegs.
pub(super) fn is_upright(skeleton: &Skeleton, landmarks: &Landmarks) -> bool {
    let rest = skeleton.rest_positions();
    let middle = |pair: [usize; 2]| {
        rest[landmarks.joints[pair[0]]].midpoint(rest[landmarks.joints[pair[1]]])
    };
    let [trunk, legs] = [middle(SHOULDER) - middle(HIP), middle(HIP) - middle(ANKLE)];
    let forelimb = &skeleton.joints[landmarks.joints[ELBOW[0]]].name;
    trunk.normalize_or_zero().dot(legs.normalize_or_zero()) > 0.6
        && !mentions(forelimb, &["wing", "front", "fin"])
}

fn extent(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

impl Survey<'_> {
    /// The matrix from the file's world to the character's space, and what it was made from.
    pub fn space(
        &self,
        given: &RigOverrides,
        warnings: &mut Vec<String>,
    ) -> Result<(Affine3, RigFindings), Fault> {
        let rest = self.skeleton.rest_positions();
        let pair = |pair: [usize; 2]| self.landmarks.map(|own| pair.map(|at| rest[own.joints[at]]));
        let tall = pair([HEAD, ANKLE[0]]).map(|[head, ankle]| head - ankle);
        let up = nearest_axis(given.up.or(tall).or(self.model.up).unwrap_or(Vec3::Y));
        let across =
            pair(HIP).zip(pair(SHOULDER)).map(|(low, high)| low[0] - low[1] + high[0] - high[1]);
        let facing =
            given.facing.or(across.map(|left| left.cross(up))).or_else(|| self.heading(&rest));
        let usual = if up.z == 0.0 { Vec3::Z } else { Vec3::NEG_Y };
        let level = facing.and_then(|way| way.reject_from_normalized(up).try_normalize());
        if given.facing.is_some() && level.is_none() {
            return Err(Fault::new(
                "`facing` is along `up`",
                "give the level axis that the rig looks along",
            ));
        }
        let facing = level.unwrap_or(usual);
        let is_askew = self.landmarks.is_some() && nearest_axis(facing).dot(facing) < 0.995;
        let facing = if is_askew { facing } else { nearest_axis(facing) };
        let turn =
            Quat::from_mat3(&Mat3::from_cols(up.cross(facing), up, facing)).normalize().inverse();

        let points = if self.points.is_empty() { &rest } else { self.points };
        let [mut low, high] = extent(points.iter().map(|&at| turn * at));
        let mut origin =
            match (low.with_y(0.0).cmple(Vec3::ZERO) & high.with_y(0.0).cmpge(Vec3::ZERO)).all() {
                true => Vec3::ZERO,
                false => low.midpoint(high),
            };
        let mut leg = None;
        if let (Some(hips), Some(knees), Some(ankles), Some(toes)) =
            (pair(HIP), pair(KNEE), pair(ANKLE), pair(TOE))
        {
            let length = hips[0].distance(knees[0]) + knees[0].distance(ankles[0]);
            let [ankle, toe] = [ankles, toes].map(|own| (turn * own[0]).y);
            // A mesh that ends far from the feet does not show the ground.
            if self.points.is_empty() || !(ankle - 0.7 * length..ankle).contains(&low.y) {
                low.y = (toe - 0.026 * length).min(ankle - 0.06 * length);
            }
            (origin, leg) = (turn * hips[0].midpoint(hips[1]), Some(length));
        }

        let stated = self.model.metres.map(|metres| metres as f32);
        let believed = stated.filter(|metres| {
            leg.is_none_or(|leg| (LIKELY_LEG[0]..LIKELY_LEG[1]).contains(&(leg * metres)))
        });
        let sized = given.height.map(|height| height / (high.y - low.y));
        let metres = sized.or(given.metres_a_unit).or(believed).or(leg.map(likeliest_unit));
        let mut metres =
            metres.unwrap_or(if (high - low).max_element() > 30.0 { 0.01 } else { 1.0 });
        let head = pair([HEAD; 2]).map_or(0.0, |[head, _]| (turn * head).y - low.y);
        let is_given = sized.or(given.metres_a_unit).is_some();
        let is_oversized =
            !is_given && (high.y - low.y) * metres > OVERSIZED[0] && head * metres > OVERSIZED[1];
        let own = stated.or(is_oversized.then_some(metres));
        if is_oversized {
            metres = OVERSIZED[2] / (high.y - low.y);
        }
        let height = (high.y - low.y) * metres;
        if !(1e-3..1e3).contains(&((high - low).max_element() * metres)) {
            return Err(Fault::new(
                "the rig is under a millimetre across, or over a kilometre",
                "check that it has a mesh or several joints, and give its `height` in metres",
            ));
        }
        if let Some(own) = own.filter(|&own| !is_given && own != metres) {
            warnings.push(format!(
                "by its own units the rig is {:.3} m tall, so it was made {height:.2} m; `units` or \
                 `height` chooses another size",
                (high.y - low.y) * own
            ));
        }
        let shift = -origin.with_y(low.y) * metres;
        let findings = RigFindings {
            is_biped: self.landmarks.is_some(),
            metres_a_unit: metres,
            up,
            facing,
            height,
            joints: self.landmarks.map_or_else(Vec::new, |own| own.names.clone()),
        };
        Ok((Affine3::from_scale_rotation_translation(Vec3::splat(metres), turn, shift), findings))
    }

    /// The way from a creature's middle to its head, or from its tail to its middle.
    fn heading(&self, rest: &[Vec3]) -> Option<Vec3> {
        let middle = rest.iter().sum::<Vec3>() / rest.len() as f32;
        let named =
            |word| self.skeleton.joints.iter().position(|joint| mentions(&joint.name, &[word]));
        named("head")
            .map(|at| rest[at] - middle)
            .or_else(|| named("tail").map(|at| middle - rest[at]))
    }
}
