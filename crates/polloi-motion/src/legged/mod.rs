//! Plants the feet of an animal that walks on legs.
//!
//! Its legs and their footfalls are found in its own clips, so a cache holds nothing more of them.
//! The simulation keeps where each foot last landed, and a pose bends the leg to that place.

mod plant;
mod reach;
mod steps;
mod study;

use glam::Vec3;

use crate::{OwnTrack, Placed, Skeleton};

/// A sample has room for this many prints.
const MOST_LEGS: usize = 6;

/// An animal's legs, and what they do in each of its gaits.
pub(crate) struct Legged {
    legs: Vec<Leg>,
    /// One for each of the character's clips.
    footings: Vec<Footing>,
    /// From the root to the farthest foot, over the ground.
    radius: f32,
    /// The farthest that a print can be from the root.
    range: f32,
}

struct Leg {
    /// From the top of the leg to its ankle, each the parent of the next.
    chain: Vec<usize>,
    /// The lowest joint of the foot.
    tip: usize,
    /// Parts of the foot that the rig hangs from its root, and not from the leg.
    loose: Vec<usize>,
    /// Every joint that moves with this leg alone.
    joints: Vec<usize>,
    /// Along the chain.
    length: f32,
}

enum Footing {
    /// The feet do not step, as in flight.
    Free,
    /// An idle, with the path of each tip.
    Stands(Vec<Vec<Vec3>>),
    /// One for each leg.
    Steps(Vec<Footfall>),
}

/// One foot's stance and swing in one gait.
struct Footfall {
    /// The phase at which it lands, from 0 to 1.
    lands: f32,
    /// The part of the cycle that it is down for.
    duty: f32,
    /// Its tip, from where the root is in the middle of the stance.
    home: Vec3,
    /// From lifting to landing: its sway to the left, its height, and its progress from 0 to 1.
    swing: Vec<Vec3>,
}

/// Every joint in the skeleton's space, from each one's shift and rotation.
fn resolved(skeleton: &Skeleton, mut own: Vec<Placed>) -> Vec<Placed> {
    own.iter_mut().zip(&skeleton.joints).for_each(|(own, joint)| own.position += joint.offset);
    skeleton.resolve(&mut own);
    own
}

/// The same, `part` of the way through a clip.
fn played(skeleton: &Skeleton, tracks: &[OwnTrack], part: f32) -> Vec<Placed> {
    let mut own = vec![Placed::default(); skeleton.joints.len()];
    tracks.iter().for_each(|track| own[track.joint] = track.at(part));
    resolved(skeleton, own)
}

impl crate::Library {
    /// The joints of its feet: a biped's from the ankles down, and the tips of an animal's legs.
    pub fn feet(&self) -> Vec<usize> {
        let character = self.character();
        if character.is_creature() {
            return self.legged.iter().flat_map(|own| &own.legs).map(|leg| leg.tip).collect();
        }
        let tops = character.rig.legs.map(|leg| [leg.ankle, leg.ball]);
        let is_of_a_foot = |&joint: &usize| {
            tops.as_flattened().iter().any(|&top| character.skeleton.is_within(joint, top))
        };
        (0..character.skeleton.joints.len()).filter(is_of_a_foot).collect()
    }
}

impl Legged {
    /// The footfalls of a clip, if its feet step.
    fn footfalls(&self, clip: usize) -> &[Footfall] {
        match &self.footings[clip] {
            Footing::Steps(footfalls) => footfalls,
            _ => &[],
        }
    }

    /// Whether every foot steps in a clip.
    pub fn steps_in(&self, clip: usize) -> bool {
        !self.footfalls(clip).is_empty()
    }

    /// Each foot's joint, and the cycles from a sample until it lands.
    pub fn due(&self, ladder: &crate::Ladder, sample: &crate::Sample) -> Vec<(usize, f32)> {
        let steppers = self.steppers(ladder, steps::rung(sample));
        steppers.map(|own| (self.legs[own.leg].tip, 1.0 - own.phase(sample))).collect()
    }

    /// A leg's tip at a phase of an idle.
    fn standing(&self, idle: usize, leg: usize, phase: f32) -> Option<Vec3> {
        match &self.footings[idle] {
            Footing::Stands(paths) => Some(crate::curve::around(&paths[leg], phase)),
            _ => None,
        }
    }
}
