//! Where each of an animal's feet is between its prints, and the leg that reaches it.

use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::reach::reach;
use super::steps::{Stepper, rung};
use super::{Footfall, Leg, resolved};
use crate::curve::{along, end_slopes, lerp, smoothstep};
use crate::gait::{to_own, to_world};
use crate::moment::Moment;
use crate::sample::{CYCLE, METRE};
use crate::{Motion, Placed, Skeleton, Track, Walk};

/// The part of its walk's swing that a leg makes in a step on the spot.
const SHUFFLE: f32 = 0.6;
/// The parts of a swing, at each end, over which its sway, height and progress come to rest.
const JOINS: Vec3 = Vec3::new(0.3, 0.2, 0.4);
/// The farthest that a foot is moved from where its clip has it, as a part of the leg's length.
const FARTHEST: f32 = 0.6;

impl Footfall {
    /// A key of the swing, with its speed at both ends taken out.
    fn eased(&self, part: f32) -> Vec3 {
        let ends = std::iter::zip(end_slopes(&self.swing), [part, part - 1.0]);
        ends.fold(along(&self.swing, part), |key, (slope, since)| {
            let left = (1.0 - since.abs() / JOINS).max(Vec3::ZERO);
            key - slope * since * left * left
        })
    }
}

impl Stepper<'_> {
    /// Its part of a cycle since it landed, the print that it landed on, and the next.
    fn between(&self, moment: &Moment, [last, coming]: &[Motion; 2]) -> (f32, [IVec2; 2]) {
        let Moment { now, next, part, scale, .. } = moment;
        let has = |sample| {
            let footfalls = self.legged.footfalls(self.ladder.leading(rung(sample)));
            footfalls.get(self.leg).is_some_and(|own| std::ptr::eq(own, self.footfall))
        };
        // Only one of the two samples has the prints of a gait that begins or ends in this step.
        let [from, to] = [now, next].map(|sample| self.print(sample, scale.length));
        let phase = self.phase(now) + moment.foot_phase(0, *part) - moment.foot_phase(0, 0.0);
        let expected = [self.landing(last, now, 0.0), self.landing(coming, next, 0.0)];
        if !self.lands_between(now, next) {
            let eased = lerp(*part, smoothstep(*part), 0.7);
            let change = expected[1].wrapping_sub(expected[0]).as_vec2() * eased;
            let target = expected[0].wrapping_add(change.as_ivec2());
            return (phase, [if has(now) { from } else { to }, target]);
        }
        let from = if has(now) { from } else { self.landing(coming, next, 2.0) };
        let to = if has(next) && !moment.ends { to } else { expected[0] };
        if phase < 1.0 { (phase, [from, to]) } else { (phase.fract(), [to, expected[1]]) }
    }
}

impl<T: Track + ?Sized> Walk<'_, T> {
    /// Bends the legs of a `gait`, which is each joint's shift and rotation, to their prints. `body`
    /// is the skeleton in the agent's space, and `standing` fades from 1 to 0 as it leaves the ground.
    pub(crate) fn plant(
        &self,
        moment: &Moment,
        time: f64,
        (body, standing): (Placed, f32),
        ground: &dyn Fn(Vec3) -> f32,
        gait: &mut [Placed],
    ) {
        let (character, ladder) = (self.library.character(), self.library.ladder(self.style));
        let Some(legged) = ladder.legged.as_deref().filter(|_| standing > 0.0) else { return };
        let ([(slower, idling), (faster, _)], weight) = self.gait_clips(moment, time);
        let Moment { before, now, next, playback, step, scale, .. } = moment;
        let (rung, root, size) = (moment.rung(), moment.root(), scale.length);
        // Two gaits have no footfalls in common, and a sample holds only one landing of each foot.
        let unmixed = if rung < 1.0 || slower == faster { 1.0 } else { (2.0 * weight - 1.0).abs() };
        let cycles = [(before, now), (now, next)].map(|(from, to)| (to.phase - from.phase) as f32);
        let cycles = lerp(cycles[0], cycles[1], moment.part) / CYCLE as f32;
        let grip = standing * smoothstep(unmixed) * smoothstep((0.95 - cycles) / 0.2);
        let motion = [
            Motion::played(ladder, before, now, *step, playback[0], *scale),
            Motion::played(ladder, now, next, *step, playback[1], *scale),
        ];

        let (sine, cosine) = libm::sincos(root.heading);
        let (ahead, origin) = (Vec2::new(sine as f32, cosine as f32), root.position.as_vec3());
        let on_ground = |own: Vec2| {
            let offset = to_world(ahead, own) * size;
            let height = ground(origin + Vec3::new(offset.x, 0.0, offset.y)) - origin.y;
            Vec3::new(own.x, height / size, own.y)
        };
        let print = |at: IVec2| {
            let offset = at.as_dvec2() / f64::from(METRE) - root.position.xz();
            on_ground(to_own(ahead, offset.as_vec2() / size))
        };

        let (going, tracks) = (rung.min(1.0), &character.clips[ladder.leading(rung)].own);
        let mut tips = Vec::new();
        for own in legged.steppers(ladder, rung) {
            let (leg, duty) = (&legged.legs[own.leg], own.duty(rung));
            let (phase, prints) = own.between(moment, &motion);
            let mut tip = print(prints[0]);
            if phase > duty {
                let (to, swung) = (print(prints[1]), (phase - duty) / (1.0 - duty));
                let effort = smoothstep(tip.distance(to) / (0.25 * leg.length));
                let (key, aloft) = (own.footfall.eased(swung), 3.0 * swung.min(1.0 - swung));
                tip = tip.lerp(to, lerp(smoothstep(swung), key.z, going));
                tip.y += (on_ground(tip.xz()).y - tip.y).max(0.0) * smoothstep(aloft);
                tip += Vec3::new(key.x, key.y.max(0.0), 0.0) * effort * lerp(SHUFFLE, 1.0, going);

                // The idle's leg is straight, so it is bent as the walk bends it.
                let bend = SHUFFLE * effort * smoothstep(aloft) * (1.0 - going) * grip;
                let part = (own.footfall.lands + lerp(own.footfall.duty, 1.0, swung)).fract();
                for track in tracks.iter().filter(|at| bend > 0.0 && leg.joints.contains(&at.joint))
                {
                    let (from, to) = (&mut gait[track.joint], track.at(part));
                    from.position = from.position.lerp(to.position, bend);
                    from.rotation = from.rotation.lerp(to.rotation, bend);
                }
            }
            // An idle may paw the ground.
            let [still, moved] = [0.0, idling].map(|at| legged.standing(slower, own.leg, at));
            let fidget = moved.zip(still).map_or(Vec3::ZERO, |(moved, still)| moved - still);
            let tip = tip + Vec3::Y * own.home(rung).y + fidget * (1.0 - going);
            tips.push((leg, body.inverse().point(tip)));
        }
        let places = resolved(&character.skeleton, gait.to_vec());
        for (leg, tip) in tips {
            let shift = (tip - places[leg.tip].position).clamp_length_max(FARTHEST * leg.length);
            if shift.is_finite() {
                leg.bend(&character.skeleton, &places, shift * grip, gait);
            }
        }
    }
}

impl Leg {
    /// Moves the foot by `shift` from where `places` have it.
    fn bend(&self, skeleton: &Skeleton, places: &[Placed], shift: Vec3, gait: &mut [Placed]) {
        let above = |joint: usize| {
            skeleton.joints[joint].parent.map_or(Quat::IDENTITY, |at| places[at].rotation)
        };
        let mut chain = Vec::from_iter(self.chain.iter().map(|&joint| places[joint]));
        reach(&mut chain, shift, self.length);
        let (mut parent, mut moved) = (above(self.chain[0]), Vec3::ZERO);
        for (&joint, place) in self.chain.iter().zip(chain) {
            gait[joint].rotation = (parent.inverse() * place.rotation).normalize();
            (parent, moved) = (place.rotation, place.position - places[joint].position);
        }
        for &joint in &self.loose {
            gait[joint].position += above(joint).inverse() * moved;
        }
    }
}
