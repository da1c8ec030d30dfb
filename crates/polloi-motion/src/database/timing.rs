//! Between the frames of a clip's file and the parts of the clip as it plays.

use std::f32::consts::TAU;

use super::Mark;

/// Frames a second of a clip that has no file.
const BUILT_IN_RATE: f32 = 30.0;

/// Where a clip's frames are in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The first and the last, which in a loop repeats the first.
    pub(super) frames: [u32; 2],
    pub(super) loops: bool,
    /// The part of the clip that they fill. Any rest holds the last pose.
    filled: f32,
    /// How far through them each foot lands, in a cycle whose time was bent to put those at 0 and 0.5.
    landings: Option<[f32; 2]>,
}

impl Timing {
    /// Frames that go round evenly, or in a walk or run with each foot's landing on a known frame.
    pub fn looping(frames: [usize; 2], landings: Option<[usize; 2]>) -> Self {
        let even =
            Self { frames: frames.map(|at| at as u32), loops: true, filled: 1.0, landings: None };
        Self { landings: landings.map(|both| both.map(|at| even.share(at as u32))), ..even }
    }

    /// Frames that play from the start of a clip of `duration` seconds.
    pub fn once(frames: [usize; 2], frame_time: f32, duration: f32) -> Self {
        let filled = ((frames[1] - frames[0]) as f32 * frame_time / duration).clamp(1e-6, 1.0);
        Self { loops: false, filled, ..Self::looping(frames, None) }
    }

    pub(super) fn built_in(duration: f32, loops: bool) -> Self {
        let last = (duration * BUILT_IN_RATE).round().max(1.0) as usize;
        Self { loops, ..Self::looping([0, last], None) }
    }

    fn length(&self) -> f32 {
        (self.frames[1] - self.frames[0]).max(1) as f32
    }

    fn share(&self, frame: u32) -> f32 {
        (frame as f32 - self.frames[0] as f32) / self.length()
    }

    /// How far the frames are ahead of a phase. This is the bend of `Cycle::retime`.
    fn lead(&self, phase: f32) -> f32 {
        self.landings.map_or(0.0, |[left, right]| {
            let late = (right - left).rem_euclid(1.0) - 0.5;
            left + late * 0.5 * (1.0 - libm::cosf(TAU * phase))
        })
    }

    /// A frame. In a loop it may be one of a later time round.
    pub(super) fn mark(&self, frame: u32) -> Mark {
        let share = self.share(frame);
        let part = match self.landings {
            Some(_) => (0..16).fold(share, |phase, _| share - self.lead(phase)).rem_euclid(1.0),
            None if self.loops && !(0.0..=1.0).contains(&share) => share.rem_euclid(1.0),
            None => share * self.filled,
        };
        Mark { frame, part: part.clamp(0.0, 1.0) }
    }

    /// The frame nearest to a part of the clip.
    pub(super) fn nearest(&self, part: f32) -> Mark {
        let share = match self.landings {
            Some(_) => (part + self.lead(part)).rem_euclid(1.0),
            None => part / self.filled,
        };
        self.mark((self.frames[0] + (share * self.length()).round() as u32).min(self.frames[1]))
    }
}
