//! When feet come down.

use glam::Vec3;

use crate::moment::Moment;
use crate::sample::METRE;
use crate::{State, Track, Walk};

/// Seconds between the poses in which an action's feet are looked at.
const LOOK: f64 = 1.0 / 20.0;
/// Halvings of the time in which a foot is known to land.
const HALVINGS: usize = 10;
/// One who stands keeps its stride, on prints that move by less than this many metres.
const STILL: f32 = 0.01;

/// The first time between two at which something is so, given that it is at the second.
fn onset([mut before, mut after]: [f64; 2], is_so: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..HALVINGS {
        let middle = before.midpoint(after);
        *(if is_so(middle) { &mut after } else { &mut before }) = middle;
    }
    after
}

impl<T: Track + ?Sized> Walk<'_, T> {
    /// The feet that are planted between the sample at a step and the next, as the seconds since the
    /// first sample and the foot's joint. A foot that lands may hardly have been lifted.
    pub fn landings(&self, step: usize, ground: impl Fn(Vec3) -> f32) -> Vec<(f64, usize)> {
        let (start, character) = (step as f64 * self.step, self.library.character());
        let moment = self.moment(start);
        if moment.now.state() == State::Absent || self.tilt(start).is_some() {
            return Vec::new();
        }
        let after = |cycles: f32| {
            let gone = |part: f32| moment.foot_phase(0, part) - moment.foot_phase(0, 0.0);
            let part = || onset([0.0, 1.0], |part| gone(part as f32) >= cycles);
            (gone(1.0) >= cycles).then(|| start + self.step * part())
        };
        if character.is_creature() {
            let ladder = self.library.ladder(self.style);
            let due = ladder.legged.iter().flat_map(|own| own.due(ladder, &moment.now));
            return due.filter_map(|(tip, cycles)| Some((after(cycles)?, tip))).collect();
        }
        let ankles = character.rig.legs.map(|leg| leg.ankle);
        if !moment.has_action() {
            let lands = |side: usize| {
                let time = after(1.0 - moment.foot_phase(side, 0.0))?;
                has_moved(&moment, side).then_some((time, ankles[side]))
            };
            return (0..2).filter_map(lands).collect();
        }
        let planted = |time: f64| self.perform(time, &ground, Default::default()).planted;
        let looks = (self.step / LOOK).ceil();
        // A track need not reach past the next sample.
        let time = |look: usize| start + self.step * (look as f64 / looks).min(1.0 - 1e-5);
        let (mut found, mut before) = (Vec::new(), planted(start));
        for look in 1..=looks as usize {
            let (span, now) = ([time(look - 1), time(look)], planted(time(look)));
            for side in (0..2).filter(|&side| now[side] && !before[side]) {
                found.push((onset(span, |time| planted(time)[side]), ankles[side]));
            }
            before = now;
        }
        found
    }
}

fn has_moved(Moment { now, next, ends, .. }: &Moment, side: usize) -> bool {
    let [from, to] = [now, next].map(|sample| sample.feet[side].at.as_dvec2());
    *ends || from.distance(to) > f64::from(STILL * METRE)
}
