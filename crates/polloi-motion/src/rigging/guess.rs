//! What a capture is for, from its motion alone.

use glam::Vec3Swizzles;

use super::Rigged;
use crate::capture::{Capture, Fault, Overrides};
use crate::{Action, ActionClip, ActionKey};

/// The height of the performer's hips below which it is down, in metres.
const DOWN: f32 = 0.45;
/// The most that any joint of one who idles turns, in radians.
const FIDGET: f32 = 0.6;
/// The longest single attack, in seconds.
const LONGEST_ATTACK: f32 = 4.0;
/// The longest start, stop or turn, in seconds.
const LONGEST_CHANGE: f32 = 6.0;

/// Whether one who stays on its feet sets off, pulls up or turns a corner.
fn change(clip: &ActionClip) -> Option<&'static str> {
    let spacing = clip.duration / (clip.keys.len() - 1) as f32;
    let moving = clip.keys.windows(2).rposition(|pair| pair[0].hips != pair[1].hips)?;
    let span = ((0.3 / spacing) as usize).max(1);
    let velocity = |from: usize| {
        (clip.keys[from + span].hips - clip.keys[from].hips).xz() / (span as f32 * spacing)
    };
    let (last, first) = (velocity(moving.checked_sub(span)?), velocity(0));
    let away = (clip.keys[moving].hips - clip.keys[0].hips).xz().length();
    if clip.duration > LONGEST_CHANGE || away < 1.0 || clip.keys.iter().any(|key| key.hips.y < 0.7)
    {
        return None;
    }
    match [first, last].map(|own| own.length()) {
        [from, to] if to > 0.8 && from < 0.4 * to => Some("start"),
        [from, to] if from > 0.8 && to < 0.4 * from => Some("stop"),
        [from, to] if from.min(to) > 0.6 && first.dot(last) < 0.5 * from * to => Some("turn"),
        _ => None,
    }
}

impl Rigged {
    /// The action that a capture's motion suggests, if any. A creature's suggests none.
    pub fn guess(
        &self,
        capture: &Capture,
        overrides: &Overrides,
    ) -> Result<Option<&'static str>, Fault> {
        if self.character.is_creature() {
            return Ok(None);
        }
        let (whole, found) = self.action(capture, "", "", overrides)?;
        let (first, last) = (&whole.keys[0], &whole.keys[whole.keys.len() - 1]);
        let away = (last.hips - first.hips).xz().length();
        if let Some(change) = change(&whole) {
            return Ok(Some(change));
        }
        if let Ok((gait, cycle)) = self.gait(capture, "", None, overrides) {
            // One who fights or dances takes steps too, but does not keep to them.
            let is_all =
                5 * (cycle.cycle[1] - cycle.cycle[0]) >= 2 * (found.frames[1] - found.frames[0]);
            if gait.action != Action::Idle && (is_all || away > 0.7 * gait.speed * whole.duration) {
                return Ok(Some(gait.action.name()));
            }
        }
        let is_calm = |key: &ActionKey| {
            std::iter::zip(key.rotations(), first.rotations())
                .all(|(own, then)| own.angle_between(then) < FIDGET)
        };
        Ok(match [first, last].map(|key| key.hips.y < DOWN) {
            [false, true] => Some("fall"),
            [true, false] => Some("get_up"),
            _ if first.hips.y > 0.85 && whole.duration > 1.0 && whole.keys.iter().all(is_calm) => {
                Some("idle")
            }
            _ => whole
                .blow
                .filter(|_| whole.duration < LONGEST_ATTACK && away < 1.0)
                .map(|_| "attack"),
        })
    }
}
