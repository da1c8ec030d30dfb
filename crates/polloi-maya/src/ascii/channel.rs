//! An attribute's value over frames, through whatever is connected to it.

use polloi_job::Result;

use super::graph::{Graph, Id, Input, TIME, is_plug, names};
use super::keys::Curve;
use super::schema::{TRANSFORM, plain};
use crate::attribute::{Attribute, Kind};

/// The most connections that are followed in a row, which also ends a loop of them.
const DEEPEST: usize = 100;

/// Maya's conversions count time in these parts of a second.
const TICKS: f64 = 6000.0;

/// One number of one node.
#[derive(Clone, Copy)]
pub(super) struct Channel<'a> {
    pub node: Id,
    pub attribute: &'a Attribute,
    pub part: usize,
}

impl Graph {
    /// An attribute's numbers on each frame in turn.
    pub fn numbers(&self, node: Id, attribute: &Attribute, frames: &[f64]) -> Result<Vec<f64>> {
        // One part of a compound is saved with the others.
        if let Some((whole, Some(part))) = self.known(node, &attribute.long) {
            return self.channel(Channel { node, attribute: &whole, part }, frames, 0);
        }
        let parts = (0..attribute.parts.len().max(1))
            .map(|part| self.channel(Channel { node, attribute, part }, frames, 0))
            .collect::<Result<Vec<_>>>()?;
        Ok((0..frames.len()).flat_map(|at| parts.iter().map(move |part| part[at])).collect())
    }

    /// A plain attribute's number on one frame.
    pub fn value(&self, node: Id, attribute: &Attribute, frame: f64) -> Result<f64> {
        Ok(self.channel(Channel { node, attribute, part: 0 }, &[frame], 0)?[0])
    }

    /// The length that a connection brings into an array with these names, on one frame.
    pub fn length_through(
        &self,
        node: Id,
        [long, short]: [&str; 2],
        input: &Input,
        frame: f64,
    ) -> Result<f64> {
        let attribute = &Attribute::new(long, short, Kind::Length);
        Ok(self.follow(Channel { node, attribute, part: 0 }, input, None, &[frame], 1)?[0])
    }

    /// An attribute's text.
    pub fn text(&self, mut node: Id, attribute: &Attribute) -> Result<String> {
        let mut attribute = attribute.clone();
        for _ in 0..DEEPEST {
            let Some(input) = self.nodes[node].input(names(&attribute, None)) else {
                return Ok(self.string(node, names(&attribute, None)));
            };
            let (source, _) = (self.known(input.from, &input.from_plug))
                .filter(|(source, _)| matches!(source.kind, Kind::Text | Kind::File))
                .ok_or_else(|| self.driven(node, &attribute.long, input.from))?;
            (node, attribute) = (input.from, source.into_owned());
        }
        Err(self.only_maya(node, "is in a loop of connections"))
    }

    pub fn channel(&self, channel: Channel, frames: &[f64], depth: usize) -> Result<Vec<f64>> {
        let Channel { node, attribute, part } = channel;
        let own = self.nodes[node].input(names(attribute, Some(part))).map(|input| (input, None));
        let whole = || Some((self.nodes[node].input(names(attribute, None))?, Some(part)));
        let mut values = match own.or_else(whole) {
            _ if attribute.kind == Kind::Revision => vec![0.0; frames.len()],
            Some((input, part)) => self.follow(channel, input, part, frames, depth + 1)?,
            None => {
                let written = self.written(node, attribute, part)?;
                let value = written.map(|number| number * self.units.scale(attribute.kind));
                vec![value.or(attribute.default.get(part).copied()).unwrap_or(0.0); frames.len()]
            }
        };
        for value in &mut values {
            *value = match attribute.kind {
                Kind::Flag => f64::from(value.round() != 0.0),
                Kind::Whole | Kind::Choice(_) => value.round(),
                Kind::Color => f64::from(*value as f32),
                _ => *value,
            };
        }
        Ok(values)
    }

    /// What arrives through a connection: one `part` of it, if it joins two compounds.
    fn follow(
        &self,
        target: Channel,
        input: &Input,
        part: Option<usize>,
        frames: &[f64],
        depth: usize,
    ) -> Result<Vec<f64>> {
        if depth > DEEPEST {
            return Err(self.only_maya(target.node, "is in a loop of connections"));
        }
        let (from, source) = (input.from, &self.nodes[input.from]);
        let name = names(target.attribute, Some(target.part))[0];
        let refusal = || self.driven(target.node, name, from);
        let onward = |input| self.follow(target, input, part, frames, depth + 1);
        let is_output = is_plug(&input.from_plug, ["output", "o"]);
        match source.kind.as_str() {
            "time" if is_plug(&input.from_plug, ["outTime", "o"]) => self.time(target.node, frames),
            "time" if is_plug(&input.from_plug, ["unwarpedTime", "unw"]) => Ok(frames.into()),
            "unitConversion" | "timeToUnitConversion" | "unitToTimeConversion" if is_output => {
                self.check_active(from)?;
                let factor = self.scalar(from, ["conversionFactor", "cf"])?.unwrap_or(1.0);
                let factor = match source.inputs_within(["conversionFactor", "cf"]).next() {
                    Some(_) => return Err(refusal()),
                    None if source.kind.starts_with("time") => factor * TICKS / self.units.fps,
                    None if source.kind.contains("Time") => factor * self.units.fps / TICKS,
                    None => factor,
                };
                let values = onward(source.input(["input", "i"]).ok_or_else(refusal)?)?;
                Ok(values.into_iter().map(|value| value * factor).collect())
            }
            // A character set passes on each of its members' values.
            "character" => {
                let within = source.inputs.iter().find(|own| own.plug == input.from_plug);
                onward(within.ok_or_else(refusal)?)
            }
            kind if kind.starts_with("animCurve") && is_output && part.is_none() => {
                self.check_active(from)?;
                let curve = Curve::read(self, from)?.ok_or_else(refusal)?;
                let inputs = match source.input(["input", "i"]) {
                    Some(input) => onward(input)?,
                    None if kind.starts_with("animCurveT") => self.time(target.node, frames)?,
                    None => return Err(refusal()),
                };
                let value = |input| {
                    curve.at(input).ok_or_else(|| {
                        let cause = format!("has a tangent near {input} that is not in the file");
                        self.only_maya(from, &cause)
                    })
                };
                inputs.into_iter().map(value).collect()
            }
            _ => {
                let (attribute, own) = self.known(from, &input.from_plug).ok_or_else(refusal)?;
                let part = match (own, part) {
                    _ if !attribute.kind.is_numeric() => return Err(refusal()),
                    (Some(part), None) => part,
                    (None, Some(part)) if part < attribute.parts.len() => part,
                    (None, None) if attribute.parts.is_empty() => 0,
                    _ => return Err(refusal()),
                };
                self.limited(Channel { node: from, attribute: &attribute, part }, frames, depth)
            }
        }
    }

    /// A channel as the rest of the scene sees it: within a transform's limits, and after IK.
    pub fn limited(&self, channel: Channel, frames: &[f64], depth: usize) -> Result<Vec<f64>> {
        let mut values = self.channel(channel, frames, depth)?;
        let of = &*TRANSFORM;
        let Some(limited) = [&of.translate, &of.rotate, &of.scale]
            .into_iter()
            .find(|limited| std::ptr::eq(&limited.value, channel.attribute))
        else {
            return Ok(values);
        };
        let blend = plain("ikBlend", "ikb", Kind::Number, 1.0);
        for &handle in &self.nodes[channel.node].handles {
            let blend = Channel { node: handle, attribute: &blend, part: 0 };
            if channel.attribute.kind == Kind::Angle
                && self.channel(blend, frames, depth)?.iter().any(|&blend| blend != 0.0)
            {
                return Err(self.driven(channel.node, "rotate", handle));
            }
        }
        for ((limit, switch), keep) in limited.limits.iter().zip([f64::max, f64::min]) {
            let switch = self.channel(Channel { attribute: switch, ..channel }, frames, depth)?;
            if switch.contains(&1.0) {
                let limit = self.channel(Channel { attribute: limit, ..channel }, frames, depth)?;
                for at in (0..frames.len()).filter(|&at| switch[at] == 1.0) {
                    values[at] = keep(values[at], limit[at]);
                }
            }
        }
        Ok(values)
    }

    /// The frames that animation sees.
    fn time(&self, node: Id, frames: &[f64]) -> Result<Vec<f64>> {
        if self.scalar(TIME, ["enableTimewarp", "etw"])? == Some(1.0) {
            return Err(self.only_maya(node, "is animated in a scene with a time warp"));
        }
        Ok(frames.into())
    }

    /// Refuses a node that is switched off or frozen, which then gives what it last computed.
    pub fn check_active(&self, node: Id) -> Result<()> {
        for state in [["nodeState", "nds"], ["frozen", "fzn"]] {
            if self.nodes[node].input(state).is_some()
                || self.scalar(node, state)?.unwrap_or(0.0) != 0.0
            {
                return Err(self.only_maya(node, &format!("has its `{}` changed", state[0])));
            }
        }
        Ok(())
    }
}
