//! Acts at other times than those at which they were simulated.

use super::act::{Layer, SECOND};
use crate::sample::whole;
use crate::{Act, Library, Play};

impl Act {
    /// How it is `part` of the way through the step that leads to `next`.
    pub fn between(&self, next: &Self, part: f32, step: f32) -> Self {
        if part == 0.0 {
            return *self;
        }
        let elapsed = next.elapsed(step);
        let passed = whole(part * elapsed as f32);
        let aged = |layer: &Layer, by: i32| Layer { age: layer.age.saturating_add(by), ..*layer };
        let begun = next.layers.iter().filter(|own| own.clip != 0 && own.age <= elapsed);
        let begun = begun.map(|own| aged(own, passed - elapsed)).filter(|own| own.age > 0);
        let older = self.layers.iter().filter(|own| own.clip != 0 && own.age > 0);
        let mut layers = begun.chain(older.map(|own| aged(own, passed)));
        let layers = std::array::from_fn(|_| layers.next().unwrap_or_default());
        let mut act = Self { layers, haste: next.haste, dropped: next.dropped, ..*self };
        act.rewind_drops((1.0 - part) * step);
        act.look_towards(next, part);
        act
    }

    /// Plays what another act does and as fast, and keeps all else.
    pub fn play_as(&mut self, other: &Self) {
        (self.layers, self.haste) = (other.layers, other.haste);
    }

    /// Whether any clip shows over the gait.
    pub fn has_action(&self) -> bool {
        self.layers[0].clip != 0
    }

    /// Carries on from the act a step `before`, which is of another track.
    pub fn follow_on(&mut self, before: &Self, first: &Self) {
        self.cuts = self.cuts.wrapping_sub(first.cuts).wrapping_add(before.cuts);
        self.gained = self.gained.wrapping_sub(first.gained).wrapping_add(before.gained);
    }
}

impl Library {
    /// Suits an act to that a step `before`, where the step covers `rate` steps as they were. An
    /// action must play at that rate to stay with its root. The gait and a loop keep their own.
    pub fn pace(&self, before: &Act, act: &mut Act, rate: f32, step: f32) {
        let loops = |own: &Layer| self.clip_of(own).is_some_and(|clip| clip.play == Play::Loop);
        let is_free = |own: &Act| {
            own.layers[1].clip == 0 && (own.layers[0].clip == 0 || loops(&own.layers[0]))
        };
        if !(is_free(before) && is_free(act)) {
            act.set_playback(act.playback() * rate);
        }
        let elapsed = act.elapsed(step);
        act.gained = before.gained.wrapping_add(elapsed - whole(step * SECOND));
        for layer in act.layers.iter_mut().filter(|own| loops(own)) {
            let is_same = |own: &&Layer| (own.clip, own.manner) == (layer.clip, layer.manner);
            if let Some(earlier) = before.layers.iter().find(is_same) {
                layer.age = earlier.age.saturating_add(elapsed);
            }
        }
    }
}
