//! The part of animation that has a memory: which way an agent faces, how far through its stride
//! it is, and where its feet last landed. The simulation advances it, and the cache keeps it.

mod batch;
mod heading;
mod moved;
mod pace;
mod treads;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use glam::{IVec2, IVec3, Vec2, Vec3Swizzles};

use self::batch::{BATCH, Batch};
pub(crate) use self::heading::to_own;
pub use self::heading::{facing, to_world};
pub(crate) use self::pace::Bracket;
use self::pace::cadence;
pub use self::treads::{Outset, Treads};
use crate::curve::{greater, within};
use crate::legged::Legged;
use crate::library::Ladder;
use crate::motion::{Landing, Motion, STILLEST};
use crate::sample::{CYCLE, Footprint, METRE, RADIAN, RUNG, Sample, whole};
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
    /// In seconds of its own clock.
    step: f32,
    velocity: Vec2,
    turn_rate: f32,
    /// What is added to the sample's.
    moved: IVec2,
    heading: i32,
    phase: i32,
    rung: i32,
}

/// Turns and steps each agent to follow its root.
pub fn follow_roots(strides: &mut [Stride], step: f32) {
    follow_roots_on(Level::new(), strides, step);
}

/// The same on given vector instructions, which change no result.
///
/// The passes that are only arithmetic have no branches, so that the compiler vectorises them.
pub fn follow_roots_on(level: Level, strides: &mut [Stride], step: f32) {
    let mut batch = Batch::zeroed();
    dispatch!(level, _ => {
        for strides in strides.chunks_mut(BATCH) {
            batch.plan(strides, step);
            land(strides, batch.landings());
            for (own, lane) in strides.iter_mut().zip(0..BATCH) {
                own.take(&batch.change(lane), step);
            }
        }
    });
}

/// Puts down the feet that have a bit, for those on two legs whose gait is not frozen.
#[inline(always)]
fn land(strides: &mut [Stride], [left, right]: [u32; 2]) {
    const FIELDS: usize = size_of::<Landing>() / 4;
    const LANES: usize = 8;
    let (mut due, mut count) = (u64::from(left) | u64::from(right) << BATCH, 0);
    let (mut feet, mut footprints) = ([0_u8; 2 * BATCH], [[0; 2 * BATCH]; 3]);
    while due != 0 {
        let (mut fields, first) = ([[0_u32; LANES]; FIELDS], count);
        while due != 0 && count < first + LANES {
            let foot = due.trailing_zeros() as usize;
            due &= due - 1;
            let Some(own) = strides.get(foot % BATCH) else { continue };
            if own.ladder.legged.is_none() && own.playback >= STILLEST {
                let landing = Landing::of(own.motion, own.ladder, own.sample, foot / BATCH, 0.0);
                let numbers: [u32; FIELDS] = bytemuck::cast(landing);
                for (field, number) in fields.iter_mut().zip(numbers) {
                    field[(count - first) % LANES] = number;
                }
                (feet[count], count) = (foot as u8, count + 1);
            }
        }
        let mut found = [[0; LANES]; 3];
        for lane in 0..LANES {
            let mut numbers = [0; FIELDS];
            for (number, field) in numbers.iter_mut().zip(&fields) {
                *number = field[lane];
            }
            let Footprint { at, heading } = bytemuck::cast::<_, Landing>(numbers).footprint();
            (found[0][lane], found[1][lane], found[2][lane]) = (at.x, at.y, heading);
        }
        for (all, found) in footprints.iter_mut().zip(&found) {
            all[first..first + LANES].copy_from_slice(found);
        }
    }
    // Only now, as each foot is placed by where the other was.
    for (index, &foot) in feet[..count].iter().enumerate() {
        let sample = &mut *strides[usize::from(foot) % BATCH].sample;
        let at = IVec2::new(footprints[0][index], footprints[1][index]);
        sample.feet[usize::from(foot) / BATCH] =
            Footprint { at, heading: footprints[2][index] }.beside(sample);
    }
}

impl Stride<'_> {
    /// Its gait's seconds in one of the world's.
    #[inline(always)]
    fn clock(&self) -> f32 {
        greater(self.playback, STILLEST) * self.motion.scale.clock
    }

    /// Applies a change, and holds still if the agent has settled.
    #[inline(always)]
    fn take(&mut self, change: &Change, step: f32) {
        if self.playback < STILLEST {
            return self.freeze(step);
        }
        if let Some(legged) = &self.ladder.legged {
            return self.take_on_legs(legged, change);
        }
        let (before, sample) = (*self.sample, &mut *self.sample);
        (sample.root, sample.phase) = (self.root, before.phase + change.phase);
        sample.heading += change.heading;
        sample.rung += change.rung;
        sample.state = self.ladder.state(sample.rung) as i32;
        if sample.rung < RUNG / 8 {
            let hold = before.phase + ((HOLD - before.phase) & (CYCLE / 2 - 1));
            let metre = METRE * self.motion.scale.length;
            if hold < sample.phase
                && is_settled(sample, self.ladder, change, metre, hold == before.phase)
            {
                sample.phase = hold;
            }
        }
        // Reading the root back from the sample would wait for the writes to it.
        let gains = [change.heading, sample.phase - before.phase];
        *self.motion = Motion::of(change.moved, gains, change.step, self.motion.scale);
    }

    #[inline(never)]
    fn freeze(&mut self, step: f32) {
        self.sample.root = self.root;
        *self.motion =
            Motion::played(self.ladder, self.sample, self.sample, step, 0.0, self.motion.scale);
    }

    /// The same for an animal whose feet are planted.
    #[inline(never)]
    fn take_on_legs(&mut self, legged: &Legged, change: &Change) {
        let (before, last, sample, step) =
            (*self.sample, *self.motion, &mut *self.sample, change.step);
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
        sample.rung += change.rung;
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
#[inline(never)]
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
