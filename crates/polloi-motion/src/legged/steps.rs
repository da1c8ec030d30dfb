//! How fast a legged animal steps and turns, and where its feet land.
//!
//! Its stride never stops. One who stands takes steps that go nowhere, and those do not lift a foot.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Footfall, Legged, MOST_LEGS};
use crate::curve::lerp;
use crate::gait::{facing, to_own, to_world};
use crate::sample::{CYCLE, METRE, RADIAN, RUNG, whole};
use crate::{Ladder, Motion, Sample};

/// The least of a cycle that a foot is down for, in one who steps on the spot.
const SHUFFLE_DUTY: f32 = 0.65;
/// How many times shorter a step is sideways or backwards.
const AWKWARD: f32 = 1.6;
/// The most that hurrying multiplies the cadence by.
const MOST_HURRY: f32 = 1.7;

/// One leg of one agent, in the gait that it shows most of.
pub(super) struct Stepper<'a> {
    pub legged: &'a Legged,
    pub ladder: &'a Ladder,
    pub leg: usize,
    pub footfall: &'a Footfall,
}

impl Ladder {
    /// The walk or run that shows most at a place on the ladder.
    pub(super) fn leading(&self, rung: f32) -> usize {
        self.rungs[((rung + 0.5) as usize).clamp(1, self.rungs.len() - 1)].0
    }
}

pub(super) fn rung(sample: &Sample) -> f32 {
    sample.rung as f32 / RUNG as f32
}

impl Legged {
    pub(super) fn steppers<'a>(
        &'a self,
        ladder: &'a Ladder,
        rung: f32,
    ) -> impl Iterator<Item = Stepper<'a>> {
        let footfalls = self.footfalls(ladder.leading(rung)).iter().enumerate();
        footfalls.map(move |(leg, footfall)| Stepper { legged: self, ladder, leg, footfall })
    }

    /// Radians a second at which its feet can carry it round.
    pub fn fastest_turn(&self, ladder: &Ladder, speed: f32) -> f32 {
        (ladder.rungs[1].1.speed + 0.3 * speed) / self.radius
    }

    /// Cycles a second, at a velocity in its own space. It is quicker if a planted foot would be
    /// left behind, as when setting off.
    pub fn cadence(
        &self,
        ladder: &Ladder,
        sample: &Sample,
        length: f32,
        velocity: Vec2,
        turn_rate: f32,
    ) -> f32 {
        let aside = velocity.x.abs() - velocity.y.min(0.0) + self.radius * turn_rate.abs();
        let sweep = Vec2::new(AWKWARD * aside, velocity.y.max(0.0)).length();
        let steady = ladder.keeping_pace(rung(sample), sweep).max(ladder.rungs[1].1.cadence);
        let stride = 1.0 / ladder.keeping_pace(rung(sample), 1.0);
        let needed = self.steppers(ladder, rung(sample)).map(|own| {
            let print = own.print(sample, length) - sample.root.xz();
            let print = to_own(facing(sample.heading), print.as_vec2() / (METRE * length));
            let trail = 0.5 * own.footfall.duty * stride + 0.1 * self.legs[own.leg].length;
            let room = print.y - own.footfall.home.z + trail;
            velocity.y * (own.duty(rung(sample)) - own.phase(sample)).max(0.0) / room.max(1e-3)
        });
        needed.fold(steady, f32::max).min(MOST_HURRY * steady)
    }

    /// Lands each foot that is due between two samples, where `last` expected it to. In a new gait
    /// all are put where they would have been, had it been going on as `coming`.
    pub fn land(
        &self,
        ladder: &Ladder,
        before: &Sample,
        after: &mut Sample,
        [last, coming]: [&Motion; 2],
    ) {
        if ladder.leading(rung(before)) != ladder.leading(rung(after)) {
            return self.start(ladder, after, coming);
        }
        for own in self.steppers(ladder, rung(before)) {
            if own.lands_between(before, after) {
                own.keep(own.landing(last, before, 0.0), after, last.scale.length);
            }
        }
    }

    /// Gives `moved` the prints of `sample`, each where `place` puts it.
    pub fn carry(
        &self,
        ladder: &Ladder,
        length: f32,
        (sample, moved): (&Sample, &mut Sample),
        place: impl Fn(IVec2) -> IVec2,
    ) {
        for own in self.steppers(ladder, rung(sample)) {
            own.keep(place(own.print(sample, length)), moved, length);
        }
    }

    /// Gives a sample the prints of one who has always moved so.
    pub fn start(&self, ladder: &Ladder, sample: &mut Sample, motion: &Motion) {
        for own in self.steppers(ladder, rung(sample)) {
            own.keep(own.landing(motion, sample, 1.0), sample, motion.scale.length);
        }
    }
}

impl Stepper<'_> {
    /// Its part of a cycle since it landed.
    pub fn phase(&self, sample: &Sample) -> f32 {
        let since = sample.phase.wrapping_sub(whole(self.footfall.lands * CYCLE as f32));
        (since & (CYCLE - 1)) as f32 / CYCLE as f32
    }

    pub fn lands_between(&self, before: &Sample, after: &Sample) -> bool {
        self.phase(before) + after.phase.wrapping_sub(before.phase) as f32 / CYCLE as f32 >= 1.0
    }

    pub fn duty(&self, rung: f32) -> f32 {
        lerp(self.footfall.duty.max(SHUFFLE_DUTY), self.footfall.duty, rung.clamp(0.0, 1.0))
    }

    /// Its tip in the middle of a stance.
    pub fn home(&self, rung: f32) -> Vec3 {
        let standing = self.legged.standing(self.ladder.rungs[0].0, self.leg, 0.0);
        standing.unwrap_or(self.footfall.home).lerp(self.footfall.home, rung.clamp(0.0, 1.0))
    }

    /// Where it will next land if the agent carries on as it is, or has landed `cycles_ago`.
    pub fn landing(&self, motion: &Motion, now: &Sample, cycles_ago: f32) -> IVec2 {
        let cycles = 1.0 - self.phase(now) - cycles_ago + 0.5 * self.duty(rung(now));
        let seconds = cycles / motion.cadence.max(self.ladder.rungs[1].1.cadence);
        let turn = (motion.turn_rate * seconds).clamp(-1.5, 1.5);
        let travel = Vec2::from_angle(-0.5 * turn).rotate(motion.velocity) * seconds;
        let ahead = facing(now.heading.wrapping_add(whole(turn * RADIAN)));
        let offset = travel + to_world(ahead, self.home(rung(now)).xz());
        let offset = offset * (METRE * motion.scale.length);
        now.root.xz().wrapping_add(IVec2::new(whole(offset.x), whole(offset.y)))
    }

    /// Units of position in one unit of a print, for an agent `length` times its character's size.
    fn grain(&self, length: f32) -> i32 {
        1 + (self.legged.range * length * METRE / f32::from(i16::MAX)).min(1e4) as i32
    }

    /// Each of the six numbers of a sample's footprints holds the low halves of one foot's X and Z.
    /// The root is near enough to give the rest.
    fn keep(&self, print: IVec2, sample: &mut Sample, length: f32) {
        let [x, z] = print.div_euclid(IVec2::splat(self.grain(length))).to_array();
        bytemuck::cast_mut::<_, [i32; MOST_LEGS]>(&mut sample.feet)[self.leg] =
            z << 16 | x & 0xffff;
    }

    /// Where it last landed.
    pub fn print(&self, sample: &Sample, length: f32) -> IVec2 {
        let kept = bytemuck::cast::<_, [i32; MOST_LEGS]>(sample.feet)[self.leg];
        let grain = IVec2::splat(self.grain(length));
        let root = sample.root.xz().div_euclid(grain);
        let offset =
            IVec2::new(kept, kept >> 16).wrapping_sub(root).map(|low| i32::from(low as i16));
        root.wrapping_add(offset).wrapping_mul(grain)
    }
}
