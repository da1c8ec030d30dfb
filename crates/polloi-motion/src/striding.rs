//! Where one foot is in its stride: on its footprint, or swinging to the next.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::curve::{lerp, smoothstep};
use crate::foot::{Foot, Print};
use crate::footwork::Footwork;
use crate::moment::Moment;
use crate::pose::Blend;
use crate::stairs::{Stairs, Treads};
use crate::{Footprint, Motion, Track, Walk};

/// The part of a step within which a time is that of its sample, as most frames' are. The next
/// sample's target then has no weight, and is not worked out.
const ON_A_SAMPLE: f32 = 1e-5;

impl<T: Track + ?Sized> Walk<'_, T> {
    /// One foot, whether it is planted, and its treads. `own` gives a footprint's place and heading,
    /// and `print` lays that on the ground.
    pub(crate) fn foot(
        &self,
        side: usize,
        moment: &Moment,
        [last, coming]: &[Motion; 2],
        blend: &Blend,
        (own, print): (impl Fn(Footprint) -> Vec3, impl Fn(Vec3) -> Print),
        (ground, stairs): (impl Fn(Vec2) -> f32, Option<&Stairs<impl Fn(Vec3) -> f32>>),
    ) -> (Foot, bool, Treads) {
        let (sole, Moment { now, next, part, .. }) = (&self.library.sole, moment);
        let clips = blend.clips.map(|clip| &self.library.performer().clips[clip]);
        let footwork = Footwork::new(clips, blend.weight, side);

        let phase = moment.foot_phase(side, *part);
        let (landed, phase) = (phase >= 1.0, phase.fract());
        let from = print(own(if landed { next } else { now }.feet[side]));
        let duty = footwork.duty(phase, from.place.position);
        if phase < duty {
            return (
                sole.planted(&from, footwork.pitch(phase / duty)),
                true,
                Treads([from.place.position.y; 2], 0.0),
            );
        }

        // The gait lands a foot where it last expected to, so the target comes to rest on its print.
        let expected =
            |motion: &Motion, sample| own(motion.landing(blend.ladder, sample, side, 0.0));
        // Even motion would have a corner at each sample, and full easing a rush between them.
        let eased = lerp(*part, smoothstep(*part), 0.7);
        let (old, new) = if landed {
            (print(expected(coming, next)), None)
        } else if moment.foot_phase(side, 1.0) >= 1.0 {
            (print(own(next.feet[side])), None)
        } else if *part < ON_A_SAMPLE {
            (print(expected(last, now)), None)
        } else if stairs.is_some() {
            // The two may be on different treads.
            (print(expected(last, now)), Some(print(expected(coming, next))))
        } else {
            (print(lerp(expected(last, now), expected(coming, next), eased)), None)
        };
        let to = new.as_ref().map_or(old, |new| old.towards(new, eased));
        let swung = (phase - duty) / (1.0 - duty);
        let rate = lerp(last.cadence, coming.cadence, *part) / (1.0 - duty);
        let haste = from.place.position.distance(to.place.position) * rate * rate;
        let (mut key, [lifting, landing]) = footwork.swing(swung, duty, haste);
        let treads = Treads([from.place.position.y, to.place.position.y], swung);
        let ends = [(&from, lifting), (&to, landing)];
        let Some(stairs) = stairs else {
            let bump = |under: Vec3, aloft: f32| (ground(under.xz()) - under.y).max(0.0) * aloft;
            return (sole.swinging(ends, key, swung, bump), false, treads);
        };
        let first = stairs.crossing(sole, [&from, &old], swung);
        let second = new.map_or(first, |new| stairs.crossing(sole, [&from, &new], swung));
        key.progress = footwork.swing(lerp(first.part, second.part, eased), duty, haste).0.progress;
        // A target that moves to another tread must not take the foot through the edge between them.
        let (higher, lower) = (first.floor.max(second.floor), first.floor.min(second.floor));
        let sunk = if second.floor < first.floor { eased } else { 1.0 - eased };
        let floor = lerp(higher, lower, sunk * sunk * sunk);
        (sole.swinging(ends, key, swung, |under, _| floor - under.y), false, treads)
    }
}
