//! One foot's track in a blend of two clips: when it lifts, and how its stance and swing join.

use glam::Vec3;

use crate::curve::{Linear, along, end_slopes, lerp, smooth_max, smoothstep};
use crate::{Clip, FootTrack, SwingKey};

/// How far behind the root a footprint may be left before its foot lifts, in metres.
const LONGEST_TRAIL: f32 = 0.56;
/// The trail that is lost for each metre that a footprint is below the root.
const TRAIL_FOR_DROP: f32 = 0.45;
/// The most of its stance that a foot gives up by lifting early.
const MOST_EARLY: f32 = 0.3;
/// The parts of a swing, at each end, that are bent to meet the stance. The foot's travel has
/// longer than its height and pitch, since it has more speed to make up.
const TRAVEL_JOIN: f32 = 0.6;
const ROLL_JOIN: f32 = 0.4;
/// The haste over which a foot gives up its clip's flick of the toes, which would be a jolt.
const SCRAMBLE: [f32; 2] = [7.0, 13.0];

pub(crate) struct Footwork<'a> {
    tracks: [&'a FootTrack; 2],
    /// That of the second.
    weight: f32,
    /// Metres in a cycle.
    stride: f32,
}

impl<'a> Footwork<'a> {
    pub fn new(clips: [&'a Clip; 2], weight: f32, side: usize) -> Self {
        let [slower, faster] = clips.map(|clip| clip.speed * clip.duration);
        // An idle has no stride, but one who sets off from it soon has.
        let stride = smooth_max(lerp(slower, faster, weight), 0.8, 0.3);
        Self { tracks: clips.map(|clip| &clip.feet[side]), weight, stride }
    }

    /// The phase at which the foot lifts from `print`, which is where that is from the root at
    /// `phase`. It is the clips' own unless the leg would be left behind, as when a stride that
    /// began in a run ends in a walk.
    pub fn duty(&self, phase: f32, print: Vec3) -> f32 {
        let duty = self.blend(|track| track.duty);
        let trail = (duty - phase) * self.stride - print.z - TRAIL_FOR_DROP * print.y;
        let early = smooth_max(trail - LONGEST_TRAIL, 0.0, 0.3) / self.stride;
        let most = MOST_EARLY * duty;
        duty - early * most / (early * early + most * most).sqrt()
    }

    /// The pitch `part` of the way through the stance.
    pub fn pitch(&self, part: f32) -> f32 {
        self.blend(|track| along(&track.stance, part))
    }

    /// The key `part` of the way through the swing, and the pitches of the line's two ends.
    ///
    /// A clip's swing starts and ends at speed, and its stance only rolls. So the swing's own speed
    /// is taken out at each end, and the roll carried on in its place. `haste` is the swing's metres
    /// over the square of its seconds.
    pub fn swing(&self, part: f32, duty: f32, haste: f32) -> (SwingKey, [f32; 2]) {
        let stance = |end: usize| self.blend(|track| end_slopes(&track.stance)[end]);
        let swing = |end: usize| self.blend(|track| end_slopes(&track.swing)[end]);
        let mut key = self.blend(|track| along(&track.swing, part));
        let mut pitches = [0.0; 2];
        for (end, since) in [part, part - 1.0].into_iter().enumerate() {
            // It leaves the end with a slope of 1, and has died away by `join`.
            let fading = |join: f32| {
                let left = (1.0 - since.abs() / join).max(0.0);
                since * left * left
            };
            let (own, travel, roll) = (swing(end), fading(TRAVEL_JOIN), fading(ROLL_JOIN));
            let rolled = stance(1 - end) * (1.0 - duty) / duty * roll;
            key.progress -= own.progress * travel;
            key.sway -= own.sway * travel;
            key.lift -= own.lift * roll;
            key.pitch += rolled - own.pitch * roll;
            pitches[end] = self.pitch((1 - end) as f32) + rolled;
        }
        let scramble = smoothstep((haste - SCRAMBLE[0]) / (SCRAMBLE[1] - SCRAMBLE[0]));
        key.pitch = lerp(key.pitch, lerp(pitches[0], pitches[1], smoothstep(part)), scramble);
        (key, pitches)
    }

    #[inline]
    fn blend<T: Linear>(&self, of: impl Fn(&FootTrack) -> T) -> T {
        lerp(of(self.tracks[0]), of(self.tracks[1]), self.weight)
    }
}
