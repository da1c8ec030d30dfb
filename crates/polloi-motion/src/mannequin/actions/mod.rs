//! The mannequin's own actions.

mod cheers;
mod falls;
mod fighting;
mod get_ups;
mod sitting;

use super::Flesh;
use super::score::{Keys, Score};
use crate::{ActionClip, Character};

/// A foot on its footprint.
const FLAT: [f32; 6] = [0.0; 6];
const STAYS: Keys<6> = &[(0.0, FLAT)];
const LEVEL: Keys<3> = &[(0.0, [0.0; 3])];
const HANGS: [f32; 6] = [0.09, -0.52, 0.05, 0.3, 0.0, -1.0];

const STANDING: Score = Score {
    name: "",
    action: "",
    duration: 1.0,
    fade: 0.3,
    blow: None,
    reaction: None,
    rate: 20.0,
    mirrored: false,
    swerve: 0.0,
    hips: &[(0.0, [0.0, 0.98, 0.0])],
    pelvis: LEVEL,
    chest: LEVEL,
    head: LEVEL,
    hands: [&[(0.0, HANGS)]; 2],
    palms: [&[(0.0, [0.0; 5])]; 2],
    feet: [STAYS; 2],
    flesh: Flesh::MANNEQUIN,
};

/// Those in which nothing but the feet is on the ground.
pub(super) fn upright(character: &Character) -> Vec<ActionClip> {
    let scores = [&fighting::ALL[..], &cheers::ALL, &sitting::ALL];
    scores.into_iter().flatten().map(|score| score.clip(character)).collect()
}

/// Adds the falls and the get-ups, which are made for a performer with a rig's own trunk and arms.
pub(crate) fn add_grounded(actions: &mut Vec<ActionClip>, performer: &Character, flesh: Flesh) {
    let clip = |score: Score| Score { flesh, ..score }.clip(performer);
    actions.splice(fighting::ALL.len()..fighting::ALL.len(), falls::ALL.map(clip));
    actions.extend(get_ups::ALL.map(clip));
}
