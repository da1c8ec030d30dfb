//! Whether a capture strikes a blow, and when.

use glam::{Vec3, Vec3Swizzles};

use super::landmarks::{ANKLE, HEAD, HIP, WRIST};
use super::take::Figure;

pub(super) const STRIKERS: [usize; 4] = [WRIST[0], WRIST[1], ANKLE[0], ANKLE[1]];
/// A limb that strikes flies out at least this fast, in metres a second.
const SLOWEST: f32 = 3.0;
/// The fastest that the hips of one who strikes travel, on average over the second around its blow.
const LUNGE: f32 = 1.2;

/// How far a hand or a foot is from the hips, over the ground.
pub(super) fn reach(figure: &Figure, limb: usize) -> f32 {
    (figure.at(limb) - figure.between(HIP)).xz().length()
}

/// How much further out a limb is on the next key.
fn gain(figures: &[Figure], (key, limb): (usize, usize)) -> f32 {
    reach(&figures[key + 1], limb) - reach(&figures[key], limb)
}

/// The key and the limb with the greatest gain, and the key on which it has gone as far as it goes.
fn fastest(figures: &[Figure]) -> ((usize, usize), usize) {
    let (last, gain) = (figures.len() - 1, |at| gain(figures, at));
    let all = (0..last).flat_map(|key| STRIKERS.map(|limb| (key, limb)));
    let best @ (key, limb) = all.max_by(|&a, &b| gain(a).total_cmp(&gain(b))).unwrap_or_default();
    (best, (key..last).find(|&key| gain((key, limb)) < 0.1 * gain(best)).unwrap_or(last))
}

/// The key on which the hand or foot that flies out fastest stops.
pub(super) fn sharpest(figures: &[Figure]) -> usize {
    fastest(figures).1
}

/// The same if that is a blow. One who dodges, rolls, jumps, runs or is hit flings limbs out too,
/// but does not stand its ground and send one out after its weight.
pub(super) fn struck(figures: &[Figure], spacing: f32) -> Option<usize> {
    let (best @ (key, limb), lands) = fastest(figures);
    let near = |seconds: f32| {
        &figures[lands.saturating_add_signed((seconds / spacing) as isize).min(figures.len() - 1)]
    };
    let (before, blow) = (near(-0.2), near(0.0));
    let out = (blow.at(limb) - blow.between(HIP)).with_y(0.0).normalize_or_zero();
    let flown = (figures.get(key + 1)?.at(limb) - figures[key].at(limb)).xz().length();
    let is_sharp = gain(figures, best).min(flown) > SLOWEST * spacing;

    let lowest = |own: &Figure| own.at(ANKLE[0]).y.min(own.at(ANKLE[1]).y);
    let floor = figures.iter().map(lowest).fold(f32::MAX, f32::min);
    let is_upright = |own: &Figure| (own.at(HEAD) - own.between(HIP)).normalize_or_zero().y > 0.3;
    let travel = (near(0.5).between(HIP) - near(-0.5).between(HIP)).xz().length();
    let bears = |ankle: usize| {
        let slip = near(0.2).at(ankle).distance(near(0.07).at(ankle));
        ankle != limb && blow.at(ankle).y - floor < 0.12 && slip < 0.2
    };
    let stands = [before, blow, &figures[0], near(1.0)].into_iter().all(is_upright)
        && ANKLE.into_iter().any(bears)
        && travel < LUNGE;

    let is_aimed = if ANKLE.contains(&limb) {
        blow.at(limb).y - lowest(blow) > 0.3
    } else {
        let head: Vec3 = blow.at(HEAD) - before.at(HEAD);
        out.dot(figures[0].ahead()) > 0.0 && head.dot(figures[0].ahead()) > -0.08
    };
    (is_sharp && stands && is_aimed).then_some(lands)
}
