//! Every channel of one agent over one window, and its keys.

use std::array::from_fn;
use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::allowances::allowances;
use super::corridor::{Keys, MOMENTS, Values};
use super::fit::{self, Bound};
use super::layout::ROOT_CHANNELS;
use super::settle::settle;
use super::{Layout, Performance, RotateOrder};
use crate::Pose;

/// A channel that varies by no more than this is still.
pub(super) const STILL: f32 = 2e-6;

/// One window's keys.
pub(super) struct Window {
    /// What the root's channels are measured from, to keep single precision accurate.
    pub base: [f64; ROOT_CHANNELS],
    /// The agent's. Every length here is before it, as if the world were that much smaller.
    pub size: f32,
    /// The value that each channel has wherever it is keyed.
    pub keyed: Vec<Values>,
    pub keys: Vec<Keys>,
}

impl Window {
    pub fn new(
        layout: &Layout,
        performance: &impl Performance,
        frames: RangeInclusive<i32>,
        exact: bool,
    ) -> Self {
        let poses: Vec<Pose> = frames.clone().map(|frame| performance.pose(frame)).collect();
        let (root, last) = (poses[0].root, poses.len() - 1);
        let turns = TAU * (root.heading / TAU).round();
        let keyed = every_frame(layout, &poses, root.position, turns);
        let keys = keyed.iter().map(|values| {
            let still = values.iter().all(|value| (value - values[0]).abs() <= STILL);
            if still { Keys::ends(last) } else { Keys::all(last) }
        });
        let base = root.position.extend(turns).to_array();
        let mut window = Self { base, size: poses[0].size, keys: keys.collect(), keyed };
        if !exact {
            window.reduce(layout, performance, *frames.start(), &poses);
        }
        window
    }

    fn reduce(
        &mut self,
        layout: &Layout,
        performance: &impl Performance,
        first: i32,
        poses: &[Pose],
    ) {
        let (exact, last) = (self.keyed.clone(), poses.len() - 1);
        for end in [0, last] {
            let mut settled = settle(layout, performance, first + end as i32, &poses[end]);
            for at in layout.rotations() {
                let near = from_fn(|axis| exact[at + axis][2 * end]);
                let angles = RotateOrder::closest(from_fn(|axis| settled[at + axis]), near);
                settled[at..at + 3].copy_from_slice(&angles);
            }
            for at in ROOT_CHANNELS..settled.len() {
                if (settled[at] - exact[at][2 * end]).abs() > STILL {
                    (self.keyed[at][2 * end], self.keys[at]) = (settled[at], Keys::all(last));
                }
            }
        }
        let exact_points = fit::points(layout, &exact);
        let allowances =
            allowances(layout, performance, (first, poses), (&exact_points, self.size));
        let important = super::important(performance, &(first..=first + last as i32));
        fit::refit(layout, self, &Bound { exact, points: exact_points, allowances }, important);
    }
}

/// Each channel of a bake with a key on every frame, and each rotation closest to the one before.
fn every_frame(layout: &Layout, poses: &[Pose], position: DVec3, heading: f64) -> Vec<Values> {
    let mut channels = vec![[0.0; MOMENTS]; layout.channels().len()];
    let mut previous = layout.values(&poses[0], position, heading);
    for (frame, pose) in poses.iter().enumerate() {
        let mut values = layout.values(pose, position, heading);
        for at in layout.rotations() {
            let [angles, near] = [&values, &previous].map(|all| from_fn(|axis| all[at + axis]));
            values[at..at + 3].copy_from_slice(&RotateOrder::closest(angles, near));
        }
        for ((channel, value), before) in channels.iter_mut().zip(&values).zip(previous) {
            channel[(2 * frame).saturating_sub(1)] = 0.5 * (before + value);
            channel[2 * frame] = *value;
        }
        previous = values;
    }
    for (channel, value) in channels.iter_mut().zip(previous) {
        channel[2 * poses.len() - 1..].fill(value);
    }
    channels
}
