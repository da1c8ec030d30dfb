//! What plays over an agent's gait at one step, in whole numbers like a [`crate::Sample`].

use bytemuck::{Pod, Zeroable};

use super::gaze::Gaze;
use crate::sample::whole;

/// Units of an action's time in a second.
pub(crate) const SECOND: f32 = 10_000.0;
/// Units of playback speed in normal speed.
const NORMAL: i32 = 1000;
/// The fastest playback, as a multiple of normal speed.
pub const FASTEST_PLAYBACK: f32 = 10.0;
/// Seconds in a unit of a loop's head start.
pub(super) const HEAD_START: f32 = 0.037;
/// The clip of a layer that fades back to the gait.
pub(crate) const GAIT: i32 = -1;
/// The bit of a layer's manner that shows its clip from the start, with no fade.
pub(super) const AT_ONCE: i32 = 1 << 25;

/// One agent's actions at one step. All zeros is nothing playing, at normal speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Act {
    /// Newest first. Each fades in over those after it, and the last over the gait.
    pub(crate) layers: [Layer; 3],
    /// The clips that the last few actions played, so that none is drawn twice running.
    pub(crate) recent: i32,
    /// How far the playback speed of the step that led here is above normal.
    pub(crate) haste: i32,
    /// How far playback has put the agent's own clock ahead of the shot's.
    pub(crate) gained: i32,
    pub(crate) cuts: i32,
    pub(crate) gaze: Gaze,
    pub(crate) dropped: [crate::attachments::Dropped; 2],
}

/// One clip that plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Layer {
    /// One more than an index into [`crate::Character::actions`], or [`GAIT`], or 0 if unused.
    pub clip: i32,
    /// The time since it started, by the agent's own clock.
    pub age: i32,
    /// From the low byte up: a loop's tempo, its head start, and the least time to fade in, in
    /// hundredths of a second. Above those are whether it is kept to the upper body, and [`AT_ONCE`].
    pub manner: i32,
}

/// A moment of an action's clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playing {
    /// An index into [`crate::Character::actions`]. One from a damaged cache may be out of range.
    pub clip: usize,
    /// Seconds into the clip. It counts on past the end: see [`crate::ActionClip::part`].
    pub time: f32,
}

impl Act {
    /// Marks that the agent was put somewhere, or turned, in the step that leads to this act.
    /// Start its gait again too, with [`crate::Ladder::start`].
    pub fn cut(&mut self) {
        self.cuts = self.cuts.wrapping_add(1);
    }

    /// How many times the agent has been put somewhere.
    #[inline]
    pub fn cuts(&self) -> i32 {
        self.cuts
    }

    /// The playback speed of the step that led here.
    #[inline]
    pub fn playback(&self) -> f32 {
        match self.haste {
            0 => 1.0,
            haste => (1.0 + haste as f32 / NORMAL as f32).clamp(0.0, FASTEST_PLAYBACK),
        }
    }

    /// The newest clip, unless the gait is taking over from it.
    #[inline]
    pub fn playing(&self) -> Option<Playing> {
        self.layers[0].playing(0.0)
    }

    /// The same, `part` of the way through the step that leads to `next`.
    #[inline]
    pub(crate) fn playing_until(&self, next: &Self, step: f32, part: f32) -> Option<Playing> {
        if self.layers[0].clip | next.layers[0].clip == 0 {
            return None;
        }
        let elapsed = next.elapsed(step);
        let seconds = elapsed as f32 / SECOND;
        match next.layers.iter().find(|layer| part > 0.0 && (1..=elapsed).contains(&layer.age)) {
            Some(begun) => begun.playing((part - 1.0) * seconds),
            None => self.layers[0].playing(part * seconds),
        }
    }

    /// Seconds that the agent's own clock is ahead, `part` of the way to `next`.
    #[inline]
    pub(crate) fn ahead(&self, next: &Self, part: f32) -> f64 {
        let gaining = f64::from(next.gained.wrapping_sub(self.gained)) * f64::from(part);
        (f64::from(self.gained) + gaining) * (1.0 / f64::from(SECOND))
    }

    pub(crate) fn set_playback(&mut self, playback: f32) {
        let playback = if playback.is_nan() { 1.0 } else { playback };
        self.haste = whole(playback.clamp(0.0, FASTEST_PLAYBACK) * NORMAL as f32) - NORMAL;
    }

    /// How far the agent's own clock went in the step that led here.
    #[inline]
    pub(crate) fn elapsed(&self, step: f32) -> i32 {
        whole(step * self.playback() * SECOND)
    }

    /// Replaces all that plays with one clip, which does not fade in.
    pub(crate) fn replace(&mut self, clip: usize) {
        self.layers = Default::default();
        self.layers[0] = Layer { clip: clip as i32 + 1, age: 0, manner: AT_ONCE };
    }

    pub(crate) fn push(&mut self, clip: i32, manner: u16, least_fade: f32) {
        // A layer that has had no time has not been seen.
        if self.layers[0].age > 0 {
            self.layers.rotate_right(1);
        }
        let manner = i32::from(manner) | i32::from((least_fade * 100.0) as u8) << 16;
        self.layers[0] = Layer { clip, age: 0, manner };
    }
}

impl Layer {
    #[inline]
    pub fn index(&self) -> Option<usize> {
        (self.clip > 0).then(|| self.clip as usize - 1)
    }

    #[inline]
    pub fn seconds(&self) -> f32 {
        self.age as f32 / SECOND
    }

    /// The least seconds that it takes to fade in, which depends on what it follows.
    #[inline]
    pub fn least_fade(&self) -> f32 {
        f32::from((self.manner >> 16) as u8) / 100.0
    }

    /// Where it is in its clip, `later` seconds on.
    #[inline]
    pub fn playing(&self, later: f32) -> Option<Playing> {
        let tempo = 1.0 + f32::from(self.manner as i8) * (0.12 / 128.0);
        let head_start = f32::from((self.manner >> 8) as u8) * HEAD_START;
        Some(Playing { clip: self.index()?, time: head_start + tempo * (self.seconds() + later) })
    }
}
