//! Works out the turn, climb and cadence of many agents at once.

use bytemuck::Zeroable;
use glam::{IVec2, Vec2, Vec3Swizzles};

use super::heading::{facing, to_own, turn_rate};
use super::pace::{Bracket, cadence};
use super::{Change, MOST_CYCLES, Stride, foot_phase};
use crate::curve::{greater, lerp, lesser, within};
use crate::sample::{CYCLE, METRE, RADIAN, RUNG, Sample, whole_small};

/// The least time that a foot takes over a swing, in seconds.
const QUICKEST_SWING: f32 = 0.29;
/// How much further than in its clip a foot may trail before the stride hurries, in metres.
const SLACK: f32 = 0.06;
/// The most metres that a cycle goes sideways. The feet do not cross, so they part by all of it.
const WIDEST_SIDESTEP: f32 = 0.52;
/// The most cycles a second that it makes for that.
const QUICKEST_SIDESTEP: f32 = 2.15;
/// The metres to which a walk's cycle may be stretched. With more, both feet would leave the ground.
const LONGEST_WALKING_STRIDE: f32 = 1.9;
/// The most that hurrying multiplies the cadence by.
const MOST_HURRY: f32 = 1.5;
/// Seconds over which a cadence that was quickened dies down, so that it is even on stairs.
const CALMING: f32 = 0.25;
/// Agents in one pass of [`super::follow_roots`].
pub(super) const BATCH: usize = 32;

/// A number for each agent of a batch.
type Lanes<T = f32> = [T; BATCH];

/// What the passes read and work out, as an array for each field.
#[derive(Zeroable)]
pub(super) struct Batch {
    /// Each goes by its own clock, on which a step lasts as many times longer as it plays faster.
    clock: Lanes,
    step: Lanes,
    /// In a sample's units: a metre, the root's move, and the way to it from the foot that landed
    /// last. Only that foot has much of its stance to go.
    metre: Lanes,
    moved: [Lanes<i32>; 3],
    behind: [Lanes<i32>; 2],
    /// The sample's, and what this step adds to each of the three.
    heading: Lanes<i32>,
    phase: Lanes<i32>,
    rung: Lanes<i32>,
    gains: [Lanes<i32>; 3],
    wanted: [Lanes; 2],
    /// The root's velocity in the world's X, Y and Z, and in the agent's own space.
    travel: [Lanes; 3],
    velocity: [Lanes; 2],
    turn_rate: Lanes,
    /// The fields of a [`Bracket`].
    rungs: [Lanes<i32>; 2],
    speeds: [Lanes; 3],
    climb: Lanes,
    /// That foot's duty and home in the blend.
    duty: Lanes,
    home: Lanes,
    /// The blend's speed and cadence, and the agent's tempo.
    clip: [Lanes; 3],
    cadence: Lanes,
}

#[inline(always)]
fn vector([x, z]: &[Lanes; 2], lane: usize) -> Vec2 {
    Vec2::new(x[lane], z[lane])
}

#[inline(always)]
fn landed_last(sample: &Sample) -> usize {
    usize::from(sample.phase & (CYCLE / 2) != 0)
}

impl Batch {
    #[inline(always)]
    pub fn plan(&mut self, strides: &[Stride], step: f32) {
        self.read(strides);
        self.turn(step);
        self.bracket(strides);
        self.climb();
        self.blend(strides);
        self.pace();
        for (own, lane) in strides.iter().zip(0..BATCH) {
            if own.ladder.is_creature && own.ladder.legged.is_none() {
                let speed = vector(&self.velocity, lane).length();
                self.cadence[lane] = own.ladder.keeping_pace(self.rung(lane), speed);
            }
        }
        self.count();
    }

    #[inline(always)]
    pub fn change(&self, lane: usize) -> Change {
        Change {
            step: self.step[lane],
            velocity: vector(&self.velocity, lane),
            turn_rate: self.turn_rate[lane],
            moved: IVec2::new(self.moved[0][lane], self.moved[2][lane]),
            heading: self.gains[0][lane],
            phase: self.gains[1][lane],
            rung: self.gains[2][lane],
        }
    }

    /// For each side, a bit for each lane whose foot lands. A foot does so as its phase wraps.
    #[inline(always)]
    pub fn landings(&self) -> [u32; 2] {
        let mut landings = [0; 2];
        for (side, landings) in landings.iter_mut().enumerate() {
            for lane in 0..BATCH {
                let (before, gain) = (self.phase[lane], self.gains[1][lane]);
                let after = before.wrapping_add(gain);
                let lands = ((before ^ after) >= CYCLE / 2)
                    & (foot_phase(after, side) < foot_phase(before, side));
                *landings |= u32::from(lands) << lane;
            }
        }
        landings
    }

    #[inline(always)]
    fn read(&mut self, strides: &[Stride]) {
        for (own @ Stride { sample, motion, root, wanted, .. }, lane) in
            strides.iter().zip(0..BATCH)
        {
            let behind = sample.root.xz() - sample.feet[landed_last(sample)].at;
            (self.clock[lane], self.metre[lane]) = (own.clock(), METRE * motion.scale.length);
            for axis in 0..3 {
                self.moved[axis][lane] = root[axis] - sample.root[axis];
            }
            for axis in 0..2 {
                (self.wanted[axis][lane], self.behind[axis][lane]) = (wanted[axis], behind[axis]);
            }
            (self.heading[lane], self.phase[lane]) = (sample.heading, sample.phase);
            (self.rung[lane], self.turn_rate[lane]) = (sample.rung, motion.turn_rate);
            self.cadence[lane] = motion.cadence;
        }
    }

    #[inline(always)]
    fn rung(&self, lane: usize) -> f32 {
        self.rung[lane] as f32 / RUNG as f32
    }

    #[inline(always)]
    fn travel(&self, lane: usize) -> Vec2 {
        Vec2::new(self.travel[0][lane], self.travel[2][lane])
    }

    #[inline(always)]
    fn turn(&mut self, step: f32) {
        for lane in 0..BATCH {
            self.step[lane] = step * self.clock[lane];
            let scale = 1.0 / (self.metre[lane] * self.step[lane]);
            for axis in 0..3 {
                self.travel[axis][lane] = self.moved[axis][lane] as f32 * scale;
            }
            let ahead = facing(self.heading[lane]);
            let (velocity, wanted) =
                (to_own(ahead, self.travel(lane)), to_own(ahead, vector(&self.wanted, lane)));
            (self.velocity[0][lane], self.velocity[1][lane]) = (velocity.x, velocity.y);
            self.turn_rate[lane] =
                turn_rate(velocity, wanted, self.turn_rate[lane], self.step[lane]);
        }
    }

    #[inline(always)]
    fn bracket(&mut self, strides: &[Stride]) {
        for (own, lane) in strides.iter().zip(0..BATCH) {
            if let Some(turn) = own.turn {
                self.turn_rate[lane] = turn / self.clock[lane];
            }
            Bracket {
                lower: self.rungs[0][lane],
                first_run: self.rungs[1][lane],
                slower: self.speeds[0][lane],
                faster: self.speeds[1][lane],
                fastest_walk: self.speeds[2][lane],
            } = own.ladder.bracket(greater(self.velocity[1][lane], 0.0));
        }
    }

    #[inline(always)]
    fn climb(&mut self) {
        for lane in 0..BATCH {
            let bracket = Bracket {
                lower: self.rungs[0][lane],
                first_run: self.rungs[1][lane],
                slower: self.speeds[0][lane],
                faster: self.speeds[1][lane],
                fastest_walk: self.speeds[2][lane],
            };
            let speed = greater(self.velocity[1][lane], 0.0);
            self.climb[lane] = bracket.climb(self.rung(lane), speed, self.step[lane]);
        }
    }

    #[inline(always)]
    fn blend(&mut self, strides: &[Stride]) {
        for (Stride { ladder, sample, .. }, lane) in strides.iter().zip(0..BATCH) {
            let (lower, weight) = ladder.split(self.rung(lane) + self.climb[lane]);
            let (slower, faster, side) =
                (&ladder.rungs[lower].1, &ladder.rungs[lower + 1].1, landed_last(sample));
            self.duty[lane] = lerp(slower.duty.as_ref()[side], faster.duty.as_ref()[side], weight);
            self.home[lane] = lerp(slower.home[side].y, faster.home[side].y, weight);
            self.clip[0][lane] = lerp(slower.speed, faster.speed, weight);
            self.clip[1][lane] = lerp(slower.cadence, faster.cadence, weight);
            self.clip[2][lane] = ladder.tempo;
        }
    }

    /// Sets the cadence, and quickens it for one who would leave a planted foot too far behind, as
    /// when speeding up.
    #[inline(always)]
    fn pace(&mut self) {
        for lane in 0..BATCH {
            let behind = IVec2::new(self.behind[0][lane], self.behind[1][lane]).as_vec2()
                * (1.0 / self.metre[lane]);
            // That foot's part of a cycle since it landed.
            let planted = (self.phase[lane] & (CYCLE / 2 - 1)) as f32 * (1.0 / CYCLE as f32);
            let [clip_speed, clip_cadence, tempo] =
                [self.clip[0][lane], self.clip[1][lane], self.clip[2][lane]];
            let (velocity, rise) = (vector(&self.velocity, lane), self.travel[1][lane]);
            let cadence =
                cadence(clip_speed, clip_cadence * tempo, velocity, rise, self.turn_rate[lane]);

            let (speed, duty) = (self.travel(lane).length_squared().sqrt(), self.duty[lane]);
            let longest = greater(1.1 * clip_speed / clip_cadence, LONGEST_WALKING_STRIDE);
            let cadence = if duty > 0.55 { greater(cadence, speed / longest) } else { cadence };
            let stride = greater(clip_speed, speed) / cadence;
            let furthest = greater(0.5 * duty * stride, 0.2) - self.home[lane] + SLACK;
            let room = furthest * speed - behind.dot(self.travel(lane));
            let needed = speed * speed * (duty - planted) / greater(room, 1e-3);
            let quickest = greater((1.0 - duty) * (1.0 / QUICKEST_SWING), 1.3 * clip_cadence);
            let hurried = within(needed, cadence, MOST_HURRY * cadence);
            // It hurries only until that foot lifts.
            let lasts = within((duty - planted) / (hurried * self.step[lane]), 0.0, 1.0);
            let cadence = lesser(lerp(cadence, hurried, lasts), greater(quickest, 0.6 * speed));
            // One who also goes forwards can step across.
            let aside = velocity.x.abs() - 0.4 * greater(velocity.y, 0.0);
            let sideways = lesser(aside * (1.0 / WIDEST_SIDESTEP), QUICKEST_SIDESTEP);
            let cadence = greater(cadence, sideways);
            let kept = CALMING / (CALMING + self.step[lane]);
            let cadence = lerp(cadence, greater(cadence, self.cadence[lane]), kept);
            let most =
                if self.clock[lane] > 1.0 { MOST_CYCLES / self.step[lane] } else { f32::MAX };
            self.cadence[lane] = lesser(cadence, most);
        }
    }

    #[inline(always)]
    fn count(&mut self) {
        for lane in 0..BATCH {
            self.gains[0][lane] = whole_small(self.turn_rate[lane] * self.step[lane] * RADIAN);
            self.gains[1][lane] = whole_small(self.cadence[lane] * self.step[lane] * CYCLE as f32);
            self.gains[2][lane] = whole_small(self.climb[lane] * RUNG as f32);
        }
    }
}
