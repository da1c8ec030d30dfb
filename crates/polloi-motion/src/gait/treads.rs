//! The gait on a flight of stairs, which takes one tread at each step.

use super::foot_phase;
use crate::curve::{lerp, smoothstep};
use crate::motion::STILLEST;
use crate::sample::{CYCLE, RUNG, whole};
use crate::{Ladder, Motion, Sample, State};

/// How far before the first edge the stride begins to suit the treads, and has done so, in metres.
const NEARING: [f32; 2] = [1.1, 0.7];
/// From under the ankle to the part of the foot that aims for the middle of a tread, in metres.
const INSTEP: f32 = 0.03;
/// The most cycles a second. One who is faster than that allows skips treads.
const QUICKEST: f32 = 1.5;
/// The least share of the cadence that it would have had on a slope.
const SLOWEST: f32 = 0.6;
/// The most that the cadence changes to bring a foot to the middle of its tread, as a share.
const PULL: f32 = 0.35;

/// A flight of stairs as one who walks over it meets it. Lengths are along its way, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Treads {
    /// To the next edge.
    pub ahead: f32,
    /// From one edge to another.
    pub going: f32,
}

/// An agent's gait as a step began, to take that step again if it proves to be on stairs.
#[derive(Clone, Copy)]
pub struct Outset {
    /// Where it was.
    pub sample: Sample,
    /// How it had moved until then.
    pub motion: Motion,
}

impl Ladder {
    /// Changes the stride that [`crate::follow_roots`] has just taken, so that each foot lands in the
    /// middle of the next tread. `seconds` are those of the step, times the playback speed.
    pub fn tread_stairs(
        &self,
        Outset { sample: before, motion: last }: &Outset,
        Treads { ahead, going }: Treads,
        seconds: f32,
        (sample, motion): (&mut Sample, &mut Motion),
    ) {
        if self.is_creature || sample.state() != State::Walk || seconds < STILLEST * 0.1 {
            return;
        }
        let (length, step) = (last.scale.length, seconds * last.scale.clock);
        let even = 0.5 * motion.velocity.length() * length / going;
        // How many treads ahead of the root the middle of a foot lands.
        let tread = self.tread(sample.rung as f32 / RUNG as f32);
        let reach = tread.duty.x + (tread.home[0].y + INSTEP) * length / going;
        let steps = 2.0 * (before.part_of_cycle() + even * step);
        let late = reach - ahead / going - 0.5 - steps;
        // A sine has no jump where the next tread becomes the nearer.
        let keeping = even * (1.0 + PULL * libm::sinf(std::f32::consts::TAU * late));
        let nearness = smoothstep((NEARING[0] - ahead) / (NEARING[0] - NEARING[1]));
        let cadence = keeping.min(QUICKEST).max(SLOWEST * motion.cadence);
        let cadence = lerp(motion.cadence, cadence, nearness).min(super::MOST_CYCLES / step);

        (sample.phase, sample.feet) =
            (before.phase + whole(cadence * step * CYCLE as f32), before.feet);
        for side in 0..2 {
            if foot_phase(sample.phase, side) < foot_phase(before.phase, side) {
                sample.feet[side] = last.landing(self, before, side, 0.0);
            }
        }
        *motion = Motion::between(before, sample, step, last.scale);
    }
}
