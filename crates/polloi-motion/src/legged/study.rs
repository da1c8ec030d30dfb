//! Finds an animal's legs by their shape, and their footfalls by their motion.

use glam::{Vec3, Vec3Swizzles};

use super::{Footfall, Footing, Leg, Legged, MOST_LEGS, played};
use crate::clip::FOOT_KEYS;
use crate::curve::{around, lerp};
use crate::mannequin::outwards;
use crate::{Action, ActionClip, Character, Clip, Skeleton};

/// Poses of a loop that are studied.
const PHASES: usize = 64;
/// A foot is all that is below this part of the body's height.
const FOOT: f32 = 0.15;
/// A foot is down in the lowest part of its path, which is this much of it.
const DOWN: f32 = 0.1;
/// In an action, a foot is down within this part of its leg's length of where it stands.
const TOUCHING: f32 = 0.025;

/// Each joint's path through a loop.
fn paths(skeleton: &Skeleton, clip: &Clip) -> Vec<Vec<Vec3>> {
    let poses = (0..PHASES).map(|at| played(skeleton, &clip.own, at as f32 / PHASES as f32));
    let poses = Vec::from_iter(poses);
    let path = |joint: usize| poses.iter().map(|pose| pose[joint].position).collect();
    (0..skeleton.joints.len()).map(path).collect()
}

impl Legged {
    /// None unless it is a creature with from two to six legs that step in one of its gaits.
    pub fn of(character: &Character) -> Option<Self> {
        let (skeleton, clips) = (&character.skeleton, &character.clips);
        if !character.is_creature() {
            return None;
        }
        let rest = skeleton.rest_positions();
        let mut peaks = Vec::from_iter(rest.iter().map(|at| at.y));
        for (index, joint) in skeleton.joints.iter().enumerate().rev() {
            joint.parent.inspect(|&parent| peaks[parent] = peaks[parent].max(peaks[index]));
        }
        // A rider's joints have no tracks, and add nothing to its mount's height.
        let tracks = clips.iter().flat_map(|clip| &clip.own);
        let height = tracks.map(|track| rest[track.joint].y).fold(0.0, f32::max);
        let is_low = |joint: usize| peaks[joint] < FOOT * height;
        let is_ankle = |&at: &usize| is_low(at) && !skeleton.joints[at].parent.is_some_and(is_low);
        let foot = |ankle: usize| {
            let within = (ankle..rest.len()).filter(|&at| skeleton.is_within(at, ankle));
            [ankle, within.min_by(|&a, &b| rest[a].y.total_cmp(&rest[b].y)).unwrap_or(ankle)]
        };
        let paths = Vec::from_iter(clips.iter().map(|clip| paths(skeleton, clip)));
        let footfall = |clip: usize, tip: usize| {
            Footfall::of(&paths[clip][tip], clips[clip].speed * clips[clip].duration, height)
        };
        let steps = |[_, tip]: &[usize; 2]| (0..clips.len()).any(|at| footfall(at, *tip).is_some());
        let feet = Vec::from_iter((0..rest.len()).filter(is_ankle).map(foot).filter(steps));
        let legs = legs(skeleton, &rest, &feet);
        if !(2..=MOST_LEGS).contains(&legs.len()) {
            return None;
        }

        let footing = |clip: usize| match clips[clip].action {
            Action::Idle => {
                Footing::Stands(legs.iter().map(|leg| paths[clip][leg.tip].clone()).collect())
            }
            _ => Option::from_iter(legs.iter().map(|leg| footfall(clip, leg.tip)))
                .map_or(Footing::Free, Footing::Steps),
        };
        let footings = (0..clips.len()).map(footing).collect();
        let radius =
            legs.iter().map(|leg| rest[leg.tip].xz().length()).fold(0.1 * height, f32::max);
        let stride = clips.iter().map(|clip| clip.speed * clip.duration).fold(height, f32::max);
        Some(Self { legs, footings, radius, range: 2.0 * (radius + stride) })
    }

    /// The hindmost leg on one side, which stands for that side in the motion database.
    fn hind(&self, skeleton: &Skeleton, side: usize) -> Option<usize> {
        let rest = skeleton.rest_positions();
        let at = |leg: &usize| rest[self.legs[*leg].tip];
        let own = (0..self.legs.len()).filter(|leg| at(leg).x * outwards(side) > 0.0);
        own.min_by(|a, b| at(a).z.total_cmp(&at(b).z))
    }

    /// The phases at which one side's hind foot lands and lifts in a walk or a run.
    pub fn contact(&self, skeleton: &Skeleton, clip: usize, side: usize) -> Option<[f32; 2]> {
        let own = self.footfalls(clip).get(self.hind(skeleton, side)?)?;
        Some([own.lands, (own.lands + own.duty).fract()])
    }

    /// Whether that foot is down at each of an action's keys.
    pub fn touches(&self, skeleton: &Skeleton, clip: &ActionClip, side: usize) -> Vec<bool> {
        let Some(leg) = self.hind(skeleton, side).map(|at| &self.legs[at]) else {
            return Vec::new();
        };
        let highest = skeleton.rest_positions()[leg.tip].y + TOUCHING * leg.length;
        let last = clip.own.iter().map(|track| track.key_count()).fold(2, usize::max) - 1;
        let pose = |key: usize| played(skeleton, &clip.own, key as f32 / last as f32);
        (0..=last).map(|key| pose(key)[leg.tip].position.y < highest).collect()
    }
}

/// The legs of some feet, each of which is an ankle and a tip. A leg reaches up to where it forks
/// from another.
fn legs(skeleton: &Skeleton, rest: &[Vec3], feet: &[[usize; 2]]) -> Vec<Leg> {
    let within = |top: usize| (top..rest.len()).filter(move |&at| skeleton.is_within(at, top));
    let (mut legs, mut loose) = (Vec::new(), Vec::new());
    for &[ankle, tip] in feet {
        let is_own = |&at: &usize| {
            feet.iter().all(|other| other[0] == ankle || !skeleton.is_within(other[0], at))
        };
        let mut chain = Vec::from_iter(skeleton.lineage(ankle).take_while(is_own));
        chain.reverse();
        let length = chain.iter().skip(1).map(|&at| skeleton.joints[at].offset.length()).sum();
        if chain.len() > 2 && length > 1e-4 {
            let joints = within(chain[0]).collect();
            legs.push(Leg { chain, tip, loose: Vec::new(), joints, length });
        } else {
            loose.push(ankle);
        }
    }
    for ankle in loose {
        let gap = |leg: &Leg| rest[leg.tip].distance(rest[ankle]);
        let nearest = legs.iter_mut().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        if let Some(leg) = nearest.filter(|leg| gap(leg) < 0.3 * leg.length) {
            leg.loose.push(ankle);
            leg.joints.extend(within(ankle));
        }
    }
    legs
}

impl Footfall {
    /// From the path of a tip on the spot, if it comes down to the ground and pushes back on it.
    /// `stride` is the way gone in a cycle, and `height` is the body's.
    fn of(path: &[Vec3], stride: f32, height: f32) -> Option<Self> {
        let heights = path.iter().map(|at| at.y);
        let (low, high) =
            (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
        let is_down = |at: &usize| path[at % PHASES].y < lerp(low, high, DOWN);
        let stance = |first: usize| (first..first + PHASES).take_while(is_down).count();
        let first = (0..PHASES).max_by_key(|&first| stance(first))?;
        let phase = |keys: usize| keys as f32 / PHASES as f32;
        let (lands, duty) = (phase(first), phase(stance(first)));
        let seen = |since: f32| around(path, (lands + since).fract());
        let pushed = (seen(0.0).z - seen(duty).z) / (stride * duty);
        let is_foot = low.abs() < FOOT * height && high - low > 0.005 * height;
        if !(is_foot && (0.05..0.9).contains(&duty) && (0.3..3.0).contains(&pushed)) {
            return None;
        }
        let on_ground = |since: f32| seen(since) + Vec3::Z * stride * (since - 0.5 * duty);
        let keys = stance(first);
        let home = (0..keys).map(|key| on_ground(phase(key))).sum::<Vec3>() / keys as f32;
        let home = home.with_y(home.y.max(0.0));
        let (from, to) = (on_ground(duty), on_ground(1.0));
        let key = |key: usize| {
            let part = key as f32 / (FOOT_KEYS - 1) as f32;
            let at = on_ground(lerp(duty, 1.0, part));
            (at - from.lerp(to, part)).with_z((at.z - from.z) / (to.z - from.z))
        };
        let swing = Vec::from_iter((0..FOOT_KEYS).map(key));
        swing.iter().all(|key| key.is_finite()).then_some(Self { lands, duty, home, swing })
    }
}
