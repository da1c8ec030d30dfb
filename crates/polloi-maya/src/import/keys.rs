//! A setting's keys as animation curves.

use polloi_job::Result;
use polloi_shot::settings::{Data, Field, Key, Section};

use super::Maker;
use crate::edit::{Keys, Measure, Under, Value};
use crate::node::bare;

/// A section's declaration and its keys.
pub(super) type Keyed<'a> = (&'a Section, &'a [Key]);

/// A setting that can be keyed, and the attribute that it becomes.
pub(super) struct Channel<'a> {
    pub setting: &'a str,
    pub node: &'a str,
    /// The attribute's short name, to which an axis is added if it has three parts.
    pub short: &'a str,
    pub measure: Measure,
}

impl Maker<'_> {
    /// A setting's keys, in order of frame.
    pub(super) fn keys<T: Field>(
        &self,
        setting: &str,
        (section, keys): Keyed,
    ) -> Result<Vec<(f64, T)>> {
        let mut own = Vec::new();
        for Key(key) in keys {
            if let (Some(Data::Number(frame)), Some(value)) =
                (key.get("frame").map(|frame| &frame.data), key.get(setting))
            {
                own.push((
                    *frame,
                    T::read(value, section.setting(setting), self.import.shot.space)?,
                ));
            }
        }
        own.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(own)
    }

    /// Keys an attribute as its setting is keyed, or else sets it to `fixed`.
    pub(super) fn channel<T: Field, const PARTS: usize>(
        &mut self,
        Channel { setting, node, short, measure }: Channel,
        keyed: Keyed,
        fixed: Option<T>,
        in_scene: impl Fn(T) -> [f64; PARTS],
    ) -> Result<()> {
        let own = self.keys(setting, keyed)?.into_iter();
        let own: Vec<_> = own.map(|(frame, value)| (frame, in_scene(value))).collect();
        let Some(first) = own.first().map(|key| key.1).or(fixed.map(in_scene)) else {
            return Ok(());
        };
        let value = match measure {
            Measure::Length => Value::Lengths(&first),
            Measure::Angle => Value::Angles(&first),
            Measure::Number => Value::Numbers(&first),
        };
        self.edit.set(node, short, value)?;
        (0..PARTS).try_for_each(|part| {
            let plug = format!("{short}{}", if PARTS == 1 { "" } else { ["x", "y", "z"][part] });
            self.animate((node, &plug), measure, own.iter().map(|key| (key.0, key.1[part])))
        })
    }

    /// Gives a plug a curve, unless all of its keys are the same.
    pub(super) fn animate(
        &mut self,
        (node, plug): (&str, &str),
        measure: Measure,
        keys: impl Iterator<Item = (f64, f64)>,
    ) -> Result<()> {
        let keys: Vec<(f64, f64)> = keys.collect();
        if keys.iter().all(|key| key.1 == keys[0].1) {
            return Ok(());
        }
        let name = format!("{}_{}", bare(node), plug.replace(['[', ']', '.'], "_"));
        let curve = self.edit.create(measure.curve_type(), &name, Under::Nothing)?;
        self.edit.keys(&curve, Keys { keys: &keys, measure, stepped: false })?;
        self.edit.connect((&curve, "o"), (node, plug))
    }
}
