//! Thinning whole poses, for formats that key every joint at once and blend them by slerp.

use std::ops::RangeInclusive;

use glam::{DVec3, Quat, Vec3};

use super::layout::Node;
use super::window::PLANTED;
use super::{Layout, Performance, Span, important, preferred};
use crate::{Placed, Pose, Root};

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
        let (origin, last) = (poses[0].root.position, poses.len() - 1);
        // Each node's exact place and its allowance, on every whole and half frame.
        let targets: Vec<Vec<(Vec3, f32)>> = (0..=2 * last)
            .map(|moment| {
                let (before, after) = (&poses[moment / 2], &poses[moment.div_ceil(2)]);
                let frame = f64::from(*frames.start()) + moment as f64 / 2.0;
                let sights = Vec::from_iter(performance.sights(frame));
                let places = self.places(&between(before, after, 0.5), origin);
                let target = |(node, place): (&Node, Placed)| {
                    let planted =
                        node.foot.is_some_and(|at| before.planted[at] || after.planted[at]);
                    let metres =
                        sights.iter().map(|own| own.allowance(own.to(origin) + place.position));
                    let metres = metres.fold(f32::MAX, f32::min);
                    (place.position, if planted { PLANTED * metres } else { metres })
                };
                self.nodes.iter().zip(places).map(target).collect()
            })
            .collect();
        let fits = |from: usize, to: usize| {
            // The middle is the likeliest to fail.
            (from + to..2 * to).chain(2 * from + 1..from + to).all(|moment| {
                let part = (moment - 2 * from) as f64 / (2 * (to - from)) as f64;
                let places = self.places(&between(&poses[from], &poses[to], part), origin);
                std::iter::zip(places, &targets[moment]).all(|(place, (target, allowance))| {
                    place.position.distance_squared(*target) <= allowance * allowance
                })
            })
        };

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

    /// The points of a pose whose error is bounded, from `origin`: its joints, and then the tips.
    pub fn points(&self, pose: &Pose, origin: DVec3) -> Vec<Vec3> {
        self.places(pose, origin)[1..].iter().map(|place| place.position).collect()
    }

    /// Each node of a pose, from `origin`.
    pub(super) fn places(&self, pose: &Pose, origin: DVec3) -> Vec<Placed> {
        let mut places = Vec::with_capacity(self.nodes.len());
        let rotation = Quat::from_rotation_y((pose.root.heading % std::f64::consts::TAU) as f32);
        places.push(Placed { position: (pose.root.position - origin).as_vec3(), rotation });
        let mut locals = self.locals(pose);
        for node in &self.nodes[1..] {
            let tip = Placed { position: node.rest, rotation: Quat::IDENTITY };
            let Placed { position, rotation } = locals.next().unwrap_or(tip);
            let local = Placed { position: position * pose.size, rotation };
            places.push(places[node.parent].then(local));
        }
        places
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
    let shift = |pose: &Pose, joint: usize| pose.shifts.get(joint).copied().unwrap_or_default();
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

/// Slerp by the short way. Up to a turn of 30 degrees, a corrected lerp is as good and quicker.
fn slerp(from: Quat, to: Quat, part: f32) -> Quat {
    let cosine = from.dot(to).abs();
    if cosine < 0.966 {
        return from.slerp(to, part);
    }
    from.lerp(to, part + part * (1.0 - part) * (1.0 - 2.0 * part) * (1.0 - cosine) / 3.0)
}
