//! What a capture is for, from its motion alone.

use glam::Vec3Swizzles;

use super::Rigged;
use crate::capture::{Capture, Fault, Overrides};
use crate::{Action, ActionKey};

/// The height of the performer's hips below which it is down, in metres.
const DOWN: f32 = 0.45;
/// The most that any joint of one who idles turns, in radians.
const FIDGET: f32 = 0.6;
/// The longest single attack, in seconds.
const LONGEST_ATTACK: f32 = 4.0;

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
