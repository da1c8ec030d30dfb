//! Joins what is seen frame by frame into faults, and keeps the largest.

use std::collections::BTreeMap;

use crate::{Fault, Findings, Kind, LimitSettings};

/// Seconds for which a fault may go unseen, and still be the same fault.
const PAUSE: f64 = 0.5;

pub struct Ledger<'a> {
    limits: &'a LimitSettings,
    fps: f64,
    most: usize,
    /// Those that may yet go on.
    open: BTreeMap<(usize, Kind, Option<usize>), Fault>,
    closed: Findings,
}

impl Fault {
    /// Takes in a later sighting of itself.
    pub(crate) fn absorb(&mut self, later: &Self) {
        let frames = [self.frames[0].min(later.frames[0]), self.frames[1].max(later.frames[1])];
        *self = Self { frames, ..if later.rank(self).is_lt() { *later } else { *self } };
    }

    /// The last frame on which a sighting can start, and be part of it.
    fn lapses(&self, fps: f64) -> i32 {
        let pause = if self.kind == Kind::Twins { 0 } else { (PAUSE * fps) as i32 };
        self.frames[1].saturating_add(1).saturating_add(pause)
    }
}

impl<'a> Ledger<'a> {
    pub fn new(limits: &'a LimitSettings, fps: f64, most: usize) -> Self {
        Self { limits, fps, most, open: BTreeMap::new(), closed: Findings::default() }
    }

    /// Sightings of one fault must come in order of time.
    pub fn add(&mut self, seen: Fault) {
        let open = self.open.entry((seen.agent, seen.kind, seen.other)).or_insert(seen);
        if seen.frames[0] <= open.lapses(self.fps) {
            open.absorb(&seen);
        } else {
            let ended = std::mem::replace(open, seen);
            self.close(ended);
        }
    }

    /// Closes those that nothing which starts on this frame, or later, can be part of.
    pub fn close_before(&mut self, frame: i32) {
        let fps = self.fps;
        let ended = Vec::from_iter(self.open.extract_if(.., |_, own| own.lapses(fps) < frame));
        ended.into_iter().for_each(|(_, fault)| self.close(fault));
    }

    pub fn finish(mut self) -> Findings {
        std::mem::take(&mut self.open).into_values().for_each(|fault| self.close(fault));
        self.keep_the_largest();
        self.closed
    }

    fn close(&mut self, mut fault: Fault) {
        if fault.kind == Kind::Twins {
            fault.measured = (f64::from(fault.frames[1] - fault.frames[0]) / self.fps) as f32;
            if fault.measured <= fault.limit {
                return;
            }
        }
        let tally = &mut self.closed.tallies[fault.kind as usize];
        tally.found += 1;
        tally.failing += u64::from(f64::from(fault.pixels) > self.limits.pixels);
        self.closed.faults.push(fault);
        if self.closed.faults.len() / 2 > self.most.max(512) {
            self.keep_the_largest();
        }
    }

    fn keep_the_largest(&mut self) {
        self.closed.faults.sort_by(Fault::rank);
        self.closed.faults.truncate(self.most);
    }
}
