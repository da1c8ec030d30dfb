//! What a new course does to an agent's speed and heading.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::course::{ease, wrapped};
use crate::{Course, Flaw, Trouble};

/// Speeds are means over twice this many seconds.
const REACH: f64 = 0.3;
/// One is too fast at this many times its old speed, if that is more than a stroll.
const FAST: f32 = 1.5;
const STROLL: f32 = 1.2;
/// One is too slow at this part of its old speed, if that was more than a shuffle.
const SLOW: f32 = 0.5;
const SHUFFLE: f32 = 0.5;
/// One who moves slower than this, in metres a second, hardly turns to face the way that it goes.
const NUDGE: f32 = 0.15;
/// Radians a second that an edit may add to an agent's turning.
const FASTEST_TURN: f32 = 2.5;
/// Seconds from a hold at which an edit has its full effect on a heading.
const RELEASE: f32 = 0.6;

/// Who goes unnaturally fast or slow on its new course, and when.
pub fn paces(before: &[Course], after: &[Course], step: f64) -> Vec<Trouble> {
    let (reach, mut troubles) = (((REACH / step) as usize).max(1), Vec::new());
    for (agent, (before, after)) in before.iter().zip(after).enumerate() {
        let (mut fast, mut slow) = (None, None);
        for at in after.steps() {
            let [was, is] = [before, after].map(|own| own.travel(at, reach).length() / step as f32);
            if is > (FAST * was).max(STROLL) {
                let (first, _, most) = fast.unwrap_or((at, at, is));
                fast = Some((first, at, is.max(most)));
            } else if was > SHUFFLE && is < SLOW * was {
                let (first, _, least) = slow.unwrap_or((at, at, is));
                slow = Some((first, at, is.min(least)));
            }
        }
        for (found, flaw) in [(fast, Flaw::Fast as fn(f32) -> Flaw), (slow, Flaw::Slow)] {
            let trouble =
                |(first, last, speed)| Trouble { agent, steps: first..last + 1, flaw: flaw(speed) };
            troubles.extend(found.map(trouble));
        }
    }
    troubles
}

/// How far to turn an agent to the left on each step, so that it faces its new course as it did
/// the old. `facing` gives the way that it faced on a step, and the same turned with its formation.
/// At each of `holds` it faces as it did.
pub fn turns(
    before: &Course,
    after: &Course,
    step: f64,
    holds: &[f64],
    facing: impl Fn(usize) -> [Vec2; 2],
) -> Vec<f32> {
    let (step, mut last) = (step as f32, 0.0);
    let turn = |at: usize| {
        let ([was, is], [faced, faces]) =
            ([before, after].map(|own| own.travel(at, 1)), facing(at));
        // One who walked backwards still does.
        let nudge = if was.dot(faced) < -0.5 * NUDGE * step { -NUDGE } else { NUDGE } * step;
        let (was, is) = (was + faced * nudge, is + faces * nudge);
        last += wrapped(libm::atan2f(is.perp_dot(was), is.dot(was)) - last);
        last
    };
    let turns = Vec::from_iter(after.steps().map(turn));
    let most = FASTEST_TURN * step;
    let limit = |last: &mut f32, turn: &f32| {
        *last = turn.clamp(*last - most, *last + most);
        Some(*last)
    };
    // Limited from both ends, a sharp turn starts as early as it ends late.
    let early = Vec::from_iter(turns.iter().rev().scan(last, limit));
    let early = Vec::from_iter(early.iter().rev().scan(turns[0], limit));
    let late = turns.iter().scan(turns[0], limit);
    let mut turns = Vec::from_iter(late.zip(early).map(|(late, early)| 0.5 * (late + early)));
    let mut before = turns[0];
    for at in 1..turns.len() - 1 {
        let smooth = 0.25 * (before + turns[at + 1]) + 0.5 * turns[at];
        before = std::mem::replace(&mut turns[at], smooth);
    }
    for &hold in holds {
        let at = ((hold as f32 / step) as usize).saturating_sub(after.first).min(turns.len() - 1);
        let laps = libm::roundf(turns[at] / TAU) * TAU;
        for (at, turn) in after.steps().zip(&mut turns) {
            *turn = laps + (*turn - laps) * ease((at as f32 * step - hold as f32).abs() / RELEASE);
        }
    }
    turns
}
