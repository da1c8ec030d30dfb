//! Captured starts, stops and turns, which play by themselves over the gait.
//!
//! The root is the simulation's, so no capture can be played back in its own time. What is kept of
//! one is how its hips and upper body differ from steady going, as a function of speed and of the
//! stride's phase. That is added to an agent as strongly as it speeds up, slows down or turns.

mod study;

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use self::study::Glimpse;
use crate::curve::{hermite, lerp, smoothstep};
use crate::mannequin::{ARMS, JOINTS, LEGS};
use crate::moment::Moment;
use crate::motion::STILLEST;
use crate::sample::RUNG;
use crate::{Character, Ladder, Library, Motion, Sample};

/// A rotation vector for each joint above the legs, and then the hips' shift.
const CHANNELS: usize = LEGS[0].hip + 1;
/// The speeds at which a gesture is kept: how many, and the metres a second between them.
const SPEEDS: usize = 13;
const SPACING: f32 = 0.5;

type Difference = [Vec3; CHANNELS];
/// For each speed: the mean over a stride, and the parts that go with its phase's cosine and sine.
type Gesture = Vec<[Difference; 3]>;

/// A start, a stop, a turn to the left and one to the right. Each is empty if it was not captured.
#[derive(Default)]
pub(crate) struct Changes([Gesture; 4]);

/// How much of each of the four is in a movement, from 0 to 1.
fn strengths(acceleration: f32, turn_rate: f32) -> [f32; 4] {
    let [speeding, turning] = [acceleration / 0.7, turn_rate / 0.6];
    [speeding, -speeding, turning, -turning].map(|own| {
        let own = (own - 0.15).max(0.0);
        own * own / (own * own + 0.5)
    })
}

impl Character {
    /// Whether any of its actions play with no rule to ask for them: a rider's seat, a start, a stop
    /// or a turn.
    pub fn acts_unasked(&self) -> bool {
        let is_change = |action: &str| ["start", "stop", "turn"].contains(&action);
        self.has_rider() || self.actions.iter().any(|clip| is_change(&clip.action))
    }
}

impl Changes {
    pub fn of(library: &Library) -> Self {
        let character = library.performer();
        if character.skeleton.joints.len() != JOINTS || library.character().is_creature() {
            return Self::default();
        }
        let mut kinds: [Vec<Glimpse>; 4] = Default::default();
        for clip in &character.actions {
            let kind = match &clip.action[..] {
                "start" => 0,
                "stop" => 1,
                "turn" => 2 + usize::from(study::turned(clip) < 0.0),
                _ => continue,
            };
            kinds[kind].extend(study::glimpses(library, clip, kind));
        }
        // One starts and stops on either foot, and a turn stands for the other way if that has none.
        let mirrored =
            kinds.each_ref().map(|kind| Vec::from_iter(kind.iter().map(Glimpse::mirrored)));
        for (own, other) in [0, 1, 3, 2].into_iter().zip(mirrored) {
            if own < 2 || kinds[own].is_empty() {
                kinds[own].extend(other);
            }
        }
        Self(kinds.map(|kind| if kind.is_empty() { Vec::new() } else { fit(&kind) }))
    }

    /// Adds to the gait's hips and rotations, and gives the share of any turn that it has shown.
    #[inline]
    pub fn play(
        &self,
        ladder: &Ladder,
        moment: &Moment,
        motion: &[Motion; 2],
        hips: &mut Vec3,
        rotations: &mut [Quat],
    ) -> f32 {
        if self.0.iter().all(Vec::is_empty) {
            return 0.0;
        }
        // Rungs give an acceleration from two samples, so it is the same on both sides of a sample.
        let pace = |sample: &Sample| ladder.tread(sample.rung as f32 / RUNG as f32).speed;
        let paces = [&moment.before, &moment.now, &moment.next].map(pace);
        let [last, coming] = [0, 1].map(|at| {
            let seconds = moment.step * moment.playback[at].max(STILLEST) * moment.scale.clock;
            strengths((paces[at + 1] - paces[at]) / seconds, motion[at].turn_rate)
        });
        let gained = [paces[1] - paces[0], paces[2] - paces[1]];
        let speed = hermite(paces[1], gained[0], paces[2], gained[1], moment.part).max(0.0);
        let position = (speed / SPACING).min(SPEEDS as f32 - 1.001);
        let (slower, between) = (position as usize, smoothstep(position.fract()));
        let phase = Vec2::from_angle(TAU * moment.foot_phase(0, moment.part));
        let eased = lerp(moment.part, smoothstep(moment.part), 0.7);
        let (mut sum, mut turning) = (Difference::default(), 0.0);
        for (kind, gesture) in self.0.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
            // A start is sudden, so the body takes it up as it gathers speed.
            let strength = lerp(last[kind], coming[kind], eased)
                * if kind < 2 { smoothstep(speed / 0.5) } else { 1.0 };
            turning += if kind < 2 { 0.0 } else { strength };
            for (channel, sum) in sum.iter_mut().enumerate().filter(|_| strength > 0.0) {
                let at = |[mean, cosine, sine]: &[Difference; 3]| {
                    mean[channel] + cosine[channel] * phase.x + sine[channel] * phase.y
                };
                *sum += lerp(at(&gesture[slower]), at(&gesture[slower + 1]), between) * strength;
            }
        }
        for (rotation, turn) in rotations.iter_mut().zip(&sum[..CHANNELS - 1]) {
            *rotation = Quat::from_scaled_axis(*turn) * *rotation;
        }
        *hips += sum[CHANNELS - 1];
        turning.min(1.0)
    }
}

/// Kernel regression on speed, and ridge regression on phase. A gesture dies away at speeds that
/// were not captured.
fn fit(glimpses: &[Glimpse]) -> Gesture {
    let at = |node: usize| {
        let weight = |own: &Glimpse| {
            let off = (own.speed - node as f32 * SPACING) / (SPACING + 0.2 * own.speed);
            own.strength / (1.0 + off * off * off * off)
        };
        let total = glimpses.iter().map(weight).sum::<f32>() + 0.5;
        let sum = |of: &dyn Fn(&Glimpse, usize) -> Vec3| -> Difference {
            let sum =
                |channel| glimpses.iter().map(|own| of(own, channel) * weight(own)).sum::<Vec3>();
            std::array::from_fn(|channel| sum(channel) / total)
        };
        let mean = sum(&|own, channel| own.difference[channel]);
        let [cosine, sine] = [0, 1].map(|axis| {
            let spread = sum(&|own, _| Vec3::splat(own.phase[axis] * own.phase[axis]))[0].x + 0.15;
            sum(&|own, channel| {
                (own.difference[channel] - mean[channel]) * (own.phase[axis] / spread)
            })
        });
        [mean, cosine, sine]
    };
    (0..SPEEDS).map(at).collect()
}

impl Glimpse {
    fn mirrored(&self) -> Self {
        let mut difference = self.difference.map(|turn| turn * Vec3::new(1.0, -1.0, -1.0));
        difference[CHANNELS - 1] = self.difference[CHANNELS - 1] * Vec3::new(-1.0, 1.0, 1.0);
        std::iter::zip(ARMS[0], ARMS[1]).for_each(|(left, right)| difference.swap(left, right));
        Self { phase: -self.phase, difference, ..*self }
    }
}
