//! Holding channels at their usual values on the ends of windows.

use std::f64::consts::TAU;

use super::chain::{Vectors, place};
use super::layout::Node;
use super::{FLESH, Kind, Layout, PLANTED, Performance};
use crate::Pose;

/// The part of an allowance that this may use.
const SETTLING: f32 = 0.6;

/// The values to key on a window's end. They depend on that frame alone, so that the windows on
/// both sides agree. As many as possible are the usual ones, and a channel that is usual at every
/// end and needs no key between them needs no curve.
pub(super) fn settle(
    layout: &Layout,
    performance: &impl Performance,
    frame: i32,
    pose: &Pose,
) -> Vec<f32> {
    let turns = TAU * (pose.root.heading / TAU).round();
    let mut values = layout.values(pose, pose.root.position, turns);
    let exact = place::<1>(layout, values.as_chunks().0);
    let sights = [-0.5, 0.0, 0.5].map(|part| performance.sights(f64::from(frame) + part));
    let sights = Vec::from_iter(sights.into_iter().flatten());
    let allowances: Vec<f32> = std::iter::zip(&layout.nodes, &exact)
        .map(|(node, point)| {
            let metres = sights.iter().map(|sight| {
                sight.allowance(sight.to(pose.root.position) + point.at(0) * pose.size) / pose.size
            });
            let planted = node.foot.is_some_and(|side| pose.planted[side]);
            metres.fold(f32::MAX, f32::min) * SETTLING * if planted { PLANTED } else { 1.0 }
        })
        .collect();

    let lever = |(node, pivot): (&Node, &Vectors<1>)| {
        let distances = node.below.iter().map(|&below| exact[below].at(0).distance(pivot.at(0)));
        distances.fold(node.reach.max(FLESH), f32::max)
    };
    let levers: Vec<f32> = layout.nodes.iter().zip(&exact).map(lever).collect();
    let effects = layout.channels().iter().enumerate().filter_map(|(at, channel)| {
        let node = channel.link? + 1;
        let lever = if channel.kind == Kind::Rotate { levers[node] } else { 1.0 };
        let effect = (values[at] - channel.usual).abs() * lever;
        (effect > 0.0 && effect <= allowances[node]).then_some((effect, at))
    });
    let mut effects: Vec<(f32, usize)> = effects.collect();
    effects.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut certain = allowances.iter().copied().fold(f32::MAX, f32::min);
    for (effect, at) in effects {
        let before = std::mem::replace(&mut values[at], layout.channels()[at].usual);
        // While the effects add up to less than any allowance, there is no need to look.
        certain -= effect;
        if certain < 0.0 {
            let points = place::<1>(layout, values.as_chunks().0);
            let errors = points.iter().zip(&exact).map(|(point, exact)| point.at(0) - exact.at(0));
            if errors.zip(&allowances).any(|(error, allowance)| error.length() > *allowance) {
                values[at] = before;
            }
        }
    }
    values
}
