//! The clips and the cadence that suit a speed.

use glam::Vec2;

use crate::curve::{greater, lesser, smoothstep, within};

/// The widest range of speeds over which a walk and a run blend, in metres a second.
const WIDEST_CHANGE: f32 = 0.6;
/// Rungs a second.
const FASTEST_CLIMB: f32 = 7.0;
/// Rungs a second between a walk and a run. The stance halves there, and if it did so within one
/// step the lifting foot would be flung forwards.
const FASTEST_CHANGE_OF_GAIT: f32 = 1.8;

/// The rungs of a ladder on either side of a speed.
pub(crate) struct Bracket {
    pub lower: i32,
    /// Their speeds, which above the ladder are both that of its top.
    pub slower: f32,
    pub faster: f32,
    /// The ladder's.
    pub first_run: i32,
    pub fastest_walk: f32,
}

impl Bracket {
    /// The place on the ladder, in rungs, that suits the speed.
    #[inline(always)]
    pub fn rung_for(&self, speed: f32) -> f32 {
        let Self { slower, faster, .. } = *self;
        let part = (speed - slower) / (faster - slower);
        // Half a walk and half a run is neither, so the change is quick.
        let width = lesser(WIDEST_CHANGE / (faster - slower), 0.3);
        // A run that is played at under half its speed is a series of leaps.
        let fastest_walk = greater(self.fastest_walk, lesser(0.48 * faster, 2.8));
        let switch = within((fastest_walk - slower) / (faster - slower), 0.5 * width, 0.8);
        let changing = smoothstep((part - switch) / width + 0.5);
        let part = if self.lower + 1 == self.first_run { changing } else { part };
        self.lower as f32 + if faster == slower { 0.0 } else { part }
    }

    /// How many rungs to move in one step, towards those that suit the speed.
    #[inline(always)]
    pub(super) fn climb(&self, rung: f32, speed: f32, step: f32) -> f32 {
        let climb = (self.rung_for(speed) - rung) * (step / (step + 0.05));
        let (below, above) = (self.first_run as f32 - 1.0 - rung, rung - self.first_run as f32);
        let limit = |until_change: f32, past_change: bool| {
            let free = if past_change { f32::MAX } else { greater(until_change, 0.0) };
            lesser(free + FASTEST_CHANGE_OF_GAIT * step, FASTEST_CLIMB * step)
        };
        within(climb, -limit(above, below >= 0.0), limit(below, above >= 0.0))
    }
}

/// Cycles a second. A speed that the clips do not have changes stride and cadence alike, and steps
/// are shorter sideways, backwards, on a slope and in a turn.
#[inline(always)]
pub(super) fn cadence(
    clip_speed: f32,
    clip_cadence: f32,
    velocity: Vec2,
    rise: f32,
    turn_rate: f32,
) -> f32 {
    let stretch = within(((greater(velocity.y, 0.0) + 0.3) / (clip_speed + 0.3)).sqrt(), 0.75, 1.5);
    let awkward = 0.6 * (velocity.x.abs() - lesser(velocity.y, 0.0))
        + 0.4 * lesser(rise.abs(), 0.7 * velocity.length_squared().sqrt())
        + 0.15 * turn_rate.abs();
    lesser(clip_cadence * stretch + lesser(awkward, 0.7), 2.5)
}
