//! glTF's step, linear and cubic keys, sampled evenly.

use std::collections::BTreeSet;

use glam::{Vec4, Vec4Swizzles};
use polloi_job::Result;
use polloi_motion::model::{Node, Take, Transform};

use super::buffers::Buffers;
use super::document::{Animation, Sampler};
use super::{corrupt, item, rotation};
use crate::model::parts::Budget;

/// Frames a second that sparse keys may have been set at, likeliest first.
const USUAL_RATES: [f64; 7] = [30.0, 24.0, 25.0, 60.0, 48.0, 50.0, 120.0];
/// Frames a second for keys that fit no rate.
const FALLBACK_RATE: f64 = 60.0;
/// Seconds by which a key's rounded time may miss its frame.
const SLACK: f64 = 2e-4;

#[derive(Clone, Copy, PartialEq)]
enum Between {
    Step,
    Linear,
    Cubic,
}

struct Curve {
    times: Vec<f64>,
    /// A cubic key has three: its tangent in, its value, and its tangent out.
    values: Vec<Vec4>,
    between: Between,
    turns: bool,
}

impl Curve {
    fn read(sampler: &Sampler, turns: bool, buffers: &Buffers, take: &str) -> Result<Self> {
        let fault = |what: &str| corrupt(format!("the take `{take}` has {what}"));
        let between = match sampler.interpolation.as_deref() {
            Some("STEP") => Between::Step,
            Some("LINEAR") | None => Between::Linear,
            Some("CUBICSPLINE") => Between::Cubic,
            Some(other) => return Err(fault(&format!("the unknown interpolation `{other}`"))),
        };
        let times: Vec<f64> =
            buffers.numbers(sampler.input, 1)?.into_iter().map(f64::from).collect();
        let width = if turns { 4 } else { 3 };
        let value = |own: &[f32]| Vec4::new(own[0], own[1], own[2], own[width - 1]);
        let values: Vec<_> =
            buffers.numbers(sampler.output, width)?.chunks(width).map(value).collect();
        if times.is_empty()
            || values.len() != times.len() * if between == Between::Cubic { 3 } else { 1 }
        {
            return Err(fault(&format!("{} values for {} keys", values.len(), times.len())));
        }
        if !times.is_sorted() {
            return Err(fault("keys that go back in time"));
        }
        Ok(Self { times, values, between, turns })
    }

    /// glTF 2.0, appendix C.
    fn at(&self, time: f64) -> Vec4 {
        let value = |key: usize| {
            self.values[if self.between == Between::Cubic { 3 * key + 1 } else { key }]
        };
        let next = self.times.partition_point(|&own| own <= time + SLACK);
        let key = next.saturating_sub(1);
        if next == 0
            || next == self.times.len()
            || self.between == Between::Step
            || time <= self.times[key]
        {
            return value(key);
        }
        let span = self.times[next] - self.times[key];
        let (part, span) = (((time - self.times[key]) / span) as f32, span as f32);
        match self.between {
            Between::Cubic => {
                let (leaving, arriving) = (self.values[3 * key + 2], self.values[3 * next]);
                let bend = (leaving * (1.0 - part) - arriving * part) * span * part * (1.0 - part);
                value(key).lerp(value(next), part * part * (3.0 - 2.0 * part)) + bend
            }
            _ if self.turns => rotation(value(key)).slerp(rotation(value(next)), part).into(),
            _ => value(key).lerp(value(next), part),
        }
    }
}

/// An animation from its first key to its last, or `None` if it moves no node.
pub fn sample(
    name: String,
    animation: &Animation,
    nodes: &[Node],
    buffers: &Buffers,
    places: &[usize],
    budget: &mut Budget,
) -> Result<Option<Take>> {
    let (mut targets, mut curves) = (Vec::new(), Vec::new());
    let mut moved = BTreeSet::new();
    for channel in animation.channels.iter().rev() {
        let set: fn(&mut Transform, Vec4) = match channel.target.path.as_str() {
            "translation" => |local, value| local.translation = value.xyz(),
            "rotation" => |local, value| local.rotation = rotation(value),
            "scale" => |local, value| local.scale = value.xyz(),
            _ => continue,
        };
        let Some(node) = channel.target.node else { continue };
        let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
        // Of two channels with one target, only the last has any effect.
        if !moved.insert((node, &channel.target.path)) {
            continue;
        }
        targets.push((*item(places, node, "node")?, set));
        curves.push(Curve::read(sampler, channel.target.path == "rotation", buffers, &name)?);
    }
    let times = || curves.iter().flat_map(|curve| curve.times.iter().copied());
    let (Some(start), Some(end)) = (times().reduce(f64::min), times().reduce(f64::max)) else {
        return Ok(None);
    };
    let frame_time = frame_time(&curves, start, end);
    let frames = budget.take(&name, ((end - start) / frame_time).round() + 1.0, nodes.len())?;
    let mut locals: Vec<_> = (0..frames).flat_map(|_| nodes.iter().map(|node| node.rest)).collect();
    for (frame, locals) in locals.chunks_mut(nodes.len()).enumerate() {
        for ((node, set), curve) in std::iter::zip(&targets, &curves) {
            set(&mut locals[*node], curve.at(start + frame as f64 * frame_time));
        }
    }
    Ok(Some(Take { name, frame_time, locals }))
}

/// The file stores no rate, so this finds one that has a frame on every key.
fn frame_time(curves: &[Curve], start: f64, end: f64) -> f64 {
    let fits = |rate: &f64| {
        let mut frames =
            curves.iter().flat_map(|curve| &curve.times).map(|time| (time - start) * rate);
        frames.all(|frame| (frame - frame.round()).abs() <= SLACK * rate)
    };
    let most_keys = curves.iter().map(|curve| curve.times.len()).max().unwrap_or(1);
    let even = (most_keys - 1) as f64 / (end - start);
    let own = [even.round(), even].into_iter().filter(|rate| (20.0..=1000.0).contains(rate));
    let span = (end - start).max(SLACK);
    own.chain(USUAL_RATES).find(fits).map_or(span / (span * FALLBACK_RATE).ceil(), f64::recip)
}
