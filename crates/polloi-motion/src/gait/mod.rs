//! The part of animation that has a memory: which way an agent faces, how far through its stride
//! it is, and where its feet last landed. The simulation advances it, and the cache keeps it.

mod batch;
mod heading;
mod moved;
mod pace;

use glam::{IVec3, Vec2, Vec3Swizzles};

use self::batch::{BATCH, Batch};
pub use self::heading::facing;
pub(crate) use self::heading::{to_own, to_world};
use self::pace::cadence;
use crate::curve::{greater, within};
use crate::legged::Legged;
use crate::library::Ladder;
use crate::motion::{Motion, STILLEST};
use crate::sample::{CYCLE, METRE, RADIAN, RUNG, Sample, whole};
use crate::scale::Scale;

/// The phase after a landing at which one who stops holds still, with both feet down.
const HOLD: i32 = CYCLE / 12;
/// The most cycles that fast playback makes in a step. A sample holds one landing of each foot.
const MOST_CYCLES: f32 = 0.98;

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

/// What [`follow_roots`] has worked out for one agent.
struct Change {
    velocity: Vec2,
    turn_rate: f32,
    climb: f32,
    cadence: f32,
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

impl Stride<'_> {
    /// Its gait's seconds in one of the world's.
    #[inline(always)]
    fn clock(&self) -> f32 {
        greater(self.playback, STILLEST) * self.motion.scale.clock
    }

    /// Applies a change, lands any foot that is due, and holds still if the agent has settled.
    #[inline(always)]
    fn take(&mut self, change: &Change, step: f32) {
        if let Some(legged) = &self.ladder.legged {
            return self.take_on_legs(legged, change, step);
        }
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

    /// The same for an animal whose feet are planted.
    #[inline(never)]
    fn take_on_legs(&mut self, legged: &Legged, change: &Change, step: f32) {
        let (before, last, sample) = (*self.sample, *self.motion, &mut *self.sample);
        let fastest = legged.fastest_turn(self.ladder, change.velocity.length());
        let turn_rate = match self.turn {
            Some(_) => change.turn_rate,
            None => within(change.turn_rate, -fastest, fastest),
        };
        let cadence =
            legged.cadence(self.ladder, &before, last.scale.length, change.velocity, turn_rate);
        sample.root = self.root;
        sample.phase += whole(cadence * step * CYCLE as f32);
        sample.heading += whole(turn_rate * step * RADIAN);
        sample.rung += whole(change.climb * RUNG as f32);
        sample.state = self.ladder.state(sample.rung) as i32;
        *self.motion = Motion::between(&before, sample, step, last.scale);
        legged.land(self.ladder, &before, sample, [&last, self.motion]);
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
        let mut motion = Motion { velocity, turn_rate: 0.0, cadence, scale };
        sample.state = self.state(sample.rung) as i32;
        if let Some(legged) = &self.legged {
            motion.cadence = self.keeping_pace(rung, speed).max(self.rungs[1].1.cadence);
            legged.start(self, &mut sample, &motion);
        } else {
            sample.feet = [0, 1].map(|side| motion.landing(self, &sample, side, 1.0));
        }
        (sample, motion)
    }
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
