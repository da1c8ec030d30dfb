//! The keys of an agent with a skeleton of its own.
//!
//! Time is in ticks from the shot's first frame, of which a frame has one for each sub-frame.

use std::ops::RangeInclusive;

use polloi_crowd::Take;
use polloi_motion::keys::{Performance, Sight, Span, between};
use polloi_motion::{Pose, State};

use crate::Export;
use crate::rounding::Rounded;

/// Ticks from the start of one window to the start of the next. Both ends are keys.
pub const WINDOW: i32 = 48;
/// The part of the bound that dropping poses may use.
const THINNING: f32 = 0.92;
/// The part that rounding may use. A planted foot has this and half of the other.
const ROUNDING: f32 = 0.05;
/// Metres that every allowance has already set aside for rounding.
const SPARE: f32 = 2e-5;

/// One agent, by the tick.
pub struct Ticking<'a> {
    export: &'a Export<'a>,
    take: &'a Take<'a>,
    /// Ticks in a frame.
    rate: i32,
    /// The shot's last tick.
    last: i32,
}

impl<'a> Ticking<'a> {
    pub fn new(export: &'a Export, take: &'a Take) -> Self {
        let (rate, timing) = (export.options.sub_frames as i32, export.shot.timing);
        Self { export, take, rate, last: (timing.last - timing.first) * rate }
    }

    /// Its poses on every tick of these frames.
    pub fn every(&self, frames: RangeInclusive<i32>) -> impl Iterator<Item = Pose> {
        (self.tick(*frames.start())..=self.tick(*frames.end())).map(|tick| self.pose(tick))
    }

    /// Keys that span these frames, or those of them in which it is there, with their times.
    ///
    /// The take must reach two windows past both ends. Which frames are asked for changes no key.
    pub fn keys(&self, frames: RangeInclusive<i32>) -> Vec<(f64, Rounded)> {
        let (start, end) = frames.clone().into_inner();
        let mut present = frames.filter(|&frame| self.is_present(self.tick(frame)));
        let [from, to] = present.next().map_or([start; 2], |first| {
            [(first - 1).max(start), (present.next_back().unwrap_or(first) + 1).min(end)]
        });
        let [from, to] = [from, to].map(|frame| self.tick(frame));
        let first = from.clamp(0, (self.last - 1).max(0)) / WINDOW;
        let windows = first..=((to.min(self.last) - 1) / WINDOW).max(first);
        let budgets = Vec::from_iter((first - 1..=windows.end() + 1).map(|at| self.budget(at)));

        let mut keys = Vec::from_iter((from < 0).then(|| (from, self.pose(from))));
        keys.extend(windows.flat_map(|window| self.thinned(window)));
        keys.extend((to > self.last).then(|| (to, self.pose(to))));
        keys.dedup_by_key(|key| key.0);
        let after = keys.partition_point(|key| key.0 < to);
        let before = keys.partition_point(|key| key.0 <= from) - 1;
        let keys = &keys[before..=after];
        let budget = |tick: i32| budgets[(tick.clamp(0, self.last) / WINDOW - first + 1) as usize];
        let poses = keys.iter().map(|(tick, pose)| (pose, budget(tick - 1).min(budget(*tick))));
        let rounded = Rounded::all(self.export, self.take.character, &Vec::from_iter(poses));
        keys.iter().map(|key| self.frame(key.0.into())).zip(rounded).collect()
    }

    /// The poses that one window keeps. It is cut where the agent comes or goes.
    fn thinned(&self, window: i32) -> Vec<(i32, Pose)> {
        let (start, end) = self.window(window).into_inner();
        let is_edge = |&tick: &i32| {
            let is_beside = || [-self.rate, self.rate].iter().any(|by| self.is_present(tick + by));
            tick % self.rate == 0 && !self.is_present(tick) && is_beside()
        };
        let edges = [start].into_iter().chain((start + 1..end).filter(is_edge)).chain([end]);
        let (edges, layout) =
            (Vec::from_iter(edges), self.export.baker.layout(self.take.character));
        let thin = |ends: &[i32]| {
            let (shot, exact) = (ends[0]..=ends[1], self.export.is_exact());
            layout.poses(self, &Span { kept: shot.clone(), shot, exact })
        };
        edges.windows(2).flat_map(thin).collect()
    }

    fn window(&self, index: i32) -> RangeInclusive<i32> {
        (index * WINDOW).max(0)..=((index + 1) * WINDOW).min(self.last)
    }

    /// How many metres rounding may move a joint in a window.
    fn budget(&self, window: i32) -> f32 {
        if self.export.is_exact() {
            return 0.0;
        }
        let (take, size) = (self.take, self.take.look.size);
        let hips = take.actor.character().skeleton.joints[0].offset * size;
        let radius = self.export.reaches[take.character].levers[0] * size;
        let allowances = self.window(window).flat_map(|tick| {
            let frame = self.frame(tick.into());
            let root = take.actor.root(frame).position;
            take.sights(frame)
                .map(move |sight| sight.allowance_around(sight.to(root) + hips, radius))
        });
        ROUNDING * allowances.fold(f32::MAX, f32::min) + SPARE
    }

    fn is_present(&self, tick: i32) -> bool {
        self.take.actor.root(self.frame(tick.into())).state != State::Absent
    }

    fn tick(&self, frame: i32) -> i32 {
        (frame - self.export.shot.timing.first) * self.rate
    }

    fn frame(&self, tick: f64) -> f64 {
        f64::from(self.export.shot.timing.first) + tick / f64::from(self.rate)
    }
}

impl Performance for Ticking<'_> {
    /// Past the shot's ends, the motion goes on as it was going.
    fn pose(&self, tick: i32) -> Pose {
        let exact = |tick: i32| self.take.actor.pose(self.frame(tick.into()));
        let within = tick.clamp(0, self.last);
        let end = exact(within);
        if within == tick {
            return end;
        }
        let before = exact(within + (within - tick).signum());
        let part = f64::from(1 + (within - tick).abs());
        if before.root.cuts == end.root.cuts { between(&before, &end, part) } else { end }
    }

    fn sights(&self, tick: f64) -> impl Iterator<Item = Sight> {
        // Cameras are known on half frames, and a sub-frame heeds those on both sides.
        let halves = 2.0 * self.frame(tick);
        let sides = [halves.floor(), halves.ceil()].into_iter().take(self.rate as usize);
        sides.flat_map(|half| self.take.sights(half / 2.0)).map(|own| own.tightened(THINNING))
    }
}
