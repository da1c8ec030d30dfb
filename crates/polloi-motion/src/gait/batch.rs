//! Works out the turn, climb and cadence of many agents at once.

use glam::{Vec2, Vec3Swizzles};

use super::heading::{facing, to_own, turn_rate};
use super::pace::cadence;
use super::{Change, Stride};
use crate::curve::{greater, lerp, lesser, within};
use crate::sample::{CYCLE, METRE, RUNG, Sample};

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
#[derive(Default)]
pub(super) struct Batch {
    heading: Lanes<i32>,
    /// The root's velocity in the world's X, Y and Z.
    travel: [Lanes; 3],
    wanted: [Lanes; 2],
    /// From the foot that landed last to the root. Only that foot has much of its stance to go.
    behind: [Lanes; 2],
    /// That foot's part of a cycle since it landed, and its duty and home in the blend.
    planted: Lanes,
    duty: Lanes,
    home: Lanes,
    /// In the agent's own space.
    velocity: [Lanes; 2],
    turn_rate: Lanes,
    climb: Lanes,
    /// The blend's speed and cadence, and the agent's tempo.
    clip: [Lanes; 3],
    cadence: Lanes,
}

#[inline(always)]
fn vector([x, z]: &[Lanes; 2], lane: usize) -> Vec2 {
    Vec2::new(x[lane], z[lane])
}

fn landed_last(sample: &Sample) -> usize {
    usize::from(sample.phase & (CYCLE / 2) != 0)
}

impl Batch {
    /// `step` gives a lane's seconds, and `turn` may overrule the rate at which an agent turns.
    #[inline(always)]
    pub fn plan(
        &mut self,
        strides: &[Stride],
        step: impl Fn(usize) -> f32 + Copy,
        turn: impl Fn(&Stride, &mut f32),
    ) {
        self.read(strides, step);
        self.turn(step);
        strides.iter().zip(&mut self.turn_rate).for_each(|(own, rate)| turn(own, rate));
        self.blend(strides, step);
        self.pace(step);
    }

    #[inline(always)]
    pub fn change(&self, lane: usize) -> Change {
        Change {
            velocity: vector(&self.velocity, lane),
            turn_rate: self.turn_rate[lane],
            climb: self.climb[lane],
            cadence: self.cadence[lane],
        }
    }

    fn read(&mut self, strides: &[Stride], step: impl Fn(usize) -> f32) {
        for (Stride { sample, motion, root, wanted, .. }, lane) in strides.iter().zip(0..BATCH) {
            let behind = sample.root.xz() - sample.feet[landed_last(sample)].at;
            let metre = METRE * motion.scale.length;
            for axis in 0..3 {
                self.travel[axis][lane] =
                    (root[axis] - sample.root[axis]) as f32 * (1.0 / (metre * step(lane)));
            }
            for axis in 0..2 {
                self.wanted[axis][lane] = wanted[axis];
                self.behind[axis][lane] = behind[axis] as f32 * (1.0 / metre);
            }
            self.planted[lane] = (sample.phase & (CYCLE / 2 - 1)) as f32 * (1.0 / CYCLE as f32);
            (self.heading[lane], self.turn_rate[lane]) = (sample.heading, motion.turn_rate);
            self.cadence[lane] = motion.cadence;
        }
    }

    #[inline(always)]
    fn travel(&self, lane: usize) -> Vec2 {
        Vec2::new(self.travel[0][lane], self.travel[2][lane])
    }

    #[inline(never)]
    fn turn(&mut self, step: impl Fn(usize) -> f32) {
        for lane in 0..BATCH {
            let ahead = facing(self.heading[lane]);
            let (velocity, wanted) =
                (to_own(ahead, self.travel(lane)), to_own(ahead, vector(&self.wanted, lane)));
            (self.velocity[0][lane], self.velocity[1][lane]) = (velocity.x, velocity.y);
            self.turn_rate[lane] = turn_rate(velocity, wanted, self.turn_rate[lane], step(lane));
        }
    }

    fn blend(&mut self, strides: &[Stride], step: impl Fn(usize) -> f32) {
        for (Stride { ladder, sample, .. }, lane) in strides.iter().zip(0..BATCH) {
            self.climb[lane] = ladder.climb(
                sample.rung as f32 / RUNG as f32,
                greater(self.velocity[1][lane], 0.0),
                step(lane),
            );
        }
        for (Stride { ladder, sample, .. }, lane) in strides.iter().zip(0..BATCH) {
            let (lower, weight) = ladder.split(sample.rung as f32 / RUNG as f32 + self.climb[lane]);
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
    #[inline(never)]
    fn pace(&mut self, step: impl Fn(usize) -> f32) {
        for lane in 0..BATCH {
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
            let room = furthest * speed - vector(&self.behind, lane).dot(self.travel(lane));
            let needed = speed * speed * (duty - self.planted[lane]) / greater(room, 1e-3);
            let quickest = greater((1.0 - duty) * (1.0 / QUICKEST_SWING), 1.3 * clip_cadence);
            let hurried = within(needed, cadence, MOST_HURRY * cadence);
            // It hurries only until that foot lifts.
            let lasts = within((duty - self.planted[lane]) / (hurried * step(lane)), 0.0, 1.0);
            let cadence = lesser(lerp(cadence, hurried, lasts), greater(quickest, 0.6 * speed));
            // One who also goes forwards can step across.
            let aside = velocity.x.abs() - 0.4 * greater(velocity.y, 0.0);
            let sideways = lesser(aside * (1.0 / WIDEST_SIDESTEP), QUICKEST_SIDESTEP);
            let cadence = greater(cadence, sideways);
            let kept = CALMING / (CALMING + step(lane));
            self.cadence[lane] = lerp(cadence, greater(cadence, self.cadence[lane]), kept);
        }
    }
}
