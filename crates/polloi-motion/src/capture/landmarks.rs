//! Finds the joints of a capture or a rig that retargeting follows: by name, then by shape.

use super::{Fault, names, shape};
use crate::Skeleton;

pub(crate) const HIPS: usize = 0;
pub(crate) const HEAD: usize = 1;
pub(crate) const HIP: [usize; 2] = [2, 3];
pub(crate) const KNEE: [usize; 2] = [4, 5];
pub(crate) const ANKLE: [usize; 2] = [6, 7];
pub(crate) const SHOULDER: [usize; 2] = [8, 9];
pub(crate) const ELBOW: [usize; 2] = [10, 11];
pub(crate) const WRIST: [usize; 2] = [12, 13];
pub(crate) const TOE: [usize; 2] = [14, 15];
/// The joint that both arms hang from, whatever its name.
pub(crate) const CHEST: usize = 16;
pub(crate) const COUNT: usize = 17;

/// The landmarks' names in HumanIK.
#[rustfmt::skip]
const ROLES: [&str; CHEST] = [
    "Hips", "Head", "LeftUpLeg", "RightUpLeg", "LeftLeg", "RightLeg", "LeftFoot", "RightFoot",
    "LeftArm", "RightArm", "LeftForeArm", "RightForeArm", "LeftHand", "RightHand",
    "LeftToeBase", "RightToeBase",
];

pub(crate) struct Landmarks {
    /// The capture's joint for each landmark. The ankle stands in for a toe that it lacks.
    pub joints: [usize; COUNT],
    pub has_toes: bool,
    /// Pairs of a HumanIK name and the name in the file.
    pub names: Vec<(String, String)>,
}

impl Landmarks {
    pub fn find(
        skeleton: &Skeleton,
        given: &[(String, String)],
        onto: &Skeleton,
    ) -> Result<Self, Fault> {
        let mut found = names::find(skeleton);
        for (ours, theirs) in given {
            if onto.find(ours).is_none() {
                return Err(Fault::new(
                    format!("`{ours}` in `joints` is not a HumanIK name"),
                    format!("use one of `{}`", ROLES.join("`, `")),
                ));
            }
            let Some(joint) = skeleton.find(theirs).or_else(|| named(skeleton, theirs)) else {
                return Err(Fault::new(
                    format!("the skeleton has no joint `{theirs}` to stand for `{ours}`"),
                    "`polloi info` on the file lists its joints",
                ));
            };
            if let Some(landmark) = ROLES.iter().position(|name| name == ours) {
                found[landmark] = Some(joint);
            }
        }
        if found[..TOE[0]].contains(&None) {
            complete(&mut found, skeleton);
        }

        let missing: Vec<&str> =
            (0..TOE[0]).filter(|&at| found[at].is_none()).map(|at| ROLES[at]).collect();
        if let Some(first) = missing.first() {
            return Err(Fault::new(
                format!("the skeleton has no joint for `{}`", missing.join("`, `")),
                format!("say what the file calls each, as in `joints = {{ {first} = \"...\" }}`"),
            ));
        }
        check_roles(skeleton, &found, !given.is_empty())?;
        let mut joints = [0; COUNT];
        let mut names = Vec::new();
        for (landmark, joint) in found.into_iter().enumerate() {
            joints[landmark] = joint.unwrap_or_else(|| joints[ANKLE[landmark - TOE[0]]]);
            let pair = |at: usize| (ROLES[landmark].into(), skeleton.joints[at].name.clone());
            names.extend(joint.map(pair));
        }
        joints[CHEST] = skeleton.fork(SHOULDER.map(|at| joints[at])).unwrap_or(joints[HIPS]);
        Ok(Self { joints, has_toes: TOE.iter().all(|&toe| found[toe].is_some()), names })
    }
}

/// Fills gaps from the skeleton's shape, if that agrees with the limbs that are known.
fn complete(found: &mut [Option<usize>; CHEST], skeleton: &Skeleton) {
    let thighs = found[HIP[0]].zip(found[HIP[1]]);
    found[HIPS] = found[HIPS].or_else(|| skeleton.fork(thighs?.into()));
    let Some(shaped) = shape::find(skeleton) else { return };
    let swapped = std::array::from_fn(|at| shaped[if at < HIP[0] { at } else { at ^ 1 }]);
    let agrees = |shaped: &[Option<usize>; CHEST]| {
        (HIP[0]..TOE[0]).all(|at| found[at].is_none() || found[at] == shaped[at])
    };
    if let Some(shaped) = [shaped, swapped].into_iter().find(agrees) {
        *found = std::array::from_fn(|at| found[at].or(shaped[at]));
    }
}

/// Joints in the wrong roles still make a clip, but of a body that limps or never takes a step.
/// Names are trusted without a chain, since some rigs hang a foot from its control.
fn check_roles(
    skeleton: &Skeleton,
    found: &[Option<usize>; CHEST],
    is_given: bool,
) -> Result<(), Fault> {
    let (role, name) = (ROLES, |joint: usize| &skeleton.joints[joint].name);
    for (second, &joint) in found.iter().enumerate() {
        let first = found[..second].iter().position(|&other| other == joint);
        if let (Some(joint), Some(first)) = (joint, first) {
            let (first, second) = (role[first], role[second]);
            return Err(Fault::new(
                format!("`{}` stands for both `{first}` and `{second}`", name(joint)),
                "give each its own joint in `joints`; `polloi info` on the file lists them",
            ));
        }
    }
    let bones = [(HIP, KNEE), (KNEE, ANKLE), (ANKLE, TOE), (SHOULDER, ELBOW), (ELBOW, WRIST)];
    for (upper, lower) in bones.into_iter().flat_map(|(from, to)| std::iter::zip(from, to)) {
        if let (Some(from), Some(to)) = (found[upper], found[lower])
            && (skeleton.is_within(from, to) || (is_given && !skeleton.is_within(to, from)))
        {
            let (from, to, upper, lower) = (name(from), name(to), role[upper], role[lower]);
            return Err(Fault::new(
                format!("`{to}`, for `{lower}`, does not hang from `{from}`, for `{upper}`"),
                "in `joints`, name each leg and arm as one chain from parent to child",
            ));
        }
    }
    Ok(())
}

/// The joint with a name, in any case and after the shortest prefix, such as `mixamorig:`.
pub(crate) fn named(skeleton: &Skeleton, name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    let fits = |at: &usize| skeleton.joints[*at].name.to_lowercase().ends_with(&name);
    (0..skeleton.joints.len()).filter(fits).min_by_key(|&at| skeleton.joints[at].name.len())
}
