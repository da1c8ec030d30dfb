//! The part of animation that has a memory: which way an agent faces, how far through its stride
//! it is, and where its feet last landed. The simulation advances it, and the cache keeps it.

use glam::{IVec3, Vec2, Vec3Swizzles};

use crate::curve::lerp;
use crate::library::Ladder;
use crate::motion::{Motion, STILLEST};
use crate::sample::{CYCLE, METRE, RADIAN, RUNG, Sample, TURN, whole};
use crate::scale::Scale;

/// The phase after a landing at which one who stops holds still, with both feet down.
const HOLD: i32 = CYCLE / 12;
/// Radians a second.
const FASTEST_TURN: f32 = 3.4;
/// Rungs a second.
const FASTEST_CLIMB: f32 = 7.0;
/// Rungs a second between a walk and a run. The stance halves there, and if it did so within one
/// step the lifting foot would be flung forwards.
const FASTEST_CHANGE_OF_GAIT: f32 = 1.8;
/// The least time that a foot takes over a swing, in seconds.
const QUICKEST_SWING: f32 = 0.26;
/// How much further than in its clip a foot may trail before the stride hurries, in metres.
const SLACK: f32 = 0.06;
/// The most that hurrying multiplies the cadence by.
const MOST_HURRY: f32 = 1.5;
/// The most cycles that fast playback makes in a step. A sample holds one landing of each foot.
const MOST_CYCLES: f32 = 0.98;

/// The unit direction of a sample's heading, to within a few parts in a million.
#[inline(always)]
pub fn facing(heading: i32) -> Vec2 {
    let quarter = heading.wrapping_add(TURN / 8) >> 14;
    let angle = heading.wrapping_sub(quarter << 14) as f32 / RADIAN;
    let squared = angle * angle;
    let sine =
        angle * (1.0 + squared * (-0.166_666_5 + squared * (0.008_332_2 - squared * 0.000_195_2)));
    let cosine = 1.0 + squared * (-0.499_999 + squared * (0.041_656 - squared * 0.001_359_4));
    let (x, z) = if quarter & 1 == 0 { (sine, cosine) } else { (cosine, -sine) };
    Vec2::new(x, z) * if quarter & 2 == 0 { 1.0 } else { -1.0 }
}

// `max`, `min` and `clamp` take several instructions each, to deal with NaN. These take one.
#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn within(value: f32, least: f32, most: f32) -> f32 {
    lesser(greater(value, least), most)
}

/// A vector of the agent's own space (left, ahead), in the world.
#[inline]
pub(crate) fn to_world(ahead: Vec2, own: Vec2) -> Vec2 {
    Vec2::new(ahead.y, -ahead.x) * own.x + ahead * own.y
}

/// A vector of the world, in the agent's own space (left, ahead).
#[inline]
pub(crate) fn to_own(ahead: Vec2, world: Vec2) -> Vec2 {
    Vec2::new(world.perp_dot(ahead), world.dot(ahead))
}

/// How far through its own cycle a foot is, in phase units. It lands at 0.
#[inline]
pub(crate) fn foot_phase(phase: i32, side: usize) -> i32 {
    (phase - side as i32 * (CYCLE / 2)) & (CYCLE - 1)
}

/// One agent's gait, and where its root goes in this step.
pub struct Stride<'a> {
    /// The agent's clips.
    pub ladder: &'a Ladder,
    /// Its last sample, which becomes the next.
    pub sample: &'a mut Sample,
    /// How it last moved, which is brought up to date too.
    pub motion: &'a mut Motion,
    /// The root's new place.
    pub root: IVec3,
    /// The unit way that it is trying to go, or zero.
    pub wanted: Vec2,
    /// Radians a second that it turns to the left whichever way it moves, for one whose rules or
    /// action decide its heading. With none it turns to face the way that it goes.
    pub turn: Option<f32>,
    /// How many times normal speed its clips play, as [`crate::Act::playback`] gives it. The root's
    /// travel and `turn` are already that much faster.
    pub playback: f32,
}

/// Agents in one pass of [`follow_roots`].
const BATCH: usize = 32;

/// A number for each agent of a batch.
type Lanes<T = f32> = [T; BATCH];

/// What the passes read and work out, as an array for each field.
#[derive(Default)]
struct Batch {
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

/// What [`follow_roots`] has worked out for one agent.
struct Change {
    velocity: Vec2,
    turn_rate: f32,
    climb: f32,
    cadence: f32,
}

#[inline(always)]
fn vector([x, z]: &[Lanes; 2], lane: usize) -> Vec2 {
    Vec2::new(x[lane], z[lane])
}

/// Turns and steps each agent to follow its root.
///
/// The passes that are only arithmetic have no branches, so that the compiler vectorises them.
pub fn follow_roots(strides: &mut [Stride], step: f32) {
    let mut batch = Batch::default();
    for strides in strides.chunks_mut(BATCH) {
        if strides.iter().all(|own| own.clock() == 1.0 && own.playback == 1.0 && own.turn.is_none())
        {
            batch.plan(strides, |_| step, |_, _| {});
            for (own, lane) in strides.iter_mut().zip(0..BATCH) {
                own.take(&batch.change(lane), step);
            }
        } else {
            follow_directed(&mut batch, strides, step);
        }
    }
}

/// Each agent goes by its own clock, on which a step lasts as many times longer as it plays faster.
#[inline(never)]
fn follow_directed(batch: &mut Batch, strides: &mut [Stride], step: f32) {
    let mut steps = [step; BATCH];
    for (own, own_step) in strides.iter().zip(&mut steps) {
        *own_step *= own.clock();
    }
    let turn = |own: &Stride, rate: &mut f32| {
        *rate = own.turn.map_or(*rate, |turn| turn / own.clock());
    };
    batch.plan(strides, |lane| steps[lane], turn);
    for (own, lane) in strides.iter_mut().zip(0..BATCH) {
        let mut change = batch.change(lane);
        if own.clock() > 1.0 {
            change.cadence = change.cadence.min(MOST_CYCLES / steps[lane]);
        }
        if own.playback >= STILLEST {
            own.take(&change, steps[lane]);
        } else {
            own.sample.root = own.root;
            *own.motion =
                Motion::played(own.ladder, own.sample, own.sample, step, 0.0, own.motion.scale);
        }
    }
}

fn landed_last(sample: &Sample) -> usize {
    usize::from(sample.phase & (CYCLE / 2) != 0)
}

impl Batch {
    /// `step` gives a lane's seconds, and `turn` may overrule the rate at which an agent turns.
    #[inline(always)]
    fn plan(
        &mut self,
        strides: &[Stride],
        step: impl Fn(usize) -> f32 + Copy,
        turn: impl Fn(&Stride, &mut f32),
    ) {
        self.read(strides, step);
        self.turn(step);
        strides.iter().zip(&mut self.turn_rate).for_each(|(own, rate)| turn(own, rate));
        self.blend(strides, step);
        self.pace();
    }

    #[inline(always)]
    fn change(&self, lane: usize) -> Change {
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
    fn pace(&mut self) {
        for lane in 0..BATCH {
            let [clip_speed, clip_cadence, tempo] =
                [self.clip[0][lane], self.clip[1][lane], self.clip[2][lane]];
            let (velocity, rise) = (vector(&self.velocity, lane), self.travel[1][lane]);
            let cadence =
                cadence(clip_speed, clip_cadence * tempo, velocity, rise, self.turn_rate[lane]);

            let (speed, duty) = (self.travel(lane).length_squared().sqrt(), self.duty[lane]);
            let stride = greater(clip_speed, speed) / cadence;
            let furthest = greater(0.5 * duty * stride, 0.2) - self.home[lane] + SLACK;
            let room = furthest * speed - vector(&self.behind, lane).dot(self.travel(lane));
            let needed = speed * speed * (duty - self.planted[lane]) / greater(room, 1e-3);
            let quickest = greater((1.0 - duty) * (1.0 / QUICKEST_SWING), 1.3 * clip_cadence);
            self.cadence[lane] = lesser(
                within(needed, cadence, MOST_HURRY * cadence),
                greater(quickest, 0.7 * speed),
            );
        }
    }
}

impl Stride<'_> {
    /// Its gait's seconds in one of the world's.
    #[inline(always)]
    fn clock(&self) -> f32 {
        greater(self.playback, STILLEST) * self.motion.scale.clock
    }

    /// Applies a change, lands any foot that is due, and holds still if the agent has settled.
    #[inline(always)]
    fn take(&mut self, change: &Change, step: f32) {
        let (before, sample) = (*self.sample, &mut *self.sample);
        let cadence = match self.ladder.is_creature {
            true => {
                self.ladder.keeping_pace(before.rung as f32 / RUNG as f32, change.velocity.length())
            }
            false => change.cadence,
        };
        let phase = before.phase + whole(cadence * step * CYCLE as f32);
        // A foot lands as the phase passes a half, which on most steps it does not.
        if (phase ^ before.phase) >= CYCLE / 2 {
            for side in
                (0..2).filter(|&side| foot_phase(phase, side) < foot_phase(before.phase, side))
            {
                sample.feet[side] = self.motion.landing(self.ladder, &before, side, 0.0);
            }
        }
        (sample.root, sample.phase) = (self.root, phase);
        sample.heading += whole(change.turn_rate * step * RADIAN);
        sample.rung += whole(change.climb * RUNG as f32);
        sample.state = self.ladder.state(sample.rung) as i32;
        if sample.rung < RUNG / 8 {
            let hold = before.phase + ((HOLD - before.phase) & (CYCLE / 2 - 1));
            let metre = METRE * self.motion.scale.length;
            if hold < phase && is_settled(sample, self.ladder, change, metre, hold == before.phase)
            {
                sample.phase = hold;
            }
        }
        *self.motion = Motion::between(&before, sample, step, self.motion.scale);
    }
}

impl Ladder {
    /// An agent already in its stride at `velocity`, `phase` (0 to 1) of the way through a cycle.
    pub fn start(&self, root: IVec3, heading: f32, velocity: Vec2, phase: f32) -> (Sample, Motion) {
        self.start_sized(1.0, root, heading, velocity, phase)
    }

    /// The same for one who is `size` times its character's size. Its [`Motion`] remembers that.
    pub fn start_sized(
        &self,
        size: f32,
        root: IVec3,
        heading: f32,
        velocity: Vec2,
        phase: f32,
    ) -> (Sample, Motion) {
        let scale @ Scale { length, clock } = self.scale(size);
        let velocity = velocity / (length * clock);
        let (speed, own) = (velocity.length(), to_own(facing(whole(heading * RADIAN)), velocity));
        let own = if own.y < 0.9 * speed { own } else { Vec2::Y * speed };
        let rung = self.rung_for(own.y.max(0.0));
        let mut sample = Sample {
            root,
            heading: whole(heading * RADIAN),
            phase: (phase * CYCLE as f32) as i32,
            rung: whole(rung * RUNG as f32),
            ..Sample::default()
        };
        if velocity == Vec2::ZERO {
            sample.phase = (sample.phase & (CYCLE / 2)) + HOLD;
        }
        let tread = self.tread(rung);
        let cadence = cadence(tread.speed, tread.cadence * self.tempo, own, 0.0, 0.0);
        let motion = Motion { velocity, turn_rate: 0.0, cadence, scale };
        sample.state = self.state(sample.rung) as i32;
        sample.feet = [0, 1].map(|side| motion.landing(self, &sample, side, 1.0));
        (sample, motion)
    }

    /// How many rungs to move in one step, towards those that suit a speed.
    #[inline]
    fn climb(&self, rung: f32, speed: f32, step: f32) -> f32 {
        let climb = (self.rung_for(speed) - rung) * (step / (step + 0.05));
        let (below, above) = (self.first_run as f32 - 1.0 - rung, rung - self.first_run as f32);
        let limit = |until_change: f32, past_change: bool| {
            let free = if past_change { f32::MAX } else { greater(until_change, 0.0) };
            lesser(free + FASTEST_CHANGE_OF_GAIT * step, FASTEST_CLIMB * step)
        };
        within(climb, -limit(above, below >= 0.0), limit(below, above >= 0.0))
    }
}

/// Cycles a second. A speed that the clips do not have changes stride and cadence alike, and steps
/// are shorter sideways, backwards, on a slope and in a turn.
#[inline(always)]
fn cadence(clip_speed: f32, clip_cadence: f32, velocity: Vec2, rise: f32, turn_rate: f32) -> f32 {
    let stretch = within(((greater(velocity.y, 0.0) + 0.3) / (clip_speed + 0.3)).sqrt(), 0.75, 1.5);
    let awkward = 0.6 * (velocity.x.abs() - lesser(velocity.y, 0.0))
        + 0.4 * rise.abs()
        + 0.15 * turn_rate.abs();
    lesser(clip_cadence * stretch + lesser(awkward, 0.7), 2.5)
}

/// Turns towards the way that the agent moves and wants to go, both in its own space.
#[inline(always)]
fn turn_rate(velocity: Vec2, wanted: Vec2, before: f32, step: f32) -> f32 {
    let aim = velocity + wanted * 0.6;
    let length = aim.length_squared().sqrt();
    // One who stands is nudged aside without turning.
    let resolve = if wanted.length_squared() == 0.0 { (length - 0.4) * 2.0 } else { length * 2.0 };
    let sine = aim.x / greater(length, 1e-6);
    let error = if aim.y >= 0.0 { sine } else { 1.0_f32.copysign(sine + 0.1 * before) };
    let target = (4.0 * error * resolve.clamp(0.0, 1.0)).clamp(-FASTEST_TURN, FASTEST_TURN);
    before + (target - before) * (step / (step + 0.1))
}

/// Whether both feet are near enough to home to stay put. It takes more to set off than to go on.
fn is_settled(
    sample: &Sample,
    ladder: &Ladder,
    change: &Change,
    metre: f32,
    holding: bool,
) -> bool {
    let (Change { velocity, turn_rate, .. }, tread) =
        (change, ladder.tread(sample.rung as f32 / RUNG as f32));
    let slack = if holding { 1.0 } else { 0.5 };
    let foot_is_home = |side: usize| {
        let foot = sample.feet[side];
        let at = to_own(facing(sample.heading), (foot.at - sample.root.xz()).as_vec2() / metre);
        let twist = (foot.heading - sample.heading) as f32 / RADIAN - tread.toe_out[side];
        at.distance(tread.home[side]) < 0.1 * slack && twist.abs() < 0.4 * slack
    };
    velocity.length() < 0.16 * slack
        && turn_rate.abs() < 0.5 * slack
        && foot_is_home(0)
        && foot_is_home(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facing_agrees_with_sine_and_cosine_all_the_way_round() {
        for heading in (-2 * TURN..2 * TURN).step_by(97) {
            let (sine, cosine) =
                libm::sincos(f64::from(heading) / f64::from(TURN) * std::f64::consts::TAU);
            assert!(facing(heading).as_dvec2().distance(glam::DVec2::new(sine, cosine)) < 5e-6);
        }
    }
}
