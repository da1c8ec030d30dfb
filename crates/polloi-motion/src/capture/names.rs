//! What a joint's name says of its part in a biped, in any of the common naming schemes.

use super::landmarks::{ANKLE, CHEST, ELBOW, HEAD, HIP, HIPS, KNEE, SHOULDER, TOE, WRIST};
use crate::Skeleton;

/// Words that mark a control or a helper, which is never a landmark.
const HELPERS: [&str; 13] = [
    "ik", "ctrl", "control", "effector", "pole", "target", "roll", "twist", "end", "tip", "nub",
    "socket", "slot",
];
/// Words that say nothing of a joint's part.
const FILLERS: [&str; 9] = ["def", "jnt", "bind", "bend", "bone", "jt", "bn", "skin", "m"];

/// How a name ends, the landmarks that it then stands for, and its rank among names for them. The
/// first that fits counts, so `forearm` comes before `arm`.
#[rustfmt::skip]
const ENDINGS: [(&str, [usize; 2], u8); 35] = [
    ("upleg", HIP, 0), ("upperleg", HIP, 0), ("legupper", HIP, 0), ("thigh", HIP, 0),
    ("femur", HIP, 0), ("hip", HIP, 1),
    ("lowerleg", KNEE, 0), ("leglower", KNEE, 0), ("lowleg", KNEE, 0), ("shin", KNEE, 0),
    ("calf", KNEE, 0), ("tibia", KNEE, 0), ("knee", KNEE, 1), ("leg", KNEE, 2),
    ("ankle", ANKLE, 0), ("foot", ANKLE, 1),
    ("toebase", TOE, 0), ("ball", TOE, 0), ("toes", TOE, 1), ("toe", TOE, 1),
    ("forearm", ELBOW, 0), ("lowerarm", ELBOW, 0), ("armlower", ELBOW, 0), ("lowarm", ELBOW, 0),
    ("radius", ELBOW, 0), ("elbow", ELBOW, 1),
    ("upperarm", SHOULDER, 0), ("armupper", SHOULDER, 0), ("uparm", SHOULDER, 0),
    ("humerus", SHOULDER, 0), ("shldr", SHOULDER, 0), ("arm", SHOULDER, 1),
    ("shoulder", SHOULDER, 2),
    ("wrist", WRIST, 0), ("hand", WRIST, 1),
];
/// The same for joints that have no side.
const MIDDLE: [(&str, usize, u8); 4] =
    [("hips", HIPS, 0), ("hip", HIPS, 0), ("pelvis", HIPS, 1), ("head", HEAD, 0)];

/// A name without its namespace or path.
pub(crate) fn bare(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// The words of a name in lower case, without its namespace or its numbers.
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = bare(name).chars().collect();
    let mut words = vec![String::new()];
    for (index, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|own| own.is_lowercase());
        let starts =
            letter.is_uppercase() && (is_lower(index.wrapping_sub(1)) || is_lower(index + 1));
        if starts || !letter.is_alphabetic() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether a name has any of some words.
pub(crate) fn mentions(name: &str, any: &[&str]) -> bool {
    words(name).iter().any(|word| any.contains(&word.as_str()))
}

/// Takes the side out of a word, as in `l`, `leftfoot` and `lfemur`.
fn take_side(word: &mut String) -> Option<usize> {
    let sides = [["left", "lft", "lf", "l"], ["right", "rgt", "rt", "r"]];
    let (side, length) = sides.iter().enumerate().find_map(|(side, marks)| {
        let fits = |mark: &&&str| {
            word.strip_prefix(**mark)
                .is_some_and(|rest| rest.is_empty() || ENDINGS.iter().any(|own| own.0 == rest))
        };
        marks.iter().find(fits).map(|mark| (side, mark.len()))
    })?;
    word.drain(..length);
    Some(side)
}

/// The landmark that a name stands for, and how doubtfully.
fn landmark(name: &str) -> Option<(usize, (u8, usize))> {
    if mentions(name, &HELPERS) {
        return None;
    }
    let mut words = words(name);
    let side = words.iter_mut().find_map(take_side);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    let key = words.concat();
    let (landmark, rank) = match side {
        Some(side) => {
            ENDINGS.iter().find(|own| key.ends_with(own.0)).map(|own| (own.1[side], own.2))?
        }
        None => MIDDLE.iter().find(|own| key.ends_with(own.0)).map(|own| (own.1, own.2))?,
    };
    Some((landmark, (rank, key.len())))
}

/// The likeliest joint for each landmark, and the first of equals.
pub(super) fn find(skeleton: &Skeleton) -> [Option<usize>; CHEST] {
    let mut best = [None; CHEST];
    for (index, joint) in skeleton.joints.iter().enumerate() {
        if let Some((landmark, doubt)) = landmark(&joint.name)
            && best[landmark].is_none_or(|(least, _)| doubt < least)
        {
            best[landmark] = Some((doubt, index));
        }
    }
    best.map(|found| found.map(|(_, joint)| joint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_schemes_name_the_same_landmarks() {
        let schemes = [
            (
                HIP[0],
                "mixamorig:LeftUpLeg thigh_l DEF-thigh.L lThighBend upperleg.l lfemur LeftHip",
            ),
            (KNEE[1], "Character1_RightLeg calf_r RightLowerLeg rShin Bip01_R_Calf right_knee"),
            (
                ELBOW[0],
                "LeftForeArm lowerarm_l LeftElbow lForearmBend CC_Base_L_Forearm LEFTFOREARM",
            ),
            (SHOULDER[1], "RightArm upperarm_r rShldr DEF-upper_arm.R Shoulder_R"),
            (TOE[0], "LeftToeBase ball_l toes.l Bip001_L_Toe0"),
            (HIPS, "Hips pelvis DEF-hips hip Neo_Hips"),
        ];
        for (wanted, names) in schemes {
            for name in names.split(' ') {
                assert_eq!(landmark(name).map(|found| found.0), Some(wanted), "{name}");
            }
        }
        for name in ["ik_foot_l", "LeftFootCtrl", "thigh_twist_01_l", "HeadTop_End", "LHipJoint"] {
            assert_eq!(landmark(name), None, "{name}");
        }
    }
}
