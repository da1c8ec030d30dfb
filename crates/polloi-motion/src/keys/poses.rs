//! Thinning whole poses, for formats that key every joint at once and blend them by slerp.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use super::allowances::allowances;
use super::chain::Vectors;
use super::corridor::{MOMENTS, Values};
use super::{Blend, LANES, Layout, Performance, Placer, Span, important, preferred};
use crate::{Pose, Root};

/// The cosine of half a turn of 30 degrees, up to which a corrected lerp is as good as a slerp.
pub(super) const NEARLY_STRAIGHT: f32 = 0.966;

/// A window's poses, and each node's exact place and allowance on every whole and half frame.
struct Thinning<'a> {
    poses: &'a [Pose],
    placer: Placer<'a>,
    targets: Vec<Vectors<MOMENTS>>,
    allowances: Vec<Values>,
}

impl Layout {
    /// The frames to keep and their poses. Each rotation is on the same side as the one before.
    pub fn poses(&self, performance: &impl Performance, span: &Span) -> Vec<(i32, Pose)> {
        let mut keys: Vec<(i32, Pose)> = Vec::new();
        for frames in span.windows() {
            let poses: Vec<Pose> = frames.clone().map(|frame| performance.pose(frame)).collect();
            let kept = if span.exact {
                vec![true; poses.len()]
            } else {
                self.thin(performance, frames.clone(), &poses)
            };
            let window = frames.zip(poses).zip(kept).filter_map(|(key, kept)| kept.then_some(key));
            keys.extend(window.skip(usize::from(!keys.is_empty())));
        }
        span.crop(&mut keys, between);
        for at in 1..keys.len() {
            for joint in 0..keys[at].1.rotations.len() {
                if keys[at].1.rotations[joint].dot(keys[at - 1].1.rotations[joint]) < 0.0 {
                    keys[at].1.rotations[joint] = -keys[at].1.rotations[joint];
                }
            }
        }
        keys
    }

    /// Which of a window's poses to keep.
    fn thin(
        &self,
        performance: &impl Performance,
        frames: RangeInclusive<i32>,
        poses: &[Pose],
    ) -> Vec<bool> {
        let (mut thinning, last) = (Thinning::new(self, poses), poses.len() - 1);
        let window = (*frames.start(), poses);
        thinning.allowances = allowances(self, performance, window, (&thinning.targets, 1.0));
        let mut fits = |from: usize, to: usize| thinning.fits(from, to);

        let (mut kept, mut from) = (vec![false; poses.len()], 0);
        kept[0] = true;
        let important = important(performance, &frames);
        while from < last {
            // Double the reach until it fails, and then bisect.
            let (mut good, mut bad) = (from + 1, last + 1);
            while good + 1 < bad {
                let to = if bad > last { (2 * good - from).min(last) } else { (good + bad) / 2 };
                if fits(from, to) { good = to } else { bad = to }
            }
            let nearly =
                preferred(important, from, good).filter(|&to| good < last && fits(from, to));
            let good = nearly.unwrap_or(good);
            (kept[good], from) = (true, good);
        }
        kept
    }
}

impl<'a> Thinning<'a> {
    /// It has no allowances yet.
    fn new(layout: &'a Layout, poses: &'a [Pose]) -> Self {
        let (mut placer, origin) = (Placer::new(layout), poses[0].root.position);
        let mut targets = vec![Vectors::all(Vec3::ZERO); layout.nodes.len()];
        let count = 2 * poses.len() - 1;
        for first in (0..count).step_by(LANES) {
            placer.place(&std::array::from_fn::<_, LANES, _>(|lane| {
                let moment = (first + lane).min(count - 1);
                let (from, to) = (&poses[moment / 2], &poses[moment.div_ceil(2)]);
                Blend { from, to, part: 0.5, origin }
            }));
            for (target, placed) in targets.iter_mut().zip(&placer.positions) {
                for (all, own) in target.0.iter_mut().zip(&placed.0) {
                    all[first..first + LANES].copy_from_slice(own);
                }
            }
        }
        Self { poses, placer, targets, allowances: Vec::new() }
    }

    /// Whether the poses between two can go.
    fn fits(&mut self, from: usize, to: usize) -> bool {
        let (start, end, origin) = (2 * from + 1, 2 * to, self.poses[0].root.position);
        // The middle is the likeliest to fail.
        let middle = start + (from + to - start) / LANES * LANES;
        let mut firsts = (middle..end).step_by(LANES).chain((start..middle).step_by(LANES));
        firsts.all(|first| {
            let blends: [_; LANES] = std::array::from_fn(|lane| {
                let part = (first + lane - 2 * from) as f64 / (2 * (to - from)) as f64;
                Blend { from: &self.poses[from], to: &self.poses[to], part, origin }
            });
            let count = LANES.min(end - first);
            self.placer.place(&blends[..count]);
            self.strays(first)[..count].iter().all(|&nodes| nodes == 0)
        })
    }

    /// For each pose that was placed, of which the first is at this moment, how many nodes stray.
    fn strays(&self, first: usize) -> [u32; LANES] {
        assert!(first < MOMENTS - LANES);
        let mut counts = [0; LANES];
        let wanted = self.targets.iter().zip(&self.allowances);
        for (placed, (targets, allowances)) in self.placer.positions.iter().zip(wanted) {
            for (lane, count) in counts.iter_mut().enumerate() {
                let error = placed.at(lane).distance_squared(targets.at(first + lane));
                *count += u32::from(error > allowances[first + lane] * allowances[first + lane]);
            }
        }
        counts
    }
}

/// The pose that a reader finds `part` of the way from one key to the next.
pub fn between(from: &Pose, to: &Pose, part: f64) -> Pose {
    let root = Root {
        position: from.root.position.lerp(to.root.position, part),
        heading: from.root.heading + (to.root.heading - from.root.heading) * part,
        ..from.root
    };
    let rotations = std::iter::zip(&from.rotations, &to.rotations);
    Pose {
        root,
        hips: from.hips.lerp(to.hips, part as f32),
        rotations: rotations.map(|(&from, &to)| slerp(from, to, part as f32)).collect(),
        shifts: (0..from.shifts.len().max(to.shifts.len()))
            .map(|joint| shift(from, joint).lerp(shift(to, joint), part as f32))
            .collect(),
        size: from.size,
        planted: from.planted,
    }
}

/// What a pose adds to a joint's offset.
pub(super) fn shift(pose: &Pose, joint: usize) -> Vec3 {
    pose.shifts.get(joint).copied().unwrap_or_default()
}

/// Slerp by the short way.
fn slerp(from: Quat, to: Quat, part: f32) -> Quat {
    let cosine = from.dot(to).abs();
    if cosine < NEARLY_STRAIGHT {
        return from.slerp(to, part);
    }
    from.lerp(to, part + part * (1.0 - part) * (1.0 - 2.0 * part) * (1.0 - cosine) / 3.0)
}
