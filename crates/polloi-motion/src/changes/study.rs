//! Measures a captured start, stop or turn against the gait.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{CHANNELS, Difference, strengths};
use crate::curve::{Linear, around, lerp, logarithm, slerp};
use crate::gait::to_own;
use crate::mannequin::LEGS;
use crate::{ActionClip, Library};

/// Seconds over which a path is smoothed, to take out the sway of its steps.
const BLUR: f32 = 0.22;
/// Metres between the ankles, fore and aft, at which a step is a whole one.
const STEP: f32 = 0.3;

/// One key of a capture.
#[derive(Clone, Copy)]
pub(super) struct Glimpse {
    pub speed: f32,
    /// The cosine and sine of the stride's phase, which shrink as the steps do.
    pub phase: Vec2,
    /// How much of its change it shows, from 0 to 1.
    pub strength: f32,
    pub difference: Difference,
}

/// Each value and its rate, on the line that best fits those around it. That has no bias at the ends.
fn smoothed<T: Linear>(values: &[T], spacing: f32, blur: f32) -> Vec<[T; 2]> {
    let reach = (3.0 * blur / spacing).clamp(1.0, 100.0) as usize;
    let line = |at: usize| {
        let (mut moments, mut sums) = (Vec3::ZERO, [values[at] * 0.0; 2]);
        let first = at.saturating_sub(reach);
        for (other, &value) in (first..=at + reach).zip(&values[first..]) {
            let time = (other as f32 - at as f32) * spacing;
            let weight = libm::expf(-0.5 * time * time / (blur * blur));
            moments += Vec3::new(1.0, time, time * time) * weight;
            sums = [sums[0] + value * weight, sums[1] + value * (weight * time)];
        }
        let scale = 1.0 / (moments.x * moments.z - moments.y * moments.y).max(1e-9);
        [sums[0] * moments.z - sums[1] * moments.y, sums[1] * moments.x - sums[0] * moments.y]
            .map(|own| own * scale)
    };
    (0..values.len()).map(line).collect()
}

/// The pelvis's heading at each key, counting on past a whole turn.
fn headings(clip: &ActionClip) -> Vec<f32> {
    let lefts = clip.keys.iter().flat_map(|key| key.rotations().next()).map(|own| own * Vec3::X);
    let unwind = |before: &mut f32, left: Vec3| {
        *before += libm::remainderf(libm::atan2f(-left.z, left.x) - *before, TAU);
        Some(*before)
    };
    lefts.scan(0.0, unwind).collect()
}

/// Radians that a clip turns to the left.
pub(super) fn turned(clip: &ActionClip) -> f32 {
    let headings = headings(clip);
    headings[headings.len() - 1] - headings[0]
}

/// `kind` is an index into [`strengths`].
pub(super) fn glimpses(library: &Library, clip: &ActionClip, kind: usize) -> Vec<Glimpse> {
    let (character, ladder) = (library.performer(), library.ladder(0));
    let spacing = clip.duration / (clip.keys.len() - 1) as f32;
    // A capture is made to end in a held pose, which is no stop.
    let moving = clip.keys.windows(2).rposition(|pair| pair[0].hips.distance(pair[1].hips) > 1e-3);
    let Some(keys) = moving.filter(|&last| last > 4).map(|last| &clip.keys[..last]) else {
        return Vec::new();
    };
    let path = smoothed(&Vec::from_iter(keys.iter().map(|key| key.hips.xz())), spacing, BLUR);
    let speeds = smoothed(&Vec::from_iter(path.iter().map(|own| own[1].length())), spacing, 0.1);
    let headings = smoothed(&headings(clip)[..keys.len()], spacing, BLUR);
    let ahead = |index: usize| Vec2::from(libm::sincosf(headings[index][0]));
    let poses = Vec::from_iter(keys.iter().map(|key| Vec::from_iter(key.rotations())));
    let lead = |index: usize| {
        let mut places = Vec::new();
        character.skeleton.place(keys[index].hips, &poses[index], &[], &mut places);
        (places[LEGS[0].ankle].position - places[LEGS[1].ankle].position).xz().dot(ahead(index))
    };
    let leads = smoothed(&Vec::from_iter((0..keys.len()).map(lead)), spacing, spacing.max(0.03));

    let glimpse = |index: usize| {
        let ([speed, acceleration], [heading, turn_rate]) = (speeds[index], headings[index]);
        let rung = ladder.rung_for(speed.max(0.0));
        let ((lower, weight), cadence) = (ladder.split(rung), ladder.tread(rung).cadence);
        // The left foot leads furthest as it lands, at phase 0.
        let phase = Vec2::new(leads[index][0], -leads[index][1] / (TAU * cadence)) / STEP;
        let part = (libm::atan2f(phase.y, phase.x) / TAU + 1.0).fract();
        let clips = [lower, lower + 1].map(|at| ladder.rungs[at].0);
        let [slower, faster] = clips.map(|clip| library.rotations(clip, part));
        let mut difference: Difference = std::array::from_fn(|joint| {
            let back = Quat::from_rotation_y(if joint == 0 { -heading } else { 0.0 });
            logarithm(
                back * poses[index][joint] * slerp(slower(joint), faster(joint), weight).inverse(),
            )
        });
        let [slower, faster] = clips.map(|clip| around(&character.clips[clip].hips, part));
        let sway = to_own(ahead(index), keys[index].hips.xz() - path[index][0]);
        difference[CHANNELS - 1] =
            Vec3::new(sway.x, keys[index].hips.y, sway.y) - lerp(slower, faster, weight);
        let strength = strengths(acceleration, turn_rate)[kind];
        Glimpse { speed, phase: phase.clamp_length_max(1.0), strength, difference }
    };
    let mut glimpses = Vec::from_iter((0..keys.len()).map(glimpse));

    // What differs even while it goes steadily is the performer's manner, and the agent keeps its own.
    let steadiness = |own: &Glimpse| (1.0 - own.strength) * (1.0 - own.strength);
    let total = glimpses.iter().map(steadiness).sum::<f32>() + 1e-3;
    for channel in 0..CHANNELS {
        let manner: Vec3 =
            glimpses.iter().map(|own| own.difference[channel] * steadiness(own)).sum();
        glimpses.iter_mut().for_each(|own| own.difference[channel] -= manner / total);
    }
    glimpses.retain(|own| own.strength > 0.0 && own.difference.iter().all(|own| own.is_finite()));
    glimpses
}
