//! The cameras that outputs are made for, and the frames that they hold.

use std::ops::RangeInclusive;

use polloi_job::{Error, Job, Result};
use polloi_shot::{Camera, Shot};

use crate::{Crowd, Selection};

/// One of the cameras that an output is made for.
#[derive(Clone, Debug)]
pub struct NamedCamera {
    /// An identifier that none of the others has, in any case.
    pub name: String,
    /// Measured from the shot's origin and first frame.
    pub camera: Camera,
}

impl NamedCamera {
    /// The name of the camera that the shot was simulated with.
    pub const SHOT: &str = "shot";

    /// That camera.
    pub fn of(shot: &Shot) -> Self {
        Self { name: Self::SHOT.into(), camera: shot.camera.clone() }
    }

    /// Adds a camera to some others, under the nearest name to `name` that will do.
    pub fn add(all: &mut Vec<Self>, name: &str, camera: Camera) {
        let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
        let stem: String = name.chars().map(plain).collect();
        let (mut name, mut number) = (stem.clone(), 1);
        while all.iter().any(|other| other.name.eq_ignore_ascii_case(&name)) {
            number += 1;
            name = format!("{stem}{number}");
        }
        all.push(Self { name, camera });
    }

    /// What an export calls it, as one of `count` cameras.
    pub fn node(&self, count: usize) -> String {
        if count == 1 { "shotCamera".into() } else { format!("camera_{}", self.name) }
    }
}

impl Crowd {
    /// What has been added to the numbers of the cache's frames.
    pub fn frame_offset(&self) -> i32 {
        self.shot().timing.first - self.cache().shot().timing.first
    }

    /// The camera that `read` gives, told the frame among its keys that the shot starts on. Those
    /// keys move with the crowd, unless the camera moves only over the new frame numbers.
    pub fn numbered(&self, mut read: impl FnMut(i32) -> Result<Camera>) -> Result<Camera> {
        let (timing, offset) = (self.shot().timing, self.frame_offset());
        let camera = read(timing.first - offset)?;
        if offset == 0 || camera.moves(timing) {
            return Ok(camera);
        }
        Ok(Some(read(timing.first)?).filter(|own| own.moves(timing)).unwrap_or(camera))
    }

    /// The chosen frames, or else all, with `handles` more on both sides. It warns of handles that
    /// were not simulated, and leaves them out.
    pub fn with_handles(
        &self,
        frames: Option<RangeInclusive<i32>>,
        handles: u32,
        job: &mut Job,
    ) -> Result<RangeInclusive<i32>> {
        let (first, last) = Selection::new(self, Some(&[]), frames)?.frames.into_inner();
        let (from, to) =
            (first.saturating_sub_unsigned(handles), last.saturating_add_unsigned(handles));
        let timing = self.shot().timing;
        let kept = from.max(timing.first)..=to.min(timing.last);
        if kept != (from..=to) {
            let message = format!(
                "the handles reach frames {from}-{to}, and are cut to the simulated {}-{}",
                kept.start(),
                kept.end()
            );
            job.warn(&Error::new(message).help("for whole handles, widen the shot's `frames`"));
        }
        Ok(kept)
    }
}
