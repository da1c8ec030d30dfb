//! How far each node may stray on each whole and half frame of a window.

use glam::{DVec3, Vec3};

use super::chain::{Vectors, widely};
use super::corridor::{MOMENTS, Values, WIDEST};
use super::{Layout, PLANTED, Performance, Sight};
use crate::Pose;

/// One camera's [`Sight`] at each moment, field by field.
struct Watch {
    /// From the camera to the root of the window's first pose.
    bases: Vectors<MOMENTS>,
    forwards: Vectors<MOMENTS>,
    angles: Values,
    corners: Values,
}

/// Each node's, for a window that starts on frame `first`. The `points` are from the root of the
/// first pose. They and the results are in units of `size` metres.
pub(super) fn allowances(
    layout: &Layout,
    performance: &impl Performance,
    (first, poses): (i32, &[Pose]),
    (points, size): (&[Vectors<MOMENTS>], f32),
) -> Vec<Values> {
    let mut watches: Vec<Watch> = Vec::new();
    for now in 0..2 * poses.len() - 1 {
        for (camera, sight) in performance.sights(f64::from(first) + now as f64 / 2.0).enumerate() {
            if camera == watches.len() {
                let (nowhere, ones) = (Vectors::all(Vec3::ZERO), [1.0; MOMENTS]);
                watches.push(Watch {
                    bases: nowhere,
                    forwards: nowhere,
                    angles: ones,
                    corners: ones,
                });
            }
            let watch = &mut watches[camera];
            watch.bases.set(now, sight.to(poses[0].root.position));
            watch.forwards.set(now, sight.forward);
            (watch.angles[now], watch.corners[now]) = (sight.angle, sight.corner);
        }
    }
    under(&watches, layout, poses, points, size)
}

fn under(
    watches: &[Watch],
    layout: &Layout,
    poses: &[Pose],
    points: &[Vectors<MOMENTS>],
    size: f32,
) -> Vec<Values> {
    let (count, mut feet) = (2 * poses.len() - 1, [[1.0; MOMENTS]; 2]);
    for (side, now) in (0..2).flat_map(|side| (0..count).map(move |now| (side, now))) {
        if poses[now / 2].planted[side] || poses[now.div_ceil(2)].planted[side] {
            feet[side][now] = PLANTED;
        }
    }
    let count = count.next_multiple_of(WIDEST);
    let of_node = |(node, points): (&super::layout::Node, &Vectors<MOMENTS>)| {
        let mut metres = [1.0; MOMENTS];
        metres[..count].fill(f32::MAX);
        for watch in watches {
            widely(
                #[inline(always)]
                || watch.tighten(&mut metres[..count], points, size),
            );
        }
        if let Some(side) = node.foot {
            metres.iter_mut().zip(&feet[side]).for_each(|(metres, part)| *metres *= part);
        }
        metres
    };
    layout.nodes.iter().zip(points).map(of_node).collect()
}

impl Watch {
    #[inline(always)]
    fn tighten(&self, metres: &mut [f32], points: &Vectors<MOMENTS>, size: f32) {
        for (now, metres) in (0..MOMENTS).zip(metres) {
            let (forward, angle, corner) =
                (self.forwards.at(now), self.angles[now], self.corners[now]);
            let sight = Sight { position: DVec3::ZERO, forward, angle, corner };
            let seen = self.bases.at(now) + points.at(now) * size;
            *metres = metres.min(sight.allowance(seen) / size);
        }
    }
}
