//! A creature's ladder. Its gaits put down its feet in different orders, so a blend of two is
//! neither. It keeps to one gait over a range of speeds, and changes only its cadence.

use std::sync::Arc;

use crate::Ladder;
use crate::curve::lerp;
use crate::legged::Legged;
use crate::library::Tread;

/// The part of its slowest gait's speed at which a creature has left its idle. One whose feet are
/// planted takes shorter steps below that, so it can be the second.
const SETTING_OFF: [f32; 2] = [0.15, 0.7];
/// Two gaits blend within this part of the speed that lies between theirs.
const CHANGE: f32 = 0.012;

impl Ladder {
    /// Gives each clip that moves a rung at each end of its range.
    pub(crate) fn for_a_creature(self, legged: &Option<Arc<Legged>>) -> Self {
        let legged =
            legged.clone().filter(|own| self.rungs.get(1).is_some_and(|at| own.steps_in(at.0)));
        let setting_off = SETTING_OFF[usize::from(legged.is_some())];
        let mut rungs = vec![self.rungs[0]];
        for (index, &(clip, tread)) in self.rungs.iter().enumerate().skip(1) {
            let between = |other: &(usize, Tread)| (other.1.speed * tread.speed).sqrt();
            let slowest = (between(&self.rungs[index - 1]) * (1.0 + CHANGE))
                .max(setting_off * tread.speed * f32::from(index == 1));
            let fastest = self
                .rungs
                .get(index + 1)
                .map_or(2.0 * tread.speed, |own| between(own) * (1.0 - CHANGE));
            let at =
                |speed: f32| Tread { speed, cadence: tread.cadence * speed / tread.speed, ..tread };
            rungs.extend([slowest, fastest].map(|speed| (clip, at(speed))));
        }
        Self {
            speeds: crate::library::Speeds::of(&rungs),
            rungs,
            first_run: (2 * self.first_run).saturating_sub(1),
            is_creature: true,
            legged,
            ..self
        }
    }

    /// The cycles a second at which a creature's feet keep pace with the ground.
    #[inline(never)]
    pub(crate) fn keeping_pace(&self, rung: f32, speed: f32) -> f32 {
        let (lower, weight) = self.split(rung);
        let [slower, faster] =
            [lower.max(1), lower + 1].map(|at| self.rungs[at].1).map(|own| own.cadence / own.speed);
        (speed * lerp(slower, faster, weight)).min(20.0)
    }
}
