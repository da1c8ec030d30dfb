//! Actions that play from the waist up, and leave the legs and the travel to the gait.

use glam::Quat;

use super::act::Layer;
use super::reel::Reel;
use crate::{Act, ActionClip, ActionId, Cover, Library};

/// The bit of a layer's manner that keeps any clip to the upper body.
const UPPER: i32 = 1 << 24;

impl Layer {
    /// Whether it was asked for on the upper body.
    #[inline]
    pub fn is_confined(&self) -> bool {
        self.manner & UPPER != 0
    }

    /// How much of the body its clip takes.
    #[inline]
    pub fn cover(&self, clip: &ActionClip) -> Cover {
        if self.is_confined() { Cover::Upper } else { clip.cover }
    }
}

impl Library {
    /// Call this before [`Self::advance`], to have what is `asked` play on the `upper` body alone, or
    /// on as much as its clip takes. A creature has no waist, and plays all of it.
    #[inline]
    pub fn confine(&self, act: &mut Act, asked: Option<ActionId>, upper: bool, random: u32) {
        if !upper && !act.layers[0].is_confined() {
            return;
        }
        let Some(action) = asked.filter(|_| !self.is_busy(act)) else { return };
        // One who sits has to stand up first.
        let sits = self.sitting().is_some() && self.playing(act) == self.sitting();
        let upper = upper && !sits && !self.character().is_creature();
        let starts = match self.obeys(act, asked) {
            true => upper != act.layers[0].is_confined(),
            false => upper,
        };
        if starts {
            self.start(act, action, random);
            act.layers[0].manner |= if upper { UPPER } else { 0 };
        }
    }
}

impl Reel {
    /// The waist's rotation over the gait's pelvis. It makes up for up to 28° of the clip's own.
    pub fn bend(&self, waist: usize, part: f32) -> Quat {
        let pelvis = self.rotation(0, part);
        let turn = pelvis.xyz() * pelvis.w;
        let turn = turn / (1.0 + 4.0 * turn.length_squared());
        Quat::from_vec4(turn.extend(1.0).normalize()) * self.rotation(waist, part)
    }
}
