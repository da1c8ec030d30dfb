//! A node's attributes as the settings of a shot file.
//!
//! Numbers are rounded, lengths to 0.1 mm or finer, so that the last digits that a saved scene
//! loses do not change the shot, and so that an exported shot file can be read by a person.

use glam::DVec3;
use polloi_job::{Place, Result};
use polloi_shot::Space;
use polloi_shot::settings::{Data, Value};

use crate::CENTIMETRES;
use crate::attribute::{Kind, camel_case};
use crate::node::Node;

/// Of anything that is not a length.
pub(super) const DECIMALS: i32 = 4;

/// Turns the scene's numbers into the shot's.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    pub space: Space,
    /// The frame on which whatever is not keyed is read.
    pub frame: Option<f64>,
}

pub(super) fn rounded(number: f64, decimals: i32) -> f64 {
    let power = libm::pow(10.0, decimals.into());
    // Adding 0 turns -0 into 0.
    (number * power).round() / power + 0.0
}

/// Rounds a length that is in the units of `space`.
pub(crate) fn rounded_length(length: f64, space: Space) -> f64 {
    rounded(length, Ruler { space, frame: None }.decimals())
}

impl Ruler {
    pub fn decimals(self) -> i32 {
        (libm::log10(self.space.units.metres() * 1e4) - 1e-9).ceil() as i32
    }

    pub fn length(self, centimetres: f64) -> f64 {
        rounded(self.unrounded(centimetres), self.decimals())
    }

    pub fn unrounded(self, centimetres: f64) -> f64 {
        centimetres / CENTIMETRES / self.space.units.metres()
    }

    pub fn point(self, centimetres: DVec3) -> DVec3 {
        centimetres.map(|part| self.length(part))
    }
}

/// The table of one section.
#[derive(Clone)]
pub(super) struct Entries<'a> {
    pub node: &'a Node<'a>,
    pub ruler: Ruler,
    entries: Vec<(String, Value)>,
}

impl<'a> Entries<'a> {
    pub fn new(node: &'a Node<'a>, ruler: Ruler) -> Self {
        Self { node, ruler, entries: Vec::new() }
    }

    /// An attribute's numbers, as the scene has them.
    pub fn numbers(&self, attribute: &str) -> Result<Vec<f64>> {
        let Node { scene, kind, path } = self.node;
        scene.numbers(path, kind.attribute(attribute), self.ruler.frame.as_slice())
    }

    pub fn flag(&self, attribute: &str) -> Result<bool> {
        Ok(self.numbers(attribute)?[0] != 0.0)
    }

    pub fn choice(&self, attribute: &str) -> Result<&'static str> {
        self.node.word(attribute, self.numbers(attribute)?[0])
    }

    /// Adds each setting from the attribute of its name. Empty text adds nothing.
    pub fn copy(&mut self, settings: &[&str]) -> Result<()> {
        for &setting in settings {
            let long = camel_case(setting);
            let (attribute, place) = (self.node.kind.attribute(&long), self.node.place_of(&long));
            let data = match attribute.kind {
                Kind::Text | Kind::File => match self.node.text(&long)? {
                    text if text.is_empty() => continue,
                    text => Data::Text(text),
                },
                Kind::Flag => Data::Flag(self.flag(&long)?),
                Kind::Choice(_) => Data::Text(self.choice(&long)?.into()),
                kind => {
                    let written = |number: f64| match kind {
                        Kind::Length => self.ruler.length(number),
                        Kind::Angle => rounded(number.to_degrees(), DECIMALS),
                        Kind::Color => rounded(number, DECIMALS),
                        _ => rounded(number, 9),
                    };
                    let mut own: Vec<f64> = self.numbers(&long)?.into_iter().map(written).collect();
                    // Either end of a range may be dragged past the other.
                    if attribute.parts.first().is_some_and(|part| part.0.ends_with("Min")) {
                        own.sort_by(f64::total_cmp);
                    }
                    numbers(&own, &place).data
                }
            };
            self.entries.push((setting.into(), Value { data, place }));
        }
        Ok(())
    }

    pub fn put(&mut self, setting: &str, data: Data) {
        self.entries.push((setting.into(), Value { data, place: self.node.place() }));
    }

    /// Adds a setting whose faults are to be blamed on one attribute.
    pub fn put_from(&mut self, attribute: &str, setting: &str, data: Data) {
        self.entries.push((setting.into(), Value { data, place: self.node.place_of(attribute) }));
    }

    pub fn extend(&mut self, other: &Self) {
        self.entries.extend_from_slice(&other.entries);
    }

    pub fn put_numbers(&mut self, setting: &str, own: &[f64]) {
        self.put(setting, numbers(own, &self.node.place()).data);
    }

    pub fn put_text(&mut self, setting: &str, text: &str) {
        self.put(setting, Data::Text(text.into()));
    }

    pub fn has(&self, setting: &str) -> bool {
        self.entries.iter().any(|entry| entry.0 == setting)
    }

    pub fn finish(self) -> Value {
        Value { data: Data::Table(self.entries), place: self.node.place() }
    }
}

/// One number, or a list of several.
pub(super) fn numbers(numbers: &[f64], place: &Place) -> Value {
    let value = |data| Value { data, place: place.clone() };
    match numbers {
        &[number] => value(Data::Number(number)),
        _ => value(Data::List(numbers.iter().map(|&own| value(Data::Number(own))).collect())),
    }
}
